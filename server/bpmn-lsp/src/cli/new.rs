//! `new`: starts a file with one empty process.

use std::fs::File;
use std::io::{ErrorKind, Write};
use std::path::PathBuf;

use anyhow::{Context, Result};
use bpmn_edit::{EditError, ErrorCode, NewFile};
use bpmn_model::{Kind, Model};
use bpmn_semantics::Engine;
use clap::builder::{PossibleValue, PossibleValuesParser, TypedValueParser};
use serde_json::json;

use super::options::SettingsOptions;
use super::report::Reporter;
use super::{Format, Outcome};
use crate::file::{self, is_stdio};

#[derive(clap::Args)]
#[command(after_help = "Examples:
  bpmn-lsp new invoice.bpmn --name Invoice
  bpmn-lsp new refund.bpmn --name 'Refund order' --target camunda8")]
pub(super) struct Arguments {
    /// The file to create, or - for stdout
    file: PathBuf,
    /// The name of the process
    #[arg(long)]
    name: Option<String>,
    /// The id of the process [default: made from the name]
    #[arg(long)]
    id: Option<String>,
    /// Whether an engine is to run the process [default: true with a target]
    #[arg(long, value_name = "BOOL", num_args = 0..=1, require_equals = true, default_missing_value = "true")]
    executable: Option<bool>,
    /// The engine to write it for
    #[arg(long, value_parser = engine_names())]
    target: Option<&'static Engine>,
    /// How to report
    #[arg(long, value_enum, default_value = "text")]
    format: Format,
    #[command(flatten)]
    settings: SettingsOptions,
}

fn engine_names() -> impl TypedValueParser<Value = &'static Engine> {
    let names = Engine::with_variants().map(|engine| PossibleValue::new(engine.long_name).alias(engine.name));
    PossibleValuesParser::new(names).try_map(|name| Engine::named(&name).ok_or("no such engine"))
}

pub(super) fn run(arguments: &Arguments) -> Result<Outcome> {
    let path = &arguments.file;
    let reporter = Reporter { format: arguments.format, is_stdout_taken: is_stdio(path) };
    let new = NewFile {
        name: arguments.name.clone(),
        id: arguments.id.clone(),
        is_executable: arguments.executable.unwrap_or(arguments.target.is_some()),
        naming: bpmn_ide::batch::edit_options(&*arguments.settings.settings_for(path)?).naming,
        ..NewFile::default()
    };
    let text = match new.text_for(arguments.target) {
        Ok(text) => text,
        Err(error) => return reporter.refuse(&error),
    };
    if is_stdio(path) {
        file::write(path, text.as_bytes())?;
    } else {
        match File::create_new(path).and_then(|mut file| file.write_all(text.as_bytes())) {
            Err(error) if error.kind() == ErrorKind::AlreadyExists => {
                let error = EditError::new(ErrorCode::FileExists, format!("{} is there already", path.display()));
                return reporter.refuse(&error.with_hint("Edit it with `bpmn-lsp apply`, or choose another name"));
            }
            written => written.with_context(|| format!("cannot write {}", path.display()))?,
        }
    }
    let model = Model::parse(text);
    let id = model.all(Kind::Process).find_map(|process| process.id()).unwrap_or_default();
    let summary = format!("Created {} with the process {id}\n", path.display());
    reporter.print(&json!({ "ok": true, "written": true, "process": id }), &summary)?;
    Ok(Outcome::Fine)
}
