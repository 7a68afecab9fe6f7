//! What one file needs to know of a process, decision or form in another.

use bpmn_decision::{Cell, Content, Decision, Decisions, Typing};
use bpmn_expr::Type;
use bpmn_model::query::Steps;
use bpmn_model::{Element, FlowNode, Kind, Link, SequenceFlow, Subject};
use itertools::Itertools;

use super::{Place, Read, Variable, may_set_anything};
use crate::events::{self, Catchers};
use crate::forms::Form;
use crate::{Phase, Semantics};

/// Each task keeps a list of the variables around it, so the list is bounded.
const MOST_AROUND: usize = 200;

/// The other files of a workspace.
pub trait Outside {
    /// The process, decision or form of this id that the file at hand means.
    fn interface(&self, subject: Subject, id: &str) -> Option<&Interface>;
}

#[derive(Debug, Clone, Default, PartialEq)]
#[non_exhaustive]
pub struct Interface {
    pub inputs: Vec<Input>,
    /// Whether a script in a decision may read more than `inputs`.
    pub has_unread_inputs: bool,
    /// The variables that are set when it ends; of a decision, the columns of its result.
    pub outputs: Vec<(Box<str>, Type)>,
    /// The result of a decision as one value.
    pub result: Type,
    /// The codes of the errors and escalations that leave it, each with its kind of event definition.
    pub throws: Vec<(Kind, Box<str>)>,
    /// Whether it has start events, and none that a call can start.
    pub refuses_calls: bool,
}

/// A variable that a process reads and does not set.
#[derive(Debug, Clone, PartialEq, Eq)]
#[non_exhaustive]
pub struct Input {
    pub name: Box<str>,
    /// Whether it is read before any worker could have set it. For a decision or form, whether it is surely a variable
    /// from outside.
    pub is_needed_at_once: bool,
}

impl Interface {
    pub fn of_process<'m>(semantics: &Semantics<'m>, process: Element<'m>) -> Self {
        let own = || semantics.variables().all().iter().filter(|variable| variable.scope == process);
        let steps = Steps::new(semantics.model());
        let has_listener =
            process.extensions().any(|it| it.is(Kind::ZeebeExecutionListeners) || it.is(Kind::ExecutionListener));
        let starts = process.nodes().filter(|node| node.is(Kind::StartEvent) && !has_listener);
        let before_any_worker = steps.reach(starts, |node| !may_set_anything(node) && !node.is(Kind::SubProcess));
        let is_early = |read: &Read<'m>| match read.place.node.cast::<SequenceFlow<'m>>() {
            Some(flow) => flow.source().is_some_and(|source| before_any_worker.contains(&source)),
            None => read.place.node.cast::<FlowNode<'m>>().is_some_and(|node| {
                read.place.phase < Phase::Leaving
                    && node.predecessors().any(|before| before_any_worker.contains(&before))
            }),
        };
        let inputs = own().filter(|variable| variable.is_input()).map(|variable| Input {
            name: variable.name.into(),
            is_needed_at_once: variable.reads.iter().any(|read| read.needs_a_value() && is_early(read)),
        });
        let outputs = own().filter(|variable| !variable.writes.is_empty() && !variable.is_built_in());
        let catchers = Catchers::new(semantics.model());
        let throws = events::coded_throws(semantics.model()).filter(|throw| process.contains(*throw.node));
        let throws = throws.filter(|throw| catchers.nearest(*throw.node, throw.trigger, Some(throw.code)).is_none());
        Self {
            inputs: inputs.collect(),
            has_unread_inputs: false,
            outputs: outputs.map(|variable| (variable.name.into(), semantics.type_of(variable))).collect(),
            result: Type::Unknown,
            throws: throws.map(|throw| (throw.trigger, throw.code.into())).collect(),
            refuses_calls: process.child(Kind::StartEvent).is_some()
                && semantics.profile().engine.is_some_and(|engine| engine.start_of_call(process).is_none()),
        }
    }

    pub fn of_decision<'d>(file: &'d Decisions, typing: &Typing<'d>, decision: &'d Decision) -> Self {
        let (mut reads, result) = (file.inputs(decision), typing.result(decision));
        reads.sort_by_key(|read| !read.is_sure);
        let is_script = |cell: &Cell| matches!(cell.content, Content::Script { .. });
        let inputs = reads.iter().unique_by(|read| read.name);
        Self {
            inputs: inputs.map(|read| Input { name: read.name.into(), is_needed_at_once: read.is_sure }).collect(),
            has_unread_inputs: file.required_nearby(decision).iter().flat_map(|it| it.cells()).any(is_script),
            outputs: result.columns.into_iter().map(|(name, of)| (name.into(), of)).collect(),
            result: result.value,
            ..Self::default()
        }
    }

    /// What a decision or form that `link` names meets there: as `outputs`, the variables that are set around it, and
    /// for a form, as `inputs`, those that are only read.
    pub fn around<'m>(semantics: &Semantics<'m>, link: Link<'m>) -> Self {
        let visible = semantics.variables().visible_at(Place::new(link.holder, Phase::Working));
        let is_own_result = |it: &&Variable<'m>| it.writes.iter().all(|write| write.place.holder == link.holder);
        let (unset, set): (Vec<_>, Vec<_>) =
            visible.filter(|variable| !variable.is_built_in()).partition(is_own_result);
        let read = unset.iter().filter(|it| link.subject == Subject::Form && !it.is_bean()).take(MOST_AROUND);
        Self {
            inputs: read.map(|it| Input { name: it.name.into(), is_needed_at_once: false }).collect(),
            outputs: set.iter().take(MOST_AROUND).map(|it| (it.name.into(), semantics.type_of(it))).collect(),
            ..Self::default()
        }
    }

    /// Its inputs are all the variables that it names, since a field also shows the value that is there.
    pub fn of_form(form: &Form) -> Self {
        let (outputs, mut mentions) = (form.outputs(), form.mentions());
        mentions.sort_by_key(|mention| !mention.is_sure);
        let inputs = mentions.iter().unique_by(|mention| mention.name).map(|mention| Input {
            name: mention.name.into(),
            is_needed_at_once: mention.is_sure && !outputs.contains_key(mention.name),
        });
        let inputs = inputs.collect();
        Self { inputs, outputs: outputs.into_iter().map(|(name, of)| (name.into(), of)).collect(), ..Self::default() }
    }
}
