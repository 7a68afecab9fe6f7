//! Finds elements by a part of their id, name or settings, and by kind.

use bpmn_edit::EditError;
use bpmn_edit::op::KindName;
use bpmn_model::{Element, Kind, Model, Namespace};

use super::entry::Entry;
use super::settings::body;
use super::{View, readable};

/// How many characters are shown on either side of a match in a long value.
const CONTEXT: usize = 40;
/// The kinds that a reader thinks of as elements. What else is in them counts as their settings.
const LISTED: [Kind; 6] =
    [Kind::FlowElement, Kind::Artifact, Kind::Lane, Kind::Participant, Kind::MessageFlow, Kind::RootElement];
const FAMILIES: [(&str, Kind); 5] = [
    ("activity", Kind::Activity),
    ("event", Kind::Event),
    ("gateway", Kind::Gateway),
    ("node", Kind::FlowNode),
    ("flow", Kind::SequenceFlow),
];

enum Filter {
    /// As the ops name it.
    Named(KindName),
    /// With every kind that extends it.
    Family(Kind),
}

/// The elements of `kind` that hold `text`, whatever its case, in document order.
pub fn find(model: &Model, text: &str, kind: Option<&str>) -> Result<View, EditError> {
    let filter = kind.map(filter).transpose()?;
    let text = text.to_lowercase();
    let is_wanted = |element: &Element<'_>| match filter {
        Some(Filter::Named(kind)) => kind.matches(*element),
        Some(Filter::Family(kind)) => element.is(kind),
        None => is_listed(*element),
    };
    let found = readable(model)?.all(Kind::BaseElement).filter(is_wanted).filter_map(|element| {
        let mut entry = Entry::named(element).linked("in", element.scope());
        let is_named = element.id().into_iter().chain(element.label()).any(|it| it.to_lowercase().contains(&text));
        if !is_named && !text.is_empty() {
            let (key, value) = matching_setting(element, &text)?;
            entry.links.put("key", key);
            entry.links.put("value", value);
        }
        Some(entry)
    });
    let mut view = View::default();
    view.json.insert("matches".to_owned(), Vec::<()>::new().into());
    view.list("matches", found);
    Ok(view)
}

fn filter(name: &str) -> Result<Filter, EditError> {
    name.parse().map(Filter::Named).or_else(|error| {
        let tags =
            Kind::all().filter(|kind| kind.is(Kind::BaseElement) && !kind.is_abstract()).map(|kind| (kind.tag(), kind));
        let known = FAMILIES.into_iter().chain(tags).find(|(known, _)| known.eq_ignore_ascii_case(name));
        known.map(|(_, kind)| Filter::Family(kind)).ok_or(error)
    })
}

fn is_listed(element: Element<'_>) -> bool {
    !element.is_foreign() && !element.is(Kind::EventDefinition) && LISTED.into_iter().any(|kind| element.is(kind))
}

/// The first value in the element that holds `text`, and where it stands. References to other elements do not count.
fn matching_setting(element: Element<'_>, text: &str) -> Option<(String, String)> {
    let attribute = element.attributes().find_map(|attribute| {
        let name = attribute.name();
        let is_plain = attribute.namespace() == Namespace::None && element.namespace().is_standard();
        let is_reference = element.kind().attribute(name).is_some_and(|spec| spec.value_type.target().is_some());
        let counts = attribute.namespace() != Namespace::Xsi
            && (!is_plain || name == "calledElement" || name != "id" && !is_reference);
        let key = if is_listed(element) { name.to_owned() } else { format!("{}.{name}", element.xml().name()) };
        counts.then(|| Some((key, excerpt(attribute.as_str(), text)?))).flatten()
    });
    let is_reference = element.kind().text_type().is_some_and(|it| it.target().is_some());
    let content = || Some((element.xml().name().to_owned(), excerpt(body(element).filter(|_| !is_reference)?, text)?));
    let nested =
        || element.children().filter(|&child| !is_listed(child)).find_map(|child| matching_setting(child, text));
    attribute.or_else(content).or_else(nested)
}

fn excerpt(value: &str, text: &str) -> Option<String> {
    let lower = value.to_lowercase();
    let start = lower[..lower.find(text)?].chars().count().saturating_sub(CONTEXT);
    let mut rest = value.chars().skip(start);
    let shown: String = rest.by_ref().take(text.chars().count() + 2 * CONTEXT).collect();
    Some(format!("{}{shown}{}", if start > 0 { "…" } else { "" }, if rest.next().is_some() { "…" } else { "" }))
}
