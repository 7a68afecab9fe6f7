//! `diff`, `merge`, `git-setup` and `bpmn.diff`, by themselves and behind git.

use std::fs;
use std::process::Command;

use expect_test::expect;
use serde_json::{Value, json};

use crate::support::{Editor, Project, fixture};

const FILE: &str = "my order.bpmn";

fn base() -> String {
    fixture("order-c7.bpmn")
}

fn with_process(attribute: &str) -> String {
    base().replace("<bpmn:process ", &format!("<bpmn:process {attribute} "))
}

/// Runs git with no configuration but the repository's, and returns whether it succeeded and all that it printed.
fn git(project: &Project, arguments: &str) -> (bool, String) {
    let mut command = Command::new("git");
    command
        .current_dir(project.path(""))
        .env("GIT_CONFIG_NOSYSTEM", "1")
        .env("GIT_CONFIG_GLOBAL", project.path("none"));
    // Inside a git hook, these would name the repository that the hook belongs to.
    command.env_remove("GIT_DIR").env_remove("GIT_INDEX_FILE").env_remove("GIT_WORK_TREE");
    command.args(["-c", "user.name=Test", "-c", "user.email=test@example.com"]).args(arguments.split(' '));
    let output = command.output().unwrap();
    (output.status.success(), String::from_utf8_lossy(&[output.stdout, output.stderr].concat()).into_owned())
}

fn commit(project: &Project, text: &str) {
    fs::write(project.path(FILE), text).unwrap();
    assert!(git(project, "add .").0 && git(project, "commit -m step").0);
}

fn repository() -> Project {
    let project = Project::new().with(".gitattributes", "*.png binary");
    git(&project, "init -b main");
    assert_eq!(project.run("git-setup").code, 0);
    commit(&project, &base());
    project
}

/// Whether git merged the two versions, what it printed, and the file after it.
fn merged_by_git(ours: &str, theirs: &str) -> (bool, String, String) {
    merged_in(&repository(), ours, theirs)
}

fn merged_in(project: &Project, ours: &str, theirs: &str) -> (bool, String, String) {
    git(project, "checkout -b other");
    commit(project, theirs);
    git(project, "checkout main");
    commit(project, ours);
    let (is_merged, said) = git(project, "merge other -m merge");
    (is_merged, said, project.read(FILE))
}

#[test]
fn git_merges_two_changes_to_one_line() {
    let (is_merged, said, text) =
        merged_by_git(&with_process(r#"processType="Public""#), &with_process(r#"isClosed="true""#));
    assert!(is_merged, "{said}");
    assert!(text.contains(r#"processType="Public""#) && text.contains(r#"isClosed="true""#));
}

#[test]
fn git_stops_at_a_real_conflict() {
    let (is_merged, said, text) =
        merged_by_git(&with_process(r#"processType="Public""#), &with_process(r#"processType="Private""#));
    assert!(
        !is_merged && said.contains("conflict: my order.bpmn: Both sides change `processType` of process"),
        "{said}"
    );
    assert_eq!(text.lines().count(), base().lines().count() + 4);
}

#[test]
fn the_driver_honours_gits_settings_for_conflicts() {
    let project = repository().with(".git/info/attributes", "*.bpmn conflict-marker-size=9");
    git(&project, "config merge.conflictStyle diff3");
    let [ours, theirs] = [r#"processType="Public""#, r#"processType="Private""#].map(with_process);
    let (_, _, text) = merged_in(&project, &ours, &theirs);
    assert!(text.contains("\n<<<<<<<<< ") && text.contains("\n||||||||| "), "{text}");
    git(&project, "merge --abort");
    assert!(git(&project, "-c bpmn.prefer=theirs merge other -m merge").0);
    assert_eq!(project.read(FILE), theirs);
}

#[test]
fn difftool_and_the_colour_setting_get_past_the_driver() {
    let project = repository().with(FILE, with_process(r#"isClosed="true""#));
    assert_eq!(git(&project, "difftool --no-prompt --extcmd=echo").1.matches(FILE).count(), 2);
    let is_coloured = |choice: &str| git(&project, &format!("-c color.diff={choice} diff")).1.contains('\x1b');
    assert_eq!(["always", "never"].map(is_coloured), [std::env::var_os("NO_COLOR").is_none(), false]);
}

#[test]
fn diff_takes_revisions() {
    let project = repository().with("sub/a.bpmn", base());
    commit(&project, &base());
    let project = project.with("sub/a.bpmn", with_process(r#"isClosed="true""#));
    let change = "~ Process \"Order\" (Process_Order)\n    isClosed: (none) → \"true\"\n1 changed\n";
    assert_eq!(project.run("diff HEAD sub/a.bpmn").stdout, change);
    assert_eq!(project.run("diff HEAD:sub/a.bpmn sub/a.bpmn").stdout, change);
    commit(&project, &base());
    for call in ["diff HEAD~", "diff HEAD~ HEAD sub", "diff HEAD~..HEAD", "diff HEAD~...HEAD -- sub"] {
        assert_eq!(project.run(call).stdout, format!("diff --bpmn a/sub/a.bpmn b/sub/a.bpmn\n{change}"), "{call}");
    }
    let report: Value = serde_json::from_str(&project.run("diff HEAD~2 --format json").stdout).unwrap();
    assert_eq!(
        (&report["files"][0]["file"], &report["files"][0]["changes"][0]["change"]),
        (&json!("sub/a.bpmn"), &json!("added"))
    );
    assert_eq!(
        ["diff HEAD", "diff HEAD none.bpmn", "diff nowhere sub/a.bpmn"].map(|call| project.run(call).code),
        [0, 2, 2]
    );
}

#[test]
fn without_the_program_git_merges_lines_and_loses_no_side() {
    let project = repository();
    std::fs::write(project.path(".git/config"), project.read(".git/config").replace("bpmn-lsp", "not-installed"))
        .unwrap();
    let (is_merged, _, text) =
        merged_in(&project, &with_process(r#"processType="Public""#), &with_process(r#"isClosed="true""#));
    assert!(!is_merged && text.contains("<<<<<<< ours") && text.contains(r#"isClosed="true""#), "{text}");
}

#[test]
fn git_merges_the_lines_of_a_broken_file_and_is_told_so() {
    let (is_merged, said, text) = merged_by_git(&with_process(r#"isClosed="true""#), &(base() + "<unclosed>\n"));
    assert!(is_merged && said.contains("Their side is not well-formed XML, so git merges its lines"), "{said}");
    assert_eq!(text, with_process(r#"isClosed="true""#) + "<unclosed>\n");
}

#[test]
fn git_diff_lists_changes_also_of_new_renamed_and_broken_files() {
    let project = repository();
    assert!(git(&project, "show --ext-diff").1.contains("\n+ Process "));
    fs::write(project.path(FILE), with_process(r#"isClosed="true""#)).unwrap();
    expect![[r#"
        diff --bpmn a/my order.bpmn b/my order.bpmn
        ~ Process "Order" (Process_Order)
            isClosed: (none) → "true"
        1 changed
    "#]]
    .assert_eq(&git(&project, "diff").1);
    fs::rename(project.path(FILE), project.path("-new.bpmn")).unwrap();
    git(&project, "add .");
    assert!(git(&project, "diff --cached").1.starts_with("diff --bpmn a/my order.bpmn b/-new.bpmn\n~ Process"));
    fs::write(project.path("-new.bpmn"), "<broken").unwrap();
    let (is_fine, said) = git(&project, "diff");
    assert!(is_fine && said.contains("not well-formed") && said.contains("\n+<broken"), "{said}");
}

#[test]
fn setting_up_twice_changes_nothing_more() {
    let project = repository();
    assert_eq!(project.run("git-setup").code, 0);
    expect![[r#"
        *.png binary
        *.bpmn diff=bpmn merge=bpmn
        *.bpmn2 diff=bpmn merge=bpmn
        *.bpmn20.xml diff=bpmn merge=bpmn
        *.test.json merge=bpmn
    "#]]
    .assert_eq(&project.read(".gitattributes"));
    assert_eq!(project.run("git-setup --private").code, 0);
    assert!(project.read(".git/info/attributes").contains("*.bpmn diff=bpmn"));
    assert_eq!(project.run("git-setup missing").code, 2);
}

#[test]
fn a_merge_keeps_our_encoding_unless_only_they_changed_the_file() {
    let wide = |text: &str| format!("\u{feff}{text}").encode_utf16().flat_map(u16::to_le_bytes).collect::<Vec<_>>();
    let (ours, theirs) = (wide(&with_process(r#"isClosed="true""#)), with_process(r#"processType="Public""#));
    let project = Project::new().with("base", base()).with("ours", &ours).with("theirs", theirs);
    assert_eq!(project.run("merge base base ours -o -").bytes, ours);
    assert_eq!(project.run("merge base ours theirs").code, 0);
    assert!(fs::read(project.path("ours")).unwrap().starts_with(b"\xff\xfe<\0"));
    assert!(project.run("diff theirs ours").stdout.ends_with("isClosed: (none) → \"true\"\n1 changed\n"));
}

#[test]
fn diff_answers_with_its_exit_code_in_every_format() {
    let project = Project::new().with("a", base()).with("b", with_process(r#"isClosed="true""#)).with("c", "<a");
    assert_eq!(
        ["diff a a", "diff a b", "diff a c", "diff a", "diff - -"].map(|call| project.run(call).code),
        [0, 1, 2, 2, 2]
    );
    let report: Value = serde_json::from_str(&project.run("diff a b --format json").stdout).unwrap();
    assert_eq!(report["changes"][0]["properties"], json!([{ "path": "isClosed", "old": null, "new": "true" }]));
    assert_eq!(project.run("diff a b -o out.png").code, 1);
    assert!(fs::read(project.path("out.png")).unwrap().starts_with(b"\x89PNG"));
}

#[test]
fn an_editor_gets_a_picture_of_both_versions() {
    let mut editor = Editor::pulling();
    editor.open("untitled:a", &base().replace("<bpmn:userTask ", "<bpmn:userTask camunda:priority=\"7\" "));
    let answer = &editor.command("bpmn.diff", json!({ "uri": "untitled:a", "old": base(), "theme": "dark" }))["result"];
    let (svg, changes) = (answer["svg"].as_str().unwrap(), answer["changes"].as_array().unwrap());
    assert!(!changes.is_empty() && svg.contains(">Before<") && svg.contains(">After<"));
    assert_eq!(svg.matches("data-halo=\"changed\"").count(), 2 * changes.len());
    assert_eq!(
        editor.command("bpmn.diff", json!({ "uri": "untitled:a", "old": "<a" }))["error"]["data"]["code"],
        "E_SYNTAX"
    );
}

#[test]
fn git_merges_the_cases_that_two_branches_add_to_a_test_file() {
    let project = repository();
    let file = |names: &[&str]| {
        let cases: Vec<_> = names.iter().map(|name| json!({ "name": name, "instructions": [] })).collect();
        format!("{:#}", json!({ "testCases": cases }))
    };
    for (step, names) in [
        ("checkout main", &["Old"][..]),
        ("checkout -b other", &["Old", "Theirs"]),
        ("checkout main", &["Old", "Ours"]),
    ] {
        git(&project, step);
        fs::write(project.path("order.test.json"), file(names)).unwrap();
        commit(&project, &base());
    }
    let (is_merged, said) = git(&project, "merge other -m merge");
    assert!(is_merged, "{said}");
    assert_eq!(project.read("order.test.json"), file(&["Old", "Ours", "Theirs"]));
}
