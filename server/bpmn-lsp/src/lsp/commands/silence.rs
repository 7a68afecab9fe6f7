//! `bpmn.silence`: turns a rule off in `bpmn-lsp.toml`, for the project or for one element.
//!
//! The server writes the file itself. An editor would change a buffer that it neither saves nor tells the server of.

use std::sync::Arc;

use anyhow::Context;
use bpmn_lint::{Amendment, ProjectSettings};
use parking_lot::Mutex;
use serde::Deserialize;
use serde_json::Value;
use tower_lsp::jsonrpc::Result;
use tower_lsp::lsp_types::Url;

use super::parse;
use crate::file;
use crate::lsp::background::in_background;
use crate::lsp::project_file::ProjectFile;
use crate::lsp::refusal::failure;
use crate::lsp::settings;
use crate::lsp::state::State;

#[derive(Deserialize)]
#[serde(deny_unknown_fields)]
struct Argument {
    code: String,
    element: Option<String>,
}

pub(super) async fn run(state: Arc<State>, uri: Url, argument: Value) -> Result<Value> {
    let argument = parse(argument)?;
    let work = move || {
        write(&state, &uri, &argument).map_err(|error| failure(format!("{error:#}")))?;
        settings::reload_all(&state);
        Ok(Value::Null)
    };
    in_background(work).await?
}

fn write(state: &State, uri: &Url, Argument { code, element }: &Argument) -> anyhow::Result<()> {
    // Two of these may run at once, and the second must read what the first wrote.
    static TURN: Mutex<()> = Mutex::new(());
    let _turn = TURN.lock();
    let project = ProjectFile::of(state, uri).context("The document belongs to no folder")?;
    let amendment = match element {
        Some(element) => {
            Amendment::Suppress { code, element, path: project.document.as_deref().context("Save the document first")? }
        }
        None => Amendment::Disable { code },
    };
    let source = project.read()?;
    let name = project.path.display();
    let text = amendment
        .apply(source.as_ref().map_or("", |source| &source.text))
        .with_context(|| format!("Mend {name} first"))?;
    ProjectSettings::parse(&text).map_err(|problem| anyhow::anyhow!("{name} is left as it is: {}", problem.message))?;
    match source {
        Some(source) => source.save(&text, None).map(drop),
        None => file::write(&project.path, text.as_bytes()),
    }
}
