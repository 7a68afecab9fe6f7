//! JSON with the place of each key and value, for the files around a process.
//!
//! Whatever is not strict JSON is an error, since the engines and modelers refuse it. The value is still read where
//! the fault is a comment, a comma, a quote, or one half-typed line.

use std::ops::Range;

use jsonc_parser::{CollectOptions, ParseOptions, ast, common::Ranged, errors::ParseError};

use crate::{MAX_FILE_SIZE, TextRange, TextSize, conflict, span};

/// What [`parse`] made of a text.
#[derive(Clone, Debug, PartialEq)]
#[non_exhaustive]
pub struct Parsed {
    /// The value, or as much of it as could be read.
    pub root: Option<Json>,
    /// The first fault.
    pub error: Option<JsonError>,
}

#[derive(Clone, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub struct JsonError {
    pub range: TextRange,
    pub message: String,
}

/// A value and where it is written, with its quotes or brackets.
#[derive(Clone, Debug, PartialEq)]
#[non_exhaustive]
pub struct Json {
    pub range: TextRange,
    pub kind: Kind,
}

#[derive(Clone, Debug, PartialEq)]
pub enum Kind {
    Null,
    Boolean(bool),
    /// As it is spelt, with all its digits.
    Number(String),
    String(Text),
    Array(Vec<Json>),
    /// In the file's order, with any repeated key.
    Object(Vec<(Text, Json)>),
}

/// A key or a string, with its escapes read.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Text {
    meaning: String,
    range: TextRange,
    /// For each escape: where it ends in the meaning, and where it ends within `range`.
    escapes: Vec<(usize, usize)>,
}

pub fn parse(text: &str) -> Parsed {
    let failed = |range, message: &str| Some(JsonError { range, message: message.to_owned() });
    if text.len() > MAX_FILE_SIZE {
        let message = format!("The file is larger than {} MiB", MAX_FILE_SIZE >> 20);
        return Parsed { root: None, error: failed(span(0, 0), &message) };
    }
    match read(text, true) {
        Ok(None) => Parsed { root: None, error: failed(span(0, 0), "Expected a JSON value") },
        Ok(root) => Parsed { root, error: foreign_space(text) },
        Err(error) => {
            let (start, end) = (error.range().start, error.range().end);
            let range = span(text.floor_char_boundary(start), text.ceil_char_boundary(end.clamp(start, text.len())));
            let message = match text[range.start().into()..].starts_with(conflict::OPENER) {
                true => conflict::MESSAGE.to_owned(),
                false => error.kind().to_string(),
            };
            Parsed { root: recover(text), error: failed(range, &message) }
        }
    }
}

fn read(text: &str, strict: bool) -> Result<Option<Json>, ParseError> {
    let options = ParseOptions {
        allow_comments: !strict,
        allow_loose_object_property_names: !strict,
        allow_trailing_commas: !strict,
        allow_missing_commas: !strict,
        allow_single_quoted_strings: !strict,
        allow_hexadecimal_numbers: false,
        allow_unary_plus_numbers: false,
        allow_bare_decimal_point_numbers: false,
        allow_non_finite_numbers: false,
        allow_extended_string_escapes: false,
    };
    let parsed = jsonc_parser::parse_to_ast(text, &CollectOptions::default(), &options)?;
    Ok(parsed.value.map(|value| Json::of(value, text)))
}

/// The parser skips all of Unicode's white space, such as a no-break space that was pasted from a web page. JSON has
/// only four such characters. `text` is otherwise valid.
fn foreign_space(text: &str) -> Option<JsonError> {
    let (mut is_in_string, mut is_escaped) = (false, false);
    let (at, character) = text.char_indices().find(|&(at, character)| {
        is_in_string ^= character == '"' && !is_escaped;
        is_escaped = character == '\\' && !is_escaped;
        let is_bom = at == 0 && character == '\u{feff}';
        !(is_in_string || character.is_ascii_graphic() || crate::is_space(character) || is_bom)
    })?;
    let message = format!("JSON allows the invisible character U+{:04X} only inside a string", u32::from(character));
    Some(JsonError { range: span(at, at + character.len_utf8()), message })
}

/// Reads loosely, and failing that without the line being typed. The parser stops on that line or on the next.
fn recover(text: &str) -> Option<Json> {
    let stopped = match read(text, false) {
        Ok(root) => return root,
        Err(error) => text.floor_char_boundary(error.range().start),
    };
    let line_at = |offset: usize| {
        let start = text[..offset].rfind('\n').map_or(0, |at| at + 1);
        start..text[offset..].find('\n').map_or(text.len(), |at| offset + at)
    };
    let line = line_at(stopped);
    let previous = line_at(text[..line.start].trim_end().len());
    [line, previous].into_iter().find_map(|line| {
        let mut without = text.to_owned();
        without.replace_range(line.clone(), &" ".repeat(line.len()));
        read(&without, false).ok().flatten()
    })
}

impl Json {
    fn of(value: ast::Value<'_>, text: &str) -> Self {
        let range = span(value.start(), value.end());
        let kind = match value {
            ast::Value::NullKeyword(_) => Kind::Null,
            ast::Value::BooleanLit(boolean) => Kind::Boolean(boolean.value),
            ast::Value::NumberLit(number) => Kind::Number(number.value.to_owned()),
            ast::Value::StringLit(string) => Kind::String(Text::quoted(string, text)),
            ast::Value::Array(array) => {
                Kind::Array(array.elements.into_iter().map(|item| Self::of(item, text)).collect())
            }
            ast::Value::Object(object) => {
                let members = object.properties.into_iter();
                Kind::Object(
                    members.map(|member| (Text::key(member.name, text), Self::of(member.value, text))).collect(),
                )
            }
        };
        Self { range, kind }
    }

    /// The value of an object's `key`. The last counts if there are several, as in JavaScript and Java.
    pub fn get(&self, key: &str) -> Option<&Json> {
        self.members().iter().rfind(|(name, _)| name.as_str() == key).map(|(_, value)| value)
    }

    /// An object's keys and values; none for anything else.
    pub fn members(&self) -> &[(Text, Json)] {
        if let Kind::Object(members) = &self.kind { members } else { &[] }
    }

    /// An array's items; none for anything else.
    pub fn items(&self) -> &[Json] {
        if let Kind::Array(items) = &self.kind { items } else { &[] }
    }

    pub fn as_text(&self) -> Option<&Text> {
        if let Kind::String(text) = &self.kind { Some(text) } else { None }
    }

    pub fn as_str(&self) -> Option<&str> {
        self.as_text().map(Text::as_str)
    }

    pub fn as_bool(&self) -> Option<bool> {
        if let Kind::Boolean(value) = self.kind { Some(value) } else { None }
    }

    pub fn as_f64(&self) -> Option<f64> {
        if let Kind::Number(digits) = &self.kind { digits.parse().ok() } else { None }
    }
}

impl Text {
    fn key(name: ast::ObjectPropName<'_>, text: &str) -> Self {
        match name {
            ast::ObjectPropName::String(string) => Self::quoted(string, text),
            ast::ObjectPropName::Word(word) => {
                Self { meaning: word.value.to_owned(), range: span(word.start(), word.end()), escapes: Vec::new() }
            }
        }
    }

    fn quoted(string: ast::StringLit<'_>, text: &str) -> Self {
        let range = span(string.start() + 1, string.end() - 1);
        let (meaning, source) = (string.value.into_owned(), text[range].as_bytes());
        let mut escapes = Vec::new();
        if meaning.len() != source.len() {
            let mut at = 0;
            for (offset, character) in meaning.char_indices() {
                let Some([b'\\', escape, ..]) = source.get(at..) else {
                    at += character.len_utf8();
                    continue;
                };
                at += if *escape == b'u' { r"\u0000".len() * character.len_utf16() } else { 2 };
                escapes.push((offset + character.len_utf8(), at));
            }
        }
        Self { meaning, range, escapes }
    }

    pub fn as_str(&self) -> &str {
        &self.meaning
    }

    /// What stands between the quotes.
    pub fn range(&self) -> TextRange {
        self.range
    }

    /// Where the bytes `inner` of [`Self::as_str`] are written.
    pub fn source_range(&self, inner: Range<usize>) -> TextRange {
        let written = |offset: usize| {
            let passed = self.escapes.partition_point(|&(end, _)| end <= offset);
            let (in_meaning, in_source) = self.escapes[..passed].last().copied().unwrap_or_default();
            in_source + offset - in_meaning
        };
        let start = self.meaning.floor_char_boundary(inner.start);
        let end = self.meaning.ceil_char_boundary(inner.end.clamp(start, self.meaning.len()));
        span(written(start), written(end)) + self.range.start()
    }

    /// The place in [`Self::as_str`] of a cursor in the file, if it is between the quotes.
    pub fn offset_at(&self, cursor: TextSize) -> Option<usize> {
        let offset = usize::from(self.range.contains_inclusive(cursor).then(|| cursor - self.range.start())?);
        let passed = self.escapes.partition_point(|&(_, end)| end <= offset);
        let (in_meaning, in_source) = self.escapes[..passed].last().copied().unwrap_or_default();
        let next_escape_ends = self.escapes.get(passed).map_or(usize::MAX, |&(end, _)| end);
        Some(self.meaning.floor_char_boundary((in_meaning + offset - in_source).min(next_escape_ends - 1)))
    }
}
