//! What happens when the surroundings fail, or the input is too much.

use std::fs::{self, Permissions};
use std::os::unix::fs::{MetadataExt, PermissionsExt};
use std::os::unix::process::CommandExt;
use std::process::{Command, Output, Stdio};
use std::time::Instant;

use bpmn_model::sample;
use serde_json::{Value, json};

use crate::support::{BINARY, Editor, Project, fixture};

const APPLY: &str = "apply order.bpmn --ops ops.json";
const URI: &str = "untitled:order.bpmn";

fn project() -> Project {
    let ops = json!([{"op": "add", "kind": "task", "name": "Label", "after": "Activity_PackGoods"}]);
    Project::new().with("order.bpmn", fixture("order-c7.bpmn")).with("ops.json", ops.to_string())
}

fn saved(project: &Project) -> String {
    project.read("order.bpmn")
}

fn command(project: &Project, arguments: &str) -> Command {
    let mut command = Command::new(BINARY);
    command.args(arguments.split(' ')).current_dir(project.path("")).stdin(Stdio::null());
    command
}

/// Runs the binary after some lines of shell that set its limits.
fn limited(project: &Project, limits: &str, arguments: &str) -> Output {
    let script = format!(r#"ulimit -c 0; {limits}; exec "$0" {arguments}"#);
    Command::new("sh").args(["-c", &script, BINARY]).current_dir(project.path("")).output().unwrap()
}

#[track_caller]
fn assert_not_written(project: &Project, output: &Output) {
    let message = String::from_utf8_lossy(&output.stderr);
    assert!(output.status.code() == Some(2) && message.contains("cannot write order.bpmn"), "{output:?}");
    assert_eq!(saved(project), fixture("order-c7.bpmn"));
    assert_eq!(fs::read_dir(project.path("")).unwrap().count(), 2, "a temporary file is left");
}

#[test]
fn a_killed_writer_leaves_the_old_file_or_the_new() {
    let (finished, started) = (project(), Instant::now());
    assert_eq!(finished.run(APPLY).code, 0);
    let (whole_run, versions) = (started.elapsed(), [fixture("order-c7.bpmn"), saved(&finished)]);
    for tenths in 0..12 {
        let project = project();
        let mut writer = command(&project, APPLY).stdout(Stdio::null()).spawn().unwrap();
        std::thread::sleep(whole_run * tenths / 10);
        writer.kill().and_then(|()| writer.wait()).unwrap();
        assert!(versions.contains(&saved(&project)));
    }
    // Past its file size limit a process is killed, which is sure to be in the middle of the write.
    let project = project();
    assert_eq!(limited(&project, "ulimit -f 1", APPLY).status.code(), None);
    assert_eq!(saved(&project), versions[0]);
    assert_eq!((project.run(APPLY).code, &saved(&project)), (0, &versions[1]));
}

#[test]
fn a_write_that_runs_out_of_room_changes_nothing() {
    let project = project();
    // With the signal ignored, the write fails part of the way, as on a full disk.
    assert_not_written(&project, &limited(&project, "trap '' XFSZ; ulimit -f 1", APPLY));
}

#[test]
fn a_read_only_folder_is_named_and_left_alone() {
    let (project, tools) = (project(), Project::new());
    let mut writer = command(&project, APPLY);
    if fs::metadata(project.path("")).unwrap().uid() == 0 {
        // Root may write anywhere, so an ordinary user runs a copy that it can reach.
        assert!(Command::new("cp").arg(BINARY).arg(tools.path("bpmn-lsp")).status().unwrap().success());
        writer = Command::new(tools.path("bpmn-lsp"));
        writer.args(APPLY.split(' ')).current_dir(project.path("")).uid(65534);
    }
    fs::set_permissions(project.path(""), Permissions::from_mode(0o555)).unwrap();
    let output = writer.output();
    fs::set_permissions(project.path(""), Permissions::from_mode(0o755)).unwrap();
    assert_not_written(&project, &output.unwrap());
}

#[test]
fn a_closed_pipe_ends_every_command_quietly() {
    let project = project();
    let on_file =
        ["check", "check --format json", "check --format sarif", "show", "metrics", "render -o -", "layout -o -"];
    let others = ["apply order.bpmn --ops ops.json -o -", "find order.bpmn Pack", "rule", "guide", "new - --name A"];
    for arguments in on_file.map(|start| format!("{start} order.bpmn")).into_iter().chain(others.map(String::from)) {
        let (_, writer) = std::io::pipe().unwrap();
        let output = command(&project, &arguments).stdout(writer).output().unwrap();
        // A child that another test has just forked may keep the pipe open for a moment, and then the command succeeds.
        let is_quiet = output.status.success() || (output.status.code() == Some(2) && output.stderr.is_empty());
        assert!(is_quiet, "{arguments}: {output:?}");
    }
}

#[test]
fn ten_thousand_changes_with_cancellations_end_in_the_right_text() {
    let mut editor = Editor::pulling();
    editor.open(URI, &sample("<task id=\"Pay\"/>\n<sequenceFlow id=\"F\" sourceRef=\"Pay\" targetRef=\"\n00000\"/>"));
    let mut requests = Vec::new();
    for index in 1..=10_000 {
        editor.change(URI, [4, 0], [4, 5], &format!("{index:05}"));
        if index % 50 == 0 {
            let id = editor.send_request("textDocument/diagnostic", json!({"textDocument": {"uri": URI}}));
            if index % 500 != 0 {
                editor.notify("$/cancelRequest", json!({"id": id}));
            }
            requests.push(id);
        }
    }
    for id in requests {
        let reply = editor.reply_to(id);
        let is_given_up = [-32800, -32801, -32802].iter().any(|code| reply["error"]["code"] == *code);
        assert!(reply["result"]["items"].is_array() || is_given_up, "{reply}");
    }
    assert!(Value::from(editor.diagnostics(URI, "schema/")).to_string().contains("10000"));
}

#[cfg(target_os = "linux")]
#[test]
fn a_thousand_opens_and_closes_do_not_grow_the_server() {
    let text = sample(&format!("<task id=\"Pay\"/><!--{}-->", " ".repeat(8 << 10)));
    let mut editor = Editor::pulling();
    let mut kilobytes_after = |rounds: std::ops::Range<u32>| {
        for uri in rounds.map(|round| format!("untitled:{round}.bpmn")) {
            editor.open(&uri, &text);
            editor.diagnostics(&uri, "");
            editor.close(&uri);
        }
        let status = fs::read_to_string(format!("/proc/{}/status", editor.process_id())).unwrap();
        let line = status.lines().find_map(|line| line.strip_prefix("RssAnon:")).unwrap();
        line.trim_end_matches("kB").trim().parse::<i64>().unwrap()
    };
    let (warm, later) = (kilobytes_after(0..100), kilobytes_after(100..1100));
    // Keeping the texts alone would take 8 MB.
    assert!(later - warm < 4 << 10, "{warm} kB grew to {later} kB");
}

#[cfg(target_os = "linux")]
#[test]
fn limits_are_refused_and_entities_left_alone_within_a_cap_on_memory_and_time() {
    let levels: String =
        (1..12).map(|at| format!(r#"<!ENTITY e{at} "{}">"#, format!("&e{};", at - 1).repeat(10))).collect();
    let with_entities = |entities: &str, name: &str| {
        format!("<!DOCTYPE definitions [{entities}]>{}", sample(&format!(r#"<task id="A" name="{name}"/>"#)))
    };
    let project = project()
        .with("huge.bpmn", "")
        .with("deep.bpmn", sample(&"<subProcess>".repeat(100_000)))
        .with("faulty.bpmn", sample(&"<task name=\"&\"/>".repeat(100_000)))
        .with("nested.bpmn", with_entities(&format!(r#"<!ENTITY e0 "ha">{levels}"#), "&e11;"))
        .with("wide.bpmn", with_entities(&format!(r#"<!ENTITY e "{}">"#, "a".repeat(100_000)), &"&e;".repeat(50_000)))
        .with("external.bpmn", with_entities(r#"<!ENTITY e SYSTEM "note.txt">"#, "&e;"))
        .with("note.txt", "not to be read")
        .with("many.json", json!(vec![json!({"op": "tidy"}); 10_001]).to_string());
    fs::File::create(project.path("huge.bpmn")).unwrap().set_len((64 << 20) + 1).unwrap();
    for (arguments, code, expected) in [
        ("check huge.bpmn", 1, "xml/limit"),
        ("check deep.bpmn", 1, "xml/limit"),
        ("check faulty.bpmn", 1, "xml/limit"),
        // Declared entities are legal, and stay as they are written.
        ("check nested.bpmn --profile none", 0, "run:completed"),
        ("check wide.bpmn --profile none", 0, "run:completed"),
        ("show nested.bpmn", 0, "&e11;"),
        ("show external.bpmn", 0, "&e;"),
        ("apply deep.bpmn --ops ops.json", 1, "E_SYNTAX"),
        ("apply order.bpmn --ops many.json", 2, "E_USAGE"),
    ] {
        let output = limited(&project, "ulimit -d 524288; ulimit -t 30", &format!("{arguments} --format json"));
        let (said, complaint) = (String::from_utf8_lossy(&output.stdout), String::from_utf8_lossy(&output.stderr));
        assert_eq!((output.status.code(), &*complaint), (Some(code), ""), "{arguments}");
        assert!(said.contains(expected) && !said.contains("not to be read"), "{arguments}: {said:.500}");
    }
}
