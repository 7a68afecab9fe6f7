//! Expressions and timers as an editor sees them: under the cursor, token by token, and in plain words.

use std::ops::Range;

use bpmn_expr::Language;
use bpmn_expr::timer::{self, Form};
use bpmn_expr::{AtCursor, Token, TokenKind, Tree};
use bpmn_model::{Element, Kind, TextRange, TextSize, Value};
use bpmn_semantics::variables::Place;
use bpmn_semantics::{Phase, Profile, Semantics, Site};

use crate::cursor::{Cursor, Part};

#[rustfmt::skip]
const FEEL_KEYWORDS: &[&str] = &[
    "true", "false", "null", "and", "or", "if", "then", "else", "for", "in", "return", "some", "every", "satisfies",
    "between", "instance of",
];
const JUEL_KEYWORDS: &[&str] = &["true", "false", "null", "and", "or", "not", "empty"];

pub(crate) fn keywords(language: Language) -> &'static [&'static str] {
    if language == Language::Juel { JUEL_KEYWORDS } else { FEEL_KEYWORDS }
}

#[derive(Clone, Copy)]
pub(crate) struct Expression<'m> {
    /// None for a cell of a decision.
    pub(crate) site: Option<Site<'m>>,
    pub(crate) language: Language,
    pub(crate) value: Value<'m>,
    /// Where it begins in the value: after FEEL's `=`.
    start: usize,
}

impl<'m> Expression<'m> {
    pub(crate) fn of(site: Site<'m>) -> Option<Self> {
        let (value, text) = (site.value(), site.expression()?);
        Some(Self {
            site: Some(site),
            language: site.language,
            value,
            start: text.as_ptr().addr() - value.as_str().as_ptr().addr(),
        })
    }

    /// An expression that is the whole of `value`, and is no site.
    pub(crate) fn whole(value: Value<'m>, language: Language) -> Self {
        Self { site: None, language, value, start: 0 }
    }

    pub(crate) fn under(cursor: Cursor<'m>, profile: Profile) -> Option<Self> {
        let attribute = match cursor.part {
            Part::AttributeValue(attribute) => Some(attribute),
            Part::Content => None,
            _ => return None,
        };
        Self::of(Site::at(cursor.element, attribute, profile)?)
    }

    /// Up to the value's end, with any space that is being typed there.
    pub(crate) fn tree(self) -> Tree {
        let text = &self.value.as_str()[self.start..];
        self.site.map_or_else(|| Tree::parse(text, self.language), |site| site.parse(text))
    }

    /// Where the engine evaluates it on the variables of a process.
    pub(crate) fn place(self) -> Option<Place<'m>> {
        Place::all_of(self.site?).first().copied().filter(|place| place.phase != Phase::Elsewhere)
    }

    /// What its [`Self::tree`] has at `offset`.
    pub(crate) fn at_cursor<'t>(
        self,
        tree: &'t Tree,
        offset: TextSize,
        semantics: &Semantics<'m>,
    ) -> Option<AtCursor<'t>> {
        let byte = self.byte_at(offset)?;
        Some(semantics.surroundings_at(self.place(), |surroundings| tree.at_cursor(byte, surroundings)))
    }

    /// Where these bytes of its [`Self::tree`] are written.
    pub(crate) fn range_of(self, bytes: Range<usize>) -> TextRange {
        self.value.range_of(&self.value.as_str()[self.start..][bytes])
    }

    pub(crate) fn byte_at(self, offset: TextSize) -> Option<usize> {
        let mut bytes = 0;
        self.value.for_each_character(|character, range| {
            bytes += if range.end() <= offset { character.len_utf8() } else { 0 }
        });
        bytes.checked_sub(self.start)
    }

    /// The tokens, with ranges in the whole value.
    pub(crate) fn tokens(self) -> Vec<Token> {
        let mut tokens = self.tree().tokens();
        for token in &mut tokens {
            token.range = token.range.start + self.start..token.range.end + self.start;
        }
        tokens
    }

    /// The tokens, each with the place where it is written. One pass serves all of them.
    pub(crate) fn placed_tokens(self) -> Vec<(Token, TextRange)> {
        let mut spellings = Vec::with_capacity(self.value.as_str().len());
        self.value
            .for_each_character(|character, range| spellings.extend(std::iter::repeat_n(range, character.len_utf8())));
        let place =
            |range: &Range<usize>| Some(spellings.get(range.start)?.cover(*spellings.get(range.end.checked_sub(1)?)?));
        self.tokens().into_iter().filter_map(|token| place(&token.range).map(|range| (token, range))).collect()
    }

    /// The name of this kind that `offset` touches, and where it is written.
    pub(crate) fn name_at(self, offset: TextSize, kind: TokenKind) -> Option<(&'m str, TextRange)> {
        let mut tokens = self.placed_tokens().into_iter();
        let (token, range) = tokens.find(|(token, range)| token.kind == kind && range.contains_inclusive(offset))?;
        Some((token.text(self.value.as_str()).trim_matches('`'), range))
    }
}

/// A timer's fixed value in plain words, such as "3 times, every 10 minutes".
pub(crate) fn timer_words(element: Element<'_>, profile: Profile) -> Option<String> {
    words_for(element.kind(), element.text().trimmed(), profile)
}

/// What `value` would mean as the text of a timer element of this kind.
pub(crate) fn words_for(kind: Kind, value: &str, profile: Profile) -> Option<String> {
    let form = match kind {
        Kind::TimeDate => Form::Date,
        Kind::TimeDuration => Form::Duration,
        _ if kind == Kind::TimeCycle || kind.is(Kind::RetryCycle) => Form::Cycle,
        _ => return None,
    };
    let engine = profile.nearest_engine();
    timer::parse(&engine.timer_text(value, form).ok()?, form, engine.timers).ok().map(|timer| timer.to_string())
}
