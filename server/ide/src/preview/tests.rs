use std::sync::Arc;

use bpmn_model::{TextSize, sample};

use bpmn_syntax::apply_edits;
use itertools::Itertools;
use serde_json::{Value, json};

use super::*;

const COLLAPSED: &str = r#"<subProcess id="Sub" name="Pack">
  <task id="Inner" colour="red"/>
</subProcess>
<bpmndi:BPMNDiagram><bpmndi:BPMNPlane bpmnElement="P">
  <bpmndi:BPMNShape bpmnElement="Sub" isExpanded="false"><dc:Bounds x="0" y="0" width="100" height="80"/></bpmndi:BPMNShape>
</bpmndi:BPMNPlane></bpmndi:BPMNDiagram>
<bpmndi:BPMNDiagram><bpmndi:BPMNPlane bpmnElement="Sub">
  <bpmndi:BPMNShape bpmnElement="Inner"><dc:Bounds x="7" y="0" width="100" height="80"/></bpmndi:BPMNShape>
</bpmndi:BPMNPlane></bpmndi:BPMNDiagram>"#;

fn frame_of(snippet: &str, plane: &str) -> Frame {
    frame(&Analysis::new(sample(snippet), Arc::default()), View { plane: Some(plane.to_owned()), ..View::default() })
}

#[test]
fn the_process_its_indentation_and_its_shape_lead_to_one_spot() {
    let model = Model::parse(sample(COLLAPSED));
    for anchor in ["colour", "  <task", r#"x="7""#] {
        let spot = spot_at(&model, TextSize::try_from(model.text().find(anchor).unwrap()).unwrap());
        assert_eq!(spot, spot_of_id(&model, "Inner"));
        assert_eq!((spot.elements, spot.plane), (vec!["Inner".into(), "Sub".into()], Some("Sub".into())));
    }
}

#[test]
fn a_frame_has_the_way_to_its_plane_and_every_finding() {
    let frame = frame_of(COLLAPSED, "Sub");
    let trail: Vec<_> = frame.picture.unwrap().trail.into_iter().map(|plane| plane.name).collect();
    assert_eq!(trail, ["P", "Pack"]);
    assert!(
        frame.problems.iter().any(|problem| problem.code == "schema/attribute" && problem.elements == ["Inner", "Sub"])
    );
}

#[test]
fn a_deadlock_is_shown_with_its_run_on_request() {
    let stuck = r#"<startEvent id="S"/><exclusiveGateway id="X"/><parallelGateway id="J"/><endEvent id="E"/>
            <sequenceFlow id="F1" sourceRef="S" targetRef="X"/><sequenceFlow id="F2" sourceRef="X" targetRef="J"/>
            <sequenceFlow id="F3" sourceRef="X" targetRef="J"/><sequenceFlow id="F4" sourceRef="J" targetRef="E"/>"#;
    let analysis = Analysis::new(sample(stuck), Arc::default());
    let plain = frame(&analysis, View::default());
    let run = plain.problems.iter().find_map(|problem| problem.run.clone());
    let halos = |frame: Frame| frame.picture.unwrap().svg.matches("data-halo").count();
    assert!(halos(frame(&analysis, View { run, ..View::default() })) > halos(plain));
}

#[test]
fn a_plane_that_is_gone_gives_the_first_and_broken_text_gives_none() {
    assert_eq!(frame_of(COLLAPSED, "Gone").picture.unwrap().plane, "P");
    let broken = frame_of(&COLLAPSED.replace("red\"", "red"), "P");
    assert!(broken.picture.is_none() && broken.fault.unwrap().starts_with("Line 4: "));
}

/// A file that is worked on in the picture.
struct Session {
    analysis: Analysis,
    plane: String,
}

impl Session {
    fn new(text: String, plane: &str) -> Self {
        Self { analysis: Analysis::new(text, Arc::default()), plane: plane.to_owned() }
    }

    fn picture(&self) -> Picture {
        frame(&self.analysis, View { plane: Some(self.plane.clone()), ..View::default() }).picture.unwrap()
    }

    fn ask(&self, question: Value) -> Value {
        answer(&self.analysis, &serde_json::from_value(question).unwrap())
    }

    /// The result is the id that is selected afterwards.
    fn perform(&mut self, gesture: Value) -> String {
        let performed = perform(&self.analysis, &self.plane, &Gesture::deserialize(&gesture).unwrap());
        let performed = performed.unwrap_or_else(|error| panic!("{gesture}: {error}"));
        self.analysis = self.analysis.with_text(apply_edits(self.analysis.text(), &performed.edits));
        self.plane = self.picture().plane;
        performed.select.unwrap_or_default()
    }

    fn add(&mut self, at: Option<&str>, title: &str, name: &str) -> String {
        let id = self.perform(json!({"do": "use", "id": at, "title": title}));
        self.perform(json!({"do": "write", "field": {"id": id, "text": name}, "isNew": true}))
    }
}

fn two_pools() -> Session {
    let empty = bpmn_edit::NewFile { name: Some("Order".into()), ..Default::default() }.text_for(None).unwrap();
    let mut session = Session::new(empty, "Process_Order");
    let start = session.add(None, "Add a start event", "Hungry");
    let task = session.add(Some(&start), "Append a task", "Order pizza");
    session.add(Some(&task), "Append a message event", "Pizza came");
    session.add(None, "Add a pool", "Guest");
    let pool = session.add(None, "Add a pool", "Kitchen");
    session.add(Some(&pool), "Add a start event", "Order came");
    session
}

#[test]
fn the_ids_of_new_elements_and_their_parts_follow_their_names() {
    let session = two_pools();
    let model = session.analysis.model();
    expect_test::expect![[r#"
        Collaboration_Guest
        Participant_Guest
        Participant_Kitchen
        Process_Order
        Event_Hungry
        Activity_OrderPizza
        Event_PizzaCame
        MessageEventDefinition_PizzaCame
        Flow_HungryToOrderPizza
        Flow_OrderPizzaToPizzaCame
        Process_Kitchen
        Event_OrderCame
        Message_PizzaCame"#]]
    .assert_eq(&model.all(Kind::BaseElement).filter_map(Element::id).join("\n"));
}

#[test]
fn an_old_element_keeps_its_id() {
    let mut session = two_pools();
    let name = json!({"do": "write", "field": {"id": "Event_Hungry", "text": "Starving"}, "isNew": false});
    assert_eq!(session.perform(name), "Event_Hungry");
    assert_eq!(session.analysis.model().by_id("Event_Hungry").unwrap().name(), Some("Starving"));
}

#[test]
fn exactly_the_targets_can_be_connected() {
    let session = two_pools();
    let targets = session.ask(json!({"about": "targets", "id": "Activity_OrderPizza"}));
    assert_eq!(targets, json!(["Event_OrderCame", "Participant_Kitchen"]));
    for target in targets.as_array().unwrap() {
        two_pools().perform(json!({"do": "connect", "source": "Activity_OrderPizza", "target": target}));
    }
}

#[test]
fn every_tool_of_every_pad_works() {
    let session = two_pools();
    let ids = session.picture().figures.into_iter().map(|figure| json!({"about": "pad", "id": figure.id}));
    for question in ids.chain([json!({"about": "palette", "plane": session.plane})]) {
        let pad = session.ask(question.clone());
        let tools = pad.as_array().unwrap().iter().flat_map(|it| it["choices"].as_array().unwrap().iter().chain([it]));
        for tool in tools.filter(|it| it["choices"] == json!([]) && it["field"].is_null() && it["connects"] == false) {
            let mut copy = Session::new(session.analysis.text().to_owned(), &session.plane);
            copy.perform(json!({"do": "use", "id": question["id"], "title": tool["title"]}));
            assert_ne!(copy.analysis.text(), session.analysis.text(), "{question} {tool}");
        }
    }
}

#[test]
fn a_collapsed_sub_process_without_a_diagram_is_shown_and_drawn_by_the_first_gesture() {
    let without = &COLLAPSED[..COLLAPSED.rfind("<bpmndi:BPMNDiagram>").unwrap()];
    let mut session = Session::new(sample(without), "P");
    assert_eq!(session.picture().planes, [PlaneName { id: "Sub".into(), name: "Pack".into() }]);
    session.plane = spot_of_id(session.analysis.model(), "Inner").plane.unwrap();
    let shown = session.picture().figures.remove(0);
    assert_eq!((&*session.plane, &*shown.id), ("Sub", "Inner"));
    session.perform(json!({"do": "drag", "ids": ["Inner"], "dx": 30}));
    let written = session.analysis.model().by_id("Inner").unwrap().shape().unwrap().bounds().unwrap();
    assert_eq!((written.x, written.y), (shown.bounds.x + 30.0, shown.bounds.y));
}

#[test]
fn a_search_puts_names_before_ids() {
    let found = two_pools().ask(json!({"about": "matches", "text": "PIZZA"}));
    let ids = found.as_array().unwrap().iter().map(|it| it["id"].as_str().unwrap()).take(2).collect_vec();
    assert_eq!(ids, ["Event_PizzaCame", "Activity_OrderPizza"]);
}
