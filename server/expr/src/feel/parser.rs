//! Parses FEEL's expressions and unary tests.
//!
//! The engine's grammar is an ordered choice over characters, not tokens: the first alternative that fits wins, and a
//! keyword needs no space after it (`x andy` is `x and y`). Only the same method gives the same verdicts. Each rule
//! takes an offset and returns the node that it made, or the offset after what it matched.
//!
//! The rules run in one of two modes. A strict run gives the engine's verdict. If that fails, a tolerant run gives the
//! tree: it takes an absent `)`, `then`, name or value as typed, and passes over what fits nowhere.

mod names;
mod operators;
mod recovery;
mod values;

pub(crate) use operators::sign;

use super::lexer::is_space;
use crate::Language;
use crate::chars::{rest, run};
use crate::tree::{Expr, NodeId, Nodes};

/// A pair of brackets takes two levels, an `else if` one.
const DEEPEST: u32 = 400;

/// The furthest place that the parser reached, and what it wanted there.
#[derive(Clone, Copy)]
pub(super) struct Failure {
    pub(super) at: usize,
    pub(super) wanted: Wanted,
}

/// Ordered by how much it tells: at one place, the greatest is reported.
#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
pub(super) enum Wanted {
    End,
    Text(&'static str),
    Name,
    Value,
    LessNesting,
}

pub(super) fn strict(text: &str, language: Language) -> Result<(Nodes, NodeId), Failure> {
    let mut parser = Parser::new(text, false);
    if let Some(root) = parser.root(0, language) {
        let end = parser.end(root);
        if parser.skip(end) == text.len() && !parser.is_too_deep() {
            return Ok((parser.nodes, root));
        }
        parser.fail::<()>(end, Wanted::End);
    }
    Err(parser.failure)
}

pub(super) fn tolerant(text: &str, language: Language) -> (Nodes, NodeId) {
    let mut parser = Parser::new(text, true);
    let root = parser.whole_text(language).unwrap_or_else(|| parser.nodes.add_missing(0..text.len()));
    (parser.nodes, root)
}

type End = Option<usize>;
type Node = Option<NodeId>;
/// Something that is no node, and the offset after it.
type Part<T> = Option<(T, usize)>;

struct Parser<'t> {
    text: &'t str,
    is_tolerant: bool,
    nodes: Nodes,
    failure: Failure,
    depth: u32,
    steps: usize,
    /// By offset, the known results of the two rules that all recursion passes through. It stays empty until
    /// backtracking gets costly, so an everyday expression does not pay for it.
    memo: Vec<[Option<Node>; 2]>,
}

impl<'t> Parser<'t> {
    fn new(text: &'t str, is_tolerant: bool) -> Self {
        let failure = Failure { at: 0, wanted: Wanted::End };
        Self { text, is_tolerant, nodes: Nodes::default(), failure, depth: 0, steps: 0, memo: Vec::new() }
    }

    fn root(&mut self, at: usize, language: Language) -> Node {
        if language == Language::UnaryTests { self.unary_tests(at) } else { self.expression(at) }
    }

    fn add(&mut self, expr: Expr, start: usize, end: usize) -> Node {
        self.nodes.add(expr, start..end).or_else(|| self.fail(start, Wanted::LessNesting))
    }

    /// Adds a node that reaches from the start of one node to the end of another.
    fn add_around(&mut self, expr: Expr, first: NodeId, last: NodeId) -> Node {
        self.add(expr, self.start(first), self.end(last))
    }

    fn start(&self, node: NodeId) -> usize {
        self.nodes.range(node).start
    }

    fn end(&self, node: NodeId) -> usize {
        self.nodes.range(node).end
    }

    fn with_end(&self, node: Node) -> Part<NodeId> {
        node.map(|node| (node, self.end(node)))
    }

    /// Any number of items with commas between.
    fn items<T>(&mut self, at: usize, closer: &str, item: impl Fn(&mut Self, usize) -> Part<T>) -> (Vec<T>, usize) {
        if self.is_tolerant && self.eat(at, closer).is_some() {
            return (Vec::new(), at);
        }
        self.separated(at, item).unwrap_or((Vec::new(), at))
    }

    /// One item or more. A comma that no item follows is left unread.
    fn separated<T>(&mut self, at: usize, item: impl Fn(&mut Self, usize) -> Part<T>) -> Part<Vec<T>> {
        let (first, mut at) = item(self, at)?;
        let mut items = vec![first];
        while let Some((next, end)) = self.eat(at, ",").and_then(|at| item(self, at)) {
            items.push(next);
            at = end;
        }
        Some((items, at))
    }

    /// Runs a recursive rule within the limit of depth, and at most once an offset when that starts to matter.
    fn nested(&mut self, slot: usize, at: usize, rule: impl FnOnce(&mut Self, usize) -> Node) -> Node {
        let at = self.skip(at);
        if self.depth == DEEPEST {
            self.fail::<()>(at, Wanted::LessNesting);
        }
        if self.is_too_deep() {
            return None;
        }
        self.steps += 1;
        if self.steps == 2 * self.text.len() + 16 {
            self.memo = vec![[None; 2]; self.text.len() + 1];
        }
        if let Some(known) = self.memo.get(at).and_then(|known| known[slot]) {
            return known;
        }
        self.depth += 1;
        let node = rule(self, at);
        self.depth -= 1;
        if let Some(known) = self.memo.get_mut(at) {
            known[slot] = Some(node);
        }
        node
    }

    fn is_too_deep(&self) -> bool {
        self.failure.wanted == Wanted::LessNesting
    }

    fn expect(&mut self, at: usize, text: &'static str) -> End {
        let assumed = |p: &Self| p.is_tolerant.then(|| p.skip(at));
        self.eat(at, text).or_else(|| assumed(self)).or_else(|| self.fail(at, Wanted::Text(text)))
    }

    fn eat(&self, at: usize, text: &str) -> End {
        self.choose(at, &[(text, ())]).map(|((), end)| end)
    }

    fn eat_any(&self, at: usize, texts: &[&str]) -> End {
        let at = self.skip(at);
        texts.iter().find_map(|text| self.eat(at, text))
    }

    /// What the first of the texts that comes next stands for.
    #[inline]
    fn choose<T: Copy>(&self, at: usize, choices: &[(&str, T)]) -> Part<T> {
        let at = self.skip(at);
        let ahead = self.text.as_bytes().get(at..)?;
        let fits = |text: &[u8]| ahead.first() == text.first() && ahead.starts_with(text);
        choices.iter().find(|(text, _)| fits(text.as_bytes())).map(|&(text, meaning)| (meaning, at + text.len()))
    }

    fn fail<T>(&mut self, at: usize, wanted: Wanted) -> Option<T> {
        let (at, old) = (self.skip(at), self.failure);
        if !self.is_too_deep() && (wanted == Wanted::LessNesting || (at, wanted) > (old.at, old.wanted)) {
            self.failure = Failure { at, wanted };
        }
        None
    }

    /// Passes white space and comments, but not a comment that is never closed.
    #[inline]
    fn skip(&self, mut at: usize) -> usize {
        loop {
            at = match self.text.as_bytes().get(at..).unwrap_or_default() {
                [b' ' | b'\t'..=b'\r', ..] => at + 1,
                [b'/', b'/', ..] => run(self.text, at, |c| c != '\n'),
                [b'/', b'*', ..] => match rest(self.text, at + 2).find("*/") {
                    Some(length) => at + length + 4,
                    None if self.is_tolerant => return self.text.len(),
                    None => return at,
                },
                [0x80..=0xff, ..] if rest(self.text, at).starts_with(is_space) => run(self.text, at, is_space),
                _ => return at,
            };
        }
    }
}
