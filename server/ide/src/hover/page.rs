//! Builds the text of a hover. Whatever comes from the user's file passes through here, and stays text.

use itertools::Itertools;

use crate::grid::Grid;
use crate::wording::one_line;

#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub enum Markup {
    Markdown,
    Plain,
}

/// A longer list ends in "and 3 more".
const MOST_ITEMS: usize = 6;
const LONGEST_ITEM: usize = 160;
const LONGEST_CELL: usize = 60;
const LONGEST_PARAGRAPH: usize = 600;

pub(crate) struct Page {
    markup: Markup,
    text: String,
    is_in_list: bool,
}

impl Page {
    pub(crate) fn new(markup: Markup) -> Self {
        Self { markup, text: String::new(), is_in_list: false }
    }

    pub(crate) fn title(&mut self, kind: &str, name: Option<&str>, id: Option<&str>) {
        let id = id.map(|id| if self.markup == Markup::Plain { format!("({})", self.code(id)) } else { self.code(id) });
        let parts = [Some(kind.to_owned()), name.map(|name| self.strong(name)), id];
        self.block(&parts.into_iter().flatten().join(" "), false);
    }

    pub(crate) fn heading(&mut self, text: &str) {
        self.block(&self.strong(text), false);
    }

    /// A paragraph of our own, which may hold Markdown.
    pub(crate) fn own_words(&mut self, markdown: &str) {
        self.block(markdown, false);
    }

    pub(crate) fn paragraph(&mut self, text: &str) {
        self.block(&self.escaped(&one_line(text, LONGEST_PARAGRAPH)), false);
    }

    /// A line of facts, unless there are none.
    pub(crate) fn list(&mut self, heading: &str, items: impl IntoIterator<Item = String>) {
        let mut items = items.into_iter();
        let shown = items.by_ref().take(MOST_ITEMS).map(|item| self.escaped(&one_line(&item, LONGEST_ITEM))).join(", ");
        match items.count() {
            _ if shown.is_empty() => {}
            0 => self.block(&format!("- {heading}: {shown}"), true),
            more => self.block(&format!("- {heading}: {shown} and {more} more"), true),
        }
    }

    pub(crate) fn code_fact(&mut self, heading: &str, code: &str) {
        if !code.trim().is_empty() {
            self.block(&format!("- {heading}: {}", self.code(code)), true);
        }
    }

    pub(crate) fn grid(&mut self, grid: &Grid) {
        // A pipe ends a cell even inside a code span.
        let cell = |text: &str| match one_line(text, LONGEST_CELL) {
            text if text.is_empty() || text.contains('|') => self.escaped(&text),
            text => self.code(&text),
        };
        let table = grid.lines(|text| self.escaped(&one_line(text, LONGEST_CELL)), cell).join("\n");
        self.block(&table, false);
        if grid.left_out > 0 {
            self.own_words(&format!("and {} more", grid.left_out));
        }
    }

    pub(crate) fn finish(self) -> Option<String> {
        Some(self.text).filter(|text| !text.is_empty())
    }

    fn block(&mut self, block: &str, is_list_item: bool) {
        if block.is_empty() {
            return;
        }
        if !self.text.is_empty() {
            self.text += if is_list_item && self.is_in_list { "\n" } else { "\n\n" };
        }
        self.text += block;
        self.is_in_list = is_list_item;
    }

    fn strong(&self, text: &str) -> String {
        let text = self.escaped(&one_line(text, LONGEST_ITEM));
        if self.markup == Markup::Markdown { format!("**{text}**") } else { text }
    }

    /// A code span has no escapes: its fence must be longer than any run of backticks inside.
    fn code(&self, text: &str) -> String {
        let text = one_line(text, LONGEST_ITEM);
        let longest_run = text.split(|character| character != '`').map(str::len).max().unwrap_or_default();
        match (self.markup, "`".repeat(longest_run + 1)) {
            (Markup::Plain, _) => text,
            (_, fence) if longest_run == 0 => format!("{fence}{text}{fence}"),
            (_, fence) => format!("{fence} {text} {fence}"),
        }
    }

    /// Escapes no more than could be markup, as some editors show the backslashes.
    fn escaped(&self, line: &str) -> String {
        if self.markup == Markup::Plain {
            return line.to_owned();
        }
        let mut escaped = String::with_capacity(line.len());
        for (at, character) in line.char_indices() {
            let (before, after) = (&line[..at], &line[at + character.len_utf8()..]);
            let is_markup = match character {
                '\\' | '`' | '*' | '[' | ']' | '<' | '>' | '&' | '~' | '|' | '$' => true,
                '_' => !(before.ends_with(char::is_alphanumeric) && after.starts_with(char::is_alphanumeric)),
                '#' | '-' | '+' => before.is_empty(),
                '.' | ')' => before.bytes().all(|byte| byte.is_ascii_digit()) && after.starts_with(' '),
                _ => false,
            };
            escaped.extend(is_markup.then_some('\\').into_iter().chain([character]));
        }
        escaped
    }
}
