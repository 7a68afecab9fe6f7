//! Keeps the diagram in step with edits of the process.

mod report;
#[cfg(test)]
pub(crate) mod sketch;
#[cfg(test)]
mod tests;

use bpmn_layout::Drawing;
pub use bpmn_layout::incremental::Hints;
use bpmn_model::Model;
use schemars::JsonSchema;
use serde::{Deserialize, Serialize};

use self::report::Renames;
pub use self::report::{FormatReport, LayoutReport, MetricsReport, Tally};
use crate::{Draft, EditError, diagram};

/// Changes the draft's diagrams as little as it takes to show what became of `before`.
pub fn follow(draft: &mut Draft, before: &Model, hints: &Hints) -> Result<(), EditError> {
    let mut drawing = Drawing::read(draft.model());
    bpmn_layout::incremental::follow(&mut drawing, &Drawing::read(before), hints);
    diagram::write(draft, &drawing).map(drop)
}

/// How a batch treats the diagram.
#[derive(Debug, Clone, Copy, PartialEq, Eq, Default, Serialize, Deserialize, JsonSchema)]
#[serde(rename_all = "lowercase")]
pub enum Mode {
    /// `full` for a file without a diagram or with a generated one, else `incremental`.
    #[default]
    Auto,
    /// Keeps the drawing, and makes room for what is new.
    Incremental,
    /// Draws everything anew.
    Full,
    /// Only takes removed elements out of the diagram.
    None,
}

/// The drawing's side of one batch: [`Self::follow`] after each semantic op, then [`Self::finish`].
pub struct Redraw {
    mode: Mode,
    renames: Renames,
    formats: Vec<FormatReport>,
}

impl Redraw {
    pub fn new(_draft: &Draft, mode: Mode) -> Self {
        let mode = if mode == Mode::Auto { Mode::Incremental } else { mode };
        Self { mode, renames: Renames::default(), formats: Vec::new() }
    }

    /// Takes in one op, which turned `before` into the draft's model.
    pub fn follow(&mut self, draft: &mut Draft, before: &Model, hints: &Hints) -> Result<(), EditError> {
        self.renames.record(&hints.renamed);
        follow(draft, before, hints)
    }

    /// Ends the semantic ops. The result is a warning, if the mode could not be kept.
    pub fn finish(&mut self, _draft: &mut Draft) -> Result<Option<String>, EditError> {
        Ok(None)
    }

    /// What differs between the original drawing and the draft's.
    pub fn report(self, draft: &Draft) -> LayoutReport {
        LayoutReport::new(self.mode, draft, &self.renames, self.formats)
    }
}
