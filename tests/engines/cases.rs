//! The rules' examples and `edges.txt`, completed to files that an engine can be given.

use std::fmt;
use std::sync::Arc;

use bpmn_edit::FixOp;
use bpmn_edit::xml::{Name, NewElement};
use bpmn_lint::{Level, Rule, Settings, Severity};
use bpmn_model::{Kind, Model, Namespace, sample};
use bpmn_semantics::{CAMUNDA_8, Choice, Engine};

use crate::sketch;

/// Keeps our processes, messages and signals apart from those that a live engine has already.
const PREFIX: &str = "BpmnLspProbe_";

/// Warnings, since configuration or an older release may allow what a stock engine refuses.
pub(crate) const REFUSED_BY_DEFAULT: [&str; 6] = [
    "c7/doctype",
    "c7/ttl-missing",
    "c7/variable-mapping-strict",
    "c7/form-custom",
    "c7/juel-function",
    "flowable/drools",
];

/// What an engine says: nothing, or why it refuses.
pub(crate) type Verdict = Result<(), String>;

/// What a rule makes of a case.
#[derive(Debug, Clone, Copy, PartialEq)]
pub(crate) enum Outcome {
    Refused,
    Warned,
    Clean,
}

pub(crate) struct Case {
    pub(crate) rule: &'static Rule,
    pub(crate) outcome: Outcome,
    pub(crate) text: String,
    label: String,
}

pub(crate) fn all(engine: &'static Engine) -> Vec<Case> {
    let mut cases = Vec::new();
    for rule in Rule::all().filter(|rule| rule.required_engine() == Some(engine)) {
        // This rule speaks only under a setting; `variants.rs` has its cases.
        let Some(example) = &rule.example else {
            assert_eq!(rule.code, "flowable/activiti-namespace", "A rule has no example");
            continue;
        };
        let outcome = if rule.level == Level::Refused { Outcome::Refused } else { Outcome::Warned };
        cases.push(Case::new(rule, outcome, example.wrong, "wrong example"));
        cases.push(Case::new(rule, Outcome::Clean, example.right, "right example"));
    }
    for (line, number) in include_str!("edges.txt").lines().zip(1..).filter(|(line, _)| line.ends_with('>')) {
        let [outcome, code, snippet] = line.splitn(3, ' ').collect::<Vec<_>>()[..] else { panic!("{line}") };
        let outcome = match outcome {
            "refused" => Outcome::Refused,
            "warned" => Outcome::Warned,
            _ => Outcome::Clean,
        };
        let rule = Rule::by_code(code).unwrap();
        if rule.required_engine() == Some(engine) {
            cases.push(Case::new(rule, outcome, snippet, &format!("edges.txt:{number}")));
        }
    }
    cases
}

/// Asserts that an engine's verdicts are the expected ones.
pub(crate) fn compare(cases: &[Case], verdicts: Vec<Verdict>) {
    assert_eq!(cases.len(), verdicts.len());
    let agrees = |case: &Case, verdict: &Verdict| match case.outcome {
        Outcome::Refused => verdict.is_err(),
        Outcome::Warned if case.rule.code == "c8/possible-loop" => true,
        Outcome::Warned => verdict.is_err() == REFUSED_BY_DEFAULT.contains(&case.rule.code),
        Outcome::Clean => verdict.is_ok(),
    };
    let wrong = cases.iter().zip(verdicts).filter(|(case, verdict)| !agrees(case, verdict));
    let wrong: Vec<_> = wrong.map(|(case, verdict)| format!("{case}: {verdict:?}")).collect();
    assert!(wrong.is_empty(), "The engine disagrees on:\n{}", wrong.join("\n"));
    println!("The engine agrees on {} cases", cases.len());
}

impl Case {
    fn new(rule: &'static Rule, outcome: Outcome, snippet: &str, origin: &str) -> Self {
        Self { rule, outcome, text: complete(rule, snippet), label: format!("{} ({origin})", rule.code) }
    }

    /// The findings of its own rule, and all that block deployment.
    pub(crate) fn findings(&self) -> Vec<(String, Outcome)> {
        let mut settings = Settings::default();
        settings.choose(Choice::Engine(self.rule.required_engine().unwrap_or(&CAMUNDA_8)));
        if self.rule.level == Level::Off {
            settings.severities.insert(self.rule.code.into(), Some(Severity::Warning));
        }
        let mut findings = bpmn_lint::check(&Model::parse(self.text.as_str()), &settings);
        findings.retain(|found| found.blocks_deploy || found.code == self.rule.code);
        findings.dedup_by(|one, other| one.code == other.code && one.blocks_deploy == other.blocks_deploy);
        let outcome = |blocks| if blocks { Outcome::Refused } else { Outcome::Warned };
        findings.into_iter().map(|found| (found.code.into_owned(), outcome(found.blocks_deploy))).collect()
    }
}

impl fmt::Display for Case {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.write_str(&self.label)
    }
}

/// Adds the start event and the time to live that an example leaves out, unless it is about them.
pub(crate) fn complete(rule: &Rule, snippet: &str) -> String {
    // Without it, a file with `operaton:` names would get its time to live under that prefix.
    let declaration = if rule.family() == "c7" { "<!-- camunda: -->" } else { "" };
    let model = Arc::new(Model::parse(sample(&format!("{snippet}{declaration}"))));
    let mut ops = Vec::new();
    for process in model.all(Kind::Process) {
        if process.child(Kind::StartEvent).is_none()
            && !matches!(rule.code, "c7/start-missing" | "flowable/start-missing")
        {
            let child = NewElement::new(Kind::StartEvent).attribute("id", format!("Start_{}", process.key().index()));
            ops.push(FixOp::Insert { parent: process.key(), child });
        }
        if !matches!(rule.family(), "c8" | "flowable") && !rule.code.starts_with("c7/ttl-") {
            let name = Name::new(Namespace::Camunda, "historyTimeToLive");
            ops.push(FixOp::SetAttribute { element: process.key(), name, value: "1".into() });
        }
    }
    let named = model.all(Kind::Message).chain(model.all(Kind::Signal)).map(|root| (root, "name"));
    for (element, name) in named.chain(model.all(Kind::Process).map(|process| (process, "id"))) {
        if let Some(value) = element.value(name).filter(|value| !value.starts_with('=')) {
            ops.push(FixOp::SetAttribute {
                element: element.key(),
                name: name.into(),
                value: format!("{PREFIX}{value}"),
            });
        }
    }
    sketch::applied(&model, &ops)
}
