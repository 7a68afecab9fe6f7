//! The saved files. A scan lists them all, and reads those whose size or time has changed.

use std::collections::BTreeMap;
use std::panic::catch_unwind;
use std::path::Path;
use std::sync::Arc;
use std::time::{Duration, Instant, SystemTime};

use bpmn_ide::workspace::{Index, Summary};
use bpmn_model::Format;

use crate::file::SourceFile;
use crate::project::{files_below, format_of};
use crate::settings::Loader;

/// While this stays the same, so does a file's summary.
#[derive(PartialEq, Eq)]
struct Stamp {
    size: u64,
    modified: Option<SystemTime>,
    is_ignored: bool,
}

#[derive(Default)]
pub(in crate::lsp) struct Disk {
    stamps: BTreeMap<Arc<Path>, Stamp>,
    /// The same `Arc` until something changes.
    pub(in crate::lsp) index: Arc<Index>,
    ended: Option<Instant>,
    /// How long the last listing took, which is what a scan costs when nothing has changed.
    pub(in crate::lsp) cost: Duration,
}

impl Disk {
    /// Whether another scan now would take more than a tenth of the time.
    pub(in crate::lsp) fn is_recent(&self) -> bool {
        self.ended.is_some_and(|ended| ended.elapsed() < self.cost * 10)
    }

    /// It uses one thread, and leaves the other cores to the open file. `progress` hears how many files of how many
    /// are read.
    pub(in crate::lsp) fn scan(
        &mut self,
        folders: Vec<Arc<Path>>,
        settings: &Loader,
        mut progress: impl FnMut(usize, usize),
    ) {
        let start = Instant::now();
        let stamps = list(&folders, settings);
        self.cost = start.elapsed();
        if stamps != self.stamps || folders != self.index.folders {
            let index = Arc::make_mut(&mut self.index);
            index.files.retain(|path, _| stamps.contains_key(path));
            let changed: Vec<_> = stamps.iter().filter(|&(path, stamp)| self.stamps.get(path) != Some(stamp)).collect();
            for (done, (path, stamp)) in changed.iter().enumerate() {
                progress(done, changed.len());
                match format_of(path).map(|_| read(path).unwrap_or_default().ignored_if(stamp.is_ignored)) {
                    Some(summary) => index.files.insert(Arc::clone(path), Arc::new(summary)),
                    None => index.files.remove(*path),
                };
            }
            (self.stamps, index.folders) = (stamps, folders);
        }
        self.ended = Some(Instant::now());
    }
}

fn list(folders: &[Arc<Path>], settings: &Loader) -> BTreeMap<Arc<Path>, Stamp> {
    let mut is_ignored = settings.ignore_test();
    let entries =
        folders.iter().flat_map(|folder| files_below(folder)).filter(|entry| Format::of_path(entry.path()).is_some());
    let stamped = entries.filter_map(|entry| {
        let metadata = entry.metadata().ok()?;
        let stamp =
            Stamp { size: metadata.len(), modified: metadata.modified().ok(), is_ignored: is_ignored(entry.path()) };
        Some((entry.into_path().into(), stamp))
    });
    stamped.collect()
}

fn read(path: &Path) -> Option<Summary> {
    let file = SourceFile::read(path).ok().filter(SourceFile::is_claimed)?;
    let (format, text) = (file.format(), file.text);
    catch_unwind(|| Summary::read(format, &text)).ok()
}
