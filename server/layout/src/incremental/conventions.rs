//! The distances and sizes that the author of a plane uses, so that what is new looks like the rest.

use itertools::Itertools;

use super::axis::Axis;
use crate::{Drawing, EdgeKind, End, PlaneId, Point, Rect, Shape, ShapeKind, Size, sizes};

#[derive(Debug, Clone, Copy)]
pub(crate) struct Conventions {
    /// Between two nodes in a row.
    pub(crate) gap: f64,
    /// From the middle of one row to that of the next.
    pub(crate) pitch: f64,
    task: Option<Size>,
    event: Option<Size>,
    gateway: Option<Size>,
}

impl Conventions {
    /// Learns from a plane whose flow runs to the right.
    pub(crate) fn of(drawing: &Drawing, plane: PlaneId) -> Self {
        let (mut gaps, mut pitches) = (Vec::new(), Vec::new());
        for (from, to) in connected(drawing, plane) {
            let drop = (to.centre().y - from.centre().y).abs();
            if drop <= 5.0 && to.x > from.right() {
                gaps.push(to.x - from.right());
            } else if drop >= 30.0 {
                pitches.push(drop);
            }
        }
        let usual = |wanted: fn(ShapeKind) -> bool| {
            usual_size(drawing.shapes.iter().filter(|shape| shape.plane == plane && wanted(shape.kind)))
        };
        Self {
            gap: median(gaps).map_or(sizes::GAP, |gap| gap.clamp(40.0, 100.0).round()),
            pitch: median(pitches).map_or(140.0, |pitch| pitch.clamp(80.0, 150.0).round()),
            task: usual(|kind| kind == ShapeKind::Task),
            event: usual(ShapeKind::is_event),
            gateway: usual(|kind| kind == ShapeKind::Gateway),
        }
    }

    /// The size that most shapes of this kind have, if there is one.
    pub(crate) fn size(&self, kind: ShapeKind) -> Option<Size> {
        match kind {
            ShapeKind::Gateway => self.gateway,
            _ if kind.is_event() => self.event,
            _ if kind.is_activity() => self.task,
            _ => None,
        }
    }
}

/// Whether flow runs down the plane: in the pool of `focus`, else in any pool, else by most of its flows.
pub(crate) fn runs_down(drawing: &Drawing, plane: PlaneId, focus: Option<&Shape>) -> bool {
    let is_band = |shape: &&Shape| {
        matches!(shape.kind, ShapeKind::Pool | ShapeKind::Lane) && shape.plane == plane && shape.bounds.is_some()
    };
    let own = focus.into_iter().chain(focus.and_then(|shape| shape.pool).map(|pool| &drawing[pool]));
    if let Some(band) = own.chain(&drawing.shapes).find(is_band) {
        // Some exporters omit the flag, or leave it false on pools that lie on their side all the same.
        return lanes_stand(drawing, band).unwrap_or_else(|| {
            !band.horizontal
                && (direction_vote(drawing, plane) >= 0 || band.bounds.is_some_and(|it| it.height > it.width))
        });
    }
    direction_vote(drawing, plane) >= 2
}

/// Whether the lanes of a band's process are side by side rather than stacked, if two of them tell.
fn lanes_stand(drawing: &Drawing, band: &Shape) -> Option<bool> {
    let is_lane = |shape: &&Shape| {
        shape.kind == ShapeKind::Lane && (shape.process, shape.plane, shape.parent) == (band.process, band.plane, None)
    };
    let lanes = drawing.shapes.iter().filter(is_lane).filter_map(|lane| lane.bounds);
    lanes.map(|lane| lane.grown(-2.0)).tuple_windows().find_map(|(a, b)| {
        let [is_one_column, is_one_row] = Axis::BOTH.map(|axis| axis.meets(a, b));
        (is_one_column != is_one_row).then_some(is_one_row)
    })
}

/// A vote on the direction of a plane: +1 for each flow that runs down, and -2 for each that runs to the right.
fn direction_vote(drawing: &Drawing, plane: PlaneId) -> isize {
    let vote = |(from, to): (Rect, Rect)| match (to.x >= from.right(), to.y >= from.bottom()) {
        (false, true) if to.right() > from.x => 1,
        (true, false) => -2,
        _ => 0,
    };
    connected(drawing, plane).map(vote).sum()
}

fn connected(drawing: &Drawing, plane: PlaneId) -> impl Iterator<Item = (Rect, Rect)> {
    // A flow that was just given another end still has its old line, and says nothing of the author.
    let docks = |end: End, point: Option<&Point>| {
        let bounds = end.shape().and_then(|shape| drawing[shape].bounds);
        bounds.zip(point).is_some_and(|(bounds, &point)| bounds.grown(10.0).contains(point))
    };
    let flows = drawing.edges.iter().filter(move |edge| {
        edge.kind == EdgeKind::Sequence
            && docks(edge.source, edge.waypoints.first())
            && docks(edge.target, edge.waypoints.last())
    });
    let ends = flows.filter_map(|edge| edge.shapes()).filter(|&(from, _)| drawing[from].host.is_none());
    ends.filter_map(move |(from, to)| drawing.bounds_on(from, plane).zip(drawing.bounds_on(to, plane)))
}

fn usual_size<'a>(shapes: impl Iterator<Item = &'a Shape>) -> Option<Size> {
    let all = shapes.filter_map(|shape| shape.bounds).map(|it| (it.width.round() as u32, it.height.round() as u32));
    let all: Vec<_> = all.sorted_unstable().collect();
    let middle @ (width, height) = *all.get(all.len() / 2)?;
    let count = all.iter().filter(|&&size| size == middle).count();
    let is_usual = count >= 2 && 2 * count > all.len() && width.min(height) >= 24 && width.max(height) <= 160;
    is_usual.then(|| Size::new(width.into(), height.into()))
}

fn median(mut numbers: Vec<f64>) -> Option<f64> {
    numbers.sort_unstable_by(f64::total_cmp);
    numbers.get(numbers.len() / 2).copied()
}
