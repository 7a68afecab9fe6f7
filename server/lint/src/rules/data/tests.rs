use expect_test::expect;

use crate::testing::{check_fix, report};

fn script(id: &str, expression: &str, result: &str) -> String {
    format!(
        r#"<scriptTask id="{id}"><extensionElements><zeebe:script expression='={expression}' resultVariable="{result}"/></extensionElements></scriptTask>"#
    )
}

fn flows(pairs: &[(&str, &str)]) -> String {
    pairs
        .iter()
        .map(|(from, to)| format!(r#"<sequenceFlow id="{from}_{to}" sourceRef="{from}" targetRef="{to}"/>"#))
        .collect()
}

#[test]
fn an_input_a_plural_and_a_deliberate_renaming_are_no_slips() {
    let renaming = r#"<task id="M"><extensionElements><zeebe:ioMapping><zeebe:input source="=order_id" target="orderId"/></zeebe:ioMapping></extensionElements></task>"#;
    let content = [&script("A", "customer.items", "items"), &script("B", "item + line2", "line1"), renaming];
    assert_eq!(report("data/", &content.concat()), "");
}

#[test]
fn an_input_parameter_that_reads_an_earlier_one_is_told() {
    let with_net = |net: &str| {
        let content = format!(
            r#"<task id="T"><extensionElements><camunda:inputOutput><camunda:inputParameter name="net">{net}</camunda:inputParameter>
            <camunda:inputParameter name="gross">${{net * 2}}</camunda:inputParameter></camunda:inputOutput></extensionElements></task>"#
        );
        report("data/", &content)
    };
    expect![[r#"
        data/out-of-scope `net`: `net` is another input parameter, and on Camunda 7 none sees the others
    "#]]
    .assert_eq(&with_net("${5}"));
    assert_eq!(with_net("${net}"), "");
}

#[test]
fn a_slip_is_mended_where_it_is_read() {
    let with = |name| script("A", "5", "invoiceTotal") + &script("B", &format!("1 &lt; {name}"), "isDue");
    check_fix("data/unknown-variable", &with("invoiceTotl"), &with("invoiceTotal"));
}

#[test]
fn a_read_before_the_setter_is_told_unless_a_loop_leads_back() {
    let nodes = r#"<startEvent id="S"/>"#.to_owned() + &script("Use", "fee * 2", "due") + &script("Set", "5", "fee");
    let straight = nodes + &flows(&[("S", "Use"), ("Use", "Set")]);
    expect![[r#"
        data/read-before-set `fee`: `fee` is read here, but script task `Set` sets it only later
    "#]]
    .assert_eq(&report("data/", &straight));
    assert_eq!(report("data/", &(straight + &flows(&[("Set", "Use")]))), "");
}

#[test]
fn only_branches_that_run_together_overwrite_each_other() {
    let with = |gateway: &str| {
        let nodes = format!(r#"<startEvent id="S"/><{gateway} id="G"/><{gateway} id="J"/>"#);
        let scripts = [script("A", "net", "price"), script("B", "gross", "price"), script("C", "price", "due")];
        nodes + &scripts.concat() + &flows(&[("S", "G"), ("G", "A"), ("G", "B"), ("A", "J"), ("B", "J"), ("J", "C")])
    };
    expect![[r#"
        data/overwrite `price`: Script task `A` sets `price` too, in a parallel branch, so the last one wins
    "#]]
    .assert_eq(&report("data/overwrite", &with("parallelGateway")));
    assert_eq!(report("data/overwrite", &with("exclusiveGateway")), "");
}

#[test]
fn types_reach_from_setters_to_conditions_and_loops() {
    let condition = |text| format!("<sequenceFlow><conditionExpression>={text}</conditionExpression></sequenceFlow>");
    let content = [
        script("Count", "count(items)", "size"),
        script("Rate", r#"if size > 3 then "high" else "low""#, "risk"),
        script("Open", r#""new""#, "status"),
        script("Due", "today()", "deadline"),
        condition("size"),
        condition(r#"risk = "hihg""#),
        condition(r#"status = "closed""#),
        condition("deadline > today()"),
        condition("anInput"),
        r#"<task id="Each"><multiInstanceLoopCharacteristics><extensionElements><zeebe:loopCharacteristics inputCollection="=size"/></extensionElements></multiInstanceLoopCharacteristics></task>"#.to_owned(),
    ];
    expect![[r#"
        data/type `size`: This must give a boolean, but gives a number
        data/type `"hihg"`: `risk` is never "hihg": it is "high" or "low"
        data/type `deadline`: Cannot compare a string with a date
        data/type `size`: This must give a list, but gives a number
    "#]]
    .assert_eq(&report("data/type", &content.concat()));
}

#[test]
fn an_output_mapping_may_read_what_its_own_worker_gave() {
    let task = r#"<serviceTask id="Ask"><extensionElements><zeebe:ioMapping><zeebe:output source="=result.items" target="items"/></zeebe:ioMapping></extensionElements></serviceTask>"#;
    assert_eq!(report("data/", &(script("A", "5", "result") + task)), "");
}
