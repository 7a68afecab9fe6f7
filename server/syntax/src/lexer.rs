//! Splits text into tags, comments and character data, and steps over whatever is half typed.
//!
//! It works on bytes and only ever stops at ASCII ones, so each range lies on character boundaries.

mod start_tag;
mod text;

use memchr::{memchr, memchr2, memmem};

use crate::document::AttributeData;
use crate::{Fault, LeafKind, SyntaxError, TextEdit, TextRange, is_space, scan, span};

pub(crate) use text::illegal_character;

#[derive(Debug, Clone, Copy)]
pub(crate) enum Token {
    StartTag(StartTag),
    EndTag(EndTag),
    /// Character data that is not all white space.
    Text(TextRange),
    Leaf(LeafKind, TextRange),
}

#[derive(Debug, Clone, Copy)]
pub(crate) struct StartTag {
    pub(crate) range: TextRange,
    pub(crate) name: TextRange,
    pub(crate) ending: Ending,
    pub(crate) is_broken: bool,
}

#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub(crate) enum Ending {
    Open,
    SelfClosing,
    Missing,
}

#[derive(Debug, Clone, Copy)]
pub(crate) struct EndTag {
    pub(crate) range: TextRange,
    pub(crate) name: TextRange,
}

pub(crate) struct Lexer<'t> {
    text: &'t str,
    at: usize,
    has_doctype: bool,
    /// The attributes of all start tags so far.
    pub(crate) attributes: Vec<AttributeData>,
    pub(crate) errors: Vec<SyntaxError>,
}

impl Iterator for Lexer<'_> {
    type Item = Token;

    fn next(&mut self) -> Option<Token> {
        self.skip_space();
        Some(match self.rest() {
            [] => return None,
            [b'<', first, ..] if is_name_start(*first) => Token::StartTag(self.start_tag()),
            [b'<', b'/', ..] => Token::EndTag(self.end_tag()),
            [b'<', b'?', ..] => self.instruction(),
            rest if rest.starts_with(b"<!--") => self.comment(),
            rest if rest.starts_with(b"<![CDATA[") => self.cdata(),
            rest if rest.starts_with(b"<!DOCTYPE") => self.doctype(),
            _ => Token::Text(self.character_data()),
        })
    }
}

impl<'t> Lexer<'t> {
    pub(crate) fn new(text: &'t str) -> Self {
        let at = if text.starts_with('\u{feff}') { '\u{feff}'.len_utf8() } else { 0 };
        Self { text, at, has_doctype: false, attributes: Vec::new(), errors: Vec::new() }
    }

    /// A lexer that reads on from here without disturbing this one.
    pub(crate) fn lookahead(&self) -> Self {
        Self { attributes: Vec::new(), errors: Vec::new(), ..*self }
    }

    pub(crate) fn offset(&self) -> usize {
        self.at
    }

    pub(crate) fn next_token_start(&mut self) -> usize {
        self.skip_space();
        self.at
    }

    pub(crate) fn advance(&mut self, length: usize) {
        self.at += length;
    }

    fn end_tag(&mut self) -> EndTag {
        let start = self.at;
        self.at += "</".len();
        let name = self.name();
        self.skip_space();
        if self.rest().starts_with(b">") {
            self.at += 1;
            return EndTag { range: span(start, self.at), name };
        }
        self.at = match memchr2(b'<', b'>', self.rest()) {
            Some(length) if self.rest()[length] == b'>' => self.at + length + 1,
            _ => name.end().into(),
        };
        let range = span(start, self.at);
        let written = &self.text[name];
        let error = SyntaxError::new(Fault::UnfinishedTag { name: format!("</{written}") }, range);
        self.errors.push(match written {
            "" => error,
            _ => error.repaired_by("Finish the end tag", TextEdit::replace(range, format!("</{written}>"))),
        });
        EndTag { range, name }
    }

    fn comment(&mut self) -> Token {
        let start = self.at;
        let mut from = start + "<!--".len();
        let mut dashes = None;
        while let Some(at) = self.search(from, "--") {
            if self.text[at..].starts_with("-->") {
                self.errors.extend(dashes.map(|at| SyntaxError::new(Fault::DashesInComment, span(at, at + 2))));
                return self.leaf(LeafKind::Comment, start, at + "-->".len());
            }
            // The next comment begins, so this one lost its end.
            if self.text[..at].ends_with("<!") {
                break;
            }
            dashes.get_or_insert(at);
            from = at + 1;
        }
        self.unterminated(LeafKind::Comment, "<!--", "comment", "-->", "<")
    }

    fn cdata(&mut self) -> Token {
        match self.search(self.at + "<![CDATA[".len(), "]]>") {
            Some(end) => self.leaf(LeafKind::CData, self.at, end + "]]>".len()),
            None => self.unterminated(LeafKind::CData, "<![CDATA[", "CDATA section", "]]>", "</"),
        }
    }

    fn instruction(&mut self) -> Token {
        match self.search(self.at + "<?".len(), "?>") {
            Some(end) => self.leaf(LeafKind::Instruction, self.at, end + "?>".len()),
            None => self.unterminated(LeafKind::Instruction, "<?", "declaration", "?>", "<"),
        }
    }

    /// Finds the end of a DOCTYPE. What it declares is never read.
    fn doctype(&mut self) -> Token {
        self.has_doctype = true;
        let bytes = self.text.as_bytes();
        let (mut at, mut in_subset) = (self.at + 1, false);
        while let Some(&byte) = bytes.get(at) {
            match byte {
                b'>' if !in_subset => return self.leaf(LeafKind::Doctype, self.at, at + 1),
                b'<' if !in_subset => break,
                b'<' if bytes[at..].starts_with(b"<!--") => at = self.search(at, "-->").unwrap_or(bytes.len()),
                b'"' | b'\'' => at = memchr(byte, &bytes[at + 1..]).map_or(bytes.len(), |length| at + 1 + length),
                b'[' | b']' => in_subset = byte == b'[',
                _ => {}
            }
            at += 1;
        }
        self.unterminated(LeafKind::Doctype, "<!DOCTYPE", "DOCTYPE", ">", "<")
    }

    /// Ends a construct that lost its terminator before the next `stop`, so that it cannot swallow the file.
    fn unterminated(
        &mut self,
        kind: LeafKind,
        opener: &str,
        what: &'static str,
        terminator: &'static str,
        stop: &str,
    ) -> Token {
        let (start, body) = (self.at, self.at + opener.len());
        let end = self.trimmed(self.search(body, stop).unwrap_or(self.text.len()));
        let repair = TextEdit::replace(span(end, end), terminator);
        let error = SyntaxError::new(Fault::Unterminated { what, terminator }, span(start, body));
        self.errors.push(error.repaired_by(format!("Add `{terminator}`"), repair));
        self.leaf(kind, start, end)
    }

    fn leaf(&mut self, kind: LeafKind, start: usize, end: usize) -> Token {
        self.at = end;
        Token::Leaf(kind, span(start, end))
    }

    #[inline(always)]
    fn name(&mut self) -> TextRange {
        let start = self.at;
        self.at += scan::name(self.rest());
        span(start, self.at)
    }

    #[inline(always)]
    fn skip_space(&mut self) {
        self.at += scan::space(self.rest());
    }

    fn rest(&self) -> &'t [u8] {
        &self.text.as_bytes()[self.at..]
    }

    fn search(&self, from: usize, needle: &str) -> Option<usize> {
        memmem::find(self.text.as_bytes().get(from..)?, needle.as_bytes()).map(|length| from + length)
    }

    /// `end`, moved back over white space.
    fn trimmed(&self, end: usize) -> usize {
        self.text[..end].trim_end_matches(is_space).len()
    }
}

fn is_name_start(byte: u8) -> bool {
    byte.is_ascii_alphabetic() || byte == b'_' || !byte.is_ascii()
}
