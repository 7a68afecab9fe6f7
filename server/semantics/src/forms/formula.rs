//! One piece of FEEL in a form, and what its names mean.
//!
//! A bare name is a variable, even inside a dynamic list. There `this` is the item, `parent` is what `this` is one
//! level up, and `i` lists the indices. Inside a template's `{{#loop}}` a bare name is a field of the item, and only
//! `parent` leads out. So in a loop in a list, `parent.parent.total` and `parent.total` both read the variable `total`.

use std::ops::Range;
use std::sync::Arc;

use bpmn_expr::{Binding, Error, Language, Name, Surroundings, Tree, Type};
use bpmn_model::{TextRange, TextSize};
use bpmn_syntax::json::Text;
use indexmap::IndexMap;

use super::{Form, Mention};

#[rustfmt::skip]
const KEYWORDS: &[&str] = &[
    "and", "or", "if", "then", "else", "for", "in", "return", "some", "every", "satisfies", "between",
];

#[derive(Debug)]
#[non_exhaustive]
pub struct Formula {
    pub tree: Tree,
    /// The string that it stands in, and where in that it begins.
    string: Arc<Text>,
    start: usize,
    /// The type of an item of each dynamic list around it, outermost first.
    items: Arc<[Type]>,
    /// How many loops of its template are around it.
    loops: usize,
}

impl Form {
    pub(super) fn add_formula(&mut self, string: &Arc<Text>, bytes: Range<usize>, items: &Arc<[Type]>, loops: usize) {
        let (tree, error) = parse(&string.as_str()[bytes.clone()]);
        let formula = Formula { tree, string: Arc::clone(string), start: bytes.start, items: Arc::clone(items), loops };
        if let Some(Error { range, message }) = error {
            let range = if range.is_empty() { 0..bytes.len() } else { range };
            self.faults.push((formula.range_of(range), message));
        }
        self.formulas.push(formula);
    }
}

impl Formula {
    /// Where these bytes of its tree are written.
    pub fn range_of(&self, bytes: Range<usize>) -> TextRange {
        self.string.source_range(self.start + bytes.start..self.start + bytes.end)
    }

    /// The byte of its tree at a cursor, if the cursor is in it.
    pub fn byte_at(&self, offset: TextSize) -> Option<usize> {
        self.string.offset_at(offset)?.checked_sub(self.start).filter(|&byte| byte <= self.tree.text().len())
    }

    /// Whether a bare name in it is a variable.
    pub fn sees_variables(&self) -> bool {
        self.loops == 0
    }

    /// The names that the form itself gives here.
    pub fn special_names(&self) -> &'static [&'static str] {
        match self.loops {
            0 if self.items.is_empty() => &["this"],
            0 => &["this", "parent", "i"],
            _ => &["this", "parent"],
        }
    }

    /// Lends what it can know, given the types of the variables.
    pub fn within<T>(&self, variables: &IndexMap<&str, Type>, work: impl FnOnce(&Surroundings<'_>) -> T) -> T {
        let item = |up: usize| match self.items.len().checked_sub(up + 1) {
            Some(level) => self.items[level].clone(),
            None => Type::open(variables.iter().map(|(name, of)| (*name, of.clone()))),
        };
        let variable = |name: &str| match (self.special(name), self.loops) {
            (Some("this"), 0) => Some(item(0)),
            (Some("parent"), 0) => Some(item(1)),
            (Some("parent"), 1) => Some(item(self.items.len())),
            (Some("i"), 0) => Some(Type::list(Type::Number)),
            (None, 0) => variables.get(name).cloned(),
            _ => None,
        };
        work(&Surroundings::new(&variable))
    }

    pub(super) fn reads(&self) -> Vec<Mention<'_>> {
        let names = self.tree.names();
        let mentions = names.free_reads().filter_map(|read| {
            let variable = self.variable_in(&read.path)?;
            // What [`lenient`] has joined is a name with spaces, which no process can use.
            let written = &self.string.as_str()[self.start..][variable.range.clone()];
            let is_sure = read.binding == Binding::Free && self.tree.error().is_none();
            let range = self.range_of(variable.range.clone());
            (written == variable.name && !written.is_empty()).then_some(Mention {
                name: written,
                range,
                is_write: false,
                is_sure,
            })
        });
        mentions.collect()
    }

    /// The name in a path that is a variable, if one is.
    fn variable_in<'p, 't>(&self, path: &'p [Name<'t>]) -> Option<&'p Name<'t>> {
        let is = |name: &Name<'_>, word: &str| name.name.trim_matches('_') == word;
        let (ways_out, path) = path.split_at_checked(self.loops)?;
        ways_out.iter().all(|name| is(name, "parent")).then_some(())?;
        let (first, lists) = (path.first()?, self.items.len());
        match path.iter().take(lists).take_while(|name| is(name, "parent")).count() {
            0 if is(first, "this") => path.get(1).filter(|_| lists == 0),
            0 if is(first, "i") && lists > 0 => None,
            0 => Some(first),
            ups => path.get(ups).filter(|_| ups == lists),
        }
    }

    /// Each has a second spelling, such as `_this_`, for when a variable hides it.
    fn special<'n>(&self, name: &'n str) -> Option<&'n str> {
        Some(name.trim_matches('_')).filter(|name| self.special_names().contains(name))
    }
}

/// The tree, and its fault if the browser's FEEL has one too. That takes more than the engine's does.
fn parse(text: &str) -> (Tree, Option<Error>) {
    let tree = Tree::parse(text, Language::Feel);
    if tree.error().is_none() || text.trim().is_empty() {
        return (tree, None);
    }
    let lenient = lenient(text);
    let second = Tree::parse(&lenient, Language::Feel);
    let Some(error) = second.error().cloned() else { return (second, None) };
    let is_broken = is_surely_broken(&lenient) && Tree::parse(&lenient, Language::UnaryTests).error().is_some();
    (tree, is_broken.then_some(error))
}

/// Whether it has a fault that no FEEL takes: a foreign operator, an open string or bracket, or an early end. The two
/// grammars differ in too many corners for the engine's word to be enough.
fn is_surely_broken(text: &str) -> bool {
    let (mut code, mut rest) = (String::new(), text);
    while let Some(quote) = rest.find('"') {
        code.extend([&rest[..quote], "0"]);
        let Some(length) = string_length(&rest[quote..]) else { return !code.contains("//") && !code.contains("/*") };
        rest = &rest[quote + length..];
    }
    let code = (code + rest).replace("!=", "=");
    let words: Vec<_> = code.split(|next: char| !next.is_alphanumeric() && !"_.".contains(next)).collect();
    let count = |word: &str| words.iter().filter(|&&other| other == word).count();
    let is_unpaired = |pair: &[char; 2]| code.matches(pair[0]).count() != code.matches(pair[1]).count();
    // A range may open with one kind of bracket, and close with another.
    let pairs: &[_] = if code.contains("..") { &[['{', '}']] } else { &[['{', '}'], ['(', ')'], ['[', ']']] };
    let ends_early = code.trim_end().ends_with(['+', '-', '*', '/', '=', '<', '>', ',', '.'])
        || code.split_whitespace().next_back().is_some_and(|last| KEYWORDS.contains(&last));
    let is_foreign = code.contains(['&', '|', '!', '\'', '%', ';', '$', '#']) || code.contains("<>");
    let has_comment = code.contains("//") || code.contains("/*");
    !has_comment && (is_foreign || ends_early || pairs.iter().any(is_unpaired) || count("if") > count("else"))
}

/// A text of the same length, in which `==`, names with spaces or odd letters, and numbers such as `1e3` are respelt.
fn lenient(text: &str) -> String {
    let is_in_word = |character: char| character.is_alphanumeric() || "_?".contains(character) || !character.is_ascii();
    let (mut respelt, mut rest) = (String::with_capacity(text.len()), text);
    // Where the last name ended, if only space has come since.
    let mut name_end = None;
    while let Some(first) = rest.chars().next() {
        let length = match first {
            '"' => string_length(rest).unwrap_or(rest.len()),
            '=' if rest.starts_with("==") => 2,
            _ if is_in_word(first) => rest.find(|next| !is_in_word(next)).unwrap_or(rest.len()),
            _ => 1,
        };
        let piece;
        (piece, rest) = rest.split_at(length);
        let is_word = is_in_word(first) && !KEYWORDS.contains(&piece);
        if let Some(end) = name_end.filter(|_| is_word) {
            respelt.replace_range(end.., &"_".repeat(respelt.len() - end));
        }
        let is_name = is_word && (name_end.is_some() || !first.is_ascii_digit());
        match piece {
            "==" => respelt += "= ",
            _ if is_name => piece.chars().for_each(|letter| match letter.is_alphanumeric() {
                true => respelt.push(letter),
                false => respelt += &"_".repeat(letter.len_utf8()),
            }),
            _ if is_word => respelt += &piece.replace(['e', 'E'], "0"),
            _ => respelt += piece,
        }
        name_end = if is_name { Some(respelt.len()) } else { name_end.filter(|_| first.is_ascii_whitespace()) };
    }
    respelt
}

/// With its quotes. None if it is not closed.
fn string_length(text: &str) -> Option<usize> {
    let mut is_escaped = false;
    let mut closes = |byte: u8| {
        let closes = byte == b'"' && !is_escaped;
        is_escaped = byte == b'\\' && !is_escaped;
        closes
    };
    text.bytes().skip(1).position(&mut closes).map(|at| at + 2)
}
