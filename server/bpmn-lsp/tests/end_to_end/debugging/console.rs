//! The commands that answer waits, their completion, and the offers for a quick pick.

use serde_json::{Value, json};

use super::{at_start, model, order};
use crate::support::{Debugger, Project, entries, text};

/// Plain BPMN that waits for one thing after the other.
fn waiting() -> Project {
    let lines = r#"<message id="M" name="money received"/>
        <signal id="S" name="go"/>
        <process id="P" isExecutable="true">
        <startEvent id="Start"/>
        Start > Pay
        <receiveTask id="Pay" messageRef="M"/>
        <boundaryEvent id="Late" attachedToRef="Pay" cancelActivity="false">
        <timerEventDefinition><timeDuration>P2D</timeDuration></timerEventDefinition></boundaryEvent>
        Late > Reminded
        <endEvent id="Reminded"/>
        Pay > Which
        <exclusiveGateway id="Which"/>
        Which > Go
        Which > End
        <intermediateCatchEvent id="Go"><signalEventDefinition signalRef="S"/></intermediateCatchEvent>
        Go > Check
        <userTask id="Check"><multiInstanceLoopCharacteristics>
        <loopCardinality>2</loopCardinality></multiInstanceLoopCharacteristics></userTask>
        Check > End
        <endEvent id="End"/>
        </process>"#;
    Project::new().with("order.bpmn", model(lines))
}

fn offered(debugger: &mut Debugger<'_>) -> Vec<String> {
    entries(&debugger.ask("bpmn/answers", Value::Null)["answers"]).map(|it| text(&it["command"]).into()).collect()
}

#[test]
fn messages_signals_choices_and_the_clock_are_commands() {
    let project = waiting();
    let mut debugger = at_start(&project, json!({}));
    let at_message = "pause: Receive task `Pay` waits for the message `money received`";
    assert_eq!(debugger.go("continue"), at_message);
    assert!(debugger.output().ends_with("Go on with `send Pay` or `advance Late`; `help` tells more.\n"));
    assert_eq!(debugger.evaluate("complete").unwrap_err(), "No job or user task is waiting; `waits` tells what is");
    assert_eq!(debugger.evaluate("send cash").unwrap_err(), "No message or signal event `cash` is waiting, only `Pay`");
    assert!(debugger.evaluate("advance soon").unwrap_err().contains("is no duration"));
    assert_eq!(debugger.answer("advance PT1H"), at_message);
    assert!(debugger.evaluate("waits").unwrap().starts_with("It is 2025-01-01T01:00:00Z."));
    assert_eq!(debugger.answer("advance"), at_message);
    assert!(debugger.bodies("bpmn/waiting").is_empty());
    assert!(debugger.output().contains("End event `Reminded`"));
    assert!(debugger.answer(r#"send money received {"sum": 3}"#).contains("`Which` waits for a choice"));
    assert_eq!(offered(&mut debugger), ["choose Which_Go", "choose Which_End"]);
    assert!(debugger.evaluate("choose Which_Go Which_End").unwrap_err().starts_with("Choose one of"));
    debugger.answer("choose Which_Go");
    debugger.answer("send go");
    let second = offered(&mut debugger).remove(2);
    assert!(second.starts_with("complete #"), "{second}");
    assert_eq!(debugger.answer(&second), "pause: Instance 1 of user task `Check` waits for its user");
    assert_eq!(debugger.answer("complete {twice: sum * 2}"), "exit 0");
    assert!(debugger.output().ends_with("The process completes.\n  sum = 3\n  twice = 6\n"), "{}", debugger.output());
}

#[test]
fn a_job_throws_an_error_that_is_offered() {
    let project = order();
    let mut debugger = at_start(&project, json!({}));
    debugger.go("next");
    assert_eq!(
        offered(&mut debugger),
        ["complete Charge", "complete Charge {}", "throw Charge DECLINED", "throw Charge CODE"]
    );
    assert!(debugger.evaluate("throw").unwrap_err().starts_with("Name the error's code"));
    assert!(debugger.evaluate("complete {paid: ").is_err());
    assert!(debugger.bodies("bpmn/waiting").is_empty());
    assert!(debugger.go("next").starts_with("pause: Service task `Charge` waits"));
    assert_eq!(debugger.bodies("bpmn/waiting").len(), 1);
    assert_eq!(debugger.answer("throw charge-it DECLINED"), "step: Boundary event `Failed`");
    assert_eq!(debugger.threads(), ["Token 1"]);
    assert_eq!(debugger.go("stepBack"), "step: Service task `Charge`");
    assert_eq!(debugger.answer("throw OTHER"), "exception: Service task `Charge` has an incident");
}

#[test]
fn the_job_of_an_ad_hoc_sub_process_starts_activities_or_ends_it() {
    let lines = r#"<startEvent id="Start"/>
        Start > Agent
        <adHocSubProcess id="Agent"><extensionElements><zeebe:taskDefinition type="agent"/></extensionElements>
        job Search
        </adHocSubProcess>"#;
    let project = Project::new().with("order.bpmn", model(lines));
    let mut debugger = at_start(&project, json!({}));
    debugger.go("continue");
    assert!(debugger.answer("choose Search {query: \"a\"}").starts_with("pause: Service task `Search`"));
    assert_eq!(debugger.evaluate("query").unwrap(), "\"a\"");
    assert!(debugger.answer("complete").contains("`Agent` waits"));
    assert_eq!(debugger.answer("complete"), "exit 0");
}

#[test]
fn the_console_completes() {
    let project = order();
    let mut debugger = at_start(&project, json!({ "customer": { "name": "Åsa", "number": 1 } }));
    debugger.go("next");
    let mut completed = |typed: &str| {
        let body = debugger.ask("completions", json!({ "text": typed, "column": typed.encode_utf16().count() + 1 }));
        let applied = |item: &Value| {
            format!("{}{}", &typed[..typed.len() - item["length"].as_u64().unwrap() as usize], text(&item["text"]))
        };
        Vec::from_iter(entries(&body["targets"]).map(applied))
    };
    assert_eq!(completed("comp"), ["complete"]);
    assert_eq!(completed("complete "), ["complete Charge", "complete charge-it"]);
    assert_eq!(completed("complete charge-i"), ["complete charge-it"]);
    assert_eq!(completed("throw Charge D"), ["throw Charge DECLINED"]);
    assert_eq!(completed("complete {\"é\": cus"), ["complete {\"é\": customer"]);
    assert_eq!(completed("[customer.n"), ["[customer.name", "[customer.number"]);
    assert_eq!(completed("1 + flatt"), ["1 + flatten"]);
}
