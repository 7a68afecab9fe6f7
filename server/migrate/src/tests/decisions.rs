use std::sync::Arc;

use bpmn_decision::{Decisions, sample, sample_table};
use bpmn_expr::Value;
use bpmn_model::{Format, Model, Version};
use expect_test::expect;

use super::{applied, shown};
use crate::{Plan, dmn, form, marker};

fn migrated(text: &str) -> (Arc<Model>, Plan) {
    let model = Arc::new(Model::parse(text));
    let plan = dmn::convert(&model, Version::new(8, 9));
    (applied(&model, &plan), plan)
}

#[test]
fn a_chain_of_decisions_gives_the_same() {
    let season = sample_table(
        "which-season",
        "FIRST",
        "month: integer => season | warm\n<4 => \"winter\" |\n- => \"summer\" | true",
    );
    let dish = sample_table(
        "Dish",
        "FIRST",
        "season => dish\nstarts with(cellInput, \"w\") => \"stew\"\n- => season + \" salad\"",
    );
    let required =
        r##"<informationRequirement><requiredDecision href="#which-season"/></informationRequirement><decisionTable"##;
    let old = sample(&format!("{season}{}<!-- camunda: -->", dish.replace("<decisionTable", required)));
    let (new, plan) = migrated(&old);
    assert_eq!(plan.tasks, []);
    for (month, dish) in [(1, "stew"), (7, "summer salad")] {
        for text in [&*old, new.text()] {
            let mut variables = bpmn_expr::value::Context::from_iter([("month", Value::from(month as i64))]);
            assert_eq!(
                Decisions::parse(text).evaluate("Dish", &mut variables).unwrap()[1].value,
                dish.into(),
                "{text}"
            );
        }
    }
}

#[test]
fn what_differs_is_converted_or_marked() {
    let (new, plan) = migrated(&sample(
        r#"<decision id="D" camunda:versionTag="v1" camunda:historyTimeToLive="5">
  <description>Why</description>
  <decisionTable>
    <input camunda:inputVariable="day"><inputExpression typeRef="date"><text>due</text></inputExpression></input>
    <output name="fee" typeRef="double"><defaultOutputEntry><text>0</text></defaultOutputEntry></output>
    <rule>
      <inputEntry expressionLanguage="juel"><text>day != null</text></inputEntry>
      <outputEntry expressionLanguage="groovy"><text>n--</text></outputEntry>
    </rule>
  </decisionTable>
</decision>"#,
    ));
    expect![[r#"
        <!-- migration-task:decision Convert the input `due` with `date and time(…)`, and give it and its tests the same zone: Camunda 8 keeps dates as strings -->
        <!-- migration-task:script Rewrite the `groovy` cell `n- -` in FEEL -->
        <decision id="D">
          <description>Why</description>
          <extensionElements>
            <zeebe:versionTag value="v1" />
          </extensionElements>
          <decisionTable>
            <input><inputExpression typeRef="dateTime"><text>due</text></inputExpression></input>
            <output name="fee" typeRef="number" />
            <rule>
              <inputEntry><text>? != null</text></inputEntry>
              <outputEntry expressionLanguage="groovy"><text>n--</text></outputEntry>
            </rule>
          </decisionTable>
        </decision>
    "#]].assert_eq(&shown(new.text(), &Plan::default()));
    let marked: Vec<_> = marker::comments(new.document()).map(|(_, task)| (task.element, task.topic)).collect();
    assert_eq!(marked, plan.tasks.into_iter().map(|task| (task.element, task.topic)).collect::<Vec<_>>());
}

#[test]
fn an_output_that_camunda_7_converted_is_a_task_however_its_type_is_spelt() {
    for name in ["string", "String"] {
        let table = sample_table("D", "FIRST", &format!("n => code: {name}\n- => 7"));
        let (_, plan) = migrated(&sample(&format!("{table}<!-- camunda: -->")));
        assert_eq!(
            plan.tasks[0].message,
            "Make each `code` a string, or change its type: Camunda 8 does not convert outputs"
        );
    }
}

#[test]
fn a_form_only_changes_its_platform() {
    let old = r#"{"executionPlatformVersion": "7.20.0", "components": [], "executionPlatform":  "Camunda Platform"}"#;
    let plan = |model: &Model| form::convert(model, Version::new(8, 9));
    let model = Arc::new(Model::parse_as(Format::Form, old));
    let new = applied(&model, &plan(&model));
    assert_eq!(new.text(), old.replace("7.20", "8.9").replace("Camunda Platform", "Camunda Cloud"));
    assert!(plan(&new).ops.is_empty());
}
