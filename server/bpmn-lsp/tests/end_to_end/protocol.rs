//! The server as a client meets it: positions, versions, cancellation and bad frames.

use bpmn_model::sample;
use serde_json::{Value, json};

use crate::support::Editor;

const URI: &str = "untitled:order.bpmn";

/// Its third line has a mistyped reference after an emoji.
fn mistyped() -> String {
    sample(r#"<task id="Pay" name="😀"/><sequenceFlow id="F" sourceRef="Pay" targetRef="Pya"/>"#)
}

#[test]
fn positions_count_in_the_negotiated_unit() {
    for (encoding, column) in [("utf-16", 74), ("utf-8", 76)] {
        let mut editor = Editor::start(
            json!({"capabilities": {"general": {"positionEncodings": [encoding]}, "textDocument": {"diagnostic": {}}}}),
        );
        assert_eq!(editor.capabilities["positionEncoding"], encoding);
        editor.open(URI, &mistyped());
        let found = editor.diagnostics(URI, "schema/");
        assert_eq!(found[0]["range"]["start"], json!({"line": 2, "character": column}));
        assert_eq!(found[0]["data"], json!({"element": "F", "blocksDeploy": false}));
        editor.change(URI, [2, column], [2, column + 3], "Pay");
        assert_eq!(editor.diagnostics(URI, "schema/"), [] as [Value; 0]);
    }
}

#[test]
fn a_burst_of_changes_is_pushed_in_order_up_to_the_last_version() {
    let mut editor = Editor::start(json!({"capabilities": {}}));
    editor.open(URI, &mistyped());
    let last = (0..300).map(|index| editor.change(URI, [2, 74 + index], [2, 74 + index], "x")).last().unwrap();
    let mut seen = -1;
    while seen < last {
        let pushed = editor.received("textDocument/publishDiagnostics");
        assert!(pushed["version"].as_i64().unwrap() >= seen);
        seen = pushed["version"].as_i64().unwrap();
        assert!(pushed.to_string().contains(&format!("`{}Pya`", "x".repeat(seen.max(1) as usize - 1))));
    }
    editor.close(URI);
    while editor.received("textDocument/publishDiagnostics")["diagnostics"] != json!([]) {}
}

#[test]
fn the_changes_of_one_message_apply_in_turn_whatever_their_order() {
    let change = |start: u32, end: u32, text: &str| json!({"range": {"start": {"line": 2, "character": start}, "end": {"line": 2, "character": end}}, "text": text});
    let from_the_end = [change(76, 77, "3"), change(74, 74, "1")];
    let touching = [change(75, 75, "b"), change(75, 75, "a")];
    let from_the_start = [change(74, 74, "12"), change(76, 77, "3")];
    let after_a_whole_text = [json!({"text": mistyped().replace("Pya", "New")}), change(74, 75, "F")];
    for (changes, expected) in
        [(from_the_end, "`1Py3`"), (touching, "`Pabya`"), (from_the_start, "`123ya`"), (after_a_whole_text, "`Few`")]
    {
        let mut editor = Editor::pulling();
        editor.open(URI, &mistyped());
        editor.notify(
            "textDocument/didChange",
            json!({"textDocument": {"uri": URI, "version": 1}, "contentChanges": changes}),
        );
        let message = editor.diagnostics(URI, "schema/")[0]["message"].to_string();
        assert!(message.contains(expected), "{message}");
    }
}

#[test]
fn a_quick_fix_is_resolved_lazily_and_only_for_its_version() {
    let actions = json!({"dataSupport": true, "resolveSupport": {"properties": ["edit"]}});
    let mut editor =
        Editor::start(json!({"capabilities": {"textDocument": {"diagnostic": {}, "codeAction": actions}}}));
    editor.open(URI, &mistyped());
    let range = editor.diagnostics(URI, "schema/")[0]["range"].take();
    let params =
        json!({"textDocument": {"uri": URI}, "range": range, "context": {"diagnostics": [], "only": ["quickfix"]}});
    let action = editor.request("textDocument/codeAction", params)[0].take();
    assert_eq!(
        (&action["title"], &action["isPreferred"], &action["edit"]),
        (&json!("Change to `Pay`"), &json!(true), &Value::Null)
    );
    let resolved = editor.request("codeAction/resolve", action.clone());
    assert_eq!(resolved["edit"]["changes"][URI], json!([{"range": range, "newText": "Pay"}]));
    editor.change(URI, [0, 0], [0, 0], " ");
    assert_eq!(editor.call("codeAction/resolve", action)["error"]["code"], -32801);
}

#[test]
fn a_quick_fix_still_resolves_when_other_findings_have_gone() {
    let actions = json!({"dataSupport": true, "resolveSupport": {"properties": ["edit"]}});
    let mut editor =
        Editor::start(json!({"capabilities": {"textDocument": {"diagnostic": {}, "codeAction": actions}}}));
    editor.open(URI, &mistyped());
    let range = editor.diagnostics(URI, "schema/")[0]["range"].take();
    let params =
        json!({"textDocument": {"uri": URI}, "range": range, "context": {"diagnostics": [], "only": ["quickfix"]}});
    let action = editor.request("textDocument/codeAction", params)[0].take();
    assert!(!editor.diagnostics(URI, "lint/").is_empty());
    editor.notify("workspace/didChangeConfiguration", json!({"settings": {"bpmn": {"rules": {"lint": "off"}}}}));
    assert!(editor.diagnostics(URI, "lint/").is_empty());
    assert_eq!(editor.request("codeAction/resolve", action)["edit"]["changes"][URI][0]["newText"], "Pay");
}

#[test]
fn bad_frames_cost_only_themselves() {
    let mut editor = Editor::pulling();
    for body in ["{not json", "[]", r#"{"jsonrpc":"2.0"}"#, r#"{"method":7}"#] {
        editor.send(body);
    }
    editor.send_raw("Content-Length: many\r\n\r\n{}");
    let open = json!({"jsonrpc": "2.0", "method": "textDocument/didOpen",
        "params": {"textDocument": {"uri": URI, "languageId": "xml", "version": 1, "text": mistyped()}}});
    editor.send(&open.to_string().replace('😀', r"\ud83d"));
    assert_eq!(editor.diagnostics(URI, "schema/")[0]["range"]["start"]["character"], 73);
}

#[test]
fn a_cancelled_request_is_answered_as_such() {
    let mut editor = Editor::pulling();
    editor.open(URI, &sample(&"<task/>".repeat(50_000)));
    let frame = |body: Value| format!("Content-Length: {}\r\n\r\n{body}", body.to_string().len());
    let request = json!({"jsonrpc": "2.0", "id": 99, "method": "textDocument/diagnostic", "params": {"textDocument": {"uri": URI}}});
    editor.send_raw(
        &(frame(request) + &frame(json!({"jsonrpc": "2.0", "method": "$/cancelRequest", "params": {"id": 99}}))),
    );
    assert_eq!(editor.reply_to(99)["error"]["code"], -32800);
}

#[test]
fn a_refused_command_carries_its_code_and_a_hint() {
    let mut editor = Editor::pulling();
    let error = editor.command("bpmn.status", json!({"uri": URI}))["error"]["data"].take();
    assert!(error["code"] == "E_USAGE" && error["hint"].is_string(), "{error}");
    editor.open(URI, &crate::support::fixture("order-c7.bpmn"));
    assert_eq!(
        editor.command("bpmn.status", json!({"uri": URI}))["result"],
        json!({
            "profile": "c7", "engine": "Camunda 7", "reason": "the file's modeler says so", "version": "7.24",
            "blockers": 0, "silenced": 0,
        })
    );
}

#[test]
fn exit_ends_the_server_and_tells_whether_shutdown_came_first() {
    let mut editor = Editor::pulling();
    editor.request("shutdown", Value::Null);
    assert_eq!([editor.exit(), Editor::pulling().exit()], [0, 1]);
}

#[test]
fn unknown_capabilities_and_dollar_requests_do_no_harm() {
    let mut capabilities = Editor::usual_capabilities();
    capabilities["textDocument"]["foldingRange"] = json!({"foldingRangeKind": {"valueSet": ["comment", "code"]}});
    capabilities["textDocument"]["hover"] = json!({"contentFormat": ["html", "markdown"], "dynamicRegistration": 1});
    let mut editor = Editor::start(json!({"capabilities": capabilities}));
    assert!(editor.capabilities["diagnosticProvider"].is_object());
    assert_eq!(editor.call("$/unknown", json!({}))["error"]["code"], -32601);
}

#[test]
fn a_client_of_the_first_protocol_gets_commands_and_old_kinds_of_symbol() {
    let mut editor = Editor::start(json!({"capabilities": {"workspace": {"applyEdit": true}}}));
    editor.open(URI, &mistyped());
    let pushed = editor.until_pushed(URI, "schema/", true);
    let found = pushed["diagnostics"].as_array().unwrap().iter().find(|it| it["severity"] == 1).unwrap();
    let params = json!({"textDocument": {"uri": URI}, "range": found["range"], "context": {"diagnostics": []}});
    let command = editor.request("textDocument/codeAction", params)[0].take();
    assert_eq!(command["title"], "Change to `Pay`");
    editor.request("workspace/executeCommand", command);
    assert_eq!(editor.received("workspace/applyEdit")["edit"]["changes"][URI][0]["newText"], "Pay");

    editor.open("untitled:b", &sample(r#"<startEvent id="S"/><exclusiveGateway id="G"/><subProcess id="U"/>"#));
    let symbols = editor.request("textDocument/documentSymbol", json!({"textDocument": {"uri": "untitled:b"}}));
    assert_eq!(
        symbols.as_array().unwrap().iter().map(|it| it["kind"].as_u64().unwrap()).collect::<Vec<_>>(),
        [5, 7, 17, 4]
    );
}

#[cfg(unix)]
#[test]
fn the_server_ends_with_its_client() {
    let mut client = std::process::Command::new("cat").stdin(std::process::Stdio::piped()).spawn().unwrap();
    let editor = Editor::start(json!({"processId": client.id(), "capabilities": {}}));
    client.wait().unwrap();
    assert_eq!(editor.until_it_ends(), 1);
    assert_eq!(crate::support::Project::new().run("--stdio --clientProcessId=1").stderr, "");
}
