//! What tells one engine from another.

use std::borrow::Cow;
use std::fmt;

use bpmn_expr::timer::{self, Dialect, Form};
use bpmn_expr::{Error, Language};
use bpmn_model::{Attribute, Element, FlowNode, Kind, Model, Namespace, Signature, Version};

use crate::sites::Usage;
use crate::variables::Collector;
use crate::{CAMUNDA_7, CAMUNDA_8, FLOWABLE, Function, camunda7, detection, flowable};

/// An engine's descriptor.
///
/// A *variant*, such as Operaton, is a product that shares the profile and the rules of another engine. Engines compare
/// by the name of their profile, so a variant equals that engine.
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
    /// The namespaces whose attributes it reads. It writes the first.
    pub reads: &'static [Namespace],
    pub is_variant: bool,
    /// Whether it takes settings only from extension elements, and none from attributes.
    pub reads_only_extensions: bool,
    /// The first numbers of its versions.
    pub majors: &'static [u32],
    /// The version that a new file states.
    pub current_version: Version,
    pub language: Language,
    pub has_lambdas: bool,
    /// The functions that it adds to JUEL.
    pub functions: &'static [Function],
    pub timers: Dialect,
    pub has_quartz_cron: bool,
    /// Whether a duration can count weeks.
    pub has_weeks: bool,
    /// Whether it refuses a condition on the only flow out of an exclusive gateway.
    pub refuses_lone_conditions: bool,
    /// What an error that nothing catches does, in words that follow "it".
    pub uncaught_error: &'static str,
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
    /// Not on this kind of element. The text says what to do instead.
    Elsewhere(&'static str),
}

impl Engine {
    pub const ALL: &[&Self] = &[&CAMUNDA_7, &CAMUNDA_8, &FLOWABLE];
    pub const VARIANTS: &[&Self] =
        &[&camunda7::OPERATON, &camunda7::CIB_SEVEN, &camunda7::FLUXNOVA, &flowable::ACTIVITI];

    /// The engines, then their variants.
    pub fn with_variants() -> impl Iterator<Item = &'static Self> + Clone {
        Self::ALL.iter().chain(Self::VARIANTS).copied()
    }

    /// The engine of this name or long name.
    pub fn named(name: &str) -> Option<&'static Self> {
        Self::with_variants().find(|engine| name == engine.name || name == engine.long_name)
    }

    /// The engine that the file was written for, as far as the file itself tells.
    pub fn of(model: &Model) -> Option<&'static Self> {
        detection::of(model, None).0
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

    /// Whether it is `product` itself, and not another variant of the same engine.
    pub fn is_exactly(&self, product: &Self) -> bool {
        self.long_name == product.long_name
    }

    /// Whether Camunda Modeler knows it as a `modeler:executionPlatform`.
    pub fn is_stated_by_modeler(&self) -> bool {
        !self.is_variant && !self.signature.platform.is_empty()
    }

    /// The engine's attribute of this name, under whichever of its namespaces wins.
    pub fn attribute<'m>(&self, element: Element<'m>, name: &str) -> Option<Attribute<'m>> {
        element.vendor_attribute(self.namespace, name)
    }

    /// A timer's static value as [`timer::parse`] reads it.
    pub fn timer_text<'t>(&self, text: &'t str, form: Form) -> Result<Cow<'t, str>, Error> {
        let is_quartz = self.has_quartz_cron && form == Form::Cycle && !text.starts_with(['R', 'P']);
        if let Some(at) = text.find('W').filter(|_| !self.has_weeks && !is_quartz && form != Form::Date) {
            return Err(timer::refusal_of_weeks(at));
        }
        if is_quartz { timer::from_quartz(text).map(Cow::Owned) } else { Ok(Cow::Borrowed(text)) }
    }

    pub fn function(&self, name: &str) -> Option<&'static Function> {
        self.functions.iter().find(|function| function.is_named(name))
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
