//! Draws each flow in the best of the few plain forms that a person would try. This is quick
//! enough to judge a plan by, and most flows need nothing better.

use super::arrange::Arrangement;
use super::graph::Message;
use super::plain_forms::{Form, link_forms, message_forms};
use crate::geometry::{segments, simplify};
use crate::scene::BEND;
use crate::{Content, Drawing, EdgeId, Point, Scene, Segment, ShapeId, ShapeKind, Side};

/// What a flow is guessed to cost if no plain form fits it.
const NO_PLAIN_FORM: f64 = 700.0;
/// Length counts for little beside bends and crossings.
const LENGTH: f64 = 0.15;

pub(super) struct RoughRoutes {
    pub(super) scene: Scene,
    pub(super) cost: f64,
    /// Whether every flow is clear.
    pub(super) is_clean: bool,
}

enum Flow<'a> {
    Link(usize),
    Message(&'a Message),
}

/// The order in which flows are drawn: those with the least freedom first.
#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
enum Priority {
    FromBoundaryEvent,
    Message,
    Branch,
    AlongTrack,
}

/// Sets the waypoints of the links and message flows. It stops early once the cost passes `limit`.
pub(super) fn route_roughly(drawing: &mut Drawing, arrangement: &Arrangement<'_>, limit: f64) -> Option<RoughRoutes> {
    let graph = arrangement.graph;
    let is_artifact = |id: &ShapeId| graph.node_of.get(id).is_some_and(|&node| !graph.nodes[node].owners.is_empty());
    let mut content = Content {
        shapes: graph.content.shapes.iter().copied().filter(|id| !is_artifact(id)).collect(),
        edges: Vec::new(),
    };
    let mut cost = 0.0;
    let mut pending = Vec::new();
    for (index, link) in graph.links.iter().enumerate() {
        let (from, to) = (drawing[graph.nodes[link.from].shape].bounds?, drawing[graph.nodes[link.to].shape].bounds?);
        let waypoints = &mut drawing[link.edge].waypoints;
        waypoints.clear();
        if arrangement.is_in_row(index) {
            waypoints.extend([from.port(Side::Right), to.port(Side::Left)]);
            content.edges.push(link.edge);
            cost += LENGTH * (to.x - from.right());
        } else {
            let priority = match (link.event, arrangement.track(index)) {
                (Some(_), _) => Priority::FromBoundaryEvent,
                (None, None) => Priority::Branch,
                (None, Some(_)) => Priority::AlongTrack,
            };
            pending.push((priority, from.centre().manhattan(to.centre()) as i64, link.edge, Flow::Link(index)));
        }
    }
    for message in &graph.messages {
        let [from, to] = message.shapes.map(|shape| drawing[shape].bounds.unwrap_or_default());
        let ends_at_pool = message.shapes.iter().any(|&shape| drawing[shape].kind == ShapeKind::Pool);
        drawing[message.edge].waypoints.clear();
        let length = if ends_at_pool { 1 } else { (from.centre().x - to.centre().x).abs() as i64 };
        pending.push((Priority::Message, length, message.edge, Flow::Message(message)));
    }
    pending.sort_unstable_by_key(|&(priority, length, edge, _)| (priority, length, edge));
    let mut routes = RoughRoutes { scene: Scene::of(drawing, graph.plane, &content), cost, is_clean: true };
    for (_, _, edge, flow) in pending {
        let forms = match flow {
            Flow::Link(link) => link_forms(drawing, arrangement, link),
            Flow::Message(message) => message_forms(drawing, arrangement, message),
        };
        routes.scene.limit_steps(graph.step_limit());
        routes.draw(drawing, edge, forms.unwrap_or_default());
        if routes.cost > limit {
            break;
        }
    }
    Some(routes)
}

impl RoughRoutes {
    fn draw(&mut self, drawing: &mut Drawing, edge: EdgeId, mut forms: Vec<Form>) {
        for (cost, points) in &mut forms {
            simplify(points);
            *cost += BEND * points.len().saturating_sub(2) as f64
                + LENGTH * segments(points).map(Segment::length).sum::<f64>();
        }
        forms.sort_by(|a, b| a.0.total_cmp(&b.0));
        // The total cost of the best form so far, the part of it that is for what it meets, and its waypoints.
        let mut best: Option<(f64, f64, Vec<Point>)> = None;
        for (plain, points) in forms {
            if best.as_ref().is_some_and(|best| best.0 <= plain) {
                break;
            }
            let penalty =
                self.scene.forecast(drawing, edge, &points, best.as_ref().map_or(f64::MAX, |best| best.0 - plain));
            if best.as_ref().is_none_or(|best| plain + penalty < best.0) {
                best = Some((plain + penalty, penalty, points));
            }
        }
        let (cost, penalty, points) = best.unwrap_or((NO_PLAIN_FORM, NO_PLAIN_FORM, Vec::new()));
        self.cost += cost;
        self.is_clean &= penalty == 0.0;
        self.scene.set_waypoints(drawing, edge, points);
    }
}
