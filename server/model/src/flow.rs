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

    /// An event's triggers: its own definitions, then those that it refers to.
    pub fn event_definitions(self) -> impl Iterator<Item = Element<'m>> + Clone {
        let shared = self.0.targets(Kind::EventDefinitionRef).filter(|target| target.is(Kind::EventDefinition));
        self.0.children_of(Kind::EventDefinition).chain(shared)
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

    #[inline]
    fn flows_in(
        self,
        groups: &'m Groups<ElementId>,
    ) -> impl ExactSizeIterator<Item = SequenceFlow<'m>> + DoubleEndedIterator + Clone {
        groups.get(self.key().index()).iter().map(move |&flow| SequenceFlow(self.model().element(flow)))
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
}
