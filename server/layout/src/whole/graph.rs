//! What is to be drawn on one plane, as nodes and links in scopes. It is the same for every plan.

mod read;

use rustc_hash::FxHashMap;

use super::round_up;
use crate::{Content, Drawing, EdgeId, PlaneId, ShapeId, ShapeKind, Size};

pub(super) struct Graph {
    pub(super) plane: PlaneId,
    pub(super) content: Content,
    pub(super) nodes: Vec<Node>,
    pub(super) links: Vec<Link>,
    /// First the scope of each band, and then each sub-process after the scope that holds it.
    pub(super) scopes: Vec<Scope>,
    /// How many scopes are bands: the pools, the processes without one, and a last for what lies in neither.
    pub(super) bands: usize,
    pub(super) messages: Vec<Message>,
    /// The node of each shape; for a boundary event, that of its host.
    pub(super) node_of: FxHashMap<ShapeId, usize>,
    pub(super) link_of: FxHashMap<EdgeId, usize>,
}

/// A pool, an expanded sub-process or the bare plane.
#[derive(Default)]
pub(super) struct Scope {
    pub(super) frame: Option<ShapeId>,
    pub(super) band: usize,
    /// The node that an expanded sub-process is in the scope around it.
    pub(super) node: Option<usize>,
    pub(super) lanes: Vec<Lane>,
    /// How many strips the lanes divide it into; at least one.
    pub(super) strips: usize,
    /// The nodes that have links, by part and then rank.
    pub(super) linked: Vec<usize>,
    /// Where chains begin: the main start of each part, and then its others.
    pub(super) roots: Vec<usize>,
    /// Nodes without links or an owner, such as event sub-processes.
    pub(super) loose: Vec<usize>,
    pub(super) artifacts: Vec<usize>,
}

pub(super) struct Lane {
    pub(super) shape: ShapeId,
    pub(super) depth: usize,
    pub(super) strips: std::ops::Range<usize>,
}

pub(super) struct Node {
    pub(super) shape: ShapeId,
    pub(super) kind: ShapeKind,
    pub(super) scope: usize,
    pub(super) strip: usize,
    /// For an expanded sub-process, only the least size.
    pub(super) size: Size,
    /// The room for its outside label.
    pub(super) label: Size,
    /// Its boundary events, with the room for their labels.
    pub(super) events: Vec<(ShapeId, Size)>,
    /// The outgoing links. The one that should continue the row comes first.
    pub(super) outs: Vec<usize>,
    pub(super) ins: Vec<usize>,
    /// The length of the longest path to it.
    pub(super) rank: usize,
    /// Which connected part of its scope it is in.
    pub(super) part: usize,
    /// For data and annotations, the nodes that they are associated with. The artifact stands by the first.
    pub(super) owners: Vec<usize>,
    pub(super) has_messages: bool,
}

/// A sequence flow, or the association to a compensation handler.
pub(super) struct Link {
    pub(super) edge: EdgeId,
    pub(super) from: usize,
    pub(super) to: usize,
    /// The boundary event on `from` that it leaves.
    pub(super) event: Option<ShapeId>,
    /// Whether it closes a loop.
    pub(super) back: bool,
    pub(super) compensates: bool,
    pub(super) label: Size,
}

pub(super) struct Message {
    pub(super) edge: EdgeId,
    pub(super) shapes: [ShapeId; 2],
    pub(super) bands: [usize; 2],
}

impl Graph {
    /// The steps after which one drawing of the plane avoids only shapes. See [`crate::Scene::limit_steps`].
    pub(super) fn step_limit(&self) -> usize {
        2_000_000 + 100 * (self.content.shapes.len() + self.content.edges.len())
    }

    /// The node and the sub-processes around it, from the inside out.
    pub(super) fn holders(&self, node: usize) -> impl Iterator<Item = usize> + '_ {
        std::iter::successors(Some(node), |&node| self.scopes[self.nodes[node].scope].node)
    }

    /// The node that shows a shape, or the collapsed sub-process that hides it.
    pub(super) fn visible_node(&self, drawing: &Drawing, shape: ShapeId) -> Option<usize> {
        std::iter::once(shape).chain(drawing.ancestors(shape)).find_map(|shape| self.node_of.get(&shape).copied())
    }
}

impl Node {
    /// From the right corner of a host to the centre of its first boundary event.
    pub(super) const EVENT_INSET: f64 = 20.0;
    const LEAST_EVENT_PITCH: f64 = 60.0;

    fn is_unlinked(&self) -> bool {
        self.ins.is_empty() && self.outs.is_empty()
    }

    /// The distance between boundary events on a host of this width: enough for a label, if there is room.
    pub(super) fn event_pitch(&self, width: f64) -> f64 {
        let gaps = self.events.len().saturating_sub(1).max(1) as f64;
        self.labelled_event_pitch().min((width - 2.0 * Self::EVENT_INSET) / gaps).floor()
    }

    fn labelled_event_pitch(&self) -> f64 {
        self.events.iter().map(|event| event.1.width + 16.0).fold(Self::LEAST_EVENT_PITCH, f64::max)
    }

    /// The width that the boundary events need. Two can have their labels on their outer sides, but more need room for
    /// labels between them.
    fn width_for_events(&self) -> f64 {
        let between =
            if self.events.len() > 2 { (self.events.len() - 1) as f64 * self.labelled_event_pitch() } else { 0.0 };
        round_up(between + 2.0 * Self::EVENT_INSET, 20.0)
    }
}
