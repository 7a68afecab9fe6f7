//! Refactorings that add to a process.

use bpmn_edit::Op;
use bpmn_edit::op::{Add, Branch, Connect, FlowFields, NodeFields, Placement, Split};
use bpmn_model::wording::with_article;
use bpmn_model::{Element, FlowNode, Kind, SequenceFlow};
use bpmn_semantics::Engine;
use bpmn_semantics::legality::may_follow;
use itertools::Itertools;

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

pub(super) fn offer(offers: &mut Offers, subject: Subject<'_>, engine: Option<&Engine>) {
    let Subject { element, id, .. } = subject;
    if let Some(flow) = element.cast() {
        insert(offers, flow, id);
    } else if let Some(node) = element.cast::<FlowNode<'_>>() {
        if node.can_be_left() && !node.is(Kind::ChoreographyActivity) {
            append(offers, node, id);
            branch(offers, node, id);
            connect(offers, node, id, engine);
        }
        boundaries(offers, node, id);
        let note = Add {
            node: NodeFields { name: None, ..fields("textAnnotation", "") },
            place: within(node.scope().and_then(Element::id)),
            text: Some("New note".to_owned()),
            ..Add::default()
        };
        offers.add(Action::Part, "Add an annotation", [Op::Add(note), link(id, PLACEHOLDER)]).prominent_if(false);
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
    offers.add(Action::Part, "Add a lane", [node("lane", "New lane", within(Some(id)))]);
    let title =
        if process.model().all(Kind::Participant).len() == 0 { "Put the process into a pool" } else { "Add a pool" };
    offers.add(Action::Part, title, [node("participant", "New pool", within(None))]);
}

fn offer_start(offers: &mut Offers, scope: Element<'_>) {
    let takes_plain_start = !scope.is_event_sub_process() && !scope.is(Kind::AdHocSubProcess);
    if takes_plain_start && scope.child(Kind::StartEvent).is_none() {
        offers.add(Action::Part, "Add a start event", [node("startEvent", "New event", within(scope.id()))]);
    }
}

fn append(offers: &mut Offers, anchor: FlowNode<'_>, id: &str) {
    let is_last = anchor.outgoing().len() == 0;
    // After a gateway, `after` would make a branch; its one flow is the way to go on.
    let place = match anchor.outgoing().at_most_one() {
        _ if anchor.is(Kind::EventBasedGateway) => return,
        Ok(Some(flow)) if follows_event_gateway(flow) => return,
        Ok(Some(flow)) if anchor.is(Kind::Gateway) && flow.id().is_some() => in_flow(flow.id().unwrap_or_default()),
        Ok(_) => after(id),
        Err(_) => return,
    };
    for (words, kind, name, is_prominent) in STEPS {
        let title = format!("Add {} after this", with_article(words));
        offers.add(Action::Append, title, [node(kind, name, place.clone())]).prominent_if(is_prominent);
    }
    if is_last {
        offers.add(Action::Append, "Add an end event after this", [node("endEvent", "New event", place)]);
    }
    if !anchor.is(Kind::Gateway) {
        split(offers, anchor, id);
    }
}

fn split(offers: &mut Offers, anchor: FlowNode<'_>, id: &str) {
    let (first, task) = (fields("task", "New task"), NodeFields { alias: None, ..fields("task", "New task") });
    let named = |name: &str, default| FlowFields { flow_name: Some(name.to_owned()), default, ..FlowFields::default() };
    let choice = Split {
        after: id.to_owned(),
        name: Some("New question?".to_owned()),
        alias: Some(PLACEHOLDER.to_owned()),
        branches: vec![
            Branch { flow: named("yes", false), nodes: vec![task.clone()] },
            Branch { flow: named("no", true), nodes: Vec::new() },
        ],
        ..Split::default()
    };
    offers.add(Action::Split, "Add a gateway with two branches after this", [Op::Split(choice)]);

    let branches = [first, task].map(|node| Branch { nodes: vec![node], ..Branch::default() }).into();
    let parallel =
        Split { after: id.to_owned(), kind: Some("parallelGateway".to_owned()), branches, ..Split::default() };
    offers
        .add(Action::Split, "Add parallel branches after this", [Op::Split(parallel)])
        .prominent_if(anchor.is(Kind::Event));
}

fn insert(offers: &mut Offers, flow: SequenceFlow<'_>, id: &str) {
    if flow.source().is_none() || flow.target().is_none() || follows_event_gateway(flow) {
        return;
    }
    for (words, kind, name, is_prominent) in STEPS {
        let ops = [node(kind, name, in_flow(id))];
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
        offers.add(Action::Branch, title, [node(kind, name, after(id)), end_after(PLACEHOLDER)]).prominent_if(true)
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
    let on = Placement { on: Some(id.to_owned()), ..Placement::default() };
    let waits = matches!(host.kind(), Kind::UserTask | Kind::ReceiveTask);
    for (trigger, is_prominent) in [("timer", true), ("error", !waits), ("message", waits)] {
        let ops = [node(&format!("boundaryEvent:{trigger}"), "New event", on.clone()), end_after(PLACEHOLDER)];
        offers
            .add(Action::Boundary, format!("Add {} boundary event", with_article(trigger)), ops)
            .prominent_if(is_prominent);
    }
}

fn connect(offers: &mut Offers, source: FlowNode<'_>, id: &str, engine: Option<&Engine>) {
    let Some(scope) = source.scope() else { return };
    let successors: Vec<_> = source.successors().sorted().collect();
    let fits = |target: &FlowNode<'_>| {
        let takes_a_flow = target.can_be_entered() && !target.is(Kind::ChoreographyActivity);
        *target != source
            && may_follow(source, *target, engine)
            && takes_a_flow
            && successors.binary_search(target).is_err()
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
        offers.add(Action::Connect, title, [link(id, target_id)]).prominent_if(is_prominent);
    }
}

/// An `add` op for the node that gets the cursor.
fn node(kind: &str, name: &str, place: Placement) -> Op {
    Op::Add(Add { node: fields(kind, name), place, ..Add::default() })
}

/// A timer and a message event start out valid.
fn fields(kind: &str, name: &str) -> NodeFields {
    let (name, alias) = (Some(name.to_owned()), Some(PLACEHOLDER.to_owned()));
    let mut fields = NodeFields { kind: kind.to_owned(), name, alias, ..NodeFields::default() };
    fields.trigger.timer = kind.ends_with(":timer").then(|| "PT1H".to_owned());
    fields.trigger.message = kind.ends_with(":message").then(|| "New message".to_owned());
    fields
}

fn end_after(anchor: &str) -> Op {
    Op::Add(Add {
        node: NodeFields { alias: None, ..fields("endEvent", "Ended") },
        place: after(anchor),
        ..Add::default()
    })
}

fn link(source: &str, target: &str) -> Op {
    Op::Connect(Connect { source: source.to_owned(), target: target.to_owned(), ..Connect::default() })
}

fn after(id: &str) -> Placement {
    Placement { after: Some(id.to_owned()), ..Placement::default() }
}

fn in_flow(id: &str) -> Placement {
    Placement { flow: Some(id.to_owned()), ..Placement::default() }
}

fn within(id: Option<&str>) -> Placement {
    Placement { within: id.map(str::to_owned), ..Placement::default() }
}

fn follows_event_gateway(flow: SequenceFlow<'_>) -> bool {
    flow.source().is_some_and(|source| source.is(Kind::EventBasedGateway))
}
