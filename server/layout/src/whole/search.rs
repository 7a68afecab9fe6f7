//! Looks for the plan whose rough routes cost least. It changes one choice at a time, and only choices that concern a
//! flow which meets something. The work is bounded by a count, so the result never depends on the machine.

use itertools::Itertools;
use rustc_hash::FxHashSet;

use super::PoolOrder;
use super::arrange::Arrangement;
use super::graph::Graph;
use super::plan::{ChainKey, Choice, Plan, swaps};
use super::rough_routes::{RoughRoutes, route_roughly};
use crate::{Drawing, EdgeId, Rect};

/// How many nodes and flows may be placed over all trials, so that a large model gets fewer trials.
const WORK: usize = 60_000;
const TRIALS: usize = 300;
/// How many steps the scenes of all trials may take. Only a tangle of lines gets there.
const SCENE_STEPS: usize = 4_000_000;
/// The cost of each pixel of the drawing's width and height.
const SIZE_COST: f64 = 0.5;
/// More pools than this stay in their order.
const MOST_POOLS_TO_REORDER: usize = 6;

#[derive(Debug, Clone, Copy, PartialEq, Eq, PartialOrd, Ord, Hash)]
enum Move {
    /// Takes the band at one place to another.
    Band(usize, usize),
    Toggle(Choice),
}

struct Trial {
    plan: Plan,
    cost: f64,
    /// The changes to the plan that might lower the cost.
    moves: Vec<Move>,
}

pub(super) fn best_plan(drawing: &mut Drawing, graph: &Graph, order: PoolOrder) -> Plan {
    let mut usual = Plan::usual(graph.bands);
    if order == PoolOrder::Free {
        shorten_messages(graph, &mut usual.order);
    }
    let mut steps = 0;
    let Some(mut best) = attempt(drawing, graph, usual.clone(), f64::MAX, &mut steps) else { return usual };
    let mut tried = FxHashSet::default();
    let mut improved = false;
    for _ in 0..TRIALS.min(WORK / (graph.nodes.len() + graph.content.edges.len() + 1)) {
        if steps > SCENE_STEPS {
            break;
        }
        // A move that failed may succeed on a changed plan, so all moves are tried again after a round that improved
        // it.
        if best.moves.iter().all(|change| tried.contains(change)) && std::mem::take(&mut improved) {
            tried.clear();
        }
        let Some(&change) = best.moves.iter().find(|&&change| tried.insert(change)) else { break };
        let mut plan = best.plan.clone();
        match change {
            Move::Toggle(choice) => plan.toggle(choice),
            Move::Band(..) if order == PoolOrder::Declared => continue,
            Move::Band(from, to) => {
                let band = plan.order.remove(from);
                plan.order.insert(to, band);
            }
        }
        if let Some(better) = attempt(drawing, graph, plan, best.cost - 1.0, &mut steps) {
            (best, improved) = (better, true);
        }
    }
    best.plan
}

/// Orders the pools so that the fewest message flows have to pass one, where that is worth the swaps.
fn shorten_messages(graph: &Graph, order: &mut [usize]) {
    let pools = graph.bands - 1;
    if !(3..=MOST_POOLS_TO_REORDER).contains(&pools) {
        return;
    }
    let traffic = graph
        .messages
        .iter()
        .map(|message| message.bands)
        .filter(|bands| bands.iter().all(|&band| band < pools))
        .counts();
    let cost = |places: &Vec<usize>| {
        let passed: usize =
            traffic.iter().map(|(&[a, b], count)| count * places[a].abs_diff(places[b]).saturating_sub(1)).sum();
        // A flow that passes a pool weighs more than one swap, and less than two.
        3 * passed + 2 * swaps(places)
    };
    let places = (0..pools).permutations(pools).min_by_key(cost).unwrap_or_default();
    places.into_iter().enumerate().for_each(|(band, place)| order[place] = band);
}

/// Judges a plan, and adds the work to `steps`. None if it costs more than `limit`, or is too tangled to judge.
fn attempt(drawing: &mut Drawing, graph: &Graph, plan: Plan, limit: f64, steps: &mut usize) -> Option<Trial> {
    let arrangement = Arrangement::new(drawing, graph, &plan);
    let size = Rect::around(arrangement.frames[..graph.bands].iter().map(|frame| frame.bounds))?;
    let fixed = SIZE_COST * (size.width + size.height) + plan.penalty();
    let routes = route_roughly(drawing, &arrangement, limit - fixed)?;
    *steps += routes.scene.steps();
    let cost = Some(fixed + routes.cost).filter(|&cost| cost <= limit && !routes.scene.sees_only_shapes())?;
    let moves = moves(drawing, &arrangement, &routes);
    Some(Trial { plan, cost, moves })
}

fn moves(drawing: &Drawing, arrangement: &Arrangement<'_>, routes: &RoughRoutes) -> Vec<Move> {
    let graph = arrangement.graph;
    let mut moves = Vec::new();
    if routes.is_clean {
        return moves;
    }
    let in_trouble = |edge: EdgeId| {
        let points = &drawing[edge].waypoints;
        points.is_empty() || routes.scene.forecast(drawing, edge, points, 0.0) > 0.0
    };
    for (index, link) in graph.links.iter().enumerate().filter(|(_, link)| in_trouble(link.edge)) {
        let chain = arrangement.chain_from_head[index].or(arrangement.chain_of[link.from]);
        moves.extend(chain_choices(arrangement, chain).map(Move::Toggle));
        moves.push(Move::Toggle(Choice::Mirror(graph.nodes[link.from].scope)));
        if !link.back && !arrangement.is_in_row(index) {
            moves.push(Move::Toggle(Choice::Postpone(index)));
        }
    }
    let pools = graph.bands - 1;
    for (index, message) in graph.messages.iter().enumerate().filter(|(_, message)| in_trouble(message.edge)) {
        for node in
            message.shapes.iter().filter_map(|shape| graph.node_of.get(shape)).flat_map(|&node| graph.holders(node))
        {
            moves.extend(chain_choices(arrangement, arrangement.chain_of[node]).map(Move::Toggle));
            moves.push(Move::Toggle(Choice::Mirror(graph.nodes[node].scope)));
            let postponed = graph.nodes[node].ins.iter().filter(|&&link| !graph.links[link].back).take(1);
            moves.extend(postponed.map(|&link| Move::Toggle(Choice::Postpone(link))));
        }
        if message.shapes.iter().all(|shape| graph.node_of.contains_key(shape)) {
            moves.push(Move::Toggle(Choice::Unalign(index)));
        }
        for from in message
            .bands
            .map(|band| arrangement.places[band])
            .into_iter()
            .filter(|&from| from < pools && pools <= MOST_POOLS_TO_REORDER)
        {
            // Swapping neighbours is one move, whichever of them makes it.
            moves.extend(
                (0..pools)
                    .filter(|&to| to != from)
                    .map(|to| if to + 1 == from { Move::Band(to, from) } else { Move::Band(from, to) }),
            );
        }
    }
    moves.into_iter().sorted_unstable().dedup().collect()
}

/// The choices about a chain, and the side of its parent.
fn chain_choices(arrangement: &Arrangement<'_>, chain: Option<usize>) -> impl Iterator<Item = Choice> + use<> {
    let graph = arrangement.graph;
    let branch =
        |chain: Option<usize>| chain.map(|chain| &arrangement.chains[chain]).filter(|chain| chain.parent.is_some());
    let mut choices = Vec::new();
    if let Some(chain) = branch(chain) {
        choices.extend([Choice::Flip(chain.key), Choice::Innermost(chain.key), Choice::Outermost(chain.key)]);
        choices.extend(branch(chain.parent).map(|parent| Choice::Flip(parent.key)));
        if let ChainKey::Link(index) = chain.key {
            let link = &graph.links[index];
            let could_continue_row = !link.back && link.event.is_none() && graph.nodes[link.from].outs.len() > 1;
            choices.extend(could_continue_row.then_some(Choice::Promote(index)));
        }
    }
    choices.into_iter()
}
