//! The conversion of one unit while it is under way: what the steps have taken, and what they want written.

use std::collections::BTreeMap;

use bpmn_edit::FixOp;
use bpmn_edit::xml::NewElement;
use bpmn_model::wording::one_line;
use bpmn_model::{Attribute, Element, Kind, TextSize};
use bpmn_semantics::camunda7::camunda;
use rustc_hash::FxHashSet;

use crate::{Change, Migrator, Options, Plan, Task, Topic, marker, old};

pub(crate) struct Conversion<'a, 'm> {
    pub(crate) migrator: &'a Migrator<'m>,
    pub(crate) options: Options<'m>,
    pub(crate) unit: Element<'m>,
    pub(crate) parts: Vec<Element<'m>>,
    pub(crate) plan: Plan,
    /// Where the attributes and elements begin that a step has dealt with.
    taken: FxHashSet<TextSize>,
    /// By host: each new extension, or else the new children of a list.
    additions: BTreeMap<Element<'m>, Vec<Addition>>,
}

enum Addition {
    Single(NewElement),
    Items(Kind, Vec<NewElement>),
}

impl<'a, 'm> Conversion<'a, 'm> {
    pub(crate) fn new(migrator: &'a Migrator<'m>, unit: Element<'m>) -> Self {
        let (plan, taken, additions) = Default::default();
        Self { migrator, options: migrator.options, unit, parts: old::parts(unit), plan, taken, additions }
    }

    /// Takes Camunda 7's attribute of this name. An empty one says nothing.
    pub(crate) fn take(&mut self, holder: Element<'m>, name: &str) -> Option<Attribute<'m>> {
        let attribute = camunda(holder, name)?;
        self.note_taken(attribute.range().start());
        Some(attribute).filter(|attribute| !attribute.as_str().trim().is_empty())
    }

    /// Takes the extensions of this kind.
    pub(crate) fn take_all(&mut self, host: Element<'m>, kind: Kind) -> Vec<Element<'m>> {
        let found: Vec<_> = host.extensions().filter(|extension| extension.is(kind)).collect();
        self.taken.extend(found.iter().map(|extension| extension.range().start()));
        found
    }

    pub(crate) fn note_taken(&mut self, start: TextSize) {
        self.taken.insert(start);
    }

    pub(crate) fn is_taken(&self, start: TextSize) -> bool {
        self.taken.contains(&start)
    }

    /// Adds an extension, unless the host has one of that kind.
    pub(crate) fn add(&mut self, host: Element<'m>, extension: NewElement) {
        match host.extension(extension.kind()) {
            Some(own) => self.change(format!("The `{}` that was there already stays as it is", own.xml().name())),
            None => self.additions.entry(host).or_default().push(Addition::Single(extension)),
        }
    }

    /// Adds to the host's extension of the kind `list`, which is created if need be.
    pub(crate) fn add_item(&mut self, host: Element<'m>, list: Kind, item: NewElement) {
        let additions = self.additions.entry(host).or_default();
        let items = additions.iter_mut().find_map(|addition| match addition {
            Addition::Items(kind, items) if *kind == list => Some(items),
            _ => None,
        });
        match items {
            Some(items) => items.push(item),
            None => additions.push(Addition::Items(list, vec![item])),
        }
    }

    /// Whether the unit has an extension of this kind, or is about to.
    pub(crate) fn will_have(&self, kind: Kind) -> bool {
        let is_it = |addition: &Addition| matches!(addition, Addition::Single(new) if new.kind() == kind);
        self.unit.extension(kind).is_some() || self.additions.get(&self.unit).is_some_and(|all| all.iter().any(is_it))
    }

    pub(crate) fn write(&mut self, op: FixOp) {
        self.plan.ops.push(op);
    }

    pub(crate) fn set(&mut self, element: Element<'m>, name: &str, value: impl Into<String>) {
        self.write(FixOp::SetAttribute { element: element.key(), name: name.into(), value: value.into() });
    }

    /// Removes an attribute of BPMN's own.
    pub(crate) fn unset(&mut self, element: Element<'m>, name: &str) {
        self.plan.ops.extend(element.attribute(name).map(|it| old::attribute_removal(element.model(), it.range())));
    }

    pub(crate) fn change(&mut self, message: impl Into<String>) {
        self.plan.changes.push(Change::new(old::id_of(self.unit), message));
    }

    /// A task, which gets a marker in the file.
    pub(crate) fn task(&mut self, topic: Topic, message: impl Into<String>) -> &mut Task {
        let message = message.into().replace(['\r', '\n'], " ");
        self.plan.tasks.push_mut(Task::new(old::id_of(self.unit), topic, message))
    }

    /// A task without a marker, since a rule reports the unit until it is done.
    pub(crate) fn reported_task(&mut self, topic: Topic, message: impl Into<String>) -> &mut Task {
        let task = self.task(topic, message);
        task.explains_finding = true;
        task
    }

    pub(crate) fn finish(mut self) -> Plan {
        self.add_markers();
        for part in std::mem::take(&mut self.parts) {
            self.remove_old_content(part);
        }
        for (host, additions) in std::mem::take(&mut self.additions) {
            let extend = |child| FixOp::AddExtension { host: host.key(), child };
            for addition in additions {
                match addition {
                    Addition::Single(child) => self.write(extend(child)),
                    Addition::Items(kind, items) => match host.extension(kind).map(Element::key) {
                        Some(parent) => items.into_iter().for_each(|child| self.write(FixOp::Insert { parent, child })),
                        None => self.write(extend(NewElement::new(kind).children(items))),
                    },
                }
            }
        }
        self.plan
    }

    fn add_markers(&mut self) {
        let unit = self.unit;
        if unit.kind().slot_for(Kind::ExtensionElements).is_none() {
            return;
        }
        let properties = unit.extensions().filter(|list| list.is(Kind::ZeebeProperties)).flat_map(Element::children);
        let present: Vec<_> = properties.filter_map(marker::read).collect();
        let unmarked = self.plan.tasks.iter().filter(|task| !task.explains_finding && !present.contains(task));
        for marker in unmarked.map(marker::of).collect::<Vec<_>>() {
            self.add_item(unit, Kind::ZeebeProperties, marker);
        }
    }

    fn remove_old_content(&mut self, part: Element<'m>) {
        self.plan.ops.extend(old::attributes(part).map(|it| old::attribute_removal(part.model(), it.range())));
        let going = old::children(part).count();
        let is_left_empty = part.is(Kind::ExtensionElements)
            && going > 0
            && going == part.children().count()
            && part.parent().is_some_and(|host| !self.additions.contains_key(&host));
        match is_left_empty {
            true => self.write(old::removal(part)),
            false => self.plan.ops.extend(old::children(part).map(old::removal)),
        }
    }
}

/// A piece of the model, fit to stand in a message.
pub(crate) fn code(text: &str) -> String {
    format!("`{}`", one_line(text, 200))
}
