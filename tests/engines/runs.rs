//! The models of the run-time warnings misbehave on Camunda 7 as the warnings say. `runs.txt` has the cases.

use std::fmt::Write;
use std::fs;
use std::sync::Arc;

use bpmn_edit::FixOp;
use bpmn_edit::xml::NewElement;
use bpmn_lint::{Level, Rule};
use bpmn_model::{Kind, Model, sample_flows};
use bpmn_semantics::CAMUNDA_7;
use itertools::Itertools;

use crate::cases::{self, REFUSED_BY_DEFAULT};
use crate::oracle::{self, Answer};
use crate::sketch;
use crate::subject::{Subject, is_blocked};

struct Run {
    rule: &'static Rule,
    is_warned: bool,
    subject: Subject,
    /// How the oracle's account of the run starts.
    expected: String,
}

/// Their faults show only with a second instance, and a run has one.
const NEED_A_PARTNER: [&str; 3] = ["flow/message-mismatch", "flow/not-callable", "flow/similar-name"];

#[test]
fn each_run_time_warning_has_runs_with_and_without_it() {
    let runs = all();
    for run in &runs {
        let analysis = run.subject.analyse(&run.subject.text);
        let is_warned = analysis.findings().iter().any(|finding| finding.code == run.rule.code);
        assert_eq!((is_warned, is_blocked(&analysis)), (run.is_warned, false), "{}", run.subject.name);
    }
    let is_about_runs = |rule: &&Rule| {
        rule.level == Level::Warning
            && ["c7", "flow"].contains(&rule.family())
            && !REFUSED_BY_DEFAULT.contains(&rule.code)
            && !NEED_A_PARTNER.contains(&rule.code)
    };
    for (rule, is_warned) in Rule::all().filter(is_about_runs).cartesian_product([true, false]) {
        assert!(runs.iter().any(|run| run.rule.code == rule.code && run.is_warned == is_warned), "{}", rule.code);
    }
}

#[test]
#[ignore = "needs Java and Maven"]
fn oracle_runs_as_the_warnings_say() {
    let (runs, mut wrong) = (all(), String::new());
    for Run { subject, expected, .. } in &runs {
        match oracle::ask_about_model("c7-run", &subject.text) {
            Answer::Valid(account) if account.starts_with(expected) => {}
            answer => writeln!(wrong, "{}: {answer:?}", subject.name).unwrap(),
        }
    }
    assert!(wrong.is_empty(), "The engine runs otherwise:\n{wrong}");
    println!("The engine agrees on {} runs", runs.len());
}

fn all() -> Vec<Run> {
    let text = fs::read_to_string(concat!(env!("CARGO_MANIFEST_DIR"), "/runs.txt")).unwrap();
    let (mut runs, mut case) = (Vec::new(), Vec::new());
    for (line, number) in text.lines().zip(1..).filter(|(line, _)| !line.is_empty() && !line.starts_with('#')) {
        match line.strip_prefix("=> ") {
            Some(expected) => runs.push(read(&std::mem::take(&mut case), expected, number)),
            None => case.push(line),
        }
    }
    assert!(case.is_empty(), "The last case lacks its run");
    runs
}

fn read(case: &[&str], expected: &str, number: usize) -> Run {
    let (outcome, code) = case[0].split_once(' ').unwrap();
    let (rule, is_warned) = (Rule::by_code(code).unwrap(), outcome == "warned");
    let mut snippet = String::new();
    for &line in &case[1..] {
        snippet += &match (line, &rule.example) {
            ("example", Some(example)) => if is_warned { example.wrong } else { example.right }.to_owned(),
            _ if line.trim_start().starts_with('<') => line.to_owned(),
            _ => sample_flows(line),
        };
    }
    let text = with_conditions(&cases::complete(rule, &snippet));
    let subject = Subject { name: format!("{code} (runs.txt:{number})"), engine: &CAMUNDA_7, text };
    Run { rule, is_warned, subject, expected: expected.to_owned() }
}

/// The examples of `flow/` rules are for no engine, and only name the flows of a choice.
fn with_conditions(text: &str) -> String {
    let model = Arc::new(Model::parse(text));
    let choices = model.all(Kind::SequenceFlow).filter_map(|flow| {
        flow.target("sourceRef").filter(|source| source.is(Kind::ExclusiveGateway))?;
        let condition = if flow.value("name")? == "yes" { "${yes}" } else { "${!yes}" };
        Some(FixOp::Insert { parent: flow.key(), child: NewElement::new(Kind::ConditionExpression).text(condition) })
    });
    sketch::applied(&model, &choices.collect_vec())
}
