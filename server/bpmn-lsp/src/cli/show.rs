//! `show` and `find`: the reading views.

use std::io::{self, Write};
use std::path::PathBuf;

use anyhow::Result;
use bpmn_edit::{EditError, ErrorCode};
use bpmn_ide::views::{self, Request, View, ViewKind};
use bpmn_model::Model;
use clap::ArgGroup;
use serde_json::json;

use super::options::SettingsOptions;
use super::{Format, Outcome, printable};
use crate::file::SourceFile;

#[derive(clap::Args)]
#[command(group = ArgGroup::new("view").args(["id", "scope", "around", "context", "conventions", "drawing"]))]
pub(super) struct Arguments {
    /// The file to read, or - for stdin
    file: PathBuf,
    /// One element, in full
    id: Option<String>,
    /// One process, sub-process, pool or lane
    #[arg(long, value_name = "ID")]
    scope: Option<String>,
    /// The nodes near an element
    #[arg(long, value_name = "ID")]
    around: Option<String>,
    /// How many steps --around reaches [default: 2]
    #[arg(long, requires = "around")]
    depth: Option<usize>,
    /// Let --around enter and leave sub-processes
    #[arg(long, requires = "around")]
    inner: bool,
    /// All that bears on an element: containers, neighbours, handlers, messages and data
    #[arg(long, value_name = "ID")]
    context: Option<String>,
    /// The ids that new elements would get
    #[arg(long)]
    conventions: bool,
    /// The diagram, as rows and columns
    #[arg(long)]
    drawing: bool,
    #[arg(long, value_enum, default_value_t = Format::Text)]
    format: Format,
    #[command(flatten)]
    settings: SettingsOptions,
}

#[derive(clap::Args)]
pub(super) struct FindArguments {
    /// The file to search, or - for stdin
    file: PathBuf,
    /// A part of an id, name or setting, in any case
    #[arg(required_unless_present = "kind")]
    text: Option<String>,
    /// Only this kind, such as userTask, boundaryEvent:timer or gateway
    #[arg(long)]
    kind: Option<String>,
    #[arg(long, value_enum, default_value_t = Format::Text)]
    format: Format,
}

pub(super) fn run(arguments: &Arguments) -> Result<Outcome> {
    let (view, id) = match arguments {
        Arguments { scope: id @ Some(_), .. } => (Some(ViewKind::Scope), id),
        Arguments { around: id @ Some(_), .. } => (Some(ViewKind::Around), id),
        Arguments { context: id @ Some(_), .. } => (Some(ViewKind::Context), id),
        Arguments { conventions: true, id, .. } => (Some(ViewKind::Conventions), id),
        Arguments { drawing: true, id, .. } => (Some(ViewKind::Drawing), id),
        Arguments { id, .. } => (None, id),
    };
    let request = Request { view, id: id.clone(), depth: arguments.depth, inner: arguments.inner };
    let analysis =
        SourceFile::read_strictly(&arguments.file)?.analyse(arguments.settings.settings_for(&arguments.file)?);
    print(views::show(&analysis, &request), arguments.format)
}

pub(super) fn find(arguments: &FindArguments) -> Result<Outcome> {
    let model = Model::parse(SourceFile::read_strictly(&arguments.file)?.text);
    let found = views::find(&model, arguments.text.as_deref().unwrap_or_default(), arguments.kind.as_deref());
    let is_empty = found.as_ref().is_ok_and(View::is_empty);
    if is_empty {
        anstream::eprintln!("Nothing matches.");
    }
    print(found, arguments.format).map(|outcome| if is_empty { Outcome::No } else { outcome })
}

fn print(view: Result<View, EditError>, format: Format) -> Result<Outcome> {
    let mut stdout = io::stdout().lock();
    match (&view, format) {
        (Ok(view), Format::Text) => write!(stdout, "{}", printable(&view.to_string()))?,
        (Ok(view), Format::Json) => writeln!(stdout, "{}", json!(view))?,
        (Err(error), Format::Text) => super::print_refusal(error.code.as_str(), &error.message, error.hint.as_deref()),
        (Err(error), Format::Json) => writeln!(stdout, "{}", json!({ "error": error }))?,
    }
    Ok(match view {
        Ok(_) => Outcome::Fine,
        Err(error) if error.code == ErrorCode::Usage => Outcome::Failed,
        Err(_) => Outcome::No,
    })
}
