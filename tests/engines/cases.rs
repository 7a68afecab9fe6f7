//! The rules' examples, completed to files that an engine can be given.

use std::fmt;
use std::sync::Arc;

use bpmn_edit::xml::{Name, NewElement};
use bpmn_edit::{Draft, FixOp, apply_fix};
use bpmn_lint::{Level, ProfileChoice, Rule, Settings};
use bpmn_model::{Engine, Kind, Model, Namespace, sample};

/// Keeps our processes, messages and signals apart from those that a live engine has already.
const PREFIX: &str = "BpmnLspProbe_";

/// Warnings, since configuration or an older release may allow what a stock engine refuses.
const REFUSED_BY_DEFAULT: [&str; 5] =
    ["c7/doctype", "c7/ttl-missing", "c7/variable-mapping-strict", "c7/form-custom", "c7/juel-function"];

/// What an engine says: nothing, or why it refuses.
pub(crate) type Verdict = Result<(), String>;

pub(crate) struct Case {
    pub(crate) rule: &'static Rule,
    pub(crate) is_wrong: bool,
    pub(crate) text: String,
}

pub(crate) fn all(engine: Engine) -> Vec<Case> {
    let both = |rule: &'static Rule| {
        let example = rule.example.as_ref().unwrap_or_else(|| panic!("{} has no example", rule.code));
        [(true, example.wrong), (false, example.right)].map(|(is_wrong, snippet)| Case {
            rule,
            is_wrong,
            text: complete(rule, snippet),
        })
    };
    Rule::all().filter(|rule| rule.engine() == Some(engine)).flat_map(both).collect()
}

pub(crate) fn compare(cases: &[Case], verdicts: Vec<Verdict>) {
    assert_eq!(cases.len(), verdicts.len());
    let mut differences = Vec::new();
    for (case, verdict) in cases.iter().zip(verdicts) {
        println!("{case}: {verdict:?}");
        let is_refused =
            case.is_wrong && (case.rule.level == Level::Refused || REFUSED_BY_DEFAULT.contains(&case.rule.code));
        let depends_on_release = case.is_wrong && case.rule.code == "c8/possible-loop";
        if verdict.is_err() != is_refused && !depends_on_release {
            differences.push(format!("{case}: {verdict:?}"));
        }
    }
    assert!(differences.is_empty(), "The engine disagrees on:\n{}", differences.join("\n"));
}

impl Case {
    /// The codes of our findings that say that the engine refuses it.
    pub(crate) fn blockers(&self) -> Vec<String> {
        let mut settings = Settings::default();
        settings.profile =
            if self.rule.engine() == Some(Engine::Camunda7) { ProfileChoice::C7 } else { ProfileChoice::C8 };
        let findings = bpmn_lint::check(&Model::parse(self.text.as_str()), &settings);
        let mut codes: Vec<_> =
            findings.into_iter().filter(|found| found.blocks_deploy).map(|found| found.code.into_owned()).collect();
        codes.dedup();
        codes
    }
}

impl fmt::Display for Case {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(f, "{} ({})", self.rule.code, if self.is_wrong { "wrong" } else { "right" })
    }
}

/// Adds the start event and the time to live that an example leaves out, unless it is about them.
fn complete(rule: &Rule, snippet: &str) -> String {
    let model = Arc::new(Model::parse(sample(snippet)));
    let mut ops = Vec::new();
    for process in model.all(Kind::Process) {
        if process.child(Kind::StartEvent).is_none() && rule.code != "c7/start-missing" {
            let child = NewElement::new(Kind::StartEvent).attribute("id", format!("{PREFIX}Start"));
            ops.push(FixOp::Insert { parent: process.key(), child });
        }
        if rule.engine() == Some(Engine::Camunda7) && !rule.code.starts_with("c7/ttl-") {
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
    let mut draft = Draft::new(Arc::clone(&model));
    apply_fix(&mut draft, &ops).unwrap();
    draft.model().text().to_owned()
}
