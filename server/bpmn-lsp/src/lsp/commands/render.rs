//! `bpmn.render`: a picture of a document, for previews.

use std::path::PathBuf;

use base64::prelude::{BASE64_STANDARD, Engine};
use bpmn_render::{Format, Image, Options};
use serde_json::{Value, json};
use tower_lsp::jsonrpc::Result;

use super::{Answer, Snapshot, parse, refusal, usage};

pub(super) fn run(snapshot: &Snapshot, mut argument: Value) -> Result<Answer> {
    // Clients pass a setting that is not set as null.
    argument.as_object_mut().into_iter().for_each(|object| object.retain(|_, value| !value.is_null()));
    let font: Option<PathBuf> = argument.as_object_mut().and_then(|it| it.remove("font")).map(parse).transpose()?;
    let mut options: Options = parse(argument)?;
    let font = font.as_deref().map(crate::file::read_font).transpose();
    options.font = font.map_err(|error| usage(format!("{error:#}"), "Give the path of a TrueType or OpenType file"))?;

    let picture = bpmn_render::render(snapshot.analysis.model(), &options).map_err(refusal)?;
    let encoded = |image: &Image| match options.format {
        Format::Svg => json!(String::from_utf8_lossy(&image.bytes)),
        Format::Png => json!(BASE64_STANDARD.encode(&image.bytes)),
    };
    let (mut result, key) = (json!(picture), options.format.extension());
    result[key] = encoded(&picture.image);
    for (index, tile) in picture.tiles.iter().enumerate() {
        result["tiles"][index][key] = encoded(&tile.image);
    }
    Ok(Answer { result, edit: None })
}
