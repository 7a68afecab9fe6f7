//! Finds the elements whose id was edited by hand.
//!
//! Such an edit leaves an *orphan*, a shape or edge that names an id which nothing has, and an element that is not
//! drawn. After `<task id="Pay">` became `<task id="Bill">`, the shape of `Pay` is an orphan and `Bill` is undrawn.
//! An element *fits* an orphan that has its kind of outline and lies in its frames. The two are paired if neither fits
//! another, or if the lines at the orphan, or else the spelling of the ids, single out the pair.

use bpmn_edit::FixOp;
use bpmn_layout::{Drawing, EdgeId, End, Item, Point, Rect, ShapeId, ShapeKind};
use bpmn_model::{Element, ElementId, Kind, Model, Reference, closest};
use itertools::Itertools;
use rustc_hash::{FxHashMap, FxHashSet};

/// Each orphan is compared with each undrawn element. Beyond this many pairs, no rename is guessed.
const MOST_PAIRS: usize = 100_000;
/// How far from its shape a line may end.
const REACH: f64 = 10.0;
/// Events, gateways and data are no wider than this, and activities and frames are wider.
const WIDEST_SYMBOL: f64 = 64.0;

#[derive(Default)]
pub(in crate::rules) struct Orphans {
    /// The id that each renamed element had.
    old_ids: FxHashMap<ElementId, String>,
    /// The undrawn elements that fit an orphan, where it is unclear which of them owns it.
    undecided: FxHashSet<ElementId>,
}

struct Pair<'m> {
    orphan: Reference<'m>,
    element: Element<'m>,
    /// Whether the element's lines end at the orphan, or the orphan runs between the element's ends.
    is_connected: bool,
}

impl Orphans {
    pub(in crate::rules) fn of(model: &Model) -> &Self {
        model.derived(|| Self::find(model))
    }

    /// The id that an undrawn element had before it was renamed.
    pub(super) fn old_id(&self, element: Element<'_>) -> Option<&str> {
        self.old_ids.get(&element.key()).map(String::as_str)
    }

    /// The id that took the place of `old`.
    pub(in crate::rules) fn new_id<'m>(&self, model: &'m Model, old: &str) -> Option<&'m str> {
        self.old_ids.iter().find(|(_, id)| *id == old).and_then(|(&element, _)| model.element(element).id())
    }

    /// Whether one of the orphans may be the drawing of this element.
    pub(super) fn is_undecided(&self, element: Element<'_>) -> bool {
        self.undecided.contains(&element.key())
    }

    fn find(model: &Model) -> Self {
        let mut pairs = fitting_pairs(model);
        let mut old_ids = FxHashMap::default();
        // Each pair that is settled may leave another as the only one that fits.
        let tests: [fn(&Pair<'_>) -> bool; 4] = [|pair| pair.is_connected, |_| true, is_spelled_alike, |_| true];
        for test in tests {
            let passing: Vec<_> = pairs.iter().filter(|pair| test(pair)).collect();
            let by_orphan = passing.iter().counts_by(|pair| pair.orphan.id());
            let by_element = passing.iter().counts_by(|pair| pair.element);
            let sure = passing.iter().filter(|pair| by_orphan[pair.orphan.id()] == 1 && by_element[&pair.element] == 1);
            old_ids.extend(sure.map(|pair| (pair.element.key(), pair.orphan.id().to_owned())));
            let taken: FxHashSet<_> = old_ids.values().map(String::as_str).collect();
            pairs.retain(|pair| !old_ids.contains_key(&pair.element.key()) && !taken.contains(pair.orphan.id()));
        }
        Self { old_ids, undecided: pairs.iter().map(|pair| pair.element.key()).collect() }
    }
}

/// The steps that make all references to `old` name `new`.
pub(super) fn repointing(model: &Model, old: &str, new: &str) -> Vec<FixOp> {
    let dangling = model.references().filter(|reference| is_dangling(*reference) && reference.id() == old);
    dangling.map(|reference| FixOp::ReplaceValue { range: reference.range(), text: new.to_owned() }).collect()
}

fn is_dangling(reference: Reference<'_>) -> bool {
    reference.target().is_none() && !reference.is_imported() && !reference.holder().is_foreign()
}

fn is_spelled_alike(pair: &Pair<'_>) -> bool {
    closest(pair.orphan.id(), pair.element.id()).is_some()
}

fn fitting_pairs(model: &Model) -> Vec<Pair<'_>> {
    let is_orphan = |reference: &Reference<'_>| {
        is_dangling(*reference) && reference.role() == "bpmnElement" && !reference.holder().is(Kind::Plane)
    };
    let orphans: Vec<_> = model.references().filter(is_orphan).unique_by(|orphan| orphan.id()).collect();
    if orphans.is_empty() {
        return Vec::new();
    }
    let drawing = Drawing::of(model);
    let is_named = |item: Item| model.by_id(drawing.id(item)).is_some_and(|it| it.key() == drawing.element(item));
    let undrawn: Vec<_> = drawing.items().filter(|&item| drawing.di(item).is_none() && is_named(item)).collect();
    if orphans.len() * undrawn.len() > MOST_PAIRS {
        return Vec::new();
    }
    let pair = |(&orphan, &item): (&Reference<'_>, &Item)| match item {
        Item::Shape(id) => fit_shape(drawing, id, orphan.holder()),
        Item::Edge(id) => fit_edge(drawing, id, orphan.holder()),
    };
    let fitting = orphans.iter().cartesian_product(&undrawn).filter_map(|both| Some((both, pair(both)?)));
    fitting
        .map(|((&orphan, &item), is_connected)| Pair {
            orphan,
            element: model.element(drawing.element(item)),
            is_connected,
        })
        .collect()
}

/// None if the shape does not fit the orphan; else whether they are connected.
fn fit_shape(drawing: &Drawing, id: ShapeId, orphan: Element<'_>) -> Option<bool> {
    let (model, shape) = (orphan.model(), &drawing[id]);
    let bounds = orphan.bounds().filter(|_| orphan.is(Kind::Shape))?;
    let bounds = Rect::new(bounds.x, bounds.y, bounds.width, bounds.height);
    let plane = drawing.plane_ids().find(|&plane| drawing[plane].di == orphan.parent().map(Element::key))?;
    let is_symbol = shape.kind.has_outside_label() && shape.kind != ShapeKind::Group;
    let has_outline = shape.kind == ShapeKind::Annotation || is_symbol == (bounds.width <= WIDEST_SYMBOL);
    let frames = [shape.lane, shape.parent.filter(|&parent| drawing[parent].expanded), shape.pool];
    let mut frames = frames.into_iter().flatten().filter_map(|frame| drawing.bounds_on(frame, plane));
    let is_framed = !shape.kind.is_flow_node() || frames.all(|frame| frame.contains(bounds.centre()));
    let host = shape.host.and_then(|host| drawing.bounds_on(host, plane));
    let is_at_home = shape.plane == plane || drawing[shape.plane].di.is_none() && shape.parent.is_none();
    if !(has_outline && is_framed && is_at_home && host.is_none_or(|host| host.grown(REACH).overlaps(bounds))) {
        return None;
    }
    // The flows that still name the old id are found through the element's own `incoming` and `outgoing` lists.
    let element = model.element(shape.element);
    let listed = element.targets(Kind::Incoming).chain(element.targets(Kind::Outgoing));
    let lines = listed.chain(element.referrers().map(Reference::owner)).flat_map(Element::depictions);
    let docks: Vec<_> =
        lines.filter_map(end_points).map(|ends| ends.iter().any(|&end| docks_at(bounds, end))).collect();
    (docks.is_empty() || docks.contains(&true)).then_some(!docks.is_empty())
}

/// None if the edge does not fit the orphan; else whether they are connected.
fn fit_edge(drawing: &Drawing, id: EdgeId, orphan: Element<'_>) -> Option<bool> {
    let [first, last] = end_points(orphan)?;
    let meets = |end: End, point| Some(docks_at(drawing[end.shape()?].bounds?, point));
    let ends = [meets(drawing[id].source, first), meets(drawing[id].target, last)];
    (!ends.contains(&Some(false))).then_some(ends.contains(&Some(true)))
}

fn end_points(di: Element<'_>) -> Option<[Point; 2]> {
    let mut points = di.cast::<bpmn_model::Edge<'_>>()?.waypoints().map(|(x, y)| Point::new(x, y));
    Some([points.next()?, points.last()?])
}

fn docks_at(bounds: Rect, point: Point) -> bool {
    bounds.grown(REACH).contains(point)
}
