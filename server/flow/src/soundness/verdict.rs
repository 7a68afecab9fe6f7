//! Decides a net: by reduction if that is enough, else by a search whose result is remembered.

use std::sync::{Arc, LazyLock, Mutex, PoisonError};

use itertools::Itertools;
use rustc_hash::FxHashMap;

use super::Flaw;
use super::blame::{Fault, blame};
use super::game::{Budget, Game};
use super::net::{Mode, Net};
use super::reduce::{Reduced, reduce};
use super::regions::Regions;
use super::search::search;

/// The bound of a search, in tokens moved and edges followed. It is not a time, so results are the same everywhere.
pub(super) const STEPS: usize = 1_000_000;
/// The bound for trying repairs, all together.
const REPAIR_STEPS: usize = 400_000;
const MOST_SUSPECTS: usize = 12;
const MOST_REPAIRS: usize = 3;
/// The nodes and edges of all the nets that are remembered.
const MEMORY_SIZE: usize = 200_000;

#[derive(Debug, Default)]
pub(super) struct Verdict {
    pub(super) faults: Vec<Fault>,
    /// Whether the search hit its bound before it found a fault.
    pub(super) is_undecided: bool,
}

/// A verdict depends on nothing but the net, so one memory serves every document.
static MEMORY: LazyLock<Mutex<Memory>> = LazyLock::new(Mutex::default);

#[derive(Default)]
struct Memory {
    verdicts: FxHashMap<Net, Arc<Verdict>>,
    size: usize,
}

/// None if reduction alone shows that the net is sound.
pub(super) fn decide(net: &Net, regions: &Regions) -> Option<Arc<Verdict>> {
    let reduced = reduce(net, regions);
    if reduced.is_trivial() {
        return None;
    }
    let memory = || MEMORY.lock().unwrap_or_else(PoisonError::into_inner);
    if let Some(known) = memory().verdicts.get(net) {
        return Some(Arc::clone(known));
    }
    let mut verdict = examine(&reduced, &Budget::new(STEPS));
    add_repairs(net, regions, &mut verdict.faults);
    let (verdict, mut memory) = (Arc::new(verdict), memory());
    if memory.size > MEMORY_SIZE {
        *memory = Memory::default();
    }
    memory.size += net.size();
    memory.verdicts.insert(net.clone(), Arc::clone(&verdict));
    Some(verdict)
}

fn examine(reduced: &Reduced, budget: &Budget) -> Verdict {
    let game = Game::new(&reduced.net, budget);
    let outcome = search(&game, &reduced.can_abort);
    let faults = outcome.failures.iter().map(|failure| blame(&game, reduced, failure));
    let faults = faults.unique_by(|fault| fault.node).collect_vec();
    Verdict { is_undecided: faults.is_empty() && !outcome.is_complete, faults }
}

/// Tries other types for the gateways of each run. Faults that one change mends together are one fault.
fn add_repairs(net: &Net, regions: &Regions, faults: &mut Vec<Fault>) {
    let budget = Budget::new(REPAIR_STEPS);
    let known = faults.iter().map(|fault| fault.node).collect_vec();
    let mut trials = FxHashMap::default();
    for fault in faults.iter_mut() {
        for node in suspects(net, fault) {
            let mends = |&mode: &Mode| {
                let left =
                    trials.entry((node, mode)).or_insert_with(|| faults_after(net, regions, node, mode, &budget));
                left.as_ref().is_some_and(|left| left.iter().all(|other| *other != fault.node && known.contains(other)))
            };
            fault.repairs.extend(other_types(net, node).find(mends).map(|mode| (node, mode)));
        }
        // An inclusive join mends nearly anything, and is rarely what was meant.
        fault.repairs.sort_by_key(|&(_, mode)| mode == Mode::Some);
        fault.repairs.truncate(MOST_REPAIRS);
        if let (Flaw::Livelock, Some(&(gateway, _))) = (fault.flaw, fault.repairs.first()) {
            fault.node = gateway;
        }
    }
    let repair = |fault: &Fault| fault.repairs.first().copied().ok_or(fault.node);
    let is_elsewhere = |fault: &Fault| fault.repairs.first().is_none_or(|&(node, _)| node != fault.node);
    *faults = std::mem::take(faults).into_iter().sorted_by_key(is_elsewhere).unique_by(repair).collect();
}

/// The gateways whose type may be the mistake, the likeliest first.
fn suspects(net: &Net, fault: &Fault) -> Vec<usize> {
    let looping = fault.edges.iter().filter(|_| fault.flaw == Flaw::Livelock).map(|&edge| net.edges[edge].from);
    let steps = fault.cause.iter().chain(fault.steps.iter().rev()).map(|step| step.node);
    let passed = fault.trail.iter().rev().map(|&edge| net.edges[edge].to);
    let nodes = [fault.node].into_iter().chain(looping).chain(steps).chain(passed);
    nodes.filter(|&node| net.nodes[node].can_retype).unique().take(MOST_SUSPECTS).collect()
}

/// An inclusive split would need conditions, so only a plain join may become inclusive.
fn other_types(net: &Net, node: usize) -> impl Iterator<Item = Mode> {
    let splits = net.edges.iter().filter(|edge| edge.from == node).nth(1).is_some();
    let modes = [Mode::One, Mode::All, Mode::Some].into_iter();
    modes.filter(move |&mode| mode != net.nodes[node].join && !(splits && mode == Mode::Some))
}

/// The nodes at fault once `node` has another type, unless that cannot be told.
fn faults_after(net: &Net, regions: &Regions, node: usize, mode: Mode, budget: &Budget) -> Option<Vec<usize>> {
    budget.spend(net.size());
    if budget.is_spent() {
        return None;
    }
    let mut changed = net.clone();
    (changed.nodes[node].join, changed.nodes[node].split) = (mode, mode);
    let verdict = examine(&reduce(&changed, regions), budget);
    (!verdict.is_undecided).then(|| verdict.faults.iter().map(|fault| fault.node).collect())
}
