//! `check` for people: each finding with its place in the source, then a summary.

use std::borrow::Cow;
use std::io::{self, Write};
use std::ops::Range;

use annotate_snippets::{AnnotationKind, Level, Renderer, Snippet};
use anstream::{AutoStream, ColorChoice};
use bpmn_ide::{Analysis, AppliedFix};
use bpmn_lint::{Finding, Severity};
use bpmn_model::wording::is_unprintable;
use bpmn_syntax::{ColumnUnit, TextRange};
use itertools::Itertools;

use super::printer::{Checked, Printer, Totals};
use super::summary::Summary;
use crate::cli::printable;
use crate::cli::report::count;
use crate::cli::report::without_ci_commands;

/// Nobody reads more findings of one file than this, and each snippet takes time to lay out.
const MOST_IN_A_FILE: usize = 100;

/// More places than this make a finding harder to read, not easier.
const RELATED_SHOWN: usize = 6;

/// A longer line, as in a file without line breaks, is cut down before it is laid out.
const LONGEST_LINE: usize = 4000;

#[derive(Default)]
pub(super) struct Text {
    /// Without one, each finding takes one line.
    snippets: Option<Renderer>,
    summary: Summary,
}

impl Text {
    pub(super) fn with_snippets() -> Self {
        let is_plain = AutoStream::choice(&io::stdout()) == ColorChoice::Never;
        Self { snippets: Some(if is_plain { Renderer::plain() } else { Renderer::styled() }), ..Self::default() }
    }
}

impl Printer for Text {
    type Prepared = (String, Summary);

    /// Infos and hints are many, so they come first and take a line each. What matters then stands near the summary.
    fn prepare(&self, file: Checked<'_>) -> Self::Prepared {
        let path = printable(&file.path.display().to_string());
        let renderer = |finding: &Finding| self.snippets.as_ref().filter(|_| finding.severity <= Severity::Warning);
        let mut text: String = file.fixes.iter().map(|fix| fix_line(&path, fix)).collect();
        let most = if self.snippets.is_some() { MOST_IN_A_FILE } else { usize::MAX };
        let gravest = file.shown().enumerate().sorted_by_key(|(_, finding)| finding.severity).take(most);
        let shown = gravest.sorted_by_key(|&(index, _)| index).map(|(_, finding)| finding).collect_vec();
        text.extend(shown.iter().filter(|it| renderer(it).is_none()).map(|it| finding_line(&path, &file, it)));
        if self.snippets.is_some() && !text.is_empty() {
            text.push('\n');
        }
        text.extend(shown.iter().filter_map(|it| Some(snippet(renderer(it)?, &path, file.analysis, it))));
        if let rest @ 1.. = file.shown().count() - shown.len() {
            text += &format!("{path}: {} not shown; --format short lists all.\n\n", count(rest, "more finding"));
        }
        (text, Summary::of(&file))
    }

    fn write(&mut self, out: &mut dyn Write, (text, summary): Self::Prepared) -> io::Result<()> {
        self.summary += summary;
        out.write_all(text.as_bytes())
    }

    fn end(&mut self, out: &mut dyn Write, totals: &Totals) -> io::Result<()> {
        out.write_all(self.summary.in_words(totals).as_bytes())
    }
}

fn fix_line(path: &str, AppliedFix { code, title, element, .. }: &AppliedFix) -> String {
    let element = element.as_ref().map(|id| format!(" ({id})")).unwrap_or_default();
    as_line(&format!("{path}: fixed[{code}]: {title}{element}"))
}

fn finding_line(path: &str, file: &Checked<'_>, finding: &Finding) -> String {
    let [(line, column), _] = file.ends_of(finding.range);
    let severity = match finding.severity {
        Severity::Error => "error",
        Severity::Warning => "warning",
        Severity::Info => "info",
        Severity::Hint => "hint",
    };
    as_line(&format!("{path}:{line}:{column}: {severity}[{}]: {}", finding.code, finding.message))
}

fn as_line(text: &str) -> String {
    printable(text) + "\n"
}

fn snippet(renderer: &Renderer, path: &str, analysis: &Analysis, finding: &Finding) -> String {
    let level = if finding.severity == Severity::Error { Level::ERROR } else { Level::WARNING };
    let (line, span) = line_of(path, analysis, finding.range);
    let title = level.primary_title(printable(&finding.message)).id(printable(&finding.code));
    let related = finding.related.iter().take(RELATED_SHOWN).map(|related| {
        let (line, span) = line_of(path, analysis, related.range);
        line.annotation(AnnotationKind::Context.span(span).label(printable(&related.message)))
    });
    let fix = finding.fixes.first().map(|fix| {
        Level::HELP.with_name(if fix.is_safe { "fix" } else { "unsafe fix" }).message(printable(&fix.title))
    });
    let group = title.element(line.annotation(AnnotationKind::Primary.span(span))).elements(related).elements(fix);
    // The renderer begins a related place with `:::`, which would have to be escaped like a command for CI.
    let safe = |line: &str| match line.trim_start().starts_with("::: ") {
        true => without_ci_commands(&line.replacen(":::", "-->", 1)),
        false => without_ci_commands(line),
    };
    renderer.render(&[group]).lines().map(safe).join("\n") + "\n\n"
}

/// The line on which `range` starts, and the part of it that `range` covers.
fn line_of<'a>(
    path: &'a str,
    analysis: &'a Analysis,
    range: TextRange,
) -> (Snippet<'a, annotate_snippets::Annotation<'a>>, Range<usize>) {
    let position = analysis.lines().position(range.start(), ColumnUnit::Utf8);
    let line = &analysis.text()[analysis.lines().line(position.line).unwrap_or_default()];
    let column = position.character as usize;
    let from = line.floor_char_boundary(column.saturating_sub(LONGEST_LINE));
    let shown = &line[from..line.floor_char_boundary(column + LONGEST_LINE)];
    let span = column - from..(column - from + usize::from(range.len())).min(shown.len());
    // The renderer defuses only ASCII's control characters. Each stand-in is as long as its character, so spans stay true.
    let stand_in = |character: char| match character.len_utf8() {
        2 if is_unprintable(character) => '¤',
        3 if is_unprintable(character) => char::REPLACEMENT_CHARACTER,
        _ => character,
    };
    let shown: Cow<'_, str> = if shown.is_ascii() { shown.into() } else { shown.chars().map(stand_in).collect() };
    (Snippet::source(shown).path(path).line_start(position.line as usize + 1), span)
}
