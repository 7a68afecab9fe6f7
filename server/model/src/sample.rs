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
