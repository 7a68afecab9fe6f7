//! Generates `docs/rules`, and fails while that is stale.

mod pictures;
mod sketches;

use std::collections::BTreeSet;

use expect_test::expect_file;
use itertools::Itertools;

use crate::Rule;

const FOLDER: &str = concat!(env!("CARGO_MANIFEST_DIR"), "/../../docs/rules");
const GENERATED: &str = "<!-- Generated from the rules by `UPDATE_EXPECT=1 cargo test --workspace published`. -->";

const INTRODUCTION: &str = "`bpmn-lsp rule CODE` prints a rule's text, and [Settings](../settings.md) says how to \
    change or silence it. Examples leave out the `definitions` and the executable `process` around them.

In a picture, orange marks the element that is reported, and an activity or event without a name shows its id. The \
    pictures of the `flow/` rules show [the run that goes wrong](../soundness.md#reading-a-finding).";

const FAMILIES: &[(&str, &str)] = &[
    ("xml", "Text that cannot be read as XML."),
    ("json", "Text that cannot be read as JSON."),
    (
        "schema",
        "What the BPMN 2.0 schema forbids, and references that lead nowhere. In a jBPM file, faults in the parts that its modeler generates are info.",
    ),
    ("c7", "What Camunda 7 and its forks refuse to deploy, or run in a surprising way."),
    ("c8", "What Camunda 8 refuses to deploy, or runs in a surprising way."),
    ("flowable", "What Flowable and Activiti refuse to deploy, pass over, or run in a surprising way."),
    ("data", "[Variables](../variables.md), functions, types and conditions that deploy, and then fail."),
    ("layout", "Faults of the drawing. Each picture on the right is what the rule's fix makes of the one on the left."),
    (
        "template",
        "[Element templates](../templates.md): an element against its template, and faults in a template's own file.",
    ),
    ("lint", "The rules of bpmnlint, under their own names. A `.bpmnlintrc` replaces their defaults."),
    ("flow", "Processes that can get stuck, run a step twice or never reach it, and throws that reach nothing."),
    ("workspace", "What only other files can tell."),
    (
        "dmn",
        "[Decisions](../decisions.md): what an engine refuses, broken cells, and tables with gaps or overlaps. Examples leave out the `definitions` and the `decision` around them.",
    ),
    (
        "form",
        "[Forms](../forms.md): broken FEEL and templates, and names that miss their variable. Examples are a form's `components`.",
    ),
    (
        "test",
        "[Test cases](../test-cases.md#in-the-editor) that cannot be read, or name what is not there. Examples are instructions.",
    ),
    ("suppression", "Suppressions that silence nothing."),
];

#[test]
fn the_published_rule_pages_are_current() {
    let mut index = format!("{GENERATED}\n\n# Rules\n\n{INTRODUCTION}\n\n|Family|Rules|Finds|\n|-|-|-|\n");
    for family in Rule::all().map(Rule::family).unique() {
        let rules = Rule::all().filter(|rule| rule.family() == family).sorted_by_key(|it| it.code).collect_vec();
        index += &format!("|[`{family}/`]({family}.md)|{}|{}|\n", rules.len(), about(family));
        expect_file![format!("{FOLDER}/{family}.md")].assert_eq(&family_page(family, &rules));
    }
    expect_file![format!("{FOLDER}/README.md")].assert_eq(&index);
}

#[test]
fn the_published_pictures_are_current_and_none_is_left_over() {
    let mut names = BTreeSet::new();
    for rule in Rule::all().filter(|rule| pictures::is_pictured(rule)) {
        for (name, svg) in picture_names(rule).into_iter().zip(pictures::draw(rule)) {
            expect_file![format!("{FOLDER}/pictures/{name}")].assert_eq(&svg);
            names.insert(name);
        }
    }
    let files = std::fs::read_dir(format!("{FOLDER}/pictures")).unwrap();
    let files = files.map(|file| file.unwrap().file_name().into_string().unwrap());
    assert_eq!(files.filter(|file| file.ends_with(".svg") && !names.contains(file)).collect_vec(), [""; 0]);
}

fn family_page(family: &str, rules: &[&Rule]) -> String {
    let row = |rule: &&Rule| {
        let summary = rule.summary().replace('|', "\\|");
        format!("|[`{}`](#{})|{}|{summary}|", rule.code, rule.code.replace('/', ""), rule.level)
    };
    let (table, sections) = (rules.iter().map(row).join("\n"), rules.iter().map(|rule| section(rule)).join("\n"));
    let about = about(family);
    format!("{GENERATED}\n\n# `{family}/` rules\n\n{about}\n\n|Code|Default|Summary|\n|-|-|-|\n{table}\n\n{sections}")
}

fn section(rule: &Rule) -> String {
    let [wrong, right] = picture_names(rule);
    let pictures =
        format!("\n|Wrong|Right|\n|-|-|\n|![With the fault](pictures/{wrong})|![Without it](pictures/{right})|\n");
    rule.description(2) + if pictures::is_pictured(rule) { &pictures } else { "" } + &rule.examples()
}

fn picture_names(rule: &Rule) -> [String; 2] {
    ["wrong", "right"].map(|side| format!("{}-{side}.svg", rule.code.replace('/', "-")))
}

fn about(family: &str) -> &'static str {
    FAMILIES.iter().find(|(name, _)| *name == family).expect("each family says what it finds").1
}
