//! Changes that are easy to overlook, and the check for those that are.

use expect_test::expect;

use super::*;
use crate::merge::{Attempt, Options, Side, check, markers, merge_with};

fn in_task(content: &str) -> String {
    format!("<task id=\"T\" name=\"T\">\n<extensionElements>\n{content}</extensionElements>\n</task>")
}

const RENAME: Replacements<'_> = &[("name=\"T\"", "name=\"Z\"")];

#[test]
fn a_new_namespace_uri_takes_the_other_sides_changes_along() {
    let base = sample(&in_task("<activiti:field name=\"a\" stringValue=\"1\"/>\n<activiti:field name=\"b\"/>\n"));
    let moved = |text: &str| text.replace("http://activiti.org/bpmn", "http://camunda.org/schema/1.0/bpmn");
    let edited =
        base.replace("<activiti:field name=\"b\"/>\n", "").replace("name=\"T\"", "name=\"T\" activiti:async=\"true\"");
    for [ours, theirs] in [[&edited, &moved(&base)], [&moved(&base), &edited]] {
        assert_eq!(merge(&model(&base), &model(ours), &model(theirs)).unwrap().text, moved(&edited));
    }
    let other = base.replace("http://activiti.org/bpmn", "http://flowable.org/bpmn");
    let merged = merge(&model(&base), &model(&other), &model(&moved(&base))).unwrap();
    assert_eq!(merged.conflicts, ["The two sides give the prefix `activiti` different namespaces"]);
    assert_eq!([0, 1].map(|side| resolved(&merged.text, side)), [other, moved(&base)]);
}

#[test]
fn an_attribute_moves_to_the_name_that_stands_in_for_it() {
    check(
        r#"<task id="T" name="T" activiti:class="A" camunda:topic="t"/>"#,
        RENAME,
        &[("activiti:class", "camunda:class")],
        expect![[r#"
            - <task id="T" name="T" activiti:class="A" camunda:topic="t"/>
            + <task id="T" name="Z" camunda:topic="t" camunda:class="A"/>
        "#]],
    );
}

#[test]
fn a_value_keeps_the_declaration_of_its_prefix() {
    check(
        r#"<task id="T" name="T"/>"#,
        RENAME,
        &[("/>", r#" xmlns:w="urn:w" sort="w:Order"/>"#)],
        expect![[r#"
        - <task id="T" name="T"/>
        + <task id="T" name="Z" xmlns:w="urn:w" sort="w:Order"/>
    "#]],
    );
    let base = sample(r#"<task id="T" name="T"/>"#).replace(" id=\"D\"", " xmlns:w=\"urn:w\" id=\"D\"");
    let (dropped, used) = (base.replace(" xmlns:w=\"urn:w\"", ""), base.replace("/>", " sort=\"w:Order\"/>"));
    for [ours, theirs] in [[&dropped, &used], [&used, &dropped]] {
        assert_eq!(merge(&model(&base), &model(ours), &model(theirs)).unwrap().text, used);
    }
}

#[test]
fn a_text_merges_by_lines_and_with_the_space_around_it() {
    let base = "<scriptTask id=\"T\"><script><![CDATA[a < 1\nb\nc]]></script></scriptTask>";
    check(
        base,
        &[("a < 1", "a < 2")],
        &[("c]]", "d ]]")],
        expect![[r#"
        - <scriptTask id="T"><script><![CDATA[a < 1
        + <scriptTask id="T"><script><![CDATA[a < 2
        - c]]></script></scriptTask>
        + d ]]></script></scriptTask>
    "#]],
    );
    check(
        base,
        &[("a < 1", "a < 2")],
        &[("a < 1", "a < 3")],
        expect![[r#"
        Both sides change the text of `<script>` in script task `T`
        <<<<<<< ours
        <scriptTask id="T"><script><![CDATA[a < 2
        b
        c]]></script></scriptTask>
        =======
        <scriptTask id="T"><script><![CDATA[a < 3
        b
        c]]></script></scriptTask>
        >>>>>>> theirs
    "#]],
    );
}

const FLOWS: [&str; 3] = [
    "<sequenceFlow id=\"A\" sourceRef=\"G\" targetRef=\"T\"/>\n",
    "<sequenceFlow id=\"B\" sourceRef=\"G\" targetRef=\"T\"/>\n",
    "<sequenceFlow id=\"C\" sourceRef=\"G\" targetRef=\"T\"/>\n",
];

#[test]
fn the_order_of_a_gateways_flows_merges_or_conflicts() {
    let [a, b, c] = FLOWS;
    let file = |flows: [&str; 3], name: &str| {
        model(&sample(&format!("<exclusiveGateway id=\"G\"/>\n{}<task id=\"T\" name=\"{name}\"/>", flows.concat())))
    };
    let merged = merge(&file(FLOWS, "x"), &file(FLOWS, "y"), &file([c, a, b], "x")).unwrap();
    assert_eq!(merged.text, file([c, a, b], "y").text());
    let merged = merge(&file(FLOWS, "x"), &file([b, a, c], "x"), &file([a, c, b], "x")).unwrap();
    assert_eq!(merged.conflicts, ["The two sides disagree on the order of the flows from exclusive gateway `G`"]);
    assert_eq!(
        [0, 1].map(|side| resolved(&merged.text, side)),
        [[b, a, c], [a, c, b]].map(|it| file(it, "x").text().to_owned())
    );
}

#[test]
fn an_edit_finds_its_listener_after_the_other_side_removed_one_and_changed_this() {
    let listener =
        |class: &str, field: &str| format!("<camunda:executionListener event=\"start\" class=\"{class}\"{field}/>\n");
    check(
        &in_task(&(listener("A", "") + &listener("B", " x=\"1\""))),
        &[("class=\"B\"", "class=\"C\"")],
        &[(&listener("A", ""), ""), ("x=\"1\"", "x=\"2\"")],
        expect![[r#"
            - <camunda:executionListener event="start" class="A"/>
            - <camunda:executionListener event="start" class="B" x="1"/>
            + <camunda:executionListener event="start" class="C" x="2"/>
        "#]],
    );
}

#[test]
fn a_comment_that_silences_a_rule_moves_and_holds_its_element() {
    let comment = "<!-- bpmn-lsp-ignore lint/fake-join -->\n";
    let base = format!("<laneSet/>\n{comment}<task id=\"T\" name=\"T\"/>\n<task id=\"U\"/>\n<task id=\"V\"/>");
    let moved = [(comment, ""), ("<task id=\"U\"", &format!("{comment}<task id=\"U\""))];
    check(
        &base,
        RENAME,
        &moved,
        expect![[r#"
        + <task id="T" name="Z"/>
        - <task id="T" name="T"/>
    "#]],
    );
    check(
        &base,
        &[("<task id=\"U\"/>\n", "")],
        &moved,
        expect![[r#"
        Our side removes task `U`, which theirs changes or builds on
        <<<<<<< ours
        =======
        <!-- bpmn-lsp-ignore lint/fake-join -->
        <task id="U"/>
        >>>>>>> theirs
    "#]],
    );
}

#[test]
fn a_new_id_for_a_removed_element_is_a_conflict() {
    let task = "<task id=\"T\" name=\"T\"/>\n";
    check(
        &format!("{task}<task id=\"U\"/>"),
        &[(task, "")],
        &[("id=\"T\"", "id=\"Z\"")],
        expect![[r#"
        Our side removes task "T", which theirs changes or builds on
        <<<<<<< ours
        =======
        <task id="Z" name="T"/>
        >>>>>>> theirs
    "#]],
    );
}

#[test]
fn two_colours_for_one_shape_are_a_conflict() {
    let base = format!("<task id=\"T\"/>\n{}", bpmn_model::sample_diagram("P", "T 0 0 100 80 bioc:fill=\"red\""));
    check(
        &base,
        &[("red", "green")],
        &[("red", "blue")],
        expect![[r#"
        Both sides change `bioc:fill` of the drawing of task `T`
        <<<<<<< ours
        <bpmndi:BPMNShape bpmnElement="T" bioc:fill="green"><dc:Bounds x="0" y="0" width="100" height="80"/></bpmndi:BPMNShape>
        =======
        <bpmndi:BPMNShape bpmnElement="T" bioc:fill="blue"><dc:Bounds x="0" y="0" width="100" height="80"/></bpmndi:BPMNShape>
        >>>>>>> theirs
    "#]],
    );
}

#[test]
fn a_change_that_the_result_lacks_is_a_conflict_with_each_sides_own_text() {
    let base = sample(&in_task("<zeebe:userTask/>\n<camunda:in target=\"a\"/>\n<camunda:in target=\"b\"/>\n"));
    let ours = base.replace("name=\"T\"", "name=\"Z\"");
    let mut shown = String::new();
    for (old, new) in [
        ("<task ", "<task startQuantity=\"2\" "),
        ("<zeebe:userTask/>\n", ""),
        ("\"a\"/>\n<camunda:in target=\"b\"", "\"b\"/>\n<camunda:in target=\"a\""),
    ] {
        let theirs = base.replace(old, new);
        let sound = Attempt::new([&model(&base), &model(&ours), &model(&theirs)], Side::Ours).unwrap();
        assert_eq!(check::losses(&sound).len(), 0);
        let faulty = Attempt { merged: model(&ours), ..sound };
        let losses = check::losses(&faulty);
        let text = markers::write(&ours, markers::of_losses(&faulty, &losses), &Options::default());
        assert_eq!([0, 1].map(|side| resolved(&text, side)), [ours.clone(), theirs]);
        shown.extend(losses.iter().map(|loss| format!("{}\n", loss.reason)));
    }
    expect![[r#"
        The change to `startQuantity` of task "T" could not be merged
        The change to `<zeebe:userTask>` in task "T" could not be merged
        The change to the order in `<extensionElements>` in task "T" could not be merged
    "#]]
    .assert_eq(&shown);
}

#[test]
fn options_choose_a_side_or_the_markers() {
    let [base, ours, theirs] = ["a", "b", "c"].map(|name| model(&sample(&format!("<task id=\"T\" name=\"{name}\"/>"))));
    let merged = |options| merge_with([&base, &ours, &theirs], &options).unwrap();
    let preferred = merged(Options { prefer: Some(Side::Theirs), ..Options::default() });
    assert_eq!((&*preferred.text, preferred.conflicts.len(), preferred.notes.len()), (theirs.text(), 0, 1));
    let marked = merged(Options { marker_size: 9, shows_base: true, ..Options::default() }).text;
    expect![[r#"
        <<<<<<<<< ours
        <task id="T" name="b"/>
        ||||||||| base
        <task id="T" name="a"/>
        =========
        <task id="T" name="c"/>
        >>>>>>>>> theirs"#]]
    .assert_eq(&marked.lines().skip(2).take(7).join("\n"));
}

#[test]
fn a_hand_written_file_that_a_side_draws_merges_cleanly() {
    let flow = |source: &str, target: &str| format!("<sequenceFlow sourceRef=\"{source}\" targetRef=\"{target}\"/>");
    let base = sample(&format!(r#"<task id="A"/><task id="B"/><task id="C"/>{}{}"#, flow("A", "B"), flow("B", "C")));
    let drawn = |ops: Value| {
        let mut draft = Draft::new(model(&base));
        apply(&mut draft, &op::read_ops(&ops).unwrap(), &crate::Options::default()).unwrap();
        draft.text().to_owned()
    };
    let ours = drawn(serde_json::json!([{ "op": "set", "id": "A", "values": { "name": "Ours" } }]));
    let by_hand = base.replace("targetRef=\"C\"", "targetRef=\"C\" name=\"Theirs\"");
    for theirs in [by_hand, drawn(serde_json::json!([{ "op": "add", "kind": "pool", "name": "Theirs" }]))] {
        for [ours, theirs] in [[&ours, &theirs], [&theirs, &ours]] {
            let merged = merge(&model(&base), &model(ours), &model(theirs)).unwrap();
            assert_eq!(merged.conflicts, [""; 0]);
            assert!(model(&merged.text).all(bpmn_model::Kind::Participant).all(|pool| pool.shape().is_some()));
            assert!(
                ["\"Ours\"", "\"Theirs\"", "BPMNEdge"].iter().all(|part| merged.text.contains(part)),
                "{}",
                merged.text
            );
        }
    }
}
