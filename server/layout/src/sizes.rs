//! The sizes and distances of things that layout draws.

use crate::{ShapeKind, Size, labels, text};

pub const TASK: Size = Size::new(100.0, 80.0);
pub const EVENT: Size = Size::new(36.0, 36.0);
pub const GATEWAY: Size = Size::new(50.0, 50.0);
const DATA_OBJECT: Size = Size::new(36.0, 50.0);
const DATA_STORE: Size = Size::new(50.0, 50.0);
pub(crate) const SMALLEST_SUB_PROCESS: Size = Size::new(200.0, 120.0);
pub(crate) const EMPTY_SUB_PROCESS: Size = Size::new(350.0, 200.0);

/// Between a frame's border and its content.
pub(crate) const PADDING: f64 = 30.0;
/// The strip of a pool or lane that holds its name.
pub const HEADER: f64 = 30.0;
pub(crate) const EMPTY_LANE_HEIGHT: f64 = 120.0;
pub(crate) const BLACK_BOX_HEIGHT: f64 = 60.0;
pub(crate) const POOL_GAP: f64 = 80.0;
/// Between the origin and a whole new drawing.
pub const MARGIN: f64 = 80.0;
/// Between columns, and between rows.
pub const GAP: f64 = 60.0;
/// Between a loop line and what it passes.
pub(crate) const LOOP_GAP: f64 = 30.0;
/// Between a group's border and its members; twice as much on top.
pub(crate) const GROUP_PADDING: f64 = 20.0;

/// The size of a new shape that has no content; an annotation's fits its text.
pub fn standard(kind: ShapeKind, name: &str) -> Size {
    match kind {
        ShapeKind::Gateway => GATEWAY,
        ShapeKind::DataObject => DATA_OBJECT,
        ShapeKind::DataStore => DATA_STORE,
        ShapeKind::Annotation => annotation(name),
        _ if kind.is_event() => EVENT,
        _ => TASK,
    }
}

/// The size at which an activity holds its name: wider in steps of 20 up to 200, then higher in
/// up to 5 steps. `crowded` is for one with a marker or a boundary event.
pub fn fitting(name: &str, mut size: Size, crowded: bool) -> Size {
    const STEP: f64 = 20.0;
    const WIDEST: f64 = 200.0;
    let free = if crowded { 17.0 } else { 4.0 };
    let fits = |size: Size| text_height(name, size.width) + 2.0 * free <= size.height;
    let highest = size.height + 5.0 * STEP;
    while size.height < highest && !fits(size) {
        if size.width < WIDEST {
            size.width = (size.width + STEP).min(WIDEST);
        } else {
            size.height += STEP;
        }
    }
    size
}

/// The size, widened by a few steps if that keeps the words of a name whole.
pub(crate) fn for_whole_words(name: &str, size: Size) -> Size {
    let keeps_words =
        |width: &f64| !text::wrap(name, labels::INSIDE_FONT_SIZE, width - 2.0 * labels::PADDING).cuts_a_word(name);
    let width = [0.0, 20.0, 40.0, 60.0].map(|more| size.width + more).into_iter().find(keeps_words);
    Size { width: width.unwrap_or(size.width), ..size }
}

/// The padding at the top of an expanded sub-process of this width.
pub(crate) fn title_padding(name: &str, width: f64) -> f64 {
    (text_height(name, width) + labels::PADDING + 15.0).ceil().max(45.0)
}

/// The height of inside text in a shape of this width.
pub(crate) fn text_height(name: &str, width: f64) -> f64 {
    text::wrap(name, labels::INSIDE_FONT_SIZE, width - 2.0 * labels::PADDING).size().height
}

fn annotation(text: &str) -> Size {
    let size = |width| Size::new(width, ((text_height(text, width) / 2.0 + labels::PADDING).ceil() * 2.0).max(30.0));
    let mut narrow = [100.0, 140.0, 180.0, 240.0].into_iter().map(size);
    narrow.find(|size| size.height <= size.width * 0.45).unwrap_or_else(|| size(300.0))
}
