//! What a reader should know about a picture that it cannot show.

use std::fmt::Display;

use bpmn_layout::Item;
use bpmn_model::Model;
use bpmn_syntax::{ColumnUnit, LineIndex};
use itertools::Itertools;

use crate::display_list::{DisplayList, Part, has_broken_label};
use crate::{ErrorCode, Options, READABLE_SCALE, RenderError, icon};

const MOST_IDS: usize = 5;

/// Text that is being typed is drawn as far as it can be read, so that a preview does not flicker.
pub(crate) fn about_text(model: &Model) -> Result<Option<String>, RenderError> {
    if let Some(limit) = model.document().exceeded_limit() {
        model.definitions().ok_or_else(|| ErrorCode::Syntax.because(limit.to_string()))?;
        return Ok(Some(format!("{limit}, so the picture may be incomplete.")));
    }
    if model.definitions().is_none() {
        let hint = "Its root must be a `definitions` element in the BPMN 2.0 namespace.";
        return Err(ErrorCode::Syntax.because("This is not a BPMN 2.0 file").with_hint(hint));
    }
    Ok(model.document().errors().first().map(|error| {
        let line = LineIndex::new(model.text()).position(error.range.start(), ColumnUnit::Utf8).line + 1;
        format!("The XML is not well-formed at line {line}, so the picture may be incomplete.")
    }))
}

pub(crate) fn about_diagram(display: &DisplayList<'_>) -> Result<Vec<String>, RenderError> {
    let drawing = display.drawing;
    let items = drawing.shape_ids().map(Item::Shape).chain(drawing.edge_ids().map(Item::Edge));
    let (mut broken, mut labels, mut missing) = (Vec::new(), Vec::new(), Vec::new());
    for item in items.filter(|&item| Some(drawing.plane(item)) == display.plane) {
        let (is_broken, is_missing) = match item {
            Item::Shape(id) => (drawing[id].broken, drawing[id].required && drawing[id].bounds.is_none()),
            Item::Edge(id) => (drawing[id].broken, drawing[id].required && drawing[id].waypoints.len() < 2),
        };
        let element = display.model.element(drawing.element(item));
        let id = element.id().unwrap_or(element.xml().name());
        match () {
            () if is_broken => broken.push(id),
            () if is_missing => missing.push(id),
            () if has_broken_label(drawing, item) => labels.push(id),
            () => {}
        }
    }
    if let Some(list) = list(&broken).filter(|_| display.parts.is_empty()) {
        let error = ErrorCode::Render.because(format!("Everything on the plane has broken coordinates: {list}"));
        return Err(error.with_hint("`bpmn-lsp layout` draws the file anew."));
    }
    let lacks_icon = |part: &&Part<'_>| part.icon.is_none() && icon::stated(part.element).is_some();
    let icons = display.parts.iter().filter(lacks_icon).filter_map(|part| part.element.id());
    let notes = [
        list(broken).map(|list| format!("Left out for broken coordinates: {list}.")),
        list(labels).map(|list| format!("Labels left out for broken coordinates: {list}.")),
        list(missing).map(|list| format!("Not drawn, for lack of a shape or edge: {list}.")),
        list(icons)
            .map(|list| format!("Template icons left out, as they are not small, plain images in the file: {list}.")),
        display.parts.is_empty().then(|| "The plane is empty.".to_owned()),
    ];
    Ok(notes.into_iter().flatten().collect())
}

pub(crate) fn about_scale(scale: f64, options: &Options) -> Option<String> {
    let advice = if scale < options.scale { "Ask for a crop or for tiles." } else { "Ask for a larger scale." };
    (scale < READABLE_SCALE && !options.tiles)
        .then(|| format!("At scale {} labels are hard to read. {advice}", rounded_down(scale)))
}

/// Rounded down, so that a scale that is too small never reads as one that is enough.
pub(crate) fn rounded_down(scale: f64) -> f64 {
    (scale * 100.0 + 1e-9).floor() / 100.0
}

/// The first few ids and a count of the rest, if there are any.
pub(crate) fn list(ids: impl IntoIterator<Item = impl Display>) -> Option<String> {
    let mut ids = ids.into_iter().fuse();
    let first = ids.by_ref().take(MOST_IDS).map(|id| format!("`{id}`")).join(", ");
    match ids.count() {
        0 => Some(first).filter(|first| !first.is_empty()),
        more => Some(format!("{first} and {more} more")),
    }
}
