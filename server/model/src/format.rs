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
}

impl Format {
    /// A name that fits several has the first.
    pub const ALL: &[Self] = &[Self::Bpmn, Self::Dmn, Self::Form, Self::Template];

    /// Every `.json` file below a folder of this name has templates.
    pub const TEMPLATE_FOLDER: &str = ".camunda/element-templates";

    /// The format that a file of this name may have.
    pub fn of_path(path: &Path) -> Option<Self> {
        let ends_with = |suffix: &&str| path.as_os_str().as_encoded_bytes().ends_with(suffix.as_bytes());
        let is_template =
            || ends_with(&".json") && path.ancestors().any(|folder| folder.ends_with(Self::TEMPLATE_FOLDER));
        Self::ALL
            .iter()
            .copied()
            .find(|format| format.suffixes().iter().any(ends_with))
            .or_else(|| is_template().then_some(Self::Template))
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
        }
    }

    /// Whether a file with a fitting name is of this format, since other tools use some of the names too. One that is
    /// not has no findings, and is passed over in a folder.
    pub fn claims(self, text: &str) -> bool {
        match self {
            Self::Bpmn | Self::Dmn | Self::Template => true,
            Self::Form => text.trim_start().starts_with('{'),
        }
    }

    /// The others are JSON.
    pub fn is_xml(self) -> bool {
        matches!(self, Self::Bpmn | Self::Dmn)
    }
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
}
