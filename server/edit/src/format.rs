//! The format ops: from ids and selectors to shapes, and from what the geometry refuses to errors that help.

mod color;
mod refusal;
mod selection;
#[cfg(test)]
mod tests;

use bpmn_layout::format::{self, Amount, Axis, Position, Refusal, Relation};
use bpmn_layout::{Drawing, Item, Point, Rect, ShapeId, ShapeKind, Side, labels};
use bpmn_model::{FlowNode, query};

use self::selection::Resolver;
use crate::op::{self, Distance, LabelSide};
use crate::redraw::FormatReport;
use crate::{Draft, EditError, ErrorCode, FormatOp, diagram};

/// The most room that one op opens or closes, in pixels.
const MOST_SPACE: f64 = 100_000.0;

/// Applies one op, whose aliases are resolved. A file without a diagram is drawn first.
pub(crate) fn apply(draft: &mut Draft, op: &FormatOp) -> Result<FormatReport, EditError> {
    ensure_drawn(draft)?;
    let model = draft.model().clone();
    let drawing = Drawing::of(&model);
    let resolver = Resolver::new(&model, drawing);
    let report = |op, items: &[Item]| FormatReport::new(op, items.iter().map(|&item| drawing.id(item).clone()));
    let (name, request) = match op {
        FormatOp::Color(paint) => {
            let items = resolver.items(&paint.selection)?;
            color::paint(draft, drawing, &items, paint.color)?;
            return Ok(report("color", &items));
        }
        FormatOp::Place(place) => ("place", resolver.place(place)?),
        FormatOp::Align(align) => ("align", resolver.align(align)?),
        FormatOp::Route(route) => ("route", resolver.route(route)?),
        FormatOp::Label(label) => ("label", resolver.label(label)?),
        FormatOp::Space(space) => ("space", resolver.space(space)?),
        FormatOp::Tidy(tidy) if tidy.selection == op::Selection::default() => ("tidy", Request::Tidy(None)),
        FormatOp::Tidy(tidy) => ("tidy", Request::Tidy(Some(resolver.shapes(&tidy.selection)?))),
        FormatOp::Compact(compact) => ("compact", resolver.compact(compact)?),
        FormatOp::Shift(shift) => ("shift", resolver.shift(shift)?),
        FormatOp::Resize(resize) => ("resize", resolver.resize(resize)?),
        FormatOp::Bend(bend) => ("bend", resolver.bend(bend)?),
    };
    let mut changed = drawing.clone();
    changed
        .while_expanded(&drawing.misflagged(), |changed| request.run(changed))
        .map_err(|refused| refusal::explain(&model, drawing, &request, refused))?;
    diagram::write(draft, &changed)?;
    Ok(report(name, &request.items()))
}

pub(crate) fn ensure_drawn(draft: &mut Draft) -> Result<(), EditError> {
    if Drawing::of(draft.model()).has_diagram() { Ok(()) } else { diagram::redraw(draft) }
}

/// An op in terms of a drawing.
enum Request {
    Place(Vec<ShapeId>, Vec<Position>),
    SwitchSide { event: ShapeId, side: Side, path: Vec<ShapeId> },
    Align { shapes: Vec<ShapeId>, axis: Axis, to: ShapeId },
    Route { edge: bpmn_layout::EdgeId, exit: Option<Side>, entry: Option<Side> },
    Label(Item, Side),
    Space(ShapeId, Axis, Amount),
    Tidy(Option<Vec<ShapeId>>),
    Compact(Option<Vec<ShapeId>>),
    Shift(Vec<ShapeId>, Point),
    ShiftLabels(Vec<Item>, Point),
    Resize(ShapeId, Rect),
    Bend(bpmn_layout::EdgeId, Vec<Point>),
}

impl Request {
    fn run(&self, drawing: &mut Drawing) -> Result<(), Refusal> {
        match self {
            Self::Place(shapes, positions) => format::place(drawing, shapes, positions)?,
            Self::SwitchSide { event, side, path } => format::switch_side(drawing, *event, *side, path)?,
            Self::Align { shapes, axis, to } => format::align(drawing, shapes, *axis, *to)?,
            Self::Route { edge, exit, entry } => format::route(drawing, *edge, *exit, *entry)?,
            Self::Label(item, side) => format::label(drawing, *item, *side),
            Self::Space(shape, axis, amount) => format::space(drawing, *shape, *axis, *amount)?,
            Self::Tidy(only) => format::tidy(drawing, only.as_deref())?,
            Self::Compact(only) => format::compact(drawing, only.as_deref()),
            Self::Shift(shapes, by) => format::shift(drawing, shapes, *by)?,
            Self::ShiftLabels(items, by) => items.iter().for_each(|&item| format::shift_label(drawing, item, *by)),
            Self::Resize(shape, bounds) => format::resize(drawing, *shape, *bounds)?,
            Self::Bend(edge, via) => format::bend(drawing, *edge, via)?,
        }
        Ok(())
    }

    /// What it was asked of.
    fn items(&self) -> Vec<Item> {
        match self {
            Self::Place(shapes, _)
            | Self::Align { shapes, .. }
            | Self::Shift(shapes, _)
            | Self::Tidy(Some(shapes))
            | Self::Compact(Some(shapes)) => shapes.iter().map(|&shape| shape.into()).collect(),
            Self::SwitchSide { event: shape, .. } | Self::Space(shape, ..) | Self::Resize(shape, _) => {
                vec![(*shape).into()]
            }
            Self::Route { edge, .. } | Self::Bend(edge, _) => vec![(*edge).into()],
            Self::Label(item, _) => vec![*item],
            Self::ShiftLabels(items, _) => items.clone(),
            Self::Tidy(None) | Self::Compact(None) => Vec::new(),
        }
    }
}

impl Resolver<'_> {
    fn place(&self, place: &op::Place) -> Result<Request, EditError> {
        let rows =
            [(&place.row_of, Relation::Level), (&place.below, Relation::After), (&place.above, Relation::Before)];
        let columns =
            [(&place.column_of, Relation::Level), (&place.after, Relation::After), (&place.before, Relation::Before)];
        let mut told = Vec::new();
        for (axis, fields, names) in
            [(Axis::Y, rows, "`rowOf`, `below` and `above`"), (Axis::X, columns, "`columnOf`, `after` and `before`")]
        {
            let mut given = fields.into_iter().filter_map(|(id, relation)| Some((axis, relation, id.as_deref()?)));
            told.extend(given.next());
            if given.next().is_some() {
                return Err(EditError::usage(format!("`place` takes only one of {names}")));
            }
        }
        match (place.side, told.is_empty()) {
            (Some(side), true) => return self.switch_side(&place.selection, side),
            (None, false) => {}
            (Some(_), false) => return Err(EditError::usage("`place` takes `side` or a row and column, not both")),
            (None, true) => {
                let hint =
                    "Give one of `rowOf`, `below` and `above`, one of `columnOf`, `after` and `before`, or `side`";
                return Err(EditError::usage("`place` needs a place").with_hint(hint));
            }
        }
        let shapes = self.movable(&place.selection)?;
        let position = |(axis, relation, id)| Ok(Position { axis, relation, to: self.shape(id)? });
        let positions = told.into_iter().map(position).collect::<Result<Vec<_>, EditError>>()?;
        if let Some(position) = positions.iter().find(|it| it.relation != Relation::Level && shapes.contains(&it.to)) {
            let message = format!("`{}` moves too, so it cannot tell the place", self.drawing[position.to].id);
            return Err(EditError::usage(message).about(self.element(position.to.into())));
        }
        self.on_one_diagram(shapes.iter().copied().chain(positions.iter().map(|position| position.to)))?;
        Ok(Request::Place(shapes, positions))
    }

    fn switch_side(&self, selection: &op::Selection, side: op::Side) -> Result<Request, EditError> {
        let (&[event], false) = (self.shapes(selection)?.as_slice(), page_side(side).faces_sideways()) else {
            return Err(EditError::usage("`side` takes one boundary event, and is `top` or `bottom`"));
        };
        if self.drawing[event].host.is_none() {
            return Err(self.wrong_kind(event.into(), "is no boundary event", "Move it with `above` or `below`"));
        }
        let flows = self.element(event.into()).cast().into_iter().flat_map(FlowNode::outgoing);
        let path = flows.flat_map(query::branch).filter_map(|node| self.drawn_shape(*node)).collect();
        Ok(Request::SwitchSide { event, side: page_side(side), path })
    }

    fn align(&self, align: &op::Align) -> Result<Request, EditError> {
        let shapes = self.movable(&align.selection)?;
        let to = align.to.as_deref().map(|id| self.shape(id)).transpose()?.or(shapes.first().copied());
        let to = to.ok_or_else(|| EditError::usage("`align` needs shapes"))?;
        self.on_one_diagram(shapes.iter().copied().chain([to]))?;
        Ok(Request::Align { shapes, axis: if align.axis == op::Axis::Row { Axis::Y } else { Axis::X }, to })
    }

    fn route(&self, route: &op::Route) -> Result<Request, EditError> {
        let (exit, entry) = (route.exit.map(page_side), route.entry.map(page_side));
        Ok(Request::Route { edge: self.edge(&route.id)?, exit, entry })
    }

    fn edge(&self, id: &str) -> Result<bpmn_layout::EdgeId, EditError> {
        match self.item(id)? {
            Item::Edge(edge) => Ok(edge),
            shape => Err(self.wrong_kind(shape, "has no route", "Name a flow or an association")),
        }
    }

    fn labelled(&self, item: Item) -> Result<Item, EditError> {
        if !labels::has_outside(self.drawing, item) {
            let element = self.element(item);
            let error = EditError::new(ErrorCode::NoLabel, format!("{} has no label beside it", element.title()));
            return Err(error.about(element).with_hint("Only named events, gateways, data, groups and flows have one"));
        }
        Ok(item)
    }

    fn label(&self, label: &op::Label) -> Result<Request, EditError> {
        let item = self.labelled(self.item(&label.id)?)?;
        let side = match label.side {
            LabelSide::Above => Side::Top,
            LabelSide::Below => Side::Bottom,
            LabelSide::Left => Side::Left,
            LabelSide::Right => Side::Right,
        };
        Ok(Request::Label(item, side))
    }

    fn space(&self, space: &op::Space) -> Result<Request, EditError> {
        let (id, axis) = match (&space.after, &space.below) {
            (Some(id), None) => (id, Axis::X),
            (None, Some(id)) => (id, Axis::Y),
            _ => return Err(EditError::usage("`space` takes either `after` or `below`")),
        };
        let amount = space.by.as_ref().map_or(Some(Amount::Steps(1.0)), |by| amount(by, axis)).ok_or_else(|| {
            let unit = if axis == Axis::X { "`column`, `2col` or `-1col`" } else { "`row`, `2row` or `-1row`" };
            EditError::usage(format!("`by` is up to {MOST_SPACE} pixels, or a count such as {unit}"))
        })?;
        Ok(Request::Space(self.shape(id)?, axis, amount))
    }

    fn shift(&self, shift: &op::Shift) -> Result<Request, EditError> {
        let by = point(shift.dx, shift.dy)?;
        if shift.label {
            let named = shift.selection.ids.iter().map(|id| self.labelled(self.item(id)?));
            named.collect::<Result<Vec<_>, _>>()?;
            return Ok(Request::ShiftLabels(self.items(&shift.selection)?, by));
        }
        let shapes = self.shapes(&shift.selection)?;
        let is_lone_lane = |&&shape: &&ShapeId| {
            self.drawing[shape].kind == ShapeKind::Lane
                && self.drawing[shape].pool.is_none_or(|it| !shapes.contains(&it))
        };
        if let Some(&lane) = shapes.iter().find(is_lone_lane) {
            return Err(self.wrong_kind(lane.into(), "moves only with its pool", "`order` rearranges lanes"));
        }
        self.on_one_diagram(shapes.iter().copied())?;
        Ok(Request::Shift(shapes.into_iter().filter(|&it| self.drawing[it].kind != ShapeKind::Lane).collect(), by))
    }

    fn resize(&self, resize: &op::Resize) -> Result<Request, EditError> {
        let shape = self.shape(&resize.id)?;
        if !format::is_resizable(self.drawing[shape].kind) {
            let hint = "Name a pool, lane, activity, annotation or group";
            return Err(self.wrong_kind(shape.into(), "has a fixed size", hint));
        }
        let old = self.drawing[shape].bounds.unwrap_or_default();
        let corner = point(resize.x.unwrap_or(old.x), resize.y.unwrap_or(old.y))?;
        let size = point(resize.width.unwrap_or(old.width), resize.height.unwrap_or(old.height))?;
        Ok(Request::Resize(shape, Rect::new(corner.x, corner.y, size.x, size.y)))
    }

    fn bend(&self, bend: &op::Bend) -> Result<Request, EditError> {
        if bend.via.is_empty() {
            return Err(EditError::usage("`via` has no point").with_hint("`route` finds a way by itself"));
        }
        let via = bend.via.iter().map(|&[x, y]| point(x, y)).collect::<Result<_, _>>()?;
        Ok(Request::Bend(self.edge(&bend.id)?, via))
    }

    fn compact(&self, compact: &op::Compact) -> Result<Request, EditError> {
        let frames = compact.ids.iter().map(|id| self.shape(id)).collect::<Result<Vec<_>, _>>()?;
        match frames.iter().find(|&&shape| !self.drawing[shape].is_frame()) {
            Some(&leaf) => {
                Err(self.wrong_kind(leaf.into(), "holds nothing", "Name a pool, a lane or an expanded sub-process"))
            }
            None => Ok(Request::Compact(Some(frames).filter(|frames| !frames.is_empty()))),
        }
    }
}

fn point(x: f64, y: f64) -> Result<Point, EditError> {
    let too_far = || EditError::usage(format!("A place or distance is at most {MOST_SPACE} pixels"));
    (x.abs() <= MOST_SPACE && y.abs() <= MOST_SPACE).then_some(Point::new(x, y)).ok_or_else(too_far)
}

fn amount(by: &Distance, axis: Axis) -> Option<Amount> {
    let pixels = |pixels: f64| (pixels.abs() <= MOST_SPACE).then_some(Amount::Pixels(pixels));
    let text = match by {
        Distance::Pixels(number) => return pixels(*number),
        Distance::Steps(text) => text.trim(),
    };
    let (count, unit) = text.split_at(text.find(char::is_alphabetic).unwrap_or(text.len()));
    let count = match count.trim() {
        "" if !unit.is_empty() => 1.0,
        "-" => -1.0,
        count => count.parse().ok()?,
    };
    match (unit.trim_end_matches('s'), axis) {
        ("" | "px", _) => pixels(count),
        ("col" | "column", Axis::X) | ("row", Axis::Y) => (count.abs() <= 500.0).then_some(Amount::Steps(count)),
        _ => None,
    }
}

fn page_side(side: op::Side) -> Side {
    match side {
        op::Side::Left => Side::Left,
        op::Side::Right => Side::Right,
        op::Side::Top => Side::Top,
        op::Side::Bottom => Side::Bottom,
    }
}
