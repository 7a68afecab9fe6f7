//! Where the text of a shape or edge shows, given the drawing. To choose a place, see [`crate::Scene`].

use crate::text::{self, Block, LABEL_WIDTH};
use crate::{Drawing, Item, Point, Rect, ShapeKind, Size};

pub const INSIDE_FONT_SIZE: f64 = 12.0;
const OUTSIDE_FONT_SIZE: f64 = 11.0;
/// The space between a shape's border and the text in it.
pub(crate) const PADDING: f64 = 7.0;
/// The height that a modeler assumes for a label without bounds.
const NOMINAL_HEIGHT: f64 = 20.0;

/// Text and the box that it fills. Lines are centred in the box, but for an annotation's.
#[derive(Debug, Clone, PartialEq)]
pub struct Label {
    pub block: Block,
    pub bounds: Rect,
}

/// Whether the item has a name that stands beside it.
pub fn has_outside(drawing: &Drawing, item: Item) -> bool {
    let outside = match item {
        Item::Shape(id) => drawing[id].kind.has_outside_label(),
        Item::Edge(id) => drawing[id].kind.is_flow(),
    };
    outside && !drawing.name(item).trim().is_empty()
}

/// The label of a named event, gateway, data element, group or flow.
pub fn outside(drawing: &Drawing, item: Item) -> Option<Label> {
    if !has_outside(drawing, item) {
        return None;
    }
    let stated = drawing.label(item);
    let top = stated.map(|bounds| Point::new(bounds.centre().x, bounds.y)).or_else(|| default_top(drawing, item))?;
    let block = wrap_outside(drawing.name(item), stated.map_or(0.0, |bounds| bounds.width), text::wrap_whole_words);
    Some(Label { bounds: hanging_from(top, block.size()), block })
}

/// The text in an activity, annotation or other plain box of these bounds. `open` is for an expanded sub-process.
pub fn inside(name: &str, kind: ShapeKind, open: bool, bounds: Rect) -> Label {
    let block = text::wrap_whole_words(name, INSIDE_FONT_SIZE, bounds.width - 2.0 * PADDING);
    let size = block.size();
    let bounds = match kind {
        ShapeKind::Annotation => Rect::new(bounds.x + PADDING, bounds.y + PADDING, size.width, size.height),
        _ if open => hanging_from(Point::new(bounds.centre().x, bounds.y + PADDING), size),
        _ => Rect::centred(bounds.centre(), size),
    };
    Label { block, bounds }
}

/// The box of the title of an expanded sub-process that has a name.
pub fn title(shape: &crate::Shape) -> Option<Rect> {
    let bounds = shape.bounds.filter(|_| shape.is_open() && !shape.name.trim().is_empty())?;
    Some(inside(&shape.name, shape.kind, true, bounds).bounds)
}

/// The size of the bounds to state for an outside label. They are wider than usual where that
/// keeps words whole, or a long name from becoming a tower.
pub(crate) fn outside_size(name: &str) -> Size {
    const MOST_LINES: usize = 3;
    let mut sizes = [0.0, 105.0, 120.0, 140.0].into_iter().map(|width| {
        let block = wrap_outside(name, width, text::wrap);
        let size = Size::new(block.size().width.ceil().max(width).max(1.0), block.size().height.ceil());
        (block.cuts_a_word(name), block.lines.len() > MOST_LINES, size)
    });
    match sizes.next() {
        Some((false, false, usual)) => usual,
        usual => usual
            .into_iter()
            .chain(sizes)
            .min_by_key(|&(cut, tall, size)| (cut, tall, size.height as u64 * u64::from(tall)))
            .map(|best| best.2)
            .unwrap_or_default(),
    }
}

/// The bounds to state for an outside label, at the origin, and the room to keep clear for it.
/// Other tools guess the text's size from its length, so the room covers that guess too.
pub(crate) fn room(name: &str) -> (Rect, Rect) {
    let size = outside_size(name);
    let stated = Rect::new(0.0, 0.0, size.width, size.height);
    (stated, stated.union(estimated_box(name, stated)))
}

/// The rough box of an outside label's text that the `labelOnLine` metric uses.
pub(crate) fn estimated_box(name: &str, bounds: Rect) -> Rect {
    let length = (6.0 * name.trim().chars().count() as f64).max(6.0);
    let size = Size::new(length.min(LABEL_WIDTH), 14.0 * (length / LABEL_WIDTH).ceil());
    hanging_from(Point::new(bounds.centre().x, bounds.y), size)
}

/// A modeler fits the label's box to the text and then wraps again, which can move a break.
fn wrap_outside(name: &str, stated_width: f64, wrap: fn(&str, f64, f64) -> Block) -> Block {
    let first = wrap(name, OUTSIDE_FONT_SIZE, stated_width.max(LABEL_WIDTH));
    let second = wrap(name, OUTSIDE_FONT_SIZE, first.size().width.ceil());
    // Newer modelers keep the stated box, so the author has left no room for a line that fitting would add.
    if second.lines.len() > first.lines.len() && stated_width > second.size().width.ceil() { first } else { second }
}

/// The middle of the top of a label without bounds.
fn default_top(drawing: &Drawing, item: Item) -> Option<Point> {
    match item {
        Item::Shape(id) => {
            let bounds = drawing[id].bounds?;
            let top = if drawing[id].kind == ShapeKind::Group { bounds.y } else { bounds.bottom() };
            Some(Point::new(bounds.centre().x, top))
        }
        Item::Edge(id) => {
            let mut segments = drawing[id].segments();
            let middle = segments.nth(segments.len().checked_sub(1)? / 2)?;
            let aside = if middle.heading().faces_sideways() { Point::new(0.0, -15.0) } else { Point::new(15.0, 0.0) };
            Some(middle.middle() + aside - Point::new(0.0, NOMINAL_HEIGHT / 2.0))
        }
    }
}

fn hanging_from(top: Point, size: Size) -> Rect {
    Rect::new(top.x - size.width / 2.0, top.y, size.width, size.height)
}
