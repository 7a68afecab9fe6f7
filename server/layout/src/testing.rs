//! Short models for tests.

use std::fmt::Write;

use bpmn_model::{Model, sample};

use crate::{Drawing, EdgeId, Item, Point, Rect, ShapeId, metrics};

/// The XML of chains such as `s>t1>x>e x>t2>x t1^b>e2`. An id's first letter is its kind: start,
/// end, task, exclusive gateway or boundary event. `>` is a flow, and `^` attaches a boundary event.
pub(crate) fn flow(chains: &str) -> String {
    let (mut xml, mut seen) = (String::new(), std::collections::BTreeSet::new());
    for chain in chains.split_whitespace() {
        let mut before = None;
        for step in chain.split_inclusive(['>', '^']) {
            let id = step.trim_end_matches(['>', '^']);
            let tag = match id.as_bytes()[0] {
                b's' => "startEvent",
                b'e' => "endEvent",
                b'x' => "exclusiveGateway",
                b'b' => "boundaryEvent",
                b't' => "task",
                _ => "",
            };
            let host =
                before.and_then(|step: &str| step.strip_suffix('^')).map(|host| format!(" attachedToRef='{host}'"));
            if !tag.is_empty() && seen.insert(id.to_owned()) {
                write!(xml, "<{tag} id='{id}' name='Step {id}'{}/>", host.unwrap_or_default()).unwrap();
            }
            if let Some(from) = before.and_then(|step| step.strip_suffix('>')) {
                let name = (0..)
                    .map(|n| format!("{from}-{id}{}", "_".repeat(n)))
                    .find(|name| seen.insert(name.clone()))
                    .unwrap();
                write!(xml, "<sequenceFlow id='{name}' sourceRef='{from}' targetRef='{id}'/>").unwrap();
            }
            before = Some(step);
        }
    }
    xml
}

pub(crate) fn read(content: &str) -> Drawing {
    Drawing::read(&Model::parse(sample(content)))
}

/// A drawing by hand. Each entry is an id and numbers: bounds or waypoints, or after `id:label` those of its label.
pub(crate) fn drawn(content: &str, geometry: &str) -> Drawing {
    let mut drawing = read(content);
    let items = drawing.items_by_id();
    for entry in geometry.split(';') {
        let (id, numbers) = entry.trim().split_once(' ').unwrap();
        let numbers: Vec<f64> = numbers.split([' ', ',']).map(|number| number.parse().unwrap()).collect();
        let rect = || Some(Rect::new(numbers[0], numbers[1], numbers[2], numbers[3]));
        match items[id.trim_end_matches(":label")] {
            item if id.ends_with(":label") => drawing.set_label(item, rect()),
            Item::Shape(shape) => drawing[shape].bounds = rect(),
            Item::Edge(edge) => {
                drawing[edge].waypoints = numbers.chunks(2).map(|pair| Point::new(pair[0], pair[1])).collect()
            }
        }
    }
    drawing
}

pub(crate) fn shape(drawing: &Drawing, id: &str) -> ShapeId {
    drawing.shape_ids().find(|&shape| &*drawing[shape].id == id).unwrap()
}

pub(crate) fn edge(drawing: &Drawing, id: &str) -> EdgeId {
    drawing.edge_ids().find(|&edge| &*drawing[edge].id == id).unwrap()
}

/// The problems, one a line, with their spots.
pub(crate) fn problems(drawing: &Drawing) -> String {
    let line = |problem: &metrics::Problem| {
        let spot = problem.spot.map(|spot| format!(" at {},{}", spot.x, spot.y)).unwrap_or_default();
        format!("{} {}{spot}\n", problem.kind.name(), problem.ids.join(" "))
    };
    metrics::measure(drawing).problems.iter().map(line).collect()
}
