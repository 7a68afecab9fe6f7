//! Finds Camunda 7's content in a model, quotes it, and takes it out.

use bpmn_edit::FixOp;
use bpmn_model::{Attribute, Element, Kind, Model, Namespace, TextRange};
use bpmn_syntax::{LeafKind, TextEdit, indentation, with_space_before};
use itertools::Itertools;

pub(crate) fn is_old(namespace: Namespace) -> bool {
    namespace.vocabulary() == Namespace::Camunda
}

pub(crate) fn is_unit(element: Element<'_>) -> bool {
    let is_near_root = element.ancestors().nth(1).is_none();
    !element.is_foreign() && !is_old(element.namespace()) && (element.is(Kind::FlowElement) || is_near_root)
}

/// What is converted in one go with `element`: the flow element or root element that it is or lies in.
pub fn unit_of(element: Element<'_>) -> Element<'_> {
    std::iter::once(element).chain(element.ancestors()).find(|&found| is_unit(found)).unwrap_or(element)
}

/// The id by which a report names `element`: that of its unit, or of the nearest element around that has one.
pub(crate) fn id_of(element: Element<'_>) -> Option<&str> {
    let unit = unit_of(element);
    std::iter::once(unit).chain(unit.ancestors()).filter(|found| found.parent().is_some()).find_map(Element::id)
}

/// A unit and all in it but other units and Camunda 7's elements, in document order.
pub(crate) fn parts(unit: Element<'_>) -> Vec<Element<'_>> {
    let (mut parts, mut waiting) = (Vec::new(), vec![unit]);
    while let Some(part) = waiting.pop() {
        parts.push(part);
        let first = waiting.len();
        waiting.extend(part.children().filter(|&child| !is_unit(child) && !is_old(child.namespace())));
        waiting[first..].reverse();
    }
    parts
}

pub(crate) fn attributes(part: Element<'_>) -> impl Iterator<Item = Attribute<'_>> {
    part.attributes().filter(|attribute| is_old(attribute.namespace()))
}

pub(crate) fn children(part: Element<'_>) -> impl Iterator<Item = Element<'_>> + Clone {
    part.children().filter(|child| is_old(child.namespace()))
}

/// The names of Camunda 7's attributes and outermost elements in a unit.
pub fn old_names(unit: Element<'_>) -> impl Iterator<Item = TextRange> {
    let names_in = |part| attributes(part).map(|it| it.name_range()).chain(children(part).map(Element::tag_range));
    parts(unit).into_iter().flat_map(names_in)
}

/// Whether a model has any of those. It costs nothing where their namespace is not declared.
pub fn has_old_names(model: &Model) -> bool {
    let is_declared = Namespace::KNOWN.into_iter().any(|namespace| is_old(namespace) && model.declares(namespace));
    is_declared && model.elements().any(|element| is_old(element.namespace()) || attributes(element).next().is_some())
}

/// An element as it is written, without its own indentation.
pub(crate) fn text_of(element: Element<'_>) -> String {
    let text = element.model().text();
    let indent = indentation(text, element.range().start()).unwrap_or_default();
    text[element.range()].lines().map(|line| line.strip_prefix(indent).unwrap_or(line)).join("\n")
}

pub(crate) fn attribute_text(attribute: Attribute<'_>) -> String {
    format!("{}=\"{}\"", attribute.name(), attribute.as_str())
}

/// Takes an element out. Unlike the writer's removal, it leaves the comments on it and in it.
pub(crate) fn removal(element: Element<'_>) -> FixOp {
    let model = element.model();
    let comments_in = |range| {
        let comments = model.document().leaves_in(range).iter().filter(|leaf| leaf.kind == LeafKind::Comment);
        comments.map(|leaf| &model.text()[leaf.range])
    };
    if element.parent().is_some_and(|parent| comments_in(parent.range()).next().is_none()) {
        return FixOp::Remove(element.key());
    }
    let range = with_space_before(model.text(), element.range());
    let space = &model.text()[TextRange::new(range.start(), element.range().start())];
    FixOp::Text(TextEdit::replace(range, comments_in(element.range()).flat_map(|comment| [space, comment]).join("")))
}

/// By range, since an element may have one name under the prefixes of several forks.
pub(crate) fn attribute_removal(model: &Model, attribute: TextRange) -> FixOp {
    FixOp::Text(TextEdit::delete(with_space_before(model.text(), attribute)))
}
