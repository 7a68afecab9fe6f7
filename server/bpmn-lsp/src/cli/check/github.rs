//! `check --format github`: workflow commands, which GitHub Actions shows as annotations.

use std::io::{self, Write};
use std::path::Path;

use bpmn_ide::Analysis;
use bpmn_lint::{Finding, Severity};
use bpmn_syntax::ColumnUnit;

use super::{Format, Totals, shown};
use crate::cli::printable;
use crate::lsp::to_range;
use crate::settings::{absolute, from_here};

pub(super) struct Annotations;

impl Format for Annotations {
    type Prepared = String;

    fn prepare(&self, path: &Path, analysis: &Analysis) -> String {
        // GitHub looks for the file from the repository's root, wherever the step runs.
        let in_workspace = |root| Some(absolute(path).strip_prefix(root).ok()?.to_owned());
        let path = std::env::var_os("GITHUB_WORKSPACE").and_then(in_workspace).unwrap_or_else(|| from_here(path));
        let file = path.to_string_lossy().replace(std::path::MAIN_SEPARATOR, "/");
        shown(analysis).map(|finding| annotation(&file, analysis, finding)).collect()
    }

    fn write(&mut self, out: &mut dyn Write, prepared: String) -> io::Result<()> {
        out.write_all(prepared.as_bytes())
    }

    fn end(&mut self, _: &mut dyn Write, _: &Totals) -> io::Result<()> {
        Ok(())
    }
}

fn annotation(file: &str, analysis: &Analysis, finding: &Finding) -> String {
    let command = match finding.severity {
        Severity::Error => "error",
        Severity::Warning => "warning",
        Severity::Info | Severity::Hint => "notice",
    };
    let range = to_range(analysis.lines(), finding.range, ColumnUnit::Utf16);
    let (line, end_line, column) = (range.start.line + 1, range.end.line + 1, range.start.character + 1);
    // GitHub takes columns only within one line.
    let columns =
        if line == end_line { format!(",col={column},endColumn={}", range.end.character + 1) } else { "".into() };
    // The log shows only the message, so that names the place again.
    let message = escape(&format!("{file}:{line}:{column}: {} [{}]", finding.message, finding.code));
    let [file, title] = [file, &finding.code].map(|value| escape(value).replace(':', "%3A").replace(',', "%2C"));
    format!("::{command} file={file},line={line},endLine={end_line}{columns},title={title}::{message}\n")
}

fn escape(text: &str) -> String {
    printable(&text.replace('%', "%25").replace('\r', "%0D").replace('\n', "%0A"))
}
