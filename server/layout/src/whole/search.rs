//! Looks for the plan whose sketch costs least, by changing one choice at a time around the flows
//! that are in trouble. The work is bounded by a count, so the result never depends on the machine.

use itertools::Itertools;
use rustc_hash::FxHashSet;

use super::PoolOrder;
use super::arrange::Arrangement;
use super::plan::{ChainKey, Choice, Plan, swaps};
use super::sheet::Sheet;
use super::sketch::{Sketch, sketch};
use crate::{Drawing, EdgeId, Rect};

/// How many nodes and flows may be placed over all trials, and the most trials.
const WORK: usize = 60_000;
const TRIALS: usize = 300;
/// How many steps the scenes of all trials may take. Only a tangle of lines gets there.
const SCENE_STEPS: usize = 4_000_000;
/// The cost of each pixel of the drawing's width and height.
const BULK: f64 = 0.5;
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
    /// The changes that might mend it.
    moves: Vec<Move>,
}

pub(super) fn best_plan(drawing: &mut Drawing, sheet: &Sheet, order: PoolOrder) -> Plan {
    let mut usual = Plan::usual(sheet.bands);
    if order == PoolOrder::Free {
        shorten_messages(sheet, &mut usual.order);
    }
    let mut steps = 0;
    let Some(mut best) = attempt(drawing, sheet, usual.clone(), f64::MAX, &mut steps) else { return usual };
    let mut tried = FxHashSet::default();
    let mut improved = false;
    for _ in 0..TRIALS.min(WORK / (sheet.nodes.len() + sheet.content.edges.len() + 1)) {
        if steps > SCENE_STEPS {
            break;
        }
        // Moves that failed get another chance once all others had theirs, if anything changed since.
        if best.moves.iter().all(|step| tried.contains(step)) && std::mem::take(&mut improved) {
            tried.clear();
        }
        let Some(&step) = best.moves.iter().find(|&&step| tried.insert(step)) else { break };
        let mut plan = best.plan.clone();
        match step {
            Move::Toggle(choice) => plan.toggle(choice),
            Move::Band(..) if order == PoolOrder::Declared => continue,
            Move::Band(from, to) => {
                let band = plan.order.remove(from);
                plan.order.insert(to, band);
            }
        }
        if let Some(better) = attempt(drawing, sheet, plan, best.cost - 1.0, &mut steps) {
            (best, improved) = (better, true);
        }
    }
    best.plan
}

/// Orders the pools so that the fewest message flows have to pass one, where that is worth the swaps.
fn shorten_messages(sheet: &Sheet, order: &mut [usize]) {
    let pools = sheet.bands - 1;
    if !(3..=MOST_POOLS_TO_REORDER).contains(&pools) {
        return;
    }
    let traffic = sheet
        .messages
        .iter()
        .map(|message| message.bands)
        .filter(|bands| bands.iter().all(|&band| band < pools))
        .counts();
    let cost = |places: &Vec<usize>| {
        let passed: usize =
            traffic.iter().map(|(&[a, b], count)| count * places[a].abs_diff(places[b]).saturating_sub(1)).sum();
        3 * passed + 2 * swaps(places)
    };
    let places = (0..pools).permutations(pools).min_by_key(cost).unwrap_or_default();
    places.into_iter().enumerate().for_each(|(band, place)| order[place] = band);
}

/// Judges a plan, and adds the work to `steps`. None if it costs more than `limit`, or is too tangled to judge.
fn attempt(drawing: &mut Drawing, sheet: &Sheet, plan: Plan, limit: f64, steps: &mut usize) -> Option<Trial> {
    let arrangement = Arrangement::new(drawing, sheet, &plan);
    let bulk = Rect::around(arrangement.frames[..sheet.bands].iter().map(|frame| frame.bounds))?;
    let fixed = BULK * (bulk.width + bulk.height) + plan.oddness();
    let sketch = sketch(drawing, &arrangement, limit - fixed)?;
    *steps += sketch.scene.steps();
    let cost = Some(fixed + sketch.cost).filter(|&cost| cost <= limit && !sketch.scene.sees_only_shapes())?;
    let moves = moves(drawing, &arrangement, &sketch);
    Some(Trial { plan, cost, moves })
}

fn moves(drawing: &Drawing, arrangement: &Arrangement<'_>, sketch: &Sketch) -> Vec<Move> {
    let sheet = arrangement.sheet;
    let mut moves = Vec::new();
    if sketch.is_clean {
        return moves;
    }
    let in_trouble = |edge: EdgeId| {
        let points = &drawing[edge].waypoints;
        points.is_empty() || sketch.scene.forecast(drawing, edge, points, 0.0) > 0.0
    };
    for (index, link) in sheet.links.iter().enumerate().filter(|(_, link)| in_trouble(link.edge)) {
        let chain = arrangement.headed[index].or(arrangement.chain_of[link.from]);
        moves.extend(chain_choices(arrangement, chain).map(Move::Toggle));
        moves.push(Move::Toggle(Choice::Mirror(sheet.nodes[link.from].scope)));
        let is_in_row =
            arrangement.headed[index].is_none() && arrangement.chain_of[link.from] == arrangement.chain_of[link.to];
        if !link.back && !is_in_row {
            moves.push(Move::Toggle(Choice::Postpone(index)));
        }
    }
    let pools = sheet.bands - 1;
    for (index, message) in sheet.messages.iter().enumerate().filter(|(_, message)| in_trouble(message.edge)) {
        for node in
            message.shapes.iter().filter_map(|shape| sheet.node_of.get(shape)).flat_map(|&node| sheet.holders(node))
        {
            moves.extend(chain_choices(arrangement, arrangement.chain_of[node]).map(Move::Toggle));
            moves.push(Move::Toggle(Choice::Mirror(sheet.nodes[node].scope)));
            let postponed = sheet.nodes[node].ins.iter().filter(|&&link| !sheet.links[link].back).take(1);
            moves.extend(postponed.map(|&link| Move::Toggle(Choice::Postpone(link))));
        }
        if message.shapes.iter().all(|shape| sheet.node_of.contains_key(shape)) {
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
    let sheet = arrangement.sheet;
    let branch =
        |chain: Option<usize>| chain.map(|chain| &arrangement.chains[chain]).filter(|chain| chain.parent.is_some());
    let mut choices = Vec::new();
    if let Some(chain) = branch(chain) {
        choices.extend([Choice::Flip(chain.key), Choice::Innermost(chain.key), Choice::Outermost(chain.key)]);
        choices.extend(branch(chain.parent).map(|parent| Choice::Flip(parent.key)));
        if let ChainKey::Link(index) = chain.key {
            let link = &sheet.links[index];
            let is_rival = !link.back && link.event.is_none() && sheet.nodes[link.from].outs.len() > 1;
            choices.extend(is_rival.then_some(Choice::Promote(index)));
        }
    }
    choices.into_iter()
}
