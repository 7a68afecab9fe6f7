//! Outside labels after a change: new ones get a place, and old ones move only if the change harmed them.

use std::cell::LazyCell;
use std::collections::BTreeSet;

use crate::{Drawing, Item, PlaneId, Point, Rect, Scene, labels};

/// Gives labels without bounds the place where they show, so that routes and shapes avoid them too.
pub(super) fn state_defaults(drawing: &mut Drawing, plane: PlaneId) -> BTreeSet<Item> {
    let unstated: BTreeSet<_> = labelled(drawing, plane).filter(|&item| drawing.label(item).is_none()).collect();
    unstated.iter().for_each(|&item| state_default(drawing, item));
    unstated
}

/// Places new labels, and moves those that the change has harmed. A label in `unstated` had no bounds in the file, and
/// loses them again if it can stay at its default place.
pub(super) fn settle(
    drawing: &mut Drawing,
    start: &Drawing,
    plane: PlaneId,
    unstated: &BTreeSet<Item>,
    suspects: &BTreeSet<Item>,
) {
    unstated.iter().for_each(|&item| state_default(drawing, item));
    let mut scene = Scene::new(drawing, plane);
    let earlier = LazyCell::new(|| Scene::new(start, plane));
    let mut placed = BTreeSet::new();
    for item in labelled(drawing, plane).collect::<Vec<_>>() {
        let is_lost = drawing.label(item).is_none() || has_strayed(drawing, start, item);
        let trouble = scene.label_trouble(drawing, item);
        let is_new_here = suspects.contains(&item) || start.plane(item) != plane || start.extent(item).is_none();
        let is_harmed = trouble >= 1.0 && (is_new_here || trouble > earlier.label_trouble(start, item) + 1.0);
        if (is_lost || is_harmed) && move_label(drawing, &mut scene, item, (!is_lost).then_some(trouble)) {
            placed.insert(item);
        }
    }
    unstated.difference(&placed).for_each(|&item| drawing.set_label(item, None));
}

/// Fits the bounds of a label to its new text, keeping the side that faces its owner.
pub(super) fn refit(drawing: &mut Drawing, item: Item) {
    let Some(old) = drawing.label(item) else { return };
    if drawing.name(item).trim().is_empty() {
        return drawing.set_label(item, None);
    }
    let Some(owner) = nearest_on_owner(drawing, item, old.centre()).filter(|_| labels::has_outside(drawing, item))
    else {
        return;
    };
    let size = labels::outside_size(drawing.name(item));
    let x = match owner.x {
        x if x <= old.x => old.x,
        x if x >= old.right() => old.right() - size.width,
        _ => old.centre().x - size.width / 2.0,
    };
    let y = if owner.y >= old.bottom() { old.bottom() - size.height } else { old.y };
    drawing.set_label(item, Some(Rect::new(x, y, size.width, size.height).rounded()));
}

/// Moves a label to its best spot, if that has less trouble than `bearable`.
fn move_label(drawing: &mut Drawing, scene: &mut Scene, item: Item, bearable: Option<f64>) -> bool {
    let (old, Some(spot)) = (drawing.label(item), scene.label_spot(drawing, item, None)) else { return false };
    drawing.set_label(item, Some(spot));
    if bearable.is_some_and(|bearable| scene.label_trouble(drawing, item) >= bearable) {
        drawing.set_label(item, old);
        return false;
    }
    scene.update(drawing, item);
    true
}

/// Whether an edge was rerouted away from its label.
fn has_strayed(drawing: &Drawing, start: &Drawing, item: Item) -> bool {
    let distance = |drawing: &Drawing| {
        let label = drawing.label(item)?;
        let nearest = nearest_on_owner(drawing, item, label.centre())?;
        Some(nearest.distance(label.clamp(nearest)))
    };
    let is_rerouted = matches!(item, Item::Edge(id) if drawing[id].waypoints != start[id].waypoints);
    is_rerouted && distance(drawing).unwrap_or(0.0) > distance(start).unwrap_or(0.0).max(10.0) + 2.0
}

fn nearest_on_owner(drawing: &Drawing, item: Item, to: Point) -> Option<Point> {
    match item {
        Item::Shape(id) => drawing[id].bounds.map(|bounds| bounds.clamp(to)),
        Item::Edge(id) => super::axis::lowest_by(drawing[id].segments().map(|it| it.nearest(to)), |it| it.distance(to)),
    }
}

fn state_default(drawing: &mut Drawing, item: Item) {
    drawing.set_label(item, None);
    drawing.set_label(item, labels::outside(drawing, item).map(|label| label.bounds));
}

/// What is drawn on the plane with a name beside it.
fn labelled(drawing: &Drawing, plane: PlaneId) -> impl Iterator<Item = Item> {
    drawing.items().filter(move |&item| {
        drawing.plane(item) == plane && labels::has_outside(drawing, item) && drawing.extent(item).is_some()
    })
}
