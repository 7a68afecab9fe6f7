//! Recognises FEEL, and builds nothing.
//!
//! The engine's grammar is an ordered choice over characters, not tokens: the first alternative that fits wins, and a
//! keyword needs no space after it (`x andy` is `x and y`). Only the same method gives the same verdicts. Each rule
//! takes an offset and returns the offset after what it matched.

use super::lexer::{is_reserved, is_space, number_end, word_end};
use crate::chars::{rest, run, string_end};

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

pub(super) fn parse(text: &str) -> Result<(), Failure> {
    let failure = Failure { at: 0, wanted: Wanted::End };
    let mut parser = Parser { text, failure, depth: 0, steps: 0, memo: Vec::new() };
    if let Some(end) = parser.expression(0) {
        if parser.skip(end) == text.len() && parser.failure.wanted != Wanted::LessNesting {
            return Ok(());
        }
        parser.fail(end, Wanted::End);
    }
    Err(parser.failure)
}

type End = Option<usize>;

struct Parser<'t> {
    text: &'t str,
    failure: Failure,
    depth: u32,
    steps: usize,
    /// By offset, the known results of the two rules that all recursion passes through. It stays empty until
    /// backtracking gets costly, so an everyday expression allocates nothing.
    memo: Vec<[Option<End>; 2]>,
}

impl Parser<'_> {
    fn expression(&mut self, at: usize) -> End {
        self.nested(0, at, |p, at| {
            p.conditional(at).or_else(|| p.iteration(at)).or_else(|| p.separated(at, &["or", "and"], Self::test))
        })
    }

    fn conditional(&mut self, at: usize) -> End {
        let at = self.eat(at, "if")?;
        let at = self.expression(at)?;
        let at = self.expect(at, "then")?;
        let at = self.expression(at)?;
        let at = self.expect(at, "else")?;
        self.expression(at)
    }

    fn iteration(&mut self, at: usize) -> End {
        let (at, closer) = match self.eat(at, "for") {
            Some(at) => (at, "return"),
            None => (self.eat_any(at, &["some", "every"])?, "satisfies"),
        };
        let at = self.separated(at, &[","], Self::iterator)?;
        let at = self.expect(at, closer)?;
        self.expression(at)
    }

    fn iterator(&mut self, at: usize) -> End {
        let at = self.name(at).or_else(|| self.fail(at, Wanted::Name))?;
        let at = self.expect(at, "in")?;
        self.span(at).or_else(|| self.value(at))
    }

    fn test(&mut self, at: usize) -> End {
        match self.arithmetic(at) {
            Some(at) => self.comparison(at).or(Some(at)),
            None => self.unary_test(at),
        }
    }

    fn comparison(&mut self, at: usize) -> End {
        if let Some(at) = self.eat_any(at, &["<=", ">=", "<", ">", "!=", "="]) {
            return self.arithmetic(at);
        }
        if let Some(at) = self.eat(at, "between") {
            let at = self.arithmetic(at)?;
            let at = self.expect(at, "and")?;
            return self.arithmetic(at);
        }
        self.type_test(at).or_else(|| {
            let at = self.eat(at, "in")?;
            self.alternatives(at).or_else(|| self.alternative(at))
        })
    }

    fn type_test(&mut self, at: usize) -> End {
        let at = self.eat(at, "instance")?;
        let at = self.expect(at, "of")?;
        let spaced = ["years and months duration", "days and time duration", "date and time", "function"];
        self.eat_any(at, &spaced).or_else(|| self.path(at)).or_else(|| self.fail(at, Wanted::Name))
    }

    fn alternatives(&mut self, at: usize) -> End {
        let at = self.eat(at, "(")?;
        let at = self.separated(at, &[","], Self::alternative)?;
        self.expect(at, ")")
    }

    fn alternative(&mut self, at: usize) -> End {
        self.unary_test(at).or_else(|| self.expression(at))
    }

    fn unary_test(&mut self, at: usize) -> End {
        match self.eat_any(at, &["<=", ">=", "<", ">"]) {
            Some(at) => self.arithmetic(at),
            None => self.range(at),
        }
    }

    fn range(&mut self, at: usize) -> End {
        let (is_reversed, failure) = (self.eat(at, "]").is_some(), self.failure);
        let at = self.eat_any(at, &["(", "[", "]"])?;
        let end = self.span(at);
        if is_reversed && end.is_none() && self.failure.wanted != Wanted::LessNesting {
            // A `]` hardly ever opens a range, so what follows it explains nothing.
            self.failure = failure;
        }
        let at = end?;
        self.eat_any(at, &[")", "["]).or_else(|| self.expect(at, "]"))
    }

    fn span(&mut self, at: usize) -> End {
        let at = self.arithmetic(at)?;
        let at = self.eat(at, "..")?;
        self.arithmetic(at)
    }

    /// Precedence decides nothing about what is valid, so all operators are one level.
    fn arithmetic(&mut self, at: usize) -> End {
        self.separated(at, &["**", "*", "/", "+", "-"], |p, at| p.value(p.eat(at, "-").unwrap_or(at)))
    }

    fn value(&mut self, at: usize) -> End {
        self.nested(1, at, |p, at| {
            let mut at = p.primary(at).or_else(|| p.fail(at, Wanted::Value))?;
            while let Some(next) = p.property(at).or_else(|| p.enclosed(at, "[", "]")) {
                at = next;
            }
            Some(at)
        })
    }

    fn property(&mut self, at: usize) -> End {
        let after = self.eat(at, ".")?;
        self.segment(after).or_else(|| if self.eat(at, "..").is_some() { None } else { self.fail(after, Wanted::Name) })
    }

    fn primary(&mut self, at: usize) -> End {
        match self.text.as_bytes().get(at)? {
            b'"' => self.string(at),
            b'@' => self.string(at + 1),
            b'?' => Some(at + 1),
            b'(' => self.enclosed(at, "(", ")"),
            b'[' => self.items(at + 1, Self::expression, "]"),
            b'{' => self.items(at + 1, Self::entry, "}"),
            b'-' => number_end(self.text, at + 1),
            b'0'..=b'9' | b'.' => number_end(self.text, at),
            _ => (self.call(at).or_else(|| self.path(at)))
                .or_else(|| self.eat_any(at, &["null", "true", "false"]))
                .or_else(|| self.function(at)),
        }
    }

    fn call(&mut self, at: usize) -> End {
        // The engine never comes back on this choice, so it cannot call `order(…)`: that starts with `or`.
        let with_keyword = ["and", "or", "date and time", "years and months duration", "get or else"];
        let at = self.spaced_name(at).or_else(|| self.eat_any(at, &with_keyword)).or_else(|| self.path(at))?;
        let at = self.eat(at, "(")?;
        match self.separated(at, &[","], Self::named_argument) {
            Some(at) => self.expect(at, ")"),
            None => self.items(at, Self::argument, ")"),
        }
    }

    fn named_argument(&mut self, at: usize) -> End {
        let at = self.spaced_name(at).or_else(|| self.name(at))?;
        let at = self.eat(at, ":")?;
        self.argument(at)
    }

    fn argument(&mut self, at: usize) -> End {
        self.range(at).or_else(|| self.expression(at))
    }

    fn entry(&mut self, at: usize) -> End {
        let mut end = None;
        loop {
            let next = self.skip(end.unwrap_or(at));
            let ahead = rest(self.text, next);
            match ahead.chars().next() {
                Some(c) if !"\"{}:,[]`".contains(c) && !ahead.starts_with("/*") => end = Some(next + c.len_utf8()),
                _ => break,
            }
        }
        let at = end.or_else(|| self.name(at)).or_else(|| self.string(at)).or_else(|| self.fail(at, Wanted::Name))?;
        let at = self.expect(at, ":")?;
        self.expression(at)
    }

    fn function(&mut self, at: usize) -> End {
        let at = self.eat(at, "function")?;
        let at = self.expect(at, "(")?;
        let at = self.items(at, |p, at| p.spaced_name(at).or_else(|| p.name(at)), ")")?;
        self.external(at).or_else(|| self.expression(at))
    }

    fn external(&mut self, at: usize) -> End {
        let all = |p: &Self, at, texts: &[&str]| texts.iter().try_fold(at, |at, text| p.eat(at, text));
        let at = all(self, at, &["external", "{", "java", ":", "{", "class", ":"])?;
        let at = all(self, self.string(at)?, &[",", "method signature", ":", "\""])?;
        let at = self.eat(self.name(at)?, "(")?;
        let at = self.items(at, Self::path, ")")?;
        all(self, at, &["\"", "}", "}"])
    }

    fn path(&mut self, at: usize) -> End {
        self.separated(at, &["."], |p, at| p.segment(at))
    }

    fn segment(&self, at: usize) -> End {
        self.eat(at, "time offset").or_else(|| self.name(at))
    }

    fn name(&self, at: usize) -> End {
        let at = self.skip(at);
        match rest(self.text, at).strip_prefix('`') {
            Some(inner) => inner.find('`').filter(|&length| length > 0).map(|length| at + length + 2),
            None => self.identifier(at),
        }
    }

    /// Two or more words with only spaces between.
    fn spaced_name(&self, at: usize) -> End {
        let next = |&at: &usize| self.identifier(run(self.text, at, |c| c == ' '));
        std::iter::successors(self.identifier(self.skip(at)), next).skip(1).last()
    }

    fn identifier(&self, at: usize) -> End {
        word_end(self.text, at).filter(|&end| !is_reserved(&self.text[at..end]))
    }

    fn string(&self, at: usize) -> End {
        string_end(self.text, self.eat(at, "\"")? - 1)
    }

    fn enclosed(&mut self, at: usize, opener: &str, closer: &'static str) -> End {
        let at = self.eat(at, opener)?;
        let at = self.expression(at)?;
        self.expect(at, closer)
    }

    /// Any number of items with commas between, then `closer`.
    fn items(&mut self, at: usize, item: fn(&mut Self, usize) -> End, closer: &'static str) -> End {
        let at = self.separated(at, &[","], item).unwrap_or(at);
        self.expect(at, closer)
    }

    /// One item or more. A separator that no item follows is left unread.
    fn separated(&mut self, at: usize, separators: &[&str], item: impl Fn(&mut Self, usize) -> End) -> End {
        let mut at = item(self, at)?;
        while let Some(next) = self.eat_any(at, separators).and_then(|at| item(self, at)) {
            at = next;
        }
        Some(at)
    }

    /// Runs a recursive rule within the limit of depth, and at most once an offset when that starts to matter.
    fn nested(&mut self, slot: usize, at: usize, rule: impl FnOnce(&mut Self, usize) -> End) -> End {
        let at = self.skip(at);
        if self.depth == DEEPEST {
            self.fail(at, Wanted::LessNesting);
        }
        if self.failure.wanted == Wanted::LessNesting {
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
        let end = rule(self, at);
        self.depth -= 1;
        if let Some(known) = self.memo.get_mut(at) {
            known[slot] = Some(end);
        }
        end
    }

    fn expect(&mut self, at: usize, text: &'static str) -> End {
        self.eat(at, text).or_else(|| self.fail(at, Wanted::Text(text)))
    }

    fn eat(&self, at: usize, text: &str) -> End {
        self.eat_any(at, &[text])
    }

    #[inline]
    fn eat_any(&self, at: usize, texts: &[&str]) -> End {
        let at = self.skip(at);
        let ahead = self.text.as_bytes().get(at..)?;
        let fits = |text: &[u8]| ahead.first() == text.first() && ahead.starts_with(text);
        texts.iter().find(|text| fits(text.as_bytes())).map(|text| at + text.len())
    }

    fn fail(&mut self, at: usize, wanted: Wanted) -> End {
        let (at, old) = (self.skip(at), self.failure);
        if old.wanted != Wanted::LessNesting && (wanted == Wanted::LessNesting || (at, wanted) > (old.at, old.wanted)) {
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
                    None => return at,
                },
                [0x80..=0xff, ..] if rest(self.text, at).starts_with(is_space) => run(self.text, at, is_space),
                _ => return at,
            };
        }
    }
}
