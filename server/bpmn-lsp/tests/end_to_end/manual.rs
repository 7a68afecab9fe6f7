//! The commands of the README and of the agents' skill run, one after the other, on the example project.

use std::fs;

use crate::help::shell;
use crate::support::{Project, repository};

/// What the page's blocks of shell print. Those that build the product are left out.
fn output_of(page: &str) -> String {
    let files = fs::read_dir(repository().join("scenarios/example")).unwrap().map(|entry| entry.unwrap());
    let project = files.fold(Project::new(), |project, file| {
        project.with(&format!("scenarios/example/{}", file.file_name().display()), fs::read(file.path()).unwrap())
    });
    let text = fs::read_to_string(repository().join(page)).unwrap();
    let blocks = text.split("```sh\n").skip(1).map(|rest| rest.split_once("```").unwrap().0);
    let lines = blocks.flat_map(str::lines).map(|line| line.replace("cargo run --release --", "bpmn-lsp"));
    let lines: Vec<_> = lines.filter(|line| !line.starts_with("cargo ") && !line.starts_with("npm ")).collect();
    let start = if page == "README.md" { "" } else { "cd scenarios/example\n" };
    let output = shell(&project, &format!("set -e\n{start}{}", lines.join("\n"))).output().unwrap();
    let [stdout, stderr] = [output.stdout, output.stderr].map(|bytes| String::from_utf8(bytes).unwrap());
    assert!(output.status.success(), "{stdout}{stderr}");
    stdout
}

#[test]
fn the_readme_finds_the_slips_and_ends_with_all_covered() {
    let output = output_of("README.md");
    let readme = fs::read_to_string(repository().join("README.md")).unwrap();
    let shown = readme.split("```text\n").skip(1).flat_map(|rest| rest.split_once("```").unwrap().0.lines());
    for line in shown.filter(|&line| line.trim() != "…") {
        assert!(output.contains(line), "The README shows a line that is not printed: {line}\n{output}");
    }
    assert!(output.contains("0 failed; coverage 100%"), "{output}");
}

#[test]
fn the_skill_goes_as_it_says() {
    let output = output_of("editors/skills/bpmn-lsp/SKILL.md");
    assert!(output.contains("waits for the job `tell-customer`") && output.contains("1 passed, 1 failed"), "{output}");
}
