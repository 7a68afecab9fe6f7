//! Character classes. Both engines run on the JVM, so a name is what Java calls an identifier.

use unicode_properties::{GeneralCategory as Category, UnicodeGeneralCategory};

pub(crate) fn is_name_start(c: char) -> bool {
    if c.is_ascii() {
        return c.is_ascii_alphabetic() || c == '_' || c == '$';
    }
    // The engines test UTF-16 units one by one, so no character that takes two is part of a name.
    c.len_utf16() == 1
        && matches!(
            c.general_category(),
            Category::UppercaseLetter
                | Category::LowercaseLetter
                | Category::TitlecaseLetter
                | Category::ModifierLetter
                | Category::OtherLetter
                | Category::LetterNumber
                | Category::CurrencySymbol
                | Category::ConnectorPunctuation
        )
}

pub(crate) fn is_name_part(c: char) -> bool {
    if c.is_ascii() {
        return c.is_ascii_alphanumeric() || matches!(c, '_' | '$' | '\0'..='\x08' | '\x0e'..='\x1b' | '\x7f');
    }
    let joins = matches!(
        c.general_category(),
        Category::DecimalNumber
            | Category::SpacingMark
            | Category::NonspacingMark
            | Category::Format
            | Category::Control
    );
    (joins && c.len_utf16() == 1) || is_name_start(c)
}

/// The text from `at` on.
pub(crate) fn rest(text: &str, at: usize) -> &str {
    text.get(at..).unwrap_or_default()
}

/// Where the run of characters that pass `test` ends, from `at` on.
pub(crate) fn run(text: &str, at: usize, test: impl Fn(char) -> bool) -> usize {
    rest(text, at).find(|c| !test(c)).map_or(text.len().max(at), |length| at + length)
}

pub(crate) fn digits(text: &str, at: usize) -> usize {
    run(text, at, |c| c.is_ascii_digit())
}

/// Where the string that opens at `at` ends, if it is closed. A backslash hides the character after it.
pub(crate) fn string_end(text: &str, at: usize) -> Option<usize> {
    let mut bytes = rest(text, at).bytes().enumerate();
    let (_, quote) = bytes.next()?;
    while let Some((offset, byte)) = bytes.next() {
        if byte == quote {
            return Some(at + offset + 1);
        }
        if byte == b'\\' {
            bytes.next();
        }
    }
    None
}
