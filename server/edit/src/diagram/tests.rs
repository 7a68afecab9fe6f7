use std::sync::Arc;

use bpmn_layout::{Drawing, Item, Point, Rect, ShapeId};
use bpmn_model::{Model, sample};
use expect_test::{Expect, expect};

use crate::Draft;

const DRAWN: &str = r##"<task id="A"/><subProcess id="S"><endEvent id="E" name="Done"/></subProcess>
<sequenceFlow id="F" sourceRef="A" targetRef="S"/>
<bpmndi:BPMNDiagram id="Diagram">
  <bpmndi:BPMNPlane id="Plane" bpmnElement="P">
    <bpmndi:BPMNShape id="a" bpmnElement="A">
      <dc:Bounds x="0.0" y="0.0" width="100.0" height="80.0"/>
    </bpmndi:BPMNShape>
    <bpmndi:BPMNShape id="s" bpmnElement="S" isExpanded="true">
      <dc:Bounds x="200" y="0" width="200" height="120"/>
    </bpmndi:BPMNShape>
    <bpmndi:BPMNShape id="e" bpmnElement="E" bioc:fill="#c8e6c9">
      <dc:Bounds x="250" y="40" width="36" height="36"/>
    </bpmndi:BPMNShape>
    <bpmndi:BPMNEdge id="f" bpmnElement="F">
      <di:waypoint x="100" y="40"/>
      <di:waypoint x="200" y="40"/>
    </bpmndi:BPMNEdge>
  </bpmndi:BPMNPlane>
</bpmndi:BPMNDiagram>"##;

fn written(content: &str, change: impl FnOnce(&mut Drawing)) -> (String, Vec<String>) {
    let mut draft = Draft::new(Arc::new(Model::parse(sample(content))));
    let mut drawing = Drawing::read(draft.model());
    change(&mut drawing);
    let pruned = super::write(&mut draft, &drawing).unwrap();
    (draft.text().to_owned(), pruned)
}

/// Compares the lines that the change adds.
fn check(content: &str, change: impl FnOnce(&mut Drawing), expected: Expect) {
    let (before, (after, _)) = (sample(content), written(content, change));
    let is_new = |line: &&str| !line.starts_with("<definitions") && !before.lines().any(|old| old == *line);
    let added: Vec<_> = after.lines().filter(is_new).collect();
    // A snapshot cannot hold indentation that all of its lines share.
    let shared = added.iter().map(|line| line.len() - line.trim_start().len()).min().unwrap_or(0);
    expected.assert_eq(&added.iter().map(|line| format!("{}\n", &line[shared..])).collect::<String>());
}

fn shape(drawing: &Drawing, id: &str) -> ShapeId {
    let Item::Shape(shape) = drawing.items_by_id()[id] else { panic!("{id} is an edge") };
    shape
}

#[test]
fn an_unchanged_drawing_changes_no_byte() {
    assert_eq!(written(DRAWN, |_| {}), (sample(DRAWN), Vec::new()));
}

#[test]
fn only_changed_numbers_are_written() {
    let change = |drawing: &mut Drawing| {
        drawing.translate(shape(drawing, "A").into(), Point::new(0.0, 100.0));
        drawing.edges[0].waypoints = vec![Point::new(50.0, 100.0), Point::new(50.0, 40.0), Point::new(200.0, 40.0)];
    };
    check(
        DRAWN,
        change,
        expect![[r#"
            <dc:Bounds x="0.0" y="100" width="100.0" height="80.0"/>
            <di:waypoint x="50" y="100"/>
            <di:waypoint x="50" y="40"/>
        "#]],
    );
}

#[test]
fn content_that_moves_to_a_new_plane_keeps_its_id_and_colour() {
    let change = |drawing: &mut Drawing| {
        let (sub_process, end) = (shape(drawing, "S"), shape(drawing, "E"));
        drawing[sub_process].expanded = false;
        drawing[end].plane =
            drawing.plane_ids().find(|&plane| drawing[plane].sub_process == Some(sub_process)).unwrap();
        drawing[end].label = Some(Rect::new(254.0, 82.0, 27.0, 14.0));
    };
    check(
        DRAWN,
        change,
        expect![[r#"
            <bpmndi:BPMNShape id="s" bpmnElement="S" isExpanded="false">
        <bpmndi:BPMNDiagram id="BPMNDiagram_S">
          <bpmndi:BPMNPlane id="BPMNPlane_S" bpmnElement="S">
              <bpmndi:BPMNLabel>
                <dc:Bounds x="254" y="82" width="27" height="14"/>
              </bpmndi:BPMNLabel>
    "#]],
    );
}

#[test]
fn a_first_diagram_brings_its_ids_and_namespaces() {
    let (text, _) =
        written("<exclusiveGateway/>", |drawing| drawing.shapes[0].bounds = Some(Rect::new(0.0, 0.5, 50.0, 50.0)));
    expect![[r#"
        <definitions xmlns="http://www.omg.org/spec/BPMN/20100524/MODEL" xmlns:bpmndi="http://www.omg.org/spec/BPMN/20100524/DI" xmlns:dc="http://www.omg.org/spec/DD/20100524/DC" id="D" targetNamespace="urn:sample">
        <process id="P" isExecutable="true">
        <exclusiveGateway id="ExclusiveGateway"/>
        </process>
        <bpmndi:BPMNDiagram id="BPMNDiagram_P">
        <bpmndi:BPMNPlane id="BPMNPlane_P" bpmnElement="P">
        <bpmndi:BPMNShape id="ExclusiveGateway_di" bpmnElement="ExclusiveGateway" isMarkerVisible="true">
        <dc:Bounds x="0" y="0.5" width="50" height="50"/>
        </bpmndi:BPMNShape>
        </bpmndi:BPMNPlane>
        </bpmndi:BPMNDiagram>
        </definitions>
    "#]].assert_eq(&text);
}

#[test]
fn the_di_of_removed_elements_is_pruned() {
    let (text, pruned) =
        written(&DRAWN.replace(r#"<task id="A"/>"#, "<task/>"), |drawing| drawing.edges[0].waypoints.clear());
    assert_eq!(pruned, ["A", "F"]);
    assert!(!text.contains(r#"id="a""#) && !text.contains("BPMNEdge"), "{text}");
}
