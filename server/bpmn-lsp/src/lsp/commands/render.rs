//! `bpmn.render`: a picture of a document, for previews.

use std::path::PathBuf;

use base64::prelude::{BASE64_STANDARD, Engine};
use bpmn_ide::pictures;
use bpmn_render::{Format, Image, Options};
use serde_json::{Value, json};
use tower_lsp::jsonrpc::Result;

use super::{Snapshot, parse, refusal, take, usage};

#[derive(serde::Deserialize)]
#[serde(untagged, expecting = "`run` takes true, or the id of the element that a finding is on")]
enum WantedRun {
    First(bool),
    On(String),
}

pub(super) fn run(snapshot: &Snapshot, mut argument: Value) -> Result<Value> {
    // Clients pass a setting that is not set as null.
    argument.as_object_mut().into_iter().for_each(|object| object.retain(|_, value| !value.is_null()));
    let font: Option<PathBuf> = take(&mut argument, "font")?;
    let run = take(&mut argument, "run")?;
    let mut options: Options = parse(argument)?;
    let run = match run {
        None | Some(WantedRun::First(false)) => None,
        Some(WantedRun::First(true)) => Some(pictures::run(&snapshot.analysis, None)),
        Some(WantedRun::On(element)) => Some(pictures::run(&snapshot.analysis, Some(&element))),
    };
    let story;
    (options.run, story) = run.transpose().map_err(refusal)?.unzip();
    let font = font.as_deref().map(crate::file::read_font).transpose();
    options.font = font.map_err(|error| usage(format!("{error:#}"), "Give the path of a TrueType or OpenType file"))?;

    let picture = bpmn_render::render(snapshot.analysis.model(), &options).map_err(refusal)?;
    let (mut result, key) = (json!(picture), options.format.extension());
    result[key] = encoded(&picture.image, options.format);
    if let Some(story) = story {
        result["run"] = json!(story);
    }
    for (index, tile) in picture.tiles.iter().enumerate() {
        result["tiles"][index][key] = encoded(&tile.image, options.format);
    }
    Ok(result)
}

pub(super) fn encoded(image: &Image, format: Format) -> Value {
    match format {
        Format::Svg => json!(String::from_utf8_lossy(&image.bytes)),
        Format::Png => json!(BASE64_STANDARD.encode(&image.bytes)),
    }
}
