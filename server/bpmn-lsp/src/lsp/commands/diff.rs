//! `bpmn.diff`: how a document differs from an older text, as a list and as a picture of both.

use bpmn_edit::diff::{diff, ensure_comparable};
use bpmn_model::Model;
use bpmn_render::{Format, Options, Theme};
use serde::Deserialize;
use serde_json::{Value, json};
use tower_lsp::jsonrpc::Result;

use super::render::encoded;
use super::{Snapshot, parse, refusal};

#[derive(Deserialize)]
#[serde(rename_all = "camelCase", deny_unknown_fields)]
struct Argument {
    /// Empty for a file that did not exist.
    old: String,
    format: Option<Format>,
    theme: Option<Theme>,
    plane: Option<String>,
    max_size: Option<u32>,
}

pub(super) fn run(snapshot: &Snapshot, argument: Value) -> Result<Value> {
    let Argument { old, format, theme, plane, max_size } = parse(argument)?;
    let (old, new) = (Model::parse(old.trim_start_matches('\u{feff}')), snapshot.analysis.model());
    ensure_comparable("The older version", &old)
        .and_then(|()| ensure_comparable("The document", new))
        .map_err(refusal)?;
    let usual = Options::default();
    let (format, theme, max_size) =
        (format.unwrap_or_default(), theme.unwrap_or_default(), max_size.unwrap_or(usual.max_size));
    let diff = diff(&old, new);
    let options = Options { format, theme, plane, max_size, ..usual };
    let (image, notes) = bpmn_ide::pictures::comparison(&old, new, &diff, &options).map_err(refusal)?;
    Ok(json!({
        format.extension(): encoded(&image, format),
        "width": image.width,
        "height": image.height,
        "notes": notes,
        "changes": diff.changes,
        "layout": diff.layout,
        "summary": diff.summary(),
        "text": diff.to_string(),
    }))
}
