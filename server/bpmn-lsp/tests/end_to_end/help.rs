//! `--help` of every command explains each argument, and its examples run in a shell.

use std::io::{BufRead, BufReader};
use std::path::Path;
use std::process::{Command, Stdio};

use crate::support::{BINARY, Project, fixture};

/// The name of each command, and an empty one for the program itself, with its short help.
fn pages() -> Vec<(String, String)> {
    let (project, mut pages) = (Project::new(), Vec::new());
    let top = project.run("-h").stdout;
    let listed = top.lines().skip_while(|&line| line != "Commands:").skip(1).take_while(|line| !line.is_empty());
    let names = listed.filter_map(|line| line.split_whitespace().next()).filter(|&name| name != "help");
    pages.extend(names.chain([""]).map(|name| (name.to_owned(), project.run(&format!("{name} -h")).stdout)));
    assert!(pages.len() > 10, "{top}");
    pages
}

/// A repository with the files that the examples name.
fn project() -> Project {
    let order = fixture("order-c7.bpmn");
    let (renamed, other) = (order.replace("Pack goods", "Pack"), order.replace("Charge card", "Charge"));
    let project = Project::new().with("ops.json", r#"[{"op":"remove","ids":["Activity_PackGoods"]}]"#);
    let project = project.with("new.bpmn", &renamed).with("ours.bpmn", renamed).with("theirs.bpmn", other);
    let project = ["order.bpmn", "old.bpmn", "base.bpmn", "processes/order.bpmn"]
        .iter()
        .fold(project, |project, name| project.with(name, &order));
    let commit =
        "git add . && git -c user.name=Test -c user.email=test@example.com -c commit.gpgSign=false commit -qm step";
    let history = format!(
        "git init -qb main && {commit} && git checkout -qb work && cp new.bpmn processes/order.bpmn && {commit}"
    );
    assert!(shell(&project, &history).status().unwrap().success());
    project.with("order.bpmn", order.replace("Pack goods", "Pack all"))
}

pub(crate) fn shell(project: &Project, script: &str) -> Command {
    let path = format!("{}:{}", Path::new(BINARY).parent().unwrap().display(), std::env::var("PATH").unwrap());
    let mut command = Command::new("bash");
    command
        .args(["-c", script])
        .current_dir(project.path(""))
        .env("PATH", path)
        .env_remove("GIT_DIR")
        .env_remove("GIT_INDEX_FILE")
        .stdin(Stdio::null());
    command
}

#[test]
fn every_argument_is_explained() {
    for (name, page) in pages() {
        for line in page.lines().filter(|line| line.trim_start().starts_with(['-', '<']) || line.starts_with("  [")) {
            let words = line.trim().split_once("  ").map_or("", |(_, words)| words.trim_start());
            assert!(words.starts_with(char::is_uppercase), "{name}: {line}");
        }
    }
}

#[test]
fn every_page_ends_with_examples_that_run() {
    for (name, page) in pages() {
        let (_, examples) = page.split_once("\nExamples:\n").unwrap_or_else(|| panic!("`{name}` has no examples"));
        for example in examples.lines() {
            assert!(example.contains(&format!("bpmn-lsp {name}")), "{name}: {example}");
            if name == "preview" {
                assert!(address_of_preview(example).starts_with("http://127.0.0.1:"), "{example}");
                continue;
            }
            // Two versions differ, and a server's input ends without `shutdown`.
            let expected = i32::from(name == "diff" || name == "serve");
            let output = shell(&project(), example).output().unwrap();
            assert_eq!(
                (output.status.code(), &*String::from_utf8_lossy(&output.stderr)),
                (Some(expected), ""),
                "{example}"
            );
        }
    }
}

fn address_of_preview(example: &str) -> String {
    let (project, script) = (project(), format!("exec {} --no-open", example.replace("--no-open", "")));
    let mut preview = shell(&project, &script).stdout(Stdio::piped()).spawn().unwrap();
    let address = BufReader::new(preview.stdout.take().unwrap()).lines().next();
    preview.kill().and_then(|()| preview.wait()).unwrap();
    address.unwrap().unwrap()
}
