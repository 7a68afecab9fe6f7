//! Translates JUEL into FEEL that gives the same value.
//!
//! A value is proper if it is not null, and of a type that its place takes without a conversion: a number in `a * 2`,
//! a string in `a == 'x'`, a list and an index within it in `a[i]`. For proper values the two agree, but for the rounding
//! of doubles, which FEEL's decimals lack. Where a proper value could make them differ, there is no translation.
//! What the types do not prove to be proper is listed as an assumption.
//!
//! A type that is not known can make the FEEL longer. `a.size()` is `count(a)` only if `a` is known to be no map.

mod dates;
mod members;
mod spin;

use std::cell::RefCell;

use indexmap::IndexMap;
use rustc_hash::{FxBuildHasher, FxHashSet};

use crate::error::quoted;
use crate::tree::{Comparison, Expr, NodeId, Operator};
use crate::value::{Kind, Number};
use crate::{Error, Language, Surroundings, Tree, Typed, feel};

/// The most bytes of FEEL for one node. Some forms repeat an operand, so nesting them doubles the text.
const LONGEST: usize = 100_000;

#[derive(Clone, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub struct Translation {
    /// Without a leading `=`.
    pub feel: String,
    /// What the FEEL gives, if that is known.
    pub kind: Option<Kind>,
    /// What must hold for the two to agree, each as a clause such as `` `amount` is a number ``.
    pub assumptions: Vec<String>,
}

/// The FEEL of [`translate`] alone.
pub fn to_feel(juel: &str, surroundings: &Surroundings<'_>) -> Result<String, Error> {
    translate(juel, surroundings).map(|translation| translation.feel)
}

/// The translation, or the part of `juel` that has no safe counterpart.
pub fn translate(juel: &str, surroundings: &Surroundings<'_>) -> Result<Translation, Error> {
    let tree = Tree::parse(juel, Language::Juel);
    tree.error().cloned().map_or(Ok(()), Err)?;
    let (typed, conditions) = (tree.typed(surroundings), conditions(&tree));
    let translator = Translator { tree: &tree, typed, conditions, assumed: RefCell::default() };
    let (feel, kind) = match translator.moment(tree.root())? {
        Some(moment) => (moment, Some(Kind::DateTime)),
        None => (translator.at_least(Precedence::If, tree.root())?, translator.kind(tree.root())),
    };
    feel::check(&feel).map_err(|error| Error::new(0..juel.len(), error.message))?;
    let clause = |(subject, what)| format!("{subject} is {what}");
    Ok(Translation { feel, kind, assumptions: translator.assumed.take().into_iter().map(clause).collect() })
}

/// The text of each node that stands where JUEL wants a boolean.
fn conditions(tree: &Tree) -> FxHashSet<&str> {
    let operands = tree.descendants(tree.root()).flat_map(|id| match &tree[id] {
        Expr::And(operands) | Expr::Or(operands) => operands,
        Expr::Not(operand) | Expr::If { condition: operand, .. } => std::slice::from_ref(operand),
        _ => &[][..],
    });
    operands.map(|&operand| tree.source(tree.ungrouped(operand))).collect()
}

/// How tightly a piece of FEEL holds together.
#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
enum Precedence {
    If,
    Or,
    And,
    Comparison,
    Sum,
    Product,
    Negation,
    Value,
}

type Translated<T = (Precedence, String)> = Result<T, Error>;

struct Translator<'t> {
    tree: &'t Tree,
    typed: Typed,
    conditions: FxHashSet<&'t str>,
    /// What each part, in quotes, is taken to be.
    assumed: RefCell<IndexMap<String, String, FxBuildHasher>>,
}

/// The least that is assumed of a variable.
const SET: &str = "set";

impl Translator<'_> {
    /// The FEEL of a node, in parentheses if it binds looser than its place needs.
    fn at_least(&self, needed: Precedence, id: NodeId) -> Translated<String> {
        match self.node(self.tree.ungrouped(id))? {
            (_, feel) if feel.len() > LONGEST => self.refuse(id, "is too long in FEEL"),
            (precedence, feel) if precedence < needed => Ok(format!("({feel})")),
            (_, feel) => Ok(feel),
        }
    }

    /// The same for a node that JUEL would convert if it were not of this kind.
    fn operand(&self, wanted: Kind, needed: Precedence, id: NodeId) -> Translated<String> {
        match self.kind(id) {
            Some(found) if found != wanted => {
                self.refuse(id, &format!("is {found}, which FEEL does not take for {wanted}"))
            }
            None if self.tree[self.tree.ungrouped(id)] == Expr::Null => {
                self.refuse(id, &format!("is not {wanted} in FEEL"))
            }
            Some(_) => self.at_least(needed, id),
            None => self.at_least(needed, id).inspect(|_| self.assume(id, &wanted.to_string())),
        }
    }

    /// Notes that a node is taken to be `what`. That replaces [`SET`], and nothing else.
    fn assume(&self, id: NodeId, what: &str) {
        let id = self.tree.ungrouped(id);
        if let Expr::If { then, otherwise, .. } = self.tree[id] {
            let unknown = [then, otherwise].into_iter().filter(|&branch| self.kind(branch).is_none());
            return unknown.for_each(|branch| self.assume(branch, what));
        }
        let mut assumed = self.assumed.borrow_mut();
        let known = assumed.entry(format!("`{}`", self.tree.source(id))).or_insert_with(|| SET.into());
        if known == SET {
            *known = what.into();
        }
    }

    fn node(&self, id: NodeId) -> Translated {
        let joined = |operands: &[NodeId], precedence, word| {
            let operands = operands.iter().map(|&operand| self.operand(Kind::Boolean, precedence, operand));
            Ok((precedence, operands.collect::<Translated<Vec<_>>>()?.join(word)))
        };
        match &self.tree[id] {
            Expr::Null | Expr::Boolean(_) => Ok((Precedence::Value, self.tree.source(id).into())),
            Expr::Number => self.number(id),
            Expr::String | Expr::Text => self.string(id),
            Expr::Name(_) => self.variable(id, self.tree.source(id)).inspect(|_| self.assume(id, SET)),
            Expr::Field { of, .. } | Expr::Index { of, .. } => self.member(id, *of),
            Expr::Call(call) => self.call(id, call),
            Expr::Template(parts) => self.template(parts),
            Expr::Empty(operand) => self.emptiness(*operand),
            Expr::Not(operand)
                if let Expr::Empty(tested) = self.tree[self.tree.ungrouped(*operand)]
                    && self.is_empty_only_if_null(tested) =>
            {
                Ok((Precedence::Comparison, format!("{} != null", self.at_least(Precedence::Sum, tested)?)))
            }
            Expr::Not(operand) => {
                Ok((Precedence::Value, format!("not({})", self.operand(Kind::Boolean, Precedence::If, *operand)?)))
            }
            Expr::Negate(operand) => {
                Ok((Precedence::Negation, format!("-{}", self.operand(Kind::Number, Precedence::Value, *operand)?)))
            }
            Expr::Arithmetic { first, rest } => self.arithmetic(*first, rest),
            Expr::Compare { left, comparison, right } => self.comparison(id, *left, *comparison, *right),
            Expr::And(operands) => joined(operands, Precedence::And, " and "),
            Expr::Or(operands) => joined(operands, Precedence::Or, " or "),
            Expr::If { condition, then, otherwise } => {
                let condition = self.operand(Kind::Boolean, Precedence::Or, *condition)?;
                let (then, otherwise) =
                    (self.at_least(Precedence::Or, *then)?, self.at_least(Precedence::If, *otherwise)?);
                Ok((Precedence::If, format!("if {condition} then {then} else {otherwise}")))
            }
            _ => self.refuse(id, "has no counterpart in FEEL"),
        }
    }

    fn number(&self, id: NodeId) -> Translated {
        match Number::parse(self.tree.source(id)).map(|number| number.to_plain_string()) {
            Some(plain) if !plain.contains('E') => Ok((Precedence::Value, plain)),
            _ => self.refuse(id, "has too many zeros to be written out"),
        }
    }

    fn string(&self, id: NodeId) -> Translated {
        self.literal(id, &self.tree.string(id).unwrap_or_default())
    }

    /// `text` in quotes. It is made from the node `id`.
    fn literal(&self, id: NodeId, text: &str) -> Translated {
        let literal = feel::string_literal(text);
        match feel::unescape(&literal[1..literal.len() - 1]) == text {
            true => Ok((Precedence::Value, literal)),
            false => self.refuse(id, "has a backslash that the FEEL engine would misread"),
        }
    }

    fn template(&self, parts: &[NodeId]) -> Translated {
        let parts = parts.iter().map(|&part| self.as_text(part));
        Ok((Precedence::Sum, parts.collect::<Translated<Vec<_>>>()?.join(" + ")))
    }

    /// FEEL for the text that Java makes of a value.
    fn as_text(&self, id: NodeId) -> Translated<String> {
        match self.kind(id) {
            _ if !self.prints_alike(id) => self.refuse(id, "would not give the same text in FEEL"),
            Some(Kind::String) => self.at_least(Precedence::Sum, id),
            kind => {
                let feel = self.at_least(Precedence::If, id)?;
                if kind.is_none() {
                    self.assume(id, "a string, a whole number or a boolean");
                }
                Ok(format!("string({feel})"))
            }
        }
    }

    /// Java prints `6 / 2` as `3.0`, and `0.25 * 2` as `0.5` where FEEL has `0.50`. Adding whole numbers is safe.
    fn prints_alike(&self, id: NodeId) -> bool {
        let is_whole = |id| self.whole_number(id).is_some();
        match &self.tree[self.tree.ungrouped(id)] {
            Expr::Number => is_whole(id),
            Expr::Null | Expr::Negate(_) => false,
            Expr::If { then, otherwise, .. } => self.prints_alike(*then) && self.prints_alike(*otherwise),
            Expr::Arithmetic { first, rest } => {
                let is_safe =
                    |&(operator, operand)| matches!(operator, Operator::Add | Operator::Subtract) && is_whole(operand);
                self.prints_alike(*first) && rest.iter().all(is_safe)
            }
            _ => matches!(self.kind(id), None | Some(Kind::String | Kind::Number | Kind::Boolean)),
        }
    }

    fn arithmetic(&self, first: NodeId, rest: &[(Operator, NodeId)]) -> Translated {
        let is_sum = matches!(rest[0].0, Operator::Add | Operator::Subtract);
        let (precedence, tighter) =
            if is_sum { (Precedence::Sum, Precedence::Product) } else { (Precedence::Product, Precedence::Negation) };
        let mut left = self.operand(Kind::Number, precedence, first)?;
        for &(operator, operand) in rest {
            let right = self.operand(Kind::Number, tighter, operand)?;
            left = match operator {
                _ if left.len() > LONGEST => return self.refuse(operand, "is too long in FEEL"),
                Operator::Add => format!("{left} + {right}"),
                Operator::Subtract => format!("{left} - {right}"),
                Operator::Multiply => format!("{left} * {right}"),
                Operator::Divide => format!("{left} / {right}"),
                // `modulo` takes the sign of the divisor, and Java's `%` that of the dividend.
                _ => format!("({left} - {right} * round down({left} / {right}, 0))"),
            };
        }
        Ok((precedence, left))
    }

    fn comparison(&self, id: NodeId, left: NodeId, comparison: Comparison, right: NodeId) -> Translated {
        if let Some(search) = self.search(left, comparison, right) {
            return search;
        }
        // `approved == 'true'` holds for the string and for the boolean, and people rely on both.
        let is_taken_as_text = |id, other| {
            matches!(self.tree.string(other).as_deref(), Some("true" | "false"))
                && matches!(self.kind(id), None | Some(Kind::Boolean))
        };
        let kind = |id, other| if is_taken_as_text(id, other) { Some(Kind::String) } else { self.kind(id) };
        let is_ordered = |id| match self.kind(id) {
            Some(kind) => matches!(kind, Kind::Number | Kind::String),
            None => self.tree[self.tree.ungrouped(id)] != Expr::Null,
        };
        let are_alike = kind(left, right).zip(kind(right, left)).is_none_or(|(left, right)| left == right);
        if !are_alike || !(comparison.is_equality() || (is_ordered(left) && is_ordered(right))) {
            return self.refuse(id, "compares values that FEEL cannot compare");
        }
        let side = |id, other| match self.remainder(id) {
            // Whether a remainder is zero does not depend on its sign.
            Some((dividend, divisor)) if comparison.is_equality() && self.whole_number(other) == Some(0) => {
                let [dividend, divisor] = [dividend, divisor].map(|it| self.operand(Kind::Number, Precedence::If, it));
                Ok(format!("modulo({}, {})", dividend?, divisor?))
            }
            _ if is_taken_as_text(id, other) => Ok(format!("string({})", self.at_least(Precedence::If, id)?)),
            _ => self.at_least(Precedence::Sum, id).inspect(|_| self.assume_comparable(id, other)),
        };
        Ok((
            Precedence::Comparison,
            format!("{} {} {}", side(left, right)?, feel::sign(comparison), side(right, left)?),
        ))
    }

    /// JUEL converts one side to the type of the other, and FEEL gives null.
    fn assume_comparable(&self, id: NodeId, other: NodeId) {
        let is_null = |id| self.tree[self.tree.ungrouped(id)] == Expr::Null;
        match (self.kind(id), self.kind(other)) {
            _ if is_null(id) || is_null(other) => {}
            (None, Some(kind)) => self.assume(id, &kind.to_string()),
            (None, None) if self.tree.range(id).start > self.tree.range(other).start => {
                self.assume(id, &format!("a number or a string, as {} is", quoted(self.tree.source(other))));
            }
            _ => {}
        }
    }

    /// In `!empty paid && paid`, the second use tells that the first is of a boolean.
    fn is_empty_only_if_null(&self, id: NodeId) -> bool {
        match self.kind(id) {
            Some(kind) => !matches!(kind, Kind::String | Kind::List | Kind::Context),
            None => self.conditions.contains(self.tree.source(self.tree.ungrouped(id))),
        }
    }

    fn emptiness(&self, operand: NodeId) -> Translated {
        let value = self.at_least(Precedence::Sum, operand)?;
        Ok(match self.kind(operand) {
            _ if self.is_empty_only_if_null(operand) => (Precedence::Comparison, format!("{value} = null")),
            Some(Kind::String) => (Precedence::Comparison, format!("{value} in (null, \"\")")),
            Some(Kind::List) => (Precedence::Comparison, format!("{value} in (null, [])")),
            // A test against another type gives null, which must become false.
            _ => (Precedence::Comparison, format!("({value} in (null, \"\", [], {{}})) = true")),
        })
    }

    fn remainder(&self, id: NodeId) -> Option<(NodeId, NodeId)> {
        let Expr::Arithmetic { first, rest } = &self.tree[self.tree.ungrouped(id)] else { return None };
        if let [(Operator::Remainder, divisor)] = **rest { Some((*first, divisor)) } else { None }
    }

    fn whole_number(&self, id: NodeId) -> Option<u32> {
        self.tree
            .source(self.tree.ungrouped(id))
            .parse()
            .ok()
            .filter(|_| self.tree[self.tree.ungrouped(id)] == Expr::Number)
    }

    fn kind(&self, id: NodeId) -> Option<Kind> {
        self.typed.type_of(id).kind()
    }

    fn refuse<T>(&self, id: NodeId, why: &str) -> Translated<T> {
        Err(Error::new(self.tree.range(id), format!("{} {why}", quoted(self.tree.source(id)))))
    }
}
