//! Leads a route around shapes without a search, for a plane that has used up its steps. Each segment that runs
//! through a shape moves sideways into the nearest free strip. Other lines are ignored.

use super::Scene;
use super::hazards::{CLEARANCE, HOOK, Hazard, RoutedEdge};
use crate::geometry::{segments, simplify};
use crate::{Drawing, EdgeId, Point, Rect, Segment, Side};

/// How many times a segment moves on past further shapes, in each direction.
const MOST_MOVES: usize = 24;
/// Edges take turns at this many distances from a shape, so that fewer of them share a line.
const TRACKS: usize = 4;
const TRACK_SPACING: f64 = 10.0;

impl Scene {
    /// The edge's waypoints, moved clear of all shapes; none if moving single segments is not enough.
    pub(crate) fn sidestep(&self, drawing: &Drawing, edge: EdgeId) -> Option<Vec<Point>> {
        let (routed, mut points) = (RoutedEdge::new(self, drawing, edge)?, drawing[edge].waypoints.clone());
        let distance = CLEARANCE + TRACK_SPACING * (edge.index() % TRACKS) as f64;
        // From the end, so that the points which a move inserts leave the earlier indices as they are.
        for index in (0..points.len().checked_sub(1)?).rev() {
            let line = Segment::new(points[index], *points.get(index + 1)?);
            if routed.is_clear_of_shapes(self, line) {
                continue;
            }
            // An end stays where it docks, and turns a short way out.
            let from = if index == 0 { line.from.towards(line.heading(), HOOK) } else { line.from };
            let to = if index + 2 == points.len() { line.to.towards(line.heading(), -HOOK) } else { line.to };
            let sides = [line.heading().transposed(), line.heading().transposed().opposite()];
            let moved = sides.into_iter().filter_map(|side| routed.free_strip(self, from, to, side, distance));
            let before = points.get(index.saturating_sub(1)).copied()?;
            let after = points.get(index + 2).copied().unwrap_or(line.to);
            let options = moved.map(|moved| [before, from, moved.from, moved.to, to, after]).filter(|option| {
                let mut stretch = option.to_vec();
                simplify(&mut stretch);
                // The segment before this one has its own turn next.
                segments(&stretch).skip(usize::from(index > 0)).all(|line| routed.is_clear_of_shapes(self, line))
            });
            let best = options.min_by_key(|option| option[2].manhattan(from) as u64)?;
            let (first, last) = (index + usize::from(index == 0), index + 1 + usize::from(index + 2 < points.len()));
            let inner = &best[if index == 0 { 1 } else { 2 }..if index + 2 == points.len() { 5 } else { 4 }];
            points.splice(first..last, inner.iter().copied());
        }
        simplify(&mut points);
        let is_clear = points.len() >= 2 && segments(&points).all(|line| routed.is_clear_of_shapes(self, line));
        is_clear.then_some(points)
    }
}

impl RoutedEdge<'_> {
    /// The stretch from `from` to `to`, moved towards `side` until it keeps `distance` from the shapes behind it.
    fn free_strip(&self, scene: &Scene, from: Point, to: Point, side: Side, distance: f64) -> Option<Segment> {
        let mut line = Segment::new(from, to);
        for _ in 0..MOST_MOVES {
            let Some(shapes) = self.shapes_meeting(scene, line.bounds().grown(CLEARANCE - 1.0)) else {
                return Some(line);
            };
            let beyond = shapes.port(side).towards(side, distance).rounded();
            let moved = |it: Point| {
                if side.faces_sideways() { Point { x: beyond.x, ..it } } else { Point { y: beyond.y, ..it } }
            };
            line = Segment::new(moved(from), moved(to));
        }
        None
    }

    /// The box around the shapes in `area` that the edge must not enter.
    fn shapes_meeting(&self, scene: &Scene, area: Rect) -> Option<Rect> {
        let mut all = Vec::new();
        self.hazards(scene, area, |hazard| match hazard {
            Hazard::Solid(bounds) if bounds.overlaps(area) => all.push(bounds),
            _ => {}
        });
        Rect::around(all)
    }

    fn is_clear_of_shapes(&self, scene: &Scene, line: Segment) -> bool {
        let mut is_clear = true;
        self.hazards(scene, line.bounds(), |hazard| {
            is_clear &= !matches!(hazard, Hazard::Solid(bounds) if line.clipped(bounds.grown(-1.0)).is_some());
        });
        is_clear
    }
}
