//! Short models for examples and tests.

use crate::{Kind, Namespace};

/// A whole file around `content`, with the usual prefixes declared and BPMN as the default namespace.
///
/// Examples and tests use it to show only what matters. Content that begins with a flow element, a lane set or an
/// artifact is put into the executable process `P`; a whole `definitions` is left as it is.
pub fn sample(content: &str) -> String {
    let first_tag = content.split('<').skip(1).find(|tag| tag.starts_with(char::is_alphabetic)).unwrap_or_default();
    let first_name = first_tag.split(|c: char| !c.is_alphanumeric() && c != ':').next().unwrap_or_default();
    if first_name.ends_with("definitions") {
        return content.to_owned();
    }
    let first = Kind::of(Namespace::Bpmn, first_name);
    let declarations: String = Namespace::KNOWN
        .iter()
        .filter(|known| content.contains(&format!("{}:", known.prefix())))
        .map(|known| format!(" xmlns:{}=\"{}\"", known.prefix(), known.uri()))
        .collect();
    let (process, rest) = content.split_at(content.find("<bpmndi:BPMNDiagram").unwrap_or(content.len()));
    let content = match [Kind::FlowElement, Kind::LaneSet, Kind::Artifact].iter().any(|&kind| first.is(kind)) {
        true => format!("<process id=\"P\" isExecutable=\"true\">\n{}\n</process>\n{rest}", process.trim_end()),
        false => content.to_owned(),
    };
    let bpmn = Namespace::Bpmn.uri();
    let content = content.trim_end();
    format!(
        "<definitions xmlns=\"{bpmn}\"{declarations} id=\"D\" targetNamespace=\"urn:sample\">\n{content}\n</definitions>\n"
    )
}

/// The sequence flows along a route such as `Start > Large [=total &gt; 5]> Review`, with ids such as `Start_Large`.
pub fn sample_flows(route: &str) -> String {
    let steps = Vec::from_iter(route.split('>').map(|step| step.trim().split_once(" [").unwrap_or((step.trim(), ""))));
    let flow = |&[(from, condition), (to, _)]: &[(&str, &str); 2]| {
        let condition =
            condition.strip_suffix(']').map(|text| format!("<conditionExpression>{text}</conditionExpression>"));
        let condition = condition.unwrap_or_default();
        format!(r#"<sequenceFlow id="{from}_{to}" sourceRef="{from}" targetRef="{to}">{condition}</sequenceFlow>"#)
    };
    steps.array_windows().map(flow).collect()
}

/// A diagram of the process or collaboration `plane`, to follow the content of a [`sample`].
///
/// The sketch has its parts between semicolons: a shape as `Id x y width height`, and an edge as `Id > x y x y …`.
/// Further words with a `=` are attributes, and `@ x y width height` at the end places the label.
pub fn sample_diagram(plane: &str, sketch: &str) -> String {
    let depictions: String = sketch.split(';').filter_map(depiction).collect();
    format!(
        r#"<bpmndi:BPMNDiagram><bpmndi:BPMNPlane bpmnElement="{plane}">{depictions}</bpmndi:BPMNPlane></bpmndi:BPMNDiagram>"#
    )
}

fn depiction(part: &str) -> Option<String> {
    let (part, label) = part.split_once('@').unwrap_or((part, ""));
    let (attributes, words): (Vec<_>, Vec<_>) = part.split_whitespace().partition(|word| word.contains('='));
    let waypoint = |[x, y]: &[&str; 2]| format!(r#"<di:waypoint x="{x}" y="{y}"/>"#);
    let (id, tag, place) = match &words[..] {
        [id, ">", numbers @ ..] => (id, "BPMNEdge", numbers.as_chunks().0.iter().map(waypoint).collect()),
        [id, numbers @ ..] => (id, "BPMNShape", bounds(numbers)?),
        [] => return None,
    };
    let label = bounds(&Vec::from_iter(label.split_whitespace()));
    let label = label.map(|bounds| format!("<bpmndi:BPMNLabel>{bounds}</bpmndi:BPMNLabel>")).unwrap_or_default();
    let attributes: String = attributes.iter().flat_map(|attribute| [" ", attribute]).collect();
    Some(format!(r#"<bpmndi:{tag} bpmnElement="{id}"{attributes}>{place}{label}</bpmndi:{tag}>"#))
}

fn bounds(numbers: &[&str]) -> Option<String> {
    let [x, y, width, height] = numbers else { return None };
    Some(format!(r#"<dc:Bounds x="{x}" y="{y}" width="{width}" height="{height}"/>"#))
}
