//! Flow nodes and the sequence flows between them. The graph is read from each flow's `sourceRef` and `targetRef`.

use bpmn_syntax::ElementId;

use crate::groups::Groups;
use crate::model::Elements;
use crate::reference::References;
use crate::{Element, Kind, Model};

pub(crate) struct FlowGraph {
    outgoing: Groups<ElementId>,
    incoming: Groups<ElementId>,
}

impl FlowGraph {
    pub(crate) fn new(elements: &Elements, references: &References) -> Self {
        let by_end = |end: &str| {
            let flows = elements.of_kind(Kind::SequenceFlow).iter();
            let pairs: Vec<_> = flows.filter_map(|&flow| Some((references.target(flow, end)?.index(), flow))).collect();
            Groups::new(elements.kinds.len(), pairs.iter().copied())
        };
        Self { outgoing: by_end("sourceRef"), incoming: by_end("targetRef") }
    }
}

impl Model {
    pub fn nodes(&self) -> impl ExactSizeIterator<Item = FlowNode<'_>> + DoubleEndedIterator + Clone {
        self.typed()
    }

    pub fn flows(&self) -> impl ExactSizeIterator<Item = SequenceFlow<'_>> + DoubleEndedIterator + Clone {
        self.typed()
    }
}

impl<'m> Element<'m> {
    /// The flow nodes directly in this process or sub-process.
    pub fn nodes(self) -> impl Iterator<Item = FlowNode<'m>> + Clone {
        self.children().filter_map(Element::cast)
    }

    /// The sequence flows directly in this process or sub-process.
    pub fn flows(self) -> impl Iterator<Item = SequenceFlow<'m>> + Clone {
        self.children().filter_map(Element::cast)
    }

    pub fn is_event_sub_process(self) -> bool {
        self.is(Kind::SubProcess) && self.flag("triggeredByEvent") == Some(true)
    }
}

typed_element! {
    /// An event, activity or gateway.
    FlowNode: FlowNode
}

impl<'m> FlowNode<'m> {
    /// The flows whose `sourceRef` is this node, in document order.
    #[inline]
    pub fn outgoing(self) -> impl ExactSizeIterator<Item = SequenceFlow<'m>> + DoubleEndedIterator + Clone {
        self.flows_in(&self.model().graph.outgoing)
    }

    /// The flows whose `targetRef` is this node, in document order.
    #[inline]
    pub fn incoming(self) -> impl ExactSizeIterator<Item = SequenceFlow<'m>> + DoubleEndedIterator + Clone {
        self.flows_in(&self.model().graph.incoming)
    }

    pub fn successors(self) -> impl Iterator<Item = Self> + Clone {
        self.outgoing().filter_map(SequenceFlow::target)
    }

    pub fn predecessors(self) -> impl Iterator<Item = Self> + Clone {
        self.incoming().filter_map(SequenceFlow::source)
    }

    pub fn default_flow(self) -> Option<SequenceFlow<'m>> {
        self.0.target("default")?.cast()
    }

    /// The node that this boundary event is attached to.
    pub fn host(self) -> Option<Self> {
        self.0.target("attachedToRef")?.cast()
    }

    pub fn boundary_events(self) -> impl Iterator<Item = Self> + Clone {
        self.0.referrers_as("attachedToRef").filter_map(Element::cast)
    }

    /// An event's triggers: its own definitions, then those that it refers to, then those that only Flowable has.
    pub fn event_definitions(self) -> impl Iterator<Item = Element<'m>> + Clone {
        let shared = self.0.targets(Kind::EventDefinitionRef).filter(|target| target.is(Kind::EventDefinition));
        let may_have_more = self.is(Kind::CatchEvent) && self.0.child(Kind::EventDefinition).is_none();
        let extensions = may_have_more.then(|| self.0.extensions()).into_iter().flatten();
        let flowables = extensions.filter(|extension| extension.is(Kind::FlowableTrigger)).take(1);
        self.0.children_of(Kind::EventDefinition).chain(shared).chain(flowables)
    }

    /// The kind of an event's first definition.
    pub fn trigger(self) -> Option<Kind> {
        self.is(Kind::Event).then(|| self.event_definitions().next().map(Element::kind)).flatten()
    }

    /// Whether this boundary event, or start of an event sub-process, stops what is running.
    pub fn is_interrupting(self) -> bool {
        self.flag(if self.is(Kind::BoundaryEvent) { "cancelActivity" } else { "isInterrupting" }) != Some(false)
    }

    pub fn is_for_compensation(self) -> bool {
        self.flag("isForCompensation") == Some(true)
    }

    /// Whether it is a boundary event that leads to a compensation handler.
    pub fn is_compensation_boundary(self) -> bool {
        self.is(Kind::BoundaryEvent) && self.trigger() == Some(Kind::CompensateEventDefinition)
    }

    /// Whether it is the start event of a process, and not of a sub-process.
    pub fn starts_process(self) -> bool {
        self.is(Kind::StartEvent) && self.parent().is_some_and(|parent| parent.is(Kind::Process))
    }

    pub fn starts_event_sub_process(self) -> bool {
        self.is(Kind::StartEvent) && self.parent().is_some_and(Element::is_event_sub_process)
    }

    /// Whether it is an event sub-process that stops the scope around it.
    pub fn interrupts_its_scope(self) -> bool {
        self.is_event_sub_process() && self.nodes().any(|node| node.is(Kind::StartEvent) && node.is_interrupting())
    }

    /// What pairs a link event with its other end. Engines read the definition's name; some modelers name only the event.
    pub fn link_name(self) -> Option<&'m str> {
        let link = self.event_definitions().find(|definition| definition.is(Kind::LinkEventDefinition))?;
        Some(link.name().or(self.name()).unwrap_or_default().trim())
    }

    /// Whether BPMN lets a sequence flow start here.
    pub fn can_be_left(self) -> bool {
        self.why_no_flow_leaves().is_none()
    }

    /// Whether BPMN lets a sequence flow end here.
    pub fn can_be_entered(self) -> bool {
        self.why_no_flow_enters().is_none()
    }

    /// The reason, in words that follow the node's [title](Element::title).
    pub fn why_no_flow_leaves(self) -> Option<&'static str> {
        match (self.kind(), self.trigger()) {
            (Kind::EndEvent, _) => Some("ends its path, so no flow can leave it"),
            (Kind::IntermediateThrowEvent, Some(Kind::LinkEventDefinition)) => {
                Some("jumps to its link, so no flow can leave it")
            }
            _ if self.is_compensation_boundary() => {
                Some("leads to its handler by an association, so no flow can leave it")
            }
            _ => self.why_outside_the_flow(),
        }
    }

    /// The reason, in words that follow the node's [title](Element::title).
    pub fn why_no_flow_enters(self) -> Option<&'static str> {
        match (self.kind(), self.trigger()) {
            (Kind::StartEvent | Kind::BoundaryEvent, _) => Some("begins its path, so no flow can enter it"),
            (Kind::IntermediateCatchEvent, Some(Kind::LinkEventDefinition)) => {
                Some("is reached by its link, so no flow can enter it")
            }
            _ => self.why_outside_the_flow(),
        }
    }

    fn why_outside_the_flow(self) -> Option<&'static str> {
        match self.is_event_sub_process() {
            true => Some("is started by its event, so no flow can touch it"),
            false => self.is_for_compensation().then_some("is a compensation handler, so no flow can touch it"),
        }
    }

    #[inline]
    fn flows_in(
        self,
        groups: &'m Groups<ElementId>,
    ) -> impl ExactSizeIterator<Item = SequenceFlow<'m>> + DoubleEndedIterator + Clone {
        groups[self.key().index()].iter().map(move |&flow| SequenceFlow(self.model().element(flow)))
    }
}

typed_element! {
    SequenceFlow: SequenceFlow
}

impl<'m> SequenceFlow<'m> {
    #[inline]
    pub fn source(self) -> Option<FlowNode<'m>> {
        self.0.target("sourceRef")?.cast()
    }

    #[inline]
    pub fn target(self) -> Option<FlowNode<'m>> {
        self.0.target("targetRef")?.cast()
    }

    pub fn condition(self) -> Option<Element<'m>> {
        self.0.child(Kind::ConditionExpression)
    }

    /// Whether its source names it as the default.
    pub fn is_default(self) -> bool {
        self.source().and_then(FlowNode::default_flow) == Some(self)
    }

    /// Whether its target lists it as [`Kind::Incoming`], or its source as [`Kind::Outgoing`].
    pub fn is_listed(self, list: Kind) -> bool {
        let end = if list == Kind::Incoming { self.target() } else { self.source() };
        self.referrers().any(|entry| entry.holder().kind() == list && Some(entry.owner()) == end.map(Element::from))
    }
}
