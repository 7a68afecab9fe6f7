//! Test input with `$0` as the cursor, and test output with ranges in «guillemets».

use std::path::Path;
use std::sync::Arc;

use bpmn_lint::Surroundings;
use bpmn_model::{Format, Model, TextRange, TextSize, sample};
use bpmn_syntax::{TextEdit, apply_edits};

use crate::Analysis;
use crate::completion::complete;
use crate::hover::{Markup, hover};
use crate::variables::SharedVariable;
use crate::workspace::{Index, Summary, Viewpoint};

const OWN_PATH: &str = "/w/own.bpmn";

/// A file with a cursor, among other files in the folder `/w`.
pub(crate) struct Project {
    pub(crate) analysis: Analysis,
    pub(crate) offset: TextSize,
    pub(crate) index: Index,
}

impl Project {
    pub(crate) fn new(content: &str, others: &[(&str, &str)]) -> Self {
        let (model, offset) = with_cursor(content);
        let mut index = Index { folders: vec![Path::new("/w").into()], ..Index::default() };
        for (name, content) in others.iter().chain([&("own.bpmn", model.text())]) {
            let format = Format::of_path(Path::new(name)).expect("the name tells a format");
            let text = if format == Format::Bpmn { sample(content) } else { content.to_string() };
            index.files.insert(Path::new(&format!("/w/{name}")).into(), Arc::new(Summary::read(format, &text)));
        }
        let surroundings = Surroundings { catalog: Arc::new(index.catalog()), path: Path::new(OWN_PATH).into() };
        Self { analysis: Analysis::new(model.text(), Arc::default()).among(Some(surroundings)), offset, index }
    }

    pub(crate) fn viewpoint(&self) -> Viewpoint<'_> {
        self.index.seen_from(Path::new(OWN_PATH))
    }
}

/// Files of any formats in the folder `/w`, each among the others. One may have a cursor.
pub(crate) struct Files {
    all: Vec<(Arc<Path>, Arc<Analysis>)>,
    index: Index,
    cursor: Option<(usize, TextSize)>,
}

impl Files {
    /// Each change is made in every file.
    pub(crate) fn new(files: &[(&str, &str)], changes: &[(&str, &str)]) -> Self {
        let mut index = Index { folders: vec![Path::new("/w").into()], ..Index::default() };
        let (mut all, mut cursor) = (Vec::new(), None);
        for (number, (name, content)) in files.iter().enumerate() {
            let path: Arc<Path> = Path::new(&format!("/w/{name}")).into();
            let format = Format::of_path(&path).expect("the name tells a format");
            let text = changes.iter().fold(content.to_string(), |text, (old, new)| text.replace(old, new));
            let text = if format == Format::Bpmn { sample(&text) } else { text };
            cursor = cursor.or(text.split_once("$0").map(|(before, _)| (number, TextSize::of(before))));
            let analysis = Analysis::of(format, text.replace("$0", ""), Arc::default());
            index.files.insert(Arc::clone(&path), Arc::clone(analysis.summary()));
            all.push((path, analysis));
        }
        let catalog = Arc::new(index.catalog());
        let among = |(path, analysis): (Arc<Path>, Analysis)| {
            (Arc::clone(&path), Arc::new(analysis.among(Some(Surroundings { catalog: Arc::clone(&catalog), path }))))
        };
        Self { all: all.into_iter().map(among).collect(), index, cursor }
    }

    /// Those of these families, each with its fixes.
    pub(crate) fn findings(&self, families: &[&str]) -> String {
        let mut lines = String::new();
        for (path, analysis) in &self.all {
            let is_shown = |code: &str| code == "internal/crash" || families.iter().any(|it| code.starts_with(it));
            for found in analysis.findings().iter().filter(|found| is_shown(&found.code)) {
                let fixes: Vec<_> = found.fixes.iter().map(|fix| &*fix.title).collect();
                let (name, text) = (path.file_name().unwrap().display(), &analysis.text()[found.range]);
                lines += &format!("{name} {} «{text}»: {} [{}]\n", found.code, found.message, fixes.join(", "));
            }
        }
        lines
    }

    /// What the first few insert, and in place of what.
    pub(crate) fn completions(&self, most: usize) -> String {
        let ((_, analysis), offset) = self.at_cursor();
        let found = complete(&analysis, offset).into_iter().take(most);
        let lines = found
            .map(|it| format!("«{}» {} ({})\n", &analysis.text()[it.range], it.text, it.detail.unwrap_or_default()));
        lines.collect()
    }

    pub(crate) fn hover(&self) -> String {
        let ((path, analysis), offset) = self.at_cursor();
        hover(&analysis, self.index.seen_from(&path), offset, Markup::Plain).unwrap().text
    }

    /// The changed lines, sorted, and the note; or the refusal.
    pub(crate) fn renamed_variable(&self, new_name: &str) -> String {
        let (file, offset) = self.at_cursor();
        let read = |path: &Path| self.all.iter().find(|(own, _)| **own == *path).map(|(_, it)| Arc::clone(it));
        match SharedVariable::at(file, offset, &self.index, read).unwrap().rename(new_name) {
            Ok(renaming) => {
                let mut lines: Vec<_> =
                    renaming.edits.iter().map(|(file, edits)| changed_lines(file.analysis.text(), edits)).collect();
                lines.sort();
                lines.concat() + renaming.note.as_deref().unwrap_or_default()
            }
            Err(refusal) => refusal.to_string(),
        }
    }

    fn at_cursor(&self) -> ((Arc<Path>, Arc<Analysis>), TextSize) {
        let (file, offset) = self.cursor.expect("a file has a cursor");
        (self.all[file].clone(), offset)
    }
}

pub(crate) fn analyse(content: &str) -> Analysis {
    Analysis::new(sample(content), Arc::default())
}

pub(crate) fn whole(analysis: &Analysis) -> TextRange {
    TextRange::up_to(TextSize::of(analysis.text()))
}

/// The model of a [`sample`], and where its `$0` was.
pub(crate) fn with_cursor(content: &str) -> (Model, TextSize) {
    let text = sample(content);
    let (before, after) = text.split_once("$0").expect("the sample has a cursor");
    (Model::parse(format!("{before}{after}")), TextSize::of(before))
}

/// The lines that hold one of `ranges`, which are in the order of the text.
pub(crate) fn marked(text: &str, ranges: impl IntoIterator<Item = TextRange>) -> String {
    let edits: Vec<_> =
        ranges.into_iter().map(|range| TextEdit::replace(range, format!("«{}»", &text[range]))).collect();
    changed_lines(text, &edits)
}

/// The lines that `edits` change, as they are afterwards.
pub(crate) fn changed_lines(text: &str, edits: &[TextEdit]) -> String {
    let after = apply_edits(text, edits);
    let changed = after.lines().filter(|line| !text.lines().any(|old| old == *line));
    changed.map(|line| format!("{}\n", line.trim())).collect()
}
