//! Which characters XML allows where, and how to write the others.

use quick_xml::escape::partial_escape;

use crate::{Charset, scan};

/// `value`, to stand between two `quote`s. Line breaks and tabs become references, or a reader would see spaces.
pub fn escape_attribute(value: &str, quote: char, charset: Charset) -> String {
    let escaped = partial_escape(value).replace(quote, if quote == '\'' { "&apos;" } else { "&quot;" });
    with_references(&escaped, |character| matches!(character, '\n' | '\r' | '\t') || !charset.holds(character))
}

/// `text`, to stand between two tags.
pub fn escape_text(text: &str, charset: Charset) -> String {
    with_references(&partial_escape(text), |character| character == '\r' || !charset.holds(character))
}

fn with_references(text: &str, needs_reference: impl Fn(char) -> bool) -> String {
    let mut written = String::with_capacity(text.len());
    for character in text.chars() {
        if needs_reference(character) {
            written.push_str(&format!("&#{};", u32::from(character)));
        } else {
            written.push(character);
        }
    }
    written
}

/// Whether XML 1.0 can hold `character` at all, even as a reference.
pub fn is_xml_char(character: char) -> bool {
    matches!(character, '\t' | '\n' | '\r' | ' '..='\u{fffd}' | '\u{10000}'..)
}

/// Whether `name` is an XML name without a colon, as every id must be.
pub fn is_nc_name(name: &str) -> bool {
    name.starts_with(is_name_start) && name[scan::plain_name(name.as_bytes())..].chars().all(is_name_character)
}

fn is_name_character(character: char) -> bool {
    is_name_start(character)
        || matches!(character, '0'..='9' | '-' | '.' | '\u{b7}' | '\u{300}'..='\u{36f}' | '\u{203f}'..='\u{2040}')
}

fn is_name_start(character: char) -> bool {
    matches!(character,
        'a'..='z' | 'A'..='Z' | '_' | '\u{c0}'..='\u{d6}' | '\u{d8}'..='\u{f6}' | '\u{f8}'..='\u{2ff}'
        | '\u{370}'..='\u{37d}' | '\u{37f}'..='\u{1fff}' | '\u{200c}'..='\u{200d}' | '\u{2070}'..='\u{218f}'
        | '\u{2c00}'..='\u{2fef}' | '\u{3001}'..='\u{d7ff}' | '\u{f900}'..='\u{fdcf}' | '\u{fdf0}'..='\u{fffd}'
        | '\u{10000}'..='\u{effff}')
}
