//! The templates that one BPMN file can use.

use std::fmt;
use std::panic::UnwindSafe;
use std::path::Path;
use std::sync::{Arc, LazyLock};

use bpmn_model::{Element, Format, Version};
use bpmn_semantics::{Engine, Profile};
use bpmn_syntax::json;
use itertools::Itertools;

use crate::{Contents, Link, Template};

/// Files of templates, the nearest first. Of two templates with one id and version, the first counts.
#[derive(Clone, Default)]
pub struct Library(Arc<[File]>);

/// One version of a file. It is read when a template is first looked for, so a model without templates never pays.
#[derive(Clone)]
pub struct File {
    path: Arc<Path>,
    contents: Arc<LazyLock<Contents, Reader>>,
}

type Reader = Box<dyn FnOnce() -> Contents + Send + UnwindSafe>;

impl File {
    pub fn new(path: Arc<Path>, text: impl FnOnce() -> Arc<str> + Send + UnwindSafe + 'static) -> Self {
        let own_path = Arc::clone(&path);
        Self {
            path,
            contents: Arc::new(LazyLock::new(Box::new(move || Contents::of(&json::parse(&text()), &own_path)))),
        }
    }

    pub fn path(&self) -> &Arc<Path> {
        &self.path
    }

    pub fn contents(&self) -> &Contents {
        &self.contents
    }
}

impl Library {
    /// Where the Modeler looks, in a file's folder and each above it.
    pub const FOLDER: &str = Format::TEMPLATE_FOLDER;

    /// The library of one file.
    pub fn of_text(text: &str) -> Self {
        let text = Arc::from(text);
        Self::from_iter([File::new(Path::new("templates.json").into(), || text)])
    }

    pub fn files(&self) -> &[File] {
        &self.0
    }

    /// Whether there is no file, be it broken or not.
    pub fn is_empty(&self) -> bool {
        self.0.is_empty()
    }

    /// Every version of every template for `engine`, or for any engine.
    pub fn all(&self, engine: Option<&'static Engine>) -> impl Iterator<Item = &Template> + Clone {
        let all = self.0.iter().flat_map(|file| &file.contents().templates);
        all.filter(move |template| engine.is_none_or(|engine| template.engine == engine))
    }

    /// The versions of one template, the newest first.
    pub fn versions(&self, engine: Option<&'static Engine>, id: &str) -> Vec<&Template> {
        let versions = self.all(engine).filter(|template| template.id == id);
        versions.sorted_by_key(|it| std::cmp::Reverse(it.version)).dedup_by(|a, b| a.version == b.version).collect()
    }

    /// The template that an element names.
    pub fn linked(&self, link: Link<'_>) -> Option<&Template> {
        let version = link.version()?;
        self.all(Some(link.engine)).find(|template| template.id == link.id() && template.version == version)
    }

    /// The newest version that runs on this version of the engine.
    pub fn newest(&self, engine: Option<&'static Engine>, id: &str, runs_on: Option<Version>) -> Option<&Template> {
        self.versions(engine, id).into_iter().find(|template| template.runs_on(runs_on))
    }

    /// The newest version of each template that runs under `profile`, by name.
    pub fn current(&self, profile: Profile) -> Vec<&Template> {
        let running = self.all(profile.engine).filter(|template| template.runs_on(profile.version));
        let newest = running.sorted_by_key(|it| (&it.id, std::cmp::Reverse(it.version))).dedup_by(|a, b| a.id == b.id);
        newest.sorted_by_cached_key(|template| template.name.to_lowercase()).collect()
    }

    /// Those of [`Self::current`] that the Modeler offers for an element.
    pub fn offered_for(&self, element: Element<'_>, profile: Profile) -> Vec<&Template> {
        let mut offered = self.current(profile);
        offered.retain(|template| template.deprecation.is_none() && template.applies_to(element));
        offered
    }

    /// The file in which a template of this id is not loaded for its faults.
    pub fn broken(&self, id: &str) -> Option<&Path> {
        self.0.iter().find(|file| file.contents().broken.iter().any(|broken| broken == id)).map(|file| &*file.path)
    }
}

impl FromIterator<File> for Library {
    fn from_iter<I: IntoIterator<Item = File>>(files: I) -> Self {
        Self(files.into_iter().collect())
    }
}

/// Equal if made of the very same files, which needs no reading.
impl PartialEq for Library {
    fn eq(&self, other: &Self) -> bool {
        let identity = |file: &File| Arc::as_ptr(&file.contents);
        self.0.iter().map(identity).eq(other.0.iter().map(identity))
    }
}

impl fmt::Debug for Library {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.debug_list().entries(self.0.iter().map(File::path)).finish()
    }
}
