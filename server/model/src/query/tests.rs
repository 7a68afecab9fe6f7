use super::*;
use crate::{Typed, sample};

/// `content`, and a flow `AB` for each `A>B` of `flows`.
fn model(content: &str, flows: &str) -> Model {
    let ends = flows.split_whitespace().map(|flow| flow.split_once('>').unwrap());
    let flows: String =
        ends.map(|(a, b)| format!(r#"<sequenceFlow id="{a}{b}" sourceRef="{a}" targetRef="{b}"/>"#)).collect();
    Model::parse(sample(&format!("{content}{flows}")))
}

fn tasks(ids: &str) -> String {
    ids.chars().map(|id| format!(r#"<task id="{id}"/>"#)).collect()
}

fn get<'m, T: Typed<'m>>(model: &'m Model, id: &str) -> T {
    model.by_id(id).unwrap().cast().unwrap()
}

fn ids<'m>(elements: Vec<impl Into<Element<'m>>>) -> String {
    elements.into_iter().map(|element| element.into().id().unwrap()).collect()
}

#[test]
fn hosts_handlers_and_links_are_neighbours() {
    let events = r#"<boundaryEvent id="E" attachedToRef="B"><compensateEventDefinition/></boundaryEvent>
        <association id="X" sourceRef="E" targetRef="H"/>
        <intermediateThrowEvent id="T"><linkEventDefinition name="on"/></intermediateThrowEvent>
        <intermediateCatchEvent id="L"><linkEventDefinition name="on"/></intermediateCatchEvent>"#;
    let model = model(&(tasks("ABCH") + events), "A>B B>T L>C");
    let near = |id, depth| ids(around(&[get(&model, id)], depth, false));
    assert_eq!([near("B", 0), near("B", 1), near("B", 2)], ["B", "ABET", "ABHETL"]);
    assert_eq!([near("C", 2), near("H", 2), near("A", usize::MAX)], ["CTL", "BHE", "ABCHETL"]);
}

#[test]
fn inner_crosses_the_border_of_a_sub_process() {
    let inside = r#"<sequenceFlow sourceRef="X" targetRef="Y"/><sequenceFlow sourceRef="Y" targetRef="Z"/>"#;
    let model = model(&format!(r#"<task id="A"/><subProcess id="S">{}{inside}</subProcess>"#, tasks("XYZ")), "A>S");
    let near = |id, inner| ids(around(&[get(&model, id)], 2, inner));
    assert_eq!([near("A", false), near("A", true), near("X", false), near("X", true)], ["AS", "ASXZ", "XYZ", "ASXYZ"]);
}

#[test]
fn a_path_is_short_then_default_then_first() {
    let flows = "A>B A>C A>K B>E C>E K>F F>E E>A";
    let way = |first: &str, via: &[&str]| {
        let model = model(&format!("{first}{}", tasks("BCKEFZ")), flows);
        assert_eq!(path(get(&model, "A"), get(&model, "Z"), &[]), None);
        let via: Vec<_> = via.iter().map(|id| get(&model, id)).collect();
        ids(path(get(&model, "A"), get(&model, "E"), &via).unwrap().nodes)
    };
    assert_eq!(way(r#"<task id="A"/>"#, &[]), "ABE");
    assert_eq!(way(r#"<task id="A" default="AC"/>"#, &[]), "ACE");
    assert_eq!(way(r#"<task id="A" default="AK"/>"#, &[]), "ABE");
    assert_eq!(way(r#"<task id="A"/>"#, &["FE"]), "AKFE");
}

#[test]
fn a_branch_ends_where_another_way_joins_it() {
    let model = model(&tasks("SAGBCJER"), "S>A A>G G>B B>C C>J G>J J>E G>R R>A");
    let only = |id| ids(branch(get(&model, id)));
    assert_eq!([only("GB"), only("GJ"), only("GR"), only("SA")], ["BC", "", "R", "AGBCJER"]);
}

#[test]
fn data_and_annotations_are_tied_both_ways() {
    let model = model(
        r#"<task id="A"><property id="Q"/>
             <dataInputAssociation><sourceRef>O</sourceRef><targetRef>Q</targetRef></dataInputAssociation></task>
           <dataObjectReference id="O"/><textAnnotation id="N"/><association sourceRef="N" targetRef="A"/><task id="B"/>"#,
        "A>B",
    );
    assert_eq!(ids(attachments(model.by_id("A"))), "ON");
    assert_eq!(["O", "N", "AB", "P"].map(|id| ids(anchors(model.by_id(id).unwrap()))), ["A", "A", "AB", ""]);
}
