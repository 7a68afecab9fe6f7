use bpmn_model::{Element, Model, sample};
use expect_test::expect;

use crate::{Profile, Semantics};

/// Each variable that is not the engine's: its scope, type, value, and the ids of its setters and readers.
fn variables(profile: &str, content: &str) -> String {
    let model = Model::parse(sample(content));
    let semantics = Semantics::new(&model, Profile::of(&model, profile.parse().unwrap(), None));
    let ids = |nodes: Vec<Element<'_>>| nodes.iter().filter_map(|node| node.id()).collect::<Vec<_>>().join(" ");
    let lines = semantics.variables().all().iter().filter(|variable| !variable.is_built_in()).map(|variable| {
        let value = semantics.value_of(variable).map(|value| format!(" = {value}")).unwrap_or_default();
        format!(
            "{}.{}: {}{value}; set [{}] read [{}]\n",
            variable.scope.owner().id().unwrap(),
            variable.name,
            semantics.type_of(variable),
            ids(variable.writes.iter().map(|write| write.place.node).collect()),
            ids(variable.reads.iter().map(|read| read.place.node).collect()),
        )
    });
    lines.collect()
}

fn mapped(tag: &str, id: &str, mappings: &str, inside: &str) -> String {
    format!(
        r#"<{tag} id="{id}"><extensionElements><zeebe:ioMapping>{mappings}</zeebe:ioMapping></extensionElements>{inside}</{tag}>"#
    )
}

fn script(id: &str, expression: &str, result: &str) -> String {
    format!(
        r#"<scriptTask id="{id}"><extensionElements><zeebe:script expression='={expression}' resultVariable="{result}"/></extensionElements></scriptTask>"#
    )
}

#[test]
fn a_write_stops_at_the_nearest_scope_that_has_the_name() {
    let task = mapped(
        "task",
        "T",
        r#"<zeebe:output source="=2" target="total"/><zeebe:output source="=3" target="tax"/>"#,
        "",
    );
    let content = mapped("subProcess", "S", r#"<zeebe:input source="=1" target="total"/>"#, &task)
        + &script("U", "total + tax", "due");
    expect![[r#"
        S.total: number; set [S T] read []
        P.tax: number = 3; set [T] read [U]
        P.due: number; set [U] read []
        P.total: unknown; set [] read [U]
    "#]]
    .assert_eq(&variables("c8", &content));
}

#[test]
fn types_and_values_follow_from_example_data_through_scripts_and_loops() {
    let example = r#"<serviceTask id="Load"><extensionElements><zeebe:properties>
        <zeebe:property name="camundaModeler:exampleOutputJson" value='{"lines":[{"price":2},{"price":3}]}'/>
      </zeebe:properties></extensionElements></serviceTask>
      <task id="Each"><multiInstanceLoopCharacteristics><extensionElements>
        <zeebe:loopCharacteristics inputCollection="=lines" inputElement="line" outputCollection="taxes" outputElement="=line.price / 5"/>
      </extensionElements></multiInstanceLoopCharacteristics></task>"#;
    let content = [
        example,
        &script("Sum", "sum(lines.price)", "total"),
        &script("Rate", r#"if total > 4 then "high" else "low""#, "risk"),
        &script("Open", r#""new""#, "status"),
        &script("Due", "today()", "due"),
        &script("Parse", "number(amount)", "amount"),
        &mapped(
            "task",
            "Parts",
            r#"<zeebe:output source="=total" target="order.total"/><zeebe:output source="=true" target="order.paid"/>"#,
            "",
        ),
    ];
    expect![[r#"
        P.lines: list<{price: number}> = [{price:2}, {price:3}]; set [Load] read [Each Sum]
        Each.line: {price: number}; set [Each] read [Each]
        P.taxes: list<number>; set [Each] read []
        P.total: number = 5; set [Sum] read [Rate Parts]
        P.risk: "high" | "low" = "high"; set [Rate] read []
        P.status: string = "new"; set [Open] read []
        P.due: string; set [Due] read []
        P.amount: unknown; set [Parse] read [Parse]
        P.order: {total: number, paid: boolean}; set [Parts Parts] read []
    "#]]
    .assert_eq(&variables("c8", &content.concat()));
}

#[test]
fn camunda_7_sets_variables_in_scripts_forms_events_and_calls() {
    let content = r#"<scriptTask id="Script" scriptFormat="groovy"><script>execution.setVariable('count', 1); execution.setVariable("a" + b, 2)</script></scriptTask>
      <userTask id="Form"><extensionElements><camunda:formData>
        <camunda:formField id="tier" type="enum"><camunda:value id="gold"/><camunda:value id="plain"/></camunda:formField>
      </camunda:formData></extensionElements></userTask>
      <boundaryEvent id="Failed" attachedToRef="Form"><errorEventDefinition camunda:errorCodeVariable="code"/></boundaryEvent>
      <serviceTask id="Bean" camunda:expression="${prices.lookUp(tier)}" camunda:resultVariable="price"/>
      <callActivity id="Call" calledElement="Other"><extensionElements>
        <camunda:in source="tier" target="level"/><camunda:out source="answer" target="reply"/>
      </extensionElements></callActivity>"#;
    expect![[r#"
        P.count: unknown; set [Script] read []
        P.tier: "gold" | "plain"; set [Form] read [Call Bean]
        P.code: string; set [Failed] read []
        P.price: unknown; set [Bean] read []
        Call.level: "gold" | "plain"; set [Call] read []
        P.reply: unknown; set [Call] read []
        Call.answer: unknown; set [] read [Call]
        P.prices: unknown; set [] read [Bean]
    "#]]
    .assert_eq(&variables("c7", content));
}

#[test]
fn an_input_sees_the_inputs_before_it_only_in_camunda_8() {
    let mappings = r#"<zeebe:input source="=1" target="net"/><zeebe:input source="=net" target="gross"/>"#;
    expect![[r#"
        T.net: number = 1; set [T] read [T]
        T.gross: number = 1; set [T] read []
    "#]]
    .assert_eq(&variables("c8", &mapped("task", "T", mappings, "")));

    let parameters = r#"<task id="T"><extensionElements><camunda:inputOutput>
        <camunda:inputParameter name="net">${1}</camunda:inputParameter>
        <camunda:inputParameter name="gross">${net}</camunda:inputParameter>
        <camunda:outputParameter name="tax">${gross}</camunda:outputParameter>
        <camunda:outputParameter name="due">${tax}</camunda:outputParameter>
      </camunda:inputOutput></extensionElements></task>"#;
    expect![[r#"
        T.net: number = 1; set [T] read []
        T.gross: unknown; set [T] read [T]
        P.tax: unknown; set [T] read [T]
        P.due: unknown; set [T] read []
        P.net: unknown; set [] read [T]
    "#]]
    .assert_eq(&variables("c7", parameters));
}

#[test]
fn a_long_chain_or_a_circle_of_variables_ends() {
    let chain: String =
        (0..500).map(|at| script(&format!("S{at}"), &format!("v{} + 1", (at + 1) % 500), &format!("v{at}"))).collect();
    assert_eq!(variables("c8", &chain).lines().count(), 500);
}
