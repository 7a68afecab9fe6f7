//! Reads one version's drawing in terms of another's records.

use std::sync::Arc;

use bpmn_layout::{Drawing, EdgeId, End, Item, PlaneId, Point, Rect, Shape};
use bpmn_model::Model;
use rustc_hash::FxHashMap;

/// An element's id and, for a further drawing of it, the id of the plane.
type Key<'m> = (Arc<str>, Option<&'m str>);

/// One version's drawing, whose items can be found by their element's id.
pub(super) struct IndexedDrawing<'m> {
    model: &'m Model,
    pub(super) drawing: Drawing,
    items: FxHashMap<Key<'m>, Item>,
}

impl<'m> IndexedDrawing<'m> {
    pub(super) fn of(model: &'m Model) -> Self {
        let mut version = Self { model, drawing: Drawing::read(model), items: FxHashMap::default() };
        let named = version.drawing.items().rev().filter(|&item| !version.drawing.id(item).is_empty());
        version.items = named.map(|item| (version.key(item), item)).collect();
        version
    }

    pub(super) fn shape(&self, id: &Arc<str>) -> Option<&Shape> {
        Some(&self.drawing[self.items.get(&(Arc::clone(id), None))?.shape()?])
    }

    fn key(&self, item: Item) -> Key<'m> {
        let plane = self.drawing.copy(item).then(|| self.plane_id(self.drawing.plane(item)).unwrap_or_default());
        (Arc::clone(self.drawing.id(item)), plane)
    }

    fn plane_id(&self, plane: PlaneId) -> Option<&'m str> {
        let di = self.model.element(self.drawing[plane].di?);
        di.id().or_else(|| di.parent()?.id())
    }

    /// What a plane is known by if its id is of no help.
    fn plane_root(&self, plane: PlaneId) -> (&str, bool) {
        (&self.drawing[plane].id, self.drawing[plane].copy)
    }
}

/// Where and how an item is drawn, but for its label.
#[derive(Debug, Clone, PartialEq)]
pub(super) struct Placement {
    plane: PlaneId,
    bounds: Option<Rect>,
    waypoints: Vec<Point>,
    expanded: bool,
    horizontal: bool,
}

impl Placement {
    /// How far a shape has moved, in whole pixels, if it has stayed on its plane and as open as it was.
    pub(super) fn shift_to(&self, other: &Self) -> Option<(PlaneId, i64, i64)> {
        let (from, to) = self.bounds.zip(other.bounds).filter(|_| self.is_like(other))?;
        Some((self.plane, (to.x - from.x).round() as i64, (to.y - from.y).round() as i64))
    }

    /// The bounds after both sides' changes to them.
    pub(super) fn sum(base: &Self, ours: &Self, theirs: &Self) -> Option<Rect> {
        let (old, a, b) = (base.bounds?, ours.bounds?, theirs.bounds?);
        let both = |part: fn(Rect) -> f64| part(a) + part(b) - part(old);
        let sum = Rect { x: both(|r| r.x), y: both(|r| r.y), width: both(|r| r.width), height: both(|r| r.height) };
        (base.is_like(ours) && base.is_like(theirs) && sum.width > 0.0 && sum.height > 0.0).then_some(sum)
    }

    fn is_like(&self, other: &Self) -> bool {
        (self.plane, self.expanded, self.horizontal) == (other.plane, other.expanded, other.horizontal)
    }
}

/// What `source` says of the items and planes of `target`.
pub(super) struct Lookup<'a> {
    source: &'a IndexedDrawing<'a>,
    target: &'a IndexedDrawing<'a>,
    /// For each plane of the source, that of the target.
    planes: Vec<Option<PlaneId>>,
}

impl<'a> Lookup<'a> {
    pub(super) fn new(source: &'a IndexedDrawing<'a>, target: &'a IndexedDrawing<'a>) -> Self {
        let planes = || target.drawing.plane_ids().rev();
        let by_id: FxHashMap<_, _> = planes().filter_map(|plane| Some((target.plane_id(plane)?, plane))).collect();
        let by_root: FxHashMap<_, _> = planes().map(|plane| (target.plane_root(plane), plane)).collect();
        // A plane without an id that shows something else now, as after the first pool was added, has kept its place.
        let in_same_place = |plane: PlaneId| {
            let other = planes().find(|other| other.index() == plane.index())?;
            let is_alone = |own: &IndexedDrawing<'_>, plane: PlaneId, other: &IndexedDrawing<'_>| {
                let is_namesake =
                    |it: PlaneId| other.drawing[it].di.is_some() && other.plane_root(it) == own.plane_root(plane);
                own.drawing[plane].di.is_some()
                    && own.plane_id(plane).is_none()
                    && !other.drawing.plane_ids().any(is_namesake)
            };
            (is_alone(source, plane, target) && is_alone(target, other, source)).then_some(other)
        };
        let same = |plane| {
            let with_same_id = source.plane_id(plane).and_then(|id| by_id.get(id).copied());
            with_same_id.or_else(|| in_same_place(plane)).or(by_root.get(&source.plane_root(plane)).copied())
        };
        Self { source, target, planes: source.drawing.plane_ids().map(same).collect() }
    }

    fn own(&self, item: Item) -> Option<Item> {
        self.source.items.get(&self.target.key(item)).copied()
    }

    /// Whether the source has the element at all, drawn or not.
    pub(super) fn has(&self, item: Item) -> bool {
        self.source.items.contains_key(&(Arc::clone(self.target.drawing.id(item)), None))
    }

    pub(super) fn placement(&self, item: Item) -> Option<Placement> {
        let (drawing, own) = (&self.source.drawing, self.own(item)?);
        let plane = self.planes[drawing.plane(own).index()].filter(|_| drawing.extent(own).is_some())?;
        let blank = Placement { plane, bounds: None, waypoints: Vec::new(), expanded: false, horizontal: true };
        Some(match own {
            Item::Shape(id) => Placement {
                bounds: drawing[id].bounds,
                expanded: drawing[id].is_open(),
                horizontal: drawing[id].horizontal,
                ..blank
            },
            Item::Edge(id) => Placement { waypoints: drawing[id].waypoints.clone(), ..blank },
        })
    }

    pub(super) fn label(&self, item: Item) -> Option<Rect> {
        self.source.drawing.label(self.own(item)?)
    }

    /// Whether the source draws the edge between the same ends, and has them where `drawing` has.
    pub(super) fn has_same_ends(&self, drawing: &Drawing, edge: EdgeId) -> bool {
        let Some(Item::Edge(own)) = self.own(edge.into()) else { return false };
        let (source, own) = (&self.source.drawing, &self.source.drawing[own]);
        let Some(plane) = self.planes[own.plane.index()] else { return false };
        let is_same = |own_end: End, end: End| {
            let id = |drawing: &Drawing, end: End| end.shape().map(|shape| Arc::clone(&drawing[shape].id));
            id(source, own_end) == id(drawing, end)
                && source.end_bounds(own_end, own.plane) == drawing.end_bounds(end, plane)
        };
        is_same(own.source, drawing[edge].source) && is_same(own.target, drawing[edge].target)
    }

    /// Draws an item of the target as the source does.
    pub(super) fn copy_into(&self, drawing: &mut Drawing, item: Item) {
        drawing.set_label(item, self.label(item));
        match (item, self.placement(item)) {
            (Item::Shape(id), Some(Placement { plane, bounds, expanded, horizontal, .. })) => {
                let shape = &mut drawing[id];
                (shape.plane, shape.bounds, shape.horizontal) = (plane, bounds, horizontal);
                shape.expanded = if shape.kind.is_sub_process() { expanded } else { shape.expanded };
            }
            (Item::Edge(id), Some(placement)) => {
                (drawing[id].plane, drawing[id].waypoints) = (placement.plane, placement.waypoints)
            }
            (Item::Shape(id), None) => drawing[id].bounds = None,
            (Item::Edge(id), None) => drawing[id].waypoints.clear(),
        }
    }

    /// Lets each plane show what the source has made it show, as after the first pool was added.
    pub(super) fn take_plane_roots(&self, base: &Self, drawing: &mut Drawing) {
        let roots = |lookup: &Self| -> FxHashMap<PlaneId, Arc<str>> {
            let drawn = lookup.source.drawing.planes.iter().zip(&lookup.planes).filter(|(own, _)| own.di.is_some());
            drawn.filter_map(|(own, plane)| Some(((*plane)?, Arc::clone(&own.id)))).collect()
        };
        let old_roots = roots(base);
        for (plane, root) in
            roots(self).into_iter().filter(|(plane, root)| old_roots.get(plane).is_some_and(|old| old != root))
        {
            if let Some(element) = self.target.model.by_id(&root) {
                (drawing[plane].element, drawing[plane].id) = (Some(element.key()), root);
            }
        }
    }
}
