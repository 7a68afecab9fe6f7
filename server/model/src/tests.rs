use crate::wording::one_line;
use crate::{Element, FlowNode, Kind, Model, Namespace, closest, sample};

fn model(content: &str) -> Model {
    let model = Model::parse(sample(content));
    assert_eq!(model.document().errors(), []);
    model
}

fn ids<'m>(elements: impl Iterator<Item = impl Into<Element<'m>>>) -> String {
    elements.map(|element| element.into().id().unwrap()).collect::<Vec<_>>().join(" ")
}

fn node<'m>(model: &'m Model, id: &str) -> FlowNode<'m> {
    model.by_id(id).unwrap().cast().unwrap()
}

#[test]
fn a_model_can_be_shared_between_threads() {
    let model = model(r#"<task id="A"/>"#);
    assert_eq!(std::thread::scope(|scope| scope.spawn(|| model.nodes().len()).join().unwrap()), 1);
}

#[test]
fn kinds_come_from_namespaces_and_not_from_prefixes() {
    let bpmn = Namespace::Bpmn.uri();
    let model = Model::parse(format!(
        r#"<a:definitions xmlns:a="{bpmn}" xmlns:b="{bpmn}" xmlns:bpmn="urn:other">
           <b:process id="P"><a:userTask id="A"/><bpmn:task id="B"/><task id="C"/></b:process></a:definitions>"#
    ));
    assert_eq!(ids(model.all(Kind::Activity)), "A");
    assert_eq!(ids(model.all(Kind::Unknown)), "B C");
}

#[test]
fn the_graph_follows_the_flows_and_not_the_lists() {
    let model = model(
        r#"<exclusiveGateway id="G" default="F2"><outgoing>F9</outgoing></exclusiveGateway><task id="A"/>
           <boundaryEvent id="E" attachedToRef="A" cancelActivity="0"><timerEventDefinition/></boundaryEvent>
           <sequenceFlow id="F1" sourceRef="G" targetRef="A"/><sequenceFlow id="F2" sourceRef=" G " targetRef="Gone"/>"#,
    );
    let gateway = node(&model, "G");
    assert_eq!(ids(gateway.outgoing()), "F1 F2");
    assert_eq!(ids(gateway.successors()), "A");
    assert_eq!(ids(model.flows().filter(|flow| flow.is_default())), "F2");
    let boundary = node(&model, "A").boundary_events().next().unwrap();
    assert_eq!((boundary.trigger(), boundary.is_interrupting()), (Some(Kind::TimerEventDefinition), false));
}

#[test]
fn some_nodes_take_no_flow_on_one_side_or_on_either() {
    let model = model(
        r#"<startEvent id="Start"/><task id="Task"/><endEvent id="End"/><task id="Handler" isForCompensation="true"/>
           <boundaryEvent id="Late" attachedToRef="Task"><timerEventDefinition/></boundaryEvent>
           <boundaryEvent id="Undo" attachedToRef="Task"><compensateEventDefinition/></boundaryEvent>
           <intermediateThrowEvent id="Jump"><linkEventDefinition/></intermediateThrowEvent>
           <intermediateCatchEvent id="Land"><linkEventDefinition/></intermediateCatchEvent>
           <subProcess id="Side" triggeredByEvent="true"/>"#,
    );
    assert_eq!(ids(model.nodes().filter(|node| node.can_be_left())), "Start Task Late Land");
    assert_eq!(ids(model.nodes().filter(|node| node.can_be_entered())), "Task End Jump");
}

#[test]
fn free_ids_skip_those_that_are_taken() {
    let model = model(r#"<task id="A"/><task id="A_3"/>"#);
    assert_eq!(model.free_ids("A").take(2).collect::<Vec<_>>(), ["A_2", "A_4"]);
    assert_eq!(model.free_ids("B").next().unwrap(), "B");
}

#[test]
fn a_long_name_is_cut_by_characters() {
    assert_eq!([one_line(" Größe\n\tprüfen ", 12), one_line("Größe prüfen", 4)], ["Größe prüfen", "Größ…"]);
}

#[test]
fn a_qualified_reference_is_local_unless_its_namespace_is_imported() {
    let model = model(
        r#"<import namespace="urn:far" location="far.bpmn" importType="x"/><message id="M"/>
           <process id="P" xmlns:near="urn:sample" xmlns:far="urn:far">
           <receiveTask id="A" messageRef="near:M"/><receiveTask id="B" messageRef="far:M"/></process>"#,
    );
    let message = model.by_id("M").unwrap();
    assert_eq!(ids(message.referrers_as("messageRef")), "A");
    assert_eq!(&model.text()[message.referrers().next().unwrap().range()], "M");
    assert!(model.by_id("B").unwrap().references().all(|reference| reference.is_imported()));
}

#[test]
fn vendor_content_has_references_but_no_ids() {
    let model = model(
        r#"<error id="E"/><process id="P"><serviceTask id="A" activiti:class="old" camunda:class="new"><extensionElements>
           <camunda:errorEventDefinition id="A" errorRef="E"/><task id="Hidden"/></extensionElements></serviceTask></process>"#,
    );
    assert_eq!((model.duplicates().count(), model.by_id("Hidden"), model.nodes().len()), (0, None, 1));
    assert_eq!(model.by_id("E").unwrap().referrers().len(), 1);
    assert_eq!(node(&model, "A").vendor_attribute(Namespace::Camunda, "class").unwrap().as_str(), "new");
}

#[test]
fn a_node_knows_its_scope_lane_and_pool() {
    let model = model(
        r#"<collaboration id="C"><participant id="Pool" processRef="P"/></collaboration><process id="P">
           <laneSet><lane id="Outer"><flowNodeRef>S</flowNodeRef><childLaneSet><lane id="Inner"><flowNodeRef>S</flowNodeRef>
           </lane></childLaneSet></lane></laneSet><subProcess id="S"><task id="A" name="Pay&#10;now"/></subProcess></process>"#,
    );
    let task = node(&model, "A");
    let scope = task.scope().unwrap();
    assert_eq!(ids([scope, *scope.lane().unwrap(), *task.pool().unwrap()].into_iter()), "S Inner Pool");
    assert_eq!([task.title(), scope.title()], ["Task \"Pay now\"", "Sub-process `S`"]);
}

#[test]
fn shapes_and_edges_lead_both_ways() {
    let model = model(
        r#"<task id="A"/><bpmndi:BPMNDiagram><bpmndi:BPMNPlane bpmnElement="P"><bpmndi:BPMNShape id="A_di" bpmnElement="A">
           <dc:Bounds x="1.5" y="2" width="100"/></bpmndi:BPMNShape></bpmndi:BPMNPlane></bpmndi:BPMNDiagram>"#,
    );
    let shape = node(&model, "A").shape().unwrap();
    assert_eq!(shape.depicted(), model.by_id("A"));
    let bounds = shape.bounds().unwrap();
    assert!(bounds.x == 1.5 && bounds.height.is_nan());
}

#[test]
fn a_local_element_shares_a_type_without_standing_in_for_it() {
    assert!(Kind::InputDataItem.attribute("itemSubjectRef").is_some());
    assert_eq!(Kind::IoSpecification.slot_for(Kind::InputDataItem), None);
    assert!(Kind::Process.slot_for(Kind::UserTask) < Kind::Process.slot_for(Kind::Group));
}

#[test]
fn only_near_names_are_suggested() {
    assert_eq!(closest("Task_Pya", ["Task_Ship", "Task_Pay"]), Some("Task_Pay"));
    assert_eq!(closest("usertask", ["userTasks", "userTask"]), Some("userTask"));
    assert_eq!(closest("Review", ["Task_Pay"]), None);
}
