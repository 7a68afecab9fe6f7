use std::sync::Arc;

use bpmn_model::{Model, sample};
use expect_test::expect;

use super::{applied, check, migrated};
use crate::{Migrator, Options, is_pending};

#[test]
fn implementations() {
    check(
        r#"<serviceTask id="A" camunda:type="external" camunda:topic="ship-${region}" camunda:asyncBefore="true"/>
<serviceTask id="B" camunda:class="shop.ChargeCard">
  <extensionElements>
    <camunda:field name="mode" stringValue="live"/>
    <camunda:field name="sum" expression="${net + tax}"/>
    <camunda:failedJobRetryTimeCycle>R5/PT1M</camunda:failedJobRetryTimeCycle>
  </extensionElements>
</serviceTask>
<serviceTask id="C" camunda:expression="${billing.total(order)}" camunda:resultVariable="total"/>
<serviceTask id="D" camunda:expression="${execution.setVariable('gross', net * 2)}"/>
<serviceTask id="E" camunda:expression="${true}"/>
<scriptTask id="F" scriptFormat="groovy"><script>println 1</script></scriptTask>
<scriptTask id="G" scriptFormat="feel" camunda:resultVariable="n"><script>count(items)</script></scriptTask>
<endEvent id="H"><messageEventDefinition camunda:delegateExpression="${mailer}"/></endEvent>"#,
        expect![[r#"
            <serviceTask id="A">
            <extensionElements>
            <zeebe:taskDefinition type="='ship-' + string(region)"/>
            </extensionElements>
            </serviceTask>
            <serviceTask id="B">
              <extensionElements>
                <zeebe:taskDefinition type="chargeCard" retries="5"/>
                <zeebe:taskHeaders>
                <zeebe:header key="mode" value="live"/>
                </zeebe:taskHeaders>
                <zeebe:ioMapping>
                <zeebe:input source="=net + tax" target="sum"/>
                </zeebe:ioMapping>
              </extensionElements>
            </serviceTask>
            <serviceTask id="C">
            <extensionElements>
            <zeebe:taskDefinition type="billing.total"/>
            </extensionElements>
            </serviceTask>
            <scriptTask id="D">
            <extensionElements>
            <zeebe:script expression="=net * 2" resultVariable="gross"/>
            </extensionElements>
            </scriptTask>
            <task id="E"/>
            <scriptTask id="F"><extensionElements><zeebe:taskDefinition type="P-F"/></extensionElements></scriptTask>
            <scriptTask id="G"><extensionElements><zeebe:script expression="=count(items)" resultVariable="n"/></extensionElements></scriptTask>
            <endEvent id="H"><extensionElements><zeebe:taskDefinition type="mailer"/></extensionElements><messageEventDefinition/></endEvent>
            B [code] Write a worker for the job type `chargeCard` that does what `shop.ChargeCard` did
            C [code] Write a worker for the job type `billing.total` that does what `${billing.total(order)}` did, and gives its result as `total`
            F [script] Rewrite the `groovy` script as FEEL in a `zeebe:script`, or as a worker for the job type `P-F`
            H [code] Write a worker for the job type `mailer` that does what `${mailer}` did
        "#]],
    );
}

#[test]
fn a_decisions_result_keeps_its_form() {
    let task = |id, decision, form| {
        format!(
            r#"<businessRuleTask id="{id}" camunda:decisionRef="{decision}" camunda:resultVariable="r" camunda:mapDecisionResult="{form}"/>"#
        )
    };
    let tasks = [
        task("A", "one", "singleEntry"),
        task("B", "one", "resultList"),
        task("C", "many", "singleResult"),
        task("D", "other", "singleEntry"),
    ];
    check(
        &tasks.join("\n"),
        expect![[r#"
        <businessRuleTask id="A">
        <extensionElements>
        <zeebe:calledDecision decisionId="one" resultVariable="r"/>
        </extensionElements>
        </businessRuleTask>
        <businessRuleTask id="B">
        <extensionElements>
        <zeebe:calledDecision decisionId="one" resultVariable="r"/>
        <zeebe:ioMapping>
        <zeebe:output source="=if r = null then [] else for entry in [r] return {'risk': entry}" target="r"/>
        </zeebe:ioMapping>
        </extensionElements>
        </businessRuleTask>
        <businessRuleTask id="C">
        <extensionElements>
        <zeebe:calledDecision decisionId="many" resultVariable="r"/>
        <zeebe:ioMapping>
        <zeebe:output source="=r[1]" target="r"/>
        </zeebe:ioMapping>
        </extensionElements>
        </businessRuleTask>
        <businessRuleTask id="D">
        <extensionElements>
        <zeebe:calledDecision decisionId="other" resultVariable="r"/>
        </extensionElements>
        </businessRuleTask>
        D [decision] Check what reads `r`: it had the form `singleEntry`, and is now a value for one output, a context for several, and a list of those if the table collects
    "#]],
    );
}

#[test]
fn mappings_do_not_see_each_other() {
    check(
        r#"<serviceTask id="A" camunda:type="external" camunda:topic="a">
  <extensionElements>
    <camunda:inputOutput>
      <camunda:inputParameter name="net">${net + 1}</camunda:inputParameter>
      <camunda:inputParameter name="old">${net}</camunda:inputParameter>
      <camunda:inputParameter name="word">Hello</camunda:inputParameter>
      <camunda:inputParameter name="digits">42</camunda:inputParameter>
      <camunda:inputParameter name="nothing"/>
      <camunda:inputParameter name="both"><camunda:list><camunda:value>a</camunda:value><camunda:value>${b}</camunda:value></camunda:list></camunda:inputParameter>
      <camunda:inputParameter name="map"><camunda:map><camunda:entry key="k">v</camunda:entry><camunda:entry key="l">${k}</camunda:entry></camunda:map></camunda:inputParameter>
      <camunda:inputParameter name="id">${execution.id}</camunda:inputParameter>
      <camunda:inputParameter name="letter"><camunda:script scriptFormat="freemarker">Dear ${user.name}</camunda:script></camunda:inputParameter>
      <camunda:outputParameter name="sum">${total}</camunda:outputParameter>
    </camunda:inputOutput>
  </extensionElements>
</serviceTask>"#,
        expect![[r#"
            <serviceTask id="A">
              <extensionElements>
                <zeebe:taskDefinition type="a"/>
                <zeebe:ioMapping>
                  <zeebe:input source="=net" target="old"/>
                  <zeebe:input source="=net + 1" target="net"/>
                  <zeebe:input source="Hello" target="word"/>
                  <zeebe:input source="='42'" target="digits"/>
                  <zeebe:input source="=null" target="nothing"/>
                  <zeebe:input source="=['a', b]" target="both"/>
                  <zeebe:input source="=context([{value: 'v', key: 'k'}, {value: k, key: 'l'}])" target="map"/>
                  <zeebe:input source="='Dear ' + string(user.name)" target="letter"/>
                  <zeebe:output source="=total" target="sum"/>
                </zeebe:ioMapping>
              </extensionElements>
            </serviceTask>
            A [expression] Write the input `id` in FEEL, or have a worker compute it first: `execution` exists only in Camunda 7
            A [script] Check the numbers and dates in the input `letter`: FreeMarker formatted them by the locale, and FEEL does not
            A [variables] Map each further variable that is set here and needed later: beside an output mapping, Camunda 8 keeps the others local
        "#]],
    );
}

#[test]
fn calls() {
    check(
        r#"<callActivity id="A" calledElement="Ship" camunda:calledElementBinding="versionTag" camunda:calledElementVersionTag="v2">
  <extensionElements>
    <camunda:in source="a" target="b"/>
    <camunda:in source="b" target="a"/>
    <camunda:out source="first name" target="name"/>
  </extensionElements>
</callActivity>
<callActivity id="B" calledElement="${next}" camunda:calledElementBinding="version" camunda:calledElementVersion="3">
  <extensionElements>
    <camunda:in variables="all"/>
    <camunda:in businessKey="${execution.processBusinessKey}"/>
    <camunda:out variables="all"/>
  </extensionElements>
</callActivity>
<boundaryEvent id="C" attachedToRef="B"><errorEventDefinition camunda:errorCodeVariable="code"/></boundaryEvent>
<task id="D"/><sequenceFlow sourceRef="C" targetRef="D"/>"#,
        expect![[r#"
            <callActivity id="A">
              <extensionElements>
                <zeebe:calledElement processId="Ship" propagateAllParentVariables="false" propagateAllChildVariables="false" bindingType="versionTag" versionTag="v2"/>
                <zeebe:ioMapping>
                  <zeebe:input source="=a" target="b"/>
                  <zeebe:input source="=b" target="a"/>
                  <zeebe:output source="=`first name`" target="name"/>
                </zeebe:ioMapping>
              </extensionElements>
            </callActivity>
            <callActivity id="B">
              <extensionElements>
                <zeebe:calledElement processId="=next" propagateAllParentVariables="true" propagateAllChildVariables="true"/>
              </extensionElements>
            </callActivity>
            <boundaryEvent id="C" attachedToRef="B"><errorEventDefinition/></boundaryEvent>
            <task id="D"/><sequenceFlow sourceRef="C" targetRef="D"/>
            A [variables] Rename a target: the mapping to `a` now reads the `b` that is mapped before it
            B [variables] Pass the business key as a variable, if the called process needs it: Camunda 8 has none
            B [model] Bind to a fixed version tag, or accept the latest version: Camunda 8 binds to no number and no expression
            C [variables] Have whoever throws the error send its code as the variable `code`: Camunda 8 does not set it
        "#]],
    );
}

#[test]
fn loops() {
    check(
        r#"<task id="A">
  <multiInstanceLoopCharacteristics camunda:collection="items" camunda:elementVariable="item">
    <completionCondition>${nrOfCompletedInstances > 1}</completionCondition>
  </multiInstanceLoopCharacteristics>
</task>
<subProcess id="B">
  <multiInstanceLoopCharacteristics><loopCardinality>${n}</loopCardinality></multiInstanceLoopCharacteristics>
  <sequenceFlow id="F"><conditionExpression>${loopCounter == 0}</conditionExpression></sequenceFlow>
  <sequenceFlow id="G"><conditionExpression>${nrOfInstances == 1}</conditionExpression></sequenceFlow>
</subProcess>"#,
        expect![[r#"
            <task id="A">
              <multiInstanceLoopCharacteristics>
                <extensionElements>
                  <zeebe:loopCharacteristics inputCollection="=items" inputElement="item" />
                </extensionElements>
                <completionCondition>=numberOfCompletedInstances &gt; 1</completionCondition>
              </multiInstanceLoopCharacteristics>
            </task>
            <subProcess id="B">
              <multiInstanceLoopCharacteristics><extensionElements><zeebe:loopCharacteristics inputCollection="=if n &lt; 1 then [] else for index in 1..n return index" /></extensionElements></multiInstanceLoopCharacteristics>
              <sequenceFlow id="F"><conditionExpression>=loopCounter - 1 = 0</conditionExpression></sequenceFlow>
              <sequenceFlow id="G"><conditionExpression>${nrOfInstances == 1}</conditionExpression></sequenceFlow>
            </subProcess>
            G [expression] Write the condition in FEEL, or have a worker compute it first: Camunda 8 has `numberOfInstances` only in a completion condition
        "#]],
    );
}

#[test]
fn user_tasks() {
    check(
        r#"<userTask id="A" name="Call ${who}" camunda:assignee="${boss}" camunda:candidateGroups="sales, ${team}" camunda:dueDate="P2D" camunda:priority="70" camunda:formKey="camunda-forms:deployment:pay.form">
  <extensionElements>
    <camunda:taskListener event="create" class="shop.Assign"/>
    <camunda:taskListener event="timeout" expression="${reminder.send(task)}"/>
  </extensionElements>
</userTask>
<userTask id="B" camunda:formKey="embedded:app:forms/b.html">
  <potentialOwner><resourceAssignmentExpression><formalExpression>user(ann), staff</formalExpression></resourceAssignmentExpression></potentialOwner>
</userTask>"#,
        expect![[r#"
            <userTask id="A" name="Call ${who}">
              <extensionElements>
                <zeebe:userTask/>
                <zeebe:formDefinition formId="Payment" bindingType="deployment"/>
                <zeebe:assignmentDefinition assignee="=boss" candidateGroups="=concatenate(['sales'], if team instance of string then split(team, ' *, *') else team)"/>
                <zeebe:taskSchedule dueDate="=now() + duration('P2D')"/>
                <zeebe:priorityDefinition priority="70"/>
                <zeebe:taskListeners>
                  <zeebe:taskListener eventType="creating" type="assign"/>
                </zeebe:taskListeners>
              </extensionElements>
            </userTask>
            <userTask id="B">
              <extensionElements>
                <zeebe:userTask/>
                <zeebe:formDefinition externalReference="embedded:app:forms/b.html"/>
                <zeebe:assignmentDefinition candidateGroups="staff" candidateUsers="ann"/>
              </extensionElements>
            </userTask>
            A [code] Write a worker for the job type `assign` that does at `creating` what `shop.Assign` did at `create`
            A [code] Add a non-interrupting timer, and a task that does what `${reminder.send(task)}` did: Camunda 8 has no `timeout` listeners
            A [expression] Show the variables in a form instead: Camunda 8 does not evaluate the `name`
            B [form] Rebuild `embedded:app:forms/b.html` as a Camunda form and link it by `formId`, or show it in a front end of your own
        "#]],
    );
}

#[test]
fn generated_fields_become_a_form() {
    let (text, plan) = migrated(&sample(
        r#"<userTask id="A"><extensionElements><camunda:formData>
  <camunda:formField id="days" label="Days" type="long" defaultValue="3">
    <camunda:validation><camunda:constraint name="max" config="30"/><camunda:constraint name="validator" config="shop.Check"/></camunda:validation>
  </camunda:formField>
  <camunda:formField id="kind" type="enum"><camunda:value id="paid" name="Paid"/></camunda:formField>
</camunda:formData></extensionElements></userTask>"#,
    ));
    assert!(text.contains(r#"formId="P-A""#));
    let form: serde_json::Value = serde_json::from_str(&plan.files[0].text).unwrap();
    expect![[r#"
        P-A.form
        [{"type":"number","label":"Days","decimalDigits":0,"id":"Field_days","key":"days","defaultValue":3,"validate":{"max":29}},{"type":"select","label":"kind","values":[{"label":"Paid","value":"paid"}],"id":"Field_kind","key":"kind"}]
        Finish the field `days` of the new form: its validator could not be carried over
    "#]].assert_eq(&format!("{}\n{}\n{}\n", plan.files[0].name, form["components"], plan.tasks[0].message));
}

#[test]
fn events_and_flows() {
    check(
        r#"<message id="M" name="paid-${shop}"/>
<process id="P" isExecutable="true" camunda:versionTag="1.2" camunda:historyTimeToLive="30">
<startEvent id="S"><extensionElements><camunda:executionListener event="start" delegateExpression="${audit}"/></extensionElements></startEvent>
<receiveTask id="R" messageRef="M"/>
<boundaryEvent id="T" attachedToRef="R"><timerEventDefinition><timeCycle>R3/PT1H</timeCycle></timerEventDefinition></boundaryEvent>
<intermediateCatchEvent id="C"><conditionalEventDefinition camunda:variableName="paid"><condition>${paid}</condition></conditionalEventDefinition></intermediateCatchEvent>
<exclusiveGateway id="X"/>
<sequenceFlow id="F" sourceRef="X" targetRef="R"><conditionExpression><![CDATA[${a < 1}]]></conditionExpression></sequenceFlow>
<sequenceFlow id="G" sourceRef="X" targetRef="C"/>
<sequenceFlow id="H" sourceRef="R" targetRef="E"><conditionExpression language="javascript">a === 1</conditionExpression></sequenceFlow>
<endEvent id="E"><errorEventDefinition/></endEvent>
</process>"#,
        expect![[r#"
            <message id="M" name="='paid-' + string(shop)">
            <extensionElements>
            <zeebe:subscription correlationKey="=correlationKey"/>
            </extensionElements>
            </message>
            <extensionElements>
            <zeebe:versionTag value="1.2"/>
            </extensionElements>
            <startEvent id="S"><extensionElements><zeebe:executionListeners><zeebe:executionListener eventType="end" type="audit"/></zeebe:executionListeners></extensionElements></startEvent>
            <receiveTask id="R" messageRef="M"/>
            <boundaryEvent id="T" attachedToRef="R"><timerEventDefinition><timeDuration>PT1H</timeDuration></timerEventDefinition></boundaryEvent>
            <intermediateCatchEvent id="C"><conditionalEventDefinition><extensionElements><zeebe:conditionalFilter variableNames="paid"/></extensionElements><condition>=paid</condition></conditionalEventDefinition></intermediateCatchEvent>
            <exclusiveGateway id="X" default="G"/>
            <sequenceFlow id="F" sourceRef="X" targetRef="R"><conditionExpression><![CDATA[=a < 1]]></conditionExpression></sequenceFlow>
            <sequenceFlow id="G" sourceRef="X" targetRef="C"/>
            <sequenceFlow id="H" sourceRef="R" targetRef="E"><conditionExpression language="javascript">a === 1</conditionExpression></sequenceFlow>
            <endEvent id="E"><errorEventDefinition/></endEvent>
            M [correlation] Replace the placeholder `=correlationKey` by the value with which message "paid-${shop}" finds its instance, such as `=orderId`
            S [code] Write a worker for the job type `audit` that does at `end` what `${audit}` did at `start`
            H [script] Write the condition in FEEL, or have a worker compute it first: Camunda 8 runs no `javascript` scripts
            H [model] Put an inclusive gateway after receive task `R`: Camunda 8 has conditions only on the flows out of a gateway
            E [model] Catch this error, or make this a plain end event: Camunda 8 raises an incident where Camunda 7 ended the path
        "#]],
    );
}

#[test]
fn comments_line_ends_and_other_vendors_stay() {
    let snippet = r#"<task id="A" camunda:colour="red">
  <extensionElements>
    <!-- above -->
    <camunda:properties>
      <!-- inside -->
      <camunda:property name="owner" value="sales"/>
    </camunda:properties> <!-- behind -->
    <x:note xmlns:x="urn:x"/>
  </extensionElements>
</task>"#;
    check(
        snippet,
        expect![[r#"
        <task id="A">
          <extensionElements>
            <!-- above -->
            <!-- inside --> <!-- behind -->
            <x:note xmlns:x="urn:x"/>
            <zeebe:properties>
              <zeebe:property name="owner" value="sales"/>
            </zeebe:properties>
          </extensionElements>
        </task>
        A [model] Check whether your own code read `camunda:colour`, and put its value where that can find it: Camunda 8 has no such setting here
    "#]],
    );
    let (plain, crlf) = (sample(snippet), sample(snippet).replace('\n', "\r\n"));
    assert_eq!(migrated(&crlf).0, migrated(&plain).0.replace('\n', "\r\n"));
    assert_eq!(
        migrated(&plain.replace("camunda:", "c:").replace(":camunda", ":c")).0.replace("c:colour", "camunda:colour"),
        migrated(&plain).0
    );
}

#[test]
fn a_change_says_what_its_translation_assumes() {
    let (_, plan) = migrated(&sample(
        r#"<sequenceFlow id="F"><conditionExpression>${!paid and sum gt 5}</conditionExpression></sequenceFlow>"#,
    ));
    expect!["Translated the condition `${!paid and sum gt 5}` to `not(paid) and sum > 5`, which is the same while `paid` is a boolean and `sum` is a number"].assert_eq(&plan.changes[1].message);
}

#[test]
fn element_by_element_gives_what_the_file_does() {
    let text = sample(
        r#"<userTask id="A" name="${n}" camunda:assignee="ann"/>
<serviceTask id="B" camunda:class="shop.Pay"/>
<callActivity id="C" calledElement="Ship"/>"#,
    );
    let mut model = Arc::new(Model::parse(&*text));
    for id in ["A", "B", "C"] {
        let element = model.by_id(id).unwrap();
        assert!(is_pending(element));
        let plan = Migrator::new(&model, Options::default()).element(element);
        model = applied(&model, &plan);
        assert!(!is_pending(model.by_id(id).unwrap()));
    }
    let plan = Migrator::new(&model, Options::default()).file();
    let body = |text: &str| text.split_once('\n').unwrap().1.to_owned();
    assert_eq!(body(applied(&model, &plan).text()), body(&migrated(&text).0));
}
