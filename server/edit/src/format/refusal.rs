//! Says why the geometry refused an op, and what would help.

use bpmn_layout::format::{self, Amount, Axis, Refusal};
use bpmn_layout::{Drawing, Item, ShapeKind};
use bpmn_model::Model;
use itertools::{Itertools, iproduct};
use serde_json::json;

use super::Request;
use crate::{EditError, ErrorCode};

pub(super) fn explain(model: &Model, drawing: &Drawing, request: &Request, refusal: Refusal) -> EditError {
    let element = |item: Item| model.element(drawing.element(item));
    match refusal {
        Refusal::LeavesFrame { shape, frame } => {
            let (moved, around) = (element(shape.into()), element(frame.into()));
            let hint = match drawing[frame].kind {
                ShapeKind::Lane => "Format ops keep a node in its lane; `move` with `lane` changes that",
                _ => "Format ops keep a node in its frame; `move` with `in` changes that",
            };
            let message = format!("{} would leave {}", moved.title(), around.described());
            EditError::new(ErrorCode::LeavesContainer, message).about(moved).with_hint(hint)
        }
        Refusal::NoRoom(item, other) => {
            let message = match (other, request) {
                (Some(other), _) => format!("{} would run into {}", element(item).title(), element(other).described()),
                (None, Request::Space(..)) => {
                    format!("There is no empty room to close beside {}", element(item).described())
                }
                (None, _) => format!("There is no room for {}", element(item).described()),
            };
            let hint = match helpful_space(drawing, request, [Some(item), other]) {
                Some(op) => format!("This op makes the room, if it goes first: {op}"),
                None => "Choose another place or side, or move what is in the way with `place` first".to_owned(),
            };
            EditError::new(ErrorCode::NoRoom, message).about(element(item)).with_hint(hint)
        }
    }
}

/// A `space` op after which the request was tried, and went through.
fn helpful_space(drawing: &Drawing, request: &Request, involved: [Option<Item>; 2]) -> Option<serde_json::Value> {
    let shapes = involved.into_iter().flatten().flat_map(|item| match item {
        Item::Shape(shape) => [Some(shape), None],
        Item::Edge(edge) => [drawing[edge].source.shape(), drawing[edge].target.shape()],
    });
    // Opening room would change what pixels mean.
    let is_in_pixels =
        matches!(request, Request::Space(..) | Request::Shift(..) | Request::Resize(..) | Request::Bend(..));
    let shapes: Vec<_> = shapes.flatten().unique().filter(|_| !is_in_pixels).collect();
    iproduct!([1, 2], shapes, [Axis::X, Axis::Y]).find_map(|(count, shape, axis)| {
        let mut trial = drawing.clone();
        format::space(&mut trial, shape, axis, Amount::Steps(count.into()))
            .and_then(|()| request.run(&mut trial))
            .ok()?;
        let (field, unit) = if axis == Axis::X { ("after", "col") } else { ("below", "row") };
        Some(json!({ "op": "space", field: &*drawing[shape].id, "by": format!("{count}{unit}") }))
    })
}
