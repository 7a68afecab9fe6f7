//! Character data, entity references, and the characters that XML forbids anywhere.

use memchr::{memchr_iter, memmem};

use super::{Lexer, is_name_start};
use crate::{Fault, MAX_FAULTS, SyntaxError, TextEdit, TextRange, is_xml_char, scan, span};

impl Lexer<'_> {
    /// Reads up to the next markup. A `<` that begins none stays in the text.
    pub(super) fn character_data(&mut self) -> TextRange {
        let start = self.at;
        while self.errors.len() <= MAX_FAULTS {
            self.at += scan::before(self.rest(), *b"<&]");
            self.at += match self.rest() {
                [] => break,
                [b'&', ..] => self.check_entity(self.at),
                [b']', b']', b'>', ..] => self.unescaped(self.at, "]]>", "]]&gt;"),
                [b']', ..] => 1,
                rest if self.at > start && begins_markup(rest) => break,
                // A run of them, such as half a conflict marker, is one fault.
                rest => {
                    self.unescaped(self.at, "<", "&lt;");
                    1 + rest[1..].windows(2).take_while(|pair| pair[0] == b'<' && !begins_markup(pair)).count()
                }
            };
        }
        span(start, self.trimmed(self.at).max(start))
    }

    pub(super) fn check_entities(&mut self, start: usize, end: usize) {
        let known_errors = self.errors.len();
        for length in memchr_iter(b'&', &self.text.as_bytes()[start..end]) {
            if self.errors.len() > known_errors {
                return;
            }
            self.check_entity(start + length);
        }
    }

    /// Checks the reference that starts at the `&`, and returns how much to skip.
    fn check_entity(&mut self, at: usize) -> usize {
        let rest = &self.text[at..];
        if rest.starts_with("&& ") {
            return self.unescaped(at, "&&", "&amp;&amp;");
        }
        let mark = usize::from(rest.starts_with("&#"));
        let name = mark + scan::name(&rest.as_bytes()[1 + mark..]);
        if name == 0 || !rest[1 + name..].starts_with(';') {
            return self.unescaped(at, "&", "&amp;");
        }
        let entity = &rest[..name + 2];
        let is_known = match quick_xml::escape::unescape(entity) {
            Ok(meaning) => meaning.chars().all(is_xml_char),
            // A DOCTYPE may declare it. It is left as it is written.
            Err(_) => self.has_doctype && !entity.starts_with("&#"),
        };
        if !is_known {
            let fault = Fault::UnknownEntity { entity: entity.to_owned() };
            self.errors.push(SyntaxError::new(fault, span(at, at + entity.len())));
        }
        entity.len()
    }

    fn unescaped(&mut self, at: usize, found: &'static str, escaped: &'static str) -> usize {
        let range = span(at, at + found.len());
        let error = SyntaxError::new(Fault::Unescaped { found, escaped }, range);
        self.errors.push(error.repaired_by(format!("Write `{escaped}`"), TextEdit::replace(range, escaped)));
        found.len()
    }
}

fn begins_markup(rest: &[u8]) -> bool {
    matches!(rest, [b'<', next, ..] if is_name_start(*next) || matches!(next, b'/' | b'?' | b'!'))
}

/// The first character that no XML file may hold.
pub(crate) fn illegal_character(text: &str) -> Option<SyntaxError> {
    const CHUNK: usize = 256;
    let is_control = |byte: u8| (byte < b' ') & (byte != b'\t') & (byte != b'\n') & (byte != b'\r');
    // Folding without an early exit lets the compiler test many bytes at once.
    let has_control = |chunk: &[u8]| chunk.iter().fold(false, |found, &byte| found | is_control(byte));
    let bytes = text.as_bytes();
    let from = match bytes.chunks(CHUNK).position(has_control) {
        Some(chunk) => text.floor_char_boundary(chunk * CHUNK),
        // U+FFFE and U+FFFF begin with these bytes.
        None => memmem::find(bytes, b"\xEF\xBF")?,
    };
    let (length, found) = text[from..].char_indices().find(|&(_, character)| !is_xml_char(character))?;
    let range = span(from + length, from + length + found.len_utf8());
    Some(SyntaxError::new(Fault::IllegalCharacter(found), range).repaired_by("Remove it", TextEdit::delete(range)))
}
