//! `bpmn.render`: a picture of a document, for previews.

use std::path::PathBuf;

use base64::prelude::{BASE64_STANDARD, Engine};
use bpmn_ide::pictures;
use bpmn_render::{Format, Image, Options};
use serde_json::{Value, json};
use tower_lsp::jsonrpc::Result;

use super::{Snapshot, parse, refusal, take, usage};

pub(super) fn run(snapshot: &Snapshot, mut argument: Value) -> Result<Value> {
    // Clients pass a setting that is not set as null.
    argument.as_object_mut().into_iter().for_each(|object| object.retain(|_, value| !value.is_null()));
    let font: Option<PathBuf> = take(&mut argument, "font")?;
    let run = take(&mut argument, "run")?;
    let mut options: Options = parse(argument)?;
    let font = font.as_deref().map(crate::file::read_font).transpose();
    options.font = font.map_err(|error| usage(format!("{error:#}"), "Give the path of a TrueType or OpenType file"))?;

    let format = options.format;
    let drawn = pictures::draw(&snapshot.analysis, options, run).map_err(refusal)?;
    Ok(drawn.to_json(format.extension(), |image, _| encoded(image, format)))
}

pub(super) fn encoded(image: &Image, format: Format) -> Value {
    match format {
        Format::Svg => json!(String::from_utf8_lossy(&image.bytes)),
        Format::Png => json!(BASE64_STANDARD.encode(&image.bytes)),
    }
}
