//! Expressions and timers as an editor sees them: under the cursor, token by token, and in plain words.

use std::ops::Range;

use bpmn_expr::Language;
use bpmn_expr::timer::{self, Form};
use bpmn_expr::{Token, TokenKind, feel, juel};
use bpmn_model::{Element, Kind, TextRange, TextSize, Value};
use bpmn_semantics::{Profile, Site};

use crate::cursor::{Cursor, Part};

#[derive(Clone, Copy)]
pub(crate) struct Expression<'m> {
    pub(crate) language: Language,
    pub(crate) value: Value<'m>,
    /// Where it begins in the value: after FEEL's `=`.
    start: usize,
}

impl<'m> Expression<'m> {
    pub(crate) fn of(site: Site<'m>) -> Option<Self> {
        let (value, text) = (site.value(), site.expression()?);
        Some(Self { language: site.language, value, start: text.as_ptr().addr() - value.as_str().as_ptr().addr() })
    }

    pub(crate) fn under(cursor: Cursor<'m>, profile: Profile) -> Option<Self> {
        let attribute = match cursor.part {
            Part::AttributeValue(attribute) => Some(attribute),
            Part::Content => None,
            _ => return None,
        };
        Self::of(Site::at(cursor.element, attribute, profile)?)
    }

    /// The tokens, with ranges in the whole value.
    pub(crate) fn tokens(self) -> Vec<Token> {
        let text = &self.value.as_str()[self.start..];
        let mut tokens = if self.language == Language::Feel { feel::tokens(text) } else { juel::tokens(text) };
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
        Kind::TimeCycle | Kind::CamundaFailedJobRetryTimeCycle => Form::Cycle,
        _ => return None,
    };
    timer::parse(value, form, profile.nearest_engine().timers).ok().map(|timer| timer.to_string())
}
