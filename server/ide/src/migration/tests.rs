use std::sync::Arc;

use bpmn_model::sample;
use expect_test::expect;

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
    assert_eq!((&second.edits[..], &second.changes[..]), (&[][..], &[][..]));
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
