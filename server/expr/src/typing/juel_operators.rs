//! What JUEL cannot convert. It takes a string for a number or a boolean, so only a known text can be wrong.

use super::operators::Side;
use super::{Inference, ProblemKind};
use crate::Type;
use crate::tree::{NodeId, Operator};
use crate::value::{Kind, Number};

impl Inference<'_, '_> {
    pub(super) fn juel_arithmetic(&mut self, first: NodeId, rest: &[(Operator, NodeId)]) -> Type {
        self.juel_number(first, rest[0].0 == Operator::Add);
        rest.iter().for_each(|&(operator, operand)| self.juel_number(operand, operator == Operator::Add));
        Type::Number
    }

    pub(super) fn juel_number(&mut self, id: NodeId, is_added: bool) {
        let of = self.infer(id);
        let message = match of.kind() {
            Some(Kind::String) if is_added => "`+` never joins strings in JUEL: use `.concat(…)`, or `${a}${b}`".into(),
            Some(found) => format!("This must be a number, not {found}"),
            None => return,
        };
        if !self.may_be_number(&Side { node: Some(id), of }) {
            self.report(ProblemKind::Type, self.tree.range(id), message, None);
        }
    }

    pub(super) fn juel_condition(&mut self, id: NodeId) {
        if let Some(found) = self.infer(id).kind().filter(|kind| !matches!(kind, Kind::Boolean | Kind::String)) {
            self.report(
                ProblemKind::Type,
                self.tree.range(id),
                format!("A condition must be a boolean, not {found}"),
                None,
            );
        }
    }

    pub(super) fn juel_can_compare(&self, left: &Side, right: &Side) -> bool {
        (left.of != Type::Number || self.may_be_number(right)) && (right.of != Type::Number || self.may_be_number(left))
    }

    fn may_be_number(&self, side: &Side) -> bool {
        match (&side.of, side.node.and_then(|node| self.tree.string(node))) {
            (_, Some(text)) => text.is_empty() || Number::parse(text.trim()).is_some(),
            (of, None) => matches!(of.kind(), None | Some(Kind::Number | Kind::String)),
        }
    }
}
