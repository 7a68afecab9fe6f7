//! What the ops of a batch share: aliases, renames, new ids, notes and warnings.

use std::cell::{OnceCell, RefCell};
use std::collections::BTreeMap;
use std::sync::Arc;

use bpmn_model::{Element, FlowNode, Kind, Model, Typed, closest};
use bpmn_semantics::Engine;
use bpmn_syntax::is_nc_name;
use itertools::Itertools;
use rustc_hash::{FxHashMap, FxHashSet};

use super::{Options, Result};
use crate::ids::{IdStyle, Stem};
use crate::redraw::Hints;
use crate::xml::Writer;
use crate::{Draft, EditError, ErrorCode, Op, Warning, WarningCode};

pub(super) struct Batch<'o> {
    pub(super) draft: Draft,
    pub(super) options: &'o Options,
    pub(super) memory: Memory,
    start: Arc<Model>,
    style: OnceCell<IdStyle>,
}

#[derive(Default)]
pub(super) struct Memory {
    pub(super) aliases: BTreeMap<String, String>,
    /// The first id of each renamed element, by its id now.
    pub(super) origins: FxHashMap<String, String>,
    /// The id now, by each id that an element had earlier.
    successors: FxHashMap<String, String>,
    /// The ids that ops of this batch give, now or later. None is generated, and none changes unasked.
    pub(super) explicit: FxHashSet<String>,
    pub(super) generated: FxHashSet<String>,
    /// The ids that the current round is about to write.
    pending: FxHashSet<String>,
    /// The last op that made or named each element.
    pub(super) last_ops: RefCell<BTreeMap<String, usize>>,
    pub(super) notes: Vec<String>,
    warnings: Vec<Warning>,
    /// For the current op.
    pub(super) hints: Hints,
    op: usize,
}

/// One round of writing. Its changes do not see each other.
pub(super) struct Round<'r, 'm> {
    pub(super) xml: &'r mut Writer<'m>,
    pub(super) model: &'m Model,
    pub(super) options: &'r Options,
    pub(super) memory: &'r mut Memory,
    /// The model before the batch.
    pub(super) start: &'r Model,
    style: &'r OnceCell<IdStyle>,
    engine: Option<&'static Engine>,
}

impl<'o> Batch<'o> {
    pub(super) fn new(draft: Draft, ops: &[Op], options: &'o Options) -> Self {
        let ignored = options.naming.iter().flat_map(|rule| &rule.ignored);
        let warning =
            |why| Warning::new(WarningCode::ConfigIgnored, format!("{why}, so the naming rule's default holds"));
        let explicit = ops.iter().flat_map(explicit_ids).map(str::to_owned).collect();
        let memory = Memory { explicit, warnings: ignored.map(warning).collect(), ..Memory::default() };
        Self { start: Arc::clone(draft.model()), draft, options, memory, style: OnceCell::new() }
    }

    pub(super) fn begin(&mut self, op: usize) {
        self.memory.op = op;
        self.memory.hints = Hints { keep_sizes: self.options.keep_sizes, ..Hints::default() };
    }

    pub(super) fn round<T>(&mut self, change: impl FnOnce(&mut Round<'_, '_>) -> Result<T>) -> Result<T> {
        let Self { draft, options, memory, start, style } = self;
        memory.pending.clear();
        let engine = draft.given_engine();
        draft.write(|xml| change(&mut Round { model: xml.model(), xml, options, memory, start, style, engine }))
    }

    /// The id that an id or alias stands for now.
    pub(super) fn id(&self, name: &str) -> Result<String> {
        self.memory.find(self.draft.model(), name).map(|element| id_of(element).to_owned())
    }

    /// The warnings, without those whose cause a later op has removed.
    pub(super) fn standing_warnings(&self, still_holds: fn(WarningCode, Element<'_>) -> bool) -> Vec<Warning> {
        let standing = |warning: &Warning| {
            let Some(id) = &warning.element else { return Some(warning.clone()) };
            let element = self.memory.find(self.draft.model(), id).ok()?;
            let renamed = Warning { element: element.id().map(str::to_owned), ..warning.clone() };
            still_holds(warning.code, element).then_some(renamed)
        };
        self.memory.warnings.iter().filter_map(standing).unique_by(|kept| kept.message.clone()).collect()
    }
}

impl Memory {
    fn find<'m>(&self, model: &'m Model, name: &str) -> Result<Element<'m>> {
        let id = match self.aliases.get(name) {
            Some(id) => id,
            None if name.starts_with('$') && model.by_id(name).is_none() => return Err(self.unknown_alias(name)),
            None => name,
        };
        // An op cannot know which flows an earlier one has renamed.
        let renamed = || model.by_id(self.successors.get(id)?);
        model.by_id(id).or_else(renamed).ok_or_else(|| EditError::not_found(model, id))
    }

    /// Keeps `id` for the current round, unless it has given it away already.
    pub(super) fn reserve(&mut self, id: &str) -> bool {
        self.touch(id);
        self.pending.insert(id.to_owned())
    }

    fn touch(&self, id: &str) {
        self.last_ops.borrow_mut().insert(id.to_owned(), self.op);
    }

    fn unknown_alias(&self, name: &str) -> EditError {
        let hint = match closest(name, self.aliases.keys().map(String::as_str)) {
            Some(near) => format!("Did you mean `{near}`?"),
            None => format!("Add \"as\":\"{name}\" to the earlier op that creates the element"),
        };
        EditError::new(ErrorCode::UnknownAlias, format!("No earlier op makes the alias `{name}`")).with_hint(hint)
    }

    pub(super) fn record_rename(&mut self, old: &str, new: &str) {
        let origin = self.origins.remove(old).unwrap_or_else(|| old.to_owned());
        self.origins.insert(new.to_owned(), origin);
        let Hints { renamed, moved, inside, expanded, members, .. } = &mut self.hints;
        if !renamed.iter().any(|(_, now)| now == old) {
            renamed.push((old.to_owned(), new.to_owned()));
        }
        let hinted = renamed.iter_mut().map(|(_, id)| id).chain(moved).chain(inside.iter_mut().map(|(id, _)| id));
        let hinted = hinted.chain(expanded.iter_mut().map(|(id, _)| id)).chain(members.iter_mut().map(|(id, _)| id));
        for id in hinted.chain(self.aliases.values_mut()).chain(self.successors.values_mut()).filter(|id| *id == old) {
            new.clone_into(id);
        }
        self.successors.insert(old.to_owned(), new.to_owned());
    }
}

impl<'r, 'm> Round<'r, 'm> {
    /// The BPMN element that an id or alias names.
    pub(super) fn find(&self, name: &str) -> Result<Element<'m>> {
        let element = self.memory.find(self.model, name)?;
        self.memory.touch(id_of(element));
        match element.depicted() {
            Some(shown) => {
                Err(refuse_as_not(element, "a part of the process").with_hint(format!("Name `{}`", id_of(shown))))
            }
            None => Ok(element),
        }
    }

    pub(super) fn find_as<T: Typed<'m>>(&self, name: &str) -> Result<T> {
        let element = self.find(name)?;
        let wanted = if T::KIND == Kind::FlowNode {
            "an event, activity or gateway".into()
        } else {
            format!("a {}", T::KIND.words())
        };
        element.cast().ok_or_else(|| refuse_as_not(element, &wanted))
    }

    pub(super) fn node(&self, name: &str) -> Result<FlowNode<'m>> {
        self.find_as(name)
    }

    /// The engine whose spellings ops use.
    pub(super) fn engine(&self) -> &'static Engine {
        Engine::or_nearest(self.engine.or_else(|| Engine::of(self.model)))
    }

    pub(super) fn style(&self) -> &'r IdStyle {
        self.style.get_or_init(|| IdStyle::learn(self.start, self.options.naming.as_ref()))
    }

    /// The id for a new element: the one given, if it can be used, else a free one from `stem`.
    pub(super) fn new_id(&mut self, given: Option<&str>, stem: impl FnOnce(&IdStyle) -> Stem) -> Result<String> {
        match given {
            Some(id) => self.claim(id).map(|()| id.to_owned()),
            None => {
                let stem = stem(self.style());
                let id = self.fresh_id(&stem);
                if id != stem.text {
                    let message = format!("The id `{}` is taken, so this one is `{id}`", stem.text);
                    self.warn_of(WarningCode::IdSuffixed, Some(&id), message);
                }
                Ok(id)
            }
        }
    }

    /// The id for something that only serves `owner_id`, and that nobody will ask for by name.
    pub(super) fn part_id(&mut self, kind: Kind, owner_id: &str) -> String {
        self.fresh_id(&self.style().part_stem(kind, owner_id))
    }

    pub(super) fn fresh_id(&mut self, stem: &Stem) -> String {
        let id = stem.first_free(|id| self.is_taken(id) || self.memory.explicit.contains(id));
        self.memory.reserve(&id);
        self.memory.generated.insert(id.clone());
        id
    }

    pub(super) fn claim(&mut self, id: &str) -> Result {
        if !is_nc_name(id) {
            let hint = "Begin it with a letter or `_`, and use only letters, digits, `_`, `-` and `.`";
            return Err(EditError::usage(format!("`{id}` cannot be an id")).with_hint(hint));
        }
        if self.is_taken(id) {
            let owner = self.model.by_id(id).map_or("Another new element".to_owned(), Element::title);
            let error = EditError::new(ErrorCode::DuplicateId, format!("{owner} has the id `{id}` already"));
            return Err(EditError { element: Some(id.to_owned()), ..error }.with_hint("Choose another id"));
        }
        self.memory.reserve(id);
        Ok(())
    }

    pub(super) fn is_taken(&self, id: &str) -> bool {
        self.model.by_id(id).is_some() || self.memory.pending.contains(id)
    }

    /// Makes an alias, if one is asked for, for `id`, which is the op's `what`.
    pub(super) fn alias(&mut self, alias: &Option<String>, id: Option<&str>, what: &str) -> Result {
        let Some(alias) = alias else { return Ok(()) };
        if alias.strip_prefix('$').is_none_or(str::is_empty) {
            let hint = format!("Write `${}`", if alias.len() > 1 { alias } else { "name" });
            return Err(EditError::usage(format!("The alias `{alias}` is not `$` and a name")).with_hint(hint));
        }
        let missing =
            || EditError::usage(format!("There is no {what} for `{alias}` to name")).with_hint("Leave the alias out");
        if self.memory.aliases.insert(alias.clone(), id.ok_or_else(missing)?.to_owned()).is_some() {
            let error = EditError::new(ErrorCode::DuplicateAlias, format!("The alias `{alias}` is made twice"));
            return Err(error.with_hint("Give one of them another name"));
        }
        Ok(())
    }

    pub(super) fn note(&mut self, note: String) {
        self.memory.notes.push(note);
    }

    pub(super) fn warn(&mut self, code: WarningCode, element: Element<'_>, message: String) {
        self.warn_of(code, element.id(), message);
    }

    pub(super) fn warn_of(&mut self, code: WarningCode, id: Option<&str>, message: String) {
        let warning =
            Warning { element: id.map(str::to_owned), op: Some(self.memory.op), ..Warning::new(code, message) };
        self.memory.warnings.push(warning);
    }

    /// Sets an attribute, or removes it for an empty value.
    pub(super) fn put(&mut self, element: Element<'m>, name: impl Into<crate::xml::Name>, value: &str) {
        match value {
            "" => self.xml.remove_attribute(element, name),
            _ => self.xml.set_attribute(element, name, value),
        }
    }
}

pub(super) fn id_of<'m>(element: impl Into<Element<'m>>) -> &'m str {
    element.into().id().unwrap_or_default()
}

/// A refusal whose message begins with the element's kind and name.
pub(super) fn refusal<'m>(
    code: ErrorCode,
    element: impl Into<Element<'m>>,
    why: &str,
    hint: impl Into<String>,
) -> EditError {
    let element = element.into();
    EditError::new(code, format!("{} {why}", element.title())).about(element).with_hint(hint)
}

pub(super) fn refuse_as_not<'m>(element: impl Into<Element<'m>>, wanted: &str) -> EditError {
    EditError::wrong_kind(element, &format!("is not {wanted}"))
        .with_hint(format!("Name {wanted}: `bpmn-lsp show` lists them"))
}

/// Refuses the first of `fields` that is given, since it does not go with `what`.
pub(super) fn refuse_fields(fields: &[(&str, bool)], what: impl std::fmt::Display) -> Result {
    match fields.iter().find(|(_, is_given)| *is_given) {
        Some((name, _)) => {
            Err(EditError::usage(format!("`{name}` does not go with {what}")).with_hint(format!("Leave `{name}` out")))
        }
        None => Ok(()),
    }
}

/// A few ids, for a hint.
pub(super) fn listed<'m, E: Into<Element<'m>>>(elements: impl IntoIterator<Item = E>) -> String {
    elements.into_iter().take(8).map(|element| format!("`{}`", id_of(element))).join(", ")
}

fn explicit_ids(op: &Op) -> Vec<&str> {
    let given = match op {
        Op::Add(add) => vec![&add.node.id, &add.node.into.flow_id],
        Op::Connect(connect) => vec![&connect.id],
        Op::Move(relocation) => vec![&relocation.into.flow_id],
        Op::Wrap(wrap) => vec![&wrap.id],
        Op::Split(split) => {
            let nodes = split.branches.iter().flat_map(|branch| &branch.nodes);
            let inner = nodes.flat_map(|node| [&node.id, &node.into.flow_id]);
            inner
                .chain(split.branches.iter().map(|branch| &branch.flow.flow_id))
                .chain([&split.id, &split.join_id])
                .collect()
        }
        Op::Set(set) => return set.values.get("id").into_iter().collect(),
        _ => Vec::new(),
    };
    given.into_iter().filter_map(Option::as_deref).collect()
}
