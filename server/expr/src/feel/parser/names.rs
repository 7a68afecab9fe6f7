//! The rules for the several kinds of name. None of them makes a node.

use super::{End, Parser};
use crate::chars::{rest, run, string_end};
use crate::feel::lexer::{is_reserved, word_end};
use crate::tree::Ident;

impl Parser<'_> {
    /// A word, or any text in backticks.
    pub(super) fn name(&self, at: usize) -> Option<Ident> {
        let at = self.skip(at);
        match rest(self.text, at).strip_prefix('`') {
            Some(inner) => {
                inner.find('`').filter(|&length| length > 0).map(|length| Ident::quoted(at..at + length + 2))
            }
            None => self.identifier_end(at).map(|end| Ident::plain(at..end)),
        }
    }

    /// One name of a path.
    pub(super) fn segment(&self, at: usize) -> Option<Ident> {
        self.eat(at, "time offset").map(|end| self.plain(at, end)).or_else(|| self.name(at))
    }

    pub(super) fn path_end(&self, at: usize) -> End {
        let next = |name: &Ident| self.segment(self.eat(name.written().end, ".")?);
        std::iter::successors(self.segment(at), next).last().map(|name| name.written().end)
    }

    /// Two or more words with only spaces between.
    pub(super) fn spaced_name(&self, at: usize) -> Option<Ident> {
        let next = |&at: &usize| self.identifier_end(run(self.text, at, |c| c == ' '));
        // A tolerant run starts here again at each word, which for a page of prose would be quadratic.
        let most = if self.is_tolerant { 8 } else { usize::MAX };
        let ends = std::iter::successors(self.identifier_end(self.skip(at)), next);
        ends.take(most).skip(1).last().map(|end| self.plain(at, end))
    }

    pub(super) fn parameter(&self, at: usize) -> Option<Ident> {
        self.spaced_name(at).or_else(|| self.name(at))
    }

    /// A context's key: a string, a name in backticks, or nearly any characters.
    pub(super) fn key(&self, at: usize) -> Option<Ident> {
        let (start, mut end) = (self.skip(at), None);
        loop {
            let next = self.skip(end.unwrap_or(start));
            let ahead = rest(self.text, next);
            match ahead.chars().next() {
                Some(c) if !"\"{}:,[]`".contains(c) && !ahead.starts_with("/*") => end = Some(next + c.len_utf8()),
                _ => break,
            }
        }
        let string = || self.eat(start, "\"").and_then(|_| string_end(self.text, start));
        (end.map(|end| Ident::plain(start..end)).or_else(|| self.name(start)))
            .or_else(|| string().map(|end| Ident::quoted(start..end)))
    }

    pub(super) fn plain(&self, at: usize, end: usize) -> Ident {
        Ident::plain(self.skip(at)..end)
    }

    fn identifier_end(&self, at: usize) -> End {
        word_end(self.text, at).filter(|&end| !is_reserved(&self.text[at..end]))
    }
}
