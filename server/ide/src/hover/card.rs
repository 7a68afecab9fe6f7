//! An element at a glance: what it is, where it stands, what comes before and after it, and what runs it.

use bpmn_model::{Element, FlowNode, Kind, Namespace, SequenceFlow};
use bpmn_semantics::Profile;

use super::page::Page;
use crate::expressions::timer_words;
use crate::wording::{capitalised, display_name, kind_words};

/// The attributes worth showing, by the element that has them. `Unknown` stands for the vendors' attributes on
/// BPMN's own elements.
#[rustfmt::skip]
const SETTINGS: &[(Kind, &str, &str)] = &[
    (Kind::Unknown, "class", "Class"), (Kind::Unknown, "delegateExpression", "Delegate"),
    (Kind::Unknown, "expression", "Expression"), (Kind::Unknown, "topic", "Topic"),
    (Kind::Unknown, "decisionRef", "Decision"), (Kind::Unknown, "formRef", "Form"), (Kind::Unknown, "formKey", "Form"),
    (Kind::Unknown, "assignee", "Assignee"), (Kind::Unknown, "candidateGroups", "Groups"),
    (Kind::Unknown, "collection", "For each of"), (Kind::Unknown, "resultVariable", "Result"),
    (Kind::Unknown, "resultVariableName", "Result"), (Kind::FlowableVariableListenerEventDefinition, "variableName", "Variable"),
    (Kind::CallActivity, "calledElement", "Calls"), (Kind::ScriptTask, "scriptFormat", "Script"),
    (Kind::Error, "errorCode", "Code"), (Kind::Escalation, "escalationCode", "Code"), (Kind::LinkEventDefinition, "name", "Link"),
    (Kind::ZeebeTaskDefinition, "type", "Job type"), (Kind::ZeebeCalledElement, "processId", "Calls"),
    (Kind::ZeebeCalledDecision, "decisionId", "Decision"), (Kind::ZeebeCalledDecision, "resultVariable", "Result"),
    (Kind::ZeebeScript, "expression", "Expression"), (Kind::ZeebeScript, "resultVariable", "Result"),
    (Kind::ZeebeFormDefinition, "formId", "Form"), (Kind::ZeebeAssignmentDefinition, "assignee", "Assignee"),
    (Kind::ZeebeAssignmentDefinition, "candidateGroups", "Groups"), (Kind::ZeebeSubscription, "correlationKey", "Correlation key"),
    (Kind::ZeebeLoopCharacteristics, "inputCollection", "For each of"),
];

pub(super) fn write(page: &mut Page, element: Element<'_>, profile: Profile) {
    page.title(&capitalised(kind_words(element)), element.label(), element.id());
    place(page, element);
    neighbours(page, element);
    let node = element.cast::<FlowNode<'_>>();
    let parts = node.into_iter().flat_map(FlowNode::event_definitions).chain(element.child(Kind::LoopCharacteristics));
    for part in std::iter::once(element).chain(parts) {
        behaviour(page, part, profile);
    }
    for documentation in element.children_of(Kind::Documentation) {
        page.paragraph(documentation.text().as_str());
    }
}

fn place(page: &mut Page, element: Element<'_>) {
    let pool = element.pool().map(Element::from).filter(|&pool| pool != element);
    page.list("Pool", pool.map(display_name));
    let lane = std::iter::once(element).chain(element.ancestors()).find_map(Element::lane);
    page.list("Lane", lane.map(|lane| display_name(*lane)));
    page.list("In", element.scope().filter(|scope| !scope.is(Kind::Process)).map(display_name));
}

fn neighbours(page: &mut Page, element: Element<'_>) {
    let (source, target) = element.ends();
    page.list("From", source.map(neighbour));
    page.list("To", target.map(neighbour));
    if element.cast().is_some_and(SequenceFlow::is_default) {
        page.list("Taken", ["by default".to_owned()]);
    }
    let partners = |side: &'static str, other| {
        element.referrers_as(side).filter(|flow| flow.is(Kind::MessageFlow)).filter_map(move |flow| flow.target(other))
    };
    if let Some(node) = element.cast::<FlowNode<'_>>() {
        page.list("Attached to", node.host().map(|host| neighbour(*host)));
        page.list("After", node.predecessors().map(|before| neighbour(*before)));
        page.list("Next", node.outgoing().filter_map(next_step));
        page.list("Boundary events", node.boundary_events().map(|event| neighbour(*event)));
    }
    page.list("Messages from", partners("targetRef", "sourceRef").map(display_name));
    page.list("Messages to", partners("sourceRef", "targetRef").map(display_name));
}

/// An id alone says little, so one without a name comes with its kind.
fn neighbour(element: Element<'_>) -> String {
    match (element.label(), element.id()) {
        (None, Some(id)) => format!("{} {id}", kind_words(element)),
        _ => display_name(element),
    }
}

fn next_step(flow: SequenceFlow<'_>) -> Option<String> {
    let next = neighbour(*flow.target()?);
    Some(match flow.name().or(flow.is_default().then_some("default")) {
        Some(when) => format!("{next} ({when})"),
        None => next,
    })
}

/// What an element, or one of its event definitions, says about running it.
fn behaviour(page: &mut Page, part: Element<'_>, profile: Profile) {
    for (attribute, heading) in
        [("messageRef", "Message"), ("signalRef", "Signal"), ("errorRef", "Error"), ("escalationRef", "Escalation")]
    {
        let root = part.target(attribute);
        page.list(heading, root.map(display_name));
        let code = root.and_then(|root| root.value("errorCode").or(root.value("escalationCode")));
        page.code_fact("Code", code.unwrap_or_default());
    }
    for &(kind, name, heading) in SETTINGS {
        let attribute = match kind {
            Kind::Unknown => {
                [Namespace::Camunda, Namespace::Flowable].into_iter().find_map(|it| part.vendor_attribute(it, name))
            }
            _ => Some(part)
                .filter(|part| part.is(kind))
                .or_else(|| part.extension(kind))
                .and_then(|holder| holder.attribute(name)),
        };
        page.code_fact(heading, attribute.map_or("", |attribute| attribute.as_str()));
    }
    page.code_fact("Event", part.extension(Kind::FlowableEventType).map_or("", |key| key.text().trimmed()));
    for child in part.children().filter(|child| child.is(Kind::Expression)) {
        match timer_words(child, profile) {
            Some(words) => page.list("Timer", [words]),
            None if child.is(Kind::ConditionExpression) => page.code_fact("Condition", child.text().as_str()),
            None => page.code_fact(&capitalised(child.kind().words()), child.text().as_str()),
        }
    }
}
