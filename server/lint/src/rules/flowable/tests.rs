//! Places, messages and fixes. Verdicts are tested in `tests/engines`, where the engine can check them.

use std::sync::Arc;

use bpmn_model::{Model, sample};
use expect_test::expect;

use crate::testing::{check_fix, fixed, report, settings_for};

/// The findings of all families that engines have a say in, and the text after the first one's fix.
fn under(profile: &str, snippet: &str) -> (Vec<(String, bool)>, String) {
    let model = Arc::new(Model::parse(sample(&format!(r#"<startEvent id="S"/>{snippet}"#))));
    let mut findings = crate::check(&*model, &settings_for(profile));
    findings.retain(|it| {
        ["flowable/", "c7/", "data/"].iter().any(|family| it.code.starts_with(family)) && !it.code.contains("ttl")
    });
    let after = findings.first().and_then(|it| it.fixes.first()).map(|fix| fixed(&model, fix).text().to_owned());
    (findings.into_iter().map(|it| (it.code.into_owned(), it.blocks_deploy)).collect(), after.unwrap_or_default())
}

#[test]
fn a_slip_is_one_finding_and_a_name_of_ones_own_is_none() {
    let snippet = r#"<startEvent id="S"/><serviceTask id="A" flowable:clas="shop.Charge"/>
        <userTask id="B" activiti:candidateGroup="sales" flowable:costCentre="4"><extensionElements>
          <flowable:tasklistener event="create" class="C"/><flowable:eventName>Own</flowable:eventName>
          <flowable:formProperty id="total" requird="true"/>
        </extensionElements></userTask>"#;
    expect![[r#"
        flowable/implementation `flowable:clas`: Service task `A` has no implementation: did you mean `class`?
        flowable/misspelt `activiti:candidateGroup`: Flowable ignores `activiti:candidateGroup`: did you mean `candidateGroups`?
        flowable/misspelt `flowable:tasklistener`: Flowable ignores `flowable:tasklistener`: did you mean `taskListener`?
        flowable/misspelt `requird`: Flowable ignores `requird`: did you mean `required`?
    "#]].assert_eq(&report("flowable/", snippet));
    check_fix("flowable/misspelt", r#"<userTask activiti:asignee="a"/>"#, r#"<userTask activiti:assignee="a"/>"#);
}

#[test]
fn a_fix_keeps_to_the_names_of_the_file() {
    let (_, after) = under("auto", r#"<serviceTask id="Charge" activiti:async="true"/>"#);
    assert!(after.contains(r#"activiti:type="external-worker" activiti:topic="charge""#), "{after}");
}

#[test]
fn cron_is_brought_to_quartz() {
    let start = |cron| {
        format!(
            r#"<startEvent><timerEventDefinition><timeCycle>{cron}</timeCycle></timerEventDefinition></startEvent>"#
        )
    };
    check_fix("flowable/timer", &start("30 9 * * MON"), &start("0 30 9 ? * MON"));
    check_fix("flowable/timer", &start("0 30 9 * * *"), &start("0 30 9 * * ?"));
    assert_eq!(report("flowable/", &start("0 30 9 ? * 2-6 2099")), "");
}

#[test]
fn events_of_the_registry_and_variable_listeners_have_a_trigger() {
    let snippet = r#"<startEvent id="S"/><startEvent id="T"><extensionElements><flowable:eventType>a</flowable:eventType></extensionElements></startEvent>
        <subProcess id="X" triggeredByEvent="true"><startEvent id="U"><extensionElements>
          <flowable:variableListenerEventDefinition variableName="v"/></extensionElements></startEvent></subProcess>"#;
    let all = report("", snippet);
    assert!(!all.contains("start-event") && !all.contains("flowable/"), "{all}");
}

#[test]
fn its_functions_lambdas_and_data_objects_are_known_to_the_data_rules() {
    let snippet = r#"<dataObject id="D" name="orderTotal"/>
        <serviceTask id="A" flowable:expression="${var:eq(orderTotl, 1) or vars:isEmty(x) or var:get(a, b)}"/>
        <serviceTask id="B" flowable:expression="${lines.stream().map(orderTota -> orderTota.price).toList()}"/>"#;
    expect![[r#"
        data/unknown-variable `orderTotl`: Nothing sets `orderTotl`; did you mean `orderTotal`?
        data/unknown-function `vars:isEmty`: Flowable has no function `vars:isEmty` unless a plugin adds it
        data/arguments `var:get`: `var:get(variable)` does not take 2 arguments
    "#]]
    .assert_eq(&report("data/", snippet));
}

#[test]
fn a_variant_does_not_read_all_names_of_its_kin() {
    let task = |prefix| {
        format!(
            r#"<serviceTask id="A" {prefix}:class="C"><extensionElements><{prefix}:field name="f" stringValue="v"></{prefix}:field></extensionElements></serviceTask>"#
        )
    };
    for (profile, unread, code) in [
        ("operaton", "activiti", "c7/fork-namespace"),
        ("cibseven", "operaton", "c7/fork-namespace"),
        ("activiti", "flowable", "flowable/activiti-namespace"),
    ] {
        let (found, after) = under(profile, &task(unread));
        assert_eq!(found, [(code.to_owned(), true)], "{profile}");
        let left = crate::check(&Model::parse(after.as_str()), &settings_for(profile));
        assert!(left.iter().all(|it| !it.blocks_deploy && it.code != code), "{after}");
    }
    assert_eq!(under("c7", &task("operaton")).0, []);
}

#[test]
fn a_connector_implements_a_task_only_where_the_engine_may_be_activiti() {
    let task = r#"<serviceTask id="A" implementation="mail.send" activiti:async="true"/>"#;
    assert_eq!(["auto", "activiti", "flowable"].map(|profile| under(profile, task).0.len()), [0, 0, 1]);
}
