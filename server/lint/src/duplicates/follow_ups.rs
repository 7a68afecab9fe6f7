//! Findings that only follow from a more basic fault, which has a finding of its own.

use bpmn_model::{Attribute, Element, Kind, Namespace};
use bpmn_syntax::XmlElement;

use crate::context::Report;

/// Enough for any node; a process may have thousands.
const CHILDREN_SEARCHED: usize = 32;

pub(super) fn is_follow_up(report: &Report<'_>) -> bool {
    follows_from_syntax_error(report) || follows_from_schema_error(report)
}

/// What the parser made of a broken or unclosed element is a guess, and not worth a second finding.
fn follows_from_syntax_error(report: &Report<'_>) -> bool {
    let is_unclosed = |xml: XmlElement<'_>| !xml.is_self_closing() && xml.end_tag_range().is_none();
    report.subject.is_some_and(|subject| subject.xml().is_broken() || is_unclosed(subject.xml()))
}

/// Whether an engine rule's finding only repeats a `schema/` error: what seems to be missing from an element is most
/// likely its misspelled attribute or child, and of two elements with one id the second has lost its flows.
fn follows_from_schema_error(report: &Report<'_>) -> bool {
    let is_on_tag = |subject: &Element<'_>| report.range == subject.tag_range() && !subject.is_foreign();
    let Some(subject) = report.subject.filter(|subject| report.rule.required_engine().is_some() && is_on_tag(subject))
    else {
        return false;
    };
    let is_unknown = |attribute: Attribute<'_>| {
        attribute.namespace() == Namespace::None && subject.kind().attribute(attribute.name()).is_none()
    };
    // An expression takes more attributes once it has an `xsi:type`.
    (!subject.is(Kind::Expression) && subject.attributes().any(is_unknown))
        || subject.children().take(CHILDREN_SEARCHED).any(|child| child.kind() == Kind::Unknown || child.is_foreign())
        || subject.id().is_some_and(|id| subject.model().by_id(id) != Some(subject))
}
