//! Refactorings that change or remove what is there.

use bpmn_edit::Op;
use bpmn_edit::op::{KindName, Move, Remove, Retype, TriggerFields, Wrap};
use bpmn_model::wording::with_article;
use bpmn_model::{Element, FlowNode, Kind, Lane, Model, SequenceFlow, TextRange};
use bpmn_semantics::Profile;
use bpmn_semantics::legality::{can_have_trigger, can_leave_running};
use itertools::Itertools;

use super::{Action, Offers, PLACEHOLDER, Plan, Subject};
use crate::preview::Field;

/// So many types, or lanes, are prominent.
const FEW: usize = 2;

pub(super) fn offer(offers: &mut Offers, Subject { element, id, .. }: Subject<'_>) {
    if let Some(node) = element.cast() {
        retype(offers, node, id);
        move_to_lane(offers, node, id);
        if node.is(Kind::Activity) && is_one_run(&[node]) {
            wrap(offers, "Wrap in a sub-process", &[node]).prominent_if(false);
        }
    }
    if let Some(flow) = element.cast() {
        make_default(offers, flow, id);
    }
    remove(offers, element, id);
}

pub(super) fn offer_condition(offers: &mut Offers, element: Element<'_>, profile: Profile) {
    let Some(flow) = element.cast::<SequenceFlow<'_>>() else { return };
    if let Some(field) = Field::condition_of(flow, profile.placeholder_condition()) {
        let title = if field.range(element.model()).is_some() { "Edit the condition" } else { "Add a condition" };
        let is_choice = flow.source().is_some_and(|source| source.outgoing().len() > 1) && !flow.is_default();
        offers.add_plan(Action::Condition, title, Plan::Write(field)).prominent_if(is_choice);
    }
}

pub(super) fn wrap_selection(offers: &mut Offers, model: &Model, selection: TextRange) {
    let first = model.element_at(selection.start()).filter(|_| !selection.is_empty());
    let mut around = first.into_iter().flat_map(|first| std::iter::once(first).chain(first.ancestors()));
    let Some(scope) = around.find(|scope| scope.xml().content_range().contains_range(selection)) else { return };
    let is_selected = |node: &FlowNode<'_>| node.range().intersect(selection).is_some_and(|shared| !shared.is_empty());
    let nodes: Vec<_> = scope.nodes().filter(is_selected).filter(|node| !node.is(Kind::BoundaryEvent)).collect();
    if nodes.len() > 1 && is_one_run(&nodes) {
        wrap(offers, &format!("Wrap these {} nodes in a sub-process", nodes.len()), &nodes);
    }
}

/// Whether the nodes, which are in document order, have one way in and one way out.
fn is_one_run(nodes: &[FlowNode<'_>]) -> bool {
    let is_outside = |other: &FlowNode<'_>| nodes.binary_search(other).is_err();
    let ways_in = nodes.iter().flat_map(|node| node.predecessors()).filter(is_outside).count();
    let exits = nodes.iter().flat_map(|&node| std::iter::once(node).chain(node.boundary_events()));
    let ways_out = exits.flat_map(FlowNode::successors).filter(is_outside).count();
    (ways_in, ways_out) == (1, 1) && nodes.iter().all(|node| node.id().is_some() && !node.is(Kind::StartEvent))
}

fn wrap<'o>(offers: &'o mut Offers, title: &str, nodes: &[FlowNode<'_>]) -> &'o mut super::Refactoring {
    let ids = nodes.iter().filter_map(|node| node.id()).map(str::to_owned).collect();
    let (name, alias) = (Some("New sub-process".to_owned()), Some(PLACEHOLDER.to_owned()));
    offers.add(Action::Wrap, title, [Op::Wrap(Wrap { ids, name, alias, id: None })])
}

fn retype(offers: &mut Offers, node: FlowNode<'_>, id: &str) {
    for (index, (title, op)) in retypes(node, id).into_iter().enumerate() {
        offers.add(Action::Retype, title, [Op::Retype(op)]).prominent_if(index < FEW);
    }
}

/// The ops that give a node another type, each with its title.
pub(crate) fn retypes(node: FlowNode<'_>, id: &str) -> Vec<(String, Retype)> {
    let current = KindName::of(*node).to_string();
    let others = types_for(node).into_iter().filter(|(_, kind)| kind.trim_end_matches(":none") != current);
    let retype = |(words, kind): (String, String)| {
        let (mut trigger, name) = (TriggerFields::default(), Some(node.name().unwrap_or(id).to_owned()));
        match kind.split_once(':').map(|(_, trigger)| trigger) {
            Some("timer") => trigger.timer = Some("PT1H".to_owned()),
            Some("message") => trigger.message = name,
            Some("signal") => trigger.signal = name,
            _ => {}
        }
        (format!("Change to {}", with_article(&words)), Retype { id: id.to_owned(), kind, trigger })
    };
    others.map(retype).collect()
}

/// The types that a node can take without losing content, most used first, in words and as `retype` spells them.
fn types_for(node: FlowNode<'_>) -> Vec<(String, String)> {
    use Kind::*;
    let kinds = |kinds: &[Kind]| kinds.iter().map(|kind| (kind.words(), kind.tag().to_owned())).collect();
    match node.kind() {
        kind if kind.is(Event) => triggers_for(node),
        kind if kind.is(Gateway) => kinds(&[ExclusiveGateway, ParallelGateway, InclusiveGateway, EventBasedGateway]),
        kind if kind.is(Task) || kind == CallActivity => kinds(&[
            UserTask,
            ServiceTask,
            SendTask,
            ReceiveTask,
            BusinessRuleTask,
            ScriptTask,
            ManualTask,
            CallActivity,
            Task,
        ]),
        _ => Vec::new(),
    }
}

/// The triggers that people often choose, as far as they fit where the event stands.
fn triggers_for(event: FlowNode<'_>) -> Vec<(String, String)> {
    use Kind::*;
    let favourites: &[Kind] = match event.kind() {
        EndEvent => &[ErrorEventDefinition, TerminateEventDefinition],
        BoundaryEvent => &[TimerEventDefinition, ErrorEventDefinition],
        _ => &[],
    };
    let usual = [
        MessageEventDefinition,
        ErrorEventDefinition,
        TimerEventDefinition,
        SignalEventDefinition,
        EscalationEventDefinition,
    ];
    // Engines catch an escalation only on some hosts.
    let is_offered = |&trigger: &Option<Kind>| {
        can_have_trigger(event, trigger)
            && (event.is_interrupting() || can_leave_running(trigger))
            && (event.kind(), trigger) != (BoundaryEvent, Some(EscalationEventDefinition))
    };
    let position = event.kind().words().replace("intermediate ", "");
    let typed = |trigger: Option<Kind>| {
        let name = trigger.map_or("none", |trigger| trigger.tag().trim_end_matches("EventDefinition"));
        (format!("{} {position}", name.replace("none", "plain")), format!("{}:{name}", event.kind().tag()))
    };
    favourites.iter().chain(&usual).copied().unique().map(Some).chain([None]).filter(is_offered).map(typed).collect()
}

fn move_to_lane(offers: &mut Offers, node: FlowNode<'_>, id: &str) {
    let Some(process) = node.parent().filter(|_| !node.is(Kind::BoundaryEvent)) else { return };
    let lanes = process.children_of(Kind::LaneSet).flat_map(Element::descendants).filter_map(Element::cast::<Lane<'_>>);
    let own = node.lane();
    for (index, lane) in
        lanes.filter(|&lane| lane.lanes().next().is_none() && Some(lane) != own && lane.id().is_some()).enumerate()
    {
        let ops = [Op::Move(Move { ids: vec![id.to_owned()], lane: lane.id().map(str::to_owned), ..Move::default() })];
        offers.add(Action::Lane, format!("Move to lane {}", lane.mention()), ops).prominent_if(index < FEW);
    }
}

fn make_default(offers: &mut Offers, flow: SequenceFlow<'_>, id: &str) {
    let decides = |source: &FlowNode<'_>| {
        source.is(Kind::Gateway) && source.kind().attribute("default").is_some() && source.outgoing().len() > 1
    };
    if let Some(gateway) = flow.source().filter(decides).filter(|_| !flow.is_default() && flow.condition().is_none()) {
        offers.add(
            Action::Default,
            "Make this the default flow",
            [Op::set(gateway.id().unwrap_or_default(), "default", id)],
        );
    }
}

fn remove(offers: &mut Offers, element: Element<'_>, id: &str) {
    let mut offer = |title: &str, bridge: Option<bool>, with_branch: bool| {
        let op = Remove { ids: vec![id.to_owned()], bridge, with_branch, ..Remove::default() };
        offers
            .add(Action::Remove, title, [Op::Remove(op)])
            .prominent_if(!with_branch || element.is(Kind::BoundaryEvent))
    };
    let Some(node) = element.cast::<FlowNode<'_>>() else {
        return offer(&format!("Remove this {}", element.kind().words()), Some(false), false);
    };
    let is_plain_merge = !node.is(Kind::Gateway) || node.is(Kind::ExclusiveGateway);
    let follows_event_gateway = node.predecessors().any(|before| before.is(Kind::EventBasedGateway));
    match (node.incoming().len(), node.outgoing().len()) {
        (ways_in @ 1.., 1) if (ways_in == 1 || is_plain_merge) && !follows_event_gateway => {
            offer("Remove and bridge", Some(true), false)
        }
        _ => offer("Remove", Some(false), false),
    }
    if node.incoming().len() < 2 && node.outgoing().len() > 0 && !node.is(Kind::StartEvent) {
        offer("Remove with all that only it leads to", None, true);
    }
}
