//! Finds spots for one shape among the shapes and lines of its holder.

use itertools::Itertools;

use super::axis::{Axis, greatest, least, lowest_by};
use super::canvas::Canvas;
use super::lifted::Lifted;
use super::region::{Obstacle, Region};
use super::room::{LEAST_GAP, LEAST_MARGIN};
use super::sweep::Sweep;
use crate::{Point, Rect, ShapeId, ShapeKind, Size, labels};

/// The least gap that a flow with an arrowhead needs.
pub(super) const TIGHT_GAP: f64 = 30.0;
/// Between a new row and the shapes or lines above and below it.
pub(super) const ROW_MARGIN: f64 = 25.0;

/// A place for a shape, and the room to make for it first.
#[derive(Debug, Clone, Copy)]
pub(crate) struct Spot {
    pub(crate) rect: Rect,
    pub(crate) region: Region,
    pub(crate) row: Option<Sweep>,
    pub(crate) column: Option<Sweep>,
    /// Whether the column runs through all pools.
    pub(crate) everywhere: bool,
}

/// Spots, each with its penalty.
pub(crate) type Spots = Vec<(f64, Spot)>;

pub(crate) struct SpotFinder<'c> {
    pub(super) canvas: &'c Canvas,
    pub(super) shape: ShapeId,
    pub(super) size: Size,
    /// The height that the shape's label or boundary events take up under it.
    pub(super) below: f64,
    pub(super) holder: Option<ShapeId>,
    pub(super) obstacles: Vec<Obstacle>,
    /// The x at which the flow enters the shape's successor, and the bounds of that successor.
    pub(super) successor: Option<(f64, Rect)>,
}

impl<'c> SpotFinder<'c> {
    pub(crate) fn new(canvas: &'c Canvas, shape: ShapeId, lifted: &Lifted) -> Self {
        let (lead, holder) = (lifted.lead(), canvas.holder_in_model(shape));
        let hangs_label = canvas[shape].kind != ShapeKind::Gateway && !canvas.setting.turned;
        let has_label = hangs_label && labels::has_outside(canvas, shape.into());
        let label = if has_label { labels::outside_size(&canvas[shape].name).height } else { 0.0 };
        let below = label.max(lifted.outline().map_or(0.0, |outline| outline.bottom() - lead.bottom()));
        Self { canvas, shape, size: lead.size(), below, holder, obstacles: canvas.obstacles(holder), successor: None }
    }

    pub(super) fn gap(&self) -> f64 {
        self.canvas.conventions().gap
    }

    /// The region for the shape, if it is to be at a height.
    pub(super) fn region(&self, y: f64) -> Region {
        self.canvas.home_of(self.shape, y)
    }

    /// The stretch of heights that the region at `y` covers.
    pub(super) fn band(&self, y: f64) -> Option<Rect> {
        let region = self.region(y);
        region.lane.or(region.holder).and_then(|frame| self.canvas.at(frame))
    }

    pub(super) fn is_at_home(&self, y: f64) -> bool {
        self.band(y).is_none_or(|band| Axis::Y.spans(band, y))
    }

    pub(crate) fn rect(&self, left: f64, row: f64) -> Rect {
        Rect::new(left.round(), row - self.size.height / 2.0, self.size.width, self.size.height)
    }

    /// A spot at `rect`. It opens a column only if the successor would otherwise not be right of the shape.
    pub(crate) fn spot(&self, rect: Rect, region: Region) -> Spot {
        let column = self.successor.filter(|&(at, _)| at < rect.right() + TIGHT_GAP - 5.0).map(|(at, bounds)| Sweep {
            spot: Some(rect),
            ..Sweep::new(Axis::X, bounds.x, (rect.right() + self.gap() - at).ceil())
        });
        Spot { rect, region, row: None, column, everywhere: false }
    }

    /// A spot in a row, at least `lead` right of `behind`. It uses the gap there if that is wide enough, and otherwise
    /// pushes on what is in its way.
    pub(super) fn in_row(&self, behind: Rect, lead: f64, row: f64) -> Spot {
        let mut rect = self.rect(behind.right() + lead.max(self.gap()), row);
        let region = self.region(row);
        let path = Rect { x: behind.right() + 1.0, width: rect.right() + self.gap() - behind.right(), ..rect };
        let in_the_way = self.obstacles.iter().filter(|obstacle| {
            obstacle.bars(Axis::X)
                && obstacle.rect.centre().x > behind.right()
                && obstacle.rect.overlaps(Axis::Y.widened(path, LEAST_MARGIN, LEAST_MARGIN + self.below / 2.0))
        });
        // A line needs less distance than a shape, and one that the flow only crosses needs none.
        let walls = in_the_way.filter(|obstacle| obstacle.shape().is_some() || obstacle.rect.x > rect.x - LEAST_GAP);
        let walls =
            walls.map(|it| (it.rect.x + if it.shape().is_some() { 0.0 } else { LEAST_MARGIN }, it.rect.x - 1.0));
        let walls: Vec<_> = walls.chain(self.successor.map(|(at, bounds)| (at, bounds.x - 1.0))).collect();
        let wall = least(walls.iter().map(|wall| wall.0)).unwrap_or(f64::INFINITY);
        let spare = wall - behind.right() - self.size.width;
        let mut column = None;
        if spare < lead.max(TIGHT_GAP) + TIGHT_GAP {
            let cut = least(walls.iter().map(|wall| wall.1)).unwrap_or(wall).max(behind.centre().x + 1.0);
            column =
                Some(Sweep { spot: Some(rect), ..Sweep::new(Axis::X, cut, (rect.right() + self.gap() - wall).ceil()) });
        } else if rect.right() + self.gap() > wall {
            rect = self.rect(behind.right() + (spare / 2.0).max(lead), row);
        }
        Spot { rect, region, row: None, column, everywhere: false }
    }

    /// A spot in a row, before `ahead`, which is pushed on if there is no room.
    pub(super) fn before(&self, ahead: Rect, row: f64) -> Spot {
        let region = self.region(row);
        let rect = self.rect(ahead.x - self.gap() - self.size.width, row);
        let path = Rect { x: rect.x - self.gap(), width: ahead.x - 1.0 - rect.x + self.gap(), ..rect };
        let walls = self.obstacles.iter().filter(|it| it.bars(Axis::X) && it.rect.centre().x < ahead.x);
        let walls = walls.filter(|it| it.rect.overlaps(path.grown_by(0.0, LEAST_MARGIN))).map(|it| it.rect.right());
        let origin = if ahead.x < 0.0 { f64::NEG_INFINITY } else { 0.0 };
        let border = self.canvas.body(region).map_or(origin, |body| body.x);
        let wall = greatest(walls).unwrap_or(f64::NEG_INFINITY).max(border + TIGHT_GAP - self.gap());
        let spare = ahead.x - wall - self.size.width;
        let missing = (2.0 * self.gap() - spare).ceil();
        let (rect, column) = match missing {
            ..=0.0 => (rect, None),
            _ if spare >= self.gap() + TIGHT_GAP => (self.rect(wall + spare / 2.0, row), None),
            _ => (rect.moved(Point::new(missing, 0.0)), Some(Sweep::new(Axis::X, ahead.x - 1.0, missing))),
        };
        Spot { rect, region, row: None, column, everywhere: false }
    }

    /// The first free row from `row` on, downwards or upwards, for a shape at `left` with `chain` more to its right.
    pub(super) fn free_row(&self, left: f64, chain: f64, row: f64, down: bool) -> f64 {
        self.free_row_in(self.region(row), left, chain, row, down)
    }

    pub(super) fn free_row_in(&self, region: Region, left: f64, chain: f64, mut row: f64, down: bool) -> f64 {
        let band = region.frame(Axis::Y).and_then(|frame| self.canvas.at(frame));
        let strip = Rect::new(left - LEAST_GAP, 0.0, self.size.width + chain + 2.0 * LEAST_GAP, 0.0);
        let is_in_band = |it: &&Obstacle| band.is_none_or(|band| Axis::Y.meets(band, it.rect));
        let near =
            self.obstacles.iter().filter(is_in_band).filter(|it| it.bars(Axis::Y) && Axis::X.meets(it.rect, strip));
        let half = self.size.height / 2.0;
        let taken = near.map(|it| (self.with_label(it), if it.shape().is_some() { LEAST_GAP } else { 15.0 }));
        let taken = taken.map(|(rect, gap)| (rect.y - gap - half - self.below, rect.bottom() + gap + half));
        let sign = if down { 1.0 } else { -1.0 };
        let taken = taken.map(|(top, bottom)| if down { (top, bottom) } else { (-bottom, -top) });
        for (from, to) in taken.sorted_by(|a, b| a.0.total_cmp(&b.0)) {
            if from < sign * row && sign * row < to {
                row = sign * (to + 5.0).ceil();
            }
        }
        row
    }

    pub(super) fn is_free(&self, left: f64, row: f64) -> bool {
        self.free_row(left, 0.0, row, true) == row
    }

    /// Whether a row lies in its region as that is now.
    pub(super) fn fits(&self, region: Region, row: f64) -> bool {
        let (lowest, highest) = self.row_limits(region);
        (lowest..=highest).contains(&row)
    }

    /// The first and the last row that a region holds without growing.
    pub(super) fn row_limits(&self, region: Region) -> (f64, f64) {
        let reach = self.size.height / 2.0 + LEAST_MARGIN;
        match self.canvas.body(region) {
            Some(body) => ((body.y + reach).ceil(), (body.bottom() - reach - self.below).floor()),
            None => (reach, f64::INFINITY),
        }
    }

    /// The middles of the flow nodes in a region, nearest to `x` first, one for each row.
    pub(super) fn rows(&self, region: Region, x: f64) -> Vec<f64> {
        let band = region.lane.and_then(|lane| self.canvas.at(lane));
        let is_node = |id: ShapeId| self.canvas[id].kind.is_flow_node() && self.canvas[id].host.is_none();
        let nodes = self.obstacles.iter().filter(|it| it.shape().is_some_and(is_node)).map(|it| it.rect.centre());
        let nodes = nodes.filter(|centre| band.is_none_or(|band| Axis::Y.spans(band, centre.y)));
        let nearest = nodes.sorted_by(|a, b| (a.x - x).abs().total_cmp(&(b.x - x).abs()));
        nearest.map(|centre| centre.y).unique_by(|y| (y / 8.0).round() as i64).take(12).collect()
    }

    /// A row near `row` that other nodes are on already, if that is free too.
    pub(super) fn snapped(&self, region: Region, left: f64, row: f64) -> f64 {
        let near = self.rows(region, left).into_iter().filter(|&other| (other - row).abs() <= 40.0);
        lowest_by(near.filter(|&other| self.is_free(left, other)), |other| (other - row).abs()).unwrap_or(row)
    }

    /// A new row right under or over `anchor`, for which the rest makes way.
    pub(super) fn new_row(&self, anchor: Rect, left: f64, chain: f64, down: bool) -> Spot {
        let (region, half) = (self.region(anchor.centre().y), self.size.height / 2.0);
        let from = left.min(anchor.x) - LEAST_MARGIN;
        let strip = Rect::new(from, 0.0, left + self.size.width + chain + LEAST_GAP - from, 0.0);
        let band = self.band(anchor.centre().y);
        let near = self.obstacles.iter().filter(|it| it.bars(Axis::Y) && Axis::X.meets(it.rect, strip));
        let near = near.filter(|it| band.is_none_or(|band| Axis::Y.spans(band, it.rect.centre().y)));
        let cut = anchor.centre().y + if down { 15.0 } else { -15.0 };
        let middle = |it: &Obstacle| {
            let host = it.shape().and_then(|id| self.canvas[id].host).and_then(|host| self.canvas.at(host));
            host.unwrap_or(it.rect).centre().y
        };
        let (lower, upper): (Vec<&Obstacle>, Vec<_>) = near.partition(|it| middle(it) > cut);
        let ceiling = greatest(upper.iter().map(|it| self.with_label(it).bottom()));
        let floor = least(lower.iter().map(|it| it.rect.y));
        let row = match (down, ceiling) {
            (true, _) => (ceiling.unwrap_or(cut).max(anchor.bottom()) + ROW_MARGIN + 5.0 + half).ceil(),
            (false, Some(ceiling)) => (ceiling + ROW_MARGIN + half).ceil(),
            (false, None) => (floor.unwrap_or(cut).min(anchor.y) - ROW_MARGIN - self.below - half).floor(),
        };
        let missing = floor.map_or(0.0, |floor| (row + half + self.below + ROW_MARGIN - floor).ceil());
        let opening = (missing > 0.0).then(|| Sweep::new(Axis::Y, cut, missing));
        Spot { row: opening, ..self.spot(self.rect(left, row), region) }
    }

    /// The first place from `left` on where no line runs down through the row.
    pub(super) fn past_lines(&self, mut left: f64, row: f64) -> f64 {
        let rect = self.rect(left, row);
        let lines = self.obstacles.iter().filter(|it| it.shape().is_none() && it.bars(Axis::X));
        let lines = lines.filter(|it| Axis::Y.meets(it.rect, rect)).map(|it| it.rect.x);
        for x in lines.sorted_by(f64::total_cmp) {
            if left - LEAST_MARGIN < x && x < left + self.size.width + LEAST_MARGIN {
                left = x + ROW_MARGIN;
            }
        }
        left
    }

    /// Free rows of the shape's own lane at `left`, those nearest to `towards` first, and then a new one.
    pub(super) fn in_own_lane(&self, left: f64, towards: f64) -> Spots {
        let region = self.region(towards);
        let Some(body) = self.canvas.body(region) else { return Vec::new() };
        let mut rows = self.rows(region, left);
        if rows.is_empty() {
            rows.push(body.centre().y.round());
        }
        let spot = |row: f64| self.spot(self.rect(left, row), region);
        let usual = rows.iter().filter(|&&row| self.is_free(left, row)).take(3).enumerate();
        let mut spots: Spots = usual.map(|(rank, &row)| (rank as f64 * 20.0, spot(row))).collect();
        let (first, last) = self.row_limits(region);
        let (first, last) = (first + LEAST_MARGIN, (last - LEAST_MARGIN).max(first));
        for (row, down) in [(first, true), (last, false)] {
            let row = self.free_row(left, 0.0, row.clamp(body.y, body.bottom().max(body.y)), down);
            let is_far_side = (towards < body.y) != down;
            let penalty = if self.fits(region, row) { 120.0 } else { 200.0 } + 20.0 * f64::from(is_far_side);
            spots.push((penalty, spot(row)));
        }
        let behind = Rect::new(left - self.gap(), 0.0, 0.0, 0.0);
        spots.extend(rows.first().map(|&row| (260.0, self.in_row(behind, 0.0, row))));
        spots
    }

    fn with_label(&self, obstacle: &Obstacle) -> Rect {
        let label =
            obstacle.shape().and_then(|id| self.canvas[id].label.filter(|_| self.canvas[id].kind.has_outside_label()));
        label
            .filter(|label| label.overlaps(obstacle.rect.grown(25.0)))
            .map_or(obstacle.rect, |it| it.union(obstacle.rect))
    }
}

impl Canvas {
    /// Puts lifted shapes on the best of some spots.
    pub(crate) fn put_on_best_spot(&mut self, lifted: &Lifted, below: f64, mut spots: Spots) {
        spots.sort_by(|a, b| a.0.total_cmp(&b.0));
        let key = |rect: Rect| [rect.x, rect.y].map(|at| (at / 4.0).round() as i64);
        let distinct = spots.into_iter().unique_by(|(_, it)| (key(it.rect), it.row.is_some(), it.column.is_some()));
        let mut spots: Spots = distinct.collect();
        let ties_pools = |edge: crate::EdgeId| {
            let ends = self[edge].shapes().filter(|_| self[edge].kind == crate::EdgeKind::Message);
            ends.is_some_and(|(from, to)| self[from].kind.is_flow_node() && self[to].kind.is_flow_node())
        };
        if let Some(&(penalty, spot)) = spots.first().filter(|_| self.lines().any(ties_pools))
            && spot.column.is_some()
            && spot.region.holder.is_some_and(|holder| self[holder].kind == ShapeKind::Pool)
        {
            spots.push((penalty + 1.0, Spot { everywhere: true, ..spot }));
        }
        self.choose(spots, |canvas, spot| {
            spot.row.into_iter().for_each(|row| canvas.open(spot.region, row));
            match spot.column {
                Some(column) if spot.everywhere => canvas.open_everywhere(column),
                Some(column) => canvas.open(spot.region, column),
                None => {}
            }
            canvas.land(lifted, spot.region, spot.rect, below)
        });
    }
}
