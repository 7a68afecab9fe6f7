//! The cell under the cursor, and what its expression can know.

use bpmn_decision::{Cell, Content, Decision, Decisions, Role};
use bpmn_expr::{AtCursor, Language, Tree};
use bpmn_lint::Offer;
use bpmn_model::{Model, TextSize};
use indexmap::IndexMap;

use crate::Analysis;
use crate::cursor::{Cursor, Part};
use crate::expressions::Expression;

pub(super) struct CellAt<'a> {
    pub(super) cursor: Cursor<'a>,
    pub(super) file: &'a Decisions,
    pub(super) decision: &'a Decision,
    pub(super) cell: &'a Cell,
    pub(super) expression: Expression<'a>,
    pub(super) offered: IndexMap<&'a str, Offer<'a>>,
}

impl<'a> CellAt<'a> {
    pub(super) fn of(analysis: &'a Analysis, offset: TextSize) -> Option<Self> {
        let (model, file) = (analysis.model(), analysis.semantics().decisions());
        let cursor = Cursor::at(model, offset).filter(|cursor| matches!(cursor.part, Part::Content))?;
        let decision = file.with_knowledge().find(|it| model.element(it.element).contains(cursor.element))?;
        let cell = decision.cells().find(|cell| cell.holder == Some(cursor.element.key()))?;
        Some(Self { cursor, file, decision, cell, expression: expression_of(model, cell)?, offered: offered(analysis) })
    }

    /// What the expression's tree has at the cursor.
    pub(super) fn at_cursor<'t>(&self, tree: &'t Tree) -> Option<AtCursor<'t>> {
        let byte = self.expression.byte_at(self.cursor.offset)?;
        let outer = |name: &str| self.offered.get(name).map(|offer| offer.r#type.clone());
        Some(
            self.file
                .typing()
                .within(self.decision, &outer, |surroundings| tree.at_cursor(byte, &surroundings(self.cell))),
        )
    }
}

/// None for a script, and for JUEL without its `${…}`.
pub(super) fn expression_of<'m>(model: &'m Model, cell: &Cell) -> Option<Expression<'m>> {
    let language = match (&cell.content, cell.role) {
        (Content::Parsed(tree), _) if !cell.is_wrapped => tree.language(),
        (Content::Empty, Role::Test(_) | Role::Values) => Language::UnaryTests,
        (Content::Empty, _) => Language::Feel,
        _ => return None,
    };
    Some(Expression::whole(cell.value(model.document())?, language))
}

/// The variables that the processes set which use the file.
pub(super) fn offered(analysis: &Analysis) -> IndexMap<&str, Offer<'_>> {
    let ids = analysis.semantics().decisions().ids();
    analysis.surroundings().map(|around| around.offered_to_decisions(ids)).unwrap_or_default()
}
