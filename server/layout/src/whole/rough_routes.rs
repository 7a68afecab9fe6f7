//! Draws each flow in the best of the few plain forms that a person would try. This is quick
//! enough to judge a plan by, and most flows need nothing better.

use super::arrange::Arrangement;
use super::graph::Message;
use crate::geometry::{segments, simplify};
use crate::scene::{BEND, HOOK};
use crate::{Content, Drawing, EdgeId, Point, Rect, Scene, Segment, ShapeId, ShapeKind, Side, sizes};

/// What a flow is guessed to cost if no plain form fits it.
const NO_PLAIN_FORM: f64 = 700.0;
/// The penalties for meeting a task at its top or bottom, and off the middle of a side.
const UNUSUAL_SIDE: f64 = 60.0;
const OFF_CENTRE: f64 = 40.0;
/// Length counts for little beside bends and crossings.
const LENGTH: f64 = 0.15;

pub(super) struct RoughRoutes {
    pub(super) scene: Scene,
    pub(super) cost: f64,
    /// Whether every flow is clear.
    pub(super) is_clean: bool,
}

/// A penalty, and the waypoints of one way to draw a flow.
type Form = (f64, Vec<Point>);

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
        let in_row =
            arrangement.headed[index].is_none() && arrangement.chain_of[link.from] == arrangement.chain_of[link.to];
        let waypoints = &mut drawing[link.edge].waypoints;
        waypoints.clear();
        if in_row {
            waypoints.extend([from.port(Side::Right), to.port(Side::Left)]);
            content.edges.push(link.edge);
            cost += LENGTH * (to.x - from.right());
        } else {
            let class = if link.event.is_some() { 0 } else { 2 + usize::from(arrangement.track(index).is_some()) };
            pending.push((class, from.centre().manhattan(to.centre()) as i64, link.edge, Ok(index)));
        }
    }
    for message in &graph.messages {
        let [from, to] = message.shapes.map(|shape| drawing[shape].bounds.unwrap_or_default());
        let is_free = message.shapes.iter().any(|&shape| drawing[shape].kind == ShapeKind::Pool);
        drawing[message.edge].waypoints.clear();
        pending.push((
            1,
            if is_free { 1 } else { (from.centre().x - to.centre().x).abs() as i64 },
            message.edge,
            Err(message),
        ));
    }
    pending.sort_unstable_by_key(|&(class, length, edge, _)| (class, length, edge));
    let mut routes = RoughRoutes { scene: Scene::of(drawing, graph.plane, &content), cost, is_clean: true };
    for (_, _, edge, flow) in pending {
        let forms = match flow {
            Ok(link) => link_forms(drawing, arrangement, link),
            Err(message) => message_forms(drawing, arrangement, message),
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

/// The shape at one end of a flow, and the points where the flow may meet it.
#[derive(Clone, Copy)]
struct FlowEnd {
    bounds: Rect,
    kind: ShapeKind,
    /// The only side that a boundary event may be left by.
    side: Option<Side>,
    /// The penalty for meeting the shape at its top or bottom.
    unusual: f64,
}

impl FlowEnd {
    fn of(drawing: &Drawing, shape: ShapeId) -> Option<Self> {
        let bounds = drawing[shape].bounds?;
        let host = drawing[shape].host.and_then(|host| drawing[host].bounds);
        let side = host.map(|host| if bounds.centre().y < host.centre().y { Side::Top } else { Side::Bottom });
        Some(Self { bounds, kind: drawing[shape].kind, side, unusual: if side.is_some() { 0.0 } else { UNUSUAL_SIDE } })
    }

    fn is_box(self) -> bool {
        self.kind.is_activity() || self.kind == ShapeKind::Pool
    }

    /// The points on the top or bottom from which a line can reach `y`, each with its penalty. Those nearer `x` cost
    /// less.
    fn towards(self, x: f64, y: f64) -> impl Iterator<Item = (f64, Point)> + Clone {
        let side = if y < self.bounds.centre().y { Side::Top } else { Side::Bottom };
        let middle = self.bounds.port(side);
        let is_open = self.side.is_none_or(|only| only == side)
            && (y - self.bounds.centre().y).abs() >= self.bounds.height / 2.0 + 15.0;
        let step = 25.0_f64.copysign(x - middle.x);
        let offsets = [(0.0, 0.0), (OFF_CENTRE, step), (OFF_CENTRE + 10.0, -step)];
        let count = if !is_open {
            0
        } else if self.is_box() {
            3
        } else {
            1
        };
        offsets
            .into_iter()
            .take(count)
            .map(move |(cost, offset)| (self.unusual + cost, Point::new(middle.x + offset, middle.y)))
    }

    /// The point on the left or right from which a line can reach `x`.
    fn sideways(self, x: f64) -> Option<Point> {
        let centre = self.bounds.centre().x;
        let is_open = self.side.is_none() && (x - centre).abs() >= self.bounds.width / 2.0 + 15.0;
        is_open.then(|| self.bounds.port(if x < centre { Side::Left } else { Side::Right }))
    }

    /// Whether a vertical line can dock at `x`.
    fn takes(self, x: f64) -> bool {
        x == self.bounds.centre().x || (self.is_box() && self.bounds.x + 12.0 <= x && x <= self.bounds.right() - 12.0)
    }
}

fn link_forms(drawing: &Drawing, arrangement: &Arrangement<'_>, index: usize) -> Option<Vec<Form>> {
    let (nodes, link) = (&arrangement.graph.nodes, &arrangement.graph.links[index]);
    let (source, target) = drawing[link.edge].shapes()?;
    let (mut from, mut to) = (FlowEnd::of(drawing, source)?, FlowEnd::of(drawing, target)?);
    // The top and bottom of a gateway are kept for the branches that it splits or joins. Its single flow on the other
    // side pays for using them.
    let at_gateway = |own: usize, others: usize| if own > 1 || others <= 1 { 0.0 } else { BEND + UNUSUAL_SIDE };
    if from.kind == ShapeKind::Gateway {
        from.unusual = at_gateway(nodes[link.from].outs.len(), nodes[link.from].ins.len());
    }
    // The middle of an expanded sub-process is far from where its content starts and ends.
    for (dock, shape) in [(&mut from, source), (&mut to, target)] {
        dock.unusual += if drawing[shape].is_open() && !link.back { BEND } else { 0.0 };
    }
    if to.kind == ShapeKind::Gateway {
        to.unusual = at_gateway(nodes[link.to].ins.len(), nodes[link.to].outs.len());
    }
    let (start, end) = (from.bounds.centre(), to.bounds.centre());
    // Only a node on the way back of a loop is entered from the right and left to the left.
    let against =
        |backwards: bool, node: usize| if backwards && !arrangement.returning[node] { 3.0 * BEND } else { 0.0 };
    let mut forms = Vec::new();
    for (cost, exit) in from.towards(end.x, end.y) {
        let facing = to.towards(start.x, start.y).filter(|(_, entry)| entry.x == exit.x);
        forms.extend(facing.map(|(entry_cost, entry)| (cost + entry_cost, vec![exit, entry])));
        forms.extend(
            to.sideways(exit.x).map(|entry| {
                (cost + against(entry.x > end.x, link.to), vec![exit, Point::new(exit.x, entry.y), entry])
            }),
        );
    }
    for (cost, entry) in to.towards(start.x, start.y) {
        forms.extend(from.sideways(entry.x).map(|exit| {
            (cost + 1.0 + against(exit.x < start.x, link.from), vec![exit, Point::new(entry.x, exit.y), entry])
        }));
    }
    if from.side.is_none() && to.bounds.x - from.bounds.right() >= sizes::GAP {
        let (exit, entry) = (from.bounds.port(Side::Right), to.bounds.port(Side::Left));
        let turns = [entry.x - 30.0, exit.x + 30.0, entry.x - HOOK];
        forms.extend(turns.map(|x| (0.0, vec![exit, Point::new(x, exit.y), Point::new(x, entry.y), entry])));
    }
    let Some(y) = arrangement.track(index) else { return Some(forms) };
    for (exit_cost, exit) in from.towards(end.x, y) {
        let entry = to.bounds.port(Side::Left);
        let hook = entry.x - HOOK;
        forms.push((
            exit_cost + UNUSUAL_SIDE,
            vec![exit, Point::new(exit.x, y), Point::new(hook, y), Point::new(hook, entry.y), entry],
        ));
        for (entry_cost, entry) in to.towards(start.x, y).filter(|(_, entry)| (entry.x - exit.x).abs() >= 40.0) {
            forms.push((exit_cost + entry_cost, vec![exit, Point::new(exit.x, y), Point::new(entry.x, y), entry]));
        }
    }
    Some(forms)
}

fn message_forms(drawing: &Drawing, arrangement: &Arrangement<'_>, message: &Message) -> Option<Vec<Form>> {
    let (from, to) = (FlowEnd::of(drawing, message.shapes[0])?, FlowEnd::of(drawing, message.shapes[1])?);
    let [own, other] =
        Some(message.bands).filter(|bands| bands[0] != bands[1])?.map(|band| arrangement.frames[band].bounds);
    let side = if own.y < other.y { Side::Bottom } else { Side::Top };
    let (exit, entry) = (from.bounds.port(side), to.bounds.port(side.opposite()));
    let lead = if from.bounds.width <= to.bounds.width { from } else { to };
    let between_pools = lead.kind == ShapeKind::Pool;
    let offsets: &[f64] =
        if between_pools { &[0.0, 110.0, -110.0, 220.0, -220.0] } else { &[0.0, -25.0, 25.0, -38.0, 38.0] };
    let straight = offsets
        .iter()
        .map(|offset| (offset.abs(), lead.bounds.centre().x + offset))
        .filter(|&(_, x)| from.takes(x) && to.takes(x));
    let mut forms: Vec<Form> =
        straight.map(|(cost, x)| (cost, vec![Point::new(x, exit.y), Point::new(x, entry.y)])).collect();
    if !forms.is_empty() && (forms.len() > 1 || from.kind == ShapeKind::Pool || to.kind == ShapeKind::Pool) {
        return Some(forms);
    }
    let mut gaps = vec![
        own.port(side).towards(side, sizes::POOL_GAP / 2.0).y,
        other.port(side.opposite()).towards(side, -sizes::POOL_GAP / 2.0).y,
    ];
    gaps.dedup();
    for y in gaps {
        let exits = from.towards(entry.x, y).take(2);
        for ((exit_cost, exit), (entry_cost, entry)) in
            exits.flat_map(|exit| to.towards(exit.1.x, y).take(2).map(move |entry| (exit, entry)))
        {
            let turn = |track: f64| vec![exit, Point::new(exit.x, y + track), Point::new(entry.x, y + track), entry];
            let cost = (exit_cost + entry_cost - 2.0 * UNUSUAL_SIDE).max(0.0);
            forms.extend([0.0_f64, -20.0, 20.0].map(|track| (cost + track.abs(), turn(track))));
        }
    }
    Some(forms)
}
