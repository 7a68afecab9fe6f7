//! The ops that change one element.

use super::*;
use crate::ids::NamingRule;

const JOB: &str = r#"<serviceTask id="A">
<extensionElements>
<zeebe:taskDefinition type="pay"/>
<zeebe:ioMapping>
<zeebe:input source="=a" target="x"/>
</zeebe:ioMapping>
</extensionElements>
</serviceTask>"#;

#[test]
fn set_renames_an_id_everywhere() {
    let sketch = "task:A\n<boundaryEvent id=\"B\" attachedToRef=\"A\" xmlns:v=\"urn:v\" v:ownerRef=\"A\" v:title=\"A\"/>\n<callActivity id=\"C\" calledElement=\"P\"/>";
    check(
        sketch,
        r#"{"op":"set","id":"A","values":{"id":"Pay","name":"Pay & go"}},{"op":"set","id":"P","values":{"id":"Q"}}"#,
        expect![[r#"
        -<process id="P" isExecutable="true">
        -<task id="A"/>
        -<boundaryEvent id="B" attachedToRef="A" xmlns:v="urn:v" v:ownerRef="A" v:title="A"/>
        -<callActivity id="C" calledElement="P"/>
        +<process id="Q" isExecutable="true">
        +<task id="Pay" name="Pay &amp; go"/>
        +<boundaryEvent id="B" attachedToRef="Pay" xmlns:v="urn:v" v:ownerRef="Pay" v:title="A"/>
        +<callActivity id="C" calledElement="Q"/>
    "#]],
    );
}

#[test]
fn set_reaches_nested_elements_that_it_makes() {
    check(
        "task:A",
        r#"{"op":"set","id":"A","values":{"loop.camunda:collection":"items","cardinality":3,"loop":"sequential"}}"#,
        expect![[r#"
        -<task id="A"/>
        +<task id="A">
        +<multiInstanceLoopCharacteristics isSequential="true" camunda:collection="items">
        +<loopCardinality xsi:type="tFormalExpression">3</loopCardinality>
        +</multiInstanceLoopCharacteristics>
        +</task>
    "#]],
    );
    check(
        "endEvent:E",
        r#"{"op":"set","id":"E","values":{"definition.camunda:topic":"mail","trigger":"message","message":"Done"}}"#,
        expect![[r#"
        -<endEvent id="E"/>
        +<endEvent id="E">
        +<messageEventDefinition id="MessageEventDefinition_E" messageRef="Message_Done" camunda:topic="mail"/>
        +</endEvent>
        +<message id="Message_Done" name="Done"/>
    "#]],
    );
}

#[test]
fn set_keeps_a_default_and_a_condition_apart() {
    let ops = r#"{"op":"set","id":"F2","values":{"condition":"a"}},{"op":"set","id":"G","values":{"default":"F2"}},
        {"op":"set","id":"F5","values":{"condition":"b","language":"groovy","target":"J"}}"#;
    check(
        BLOCK,
        ops,
        expect![[r#"
        -<exclusiveGateway id="G"/>
        +<exclusiveGateway id="G" default="F2"/>
        -<sequenceFlow id="F5" sourceRef="G" targetRef="B"/>
        +<sequenceFlow id="F5" sourceRef="G" targetRef="J">
        +<conditionExpression xsi:type="tFormalExpression" language="groovy">b</conditionExpression>
        +</sequenceFlow>
        W_PROPERTY_DROPPED: Sequence flow `F2` is the default now, so it lost its condition `a`
    "#]],
    );
}

#[test]
fn set_edits_a_trigger_in_place_and_speaks_the_platform() {
    let timer = "<startEvent id=\"S\">\n<timerEventDefinition id=\"T\">\n<timeDuration>P1D</timeDuration>\n</timerEventDefinition>\n</startEvent>";
    check(
        timer,
        r#"{"op":"set","id":"S","values":{"timer":"2030-01-01T00:00:00Z"}}"#,
        expect![[r#"
        -<timeDuration>P1D</timeDuration>
        +<timeDate>2030-01-01T00:00:00Z</timeDate>
    "#]],
    );
    let decide = r#"{"op":"set","id":"R","values":{"calledDecision":"risk"}}"#;
    check(
        "businessRuleTask:R",
        decide,
        expect![[r#"
        -<businessRuleTask id="R"/>
        +<businessRuleTask id="R" camunda:decisionRef="risk"/>
    "#]],
    );
    check(
        &format!("businessRuleTask:R\n{JOB}"),
        decide,
        expect![[r#"
        -<businessRuleTask id="R"/>
        +<businessRuleTask id="R">
        +<extensionElements>
        +<zeebe:calledDecision decisionId="risk"/>
        +</extensionElements>
        +</businessRuleTask>
    "#]],
    );
}

#[test]
fn retype_keeps_what_it_can_and_says_what_it_cannot() {
    let script = "<scriptTask id=\"A\" scriptFormat=\"js\" camunda:resultVariable=\"r\">\n<documentation>Why</documentation>\n<script>1</script>\n</scriptTask>";
    check(
        script,
        r#"{"op":"retype","id":"A","kind":"userTask"}"#,
        expect![[r#"
        -<scriptTask id="A" scriptFormat="js" camunda:resultVariable="r">
        +<userTask id="A" camunda:resultVariable="r">
        -<script>1</script>
        -</scriptTask>
        +</userTask>
        W_PROPERTY_DROPPED: Script task `A` lost its `scriptFormat`
        W_PROPERTY_DROPPED: Script task `A` lost its `script`
        W_PROPERTY_INAPPLICABLE: `camunda:resultVariable` stays, but means nothing on user task `A`
    "#]],
    );
    check(
        JOB,
        r#"{"op":"retype","id":"A","kind":"userTask"}"#,
        expect![[r#"
        -<serviceTask id="A">
        +<userTask id="A">
        +<zeebe:userTask/>
        -</serviceTask>
        +</userTask>
        W_PROPERTY_INAPPLICABLE: `zeebe:taskDefinition` stays, but means nothing on user task `A`
    "#]],
    );
    let event = "<intermediateCatchEvent id=\"C\">\n<signalEventDefinition/>\n</intermediateCatchEvent>";
    check(
        event,
        r#"{"op":"retype","id":"C","kind":"throw"}"#,
        expect![[r#"
        -<intermediateCatchEvent id="C">
        +<intermediateThrowEvent id="C">
        -</intermediateCatchEvent>
        +</intermediateThrowEvent>
    "#]],
    );
    check(
        event,
        r#"{"op":"retype","id":"C","kind":"catch:conditional","when":"x"}"#,
        expect![[r#"
        -<signalEventDefinition/>
        +<conditionalEventDefinition id="ConditionalEventDefinition_C">
        +<condition xsi:type="tFormalExpression">x</condition>
        +</conditionalEventDefinition>
    "#]],
    );
}

#[test]
fn retype_corrects_the_prefix_only_of_a_new_id() {
    let options = Options {
        naming: Some(NamingRule::from_options(&serde_json::json!({ "case": "SHOUT" }))),
        ..Options::default()
    };
    let ops = r#"{"op":"add","kind":"task","name":"Ship it","after":"task_pay","as":"$t"},
        {"op":"retype","id":"$t","kind":"sendTask"},{"op":"retype","id":"task_pay","kind":"userTask"}"#;
    check_with(
        &options,
        "task:task_pay",
        ops,
        expect![[r#"
        -<task id="task_pay"/>
        +<userTask id="task_pay">
        +<outgoing>flow_payToShipIt</outgoing>
        +</userTask>
        +<sendTask id="sendTask_shipIt" name="Ship it">
        +<incoming>flow_payToShipIt</incoming>
        +</sendTask>
        +<sequenceFlow id="flow_payToShipIt" sourceRef="task_pay" targetRef="sendTask_shipIt"/>
        W_CONFIG_IGNORED: `case` cannot be "SHOUT", so the naming rule's default holds
        W_ID_PREFIX_STALE: The id `task_pay` says that it is `task`; `userTask_pay` would fit
    "#]],
    );
}

#[test]
fn ext_merges_into_containers_and_replaces_by_key() {
    let ops = r#"{"op":"ext","id":"A","action":"add","type":"zeebe:taskDefinition","attrs":{"retries":5}},
        {"op":"ext","id":"A","action":"add","type":"zeebe:input","attrs":{"source":"=b","target":"x"}},
        {"op":"ext","id":"A","action":"add","xml":"<zeebe:header key='a' value='1'/><zeebe:header key='b'/><v:x xmlns:v='urn:v'/>"}"#;
    check(
        JOB,
        ops,
        expect![[r#"
        -<zeebe:taskDefinition type="pay"/>
        +<zeebe:taskDefinition type="pay" retries="5"/>
        -<zeebe:input source="=a" target="x"/>
        +<zeebe:input source="=b" target="x"/>
        +<zeebe:taskHeaders>
        +<zeebe:header key="a" value="1"/>
        +<zeebe:header key="b"/>
        +</zeebe:taskHeaders>
        +<v:x xmlns:v='urn:v'/>
    "#]],
    );
    let path = r#"{"op":"ext","id":"U","action":"add","type":"camunda:formField[id=a]/camunda:validation/camunda:constraint","attrs":{"name":"required"}}"#;
    check(
        "userTask:U",
        path,
        expect![[r#"
        -<userTask id="U"/>
        +<userTask id="U">
        +<extensionElements>
        +<camunda:formData>
        +<camunda:formField id="a">
        +<camunda:validation>
        +<camunda:constraint name="required"/>
        +</camunda:validation>
        +</camunda:formField>
        +</camunda:formData>
        +</extensionElements>
        +</userTask>
    "#]],
    );
}

#[test]
fn ext_removes_containers_that_are_left_empty() {
    let ops = r#"{"op":"ext","id":"A","action":"remove","type":"zeebe:input[target=x]"},{"op":"ext","id":"A","action":"remove","type":"zeebe:taskDefinition"}"#;
    check(
        JOB,
        ops,
        expect![[r#"
        -<serviceTask id="A">
        -<extensionElements>
        -<zeebe:taskDefinition type="pay"/>
        -<zeebe:ioMapping>
        -<zeebe:input source="=a" target="x"/>
        -</zeebe:ioMapping>
        -</extensionElements>
        -</serviceTask>
        +<serviceTask id="A"/>
    "#]],
    );
}
