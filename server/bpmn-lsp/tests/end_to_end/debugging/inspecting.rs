//! Variables, expressions, incidents, and the run in the picture.

use serde_json::{Value, json};

use super::{at_start, model, order};
use crate::support::{Debugger, Project, entries, text};

fn opened(debugger: &mut Debugger<'_>, holder: &Value) -> Vec<Value> {
    let body = debugger.ask("variables", json!({ "variablesReference": holder["variablesReference"] }));
    entries(&body["variables"]).cloned().collect()
}

fn scopes(debugger: &mut Debugger<'_>) -> Vec<Value> {
    let frame = debugger.frames()[0]["id"].take();
    entries(&debugger.ask("scopes", json!({ "frameId": frame }))["scopes"]).cloned().collect()
}

#[test]
fn variables_are_listed_by_scope() {
    let project = order();
    let mut debugger = at_start(&project, json!({ "paid": true }));
    debugger.break_at("called/shipping.bpmn", &[("id=\"Pack\"", json!({}))]);
    debugger.go("continue");
    debugger.answer("complete");
    let mut listed = Vec::new();
    for scope in scopes(&mut debugger) {
        for variable in opened(&mut debugger, &scope) {
            listed.push(format!(
                "{}: {} = {}",
                text(&scope["name"]),
                text(&variable["name"]),
                text(&variable["value"])
            ));
        }
    }
    assert!(listed.contains(&"Instance 1 of script task `Pack`: weight = 2".into()), "{listed:?}");
    assert_eq!(listed.last().unwrap(), "Process `Shipping`: paid = true");
}

#[test]
fn fields_and_items_can_be_changed() {
    let project = order();
    let mut debugger = at_start(&project, json!({ "order": { "all items": [{ "price": 5 }, 7], "id": "a\u{1b}" } }));
    let process = scopes(&mut debugger).remove(0);
    let order = opened(&mut debugger, &process).remove(0);
    let fields = opened(&mut debugger, &order);
    assert!(!text(&fields[1]["value"]).contains('\u{1b}'));
    let items = opened(&mut debugger, &fields[0]);
    assert_eq!((text(&items[1]["name"]), text(&items[1]["evaluateName"])), ("[2]", "order.`all items`[2]"));
    let mut set = |holder: &Value, name, value| {
        let arguments = json!({ "variablesReference": holder["variablesReference"], "name": name, "value": value });
        debugger.request("setVariable", arguments).map(|body| text(&body["value"]).to_owned())
    };
    assert_eq!(set(&items[0], "price", "order.`all items`[2] * 2").unwrap(), "14");
    assert_eq!(set(&fields[0], "[2]", "@\"2030-01-31\"").unwrap(), "\"2030-01-31\"");
    assert!(set(&order, "id", "unquoted").unwrap_err().contains("unquoted"));
    debugger.ask("setExpression", json!({ "expression": "order.id", "value": "null" }));
    debugger.evaluate("set order.`all items`[1].tax.rate = 0.2").unwrap();
    assert_eq!(
        debugger.evaluate("order").unwrap(),
        r#"{"all items": [{price: 14, tax: {rate: 0.2}}, "2030-01-31"], id: null}"#
    );
    assert!(debugger.evaluate("set order.`all items`[0] = 1").unwrap_err().ends_with("has no `[0]`"));
    assert_eq!(debugger.evaluate("set 1 + 1 = 2").unwrap_err(), "`1 + 1` is no variable, field or item");
    let page =
        json!({ "variablesReference": fields[0]["variablesReference"], "start": 1, "count": 5, "filter": "indexed" });
    assert_eq!(entries(&debugger.ask("variables", page)["variables"]).count(), 1);
}

#[test]
fn a_breakpoint_on_a_variable_stops_where_the_run_changes_it() {
    let project = order();
    let mut debugger = at_start(&project, json!({ "paid": false }));
    let process = scopes(&mut debugger).remove(0);
    let info = debugger
        .ask("dataBreakpointInfo", json!({ "variablesReference": process["variablesReference"], "name": "paid" }));
    let breakpoints = json!([{ "dataId": info["dataId"] }, { "dataId": "weight", "condition": "weight > 4" }]);
    debugger.ask("setDataBreakpoints", json!({ "breakpoints": breakpoints }));
    debugger.evaluate("set paid = null").unwrap();
    assert!(debugger.go("continue").starts_with("pause"));
    assert_eq!(debugger.answer("complete {paid: true}"), "data breakpoint: On the flow to `Paid`");
    assert_eq!(debugger.go("continue"), "data breakpoint: Instance 3 of script task `Pack`");
    assert_eq!(debugger.go("reverseContinue"), "data breakpoint: On the flow to `Paid`");
}

#[test]
fn a_hover_shows_only_what_has_a_value_and_never_acts() {
    let project = order();
    let mut debugger = at_start(&project, json!({ "total": 4, "send": "post" }));
    debugger.go("continue");
    let mut hover = |expression| debugger.request("evaluate", json!({ "expression": expression, "context": "hover" }));
    assert_eq!(hover("total").unwrap()["result"], "4");
    assert!(hover("serviceTask").is_err() && hover("complete").is_err());
    assert_eq!(debugger.evaluate("send").unwrap(), "\"post\"");
    assert_eq!(debugger.evaluate("=string(now())").unwrap(), "\"2025-01-01T00:00:00Z\"");
    assert!(debugger.evaluate("total == 4").is_err());
}

#[test]
fn a_file_for_camunda_7_also_takes_bare_juel() {
    let lines = "<startEvent id=\"Start\" camunda:initiator=\"who\"/>\nStart > End\n<endEvent id=\"End\"/>";
    let project = Project::new().with("order.bpmn", model(lines));
    let mut debugger = at_start(&project, json!({ "total": 4 }));
    assert_eq!(debugger.evaluate("total == 4 && true").unwrap(), "true");
    assert_eq!(debugger.evaluate("sum([total, 1])").unwrap(), "5");
}

#[test]
fn an_incident_is_tried_again_once_a_variable_is_mended() {
    let project = order();
    let mut debugger = at_start(&project, json!({}));
    debugger.go("continue");
    let at_incident = "exception: Exclusive gateway `Paid` has an incident";
    assert_eq!(debugger.answer("complete"), at_incident);
    let info = debugger.ask("exceptionInfo", json!({ "threadId": debugger.thread }));
    assert!(text(&info["description"]).contains("`paid` is not set"), "{info}");
    assert_eq!(debugger.go("continue"), at_incident);
    debugger.evaluate("set paid = 1").unwrap();
    assert_eq!(debugger.go("continue"), at_incident);
    debugger.evaluate("set paid = false").unwrap();
    assert_eq!(debugger.go("next"), "step: End event `Refused`");
    assert_eq!(debugger.go("reverseContinue"), at_incident);
    assert_eq!(debugger.answer("resolve {paid: true}"), "step: Call activity `Ship`");
}

#[test]
fn each_file_that_was_entered_gets_the_run_for_its_picture() {
    let project = order();
    let mut debugger = at_start(&project, json!({ "paid": true }));
    let shown = |debugger: &mut Debugger<'_>, command| {
        debugger.events.clear();
        debugger.go(command);
        let told = |body: &Value| {
            let file = text(&body["path"]).rsplit(['/', '\\']).next().unwrap();
            format!("{file} {}", body["snapshot"]["path"].as_array().and_then(|path| path.last()).map_or("-", text))
        };
        Vec::from_iter(debugger.bodies("bpmn/run").into_iter().map(told))
    };
    debugger.go("next");
    debugger.answer("complete");
    assert_eq!(shown(&mut debugger, "next"), ["order.bpmn Ship"]);
    assert_eq!(shown(&mut debugger, "stepIn"), ["order.bpmn Ship", "shipping.bpmn Begin"]);
    assert_eq!(shown(&mut debugger, "stepBack"), ["shipping.bpmn -", "order.bpmn Ship"]);
    assert_eq!(shown(&mut debugger, "continue"), ["order.bpmn -"]);
}
