//! The kinds of file that a project has, and how each is recognised.

use std::path::Path;

use bpmn_decision::is_dmn;
use bpmn_syntax::Document;

/// What a file is meant to be. Its name tells, so that a half-typed or empty file has a format too.
#[derive(Debug, Clone, Copy, Default, PartialEq, Eq)]
#[non_exhaustive]
pub enum Format {
    #[default]
    Bpmn,
    Dmn,
    /// A Camunda form.
    Form,
    /// One of Camunda's element templates, or a list of them.
    Template,
    /// Test cases, in the JSON format of Camunda Process Test.
    Tests,
}

impl Format {
    /// A name that fits several has the first.
    pub const ALL: &[Self] = &[Self::Bpmn, Self::Dmn, Self::Form, Self::Template, Self::Tests];

    /// Every `.json` file below a folder of this name has templates.
    pub const TEMPLATE_FOLDER: &str = ".camunda/element-templates";

    /// The format that a file of this name may have.
    pub fn of_path(path: &Path) -> Option<Self> {
        let ends_with = |suffix: &&str| path.as_os_str().as_encoded_bytes().ends_with(suffix.as_bytes());
        let is_template =
            || ends_with(&".json") && path.ancestors().any(|folder| folder.ends_with(Self::TEMPLATE_FOLDER));
        let by_name = || Self::ALL.iter().copied().find(|format| format.suffixes().iter().any(ends_with));
        is_template().then_some(Self::Template).or_else(by_name)
    }

    /// The format of a file that the user has named. Without a telling name it is BPMN, unless its root says DMN, or
    /// it is JSON with the key that only templates have.
    pub fn of_file(path: &Path, text: &str) -> Self {
        let is_dmn = || text[..text.floor_char_boundary(4096)].contains("/DMN/") && is_dmn(&Document::parse(text));
        match Self::of_path(path).filter(|format| format.claims(text)) {
            Some(format) => format,
            None if is_dmn() => Self::Dmn,
            None if path.extension().is_some_and(|it| it == "json") && text.contains("\"appliesTo\"") => Self::Template,
            None => Self::Bpmn,
        }
    }

    /// How the names of its files end. Templates are told by their folder.
    pub fn suffixes(self) -> &'static [&'static str] {
        match self {
            Self::Bpmn => &[".bpmn", ".bpmn2", ".bpmn20.xml"],
            Self::Dmn => &[".dmn", ".dmn11.xml"],
            Self::Form => &[".form"],
            Self::Template => &[],
            Self::Tests => &[".json"],
        }
    }

    /// Whether a file with a fitting name is of this format, since other tools use some of the names too. One that is
    /// not has no findings, and is passed over in a folder.
    pub fn claims(self, text: &str) -> bool {
        match self {
            Self::Bpmn | Self::Dmn | Self::Template => true,
            Self::Form => text.trim_start().starts_with('{'),
            Self::Tests => has_top_key(text, "\"testCases\""),
        }
    }

    /// The others are JSON.
    pub fn is_xml(self) -> bool {
        matches!(self, Self::Bpmn | Self::Dmn)
    }
}

/// Whether JSON, even broken, is an object with this key, which is given with its quotes.
fn has_top_key(text: &str, key: &str) -> bool {
    let Some(last) = text.contains(key).then(|| text.rfind(key)).flatten() else { return false };
    let (mut depth, mut is_in_string, mut is_escaped) = (0, false, false);
    let is_key_at = |at: usize| text[at..].strip_prefix(key).is_some_and(|rest| rest.trim_start().starts_with(':'));
    text.bytes().take(last + 1).enumerate().any(|(at, byte)| {
        match byte {
            b'"' if !is_in_string && depth == 1 && is_key_at(at) => return true,
            b'"' if !is_escaped => is_in_string = !is_in_string,
            b'\n' => is_in_string = false,
            b'{' | b'[' if !is_in_string => depth += 1,
            b'}' | b']' if !is_in_string => depth -= 1,
            _ => {}
        }
        is_escaped = byte == b'\\' && !is_escaped;
        false
    })
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn the_name_decides_and_else_the_root() {
        let dmn = bpmn_decision::sample("");
        let files = [("a.dmn", ""), ("a.bpmn", &*dmn), ("-", &dmn), ("a.xml", "<a/>"), ("a.form", "{")];
        let formats = files.map(|(name, text)| Format::of_file(Path::new(name), text));
        assert_eq!(formats, [Format::Dmn, Format::Bpmn, Format::Dmn, Format::Bpmn, Format::Form]);
        assert!(Format::Form.claims(r#"{"components": ["#) && !Format::Form.claims("<form><components/></form>"));
    }

    #[test]
    fn only_json_with_test_cases_at_its_top_is_a_test_file() {
        let ours = [r#"{"testCases": ["#, r#"{"a": "{\"", "b": [{"testCases": 1}], "testCases" : []}"#];
        let others = [r#"{"a": {"testCases": []}}"#, r#"[{"testCases": []}]"#, r#"{"a": "testCases"}"#, "{}"];
        assert!(ours.iter().all(|text| Format::Tests.claims(text)));
        assert!(!others.iter().any(|text| Format::Tests.claims(text)));
    }
}
