//! The lines that a route may take, priced, and the A* search over them.
//!
//! A best orthogonal route needs only the lines through its ports and those just beside obstacles.

use std::cmp::Reverse;
use std::collections::BinaryHeap;
use std::ops::Range;

use super::Scene;
use super::hazards::{BEND, CLEARANCE, Hazard, RoutedEdge, Zone, beside};
use super::ports::Port;
use super::router::Route;
use crate::geometry::simplify;
use crate::{Point, Rect, Segment, Side};

/// A grid that would have more nodes than this leaves out lines and labels, and so avoids only shapes.
const DETAIL_LIMIT: usize = 200_000;
/// A grid that still has more nodes than this is not searched.
const NODE_LIMIT: usize = 1_500_000;
const NO_STATE: u32 = u32::MAX;

/// The cost of entering, and of each pixel in, every set of zones.
static PRICES: [(f32, f32); 256] = {
    let mut prices = [(0.0, 0.0); 256];
    let mut zones = 1_usize;
    while zones < prices.len() {
        let (rest, (entry, pixel)) = (prices[zones & (zones - 1)], Zone::ALL[zones.trailing_zeros() as usize].cost());
        prices[zones] = (rest.0 + entry as f32, rest.1 + pixel as f32);
        zones += 1;
    }
    prices
};

pub(super) struct Grid {
    /// The x of every column, and the y of every row.
    lines: [Vec<f64>; 2],
    /// For each node, its link to the right and its link down.
    links: Vec<[Link; 2]>,
}

#[derive(Clone, Copy, Default)]
struct Link {
    zones: u8,
    crossings: u16,
}

/// A node, and the direction that the route has there.
#[derive(Clone, Copy)]
struct Visit {
    cost: f32,
    previous: u32,
    /// The zones of the link that led here, which cost nothing to stay in.
    zones: u8,
}

impl Grid {
    pub(super) fn new(
        scene: &Scene,
        routed: &RoutedEdge<'_>,
        area: Rect,
        exits: &[Port],
        entries: &[Port],
    ) -> Option<Self> {
        let mut hazards = Vec::new();
        routed.hazards(scene, area.grown(2.0 * CLEARANCE), |hazard| hazards.push(hazard));
        let ports = exits.iter().chain(entries).filter(|port| area.contains(port.stub()));
        let mut lines = lines(area, &hazards, ports.clone());
        if lines[0].len().saturating_mul(lines[1].len()) > DETAIL_LIMIT {
            hazards.retain(|hazard| !matches!(hazard, Hazard::Line(..) | Hazard::Area(Zone::Text, _)));
            lines = self::lines(area, &hazards, ports);
        }
        let nodes = lines[0].len().checked_mul(lines[1].len()).filter(|&nodes| nodes <= NODE_LIMIT)?;
        let mut grid = Self { lines, links: vec![Default::default(); nodes] };
        for hazard in hazards {
            grid.price(hazard, routed);
        }
        for &(zone, inner) in routed.confines.iter().flatten() {
            let outer = area.union(inner).grown(1.0);
            let (left, top) = (Rect { width: inner.x - outer.x, ..outer }, Rect { height: inner.y - outer.y, ..outer });
            let right = Rect { x: inner.right(), width: outer.right() - inner.right(), ..outer };
            let bottom = Rect { y: inner.bottom(), height: outer.bottom() - inner.bottom(), ..outer };
            [left, top, right, bottom].into_iter().for_each(|strip| grid.mark_area(zone, strip));
        }
        Some(grid)
    }

    fn price(&mut self, hazard: Hazard, routed: &RoutedEdge<'_>) {
        match hazard {
            Hazard::Solid(bounds) => {
                self.mark_area(Zone::Shape, if routed.ends.contains(&bounds) { bounds } else { bounds.grown(3.0) });
                self.mark_area(Zone::Near, bounds.grown(CLEARANCE - 1.0));
                self.mark_area(Zone::Close, bounds.grown(2.0 * CLEARANCE - 1.0));
            }
            Hazard::Area(zone, area) => self.mark_area(zone, area),
            Hazard::Border(line) => self.mark_beside(line),
            Hazard::Line(line, cost) => {
                self.mark_beside(line);
                self.mark_crossings(0, line, cost);
                self.mark_crossings(1, Segment::new(line.from.transposed(), line.to.transposed()), cost);
            }
        }
    }

    fn mark_area(&mut self, zone: Zone, area: Rect) {
        self.mark(0, zone, area);
        self.mark(1, zone, area.transposed());
    }

    fn mark_beside(&mut self, line: Segment) {
        if line.is_horizontal() {
            self.mark(0, Zone::Overlap, beside(line));
        } else if line.is_vertical() {
            self.mark(1, Zone::Overlap, beside(line).transposed());
        }
    }

    /// Marks the links along `axis` that enter `area`, whose x is on that axis.
    fn mark(&mut self, axis: usize, zone: Zone, area: Rect) {
        let along = between(&self.lines[axis], area.x, area.right());
        for across in between(&self.lines[1 - axis], area.y, area.bottom()) {
            for along in along.start.saturating_sub(1)..along.end {
                self.link(axis, along, across).zones |= zone.bit();
            }
        }
    }

    fn mark_crossings(&mut self, axis: usize, line: Segment, cost: f64) {
        if line.is_horizontal() {
            return;
        }
        let bounds = line.bounds();
        for across in between(&self.lines[1 - axis], bounds.y - 1.0, bounds.bottom() + 1.0) {
            let place =
                line.at(((self.lines[1 - axis][across] - line.from.y) / (line.to.y - line.from.y)).clamp(0.0, 1.0)).x;
            if let Some(along) = self.lines[axis].partition_point(|&at| at < place).checked_sub(1) {
                let link = self.link(axis, along, across);
                link.crossings = link.crossings.saturating_add(cost as u16);
            }
        }
    }

    fn link(&mut self, axis: usize, along: usize, across: usize) -> &mut Link {
        let (column, row) = if axis == 0 { (along, across) } else { (across, along) };
        &mut self.links[row * self.lines[0].len() + column][axis]
    }

    fn node_at(&self, point: Point) -> Option<usize> {
        let find = |lines: &[f64], at: f64| {
            Some(lines.partition_point(|&line| line < at)).filter(|&index| lines.get(index) == Some(&at))
        };
        Some(find(&self.lines[1], point.y)? * self.lines[0].len() + find(&self.lines[0], point.x)?)
    }

    fn point(&self, node: usize) -> Point {
        let columns = self.lines[0].len();
        Point::new(self.lines[0][node % columns], self.lines[1][node / columns])
    }

    /// The neighbour of a node, the link to it and its length.
    fn step(&self, node: usize, side: Side) -> Option<(usize, Link, f32)> {
        let [xs, ys] = &self.lines;
        let (column, row) = (node % xs.len(), node / xs.len());
        let (next, length) = match side {
            Side::Right => (node + 1, xs.get(column + 1)? - xs[column]),
            Side::Bottom => (node + xs.len(), ys.get(row + 1)? - ys[row]),
            Side::Left => (node.checked_sub(1)?, xs[column] - xs[column.checked_sub(1)?]),
            Side::Top => (node.checked_sub(xs.len())?, ys[row] - ys[row.checked_sub(1)?]),
        };
        Some((next, self.links[node.min(next)][usize::from(!side.faces_sideways())], length as f32))
    }

    /// The node of a port's stub, and the visit that arrives there from the port.
    fn dock(&self, port: Port) -> Option<(usize, Visit)> {
        let (mut node, stub) = (self.node_at(port.point)?, self.node_at(port.stub())?);
        let mut visit = Visit { cost: port.cost as f32, previous: NO_STATE, zones: 0 };
        while node != stub {
            let (next, mut link, length) = self.step(node, port.side)?;
            link.zones &= !(Zone::Near.bit() | Zone::Close.bit());
            visit = Visit { cost: visit.cost + link.cost(length, visit.zones), zones: link.zones, ..visit };
            node = next;
        }
        Some((stub, visit))
    }

    pub(super) fn search(&self, exits: &[Port], entries: &[Port]) -> Option<Route> {
        let goals: Vec<_> =
            entries.iter().filter_map(|&port| self.dock(port).map(|(node, visit)| (node, visit.cost, port))).collect();
        let goal_area = Rect::around(goals.iter().map(|goal| Rect::at(goal.2.stub())))?;
        let cheapest_goal = goals.iter().map(|goal| goal.1).fold(f32::INFINITY, f32::min);
        let estimate = |node: usize, heading: Side| {
            let point = self.point(node);
            let way = goal_area.clamp(point) - point;
            let (ahead, aside) = if heading.faces_sideways() { (way.x, way.y) } else { (way.y, way.x) };
            let behind = if matches!(heading, Side::Right | Side::Bottom) { ahead < 0.0 } else { ahead > 0.0 };
            let bends = if behind || aside != 0.0 { BEND } else { 0.0 };
            (ahead.abs() + aside.abs() + bends) as f32 + cheapest_goal
        };
        let mut visits = vec![Visit { cost: f32::INFINITY, previous: NO_STATE, zones: 0 }; self.links.len() * 4];
        let mut queue = BinaryHeap::new();
        let offer = |visits: &mut [Visit], queue: &mut BinaryHeap<_>, node: usize, heading: Side, visit: Visit| {
            let state = node * 4 + heading as usize;
            if visit.cost < visits[state].cost {
                visits[state] = visit;
                // The bits of a positive float sort as it does.
                queue.push(Reverse(u64::from((visit.cost + estimate(node, heading)).to_bits()) << 32 | state as u64));
            }
        };
        for &port in exits {
            self.dock(port)
                .into_iter()
                .for_each(|(node, visit)| offer(&mut visits, &mut queue, node, port.side, visit));
        }
        let mut best: Option<(f32, usize, Port)> = None;
        let mut done = vec![false; visits.len()];
        let mut steps = self.links.len() / 16;
        while let Some(Reverse(key)) = queue.pop() {
            let (bound, state) = (f32::from_bits((key >> 32) as u32), key as u32 as usize);
            if best.is_some_and(|best| best.0 <= bound) {
                break;
            }
            if std::mem::replace(&mut done[state], true) {
                continue;
            }
            steps += 1;
            let (node, heading, visit) = (state / 4, Side::ALL[state % 4], visits[state]);
            let turn = |side: Side| if side == heading { 0.0 } else { BEND as f32 };
            for &(_, cost, port) in goals.iter().filter(|goal| goal.0 == node && goal.2.side != heading) {
                let total = visit.cost + turn(port.side.opposite()) + cost;
                if best.is_none_or(|best| total < best.0) {
                    best = Some((total, state, port));
                }
            }
            for side in Side::ALL.into_iter().filter(|&side| side != heading.opposite()) {
                let Some((next, link, length)) = self.step(node, side) else { continue };
                let cost = visit.cost + turn(side) + link.cost(length, visit.zones);
                offer(&mut visits, &mut queue, next, side, Visit { cost, previous: state as u32, zones: link.zones });
            }
        }
        let (cost, state, entry) = best?;
        Some(Route { points: self.trace(&visits, state, exits, entry), cost: cost.into(), steps })
    }

    fn trace(&self, visits: &[Visit], mut state: usize, exits: &[Port], entry: Port) -> Vec<Point> {
        let mut points = vec![entry.point, self.point(state / 4)];
        while visits[state].previous != NO_STATE {
            state = visits[state].previous as usize;
            points.push(self.point(state / 4));
        }
        let exit = exits.iter().find(|port| port.side == Side::ALL[state % 4] && port.stub() == self.point(state / 4));
        points.extend(exit.map(|port| port.point));
        points.reverse();
        simplify(&mut points);
        points
    }
}

impl Link {
    /// The cost of taking the link, for a route that is already in `zones`.
    fn cost(self, length: f32, zones: u8) -> f32 {
        let entering = PRICES[usize::from(self.zones & !zones)].0;
        entering + length * (1.0 + PRICES[usize::from(self.zones)].1) + f32::from(self.crossings)
    }
}

/// The positions of the lines strictly between two values.
fn between(lines: &[f64], low: f64, high: f64) -> Range<usize> {
    lines.partition_point(|&line| line <= low)..lines.partition_point(|&line| line < high)
}

fn lines<'a>(area: Rect, hazards: &[Hazard], ports: impl Iterator<Item = &'a Port> + Clone) -> [Vec<f64>; 2] {
    [0, 1].map(|axis| {
        let flat = |rect: Rect| if axis == 0 { rect } else { rect.transposed() };
        let area = flat(area);
        let mut lines = vec![area.x.round(), area.right().round()];
        let mut beside = |rect: Rect, distance: f64| {
            let sides = [(rect.x - distance).round(), (rect.right() + distance).round()];
            lines.extend(sides.into_iter().filter(|&line| area.x < line && line < area.right()));
        };
        for &hazard in hazards {
            match hazard {
                Hazard::Solid(bounds) => {
                    [CLEARANCE, 2.0 * CLEARANCE].into_iter().for_each(|distance| beside(flat(bounds), distance))
                }
                Hazard::Area(Zone::Text, bounds) => beside(flat(bounds), 3.0),
                Hazard::Line(line, _) | Hazard::Border(line) if flat(line.bounds()).width == 0.0 => {
                    beside(flat(line.bounds()), CLEARANCE)
                }
                Hazard::Area(..) | Hazard::Line(..) | Hazard::Border(_) => {}
            }
        }
        lines.extend(ports.clone().flat_map(|port| [port.point, port.stub()]).map(|point| flat(Rect::at(point)).x));
        lines.sort_unstable_by(f64::total_cmp);
        lines.dedup();
        lines
    })
}
