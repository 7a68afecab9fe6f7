//! What lies on one plane, indexed, so that single edges can be routed and single labels placed.

mod grid;
mod hazards;
mod label_spots;
mod ports;
mod router;
mod sidestep;
#[cfg(test)]
mod tests;

use std::sync::Arc;
use std::sync::atomic::{AtomicUsize, Ordering};

use rustc_hash::FxHashMap;

pub(crate) use self::hazards::{BEND, BLOCKED, HOOK};
pub use self::router::RouteOptions;
use crate::{Content, Drawing, EdgeId, Item, PlaneId, Point, Rect, Segment, ShapeId, SpatialIndex, labels};

/// An index of a plane. After changing an item in the drawing, call `update`.
#[derive(Debug, Clone)]
pub struct Scene {
    plane: PlaneId,
    index: SpatialIndex<Entry>,
    /// How often each item was updated. Older entries stay in the index, and are passed over.
    versions: FxHashMap<Item, u32>,
    /// How many shapes, lines, borders and labels the searches have visited.
    steps: Arc<AtomicUsize>,
    /// Once the steps are used up, routes and labels avoid only what is in here.
    only_shapes: Option<SpatialIndex<Entry>>,
}

#[derive(Debug, Clone, Copy)]
struct Entry {
    thing: Thing,
    version: u32,
}

#[derive(Debug, Clone, Copy)]
enum Thing {
    Shape(ShapeId, Rect),
    Line(EdgeId, Segment),
    /// An outside label, or the title of an expanded sub-process.
    Text(Item, Rect),
}

impl Scene {
    /// Indexes everything that is drawn on a plane.
    pub fn new(drawing: &Drawing, plane: PlaneId) -> Self {
        Self::of_items(drawing, plane, drawing.items())
    }

    /// Indexes only `content`.
    pub(crate) fn of(drawing: &Drawing, plane: PlaneId, content: &Content) -> Self {
        Self::of_items(drawing, plane, content.items())
    }

    /// Takes in an item's new bounds, waypoints or label, or that it is gone from the plane.
    pub(crate) fn update(&mut self, drawing: &Drawing, item: Item) {
        let version = self.versions.entry(item).or_default();
        *version += 1;
        let version = *version;
        things(drawing, self.plane, item, |thing| {
            self.index.insert(thing.bounds(), Entry { thing, version });
            if let (Thing::Shape(..), Some(shapes)) = (thing, &mut self.only_shapes) {
                shapes.insert(thing.bounds(), Entry { thing, version });
            }
        });
    }

    /// The work that was done on this scene, for callers that bound theirs.
    pub(crate) fn steps(&self) -> usize {
        self.steps.load(Ordering::Relaxed)
    }

    /// After `most` steps, routes and labels no longer avoid lines and other labels. In a tangle each line meets most
    /// of the others, so avoiding them takes quadratic time.
    pub(crate) fn limit_steps(&mut self, most: usize) {
        if self.steps() > most && !self.sees_only_shapes() {
            let shapes = self.index.values().filter(|entry| matches!(entry.thing, Thing::Shape(..)));
            self.only_shapes = Some(SpatialIndex::new(shapes.map(|&entry| (entry.thing.bounds(), entry))));
        }
    }

    pub(crate) fn sees_only_shapes(&self) -> bool {
        self.only_shapes.is_some()
    }

    /// Routes an edge, sets its waypoints and places its label. Returns false, and changes
    /// nothing, if an end is not drawn on this plane.
    pub fn connect(&mut self, drawing: &mut Drawing, edge: EdgeId, wish: RouteOptions) -> bool {
        let Some(route) = self.route(drawing, edge, wish) else { return false };
        self.set_waypoints(drawing, edge, route.points);
        self.place_label(drawing, edge.into(), None);
        true
    }

    /// Gives an edge these waypoints on this plane, and no label bounds.
    pub(crate) fn set_waypoints(&mut self, drawing: &mut Drawing, edge: EdgeId, waypoints: Vec<Point>) {
        let record = &mut drawing[edge];
        (record.plane, record.waypoints, record.label) = (self.plane, waypoints, None);
        self.update(drawing, edge.into());
    }

    /// Moves an item's outside label to [`Self::label_spot`]. An item without one is left alone.
    pub(crate) fn place_label(&mut self, drawing: &mut Drawing, item: Item, side: Option<crate::Side>) {
        if let Some(spot) = self.label_spot(drawing, item, side) {
            drawing.set_label(item, Some(spot));
            self.update(drawing, item);
        }
    }

    /// The shapes, frames too, whose bounds overlap `area`, in document order.
    pub(crate) fn shapes_in(&self, area: Rect) -> Vec<ShapeId> {
        self.collect(area, |thing| match thing {
            Thing::Shape(id, bounds) if bounds.overlaps(area) => Some(id),
            _ => None,
        })
    }

    /// The edges that run through `area`, in document order.
    pub(crate) fn edges_in(&self, area: Rect) -> Vec<EdgeId> {
        self.collect(area, |thing| match thing {
            Thing::Line(id, line) => line.clipped(area).map(|_| id),
            _ => None,
        })
    }

    /// The owners of the labels and titles that overlap `area`.
    pub(crate) fn labels_in(&self, area: Rect) -> Vec<Item> {
        self.collect(area, |thing| match thing {
            Thing::Text(owner, bounds) if bounds.overlaps(area) => Some(owner),
            _ => None,
        })
    }

    fn of_items(drawing: &Drawing, plane: PlaneId, items: impl Iterator<Item = Item>) -> Self {
        let mut entries = Vec::new();
        for item in items {
            things(drawing, plane, item, |thing| entries.push((thing.bounds(), Entry { thing, version: 0 })));
        }
        let (versions, steps) = Default::default();
        Self { plane, index: SpatialIndex::new(entries), versions, steps, only_shapes: None }
    }

    fn collect<T: Ord>(&self, area: Rect, pick: impl Fn(Thing) -> Option<T>) -> Vec<T> {
        let mut found = Vec::new();
        self.search_in(&self.index, area, |thing| found.extend(pick(thing)));
        found.sort_unstable();
        found.dedup();
        found
    }

    /// Visits what a route or label in `area` has to avoid.
    fn search(&self, area: Rect, visit: impl FnMut(Thing)) {
        self.search_in(self.only_shapes.as_ref().unwrap_or(&self.index), area, visit);
    }

    fn search_in(&self, index: &SpatialIndex<Entry>, area: Rect, mut visit: impl FnMut(Thing)) {
        let mut steps = 0;
        index.search(area, |entry| {
            steps += 1;
            if self.versions.get(&entry.thing.owner()).is_none_or(|&version| version == entry.version) {
                visit(entry.thing);
            }
        });
        self.count_steps(steps);
    }

    fn count_steps(&self, steps: usize) {
        self.steps.fetch_add(steps, Ordering::Relaxed);
    }
}

fn things(drawing: &Drawing, plane: PlaneId, item: Item, mut add: impl FnMut(Thing)) {
    if drawing.plane(item) != plane || drawing.extent(item).is_none() {
        return;
    }
    match item {
        Item::Shape(id) => {
            drawing[id].bounds.into_iter().for_each(|bounds| add(Thing::Shape(id, bounds)));
            labels::title(&drawing[id]).into_iter().for_each(|title| add(Thing::Text(item, title)));
        }
        Item::Edge(id) => drawing[id].segments().for_each(|line| add(Thing::Line(id, line))),
    }
    if let Some(label) = drawing.label(item).filter(|_| labels::has_outside(drawing, item)) {
        add(Thing::Text(item, label.union(labels::estimated_box(drawing.name(item), label))));
    }
}

impl Thing {
    fn bounds(self) -> Rect {
        match self {
            Self::Shape(_, bounds) | Self::Text(_, bounds) => bounds,
            Self::Line(_, line) => line.bounds(),
        }
    }

    fn owner(self) -> Item {
        match self {
            Self::Shape(id, _) => id.into(),
            Self::Line(id, _) => id.into(),
            Self::Text(owner, _) => owner,
        }
    }
}
