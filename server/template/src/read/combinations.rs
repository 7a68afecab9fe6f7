//! The bindings that need, or rule out, one another.

use bpmn_model::Kind::{self, *};
use bpmn_syntax::json::Json;

use super::Reader;
use super::binding::Scope;
use super::fields::head;
use crate::{Binding, Host, Template};

/// An extension element, and its attribute unless any will do.
type Setting = (Kind, Option<&'static str>);

/// The first of each pair makes no sense without the second.
const NEEDS: &[(Setting, Setting)] = &[
    ((ZeebeCalledElement, None), (ZeebeCalledElement, Some("processId"))),
    ((ZeebeCalledDecision, None), (ZeebeCalledDecision, Some("decisionId"))),
    ((ZeebeCalledDecision, None), (ZeebeCalledDecision, Some("resultVariable"))),
    ((ZeebeAdHoc, Some("outputCollection")), (ZeebeAdHoc, Some("outputElement"))),
    ((ZeebeAdHoc, Some("outputElement")), (ZeebeAdHoc, Some("outputCollection"))),
    ((ZeebeFormDefinition, None), (ZeebeUserTask, None)),
    ((ZeebeAssignmentDefinition, None), (ZeebeUserTask, None)),
    ((ZeebePriorityDefinition, None), (ZeebeUserTask, None)),
    ((ZeebeTaskSchedule, None), (ZeebeUserTask, None)),
];

const RIVALS: &[(Setting, Setting)] = &[
    ((ZeebeTaskDefinition, None), (ZeebeCalledDecision, None)),
    ((ZeebeTaskDefinition, None), (ZeebeScript, None)),
    ((ZeebeFormDefinition, Some("externalReference")), (ZeebeFormDefinition, Some("formId"))),
];

impl Reader {
    /// `sources` has the JSON of each property.
    pub(super) fn check_combinations(&mut self, template: &Template, sources: &[(&Json, Scope<'_>)]) {
        let bindings = || template.properties.iter().map(|property| &property.binding);
        let place = |index: usize| sources[index].0.get("binding").map(head).unwrap_or_default();
        let first = |(kind, name): Setting| {
            bindings().position(|it| it.holder_kind() == Some(kind) && name.is_none_or(|_| it.attribute() == name))
        };
        for &(setting, needed) in NEEDS {
            if let Some(index) = first(setting).filter(|_| first(needed).is_none()) {
                self.refuse(place(index), format!("This needs a property that is bound to {}", words(needed)));
            }
        }
        for &(setting, rival) in RIVALS {
            if let Some(index) = first(setting).filter(|_| first(rival).is_some()) {
                self.refuse(place(index), format!("This cannot stand beside a binding to {}", words(rival)));
            }
        }
        for (index, binding) in bindings().enumerate() {
            let throws =
                |prefix: &String, other: &Binding| matches!(&other.host, Host::ErrorDefinition(it) if it == prefix);
            match &binding.host {
                Host::Definition(trigger) if template.trigger != Some(*trigger) => {
                    let message = format!("This needs `{}` as `elementType.eventDefinition`", trigger.type_name());
                    self.refuse(place(index), message);
                }
                Host::Error(prefix) if !bindings().any(|other| throws(prefix, other)) => {
                    self.warn(place(index), "No `camunda:errorEventDefinition` binding names the `id` of this scope");
                }
                _ => {}
            }
        }
    }
}

fn words((kind, attribute): Setting) -> String {
    let owner = attribute.map(|name| format!("the `{name}` of ")).unwrap_or_default();
    format!("{owner}`zeebe:{}`", kind.tag())
}
