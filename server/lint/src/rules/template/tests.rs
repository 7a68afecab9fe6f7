use std::sync::Arc;

use bpmn_edit::{Draft, apply_fix};
use bpmn_model::{Format, Model, Version, sample};
use bpmn_template::Library;
use expect_test::expect;
use itertools::Itertools;

use crate::{Finding, Settings};

const TEMPLATES: &str = include_str!("../../../../../fixtures/templates.json");
const SOUND: &str = r#"<serviceTask id="A" zeebe:modelerTemplate="shop.http" zeebe:modelerTemplateVersion="2">
<extensionElements><zeebe:taskDefinition type="http:2"/>
<zeebe:ioMapping><zeebe:input source="GET" target="method"/><zeebe:input source="https://a" target="url"/>
<zeebe:input source="=30" target="timeout"/></zeebe:ioMapping>
<zeebe:taskHeaders><zeebe:header key="result" value="={}"/></zeebe:taskHeaders></extensionElements></serviceTask>"#;

fn settings() -> Settings {
    Settings { templates: Library::of_text(TEMPLATES), ..Settings::default() }
}

fn findings(model: &Model, settings: &Settings) -> Vec<Finding> {
    let is_own = |finding: &Finding| finding.code.starts_with("template/") || finding.code == "internal/crash";
    crate::check(model, settings).into_iter().filter(is_own).collect()
}

/// The findings for the sound task with these changes. Each fix must mend its finding.
fn report_under(settings: &Settings, changes: &[(&str, &str)]) -> String {
    let text = changes.iter().fold(SOUND.to_owned(), |text, (old, new)| text.replace(old, new));
    let model = Arc::new(Model::parse(sample(&text)));
    let line = |finding: Finding| {
        for fix in &finding.fixes {
            let mut draft = Draft::new(Arc::clone(&model)).with_templates(settings.templates.clone(), None);
            apply_fix(&mut draft, &fix.ops).unwrap();
            assert!(findings(draft.model(), settings).iter().all(|it| it.message != finding.message), "{}", fix.title);
        }
        let (place, fixes) = (&model.text()[finding.range], finding.fixes.iter().map(|fix| &fix.title).join(", "));
        assert_eq!(finding.element.as_deref(), Some("A"));
        format!("{:?} {} `{place}`: {} [{fixes}]\n", finding.severity, finding.code, finding.message)
    };
    findings(&model, settings).into_iter().map(line).collect()
}

fn reports(changes: &[(&str, &str)]) -> String {
    changes.iter().map(|&change| report_under(&settings(), &[change])).collect()
}

#[test]
fn a_sound_element_has_no_finding() {
    assert_eq!(reports(&[("", ""), ("https://a", "=base"), (r#"value="={}""#, r#"value="""#)]), "");
}

#[test]
fn values_are_held_to_constraints_choices_and_feel() {
    let changes = [("https://a", " "), ("https://a", "http://a"), ("GET", "GOT"), ("={}", "={a: }"), ("={}", "{}")];
    expect![[r#"
        Warning template/invalid-value ` `: "URL" of service task `A` must not be empty []
        Warning template/invalid-value `http://a`: "URL" of service task `A` is not valid: Use HTTPS []
        Warning template/invalid-value `GOT`: "Method" cannot be `GOT`; its choices are `GET`, `POST` [Change to `GET`]
        Warning template/feel `}`: Expected a value before `}` []
        Warning template/feel `{}`: "Result" must be a FEEL expression, which starts with `=` [Start it with `=`]
    "#]]
    .assert_eq(&reports(&changes));
}

#[test]
fn an_edit_by_hand_leaves_an_element_incomplete_or_with_too_much() {
    let body = r#"<zeebe:input source="=1" target="body"/></zeebe:ioMapping>"#;
    let changes = [
        ("GET", "POST"),
        ("http:2", "http"),
        ("serviceTask", "sendTask"),
        ("</zeebe:ioMapping>", body),
        (r#"key="result""#, r#"key="reslut""#),
        (r#"key="result""#, r#"key="trace""#),
    ];
    expect![[r#"
        Info template/incomplete `serviceTask`: Service task `A` lacks "Body" of the template "HTTP call" [Apply the template again]
        Warning template/incomplete `http`: Template "HTTP call" fixes `type` at `http:2` [Apply the template again]
        Warning template/incomplete `sendTask`: Send task `A` has the template "HTTP call", which is for a service task [Apply the template again]
        Info template/unused `=1`: Template "HTTP call" uses "Body" only if `method` is `POST` [Remove it]
        Warning template/unused `reslut`: Template "HTTP call" has no `zeebe:header` `reslut`; did you mean `result`? [Change to `result`]
        Info template/unused `zeebe:header`: Template "HTTP call" has no `zeebe:header` `trace`, so the Modeler drops it []
    "#]].assert_eq(&reports(&changes));
}

#[test]
fn the_version_must_be_there_be_the_newest_and_fit_the_engine() {
    let first = [(r#"Version="2""#, r#"Version="1""#), ("http:2", "http:1"), ("zeebe:header", "other")];
    let old_engine = Settings { engine_version: Some(Version::new(8, 5)), ..settings() };
    let broken = Settings { templates: Library::of_text(r#"{"id": "shop.http"}"#), ..settings() };
    let lines = [
        report_under(&settings(), &first),
        report_under(&old_engine, &first),
        report_under(&old_engine, &[]),
        reports(&[(r#"Version="2""#, r#"Version="7""#), ("shop.http", "shop.htpp")]),
        report_under(&broken, &[]),
        report_under(&Settings::default(), &[]),
    ];
    expect![[r#"
        Info template/outdated `1`: Template "HTTP call" has a newer version 2 [Upgrade to version 2]
        Warning template/incompatible `2`: Template "HTTP call" is for Camunda `^8.6`, and this file for 8.5 [Change to version 1]
        Warning template/missing `7`: The project lacks version 7 of the template "HTTP call" [Change to version 2]
        Warning template/missing `shop.htpp`: The project lacks the template `shop.htpp`; did you mean `shop.http`? [Change to `shop.http`]
        Warning template/missing `shop.http`: The template `shop.http` is not loaded, as templates.json has errors []
        Hint template/missing `shop.http`: The template `shop.http` is not in `.camunda/element-templates`, so nothing is checked against it []
    "#]].assert_eq(&lines.concat());
}

#[test]
fn a_file_of_templates_has_its_own_findings() {
    let codes = |text: &str| {
        let findings = crate::check(&Model::parse_as(Format::Template, text), &Settings::default());
        findings.iter().map(|finding| finding.code.to_string()).dedup().join(" ")
    };
    assert_eq!(codes(TEMPLATES), "");
    assert_eq!(codes(&TEMPLATES.replace("zeebe:input", "zeebe:inptu")), "template/broken");
    assert_eq!(codes(&TEMPLATES.replace(r#""property": "method""#, r#""property": "verb""#)), "template/doubtful");
    assert_eq!(codes(&TEMPLATES[..200]), "json/syntax");
}
