//! `show`: a reading view of a file.

use std::io::{self, Write};
use std::path::PathBuf;

use anyhow::Result;
use bpmn_edit::EditError;
use bpmn_ide::views::{self, Request, View, ViewKind};
use clap::ArgGroup;
use serde_json::json;

use super::neighbours::among_neighbours;
use super::options::SettingsOptions;
use super::report::Refusal;
use super::{Format, Outcome, printable_lines};
use crate::file::SourceFile;

#[derive(clap::Args)]
#[command(group = ArgGroup::new("view").args(["id", "scope", "around", "context", "conventions", "drawing", "variables", "templates", "template"]))]
#[command(after_help = "Give at most one view: an ID, or one of the flags from --scope to --template.

Examples:
  bpmn-lsp show order.bpmn                      # the whole file
  bpmn-lsp show order.bpmn Activity_ChargeCard  # one element in full
  bpmn-lsp show order.bpmn --around Activity_ChargeCard --depth 1 --format json")]
pub(super) struct Arguments {
    /// The BPMN or DMN file to read, or - for stdin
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
    #[arg(long, value_name = "N", requires = "around")]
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
    /// The variables: their types, who sets and reads them, and the inputs that a process needs
    #[arg(long)]
    variables: bool,
    /// The element templates that the file can use
    #[arg(long)]
    templates: bool,
    /// One element template, with the properties that the op `template` takes
    #[arg(long, value_name = "ID")]
    template: Option<String>,
    /// How to print it
    #[arg(long, value_enum, default_value_t = Format::Text)]
    format: Format,
    #[command(flatten)]
    settings: SettingsOptions,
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
    let analysis = among_neighbours(analysis, &arguments.file);
    let view = match arguments {
        Arguments { variables: true, .. } => views::variables(&analysis),
        Arguments { templates: true, .. } | Arguments { template: Some(_), .. } => {
            views::templates(&analysis, arguments.template.as_deref())
        }
        _ => views::show(&analysis, &request),
    };
    print(view, arguments.format)
}

pub(super) fn print(view: Result<View, EditError>, format: Format) -> Result<Outcome> {
    let mut stdout = io::stdout().lock();
    match (&view, format) {
        (Ok(view), Format::Text) => write!(stdout, "{}", printable_lines(&view.to_string()))?,
        (Ok(view), Format::Json) => writeln!(stdout, "{}", json!(view))?,
        (Err(error), Format::Text) => error.print(),
        (Err(error), Format::Json) => writeln!(stdout, "{}", json!({ "error": error }))?,
    }
    Ok(view.map_or_else(|error| error.outcome(), |_| Outcome::Fine))
}
