use bpmn_model::{Model, sample, sample_diagram};
use expect_test::{Expect, expect};

use super::diff;

const ORDER: &str = r#"
<startEvent id="Start"/> <userTask id="Check" name="Check order"/> <endEvent id="End"/>
<sequenceFlow id="Start_Check" sourceRef="Start" targetRef="Check"/>
<sequenceFlow id="Check_End" sourceRef="Check" targetRef="End"/>"#;

#[track_caller]
fn check(old: &str, new: &str, expected: Expect) {
    expected.assert_eq(&diff(&Model::parse(sample(old)), &Model::parse(sample(new))).to_string());
}

#[test]
fn spelling_is_no_change() {
    let respelled = r#"<b:definitions xmlns:b="http://www.omg.org/spec/BPMN/20100524/MODEL" xmlns:z="http://camunda.org/schema/zeebe/1.0"
        targetNamespace='urn:sample' id='D' exporter='Other'><b:process isExecutable='1' id='P'><!-- A comment -->
        <b:boundaryEvent id='Late' attachedToRef='b:T' cancelActivity='true'><b:timerEventDefinition id='Other'/></b:boundaryEvent>
        <b:task name='A &#38; B' id='T'><b:documentation><![CDATA[a < b]]></b:documentation><b:extensionElements>
        <z:taskHeaders><z:header value='2' key='b'/><z:header key='a' value='1'/></z:taskHeaders>
        </b:extensionElements></b:task></b:process></b:definitions>"#;
    let plain = r#"<task id="T" name="A &amp; B"><documentation>a &lt; b</documentation><extensionElements><zeebe:taskHeaders>
        <zeebe:header key="a" value="1"/><zeebe:header key="b" value="2"/></zeebe:taskHeaders></extensionElements></task>
        <boundaryEvent id="Late" attachedToRef="T"><timerEventDefinition id="Timer"/></boundaryEvent>"#;
    check(
        plain,
        respelled,
        expect![[r#"
        No change to the process
    "#]],
    );
}

#[test]
fn a_splice_reconnects_its_flow_even_if_the_id_follows_the_ends() {
    let new = ORDER.replace(
        r#"id="Check_End" sourceRef="Check" targetRef="End""#,
        r#"id="Check_Ship" sourceRef="Check" targetRef="Ship""#,
    ) + r#"<serviceTask id="Ship" name="Ship" camunda:topic="ship"/><sequenceFlow id="Ship_End" sourceRef="Ship" targetRef="End"/>"#;
    check(
        ORDER,
        &new,
        expect![[r#"
        > Sequence flow `Check_Ship`: "Check order" → "Ship"
            id: "Check_End" → "Check_Ship"
            targetRef: "End" → "Ship"
        + Service task "Ship" (Ship)
            camunda:topic: "ship"
        + Sequence flow `Ship_End`: "Ship" → `End`
        2 added, 1 reconnected
    "#]],
    );
    check(
        &new,
        ORDER,
        expect![[r#"
        - Service task "Ship" (Ship)
        - Sequence flow `Ship_End`: "Ship" → `End`
        > Sequence flow `Check_End`: "Check order" → `End`
            id: "Check_Ship" → "Check_End"
            targetRef: "Ship" → "End"
        2 removed, 1 reconnected
    "#]],
    );
}

#[test]
fn a_new_id_is_one_change_and_not_one_for_each_reference() {
    check(
        ORDER,
        &ORDER.replace("\"Check\"", "\"Review\"").replace("\"End\"", "\"Done\""),
        expect![[r#"
        ~ User task "Check order" (Review)
            id: "Check" → "Review"
        ~ End event `Done`
            id: "End" → "Done"
        2 changed
    "#]],
    );
}

#[test]
fn parts_are_compared_down_to_their_values() {
    let task = |tag: &str, inputs: &str, script: &str, trigger: &str| {
        format!(
            r#"<{tag} id="T"><documentation>{script}</documentation><extensionElements><zeebe:ioMapping>{inputs}</zeebe:ioMapping>
            </extensionElements></{tag}><endEvent id="End">{trigger}</endEvent>"#
        )
    };
    let old = task(
        "task",
        r#"<zeebe:input source="=a" target="total"/><zeebe:input source="=b" target="tax"/>"#,
        "one\ntwo",
        "",
    );
    let new = task(
        "userTask",
        r#"<zeebe:input source="=a&#x9b;" target="total"/>"#,
        "one\nthree",
        "<terminateEventDefinition/>",
    );
    check(
        &old,
        &new,
        expect![[r#"
        ~ User task `T`
            kind: "task" → "userTask"
            documentation:
                one
              - two
              + three
            zeebe:ioMapping/input[tax]/source: "=b" → (none)
            zeebe:ioMapping/input[total]/source: "=a" → "=a\u{9b}"
        ~ End event `End`
            terminateEventDefinition: added
        2 changed
    "#]],
    );
}

#[test]
fn lanes_and_parents_are_properties_of_the_node() {
    let lanes = |first: &str, second: &str| {
        format!(
            r#"<laneSet><lane id="L1" name="Sales">{first}</lane><lane id="L2" name="Stock">{second}</lane></laneSet><task id="A"/>"#
        )
    };
    let listed = "<flowNodeRef>A</flowNodeRef>";
    check(
        &(lanes(listed, "") + r#"<task id="B"/>"#),
        &(lanes("", listed) + r#"<subProcess id="S"><task id="B"/></subProcess>"#),
        expect![[r#"
            ~ Task `A`
                lane: "Sales" → "Stock"
            + Sub-process `S`
            ~ Task `B`
                parent: "P" → "S"
            1 added, 2 changed
        "#]],
    );
}

#[test]
fn layout_is_told_apart() {
    let drawn = |x: f64, colour: &str| {
        format!(
            r#"<task id="A"/><task id="B"/><bpmndi:BPMNDiagram><bpmndi:BPMNPlane bpmnElement="P">
            <bpmndi:BPMNShape bpmnElement="A"><dc:Bounds x="{x}" y="0" width="100" height="80"/></bpmndi:BPMNShape>
            <bpmndi:BPMNShape bpmnElement="B" {colour}><dc:Bounds x="300" y="0" width="100" height="80"/></bpmndi:BPMNShape>
            </bpmndi:BPMNPlane></bpmndi:BPMNDiagram>"#
        )
    };
    check(
        &drawn(0.0, ""),
        &drawn(0.4, ""),
        expect![[r#"
        No change to the process
    "#]],
    );
    check(
        &drawn(0.0, ""),
        &drawn(50.0, r#"bioc:fill="red""#),
        expect![[r#"
        No change to the process; layout: 1 moved, 1 restyled
    "#]],
    );
}

#[test]
fn order_counts_where_an_engine_reads_it() {
    let file = |first: &str, second: &str| {
        let both = |part: &dyn Fn(&str) -> String| part(first) + &part(second);
        let listeners = both(&|name| format!(r#"<camunda:executionListener event="end" class="{name}"/>"#));
        let inputs = both(&|name| format!(r#"<zeebe:input source="=1" target="{name}"/>"#));
        let flows = both(&|name| {
            format!(r#"<sequenceFlow id="To{name}" sourceRef="T" targetRef="{name}"/><task id="{name}"/>"#)
        });
        let steps = both(&|name| format!("<assignment><from>{name}</from><to>x</to></assignment>"));
        format!(
            r#"<task id="T"><extensionElements>{listeners}<zeebe:ioMapping>{inputs}</zeebe:ioMapping></extensionElements>
            <dataOutputAssociation id="Out">{steps}</dataOutputAssociation></task>{flows}"#
        )
    };
    check(
        &file("A", "B"),
        &file("B", "A"),
        expect![[r#"
        ~ Task `T`
            zeebe:ioMapping/order of input: "A, B" → "B, A"
            order of camunda:executionListener: "end A, end B" → "end B, end A"
            order of outgoing: "ToA, ToB" → "ToB, ToA"
        ~ Data output association `Out`
            order of assignment: "A x, B x" → "B x, A x"
        2 changed
    "#]],
    );
}

#[test]
fn what_is_not_known_to_be_spelling_is_a_change() {
    let old = format!(
        r#"<task id="T" xmlns:w="urn:1" sort="w:Order"><documentation>Dear</documentation><property id="Total" name="net"/></task>
        <!-- bpmn-lsp-ignore layout: by hand -->
        <task id="U"/><subProcess id="S"/>{}"#,
        sample_diagram("P", "")
    );
    let replacements = [
        ("urn:1", "urn:2"),
        ("Dear", "Dear "),
        ("net", "gross"),
        ("<task id=\"U\"/>", "<task id=\"V\"/><task id=\"U\"/>"),
        ("\"P\"", "\"S\""),
    ];
    check(
        &old,
        &replacements.iter().fold(old.clone(), |text, (old, new)| text.replace(old, new)),
        expect![[r#"
        ~ Task `T`
            documentation: "Dear" → "Dear "
            property[gross]/name: "net" → "gross"
            xmlns:w: "urn:1" → "urn:2"
        + Task `V`
            bpmn-lsp-ignore: "layout: by hand"
        ~ Task `U`
            bpmn-lsp-ignore: "layout: by hand" → (none)
        ~ `<bpmndi:BPMNPlane>`
            bpmnElement: "P" → "S"
        1 added, 3 changed; layout: 1 newly drawn, 1 no longer drawn
    "#]],
    );
}

#[test]
fn a_shift_of_the_canvas_is_one_entry() {
    let drawn = |x: u32, last_y: u32| {
        let [a, b, c] = [x, x + 200, x + 400];
        let sketch =
            format!("A {a} 0 100 80; B {b} 0 100 80; C {c} {last_y} 100 80; F > {} 40 {b} 40 @ {a} 9 9 9", a + 100);
        r#"<task id="A"/><task id="B"/><task id="C"/><sequenceFlow id="F" sourceRef="A" targetRef="B"/>"#.to_owned()
            + &sample_diagram("P", &sketch)
    };
    check(
        &drawn(0, 0),
        &drawn(70, 0),
        expect![[r#"
        No change to the process; layout: 1 shifted as a whole
    "#]],
    );
    check(
        &drawn(0, 0),
        &drawn(70, 100),
        expect![[r#"
        No change to the process; layout: 1 moved, 1 shifted as a whole
    "#]],
    );
}

#[test]
fn against_an_empty_file_everything_is_new() {
    expect!["7 added"].assert_eq(&diff(&Model::parse(""), &Model::parse(sample(ORDER))).summary());
}
