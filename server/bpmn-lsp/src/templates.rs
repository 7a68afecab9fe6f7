//! Finds the element templates of a BPMN file.

use std::path::{Path, PathBuf};
use std::sync::Arc;
use std::time::{Duration, Instant, SystemTime};

use bpmn_template::{File, Library};
use dashmap::DashMap;
use ignore::WalkBuilder;
use itertools::Itertools;

use crate::file::SourceFile;
use crate::paths::absolute;

/// So long a folder is not listed again. Else a check of many models would list it for each.
const RECENT: Duration = Duration::from_millis(200);

/// A link or setting that leads to the root of the disk must not have all of that listed.
const MOST_ENTRIES: usize = 20_000;

/// The folders that were listed. A file is the same [`File`] while its size and time are, so it is read only once.
#[derive(Default)]
pub(crate) struct Folders(DashMap<PathBuf, Listing>);

#[derive(Default)]
struct Listing {
    made: Option<Instant>,
    /// Sorted by path.
    files: Vec<(Stamp, File)>,
}

type Stamp = (u64, Option<SystemTime>);

impl Folders {
    /// The templates in the Modeler's folders from that of `file` upwards, and then those in `named`.
    pub(crate) fn library(&self, file: &Path, named: &[PathBuf]) -> Library {
        let usual = file.ancestors().skip(1).map(|folder| folder.join(Library::FOLDER));
        let folders = usual.chain(named.iter().map(|folder| absolute(folder))).filter(|folder| folder.exists());
        folders.flat_map(|folder| self.files_in(folder)).unique_by(|file| Arc::clone(file.path())).collect()
    }

    fn files_in(&self, folder: PathBuf) -> Vec<File> {
        let mut listing = self.0.entry(folder.clone()).or_default();
        if listing.made.is_none_or(|made| made.elapsed() > RECENT) {
            let files = listed(&folder).map(|(path, stamp)| (stamp, listing.file(&path, stamp))).collect();
            *listing = Listing { made: Some(Instant::now()), files };
        }
        listing.files.iter().map(|(_, file)| file.clone()).collect()
    }
}

impl Listing {
    fn file(&self, path: &Path, stamp: Stamp) -> File {
        let known = self.files.binary_search_by(|(_, file)| (**file.path()).cmp(path)).ok().map(|at| &self.files[at]);
        known.filter(|(old, _)| *old == stamp).map(|(_, file)| file.clone()).unwrap_or_else(|| {
            let own = path.to_owned();
            // `check` says why a file cannot be read. Here it is one without templates.
            File::new(path.into(), move || SourceFile::read_strictly(&own).map(|file| file.text).unwrap_or_default())
        })
    }
}

/// The JSON files below `folder`. Like the Modeler this follows links, and takes what git ignores: templates that may
/// not be copied are often kept out of the repository.
fn listed(folder: &Path) -> impl Iterator<Item = (PathBuf, Stamp)> + use<> {
    let mut walk = WalkBuilder::new(folder);
    walk.standard_filters(false).hidden(true).follow_links(true).sort_by_file_path(Path::cmp);
    walk.build().take(MOST_ENTRIES).filter_map(Result::ok).filter(|entry| is_json(entry.path())).filter_map(|entry| {
        let metadata = entry.metadata().ok().filter(|metadata| metadata.is_file())?;
        Some((entry.into_path(), (metadata.len(), metadata.modified().ok())))
    })
}

fn is_json(path: &Path) -> bool {
    path.extension().is_some_and(|extension| extension == "json")
}
