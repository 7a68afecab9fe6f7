//! Finds the code behind a class, bean, topic or job type. It reads source files as text, by the conventions of the
//! engines' client libraries, and neither compiles nor runs anything.

use std::path::Path;

use bpmn_model::{Subject, TextRange};
use bpmn_syntax::{LineIndex, span};

use super::{SharedName, Span};

const JVM: &[&str] = &["java", "kt", "groovy", "scala"];
const OTHER_LANGUAGES: &[&str] = &["js", "mjs", "cjs", "ts", "mts", "py", "go", "cs", "rs", "rb", "php"];

/// What stands shortly before the name where a worker subscribes, in lower case.
const WORKER_SIGNS: &[&str] = &["worker", "subscri", "jobtype", "tasktype", "task_type", "topic", ".task("];
const BEAN_SIGNS: &[&str] = &["@component", "@service", "@named", "@bean", "<bean "];

pub struct CodeQuery {
    subject: Subject,
    name: String,
}

impl CodeQuery {
    /// None if a model stands behind the name.
    pub fn new(name: &SharedName) -> Option<Self> {
        name.subject.is_code().then(|| Self { subject: name.subject, name: name.name.clone() })
    }

    /// Whether the file is worth reading.
    pub fn wants(&self, path: &Path) -> bool {
        let extension = path.extension().and_then(|extension| extension.to_str()).unwrap_or_default();
        match self.subject {
            Subject::File => path.ends_with(&self.name),
            Subject::Class => JVM.contains(&extension),
            Subject::Bean => JVM.contains(&extension) || extension == "xml",
            _ => JVM.contains(&extension) || OTHER_LANGUAGES.contains(&extension),
        }
    }

    /// The places in a file, each with its rank. Of all files' places, only those of the lowest rank are meant.
    pub fn search(&self, text: &str) -> Vec<(u8, Span)> {
        let found = match self.subject {
            Subject::File => vec![(0, TextRange::default())],
            Subject::Class => self.class(text).map(|range| (0, range)).into_iter().collect(),
            Subject::Bean => self.bean(text),
            _ => self.job(text),
        };
        let lines = LineIndex::new(if found.is_empty() { "" } else { text });
        found.into_iter().map(|(rank, range)| (rank, Span::new(range, &lines))).collect()
    }

    /// Whether a place of this rank has only an equal string, which means nothing outside the model's own project.
    pub fn is_guess(&self, rank: u8) -> bool {
        rank > 0 && !matches!(self.subject, Subject::File | Subject::Class | Subject::Bean)
    }

    fn class(&self, text: &str) -> Option<TextRange> {
        let (package, classes) = self.name.rsplit_once('.').unwrap_or(("", &self.name));
        let mut declarations = classes.split('$').map(|class| class_declaration(text, class));
        let innermost = declarations.try_fold(TextRange::default(), |_, declaration| declaration)?;
        let declared = text.lines().find_map(|line| line.trim().strip_prefix("package "));
        (declared.and_then(|rest| rest.split(';').next()).unwrap_or_default().trim() == package).then_some(innermost)
    }

    /// A bean is named by an annotation, else by its factory method or its class.
    fn bean(&self, text: &str) -> Vec<(u8, TextRange)> {
        let named = literals(text, &self.name).filter(|&range| has_sign(line_before(text, range), BEAN_SIGNS));
        let made = functions(text, &self.name)
            .filter(|&range| has_sign(declaration_before(text, range), &["@bean", "@named"]));
        let class = class_declaration(text, &crate::wording::capitalised(self.name.clone()));
        named.map(|range| (0, range)).chain(made.map(|range| (0, range))).chain(class.map(|range| (1, range))).collect()
    }

    /// A worker names its job type, or is an annotated method of that name. Failing that, the name may be a constant.
    fn job(&self, text: &str) -> Vec<(u8, TextRange)> {
        let ranked = |range| match has_sign(declaration_before(text, range), WORKER_SIGNS) {
            true => Some((0, range)),
            false => defines_constant(line_before(text, range)).then_some((1, range)),
        };
        let methods = functions(text, &self.name).filter(|&range| {
            let before = declaration_before(text, range);
            has_sign(before, &["@jobworker"]) && !has_sign(before, &["type=", "type ="])
        });
        literals(text, &self.name).filter_map(ranked).chain(methods.map(|range| (0, range))).collect()
    }
}

/// Each place where `name` stands, with the text before and after it. Lines of comments are left out.
fn places<'t>(text: &'t str, name: &'t str) -> impl Iterator<Item = (&'t str, TextRange, &'t str)> {
    let all =
        text.match_indices(name).map(move |(at, _)| (&text[..at], span(at, at + name.len()), &text[at + name.len()..]));
    all.filter(|&(_, range, _)| {
        !["//", "*", "/*", "# "].iter().any(|mark| line_before(text, range).trim_start().starts_with(mark))
    })
}

fn literals<'t>(text: &'t str, name: &'t str) -> impl Iterator<Item = TextRange> {
    let is_quoted = |before: &str, after: &str| {
        ['"', '\'', '`'].iter().any(|&quote| before.ends_with(quote) && after.starts_with(quote))
    };
    places(text, name).filter(move |(before, _, after)| is_quoted(before, after)).map(|(_, range, _)| range)
}

fn functions<'t>(text: &'t str, name: &'t str) -> impl Iterator<Item = TextRange> {
    places(text, name)
        .filter(|(before, _, after)| before.ends_with(' ') && after.starts_with('('))
        .map(|(_, range, _)| range)
}

fn class_declaration(text: &str, name: &str) -> Option<TextRange> {
    let declares =
        |before: &str| ["class ", "object ", "record ", "enum "].iter().any(|keyword| before.ends_with(keyword));
    let is_whole = |after: &str| !after.starts_with(|next: char| next.is_alphanumeric() || next == '_');
    places(text, name).find(|(before, _, after)| declares(before) && is_whole(after)).map(|(_, range, _)| range)
}

/// Generated code can be one endless line, so this looks back only so far.
fn shortly_before(text: &str, range: TextRange) -> &str {
    let end = usize::from(range.start());
    &text[text.floor_char_boundary(end.saturating_sub(200))..end]
}

fn line_before(text: &str, range: TextRange) -> &str {
    shortly_before(text, range).rsplit('\n').next().unwrap_or_default()
}

/// Back to the end of the statement or the blank line before.
fn declaration_before(text: &str, range: TextRange) -> &str {
    let before = shortly_before(text, range);
    let ends = [";", "}\n", "}\r\n", "\n\n", "\n\r\n"].iter().filter_map(|end| before.rfind(end));
    &before[ends.max().unwrap_or(0)..]
}

/// Whether the line up to a string's opening quote makes that a constant, or a member of an enum.
fn defines_constant(line: &str) -> bool {
    let before = line.trim_end_matches(['"', '\'', '`']).trim_end();
    let Some(declaration) = before.strip_suffix(['=', ':', '(']).filter(|rest| !rest.ends_with(['=', '!'])) else {
        return false;
    };
    let mut words = declaration.split(|c: char| !c.is_alphanumeric() && c != '_').filter(|word| !word.is_empty());
    let is_capitals = |word: &str| word.contains(char::is_uppercase) && !word.contains(char::is_lowercase);
    words.clone().next_back().is_some_and(is_capitals)
        || (before.ends_with('=') && words.any(|word| ["const", "final", "val", "readonly", "static"].contains(&word)))
}

fn has_sign(text: &str, signs: &[&str]) -> bool {
    let lower = text.to_lowercase();
    signs.iter().any(|sign| lower.contains(sign))
}
