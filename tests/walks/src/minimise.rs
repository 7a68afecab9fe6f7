//! Shrinks a failure to the steps and ops that it needs, and writes it down as a shell script.

use std::fmt::Write;

use bpmn_template::Library;
use serde_json::json;

use crate::step::{Driver, Outcome, Step, TEMPLATES};
use crate::walk::{Failure, take};

pub fn minimise(driver: &Driver, start: &str, failure: &Failure) -> Failure {
    let Some((last, earlier)) = failure.steps.split_last() else { return failure.clone() };
    let violation = |text: &str, last: &Step| {
        take(driver, text, last).1.into_iter().find(|found| found.invariant == failure.violation.invariant)
    };
    let mut steps = delta_debug(earlier, |steps| violation(&replay(driver, start, steps), last).is_some());
    let text = replay(driver, start, &steps);
    let last = match last {
        Step::Batch { ops } => {
            Step::Batch { ops: delta_debug(ops, |ops| violation(&text, &Step::Batch { ops: ops.to_vec() }).is_some()) }
        }
        other => other.clone(),
    };
    let Some(violation) = violation(&text, &last) else { return failure.clone() };
    steps.push(last);
    Failure { violation, steps }
}

pub fn replay(driver: &Driver, start: &str, steps: &[Step]) -> String {
    steps.iter().fold(start.to_owned(), |text, step| match driver.run(&text, step) {
        Outcome::Done(done) => done.text,
        _ => text,
    })
}

/// A part of `items` that still fails, and from which no single item can be left out.
pub fn delta_debug<T: Clone>(items: &[T], fails: impl Fn(&[T]) -> bool) -> Vec<T> {
    let (mut items, mut size) = (items.to_vec(), items.len());
    while size > 0 && !items.is_empty() {
        let without = |start: usize| [&items[..start], &items[items.len().min(start + size)..]].concat();
        match (0..items.len()).step_by(size).map(without).find(|rest| fails(rest)) {
            Some(rest) => (size, items) = (size.min(rest.len()), rest),
            None => size /= 2,
        }
    }
    items
}

/// A script that takes the steps on a copy of `model`, a file beside it, and has the last one checked.
pub fn script(model: &str, failure: &Failure) -> String {
    let mut script = format!(
        "#!/bin/sh\n# {}\n# Set BPMN_LSP and WALKS unless the two programs are on the PATH.\n\
         set -e\nfolder=$(mktemp -d)\ncp \"$(dirname \"$0\")\"/{} \"$folder/model.bpmn\"\ncd \"$folder\"\npwd\n",
        failure.violation.to_string().replace(char::is_control, " "),
        quoted(model),
    );
    if json!(failure.steps).to_string().contains("template") {
        let folder = Library::FOLDER;
        writeln!(script, "mkdir -p {folder}\nprintf %s {} > {folder}/templates.json", quoted(TEMPLATES)).ok();
    }
    for (index, step) in failure.steps.iter().enumerate() {
        let Some(arguments) = step.arguments().filter(|_| index + 1 < failure.steps.len()) else {
            writeln!(script, "\"${{WALKS:-walks}}\" step model.bpmn {}", quoted(&json!(step).to_string())).ok();
            continue;
        };
        if let Step::Batch { ops } = step {
            writeln!(script, "printf %s {} > ops.json", quoted(&json!(ops).to_string())).ok();
        }
        // `check` exits with 1 while an error is left.
        writeln!(script, "\"${{BPMN_LSP:-bpmn-lsp}}\" {arguments} > output.txt || [ $? = 1 ]").ok();
    }
    script
}

fn quoted(text: &str) -> String {
    format!("'{}'", text.replace('\'', r"'\''"))
}
