//! `preview`: the live picture of a file on disk, in a browser.

use std::collections::HashMap;
use std::path::PathBuf;
use std::sync::Arc;

use anyhow::{Context, Error, Result, bail};
use bpmn_ide::{Analysis, preview};
use bpmn_lint::Settings;
use bpmn_run::Project;
use parking_lot::Mutex;
use serde_json::{Value, json};

use super::Outcome;
use super::options::SettingsOptions;
use super::report::say;
use crate::file::SourceFile;
use crate::paths::absolute;
use crate::preview::play::{self, Neighbours};
use crate::preview::{Preview, Request, Stamp, Subject, stamp_of};
use crate::{runs, validators};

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
    options: SettingsOptions,
    neighbours: Arc<Neighbours>,
}

pub(super) fn run(arguments: &Arguments) -> Result<Outcome> {
    let settings = arguments.settings.settings_for(&arguments.file)?;
    let analysis = Arc::new(SourceFile::read_strictly(&arguments.file)?.analyse(Arc::clone(&settings)));
    let file = WatchedFile {
        path: arguments.file.clone(),
        settings,
        latest: Mutex::new((None, analysis)),
        options: arguments.settings.clone(),
        neighbours: Arc::default(),
    };
    let preview = Preview::start(Box::new(file))?;
    crate::file::write("-".as_ref(), format!("{}\n", preview.url()).as_bytes())?;
    if !arguments.no_open && open::that_detached(preview.url()).is_err() {
        say("note", "no browser opened; open the address yourself");
    }
    loop {
        std::thread::park();
    }
}

impl WatchedFile {
    fn project(&self, analysis: Arc<Analysis>) -> Project {
        let (root, options, neighbours) =
            (runs::root_for(&self.path), self.options.clone(), Arc::clone(&self.neighbours));
        bpmn_ide::runs::project(absolute(&self.path).into(), &Arc::clone(&analysis), move || {
            let settings_for = |path: &_| options.settings_for(path).ok();
            neighbours.files(&analysis, runs::paths_below(&root), &HashMap::new(), settings_for)
        })
    }
}

impl Subject for WatchedFile {
    /// An editor that saves by renaming leaves no file for a moment, so the last reading stays until there is a new one.
    fn analysis(&self) -> Option<Arc<Analysis>> {
        let stamp = stamp_of(&self.path);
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
            Request::Play { moves } => json!(preview::play(&self.project(analysis), &moves).map_err(Error::msg)?),
            Request::Record { moves, name } => {
                play::save(&self.path, preview::test_case(&self.project(analysis), &moves, &name).map_err(Error::msg)?)?
            }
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
