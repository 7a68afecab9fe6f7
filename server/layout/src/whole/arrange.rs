//! Places the shapes of a graph as a plan says: first the sub-processes from the inside out, and then the pools.

use rustc_hash::FxHashMap;

use super::chains::Chain;
use super::graph::Graph;
use super::plan::Plan;
use super::round_up;
use super::rows::MARGIN;
use crate::{Drawing, Point, Rect, ShapeId, Size, labels, sizes, text};

const LEAST_POOL_WIDTH: f64 = 400.0;

/// The places that one plan gives. Each list is indexed by node, link or scope, and its coordinates are relative to the
/// scope around that item.
pub(super) struct Arrangement<'a> {
    pub(super) graph: &'a Graph,
    pub(super) plan: &'a Plan,
    /// The place of each band from the top.
    pub(super) places: Vec<usize>,
    pub(super) sizes: Vec<Size>,
    pub(super) centres: Vec<Point>,
    /// Whether a node was moved into line with the other end of its message flow, and so must keep its x.
    pub(super) aligned: Vec<bool>,
    /// Whether a node stands on the way back of a loop.
    pub(super) returning: Vec<bool>,
    /// From the centre of its host to each boundary event.
    pub(super) events: FxHashMap<ShapeId, Point>,
    pub(super) chains: Vec<Chain>,
    pub(super) chain_of: Vec<Option<usize>>,
    /// For each link, the chain that it leads into, if it starts one.
    pub(super) chain_from_head: Vec<Option<usize>>,
    pub(super) frames: Vec<Frame>,
    /// The width of the name of each pool, lane and expanded sub-process.
    name_widths: FxHashMap<ShapeId, f64>,
}

#[derive(Clone, Default)]
pub(super) struct Frame {
    /// The least and the greatest x of the content, if there is any.
    pub(super) span: Option<(f64, f64)>,
    /// The height of each strip.
    pub(super) heights: Vec<f64>,
    /// The origin of the scope's coordinates. It is relative to the frame's corner until `commit` makes it absolute.
    pub(super) origin: Point,
    pub(super) bounds: Rect,
}

impl<'a> Arrangement<'a> {
    /// Arranges the graph, and gives its shapes, but for groups, their bounds in the drawing.
    pub(super) fn new(drawing: &mut Drawing, graph: &'a Graph, plan: &'a Plan) -> Self {
        let count = graph.nodes.len();
        let titled = graph.scopes.iter().flat_map(|scope| scope.lanes.iter().map(|lane| lane.shape).chain(scope.frame));
        let mut this = Self {
            graph,
            plan,
            places: plan.places(),
            sizes: graph.nodes.iter().map(|node| node.size).collect(),
            centres: vec![Point::default(); count],
            aligned: vec![false; count],
            returning: vec![false; count],
            events: FxHashMap::default(),
            chains: Vec::new(),
            chain_of: vec![None; count],
            chain_from_head: vec![None; graph.links.len()],
            frames: vec![Frame::default(); graph.scopes.len()],
            name_widths: titled.map(|id| (id, text::width(&drawing[id].name, labels::INSIDE_FONT_SIZE))).collect(),
        };
        for scope in (graph.bands..graph.scopes.len()).rev() {
            this.place_columns(scope);
            this.tighten(scope);
            this.place_rows(scope);
            this.size_sub_process(drawing, scope);
        }
        (0..graph.bands).for_each(|scope| this.place_columns(scope));
        this.align_messages();
        for scope in 0..graph.bands {
            this.tighten(scope);
            this.place_rows(scope);
        }
        this.stack_bands();
        this.commit(drawing);
        this
    }

    /// The y of the track that a link runs along, on the plane.
    pub(super) fn track(&self, link: usize) -> Option<f64> {
        let chain = Some(&self.chains[self.chain_from_head[link]?]).filter(|chain| chain.nodes.is_empty())?;
        Some(chain.y + self.frames[self.graph.nodes[self.graph.links[link].from].scope].origin.y)
    }

    /// Whether a link joins two neighbours in one chain, and so runs straight.
    pub(super) fn is_in_row(&self, index: usize) -> bool {
        let link = &self.graph.links[index];
        self.chain_from_head[index].is_none() && self.chain_of[link.from] == self.chain_of[link.to]
    }

    /// How long the header of a pool or lane must be to hold its name on two lines.
    pub(super) fn header_length(&self, frame: ShapeId) -> f64 {
        self.name_widths.get(&frame).map_or(0.0, |width| round_up(width * 0.6 + 20.0, 10.0)).min(400.0)
    }

    /// The width that the headers of a scope's lanes take.
    fn lane_headers(&self, scope: usize) -> f64 {
        self.graph.scopes[scope].lanes.iter().map(|lane| (lane.depth + 1) as f64 * sizes::HEADER).fold(0.0, f64::max)
    }

    fn size_sub_process(&mut self, drawing: &Drawing, scope: usize) {
        let Some(index) = self.graph.scopes[scope].node else { return };
        let (node, headers) = (&self.graph.nodes[index], self.lane_headers(scope));
        let frame = &mut self.frames[scope];
        let (left, right) = frame.span.unwrap_or_default();
        let width = round_up(right - left + 2.0 * (sizes::PADDING - MARGIN) + headers, 2.0).max(node.size.width);
        let name = &drawing[node.shape].name;
        let top = if name.trim().is_empty() { 0.0 } else { sizes::title_padding(name, width) - sizes::PADDING };
        let below = if drawing[node.shape].marked || !node.events.is_empty() { MARGIN } else { 0.0 };
        let height = round_up(top + frame.heights.iter().sum::<f64>() + below, 2.0).max(node.size.height);
        frame.origin = Point::new(((width + headers - right - left) / 2.0).round(), top);
        self.sizes[index] = Size::new(width, height);
    }

    /// Gives all pools one width, so that nodes in line stay in line.
    fn stack_bands(&mut self) {
        let bands = 0..self.graph.bands;
        let spans = || self.frames[bands.clone()].iter().filter_map(|frame| frame.span);
        let left = spans().map(|span| span.0).reduce(f64::min).unwrap_or_default();
        let right = spans().map(|span| span.1).reduce(f64::max).unwrap_or_default();
        let has_pools = self.graph.scopes[bands.clone()].iter().any(|scope| scope.frame.is_some());
        let headers = bands.clone().map(|band| self.lane_headers(band)).fold(0.0, f64::max)
            + if has_pools { sizes::HEADER } else { 0.0 };
        let padding = if headers > 0.0 { sizes::PADDING - MARGIN } else { -MARGIN };
        let width = (headers + right - left + 2.0 * padding).max(LEAST_POOL_WIDTH);
        let mut y = sizes::MARGIN;
        for &band in &self.plan.order {
            let scope = &self.graph.scopes[band];
            let least = scope.frame.map_or(0.0, |pool| self.header_length(pool));
            let frame = &mut self.frames[band];
            let filled: f64 = frame.heights.iter().sum();
            let is_blank = frame.span.is_none() && scope.lanes.is_empty();
            let height = if is_blank { sizes::BLACK_BOX_HEIGHT } else { filled.max(least) };
            if let Some(last) = frame.heights.last_mut() {
                *last += height - filled;
            }
            frame.bounds = Rect::new(sizes::MARGIN, y, width, height);
            frame.origin = Point::new(sizes::MARGIN + headers + padding - left, y);
            if !is_blank || scope.frame.is_some() {
                y += height + sizes::POOL_GAP;
            }
        }
    }

    fn commit(&mut self, drawing: &mut Drawing) {
        let graph = self.graph;
        for (index, scope) in graph.scopes.iter().enumerate() {
            if let Some(node) = scope.node {
                let bounds = self.bounds(node);
                let frame = &mut self.frames[index];
                (frame.bounds, frame.origin) = (bounds, frame.origin + bounds.origin());
            }
            let frame = &self.frames[index];
            if let Some(id) = scope.frame {
                drawing[id].bounds = Some(frame.bounds);
            }
            let in_pool = scope.frame.is_some() && scope.node.is_none();
            for lane in &scope.lanes {
                let inset = (lane.depth + usize::from(in_pool)) as f64 * sizes::HEADER;
                let top = frame.origin.y + frame.heights[..lane.strips.start].iter().sum::<f64>();
                let height = frame.heights[lane.strips.clone()].iter().sum();
                drawing[lane.shape].bounds =
                    Some(Rect::new(frame.bounds.x + inset, top, frame.bounds.width - inset, height));
            }
        }
        for (index, node) in graph.nodes.iter().enumerate() {
            let bounds = self.bounds(index);
            drawing[node.shape].bounds = Some(bounds);
            for (event, _) in &node.events {
                drawing[*event].bounds =
                    self.events.get(event).map(|&offset| Rect::centred(bounds.centre() + offset, sizes::EVENT));
            }
        }
    }

    fn bounds(&self, node: usize) -> Rect {
        Rect::centred(self.centres[node] + self.frames[self.graph.nodes[node].scope].origin, self.sizes[node])
    }
}
