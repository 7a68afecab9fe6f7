//! How messages name an element, and the bits of English that they share.

use crate::Element;

impl Element<'_> {
    /// How a message names it, on one line: `"Charge card"`, else `` `Task_1` ``, else its tag.
    pub fn mention(self) -> String {
        const LONGEST: usize = 60;
        match (self.label(), self.id()) {
            (Some(label), _) => format!("\"{}\"", one_line(label, LONGEST)),
            (None, Some(id)) => format!("`{id}`"),
            (None, None) => format!("`<{}>`", self.xml().name()),
        }
    }

    /// Its kind and name, to stand inside a sentence: `service task "Charge card"`.
    pub fn described(self) -> String {
        match (self.label().or(self.id()), self.ends()) {
            (Some(_), _) => format!("{} {}", self.kind().words(), self.mention()),
            // Flows that are written by hand often have no id.
            (None, (Some(source), Some(target))) => {
                format!("{} from {} to {}", self.kind().words(), source.mention(), target.mention())
            }
            (None, _) => self.mention(),
        }
    }

    /// Its kind and name, to begin a sentence: `Service task "Charge card"`.
    pub fn title(self) -> String {
        capitalised(self.described())
    }
}

/// `text` on one line, cut after `longest` characters.
pub fn one_line(text: &str, longest: usize) -> String {
    let mut line = String::with_capacity(text.len().min(longest));
    for word in text.split_whitespace() {
        line.extend([if line.is_empty() { "" } else { " " }, word]);
    }
    if line.len() > longest
        && let Some((end, _)) = line.char_indices().nth(longest)
    {
        line.replace_range(end.., "…");
    }
    line
}

/// Whether a character could steer a terminal, begin a line, or turn the text around it. A tab cannot.
pub fn is_unprintable(character: char) -> bool {
    let is_bidi =
        matches!(character, '\u{61c}' | '\u{200e}' | '\u{200f}' | '\u{202a}'..='\u{202e}' | '\u{2066}'..='\u{2069}');
    (character.is_control() && character != '\t') || is_bidi || matches!(character, '\u{2028}' | '\u{2029}')
}

/// `text` on one line, with escapes such as `\n` and `\u{1b}` for what [`is_unprintable`].
pub fn printable(text: &str) -> String {
    // Folding without an early exit lets the compiler test many bytes at once.
    if text.bytes().fold(true, |so_far, byte| so_far & (b' '..=b'~').contains(&byte)) {
        return text.to_owned();
    }
    let mut line = String::with_capacity(text.len());
    for character in text.chars() {
        if is_unprintable(character) { line.extend(character.escape_default()) } else { line.push(character) }
    }
    line
}

pub fn capitalised(mut text: String) -> String {
    text.get_mut(..1).into_iter().for_each(str::make_ascii_uppercase);
    text
}

/// "a user task", "an end event".
pub fn with_article(words: &str) -> String {
    format!("{} {words}", if words.starts_with(['a', 'e', 'i', 'o']) { "an" } else { "a" })
}
