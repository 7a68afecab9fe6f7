//! A process and its decision, on the command line and in the server.

use bpmn_decision::sample_table;
use serde_json::{Value, json};

use crate::support::{Editor, Project, after, entries, repository};

const ORDER: &str = r#"<scriptTask id="Sum"><extensionElements><zeebe:script expression="=5" resultVariable="amount"/></extensionElements></scriptTask>
<businessRuleTask id="Rate"><extensionElements><zeebe:calledDecision decisionId="risk" resultVariable="rating"/></extensionElements></businessRuleTask>
<scriptTask id="Flag"><extensionElements><zeebe:script expression='=rating = "high"' resultVariable="isRisky"/></extensionElements></scriptTask>"#;

fn project() -> Project {
    let risk = sample_table("risk", "UNIQUE", "amount => level\n< 100 => \"low\"\n>= 100 => \"high\"");
    Project::new().with("order.bpmn", bpmn_model::sample(ORDER)).with("rules/risk.dmn", bpmn_decision::sample(&risk))
}

#[test]
fn a_slip_in_the_decision_shows_in_the_process_however_it_is_checked() {
    let project = project();
    let slipped = project.read("rules/risk.dmn").replace("high", "top");
    let project = project.with("rules/risk.dmn", slipped);
    for paths in ["", "order.bpmn", "order.bpmn rules/risk.dmn"] {
        assert_eq!(project.run(&format!("check {paths} --format json")).found("data/type"), ["order.bpmn warning"]);
    }
}

#[test]
fn a_file_in_utf_16_with_a_prefix_has_the_same_findings_and_keeps_its_encoding() {
    let plain = project().read("rules/risk.dmn").replace("\"low\"", "'löw'").replace(">= 100", "> 100");
    let odd = plain.replace('<', "<d:").replace("<d:/", "</d:").replace("xmlns=", "xmlns:d=").replace('\n', "\r\n");
    let utf_16 = |text: &str| format!("\u{feff}{text}").encode_utf16().flat_map(u16::to_le_bytes).collect::<Vec<_>>();
    let project = Project::new().with("plain.dmn", &plain).with("odd.dmn", utf_16(&odd));
    let codes = |name| {
        project
            .run(&format!("check {name} --format json"))
            .events()
            .iter()
            .map(|it| it["code"].clone())
            .collect::<Vec<_>>()
    };
    assert_eq!(codes("odd.dmn"), codes("plain.dmn"));
    assert_eq!(codes("odd.dmn")[1..3], ["dmn/gap", "dmn/syntax"]);
    assert_eq!(project.run("check odd.dmn --fix").code, 0);
    assert_eq!(std::fs::read(project.path("odd.dmn")).unwrap(), utf_16(&odd.replace('\'', "\"")));
}

#[test]
fn names_and_unsaved_changes_cross_between_the_open_files() {
    let project = project();
    let (order, risk) = (project.uri("order.bpmn"), project.uri("rules/risk.dmn"));
    let (process, decision) = (project.read("order.bpmn"), project.read("rules/risk.dmn"));
    let mut editor = Editor::start(json!({"rootUri": project.uri(""), "capabilities": Editor::usual_capabilities()}));
    editor.open(&order, &process);
    editor.open(&risk, &decision);
    let places = [
        after(&order, &process, "decisionId=\""),
        after(&risk, &decision, "<decision id=\""),
        after(&order, &process, "resultVariable=\"am"),
        after(&risk, &decision, "<text>am"),
    ];
    for place in &places {
        let edit = editor.request("textDocument/rename", place.clone());
        let changed =
            edit["changes"].as_object().map_or_else(|| entries(&edit["documentChanges"]).count(), |it| it.len());
        assert_eq!(changed, 2, "{place}");
    }
    assert_eq!(editor.request("textDocument/definition", places[3].clone())[0]["uri"], order);
    assert_eq!(
        editor.request("textDocument/references", places[1].clone()).as_array().unwrap().last().unwrap()["uri"],
        order
    );

    assert_eq!(editor.diagnostics(&order, "data/"), [] as [Value; 0]);
    editor.change(&risk, [0, 0], [99, 0], &decision.replace("amount", "amuont"));
    assert_eq!(editor.diagnostics(&order, "data/")[0]["code"], "data/unknown-variable");
}

#[test]
fn the_manual_shows_what_show_prints() {
    let manual = std::fs::read_to_string(repository().join("docs/decisions.md")).unwrap();
    assert!(manual.contains(&project().run("show rules/risk.dmn").stdout));
}
