//! Views on one element: itself in full, the nodes around it, and all that bears on it.

use bpmn_edit::EditError;
use bpmn_model::query::{self, Steps};
use bpmn_model::{Element, FlowNode, Kind, Lane};
use bpmn_syntax::ColumnUnit;
use itertools::Itertools;
use rustc_hash::FxHashSet;

use super::entry::Entry;
use super::outline::{artifacts, entries, in_flow_order};
use super::settings::Detail;
use super::{Pairs, View};
use crate::Analysis;

/// With ids of a usual length this keeps a node under 320 bytes, with its flows and notes.
const BRIEF: Detail = Detail::Within(100);

pub(super) fn element(view: &mut View, analysis: &Analysis, element: Element<'_>) {
    let mut entry = Entry::with_flows(element, Detail::Full).linked("in", element.scope());
    entry.links.put("line", analysis.lines().position(element.range().start(), ColumnUnit::Utf8).line + 1);
    view.one("element", entry);
    super::templates::of_element(view, analysis, element);
    let node = element.cast::<FlowNode<'_>>();
    view.list("incoming", entries(node.into_iter().flat_map(FlowNode::incoming).map(Element::from)));
    view.list("boundaryEvents", node.into_iter().flat_map(FlowNode::boundary_events).map(|event| brief(*event)));
    let members = element.cast().into_iter().flat_map(Lane::members).chain(element.nodes());
    view.list("nodes", members.map(|node| Entry::named(*node)));
    if element.is(Kind::RootElement) {
        let users = element.referrers().filter(|reference| reference.owner().namespace() == element.namespace());
        let users = users.map(|reference| reference.owner()).map(|owner| match owner.is(Kind::EventDefinition) {
            true => owner.parent().filter(|parent| parent.is(Kind::Event)).unwrap_or(owner),
            false => owner,
        });
        view.list("usedBy", users.map(Entry::named));
    }
    exchanges(view, &[element]);
    view.problems(analysis, |finding| finding.element.as_deref() == element.id());
}

pub(super) fn around(view: &mut View, centre: Element<'_>, depth: usize, inner: bool) -> Result<(), EditError> {
    let (model, anchors) = (centre.model(), query::anchors(centre));
    if anchors.is_empty() {
        return Err(EditError::wrong_kind(centre, "is not part of the flow")
            .with_hint("Name a node or flow; for a pool, lane or process ask for `scope`"));
    }
    let near: FxHashSet<_> = query::around(&anchors, depth, inner).into_iter().collect();
    let steps = Steps::new(model);
    let scopes: Vec<_> = near.iter().filter_map(|node| node.parent()).sorted().dedup().collect();
    let in_order = scopes.iter().flat_map(|&scope| in_flow_order(scope, &steps));
    let nodes: Vec<_> = in_order.filter(|(node, _)| near.contains(node)).collect();

    let mut about = Pairs::default();
    about.put("id", centre.id());
    about.put("depth", depth);
    about.put("in", centre.scope().and_then(Element::id));
    view.pairs("around", about);
    let described = nodes.iter().map(|&(node, is_reached)| {
        let mut entry = brief(*node).linked("in", node.scope().filter(|_| node.scope() != centre.scope()));
        let from: Vec<_> = node.predecessors().filter(|other| !near.contains(other)).filter_map(|it| it.id()).collect();
        entry.links.put("from", Some(from).filter(|ids| !ids.is_empty()));
        let hidden = node.nodes().filter(|child| !near.contains(child)).count();
        entry.links.put("inside", Some(hidden).filter(|&count| count > 0));
        entry.links.switch("unreachable", !is_reached);
        entry
    });
    view.list("nodes", described);
    let flows = || nodes.iter().flat_map(|(node, _)| node.outgoing());
    let inner_flows = flows().filter(|flow| flow.target().is_some_and(|target| near.contains(&target)));
    let shown = nodes.iter().map(|(node, _)| **node).chain(inner_flows.map(Element::from));
    exchanges(view, &shown.collect::<Vec<_>>());

    let mut left_out = Pairs::default();
    left_out.put("nodes", model.nodes().len().saturating_sub(nodes.len()));
    left_out.put("flows", model.flows().len().saturating_sub(flows().count()));
    view.pairs("leftOut", left_out);
    Ok(())
}

pub(super) fn context(view: &mut View, element: Element<'_>) {
    view.one("element", Entry::with_flows(element, Detail::Full));
    let scopes: Vec<_> = std::iter::successors(element.scope(), |scope| scope.scope()).collect();
    let pool = element.pool().map(Element::from).filter(|&pool| pool != element);
    view.list("containers", scopes.iter().copied().chain(pool).map(|it| Entry::new(it, BRIEF)));
    let node = element.cast::<FlowNode<'_>>();
    let host = node.and_then(FlowNode::host).map(Element::from);
    let lane = [element].into_iter().chain(host).chain(scopes.iter().copied()).find_map(Element::lane);
    view.list("lanes", std::iter::successors(lane, |lane| lane.parent_lane()).map(|lane| Entry::named(*lane)));
    host.into_iter().for_each(|host| view.one("host", Entry::new(host, BRIEF)));

    let steps = Steps::new(element.model());
    let neighbour = |step: query::Step<'_>| Entry::named(*step.node).linked("flow", step.flow.map(Element::from));
    let (source, target) = element.ends();
    let before = node.into_iter().flat_map(|node| steps.to(node)).filter(|step| Some(*step.node) != host);
    view.list("before", before.map(neighbour).chain(source.map(Entry::named)));
    let after = node.into_iter().flat_map(|node| steps.from(node)).filter(|step| step.node.host() != node);
    view.list("after", after.map(neighbour).chain(target.map(Entry::named)));

    // An event is caught at the element itself, or at any scope around it.
    let catchers = || [element].into_iter().chain(scopes.iter().copied());
    let boundary_events = catchers().filter_map(Element::cast).flat_map(FlowNode::boundary_events);
    view.list("boundaryEvents", boundary_events.map(|event| brief(*event)));
    let handlers = catchers().flat_map(Element::nodes).filter(|node| node.is_event_sub_process());
    let handlers = handlers.filter(|&handler| *handler != element && !handler.contains(element)).map(|handler| {
        let mut entry = Entry::named(*handler).linked("in", handler.scope());
        entry.content = handler.children_of(Kind::StartEvent).map(|start| Entry::new(start, BRIEF)).collect();
        entry
    });
    view.list("eventSubProcesses", handlers);
    exchanges(view, &[element]);
}

/// The sections for the messages, data and notes of these elements.
fn exchanges(view: &mut View, elements: &[Element<'_>]) {
    view.list("messages", entries(elements.iter().flat_map(|element| element.message_flows()).sorted().dedup()));
    artifacts(view, query::attachments(elements.iter().copied()));
}

fn brief(element: Element<'_>) -> Entry {
    Entry::with_flows(element, BRIEF)
}
