//! What can be wrong with XML, in words that say what to do.

use std::fmt;

use crate::{MAX_DEPTH, MAX_FAULTS, MAX_FILE_SIZE, TextEdit, TextRange};

/// One fault that the parser stepped over.
#[derive(Debug, Clone, PartialEq, Eq)]
pub struct SyntaxError {
    pub fault: Fault,
    pub range: TextRange,
    /// The change that makes the text say what the parser took it to mean.
    pub repair: Option<Repair>,
}

#[derive(Debug, Clone, PartialEq, Eq)]
pub struct Repair {
    pub title: String,
    pub edit: TextEdit,
}

impl SyntaxError {
    pub(crate) fn new(fault: Fault, range: TextRange) -> Self {
        Self { fault, range, repair: None }
    }

    pub(crate) fn repaired_by(self, title: impl Into<String>, edit: TextEdit) -> Self {
        Self { repair: Some(Repair { title: title.into(), edit }), ..self }
    }
}

#[derive(Debug, Clone, PartialEq, Eq)]
#[non_exhaustive]
pub enum Fault {
    NoRoot,
    SecondRoot,
    TextOutsideRoot,
    UnfinishedTag { name: String },
    UnexpectedInTag(char),
    MissingSpace,
    MissingValue { attribute: String },
    UnquotedValue { attribute: String },
    LostQuote { attribute: String },
    DuplicateAttribute { attribute: String },
    Unescaped { found: &'static str, escaped: &'static str },
    UnknownEntity { entity: String },
    IllegalCharacter(char),
    Unterminated { what: &'static str, terminator: &'static str },
    DashesInComment,
    BadDeclaration,
    Misplaced { what: &'static str, place: &'static str },
    UnclosedElement { name: String },
    WrongEndTag { found: String, expected: String, start_tag: TextRange },
    StrayEndTag { name: String },
    BadName { name: String },
    UnboundPrefix { prefix: String },
    MergeConflict { whole: TextRange, ours: TextRange, theirs: TextRange },
    TooLarge,
    TooDeep,
    TooManyFaults,
}

impl Fault {
    /// Whether the text is past a stated limit, so that some of it was not read.
    pub fn is_limit(&self) -> bool {
        matches!(self, Self::TooLarge | Self::TooDeep | Self::TooManyFaults)
    }
}

impl fmt::Display for Fault {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        match self {
            Self::NoRoot => write!(f, "The file has no XML element"),
            Self::SecondRoot => write!(f, "An XML file has one root element; move this one inside it"),
            Self::TextOutsideRoot => write!(f, "Text cannot stand outside the root element"),
            Self::UnfinishedTag { name } => write!(f, "The tag `{name}` is not finished: add `>`"),
            Self::UnexpectedInTag(found) => write!(f, "Unexpected `{}` in a tag", found.escape_debug()),
            Self::MissingSpace => write!(f, "Attributes need a space between them"),
            Self::MissingValue { attribute } => write!(f, "`{attribute}` has no value: write `{attribute}=\"…\"`"),
            Self::UnquotedValue { attribute } => write!(f, "The value of `{attribute}` needs quotes around it"),
            Self::LostQuote { attribute } => write!(f, "The value of `{attribute}` has no closing quote"),
            Self::DuplicateAttribute { attribute } => write!(f, "`{attribute}` is set twice on this element"),
            Self::Unescaped { found, escaped } => write!(f, "`{found}` must be written as `{escaped}` here"),
            Self::UnknownEntity { entity } => write!(f, "XML does not know `{entity}`: write the character itself"),
            Self::IllegalCharacter('\0') => write!(f, "XML cannot hold a NUL character; is this a text file?"),
            Self::IllegalCharacter(found) => write!(f, "XML cannot hold the character U+{:04X}", u32::from(*found)),
            Self::Unterminated { what, terminator } => write!(f, "This {what} never ends: add `{terminator}`"),
            Self::DashesInComment => write!(f, "A comment cannot contain `--`"),
            Self::BadDeclaration => write!(f, "Write the declaration as `<?xml version=\"1.0\" encoding=\"UTF-8\"?>`"),
            Self::Misplaced { what, place } => write!(f, "{what} must stand {place}"),
            Self::UnclosedElement { name } => write!(f, "`<{name}>` is never closed: add `</{name}>`"),
            Self::WrongEndTag { found, expected, .. } => write!(f, "Expected `</{expected}>`, found `</{found}>`"),
            Self::StrayEndTag { name } => write!(f, "`</{name}>` closes nothing"),
            Self::BadName { name } => write!(f, "`{name}` is not a valid XML name"),
            Self::UnboundPrefix { prefix } => {
                write!(f, "The prefix `{prefix}` is not declared: add `xmlns:{prefix}` to the root element")
            }
            Self::MergeConflict { .. } => f.write_str(crate::conflict::MESSAGE),
            Self::TooLarge => write!(f, "The file is larger than the limit of {} MB", MAX_FILE_SIZE >> 20),
            Self::TooDeep => write!(f, "Elements are nested deeper than the limit of {MAX_DEPTH} levels"),
            Self::TooManyFaults => write!(f, "Reading stopped here, after {MAX_FAULTS} syntax errors"),
        }
    }
}
