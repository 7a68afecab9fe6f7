//! The syntax tree of an expression. FEEL and JUEL share it, so that one binder and one analysis serve both.
//!
//! Any text gives a tree. Where something is wanted and absent the tree has [`Expr::Missing`], and pieces that do not
//! fit together are kept in [`Expr::Broken`]. No tree is higher than a fixed limit, so a walk may recurse.

use std::borrow::Cow;
use std::cmp::Ordering;
use std::ops::{Index, Range};
use std::sync::Arc;

use crate::{Error, Name, Token, feel, juel};

/// The most nodes on a way from the root down. A run of `+` or `or` is one node, however long.
const HIGHEST: u16 = 400;

#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
#[non_exhaustive]
pub enum Language {
    /// A FEEL expression, without the leading `=`.
    Feel,
    /// FEEL's tests on an input, as in a decision table: `< 5, [10..20]`.
    UnaryTests,
    /// Literal text with `${…}` or `#{…}` parts.
    Juel,
}

/// A parsed text. It owns a copy of the text, and is cheap to clone. `tree[id]` is a node's [`Expr`].
#[derive(Clone, Debug)]
pub struct Tree(Arc<Parsed>);

#[derive(Debug)]
struct Parsed {
    language: Language,
    text: Box<str>,
    nodes: Nodes,
    root: NodeId,
    error: Option<Error>,
}

impl Tree {
    pub fn parse(text: &str, language: Language) -> Self {
        let (nodes, root, error) = match language {
            Language::Feel | Language::UnaryTests => feel::parse(text, language),
            Language::Juel => juel::parse(text, false),
        };
        Self(Arc::new(Parsed { language, text: text.into(), nodes, root, error }))
    }

    /// JUEL as Flowable reads it, which also has `x -> x.price`.
    pub fn parse_juel_with_lambdas(text: &str) -> Self {
        let (nodes, root, error) = juel::parse(text, true);
        Self(Arc::new(Parsed { language: Language::Juel, text: text.into(), nodes, root, error }))
    }

    pub fn language(&self) -> Language {
        self.0.language
    }

    pub fn text(&self) -> &str {
        &self.0.text
    }

    pub fn root(&self) -> NodeId {
        self.0.root
    }

    /// The first fault of syntax, for which the engine refuses the text.
    pub fn error(&self) -> Option<&Error> {
        self.0.error.as_ref()
    }

    /// The classified tokens.
    pub fn tokens(&self) -> Vec<Token> {
        if self.language() == Language::Juel { juel::tokens(self.text()) } else { feel::tokens_of(self) }
    }

    pub fn range(&self, id: NodeId) -> Range<usize> {
        self.0.nodes.range(id)
    }

    /// The text of a node.
    pub fn source(&self, id: NodeId) -> &str {
        &self.text()[self.range(id)]
    }

    pub fn name(&self, ident: Ident) -> Name<'_> {
        Name { name: &self.text()[ident.range()], range: ident.range() }
    }

    /// The node inside any parentheses and `${…}`.
    pub fn ungrouped(&self, mut id: NodeId) -> NodeId {
        while let Expr::Group(inner) = self[id] {
            id = inner;
        }
        id
    }

    /// What a string literal or JUEL's literal text stands for, with its escapes read.
    pub fn string(&self, id: NodeId) -> Option<Cow<'_, str>> {
        let id = self.ungrouped(id);
        let unquoted = || self.source(id).get(1..).map(|rest| &rest[..rest.floor_char_boundary(rest.len().max(1) - 1)]);
        match (&self[id], self.language()) {
            (Expr::Text, _) => Some(juel::unescape_text(self.source(id))),
            (Expr::String, Language::Juel) => unquoted().map(juel::unescape),
            (Expr::String, _) => unquoted().map(feel::unescape),
            _ => None,
        }
    }

    /// The names of `order.customer.name`, if the node is a variable with nothing but fields after it. JUEL's
    /// `order['total']` counts as a field.
    pub fn path(&self, id: NodeId) -> Option<Vec<Name<'_>>> {
        let mut path = Vec::new();
        let mut id = self.ungrouped(id);
        while let Some((of, name)) = self.field(id) {
            path.push(self.name(name));
            id = self.ungrouped(of);
        }
        let Expr::Name(first) = self[id] else { return None };
        path.push(self.name(first));
        path.reverse();
        Some(path)
    }

    /// The node whose field is read, and the field's name.
    pub(crate) fn field(&self, id: NodeId) -> Option<(NodeId, Ident)> {
        match self[id] {
            Expr::Field { of, name } => Some((of, name)),
            Expr::Index { of, index } if self.language() == Language::Juel => {
                let is_plain = matches!(self[index], Expr::String) && !self.source(index).contains('\\');
                let key = self.range(index);
                let is_closed = is_plain && crate::chars::string_end(self.text(), key.start).is_some();
                is_closed.then(|| (of, Ident::quoted(key)))
            }
            _ => None,
        }
    }

    pub(crate) fn is(&self, other: &Self) -> bool {
        Arc::ptr_eq(&self.0, &other.0)
    }

    /// The node and all below it, parents first and in the order of the text.
    pub fn descendants(&self, id: NodeId) -> impl Iterator<Item = NodeId> {
        let mut waiting = vec![id];
        std::iter::from_fn(move || {
            let next = waiting.pop()?;
            let first_child = waiting.len();
            self[next].for_each_child(|child| waiting.push(child));
            waiting[first_child..].reverse();
            Some(next)
        })
    }
}

impl Index<NodeId> for Tree {
    type Output = Expr;

    fn index(&self, id: NodeId) -> &Expr {
        &self.0.nodes.0[id.0 as usize].expr
    }
}

/// A node of one [`Tree`].
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub struct NodeId(u32);

/// Where a name is written. [`Tree::name`] gives its text, which is empty if it is not typed yet.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Ident {
    start: u32,
    end: u32,
    is_quoted: bool,
}

impl Ident {
    pub(crate) fn plain(written: Range<usize>) -> Self {
        Self { start: written.start as u32, end: written.end as u32, is_quoted: false }
    }

    pub(crate) fn quoted(written: Range<usize>) -> Self {
        Self { start: written.start as u32 + 1, end: written.end as u32 - 1, is_quoted: true }
    }

    /// Without the backticks or quotes around it.
    pub fn range(self) -> Range<usize> {
        self.start as usize..self.end as usize
    }

    /// With the backticks or quotes around it.
    pub fn written(self) -> Range<usize> {
        let quote = usize::from(self.is_quoted);
        self.start as usize - quote..self.end as usize + quote
    }
}

#[derive(Clone, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub enum Expr {
    /// A value is wanted here. Its range is the white space where it would go.
    Missing,
    /// Pieces with nothing valid between them, as in `a && b` in FEEL.
    Broken(Box<[NodeId]>),
    Null,
    Boolean(bool),
    Number,
    /// See [`Tree::string`].
    String,
    Name(Ident),
    /// Parentheses, or JUEL's `${…}`.
    Group(NodeId),
    /// `of.name`
    Field {
        of: NodeId,
        name: Ident,
    },
    /// `of[index]`, which in FEEL may also be a filter.
    Index {
        of: NodeId,
        index: NodeId,
    },
    Call(Call),
    /// `-operand`
    Negate(NodeId),
    /// Operators of one precedence, applied from left to right.
    Arithmetic {
        first: NodeId,
        rest: Box<[(Operator, NodeId)]>,
    },
    Compare {
        left: NodeId,
        comparison: Comparison,
        right: NodeId,
    },
    And(Box<[NodeId]>),
    Or(Box<[NodeId]>),
    /// FEEL's `if`, or JUEL's `?:`.
    If {
        condition: NodeId,
        then: NodeId,
        otherwise: NodeId,
    },

    /// FEEL's `@"…"`, with its string.
    Temporal(NodeId),
    /// FEEL's `?`.
    Input,
    List(Box<[NodeId]>),
    Context(Box<[(Ident, NodeId)]>),
    Between {
        value: NodeId,
        low: NodeId,
        high: NodeId,
    },
    /// `value in (tests)`. A test is a [`Expr::Test`], a [`Expr::Within`], or any expression.
    In {
        value: NodeId,
        tests: Box<[NodeId]>,
    },
    InstanceOf {
        value: NodeId,
        type_name: Ident,
    },
    /// `< 5`: compares the input with a value.
    Test {
        comparison: Comparison,
        value: NodeId,
    },
    /// `[1..5]` as a test on the input.
    Within(Interval),
    /// `[1..5]` as a value, which it is only as an argument.
    Range(Interval),
    /// `from..to`, which a loop counts through.
    Count {
        from: NodeId,
        to: NodeId,
    },
    /// `for`, `some` or `every`.
    Loop {
        kind: LoopKind,
        iterators: Box<[(Ident, NodeId)]>,
        body: NodeId,
    },
    Function {
        parameters: Box<[Ident]>,
        body: NodeId,
    },
    /// The body of a function that names a Java method.
    External,
    /// The root of unary tests: `tests` or `not(tests)`.
    Tests {
        is_negated: bool,
        tests: Box<[NodeId]>,
    },
    /// The root of the unary test `-`, which any input passes.
    AnyInput,

    /// JUEL's literal text.
    Text,
    /// JUEL's text and `${…}` parts in a row, which give a string.
    Template(Box<[NodeId]>),
    /// JUEL's `!` or `not`. FEEL's `not(…)` is a call.
    Not(NodeId),
    /// JUEL's `empty`.
    Empty(NodeId),
    /// JUEL's `of[method](arguments)`.
    IndexCall {
        of: NodeId,
        method: NodeId,
        arguments: Box<[NodeId]>,
    },
}

/// `name(arguments)` or `receiver.name(arguments)`.
#[derive(Clone, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub struct Call {
    pub receiver: Option<NodeId>,
    pub name: Ident,
    pub arguments: Box<[Argument]>,
    /// Whether the `)` is typed.
    pub is_closed: bool,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Argument {
    /// The parameter's name in FEEL's `f(label: value)`.
    pub label: Option<Ident>,
    pub value: NodeId,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Interval {
    pub low: NodeId,
    pub high: NodeId,
    pub includes_low: bool,
    pub includes_high: bool,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub enum Operator {
    Add,
    Subtract,
    Multiply,
    Divide,
    /// JUEL only.
    Remainder,
    /// FEEL only.
    Power,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Comparison {
    Equal,
    NotEqual,
    Less,
    LessOrEqual,
    Greater,
    GreaterOrEqual,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum LoopKind {
    For,
    Some,
    Every,
}

impl Interval {
    /// How a value inside compares with the low end, and with the high end.
    pub fn comparisons(self) -> [Comparison; 2] {
        let from = if self.includes_low { Comparison::GreaterOrEqual } else { Comparison::Greater };
        [from, if self.includes_high { Comparison::LessOrEqual } else { Comparison::Less }]
    }
}

impl Comparison {
    /// Whether it holds where the left side stands in this order to the right.
    pub fn holds(self, order: Ordering) -> bool {
        match self {
            Self::Equal => order.is_eq(),
            Self::NotEqual => order.is_ne(),
            Self::Less => order.is_lt(),
            Self::LessOrEqual => order.is_le(),
            Self::Greater => order.is_gt(),
            Self::GreaterOrEqual => order.is_ge(),
        }
    }

    /// The comparison that says the same with its sides swapped.
    pub fn mirrored(self) -> Self {
        match self {
            Self::Less => Self::Greater,
            Self::LessOrEqual => Self::GreaterOrEqual,
            Self::Greater => Self::Less,
            Self::GreaterOrEqual => Self::LessOrEqual,
            equality => equality,
        }
    }

    pub fn is_equality(self) -> bool {
        matches!(self, Self::Equal | Self::NotEqual)
    }
}

impl Expr {
    /// Visits the nodes directly below, in the order of the text.
    pub fn for_each_child(&self, mut visit: impl FnMut(NodeId)) {
        let mut all = |ids: &[NodeId]| ids.iter().copied().for_each(&mut visit);
        match self {
            Self::Missing | Self::Null | Self::Boolean(_) | Self::Number | Self::String | Self::Name(_) => {}
            Self::Input | Self::External | Self::AnyInput | Self::Text => {}
            Self::Group(only) | Self::Negate(only) | Self::Temporal(only) | Self::Not(only) | Self::Empty(only) => {
                all(&[*only]);
            }
            Self::Field { of: only, .. }
            | Self::InstanceOf { value: only, .. }
            | Self::Test { value: only, .. }
            | Self::Function { body: only, .. } => all(&[*only]),
            Self::Index { of: left, index: right }
            | Self::Compare { left, right, .. }
            | Self::Count { from: left, to: right }
            | Self::Within(Interval { low: left, high: right, .. })
            | Self::Range(Interval { low: left, high: right, .. }) => all(&[*left, *right]),
            Self::If { condition, then, otherwise } => all(&[*condition, *then, *otherwise]),
            Self::Between { value, low, high } => all(&[*value, *low, *high]),
            Self::Broken(ids) | Self::And(ids) | Self::Or(ids) | Self::List(ids) | Self::Template(ids) => all(ids),
            Self::Tests { tests, .. } => all(tests),
            Self::In { value, tests } => {
                all(&[*value]);
                all(tests);
            }
            Self::IndexCall { of, method, arguments } => {
                all(&[*of, *method]);
                all(arguments);
            }
            Self::Call(call) => {
                call.receiver.into_iter().chain(call.arguments.iter().map(|argument| argument.value)).for_each(visit);
            }
            Self::Arithmetic { first, rest } => {
                std::iter::once(*first).chain(rest.iter().map(|&(_, operand)| operand)).for_each(visit);
            }
            Self::Context(entries) => entries.iter().map(|&(_, value)| value).for_each(visit),
            Self::Loop { iterators, body, .. } => {
                iterators.iter().map(|&(_, list)| list).chain([*body]).for_each(visit)
            }
        }
    }
}

/// The nodes that a parser has made. Those of an alternative that it gave up stay here, and no root reaches them.
#[derive(Debug, Default)]
pub(crate) struct Nodes(Vec<Node>);

#[derive(Debug)]
struct Node {
    expr: Expr,
    start: u32,
    end: u32,
    height: u16,
}

impl Nodes {
    /// `None` if the tree would grow too high.
    pub(crate) fn add(&mut self, expr: Expr, range: Range<usize>) -> Option<NodeId> {
        let mut below = 0;
        expr.for_each_child(|child| below = below.max(self.0[child.0 as usize].height));
        (below < HIGHEST).then(|| self.push(expr, range, below + 1))
    }

    pub(crate) fn add_missing(&mut self, range: Range<usize>) -> NodeId {
        self.push(Expr::Missing, range, 1)
    }

    pub(crate) fn range(&self, id: NodeId) -> Range<usize> {
        let node = &self.0[id.0 as usize];
        node.start as usize..node.end as usize
    }

    fn push(&mut self, expr: Expr, range: Range<usize>, height: u16) -> NodeId {
        self.0.push(Node { expr, start: range.start as u32, end: range.end as u32, height });
        NodeId(self.0.len() as u32 - 1)
    }
}
