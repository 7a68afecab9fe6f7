//! Refactorings that add to a process.

use bpmn_model::wording::with_article;
use bpmn_model::{Element, FlowNode, Kind, SequenceFlow};
use itertools::Itertools;
use serde_json::{Value, json};

use super::{Action, Offers, PLACEHOLDER, Subject};

/// How many nodes are offered to connect to.
const TARGETS: usize = 8;

/// What can stand in a flow: its words, its kind for `add`, its placeholder name, and whether it is prominent.
const STEPS: [(&str, &str, &str, bool); 8] = [
    ("user task", "userTask", "New task", true),
    ("service task", "serviceTask", "New task", true),
    ("task", "task", "New task", false),
    ("business rule task", "businessRuleTask", "New task", false),
    ("call activity", "callActivity", "New task", false),
    ("exclusive gateway", "exclusiveGateway", "New question?", false),
    ("timer event", "intermediateCatchEvent:timer", "New event", false),
    ("message event", "intermediateCatchEvent:message", "New event", false),
];

pub(super) fn offer(offers: &mut Offers, subject: Subject<'_>) {
    let Subject { element, id, .. } = subject;
    if let Some(flow) = element.cast() {
        insert(offers, flow, id);
    } else if let Some(node) = element.cast::<FlowNode<'_>>() {
        if node.can_be_left() && !node.is(Kind::ChoreographyActivity) {
            append(offers, node, id);
            branch(offers, node, id);
            connect(offers, node, id);
        }
        boundaries(offers, node, id);
        let note = json!({"op": "add", "kind": "textAnnotation", "text": "New note", "in": node.scope().and_then(Element::id), "as": PLACEHOLDER});
        offers
            .add(
                Action::Part,
                "Add an annotation",
                json!([note, {"op": "connect", "source": id, "target": PLACEHOLDER}]),
            )
            .prominent_if(false);
    } else if let Some(pool) = element.pool().filter(|_| element.is(Kind::Participant)) {
        offer_for_process(offers, pool.process());
    }
    if element.is(Kind::SubProcess) {
        offer_start(offers, element);
    }
}

pub(super) fn offer_for_process(offers: &mut Offers, process: Option<Element<'_>>) {
    let Some((process, id)) = process.and_then(|process| Some((process, process.id()?))) else { return };
    offer_start(offers, process);
    offers.add(Action::Part, "Add a lane", json!([node("lane", "New lane", json!({"in": id}))]));
    let title =
        if process.model().all(Kind::Participant).len() == 0 { "Put the process into a pool" } else { "Add a pool" };
    offers.add(Action::Part, title, json!([node("participant", "New pool", json!({}))]));
}

fn offer_start(offers: &mut Offers, scope: Element<'_>) {
    let takes_plain_start = !scope.is_event_sub_process() && !scope.is(Kind::AdHocSubProcess);
    if takes_plain_start && scope.child(Kind::StartEvent).is_none() {
        offers.add(
            Action::Part,
            "Add a start event",
            json!([node("startEvent", "New event", json!({"in": scope.id()}))]),
        );
    }
}

fn append(offers: &mut Offers, anchor: FlowNode<'_>, id: &str) {
    let is_last = anchor.outgoing().len() == 0;
    // After a gateway, `after` would make a branch; its one flow is the way to go on.
    let place = match anchor.outgoing().at_most_one() {
        _ if anchor.is(Kind::EventBasedGateway) => return,
        Ok(Some(flow)) if follows_event_gateway(flow) => return,
        Ok(Some(flow)) if anchor.is(Kind::Gateway) && flow.id().is_some() => json!({"flow": flow.id()}),
        Ok(_) => json!({"after": id}),
        Err(_) => return,
    };
    for (words, kind, name, is_prominent) in STEPS {
        let title = format!("Add {} after this", with_article(words));
        offers.add(Action::Append, title, json!([node(kind, name, place.clone())])).prominent_if(is_prominent);
    }
    if is_last {
        offers.add(Action::Append, "Add an end event after this", json!([node("endEvent", "New event", place)]));
    }
    if !anchor.is(Kind::Gateway) {
        split(offers, anchor, id);
    }
}

fn split(offers: &mut Offers, anchor: FlowNode<'_>, id: &str) {
    let task = json!({"kind": "task", "name": "New task"});
    let branches = json!([{"flowName": "yes", "nodes": [task]}, {"flowName": "no", "default": true, "nodes": []}]);
    let choice = json!({"op": "split", "after": id, "name": "New question?", "as": PLACEHOLDER, "branches": branches});
    offers.add(Action::Split, "Add a gateway with two branches after this", json!([choice]));

    let first = json!({"kind": "task", "name": "New task", "as": PLACEHOLDER});
    let parallel = json!({"op": "split", "after": id, "kind": "parallelGateway", "branches": [{"nodes": [first]}, {"nodes": [task]}]});
    offers
        .add(Action::Split, "Add parallel branches after this", json!([parallel]))
        .prominent_if(anchor.is(Kind::Event));
}

fn insert(offers: &mut Offers, flow: SequenceFlow<'_>, id: &str) {
    if flow.source().is_none() || flow.target().is_none() || follows_event_gateway(flow) {
        return;
    }
    for (words, kind, name, is_prominent) in STEPS {
        let ops = json!([node(kind, name, json!({"flow": id}))]);
        offers
            .add(Action::Insert, format!("Insert {}", with_article(words)), ops)
            .prominent_if(is_prominent || kind.ends_with("Gateway"));
    }
}

fn branch(offers: &mut Offers, gateway: FlowNode<'_>, id: &str) {
    let is_join = gateway.incoming().len() > 1 && gateway.outgoing().len() < 2;
    if !gateway.is(Kind::Gateway) || is_join {
        return;
    }
    let mut offer = |title: &str, kind, name| {
        offers
            .add(Action::Branch, title, json!([node(kind, name, json!({"after": id})), end_after(PLACEHOLDER)]))
            .prominent_if(true)
    };
    if gateway.is(Kind::EventBasedGateway) {
        offer("Add a branch that waits for a message", "intermediateCatchEvent:message", "New event");
        offer("Add a branch that waits for a timer", "intermediateCatchEvent:timer", "New event");
    } else if gateway.outgoing().len() > 0 {
        offer("Add a branch", "task", "New task");
    }
}

fn boundaries(offers: &mut Offers, host: FlowNode<'_>, id: &str) {
    if !host.is(Kind::Activity) || host.is_event_sub_process() || host.is_for_compensation() {
        return;
    }
    let waits = matches!(host.kind(), Kind::UserTask | Kind::ReceiveTask);
    for (trigger, is_prominent) in [("timer", true), ("error", !waits), ("message", waits)] {
        let ops =
            json!([node(&format!("boundaryEvent:{trigger}"), "New event", json!({"on": id})), end_after(PLACEHOLDER)]);
        offers
            .add(Action::Boundary, format!("Add {} boundary event", with_article(trigger)), ops)
            .prominent_if(is_prominent);
    }
}

fn connect(offers: &mut Offers, source: FlowNode<'_>, id: &str) {
    let Some(scope) = source.scope() else { return };
    let successors: Vec<_> = source.successors().sorted().collect();
    let fits = |target: &FlowNode<'_>| {
        let suits_gateway = !source.is(Kind::EventBasedGateway) || target.is(Kind::IntermediateCatchEvent);
        let takes_a_flow = target.can_be_entered() && !target.is(Kind::ChoreographyActivity);
        *target != source && suits_gateway && takes_a_flow && successors.binary_search(target).is_err()
    };
    let rank =
        |target: &FlowNode<'_>| (target.incoming().len() > 0, target.key().index().abs_diff(source.key().index()));
    let wants_a_flow = source.outgoing().len() == 0 || source.is(Kind::Gateway);
    for (index, target) in scope.nodes().filter(fits).k_smallest_by_key(TARGETS, rank).enumerate() {
        let Some(target_id) = target.id() else { continue };
        let is_prominent = wants_a_flow && index < 2 && (source.outgoing().len() == 0 || target.incoming().len() == 0);
        let title = if target.name().is_some() {
            format!("Connect to {} ({target_id})", target.mention())
        } else {
            format!("Connect to {target_id}")
        };
        offers
            .add(Action::Connect, title, json!([{"op": "connect", "source": id, "target": target_id}]))
            .prominent_if(is_prominent);
    }
}

/// An `add` op for the node that gets the cursor. A timer starts out valid.
fn node(kind: &str, name: &str, mut op: Value) -> Value {
    for (key, value) in [("op", "add"), ("kind", kind), ("name", name), ("as", PLACEHOLDER)] {
        op[key] = value.into();
    }
    if kind.ends_with(":timer") {
        op["timer"] = "PT1H".into();
    } else if kind.ends_with(":message") {
        op["message"] = "New message".into();
    }
    op
}

fn end_after(anchor: &str) -> Value {
    json!({"op": "add", "kind": "endEvent", "name": "Ended", "after": anchor})
}

fn follows_event_gateway(flow: SequenceFlow<'_>) -> bool {
    flow.source().is_some_and(|source| source.is(Kind::EventBasedGateway))
}
