//! The small picture in a hover.

use bpmn_model::{ElementId, Model};
use bpmn_render::{Around, Options, Theme};

/// In pixels. VS Code shows 250 of a hover's height, and the text needs its share of that.
const WIDTH: f64 = 420.0;
const HEIGHT: f64 = 130.0;
/// If the neighbours fit only at a smaller scale, they are left out.
const LEAST_SCALE: f64 = 0.5;

/// The subject of a hover among its neighbours, as a small SVG. None if it is not drawn.
pub fn thumbnail(model: &Model, subject: ElementId, theme: Theme) -> Option<Vec<u8>> {
    let element = model.element(subject);
    let id = element.depictions().next().and(element.id())?.to_owned();
    let mut options = Options { max_size: 0, theme, highlight: vec![id.clone()], ..Options::default() };
    match element.ends() {
        (Some(source), Some(target)) => options.ids = Some(vec![source.id()?.to_owned(), target.id()?.to_owned()]),
        _ => options.around = Some(Around { id, depth: 1, inner: false }),
    }
    let fitting_scale = |options: &Options| {
        let image = bpmn_render::render(model, options).ok()?.image;
        Some((WIDTH / f64::from(image.width)).min(HEIGHT / f64::from(image.height)).min(1.0))
    };
    let mut scale = fitting_scale(&options)?;
    if let Some(around) = options.around.as_mut().filter(|_| scale < LEAST_SCALE) {
        around.depth = 0;
        scale = fitting_scale(&options)?;
    }
    bpmn_render::render(model, &Options { scale, ..options }).ok().map(|picture| picture.image.bytes)
}

#[deprecated(note = "use `thumbnail`, which takes a theme")]
pub fn picture(model: &Model, subject: ElementId) -> Option<Vec<u8>> {
    thumbnail(model, subject, Theme::Light)
}

#[cfg(test)]
mod tests {
    use bpmn_model::{sample, sample_diagram};

    use super::*;

    #[test]
    fn it_is_low_enough_for_a_hover_and_drops_far_neighbours_to_stay_legible() {
        let with_b_at = |y: u32| {
            let content = r#"<task id="A"/><task id="B"/><sequenceFlow id="F" sourceRef="A" targetRef="B"/>"#;
            let diagram = sample_diagram("P", &format!("A 0 0 100 80; B 0 {y} 100 80; F > 50 80 50 {y}"));
            let model = Model::parse(sample(&(content.to_owned() + &diagram)));
            let svg = thumbnail(&model, model.by_id("A").unwrap().key(), Theme::Dark).unwrap();
            let svg = String::from_utf8(svg).unwrap();
            assert!(svg.contains(r#" height="130" "#) && svg.contains("#1e1f23"), "{svg}");
            svg.contains(r#"data-element-id="B""#)
        };
        assert_eq!([120, 600].map(with_b_at), [true, false]);
    }
}
