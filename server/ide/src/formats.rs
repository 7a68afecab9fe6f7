//! The editor features of files that are not BPMN. Each public feature asks here first.
//!
//! Findings and their fixes need nothing here, since they come from `lint`. Nor do folds, selections and formatting,
//! which go by the XML of any format, and find none in JSON.

pub(crate) mod cases;
pub(crate) mod dmn;
pub(crate) mod form;
mod template;

use bpmn_edit::EditError;
use bpmn_model::{Format, Model, TextRange, TextSize};
use bpmn_semantics::Semantics;
use bpmn_syntax::{LineIndex, TextEdit};

use crate::Analysis;
use crate::completion::Completion;
use crate::hover::Page;
use crate::inlay_hints::InlayHint;
use crate::navigation::{Occurrence, OutlineEntry, RenameError};
use crate::semantic_tokens::SemanticToken;
use crate::signature::SignatureHelp;
use crate::views::{Request, View};
use crate::workspace::{SharedName, Summary, Viewpoint};

/// What a format offers. It has nothing for a method that it leaves out.
pub(crate) trait Features {
    /// What other files may know of it.
    fn summary(&self, semantics: &Semantics<'_>, lines: &LineIndex) -> Summary;

    fn complete(&self, _: &Analysis, _: TextSize) -> Vec<Completion> {
        Vec::new()
    }

    fn signature_help(&self, _: &Analysis, _: TextSize) -> Option<SignatureHelp> {
        None
    }

    /// Writes the page, and gives the range that it is about.
    fn hover(&self, _: &mut Page, _: &Analysis, _: Viewpoint<'_>, _: TextSize) -> Option<TextRange> {
        None
    }

    /// In the order of the text.
    fn semantic_tokens(&self, _: &Analysis, _: TextRange) -> Vec<SemanticToken> {
        Vec::new()
    }

    fn outline(&self, _: &Model) -> Vec<OutlineEntry> {
        Vec::new()
    }

    fn inlay_hints(&self, _: &Analysis, _: TextRange) -> Vec<InlayHint> {
        Vec::new()
    }

    /// Every place where the id or local name under the cursor is written, in the order of the text.
    fn occurrences(&self, _: &Model, _: TextSize) -> Vec<Occurrence> {
        Vec::new()
    }

    /// Changes those places.
    fn rename(&self, _: &Model, _: TextSize, _new_name: &str) -> Result<Vec<TextEdit>, RenameError> {
        Err(RenameError::NoId)
    }

    /// Every place that names a variable of the processes which use the file. References and rename then cross over,
    /// to and from each read that has the file's id as its `through`.
    fn variables<'a>(&self, _: &'a Analysis) -> Vec<(&'a str, Occurrence)> {
        Vec::new()
    }

    /// Whether the file gives this name a meaning of its own, so that no variable can take it.
    fn binds(&self, _: &Analysis, _name: &str) -> bool {
        false
    }

    /// The name under the cursor that other files may use, or that is defined in another.
    fn shared_name(&self, _: &Model, _: TextSize) -> Option<SharedName> {
        None
    }

    /// What `show` prints. Without it, the file is refused as not being BPMN.
    fn view(&self, _: &Analysis, _: &Request) -> Option<Result<View, EditError>> {
        None
    }
}

/// None for BPMN, whose features are the crate's own.
pub(crate) fn features_of(model: &Model) -> Option<&'static dyn Features> {
    match model.format() {
        Format::Dmn => Some(&dmn::Dmn),
        Format::Form => Some(&form::Form),
        Format::Template => Some(&template::Templates),
        Format::Tests => Some(&cases::Cases),
        _ => None,
    }
}
