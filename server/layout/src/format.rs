//! Changes that are asked of the drawing itself. Rows, columns and sides mean what they do on the page.
//!
//! Each function leaves the drawing as it was if it refuses, and refuses rather than add a hard defect.

mod bending;
mod moves;
mod resizing;
mod shifting;
mod spacing;

pub use self::bending::bend;
pub use self::moves::{Position, Relation, align, place, switch_side};
pub use self::resizing::{is_resizable, resize};
pub use self::shifting::{shift, shift_label};
pub use self::spacing::{Amount, compact, space, tidy};
pub use crate::incremental::axis::Axis;
use crate::incremental::canvas::{Canvas, CanvasOptions, OldProblems};
use crate::{Drawing, EdgeId, Item, PlaneId, RouteOptions, Scene, ShapeId, Side, metrics};

#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub enum Refusal {
    /// The shape would be outside its lane, pool or sub-process.
    LeavesFrame { shape: ShapeId, frame: ShapeId },
    /// The first item would run into the second.
    NoRoom(Item, Option<Item>),
}

/// Routes an edge anew, by these sides if they are given.
pub fn route(drawing: &mut Drawing, edge: EdgeId, exit: Option<Side>, entry: Option<Side>) -> Result<(), Refusal> {
    transact(drawing, drawing[edge].plane, drawing[edge].source.shape(), |canvas| {
        let [exit, entry] = [exit, entry].map(|side| side.map(|side| canvas.turned_side(side)));
        let route = Scene::new(canvas, canvas.plane).route(canvas, edge, RouteOptions { exit, entry, area: None });
        let record = &mut canvas[edge];
        (record.waypoints, record.broken) = (route.ok_or(Refusal::NoRoom(edge.into(), None))?.points, false);
        Ok(())
    })
}

/// Moves an outside label to a side of its owner.
pub fn label(drawing: &mut Drawing, item: Item, side: Side) {
    Scene::new(drawing, drawing.plane(item)).place_label(drawing, item, Some(side));
}

/// Makes a change on a copy, and keeps it if it adds no hard defect.
fn transact(
    drawing: &mut Drawing,
    plane: PlaneId,
    focus: Option<ShapeId>,
    change: impl FnOnce(&mut Canvas) -> Result<(), Refusal>,
) -> Result<(), Refusal> {
    let (known, mut changed) = (OldProblems::of(drawing), drawing.clone());
    CanvasOptions { plane, focus, known: known.clone(), keep_sizes: false }.on_canvas(&mut changed, change)?;
    if let Some(items) = metrics::measure(&changed).hard().find(|problem| !known.has(problem)).map(|it| &it.items)
        && let Some(&first) = items.first()
    {
        return Err(Refusal::NoRoom(first, items.get(1).copied()));
    }
    *drawing = changed;
    Ok(())
}
