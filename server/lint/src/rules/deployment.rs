//! What the rules of both engines share.

use std::hash::Hash;

use bpmn_edit::FixOp;
use bpmn_edit::xml::Name;
use bpmn_expr::timer::{self, Dialect, Form};
use bpmn_model::{Attribute, Element, FlowNode, Kind, Namespace, SequenceFlow, TextRange, Value};
use rustc_hash::FxHashMap;

use crate::Rule;
use crate::context::{Context, Report};

/// Each item whose key an earlier one has, as the earlier item and itself.
pub(super) fn clashes<K: Hash + Eq, T: Copy>(items: impl IntoIterator<Item = (K, T)>) -> Vec<(T, T)> {
    let mut seen = FxHashMap::default();
    let clash = |(key, item)| match seen.get(&key) {
        Some(&first) => Some((first, item)),
        None => seen.insert(key, item).and(None),
    };
    items.into_iter().filter_map(clash).collect()
}

/// The element in whose `extensionElements` this one stands.
pub(super) fn host_of(extension: Element<'_>) -> Option<Element<'_>> {
    extension.parent().filter(|parent| parent.is(Kind::ExtensionElements))?.parent()
}

/// The node, flow or root element that a part belongs to, which is what a message should name.
pub(super) fn owner(part: Element<'_>) -> Element<'_> {
    let is_owner = |element: &Element<'_>| {
        element.is(Kind::FlowElement) || (element.is(Kind::RootElement) && !element.is(Kind::EventDefinition))
    };
    std::iter::once(part).chain(part.ancestors()).find(is_owner).unwrap_or(part)
}

/// The attribute's value, unless it is absent or empty.
pub(super) fn filled<'m>(element: Element<'m>, name: &str) -> Option<&'m str> {
    element.value(name).filter(|value| !value.is_empty())
}

/// Where an attribute is written, or else the tag that lacks it.
pub(super) fn place(element: Element<'_>, name: &str) -> TextRange {
    element.attribute(name).map_or(element.tag_range(), |attribute| attribute.range())
}

/// Whether the node is the start of a process, and not of a sub-process.
pub(super) fn starts_process(node: FlowNode<'_>) -> bool {
    node.is(Kind::StartEvent) && node.parent().is_some_and(|parent| parent.is(Kind::Process))
}

pub(super) fn starts_event_sub_process(node: FlowNode<'_>) -> bool {
    node.is(Kind::StartEvent) && node.parent().is_some_and(Element::is_event_sub_process)
}

/// Whether `other` lies in the scope of the throw event, or in the one around its event sub-process.
pub(super) fn can_compensate(throw: FlowNode<'_>, other: Element<'_>) -> bool {
    let outer = throw.parent().filter(|scope| scope.is_event_sub_process()).and_then(Element::parent);
    other.parent() == throw.parent() || other.parent() == outer
}

/// `message`, `timer` and so on, for an event definition.
pub(super) fn trigger_word(definition: Element<'_>) -> &'static str {
    definition.kind().tag().trim_end_matches("EventDefinition")
}

pub(super) fn set(element: Element<'_>, name: impl Into<Name>, value: impl Into<String>) -> FixOp {
    FixOp::SetAttribute { element: element.key(), name: name.into(), value: value.into() }
}

pub(super) fn unset(element: Element<'_>, attribute: Attribute<'_>) -> FixOp {
    FixOp::RemoveAttribute { element: element.key(), name: attribute.into() }
}

/// Removes an element together with its shapes or edges.
pub(super) fn removal(element: Element<'_>) -> impl Iterator<Item = FixOp> {
    element.referrers_as("bpmnElement").chain([element]).map(|gone| FixOp::Remove(gone.key()))
}

/// Offers to make a flow the default, if its gateway has none yet.
pub(super) fn offer_default(report: &mut Report<'_>, flow: SequenceFlow<'_>, is_safe: bool) {
    if let (Some(gateway), Some(id)) = (flow.source().filter(|gateway| gateway.value("default").is_none()), flow.id()) {
        report.fix(format!("Make {} the default flow", flow.mention()), is_safe, [set(*gateway, "default", id)]);
    }
}

/// Reports a fault of an expression. `part` is the slice of the value that was parsed.
pub(super) fn report_inside<'c, 'm>(
    cx: &'c mut Context<'m>,
    rule: &'static Rule,
    (element, value): (Element<'m>, Value<'m>),
    part: &str,
    error: bpmn_expr::Error,
) -> &'c mut Report<'m> {
    let range = part.get(error.range).filter(|at| !at.is_empty()).map_or(value.range(), |at| value.range_of(at));
    cx.report(rule, element, error.message).at(if range.is_empty() { element.tag_range() } else { range })
}

/// What is wrong with the static text of a `timeDate`, `timeDuration` or `timeCycle`.
pub(super) fn timer_error(time: Element<'_>, dialect: Dialect) -> Option<bpmn_expr::Error> {
    let form = match time.kind() {
        Kind::TimeDate => Form::Date,
        Kind::TimeCycle => Form::Cycle,
        _ => Form::Duration,
    };
    timer::parse(time.text().trimmed(), form, dialect).err()
}

/// Reports all that is written for the other engine as one finding.
pub(super) fn report_other_engine(cx: &mut Context<'_>, rule: &'static Rule, other: Namespace, engine: &str) {
    const MOST_RELATED: usize = 20;
    let model = cx.model;
    if !model.declares(other) {
        return;
    }
    let mut places = model.all(Kind::Process).filter(|process| process.is_executable()).flat_map(|process| {
        std::iter::once(process).chain(process.descendants()).flat_map(move |element| {
            let is_own = element.namespace() == other && host_of(element).is_some();
            let attributes = element.attributes().filter(move |attribute| {
                attribute.namespace() == other && !attribute.local_name().starts_with("modelerTemplate")
            });
            let own = is_own.then(|| element.tag_range());
            own.into_iter().chain(attributes.map(|attribute| attribute.name_range())).map(move |range| (element, range))
        })
    });
    let Some((element, range)) = places.next() else { return };
    let message = format!("{engine} ignores `{}`, like all `{}:` content", &model.text()[range], other.prefix());
    let report = cx.report(rule, element, message).at(range);
    for (_, range) in places.take(MOST_RELATED) {
        report.related(range, "This is ignored too");
    }
}

/// Whether an engine rule's finding only repeats a `schema/` error: what seems to be missing from an element is most
/// likely its misspelled attribute or child, and of two elements with one id the second has lost its flows.
pub(crate) fn follows_from_schema_error(report: &Report<'_>) -> bool {
    let is_on_tag = |subject: &Element<'_>| report.range == subject.tag_range() && !subject.is_foreign();
    let Some(subject) = report.subject.filter(|subject| report.rule.engine().is_some() && is_on_tag(subject)) else {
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

/// Enough for any node; a process may have thousands.
const CHILDREN_SEARCHED: usize = 32;
