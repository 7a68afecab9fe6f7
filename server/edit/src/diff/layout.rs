//! How the elements that both versions have are drawn differently.

use std::cmp::Ordering;

use bpmn_model::{Bounds, Edge, Element, Kind, Model, Plane};
use itertools::Itertools;
use rustc_hash::FxHashMap;
use schemars::JsonSchema;
use serde::Serialize;

use super::comments::Silenced;
use super::pairing::Pairing;
use super::properties::differ_in_style;

/// Tools round coordinates differently, and no one sees less than this.
const TOLERANCE: f64 = 0.51;

#[derive(Debug, Clone, PartialEq, Eq, Serialize, JsonSchema)]
#[non_exhaustive]
pub struct LayoutChange {
    pub change: LayoutChangeKind,
    pub id: String,
}

/// Where several apply, it is the first.
#[derive(Debug, Clone, Copy, PartialEq, Eq, PartialOrd, Ord, Hash, Serialize, JsonSchema)]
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
    /// All that is drawn of this process, collaboration or sub-process has moved by one amount. Other entries are about
    /// what has changed besides.
    Shifted,
}

pub(super) fn changes<'m>(pairing: &Pairing<'m>, silenced: &[Silenced<'m>; 2], new: &'m Model) -> Vec<LayoutChange> {
    let shifts = new.planes().filter_map(|plane| Some((*plane, shift_of(pairing, plane)?))).collect();
    let comparison = Comparison { pairing, silenced, shifts };
    let change = |element: Element<'m>| {
        let [olds, news] = [pairing.old_of(element)?, element].map(|version| version.depictions().collect_vec());
        let change = match olds.len().cmp(&news.len()) {
            Ordering::Less => LayoutChangeKind::Drawn,
            Ordering::Greater => LayoutChangeKind::Hidden,
            Ordering::Equal => {
                let by_kind =
                    |depictions: Vec<Element<'m>>| depictions.into_iter().sorted_by_key(|di| di.is(Kind::Plane));
                by_kind(olds).zip(by_kind(news)).filter_map(|(old, new)| comparison.of(old, new)).min()?
            }
        };
        Some(LayoutChange { change, id: element.id()?.to_owned() })
    };
    new.elements().filter_map(change).collect()
}

/// How far the whole canvas has moved: by what most shapes have, if none has stayed where it was.
fn shift_of<'m>(pairing: &Pairing<'m>, plane: Plane<'m>) -> Option<[f64; 2]> {
    let shift = |shape: Element<'m>| {
        let (old, new) = (pairing.old_of(shape)?.bounds()?, shape.bounds()?);
        Some([new.x - old.x, new.y - old.y].map(|distance| distance.round() as i64))
    };
    let counts = plane.children().filter_map(shift).counts();
    let (shift, &count) = counts.iter().max_by_key(|&(_, count)| count)?;
    let is_whole = count > 1 && count * 2 > counts.values().sum() && !counts.contains_key(&[0, 0]);
    is_whole.then(|| shift.map(|distance| distance as f64))
}

struct Comparison<'a, 'm> {
    pairing: &'a Pairing<'m>,
    silenced: &'a [Silenced<'m>; 2],
    /// By the new version's planes.
    shifts: FxHashMap<Element<'m>, [f64; 2]>,
}

impl<'m> Comparison<'_, 'm> {
    /// Compares two shapes, edges or planes.
    fn of(&self, old: Element<'m>, new: Element<'m>) -> Option<LayoutChangeKind> {
        let shift = new.parent().and_then(|plane| self.shifts.get(&plane).copied()).unwrap_or_default();
        let differs = |shift: [f64; 2], numbers: fn(Element<'m>) -> Vec<f64>| {
            let (old, new) = (numbers(old), numbers(new));
            let expected = old.iter().zip(shift.iter().cycle()).map(|(old, shift)| old + shift);
            old.len() != new.len() || expected.zip(new).any(|(old, new)| (old - new).abs() > TOLERANCE)
        };
        let points = |di: Element<'m>| {
            di.cast::<Edge<'m>>().into_iter().flat_map(Edge::waypoints).flat_map(<[f64; 2]>::from).collect()
        };
        let is_restyled = |pair| differ_in_style(self.pairing, self.silenced, pair);
        let has_restyled_diagram = new.is(Kind::Plane) && is_restyled((old.parent(), new.parent()));
        let tests = [
            (LayoutChangeKind::Resized, differs([0.0; 2], |di| numbers(di.bounds(), |it| [it.width, it.height]))),
            (LayoutChangeKind::Moved, differs(shift, |di| numbers(di.bounds(), |it| [it.x, it.y]))),
            (LayoutChangeKind::Rerouted, differs(shift, points)),
            (LayoutChangeKind::Restyled, is_restyled((Some(old), Some(new))) || has_restyled_diagram),
            (
                LayoutChangeKind::Label,
                differs(shift, |di| numbers(di.label_bounds(), |it| [it.x + it.width / 2.0, it.y])),
            ),
            (LayoutChangeKind::Shifted, self.shifts.contains_key(&new)),
        ];
        tests.into_iter().find_map(|(change, applies)| applies.then_some(change))
    }
}

fn numbers(bounds: Option<Bounds>, pick: fn(Bounds) -> [f64; 2]) -> Vec<f64> {
    bounds.into_iter().flat_map(pick).collect()
}
