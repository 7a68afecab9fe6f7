//! What one file needs to know of a process or form in another.

use bpmn_expr::Type;
use bpmn_model::query::Steps;
use bpmn_model::{Element, FlowNode, Kind, SequenceFlow, Subject};

use super::{Read, forms, may_set_anything};
use crate::events::{self, Catchers};
use crate::{Phase, Semantics};

/// The other files of a workspace.
pub trait Outside {
    /// The process or form of this id that the file at hand means.
    fn interface(&self, subject: Subject, id: &str) -> Option<&Interface>;
}

#[derive(Debug, Clone, Default, PartialEq)]
#[non_exhaustive]
pub struct Interface {
    pub inputs: Vec<Input>,
    /// The variables that are set when it ends.
    pub outputs: Vec<(Box<str>, Type)>,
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
    /// Whether it is read before any worker could have set it.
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
            outputs: outputs.map(|variable| (variable.name.into(), semantics.type_of(variable))).collect(),
            throws: throws.map(|throw| (throw.trigger, throw.code.into())).collect(),
            refuses_calls: process.child(Kind::StartEvent).is_some()
                && semantics.profile().engine.is_some_and(|engine| engine.start_of_call(process).is_none()),
        }
    }

    pub fn of_form(json: &str) -> Self {
        let whole = |(key, r#type): (&str, Type)| match key.split_once('.') {
            Some((name, _)) => (name.into(), Type::Unknown),
            None => (key.into(), r#type),
        };
        Self { outputs: forms::fields(json).into_iter().map(whole).collect(), ..Self::default() }
    }
}
