//! A process and its form, in the server.

use serde_json::{Value, json};

use crate::support::{Editor, Project, after};

const ORDER: &str = r#"<userTask id="Review"><extensionElements><zeebe:formDefinition formId="review"/></extensionElements></userTask>
<scriptTask id="Flag"><extensionElements><zeebe:script expression="=not(approved)" resultVariable="isLost"/></extensionElements></scriptTask>"#;
const REVIEW: &str = r#"{"id": "review", "components": [{"type": "checkbox", "key": "approved"}]}"#;

#[test]
fn names_and_unsaved_changes_cross_between_a_process_and_its_form() {
    let process = bpmn_model::sample(ORDER);
    let project = Project::new().with("order.bpmn", &process).with("forms/review.form", REVIEW);
    let (order, review) = (project.uri("order.bpmn"), project.uri("forms/review.form"));
    let mut editor = Editor::start(json!({"rootUri": project.uri(""), "capabilities": Editor::usual_capabilities()}));
    editor.open(&order, &process);
    editor.open(&review, REVIEW);
    let places = [
        after(&review, REVIEW, "\"rev"),
        after(&order, &process, "formId=\""),
        after(&review, REVIEW, "\"app"),
        after(&order, &process, "not(app"),
    ];
    for place in &places {
        let edit = editor.request("textDocument/rename", place.clone());
        assert!([&order, &review].iter().all(|uri| edit["changes"][uri][0]["newText"] == "New"), "{place}: {edit}");
    }
    for place in [&places[1], &places[3]] {
        assert_eq!(editor.request("textDocument/definition", place.clone())[0]["uri"], review);
    }
    for place in [&places[0], &places[2]] {
        assert_eq!(editor.request("textDocument/references", place.clone())[0]["uri"], order);
    }

    assert_eq!(editor.diagnostics(&review, ""), [] as [Value; 0]);
    editor.change(&review, [0, 0], [9, 0], &REVIEW.replace("approved", "aproved"));
    assert_eq!(editor.diagnostics(&order, "data/")[0]["code"], "data/unknown-variable");
    assert_eq!(editor.diagnostics(&review, "")[0]["code"], "form/unknown-variable");
}
