//! `migrate`, and its steps in an editor.

use bpmn_decision::{sample as decisions, sample_table};
use bpmn_model::sample;
use expect_test::expect;
use serde_json::{Value, json};

use crate::support::{Editor, Project, entries, fixture, text};

fn claim() -> String {
    sample(
        r#"<process id="Claim" isExecutable="true">
  <startEvent id="Filed"/>
  <businessRuleTask id="Rate" camunda:decisionRef="risk" camunda:resultVariable="risk" camunda:mapDecisionResult="singleEntry"/>
  <serviceTask id="Pay" camunda:class="claims.Pay"/>
  <userTask id="Review"><extensionElements><camunda:formData><camunda:formField id="note" type="string"/></camunda:formData></extensionElements></userTask>
  <sequenceFlow id="F1" sourceRef="Filed" targetRef="Rate"/>
  <sequenceFlow id="F2" sourceRef="Rate" targetRef="Pay"/>
  <sequenceFlow id="F3" sourceRef="Pay" targetRef="Review"/>
</process>"#,
    )
}

fn application() -> Project {
    let risk = decisions(
        &(sample_table("risk", "FIRST", "amount: long => level\n< 100 => \"low\"\n- => \"high\"")
            + "<!-- camunda: -->"),
    );
    Project::new()
        .with("old/claim.bpmn", claim())
        .with("old/rules/risk.dmn", risk)
        .with("old/a.form", r#"{"id": "a", "components": [], "executionPlatform": "Camunda Platform"}"#)
        .with("old/sketch.bpmn", sample(r#"<process id="Sketch"><task id="Think"/></process>"#))
}

#[test]
fn a_folder_is_migrated_with_its_decisions_and_forms() {
    let project = application();
    let run = project.run("migrate old -o new");
    expect![[r#"
        new/a.form
          the file
            The file now states Camunda 8.9 as its platform

        new/claim.bpmn
          the file
            The file now states Camunda 8.9 as its platform
          Rate
            Moved the call of the decision `risk` to `zeebe:calledDecision`
          Review
            Made it a Camunda user task, with `zeebe:userTask`
            The generated form is now the Camunda form `Claim-Review.form`, which must be deployed

        task[code] new/claim.bpmn:9 Pay
          Write a worker for the job type `pay` that does what `claims.Pay` did
          | camunda:class="claims.Pay"

        new/rules/risk.dmn
          the file
            The file now states Camunda 8.9 as its platform
          risk
            The types `integer`, `long` and `double` are now `number`, and strings are no longer converted to them

        Migrated 1 model, 1 decision file, 1 form, with 7 changes
        Passed over 1 file for neither Camunda 7 nor 8: old/sketch.bpmn
        Played old and new on no test cases and 3 drafted cases: 3 alike
        1 task left in 1 of 3 files:
             1  Java code and connectors to turn into workers
        By file:
             1  new/claim.bpmn
    "#]]
    .assert_eq(&run.stdout.replace('\\', "/"));
    assert_eq!((run.code, project.read("old/claim.bpmn")), (0, claim()));
    assert!(project.read("new/Claim-Review.form").contains("\"note\""));
    let check = project.run("check new --format json");
    assert_eq!(check.found("c8/"), ["new/claim.bpmn warning"]);
    assert_eq!((check.code, check.found("workspace/").len()), (0, 0));
}

#[test]
fn a_second_run_changes_nothing_and_lists_what_is_still_open() {
    let project = application();
    let report = |run: crate::support::Run| serde_json::from_str::<Value>(&run.stdout).unwrap();
    let first = report(project.run("migrate old/claim.bpmn --format json"));
    let migrated = project.read("old/claim.bpmn");
    let second = report(project.run("migrate old/claim.bpmn --format json"));
    assert_eq!(
        (&second["changes"], &second["tasks"], project.read("old/claim.bpmn")),
        (&json!([]), &first["tasks"], migrated)
    );
    assert_eq!(entries(&first["tasks"]).map(|task| text(&task["element"])).collect::<Vec<_>>(), ["Pay"]);
}

#[test]
fn diff_and_dry_run_write_nothing() {
    let project = application();
    let run = project.run("migrate old --diff");
    assert!(
        run.stdout.contains("+++ old")
            && run.stdout.contains("Claim-Review.form")
            && run.stderr.contains("Would migrate"),
        "{run:?}"
    );
    assert_eq!((run.code, project.run("migrate old --dry-run").code), (0, 0));
    assert_eq!((project.read("old/claim.bpmn"), project.path("old/Claim-Review.form").exists()), (claim(), false));
}

#[test]
fn a_file_in_the_way_of_a_new_form_is_kept() {
    let project = application().with("old/Claim-Review.form", "mine");
    project.run("migrate old/claim.bpmn");
    assert_eq!(project.read("old/Claim-Review.form"), "mine");
    assert!(project.read("old/Claim-Review.2.form").contains("\"note\""));
}

#[test]
fn the_encoding_stays_and_stdout_carries_only_the_file() {
    let old = fixture("order-c7.bpmn").replace("UTF-8", "UTF-16");
    let utf16 =
        |text: &str| [0xfeff].into_iter().chain(text.encode_utf16()).flat_map(u16::to_le_bytes).collect::<Vec<_>>();
    let project = Project::new().with("wide.bpmn", utf16(&old));
    let (piped, wide) = (project.pipe("migrate -", &fixture("order-c7.bpmn")), project.run("migrate wide.bpmn -o -"));
    assert!(piped.stdout.contains("zeebe:taskDefinition") && piped.stderr.ends_with("No task is left\n"), "{piped:?}");
    assert_eq!(wide.bytes, utf16(&piped.stdout.replace("UTF-8", "UTF-16")));
}

#[test]
fn what_cannot_be_migrated_is_refused_and_the_rest_of_a_folder_goes_on() {
    let project = application().with("old/broken.bpmn", claim().replace("<startEvent id=\"Filed\"/>", "<startEvent"));
    let codes = ["old/sketch.bpmn", "old/broken.bpmn", "old/none.bpmn", "old --correlation-key a==b", "old -o -"];
    assert_eq!(codes.map(|call| project.run(&format!("migrate {call}")).code), [1, 1, 2, 2, 2]);
    let run = project.run("migrate old");
    assert!(
        run.code == 1
            && run.stderr.contains("broken.bpmn is not migrated")
            && project.read("old/claim.bpmn").contains("zeebe:")
    );
}

#[test]
fn the_fixes_of_the_profile_end_where_migrate_does() {
    let project = Project::new().with("a.bpmn", fixture("order-c7.bpmn")).with("b.bpmn", fixture("order-c7.bpmn"));
    project.run("migrate a.bpmn");
    project.run("check b.bpmn --profile c8 --fix --unsafe-fixes");
    let body = |name| project.read(name).split_once("<bpmn:process").unwrap().1.to_owned();
    assert_eq!(body("b.bpmn"), body("a.bpmn"));
    assert_eq!(project.run("check b.bpmn --format json").events()[1]["profile"], "c8");
}

#[test]
fn an_editor_converts_one_element_or_the_file() {
    let (uri, old) = ("untitled:order.bpmn", fixture("order-c7.bpmn"));
    let mut capabilities = Editor::usual_capabilities();
    capabilities["textDocument"]["codeAction"]["dataSupport"] = true.into();
    capabilities["textDocument"]["codeAction"]["resolveSupport"] = json!({ "properties": ["edit"] });
    let mut editor = Editor::start(json!({ "capabilities": capabilities }));
    editor.open(uri, &old);
    let at = &crate::support::after(uri, &old, "<bpmn:serviceTask")["position"];
    let context = json!({ "diagnostics": [], "only": ["refactor.rewrite.camunda8"] });
    let range = json!({ "start": at, "end": at });
    let actions = editor.request(
        "textDocument/codeAction",
        json!({ "textDocument": { "uri": uri }, "range": range, "context": context }),
    );
    let effect = |action: &Value| {
        let edit = editor.request("codeAction/resolve", action.clone())["edit"].to_string();
        (text(&action["title"]).to_owned(), edit.contains("taskDefinition"), edit.contains("assignmentDefinition"))
    };
    assert_eq!(
        entries(&actions).map(effect).collect::<Vec<_>>(),
        [
            ("Convert \"Charge card\" to Camunda 8".into(), true, false),
            ("Migrate the file to Camunda 8".into(), true, true)
        ]
    );
}
