//! `check`: its formats, its exit codes, and the files that it takes.

use serde_json::{Value, json};

use crate::support::{Project, fixture};

fn unimplemented_order() -> String {
    fixture("order-c7.bpmn").replace(r#" camunda:type="external" camunda:topic="charge-card""#, "")
}

fn checked_files(events: &[Value]) -> Vec<&str> {
    events.iter().filter(|event| event["type"] == "file:checked").map(|event| event["file"].as_str().unwrap()).collect()
}

#[test]
fn a_clean_file_passes() {
    let run = Project::new().with("order.bpmn", fixture("order-c7.bpmn")).run("check");
    assert_eq!(
        (run.code, run.stdout.as_str(), run.stderr.as_str()),
        (0, "Checked 1 file: no errors, no warnings. No finding blocks deployment to Camunda 7.\n", "")
    );
}

#[test]
fn text_shows_the_place_and_the_fix() {
    let run = Project::new().with("order.bpmn", unimplemented_order()).run("check order.bpmn");
    assert_eq!(run.code, 1);
    expect_test::expect![[r#"
        error[c7/implementation]: Service task "Charge card" has no implementation
         --> order.bpmn:7:6
          |
        7 |     <bpmn:serviceTask id="Activity_ChargeCard" name="Charge card">
          |      ^^^^^^^^^^^^^^^^
          |
          = unsafe fix: Make it an external task

        Checked 1 file: 1 error, no warnings. 1 file would not deploy.
        --fix --unsafe-fixes has a fix for 1 finding; see it first with --diff.
    "#]]
    .assert_eq(&run.stdout);
}

#[test]
fn findings_can_take_a_line_each_and_be_narrowed_to_the_grave() {
    let project = Project::new().with("order.bpmn", unimplemented_order().replace(r#" name="Pack goods""#, ""));
    expect_test::expect![[r#"
        order.bpmn:7:6: error[c7/implementation]: Service task "Charge card" has no implementation
        order.bpmn:11:6: info[lint/label-required]: User task `Activity_PackGoods` has no name
        Checked 1 file: 1 error, no warnings, 1 info. 1 file would not deploy.
        --fix --unsafe-fixes has a fix for 1 finding; see it first with --diff.
    "#]]
    .assert_eq(&project.run("check --format short").stdout);
    let run = project.run("check --format short --min-severity warning");
    assert!(!run.stdout.contains("info[") && run.stdout.contains("1 error, no warnings, 1 info."), "{}", run.stdout);
    assert_eq!(project.run("check --format json --min-severity error").found(""), ["order.bpmn error"]);
}

#[test]
fn a_folder_without_models_passes_with_a_warning() {
    let run = Project::new().run("check");
    assert!(run.code == 0 && run.stderr.starts_with("warning: found no BPMN file"), "{run:?}");
}

#[test]
fn json_is_a_numbered_stream_of_events() {
    let run = Project::new().pipe("check - --format json", &unimplemented_order());
    let events = run.events();
    assert_eq!(events[0], json!({"seq": 0, "type": "run:started", "version": env!("CARGO_PKG_VERSION")}));
    expect_test::expect![[r#"
        {"seq":1,"type":"diagnostic","file":"-","code":"c7/implementation","severity":"error","message":"Service task \"Charge card\" has no implementation","element":"Activity_ChargeCard","blocksDeploy":true,"range":{"start":{"line":6,"character":5},"end":{"line":6,"character":21}},"fixes":["Make it an external task"]}
        {"seq":2,"type":"file:checked","file":"-","profile":"c7"}
        {"seq":3,"type":"run:completed","files":1,"errors":1,"warnings":0}
    "#]].assert_eq(run.stdout.split_once('\n').unwrap().1);
}

#[test]
fn folders_are_walked_in_order_without_what_git_ignores() {
    let names = ["b/z.bpmn20.xml", "b/a.bpmn2", "a.bpmn", "build/out.bpmn", "node_modules/a/b.bpmn", "notes.xml"];
    let project =
        names.iter().fold(Project::new(), |project, name| project.with(name, "<a/>")).with(".gitignore", "build");
    assert_eq!(checked_files(&project.run("check --format json").events()), ["a.bpmn", "b/a.bpmn2", "b/z.bpmn20.xml"]);
    assert_eq!(
        checked_files(&project.run("check --format json notes.xml build/out.bpmn").events()),
        ["notes.xml", "build/out.bpmn"]
    );
}

#[test]
fn an_unreadable_file_is_named_and_the_others_are_checked() {
    let run =
        Project::new().with("order.bpmn", fixture("order-c7.bpmn")).run("check gone.bpmn order.bpmn --format json");
    assert_eq!((run.code, checked_files(&run.events())), (2, vec!["order.bpmn"]));
    assert!(run.stderr.contains("cannot read gone.bpmn"), "{}", run.stderr);
}

#[test]
fn warnings_fail_only_past_their_limit() {
    let stale =
        fixture("order-c7.bpmn").replacen("<bpmn:outgoing>", "<bpmn:outgoing>Gone</bpmn:outgoing><bpmn:outgoing>", 1);
    let project = Project::new().with("order.bpmn", stale);
    assert_eq!(
        ["check", "check --max-warnings 1", "check --max-warnings 0"].map(|call| project.run(call).code),
        [0, 0, 1]
    );
}

#[test]
fn a_file_reads_alike_however_it_is_saved() {
    let text = unimplemented_order().replace("Charge card", "Gebühr");
    let utf16 = format!("\u{feff}{}", text.replace("UTF-8", "UTF-16"));
    let saved: [Vec<u8>; 4] = [
        format!("\u{feff}{text}").into(),
        text.replace('\n', "\r\n").into(),
        utf16.encode_utf16().flat_map(u16::to_le_bytes).collect(),
        text.replace("UTF-8", "ISO-8859-1").chars().map(|character| character as u8).collect(),
    ];
    let check = |bytes: &[u8]| Project::new().with("order.bpmn", bytes).run("check --format json").bytes;
    for bytes in saved {
        assert_eq!(check(&bytes), check(text.as_bytes()));
    }
}

#[test]
fn a_file_cannot_steer_the_terminal() {
    let run = Project::new()
        .with("order.bpmn", unimplemented_order().replace("Charge card", "\u{1b}[2J\u{9b}2J"))
        .run("check");
    assert!(run.stdout.contains("c7/implementation") && !run.stdout.contains(['\u{1b}', '\u{9b}']), "{}", run.stdout);
}

#[test]
fn shell_completions_know_its_flags() {
    assert!(Project::new().run("completions fish").stdout.contains("-l max-warnings"));
}
