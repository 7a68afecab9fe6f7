//! How the elements that both versions have are drawn differently.

use bpmn_model::{Bounds, Edge, Element, Model};
use serde::Serialize;

use super::pairing::Pairing;
use super::properties::differ_in_style;

/// Tools round coordinates differently, and no one sees less than this.
const TOLERANCE: f64 = 0.51;

#[derive(Debug, Clone, PartialEq, Eq, Serialize)]
#[non_exhaustive]
pub struct LayoutChange {
    pub change: LayoutChangeKind,
    pub id: String,
}

/// Where several apply, it is the first.
#[derive(Debug, Clone, Copy, PartialEq, Eq, PartialOrd, Ord, Hash, Serialize)]
#[serde(rename_all = "lowercase")]
#[non_exhaustive]
pub enum LayoutChangeKind {
    /// It was in no diagram before.
    Drawn,
    /// It is in no diagram now.
    Hidden,
    Resized,
    Moved,
    Rerouted,
    /// It has another colour, marker or the like.
    Restyled,
    /// Its label has moved.
    Label,
}

pub(super) fn changes<'m>(pairing: &Pairing<'m>, new: &'m Model) -> Vec<LayoutChange> {
    let drawn = |element: Element<'m>| element.shape().map(Element::from).or_else(|| element.edge().map(Element::from));
    let change = |element: Element<'m>| {
        let change = match (drawn(pairing.old_of(element)?), drawn(element)) {
            (Some(old), Some(new)) => compare(pairing, old, new)?,
            (None, Some(_)) => LayoutChangeKind::Drawn,
            (Some(_), None) => LayoutChangeKind::Hidden,
            (None, None) => return None,
        };
        Some(LayoutChange { change, id: element.id()?.to_owned() })
    };
    new.elements().filter_map(change).collect()
}

fn compare<'m>(pairing: &Pairing<'m>, old: Element<'m>, new: Element<'m>) -> Option<LayoutChangeKind> {
    let differs = |numbers: fn(Element<'m>) -> Vec<f64>| {
        let (old, new) = (numbers(old), numbers(new));
        old.len() != new.len() || old.iter().zip(new).any(|(old, new)| (old - new).abs() > TOLERANCE)
    };
    let points = |di: Element<'m>| {
        di.cast::<Edge<'m>>().into_iter().flat_map(Edge::waypoints).flat_map(<[f64; 2]>::from).collect()
    };
    let tests = [
        (LayoutChangeKind::Resized, differs(|di| numbers(di.bounds(), |bounds| [bounds.width, bounds.height]))),
        (LayoutChangeKind::Moved, differs(|di| numbers(di.bounds(), |bounds| [bounds.x, bounds.y]))),
        (LayoutChangeKind::Rerouted, differs(points)),
        (LayoutChangeKind::Restyled, differ_in_style(pairing, old, new)),
        (
            LayoutChangeKind::Label,
            differs(|di| numbers(di.label_bounds(), |label| [label.x + label.width / 2.0, label.y])),
        ),
    ];
    tests.into_iter().find_map(|(change, applies)| applies.then_some(change))
}

fn numbers(bounds: Option<Bounds>, pick: fn(Bounds) -> [f64; 2]) -> Vec<f64> {
    bounds.into_iter().flat_map(pick).collect()
}
