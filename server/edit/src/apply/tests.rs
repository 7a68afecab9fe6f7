//! Before and after, for every op. A snapshot has the lines of the text that went and came, then the warnings and notes.

mod flow;
mod properties;
mod refusals;
mod templates;

use std::sync::Arc;

use bpmn_model::{Model, sample};
use bpmn_syntax::apply_edits;
use bpmn_template::Library;
use expect_test::{Expect, expect};
use itertools::Itertools;
use similar::{ChangeTag, TextDiff};

use super::{Options, Outcome, Result, apply};
use crate::Draft;
use crate::op::read_ops;
use crate::redraw::Mode;

const LINE: &str = "startEvent:S task:A endEvent:E S>A>E";
const BLOCK: &str = "startEvent:S exclusiveGateway:G task:A task:B exclusiveGateway:J endEvent:E S>G>A>J>E G>B>J";
const POOLS: &str = r#"<collaboration id="C">
<participant id="Shop" processRef="P"/>
<participant id="Bank"/>
</collaboration>
<process id="P">
<laneSet id="Set">
<lane id="Top">
<flowNodeRef>G</flowNodeRef>
<flowNodeRef>A</flowNodeRef>
</lane>
<lane id="Low">
<flowNodeRef>B</flowNodeRef>
</lane>
</laneSet>
exclusiveGateway:G task:A task:B G>A G>B
</process>"#;
/// Two collaborations, and so two diagrams.
const APART: &str = r#"<collaboration id="C">
<participant id="Shop" processRef="P"/>
<participant id="Bank"/>
<messageFlow id="M" sourceRef="A" targetRef="Bank"/>
</collaboration>
<collaboration id="Other">
<participant id="Depot" processRef="Q"/>
</collaboration>
<process id="P">
task:A dataStoreReference:Stock
<association id="Tie" sourceRef="A" targetRef="Stock"/>
</process>
<process id="Q">
task:B
</process>
<bpmndi:BPMNDiagram><bpmndi:BPMNPlane bpmnElement="C">
<bpmndi:BPMNShape bpmnElement="Stock"><dc:Bounds x="0" y="0" width="50" height="50"/></bpmndi:BPMNShape>
</bpmndi:BPMNPlane></bpmndi:BPMNDiagram>"#;

/// Lines of XML, and lines of words: `tag:id` for a node, and `A>B>C` for flows, which are called F1, F2 and so on.
fn file(sketch: &str) -> String {
    let mut number = 0;
    let mut word = |word: &str| match word.split_once(':') {
        Some((tag, id)) => format!("<{tag} id=\"{id}\"/>"),
        None => {
            let flow = |(source, target)| {
                number += 1;
                format!("<sequenceFlow id=\"F{number}\" sourceRef=\"{source}\" targetRef=\"{target}\"/>")
            };
            word.split('>').tuple_windows().map(flow).join("\n")
        }
    };
    let line =
        |line: &str| if line.starts_with('<') { line.to_owned() } else { line.split(' ').map(&mut word).join("\n") };
    sample(&sketch.lines().map(str::trim).map(line).join("\n"))
}

/// `ops` is the inside of a JSON array.
fn run(sketch: &str, ops: &str, options: &Options) -> Result<(Draft, Outcome)> {
    let ops = read_ops(&serde_json::from_str(&format!("[{ops}]")).unwrap())?;
    let mut draft = Draft::new(Arc::new(Model::parse(file(sketch))));
    let outcome = apply(&mut draft, &ops, &Options { layout: Mode::None, ..options.clone() });
    assert!(outcome.is_ok() || draft.edits().is_empty());
    assert_eq!(apply_edits(draft.original().text(), &draft.edits()), draft.text());
    let model = draft.model();
    assert!(outcome.is_err() || model.document().errors().is_empty(), "{}", model.text());
    assert!(model.duplicates().next().is_none(), "{}", model.text());
    assert!(model.references().all(|found| found.target().is_some()), "{}", model.text());
    Ok((draft, outcome?))
}

#[track_caller]
fn check(sketch: &str, ops: &str, expected: Expect) {
    check_with(&Options::default(), sketch, ops, expected);
}

#[track_caller]
fn check_with(options: &Options, sketch: &str, ops: &str, expected: Expect) {
    let (draft, outcome) = run(sketch, ops, options).unwrap();
    let diff = TextDiff::from_lines(draft.original().text(), draft.text());
    let changes = diff
        .iter_all_changes()
        .filter(|line| line.tag() != ChangeTag::Equal && !line.value().starts_with("<definitions"));
    let lines = changes.map(|line| format!("{}{}", line.tag(), line.value()));
    let warnings = outcome.warnings.iter().map(|warning| format!("{}: {}\n", warning.code, warning.message));
    expected.assert_eq(&lines.chain(warnings).chain(outcome.notes.iter().map(|note| format!("{note}\n"))).join(""));
}

#[test]
fn the_report_follows_aliases_and_renames() {
    let ops = r#"{"op":"add","kind":"task","name":"New","after":"A","as":"$n","flowAs":"$in","outAs":"$out"},
        {"op":"set","id":"$n","values":{"id":"N"}}, {"op":"retype","id":"$n","kind":"userTask"},
        {"op":"set","id":"A","values":{"id":"B","name":"Renamed"}}, {"op":"remove","ids":["S"]}"#;
    let (_, Outcome { changes, aliases, .. }) = run(LINE, ops, &Options::default()).unwrap();
    let lists = [changes.created, changes.changed, changes.removed];
    let lines = lists.iter().map(|list| list.iter().map(|change| serde_json::to_string(change).unwrap()).join("\n"));
    expect![[r#"
        {"id":"N","kind":"userTask","name":"New"}
        {"id":"Flow_NewToE","kind":"sequenceFlow","detail":"N -> E"}

        {"id":"B","oldId":"A","kind":"task","name":"Renamed","detail":"id, name"}
        {"id":"F2","kind":"sequenceFlow","detail":"targetRef"}

        {"id":"S","kind":"startEvent"}
        {"id":"F1","kind":"sequenceFlow","detail":"S -> A"}

        {"$in": "F2", "$n": "N", "$out": "Flow_NewToE"}"#]]
    .assert_eq(&lines.chain([format!("{aliases:?}")]).join("\n\n"));
}

#[test]
fn what_is_so_already_changes_no_byte() {
    let ops = r#"{"op":"add","kind":"task","id":"A","ifAbsent":true,"after":"S","as":"$a"},
        {"op":"connect","source":"$a","target":"E","ifAbsent":true}, {"op":"remove","ids":["X"],"ifExists":true},
        {"op":"set","id":"A","unset":["name","loop"]}, {"op":"retype","id":"A","kind":"task"}"#;
    assert_eq!(run(LINE, ops, &Options::default()).unwrap().0.edits(), []);
}

#[test]
fn a_warning_goes_if_a_later_op_removes_its_cause() {
    check(
        LINE,
        r#"{"op":"connect","source":"S","target":"E"},{"op":"remove","ids":["A"],"bridge":false}"#,
        expect![[r#"
        -<task id="A"/>
        -<sequenceFlow id="F1" sourceRef="S" targetRef="A"/>
        -<sequenceFlow id="F2" sourceRef="A" targetRef="E"/>
        +<sequenceFlow id="Flow_SToE" sourceRef="S" targetRef="E"/>
    "#]],
    );
}

#[test]
fn flow_ids_that_spell_their_ends_follow_unless_kept() {
    let sketch = r#"task:Task_Pay task:Task_Ship task:Task_Bill
        <sequenceFlow id="Flow_PayToShip" sourceRef="Task_Pay" targetRef="Task_Ship"/>
        <sequenceFlow id="Flow_ShipToBill" sourceRef="Task_Ship" targetRef="Task_Bill"/>
        <bpmndi:BPMNDiagram><bpmndi:BPMNPlane bpmnElement="P">
        <bpmndi:BPMNEdge id="Flow_PayToShip_di" bpmnElement="Flow_PayToShip"><di:waypoint x="0" y="0"/><di:waypoint x="9" y="0"/></bpmndi:BPMNEdge>
        </bpmndi:BPMNPlane></bpmndi:BPMNDiagram>"#;
    let ops = r#"{"op":"move","ids":["Task_Ship"],"before":"Task_Pay"}"#;
    check(
        sketch,
        ops,
        expect![[r#"
        -<sequenceFlow id="Flow_PayToShip" sourceRef="Task_Pay" targetRef="Task_Ship"/>
        -<sequenceFlow id="Flow_ShipToBill" sourceRef="Task_Ship" targetRef="Task_Bill"/>
        +<sequenceFlow id="Flow_PayToBill" sourceRef="Task_Pay" targetRef="Task_Bill"/>
        +<sequenceFlow id="Flow_ShipToPay" sourceRef="Task_Ship" targetRef="Task_Pay"/>
        -<bpmndi:BPMNEdge id="Flow_PayToShip_di" bpmnElement="Flow_PayToShip"><di:waypoint x="0" y="0"/><di:waypoint x="9" y="0"/></bpmndi:BPMNEdge>
        +<bpmndi:BPMNEdge id="Flow_PayToBill_di" bpmnElement="Flow_PayToBill"><di:waypoint x="0" y="0"/><di:waypoint x="9" y="0"/></bpmndi:BPMNEdge>
    "#]],
    );
    check_with(
        &Options { keep_flow_ids: true, ..Options::default() },
        sketch,
        ops,
        expect![[r#"
        -<sequenceFlow id="Flow_PayToShip" sourceRef="Task_Pay" targetRef="Task_Ship"/>
        -<sequenceFlow id="Flow_ShipToBill" sourceRef="Task_Ship" targetRef="Task_Bill"/>
        +<sequenceFlow id="Flow_PayToShip" sourceRef="Task_Pay" targetRef="Task_Bill"/>
        +<sequenceFlow id="Flow_ShipToBill" sourceRef="Task_Ship" targetRef="Task_Pay"/>
        W_FLOW_ID_STALE: The id `Flow_PayToShip` spells ends that the flow no longer has
        W_FLOW_ID_STALE: The id `Flow_ShipToBill` spells ends that the flow no longer has
    "#]],
    );
}

#[test]
fn lists_of_flows_are_kept_where_the_file_has_them() {
    let sketch =
        "<task id=\"A\">\n<outgoing>F1</outgoing>\n</task>\n<task id=\"B\">\n<incoming>F1</incoming>\n</task>\nA>B";
    check(
        sketch,
        r#"{"op":"add","kind":"task","id":"N","after":"A"}"#,
        expect![[r#"
        -<task id="B">
        +<task id="N">
        +<outgoing>Flow_NToB</outgoing>
        -<sequenceFlow id="F1" sourceRef="A" targetRef="B"/>
        +<task id="B">
        +<incoming>Flow_NToB</incoming>
        +</task>
        +<sequenceFlow id="F1" sourceRef="A" targetRef="N"/>
        +<sequenceFlow id="Flow_NToB" sourceRef="N" targetRef="B"/>
    "#]],
    );
    check(
        sketch,
        r#"{"op":"remove","ids":["B"]}"#,
        expect![[r#"
        -<task id="A">
        -<outgoing>F1</outgoing>
        -</task>
        -<task id="B">
        -<incoming>F1</incoming>
        -</task>
        -<sequenceFlow id="F1" sourceRef="A" targetRef="B"/>
        +<task id="A" />
    "#]],
    );
}
