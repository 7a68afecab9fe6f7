//! Parts of the flow graph that crops, reading views and selectors name: a neighbourhood, a path, a branch.
//!
//! Control takes a *step* along a sequence flow, from a host to its boundary event, from a compensation event to its
//! handler, and from a link's throw to its catch.

#[cfg(test)]
mod tests;

use std::collections::VecDeque;

use rustc_hash::{FxHashMap, FxHashSet};

use crate::{Element, FlowNode, Kind, Model, SequenceFlow};

/// The nodes within `depth` steps of `centres`, either way, in document order. With `inner`, a sub-process is one
/// step from the nodes that its content starts and ends at.
pub fn around<'m>(centres: &[FlowNode<'m>], depth: usize, inner: bool) -> Vec<FlowNode<'m>> {
    let Some(first) = centres.first() else { return Vec::new() };
    let steps = Steps::new(first.model());
    let mut found: FxHashSet<_> = centres.iter().copied().collect();
    let mut rim = centres.to_vec();
    for _ in 0..depth {
        let neighbours = rim.iter().flat_map(|&node| {
            let across = inner.then(|| steps.across_border(node)).into_iter().flatten();
            steps.from(node).chain(steps.to(node)).map(|step| step.node).chain(across)
        });
        rim = neighbours.filter(|&node| found.insert(node)).collect();
        if rim.is_empty() {
            break;
        }
    }
    sorted(found)
}

/// The nodes that stand for an element as a centre of [`around`]: itself, the ends of a flow, or the nodes that a
/// data element or annotation is tied to.
pub fn anchors(element: Element<'_>) -> Vec<FlowNode<'_>> {
    if let Some(node) = element.cast() {
        return vec![node];
    }
    let (source, target) = element.ends();
    let tied = ties(element).map(|(_, other)| other);
    sorted(source.into_iter().chain(target).chain(tied).filter_map(Element::cast))
}

/// The associations and data associations of an element, each with what is at its other end.
pub fn ties(element: Element<'_>) -> impl Iterator<Item = (Element<'_>, Element<'_>)> {
    let naming = element.referrers().map(|reference| reference.owner());
    let naming = naming.filter(|owner| owner.is(Kind::Association) || owner.is(Kind::DataAssociation));
    element.children_of(Kind::DataAssociation).chain(naming).filter_map(move |tie| match tie.ends() {
        (Some(source), Some(target)) => Some((tie, if source == element { target } else { source })),
        _ => None,
    })
}

/// The data elements and annotations that are tied to any of `elements`, in document order.
pub fn attachments<'m>(elements: impl IntoIterator<Item = Element<'m>>) -> Vec<Element<'m>> {
    let tied = elements.into_iter().flat_map(ties).map(|(_, other)| other);
    sorted(tied.filter(|other| !other.is(Kind::FlowNode) && !other.is(Kind::Property)))
}

#[derive(Debug, Clone, PartialEq, Eq)]
pub struct Path<'m> {
    /// From the first to the last. A path that is forced through a loop holds some twice.
    pub nodes: Vec<FlowNode<'m>>,
    pub flows: Vec<SequenceFlow<'m>>,
}

/// The shortest way from one node to another that takes the flows `via` in their order. Of equally short ways it takes
/// the default flow, then the first declared.
pub fn path<'m>(from: FlowNode<'m>, to: FlowNode<'m>, via: &[SequenceFlow<'m>]) -> Option<Path<'m>> {
    let steps = Steps::new(from.model());
    let (mut taken, mut at) = (Vec::new(), from);
    for &flow in via {
        taken.extend(steps.shortest(at, flow.source()?)?);
        at = flow.target()?;
        taken.push(Step { node: at, flow: Some(flow) });
    }
    taken.extend(steps.shortest(at, to)?);
    let nodes = std::iter::once(from).chain(taken.iter().map(|step| step.node)).collect();
    Some(Path { nodes, flows: taken.iter().filter_map(|step| step.flow).collect() })
}

/// The nodes that can be reached only through `flow`, in document order.
pub fn branch(flow: SequenceFlow<'_>) -> Vec<FlowNode<'_>> {
    let steps = Steps::new(flow.model());
    let beyond = steps.reach(flow.target(), |node| Some(node) != flow.source());
    let is_way_in = |step: Step<'_>| step.flow != Some(flow) && !beyond.contains(&step.node);
    let entries = beyond.iter().copied().filter(|&node| steps.to(node).any(is_way_in));
    let shared = steps.reach(entries, |node| beyond.contains(&node));
    sorted(beyond.difference(&shared).copied())
}

/// A neighbour, and the sequence flow to it if there is one.
#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub struct Step<'m> {
    pub node: FlowNode<'m>,
    pub flow: Option<SequenceFlow<'m>>,
}

/// The steps between the nodes of a model.
pub struct Steps<'m> {
    links: FxHashMap<(LinkKey<'m>, Kind), Vec<FlowNode<'m>>>,
}

/// A link's scope and name.
type LinkKey<'m> = (Element<'m>, &'m str);

impl<'m> Steps<'m> {
    pub fn new(model: &'m Model) -> Self {
        let mut links = FxHashMap::<_, Vec<_>>::default();
        let events = model.all(Kind::IntermediateThrowEvent).chain(model.all(Kind::IntermediateCatchEvent));
        for event in events.filter_map(Element::cast::<FlowNode<'m>>) {
            if let Some(link) = link(event) {
                links.entry((link, event.kind())).or_default().push(event);
            }
        }
        Self { links }
    }

    /// Where control can go from `node`: the default flow first, then the others as declared.
    pub fn from(&self, node: FlowNode<'m>) -> impl Iterator<Item = Step<'m>> {
        let default = node.default_flow().filter(|flow| flow.source() == Some(node));
        let flows = default.into_iter().chain(node.outgoing().filter(move |&flow| Some(flow) != default));
        let others = node
            .boundary_events()
            .chain(compensation_partners(node).filter(|partner| partner.is(Kind::Activity)))
            .chain(self.linked(node, Kind::IntermediateThrowEvent, Kind::IntermediateCatchEvent));
        let flows = flows.filter_map(|flow| Some(Step { node: flow.target()?, flow: Some(flow) }));
        flows.chain(others.map(|node| Step { node, flow: None }))
    }

    /// Where control can come to `node` from.
    pub fn to(&self, node: FlowNode<'m>) -> impl Iterator<Item = Step<'m>> {
        let others = (node.host().into_iter())
            .chain(compensation_partners(node).filter(|partner| partner.is(Kind::BoundaryEvent)))
            .chain(self.linked(node, Kind::IntermediateCatchEvent, Kind::IntermediateThrowEvent));
        let flows = node.incoming().filter_map(|flow| Some(Step { node: flow.source()?, flow: Some(flow) }));
        flows.chain(others.map(|node| Step { node, flow: None }))
    }

    /// The catch events of a link throw event, or the throw events of a link catch event.
    pub fn link_partners(&self, event: FlowNode<'m>) -> impl Iterator<Item = FlowNode<'m>> {
        let (throw, catch) = (Kind::IntermediateThrowEvent, Kind::IntermediateCatchEvent);
        self.linked(event, throw, catch).chain(self.linked(event, catch, throw))
    }

    /// `starts` and all that follows them, as far as it is `allowed`.
    pub fn reach(
        &self,
        starts: impl IntoIterator<Item = FlowNode<'m>>,
        allowed: impl Fn(FlowNode<'m>) -> bool,
    ) -> FxHashSet<FlowNode<'m>> {
        let (mut found, mut open) = (FxHashSet::default(), Vec::from_iter(starts));
        while let Some(node) = open.pop() {
            if allowed(node) && found.insert(node) {
                open.extend(self.from(node).map(|step| step.node));
            }
        }
        found
    }

    fn shortest(&self, from: FlowNode<'m>, to: FlowNode<'m>) -> Option<Vec<Step<'m>>> {
        let mut arrivals = FxHashMap::from_iter([(from, None)]);
        let mut queue = VecDeque::from([from]);
        while !arrivals.contains_key(&to) {
            let node = queue.pop_front()?;
            for step in self.from(node) {
                arrivals.entry(step.node).or_insert_with(|| {
                    queue.push_back(step.node);
                    Some((node, step))
                });
            }
        }
        let back = std::iter::successors(arrivals[&to], |(node, _)| arrivals[node]);
        let mut taken: Vec<_> = back.map(|(_, step)| step).collect();
        taken.reverse();
        Some(taken)
    }

    fn linked(&self, node: FlowNode<'m>, own: Kind, other: Kind) -> impl Iterator<Item = FlowNode<'m>> {
        let link = (node.kind() == own).then(|| link(node)).flatten();
        link.and_then(|link| self.links.get(&(link, other))).into_iter().flatten().copied()
    }

    fn across_border(&self, node: FlowNode<'m>) -> impl Iterator<Item = FlowNode<'m>> {
        let is_terminal = |node: FlowNode<'m>| self.to(node).next().is_none() || self.from(node).next().is_none();
        let outer = node.scope().and_then(Element::cast).filter(|_| is_terminal(node));
        node.nodes().filter(move |&child| is_terminal(child)).chain(outer)
    }
}

fn link(event: FlowNode<'_>) -> Option<LinkKey<'_>> {
    Some((event.scope()?, event.link_name()?))
}

/// The handlers of a compensation boundary event, or the events of a handler.
fn compensation_partners(node: FlowNode<'_>) -> impl Iterator<Item = FlowNode<'_>> {
    let partners = ties(*node).filter_map(|(_, other)| other.cast::<FlowNode<'_>>());
    partners.filter(move |other| node.is_compensation_boundary() != other.is_compensation_boundary())
}

fn sorted<T: Ord>(items: impl IntoIterator<Item = T>) -> Vec<T> {
    let mut items = Vec::from_iter(items);
    items.sort();
    items.dedup();
    items
}
