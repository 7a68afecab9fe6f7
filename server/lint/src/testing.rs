//! What the rules' tests share: a snippet goes in, and findings or a fixed text come out.

use std::sync::Arc;

use bpmn_edit::{Draft, apply_fix};
use bpmn_model::{Format, Model, sample};
use bpmn_semantics::Engine;

use crate::{Finding, Fix, Rule, Settings, Severity};

/// The findings whose code starts with `prefix`, one a line: the code, the text pointed at, and the message.
#[track_caller]
pub(crate) fn report(prefix: &str, snippet: &str) -> String {
    let model = model_for(prefix, snippet);
    let line = |finding: Finding| format!("{} `{}`: {}\n", finding.code, &model.text()[finding.range], finding.message);
    findings(prefix, &model).into_iter().map(line).collect()
}

/// Asserts that the first fix of the first finding turns `before` into `after`.
#[track_caller]
pub(crate) fn check_fix(prefix: &str, before: &str, after: &str) {
    let model = Arc::new(model_for(prefix, before));
    let fix = findings(prefix, &model).remove(0).fixes.remove(0);
    assert_eq!(inside_root(fixed(&model, &fix).text()), inside_root(model_for(prefix, after).text()));
}

/// A whole file around `snippet`, in the format that the rules of `prefix` judge.
fn model_for(prefix: &str, snippet: &str) -> Model {
    match crate::rule::family_of(prefix) {
        "dmn" if snippet.starts_with("<definitions") => Model::parse_as(Format::Dmn, snippet),
        "dmn" => Model::parse_as(Format::Dmn, bpmn_decision::sample(snippet)),
        "form" => Model::parse_as(Format::Form, format!("{{\"id\": \"F\", \"components\": [\n{snippet}]}}")),
        "test" => Model::parse_as(Format::Tests, format!("{{\"testCases\": [{{\"instructions\": [\n{snippet}]}}]}}")),
        _ => Model::parse(sample(snippet)),
    }
}

/// Runs the rules with the profile that `prefix` needs, and with a rule that is off or gives way by default turned on.
#[track_caller]
pub(crate) fn findings(prefix: &str, model: &Model) -> Vec<Finding> {
    let engine = Engine::named(crate::rule::family_of(prefix));
    let mut settings = settings_for(engine.map_or("auto", |engine| engine.name));
    if let Some(rule) = Rule::by_code(prefix).filter(|rule| rule.level.severity().is_none() || rule.family() == "lint")
    {
        settings.severities.insert(rule.code.to_owned(), Some(Severity::Warning));
    }
    let mut findings = crate::check(model, &settings);
    assert!(findings.iter().all(|finding| finding.code != "internal/crash"));
    findings.retain(|finding| finding.code.starts_with(prefix));
    findings
}

pub(crate) fn settings_for(profile: &str) -> Settings {
    let mut settings = Settings::default();
    settings.choose(profile.parse().unwrap());
    settings
}

#[track_caller]
pub(crate) fn fixed(model: &Arc<Model>, fix: &Fix) -> Arc<Model> {
    let mut draft = Draft::new(Arc::clone(model));
    apply_fix(&mut draft, &fix.ops).unwrap();
    Arc::clone(draft.model())
}

fn inside_root(text: &str) -> &str {
    text.split_once('\n').map_or(text, |(_, rest)| rest)
}

#[test]
fn each_rule_fires_on_its_wrong_example_alone_and_each_fix_mends_it() {
    for rule in Rule::all() {
        let Some(example) = &rule.example else { continue };
        let own =
            |model: &Model| findings(rule.code, model).into_iter().filter(|f| f.code == rule.code).collect::<Vec<_>>();
        let (wrong, right) = (Arc::new(model_for(rule.code, example.wrong)), model_for(rule.code, example.right));
        let found = own(&wrong);
        assert!(!found.is_empty(), "{} misses its wrong example", rule.code);
        assert!(own(&right).is_empty(), "{} fires on its right example", rule.code);
        assert_eq!(right.document().errors(), [], "{}", rule.code);
        for fix in &found[0].fixes {
            let after = fixed(&wrong, fix);
            assert_eq!(after.document().errors(), [], "{}: {}", rule.code, fix.title);
            assert!(own(&after).len() < found.len(), "{}: \"{}\" mends nothing", rule.code, fix.title);
        }
    }
}

#[test]
fn codes_are_unique_and_superseded_ones_exist() {
    for rule in Rule::all() {
        assert!(std::ptr::eq(Rule::by_code(rule.code).unwrap(), rule), "{} is declared twice", rule.code);
        for code in rule.supersedes {
            assert!(Rule::by_code(code).is_some(), "{} supersedes {code}, which is no rule", rule.code);
        }
    }
}
