//! Ids in the styles that files have.

use bpmn_model::sample;
use expect_test::expect;
use itertools::Itertools;
use serde_json::{Value, json};

use super::*;

/// The ids of a new send task, gateway and timer start, and of a flow from the first node to the second.
fn new_ids(nodes: &str, flows: &[&str], rule: Option<Value>) -> String {
    let nodes = nodes.split(' ').filter_map(|node| node.split_once(':')).collect_vec();
    let flows = flows.iter().zip(nodes.iter().tuple_windows());
    let flows = flows
        .map(|(id, (from, to))| format!(r#"<sequenceFlow id="{id}" sourceRef="{}" targetRef="{}"/>"#, from.1, to.1));
    let model =
        Model::parse(sample(&nodes.iter().map(|(tag, id)| format!(r#"<{tag} id="{id}"/>"#)).chain(flows).join("")));
    let style = IdStyle::learn(&model, rule.as_ref().map(NamingRule::from_options).as_ref());
    let ids = ["sendTask", "xor", "start:timer"]
        .map(|kind| style.suggest(&model, kind.parse().unwrap(), Some("Check invoice")));
    let (first, second) = model.nodes().next_tuple().unwrap();
    format!("{} {}\n", ids.join(" "), style.flow_stem(Kind::SequenceFlow, *second, *first).text)
}

#[test]
fn the_style_of_a_file_is_learned() {
    let styles = [
        new_ids(
            "startEvent:StartEvent_1 task:Activity_0x7f3k2 task:Activity_1ab9c0d",
            &["Flow_0a1b2c3", "Flow_1d2e3f4"],
            None,
        ),
        new_ids("userTask:UserTask_PayBill serviceTask:ServiceTask_ShipGoods", &["SequenceFlow_1"], None),
        new_ids("userTask:usertask1 serviceTask:servicetask1 endEvent:theEnd", &["flow1", "flow2"], None),
        new_ids(
            "task:pay_bill task:ship_goods task:send_mail",
            &["pay_bill_to_ship_goods", "ship_goods_to_send_mail"],
            None,
        ),
        new_ids(
            "task:task_payBill task:task_shipGoods task:task_go",
            &["flow_payBill_shipGoods", "flow_shipGoods_go"],
            None,
        ),
        new_ids("task:Task_Pay_Bill task:Task_Ship_Goods", &[], None),
        new_ids("task:sid-6CB8539C-E02A task:sid-7971C38C-2EF5", &[], None),
    ];
    expect![[r#"
        Activity_CheckInvoice Gateway_CheckInvoice Event_CheckInvoice Flow_TaskToStart
        SendTask_CheckInvoice Gateway_CheckInvoice Event_CheckInvoice Flow_ShipGoodsToPayBill
        sendtaskCheckInvoice Gateway_CheckInvoice Event_CheckInvoice flowServiceTaskToUserTask
        check_invoice gateway_check_invoice event_check_invoice ship_goods_to_pay_bill
        task_checkInvoice Gateway_checkInvoice Event_checkInvoice flow_shipGoods_payBill
        Task_Check_Invoice Gateway_Check_Invoice Event_Check_Invoice Flow_Ship_Goods_To_Pay_Bill
        sid-CheckInvoice Gateway_CheckInvoice Event_CheckInvoice Flow_TaskToTask
    "#]]
    .assert_eq(&styles.concat());
}

#[test]
fn a_naming_rule_wins() {
    let rules = [
        json!({}),
        json!({ "case": "snake_case", "eventDefinitionQualifier": "required" }),
        json!({ "case": "PascalCase", "prefixes": { "bpmn:SendTask": false, "bpmn:Gateway": "Gw_" } }),
    ];
    expect![[r#"
        sendTask_checkInvoice gateway_checkInvoice startEvent_checkInvoice flow_shipToPay
        sendTask_check_invoice gateway_check_invoice timerStartEvent_check_invoice flow_ship_to_pay
        Task_CheckInvoice Gw_CheckInvoice startEvent_CheckInvoice flow_ShipToPay
    "#]]
    .assert_eq(&rules.map(|rule| new_ids("task:Task_Pay task:Task_Ship", &[], Some(rule))).concat());
}

#[test]
fn any_name_gives_a_short_ascii_id() {
    let model = Model::parse(sample(r#"<task id="Activity_Pay"/>"#));
    let long = "Check the supplier invoice against order 4711 afterwards";
    let names = ["Größe prüfen", "Créer l'entrée", "Оплатить счёт", "4 eyes", "🎉", "pay", long, &"x".repeat(99)];
    let style = IdStyle::learn(&model, None);
    expect![[r#"
        Activity_GroessePruefen
        Activity_CreerLentree
        Activity_OplatitSchiot
        Activity_4Eyes
        Activity_Task
        Activity_Pay_2
        Activity_CheckTheSupplierInvoiceAgainstOrder
        Activity_Xxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxx"#]]
    .assert_eq(&names.iter().map(|name| style.suggest(&model, Kind::Task.into(), Some(name))).join("\n"));
}
