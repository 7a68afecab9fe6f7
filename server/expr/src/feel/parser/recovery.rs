//! What a tolerant run does where a strict one fails.

use super::{Node, Parser, Part, Wanted};
use crate::Language;
use crate::chars::{is_name_part, rest};
use crate::feel::lexer::{token, word_end};
use crate::tree::{Expr, Ident, NodeId};

impl Parser<'_> {
    /// Reads on past each closer that closes nothing.
    pub(super) fn whole_text(&mut self, language: Language) -> Node {
        let mut pieces = vec![self.root(0, language)?];
        let mut at = self.end(pieces[0]);
        while let Some((_, end)) = token(self.text, self.skip(at)) {
            let next = if self.is_at_closer(at) { self.expression(end)? } else { self.expression(at)? };
            at = self.end(next).max(end);
            pieces.push(next);
        }
        self.broken(pieces)
    }

    /// An expression, and all that follows it up to a token that an enclosing rule may be waiting for.
    pub(super) fn pieces(&mut self, mut at: usize) -> Node {
        let mut pieces = Vec::new();
        loop {
            let piece = self.one_expression(at)?;
            pieces.push(piece);
            let is_stuck = self.end(piece) <= self.skip(at);
            at = self.skip(self.end(piece));
            if self.is_at_closer(at) {
                return self.broken(pieces);
            }
            if is_stuck {
                at = self.skip(token(self.text, at)?.1);
            }
        }
    }

    /// `if`, `for`, `some` or `every`. A tolerant run never gives a rule up, so it must not start one in `format`.
    pub(super) fn opening_keyword<T: Copy>(&self, at: usize, keywords: &[(&str, T)]) -> Part<T> {
        let goes_on = |end| rest(self.text, end).starts_with(|c| is_name_part(c) || c == '.');
        self.choose(at, keywords).filter(|&(_, end)| !self.is_tolerant || !goes_on(end))
    }

    pub(super) fn absent_name(&mut self, at: usize) -> Option<Ident> {
        if self.is_tolerant { Some(Ident::plain(at..at)) } else { self.fail(at, Wanted::Name) }
    }

    fn is_at_closer(&self, at: usize) -> bool {
        let at = self.skip(at);
        match word_end(self.text, at) {
            Some(end) => matches!(&self.text[at..end], "then" | "else" | "return" | "satisfies"),
            None => matches!(self.text.as_bytes().get(at), None | Some(b',' | b')' | b']' | b'}')),
        }
    }

    fn broken(&mut self, pieces: Vec<NodeId>) -> Node {
        match pieces[..] {
            [first, .., last] => self.add_around(Expr::Broken(pieces.into()), first, last),
            _ => pieces.first().copied(),
        }
    }
}
