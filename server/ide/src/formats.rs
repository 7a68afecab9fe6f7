//! The editor features of files that are not BPMN. Each public feature asks here first.
//!
//! Findings and their fixes need nothing here, since they come from `lint`. Nor do folds, selections and formatting,
//! which go by the XML of any format, and find none in JSON.

mod dmn;
mod form;

use bpmn_edit::EditError;
use bpmn_model::{Format, Model, TextRange, TextSize};
use bpmn_semantics::Semantics;
use bpmn_syntax::LineIndex;

use crate::Analysis;
use crate::completion::Completion;
use crate::hover::Page;
use crate::navigation::OutlineEntry;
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
        _ => None,
    }
}
