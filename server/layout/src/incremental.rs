//! Brings a drawing in step with an edit of its process, and leaves the rest as its author drew it.
//!
//! `follow` finds what changed. All work is done on a `canvas`: a `site` offers spots for a shape, each is
//! tried on a copy (`trial`) with the `room` that it needs, and the one that measures best is kept.

mod activities;
mod artifacts;
pub(crate) mod axis;
mod bands;
mod boundary;
pub(crate) mod canvas;
mod change;
mod flow;
mod follow;
mod habits;
mod hints;
mod labelling;
mod lines;
mod links;
mod mend;
mod nodes;
mod order;
pub(crate) mod parcel;
mod planes;
pub(crate) mod region;
mod repair;
pub(crate) mod room;
mod site;
pub(crate) mod sweep;
pub(crate) mod trial;
mod way_back;

use std::borrow::Cow;

use self::change::Comparison;
pub use self::hints::Hints;
pub use self::repair::repair;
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
        // A removed element whose id another has taken over is no earlier version of that one.
        let taken = hints.renamed.iter().map(|(_, new)| (new.as_str(), ""));
        before.to_mut().rename(taken.chain(hints.renamed.iter().map(|(old, new)| (old.as_str(), new.as_str()))));
    }
    before
}
