//! The files behind the Play button: those that a run draws on, and the one that takes it as a test case.

use std::collections::HashMap;
use std::path::{Path, PathBuf};
use std::sync::Arc;

use anyhow::Result;
use bpmn_ide::Analysis;
use bpmn_ide::runs::add_file;
use bpmn_lint::Settings;
use bpmn_run::Files;
use bpmn_run::cases::Case;
use parking_lot::Mutex;
use rayon::prelude::*;
use serde_json::{Value, json};

use super::{Stamp, stamp_of};
use crate::file::SourceFile;
use crate::runs;

/// The saved files around one that is played. Each click plays the run anew, so they are kept until they change.
#[derive(Default)]
pub(crate) struct Neighbours(Mutex<Kept>);

#[derive(Default)]
struct Kept {
    /// Those of the played file. When they change, the others' may have changed too.
    settings: Arc<Settings>,
    files: HashMap<PathBuf, (Stamp, Arc<Analysis>)>,
}

impl Neighbours {
    /// A file is left out if `settings_for` gives nothing for it, or if it cannot be read.
    pub(crate) fn files(
        &self,
        played: &Analysis,
        paths: Vec<PathBuf>,
        open: &HashMap<PathBuf, Arc<Analysis>>,
        settings_for: impl Fn(&Path) -> Option<Arc<Settings>> + Sync,
    ) -> Files {
        let mut kept = self.0.lock();
        let known = Some(&kept.files).filter(|_| kept.settings == *played.settings());
        let saved = |path: PathBuf| {
            let stamp = stamp_of(&path)?;
            let analysis = match known.and_then(|known| known.get(&path)).filter(|(old, _)| *old == stamp) {
                Some((_, analysis)) => Arc::clone(analysis),
                None => Arc::new(SourceFile::read_strictly(&path).ok()?.analyse(settings_for(&path)?)),
            };
            analysis.model();
            Some((path, (stamp, analysis)))
        };
        let files = paths.into_par_iter().filter(|path| !open.contains_key(path)).filter_map(saved).collect();
        *kept = Kept { settings: Arc::clone(played.settings()), files };
        let mut all = Vec::from_iter(kept.files.iter().map(|(path, (_, analysis))| (path, analysis)).chain(open));
        all.sort_by_key(|&(path, _)| path);
        let mut files = Files::default();
        all.into_iter().for_each(|(path, analysis)| add_file(&mut files, path.as_path().into(), analysis));
        files
    }
}

/// `order.test.json`, beside `order.bpmn` or `order.bpmn20.xml`.
pub(crate) fn test_file_of(model: &Path) -> PathBuf {
    let name = model.file_name().unwrap_or_default().to_string_lossy();
    let stem = name.rsplit_once(".bpmn").or(name.rsplit_once('.')).map_or(&*name, |(stem, _)| stem);
    model.with_file_name(format!("{stem}.test.json"))
}

/// Adds a case to the test file of a model, and says so.
pub(crate) fn save(model: &Path, case: Case) -> Result<Value> {
    // Two of these may run at once, and the second must read what the first wrote.
    static TURN: Mutex<()> = Mutex::new(());
    let (_turn, path) = (TURN.lock(), test_file_of(model));
    let note = format!("Added \"{}\" to {}", case.name, path.file_name().unwrap_or_default().display());
    runs::save_cases(&path, &[case])?;
    Ok(json!({ "note": note }))
}
