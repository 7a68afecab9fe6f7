//! Sequence flows, and conditions wherever they stand.

use bpmn_edit::FixOp;
use bpmn_edit::xml::NewElement;
use bpmn_model::{Element, FlowNode, Kind, SequenceFlow, marks};

use crate::conversion::{Conversion, code};
use crate::expressions::{Slot, advice_to_rewrite};
use crate::{Topic, old};

pub(super) fn convert<'m>(cx: &mut Conversion<'_, 'm>, flow: SequenceFlow<'m>) {
    let source = flow.source().filter(|source| source.is_executable());
    let is_choice = |node: FlowNode<'_>| matches!(node.kind(), Kind::ExclusiveGateway | Kind::InclusiveGateway);
    match (flow.condition(), source) {
        (Some(condition), Some(source)) if matches!(source.kind(), Kind::ParallelGateway | Kind::EventBasedGateway) => {
            cx.note_taken(condition.range().start());
            cx.write(old::removal(condition));
            let (text, gateway) = (code(condition.text().trimmed()), source.kind().words());
            cx.change(format!("Removed the condition {text}, which Camunda 7 ignored after this {gateway}"));
        }
        (Some(condition), source) => {
            convert_condition(cx, condition, "the condition");
            if let Some(source) = source.filter(|&source| !is_choice(source)) {
                let message = format!(
                    "Put an inclusive gateway after {}: Camunda 8 has conditions only on the flows out of a gateway",
                    source.described()
                );
                cx.reported_task(Topic::Model, message);
            }
        }
        (None, Some(gateway)) if is_choice(gateway) && gateway.outgoing().len() > 1 && !flow.is_default() => {
            make_unconditional(cx, flow, gateway);
        }
        (None, _) => {}
    }
}

/// Camunda 8 counts the flows of an event-based gateway by its `outgoing`, which Camunda 7 does not read.
pub(super) fn list_outgoing<'m>(cx: &mut Conversion<'_, 'm>, gateway: FlowNode<'m>) {
    for id in gateway.outgoing().filter(|flow| !flow.is_listed(Kind::Outgoing)).filter_map(|flow| flow.id()) {
        cx.write(FixOp::Insert { parent: gateway.key(), child: NewElement::new(Kind::Outgoing).text(id) });
        cx.change(format!("Listed the flow {} as `outgoing`", code(id)));
    }
}

/// Camunda 7 takes a flow without a condition when its turn comes, and Camunda 8 refuses it.
fn make_unconditional<'m>(cx: &mut Conversion<'_, 'm>, flow: SequenceFlow<'m>, gateway: FlowNode<'m>) {
    let is_last_resort = gateway.is(Kind::ExclusiveGateway)
        && gateway.value("default").is_none()
        && gateway.outgoing().next_back() == Some(flow);
    let is_only_one =
        gateway.outgoing().all(|other| other == flow || other.condition().is_some() || other.is_default());
    match flow.id() {
        // Camunda 7 refuses such a gateway too, so it has no meaning to keep.
        _ if gateway.is(Kind::ExclusiveGateway) && (!is_only_one || gateway.value("default").is_some()) => {}
        Some(id) if is_last_resort => {
            cx.set(*gateway, "default", id);
            cx.change("The flow has no condition and comes last, so it is now the default");
        }
        _ => {
            let child = NewElement::new(Kind::ConditionExpression).formal().text("=true");
            cx.write(FixOp::Insert { parent: flow.key(), child });
            cx.change("The flow had no condition, and now has `=true`");
        }
    }
}

/// Without a translation the text stays, and Camunda 8's rules report it.
pub(super) fn convert_condition<'m>(cx: &mut Conversion<'_, 'm>, condition: Element<'m>, what: &str) {
    let (slot, language) = (Slot::text_of(condition), condition.value("language").filter(|it| !it.trim().is_empty()));
    if let Some(resource) = cx.take(condition, "resource") {
        cx.task(Topic::Script, advice_to_rewrite(what, "Camunda 8 loads no scripts"))
            .with_original(old::attribute_text(resource));
        return;
    }
    let text = slot.text();
    // A diagram that is not run has its conditions in plain words.
    let is_words = language.is_none() && !marks::is_juel(text);
    if text.is_empty() || text.starts_with('=') || (is_words && !condition.is_executable()) {
        return;
    }
    let feel = match is_words {
        true => Err("it is plain text, which Camunda 7 could not test either".into()),
        false => cx.script(slot, language.unwrap_or("juel"), what),
    };
    match feel {
        Ok(feel) => {
            cx.write(FixOp::SetText { element: condition.key(), text: format!("={feel}") });
            cx.unset(condition, "language");
        }
        Err(why) if condition.is_executable() => {
            let topic = if language.is_some() { Topic::Script } else { Topic::Expression };
            cx.reported_task(topic, advice_to_rewrite(what, &why)).with_original(text);
        }
        Err(_) => {}
    }
}
