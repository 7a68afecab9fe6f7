//! What the other files of a workspace define: all that the `workspace/` rules know of them.

use std::hash::BuildHasher;
use std::path::Path;
use std::sync::Arc;

use bpmn_model::Subject;
use rustc_hash::FxBuildHasher;

/// A process, decision or form in some file.
#[derive(Debug, Clone, PartialEq, Eq, PartialOrd, Ord)]
pub struct Definition {
    pub subject: Subject,
    pub name: Arc<str>,
    pub path: Arc<Path>,
    pub label: Option<Arc<str>>,
    pub is_executable: bool,
}

#[derive(Debug, Default, PartialEq, Eq)]
pub struct Catalog {
    /// Sorted.
    definitions: Vec<Definition>,
    /// Of each definition's name.
    sketches: Vec<Sketch>,
    /// The folders whose files were all read. Of a file outside them, the catalog cannot say what it lacks.
    folders: Vec<Arc<Path>>,
}

/// A catalog, as one file sees it: without what the catalog says of that file, which may be out of date.
#[derive(Debug, Clone)]
pub struct Surroundings {
    pub catalog: Arc<Catalog>,
    pub path: Arc<Path>,
}

impl Catalog {
    pub fn new(mut definitions: Vec<Definition>, folders: Vec<Arc<Path>>) -> Self {
        definitions.sort_unstable();
        Self {
            sketches: definitions.iter().map(|definition| Sketch::of(&definition.name)).collect(),
            definitions,
            folders,
        }
    }
}

impl Surroundings {
    pub fn definitions(&self, subject: Subject) -> impl Iterator<Item = &Definition> {
        self.others().filter(move |found| found.subject == subject)
    }

    pub fn definitions_of<'a>(&'a self, subject: Subject, name: &'a str) -> impl Iterator<Item = &'a Definition> {
        let all = &self.catalog.definitions;
        let from_first = &all[all.partition_point(|found| (found.subject, &*found.name) < (subject, name))..];
        let namesakes = from_first.iter().take_while(move |found| found.subject == subject && &*found.name == name);
        namesakes.filter(|found| found.path != self.path)
    }

    /// Whether it tells no more than having no surroundings would.
    pub fn is_empty(&self) -> bool {
        self.others().next().is_none() && !self.is_whole()
    }

    /// Whether the two differ in nothing but the file's own definitions.
    pub fn looks_like(&self, other: &Self) -> bool {
        self.is_whole() == other.is_whole() && self.others().eq(other.others())
    }

    fn others(&self) -> impl Iterator<Item = &Definition> {
        self.catalog.definitions.iter().filter(|found| found.path != self.path)
    }

    /// Whether every file near this one was read.
    pub(crate) fn is_whole(&self) -> bool {
        self.catalog.folders.iter().any(|folder| self.path.starts_with(folder))
    }

    /// The definition that `name` is almost certainly a slip of.
    pub(crate) fn meant_by(&self, subject: Subject, name: &str) -> Option<&Definition> {
        let sketch = Sketch::of(name);
        let near =
            self.catalog.sketches.iter().zip(&self.catalog.definitions).filter(|(other, _)| sketch.is_near(other));
        near.map(|(_, found)| found)
            .find(|found| found.subject == subject && found.path != self.path && is_slip(name, &found.name))
    }
}

/// Rules out nearly all pairs of names in two instructions.
#[derive(Debug, PartialEq, Eq)]
struct Sketch {
    /// Names that differ in a digit, such as `order-v1` and `order-v2`, are two things.
    digits: u64,
    letters: u32,
}

impl Sketch {
    fn of(name: &str) -> Self {
        let digits = FxBuildHasher.hash_one(name.bytes().filter(u8::is_ascii_digit).collect::<Vec<_>>());
        let letters =
            name.bytes().filter(u8::is_ascii_alphabetic).map(|letter| 1 << (letter.to_ascii_lowercase() - b'a'));
        Self { digits, letters: letters.fold(0, |all, letter| all | letter) }
    }

    fn is_near(&self, other: &Self) -> bool {
        self.digits == other.digits && (self.letters ^ other.letters).count_ones() <= 2
    }
}

/// Whether they differ only in case and separators, or by one letter inside a long word. `tax-de` and `tax-dk`, or
/// `orderA` and `orderB`, are rather a family.
fn is_slip(typed: &str, known: &str) -> bool {
    let bare =
        |name: &str| name.chars().filter(|c| c.is_alphanumeric()).flat_map(char::to_lowercase).collect::<String>();
    if bare(typed) == bare(known) {
        return true;
    }
    if typed.len().abs_diff(known.len()) > 2 || known.len() > 200 || strsim::osa_distance(typed, known) != 1 {
        return false;
    }
    let common: usize = typed.chars().zip(known.chars()).take_while(|(a, b)| a == b).map(|(a, _)| a.len_utf8()).sum();
    let (before, after) = known.split_at(common);
    let word = before.chars().rev().take_while(|c| c.is_lowercase()).count()
        + after.chars().take_while(|c| c.is_lowercase()).count();
    word >= 4 && ![after, &typed[common..]].iter().any(|rest| rest.starts_with(char::is_uppercase))
}
