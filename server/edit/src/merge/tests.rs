mod drawings;
mod losses;
mod properties;
mod textual;

use std::sync::Arc;

use bpmn_model::{Model, sample};
use expect_test::{Expect, expect};
use itertools::Itertools;
use serde_json::Value;

use super::{Merged, merge};
use crate::redraw::Mode;
use crate::{Draft, ErrorCode, Options, apply, op};

const ORDER: &str = r#"<startEvent id="Start"/>
<sequenceFlow id="In" sourceRef="Start" targetRef="Check"/>
<task id="Check" name="Check"/>
<sequenceFlow id="Out" sourceRef="Check" targetRef="End"/>
<endEvent id="End"/>"#;

fn model(text: &str) -> Arc<Model> {
    Arc::new(Model::parse(text))
}

fn edited(text: &str, ops: &Value) -> Result<String, crate::EditError> {
    let mut draft = Draft::new(model(text));
    let layout = if draft.model().planes().len() == 0 { Mode::None } else { Mode::Incremental };
    apply(&mut draft, &op::read_ops(ops)?, &Options { layout, ..Options::default() })?;
    Ok(draft.text().to_owned())
}

/// The text with one side of each conflict.
fn resolved(text: &str, side: usize) -> String {
    let mut current = None;
    let is_kept = |line: &&str| {
        let marker = ["<<<<<<< ours", "=======", ">>>>>>> theirs"].iter().position(|marker| line.trim_end() == *marker);
        current = marker.map_or(current, |marker| Some(marker).filter(|&marker| marker < 2));
        marker.is_none() && current.is_none_or(|current| current == side)
    };
    text.split_inclusive('\n').filter(is_kept).collect()
}

type Replacements<'a> = &'a [(&'a str, &'a str)];

/// Shows the lines of the merge that the base lacks, and those that it has lost.
#[track_caller]
fn check(base: &str, ours: Replacements<'_>, theirs: Replacements<'_>, expected: Expect) {
    let side = |replacements: Replacements<'_>| {
        let replace = |text: String, (old, new): &(&str, &str)| {
            assert!(text.contains(old), "{old}");
            text.replace(old, new)
        };
        model(&sample(&replacements.iter().fold(base.to_owned(), replace)))
    };
    let base = side(&[]);
    let Merged { text, conflicts, notes } = merge(&base, &side(ours), &side(theirs)).unwrap();
    (0..2).for_each(|side| assert_eq!(Model::parse(resolved(&text, side)).document().errors(), []));
    let diff = similar::TextDiff::from_lines(base.text(), &text);
    let is_shown = |line: &similar::Change<&str>| {
        !line.value().starts_with("<definitions") && line.tag() != similar::ChangeTag::Equal
    };
    let in_conflict = text.split_inclusive('\n').skip_while(|line| !line.starts_with("<<<<<<<")).collect_vec();
    let lines = match in_conflict.iter().rposition(|line| line.starts_with(">>>>>>>")) {
        Some(last) => in_conflict[..=last].concat(),
        None => diff.iter_all_changes().filter(is_shown).map(|line| format!("{} {line}", line.tag())).collect(),
    };
    expected
        .assert_eq(&conflicts.iter().chain(&notes).map(|line| format!("{line}\n")).chain([lines]).collect::<String>());
}

const NAME: &str = r#"name="Check""#;
const TASK: &str = "<task id=\"Check\" name=\"Check\"/>\n";
const END: &str = r#"<endEvent id="End"/>"#;

#[test]
fn changes_to_one_line_merge_by_attribute() {
    check(
        ORDER,
        &[(NAME, r#"name="Review""#)],
        &[("<task ", "<userTask "), (NAME, r#"name="Check" camunda:assignee="kim""#)],
        expect![[r#"
            - <task id="Check" name="Check"/>
            + <userTask id="Check" name="Review" camunda:assignee="kim"/>
        "#]],
    );
}

#[test]
fn one_attribute_changed_twice_is_a_conflict_that_keeps_the_other_changes() {
    check(
        ORDER,
        &[(NAME, r#"name="Review""#)],
        &[(NAME, r#"name="Inspect" camunda:asyncBefore="true""#)],
        expect![[r#"
        Both sides change `name` of task "Check"
        <<<<<<< ours
        <task id="Check" name="Review" camunda:asyncBefore="true"/>
        =======
        <task id="Check" name="Inspect" camunda:asyncBefore="true"/>
        >>>>>>> theirs
    "#]],
    );
}

#[test]
fn a_conflict_on_a_container_takes_only_its_start_tag() {
    let base = format!("<subProcess id=\"Sub\" name=\"Sub\">\n{ORDER}\n</subProcess>");
    check(
        &base,
        &[(r#"name="Sub""#, r#"name="A""#)],
        &[(r#"name="Sub""#, r#"name="B""#)],
        expect![[r#"
        Both sides change `name` of sub-process "Sub"
        <<<<<<< ours
        <subProcess id="Sub" name="A">
        =======
        <subProcess id="Sub" name="B">
        >>>>>>> theirs
    "#]],
    );
}

#[test]
fn an_edit_of_a_removed_element_is_a_conflict_on_either_side() {
    let removal = [
        (TASK, ""),
        (r#"targetRef="Check""#, r#"targetRef="End""#),
        ("<sequenceFlow id=\"Out\" sourceRef=\"Check\" targetRef=\"End\"/>\n", ""),
    ];
    check(
        ORDER,
        &removal,
        &[(NAME, r#"name="Review""#)],
        expect![[r#"
        Our side removes task "Check", which theirs changes or builds on
        <<<<<<< ours
        =======
        <task id="Check" name="Review"/>
        >>>>>>> theirs
    "#]],
    );
    check(
        ORDER,
        &[(END, "<endEvent id=\"End\"/>\n<boundaryEvent id=\"Late\" attachedToRef=\"Check\"/>")],
        &removal,
        expect![[r#"
            Their side removes task "Check", which ours changes or builds on
            <<<<<<< ours
            <task id="Check" name="Check"/>
            =======
            >>>>>>> theirs
        "#]],
    );
}

#[test]
fn two_splices_into_one_flow_are_a_conflict_even_if_its_id_follows_its_ends() {
    let old = r#"<sequenceFlow id="Out" sourceRef="Check" targetRef="End"/>"#;
    let splice = |id: &str| {
        format!(
            "<sequenceFlow id=\"To{id}\" sourceRef=\"Check\" targetRef=\"{id}\"/>\n<task id=\"{id}\"/>\n<sequenceFlow id=\"From{id}\" sourceRef=\"{id}\" targetRef=\"End\"/>"
        )
    };
    check(
        ORDER,
        &[(old, &splice("Pack"))],
        &[(old, &splice("Bill"))],
        expect![[r#"
            Both sides change the ends of sequence flow `ToPack`
            Their flow `ToBill` is called `ToPack`, as on our side
            <<<<<<< ours
            <sequenceFlow id="ToPack" sourceRef="Check" targetRef="Pack"/>
            =======
            <sequenceFlow id="ToPack" sourceRef="Check" targetRef="Bill"/>
            >>>>>>> theirs
        "#]],
    );
}

#[test]
fn one_new_id_for_two_nodes_is_a_conflict_but_flows_give_way() {
    let with = |addition: &str| format!("{END}\n{addition}");
    check(
        ORDER,
        &[(END, &with(r#"<task id="New" name="Pack"/>"#))],
        &[(END, &with(r#"<task id="New" name="Bill"/>"#))],
        expect![[r#"
            The two sides use the new id `New` for different things
            <<<<<<< ours
            <task id="New" name="Pack"/>
            =======
            <task id="New" name="Bill"/>
            >>>>>>> theirs
        "#]],
    );
    let flow = |source: &str| with(&format!(r#"<sequenceFlow id="New" sourceRef="{source}" targetRef="Check"/>"#));
    check(
        ORDER,
        &[(END, &flow("Start"))],
        &[(END, &flow("Check"))],
        expect![[r#"
            Both sides added something called `New`; theirs is now `New_2`
            + <sequenceFlow id="New" sourceRef="Start" targetRef="Check"/>
            + <sequenceFlow id="New_2" sourceRef="Check" targetRef="Check"/>
        "#]],
    );
}

#[test]
fn new_references_follow_the_other_sides_rename() {
    let rename = [(r#"id="Check""#, r#"id="Review""#), (r#"Ref="Check""#, r#"Ref="Review""#)];
    let addition = [(END, "<endEvent id=\"End\"/>\n<boundaryEvent id=\"Late\" attachedToRef=\"Check\"/>")];
    check(
        ORDER,
        &rename,
        &addition,
        expect![[r#"
        - <sequenceFlow id="In" sourceRef="Start" targetRef="Check"/>
        - <task id="Check" name="Check"/>
        - <sequenceFlow id="Out" sourceRef="Check" targetRef="End"/>
        + <sequenceFlow id="In" sourceRef="Start" targetRef="Review"/>
        + <task id="Review" name="Check"/>
        + <sequenceFlow id="Out" sourceRef="Review" targetRef="End"/>
        + <boundaryEvent id="Late" attachedToRef="Review"/>
    "#]],
    );
    check(
        ORDER,
        &rename,
        &[(r#"id="Check""#, r#"id="Inspect""#), (r#"Ref="Check""#, r#"Ref="Inspect""#)],
        expect![[r#"
        The two sides give task "Check" different ids
        <<<<<<< ours
        <task id="Review" name="Check"/>
        =======
        <task id="Inspect" name="Check"/>
        >>>>>>> theirs
    "#]],
    );
}

#[test]
fn vendor_content_merges_by_key() {
    let with = |content: &str| {
        format!("<task id=\"Check\" name=\"Check\">\n<extensionElements>\n{content}\n</extensionElements>\n</task>\n")
    };
    let headers = |key: &str| {
        with(&format!("<zeebe:taskHeaders>\n<zeebe:header key=\"{key}\" value=\"1\"/>\n</zeebe:taskHeaders>"))
    };
    check(
        ORDER,
        &[(TASK, &headers("a"))],
        &[(TASK, &headers("b"))],
        expect![[r#"
            - <task id="Check" name="Check"/>
            + <task id="Check" name="Check">
            + <extensionElements>
            + <zeebe:taskHeaders>
            + <zeebe:header key="a" value="1"/>
            + <zeebe:header key="b" value="1"/>
            + </zeebe:taskHeaders>
            + </extensionElements>
            + </task>
        "#]],
    );
    let listener = |class: &str| with(&format!(r#"<camunda:executionListener event="start" class="{class}"/>"#));
    check(
        ORDER,
        &[(TASK, &listener("A"))],
        &[(TASK, &listener("B"))],
        expect![[r#"
            - <task id="Check" name="Check"/>
            + <task id="Check" name="Check">
            + <extensionElements>
            + <camunda:executionListener event="start" class="A"/>
            + <camunda:executionListener event="start" class="B"/>
            + </extensionElements>
            + </task>
        "#]],
    );
    let job = |name: &str| with(&format!(r#"<zeebe:taskDefinition type="{name}"/>"#));
    check(
        ORDER,
        &[(TASK, &job("a"))],
        &[(TASK, &job("b"))],
        expect![[r#"
        Both sides set `type` of `<zeebe:taskDefinition>` in task "Check"
        <<<<<<< ours
        <task id="Check" name="Check">
        <extensionElements>
        <zeebe:taskDefinition type="a"/>
        </extensionElements>
        </task>
        =======
        <task id="Check" name="Check">
        <extensionElements>
        <zeebe:taskDefinition type="b"/>
        </extensionElements>
        </task>
        >>>>>>> theirs
    "#]],
    );
}

#[test]
fn taking_the_last_extension_away_leaves_the_other_sides_new_one() {
    let list = "<extensionElements>\n<zeebe:taskDefinition type=\"a\"/>\n</extensionElements>\n";
    let base = format!("<task id=\"T\">\n{list}</task>");
    let (removal, addition) = ([(list, "")], [("</extensionElements>", "<zeebe:userTask/>\n</extensionElements>")]);
    check(
        &base,
        &removal,
        &addition,
        expect![[r#"
        - <zeebe:taskDefinition type="a"/>
        + <zeebe:userTask/>
    "#]],
    );
    check(
        &base,
        &addition,
        &removal,
        expect![[r#"
        - <zeebe:taskDefinition type="a"/>
        + <zeebe:userTask/>
    "#]],
    );
}

#[test]
fn their_order_of_form_fields_is_kept() {
    let [a, b] = ["a", "b"].map(|id| format!("<camunda:formField id=\"{id}\"/>\n"));
    let base = format!(
        "<userTask id=\"T\"><extensionElements><camunda:formData>\n{a}{b}</camunda:formData></extensionElements></userTask>"
    );
    check(
        &base,
        &[(r#"id="a""#, r#"id="a" label="A""#)],
        &[(&format!("{a}{b}"), &format!("{b}{a}"))],
        expect![[r#"
        - <camunda:formField id="a"/>
        + <camunda:formField id="a" label="A"/>
    "#]],
    );
}

#[test]
fn two_triggers_for_one_event_are_a_conflict() {
    let end = |trigger: &str| format!("<endEvent id=\"End\"><{trigger}EventDefinition/></endEvent>");
    check(
        ORDER,
        &[(END, &end("error"))],
        &[(END, &end("terminate"))],
        expect![[r#"
        The two sides add `<errorEventDefinition>` in end event `End` and `<terminateEventDefinition>` in its place
        <<<<<<< ours
        <endEvent id="End"><errorEventDefinition/></endEvent>
        =======
        <endEvent id="End"><terminateEventDefinition/></endEvent>
        >>>>>>> theirs
    "#]],
    );
}

#[test]
fn comments_of_both_sides_are_kept() {
    let base = format!("<!-- Old -->\n<laneSet/>\n{ORDER}\n<!-- Gone -->");
    let theirs =
        [(END, "<!-- Theirs -->\n<task id=\"New\"/> <!-- Behind -->\n<endEvent id=\"End\"/>"), ("\n<!-- Gone -->", "")];
    check(
        &base,
        &[("<task ", "<!-- Ours -->\n<task ")],
        &theirs,
        expect![[r#"
        + <!-- Ours -->
        + <!-- Theirs -->
        + <task id="New"/> <!-- Behind -->
        - <!-- Gone -->
    "#]],
    );
}

#[test]
fn an_edit_follows_its_element_into_a_new_sub_process() {
    let base = "<task id=\"A\" name=\"A\"/>\n<task id=\"B\"/>";
    let (wrap, rename) = (
        [("<task id=\"A\" name=\"A\"/>", "<subProcess id=\"S\">\n<task id=\"A\" name=\"A\"/>\n</subProcess>")],
        [("name=\"A\"", "name=\"Z\"")],
    );
    check(
        base,
        &rename,
        &wrap,
        expect![[r#"
        - <task id="A" name="A"/>
        + <subProcess id="S">
        + <task id="A" name="Z"/>
        + </subProcess>
    "#]],
    );
    check(
        &base.replace(wrap[0].0, wrap[0].1),
        &rename,
        &[(wrap[0].1, wrap[0].0)],
        expect![[r#"
        - <subProcess id="S">
        - <task id="A" name="A"/>
        - </subProcess>
        + <task id="A" name="Z"/>
    "#]],
    );
}

#[test]
fn a_node_cannot_go_to_two_lanes() {
    let entry = "<flowNodeRef>A</flowNodeRef>\n";
    let base = format!(
        "<laneSet>\n<lane id=\"L1\">\n{entry}</lane>\n<lane id=\"L2\">\n</lane>\n<lane id=\"L3\">\n</lane>\n</laneSet>\n<task id=\"A\"/>"
    );
    let into = |lane: &str| format!("\"{lane}\">\n{entry}");
    check(
        &base,
        &[(entry, ""), ("\"L2\">\n", &into("L2"))],
        &[(entry, ""), ("\"L3\">\n", &into("L3"))],
        expect![[r#"
        The two sides put task `A` into different lanes
        <<<<<<< ours
        <flowNodeRef>A</flowNodeRef>
        =======
        >>>>>>> theirs
        </lane>
        <<<<<<< ours
        <lane id="L3"/>
        =======
        <lane id="L3">
        <flowNodeRef>A</flowNodeRef>
        </lane>
        >>>>>>> theirs
    "#]],
    );
}

#[test]
fn markers_get_lines_of_their_own_with_the_files_line_ends() {
    let text = |name: &str| {
        model(
            &sample(&format!("<task id=\"A\"/><task id=\"B\" name=\"{name}\"/><task id=\"C\"/>")).replace('\n', "\r\n"),
        )
    };
    let merged = merge(&text("a"), &text("b"), &text("c")).unwrap().text;
    assert!(merged.contains("\"A\"/>\r\n<<<<<<< ours\r\n<task id=\"B\" name=\"b\"/>\r\n=======\r\n<task id=\"B\" name=\"c\"/>\r\n>>>>>>> theirs\r\n<task"));
}

#[test]
fn broken_text_is_refused() {
    let [base, ours] = [ORDER, &ORDER.replace(NAME, "")].map(|text| model(&sample(text)));
    let error = merge(&base, &ours, &model(&base.text().replace("/>", ">"))).unwrap_err();
    assert_eq!((error.code, &*error.message), (ErrorCode::Syntax, "Their side is not well-formed XML"));
}
