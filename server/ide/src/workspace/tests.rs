use bpmn_syntax::ColumnUnit;
use expect_test::expect;

use super::*;
use crate::marked::Project;

const SHIP: &str = r#"<message id="M" name="Paid"/><process id="Ship" name="Ship goods">
    <receiveTask id="Wait" name="Await payment" messageRef="M"/></process>"#;
const CALL: &str = r#"<process id="Caller"><callActivity id="C" calledElement="Ship"/></process>"#;
const RISK: &str = r#"<definitions xmlns="https://www.omg.org/spec/DMN/20191111/MODEL/"><decision id="risk" name="Rate risk"/></definitions>"#;
const FORM: &str = "{\"components\": [{\"id\": \"field\"}],\n \"é\": 1, \"id\": \"approval\"}";

fn places(found: Vec<Found<'_>>) -> String {
    let place = |found: &Found<'_>| {
        let [start, _] = found.entry.span.ends(ColumnUnit::Utf16);
        format!("{}:{}:{}", found.path.display(), start.line, start.character)
    };
    found.iter().map(place).collect::<Vec<_>>().join(" ")
}

fn definitions(content: &str, others: &[(&str, &str)]) -> String {
    let project = Project::new(content, others);
    let name = shared_name(project.analysis.model(), project.offset).unwrap();
    places(project.viewpoint().definitions(name.subject, &name.name))
}

#[test]
fn a_call_leads_to_a_process_a_decision_or_a_form() {
    let others = [("ship.bpmn", SHIP), ("risk.dmn", RISK), ("a.form", FORM), ("other.form", "<form/>")];
    expect!["/w/ship.bpmn:1:42"].assert_eq(&definitions(r#"<callActivity calledElement="Sh$0ip"/>"#, &others));
    expect!["/w/risk.dmn:0:80"].assert_eq(&definitions(r#"<businessRuleTask camunda:decisionRef="$0risk"/>"#, &others));
    assert_eq!(definitions(r#"<userTask camunda:formRef="$0approval"/>"#, &others), "/w/a.form:1:16");
    assert_eq!(definitions(r#"<userTask camunda:formRef="$0field"/>"#, &others), "");
}

#[test]
fn of_namesakes_the_nearest_is_meant() {
    let others = [("b/ship.bpmn", SHIP), ("b/call.bpmn", CALL), ("call.bpmn", CALL)];
    let project = Project::new(r#"<process id="Sh$0ip"/>"#, &others);
    let from = |path| project.index.seen_from(Path::new(path));
    expect!["/w/b/ship.bpmn:1:42"].assert_eq(&places(from("/w/b/call.bpmn").definitions(Subject::Process, "Ship")));
    expect!["/w/b/call.bpmn:1:57 /w/call.bpmn:1:57"]
        .assert_eq(&places(from("/w/b/ship.bpmn").users(Subject::Process, "Ship")));
    expect!["/w/b/call.bpmn:1:57"].assert_eq(&places(from("/w/b/ship.bpmn").sure_callers("Ship")));
}

#[test]
fn the_hierarchy_follows_calls_and_messages() {
    let own = r#"<message id="Note" name="Paid"/><process id="Order">
        <sendTask messageRef="No$0te"/><callActivity calledElement="Ship"/><businessRuleTask camunda:decisionRef="risk"/></process>"#;
    let project = Project::new(own, &[("ship.bpmn", SHIP), ("call.bpmn", CALL), ("risk.dmn", RISK)]);
    let listed = |calls: Vec<Call<'_>>| {
        calls.iter().map(|call| format!("{} ×{}; ", call.other.entry.title(), call.sites.len())).collect::<String>()
    };
    let (here, model) = (project.viewpoint(), project.analysis.model());
    assert_eq!(&*here.callable_at(model, project.offset)[0].entry.name, "Order");
    assert_eq!(listed(here.outgoing_calls("Order")), "Rate risk ×1; Ship goods ×2; ");
    let ship = project.index.seen_from(Path::new("/w/ship.bpmn"));
    assert_eq!(listed(ship.incoming_calls(Subject::Process, "Ship")), "Caller ×1; Order ×2; ");
    expect!["/w/ship.bpmn:2:60"].assert_eq(&places(here.partners(&shared_name(model, project.offset).unwrap())));
}

#[test]
fn symbols_match_loosely_and_the_closest_come_first() {
    let project =
        Project::new(r#"<task id="T" name="Cash $0pay in desk"/>"#, &[("ship.bpmn", SHIP), ("risk.dmn", RISK)]);
    let names =
        |query, limit| project.index.symbols(query, limit).iter().map(|(_, symbol)| &*symbol.name).collect::<Vec<_>>();
    assert_eq!(names("paid", 9), ["Paid", "Cash pay in desk"]);
    assert_eq!(names("RISK", 1), ["Rate risk"]);
    assert_eq!(names("wait", 9), ["Await payment"]);
}

/// The numbers of the lines that are meant.
fn code(subject: Subject, name: &str, source: &str) -> Vec<u32> {
    let name = SharedName { subject, role: Role::Uses, name: name.to_owned(), range: TextRange::default() };
    let found = CodeQuery::new(&name).unwrap().search(source);
    let best = found.iter().map(|&(rank, _)| rank).min();
    found.iter().filter(|&&(rank, _)| Some(rank) == best).map(|(_, span)| span.ends(ColumnUnit::Utf8)[0].line).collect()
}

#[test]
fn a_class_is_found_in_its_package() {
    let source = "package shop;\n// class Pay is old\nclass Payment {}\npublic class Pay {\n static class Card {} }";
    assert_eq!(code(Subject::Class, "shop.Pay", source), [3]);
    assert_eq!(code(Subject::Class, "shop.Pay$Card", source), [4]);
    assert_eq!(code(Subject::Class, "bank.Pay", source), [0_u32; 0]);
}

#[test]
fn a_bean_is_found_by_annotation_method_or_class() {
    assert_eq!(code(Subject::Bean, "billing", "class Billing {}\n@Component(\"billing\")\nclass Other {}"), [1]);
    assert_eq!(
        code(Subject::Bean, "billing", "@Bean\nJavaDelegate billing() { }\nvoid a() { return billing(); }"),
        [1]
    );
    assert_eq!(code(Subject::Bean, "billing", "log(\"billing\");\n@Named\nclass Billing {}"), [2]);
}

#[test]
fn a_job_type_is_found_at_its_worker_else_at_a_constant() {
    assert_eq!(code(Subject::Job, "pay", "log(\"pay\");\n@JobWorker(type = \"pay\")\nvoid run() {}"), [1]);
    assert_eq!(
        code(Subject::Job, "pay", "@JobWorker\nvoid pay() {}\n@JobWorker(type = \"b\")\nvoid pay(int a) {}"),
        [1]
    );
    assert_eq!(code(Subject::Job, "pay", "client.createWorker({\n  taskType: 'pay',\n})"), [1]);
    assert_eq!(code(Subject::Job, "pay", "# 'pay'\nPAY = 'pay'"), [1]);
    assert_eq!(code(Subject::Job, "pay", "log(\"pay\");\nif (STEP == \"pay\") {}\nconst step = \"pay\";"), [2]);
}
