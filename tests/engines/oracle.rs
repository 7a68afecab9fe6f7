//! Asks `oracle/Oracle.java`, which runs the engines' own code without a server.

use std::fs;
use std::process::Command;

use bpmn_lint::Rule;

use crate::cases::{Case, Verdict};

const FOLDER: &str = concat!(env!("CARGO_MANIFEST_DIR"), "/../../tests/engines/oracle");

/// Whether only the broker of Camunda 8 finds this rule's fault. It is not open source, so the oracle lacks it.
pub(crate) fn is_beyond(rule: &Rule) -> bool {
    [
        "c8/feel-required",
        "c8/feel-syntax",
        "c8/header",
        "c8/io-mapping",
        "c8/start-name",
        "c8/straight-loop",
        "c8/user-task-value",
    ]
    .contains(&rule.code)
}

pub(crate) fn deploy(cases: &[Case]) -> Vec<Verdict> {
    let folder = tempfile::tempdir().unwrap();
    ask(cases.iter().enumerate().map(|(index, case)| {
        let path = folder.path().join(format!("{index}.bpmn"));
        fs::write(&path, &case.text).unwrap();
        format!("{}\t{}", case.rule.family(), path.display())
    }))
}

pub(crate) fn ask(questions: impl Iterator<Item = String>) -> Vec<Verdict> {
    let folder = tempfile::tempdir().unwrap();
    let (classpath, input) = (folder.path().join("classpath"), folder.path().join("questions"));
    let questions: Vec<_> = questions.collect();
    fs::write(&input, questions.join("\n")).unwrap();
    let output_file = format!("-Dmdep.outputFile={}", classpath.display());
    run(Command::new("mvn").args(["--quiet", "--batch-mode", "dependency:build-classpath", &output_file]));
    let classpath = fs::read_to_string(classpath).unwrap();
    let answers =
        run(Command::new("java").args(["-cp", &classpath, "Oracle.java"]).stdin(fs::File::open(input).unwrap()));
    assert_eq!(answers.lines().count(), questions.len());
    answers.lines().map(|line| line.strip_prefix("invalid\t").map_or(Ok(()), |reason| Err(reason.to_owned()))).collect()
}

fn run(command: &mut Command) -> String {
    let output =
        command.current_dir(FOLDER).output().unwrap_or_else(|error| panic!("{:?}: {error}", command.get_program()));
    let text = String::from_utf8_lossy(&output.stdout).into_owned();
    assert!(output.status.success(), "{text}{}", String::from_utf8_lossy(&output.stderr));
    text
}
