//! The order in which shapes are placed: each after its host, frame and predecessors, and the normal flow first.

use std::collections::{BTreeMap, BTreeSet};

use super::links::Links;
use crate::{Drawing, ShapeId, ShapeKind};

pub(super) fn of_placing(drawing: &Drawing, links: &Links, shapes: &BTreeSet<ShapeId>) -> Vec<ShapeId> {
    let rank = |id: ShapeId| match drawing[id].kind {
        ShapeKind::BoundaryEvent => (1, id),
        ShapeKind::EventSubProcess => (2, id),
        kind if kind.is_flow_node() => (0, id),
        _ => (3, id),
    };
    let holders = |id: ShapeId| drawing[id].host.into_iter().chain(drawing[id].parent);
    let sources = |id: ShapeId| links.incoming(drawing, id).map(|(_, source)| source);
    let (mut waiting, mut followers) = (BTreeMap::new(), BTreeMap::<_, Vec<_>>::new());
    for &id in shapes {
        let awaited: BTreeSet<_> =
            holders(id).chain(sources(id)).filter(|it| *it != id && shapes.contains(it)).collect();
        awaited.iter().for_each(|&earlier| followers.entry(earlier).or_default().push(id));
        waiting.insert(id, awaited.len());
    }
    let mut ready: BTreeSet<_> = waiting.iter().filter(|(_, count)| **count == 0).map(|(&id, _)| rank(id)).collect();
    let mut order = Vec::with_capacity(shapes.len());
    while !waiting.is_empty() {
        // The nodes of a loop all wait for each other, so the one at which the loop is entered goes first.
        let is_placed = |id: ShapeId| !waiting.contains_key(&id);
        let mut held = waiting.keys().copied().filter(|&id| holders(id).all(is_placed));
        let entry = || held.clone().find(|&id| sources(id).any(is_placed)).or_else(|| held.next());
        let next = ready.pop_first().map(|(_, id)| id).or_else(entry);
        let Some(next) = next.or_else(|| waiting.keys().next().copied()) else { break };
        waiting.remove(&next);
        order.push(next);
        for follower in followers.remove(&next).unwrap_or_default() {
            if let Some(count) = waiting.get_mut(&follower) {
                *count -= 1;
                ready.extend((*count == 0).then(|| rank(follower)));
            }
        }
    }
    order
}
