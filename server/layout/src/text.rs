//! Measures and wraps text with the line breaks of bpmn-js. Widths come from a table, never from
//! system fonts, so that layout, metrics and pictures agree on every machine.

mod widths;

use crate::Size;

/// Line height, in em.
pub const LINE_HEIGHT: f64 = 1.2;
/// How far the first baseline lies below the top of a block, in lines.
pub const FIRST_BASELINE: f64 = 0.75;

/// An outside label wraps at this width, unless its bounds are wider.
pub(crate) const LABEL_WIDTH: f64 = 90.0;

const SOFT_HYPHEN: char = '\u{ad}';
const UNITS_PER_EM: f64 = 2048.0;
const UNKNOWN_ADVANCE: u16 = 1139;

#[derive(Debug, Clone, PartialEq)]
pub struct Line {
    pub text: String,
    pub width: f64,
}

/// Wrapped text.
#[derive(Debug, Clone, PartialEq)]
pub struct Block {
    pub lines: Vec<Line>,
    pub font_size: f64,
}

impl Block {
    pub fn line_height(&self) -> f64 {
        self.font_size * LINE_HEIGHT
    }

    /// Whether a word of `text`, which this block was wrapped from, had to be cut.
    pub(crate) fn cuts_a_word(&self, text: &str) -> bool {
        let words = |text: &str| {
            text.split(|c: char| c.is_whitespace() || c == '-' || c == SOFT_HYPHEN)
                .filter(|word| !word.is_empty())
                .count()
        };
        self.lines.iter().map(|line| words(&line.text)).sum::<usize>() > words(text)
    }

    pub fn size(&self) -> Size {
        let width = self.lines.iter().map(|line| line.width).fold(0.0, f64::max);
        Size::new(width, self.lines.len() as f64 * self.line_height())
    }
}

/// Breaks `text` into lines of at most `max_width` where bpmn-js does, keeping its own line breaks. Layout sizes
/// shapes and labels by this, so that they also hold their text in a modeler.
pub fn wrap(text: &str, font_size: f64, max_width: f64) -> Block {
    wrap_sparing(text, font_size, max_width, 0.0)
}

/// [`wrap`] for showing text. It cuts no word that fits `max_width` or the default width of a label, so such a word
/// may stick out of a narrow box.
pub fn wrap_whole_words(text: &str, font_size: f64, max_width: f64) -> Block {
    wrap_sparing(text, font_size, max_width, max_width.max(LABEL_WIDTH))
}

/// Cuts only words that are wider than `widest_word`.
fn wrap_sparing(text: &str, font_size: f64, max_width: f64, widest_word: f64) -> Block {
    let mut lines = Vec::new();
    for paragraph in text.split('\n') {
        let mut rest = paragraph.trim_end_matches('\r').trim_end_matches(SOFT_HYPHEN);
        loop {
            let (line, taken) = first_line(rest, font_size, max_width, widest_word);
            lines.push(line);
            rest = rest[taken..].trim();
            if rest.is_empty() {
                break;
            }
        }
    }
    Block { lines, font_size }
}

/// The width of one line, without its trailing spaces.
pub fn width(text: &str, font_size: f64) -> f64 {
    text.trim_end().chars().map(|c| f64::from(advance(c))).sum::<f64>() * font_size / UNITS_PER_EM
}

fn advance(c: char) -> u16 {
    match c {
        SOFT_HYPHEN | '\u{300}'..='\u{36f}' | '\u{200b}'..='\u{200f}' | '\u{fe00}'..='\u{fe0f}' => 0,
        '\t' => advance(' '),
        // East Asian scripts are one em wide in every font that stands in for Arial.
        '\u{2e80}'..='\u{9fff}' | '\u{ac00}'..='\u{d7a3}' | '\u{ff01}'..='\u{ff60}' => 2048,
        _ => widths::RUNS
            .iter()
            .find_map(|(first, widths)| widths.get(u32::from(c).checked_sub(*first)? as usize).copied())
            .unwrap_or(UNKNOWN_ADVANCE),
    }
}

/// The line that `text` starts with, and how many bytes it takes.
fn first_line(text: &str, font_size: f64, max_width: f64, widest_word: f64) -> (Line, usize) {
    // No line holds more characters than this, and looking further would make long texts quadratic.
    let horizon = (max_width.clamp(0.0, 1e6) as usize).saturating_add(400);
    let mut line = &text[..byte_offset(text, horizon)];
    let mut hyphenated = false;
    loop {
        let measured = width(line, font_size) + if hyphenated { width("-", font_size) } else { 0.0 };
        let count = line.chars().count();
        let word = first_word(line);
        let is_spared = widest_word > 0.0 && width(word, font_size) <= widest_word;
        if measured <= max_width || count < 2 || (is_spared && word == line) {
            let mut text = line.trim_end().replace(SOFT_HYPHEN, "");
            text.extend(hyphenated.then_some('-'));
            return (Line { text, width: measured }, line.len());
        }
        let room = (count as f64 * max_width / measured).max(1.0);
        let end = match break_before(line, room) {
            0 if is_spared => word.len(),
            0 => byte_offset(line, ((room - 1.0).round() as usize).clamp(1, count - 1)),
            end => end,
        };
        line = &line[..end];
        hyphenated = line.ends_with(SOFT_HYPHEN);
    }
}

/// The start of `line` up to the first place where it may break.
fn first_word(line: &str) -> &str {
    let mut breaks = line.char_indices().skip(1).filter_map(|(offset, c)| match c {
        '-' | SOFT_HYPHEN => Some(offset + c.len_utf8()),
        _ => c.is_whitespace().then_some(offset),
    });
    &line[..breaks.next().unwrap_or(line.len())]
}

/// The end of the last word or separator that ends before `room` characters, or 0.
fn break_before(line: &str, room: f64) -> usize {
    let mut end = 0;
    for (index, (offset, c)) in line.char_indices().enumerate() {
        let hyphen = c == '-' || c == SOFT_HYPHEN;
        if index as f64 >= room {
            break;
        }
        if ((index + 1) as f64) < room && (hyphen || c.is_whitespace()) {
            end = offset + c.len_utf8();
        } else if c.is_whitespace() {
            // A word may end the line without its space, but not without its hyphen.
            end = offset;
        }
    }
    end
}

fn byte_offset(text: &str, characters: usize) -> usize {
    if text.len() <= characters {
        return text.len();
    }
    text.char_indices().nth(characters).map_or(text.len(), |(offset, _)| offset)
}

#[cfg(test)]
mod tests {
    use super::*;

    fn lines(text: &str, max_width: f64) -> Vec<String> {
        wrap(text, 12.0, max_width).lines.into_iter().map(|line| line.text).collect()
    }

    #[test]
    fn measures_with_the_widths_of_arial() {
        assert_eq!(width("Hi ", 2048.0), 1479.0 + 455.0);
    }

    #[test]
    fn breaks_at_spaces_hyphens_and_line_breaks() {
        assert_eq!(lines("Check the invoice for errors", 86.0), ["Check the", "invoice for", "errors"]);
        assert_eq!(lines("Follow-up-appointment", 86.0), ["Follow-up-", "appointment"]);
        assert_eq!(lines("Rechnungs\u{ad}prüfung", 86.0), ["Rechnungs-", "prüfung"]);
        assert_eq!(lines("a\r\n\nb", 86.0), ["a", "", "b"]);
    }

    #[test]
    fn a_word_that_fits_a_label_is_shown_whole() {
        let shown = |text, width| wrap_whole_words(text, 11.0, width).lines.into_iter().map(|line| line.text);
        assert_eq!(wrap("Application received", 11.0, 54.0).lines[0].text, "Applicatio");
        assert!(shown("Application received", 54.0).eq(["Application", "received"]));
        assert!(shown("Follow-up appointment", 20.0).eq(["Follow-", "up", "appointment"]));
        assert_eq!(shown("Donaudampfschifffahrt", 90.0).count(), 2);
    }

    #[test]
    fn cuts_a_word_that_has_no_break() {
        assert_eq!(lines("Donaudampfschifffahrt", 86.0), ["Donaudampfsc", "hifffahrt"]);
        assert_eq!(lines("äöü", -5.0), ["ä", "ö", "ü"]);
    }
}
