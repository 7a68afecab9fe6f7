//! What tells one engine from another.

use std::fmt;

use bpmn_expr::Language;
use bpmn_expr::timer::Dialect;
use bpmn_model::{Attribute, Element, FlowNode, Format, Kind, Model, Namespace, Signature, Version};

use crate::sites::Usage;
use crate::variables::Collector;
use crate::{CAMUNDA_7, CAMUNDA_8};

/// An engine's descriptor. There is one of each, so they compare by name.
#[non_exhaustive]
pub struct Engine {
    /// The name of its profile and of its family of rules, such as `c7`.
    pub name: &'static str,
    /// The name that `new --target` takes, such as `camunda7`.
    pub long_name: &'static str,
    /// The name in a sentence.
    pub title: &'static str,
    /// The title, with the products that share its rules.
    pub description: &'static str,
    pub signature: Signature,
    /// The namespace of the names that it adds to BPMN.
    pub namespace: Namespace,
    /// Whether it takes settings only from extension elements, and none from attributes.
    pub reads_only_extensions: bool,
    /// The first numbers of its versions.
    pub majors: &'static [u32],
    /// The version that a new file states.
    pub current_version: Version,
    pub language: Language,
    pub timers: Dialect,
    /// The elements of BPMN that it refuses or skips.
    pub unsupported: &'static [Kind],
    /// Whether a receive task may follow an event-based gateway.
    pub awaits_receive_tasks: bool,
    /// Whether an inclusive join is looked at again when a token turns away from it, and not only when one arrives.
    pub reconsiders_inclusive_joins: bool,
    pub called_process: Spelling,
    pub called_decision: Spelling,
    /// The extension element that makes a user task the engine's own.
    pub user_task_mark: Option<Kind>,
    /// The attributes, in its namespace, without which it refuses a process, each with a usual value.
    pub process_defaults: &'static [(&'static str, &'static str)],
    pub(crate) is_deployed: fn(Element<'_>) -> bool,
    pub(crate) attribute_usage: fn(Element<'_>, Attribute<'_>) -> Option<Usage>,
    pub(crate) text_usage: fn(Element<'_>) -> Option<Usage>,
    pub(crate) collect_variables: for<'m> fn(&mut Collector<'_, 'm>, Element<'m>),
    pub(crate) start_of_call: fn(Element<'_>) -> Option<FlowNode<'_>>,
}

/// Where an engine wants a setting of an element.
#[derive(Debug, Clone, Copy)]
pub enum Spelling {
    /// In this attribute of the element.
    Attribute(Namespace, &'static str),
    /// In this attribute of an extension element.
    Extension(Kind, &'static str),
}

impl Engine {
    pub const ALL: &[&Self] = &[&CAMUNDA_7, &CAMUNDA_8];

    /// The engine of this name or long name.
    pub fn named(name: &str) -> Option<&'static Self> {
        Self::ALL.iter().copied().find(|engine| name == engine.name || name == engine.long_name)
    }

    /// The engine that the file was written for, as far as the file itself tells.
    pub fn of(model: &Model) -> Option<&'static Self> {
        if model.format() == Format::Dmn {
            return crate::decisions::detect(model);
        }
        *model.derived(|| {
            let signatures: Vec<_> = Self::ALL.iter().map(|engine| engine.signature).collect();
            model.written_for(&signatures).map(|index| Self::ALL[index])
        })
    }

    /// `engine`, or without one Camunda 7, whose spellings and timers are the nearest to the standard's.
    pub fn or_nearest(engine: Option<&'static Self>) -> &'static Self {
        engine.unwrap_or(&CAMUNDA_7)
    }

    /// Whether the engine reads `element` at deployment.
    pub fn deploys(&self, element: Element<'_>) -> bool {
        (self.is_deployed)(element)
    }

    /// The start event at which a call of `process` begins.
    pub fn start_of_call<'m>(&self, process: Element<'m>) -> Option<FlowNode<'m>> {
        (self.start_of_call)(process)
    }

    pub fn supports(&self, kind: Kind) -> bool {
        !self.unsupported.contains(&kind)
    }
}

impl PartialEq for Engine {
    fn eq(&self, other: &Self) -> bool {
        self.name == other.name
    }
}

impl Eq for Engine {}

impl fmt::Debug for Engine {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.write_str(self.name)
    }
}
