//! Text and options in, picture out.

mod crops;
mod icons;
mod overlays;
mod painting;

use bpmn_model::{Model, sample, sample_diagram};
use itertools::Itertools;
use serde_json::Value;

use crate::{Options, Picture, RenderError, render};

const GALLERY: &str = include_str!("../../../fixtures/gallery.bpmn");
const LONG: &str = include_str!("../../../fixtures/long.bpmn");

/// A file of `content` with a diagram.
fn file(content: &str, sketch: &str) -> String {
    sample(&format!("{content}{}", sample_diagram("P", sketch)))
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
