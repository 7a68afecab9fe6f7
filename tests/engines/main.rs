//! Holds the rules, edits and fixes against the engines. Tests that need one are opt-in; see docs/profiles.md.

mod cases;
mod edits;
mod fixes;
mod lists;
mod oracle;
mod plays;
mod rest;
mod runs;
mod sketch;
mod subject;
mod tally;
mod variants;

use bpmn_semantics::{CAMUNDA_7, CAMUNDA_8, Engine};
use cases::Outcome;

#[test]
fn each_case_has_its_outcome_and_no_other_rule_refuses_it() {
    for case in Engine::ALL.iter().flat_map(|engine| cases::all(engine)) {
        let expected = (case.outcome != Outcome::Clean).then(|| (case.rule.code.to_owned(), case.outcome));
        assert_eq!(case.findings(), Vec::from_iter(expected), "{case}");
    }
}

#[test]
#[ignore = "needs Java and Maven"]
fn oracle_agrees_on_the_cases() {
    let cases = Engine::ALL.iter().flat_map(|engine| cases::all(engine));
    let cases: Vec<_> =
        cases.filter(|case| !(case.outcome == Outcome::Refused && oracle::is_beyond(case.rule))).collect();
    let verdicts = cases.iter().map(|case| oracle::ask_about_model(case.rule.family(), &case.text).verdict());
    cases::compare(&cases, verdicts.collect());
}

#[test]
#[ignore = "needs Java and Maven"]
fn oracle_agrees_on_the_expressions() {
    let lines = include_str!("../../server/expr/verdicts.tsv").lines().filter(|line| !line.starts_with('#'));
    let rows: Vec<Vec<_>> = lines.map(|line| line.splitn(3, '\t').collect()).collect();
    let answers = rows.iter().map(|row| oracle::ask(row[0], row[2]).verdict());
    let wrong: Vec<_> =
        rows.iter().zip(answers).filter(|(row, answer)| answer.is_ok() != (row[1] == "valid")).collect();
    assert!(wrong.is_empty(), "{wrong:#?}");
}

#[test]
#[ignore = "needs BPMN_C7_ENGINES or BPMN_C8_ENGINE"]
fn live_engines_agree_on_the_cases() {
    let urls = |name| std::env::var(name).unwrap_or_default();
    let mut engines = 0;
    for (engine, urls) in [(&CAMUNDA_7, urls("BPMN_C7_ENGINES")), (&CAMUNDA_8, urls("BPMN_C8_ENGINE"))] {
        for url in urls.split(',').map(|url| url.trim().trim_end_matches('/')).filter(|url| !url.is_empty()) {
            let cases = cases::all(engine);
            cases::compare(&cases, cases.iter().map(|case| rest::deploy(url, case)).collect());
            engines += 1;
        }
    }
    assert!(engines > 0, "Set BPMN_C7_ENGINES or BPMN_C8_ENGINE");
}
