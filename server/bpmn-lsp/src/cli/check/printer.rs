//! What the formats of `check` share.

use std::io::{self, Write};
use std::ops::AddAssign;
use std::path::Path;

use bpmn_ide::{Analysis, AppliedFix};
use bpmn_lint::{Finding, Severity};
use bpmn_syntax::{ColumnUnit, TextRange};

/// A way to print findings. Files are prepared in parallel, and written in order.
pub(super) trait Printer: Sync {
    type Prepared: Send;

    fn prepare(&self, file: Checked<'_>) -> Self::Prepared;

    fn begin(&mut self, _out: &mut dyn Write) -> io::Result<()> {
        Ok(())
    }

    fn write(&mut self, out: &mut dyn Write, prepared: Self::Prepared) -> io::Result<()>;

    fn end(&mut self, _out: &mut dyn Write, _totals: &Totals) -> io::Result<()> {
        Ok(())
    }
}

pub(super) struct Checked<'a> {
    pub(super) path: &'a Path,
    pub(super) analysis: &'a Analysis,
    /// Those of its findings that no baseline accepts.
    pub(super) findings: Vec<&'a Finding>,
    /// What `--fix` did to it.
    pub(super) fixes: Vec<AppliedFix>,
    /// Without one, a hint is shown only where settings ask for it.
    pub(super) min_severity: Option<Severity>,
}

impl Checked<'_> {
    /// The findings to print.
    pub(super) fn shown(&self) -> impl Iterator<Item = &Finding> {
        self.findings.iter().copied().filter(|finding| match self.min_severity {
            Some(least) => finding.severity <= least,
            None => finding.severity < Severity::Hint || self.analysis.settings().severity_of(&finding.code).is_some(),
        })
    }

    /// The line and column of a range's start and end, counted from 1.
    pub(super) fn ends_of(&self, range: TextRange) -> [(u32, u32); 2] {
        let place = |offset| self.analysis.lines().position(offset, ColumnUnit::Utf16);
        [range.start(), range.end()].map(place).map(|place| (place.line + 1, place.character + 1))
    }
}

#[derive(Debug, Clone, Copy, Default)]
pub(super) struct Totals {
    pub(super) files: usize,
    pub(super) errors: usize,
    pub(super) warnings: usize,
    /// How many files could not be checked.
    pub(super) unchecked: usize,
    /// How many files could not be written after their fixes.
    pub(super) unwritten: usize,
}

impl Totals {
    pub(super) fn of(file: &Checked<'_>) -> Self {
        let count = |severity| file.findings.iter().filter(|finding| finding.severity == severity).count();
        Self { files: 1, errors: count(Severity::Error), warnings: count(Severity::Warning), ..Self::default() }
    }

    pub(super) fn has_failures(&self) -> bool {
        self.unchecked + self.unwritten > 0
    }
}

impl AddAssign for Totals {
    fn add_assign(&mut self, other: Self) {
        self.files += other.files;
        self.errors += other.errors;
        self.warnings += other.warnings;
        self.unchecked += other.unchecked;
        self.unwritten += other.unwritten;
    }
}
