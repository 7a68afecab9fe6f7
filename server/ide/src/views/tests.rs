use bpmn_model::sample;
use expect_test::expect;

use super::*;

const SHOP: &str = r#"
<message id="Message_Order" name="order"/><error id="Error_Declined" name="Declined" errorCode="402"/>
<collaboration id="Shop">
  <participant id="Pool_Shop" name="Shop" processRef="Order"/><participant id="Pool_Bank" name="Bank"/>
  <messageFlow id="Charge" name="charge" sourceRef="Pay" targetRef="Pool_Bank"/>
</collaboration>
<process id="Order" isClosed="false">
  <laneSet><lane id="Sales" name="Sales"><flowNodeRef>Start</flowNodeRef><flowNodeRef>Settle</flowNodeRef></lane></laneSet>
  <endEvent id="Done"/><task id="Stray" name="Two&#10;lines"/>
  <startEvent id="Start"><messageEventDefinition messageRef="Message_Order"/></startEvent>
  <exclusiveGateway id="Free" name="Free?" default="No"/>
  <subProcess id="Settle">
    <serviceTask id="Pay" name="Charge card" camunda:type="external" camunda:topic="charge" startQuantity="1">
      <documentation>Once only</documentation>
      <extensionElements>
        <camunda:inputOutput><camunda:inputParameter name="sum">${Total}</camunda:inputParameter></camunda:inputOutput>
      </extensionElements>
      <dataOutputAssociation id="Write"><targetRef>Receipt</targetRef></dataOutputAssociation>
      <multiInstanceLoopCharacteristics isSequential="true" camunda:collection="cards"/>
    </serviceTask>
    <dataObjectReference id="Receipt" name="Receipt"/>
  </subProcess>
  <boundaryEvent id="Declined" attachedToRef="Settle"><errorEventDefinition errorRef="Error_Declined"/></boundaryEvent>
  <subProcess id="Remind" triggeredByEvent="true">
    <startEvent id="Daily" isInterrupting="false"><timerEventDefinition><timeCycle>R/P1D</timeCycle></timerEventDefinition></startEvent>
  </subProcess>
  <sequenceFlow id="Go" sourceRef="Start" targetRef="Free"/><sequenceFlow id="No" sourceRef="Free" targetRef="Settle"/>
  <sequenceFlow id="Yes" name="yes" sourceRef="Free" targetRef="Done"><conditionExpression>${total == 0}</conditionExpression></sequenceFlow>
  <sequenceFlow id="Paid" sourceRef="Settle" targetRef="Done"/>
  <textAnnotation id="Note"><text>Vouchers too</text></textAnnotation><association sourceRef="Note" targetRef="Free"/>
</process>"#;

fn attempt(text: &str, request: Value) -> Result<View, EditError> {
    show(&Analysis::new(sample(text), Default::default()), &serde_json::from_value(request).unwrap())
}

/// The text of a view up to its problems, which the rules' own tests cover.
fn shown(text: &str, request: Value) -> String {
    attempt(text, request).unwrap().to_string().split("problems:").next().unwrap().to_owned()
}

#[test]
fn the_whole_file_in_flow_order() {
    expect![[r#"
        platform: profile=c7 because="the file uses its attributes and elements"
        pools:
          participant Pool_Shop "Shop" process=Order
          participant Pool_Bank "Bank" blackBox
        messages:
          messageFlow Charge "charge" source=Pay target=Pool_Bank
        processes:
          process Order
            startEvent:message Start lane=Sales message=order -> Free (Go)
            exclusiveGateway Free "Free?"
              -> Settle (No default)
              -> Done (Yes "yes" condition="${total == 0}")
            subProcess Settle lane=Sales -> Done (Paid)
              serviceTask Pay "Charge card" camunda:type=external camunda:topic=charge loop=sequential loop.camunda:collection=cards camunda:inputOutput(camunda:inputParameter(name=sum "${Total}"))
            endEvent Done
            boundaryEvent:error Declined on=Settle error=Declined errorCode=402
            eventSubProcess Remind
              startEvent:timer Daily nonInterrupting timer=R/P1D
            task Stray "Two\nlines" unreachable
        lanes:
          lane Sales "Sales" in=Order
        data:
          dataObject Receipt "Receipt" writtenBy=Pay
        notes:
          textAnnotation Note "Vouchers too" about=Free
    "#]].assert_eq(&shown(SHOP, json!({})));
}

#[test]
fn one_scope() {
    expect![[r#"
        scope: subProcess Settle lane=Sales -> Done (Paid)
          serviceTask Pay "Charge card" camunda:type=external camunda:topic=charge loop=sequential loop.camunda:collection=cards camunda:inputOutput(camunda:inputParameter(name=sum "${Total}"))
        messages:
          messageFlow Charge "charge" source=Pay target=Pool_Bank
        data:
          dataObject Receipt "Receipt" writtenBy=Pay

        scope: lane Sales "Sales"
          startEvent:message Start lane=Sales message=order -> Free (Go)
          subProcess Settle lane=Sales -> Done (Paid)
            serviceTask Pay "Charge card" camunda:type=external camunda:topic=charge loop=sequential loop.camunda:collection=cards camunda:inputOutput(camunda:inputParameter(name=sum "${Total}"))
          boundaryEvent:error Declined on=Settle error=Declined errorCode=402
        messages:
          messageFlow Charge "charge" source=Pay target=Pool_Bank
        data:
          dataObject Receipt "Receipt" writtenBy=Pay

        scope: participant Pool_Bank "Bank" blackBox
        messages:
          messageFlow Charge "charge" source=Pay target=Pool_Bank
    "#]].assert_eq(
        &["Settle", "Sales", "Pool_Bank"].map(|id| shown(SHOP, json!({ "view": "scope", "id": id }))).join("\n"),
    );
}

#[test]
fn one_element_in_full() {
    expect![[r#"
        element: serviceTask Pay "Charge card" in=Settle line=14
          camunda:type=external
          camunda:topic=charge
          startQuantity=1
          loop=sequential
          loop.camunda:collection=cards
          doc="Once only"
          camunda:inputOutput
            camunda:inputParameter(name=sum "${Total}")
          dataOutputAssociation(id=Write)
            targetRef("Receipt")
        messages:
          messageFlow Charge "charge" source=Pay target=Pool_Bank
        data:
          dataObject Receipt "Receipt" writtenBy=Pay

        element: message Message_Order "order" line=3
        usedBy:
          startEvent:message Start

        element: sequenceFlow Yes "yes" source=Free target=Done in=Order line=29
          condition="${total == 0}"
    "#]]
    .assert_eq(&["Pay", "Message_Order", "Yes"].map(|id| shown(SHOP, json!({ "id": id }))).join("\n"));
}

#[test]
fn around_as_text_and_json() {
    let view = attempt(SHOP, json!({ "view": "around", "id": "Done", "depth": 1 })).unwrap();
    expect![[r#"
        around: id=Done depth=1 in=Order
        nodes:
          exclusiveGateway Free "Free?" from=Start
            -> Settle (No default)
            -> Done (Yes "yes" condition="${total == 0}")
          subProcess Settle lane=Sales inside=1 -> Done (Paid)
          endEvent Done
        notes:
          textAnnotation Note "Vouchers too" about=Free
        leftOut: nodes=6 flows=1
        {"view":"around","around":{"id":"Done","depth":1,"in":"Order"},"nodes":[{"kind":"exclusiveGateway","id":"Free","name":"Free?","from":["Start"],"out":[{"to":"Settle","id":"No","default":true},{"to":"Done","id":"Yes","name":"yes","settings":{"condition":"${total == 0}"}}]},{"kind":"subProcess","id":"Settle","lane":"Sales","inside":1,"out":[{"to":"Done","id":"Paid"}]},{"kind":"endEvent","id":"Done"}],"notes":[{"kind":"textAnnotation","id":"Note","name":"Vouchers too","about":["Free"]}],"leftOut":{"nodes":6,"flows":1}}"#]].assert_eq(&format!("{view}{}", json!(view)));
}

#[test]
fn context_reaches_through_every_enclosing_scope() {
    let text = shown(SHOP, json!({ "view": "context", "id": "Pay" }));
    expect![[r#"
        containers:
          subProcess Settle lane=Sales
          process Order
          participant Pool_Shop "Shop" process=Order
        lanes:
          lane Sales "Sales"
        boundaryEvents:
          boundaryEvent:error Declined on=Settle error=Declined errorCode=402
        eventSubProcesses:
          eventSubProcess Remind in=Order
            startEvent:timer Daily nonInterrupting timer=R/P1D
        messages:
          messageFlow Charge "charge" source=Pay target=Pool_Bank
        data:
          dataObject Receipt "Receipt" writtenBy=Pay
    "#]]
    .assert_eq(&text[text.find("containers:").unwrap()..]);
}

#[test]
fn long_settings_are_cut_and_counted_but_whole_in_the_element() {
    let long = "x".repeat(500);
    let task = format!(r#"<task id="T" camunda:a="{long}" camunda:b="{long}" camunda:c="{long}"/>"#);
    let around = shown(&task, json!({ "view": "around", "id": "T" }));
    assert!(around.len() < 320 && around.contains("… +2 more"), "{around}");
    assert_eq!(shown(&task, json!({ "id": "T" })).matches(&long).count(), 3);
}

#[test]
fn conventions_follow_the_file() {
    let text = shown(
        r#"<userTask id="user_task_check_order"/><userTask id="user_task_ship_goods"/>"#,
        json!({ "view": "conventions" }),
    );
    assert!(text.contains("  userTask user_task_some_name\n"), "{text}");
}

#[test]
fn the_drawing_as_rows_and_columns() {
    let text = shown(include_str!("../../../../fixtures/gallery.bpmn"), json!({ "view": "drawing" }));
    expect![[r#"
            frame Pool_Gallery rows=1-12 columns=1-20
            frame Pool_Upright empty
            frame Lane_Events rows=1-5 columns=1-20
            frame Lane_Left empty
            frame Lane_Right empty
            frame Lane_Work rows=6-12 columns=1-20
            frame Lane_Markers rows=6-8 columns=1-20
            frame Lane_Colours rows=9-12 columns=1-16
            frame Activity_Expanded rows=12-12 columns=1-3
            frame Activity_EventSubProcess rows=12-12 columns=6-6
            frame Pool_Suppliers empty
          Activity_Collapsed columns=2
            row 1: 1:Inner_Start 2:Inner_Task
        notDrawn:
          Hidden_Start
    "#]]
    .assert_eq(&text[text.find("    frame").unwrap()..]);
    assert_eq!(shown(SHOP, json!({ "view": "drawing" })), "note: the file has no diagram\n");
}

#[test]
fn problems_are_those_of_what_is_shown() {
    let text = r#"<task id="A" default="Gone"/><task id="B"/>"#;
    let problems = |id| json!(attempt(text, json!({ "id": id })).unwrap())["problems"].to_string();
    assert!(problems("A").contains("Gone") && !problems("B").contains("Gone"));
    assert!(attempt(r#"<task id="A" <task"#, json!({})).unwrap().to_string().contains("incomplete: "));
}

#[test]
fn wrong_requests_are_refused() {
    let requests = [
        json!({ "id": "Pya" }),
        json!({ "view": "context" }),
        json!({ "view": "scope", "id": "Pay" }),
        json!({ "view": "around", "id": "Sales" }),
    ];
    let codes = requests.map(|request| attempt(SHOP, request).unwrap_err().code);
    assert_eq!(codes, [ErrorCode::NotFound, ErrorCode::Usage, ErrorCode::WrongKind, ErrorCode::WrongKind]);
}

#[test]
fn find_looks_at_ids_names_and_values_but_not_references() {
    let model = Model::parse(sample(SHOP));
    let searches = [
        ("TOTAL", None),
        ("settle", None),
        ("charge", Some("service")),
        ("", Some("start:timer")),
        ("d", Some("event")),
    ];
    expect![[r#"
        matches:
          serviceTask Pay "Charge card" in=Settle key=camunda:inputParameter value=${Total}
          sequenceFlow Yes "yes" in=Order key=conditionExpression value="${total == 0}"
        matches:
          subProcess Settle in=Order
        matches:
          serviceTask Pay "Charge card" in=Settle
        matches:
          startEvent:timer Daily in=Remind
        matches:
          endEvent Done in=Order
          boundaryEvent:error Declined in=Order
          startEvent:timer Daily in=Remind
    "#]]
    .assert_eq(&searches.map(|(text, kind)| find(&model, text, kind).unwrap().to_string()).concat());
    assert_eq!(json!(find(&model, "nothing", None).unwrap()), json!({ "matches": [] }));
    assert_eq!(find(&model, "", Some("tusk")).unwrap_err().code, ErrorCode::Usage);
}
