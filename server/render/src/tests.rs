//! Text and options in, picture out.

mod crops;
mod overlays;
mod painting;

use bpmn_model::{Model, sample};
use itertools::Itertools;
use serde_json::Value;

use crate::{Options, Picture, RenderError, render};

const GALLERY: &str = include_str!("../../../fixtures/gallery.bpmn");
const LONG: &str = include_str!("../../../fixtures/long.bpmn");

/// A file of `content` with a diagram, written as `Id x y width height; Id > x y x y`.
fn file(content: &str, diagram: &str) -> String {
    let depiction = |line: &str| match line.split_whitespace().collect::<Vec<_>>()[..] {
        [id, ">", ref numbers @ ..] => {
            let points = numbers.iter().tuples().map(|(x, y)| format!(r#"<di:waypoint x="{x}" y="{y}"/>"#)).join("");
            format!(r#"<bpmndi:BPMNEdge bpmnElement="{id}">{points}</bpmndi:BPMNEdge>"#)
        }
        [id, x, y, width, height, ref attributes @ ..] => format!(
            r#"<bpmndi:BPMNShape bpmnElement="{id}" {}><dc:Bounds x="{x}" y="{y}" width="{width}" height="{height}"/></bpmndi:BPMNShape>"#,
            attributes.join(" ")
        ),
        _ => String::new(),
    };
    let plane = format!(
        r#"<bpmndi:BPMNPlane bpmnElement="P">{}</bpmndi:BPMNPlane>"#,
        diagram.split("; ").map(depiction).join("")
    );
    sample(&format!("{content}<bpmndi:BPMNDiagram>{plane}</bpmndi:BPMNDiagram>"))
}

fn attempt(text: &str, options: Value) -> Result<Picture, RenderError> {
    render(&Model::parse(text), &serde_json::from_value::<Options>(options).unwrap())
}

fn draw(text: &str, options: Value) -> Picture {
    attempt(text, options).unwrap()
}

fn refusal(text: &str, options: Value) -> String {
    let error = attempt(text, options).unwrap_err();
    format!("{}: {error}. {}", <&str>::from(error.code), error.hint.as_deref().unwrap_or_default()).trim().to_owned()
}

fn svg(picture: &Picture) -> &str {
    str::from_utf8(&picture.image.bytes).unwrap()
}

/// The ids in the order of painting, each with its role and halo.
fn cast(picture: &Picture) -> String {
    let model = Model::parse(svg(picture));
    assert_eq!(model.document().errors(), []);
    let parts = model.elements().filter_map(|group| {
        let role = ["context", "faded"].into_iter().filter(|role| group.value(&format!("data-{role}")).is_some());
        Some([group.value("data-element-id")?].into_iter().chain(role).chain(group.value("data-halo")).join(":"))
    });
    parts.collect::<Vec<_>>().join(" ")
}
