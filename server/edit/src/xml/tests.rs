use std::sync::Arc;

use bpmn_model::{Element, Kind, Model, Namespace};
use bpmn_syntax::apply_edits;
use expect_test::{Expect, expect};

use super::{Name, NewElement, Place, Writer};
use crate::{Draft, ErrorCode, FixOp, apply_fix};

/// Changes `text`, where `BPMN` stands for that namespace's URI.
fn written(text: &str, change: impl FnOnce(&mut Writer<'_>)) -> String {
    let mut draft = Draft::new(Arc::new(Model::parse(text.replace("BPMN", Namespace::Bpmn.uri()))));
    let write = |writer: &mut Writer<'_>| {
        change(writer);
        Ok(())
    };
    draft.write(write).unwrap();
    assert_eq!(draft.model().document().errors(), []);
    assert_eq!(apply_edits(draft.original().text(), &draft.edits()), draft.text());
    draft.text().replace(Namespace::Bpmn.uri(), "BPMN")
}

fn check(text: &str, change: impl FnOnce(&mut Writer<'_>), expected: Expect) {
    expected.assert_eq(&written(text, change));
}

fn get<'m>(writer: &Writer<'m>, id: &str) -> Element<'m> {
    writer.model().by_id(id).unwrap()
}

#[test]
fn attributes_keep_their_quotes_and_lines() {
    check(
        "<process xmlns='BPMN'>\n  <task id='A' name='Old'/>\n  <task id='B'\n        default='F'/>\n</process>",
        |w| {
            w.set_attribute(get(w, "A"), "name", "It's <new>");
            w.set_attribute(get(w, "B"), "name", "B");
            w.set_attribute(get(w, "B"), Name::new(Namespace::Camunda, "async"), "true");
            w.remove_attribute(get(w, "B"), "default");
        },
        expect![[r#"
            <process xmlns='BPMN' xmlns:camunda='http://camunda.org/schema/1.0/bpmn'>
              <task id='A' name='It&apos;s &lt;new&gt;'/>
              <task id='B' name='B'
                    camunda:async='true'/>
            </process>"#]],
    );
}

#[test]
fn children_go_where_the_schema_wants_them() {
    check(
        "<b:process xmlns:b=\"BPMN\" id=\"P\">\n\t<b:task id=\"A\" /> <!-- on A -->\n\t<b:task id=\"B\">\n\t\t<b:outgoing>F</b:outgoing>\n\t</b:task>\n\t<b:group id=\"G\" />\n</b:process>",
        |w| {
            let incoming = || NewElement::new(Kind::Incoming).text("F");
            w.insert(get(w, "A"), incoming(), Place::Last);
            w.add_extension(get(w, "A"), NewElement::new(Kind::ZeebeUserTask));
            w.rename(get(w, "A"), Kind::UserTask);
            w.insert(get(w, "B"), incoming(), Place::Last);
            w.insert(get(w, "P"), NewElement::new(Kind::EndEvent), Place::After(get(w, "A")));
            let condition = NewElement::new(Kind::ConditionExpression).formal().text("a < b");
            w.insert(get(w, "P"), NewElement::new(Kind::SequenceFlow).child(condition), Place::After(get(w, "G")));
        },
        expect![[r#"
            <b:process xmlns:b="BPMN" xmlns:xsi="http://www.w3.org/2001/XMLSchema-instance" xmlns:zeebe="http://camunda.org/schema/zeebe/1.0" id="P">
            	<b:userTask id="A">
            		<b:extensionElements>
            			<zeebe:userTask />
            		</b:extensionElements>
            		<b:incoming>F</b:incoming>
            	</b:userTask> <!-- on A -->
            	<b:endEvent />
            	<b:task id="B">
            		<b:incoming>F</b:incoming>
            		<b:outgoing>F</b:outgoing>
            	</b:task>
            	<b:sequenceFlow>
            		<b:conditionExpression xsi:type="b:tFormalExpression">a &lt; b</b:conditionExpression>
            	</b:sequenceFlow>
            	<b:group id="G" />
            </b:process>"#]],
    );
}

#[test]
fn new_text_follows_line_ends_and_empty_tags() {
    let add = |w: &mut Writer<'_>| w.insert(get(w, "A"), NewElement::new(Kind::Documentation), Place::Last);
    assert_eq!(
        written("<process xmlns='BPMN'>\r\n <task id='A'></task>\r\n</process>", add),
        "<process xmlns='BPMN'>\r\n <task id='A'>\r\n  <documentation></documentation>\r\n </task>\r\n</process>"
    );
    assert_eq!(
        written("<process xmlns='BPMN'><task id='A'/></process>", add),
        "<process xmlns='BPMN'><task id='A'><documentation/></task></process>"
    );
}

#[test]
fn a_removed_element_takes_its_line_and_comments() {
    check(
        "<process xmlns='BPMN'>\n  <!-- Tasks -->\n\n  <!-- on A -->\n  <task id='A'/> <!-- too -->\n  <task id='B'>\n    <documentation id='D'/>\n  </task>\n</process>",
        |w| {
            w.set_attribute(get(w, "A"), "name", "dropped");
            assert!(w.remove(get(w, "A")));
            assert!(!w.remove(get(w, "D")));
        },
        expect![[r#"
            <process xmlns='BPMN'>
              <!-- Tasks -->
              <task id='B'/>
            </process>"#]],
    );
}

#[test]
fn a_moved_element_is_indented_anew_but_its_text_is_not() {
    check(
        "<process xmlns='BPMN'>\n  <!-- on A -->\n  <task id='A'>\n    <documentation>one\n  two</documentation>\n  </task>\n  <subProcess id='S'/>\n</process>",
        |w| w.relocate(get(w, "A"), get(w, "S"), Place::Last),
        expect![[r#"
            <process xmlns='BPMN'>
              <subProcess id='S'>
                <!-- on A -->
                <task id='A'>
                  <documentation>one
              two</documentation>
                </task>
              </subProcess>
            </process>"#]],
    );
}

#[test]
fn a_copy_from_another_file_brings_its_namespaces() {
    let other = Model::parse("<r xmlns:a='urn:a' xmlns:b='urn:b'><a:x b:y='1'><z/></a:x></r>");
    check(
        "<process xmlns='BPMN' xmlns:b='urn:taken' id='P'/>",
        |w| w.add_extension(get(w, "P"), NewElement::copy_of(other.elements().nth(1).unwrap())),
        expect![[r#"
            <process xmlns='BPMN' xmlns:b='urn:taken' xmlns:a='urn:a' id='P'>
              <extensionElements>
                <a:x xmlns='' xmlns:b='urn:b' b:y='1'><z/></a:x>
              </extensionElements>
            </process>"#]],
    );
}

#[test]
fn text_stays_in_its_cdata_section_where_it_can() {
    let text = "<script xmlns='BPMN' id='S'>\n  <![CDATA[a < b]]>\n</script>";
    assert_eq!(written(text, |w| w.set_text(get(w, "S"), "a > b")), text.replace("a < b", "a > b"));
    assert!(written(text, |w| w.set_text(get(w, "S"), "a[b[0]]>1")).contains("\n  a[b[0]]&gt;1\n"));
    let replace = |w: &mut Writer<'_>| w.replace_value(get(w, "S").text().trimmed_range(), "x & y");
    assert_eq!(written(text, replace), text.replace("a < b", "x & y"));
}

#[test]
fn sorting_trades_places() {
    let text = "<task xmlns='BPMN' id='A'><outgoing>1</outgoing> <x/> <incoming>2</incoming></task>";
    let sorted = "<task xmlns='BPMN' id='A'><incoming>2</incoming> <x/> <outgoing>1</outgoing></task>";
    assert_eq!(written(text, |w| w.sort_children(get(w, "A"))), sorted);
}

#[test]
fn a_character_that_xml_cannot_hold_is_refused() {
    let mut draft = Draft::new(Arc::new(Model::parse("<a id='A'/>")));
    let element = draft.model().root().unwrap().key();
    let bell = FixOp::SetAttribute { element, name: "name".into(), value: "bell\u{7}".into() };
    let refusal = apply_fix(&mut draft, &[bell]).unwrap_err();
    assert_eq!((refusal.code, draft.text()), (ErrorCode::Usage, "<a id='A'/>"));
}
