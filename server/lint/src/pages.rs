//! The rules' documentation, as Markdown.

#[cfg(test)]
mod published;

use itertools::Itertools;

use crate::{Level, Rule};

impl Rule {
    /// What the rule finds, in one line.
    pub fn summary(&self) -> String {
        self.text().lines().take_while(|line| !line.is_empty()).join(" ")
    }

    /// Its code as a heading of `depth`, its default, its explanation and its examples.
    pub fn page(&self, depth: usize) -> String {
        self.description(depth) + &self.examples()
    }

    fn description(&self, depth: usize) -> String {
        let mut page = format!("{} {}\n\n{}\n\nDefault: {}.", "#".repeat(depth), self.code, self.text(), self.level);
        if !self.supersedes.is_empty() {
            let codes = self.supersedes.iter().map(|code| format!("`{code}`")).join(", ");
            page += &format!(" Where both apply, it speaks in place of {codes}.");
        }
        page + "\n"
    }

    fn examples(&self) -> String {
        let snippets = self.example.iter().flat_map(|example| [("Wrong", example.wrong), ("Right", example.right)]);
        let language = |snippet: &str| if snippet.starts_with('{') { "json" } else { "xml" };
        snippets.map(|(title, code)| format!("\n{title}:\n\n```{}\n{}\n```\n", language(code), code.trim())).collect()
    }

    /// The explanation without the space that begins each line of a doc comment.
    fn text(&self) -> String {
        self.explanation.lines().map(|line| line.strip_prefix(' ').unwrap_or(line)).join("\n")
    }
}

impl std::fmt::Display for Level {
    fn fmt(&self, f: &mut std::fmt::Formatter<'_>) -> std::fmt::Result {
        f.pad(match self {
            Self::Refused => "error, blocks deployment",
            Self::Error => "error",
            Self::Warning => "warning",
            Self::Info => "info",
            Self::Hint => "hint",
            Self::Off => "off",
        })
    }
}
