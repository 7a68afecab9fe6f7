//! A wrong drawing for each `layout/` rule. Coordinates explain nothing as text, so these appear only as pictures.

use bpmn_model::sample_diagram;
use itertools::Itertools;

const ORDERED: &str = r#"<startEvent id="Ordered"/>"#;

pub(super) fn sketch(code: &str) -> String {
    let (content, diagram) = match code.trim_start_matches("layout/") {
        "overlaps" => (tasks("Pay Ship"), "Pay 0 0 100 80; Ship 80 20 100 80"),
        "frame-intrusion" => (
            sub_process(&tasks("Pack")) + &tasks("Bill"),
            "Ship 0 0 280 140 isExpanded='true'; Pack 20 40 100 80; Bill 160 40 100 80",
        ),
        "frame-overlap" => (pools("Shop Bank", ""), "Shop 0 0 300 60; Bank 0 45 300 60"),
        "degenerate-edge" => (tasks("Pay>Ship"), "Pay 0 0 100 80; Ship 160 0 100 80; PayShip > 100 40 100 40"),
        "detached-edge" => (tasks("Pay>Ship"), "Pay 0 0 100 80; Ship 180 0 100 80; PayShip > 100 40 145 40"),
        "missing" => (tasks("Pay>Ship"), "Pay 0 0 100 80; Ship 160 0 100 80"),
        "through" => {
            (tasks("Pay>Ship Bill"), "Pay 0 0 100 80; Bill 150 15 100 80; Ship 300 0 100 80; PayShip > 100 40 300 40")
        }
        "outside-pool" => (shop(&tasks("Pay")), "Shop 0 0 260 140; Pay 200 30 100 80"),
        "outside-sub" => (sub_process(&tasks("Pack")), "Ship 0 0 220 140 isExpanded='true'; Pack 160 40 100 80"),
        "outside-lane" => (
            shop(&(lanes("Pay") + &tasks("Pay"))),
            "Shop 0 0 280 240; Sales 30 0 250 120; Store 30 120 250 120; Pay 110 60 100 80",
        ),
        "crossings" => (
            tasks("Pack>Ship Bill>Book"),
            "Pack 0 0 100 80; Ship 200 0 100 80; Bill 0 110 100 80; Book 200 110 100 80; PackShip > 100 40 200 40;
             BillBook > 100 150 130 150 130 10 165 10 165 150 200 150",
        ),
        "msg-through-pool" => (
            pools("Shop Courier Bank", r#"<messageFlow id="Order" sourceRef="Shop" targetRef="Bank"/>"#),
            "Shop 0 0 320 60; Courier 0 100 180 60; Bank 0 200 320 60; Order > 140 60 140 200",
        ),
        "edge-outside" => (
            sub_process(&tasks("Pack>Send")),
            "Ship 0 0 320 140 isExpanded='true'; Pack 30 40 100 80; Send 190 40 100 80;
             PackSend > 80 120 80 165 240 165 240 120",
        ),
        "diagonal" => (tasks("Pay>Ship"), "Pay 0 0 100 80; Ship 170 70 100 80; PayShip > 100 40 170 110"),
        "in-out" => (
            tasks("Check>Mend Mend>Check"),
            "Check 0 0 100 80; Mend 180 0 100 80; CheckMend > 100 40 180 40; MendCheck > 180 40 100 40",
        ),
        "backward-flow" => (tasks("Pay>Ship"), "Pay 160 0 100 80; Ship 0 0 100 80; PayShip > 160 40 100 40"),
        "label-clash" => (ordered(), "Ordered 0 22 36 36 @ 65 55 44 14; Pay 90 0 100 80; Start > 36 40 90 40"),
        "lane-gap" => (
            shop(&(lanes("Pay") + &tasks("Pay"))),
            "Shop 0 0 280 240; Sales 30 0 250 120; Store 30 120 250 80; Pay 110 20 100 80",
        ),
        "segment-overlap" => (
            tasks("Pack>Ship Bill>Ship"),
            "Pack 0 0 100 80; Bill 0 110 100 80; Ship 220 0 100 80; PackShip > 100 40 220 40;
             BillShip > 100 150 140 150 140 40 220 40",
        ),
        "label-outside-frame" => (shop(ORDERED), "Shop 0 0 220 120; Ordered 90 50 36 36 @ 86 113 44 14"),
        "label-on-title" => {
            (sub_process(ORDERED), "Ship 0 0 200 120 isExpanded='true'; Ordered 82 40 36 36 @ 90 10 44 14")
        }
        "label-on-line" => (ordered(), "Ordered 0 22 36 36 @ 44 33 44 14; Pay 120 0 100 80; Start > 36 40 120 40"),
        "parallel-run" => (
            tasks("Pack>Ship Bill>Book"),
            "Pack 0 0 100 80; Ship 220 0 100 80; Bill 0 110 100 80; Book 220 110 100 80; PackShip > 100 40 220 40;
             BillBook > 100 150 125 150 125 40 190 40 190 150 220 150",
        ),
        "edge-leaves-lane" => (
            shop(&(lanes("Pay Bill") + &tasks("Pay>Bill"))),
            "Shop 0 0 370 190; Sales 30 0 340 120; Store 30 120 340 70; Pay 80 20 100 80; Bill 240 20 100 80;
             PayBill > 130 100 130 150 290 150 290 100",
        ),
        "message-label-far" => (
            pools("Shop Bank", r#"<messageFlow id="Order" name="Payment" sourceRef="Shop" targetRef="Bank"/>"#),
            "Shop 0 0 300 60; Bank 0 130 300 60; Order > 70 60 70 130 @ 230 88 46 14",
        ),
        _ => panic!("{code} has no sketch"),
    };
    let plane = if content.starts_with("<collaboration") { "C" } else { "P" };
    content + &sample_diagram(plane, diagram)
}

/// A task for each name, and a flow `AB` for each `A>B`.
fn tasks(words: &str) -> String {
    let ids = words.split([' ', '>']).unique();
    let flows = words.split(' ').filter_map(|word| word.split_once('>'));
    let flows = flows.map(|(a, b)| format!(r#"<sequenceFlow id="{a}{b}" sourceRef="{a}" targetRef="{b}"/>"#));
    ids.map(|id| format!(r#"<task id="{id}"/>"#)).chain(flows).collect()
}

fn ordered() -> String {
    format!(r#"{ORDERED}<task id="Pay"/><sequenceFlow id="Start" sourceRef="Ordered" targetRef="Pay"/>"#)
}

fn sub_process(content: &str) -> String {
    format!(r#"<subProcess id="Ship">{content}</subProcess>"#)
}

/// The lane `Sales`, which lists `members`, and the empty lane `Store`.
fn lanes(members: &str) -> String {
    let members: String = members.split(' ').map(|id| format!("<flowNodeRef>{id}</flowNodeRef>")).collect();
    format!(r#"<laneSet><lane id="Sales" name="Sales">{members}</lane><lane id="Store" name="Store"/></laneSet>"#)
}

fn shop(content: &str) -> String {
    let pool = r#"<participant id="Shop" name="Shop" processRef="P"/>"#;
    format!(r#"<collaboration id="C">{pool}</collaboration><process id="P">{content}</process>"#)
}

fn pools(ids: &str, message_flow: &str) -> String {
    let pools: String = ids.split(' ').map(|id| format!(r#"<participant id="{id}" name="{id}"/>"#)).collect();
    format!(r#"<collaboration id="C">{pools}{message_flow}</collaboration>"#)
}
