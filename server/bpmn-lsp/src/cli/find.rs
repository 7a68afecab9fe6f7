//! `find`: the elements that hold a text, or are of a kind.

use std::io::Write;
use std::path::{Path, PathBuf};

use anyhow::Result;
use bpmn_edit::{EditError, ErrorCode};
use bpmn_ide::views::{self, View};
use bpmn_model::Model;
use itertools::Itertools;
use rayon::prelude::*;
use serde_json::json;

use super::report::say;
use super::show::print;
use super::{Format, Outcome, print_error, printable, printable_lines};
use crate::file::SourceFile;
use crate::project::{files_below, is_bpmn};

#[derive(clap::Args)]
#[command(after_help = "It exits with 1 if nothing matches.

Examples:
  bpmn-lsp find order.bpmn warehouse
  bpmn-lsp find . --kind serviceTask  # in every file below this folder")]
pub(super) struct Arguments {
    /// The file or folder to search, or - for stdin
    path: PathBuf,
    /// A part of an id, name or setting, in any case
    #[arg(required_unless_present = "kind")]
    text: Option<String>,
    /// Only this kind, such as userTask, boundaryEvent:timer or gateway
    #[arg(long)]
    kind: Option<String>,
    /// How to print them
    #[arg(long, value_enum, default_value_t = Format::Text)]
    format: Format,
}

pub(super) fn run(arguments: &Arguments) -> Result<Outcome> {
    if arguments.path.is_dir() {
        return in_folder(arguments);
    }
    let found = arguments.search(&arguments.path)?;
    let is_empty = found.as_ref().is_ok_and(View::is_empty);
    print(found, arguments.format).map(|outcome| if is_empty { nothing_matches() } else { outcome })
}

/// A file that cannot be searched is named, and the others still are.
fn in_folder(arguments: &Arguments) -> Result<Outcome> {
    let paths = files_below(&arguments.path).map(ignore::DirEntry::into_path).filter(|path| is_bpmn(path));
    let paths = paths.map(|path| path.strip_prefix(".").map_or(path.clone(), Path::to_owned)).sorted().collect_vec();
    let results: Vec<_> = paths.par_iter().map(|path| arguments.search(path)).collect();
    let (mut outcome, mut found) = (Outcome::Fine, Vec::new());
    for (path, result) in paths.iter().zip(results) {
        match result {
            Ok(Ok(view)) => found.extend((!view.is_empty()).then(|| (path.to_string_lossy(), view))),
            Ok(Err(error)) if error.code == ErrorCode::Syntax => {
                say("warning", &format!("{}: {error}", path.display()))
            }
            Ok(Err(error)) => return print(Err(error), arguments.format),
            Err(error) => {
                print_error(&error);
                outcome = Outcome::Failed;
            }
        }
    }
    let mut out = std::io::stdout().lock();
    if arguments.format == Format::Json {
        let files = found.iter().map(|(file, view)| InFile { file, view }).collect_vec();
        writeln!(out, "{}", json!({ "files": files }))?;
    } else {
        for (file, view) in &found {
            let lines = printable_lines(&view.to_string());
            write!(out, "{}:\n{}", printable(file), lines.strip_prefix("matches:\n").unwrap_or(&lines))?;
        }
    }
    Ok(outcome.max(if found.is_empty() { nothing_matches() } else { Outcome::Fine }))
}

#[derive(serde::Serialize)]
struct InFile<'a> {
    file: &'a str,
    #[serde(flatten)]
    view: &'a View,
}

fn nothing_matches() -> Outcome {
    anstream::eprintln!("Nothing matches.");
    Outcome::No
}

impl Arguments {
    fn search(&self, path: &Path) -> Result<Result<View, EditError>> {
        let model = Model::parse(SourceFile::read_strictly(path)?.text);
        if let Some(limit) = model.document().exceeded_limit() {
            say("note", &format!("{}: {limit}, so the rest is not searched", path.display()));
        }
        Ok(views::find(&model, self.text.as_deref().unwrap_or_default(), self.kind.as_deref()))
    }
}
