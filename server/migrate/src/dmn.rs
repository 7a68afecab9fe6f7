//! `.dmn` files. A [`Model`] holds their XML for the writer, though it knows none of their elements.

mod cells;

use bpmn_decision::{Decision, Decisions, Dialect, Logic, Table};
use bpmn_edit::FixOp;
use bpmn_edit::xml::{Name, NewElement};
use bpmn_model::{Element, ElementId, Kind, Model, Version};
use itertools::Itertools;

use crate::conversion::code;
use crate::{Change, Plan, Task, Topic, marker, old, platform};

/// The plan for a well-formed DMN file of Camunda 7.
pub fn convert(model: &Model, version: Version) -> Plan {
    let file = Decisions::read(model.document(), Some(Dialect::Camunda7));
    let mut plan = platform::state(model, version);
    for decision in &file.decisions {
        let mut conversion = Conversion { model, file: &file, decision, plan: Plan::default() };
        conversion.run();
        plan.append(conversion.plan);
    }
    let is_decision = |element: Element<'_>| file.decisions.iter().any(|it| it.element == element.key());
    if let Some(root) = model.root() {
        let others = root.children().filter(|&child| !is_decision(child));
        for element in std::iter::once(root).chain(others.flat_map(with_descendants)) {
            remove_attributes(element, None, &mut plan);
        }
        let has_scripts = plan.tasks.iter().any(|task| task.topic == Topic::Script);
        let language = root.attribute("expressionLanguage").filter(|it| !it.as_str().contains("FEEL") && !has_scripts);
        plan.ops.extend(language.map(|it| old::attribute_removal(model, it.range())));
    }
    plan.ops.extend(platform::undeclare(model, Dialect::is_namespace_of_camunda_7));
    plan
}

fn with_descendants(element: Element<'_>) -> impl Iterator<Item = Element<'_>> {
    std::iter::once(element).chain(element.descendants())
}

fn remove_attributes(element: Element<'_>, id: Option<&str>, plan: &mut Plan) {
    for attribute in element.attributes().filter(|it| Dialect::is_namespace_of_camunda_7(it.namespace_uri())) {
        plan.ops.push(old::attribute_removal(element.model(), attribute.range()));
        if !attribute.as_str().is_empty() && attribute.local_name() != "versionTag" {
            let message = format!("Removed {}: Camunda 8 has no such setting", code(&old::attribute_text(attribute)));
            plan.changes.push(Change::new(id, message));
        }
    }
}

/// The conversion of one decision.
struct Conversion<'d> {
    model: &'d Model,
    file: &'d Decisions,
    decision: &'d Decision,
    plan: Plan,
}

impl Conversion<'_> {
    fn run(&mut self) {
        let (model, decision) = (self.model, self.decision);
        let element = model.element(decision.element);
        self.convert_version_tag(element);
        with_descendants(element).for_each(|part| remove_attributes(part, Some(&decision.id), &mut self.plan));
        self.convert_types(element);
        match &decision.logic {
            Logic::Table(table) => self.remove_defaults(table),
            // Camunda 7 does not evaluate these, so there is no behaviour to keep.
            Logic::Boxed { .. } | Logic::Missing => return,
            Logic::Literal(_) => {}
        }
        decision.cells().filter(|cell| self.file.evaluates(cell)).for_each(|cell| self.convert_cell(cell));
        self.plan.tasks = self.plan.tasks.drain(..).unique_by(|task| task.message.clone()).collect();
        self.plan.changes = self.plan.changes.drain(..).unique_by(|change| change.message.clone()).collect();
        self.plan.ops.extend(marker::additions(element, &self.plan.tasks));
    }

    fn convert_version_tag(&mut self, decision: Element<'_>) {
        let tag = Dialect::camunda_attribute(decision.xml(), "versionTag").map(|tag| tag.value().as_str());
        let Some(tag) = tag.filter(|tag| !tag.is_empty()) else { return };
        let child = NewElement::new(Kind::ZeebeVersionTag).attribute("value", tag);
        let named = |name| decision.children().find(|child| child.xml().local_name() == name);
        self.plan.ops.push(match named("extensionElements") {
            Some(list) => FixOp::Insert { parent: list.key(), child },
            None => {
                let name = Name::beside(decision, "extensionElements");
                let after = named("description").map(Element::key);
                FixOp::InsertAfter { parent: decision.key(), after, child: NewElement::new(name).child(child) }
            }
        });
        self.change(format!("Moved the version tag {} to `zeebe:versionTag`", code(tag)));
    }

    fn convert_types(&mut self, decision: Element<'_>) {
        let mut has_numbers = false;
        for typed in decision.descendants() {
            let new = match typed.value("typeRef").map(str::to_lowercase).as_deref() {
                Some("integer" | "long" | "double") => "number",
                Some("date") => "dateTime",
                _ => continue,
            };
            has_numbers |= new == "number";
            self.plan.ops.push(FixOp::SetAttribute { element: typed.key(), name: "typeRef".into(), value: new.into() });
            if new == "dateTime" && typed.xml().local_name() == "inputExpression" {
                let text = typed.children().map(|child| child.text().trimmed()).collect::<String>();
                let message = format!(
                    "Convert the input {} with `date and time(…)`, and give it and its tests the same zone: Camunda 8 \
                     keeps dates as strings",
                    code(&text)
                );
                self.task(Topic::Decision, message);
            }
        }
        if has_numbers {
            self.change("The types `integer`, `long` and `double` are now `number`, and strings are no longer converted to them");
        }
    }

    fn remove_defaults(&mut self, table: &Table) {
        for default in table.outputs.iter().filter_map(|output| output.default.as_ref()) {
            self.plan.ops.push(old::removal(self.model.element(default.element)));
            self.change(format!(
                "Removed the default output {}, which Camunda 7 ignored and Camunda 8 would give",
                code(default.text())
            ));
        }
    }

    fn unset(&mut self, element: ElementId, name: &str) {
        let attribute = self.model.element(element).attribute(name);
        self.plan.ops.extend(attribute.map(|it| old::attribute_removal(self.model, it.range())));
    }

    fn change(&mut self, message: impl Into<String>) {
        self.plan.changes.push(Change::new(Some(&self.decision.id), message));
    }

    fn task(&mut self, topic: Topic, message: impl Into<String>) -> &mut Task {
        self.plan.tasks.push_mut(Task::new(Some(&self.decision.id), topic, message))
    }
}
