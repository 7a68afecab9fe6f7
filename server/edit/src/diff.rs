//! What changed between two versions of a model, whatever their formatting and prefixes.

pub(crate) mod comments;
pub(crate) mod content;
mod layout;
pub(crate) mod order;
pub(crate) mod pairing;
mod properties;
mod text;

#[cfg(test)]
mod tests;

use bpmn_model::{Element, Model};
use schemars::JsonSchema;
use serde::Serialize;

use crate::{EditError, ErrorCode};
use comments::Silenced;
use content::is_unit;
pub use layout::{LayoutChange, LayoutChangeKind};
use pairing::Pairing;

#[derive(Debug, Clone, Default, PartialEq, Serialize, JsonSchema)]
#[non_exhaustive]
pub struct Diff {
    /// What was removed, in the order of the old file; then the rest, in that of the new one.
    pub changes: Vec<Change>,
    /// How the elements of both versions are drawn differently.
    pub layout: Vec<LayoutChange>,
}

#[derive(Debug, Clone, PartialEq, Serialize, JsonSchema)]
#[serde(rename_all = "camelCase")]
#[non_exhaustive]
pub struct Change {
    pub change: ChangeKind,
    /// The element's tag, without a prefix.
    pub kind: String,
    pub id: Option<String>,
    /// Its id in the old version, if that was another.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub old_id: Option<String>,
    pub name: Option<String>,
    /// All of them for an element that was added or removed, else those that differ.
    pub properties: Vec<Property>,
    /// The element in words, for people.
    #[serde(skip)]
    title: String,
}

#[derive(Debug, Clone, Copy, PartialEq, Eq, PartialOrd, Ord, Serialize, JsonSchema)]
#[serde(rename_all = "lowercase")]
pub enum ChangeKind {
    Added,
    Removed,
    Changed,
    /// A flow has another end, or a boundary event another host. It may have changed in other ways too.
    Reconnected,
}

/// A value on one side or both. It is empty for a part that is just there, such as a `terminateEventDefinition`.
#[derive(Debug, Clone, PartialEq, Eq, Serialize, JsonSchema)]
#[non_exhaustive]
pub struct Property {
    /// Such as `name`, `conditionExpression` or `zeebe:ioMapping/input[total]/source`.
    pub path: String,
    pub old: Option<String>,
    pub new: Option<String>,
}

/// Compares two models. An empty text counts as a model without elements.
pub fn diff(old: &Model, new: &Model) -> Diff {
    let pairing = Pairing::of(old, new);
    let removed = old.elements().filter(|&element| is_unit(element) && pairing.new_of(element).is_none());
    let others = new.elements().filter(|&element| is_unit(element));
    let pairs = removed.map(|old| (Some(old), None)).chain(others.map(|new| (pairing.old_of(new), Some(new))));
    let silenced = [old, new].map(Silenced::of);
    let units = pairs.filter_map(|pair| change(pair, properties::differing(&pairing, &silenced, pair)));
    let planes = new.planes().filter_map(|plane| {
        let old = pairing.old_of(*plane)?;
        change((Some(old), Some(*plane)), properties::of_plane(&pairing, old, *plane))
    });
    Diff { changes: units.chain(planes).collect(), layout: layout::changes(&pairing, &silenced, new) }
}

/// Refuses a version that is neither empty nor well-formed BPMN, since what was read of it is a guess.
pub fn ensure_comparable(name: &str, model: &Model) -> Result<(), EditError> {
    EditError::unless_within_limits(model)
        .map_err(|error| EditError::new(error.code, format!("{name} cannot be read. {error}")))?;
    let problem = match model.document().errors() {
        _ if model.text().trim().is_empty() => return Ok(()),
        [_, ..] => "is not well-formed XML",
        [] if model.definitions().is_none() => "is not BPMN",
        [] => return Ok(()),
    };
    Err(EditError::new(ErrorCode::Syntax, format!("{name} {problem}")))
}

fn change((old, new): properties::Pair<'_>, properties: Vec<Property>) -> Option<Change> {
    let element = new.or(old)?;
    let is_end = |property: &Property| ["sourceRef", "targetRef", "attachedToRef"].contains(&&*property.path);
    let change = match (old, new) {
        (None, _) => ChangeKind::Added,
        (_, None) => ChangeKind::Removed,
        _ if properties.is_empty() => return None,
        _ if properties.iter().any(is_end) => ChangeKind::Reconnected,
        _ => ChangeKind::Changed,
    };
    Some(Change {
        change,
        kind: element.xml().local_name().to_owned(),
        id: element.id().map(str::to_owned),
        old_id: old.and_then(Element::id).filter(|&id| Some(id) != element.id()).map(str::to_owned),
        name: element.label().map(str::to_owned),
        properties,
        title: text::title(element),
    })
}
