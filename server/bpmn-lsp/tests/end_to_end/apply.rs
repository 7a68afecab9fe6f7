//! `apply`, `new`, `guide` and `bpmn.apply`.

use bpmn_edit::{ErrorCode, WarningCode};
use serde_json::{Value, json};

use crate::support::{Editor, Project, fixture};

const APPLY: &str = "apply order.bpmn --ops -";
const ADD: &str = r#"[{"op":"add","kind":"serviceTask","name":"Bill","after":"Activity_ChargeCard"}]"#;
const REFERENCE: &str = include_str!("../../../../docs/ops.md");

fn order() -> Project {
    Project::new().with("order.bpmn", fixture("order-c7.bpmn"))
}

fn blocks<'p>(page: &'p str, language: &'p str) -> impl Iterator<Item = &'p str> {
    page.split("```").skip(1).step_by(2).filter_map(move |block| block.strip_prefix(language)).map(str::trim)
}

#[test]
fn the_examples_of_the_guide_and_the_reference_run() {
    let guide = Project::new().run("guide").stdout;
    assert!(guide.len() < 5000);
    for page in [&guide, REFERENCE] {
        let project = Project::new();
        let new = blocks(page, "sh").flat_map(str::lines).find_map(|line| line.strip_prefix("bpmn-lsp new ")).unwrap();
        assert_eq!(project.run(&format!("new {new}")).code, 0);
        for batch in blocks(page, "json") {
            let run = project.pipe(APPLY, batch);
            assert!(run.code == 0 && run.stdout.starts_with("Changed"), "{batch}\n{run:?}");
        }
        let check = project.run("check order.bpmn");
        assert_eq!(check.code, 0, "{}", check.stdout);
        assert!(project.run(&format!("new {new}")).stderr.contains("E_FILE_EXISTS"));
    }
}

#[test]
fn the_reference_explains_every_code() {
    let codes =
        ErrorCode::ALL.iter().map(|code| code.as_str()).chain(WarningCode::ALL.iter().map(|code| code.as_str()));
    assert_eq!(codes.filter(|code| !REFERENCE.contains(code)).collect::<Vec<_>>(), [""; 0]);
}

#[test]
fn the_report_says_when_a_file_no_longer_deploys() {
    let project = order();
    let report = &project.pipe(&format!("{APPLY} --format json"), ADD).events()[0];
    let is_blocker = |added: &Value| added["code"] == "c7/implementation" && added["blocksDeploy"] == true;
    assert!(
        report["written"] == true && report["warnings"]["added"].as_array().unwrap().iter().any(is_blocker),
        "{report}"
    );

    let rename = r#"[{"op":"set","id":"Activity_Bill","values":{"id":"Bill","name":"Send bill"}}]"#;
    let report = &project.pipe(&format!("{APPLY} --format json --strict"), rename).events()[0];
    assert_eq!(report["warnings"], json!({ "added": [], "resolved": [], "preexistingCount": 1 }));
}

#[test]
fn a_batch_may_stand_on_the_command_line_and_its_findings_name_their_element() {
    let run = order().run(&format!("apply order.bpmn --ops {ADD}"));
    assert!(run.code == 0 && run.stdout.contains("error  c7/implementation on Activity_Bill: "), "{run:?}");
}

#[test]
fn refusals_and_dry_runs_write_nothing() {
    let project = order();
    let invalid = r#"[{"op":"set","id":"Activity_PackGoods","values":{"startQuantity":"many"}}]"#;
    let cases = [
        ("--strict", ADD, 1, "E_STRICT"),
        ("", invalid, 1, "E_VALIDATION]: op 0"),
        ("--force --dry-run", invalid, 0, ""),
        ("", r#"[{"op":"tidy"},{"op":"remove","ids":["X"]}]"#, 1, "E_NOT_FOUND]: op 1"),
        ("", "[{", 2, "E_USAGE"),
        ("--dry-run --render out.svg", ADD, 0, ""),
    ];
    for (flags, ops, code, message) in cases {
        let run = project.pipe(format!("{APPLY} {flags}").trim(), ops);
        assert!(run.code == code && run.stderr.contains(message), "{flags} {run:?}");
    }
    assert_eq!(project.read("order.bpmn"), fixture("order-c7.bpmn"));
    assert!(project.read("out.svg").contains("#2f9e44"));
}

#[test]
fn stdout_carries_only_the_file() {
    let windows = format!("\u{feff}{}", fixture("order-c7.bpmn").replace('\n', "\r\n"));
    let project = Project::new().with("order.bpmn", &windows);
    assert_eq!(project.pipe(&format!("{APPLY} --layout none -o -"), "[]").bytes, windows.as_bytes());
    let run = project.pipe(&format!("{APPLY} -o -"), ADD);
    assert!(run.stderr.contains("Activity_Bill") && !run.stdout.replace("\r\n", "").contains('\n'), "{run:?}");
}

#[test]
fn a_projects_naming_rule_makes_the_ids() {
    let project = order().with(".bpmnlintrc", r#"{"rules":{"@miragon/rules/element-id-naming":"warn"}}"#);
    assert!(project.pipe(APPLY, ADD).stdout.contains("serviceTask_bill"));
}

#[test]
fn the_command_sends_its_edit_or_a_refusal() {
    let mut editor = Editor::pulling();
    editor.open("untitled:a", &fixture("order-c7.bpmn"));
    let reply = editor.command("bpmn.apply", json!({ "uri": "untitled:a", "ops": ADD.parse::<Value>().unwrap() }));
    assert_eq!(reply["result"]["report"]["created"][0]["id"], "Activity_Bill");
    assert_eq!(editor.received("workspace/applyEdit")["edit"], reply["result"]["edit"]);
    let reply = editor.command("bpmn.apply", json!({ "uri": "untitled:a", "ops": [{ "op": "remove", "ids": ["X"] }] }));
    assert_eq!((&reply["error"]["data"]["code"], &reply["error"]["data"]["op"]), (&json!("E_NOT_FOUND"), &json!(0)));
}
