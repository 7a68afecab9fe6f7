//! Test input with `$0` as the cursor, and test output with ranges in «guillemets».

use std::path::Path;
use std::sync::Arc;

use bpmn_lint::Surroundings;
use bpmn_model::{Format, Model, TextRange, TextSize, sample};
use bpmn_syntax::{TextEdit, apply_edits};

use crate::Analysis;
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
