//! How the editor features word an element.

use bpmn_model::{Element, FlowNode, Kind};

/// `text` on one line, cut after `longest` characters.
pub(crate) fn one_line(text: &str, longest: usize) -> String {
    let words = text.split_whitespace().flat_map(|word| [" ", word]).skip(1);
    let mut characters = words.flat_map(str::chars);
    let mut line: String = characters.by_ref().take(longest).collect();
    if characters.next().is_some() {
        line.push('…');
    }
    line
}

/// Its label, else its id, else its kind.
pub(crate) fn display_name(element: Element<'_>) -> String {
    let label = element.label().or_else(|| element.is(Kind::Process).then(|| element.pool()?.name()).flatten());
    label.or(element.id()).map_or_else(|| kind_words(element), |name| one_line(name, 80))
}

/// Its kind, with an event's trigger: "timer boundary event".
pub(crate) fn kind_words(element: Element<'_>) -> String {
    if element.is_event_sub_process() {
        return "event sub-process".to_owned();
    }
    let (kind, node) = (element.kind().words(), element.cast::<FlowNode<'_>>());
    let Some((node, trigger)) = node.and_then(|node| Some((node, node.trigger()?))) else { return kind };
    let manner = if node.is_interrupting() { "" } else { "non-interrupting " };
    format!("{manner}{} {kind}", trigger.words().trim_end_matches(" event definition"))
}

/// "Check → Ship", for a flow or association.
pub(crate) fn route(line: Element<'_>) -> Option<String> {
    let (source, target) = line.ends();
    Some(format!("{} → {}", display_name(source?), display_name(target?)))
}

pub(crate) fn capitalised(mut text: String) -> String {
    if let Some(first) = text.get_mut(..1) {
        first.make_ascii_uppercase();
    }
    text
}
