//! The saved files. A scan lists them all, and reads those whose size or time has changed.

use std::collections::BTreeMap;
use std::panic::catch_unwind;
use std::path::Path;
use std::sync::Arc;
use std::time::{Duration, Instant, SystemTime};

use bpmn_ide::workspace::{Index, Summary};

use crate::file::SourceFile;
use crate::project::{files_below, kind_of};

type Stamp = (u64, Option<SystemTime>);

#[derive(Default)]
pub(super) struct Disk {
    stamps: BTreeMap<Arc<Path>, Stamp>,
    index: Index,
    ended: Option<Instant>,
    /// How long the last listing took, which is what a scan costs when nothing has changed.
    pub(super) cost: Duration,
}

impl Disk {
    /// Whether another scan now would take more than a tenth of the time.
    pub(super) fn is_recent(&self) -> bool {
        self.ended.is_some_and(|ended| ended.elapsed() < self.cost * 10)
    }

    /// The new index, if anything has changed. It uses one thread, and leaves the other cores to the open file.
    /// `progress` hears how many files of how many are read.
    pub(super) fn scan(&mut self, folders: Vec<Arc<Path>>, mut progress: impl FnMut(usize, usize)) -> Option<Index> {
        let start = Instant::now();
        let stamps = list(&folders);
        self.cost = start.elapsed();
        let is_unchanged = self.ended.is_some() && stamps == self.stamps && folders == self.index.folders;
        self.index.files.retain(|path, _| stamps.contains_key(path));
        let changed: Vec<_> = stamps.iter().filter(|&(path, stamp)| self.stamps.get(path) != Some(stamp)).collect();
        for (done, (path, _)) in changed.iter().enumerate() {
            progress(done, changed.len());
            self.index.files.insert(Arc::clone(path), Arc::new(read(path).unwrap_or_default()));
        }
        (self.stamps, self.index.folders, self.ended) = (stamps, folders, Some(Instant::now()));
        (!is_unchanged).then(|| self.index.clone())
    }
}

fn list(folders: &[Arc<Path>]) -> BTreeMap<Arc<Path>, Stamp> {
    let entries = folders.iter().flat_map(|folder| files_below(folder)).filter(|entry| kind_of(entry.path()).is_some());
    let stamped = entries.filter_map(|entry| {
        let metadata = entry.metadata().ok()?;
        Some((entry.into_path().into(), (metadata.len(), metadata.modified().ok())))
    });
    stamped.collect()
}

fn read(path: &Path) -> Option<Summary> {
    let (kind, text) = (kind_of(path)?, SourceFile::read(path).ok()?.text);
    catch_unwind(|| Summary::read(kind, &text)).ok()
}
