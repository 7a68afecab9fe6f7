//! The types of FEEL's arithmetic, and of comparisons in both languages.

use jiff::SignedDuration;
use jiff::civil::{Date, DateTime, Time};

use super::{Inference, ProblemKind};
use crate::error::quoted;
use crate::feel::{self, operators};
use crate::tree::{Comparison, Expr, NodeId, Operator};
use crate::value::{Kind, Kinds, Moment, Number, Value};
use crate::{Type, near_miss};

/// One side of an operator. The input of unary tests has no node.
#[derive(Clone)]
pub(super) struct Side {
    pub(super) node: Option<NodeId>,
    pub(super) of: Type,
}

impl Inference<'_, '_> {
    pub(super) fn arithmetic(&mut self, first: NodeId, rest: &[(Operator, NodeId)]) -> Type {
        let (tree, mut left) = (self.tree, self.side(first));
        for &(operator, operand) in rest {
            let right = self.side(operand);
            let result = result_of(left.of.kind(), operator, right.of.kind());
            if let (None, Some(left_kind), Some(right_kind)) = (&result, left.of.kind(), right.of.kind()) {
                let message = operators::mismatch(&left_kind.to_string(), operator, &right_kind.to_string());
                match conversion(&left, &right, operator == Operator::Add) {
                    Some((node, function)) => self.report_conversion(node, function, message),
                    None => {
                        self.report(ProblemKind::Type, tree.range(first).start..tree.range(operand).end, message, None)
                    }
                }
            }
            left = Side { node: None, of: result.unwrap_or_default() };
        }
        left.of
    }

    /// A comparison, `between`, `in`, or unary tests.
    pub(super) fn comparisons(&mut self, id: NodeId) -> Type {
        match &self.tree[id] {
            &Expr::Compare { left, comparison, right } => {
                let left = self.side(left);
                self.compare(&left, comparison, right);
            }
            &Expr::Between { value, low, high } => {
                let value = self.side(value);
                self.compare(&value, Comparison::GreaterOrEqual, low);
                self.compare(&value, Comparison::LessOrEqual, high);
            }
            Expr::In { value, tests } => {
                let value = self.side(*value);
                let outer = std::mem::replace(&mut self.input, value.of.clone());
                let known_problems = self.typed.problems.len();
                tests.iter().for_each(|&test| self.test(&value, test));
                self.input = outer;
                if let Some(end) = self.meant_end_of_in(id, tests[0]) {
                    let range = self.tree.range(id).start..end;
                    let message = "The engine reads all after `in` as one test: put this part in parentheses".into();
                    let replacement = format!("({})", &self.tree.text()[range.clone()]);
                    self.typed.problems.truncate(known_problems);
                    self.report(ProblemKind::Type, range, message, Some(replacement));
                }
            }
            tests => tests.for_each_child(|test| self.test(&Side { node: None, of: self.input.clone() }, test)),
        }
        Type::Boolean
    }

    /// Where `x in list` ends, if the `and` or `or` after it has become part of the test.
    fn meant_end_of_in(&self, id: NodeId, test: NodeId) -> Option<usize> {
        let (tree, mut first) = (self.tree, test);
        while let Expr::And(operands) | Expr::Or(operands) = &tree[first] {
            first = operands[0];
        }
        let has_taken_too_much = first != test && tree.range(test).end == tree.range(id).end;
        (has_taken_too_much && tree.descendants(test).all(|node| tree[node] != Expr::Input))
            .then(|| tree.range(first).end)
    }

    fn test(&mut self, input: &Side, test: NodeId) {
        match &self.tree[test] {
            &Expr::Test { comparison, value } => self.compare(input, comparison, value),
            Expr::Within(interval) => {
                let [from, to] = interval.comparisons();
                self.compare(input, from, interval.low);
                self.compare(input, to, interval.high);
            }
            other => {
                let expected = self.side(test);
                match (other, expected.of.kind()) {
                    (Expr::List(items), _) => items.iter().for_each(|&item| self.check_text(input, item)),
                    (_, Some(Kind::Boolean | Kind::List)) => {}
                    _ => self.check_comparison(input, Comparison::Equal, &expected),
                }
            }
        }
    }

    fn compare(&mut self, left: &Side, comparison: Comparison, right: NodeId) {
        let right = self.side(right);
        self.check_comparison(left, comparison, &right);
    }

    fn check_comparison(&mut self, left: &Side, comparison: Comparison, right: &Side) {
        if comparison.is_equality() {
            right.node.into_iter().for_each(|node| self.note_comparison(node, &left.of));
            left.node.into_iter().for_each(|node| self.note_comparison(node, &right.of));
        }
        let (Some(left_kind), Some(right_kind), Some(last)) = (left.of.kind(), right.of.kind(), right.node) else {
            return;
        };
        if comparison.is_equality() {
            self.check_text(left, last);
            left.node.into_iter().for_each(|first| self.check_text(right, first));
        }
        let can_work = match self.is_juel() {
            true => self.juel_can_compare(left, right),
            false => left_kind == right_kind && (comparison.is_equality() || Kinds::ORDERED.contains(left_kind)),
        };
        if can_work {
            return;
        }
        let message = match left_kind == right_kind {
            true => format!("Cannot say whether {left_kind} is less or greater than another"),
            false => format!("Cannot compare {left_kind} with {right_kind}"),
        };
        let (start, end) = (self.tree.range(left.node.unwrap_or(last)).start, self.tree.range(last).end);
        match conversion(left, right, false).filter(|_| !self.is_juel()) {
            Some((node, function)) => self.report_conversion(node, function, message),
            None => self.report(ProblemKind::Type, start..end, message, None),
        }
    }

    /// Reports a string literal that is none of the texts that `value` may hold.
    fn check_text(&mut self, value: &Side, literal: NodeId) {
        let (tree, literal) = (self.tree, self.tree.ungrouped(literal));
        let (Type::String(Some(texts)), Some(text)) = (&value.of, tree.string(literal)) else { return };
        // People test for the empty text out of caution.
        if text.is_empty()
            || texts.iter().any(|known| **known == *text)
            || value.node.is_some_and(|it| tree.string(it).is_some())
        {
            return;
        }
        let subject = value.node.map_or_else(|| "The input".into(), |node| quoted(tree.source(node)));
        let quote = &tree.source(literal)[..1];
        let meant =
            near_miss(&text, texts.iter().map(|text| &**text)).filter(|meant| !meant.contains(['\\', '"', '\'']));
        let message = format!("{subject} is never {}: it is {}", feel::string_literal(&text), value.of);
        let replacement = meant.map(|meant| format!("{quote}{meant}{quote}"));
        self.report(ProblemKind::ImpossibleText, tree.range(literal), message.replace(" | ", " or "), replacement);
    }

    /// Points at the operand that a conversion would mend. A literal needs only its quotes changed.
    fn report_conversion(&mut self, node: NodeId, function: &str, message: String) {
        let (source, text) = (self.tree.source(node), self.tree.string(node));
        let replacement = match (function, text) {
            ("number", Some(text)) => Number::parse(&text).map(|number| number.to_plain_string()),
            _ => Some(format!("{function}({source})")),
        };
        let range = self.tree.range(node);
        if self.typed.problems.last().is_none_or(|last| last.range != range) {
            self.report(ProblemKind::Type, range, message, replacement);
        }
    }

    fn side(&mut self, node: NodeId) -> Side {
        Side { node: Some(node), of: self.infer(node) }
    }
}

/// Where one side is a string, the operand to convert and the function that does it.
fn conversion(left: &Side, right: &Side, may_join_texts: bool) -> Option<(NodeId, &'static str)> {
    let (string, other) = if left.of.kind()? == Kind::String { (left, right) } else { (right, left) };
    match (string.of.kind()?, other.of.kind()?) {
        (Kind::String, Kind::String | Kind::List | Kind::Context | Kind::Function | Kind::Range) => None,
        // This is a date in a variable, rather than a text to join.
        (Kind::String, Kind::DaysTimeDuration | Kind::YearsMonthsDuration) if may_join_texts => None,
        (Kind::String, _) if may_join_texts => Some((other.node?, "string")),
        (Kind::String, Kind::DaysTimeDuration | Kind::YearsMonthsDuration) => None,
        (Kind::String, Kind::Boolean) => None,
        (Kind::String, kind) => Some((string.node?, kind.name())),
        _ => None,
    }
}

/// The evaluator is asked, with one sample of each kind that a side may be. `None` if no pair works.
fn result_of(left: Option<Kind>, operator: Operator, right: Option<Kind>) -> Option<Type> {
    match (left, right) {
        (None, None) => return Some(Type::Unknown),
        (Some(Kind::Number), Some(Kind::Number)) => return Some(Type::Number),
        _ => {}
    }
    let samples = |kind: Option<Kind>| {
        let day = Moment::DaysTime(SignedDuration::from_hours(24));
        let moments = [Moment::Date(Date::ZERO), Moment::Time(Time::MIN, None), Moment::DateTime(DateTime::ZERO, None)];
        let moments = moments.into_iter().chain([day, Moment::Months(1)]).map(Value::from);
        moments.chain([1.into(), "".into()]).filter(move |sample| kind.is_none_or(|kind| sample.kind() == kind))
    };
    let results = samples(left)
        .flat_map(|left| samples(right).filter_map(move |right| operators::arithmetic(&left, operator, &right).ok()));
    results.map(|result| Type::from(result.kind())).reduce(|all, result| all.join(&result))
}
