//! The few plain ways to draw a flow: straight, with one bend or two, or along a track.

use super::arrange::Arrangement;
use super::graph::{Link, Message, Node};
use crate::scene::{BEND, HOOK};
use crate::{Drawing, Point, Rect, ShapeId, ShapeKind, Side, sizes};

/// The penalties for meeting a task at its top or bottom, and off the middle of a side.
const UNUSUAL_SIDE: f64 = 60.0;
const OFF_CENTRE: f64 = 40.0;
/// How far a line must run from a shape before it may bend.
const LEAST_STUB: f64 = 15.0;

/// A penalty, and the waypoints of one way to draw a flow.
pub(super) type Form = (f64, Vec<Point>);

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
        let is_reachable = self.side.is_none_or(|only| only == side)
            && (y - self.bounds.centre().y).abs() >= self.bounds.height / 2.0 + LEAST_STUB;
        let step = 25.0_f64.copysign(x - middle.x);
        let offsets = [(0.0, 0.0), (OFF_CENTRE, step), (OFF_CENTRE + 10.0, -step)];
        let count = if !is_reachable {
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
        let is_reachable = self.side.is_none() && (x - centre).abs() >= self.bounds.width / 2.0 + LEAST_STUB;
        is_reachable.then(|| self.bounds.port(if x < centre { Side::Left } else { Side::Right }))
    }

    /// Whether a vertical line can dock at `x`.
    fn takes(self, x: f64) -> bool {
        x == self.bounds.centre().x || (self.is_box() && self.bounds.x + 12.0 <= x && x <= self.bounds.right() - 12.0)
    }
}

fn ends_of_link(drawing: &Drawing, nodes: &[Node], link: &Link) -> Option<(FlowEnd, FlowEnd)> {
    let (source, target) = drawing[link.edge].shapes()?;
    let (mut from, mut to) = (FlowEnd::of(drawing, source)?, FlowEnd::of(drawing, target)?);
    // The top and bottom of a gateway are kept for the branches that it splits or joins. Its single flow on the other
    // side pays for using them.
    let at_gateway = |own: usize, others: usize| if own > 1 || others <= 1 { 0.0 } else { BEND + UNUSUAL_SIDE };
    if from.kind == ShapeKind::Gateway {
        from.unusual = at_gateway(nodes[link.from].outs.len(), nodes[link.from].ins.len());
    }
    // The middle of an expanded sub-process is far from where its content starts and ends.
    for (end, shape) in [(&mut from, source), (&mut to, target)] {
        end.unusual += if drawing[shape].is_open() && !link.back { BEND } else { 0.0 };
    }
    if to.kind == ShapeKind::Gateway {
        to.unusual = at_gateway(nodes[link.to].ins.len(), nodes[link.to].outs.len());
    }
    Some((from, to))
}

pub(super) fn link_forms(drawing: &Drawing, arrangement: &Arrangement<'_>, index: usize) -> Option<Vec<Form>> {
    let link = &arrangement.graph.links[index];
    let (from, to) = ends_of_link(drawing, &arrangement.graph.nodes, link)?;
    let (start, end) = (from.bounds.centre(), to.bounds.centre());
    // Only a node on the way back of a loop is entered from the right and left to the left.
    let backwards_cost =
        |backwards: bool, node: usize| if backwards && !arrangement.returning[node] { 3.0 * BEND } else { 0.0 };
    let mut forms = Vec::new();
    for (cost, exit) in from.towards(end.x, end.y) {
        let facing = to.towards(start.x, start.y).filter(|(_, entry)| entry.x == exit.x);
        forms.extend(facing.map(|(entry_cost, entry)| (cost + entry_cost, vec![exit, entry])));
        forms.extend(to.sideways(exit.x).map(|entry| {
            (cost + backwards_cost(entry.x > end.x, link.to), vec![exit, Point::new(exit.x, entry.y), entry])
        }));
    }
    for (cost, entry) in to.towards(start.x, start.y) {
        forms.extend(from.sideways(entry.x).map(|exit| {
            (cost + 1.0 + backwards_cost(exit.x < start.x, link.from), vec![exit, Point::new(entry.x, exit.y), entry])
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

pub(super) fn message_forms(drawing: &Drawing, arrangement: &Arrangement<'_>, message: &Message) -> Option<Vec<Form>> {
    let (from, to) = (FlowEnd::of(drawing, message.shapes[0])?, FlowEnd::of(drawing, message.shapes[1])?);
    let [own, other] =
        Some(message.bands).filter(|bands| bands[0] != bands[1])?.map(|band| arrangement.frames[band].bounds);
    let side = if own.y < other.y { Side::Bottom } else { Side::Top };
    let (exit, entry) = (from.bounds.port(side), to.bounds.port(side.opposite()));
    let narrower = if from.bounds.width <= to.bounds.width { from } else { to };
    let between_pools = narrower.kind == ShapeKind::Pool;
    let offsets: &[f64] =
        if between_pools { &[0.0, 110.0, -110.0, 220.0, -220.0] } else { &[0.0, -25.0, 25.0, -38.0, 38.0] };
    let straight = offsets
        .iter()
        .map(|offset| (offset.abs(), narrower.bounds.centre().x + offset))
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
