//! The drawing as rows and columns, which is how the format ops speak of it.

use std::fmt::{self, Display};

use bpmn_layout::{Bands, Drawing, Rect, ShapeId, ShapeKind};
use bpmn_model::Model;
use itertools::Itertools;
use serde::Serialize;

use super::{View, indented, word};

#[derive(Serialize)]
struct Plane<'d> {
    id: &'d str,
    columns: usize,
    rows: Vec<Row<'d>>,
    #[serde(skip_serializing_if = "Vec::is_empty")]
    frames: Vec<Frame<'d>>,
}

#[derive(Serialize)]
struct Row<'d> {
    row: usize,
    /// The column and id of each shape, from the left.
    cells: Vec<(usize, &'d str)>,
}

/// A pool, lane or expanded sub-process, with the first and last row and column of the shapes in it.
#[derive(Serialize)]
struct Frame<'d> {
    id: &'d str,
    #[serde(skip_serializing_if = "Option::is_none")]
    rows: Option<(usize, usize)>,
    #[serde(skip_serializing_if = "Option::is_none")]
    columns: Option<(usize, usize)>,
}

pub(super) fn rows(view: &mut View, model: &Model) {
    let drawing = Drawing::read(model);
    let drawn = drawing.plane_ids().zip(drawing.contents()).filter(|(_, content)| !content.shapes.is_empty());
    view.list("planes", drawn.map(|(id, content)| plane(&drawing, &drawing[id].id, &content.shapes)));
    if !drawing.has_diagram() {
        return view.one("note", "the file has no diagram");
    }
    let missing = drawing.shapes.iter().filter(|shape| shape.required && shape.bounds.is_none());
    view.list("notDrawn", missing.map(|shape| &*shape.id));
}

fn plane<'d>(drawing: &'d Drawing, id: &'d str, shapes: &[ShapeId]) -> Plane<'d> {
    let placed = || shapes.iter().filter_map(|&id| Some((&drawing[id], drawing[id].bounds?)));
    // A boundary event goes where its host goes.
    let leaves = || placed().filter(|(shape, _)| shape.is_leaf() && shape.kind != ShapeKind::BoundaryEvent);
    let columns = Bands::new(leaves().map(|(_, bounds)| bounds.centre().x));
    let rows = Bands::new(leaves().map(|(_, bounds)| bounds.centre().y));
    let cell = |bounds: Rect| (rows.number(bounds.centre().y), columns.number(bounds.centre().x));
    let index = bpmn_layout::SpatialIndex::new(leaves().map(|(_, bounds)| (Rect::at(bounds.centre()), cell(bounds))));
    let frames = placed().filter(|(shape, _)| shape.is_frame()).sorted_by(|a, b| a.1.y.total_cmp(&b.1.y));
    let frames = frames.map(|(shape, bounds)| {
        let mut cells = Vec::new();
        index.search(bounds, |&cell| cells.push(cell));
        let span = |of: fn(&(usize, usize)) -> usize| cells.iter().map(of).minmax().into_option();
        Frame { id: &shape.id, rows: span(|cell| cell.0), columns: span(|cell| cell.1) }
    });
    let cells = leaves().map(|(shape, bounds)| (cell(bounds), &*shape.id)).sorted().chunk_by(|((row, _), _)| *row);
    let rows =
        cells.into_iter().map(|(row, cells)| Row { row, cells: cells.map(|((_, column), id)| (column, id)).collect() });
    Plane { id, columns: columns.count(), rows: rows.collect(), frames: frames.collect() }
}

impl Display for Plane<'_> {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        let rows = self.rows.iter().map(|Row { row, cells }| {
            format!("row {row}: {}", cells.iter().map(|(column, id)| format!("{column}:{}", word(id))).format(" "))
        });
        let frames = self.frames.iter().map(|frame| match frame.rows.zip(frame.columns) {
            Some(((top, bottom), (left, right))) => {
                format!("frame {} rows={top}-{bottom} columns={left}-{right}", word(frame.id))
            }
            None => format!("frame {} empty", word(frame.id)),
        });
        write!(f, "{} columns={}{}", word(self.id), self.columns, rows.chain(frames).map(indented).format(""))
    }
}
