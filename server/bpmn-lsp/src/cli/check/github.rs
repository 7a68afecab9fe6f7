//! `check --format github`: workflow commands, which GitHub Actions shows as annotations.

use std::io::{self, Write};

use bpmn_lint::{Finding, Severity};
use bpmn_model::wording::printable;

use super::printer::{Checked, Printer};
use crate::paths::{absolute, from_here};

pub(super) struct Annotations;

impl Printer for Annotations {
    type Prepared = String;

    fn prepare(&self, checked: Checked<'_>) -> String {
        let path = checked.path;
        // GitHub looks for the file from the repository's root, wherever the step runs.
        let in_workspace = |root| Some(absolute(path).strip_prefix(root).ok()?.to_owned());
        let path = std::env::var_os("GITHUB_WORKSPACE").and_then(in_workspace).unwrap_or_else(|| from_here(path));
        let file = path.to_string_lossy().replace(std::path::MAIN_SEPARATOR, "/");
        checked.shown().map(|finding| annotation(&file, &checked, finding)).collect()
    }

    fn write(&mut self, out: &mut dyn Write, prepared: String) -> io::Result<()> {
        out.write_all(prepared.as_bytes())
    }
}

fn annotation(file: &str, checked: &Checked<'_>, finding: &Finding) -> String {
    let command = match finding.severity {
        Severity::Error => "error",
        Severity::Warning => "warning",
        Severity::Info | Severity::Hint => "notice",
    };
    let [(line, column), (end_line, end_column)] = checked.ends_of(finding.range);
    // GitHub takes columns only within one line.
    let columns = if line == end_line { format!(",col={column},endColumn={end_column}") } else { "".into() };
    // The log shows only the message, so that names the place again.
    let message = escape(&format!("{file}:{line}:{column}: {} [{}]", finding.message, finding.code));
    let [file, title] = [file, &finding.code].map(|value| escape(value).replace(':', "%3A").replace(',', "%2C"));
    format!("::{command} file={file},line={line},endLine={end_line}{columns},title={title}::{message}\n")
}

fn escape(text: &str) -> String {
    printable(&text.replace('%', "%25").replace('\r', "%0D").replace('\n', "%0A"))
}
