use std::sync::Arc;

use bpmn_edit::op::KindName;
use bpmn_edit::{Draft, FixOp, apply_fix};
use bpmn_model::{Kind, Model, TextRange, TextSize, sample};
use bpmn_syntax::apply_edits;
use expect_test::{Expect, expect};
use itertools::Itertools;

use super::{Action, Refactoring, refactorings};
use crate::Analysis;

const ORDER: &str = r#"<laneSet id="Lanes">
<lane id="Sales" name="Sales"><flowNodeRef>Start</flowNodeRef><flowNodeRef>Check</flowNodeRef><flowNodeRef>Ok</flowNodeRef>
<flowNodeRef>Activity_0x7f3k2</flowNodeRef><flowNodeRef>Sub</flowNodeRef><flowNodeRef>Done</flowNodeRef></lane>
<lane id="Store" name="Store"><flowNodeRef>Loose</flowNodeRef></lane></laneSet>
<startEvent id="Start" name="Ordered"/>
<userTask id="Check" name="Check"/>
<exclusiveGateway id="Ok" name="Ok?"/>
<task id="Activity_0x7f3k2" name="Pack goods"/>
<subProcess id="Sub" name="Ship"><task id="Inner" name="Load"/></subProcess>
<endEvent id="Done" name="Done"/>
<task id="Loose" name="Refuse"/>
<sequenceFlow id="ToCheck" sourceRef="Start" targetRef="Check"/>
<sequenceFlow id="ToOk" sourceRef="Check" targetRef="Ok"/>
<sequenceFlow id="Yes" sourceRef="Ok" targetRef="Activity_0x7f3k2"/>
<sequenceFlow id="No" sourceRef="Ok" targetRef="Loose"/>
<sequenceFlow id="Flow_1b2c3d4" sourceRef="Activity_0x7f3k2" targetRef="Sub"/>
<sequenceFlow id="ToDone" sourceRef="Sub" targetRef="Done"/>"#;

fn drawn(snippet: &str) -> Analysis {
    let mut draft = Draft::new(Arc::new(Model::parse(sample(snippet))));
    apply_fix(&mut draft, &[FixOp::Redraw]).unwrap();
    Analysis::new(draft.text(), Arc::default())
}

/// The cursor on an id, or with `A..B` a selection from one element to another.
fn place(analysis: &Analysis, ids: &str) -> TextRange {
    let range = |id| analysis.model().by_id(id).unwrap().range();
    ids.split_once("..").map_or_else(
        || TextRange::empty(range(ids).start() + TextSize::new(1)),
        |(from, to)| range(from).cover(range(to)),
    )
}

fn offered(ids: &str) -> (Analysis, Vec<Refactoring>) {
    let analysis = drawn(ORDER);
    let found = refactorings(&analysis, place(&analysis, ids));
    (analysis, found)
}

/// A line for each node, flow, lane entry and visible state of a shape.
fn facts(model: &Model) -> Vec<String> {
    let parts = [Kind::FlowNode, Kind::Lane, Kind::Participant, Kind::TextAnnotation]
        .into_iter()
        .flat_map(|kind| model.all(kind))
        .map(|element| {
            let lane = element.lane().map(|lane| format!(" in {}", lane.id().unwrap())).unwrap_or_default();
            let states = element
                .shape()
                .into_iter()
                .flat_map(|shape| shape.attributes())
                .filter(|it| matches!(it.local_name(), "isExpanded" | "fill"));
            let states: String = states.map(|it| format!(" {}={}", it.local_name(), it.as_str())).collect();
            format!("{} {}{lane}{states}", KindName::of(element), element.id().unwrap())
        });
    let flows = model.flows().map(|flow| {
        format!(
            "{} -> {}{}",
            flow.value("sourceRef").unwrap(),
            flow.value("targetRef").unwrap(),
            if flow.is_default() { " (default)" } else { "" }
        )
    });
    parts.chain(flows).collect()
}

fn applied(analysis: &Analysis, refactoring: &Refactoring) -> (Analysis, Option<String>) {
    let done = refactoring.apply(analysis).unwrap_or_else(|error| panic!("{}: {error}", refactoring.title));
    (Analysis::new(apply_edits(analysis.text(), &done.edits), Arc::default()), done.placeholder)
}

/// Shows what went and what came.
fn check(ids: &str, title: &str, expected: Expect) {
    let (analysis, found) = offered(ids);
    let (after, placeholder) = applied(&analysis, found.iter().find(|it| it.title == title).unwrap());
    let (old, new) = (facts(analysis.model()), facts(after.model()));
    let gone = old.iter().filter(|fact| !new.contains(fact)).map(|fact| format!("- {fact}\n"));
    let come = new.iter().filter(|fact| !old.contains(fact)).map(|fact| format!("+ {fact}\n"));
    expected.assert_eq(&gone.chain(come).chain(placeholder.map(|id| format!("cursor on {id}\n"))).collect::<String>());
}

#[test]
fn a_task_is_offered_a_few_things_best_first() {
    let titles = offered("Check").1.iter().filter(|it| it.is_prominent).map(|it| &it.title).join("\n");
    expect![[r#"
        Add a user task after this
        Add a service task after this
        Add a gateway with two branches after this
        Add a timer boundary event
        Add a message boundary event
        Change to a service task
        Change to a send task
        Move to lane "Store"
        Remove and bridge"#]]
    .assert_eq(&titles);
}

#[test]
fn adding() {
    check(
        "Check",
        "Add a service task after this",
        expect![[r#"
        - Check -> Ok
        + serviceTask Activity_NewTask in Sales
        + Check -> Activity_NewTask
        + Activity_NewTask -> Ok
        cursor on Activity_NewTask
    "#]],
    );
    check(
        "Yes",
        "Insert a timer event",
        expect![[r#"
        - Ok -> Activity_0x7f3k2
        + intermediateCatchEvent:timer Event_NewEvent in Sales
        + Ok -> Event_NewEvent
        + Event_NewEvent -> Activity_0x7f3k2
        cursor on Event_NewEvent
    "#]],
    );
    check(
        "Ok",
        "Add a branch",
        expect![[r#"
        + task Activity_NewTask in Sales
        + endEvent Event_Ended in Sales
        + Ok -> Activity_NewTask
        + Activity_NewTask -> Event_Ended
        cursor on Activity_NewTask
    "#]],
    );
    check(
        "Start",
        "Add a gateway with two branches after this",
        expect![[r#"
        - Start -> Check
        + exclusiveGateway Gateway_NewQuestion in Sales
        + task Activity_NewTask in Sales
        + exclusiveGateway Gateway_NewQuestion_join in Sales
        + Start -> Gateway_NewQuestion
        + Gateway_NewQuestion -> Activity_NewTask
        + Gateway_NewQuestion -> Gateway_NewQuestion_join (default)
        + Gateway_NewQuestion_join -> Check
        + Activity_NewTask -> Gateway_NewQuestion_join
        cursor on Gateway_NewQuestion
    "#]],
    );
    check(
        "Check",
        "Add a timer boundary event",
        expect![[r#"
        + boundaryEvent:timer Event_NewEvent in Sales
        + endEvent Event_Ended in Sales
        + Event_NewEvent -> Event_Ended
        cursor on Event_NewEvent
    "#]],
    );
    check(
        "Sub",
        "Add a start event",
        expect![[r#"
        + startEvent Event_NewEvent
        cursor on Event_NewEvent
    "#]],
    );
    check(
        "Loose",
        "Connect to \"Done\" (Done)",
        expect![[r#"
        + Loose -> Done
    "#]],
    );
}

#[test]
fn changing() {
    check(
        "Done",
        "Change to a terminate end event",
        expect![[r#"
        - endEvent Done in Sales
        + endEvent:terminate Done in Sales
    "#]],
    );
    check(
        "No",
        "Make this the default flow",
        expect![[r#"
        - Ok -> Loose
        + Ok -> Loose (default)
    "#]],
    );
    check(
        "Check",
        "Move to lane \"Store\"",
        expect![[r#"
        - userTask Check in Sales
        + userTask Check in Store
    "#]],
    );
    check(
        "Check",
        "Remove and bridge",
        expect![[r#"
        - userTask Check in Sales
        - Start -> Check
        - Check -> Ok
        + Start -> Ok
    "#]],
    );
    check(
        "Activity_0x7f3k2..Sub",
        "Wrap these 2 nodes in a sub-process",
        expect![[r#"
        - task Activity_0x7f3k2 in Sales
        - subProcess Sub in Sales isExpanded=true
        - Ok -> Activity_0x7f3k2
        - Sub -> Done
        + subProcess Activity_NewSubProcess in Sales isExpanded=true
        + startEvent Event_StartNewSubProcess
        + task Activity_0x7f3k2
        + subProcess Sub isExpanded=true
        + endEvent Event_EndNewSubProcess
        + Event_StartNewSubProcess -> Activity_0x7f3k2
        + Sub -> Event_EndNewSubProcess
        + Ok -> Activity_NewSubProcess
        + Activity_NewSubProcess -> Done
        cursor on Activity_NewSubProcess
    "#]],
    );
    check(
        "Activity_0x7f3k2",
        "Give it a readable id",
        expect![[r#"
        - task Activity_0x7f3k2 in Sales
        - Ok -> Activity_0x7f3k2
        - Activity_0x7f3k2 -> Sub
        + task Activity_PackGoods in Sales
        + Ok -> Activity_PackGoods
        + Activity_PackGoods -> Sub
    "#]],
    );
}

#[test]
fn a_condition_is_started_and_then_edited_with_the_cursor_in_it() {
    let (mut analysis, _) = offered("Yes");
    for title in ["Add a condition", "Edit the condition"] {
        let found = refactorings(&analysis, place(&analysis, "Yes"));
        let done = found.iter().find(|it| it.title == title).unwrap().apply(&analysis).unwrap();
        let text = apply_edits(analysis.text(), &done.edits).replace(">condition<", ">${ a &lt; b }<");
        analysis = Analysis::new(text, Arc::default());
        assert_eq!(&analysis.text()[done.field.unwrap().range(analysis.model()).unwrap()], "a &lt; b");
    }
}

#[test]
fn drawing() {
    check(
        "Sub",
        "Collapse",
        expect![[r#"
        - subProcess Sub in Sales isExpanded=true
        + subProcess Sub in Sales isExpanded=false
    "#]],
    );
    check(
        "Check",
        "Colour green",
        expect![[r#"
        - userTask Check in Sales
        + userTask Check in Sales fill=#c8e6c9
    "#]],
    );
}

#[test]
fn rerouting_and_arranging_mend_a_bent_line() {
    let straight = drawn(ORDER);
    let first = straight.model().by_id("ToCheck").unwrap().edge().unwrap().child(Kind::Waypoint).unwrap().range().end();
    let bent = Analysis::new(
        apply_edits(straight.text(), &[bpmn_syntax::TextEdit::insert(first, r#"<di:waypoint x="1" y="999"/>"#)]),
        Arc::default(),
    );
    for title in ["Reroute", "Lay out the diagram anew"] {
        let found = refactorings(&bent, place(&bent, "ToCheck"));
        assert!(
            !applied(&bent, found.iter().find(|it| it.title == title).unwrap()).0.text().contains("999"),
            "{title}"
        );
    }
}

#[test]
fn all_ids_of_a_file_become_readable_with_their_flows() {
    let (analysis, found) = offered("P");
    let (after, _) = applied(&analysis, found.iter().find(|it| it.action == Action::ReadableIds).unwrap());
    assert!(!after.text().contains("0x7f3k2") && !after.text().contains("1b2c3d4"), "{}", after.text());
}

#[test]
fn each_action_is_withheld_where_it_does_not_fit() {
    use Action::*;
    let unfit = [
        (Append, "Done"),
        (Append, "Ok"),
        (Insert, "Check"),
        (Branch, "Check"),
        (Split, "Ok"),
        (Boundary, "Ok"),
        (Part, "Yes"),
        (Connect, "Done"),
        (Retype, "Sub"),
        (Default, "ToOk"),
        (Condition, "ToOk"),
        (ReadableIds, "Check"),
        (Lane, "Inner"),
        (Wrap, "Check..Ok"),
        (Remove, "P"),
        (Fold, "Check"),
        (Reroute, "Check"),
        (Colour, "P"),
    ];
    for (action, ids) in unfit {
        let is_for_selection = |it: &Refactoring| action != Wrap || it.is_prominent;
        assert!(!offered(ids).1.iter().any(|it| it.action == action && is_for_selection(it)), "{action:?} at {ids}");
    }
    let empty = Analysis::new(sample("<process id='P'/>"), Arc::default());
    assert!(refactorings(&empty, place(&empty, "P")).iter().all(|it| it.action != Arrange));
    let broken = Analysis::new(sample(&ORDER.replace("Ordered\"", "Ordered")), Arc::default());
    assert!(refactorings(&broken, place(&broken, "Check")).is_empty());
}

#[test]
fn whatever_is_offered_applies_and_adds_no_schema_error_or_hard_defect() {
    for ids in ["P", "Sales", "Start", "Check", "Ok", "Sub", "Inner", "Done", "Loose", "Yes"] {
        let (analysis, found) = offered(ids);
        for refactoring in &found {
            let (after, _) = applied(&analysis, refactoring);
            let is_fault = |code: &str, severity| {
                (code.starts_with("schema/") || code.starts_with("layout/")) && severity < bpmn_lint::Severity::Info
            };
            let fault = after.findings().iter().find(|finding| is_fault(&finding.code, finding.severity));
            assert!(fault.is_none(), "{} at {ids}: {fault:?}", refactoring.title);
        }
    }
}

#[test]
fn a_shape_offers_what_its_element_does() {
    let (analysis, on_element) = offered("Check");
    let shape = analysis.model().by_id("Check").unwrap().shape().unwrap();
    let on_shape = refactorings(&analysis, TextRange::empty(shape.tag_range().start()));
    assert_eq!(on_shape.iter().map(|it| &it.title).collect_vec(), on_element.iter().map(|it| &it.title).collect_vec());
}

#[test]
fn the_manual_lists_every_action() {
    let rows: String =
        Action::ALL.iter().map(|action| format!("|`{}`|{}|\n", action.kind(), action.description())).collect();
    let path = concat!(env!("CARGO_MANIFEST_DIR"), "/../../docs/actions.md");
    let page = std::fs::read_to_string(path).unwrap();
    let (before, rest) = page.split_once("|kind|does|\n|-|-|\n").unwrap();
    let after = rest.split_once("\n\n").unwrap().1;
    expect_test::expect_file![path].assert_eq(&format!("{before}|kind|does|\n|-|-|\n{rows}\n{after}"));
}
