//! Turns a model that is only drawn into one for an engine.
//!
//! It fills in what only an author can know, such as a timer's duration. What has a fix is left to the fixes.

use std::sync::Arc;

use bpmn_edit::xml::{Name, NewElement};
use bpmn_edit::{Draft, FixOp, apply_fix};
use bpmn_model::{Element, Kind, Model, Namespace};
use bpmn_semantics::{CAMUNDA_8, Engine};

/// What refers to a root element, by which attribute, and the root's kind and its attribute besides the name.
const REFERRERS: [(Kind, &str, Kind, Option<&str>); 5] = [
    (Kind::MessageEventDefinition, "messageRef", Kind::Message, None),
    (Kind::ReceiveTask, "messageRef", Kind::Message, None),
    (Kind::SignalEventDefinition, "signalRef", Kind::Signal, None),
    (Kind::ErrorEventDefinition, "errorRef", Kind::Error, Some("errorCode")),
    (Kind::EscalationEventDefinition, "escalationRef", Kind::Escalation, Some("escalationCode")),
];

pub(crate) fn make_executable(text: &str, engine: &'static Engine) -> String {
    let model = Arc::new(Model::parse(text));
    let definitions = model.definitions().unwrap();
    let (platform, version) = (engine.signature.platform, format!("{}.0", engine.current_version));
    let condition = if engine == &CAMUNDA_8 { "=yes" } else { "${yes}" };
    let mut ops = match engine.is_stated_by_modeler() {
        true => vec![
            set(definitions, Name::new(Namespace::Modeler, "executionPlatform"), platform),
            set(definitions, Name::new(Namespace::Modeler, "executionPlatformVersion"), &version),
        ],
        false => vec![set(definitions, Name::new(engine.namespace, "sketch"), "true")],
    };
    ops.extend(model.all(Kind::Process).map(|process| set(process, "isExecutable", "true")));
    let conditions = model.all(Kind::ConditionExpression).chain(model.all(Kind::Condition));
    ops.extend(conditions.map(|found| FixOp::SetText { element: found.key(), text: condition.into() }));
    ops.extend(roots(definitions));
    ops.extend(model.elements().filter(|element| element.children().next().is_none()).filter_map(content));
    let calls = model.all(Kind::CallActivity).filter(|call| call.value("calledElement").is_none());
    ops.extend(calls.map(|call| set(call, "calledElement", "Other")));
    applied(&model, &ops)
}

pub(crate) fn applied(model: &Arc<Model>, ops: &[FixOp]) -> String {
    let mut draft = Draft::new(Arc::clone(model));
    apply_fix(&mut draft, ops).unwrap();
    draft.text().to_owned()
}

/// A message, signal, error or escalation of its own for each event that names none.
fn roots(definitions: Element<'_>) -> Vec<FixOp> {
    let mut ops = Vec::new();
    for (kind, reference, root, code) in REFERRERS {
        for referrer in definitions.model().all(kind).filter(|found| found.value(reference).is_none()) {
            let id = format!("{}_{}", root.tag(), referrer.key().index());
            let named = NewElement::new(root).attribute("id", &id).attribute("name", &id);
            let child = code.into_iter().fold(named, |root, code| root.attribute(code, &id));
            ops.extend([FixOp::Insert { parent: definitions.key(), child }, set(referrer, reference, &id)]);
        }
    }
    ops
}

/// For an element without children.
fn content(empty: Element<'_>) -> Option<FixOp> {
    let child = match empty.kind() {
        Kind::TimerEventDefinition if empty.parent()?.is(Kind::StartEvent) => {
            NewElement::new(Kind::TimeDate).text("2100-01-01T00:00:00Z")
        }
        Kind::TimerEventDefinition => NewElement::new(Kind::TimeDuration).text("PT1H"),
        Kind::MultiInstanceLoopCharacteristics => NewElement::new(Kind::LoopCardinality).text("3"),
        _ => return None,
    };
    Some(FixOp::Insert { parent: empty.key(), child })
}

fn set(element: Element<'_>, name: impl Into<Name>, value: &str) -> FixOp {
    FixOp::SetAttribute { element: element.key(), name: name.into(), value: value.into() }
}
