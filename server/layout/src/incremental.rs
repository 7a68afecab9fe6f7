//! Brings a drawing in step with an edit of its process, and leaves the rest as its author drew it.
//!
//! # Terms
//!
//! - The *canvas* is the plane that is being changed. Flow on it always runs to the right.
//! - A shape's *holder* is the pool or expanded sub-process around it. A *region* is a holder and one of its lanes. A
//!   *unit* is a shape directly in a holder, with its content and boundary events, which move with it.
//! - A *lifted* shape has been taken off the canvas, or is new, and waits for a place.
//! - A *spot* is a place for it, with the room that has to be made first. Each has a *penalty* for being unusual.
//! - A *sweep* makes room: it shifts everything beyond a *cut*, as the space tool of a modeler does.
//! - An edge is *pending* while it has no waypoints and waits for a route.
//! - A *trial* makes a change on a copy of the canvas, and measures the result.
//!
//! # Example
//!
//! An edit puts the task `Check` into the flow from `Pay` to `Ship`.
//!
//! ```text
//! before   Pay ──► Ship ──► End
//! after    Pay ──► Check ──► Ship ──► End
//! ```
//!
//! 1. `follow` compares the two drawings by id. `Check` has no shape, one flow is new, and one has a new target. Both
//!    flows become pending, and `change` remembers the line that ran from `Pay` to `Ship`.
//! 2. `nodes` offers spots. The first is on the old line, with a sweep that cuts just before `Ship`. Others are on the
//!    rows below and above, which need no sweep but have a penalty.
//! 3. `trial` tries them in turn. For the first, `room` shifts `Ship` and `End` and widens the pool, and `lines` routes
//!    the pending flows. Its cost is two moved nodes. The other spots cost more in penalties and bends, so it is kept.
//! 4. `mend` repairs any hard defect that is new, and `labelling` moves the labels that something now covers.

mod activities;
mod artifacts;
pub(crate) mod axis;
mod bands;
mod boundary;
pub(crate) mod canvas;
mod change;
mod conventions;
mod flow;
mod follow;
mod hints;
mod labelling;
pub(crate) mod lifted;
mod lines;
mod links;
mod mend;
mod nodes;
mod order;
mod planes;
pub(crate) mod region;
mod repair;
pub(crate) mod room;
mod spots;
pub(crate) mod sweep;
pub(crate) mod trial;
mod way_back;

use std::borrow::Cow;

use self::change::Comparison;
pub use self::hints::Hints;
pub use self::repair::{misflagged_in, repair};
use crate::Drawing;

/// Changes `drawing`, read after an edit, so that it shows the edit. `before` was read before it.
pub fn follow(drawing: &mut Drawing, before: &Drawing, hints: &Hints) {
    follow::follow(drawing, &renamed(before, hints), hints);
}

/// Draws nothing: only keeps each plane on the element that it shows, and prunes further diagrams.
pub fn prune(drawing: &mut Drawing, before: &Drawing, hints: &Hints) {
    let before = renamed(before, hints);
    let comparison = Comparison::new(&before, drawing);
    planes::adopt(drawing, &comparison);
}

fn renamed<'a>(before: &'a Drawing, hints: &Hints) -> Cow<'a, Drawing> {
    let mut before = Cow::Borrowed(before);
    if !hints.renamed.is_empty() {
        // If a rename takes over the id of a removed element, that element loses its id here, so that the two are not
        // matched.
        let taken = hints.renamed.iter().map(|(_, new)| (new.as_str(), ""));
        before.to_mut().rename(taken.chain(hints.renamed.iter().map(|(old, new)| (old.as_str(), new.as_str()))));
    }
    before
}
