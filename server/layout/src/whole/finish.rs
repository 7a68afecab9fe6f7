//! Draws the chosen plan in full. It searches better routes for the flows whose rough route meets something, and adds
//! labels, data, annotations and groups.

use super::arrange::Arrangement;
use super::artifacts;
use super::graph::Graph;
use super::groups::{self, Members};
use super::plan::Plan;
use super::rough_routes::route_roughly;
use crate::{Drawing, EdgeId, EdgeKind, Item, RouteOptions, Scene, ShapeKind, labels};

/// The steps that route searches may take on one plane. Past them, only flows through shapes are mended, and plainly.
const ROUTING_STEPS: usize = 1_000_000;

/// What a searched route must save to replace a rough one.
const LEAST_GAIN: f64 = 40.0;

pub(super) fn draw(drawing: &mut Drawing, graph: &Graph, plan: &Plan, members: &Members) {
    let arrangement = Arrangement::new(drawing, graph, plan);
    let Some(routes) = route_roughly(drawing, &arrangement, f64::MAX) else { return };
    let mut finisher = Finisher { scene: routes.scene, drawing, steps: 0, step_limit: graph.step_limit() };
    let is_flow = |edge: &EdgeId| finisher.drawing[*edge].kind.is_flow() || graph.link_of.contains_key(edge);
    let (flows, associations): (Vec<_>, Vec<_>) = graph.content.edges.iter().copied().partition(is_flow);
    finisher.mend(&flows, routes.is_clean);

    let artifacts: Vec<_> =
        graph.scopes.iter().flat_map(|scope| &scope.artifacts).map(|&node| graph.nodes[node].shape).collect();
    artifacts.iter().for_each(|&shape| finisher.scene.update(finisher.drawing, shape.into()));
    let labelled = label_order(finisher.drawing, graph);
    finisher.place_labels(&labelled);
    for blocked in artifacts::settle(finisher.drawing, &mut finisher.scene, &artifacts, &associations) {
        finisher.reroute(blocked);
    }
    groups::draw(finisher.drawing, &mut finisher.scene, &graph.content, members);
    for &edge in &associations {
        finisher.reroute(edge);
    }
    // A label that moves may free a good place for an earlier one, so there are two passes.
    finisher.place_labels(&labelled);
    finisher.place_labels(&labelled);
}

struct Finisher<'a> {
    drawing: &'a mut Drawing,
    scene: Scene,
    steps: usize,
    step_limit: usize,
}

impl Finisher<'_> {
    /// Routes the flows that have no waypoints or meet something. If any route changes, a second pass lets the others
    /// use the room that it left.
    fn mend(&mut self, flows: &[EdgeId], is_clean: bool) {
        let mut pending: Vec<_> =
            flows.iter().copied().filter(|&edge| !is_clean || self.drawing[edge].waypoints.is_empty()).collect();
        for _ in 0..2 {
            // Where two flows cross, the one with more bends is rerouted first, so that the straighter one stays.
            // A flow without waypoints comes before all.
            pending.sort_by_key(|&edge| {
                let points = &self.drawing[edge].waypoints;
                (!points.is_empty(), std::cmp::Reverse(points.len()))
            });
            if pending.iter().filter(|&&edge| self.reroute(edge)).count() == 0 {
                break;
            }
        }
    }

    /// Gives an edge a better route, and tells whether there was one.
    fn reroute(&mut self, edge: EdgeId) -> bool {
        self.scene.limit_steps(if self.steps > ROUTING_STEPS { 0 } else { self.step_limit });
        let (drawing, points) = (&*self.drawing, &self.drawing[edge].waypoints);
        if !points.is_empty() {
            let penalty = self.scene.penalty(drawing, edge, points);
            let is_straight = drawing[edge].kind == EdgeKind::Sequence && points.len() == 2;
            if penalty == 0.0 || (penalty < crate::scene::BLOCKED && is_straight) {
                return false;
            }
            let is_plain = self.scene.sees_only_shapes() && drawing[edge].kind.is_flow();
            if let Some(clear) = is_plain.then(|| self.scene.sidestep(drawing, edge)).flatten() {
                let is_moved = clear != *points;
                if is_moved {
                    self.scene.set_waypoints(self.drawing, edge, clear);
                }
                return is_moved;
            }
        }
        let options = RouteOptions { area: drawing.extent(edge.into()), ..RouteOptions::default() };
        let Some(route) = self.scene.route(drawing, edge, options) else { return false };
        self.steps += route.steps;
        let cost = |points| self.scene.cost(drawing, edge, points);
        let is_better = points.is_empty() || cost(&route.points) + LEAST_GAIN < cost(points);
        if is_better {
            self.scene.set_waypoints(self.drawing, edge, route.points);
        }
        is_better
    }

    /// Places the labels that have no place yet, or a bad one.
    fn place_labels(&mut self, items: &[Item]) {
        for &item in items {
            self.scene.limit_steps(self.step_limit);
            if self.drawing.label(item).is_none() || self.scene.label_trouble(self.drawing, item) > 0.0 {
                self.scene.place_label(self.drawing, item, None);
            }
        }
    }
}

/// The order in which labels are placed. The kinds of label with the fewest good places come first.
fn label_order(drawing: &Drawing, graph: &Graph) -> Vec<Item> {
    let mut items: Vec<_> = graph.content.items().filter(|&item| labels::has_outside(drawing, item)).collect();
    items.sort_by_key(|&item| match item {
        Item::Shape(id) if drawing[id].kind == ShapeKind::BoundaryEvent => 0,
        Item::Edge(id) if drawing[id].kind == EdgeKind::Sequence => 1,
        Item::Shape(id) if drawing[id].kind != ShapeKind::Group => 2,
        _ => 3,
    });
    items
}
