use std::path::Path;
use std::sync::Arc;

use bpmn_model::sample;
use expect_test::expect;

use super::comparison::{Comparison, Pair, Verdict};
use super::{Migration, Request, migrate};
use crate::Analysis;

fn migrated(text: &str) -> Migration {
    migrate(&Analysis::new(text, Arc::default()), Request::default()).unwrap().unwrap()
}

fn tasks(migration: &Migration) -> String {
    let line =
        |task: &super::Task| format!("{} {}: {}\n", task.topic.name(), task.element.as_deref().unwrap(), task.message);
    migration.tasks.iter().map(line).collect()
}

#[test]
fn each_fault_is_one_task_and_a_second_run_still_has_them_all() {
    let first = migrated(&sample(
        r#"<message id="M" name="paid"/>
<process id="P" isExecutable="true">
  <startEvent id="S"/>
  <receiveTask id="Wait" messageRef="M"/>
  <serviceTask id="Pay" camunda:class="shop.Pay"/>
  <callActivity id="Call" calledElement="${registry.find()}"/>
  <transaction id="Book"><startEvent id="Begin"/></transaction>
  <intermediateCatchEvent id="If"><conditionalEventDefinition><condition>${ready}</condition></conditionalEventDefinition></intermediateCatchEvent>
</process>"#,
    ));
    expect![[r#"
        correlation M: Replace the placeholder `=correlationKey` by the value with which message "paid" finds its instance, such as `=orderId`
        code Pay: Write a worker for the job type `pay` that does what `shop.Pay` did
        expression Call: Write the called process's id in FEEL, or have a worker compute it first: `registry.find()` calls Java code
        model Book: Camunda 8 does not support `transaction`
    "#]].assert_eq(&tasks(&first));
    let second = migrated(first.analysis.text());
    assert_eq!((second.has_changed(), &second.changes[..]), (false, &[][..]));
    let places =
        |migration: &Migration| Vec::from_iter(migration.tasks.iter().map(|it| (it.element.clone(), it.topic)));
    assert_eq!(places(&second), places(&first));
}

#[test]
fn a_file_that_names_no_engine_is_left_alone_unless_asked_for() {
    let plain = Analysis::new(sample(r#"<userTask id="A"/>"#), Arc::default());
    assert!(migrate(&plain, Request::default()).unwrap().is_none());
    let migration = migrate(&plain, Request { takes_unmarked: true, ..Request::default() }).unwrap().unwrap();
    assert!(migration.analysis.text().contains("<zeebe:userTask"));
}

/// The verdicts of the drafted cases, and of `cases`, for a process with a start event `S` and this content.
fn compared(content: &str, cases: &str) -> (String, Migration) {
    let old =
        Analysis::new(sample(&format!(r#"<startEvent id="S" camunda:asyncBefore="true"/>{content}"#)), Arc::default());
    let (path, mut new) = (Arc::from(Path::new("a.bpmn")), migrated(old.text()));
    let comparison = Comparison::new([Pair { path: &path, old: &old, new: &new, is_compared: true }]);
    let cases = bpmn_run::cases::read(&format!(r#"{{"testCases": [{cases}]}}"#)).unwrap().unwrap();
    let played = cases.iter().filter_map(|case| comparison.case(&path, case)).chain(comparison.drafted(&path));
    let verdicts = Vec::from_iter(played.map(|it| it.verdict));
    let differences = verdicts.iter().filter_map(|it| if let Verdict::Differs(how) = it { Some(how) } else { None });
    new.add_differences(differences).unwrap();
    let line = |verdict: &Verdict| match verdict {
        Verdict::Differs(how) => format!("{} {}\n", if how.needs_odd_values { "odd" } else { "differs" }, how.message),
        other => format!("{other:?}\n"),
    };
    (verdicts.iter().map(line).collect(), new)
}

fn choice(from: &str, condition: &str) -> String {
    format!(
        r#"<exclusiveGateway id="X" default="No"/><endEvent id="E"/><endEvent id="F"/>
        <sequenceFlow id="In" sourceRef="{from}" targetRef="X"/><sequenceFlow id="No" sourceRef="X" targetRef="F"/>
        <sequenceFlow id="Yes" sourceRef="X" targetRef="E"><conditionExpression>{condition}</conditionExpression></sequenceFlow>"#
    )
}

#[test]
fn jobs_listeners_and_messages_are_mirrored_whatever_they_are_called_now() {
    let content = r#"<serviceTask id="A" camunda:class="shop.Rate">
          <extensionElements><camunda:executionListener event="end" class="shop.Audit"/></extensionElements>
        </serviceTask>
        <receiveTask id="B" messageRef="M"/>
        <sequenceFlow id="F1" sourceRef="S" targetRef="A"/><sequenceFlow id="F2" sourceRef="A" targetRef="B"/>"#;
    let content =
        content.to_owned() + &choice("B", "${rate > 5}") + r#"</process><message id="M" name="go"/><process>"#;
    let case = r#"{"name": "mocked", "instructions": [
        {"type": "MOCK_JOB_WORKER_COMPLETE_JOB", "jobType": "shop.Rate", "variables": {"rate": 7}},
        {"type": "MOCK_JOB_WORKER_COMPLETE_JOB", "jobType": "shop.Audit"},
        {"type": "CREATE_PROCESS_INSTANCE", "processDefinitionSelector": {"processDefinitionId": "P"}},
        {"type": "CORRELATE_MESSAGE", "name": "go"}]}"#;
    assert_eq!(compared(&content, case).0, "Alike\n".repeat(3));
}

#[test]
fn a_variable_that_no_longer_leaves_its_task_is_found_and_marked() {
    let content = r#"<serviceTask id="A" camunda:type="external" camunda:topic="a"><extensionElements>
          <camunda:inputOutput><camunda:outputParameter name="done">yes</camunda:outputParameter></camunda:inputOutput>
        </extensionElements></serviceTask><sequenceFlow id="F1" sourceRef="S" targetRef="A"/>"#;
    let case = r#"{"name": "raised", "instructions": [
        {"type": "CREATE_PROCESS_INSTANCE", "processDefinitionSelector": {"processDefinitionId": "P"}, "variables": {"rate": 1}},
        {"type": "COMPLETE_JOB", "jobSelector": {"jobType": "a"}, "variables": {"rate": 7}}]}"#;
    let (verdicts, new) = compared(&(content.to_owned() + &choice("A", "${rate > 5}")), case);
    expect![[r#"
        differs Only Camunda 7 takes sequence flow `Yes`, in the test case "raised", with rate = 7
        differs Only Camunda 8 has an incident at exclusive gateway `X` (`rate > 5` gives null, not a boolean; `rate` is not set), in the drafted case "Ends at E (${rate > 5})", with rate = 6
        differs Only Camunda 8 has an incident at exclusive gateway `X` (`rate > 5` gives null, not a boolean; `rate` is not set), in the drafted case "Ends at F", with rate = 5
    "#]].assert_eq(&verdicts);
    assert_eq!(tasks(&migrated(new.analysis.text())), tasks(&new));
    assert!(tasks(&new).contains("difference Yes"));
}

#[test]
fn a_missing_value_is_a_task_only_in_the_projects_own_case() {
    let case = r#"{"name": "no flag", "instructions": [
        {"type": "CREATE_PROCESS_INSTANCE", "processDefinitionSelector": {"processDefinitionId": "P"}, "variables": {"flags": {}}}]}"#;
    expect![[r#"
        differs Only Camunda 8 has an incident at exclusive gateway `X` (`flags.late > flags.due` gives null for flags.late = null, flags.due = null, not a boolean), in the test case "no flag", with flags = {}
        odd Only Camunda 8 has an incident at exclusive gateway `X` (`flags.late > flags.due` gives null for flags.late = true, flags.due = true, not a boolean), in the drafted case "Ends at F", with flags = {late: true, due: true}
        Alike
    "#]].assert_eq(&compared(&choice("S", "${flags.late > flags.due}"), case).0);
}

#[test]
fn an_open_task_leaves_a_case_undecided() {
    assert_eq!(compared(&choice("S", "${rules.allow()}"), "").0, "Undecided\n".repeat(2));
}

#[test]
fn decisions_are_compared_rule_by_rule() {
    let table =
        bpmn_decision::sample_table("fee", "FIRST", "age: long => fee: string\n< 18 => \"none\"\n>= 18 => age * 2");
    let text =
        bpmn_decision::sample(&(table.replace("age * 2", "if age > 0 then age else \"none\"") + "<!-- camunda: -->"));
    let (path, old) = (Arc::from(Path::new("a.dmn")), Analysis::of(bpmn_model::Format::Dmn, text, Arc::default()));
    let new = migrate(&old, Request::default()).unwrap().unwrap();
    let played = Comparison::new([Pair { path: &path, old: &old, new: &new, is_compared: true }]).drafted(&path);
    let [Verdict::Alike, Verdict::Differs(how)] = &Vec::from_iter(played.into_iter().map(|it| it.verdict))[..] else {
        panic!()
    };
    assert_eq!(how.message, r#"It gives "18" on Camunda 7 and 18 on Camunda 8, for age = 18"#);
}
