//! `check` for people: each finding with its place in the source, then a summary.

use std::io::{self, Write};
use std::ops::Range;
use std::path::Path;

use annotate_snippets::{AnnotationKind, Level, Renderer, Snippet};
use anstream::{AutoStream, ColorChoice};
use bpmn_ide::Analysis;
use bpmn_lint::{Finding, Severity};
use bpmn_syntax::{ColumnUnit, TextRange};

use super::{Format, Totals, shown};
use crate::cli::printable;

/// More places than this make a finding harder to read, not easier.
const RELATED_SHOWN: usize = 6;

/// A longer line, as in a file without line breaks, is cut down before it is laid out.
const LONGEST_LINE: usize = 4000;

pub(super) struct Text {
    renderer: Renderer,
}

impl Text {
    pub(super) fn for_stdout() -> Self {
        let is_plain = AutoStream::choice(&io::stdout()) == ColorChoice::Never;
        Self { renderer: if is_plain { Renderer::plain() } else { Renderer::styled() } }
    }

    fn render(&self, path: &str, analysis: &Analysis, finding: &Finding) -> String {
        let level = match finding.severity {
            Severity::Error => Level::ERROR,
            Severity::Warning => Level::WARNING,
            Severity::Info => Level::INFO,
            Severity::Hint => Level::NOTE.with_name("hint"),
        };
        let (line, span) = line_of(path, analysis, finding.range);
        let title = level.primary_title(printable(&finding.message)).id(&*finding.code);
        let related = finding.related.iter().take(RELATED_SHOWN).map(|related| {
            let (line, span) = line_of(path, analysis, related.range);
            line.annotation(AnnotationKind::Context.span(span).label(printable(&related.message)))
        });
        let fix = finding.fixes.first().map(|fix| Level::HELP.with_name("fix").message(printable(&fix.title)));
        let group = title.element(line.annotation(AnnotationKind::Primary.span(span))).elements(related).elements(fix);
        self.renderer.render(&[group]) + "\n\n"
    }
}

impl Format for Text {
    type Prepared = String;

    fn prepare(&self, path: &Path, analysis: &Analysis) -> String {
        let path = printable(&path.display().to_string());
        shown(analysis).map(|finding| self.render(&path, analysis, finding)).collect()
    }

    fn write(&mut self, out: &mut dyn Write, prepared: String) -> io::Result<()> {
        out.write_all(prepared.as_bytes())
    }

    fn end(&mut self, out: &mut dyn Write, totals: &Totals) -> io::Result<()> {
        let count = |number: usize, noun: &str| match number {
            0 => format!("no {noun}s"),
            1 => format!("1 {noun}"),
            _ => format!("{number} {noun}s"),
        };
        write!(
            out,
            "Checked {}: {}, {}.",
            count(totals.files, "file"),
            count(totals.errors, "error"),
            count(totals.warnings, "warning")
        )?;
        if totals.fixes > 0 {
            write!(out, " Applied {} {}.", totals.fixes, if totals.fixes == 1 { "fix" } else { "fixes" })?;
        }
        if totals.refused > 0 {
            write!(out, " {} would not deploy.", count(totals.refused, "file"))?;
        }
        if totals.failed > 0 {
            write!(out, " {} could not be checked.", count(totals.failed, "file"))?;
        }
        writeln!(out)
    }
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
    // The renderer defuses only ASCII's control characters. The stand-in is as long as the others, so spans stay true.
    let shown = shown.replace(|character: char| character.is_control() && !character.is_ascii(), "¤");
    (Snippet::source(shown).path(path).line_start(position.line as usize + 1), span)
}
