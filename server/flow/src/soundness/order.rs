//! Partial-order reduction. Tokens in parallel branches can move in any order, and mostly the order makes no
//! difference. Then the search moves just one of them.

use rustc_hash::FxHashSet;

use super::game::{Game, Place};
use super::net::{FIXED_NODES, Mode};

/// One of the `enabled` nodes that can move before all others without hiding a fault.
pub(super) fn independent(game: &Game<'_>, tokens: &[Place], enabled: &[usize]) -> Option<usize> {
    match enabled {
        [only] => Some(*only),
        _ => enabled.iter().copied().find(|&node| !game.budget.is_spent() && is_left_alone(game, tokens, node)),
    }
}

/// Whether, while `node` stands still, the other tokens can neither reach it nor tell that it has not moved.
/// It overestimates where they can go: every choice is taken at once.
fn is_left_alone(game: &Game<'_>, tokens: &[Place], node: usize) -> bool {
    let others = tokens.iter().copied().filter(|&place| game.node_of_place[place] != node);
    if game.is_inclusive_join(node) {
        // Any token on its way here changes what the join takes, or whether it waits.
        let is_coming = |place| game.places(node).any(|own| game.feeds(game.node_of_place[place], own));
        if others.clone().any(is_coming) {
            return false;
        }
    }
    let mut pending: Vec<_> = others.collect();
    let mut reached: FxHashSet<_> = pending.iter().copied().collect();
    let mut moved = FxHashSet::default();
    while let Some(place) = pending.pop() {
        let holder = game.node_of_place[place];
        game.budget.spend(1);
        if holder == node || game.feeds(node, place) {
            return false;
        }
        let waits = match game.net.nodes[holder].join {
            Mode::One => holder < FIXED_NODES,
            Mode::All => !game.places(holder).all(|place| reached.contains(&place)),
            Mode::Some => game.places(holder).any(|place| game.feeds(node, place)),
        };
        if !waits && moved.insert(holder) {
            let next = game.outgoing[holder].iter().map(|&edge| game.place_of_edge[edge]);
            pending.extend(next.filter(|&place| reached.insert(place)));
        }
    }
    true
}
