//! What one file learns from the others.

use bpmn_model::sample;
use serde_json::{Value, json};

use crate::support::{Editor, Project, after};

const SHIP: &str = r#"<process id="shipping" name="Ship goods" isExecutable="true"/>"#;
const ORDER: &str = r#"<callActivity id="C" calledElement="shipping"/>
<businessRuleTask id="R" camunda:decisionRef="ratng"/>
<serviceTask id="S" camunda:class="shop.Charge"/>"#;

fn project() -> Project {
    Project::new()
        .with("order.bpmn", sample(ORDER))
        .with("flows/ship ü.bpmn", sample(SHIP))
        .with("rating.dmn", r#"<definitions><decision id="rating"/></definitions>"#)
        .with("src/Charge.java", "package shop;\nclass Charge {}")
        .with(".gitignore", "target/")
        .with("target/ship.bpmn", sample(SHIP))
}

/// A client that pulls and watches no files, once the first scan has ended.
fn indexed(project: &Project, options: Value) -> Editor {
    let capabilities = json!({
        "textDocument": {"diagnostic": {}, "codeAction": {"codeActionLiteralSupport": {"codeActionKind": {"valueSet": []}}}},
        "workspace": {"diagnostics": {"refreshSupport": true}},
        "window": {"workDoneProgress": true},
    });
    let mut editor = Editor::start(
        json!({"rootUri": project.uri(""), "capabilities": capabilities, "initializationOptions": options}),
    );
    while editor.received("$/progress")["value"]["kind"] != "end" {}
    editor
}

#[test]
fn calls_lead_to_models_and_code_and_a_rename_follows_them() {
    let (project, text) = (project(), sample(ORDER));
    let (order, ship) = (project.uri("order.bpmn"), project.uri("flows/ship ü.bpmn"));
    let mut editor = indexed(&project, json!({}));
    editor.open(&order, &text);
    let mut ask =
        |method: &str, before| editor.request(&format!("textDocument/{method}"), after(&order, &text, before));
    assert_eq!(
        ask("definition", "calledElement=\"").as_array().unwrap().iter().map(|found| &found["uri"]).collect::<Vec<_>>(),
        [&ship]
    );
    assert_eq!(ask("implementation", "<serviceTa")[0]["uri"], project.uri("src/Charge.java"));
    let changes = ask("rename", "calledElement=\"")["changes"].take();
    assert_eq!([&changes[&order][0]["newText"], &changes[&ship][0]["newText"]], ["New", "New"]);
    let item = ask("prepareCallHierarchy", "calledElement=\"")[0].take();
    assert_eq!(editor.request("callHierarchy/incomingCalls", json!({"item": item}))[0]["from"]["uri"], order);
    assert_eq!(editor.request("workspace/symbol", json!({"query": "ship go"}))[0]["name"], "Ship goods (shipping)");
}

#[test]
fn findings_follow_the_disk_and_other_buffers() {
    let project = project();
    let (order, ship) = (project.uri("order.bpmn"), project.uri("flows/ship ü.bpmn"));
    let mut editor = indexed(&project, json!({}));
    editor.open(&order, &sample(ORDER));
    assert_eq!(editor.diagnostics(&order, "workspace/")[0]["code"], "workspace/missing-decision");

    std::fs::write(project.path("rating.dmn"), r#"<definitions><decision id="ratng"/></definitions>"#).unwrap();
    editor.received("workspace/diagnostic/refresh");
    assert_eq!(editor.diagnostics(&order, "workspace/"), [] as [Value; 0]);

    editor.open(&ship, &sample(&SHIP.replace("shipping", "Shipping")));
    assert_eq!(editor.diagnostics(&order, "workspace/")[0]["code"], "workspace/missing-process");
    // The old side of a diff is no second definition.
    editor.open("git:/order.bpmn", &sample(ORDER));
    assert_eq!(editor.diagnostics(&order, "workspace/duplicate"), [] as [Value; 0]);
}

#[test]
fn unopened_files_are_checked_on_request_until_they_are_opened() {
    let project = Project::new().with("broken.bpmn", "<definitions");
    let mut editor = indexed(&project, json!({"checkUnopenedFiles": true}));
    let shown = editor.received("textDocument/publishDiagnostics");
    assert_eq!(shown["uri"], project.uri("broken.bpmn"));
    assert!(shown["diagnostics"][0]["code"].as_str().unwrap().starts_with("xml/"));
    editor.open(&project.uri("broken.bpmn"), "<definitions");
    assert_eq!(editor.received("textDocument/publishDiagnostics")["diagnostics"], json!([]));
}

#[test]
fn check_compares_the_files_that_it_is_given() {
    let project = project().with("copy.bpmn", sample(SHIP));
    let codes = |arguments: &str| {
        let events = project.run(&format!("check --format json {arguments}")).events();
        events
            .iter()
            .filter_map(|event| event["code"].as_str()?.strip_prefix("workspace/"))
            .collect::<Vec<_>>()
            .join(" ")
    };
    assert_eq!(codes(""), "duplicate-process-id duplicate-process-id missing-decision");
    assert_eq!(codes("order.bpmn ./order.bpmn"), "");
}

#[test]
fn an_ignored_file_can_be_called_but_clashes_with_none() {
    let settings = "ignore = [\"old\"]\nrules.\"workspace/missing-process\" = \"error\"";
    let old = sample(&format!(r#"{SHIP}<process id="archiving"/>"#));
    let caller = sample(r#"<callActivity id="C" calledElement="archiving"/>"#);
    let project = Project::new().with("bpmn-lsp.toml", settings).with("old/ship.bpmn", &old);
    let project = project.with("ship.bpmn", sample(SHIP)).with("caller.bpmn", caller);
    assert_eq!(project.run("check --format json").found("workspace/"), [""; 0]);
    assert_eq!(project.run("check --format json --no-config").found("workspace/duplicate").len(), 2);

    let (mut editor, ship) = (indexed(&project, json!({})), project.uri("ship.bpmn"));
    editor.open(&ship, &sample(SHIP));
    assert_eq!(editor.diagnostics(&ship, "workspace/"), [] as [Value; 0]);
    editor.open(&project.uri("old/ship.bpmn"), &old);
    assert_eq!(editor.diagnostics(&ship, "workspace/"), [] as [Value; 0]);
}

#[test]
fn a_file_that_is_renamed_does_not_clash_with_its_old_self() {
    let project = Project::new().with("old.bpmn", sample(SHIP));
    let (mut editor, old, new) = (indexed(&project, json!({})), project.uri("old.bpmn"), project.uri("new.bpmn"));
    editor.open(&old, &sample(SHIP));
    editor.diagnostics(&old, "");
    std::fs::rename(project.path("old.bpmn"), project.path("new.bpmn")).unwrap();
    editor.close(&old);
    editor.open(&new, &sample(SHIP));
    assert_eq!(editor.diagnostics(&new, "workspace/"), [] as [Value; 0]);
}

#[test]
fn a_buffer_that_is_closed_unsaved_stops_counting_at_once() {
    let project = Project::new().with("ship.bpmn", sample(SHIP)).with("other.bpmn", "");
    let (mut editor, ship, other) = (indexed(&project, json!({})), project.uri("ship.bpmn"), project.uri("other.bpmn"));
    editor.open(&ship, &sample(SHIP));
    editor.open(&other, &sample(SHIP));
    assert_eq!(editor.diagnostics(&ship, "workspace/duplicate").len(), 1);
    editor.close(&other);
    assert_eq!(editor.diagnostics(&ship, "workspace/"), [] as [Value; 0]);
}

#[test]
fn unsafe_fixes_know_the_other_files() {
    let project = project();
    assert!(project.run("check --diff --unsafe-fixes").stdout.contains(r#"decisionRef="rating""#));
    project.run("check --fix --unsafe-fixes");
    assert!(project.read("order.bpmn").contains(r#"decisionRef="rating""#));
}

#[test]
fn a_rename_reaches_the_settings_and_names_the_callers_that_it_leaves() {
    let settings = "[[suppressions]]\nelements = ['shipping', 'C']\nrules = ['lint']\n";
    let project = project().with("copy/ship.bpmn", sample(SHIP)).with("bpmn-lsp.toml", settings);
    let (order, ship, toml) =
        (project.uri("order.bpmn"), project.uri("flows/ship ü.bpmn"), project.uri("bpmn-lsp.toml"));
    let mut editor = indexed(&project, json!({}));
    let mut renamed = |uri: &str, text: &str, before| {
        editor.open(uri, text);
        editor.request("textDocument/rename", after(uri, text, before))["changes"][&toml][0]["newText"].take()
    };
    assert_eq!(renamed(&order, &sample(ORDER), "callActivity id=\""), r#"elements = ['shipping', "New"]"#);
    assert_eq!(renamed(&ship, &sample(SHIP), "process id=\""), r#"elements = ['shipping', "New", 'C']"#);
    assert_eq!(
        editor.received("window/showMessage")["message"],
        "Another file also defines `shipping`, so these callers were left as they are: order.bpmn"
    );
}

#[test]
fn a_job_type_leads_to_a_constant_only_in_its_own_project() {
    let text = sample(r#"<serviceTask id="S" camunda:type="external" camunda:topic="pay"/>"#);
    let project =
        Project::new().with("shop/pom.xml", "").with("game/package.json", "{}").with("game/a.js", "const PAY = 'pay'");
    let document = project.uri("shop/order.bpmn");
    // The oldest clients name their folder only so.
    let mut editor = Editor::start(json!({"rootPath": project.path(""), "capabilities": {}}));
    editor.open(&document, &text);
    let mut target =
        || editor.request("textDocument/definition", after(&document, &text, "topic=\"p"))[0]["uri"].clone();
    assert_eq!(target(), Value::Null);
    let project = project.with("shop/src/Jobs.java", "static final String PAY = \"pay\";");
    assert_eq!(target(), project.uri("shop/src/Jobs.java"));
}

#[test]
fn a_variable_is_checked_found_and_renamed_across_a_call() {
    let script = |expression: &str, result: &str| {
        format!(
            r#"<scriptTask id="T"><extensionElements><zeebe:script expression="={expression}" resultVariable="{result}"/></extensionElements></scriptTask>"#
        )
    };
    let call = r#"<callActivity id="C"><extensionElements><zeebe:calledElement processId="billing"/></extensionElements></callActivity>"#;
    let callee = sample(&format!(
        r#"<process id="billing" isExecutable="true">{}</process>"#,
        script("floor(orderTotal)", "due")
    ));
    let project = Project::new()
        .with("order.bpmn", sample(&(script("5", "orderTotal") + call)))
        .with("billing.bpmn", callee.clone());
    let (order, billing) = (project.uri("order.bpmn"), project.uri("billing.bpmn"));
    let mut editor = indexed(&project, json!({}));
    editor.open(&billing, &callee);
    let mut ask =
        |method: &str| editor.request(&format!("textDocument/{method}"), after(&billing, &callee, "floor(ord"));
    assert_eq!(ask("definition")[0]["uri"], order);
    assert_eq!(ask("documentHighlight").as_array().unwrap().len(), 1);
    assert_eq!(ask("signatureHelp")["signatures"][0]["label"], "floor(n, scale?): number");
    let changes = ask("rename")["changes"].take();
    assert_eq!([&changes[&order][0]["newText"], &changes[&billing][0]["newText"]], ["New", "New"]);
}

#[test]
fn a_message_name_can_be_mended_in_the_other_file() {
    let with = |name: &str, node: &str| {
        sample(&format!(
            r#"<message id="M" name="{name}"/><process id="{node}" isExecutable="true" camunda:historyTimeToLive="1"><{node} id="N" messageRef="M"/></process>"#
        ))
    };
    let (sender, receiver) = (with("paymentRecieved", "sendTask"), with("paymentReceived", "receiveTask"));
    let project = Project::new().with("a.bpmn", sender).with("b.bpmn", receiver.clone());
    let (other, uri) = (project.uri("a.bpmn"), project.uri("b.bpmn"));
    let mut editor = indexed(&project, json!({}));
    editor.open(&uri, &receiver);
    let found = editor.diagnostics(&uri, "flow/similar-name").remove(0);
    let request = json!({"textDocument": {"uri": uri}, "range": found["range"], "context": {"diagnostics": [], "only": ["quickfix"]}});
    let actions = editor.request("textDocument/codeAction", request);
    let edits = actions.as_array().unwrap().iter().find_map(|action| action["edit"]["changes"].get(&other)).unwrap();
    assert!(edits[0]["newText"].as_str().unwrap().contains("ei"), "{edits}");
}

#[test]
fn a_bean_leads_to_its_class_from_any_expression() {
    let text = sample(
        r#"<serviceTask id="S" camunda:delegateExpression="${charge}"/>
        <userTask id="U" camunda:assignee="${charge.clerkFor(total)}"/>"#,
    );
    let project = project().with("order.bpmn", &text);
    let (order, mut editor) = (project.uri("order.bpmn"), indexed(&project, json!({})));
    editor.open(&order, &text);
    for before in ["delegateExpression=\"${ch", "assignee=\"${ch"] {
        let found = editor.request("textDocument/definition", after(&order, &text, before));
        assert_eq!(found[0]["uri"], project.uri("src/Charge.java"), "{before}");
    }
}
