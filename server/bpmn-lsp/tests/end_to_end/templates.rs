//! Finding element templates, and noticing when they change.

use bpmn_model::sample;
use serde_json::json;

use crate::support::{Editor, Project, after, fixture};

const FILE: &str = ".camunda/element-templates/team/shop.json";
const APPLY: &str = r#"[{"op":"template","id":"A","template":"shop.http"}]"#;

fn model() -> String {
    sample(r#"<task id="A"/><!-- zeebe: -->"#)
}

#[test]
fn templates_are_found_above_the_file_and_where_the_settings_say() {
    let applies = |project: &Project| project.pipe("apply flows/a.bpmn --ops - --dry-run", APPLY).code == 0;
    let with_file = |path: &str| Project::new().with("flows/a.bpmn", model()).with(path, fixture("templates.json"));
    assert!(applies(&with_file(FILE).with(".gitignore", ".camunda")));
    assert!(!applies(&with_file(&format!("other/{FILE}"))));

    let project = with_file("connectors/shop.json");
    assert!(!applies(&project));
    let project = project.with("bpmn-lsp.toml", "template-folders = ['connectors', 'gone']");
    assert!(applies(&project));
    let run = project.run("show flows/a.bpmn --templates");
    assert!(run.stdout.contains("shop.webhook") && run.stderr.contains("`gone` is not there"), "{run:?}");

    let project = project.with("connectors/bad.json", r#"{"appliesTo": []}"#).with("connectors/package.json", "{}");
    assert_eq!(project.run("check --format json").found("template/")[0], "connectors/bad.json error");
}

#[test]
fn check_reports_a_slip_in_the_model_and_in_the_template() {
    let project = Project::new().with("a.bpmn", model()).with(FILE, fixture("templates.json"));
    assert!(project.pipe("apply a.bpmn --ops -", APPLY).stdout.contains("template/invalid-value"));
    assert_eq!(project.run("check --format json").found("template/"), ["a.bpmn warning"]);

    let project = project.with(FILE, fixture("templates.json").replace("zeebe:taskHeader", "zeebe:header"));
    let run = project.run("check --format json");
    assert_eq!(
        [run.found("template/broken"), run.found("template/missing")],
        [[format!("{FILE} error")], ["a.bpmn warning".into()]]
    );
    assert_eq!(project.run("check --write-baseline known.json").code, 0);
    assert_eq!(project.run("check --baseline known.json").code, 0);
}

#[test]
fn the_server_follows_a_template_on_disk_and_leads_to_it() {
    let text = sample(r#"<serviceTask id="A" zeebe:modelerTemplate="shop.http" zeebe:modelerTemplateVersion="1"/>"#);
    let project = Project::new().with("a.bpmn", &text);
    let (uri, mut editor) = (project.uri("a.bpmn"), Editor::start(json!({ "capabilities": {} })));
    editor.open(&uri, &text);
    editor.until_pushed(&uri, "template/missing", true);

    let project = project.with(FILE, fixture("templates.json"));
    editor.until_pushed(&uri, "template/outdated", true);
    let found = editor.request("textDocument/definition", after(&uri, &text, "shop."));
    assert_eq!((&found[0]["uri"], &found[0]["range"]["start"]["line"]), (&json!(project.uri(FILE)), &json!(3)));

    editor.open(&project.uri(FILE), "{}");
    editor.until_pushed(&project.uri(FILE), "template/broken", true);
}
