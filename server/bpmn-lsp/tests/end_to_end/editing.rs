//! The features of one file, as they look on the wire.

use bpmn_model::sample;
use serde_json::{Value, json};

use crate::support::{Editor, after};

const URI: &str = "untitled:order";
const ORDER: &str = r#"<task id="A" name="Prüfen 😀"/><task id="B"/><sequenceFlow id="F" sourceRef="A" targetRef="B">
<conditionExpression>=abs(n) > 1</conditionExpression>
</sequenceFlow>
<bpmndi:BPMNDiagram><bpmndi:BPMNPlane bpmnElement="P">
<bpmndi:BPMNShape id="S" bpmnElement="A"><dc:Bounds x="0" y="0" width="100" height="80"/></bpmndi:BPMNShape>
</bpmndi:BPMNPlane></bpmndi:BPMNDiagram>"#;

fn editor(capabilities: Value) -> Editor {
    let mut editor = Editor::start(json!({"capabilities": capabilities}));
    editor.open(URI, &sample(ORDER));
    editor
}

fn ask(editor: &mut Editor, method: &str, before: &str) -> Value {
    editor.request(&format!("textDocument/{method}"), after(URI, &sample(ORDER), before))
}

fn position(before: &str) -> Value {
    after(URI, &sample(ORDER), before)["position"].take()
}

fn count(list: &Value) -> usize {
    list.as_array().unwrap().len()
}

#[test]
fn ids_are_followed_and_renamed_in_the_clients_columns() {
    let mut editor = editor(json!({}));
    assert_eq!(ask(&mut editor, "definition", "targetRef=\"")[0]["range"]["start"], position("/><task id=\""));
    assert_eq!(ask(&mut editor, "declaration", "<ta")[0]["range"]["start"], position("Shape id=\""));
    assert_eq!(count(&ask(&mut editor, "references", "<task id=\"")), 2);
    assert_eq!(count(&ask(&mut editor, "documentHighlight", "<task id=\"")), 3);
    assert_eq!(count(&ask(&mut editor, "rename", "sourceRef=\"")["changes"][URI]), 3);
    assert_eq!(ask(&mut editor, "prepareRename", "<ta"), Value::Null);
    let mut taken = after(URI, &sample(ORDER), "sourceRef=\"");
    taken["newName"] = json!("B");
    assert_eq!(editor.call("textDocument/rename", taken)["error"]["code"], -32803);
}

#[test]
fn snippets_and_pictures_go_only_to_clients_that_can_show_them() {
    let document =
        json!({"hover": {"contentFormat": ["markdown"]}, "completion": {"completionItem": {"snippetSupport": true}}});
    let mut rich = editor(json!({"textDocument": document, "general": {"markdown": {"parser": "marked"}}}));
    let mut plain = editor(json!({}));
    let hover = |editor: &mut Editor| ask(editor, "hover", "sourceRef=\"")["contents"]["value"].to_string();
    assert!(hover(&mut rich).contains("**Prüfen 😀**") && hover(&mut rich).contains("(data:image/svg+xml;base64,"));
    assert!(hover(&mut plain).starts_with("\"Task Prüfen 😀 (A)") && !hover(&mut plain).contains("data:"));
    let first = |editor: &mut Editor| ask(editor, "completion", "<sequenceFlow ")[0]["textEdit"]["newText"].take();
    assert_eq!(ask(&mut plain, "completion", "targetRef=\"")[0]["label"], "B");
    assert_eq!(first(&mut rich), "id");
    let element =
        |editor: &mut Editor| ask(editor, "completion", "</sequenceFlow>")[0]["textEdit"]["newText"].to_string();
    assert!(element(&mut rich).contains("${1:") && !element(&mut plain).contains('$'));
}

#[test]
fn the_picture_in_a_hover_follows_the_theme() {
    let document = json!({"hover": {"contentFormat": ["markdown"]}});
    let mut editor = editor(json!({"textDocument": document, "general": {"markdown": {"parser": "marked"}}}));
    let mut hover_in = |theme: &str| {
        editor.notify("workspace/didChangeConfiguration", json!({"settings": {"bpmn": {"theme": theme}}}));
        ask(&mut editor, "hover", "sourceRef=\"")["contents"]["value"].take()
    };
    let [light, dark, light_again] = ["light", "dark", "light"].map(&mut hover_in);
    assert!(light != dark && light == light_again);
}

#[test]
fn the_whole_document_has_an_outline_folds_hints_tokens_and_a_format() {
    let mut editor = editor(json!({"textDocument": {"documentSymbol": {"hierarchicalDocumentSymbolSupport": true}}}));
    let range = json!({"start": {"line": 0, "character": 0}, "end": {"line": 3, "character": 0}});
    let options = json!({"tabSize": 2, "insertSpaces": true});
    let params =
        json!({"textDocument": {"uri": URI}, "range": range, "options": options, "positions": [position("Prü")]});
    let mut whole = |method: &str| editor.request(&format!("textDocument/{method}"), params.clone());
    assert_eq!(whole("documentSymbol")[0]["children"][0]["name"], "Prüfen 😀");
    assert_eq!(whole("foldingRange")[2], json!({"startLine": 2, "endLine": 3}));
    assert_eq!(
        whole("inlayHint"),
        json!([{"position": position("sourceRef=\"A\""), "label": "Prüfen 😀", "paddingLeft": true}])
    );
    assert_eq!(whole("semanticTokens/full")["data"].as_array().unwrap()[..10], [3, 22, 3, 3, 1, 0, 3, 1, 9, 0]);
    assert_eq!(whole("selectionRange")[0]["parent"]["range"]["end"], position("😀"));
    assert_eq!(whole("formatting")[0]["newText"], "\n  ");
    assert!(count(&whole("rangeFormatting")) < count(&whole("formatting")));
    assert_eq!(ask(&mut editor, "linkedEditingRange", "<seq")["ranges"][1]["end"], position("</sequenceFlow"));
}
