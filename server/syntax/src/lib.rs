//! Error-tolerant, lossless XML.
//!
//! [`Document::parse`] reads any text into a flat arena of elements with source ranges, plus the faults it stepped
//! over. That is all a keystroke pays for. [`Document::tree`] expands it into a rowan tree for the features that need
//! every token. [`json`] reads the JSON files around a process. This crate knows nothing of BPMN.

mod conflict;
mod document;
mod encoding;
mod error;
mod escape;
pub mod json;
mod lexer;
mod line_index;
mod namespaces;
mod parser;
mod scan;
mod text_edit;
mod tree;
mod value;

#[cfg(test)]
mod tests;

pub use document::{Document, ElementId, Leaf, LeafKind, NamespaceId, XmlAttribute, XmlElement};
pub use encoding::{Charset, DecodeError, Decoded, decode};
pub use error::{Fault, Repair, SyntaxError};
pub use escape::{escape_attribute, escape_text, is_nc_name, is_xml_char};
pub use line_index::{ColumnUnit, LineIndex, Position};
pub use rowan::{TextRange, TextSize};
pub use text_edit::{EditLog, TextEdit, apply_edits};
pub use tree::{SyntaxKind, SyntaxNode, Xml};
pub use value::Value;

/// The largest file that is read, in bytes.
pub const MAX_FILE_SIZE: usize = 64 << 20;

/// The deepest nesting that is read. It keeps every recursive walk far from the end of its stack.
pub const MAX_DEPTH: usize = 256;

/// Reading stops after this many faults, which bounds the time spent on recovery.
const MAX_FAULTS: usize = 100;

/// A range from byte offsets, which fit because of [`MAX_FILE_SIZE`].
pub fn span(start: usize, end: usize) -> TextRange {
    TextRange::new(TextSize::new(start as u32), TextSize::new(end as u32))
}

/// Whether XML counts `character` as white space.
pub fn is_space(character: char) -> bool {
    matches!(character, ' ' | '\t' | '\r' | '\n')
}

/// The spaces and tabs before `offset`, if nothing else precedes it on its line.
pub fn indentation(text: &str, offset: TextSize) -> Option<&str> {
    let before = text.get(..offset.into())?;
    let rest = before.trim_end_matches([' ', '\t']);
    (rest.is_empty() || rest.ends_with(['\n', '\r'])).then(|| &before[rest.len()..])
}

/// `range` with the white space before it, which goes with it when it is deleted.
pub fn with_space_before(text: &str, range: TextRange) -> TextRange {
    TextRange::new(TextSize::of(text[TextRange::up_to(range.start())].trim_ascii_end()), range.end())
}

/// The line end for a line that is added to `text`.
pub fn newline_of(text: &str) -> &'static str {
    if text.contains("\r\n") { "\r\n" } else { "\n" }
}
