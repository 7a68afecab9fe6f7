//! Where a flow node goes, by how it is wired: into a line, on in a row, onto a branch, or by itself.

use std::collections::{BTreeMap, VecDeque};

use itertools::Itertools;
use rustc_hash::FxHashSet;

use super::axis::{Axis, greatest, least, lowest_by};
use super::canvas::Canvas;
use super::change::OldLines;
use super::lifted::Lifted;
use super::lines::wish_of;
use super::room::LEAST_GAP;
use super::spots::{ROW_MARGIN, Spot, SpotFinder, Spots, TIGHT_GAP};
use crate::geometry::segments;
use crate::sizes::{self, PADDING};
use crate::{EdgeId, Point, Rect, Segment, ShapeId, ShapeKind, Side, labels};

/// How many undrawn nodes the search for a drawn successor may pass.
const LOOKAHEAD: usize = 64;

/// A drawn predecessor of the node that is being placed.
#[derive(Clone, Copy)]
struct Anchor {
    shape: ShapeId,
    bounds: Rect,
    /// The length that the flow from it needs for its label.
    lead: f64,
}

impl Canvas {
    /// A new shape of the size that its kind has on this plane.
    pub(crate) fn new_shape(&self, shape: ShapeId) -> Lifted {
        let record = &self[shape];
        let usual = self.conventions().size(record.kind).filter(|_| !self.setting.keep_sizes);
        let mut size = usual.map_or_else(|| sizes::standard(record.kind, &record.name), |it| self.turned_size(it));
        if record.is_open() {
            let is_empty = !self.shapes.iter().any(|other| other.parent == Some(shape));
            size = if is_empty { sizes::EMPTY_SUB_PROCESS } else { sizes::SMALLEST_SUB_PROCESS };
        } else if record.kind.is_activity() && !self.setting.keep_sizes {
            size = sizes::fitting(&record.name, size, self.is_crowded(shape));
        }
        Lifted::of_new(shape, Rect::centred(Point::default(), self.turned_size(size)))
    }

    /// Whether a marker or boundary event takes room from an activity's name.
    pub(crate) fn is_crowded(&self, shape: ShapeId) -> bool {
        let record = &self[shape];
        let has_marker = record.marked || record.kind != ShapeKind::Task;
        has_marker || self.links().boundary_events(shape).next().is_some()
    }

    /// Finds a place for any shape. `frame` is where to put data or a note that is tied to nothing.
    pub(crate) fn place(&mut self, shape: ShapeId, lifted: &Lifted, old_lines: &OldLines, frame: Option<ShapeId>) {
        if self[shape].host.is_some_and(|host| self.at(host).is_some()) {
            self.place_boundary_event(shape, lifted, &[Side::Bottom, Side::Top]);
        } else if self[shape].kind.is_flow_node() {
            self.keeping_pool_margin(self[shape].pool, |canvas| canvas.place_node(shape, lifted, old_lines));
            self.grow_groups_around(shape);
        } else {
            self.place_artifact(shape, lifted, frame);
        }
    }

    /// Places lifted nodes as if they were new.
    pub(crate) fn place_anew(&mut self, all_lifted: &[(ShapeId, Lifted)]) {
        let all_lifted: BTreeMap<_, _> = all_lifted.iter().map(|(node, lifted)| (*node, lifted)).collect();
        for node in super::order::of_placing(self, self.links(), &all_lifted.keys().copied().collect()) {
            self.place(node, all_lifted[&node], &OldLines::default(), None);
        }
    }

    fn place_node(&mut self, node: ShapeId, lifted: &Lifted, old_lines: &OldLines) {
        let mut finder = SpotFinder::new(self, node, lifted);
        let successor = self.next_drawn(node);
        let anchors: Vec<_> =
            self.links().incoming(self, node).filter_map(|(flow, from)| self.anchor(flow, from)).collect();
        let spots = match (lowest_by(anchors.iter().copied(), |anchor| -anchor.bounds.right()), successor) {
            (Some(anchor), _) => {
                let old_line = old_lines.between(self, anchor.shape, successor.map(|(shape, _)| shape));
                finder.successor =
                    successor.filter(|(_, to)| to.centre().x > anchor.bounds.centre().x + 5.0).map(|(_, to)| {
                        let enters_sideways =
                            old_line.as_deref().and_then(|it| wish_of(it).entry).is_none_or(Side::faces_sideways);
                        (if enters_sideways { to.x } else { to.centre().x }, to)
                    });
                let usual = match (old_line, successor) {
                    (Some(line), Some(successor)) if anchors.len() == 1 => finder.splice(anchor, &line, successor),
                    _ if anchors.len() > 1 => finder.join(anchor, &anchors),
                    (_, Some((_, to))) if to.right() < anchor.bounds.x => finder.loop_back(anchor),
                    _ => finder.follow(anchor),
                };
                let sources: Vec<_> = anchors.iter().map(|anchor| (anchor.shape, anchor.bounds)).collect();
                successor.into_iter().fold(usual, |usual, (_, to)| finder.on_way_back(&sources, to, usual))
            }
            (None, Some((successor, bounds))) => finder.lead_in(successor, bounds),
            (None, None) => finder.alone(),
        };
        let below = finder.below;
        self.put_on_best_spot(lifted, below, spots);
    }

    /// Moves a node into the lane that lists it, in the same column.
    pub(crate) fn change_lane(&mut self, node: ShapeId) {
        let Some(old) = self.at(node) else { return };
        let lifted = self.lift(&[node]);
        let finder = SpotFinder::new(self, node, &lifted);
        let mut spots = finder.in_own_lane(old.x, old.centre().y);
        // The column is kept to the fraction.
        spots.iter_mut().filter(|(_, spot)| spot.column.is_none()).for_each(|(_, spot)| spot.rect.x = old.x);
        spots.push((1000.0, finder.spot(old, finder.region(old.centre().y))));
        let below = finder.below;
        self.put_on_best_spot(&lifted, below, spots);
    }

    fn anchor(&self, flow: EdgeId, shape: ShapeId) -> Option<Anchor> {
        let name = labels::has_outside(self, flow.into()).then(|| labels::outside_size(&self[flow].name));
        let lead = name.map_or(0.0, |size| self.turned_size(size).width + LEAST_GAP);
        Some(Anchor { shape, bounds: self.at(shape)?, lead })
    }

    /// The nearest drawn node that `node` leads to.
    fn next_drawn(&self, node: ShapeId) -> Option<(ShapeId, Rect)> {
        let (mut seen, mut open) = (FxHashSet::from_iter([node]), VecDeque::from([node]));
        while let Some(from) = open.pop_front().filter(|_| seen.len() < LOOKAHEAD) {
            let targets = self.links().outgoing(self, from).map(|(_, target)| target);
            if let Some(found) = lowest_by(self.drawn_of(targets.clone()), |(_, bounds)| bounds.x) {
                return Some(found);
            }
            open.extend(targets.filter(|&target| seen.insert(target)));
        }
        None
    }

    /// The sides of a shape at which sequence flows dock.
    fn taken_sides(&self, shape: ShapeId) -> impl Iterator<Item = Side> + '_ {
        let exits = self.links().outgoing(self, shape).filter_map(|(flow, _)| self[flow].waypoints.first());
        let entries = self.links().incoming(self, shape).filter_map(|(flow, _)| self[flow].waypoints.last());
        exits.chain(entries).filter_map(move |&point| Some(self.at(shape)?.nearest_side(point)))
    }
}

impl SpotFinder<'_> {
    /// Spots for a node that takes the place of a line from `anchor` to its successor.
    fn splice(&self, anchor: Anchor, line: &[Point], (successor, to): (ShapeId, Rect)) -> Spots {
        let from = anchor.bounds;
        let mut spots = match to.centre().x - from.centre().x {
            5.0.. => self.on_forward_line(anchor, line, successor, to),
            ..-5.0 => self.on_backward_line(from, line, to),
            _ => Vec::new(),
        };
        let steep = segments(line).filter(|run| !run.heading().faces_sideways());
        let penalty = if spots.is_empty() { 0.0 } else { 320.0 };
        spots.extend(
            lowest_by(steep, |run| -run.length()).and_then(|run| self.on_steep_run(run)).map(|it| (penalty, it)),
        );
        let others = self.follow(anchor).into_iter();
        let is_loop = to.centre().x < from.centre().x;
        let others = others.filter(|(_, spot)| !is_loop || (spot.rect.centre().y - to.centre().y).abs() > 5.0);
        spots.extend(others.map(|(penalty, spot)| (penalty + 300.0, spot)));
        spots
    }

    fn on_forward_line(&self, anchor: Anchor, line: &[Point], successor: ShapeId, to: Rect) -> Spots {
        let (canvas, from) = (self.canvas, anchor.bounds);
        let branches = canvas.links().outgoing(canvas, anchor.shape).count() > 1 || canvas[anchor.shape].host.is_some();
        let is_join = canvas.links().incoming(canvas, successor).count() > 1;
        let is_level = |run: &Segment| run.heading() == Side::Right && run.bounds().height <= 5.0 && run.length() > 0.0;
        let mut runs: Vec<_> =
            segments(line).filter(is_level).map(|run| (run.from.x, run.from.y, run.length())).collect();
        match (branches, is_join) {
            (true, true) => runs.sort_by(|a, b| b.2.total_cmp(&a.2)),
            (true, false) => runs.reverse(),
            (false, _) => {}
        }
        let ends = if branches { [to, from] } else { [from, to] };
        runs.extend(ends.map(|end| (from.right(), end.centre().y, 0.0)));
        let mut spots = Spots::new();
        for (start, y, _) in runs.into_iter().unique_by(|run| (run.1 / 10.0).round() as i64) {
            // A line that docks off the middle of a box still belongs to the row of that box.
            let is_row_of = |end: &Rect| (end.centre().y - y).abs() <= if end.height <= 100.0 { 25.0 } else { 5.0 };
            let row = ends.into_iter().find(is_row_of).map_or(y, |end| end.centre().y);
            if !self.is_at_home(row) {
                continue;
            }
            let behind = Axis::X.widened(from, 0.0, (start + TIGHT_GAP - self.gap() - from.right()).max(0.0));
            let (penalty, spot) = (spots.len() as f64 * 150.0, self.in_row(behind, anchor.lead, row));
            let passes = !ends.iter().any(is_row_of) && !self.is_free(spot.rect.x, row);
            spots.push((penalty + if passes { 200.0 } else { 0.0 }, spot));
            if passes {
                let row = self.free_row(spot.rect.x, 0.0, row, row > from.centre().y);
                spots.push((penalty, self.spot(self.rect(spot.rect.x, row), spot.region)));
            }
        }
        if spots.is_empty() {
            spots = self.in_own_lane(from.right() + self.gap().max(anchor.lead), from.centre().y);
        }
        spots
    }

    /// Spots on the stretch of a loop that runs back, which keeps the node off the row that the loop returns to.
    fn on_backward_line(&self, from: Rect, line: &[Point], to: Rect) -> Spots {
        let runs = segments(line).filter(|run| run.heading() == Side::Left);
        let Some(run) = lowest_by(runs, |run| -run.length()) else { return Vec::new() };
        let (y, width) = (run.middle().y, self.size.width);
        let row = [from, to].into_iter().map(|end| end.centre().y).find(|row| (row - y).abs() <= 5.0).unwrap_or(y);
        if !self.is_at_home(row) {
            return self.in_own_lane(run.middle().x - width / 2.0, row);
        }
        let region = self.region(row);
        let start = Rect::at(Point::new(run.from.x, row));
        let is_in_a_row = row == from.centre().y || row == to.centre().y;
        if is_in_a_row {
            let ahead = if row == from.centre().y { from } else { start };
            return vec![(0.0, self.before(ahead, row))];
        }
        let first = (run.from.x - self.gap() - width).max(run.middle().x - width / 2.0);
        let along = (0..24).map(|step| first - 20.0 * f64::from(step)).take_while(|&left| left >= run.to.x + LEAST_GAP);
        let on_line = along.into_iter().find(|&left| self.is_free(left, row));
        let down = row > to.centre().y;
        let mut spots = Spots::from_iter(on_line.map(|left| (0.0, self.spot(self.rect(left, row), region))));
        spots.push((60.0, self.spot(self.rect(first, self.free_row(first, 0.0, row, down)), region)));
        spots.push((160.0, self.new_row(if self.is_at_home(to.centre().y) { to } else { start }, first, 0.0, down)));
        spots
    }

    /// The spot in the middle of a vertical segment, which is lengthened if it is too short.
    fn on_steep_run(&self, run: Segment) -> Option<Spot> {
        let (bounds, middle) = (run.bounds(), run.middle());
        let region = self.region(middle.y);
        let missing = (self.size.height + 2.0 * TIGHT_GAP + 10.0 - bounds.height).ceil().max(0.0);
        let centre = Point::new(middle.x, (middle.y + missing / 2.0).round());
        let row = (missing > 10.0).then(|| super::sweep::Sweep::new(Axis::Y, middle.y, missing));
        let spot = Spot { rect: Rect::centred(centre, self.size), region, row, column: None, everywhere: false };
        self.is_at_home(middle.y).then_some(spot)
    }

    /// A join goes after its last source, on the row that the flow continues on.
    fn join(&self, last: Anchor, sources: &[Anchor]) -> Spots {
        let rows = self.successor.map(|(_, to)| to).into_iter().chain(sources.iter().map(|source| source.bounds));
        let rows = rows.map(|bounds| bounds.centre().y).filter(|&row| self.is_at_home(row)).take(3).enumerate();
        let mut spots: Spots =
            rows.map(|(rank, row)| (rank as f64 * 250.0, self.in_row(last.bounds, 0.0, row))).collect();
        spots.extend(self.follow(last).into_iter().map(|(penalty, spot)| (penalty + 400.0, spot)));
        spots
    }

    /// Spots after a node: on in its row if that is not taken, else on a branch.
    fn follow(&self, anchor: Anchor) -> Spots {
        let (canvas, from) = (self.canvas, anchor.bounds);
        let row = from.centre().y;
        if let Some(host) = canvas[anchor.shape].host.and_then(|host| canvas.at(host)) {
            return self.handle(anchor, host);
        }
        let siblings = canvas.links().outgoing(canvas, anchor.shape).map(|(_, target)| target);
        let siblings: Vec<_> = canvas.drawn_of(siblings).map(|(_, bounds)| bounds).collect();
        let nearest = lowest_by(siblings.iter().filter(|it| it.x >= from.right() + LEAST_GAP), |it| it.x);
        let column = nearest
            .filter(|it| it.x <= from.right() + 200.0)
            .map(|it| it.x + (it.width.min(100.0) - self.size.width) / 2.0);
        let least_left = from.centre().x + anchor.lead.max(TIGHT_GAP + 10.0);
        let left = column.unwrap_or(from.right() + self.gap()).max(least_left);
        if !self.is_at_home(row) {
            return self.in_own_lane(left, row);
        }
        let mut spots = Spots::new();
        if !canvas.taken_sides(anchor.shape).contains(&Side::Right) {
            spots.push((0.0, self.in_row(from, anchor.lead, row)));
        } else if siblings.is_empty() && !canvas.taken_sides(anchor.shape).contains(&Side::Left) {
            spots.push((0.0, self.before(from, row)));
        }
        let penalty = if spots.is_empty() { 0.0 } else { 280.0 };
        let band = self.band(row);
        let rows = siblings.iter().filter(|it| it.x > from.x).map(|it| it.centre().y);
        let lowest = greatest(rows.filter(|&y| band.is_none_or(|band| Axis::Y.spans(band, y)))).unwrap_or(row).max(row);
        let branches = self.branches(from, left, Some(lowest).filter(|&lowest| lowest > row + 5.0), true);
        spots.extend(branches.into_iter().map(|(own, spot)| (own + penalty, spot)));
        spots
    }

    /// A new branch that returns to an earlier node runs leftwards, under the row that it repeats.
    fn loop_back(&self, anchor: Anchor) -> Spots {
        let (from, mut spots) = (anchor.bounds, self.follow(anchor));
        if self.is_at_home(from.centre().y) {
            spots.iter_mut().for_each(|(penalty, _)| *penalty += 200.0);
            spots.extend(self.branches(from, from.x - self.gap().max(anchor.lead) - self.size.width, None, true));
        }
        spots
    }

    /// The first node after a boundary event: one column on, and one row away from the host.
    fn handle(&self, event: Anchor, host: Rect) -> Spots {
        let from = event.bounds;
        let left = (from.right() + (self.gap() - LEAST_GAP).max(TIGHT_GAP)).max(from.centre().x + event.lead);
        let side = host.nearest_side(from.centre());
        if !self.is_at_home(host.centre().y) && !self.is_at_home(from.centre().y) {
            return self.in_own_lane(left, from.centre().y);
        }
        // Rows are counted from a task-sized box at the event, because the middle of a large host is too far away.
        let edge = if side == Side::Top { host.y } else { host.bottom() - host.height.min(80.0) };
        let start = Rect::new(from.x, edge, from.width, host.height.min(80.0));
        let mut spots = self.branches(start, left, None, side != Side::Top);
        spots.retain(|(_, spot)| {
            side.faces_sideways() || (spot.rect.centre().y < start.centre().y) == (side == Side::Top)
        });
        if side == Side::Right {
            spots.push((0.0, self.in_row(from, event.lead, from.centre().y)));
        }
        spots
    }

    /// Spots on other rows than that of `from`: under the `lowest` branch, on the nearest free row above and below, and
    /// on new rows.
    pub(super) fn branches(&self, from: Rect, left: f64, lowest: Option<f64>, prefers_down: bool) -> Spots {
        let (row, pitch) = (from.centre().y, self.canvas.conventions().pitch);
        let region = self.region(row);
        let goes_on = self.canvas[self.shape].kind != ShapeKind::EndEvent && self.successor.is_none();
        let chain = if goes_on { self.gap() + 50.0 } else { 0.0 };
        let mut spots = Spots::new();
        for down in [true, false] {
            let (sign, aside) = (if down { 1.0 } else { -1.0 }, if down == prefers_down { 0.0 } else { 110.0 });
            let reach = (from.height + self.size.height) / 2.0 + TIGHT_GAP + if down { 0.0 } else { self.below };
            let (usual, nearest) = (row + sign * pitch.max(reach + 10.0), row + sign * reach.max(70.0));
            let mut starts = vec![(usual, chain, 20.0), (usual, 0.0, 120.0)];
            starts.extend(lowest.filter(|_| down).map(|lowest| (lowest + pitch, chain, -0.3 * (lowest - row))));
            for (start, chain, penalty) in starts {
                let found = self.row_in(region, left, chain, [start, nearest]);
                let penalty = penalty + aside + 0.3 * ((found - row).abs() - pitch).max(0.0);
                spots.push((penalty, self.spot(self.rect(left, found), region)));
                let clear = self.past_lines(left, found);
                if clear > left && clear <= left + 300.0 && self.is_free(clear, found) {
                    spots.push((penalty + 10.0, self.spot(self.rect(clear, found), region)));
                }
            }
            spots.push((aside + 130.0, self.new_row(from, left, chain, down)));
        }
        let behind = Rect::new(left - self.gap(), row, 0.0, 0.0);
        let beside = self.row_in(region, from.x - self.size.width, 0.0, [row + pitch.max(from.height + ROW_MARGIN); 2]);
        spots.extend(self.is_at_home(beside).then(|| (300.0, self.in_row(behind, 0.0, beside))));
        spots
    }

    /// The first free row from `usual` on. If the frame would have to grow for that, a row as close as `nearest` is
    /// taken where it fits.
    fn row_in(&self, region: super::region::Region, left: f64, chain: f64, [usual, nearest]: [f64; 2]) -> f64 {
        let down = usual >= nearest;
        let (first, last) = self.row_limits(region);
        let free = |from: f64| self.free_row_in(region, left, chain, from, down);
        let row = free(usual);
        if self.fits(region, row) {
            return Some(self.snapped(region, left, row)).filter(|&it| (it >= nearest) == down).unwrap_or(row);
        }
        let tightest = free(nearest);
        let limit = if down { last } else { first };
        match self.fits(region, tightest) {
            true if free(limit) == limit => limit,
            true => tightest,
            false => row,
        }
    }

    /// Spots before a node.
    fn lead_in(&self, successor: ShapeId, to: Rect) -> Spots {
        let (row, left) = (to.centre().y, to.x - self.gap() - self.size.width);
        if !self.is_at_home(row) {
            return self.in_own_lane(left, row);
        }
        let mut spots = self.branches(to, left, None, true);
        if !self.canvas.taken_sides(successor).contains(&Side::Left) {
            spots.iter_mut().for_each(|(penalty, _)| *penalty += 500.0);
            spots.push((0.0, self.before(to, row)));
        }
        spots
    }

    /// Under the content of the shape's own frame, at the left.
    pub(super) fn alone(&self) -> Spots {
        self.alone_in(self.region(self.canvas.at(self.holder.unwrap_or(self.shape)).map_or(f64::MAX, Rect::bottom)))
    }

    pub(super) fn alone_in(&self, region: super::region::Region) -> Spots {
        let body = self.canvas.body(region);
        let is_inside = |rect: &Rect| body.is_none_or(|body| Axis::Y.spans(body, rect.centre().y));
        let content = self.obstacles.iter().filter(|it| it.bars(Axis::Y)).map(|it| it.rect).filter(is_inside);
        let left = least(content.clone().map(|rect| rect.x)).filter(|_| body.is_none());
        let left = left.unwrap_or_else(|| body.map_or(2.0 * sizes::MARGIN, |body| body.x + PADDING + 10.0));
        let frame = region.frame(Axis::Y).and_then(|frame| self.canvas.at(frame));
        let row = match greatest(content.map(Rect::bottom)) {
            Some(bottom) => bottom + 2.0 * LEAST_GAP + self.size.height / 2.0,
            None => frame.map_or(sizes::MARGIN + self.size.height.max(80.0) / 2.0, |frame| frame.centre().y),
        };
        let row = self.free_row_in(region, left, 0.0, row.round(), true);
        vec![(0.0, self.spot(self.rect(left, row), region))]
    }
}
