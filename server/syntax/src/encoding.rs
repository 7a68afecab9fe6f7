//! Bytes to text and back, in the encoding that the file's byte order mark or declaration names.

use std::borrow::Cow;
use std::fmt;

use encoding_rs::{Encoding, UTF_8, UTF_16BE, UTF_16LE, WINDOWS_1252};
use quick_xml::encoding::{DetectedEncoding, detect_encoding};
use quick_xml::events::{BytesDecl, Event};

use crate::{Fault, MAX_FILE_SIZE, TextRange, span};

/// How a file is stored.
#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub struct Charset {
    encoding: &'static Encoding,
    has_bom: bool,
    /// The web reads ASCII and Latin-1 as windows-1252, but an engine does not: above this, write a reference.
    highest: char,
}

pub struct Decoded<'b> {
    /// The text without its byte order mark. What could not be decoded is U+FFFD.
    pub text: Cow<'b, str>,
    pub charset: Charset,
    pub error: Option<DecodeError>,
}

#[derive(Debug, Clone, PartialEq, Eq)]
#[non_exhaustive]
pub enum DecodeError {
    /// The text is empty then.
    TooLarge,
    Malformed {
        range: TextRange,
        encoding: &'static str,
    },
}

pub fn decode(bytes: &[u8]) -> Decoded<'_> {
    if bytes.len() > MAX_FILE_SIZE {
        return Decoded { text: Cow::Borrowed(""), charset: Charset::UTF_8, error: Some(DecodeError::TooLarge) };
    }
    let detected = detect_encoding(bytes).filter(|detected| !matches!(detected, DetectedEncoding::AsciiCompatible));
    let bom = detected.as_ref().map_or(0, DetectedEncoding::bom_len);
    let charset = match detected {
        Some(detected) => Charset { encoding: detected.encoding(), has_bom: bom > 0, ..Charset::UTF_8 },
        None => Charset::declared_in(bytes),
    };
    let (text, is_malformed) = charset.encoding.decode_without_bom_handling(&bytes[bom..]);
    let error = is_malformed.then(|| {
        let range = text.match_indices('\u{fffd}').next().map(|(at, found)| span(at, at + found.len()));
        DecodeError::Malformed { range: range.unwrap_or_default(), encoding: charset.encoding.name() }
    });
    Decoded { text, charset, error }
}

impl Charset {
    pub const UTF_8: Self = Self { encoding: &encoding_rs::UTF_8_INIT, has_bom: false, highest: char::MAX };

    /// What the XML declaration at the start of `text` names. As that is legible as ASCII, UTF-16 means UTF-8 here.
    pub fn declared_in(text: &[u8]) -> Self {
        let label = declaration(text).and_then(|found| Some(found.encoding()?.ok()?.to_ascii_lowercase()));
        let Some(label) = label else { return Self::UTF_8 };
        let encoding = Encoding::for_label(label.as_ref()).map_or(UTF_8, Encoding::output_encoding);
        let highest = match label {
            _ if encoding != WINDOWS_1252 || label.ends_with("1252") => char::MAX,
            _ if label.ends_with("ascii") => '\x7f',
            _ => '\u{ff}',
        };
        Self { encoding, has_bom: false, highest }
    }

    pub fn encode(self, text: &str) -> Vec<u8> {
        let text = if self.has_bom { Cow::Owned(format!("\u{feff}{text}")) } else { Cow::Borrowed(text) };
        match self.encoding {
            // encoding_rs reads UTF-16 but does not write it.
            encoding if encoding == UTF_16LE => text.encode_utf16().flat_map(u16::to_le_bytes).collect(),
            encoding if encoding == UTF_16BE => text.encode_utf16().flat_map(u16::to_be_bytes).collect(),
            encoding => encoding.encode(&text).0.into_owned(),
        }
    }

    /// Whether `character` can be stored as itself.
    pub fn holds(self, character: char) -> bool {
        character.is_ascii()
            || (character <= self.highest && !self.encoding.encode(character.encode_utf8(&mut [0; 4])).2)
    }
}

pub(crate) fn is_valid_declaration(text: &str) -> bool {
    declaration(text.as_bytes()).is_some_and(|found| {
        found.version().is_ok_and(|version| version.starts_with("1."))
            && found.encoding().is_none_or(|label| label.is_ok())
            && found.standalone().is_none_or(|answer| answer.is_ok())
    })
}

fn declaration(text: &[u8]) -> Option<BytesDecl<'static>> {
    if !text.starts_with(b"<?xml") {
        return None;
    }
    match quick_xml::Reader::from_reader(text).read_event() {
        Ok(Event::Decl(found)) => Some(found.into_owned()),
        _ => None,
    }
}

impl fmt::Display for DecodeError {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        match self {
            Self::TooLarge => Fault::TooLarge.fmt(f),
            Self::Malformed { encoding, .. } => {
                write!(f, "These bytes are not {encoding}: save the file as {encoding}, or declare its real encoding")
            }
        }
    }
}
