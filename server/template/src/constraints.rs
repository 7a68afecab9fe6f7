//! What a property's value must be like.

use bpmn_model::wording::one_line;
use regex_lite::Regex;

use crate::Scalar;

/// A longer value is not matched against a pattern, which would take too long for a keystroke.
const LONGEST_MATCHED: usize = 20_000;

#[derive(Debug, Default)]
pub(crate) struct Constraints {
    pub(crate) not_empty: bool,
    /// In UTF-16 units, as the Modeler counts.
    pub(crate) min_length: Option<usize>,
    pub(crate) max_length: Option<usize>,
    pub(crate) pattern: Option<Pattern>,
}

#[derive(Debug)]
pub(crate) struct Pattern {
    pub(crate) regex: Regex,
    /// What the template says if it does not match.
    pub(crate) message: Option<String>,
}

impl Constraints {
    /// What is wrong with `value`, in words that follow the property's name. An expression can only be empty.
    pub(crate) fn complaint(&self, value: Option<&Scalar>, may_be_feel: bool) -> Option<String> {
        let text = value.map(Scalar::to_string).unwrap_or_default();
        if self.not_empty && text.trim().is_empty() {
            return Some("must not be empty".to_owned());
        }
        if may_be_feel && text.trim_start().starts_with('=') {
            return None;
        }
        let length = value.is_none_or(|value| value.as_str().is_some()).then(|| text.encode_utf16().count());
        if let Some((most, length)) = self.max_length.zip(length).filter(|(most, length)| length > most) {
            return Some(format!("has {length} characters, and may have at most {most}"));
        }
        if let Some((least, length)) = self.min_length.zip(length).filter(|(least, length)| length < least) {
            return Some(format!("has {length} characters, and needs at least {least}"));
        }
        let pattern = self.pattern.as_ref().filter(|it| text.len() <= LONGEST_MATCHED && !it.regex.is_match(&text))?;
        Some(match &pattern.message {
            Some(message) => format!("is not valid: {}", one_line(message.trim_end_matches('.'), 200)),
            None => format!("must match `{}`", one_line(pattern.regex.as_str(), 100)),
        })
    }

    pub(crate) fn limits(&self) -> impl Iterator<Item = String> + use<> {
        let limits = [
            self.min_length.map(|least| format!("at least {least} characters")),
            self.max_length.map(|most| format!("at most {most} characters")),
            self.pattern.as_ref().map(|pattern| format!("matches {}", pattern.regex.as_str())),
        ];
        limits.into_iter().flatten()
    }
}
