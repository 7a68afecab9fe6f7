//! Java's regular expressions, on an engine that never backtracks. What needs backtracking is refused.

use std::ops::Range;

use regex_lite::{Captures, Regex, RegexBuilder};

use crate::error::quoted;
use crate::evaluation::{Fault, Run};
use crate::value::Value;

pub(crate) struct Pattern {
    regex: Regex,
    /// The steps that searching 16 bytes counts as.
    cost: usize,
    /// Whether a search may read far past the match that it gives.
    may_read_on: bool,
}

impl Pattern {
    /// `flags` may have `s`, `m`, `i` and `x`.
    pub(crate) fn new(run: &mut Run<'_>, pattern: &str, flags: &str) -> Result<Self, Fault> {
        let cost = (1 + pattern.len() / 2) * if pattern.contains('{') { 8 } else { 1 };
        run.spend(8 * cost)?;
        let mut builder = RegexBuilder::new(&translate(pattern));
        builder.crlf(true).size_limit(100_000).case_insensitive(flags.contains('i')).multi_line(flags.contains('m'));
        let regex = builder.dot_matches_new_line(flags.contains('s')).ignore_whitespace(flags.contains('x')).build();
        let regex = regex.map_err(|error| match error.to_string() {
            why if why.contains("not supported") || why.contains("limit") || pattern.contains("(?>") => {
                Fault::Refused(format!("The pattern {} can only be matched by the engine: {why}", quoted(pattern)))
            }
            why => Fault::Null(format!("{} is no valid pattern: {why}", quoted(pattern))),
        })?;
        Ok(Self { regex, cost, may_read_on: pattern.contains(['|', '(']) })
    }

    pub(crate) fn is_found_in(&self, run: &mut Run<'_>, text: &str) -> Result<bool, Fault> {
        run.reserve(text.len().saturating_mul(self.cost))?;
        Ok(self.regex.is_match(text))
    }

    pub(crate) fn extract(&self, run: &mut Run<'_>, text: &str) -> Result<Vec<Value>, Fault> {
        Ok(self.matches(run, text)?.into_iter().map(|(found, _)| text[found].into()).collect())
    }

    /// With the empty parts at the end, but not the one before an empty match at the start.
    pub(crate) fn split(&self, run: &mut Run<'_>, text: &str) -> Result<Vec<Value>, Fault> {
        let (mut parts, mut at) = (Vec::new(), 0);
        for (found, _) in self.matches(run, text)?.into_iter().filter(|(found, _)| found.end > 0) {
            parts.push(text[at..found.start].into());
            at = found.end;
        }
        parts.push(text[at..].into());
        Ok(parts)
    }

    /// Replaces the first `count` matches.
    pub(crate) fn replace(&self, run: &mut Run<'_>, text: &str, with: &str, count: usize) -> Result<Value, Fault> {
        let (mut replaced, mut at) = (String::new(), 0);
        for (found, groups) in self.matches(run, text)?.into_iter().take(count) {
            replaced += &text[at..found.start];
            at = found.end;
            let mut ahead = with;
            while !ahead.is_empty() {
                let invalid = || Fault::Null(format!("The replacement {} names no group of the pattern", quoted(with)));
                let (piece, length) = self.next_piece(ahead, &groups).ok_or_else(invalid)?;
                run.reserve(piece.len())?;
                replaced += piece;
                ahead = &ahead[length..];
            }
        }
        Ok((replaced + &text[at..]).into())
    }

    /// What the start of a replacement stands for, and how long that start is: text, `\x`, `$1` or `${name}`.
    fn next_piece<'a>(&self, ahead: &'a str, groups: &Captures<'a>) -> Option<(&'a str, usize)> {
        if let Some(escaped) = ahead.strip_prefix('\\') {
            let length = escaped.chars().next()?.len_utf8();
            return Some((&escaped[..length], 1 + length));
        }
        let Some(reference) = ahead.strip_prefix('$') else {
            let length = ahead.find(['\\', '$']).unwrap_or(ahead.len());
            return Some((&ahead[..length], length));
        };
        let (group, length) = match reference.strip_prefix('{').and_then(|named| named.split_once('}')) {
            Some((name, _)) => (self.regex.capture_names().position(|it| it == Some(name))?, name.len() + 2),
            // A second digit counts only if there is such a group.
            None => [2, 1].into_iter().find_map(|length| {
                let digits = reference.get(..length).filter(|digits| !digits.starts_with('+'))?;
                digits.parse().ok().filter(|&group| group < groups.len()).map(|group| (group, length))
            })?,
        };
        Some((groups.get(group).map_or("", |found| found.as_str()), 1 + length))
    }

    /// Unlike the library's own iterator, Java also finds an empty match right after another match.
    fn matches<'t>(&self, run: &mut Run<'_>, text: &'t str) -> Result<Vec<(Range<usize>, Captures<'t>)>, Fault> {
        run.reserve(text.len().saturating_mul(self.cost))?;
        let (mut matches, mut at) = (Vec::new(), Some(0));
        while let Some(groups) = at.and_then(|at| self.regex.captures_at(text, at)) {
            let found = groups.get(0).map_or(0..0, |found| found.range());
            run.spend(2 * groups.len() + if self.may_read_on { (text.len() - found.end) / 64 } else { 0 })?;
            let next_character = text[found.end..].chars().next().map(|c| found.end + c.len_utf8());
            at = if found.is_empty() { next_character } else { Some(found.end) };
            matches.push((found, groups));
        }
        Ok(matches)
    }
}

/// Respells the escapes that Java and the library read differently.
fn translate(pattern: &str) -> String {
    const CLASSES: [&str; 10] =
        ["Alpha", "Alnum", "Digit", "Lower", "Upper", "Punct", "Space", "Blank", "XDigit", "ASCII"];
    let (mut translated, mut ahead, mut is_in_class) = (String::new(), pattern, false);
    while let Some((before, after)) = ahead.split_once('\\') {
        is_in_class = before.rfind(['[', ']']).map_or(is_in_class, |at| before[at..].starts_with('['));
        translated += before;
        let class = after.strip_prefix("p{").and_then(|rest| rest.split_once('}'));
        let (escaped, rest) = after.split_at(after.chars().next().map_or(0, char::len_utf8));
        let (piece, rest) = match (escaped, class) {
            (_, Some((name, rest))) if CLASSES.contains(&name) => {
                let class = format!("[:{}:]", name.to_lowercase());
                (if is_in_class { class } else { format!("[{class}]") }, rest)
            }
            ("Q", _) => {
                let (literal, rest) = rest.split_once("\\E").unwrap_or((rest, ""));
                (regex_lite::escape(literal), rest)
            }
            _ if escaped == "<" || escaped == ">" || !escaped.is_ascii() => (escaped.into(), rest),
            _ => (format!("\\{escaped}"), rest),
        };
        translated += &piece;
        ahead = rest;
    }
    translated + ahead
}
