//! Names and ids as lists of ASCII words, and the cases that join them.

use bpmn_model::wording::capitalised;

#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub(super) enum Case {
    Pascal,
    Camel,
    Snake,
    PascalSnake,
    Kebab,
}

impl Case {
    /// The case of an id's body. A single word counts as Pascal or camel case.
    pub(super) fn of(body: &str) -> Self {
        match (body.starts_with(|c: char| c.is_ascii_uppercase()), body.contains('_')) {
            (true, true) => Self::PascalSnake,
            (true, false) => Self::Pascal,
            (false, true) => Self::Snake,
            (false, false) if body.contains('-') => Self::Kebab,
            (false, false) => Self::Camel,
        }
    }

    /// A prefix without a separator needs a capital after it.
    pub(super) fn after(self, prefix: &str) -> Self {
        if prefix.ends_with(|c: char| c.is_ascii_alphabetic()) { Self::Pascal } else { self }
    }

    pub(super) fn separator(self) -> &'static str {
        match self {
            Self::Pascal | Self::Camel => "",
            Self::Snake | Self::PascalSnake => "_",
            Self::Kebab => "-",
        }
    }

    pub(super) fn join(self, words: &[String]) -> String {
        let spell = |(index, word): (usize, &String)| match self {
            Self::Snake | Self::Kebab => word.to_ascii_lowercase(),
            Self::Camel if index == 0 => word.to_ascii_lowercase(),
            _ => capitalised(word.clone()),
        };
        words.iter().enumerate().map(spell).collect::<Vec<_>>().join(self.separator())
    }
}

pub(super) fn words_of_name(name: &str) -> Vec<String> {
    // No id uses more of a name than this.
    const ENOUGH: usize = 200;
    let mut ascii = String::new();
    for letter in name.chars().take(ENOUGH) {
        ascii += match letter {
            'ä' => "ae",
            'ö' => "oe",
            'ü' => "ue",
            'Ä' => "Ae",
            'Ö' => "Oe",
            'Ü' => "Ue",
            // An umlaut that is stored as two characters.
            '\u{308}' if ascii.ends_with(['a', 'o', 'u', 'A', 'O', 'U']) => "e",
            '\'' | '’' | '\u{300}'..='\u{36f}' => "",
            _ if letter.is_alphanumeric() => deunicode::deunicode_char(letter).unwrap_or(" "),
            _ => " ",
        };
    }
    ascii.replace('\'', "").split(|c: char| !c.is_ascii_alphanumeric()).flat_map(split_at_capitals).collect()
}

/// Splits `checkPDFInvoice` into `check`, `PDF` and `Invoice`.
fn split_at_capitals(word: &str) -> Vec<String> {
    let (bytes, mut words) = (word.as_bytes(), Vec::<String>::new());
    for (index, letter) in word.char_indices() {
        let follows_capital = index > 0 && bytes[index - 1].is_ascii_uppercase();
        let starts_word = letter.is_ascii_uppercase()
            && (!follows_capital || bytes.get(index + 1).is_some_and(u8::is_ascii_lowercase));
        match words.last_mut() {
            Some(last) if !starts_word => last.push(letter),
            _ => words.push(letter.into()),
        }
    }
    words
}

/// Letters and digits alone, in lower case: what all spellings of a name have in common.
pub(super) fn folded(text: &str) -> String {
    text.chars().filter(char::is_ascii_alphanumeric).map(|letter| letter.to_ascii_lowercase()).collect()
}

pub(super) fn length(words: &[String], case: Case) -> usize {
    words.iter().map(String::len).sum::<usize>() + case.separator().len() * words.len().saturating_sub(1)
}

/// Drops whole words from the end until the rest fits, and cuts only a word that is too long by itself. A number that
/// would be left at the end goes too, as it would read like a counter.
pub(super) fn shorten(words: &mut Vec<String>, case: Case, room: usize) {
    if length(words, case) <= room {
        return;
    }
    let is_number = |word: &String| word.bytes().all(|byte| byte.is_ascii_digit());
    while words.len() > 1 && (length(words, case) > room || words.last().is_some_and(is_number)) {
        words.pop();
    }
    words.iter_mut().for_each(|word| word.truncate(room.max(1)));
}
