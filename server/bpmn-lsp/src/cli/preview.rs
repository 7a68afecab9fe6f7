//! `preview`: the live picture of a file on disk, in a browser.

use std::path::PathBuf;
use std::sync::Arc;
use std::time::SystemTime;

use anyhow::{Context, Result, bail};
use bpmn_ide::{Analysis, preview};
use bpmn_lint::Settings;
use parking_lot::Mutex;
use serde_json::{Value, json};

use super::Outcome;
use super::options::SettingsOptions;
use super::report::say;
use crate::file::SourceFile;
use crate::preview::{Preview, Request, Subject};
use crate::validators;

#[derive(clap::Args)]
#[command(after_help = "It prints the address, and serves until it is interrupted.

Examples:
  bpmn-lsp preview order.bpmn
  bpmn-lsp preview order.bpmn --no-open")]
pub(super) struct Arguments {
    /// The file to show
    file: PathBuf,
    /// Do not open a browser
    #[arg(long)]
    no_open: bool,
    #[command(flatten)]
    settings: SettingsOptions,
}

struct WatchedFile {
    path: PathBuf,
    settings: Arc<Settings>,
    latest: Mutex<(Option<Stamp>, Arc<Analysis>)>,
}

/// A file's time of change and its size.
type Stamp = (SystemTime, u64);

pub(super) fn run(arguments: &Arguments) -> Result<Outcome> {
    let settings = arguments.settings.settings_for(&arguments.file)?;
    let analysis = Arc::new(SourceFile::read_strictly(&arguments.file)?.analyse(Arc::clone(&settings)));
    let file = WatchedFile { path: arguments.file.clone(), settings, latest: Mutex::new((None, analysis)) };
    let preview = Preview::start(Box::new(file))?;
    crate::file::write("-".as_ref(), format!("{}\n", preview.url()).as_bytes())?;
    if !arguments.no_open && open::that_detached(preview.url()).is_err() {
        say("note", "no browser opened; open the address yourself");
    }
    loop {
        std::thread::park();
    }
}

impl Subject for WatchedFile {
    /// An editor that saves by renaming leaves no file for a moment, so the last reading stays until there is a new one.
    fn analysis(&self) -> Option<Arc<Analysis>> {
        let stamp = self.path.metadata().and_then(|file| Ok((file.modified()?, file.len()))).ok();
        let mut latest = self.latest.lock();
        if stamp.is_some()
            && stamp != latest.0
            && let Ok(file) = SourceFile::read(&self.path)
        {
            let remarks = validators::run(&self.settings, &self.path, &file.text);
            *latest = (stamp, Arc::new(file.analyse(Arc::clone(&self.settings)).with_remarks(remarks.into())));
        }
        Some(Arc::clone(&latest.1))
    }

    /// Without an editor, there is no cursor to move and no undo to take an edit back with.
    fn answer(&self, request: Request) -> Result<Value> {
        let analysis = self.analysis().context("The file is gone")?;
        Ok(match request {
            Request::Frame(view) => {
                let mut frame = json!(preview::frame(&analysis, view));
                frame["readOnly"] = true.into();
                frame
            }
            Request::Question { question } => preview::answer(&analysis, &question),
            Request::Actions { .. } => json!([]),
            Request::Reveal { .. } | Request::Run { .. } => Value::Null,
            Request::Act { .. } | Request::Gesture { .. } | Request::Editor { .. } => {
                bail!("This picture only shows the file. Open it from an editor to change it.")
            }
        })
    }

    fn is_deleted(&self) -> bool {
        !self.path.exists()
    }
}
