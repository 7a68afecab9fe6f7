//! The ops that change what is in the flow.

use super::*;

#[test]
fn add_splices_appends_and_prepends() {
    check(
        LINE,
        r#"{"op":"add","kind":"user","name":"Review","after":"A","flowName":"go","doc":"Why"}"#,
        expect![[r#"
        +<userTask id="Activity_Review" name="Review">
        +<documentation>Why</documentation>
        +</userTask>
        -<sequenceFlow id="F2" sourceRef="A" targetRef="E"/>
        +<sequenceFlow id="F2" name="go" sourceRef="A" targetRef="Activity_Review"/>
        +<sequenceFlow id="Flow_ReviewToE" sourceRef="Activity_Review" targetRef="E"/>
    "#]],
    );
    check(
        BLOCK,
        r#"{"op":"add","kind":"task","after":"G","default":true,"to":"J"}"#,
        expect![[r#"
        -<exclusiveGateway id="G"/>
        +<exclusiveGateway id="G" default="Flow_GToAfterG"/>
        +<task id="Activity_AfterG"/>
        +<sequenceFlow id="Flow_AfterGToJ" sourceRef="Activity_AfterG" targetRef="J"/>
        +<sequenceFlow id="Flow_GToAfterG" sourceRef="G" targetRef="Activity_AfterG"/>
    "#]],
    );
    check(
        BLOCK,
        r#"{"op":"add","kind":"start:message","message":"Late order","before":"J"}"#,
        expect![[r#"
        +<startEvent id="Event_MessageStartBeforeJ">
        +<messageEventDefinition id="MessageEventDefinition_MessageStartBeforeJ" messageRef="Message_LateOrder"/>
        +</startEvent>
        +<sequenceFlow id="Flow_MessageStartBeforeJToJ" sourceRef="Event_MessageStartBeforeJ" targetRef="J"/>
        +<message id="Message_LateOrder" name="Late order"/>
    "#]],
    );
}

#[test]
fn add_makes_events_with_their_details() {
    check(
        LINE,
        r#"{"op":"add","kind":"boundary","on":"A","timer":"R3/PT1H","nonInterrupting":true}"#,
        expect![[r#"
        +<boundaryEvent id="Event_TimerOnA" attachedToRef="A" cancelActivity="false">
        +<timerEventDefinition id="TimerEventDefinition_TimerOnA">
        +<timeCycle xsi:type="tFormalExpression">R3/PT1H</timeCycle>
        +</timerEventDefinition>
        +</boundaryEvent>
    "#]],
    );
    check(
        LINE,
        r#"{"op":"add","kind":"eventSubProcess:error","name":"Recover","errorCode":"42"}"#,
        expect![[r#"
        +<subProcess id="Activity_Recover" name="Recover" triggeredByEvent="true">
        +<startEvent id="Event_ErrorStart">
        +<errorEventDefinition id="ErrorEventDefinition_ErrorStart" errorRef="Error_42"/>
        +</startEvent>
        +</subProcess>
        +<error id="Error_42" name="42" errorCode="42"/>
    "#]],
    );
    let compensation = r#"{"op":"add","kind":"boundary:compensate","on":"A","as":"$b"},{"op":"add","kind":"task","name":"Undo","after":"$b"}"#;
    check(
        LINE,
        compensation,
        expect![[r#"
        +<boundaryEvent id="Event_CompensateOnA" attachedToRef="A">
        +<compensateEventDefinition id="CompensateEventDefinition_CompensateOnA"/>
        +</boundaryEvent>
        +<task id="Activity_Undo" name="Undo" isForCompensation="true"/>
        +<association id="Association_CompensateOnAToUndo" associationDirection="One" sourceRef="Event_CompensateOnA" targetRef="Activity_Undo"/>
    "#]],
    );
}

#[test]
fn add_takes_the_lane_of_its_anchor_or_of_the_branch() {
    check(
        POOLS,
        r#"{"op":"add","kind":"task","id":"N","after":"A"},{"op":"add","kind":"task","id":"M","flow":"F2"}"#,
        expect![[r#"
        +<flowNodeRef>N</flowNodeRef>
        +<flowNodeRef>M</flowNodeRef>
        +<task id="M"/>
        +<task id="N"/>
        -<sequenceFlow id="F2" sourceRef="G" targetRef="B"/>
        +<sequenceFlow id="Flow_AToN" sourceRef="A" targetRef="N"/>
        +<sequenceFlow id="F2" sourceRef="G" targetRef="M"/>
        +<sequenceFlow id="Flow_MToB" sourceRef="M" targetRef="B"/>
        W_LANE_INHERITED: Task `M` is on a flow between lanes, and went into lane `Low`; give `lane` for another
    "#]],
    );
}

#[test]
fn add_makes_pools_lanes_and_artifacts() {
    let frames = r#"{"op":"add","kind":"pool","name":"Shop","as":"$p"},{"op":"add","kind":"lane","name":"Sales","in":"$p","as":"$l"},
        {"op":"add","kind":"lane","name":"Desk","in":"$l","members":["A"]},{"op":"add","kind":"pool","name":"Bank"}"#;
    check(
        "task:A",
        frames,
        expect![[r#"
        +<collaboration id="Collaboration_Shop">
        +<participant id="Participant_Shop" name="Shop" processRef="P"/>
        +<participant id="Participant_Bank" name="Bank" processRef="Process_Bank"/>
        +</collaboration>
        +<laneSet id="LaneSet_P">
        +<lane id="Lane_Sales" name="Sales">
        +<flowNodeRef>A</flowNodeRef>
        +<childLaneSet id="LaneSet_Sales">
        +<lane id="Lane_Desk" name="Desk">
        +<flowNodeRef>A</flowNodeRef>
        +</lane>
        +</childLaneSet>
        +</lane>
        +</laneSet>
        +<process id="Process_Bank" isExecutable="false"/>
    "#]],
    );
    let artifacts = r#"{"op":"add","kind":"data","name":"Order","to":"A"},{"op":"add","kind":"note","text":"Slow","to":"F1"},
        {"op":"add","kind":"group","name":"Core","members":["S"]}"#;
    check(
        LINE,
        artifacts,
        expect![[r#"
        -<startEvent id="S"/>
        -<task id="A"/>
        +<startEvent id="S">
        +<categoryValueRef>CategoryValue_Core</categoryValueRef>
        +</startEvent>
        +<task id="A">
        +<property id="Property_A" name="__targetRef_placeholder"/>
        +<dataInputAssociation id="DataInputAssociation_OrderToA">
        +<sourceRef>DataObjectReference_Order</sourceRef>
        +<targetRef>Property_A</targetRef>
        +</dataInputAssociation>
        +</task>
        +<dataObjectReference id="DataObjectReference_Order" name="Order" dataObjectRef="DataObject_Order"/>
        +<dataObject id="DataObject_Order"/>
        +<textAnnotation id="TextAnnotation_Slow">
        +<text>Slow</text>
        +</textAnnotation>
        +<association id="Association_SlowToF1" sourceRef="TextAnnotation_Slow" targetRef="F1"/>
        +<group id="Group_Core" categoryValueRef="CategoryValue_Core"/>
        +<category id="Category_Core">
        +<categoryValue id="CategoryValue_Core" value="Core"/>
        +</category>
    "#]],
    );
}

#[test]
fn connect_picks_the_link_and_warns() {
    check(
        POOLS,
        r#"{"op":"connect","source":"A","target":"Bank","message":"Pay"}"#,
        expect![[r#"
        +<messageFlow id="Flow_AToBank" sourceRef="A" targetRef="Bank" messageRef="Message_Pay"/>
        +<message id="Message_Pay" name="Pay"/>
    "#]],
    );
    check(
        LINE,
        r#"{"op":"connect","source":"A","target":"E","condition":"x > 1"}"#,
        expect![[r#"
        +<sequenceFlow id="Flow_AToE" sourceRef="A" targetRef="E">
        +<conditionExpression xsi:type="tFormalExpression">x &gt; 1</conditionExpression>
        +</sequenceFlow>
        W_IMPLICIT_SPLIT: Task `A` splits the flow without a gateway
        W_IMPLICIT_JOIN: End event `E` joins flows without a gateway
        W_DUPLICATE_FLOW: Several flows lead from task `A` to end event `E`
    "#]],
    );
    check(
        "eventBasedGateway:G task:A dataStoreReference:Db",
        r#"{"op":"connect","source":"G","target":"A"},{"op":"connect","source":"A","target":"Db"}"#,
        expect![[r#"
        -<eventBasedGateway id="G"/>
        -<task id="A"/>
        +<eventBasedGateway id="G">
        +<outgoing>Flow_GToA</outgoing>
        +</eventBasedGateway>
        +<task id="A">
        +<incoming>Flow_GToA</incoming>
        +<dataOutputAssociation id="DataOutputAssociation_AToDb">
        +<targetRef>Db</targetRef>
        +</dataOutputAssociation>
        +</task>
        +<sequenceFlow id="Flow_GToA" sourceRef="G" targetRef="A"/>
        W_EVENT_GATEWAY_TARGET: Task `A` follows an event-based gateway, but is no catch event or receive task
    "#]],
    );
}

#[test]
fn remove_bridges_lines_merges_and_whole_blocks() {
    let annotated = format!(
        "{LINE}\n<!-- Late -->\n<boundaryEvent id=\"B\" attachedToRef=\"A\"/>\nB>E textAnnotation:N\n<association id=\"T\" sourceRef=\"N\" targetRef=\"F2\"/>"
    );
    check(
        &annotated,
        r#"{"op":"remove","ids":["A"]}"#,
        expect![[r#"
        -<task id="A"/>
        -<sequenceFlow id="F1" sourceRef="S" targetRef="A"/>
        -<sequenceFlow id="F2" sourceRef="A" targetRef="E"/>
        -<!-- Late -->
        -<boundaryEvent id="B" attachedToRef="A"/>
        -<sequenceFlow id="F3" sourceRef="B" targetRef="E"/>
        +<sequenceFlow id="F1" sourceRef="S" targetRef="E"/>
        -<association id="T" sourceRef="N" targetRef="F2"/>
        +<association id="T" sourceRef="N" targetRef="F1"/>
        The comment on boundary event `B` went with it
    "#]],
    );
    check(
        BLOCK,
        r#"{"op":"remove","ids":["J"]}"#,
        expect![[r#"
        -<exclusiveGateway id="J"/>
        -<sequenceFlow id="F3" sourceRef="A" targetRef="J"/>
        -<sequenceFlow id="F4" sourceRef="J" targetRef="E"/>
        +<sequenceFlow id="F3" sourceRef="A" targetRef="E"/>
        -<sequenceFlow id="F6" sourceRef="B" targetRef="J"/>
        +<sequenceFlow id="F6" sourceRef="B" targetRef="E"/>
        W_IMPLICIT_JOIN: End event `E` joins flows without a gateway
    "#]],
    );
    let (draft, _) = run(BLOCK, r#"{"op":"remove","ids":["G","A","B","J"]}"#, &Options::default()).unwrap();
    assert_eq!(draft.text(), file("startEvent:S endEvent:E S>E"));
}

#[test]
fn remove_takes_a_branch_or_a_pool_along() {
    check(
        "exclusiveGateway:G task:A task:B task:C G>A>B>C G>C B>A",
        r#"{"op":"remove","ids":["A"],"withBranch":true}"#,
        expect![[r#"
        -<task id="A"/>
        -<task id="B"/>
        -<sequenceFlow id="F1" sourceRef="G" targetRef="A"/>
        -<sequenceFlow id="F2" sourceRef="A" targetRef="B"/>
        -<sequenceFlow id="F3" sourceRef="B" targetRef="C"/>
        -<sequenceFlow id="F5" sourceRef="B" targetRef="A"/>
    "#]],
    );
    let (draft, _) = run(POOLS, r#"{"op":"remove","ids":["Shop"]}"#, &Options::default()).unwrap();
    assert_eq!(draft.text(), file("<collaboration id=\"C\">\n<participant id=\"Bank\"/>\n</collaboration>"));
}

#[test]
fn what_was_added_can_be_removed_without_a_trace() {
    let ops = r#"{"op":"add","kind":"data","to":"A","as":"$d"},{"op":"add","kind":"group","name":"G","members":["A"],"as":"$g"},
        {"op":"add","kind":"lane","as":"$l"},{"op":"remove","ids":["$d","$g","$l"]}"#;
    assert_eq!(run(LINE, ops, &Options::default()).unwrap().0.text(), file(LINE));
}

#[test]
fn move_changes_the_place_the_scope_or_the_lane() {
    check(
        "task:A task:B task:C task:D2 A>B>C>D2",
        r#"{"op":"move","ids":["B","C"],"after":"D2"}"#,
        expect![[r#"
        -<sequenceFlow id="F1" sourceRef="A" targetRef="B"/>
        +<sequenceFlow id="F1" sourceRef="A" targetRef="D2"/>
        +<sequenceFlow id="Flow_D2ToB" sourceRef="D2" targetRef="B"/>
        -<sequenceFlow id="F3" sourceRef="C" targetRef="D2"/>
    "#]],
    );
    check(
        &format!("{LINE} subProcess:Sub"),
        r#"{"op":"move","ids":["A"],"in":"Sub"}"#,
        expect![[r#"
        +<endEvent id="E"/>
        +<sequenceFlow id="F1" sourceRef="S" targetRef="E"/>
        +<subProcess id="Sub">
        -<endEvent id="E"/>
        -<sequenceFlow id="F1" sourceRef="S" targetRef="A"/>
        -<sequenceFlow id="F2" sourceRef="A" targetRef="E"/>
        -<subProcess id="Sub"/>
        +</subProcess>
        Sequence flow `F2` would have crossed a border, and is gone
    "#]],
    );
    check(
        POOLS,
        r#"{"op":"move","ids":["A"],"lane":"Low"}"#,
        expect![[r#"
        -<flowNodeRef>A</flowNodeRef>
        +<flowNodeRef>A</flowNodeRef>
    "#]],
    );
}

#[test]
fn split_joins_the_branches_that_go_on() {
    let ops = r#"{"op":"split","after":"A","name":"Fine?","branches":[{"default":true},
        {"condition":"x","nodes":[{"kind":"task","name":"Mend"}]},{"flowName":"no","nodes":[{"kind":"end","name":"Lost"}]}]}"#;
    check(
        LINE,
        ops,
        expect![[r#"
        +<exclusiveGateway id="Gateway_Fine" name="Fine?" default="Flow_FineToFineJoin"/>
        +<endEvent id="Event_Lost" name="Lost"/>
        +<task id="Activity_Mend" name="Mend"/>
        +<exclusiveGateway id="Gateway_Fine_join"/>
        -<sequenceFlow id="F2" sourceRef="A" targetRef="E"/>
        +<sequenceFlow id="F2" sourceRef="A" targetRef="Gateway_Fine"/>
        +<sequenceFlow id="Flow_FineToFineJoin" sourceRef="Gateway_Fine" targetRef="Gateway_Fine_join"/>
        +<sequenceFlow id="Flow_FineToMend" sourceRef="Gateway_Fine" targetRef="Activity_Mend">
        +<conditionExpression xsi:type="tFormalExpression">x</conditionExpression>
        +</sequenceFlow>
        +<sequenceFlow id="Flow_FineToLost" name="no" sourceRef="Gateway_Fine" targetRef="Event_Lost"/>
        +<sequenceFlow id="Flow_FineJoinToE" sourceRef="Gateway_Fine_join" targetRef="E"/>
        +<sequenceFlow id="Flow_MendToFineJoin" sourceRef="Activity_Mend" targetRef="Gateway_Fine_join"/>
    "#]],
    );
}

#[test]
fn wrap_puts_a_run_into_a_sub_process() {
    check(
        LINE,
        r#"{"op":"wrap","ids":["A"],"name":"Work"}"#,
        expect![[r#"
        +<subProcess id="Activity_Work" name="Work">
        +<startEvent id="Event_StartWork"/>
        +<endEvent id="Event_EndWork"/>
        +<sequenceFlow id="Flow_StartWorkToA" sourceRef="Event_StartWork" targetRef="A"/>
        +<sequenceFlow id="Flow_AToEndWork" sourceRef="A" targetRef="Event_EndWork"/>
        +</subProcess>
        -<sequenceFlow id="F1" sourceRef="S" targetRef="A"/>
        -<sequenceFlow id="F2" sourceRef="A" targetRef="E"/>
        +<sequenceFlow id="F1" sourceRef="S" targetRef="Activity_Work"/>
        +<sequenceFlow id="F2" sourceRef="Activity_Work" targetRef="E"/>
    "#]],
    );
    check(
        "task:A task:B exclusiveGateway:G task:C A>B>G>C G>B",
        r#"{"op":"wrap","ids":["B","G"],"id":"Retry"}"#,
        expect![[r#"
        +<subProcess id="Retry">
        +<startEvent id="Event_Start"/>
        -<task id="C"/>
        -<sequenceFlow id="F1" sourceRef="A" targetRef="B"/>
        -<sequenceFlow id="F3" sourceRef="G" targetRef="C"/>
        +<sequenceFlow id="Flow_StartToB" sourceRef="Event_Start" targetRef="B"/>
        +<sequenceFlow id="F3" sourceRef="G" targetRef="Event_End"/>
        +<endEvent id="Event_End"/>
        +</subProcess>
        +<task id="C"/>
        +<sequenceFlow id="F1" sourceRef="A" targetRef="Retry"/>
        +<sequenceFlow id="Flow_RetryToC" sourceRef="Retry" targetRef="C"/>
        W_IMPLICIT_JOIN: Task `B` joins flows without a gateway
    "#]],
    );
}

#[test]
fn order_puts_the_named_first() {
    check(
        POOLS,
        r#"{"op":"order","id":"G","flows":["F2"]},{"op":"order","id":"C","pools":["Bank"]},{"op":"order","id":"Shop","lanes":["Low"]}"#,
        expect![[r#"
        +<participant id="Bank"/>
        -<participant id="Bank"/>
        +<lane id="Low">
        +<flowNodeRef>B</flowNodeRef>
        +</lane>
        -<lane id="Low">
        -<flowNodeRef>B</flowNodeRef>
        -</lane>
        +<sequenceFlow id="F2" sourceRef="G" targetRef="B"/>
        -<sequenceFlow id="F2" sourceRef="G" targetRef="B"/>
    "#]],
    );
}

#[test]
fn a_node_before_a_split_is_a_second_way_in_and_gets_a_note() {
    check(
        BLOCK,
        r#"{"op":"add","kind":"task","id":"N","before":"G"}"#,
        expect![[r#"
            +<task id="N"/>
            +<sequenceFlow id="Flow_NToG" sourceRef="N" targetRef="G"/>
            Exclusive gateway `G` has a second way in now. To put a node into the first, place it with "flow":"F1"
        "#]],
    );
}

#[test]
fn a_move_to_another_diagram_drops_the_lines_that_cannot_follow() {
    check(
        APART,
        r#"{"op":"move","ids":["A"],"in":"Q"}"#,
        expect![[r#"
        -<messageFlow id="M" sourceRef="A" targetRef="Bank"/>
        -<task id="A"/>
        -<association id="Tie" sourceRef="A" targetRef="Stock"/>
        +<task id="A"/>
        Message flow `M` cannot reach the new place, and is gone
        Association `Tie` cannot reach the new place, and is gone
    "#]],
    );
}
