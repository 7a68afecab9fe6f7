//! What the rules of the engines share.

pub(super) mod conditions;
pub(super) mod events;
pub(super) mod ignored;
pub(super) mod juel;
pub(super) mod names;
pub(super) mod starts;
pub(super) mod tasks;
pub(super) mod times;

use bpmn_model::{Element, FlowNode, SequenceFlow, TextRange, Value, marks};
use rustc_hash::FxHashSet;

use super::clashes;
use crate::context::{Context, Report};
use crate::{Level, Rule};

/// The attribute's value, unless it is absent or empty.
pub(super) fn filled<'m>(element: Element<'m>, name: &str) -> Option<&'m str> {
    element.value(name).filter(|value| !value.is_empty())
}

/// Databases count in UTF-16 units, as Java does.
pub(super) fn is_longer_than(text: &str, limit: usize) -> bool {
    text.len() > limit && text.encode_utf16().count() > limit
}

/// Reports a value that does not fit its column in the engine's database.
pub(super) fn check_length<'m>(
    cx: &mut Context<'m>,
    (rule, level): (&'static Rule, Level),
    element: Element<'m>,
    value: Option<Value<'m>>,
    longest: usize,
) {
    if let Some(value) = value.filter(|it| is_longer_than(it.trimmed(), longest) && !marks::is_juel(it.as_str())) {
        let outcome = if level == Level::Refused { "" } else { ", so an instance fails here" };
        let message = format!("{} can store only {longest} characters of this{outcome}", cx.engine().title);
        cx.report(rule, element, message).at(value.trimmed_range()).level(level);
    }
}

/// Where an attribute is written, or else the tag that lacks it.
pub(super) fn place(element: Element<'_>, name: &str) -> TextRange {
    element.attribute(name).map_or(element.tag_range(), |attribute| attribute.range())
}

/// `message`, `timer` and so on, for an event definition.
pub(super) fn trigger_word(definition: Element<'_>) -> &'static str {
    definition.kind().tag().trim_end_matches("EventDefinition")
}

/// A topic, job type or the like made from an element's name, such as `charge-card`.
pub(super) fn job_name(element: Element<'_>) -> String {
    let name = element.name().or(element.id()).unwrap_or_default().to_lowercase();
    let words: Vec<_> = name.split(|c: char| !c.is_alphanumeric()).filter(|word| !word.is_empty()).collect();
    if words.is_empty() { "work".to_owned() } else { words.join("-") }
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

/// A link event, its definition, and the name on that.
pub(super) type NamedLink<'m> = (FlowNode<'m>, Element<'m>, &'m str);

/// Checks that no two catches within one `reach` share a name, and that each throw has a catch in its own scope.
pub(super) fn check_link_pairs<'m>(
    cx: &mut Context<'m>,
    rule: &'static Rule,
    (catches, throws): (&[NamedLink<'m>], &[NamedLink<'m>]),
    reach: fn(Element<'m>) -> Option<Element<'m>>,
) {
    for (first, link) in clashes(catches.iter().map(|&(event, link, name)| ((reach(*event), name), link))) {
        cx.report(rule, link.owner(), format!("Two events catch the link {}", link.mention()))
            .at(place(link, "name"))
            .related(place(first, "name"), "The other is here");
    }
    let caught: FxHashSet<_> = catches.iter().map(|&(event, _, name)| (event.parent(), name)).collect();
    for &(event, link, _) in throws.iter().filter(|&&(event, _, name)| !caught.contains(&(event.parent(), name))) {
        cx.report(rule, event, format!("No event in this scope catches the link {}", link.mention()))
            .at(place(link, "name"));
    }
}

/// Reports a flow from an event-based gateway to something that it cannot wait for.
pub(super) fn report_unawaitable<'c, 'm>(
    cx: &'c mut Context<'m>,
    rule: &'static Rule,
    flow: SequenceFlow<'m>,
    target: FlowNode<'m>,
) -> &'c mut Report<'m> {
    let awaitable = "message, timer, signal and conditional catch events";
    let message = format!("An event-based gateway can wait only for {awaitable}, not for {}", target.described());
    cx.report(rule, flow, message).related(target.tag_range(), "The flow ends here")
}
