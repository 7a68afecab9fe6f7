//! A pass for Camunda 8, where a template takes over nearly all of an element's settings.

use bpmn_model::{Element, Kind, Namespace};
use bpmn_semantics::legality::interruption_flag;
use rustc_hash::{FxHashMap, FxHashSet};

use super::{Plan, is_left_out_if_empty, on_element};
use crate::{Binding, Host, Input, Link, List, Property, Scalar, Spot, Step, Stored, Template};

impl<'a> Plan<'a> {
    pub(super) fn pass_of_camunda_8(&mut self, old: &[&'a Property], by_binding: &FxHashMap<&Binding, &Property>) {
        let new = self.in_use_properties();
        let bound: FxHashSet<_> = new.iter().map(|property| &property.binding).collect();
        let unused = self.template.properties.iter().filter(|property| property.binding.has_own_holder());
        for property in old.iter().copied().chain(unused).filter(|property| !bound.contains(&property.binding)) {
            self.clear(&property.binding);
        }
        self.values.retain(|binding, _| binding.host == Host::Element || binding.attribute() != Some(Link::ID));
        for &property in &new {
            let stored = self.get(&property.binding);
            let old = by_binding.get(&property.binding).copied();
            if keeps(property, &stored, old) || self.is_name_of_replaced(property) {
                self.values.insert(property.binding.clone(), stored);
            } else {
                self.put(&property.binding, with_default(property, self.default_of(property), &stored));
            }
        }
        self.lists = lists(self.template);
        self.add_consequences(&new);
    }

    /// What the Modeler sets beyond the properties.
    fn add_consequences(&mut self, properties: &[&Property]) {
        let is_bound = |binding: &Binding| self.template.properties.iter().any(|it| it.binding == *binding);
        for Property { binding, .. } in properties {
            match (&binding.host, binding.holder_kind()) {
                (Host::Root(_), _) => {
                    let mark = Binding { host: binding.host.clone(), ..on_element(Namespace::Zeebe, Link::ID) };
                    self.values.insert(mark, Stored::Value(self.template.id.as_str().into()));
                    if self.element.is(Kind::Event) && !binding.is_on_host() && self.get(binding) == Stored::Unset {
                        self.clear(binding);
                    }
                }
                // Only what the template maps is to pass between the two processes.
                (_, Some(Kind::ZeebeCalledElement)) => {
                    let flags = ["propagateAllChildVariables", "propagateAllParentVariables"];
                    let flags = flags.map(|name| binding.beside(name)).into_iter().filter(|flag| !is_bound(flag));
                    self.values.extend(flags.map(|flag| (flag, Stored::Value(Scalar::Boolean(false)))));
                }
                (_, Some(Kind::TimeCycle)) if can_leave_running(self.element) => {
                    let flag = interruption_flag(self.element);
                    self.values.insert(on_element(Namespace::None, flag), Stored::Value(Scalar::Boolean(false)));
                }
                (_, Some(Kind::ZeebeTaskDefinition)) if self.is_ad_hoc() => {
                    self.clear(&on_element(Namespace::None, "cancelRemainingInstances"));
                    self.clear(&Binding::new(Host::Element, [Step::new(Kind::CompletionCondition)], Spot::Text));
                }
                _ => {}
            }
        }
    }

    /// The Modeler changes an element's type by replacing it, and the new one then keeps even the lack of a name.
    fn is_name_of_replaced(&self, property: &Property) -> bool {
        let Template { kind, trigger, .. } = *self.template;
        let is_replaced =
            kind.is_some_and(|kind| kind != self.element.kind()) || (trigger.is_some() && self.old.is_none());
        is_replaced && property.input == Input::Text && property.binding == on_element(Namespace::None, "name")
    }

    fn is_ad_hoc(&self) -> bool {
        self.template.kind.unwrap_or(self.element.kind()) == Kind::AdHocSubProcess
    }
}

/// Whether a value survives a pass: a choice that is still one, and anything else that is not the old default.
fn keeps(property: &Property, stored: &Stored, old: Option<&Property>) -> bool {
    let Some(value) = stored.value() else { return false };
    match property.input {
        Input::Hidden => false,
        Input::Dropdown => property.choices.iter().any(|choice| value.as_str() == Some(&choice.value)),
        _ => old.is_none_or(|old| old.default.as_ref() != Some(value)),
    }
}

/// What a property has after it got its default.
fn with_default(property: &Property, default: Option<Scalar>, before: &Stored) -> Stored {
    let (is_empty, is_new) = (!default.as_ref().is_some_and(Scalar::is_filled), *before == Stored::Absent);
    match property.binding.holder_kind() {
        Some(Kind::ZeebeHeader) if !is_new => default.into(),
        _ if is_empty && is_left_out_if_empty(property) => Stored::Absent,
        Some(Kind::ZeebeProperty) if is_new => Stored::Value(default.unwrap_or("".into())),
        _ => default.into(),
    }
}

fn can_leave_running(event: Element<'_>) -> bool {
    event.is(Kind::BoundaryEvent) || event.parent().is_some_and(Element::is_event_sub_process)
}

/// The settings that cannot stand beside this one.
pub(super) fn rivals(binding: &Binding, stored: &Stored) -> Vec<Binding> {
    use Kind::*;
    const TIMES: [Kind; 3] = [TimeDate, TimeDuration, TimeCycle];
    let names: &[&str] = match (binding.holder_kind(), binding.attribute()) {
        (Some(kind), _) if TIMES.contains(&kind) => {
            let others = TIMES.into_iter().filter(|&other| other != kind);
            return others.map(|other| Binding { steps: vec![Step::new(other)], ..binding.clone() }).collect();
        }
        (Some(ZeebeFormDefinition), Some("formId")) => &["formKey", "externalReference"],
        (Some(ZeebeFormDefinition), Some("externalReference")) => &["formKey", "formId", "bindingType"],
        (Some(ZeebeFormDefinition | ZeebeCalledElement | ZeebeCalledDecision), Some("bindingType"))
            if stored.text() != "versionTag" =>
        {
            &["versionTag"]
        }
        _ => &[],
    };
    names.iter().map(|name| binding.beside(name)).collect()
}

/// The lists that hold only what `template` binds. Listeners are the user's own unless it has any.
pub(crate) fn lists(template: &Template) -> Vec<List> {
    use Kind::*;
    let mut singles = vec![
        ZeebeTaskDefinition,
        ZeebeCalledElement,
        ZeebeCalledDecision,
        ZeebeFormDefinition,
        ZeebeScript,
        ZeebeAssignmentDefinition,
        ZeebePriorityDefinition,
        ZeebeJobPriorityDefinition,
        ZeebeAdHoc,
        ZeebeAgentDefinition,
        ZeebeTaskSchedule,
    ];
    singles.extend((template.kind == Some(UserTask)).then_some(ZeebeUserTask));
    let nested = [
        (ZeebeIoMapping, ZeebeInput, true),
        (ZeebeIoMapping, ZeebeOutput, !template.leaves_outputs),
        (ZeebeTaskHeaders, ZeebeHeader, true),
        (ZeebeProperties, ZeebeProperty, true),
        (ZeebeLinkedResources, ZeebeLinkedResource, true),
        (ZeebeExecutionListeners, ZeebeExecutionListener, template.binds(ZeebeExecutionListener)),
        (ZeebeTaskListeners, ZeebeTaskListener, template.binds(ZeebeTaskListener)),
    ];
    let nested = nested.into_iter().filter(|(.., is_taken)| *is_taken);
    let nested =
        nested.map(|(outer, kind, _)| List::new(Host::Element, [ExtensionElements, outer].map(Step::new), kind));
    singles
        .into_iter()
        .map(|kind| List::new(Host::Element, [Step::new(ExtensionElements)], kind))
        .chain(nested)
        .collect()
}
