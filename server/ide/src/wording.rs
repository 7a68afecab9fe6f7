//! How the editor features word an element.

pub(crate) use bpmn_model::wording::{capitalised, one_line};
use bpmn_model::{Element, FlowNode, Kind};
use bpmn_template::{Feel, Input, Property};

/// Its label, else its id, else its kind.
pub(crate) fn display_name(element: Element<'_>) -> String {
    let label = element.label().or_else(|| element.is(Kind::Process).then(|| element.pool()?.name()).flatten());
    label.or(element.id()).map_or_else(|| kind_words(element), |name| one_line(name, 80))
}

/// Its kind, with an event's trigger: "timer boundary event".
pub(crate) fn kind_words(element: Element<'_>) -> String {
    if element.is_event_sub_process() {
        return "event sub-process".to_owned();
    }
    let (kind, node) = (element.kind().words(), element.cast::<FlowNode<'_>>());
    let Some((node, trigger)) = node.and_then(|node| Some((node, node.trigger()?))) else { return kind };
    let manner = if node.is_interrupting() { "" } else { "non-interrupting " };
    format!("{manner}{} {kind}", trigger.words().trim_end_matches(" event definition"))
}

/// "Check → Ship", for a flow or association.
pub(crate) fn route(line: Element<'_>) -> Option<String> {
    let (source, target) = line.ends();
    Some(format!("{} → {}", display_name(source?), display_name(target?)))
}

/// What a template's property takes, beyond any text.
pub(crate) fn property_facts(property: &Property) -> Vec<String> {
    let kind = match property.input {
        Input::Boolean => Some("true or false"),
        Input::Number => Some("a number"),
        _ => None,
    };
    let feel = match property.feel {
        Some(Feel::Required) => Some("FEEL"),
        Some(Feel::Optional) => Some("may be FEEL"),
        _ => None,
    };
    let flags =
        [(!property.is_editable).then_some("fixed by the template"), property.is_required().then_some("required")];
    flags.into_iter().chain([kind, feel]).flatten().map(str::to_owned).chain(property.limits()).collect()
}
