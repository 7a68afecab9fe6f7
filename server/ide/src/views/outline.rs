//! The whole file, or one scope of it, in the order that the flow runs.

use bpmn_edit::EditError;
use bpmn_model::query::{self, Steps};
use bpmn_model::{Element, FlowNode, Kind, Lane, Participant};
use itertools::Itertools;
use rustc_hash::FxHashSet;

use super::entry::Entry;
use super::settings::Detail;
use super::{Pairs, View};
use crate::Analysis;

const DETAIL: Detail = Detail::Within(200);

pub(super) fn whole(view: &mut View, analysis: &Analysis) {
    let (model, profile) = (analysis.model(), analysis.semantics().profile());
    let mut platform = Pairs::default();
    platform.put("profile", profile.name());
    platform.put("version", profile.version.map(|version| version.to_string()));
    platform.put("product", profile.engine.filter(|engine| engine.is_variant).map(|engine| engine.title));
    platform.put("because", profile.reason.to_string());
    view.pairs("platform", platform);
    view.list("pools", entries(model.all(Kind::Participant)));
    view.list("messages", entries(model.all(Kind::MessageFlow)));
    let steps = Steps::new(model);
    view.list("processes", model.all(Kind::Process).map(|process| with_content(process, &steps)));
    view.list("lanes", model.typed().filter(|lane: &Lane<'_>| lane.parent_lane().is_none()).map(lane));
    let drawn_io = |element: &Element<'_>| is_io(*element) && element.shape().is_some();
    artifacts(
        view,
        model.all(Kind::BaseElement).filter(|element| is_artifact(*element) || drawn_io(element)).collect(),
    );
    super::templates::mention(view, analysis);
    view.problems(analysis, |_| true);
}

pub(super) fn scope(view: &mut View, analysis: &Analysis, scope: Element<'_>) -> Result<(), EditError> {
    let steps = Steps::new(scope.model());
    let holder = scope.cast().and_then(Participant::process).unwrap_or(scope);
    let (entry, mut inside) = if let Some(band) = scope.cast::<Lane<'_>>() {
        let lanes = scope.descendants().filter_map(Element::cast).chain([band]);
        let members: FxHashSet<_> = lanes.flat_map(Lane::members).collect();
        let is_member =
            |node: FlowNode<'_>| members.contains(&node) || node.host().is_some_and(|it| members.contains(&it));
        let nodes = scope.scope().map(|outer| in_flow_order(outer, &steps)).unwrap_or_default();
        let nodes: Vec<_> = nodes.into_iter().filter(|&(node, _)| is_member(node)).collect();
        let mut entry = Entry::named(scope);
        entry.content = nodes.iter().map(|&(node, is_reached)| node_entry(node, is_reached, &steps)).collect();
        let whole_nodes = nodes.into_iter().flat_map(|(node, _)| node.descendants().chain([*node]));
        (entry, whole_nodes.collect::<Vec<_>>())
    } else if [Kind::Process, Kind::SubProcess, Kind::Participant].into_iter().any(|kind| scope.is(kind)) {
        (with_content(holder, &steps), holder.descendants().collect())
    } else {
        return Err(EditError::wrong_kind(scope, "is not a scope")
            .with_hint("Name a process, sub-process, pool or lane; for a node ask for `around`"));
    };
    inside.extend([scope, holder]);
    view.list("pools", entries(scope.cast::<Participant<'_>>().filter(|_| holder != scope).map(Element::from)));
    view.one("scope", entry);
    view.list("lanes", holder.lanes().map(lane));
    let messages = inside.iter().flat_map(|element| element.message_flows());
    view.list("messages", entries(messages.sorted().dedup()));
    let own = inside.iter().copied().filter(|&element| is_artifact(element));
    artifacts(view, own.chain(query::attachments(inside.iter().copied())).sorted().dedup().collect());
    let ids: FxHashSet<_> = inside.iter().filter_map(|element| element.id()).collect();
    view.problems(analysis, |finding| finding.element.as_deref().is_some_and(|id| ids.contains(id)));
    Ok(())
}

/// The sections for data, annotations and groups.
pub(super) fn artifacts(view: &mut View, elements: Vec<Element<'_>>) {
    let of =
        |wanted: fn(Element<'_>) -> bool| entries(elements.iter().copied().filter(move |&element| wanted(element)));
    view.list(
        "data",
        of(|element| {
            !element.is(Kind::Artifact) && (is_artifact(element) || is_io(element) || element.is(Kind::DataObject))
        }),
    );
    view.list("notes", of(|element| element.is(Kind::TextAnnotation)));
    view.list("groups", of(|element| element.is(Kind::Group)));
}

pub(super) fn entries<'m>(elements: impl IntoIterator<Item = Element<'m>>) -> impl Iterator<Item = Entry> {
    elements.into_iter().map(|element| Entry::new(element, DETAIL))
}

/// The nodes of a scope, depth-first from its starts, each with whether a start reaches it.
pub(super) fn in_flow_order<'m>(scope: Element<'m>, steps: &Steps<'m>) -> Vec<(FlowNode<'m>, bool)> {
    let is_first = |node: &FlowNode<'m>| steps.to(*node).next().is_none();
    let needs_start_event = !scope.is(Kind::AdHocSubProcess) && scope.child(Kind::StartEvent).is_some();
    let starts = scope.nodes().filter(|node| match needs_start_event {
        true => node.is(Kind::StartEvent) || node.flag("instantiate") == Some(true),
        false => is_first(node) && !node.is_event_sub_process(),
    });
    let handlers = scope.nodes().filter(|node| node.is_event_sub_process());
    let strays = scope.nodes().filter(is_first).chain(scope.nodes());
    let (mut order, mut seen) = (Vec::new(), FxHashSet::default());
    for (root, is_reached) in starts.chain(handlers).map(|node| (node, true)).chain(strays.map(|node| (node, false))) {
        let mut open = vec![root];
        while let Some(node) = open.pop() {
            if node.parent() == Some(scope) && seen.insert(node) {
                order.push((node, is_reached));
                let next = open.len();
                open.extend(steps.from(node).map(|step| step.node));
                open[next..].reverse();
            }
        }
    }
    order
}

fn with_content<'m>(element: Element<'m>, steps: &Steps<'m>) -> Entry {
    let mut entry = Entry::with_flows(element, DETAIL);
    let nodes = in_flow_order(element, steps).into_iter();
    entry.content = nodes.map(|(node, is_reached)| node_entry(node, is_reached, steps)).collect();
    // No node would show a flow whose source is gone.
    let loose = element.flows().filter(|flow| flow.source().is_none());
    entry.content.extend(entries(loose.map(Element::from)));
    entry
}

fn node_entry<'m>(node: FlowNode<'m>, is_reached: bool, steps: &Steps<'m>) -> Entry {
    let mut entry = with_content(*node, steps);
    entry.links.switch("unreachable", !is_reached);
    if node.is(Kind::BoundaryEvent) {
        let handler = steps.from(node).find(|step| step.flow.is_none());
        return entry.linked("handler", handler.map(|step| *step.node));
    }
    entry
}

fn lane(band: Lane<'_>) -> Entry {
    let mut entry = Entry::named(*band).linked("in", band.scope().filter(|_| band.parent_lane().is_none()));
    entry.content = band.lanes().map(lane).collect();
    entry
}

fn is_artifact(element: Element<'_>) -> bool {
    matches!(element.kind(), Kind::DataObjectReference | Kind::DataStoreReference | Kind::TextAnnotation | Kind::Group)
}

fn is_io(element: Element<'_>) -> bool {
    element.is(Kind::DataInput) || element.is(Kind::DataOutput)
}
