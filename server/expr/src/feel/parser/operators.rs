//! The rules for keywords and operators, from the loosest binding to the tightest.

use super::{Node, Parser, Part};
use crate::tree::{Comparison, Expr, Ident, Interval, LoopKind, NodeId, Operator};

const COMPARISONS: [(&str, Comparison); 6] = [
    ("<=", Comparison::LessOrEqual),
    (">=", Comparison::GreaterOrEqual),
    ("<", Comparison::Less),
    (">", Comparison::Greater),
    ("!=", Comparison::NotEqual),
    ("=", Comparison::Equal),
];

/// By precedence. Unlike in most languages, `**` groups to the left, and binds looser than a leading `-`.
const OPERATORS: [&[(&str, Operator)]; 3] = [
    &[("+", Operator::Add), ("-", Operator::Subtract)],
    &[("*", Operator::Multiply), ("/", Operator::Divide)],
    &[("**", Operator::Power)],
];

pub(crate) fn sign(comparison: Comparison) -> &'static str {
    COMPARISONS.iter().find(|(_, meaning)| *meaning == comparison).map_or("", |(sign, _)| sign)
}

impl Parser<'_> {
    pub(super) fn unary_tests(&mut self, at: usize) -> Node {
        let start = self.skip(at);
        let any_input = self.eat(at, "-");
        if let Some(end) = any_input.filter(|&end| self.skip(end) == self.text.len()) {
            return self.add(Expr::AnyInput, start, end);
        }
        let negated = self.eat(at, "not").and_then(|at| self.alternatives(at));
        let is_negated = negated.is_some();
        let (tests, end) = negated.or_else(|| self.separated(at, Self::alternative))?;
        let start = start.min(self.start(tests[0]));
        self.add(Expr::Tests { is_negated, tests: tests.into() }, start, end)
    }

    pub(super) fn expression(&mut self, at: usize) -> Node {
        self.nested(0, at, |p, at| if p.is_tolerant { p.pieces(at) } else { p.one_expression(at) })
    }

    pub(super) fn one_expression(&mut self, at: usize) -> Node {
        (self.conditional(at).or_else(|| self.iteration(at)))
            .or_else(|| self.joined(at, "or", Expr::Or, |p, at| p.joined(at, "and", Expr::And, Self::test)))
    }

    fn conditional(&mut self, start: usize) -> Node {
        let ((), at) = self.opening_keyword(start, &[("if", ())])?;
        let condition = self.expression(at)?;
        let at = self.expect(self.end(condition), "then")?;
        let then = self.expression(at)?;
        let at = self.expect(self.end(then), "else")?;
        let otherwise = self.expression(at)?;
        self.add(Expr::If { condition, then, otherwise }, start, self.end(otherwise))
    }

    fn iteration(&mut self, start: usize) -> Node {
        let keywords = [("for", LoopKind::For), ("some", LoopKind::Some), ("every", LoopKind::Every)];
        let (kind, at) = self.opening_keyword(start, &keywords)?;
        let (iterators, at) = self.separated(at, Self::iterator)?;
        let at = self.expect(at, if kind == LoopKind::For { "return" } else { "satisfies" })?;
        let body = self.expression(at)?;
        self.add(Expr::Loop { kind, iterators: iterators.into(), body }, start, self.end(body))
    }

    fn iterator(&mut self, at: usize) -> Part<(Ident, NodeId)> {
        let name = self.name(at).or_else(|| self.absent_name(at))?;
        let at = self.expect(name.written().end, "in")?;
        let list = match self.span(at) {
            Some((from, to)) => self.add_around(Expr::Count { from, to }, from, to)?,
            None => self.value(at)?,
        };
        Some(((name, list), self.end(list)))
    }

    /// Operands with `word` between them.
    fn joined(
        &mut self,
        at: usize,
        word: &str,
        join: fn(Box<[NodeId]>) -> Expr,
        operand: impl Fn(&mut Self, usize) -> Node,
    ) -> Node {
        let first = operand(self, at)?;
        let (mut operands, mut last) = (Vec::new(), first);
        while let Some(next) = self.eat(self.end(last), word).and_then(|at| operand(self, at)) {
            operands.push(std::mem::replace(&mut last, next));
        }
        if operands.is_empty() {
            return Some(first);
        }
        operands.push(last);
        self.add_around(join(operands.into()), first, last)
    }

    fn test(&mut self, at: usize) -> Node {
        // A tolerant run finds arithmetic anywhere, so it must try the other choice first.
        if self.is_tolerant
            && let Some(test) = self.unary_test(at)
        {
            return Some(test);
        }
        match self.arithmetic(at) {
            Some(left) => self.comparison(left).or(Some(left)),
            None => self.unary_test(at),
        }
    }

    fn comparison(&mut self, value: NodeId) -> Node {
        let (start, at) = (self.start(value), self.end(value));
        if let Some((comparison, at)) = self.choose(at, &COMPARISONS) {
            let right = self.arithmetic(at)?;
            return self.add_around(Expr::Compare { left: value, comparison, right }, value, right);
        }
        if let Some(at) = self.eat(at, "between") {
            let low = self.arithmetic(at)?;
            let at = self.expect(self.end(low), "and")?;
            let high = self.arithmetic(at)?;
            return self.add_around(Expr::Between { value, low, high }, value, high);
        }
        if let Some(type_name) = self.type_test(at) {
            return self.add(Expr::InstanceOf { value, type_name }, start, type_name.written().end);
        }
        let at = self.eat(at, "in")?;
        let (tests, end) = self.alternatives(at).or_else(|| self.alternative(at).map(|(it, end)| (vec![it], end)))?;
        self.add(Expr::In { value, tests: tests.into() }, start, end)
    }

    fn type_test(&mut self, at: usize) -> Option<Ident> {
        let at = self.eat(at, "instance")?;
        let at = self.expect(at, "of")?;
        let spaced = ["years and months duration", "days and time duration", "date and time", "function"];
        match self.eat_any(at, &spaced).or_else(|| self.path_end(at)) {
            Some(end) => Some(self.segment(at).filter(|it| it.written().end == end).unwrap_or(self.plain(at, end))),
            None => self.absent_name(at),
        }
    }

    fn alternatives(&mut self, at: usize) -> Part<Vec<NodeId>> {
        if self.is_tolerant && self.interval(at).is_some() {
            return None;
        }
        let at = self.eat(at, "(")?;
        let (tests, at) = self.separated(at, Self::alternative)?;
        Some((tests, self.expect(at, ")")?))
    }

    fn alternative(&mut self, at: usize) -> Part<NodeId> {
        // The engine compares the input with a boolean only at the very end. Elsewhere `true` is a test that holds.
        let test = match self.choose(at, &[("true", true), ("false", false)]) {
            Some((boolean, end)) if self.skip(end) == self.text.len() => {
                let value = self.add(Expr::Boolean(boolean), self.skip(at), end)?;
                self.add_around(Expr::Test { comparison: Comparison::Equal, value }, value, value)
            }
            _ => self.unary_test(at).or_else(|| self.expression(at)),
        };
        self.with_end(test)
    }

    fn unary_test(&mut self, at: usize) -> Node {
        let start = self.skip(at);
        if let Some((comparison, at)) = self.choose(at, &COMPARISONS[..4]) {
            let value = self.arithmetic(at)?;
            return self.add(Expr::Test { comparison, value }, start, self.end(value));
        }
        let (interval, end) = self.interval(at)?;
        self.add(Expr::Within(interval), start, end)
    }

    pub(super) fn interval(&mut self, at: usize) -> Part<Interval> {
        let (is_reversed, failure) = (self.eat(at, "]").is_some(), self.failure);
        let (includes_low, at) = self.choose(at, &[("(", false), ("[", true), ("]", false)])?;
        let span = self.span(at);
        if is_reversed && span.is_none() && !self.is_too_deep() {
            // A `]` hardly ever opens a range, so what follows it explains nothing.
            self.failure = failure;
        }
        let (low, high) = span?;
        let (includes_high, end) = match self.eat_any(self.end(high), &[")", "["]) {
            Some(end) => (false, end),
            None => (true, self.expect(self.end(high), "]")?),
        };
        Some((Interval { low, high, includes_low, includes_high }, end))
    }

    fn span(&mut self, at: usize) -> Option<(NodeId, NodeId)> {
        let from = self.arithmetic(at)?;
        let at = self.eat(self.end(from), "..")?;
        Some((from, self.arithmetic(at)?))
    }

    fn arithmetic(&mut self, at: usize) -> Node {
        let first = self.negation(at)?;
        self.operations(first, 0)
    }

    /// Goes on from an operand with the operators of `level` and those that bind tighter.
    fn operations(&mut self, first: NodeId, level: usize) -> Node {
        let Some(operators) = OPERATORS.get(level) else { return Some(first) };
        let first = self.operations(first, level + 1)?;
        let (mut rest, mut last) = (Vec::new(), first);
        while let Some((operator, at)) = self.choose(self.end(last), operators)
            && let Some(operand) = self.negation(at).and_then(|operand| self.operations(operand, level + 1))
        {
            rest.push((operator, operand));
            last = operand;
        }
        if rest.is_empty() {
            Some(first)
        } else {
            self.add_around(Expr::Arithmetic { first, rest: rest.into() }, first, last)
        }
    }

    fn negation(&mut self, at: usize) -> Node {
        let Some(after) = self.eat(at, "-") else { return self.value(at) };
        let operand = self.value(after)?;
        self.add(Expr::Negate(operand), after - 1, self.end(operand))
    }
}
