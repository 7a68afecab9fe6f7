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

#[test]
fn a_flood_is_cut_short_and_its_setting_is_named() {
    let tasks: String = (0..150).map(|number| format!(r#"<task id="T{number}"/>"#)).collect();
    let project = Project::new().with("a.bpmn", bpmn_model::sample(&tasks));
    let project = project.with("bpmn-lsp.toml", "[rules]\nlint = \"off\"\n\"lint/label-required\" = \"warning\"");
    let text = project.run("check").stdout;
    assert_eq!(text.matches("warning[").count(), 100);
    expect_test::expect![[r#"

        a.bpmn: 51 more findings not shown; --format short lists all.

        Checked 1 file: no errors, 151 warnings.
        --fix has a safe fix for 1 finding.
        lint/label-required has 150 of these 151 findings. To turn it off, put `"lint/label-required" = "off"` under `[rules]` in bpmn-lsp.toml; --write-baseline accepts only today's.
    "#]].assert_eq(&text[text.find("\na.bpmn: ").unwrap()..]);
    assert_eq!(project.run("check --format short").stdout.matches("warning[lint/").count(), 150);
}

#[test]
fn a_files_text_steers_no_terminal_and_no_ci_service() {
    let text = bpmn_model::sample(
        "<task id=\"T\" name=\"a\u{202e}b\u{200f}\u{9b}##[error]\"><documentation>x\n::error::y\nz</documentation></task>
        <sequenceFlow id=\"F\" sourceRef=\"T\" targetRef=\"x&#10;::error::y\"/>",
    );
    let project = Project::new().with("a.bpmn", &text).with("b.bpmn", text.replace("\nz", "\nw"));
    let project = project.with("c.bpmn", text.replace("\nz", "\n\x1b[2J").replace("</process>", ""));
    let calls = ["check", "check --format short", "check --diff --unsafe-fixes", "diff a.bpmn b.bpmn", "show a.bpmn"];
    for call in calls.into_iter().chain(["show a.bpmn T", "find . error", "metrics a.bpmn", "render a.bpmn -o a.svg"]) {
        let run = project.run(call);
        for line in run.stdout.split('\n').chain(run.stderr.split('\n')) {
            let is_command = line.trim_start().starts_with("::") || line.contains("##[");
            assert!(!is_command && !line.contains(bpmn_model::wording::is_unprintable), "{call}: {line:?}");
        }
    }
}

#[test]
fn a_related_place_has_a_heading_that_needs_no_escape() {
    let project = Project::new().with("a.bpmn", bpmn_model::sample("<task id=\"T\"/>\n<task id=\"T\"/>"));
    let output = project.run("check").stdout;
    let duplicate = output.split("\n\n").find(|finding| finding.contains("[schema/duplicate-id]")).unwrap();
    assert_eq!(duplicate.matches("--> a.bpmn").count(), 2, "{output}");
    assert!(!output.contains("\\u{3a}"), "{output}");
}

#[test]
fn flows_without_ids_are_named_by_their_ends() {
    let text = r#"<startEvent id="Start"/><userTask id="Pack"/>
        <sequenceFlow sourceRef="Start" targetRef="Pack"><conditionExpression>${paid}</conditionExpression></sequenceFlow>
        <endEvent id="End"/><sequenceFlow sourceRef="Pack" targetRef="End"/>"#;
    let project = Project::new().with("a.bpmn", bpmn_model::sample(text));
    assert!(project.run("check").stdout.contains("Sequence flow from `Start` to `Pack` has no name"));
    assert!(project.run("show a.bpmn").stdout.contains("userTask Pack -> End\n"));
    project.run("layout a.bpmn");
    assert!(project.read("a.bpmn").contains(r#"<sequenceFlow id="Flow_PackToEnd" "#), "{}", project.read("a.bpmn"));
}

#[test]
fn sarif_has_what_github_asks_for() {
    let project = Project::new().with("a.bpmn", unimplemented_order());
    let log = |project: &Project| {
        serde_json::from_str::<Value>(&project.run("check --format sarif").stdout).unwrap()["runs"][0].take()
    };
    let (before, after) = (log(&project), log(&project.with("a.bpmn", unimplemented_order().replace('\n', "\n\n"))));
    assert!(before["tool"]["driver"]["rules"][0]["fullDescription"]["text"].is_string());
    assert!(before["results"][0]["partialFingerprints"]["primaryLocationLineHash"].is_string());
    assert_eq!(before["results"][0]["partialFingerprints"], after["results"][0]["partialFingerprints"]);
}

#[test]
fn every_command_names_the_limit_that_a_file_is_past() {
    let deep = bpmn_model::sample(&("<subProcess>".repeat(300) + &"</subProcess>".repeat(300)));
    let project = Project::new()
        .with("deep", deep)
        .with("large", "")
        .with("fine", fixture("order-c7.bpmn"))
        .with("other", unimplemented_order());
    std::fs::File::create(project.path("large")).unwrap().set_len(bpmn_syntax::MAX_FILE_SIZE as u64 + 1).unwrap();
    let calls = [
        "check F",
        "apply F --ops []",
        "layout F",
        "metrics F",
        "render F -o a.svg",
        "show F",
        "find F x",
        "diff fine F",
    ];
    for (file, limit) in [("deep", "limit of 256 levels"), ("large", "limit of 64 MB")] {
        for call in calls.into_iter().chain(["merge fine other F -o merged", "diff --git -- a fine 0 0 F 0 0"]) {
            let run = project.run(&call.replace('F', file));
            assert!((run.stdout + &run.stderr).contains(limit), "{call} of {file}: {}", run.stderr);
        }
    }
}
