//! The results of `test`, for people, for programs and as JUnit XML.

use std::io::Write;

use anyhow::{Result, bail};
use bpmn_model::Kind;
use bpmn_run::Covered;
use bpmn_syntax::{ColumnUnit, LineIndex};
use itertools::Itertools;
use quick_junit::{NonSuccessKind, Report, TestCase, TestCaseStatus, TestSuite};
use serde::Serialize;
use serde_json::json;

use crate::cli::printable;
use crate::cli::report::EventStream;
use crate::paths::from_here;

#[derive(Clone, Copy, clap::ValueEnum)]
pub(super) enum Format {
    Text,
    Json,
    Junit,
}

#[derive(Serialize)]
#[serde(tag = "type", rename = "case:finished")]
pub(super) struct Finished {
    pub(super) file: String,
    pub(super) name: String,
    pub(super) passed: bool,
    #[serde(skip_serializing_if = "Option::is_none")]
    pub(super) message: Option<String>,
    /// From 0: that of the instruction that failed, or else of the case.
    pub(super) line: u32,
    #[serde(skip_serializing_if = "Vec::is_empty")]
    pub(super) notes: Vec<String>,
    #[serde(skip_serializing_if = "Vec::is_empty")]
    pub(super) runs: Vec<serde_json::Value>,
}

#[derive(Serialize)]
#[serde(tag = "type", rename = "case:found")]
pub(super) struct Found {
    pub(super) file: String,
    pub(super) name: String,
    /// From 0.
    pub(super) line: u32,
}

pub(super) fn list(out: &mut dyn Write, format: Format, cases: &[Found]) -> Result<()> {
    match format {
        Format::Text => {
            for Found { file, name, line } in cases {
                writeln!(out, "{}", printable(&format!("{file}:{}: {name}", line + 1)))?;
            }
        }
        Format::Json => {
            let mut stream = EventStream::default();
            stream.start(out)?;
            cases.iter().try_for_each(|case| stream.write(out, case))?;
            stream.write(out, &json!({ "type": "run:completed", "found": cases.len() }))?;
        }
        Format::Junit => bail!("`--list` prints text or JSON"),
    }
    Ok(())
}

pub(super) fn print(
    out: &mut dyn Write,
    format: Format,
    cases: &[Finished],
    covered: &[Covered<'_>],
    lists_missed: bool,
) -> Result<()> {
    match format {
        Format::Text => text(out, cases, covered, lists_missed),
        Format::Json => events(out, cases, covered),
        Format::Junit => junit(out, cases),
    }
}

fn text(out: &mut dyn Write, cases: &[Finished], covered: &[Covered<'_>], lists_missed: bool) -> Result<()> {
    for (file, cases) in &cases.iter().chunk_by(|case| &case.file) {
        writeln!(out, "{}", printable(file))?;
        for case in cases {
            let place = case.message.as_ref().map(|_| format!(" ({file}:{})", case.line + 1)).unwrap_or_default();
            writeln!(
                out,
                "  {} {}",
                if case.passed { "ok  " } else { "FAIL" },
                printable(&format!("{}{place}", case.name))
            )?;
            let notes = case.notes.iter().filter(|_| case.passed).map(|note| format!("note: {note}"));
            for line in case.message.iter().flat_map(|message| message.lines()).map(str::to_owned).chain(notes) {
                writeln!(out, "       {}", printable(&line))?;
            }
        }
    }
    writeln!(out)?;
    let figure = |covered: &[Covered<'_>]| {
        let [nodes, flows] = [Kind::FlowNode, Kind::SequenceFlow].map(|kind| {
            covered
                .iter()
                .map(|covered| covered.count(kind))
                .fold((0, 0), |sum, count| (sum.0 + count.0, sum.1 + count.1))
        });
        let percent = (100 * (nodes.0 + flows.0)).checked_div(nodes.1 + flows.1).unwrap_or(100);
        format!("{percent}%: {} of {} nodes, {} of {} flows", nodes.0, nodes.1, flows.0, flows.1)
    };
    for one in covered.iter().filter(|_| lists_missed) {
        let (id, file) = (one.process.id_or_empty(), from_here(&one.process.file.path));
        writeln!(out, "{}", printable(&format!("{id} ({}) {}", file.display(), figure(std::slice::from_ref(one)))))?;
        for element in &one.missed {
            let id = element.name().and(element.id()).map(|id| format!(" ({id})")).unwrap_or_default();
            writeln!(out, "  not reached: {}", printable(&format!("{}{id}", element.described())))?;
        }
    }
    let failed = cases.iter().filter(|case| !case.passed).count();
    let coverage = if covered.is_empty() { String::new() } else { format!("; coverage {}", figure(covered)) };
    Ok(writeln!(out, "{} passed, {failed} failed{coverage}", cases.len() - failed)?)
}

fn events(out: &mut dyn Write, cases: &[Finished], covered: &[Covered<'_>]) -> Result<()> {
    let mut stream = EventStream::default();
    stream.start(out)?;
    cases.iter().try_for_each(|case| stream.write(out, case))?;
    for one in covered {
        let [nodes, flows] = [Kind::FlowNode, Kind::SequenceFlow]
            .map(|kind| one.count(kind))
            .map(|(reached, all)| json!({ "reached": reached, "all": all }));
        let [reached, missed] =
            [&one.reached, &one.missed].map(|list| list.iter().filter_map(|element| element.id()).collect_vec());
        let index = LineIndex::new(one.process.model().text());
        let [reached_lines, missed_lines] = [&one.reached, &one.missed]
            .map(|list| list.iter().map(|it| index.position(it.range().start(), ColumnUnit::Utf16).line).collect_vec());
        let (file, process) = (from_here(&one.process.file.path).display().to_string(), one.process.id());
        let event = json!({
            "type": "process:covered", "file": file, "process": process, "nodes": nodes, "flows": flows, "reached": reached, "missed": missed,
            "reachedLines": reached_lines, "missedLines": missed_lines
        });
        stream.write(out, &event)?;
    }
    let failed = cases.iter().filter(|case| !case.passed).count();
    Ok(stream.write(out, &json!({ "type": "run:completed", "passed": cases.len() - failed, "failed": failed }))?)
}

fn junit(out: &mut dyn Write, cases: &[Finished]) -> Result<()> {
    let mut report = Report::new("bpmn-lsp");
    for (file, cases) in &cases.iter().chunk_by(|case| &case.file) {
        let mut suite = TestSuite::new(file);
        for case in cases {
            let mut status = TestCaseStatus::success();
            if let Some(message) = &case.message {
                status = TestCaseStatus::non_success(NonSuccessKind::Failure);
                status.set_message(message.lines().next().unwrap_or_default()).set_description(message);
            }
            let mut entry = TestCase::new(&case.name, status);
            entry.set_classname(file);
            entry.extra.extend([("file".into(), file.into()), ("line".into(), (case.line + 1).to_string().into())]);
            if !case.notes.is_empty() {
                entry.set_system_out(case.notes.join("\n"));
            }
            suite.add_test_case(entry);
        }
        report.add_test_suite(suite);
    }
    Ok(report.serialize(out)?)
}
