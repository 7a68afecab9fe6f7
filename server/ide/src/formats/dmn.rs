//! DMN files.

mod cells;
mod completion;
mod hover;
mod names;
mod structure;

#[cfg(test)]
mod tests;

use bpmn_edit::EditError;
use bpmn_lint::Details;
use bpmn_migrate::DecisionShape;
use bpmn_model::{Model, Subject, TextRange, TextSize};
use bpmn_semantics::Semantics;
use bpmn_semantics::variables::Interface;
use bpmn_syntax::{LineIndex, TextEdit};

use self::cells::CellAt;
pub(crate) use self::names::{is_taken_for_output, output_mentions};
use super::Features;
use crate::completion::Completion;
use crate::cursor::id_range;
use crate::grid::Grid;
use crate::hover::Page;
use crate::inlay_hints::InlayHint;
use crate::navigation::{Occurrence, OutlineEntry, RenameError};
use crate::semantic_tokens::{SemanticToken, tokens_of};
use crate::signature::{SignatureHelp, help_at};
use crate::views::{Request, View};
use crate::wording::one_line;
use crate::workspace::{SharedName, Span, Summary, Viewpoint};
use crate::{Analysis, views};

/// A hover shows so many rules of a table.
const RULES_IN_HOVER: usize = 15;

/// Each decision looks through all that it requires. Of a file with more, the rest tell other files only their ids.
const MOST_INTERFACES: usize = 300;

pub(super) struct Dmn;

impl Features for Dmn {
    fn summary(&self, semantics: &Semantics<'_>, lines: &LineIndex) -> Summary {
        let (file, mut details) = (semantics.decisions(), Details::default());
        let (typing, decisions) = (file.typing(), file.ids().take(MOST_INTERFACES).filter_map(|id| file.get(id)));
        details.interfaces.extend(decisions.map(|it| ((*it.id).into(), Interface::of_decision(file, &typing, it))));
        details.decisions.extend(file.decisions.iter().map(|it| ((*it.id).into(), DecisionShape::of(it))));
        let mut summary = Summary::with_details(details);
        // A file with a misspelt namespace still means to define these.
        for element in semantics.model().root().into_iter().flat_map(|root| root.children()) {
            let is_callable = matches!(element.xml().local_name(), "decision" | "decisionService");
            let Some((id, range)) = element.id().zip(id_range(element)).filter(|_| is_callable) else { continue };
            let label = element.name().map(|name| one_line(name, 80));
            let entry = summary.define(Subject::Decision, id, label, Span::new(range, lines));
            entry.grid = file.get(id).and_then(|decision| Grid::of(decision, RULES_IN_HOVER)).map(Box::new);
        }
        summary
    }

    fn complete(&self, analysis: &Analysis, offset: TextSize) -> Vec<Completion> {
        completion::complete(analysis, offset)
    }

    fn signature_help(&self, analysis: &Analysis, offset: TextSize) -> Option<SignatureHelp> {
        let cell = CellAt::of(analysis, offset)?;
        help_at(cell.at_cursor(&cell.expression.tree())?)
    }

    fn hover(
        &self,
        page: &mut Page,
        analysis: &Analysis,
        workspace: Viewpoint<'_>,
        offset: TextSize,
    ) -> Option<TextRange> {
        hover::write(page, analysis, workspace, offset)
    }

    fn semantic_tokens(&self, analysis: &Analysis, range: TextRange) -> Vec<SemanticToken> {
        let (file, model) = (analysis.semantics().decisions(), analysis.model());
        let cells = file.with_knowledge().flat_map(|decision| decision.cells());
        let shown = cells.filter(|cell| model.element(cell.element).range().intersect(range).is_some());
        tokens_of(model.text(), shown.filter_map(|cell| cells::expression_of(model, cell)), range)
    }

    fn outline(&self, model: &Model) -> Vec<OutlineEntry> {
        structure::outline(model)
    }

    fn inlay_hints(&self, analysis: &Analysis, range: TextRange) -> Vec<InlayHint> {
        structure::inlay_hints(analysis, range)
    }

    fn occurrences(&self, model: &Model, offset: TextSize) -> Vec<Occurrence> {
        names::local_occurrences(model, offset)
    }

    fn rename(&self, model: &Model, offset: TextSize, new_name: &str) -> Result<Vec<TextEdit>, RenameError> {
        names::rename(model, offset, new_name)
    }

    fn variables<'a>(&self, analysis: &'a Analysis) -> Vec<(&'a str, Occurrence)> {
        names::variables(analysis)
    }

    fn binds(&self, analysis: &Analysis, name: &str) -> bool {
        names::binds(analysis.semantics().decisions(), name)
    }

    fn shared_name(&self, model: &Model, offset: TextSize) -> Option<SharedName> {
        names::decision_id_at(model, offset)
    }

    fn view(&self, analysis: &Analysis, request: &Request) -> Option<Result<View, EditError>> {
        Some(views::decisions::show(analysis, request))
    }
}

/// For the features that are given no settings. The engine is then the one that the file names.
fn semantics_without_settings(model: &Model) -> Semantics<'_> {
    Semantics::new(model, bpmn_semantics::Profile::of(model, Default::default(), None))
}
