use bpmn_model::{Model, sample};
use bpmn_syntax::LineIndex;
use expect_test::{Expect, expect};

use super::*;
use crate::marked::{Project, changed_lines, marked, with_cursor};

const ORDER: &str = r#"<task id="Pay"><outgoing>F</outgoing></task>
    <boundaryEvent id="Late" attachedToRef="Pay"/>
    <sequenceFlow id="F" sourceRef="Pay" targetRef="End"/>
    <endEvent id="End"/>
    <bpmndi:BPMNDiagram><bpmndi:BPMNPlane bpmnElement="P">
    <bpmndi:BPMNShape id="Pay_di" bpmnElement="Pay"><dc:Bounds x="0"/></bpmndi:BPMNShape>
    <bpmndi:BPMNEdge id="Line" bpmnElement="F" sourceElement="Pay_di"/>
    </bpmndi:BPMNPlane></bpmndi:BPMNDiagram>"#;

/// [`ORDER`], with the cursor where `place` has it.
fn order(place: &str) -> String {
    ORDER.replacen(&place.replace("$0", ""), place, 1)
}

fn landing(content: &str) -> String {
    let (model, offset) = with_cursor(content);
    let targets = definition(&model, offset).map(|(_, targets)| targets).unwrap_or_default();
    targets.iter().map(|target| &model.text()[target.focus]).collect::<Vec<_>>().join(" ")
}

fn check_rename(new_id: &str, content: &str, expected: Expect) {
    let (model, offset) = with_cursor(content);
    let edits = rename(&model, offset, new_id);
    expected.assert_eq(&edits.map_or_else(|error| error.to_string(), |edits| changed_lines(model.text(), &edits)));
}

#[test]
fn a_reference_leads_to_its_element_from_either_end() {
    assert_eq!(landing(&order(r#"targetRef="$0End""#)), "End");
    assert_eq!(landing(&order("<outgoing>F$0<")), "F");
    assert_eq!(landing(&order("target$0Ref")), "");
    assert_eq!(landing(r#"<task id="A"/><!-- <incoming>$0A</incoming> -->"#), "");
}

#[test]
fn a_half_typed_reference_leads_there_too() {
    assert_eq!(landing("<task id=\"A\"/>\n<sequenceFlow sourceRef=\"A$0\n<task id=\"B\"/>"), "A");
}

#[test]
fn an_id_leads_to_its_drawing_and_back() {
    assert_eq!(landing(&order(r#"id="P$0ay""#)), "Pay_di");
    assert_eq!(landing(&order(r#"id="Li$0ne""#)), "F");
    assert_eq!(landing(&order(r#"id="E$0nd""#)), "End");
    for (place, expected) in [("<out$0going>", "Pay_di"), ("<dc:Bou$0nds", "Pay")] {
        let (model, offset) = with_cursor(&order(place));
        assert_eq!(&model.text()[counterparts(&model, offset)[0].focus], expected);
    }
}

#[test]
fn a_link_event_leads_to_its_other_half() {
    let content = r#"<intermediateThrowEvent id="Go"><linkEventDefinition name="a$0"/></intermediateThrowEvent>
        <intermediateCatchEvent id="Here"><linkEventDefinition name="a"/></intermediateCatchEvent>
        <intermediateCatchEvent id="Other"><linkEventDefinition name="b"/></intermediateCatchEvent>"#;
    assert_eq!(landing(content), "Here");
}

#[test]
fn a_variable_leads_to_where_it_is_set() {
    let project = Project::new(
        r#"<scriptTask camunda:resultVariable="sum"/>
<userTask camunda:priority="${s$0um}"/>"#,
        &[],
    );
    let (_, targets) = variable_definition(&project.analysis, project.offset).unwrap();
    assert_eq!(marked(project.analysis.text(), [targets[0].focus]), "<scriptTask camunda:resultVariable=\"«sum»\"/>\n");
}

#[test]
fn occurrences_include_the_diagram() {
    let (model, offset) = with_cursor(&order(r#"sourceRef="P$0ay""#));
    expect![[r#"
        <task id="«Pay»"><outgoing>F</outgoing></task>
        <boundaryEvent id="Late" attachedToRef="«Pay»"/>
        <sequenceFlow id="F" sourceRef="«Pay»" targetRef="End"/>
        <bpmndi:BPMNShape id="Pay_di" bpmnElement="«Pay»"><dc:Bounds x="0"/></bpmndi:BPMNShape>
    "#]]
    .assert_eq(&marked(model.text(), occurrences(&model, offset).iter().map(|found| found.range)));
}

#[test]
fn rename_follows_references_and_the_id_of_the_shape() {
    check_rename(
        "Bill",
        &order(r#"id="P$0ay""#),
        expect![[r#"
        <task id="Bill"><outgoing>F</outgoing></task>
        <boundaryEvent id="Late" attachedToRef="Bill"/>
        <sequenceFlow id="F" sourceRef="Bill" targetRef="End"/>
        <bpmndi:BPMNShape id="Bill_di" bpmnElement="Bill"><dc:Bounds x="0"/></bpmndi:BPMNShape>
        <bpmndi:BPMNEdge id="Line" bpmnElement="F" sourceElement="Bill_di"/>
    "#]],
    );
    check_rename(
        "Overdue",
        &order(r#"id="La$0te""#),
        expect![[r#"
        <boundaryEvent id="Overdue" attachedToRef="Pay"/>
    "#]],
    );
}

#[test]
fn rename_follows_vendor_references_but_not_words() {
    let content = r##"<task id="st$0art" xmlns:v="urn:v" xmlns:own="urn:sample" camunda:topic="start"><extensionElements>
        <camunda:executionListener event="start"/>
        <v:cost elementRef="own:start" phase="start"/>
        <v:node><![CDATA[start]]></v:node>
        <v:see href="#start"/>
        <v:see href="other.bpmn#start"/>
        </extensionElements></task>
        <association sourceRef="own:start" targetRef="P"/>"##;
    check_rename(
        "Begin",
        content,
        expect![[r##"
        <task id="Begin" xmlns:v="urn:v" xmlns:own="urn:sample" camunda:topic="start"><extensionElements>
        <v:cost elementRef="own:Begin" phase="start"/>
        <v:node><![CDATA[Begin]]></v:node>
        <v:see href="#Begin"/>
        <association sourceRef="own:Begin" targetRef="P"/>
    "##]],
    );
    let ad_hoc = r#"<adHocSubProcess id="S"><extensionElements>
        <zeebe:adHoc activeElementsCollection="=[&quot;A&quot;, &quot;P&quot;]"/>
        </extensionElements><task id="A$0"/></adHocSubProcess>"#;
    check_rename(
        "B",
        ad_hoc,
        expect![[r#"
        <zeebe:adHoc activeElementsCollection="=[&quot;B&quot;, &quot;P&quot;]"/>
        </extensionElements><task id="B"/></adHocSubProcess>
    "#]],
    );
}

#[test]
fn rename_says_why_it_refuses() {
    check_rename("End", &order(r#"id="P$0ay""#), expect!["`End` is already the id of end event `End`"]);
    check_rename(
        "1 st",
        &order(r#"id="P$0ay""#),
        expect!["`1 st` is not an id: begin with a letter or `_`, and go on with letters, digits, `_`, `-` or `.`"],
    );
    check_rename("A", &order("<ta$0sk"), expect!["Only an id, or a reference to one, can be renamed"]);
}

#[test]
fn renaming_the_second_of_two_namesakes_leaves_the_references() {
    let content = "<task id=\"A\"/>\n<userTask id=\"A$0\"/>\n<sequenceFlow sourceRef=\"A\"/>";
    check_rename(
        "B",
        content,
        expect![[r#"
        <userTask id="B"/>
    "#]],
    );
}

#[test]
fn the_outline_nests_pools_lanes_and_sub_processes() {
    fn print(entries: &[OutlineEntry], indent: &str) -> String {
        let line = |entry: &OutlineEntry| {
            format!("{indent}{} ({})\n{}", entry.name, entry.detail, print(&entry.children, &format!("{indent}  ")))
        };
        entries.iter().map(line).collect()
    }
    let model = Model::parse(sample(
        r#"<collaboration id="C"><participant id="Shop" name="Shop" processRef="P"/><participant id="Bank"/></collaboration>
        <process id="P">
          <laneSet><lane id="Office"><flowNodeRef>S</flowNodeRef>
            <childLaneSet><lane id="Sales"><flowNodeRef>S</flowNodeRef></lane></childLaneSet></lane></laneSet>
          <startEvent id="Daily"><timerEventDefinition/></startEvent>
          <subProcess id="S" name="Take&#10;order"><userTask id="T" name="Call back"/></subProcess>
          <sequenceFlow id="F" sourceRef="Daily" targetRef="S"/>
        </process>
        <message id="M" name="Paid"/>"#,
    ));
    expect![[r#"
        Bank (pool)
        Shop (pool)
          Office (lane)
            Sales (lane)
              Take order (sub-process)
                Call back (user task)
          Daily (timer start event)
        Paid (message)
    "#]]
    .assert_eq(&print(&outline(&model), ""));
}

#[test]
fn folds_keep_end_tags_visible_and_drop_the_deepest_first() {
    let model = Model::parse("<a>\n<!-- one\ntwo -->\n<b>\n<c/>\n</b>\n<d>\n</d>\n</a>");
    let spans = |limit| {
        let folds = folds(&model, &LineIndex::new(model.text()), limit);
        folds.iter().map(|fold| (fold.first_line, fold.last_line)).collect::<Vec<_>>()
    };
    assert_eq!(spans(usize::MAX), [(0, 7), (1, 2), (3, 4)]);
    assert_eq!(spans(2), [(0, 7), (1, 2)]);
}

#[test]
fn a_selection_widens_step_by_step() {
    let model = Model::parse(r#"<a> <b n="Pay now"><c/></b><d/> </a>"#);
    let ranges = selection_ranges(&model, &[11.into()]).remove(0);
    expect![[r#"
        Pay
        Pay now
        n="Pay now"
        <b n="Pay now">
        <b n="Pay now"><c/></b>
        <b n="Pay now"><c/></b><d/>
        <a> <b n="Pay now"><c/></b><d/> </a>
    "#]]
    .assert_eq(&ranges.iter().map(|&range| format!("{}\n", &model.text()[range])).collect::<String>());
}

#[test]
fn tags_are_linked_only_while_they_agree() {
    let pair = |content| {
        let (model, offset) = with_cursor(content);
        marked(model.text(), tag_pair(&model, offset).into_iter().flatten())
    };
    assert_eq!(pair("<task></task$0 >"), "<«task»></«task» >\n");
    assert_eq!(pair("<task $0></task>"), "");
    assert_eq!(pair("<task>$0</task>"), "");
    assert_eq!(pair("<task/><ta$0sks></task>"), "");
}
