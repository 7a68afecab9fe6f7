//! Pools and lanes: who does what.

use crate::{Element, FlowNode, Kind};

typed_element! {
    /// A pool.
    Participant: Participant
}

impl<'m> Participant<'m> {
    /// The process that it shows; none for a black box.
    pub fn process(self) -> Option<Element<'m>> {
        self.0.target("processRef").filter(|process| process.is(Kind::Process))
    }
}

typed_element! {
    Lane: Lane
}

impl<'m> Lane<'m> {
    /// The nodes that it lists itself.
    pub fn members(self) -> impl Iterator<Item = FlowNode<'m>> + Clone {
        self.0.targets(Kind::FlowNodeRef).filter_map(Element::cast)
    }

    pub fn parent_lane(self) -> Option<Self> {
        self.0.parent()?.parent()?.cast()
    }
}

impl<'m> Element<'m> {
    /// The lanes directly in this process, sub-process or lane.
    pub fn lanes(self) -> impl Iterator<Item = Lane<'m>> + Clone {
        self.children_of(Kind::LaneSet).flat_map(Element::children).filter_map(Element::cast)
    }

    /// The innermost lane that lists this element itself.
    pub fn lane(self) -> Option<Lane<'m>> {
        let lanes = self.referrers_as("flowNodeRef").filter_map(Element::cast::<Lane<'m>>);
        lanes.reduce(|found, other| if found.contains(*other) { other } else { found })
    }

    /// The pool that it is, or that shows its process.
    pub fn pool(self) -> Option<Participant<'m>> {
        self.cast().or_else(|| self.process()?.referrers_as("processRef").find_map(Element::cast))
    }

    /// The message flows that start or end here.
    pub fn message_flows(self) -> impl Iterator<Item = Self> + Clone {
        self.referrers().map(|reference| reference.owner()).filter(|owner| owner.is(Kind::MessageFlow))
    }

    /// What a sequence flow, message flow or association of any kind leads from and to. A data association leads
    /// from or to the node that holds it.
    pub fn ends(self) -> (Option<Self>, Option<Self>) {
        match self.kind() {
            Kind::DataInputAssociation => (self.targets(Kind::SourceRef).next(), self.parent()),
            Kind::DataOutputAssociation => (self.parent(), self.targets(Kind::TargetRef).next()),
            _ => (self.target("sourceRef"), self.target("targetRef")),
        }
    }
}
