//! Where FEEL, JUEL and timers stand in a file, and which variables the process sets for them.

use std::ops::Range;

use bpmn_expr::timer::{self, Dialect, Form};
use bpmn_expr::{Token, TokenKind, feel, juel};
use bpmn_model::{Attribute, Element, Engine, Kind, Model, Namespace, TextRange, TextSize, Value};

use crate::cursor::{Cursor, Part};

#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub(crate) enum Language {
    Feel,
    Juel,
}

#[derive(Clone, Copy)]
pub(crate) struct Expression<'m> {
    pub(crate) language: Language,
    pub(crate) value: Value<'m>,
    /// Where it begins in the value: after FEEL's `=`.
    start: usize,
}

impl<'m> Expression<'m> {
    pub(crate) fn all_in(element: Element<'m>, engine: Option<Engine>) -> impl Iterator<Item = Self> {
        let attributes =
            element.attributes().filter_map(move |attribute| Self::in_attribute(element, attribute, engine));
        attributes.chain(Self::in_text(element, engine))
    }

    pub(crate) fn under(cursor: Cursor<'m>, engine: Option<Engine>) -> Option<Self> {
        match cursor.part {
            Part::AttributeValue(attribute) => Self::in_attribute(cursor.element, attribute, engine),
            Part::Content => Self::in_text(cursor.element, engine),
            _ => None,
        }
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

    fn in_attribute(element: Element<'m>, attribute: Attribute<'m>, engine: Option<Engine>) -> Option<Self> {
        let vendor = match (element.kind(), attribute.name()) {
            (Kind::ZeebeHeader | Kind::ZeebeProperty | Kind::CamundaProperty, _)
            | (Kind::CamundaField, "stringValue") => return None,
            (Kind::Message | Kind::Signal, "name") | (_, "errorCode" | "escalationCode" | "calledElement") => {
                return Self::for_engine(attribute.value(), engine);
            }
            _ if attribute.namespace() == Namespace::None => element.namespace(),
            _ => attribute.namespace(),
        };
        match vendor.vocabulary() {
            Namespace::Zeebe => Self::feel(attribute.value()),
            Namespace::Camunda | Namespace::Flowable => Self::juel(attribute.value()),
            _ => None,
        }
    }

    fn in_text(element: Element<'m>, engine: Option<Engine>) -> Option<Self> {
        let value = element.text();
        let language = element.value("language").or(element.value("scriptFormat"));
        match element.kind() {
            _ if language.is_some_and(|language| language.eq_ignore_ascii_case("feel"))
                && !value.trimmed().starts_with('=') =>
            {
                Some(Self { language: Language::Feel, value, start: 0 })
            }
            // In a script, `${…}` is the script's own.
            kind if kind.is(Kind::Expression) && language.is_some() => Self::feel(value),
            kind if kind.is(Kind::Expression) => Self::for_engine(value, engine),
            Kind::CamundaScript | Kind::CamundaString => None,
            kind if kind.namespace() == Namespace::Camunda => Self::juel(value),
            _ => None,
        }
    }

    fn for_engine(value: Value<'m>, engine: Option<Engine>) -> Option<Self> {
        let feel = Self::feel(value).filter(|_| engine != Some(Engine::Camunda7));
        feel.or_else(|| Self::juel(value).filter(|_| engine != Some(Engine::Camunda8)))
    }

    fn feel(value: Value<'m>) -> Option<Self> {
        let body = value.as_str().trim_ascii_start().strip_prefix('=')?;
        Some(Self { language: Language::Feel, value, start: value.as_str().len() - body.len() })
    }

    fn juel(value: Value<'m>) -> Option<Self> {
        let has_part = value.as_str().contains("${") || value.as_str().contains("#{");
        has_part.then_some(Self { language: Language::Juel, value, start: 0 })
    }
}

/// A timer's fixed value in plain words, such as "3 times, every 10 minutes".
pub(crate) fn timer_words(element: Element<'_>, engine: Option<Engine>) -> Option<String> {
    words_for(element.kind(), element.text().trimmed(), engine)
}

/// What `value` would mean as the text of a timer element of this kind.
pub(crate) fn words_for(kind: Kind, value: &str, engine: Option<Engine>) -> Option<String> {
    let form = match kind {
        Kind::TimeDate => Form::Date,
        Kind::TimeDuration => Form::Duration,
        Kind::TimeCycle | Kind::CamundaFailedJobRetryTimeCycle => Form::Cycle,
        _ => return None,
    };
    let dialect = if engine == Some(Engine::Camunda8) { Dialect::Camunda8 } else { Dialect::Camunda7 };
    timer::parse(value, form, dialect).ok().map(|timer| timer.to_string())
}

/// A place where the model sets a variable.
#[derive(Clone, Copy)]
pub(crate) struct Variable<'m> {
    pub(crate) name: &'m str,
    pub(crate) range: TextRange,
    /// The node that sets it.
    pub(crate) setter: Element<'m>,
    /// Whether only the setter, and what is inside it, can read it.
    pub(crate) is_local: bool,
}

/// The variables that an expression in `reader` may find set, in document order.
pub(crate) fn variables_for(reader: Element<'_>) -> Vec<Variable<'_>> {
    let model: &Model = reader.model();
    // A message's correlation key is read in whichever process waits for it.
    let scope = reader.process().or(model.root());
    let all = scope.into_iter().flat_map(Element::descendants).flat_map(variables_set_by);
    all.filter(|variable| !variable.is_local || variable.setter == reader || variable.setter.contains(reader)).collect()
}

fn variables_set_by(element: Element<'_>) -> impl Iterator<Item = Variable<'_>> {
    use Kind::*;
    element.attributes().filter_map(move |attribute| {
        let is_local = match (element.kind(), attribute.local_name()) {
            (ZeebeInput, "target") | (CamundaInputParameter, "name") | (_, "inputElement" | "elementVariable") => true,
            (ZeebeOutput | CamundaOut, "target") | (CamundaOutputParameter, "name") => false,
            (CamundaFormField | CamundaFormProperty, "id") => false,
            (_, "resultVariable" | "resultVariableName" | "outputCollection" | "initiator") => false,
            (_, "errorCodeVariable" | "errorMessageVariable" | "escalationCodeVariable") => false,
            _ => return None,
        };
        // A target such as `order.total` sets a part of `order`.
        let name = attribute.value().trimmed().split('.').next().filter(|name| !name.is_empty())?;
        let setter = std::iter::once(element).chain(element.ancestors()).find(|around| around.is(FlowNode))?;
        Some(Variable { name, range: attribute.value().range_of(name), setter, is_local })
    })
}
