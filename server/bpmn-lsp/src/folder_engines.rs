//! The engine that the other files of a folder are for.

use std::fs::File;
use std::io::Read;
use std::path::{Path, PathBuf};
use std::time::{Duration, Instant};

use bpmn_model::Model;
use bpmn_semantics::Engine;
use dashmap::DashMap;
use itertools::Itertools;

use crate::paths::folder_of;
use crate::project::is_bpmn;

/// Of a larger folder, so many files are read, evenly spread over its names.
const MOST_FILES: usize = 32;
/// What tells an engine is nearly always in the root element, or soon after it.
const BYTES_READ: usize = 4096;
/// A check of many files reads each folder once, and a server still sees it change.
const REMEMBERED_FOR: Duration = Duration::from_secs(3);

#[derive(Default)]
pub(crate) struct FolderEngines(DashMap<PathBuf, (Instant, Option<&'static Engine>)>);

impl FolderEngines {
    /// None also where the file's root element tells its engine, so that most files cause no look at their folder.
    pub(crate) fn around(&self, file: &Path) -> Option<&'static Engine> {
        Engine::is_left_open_by(&Model::parse(up_to_root_tag(&beginning_of(file)?))).then_some(())?;
        let folder = folder_of(file);
        let look = || (Instant::now(), engine_in(folder));
        let mut known = self.0.entry(folder.to_owned()).or_insert_with(look);
        if known.0.elapsed() > REMEMBERED_FOR {
            *known = look();
        }
        known.1
    }
}

fn engine_in(folder: &Path) -> Option<&'static Engine> {
    let paths = folder.read_dir().ok()?.filter_map(|entry| Some(entry.ok()?.path()));
    let files = paths.filter(|path| is_bpmn(path)).sorted().collect_vec();
    let sample = files.iter().step_by(files.len().div_ceil(MOST_FILES).max(1));
    Engine::of_all(sample.filter_map(|file| beginning_of(file)).map(Model::parse))
}

fn up_to_root_tag(text: &str) -> &str {
    let end = text.find("definitions ").and_then(|name| Some(name + text[name..].find('>')? + 1));
    &text[..end.unwrap_or(text.len())]
}

fn beginning_of(file: &Path) -> Option<String> {
    // A pipe can be read only once.
    file.is_file().then_some(())?;
    let mut bytes = Vec::with_capacity(BYTES_READ);
    File::open(file).ok()?.take(BYTES_READ as u64).read_to_end(&mut bytes).ok()?;
    Some(bpmn_syntax::decode(&bytes).text.into())
}
