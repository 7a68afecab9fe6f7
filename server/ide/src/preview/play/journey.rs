//! The order in which the picture moves tokens.
//!
//! The runner moves one token at a time, but parallel branches should move side by side. So time is counted in *beats*,
//! and a flow takes one. After a fork that is reached at beat 1, both flows leave at 1 and both tasks are entered at 2.

use bpmn_model::Kind;
use bpmn_run::{Event, Happening, Node, ProcessFile, Run};
use rustc_hash::FxHashMap;
use serde::Serialize;

use crate::runs::within;

/// A loop that waits for nothing can go round thousands of times.
const MOST_STOPS: usize = 400;

#[derive(Debug, Serialize)]
pub(super) struct Stop {
    id: String,
    beat: usize,
}

/// The nodes of `file` that these events enter, and the flows that they take.
pub(super) fn journey<'p>(run: &Run<'p>, events: &[Event<'p>], file: &ProcessFile) -> Vec<Stop> {
    let (mut beats, mut latest) = (FxHashMap::<Node<'p>, usize>::default(), 0);
    let stops = events.iter().filter_map(|event| {
        let token = &run[event.token?];
        let own = beats.get(&token.node).copied().unwrap_or_default();
        let (reached, beat) = match event.what {
            Happening::FlowTaken { flow, .. } => {
                let arrival = beats.entry(flow.to(flow.target("targetRef")?)).or_default();
                *arrival = (own + 1).max(*arrival);
                return Some((flow, own));
            }
            Happening::Entered if token.came_by.is_some() => (Some(token.node), own),
            // What no flow leads to follows from the event before: a start, a catch, or the end of a scope.
            Happening::Entered => (Some(token.node), own.max(latest)),
            Happening::Completed if token.node.is(Kind::SubProcess) || token.node.is(Kind::CallActivity) => {
                (None, own.max(latest))
            }
            Happening::Completed if !token.node.is(Kind::Process) => (None, own),
            _ => return None,
        };
        latest = beat;
        beats.insert(token.node, beat);
        Some((reached.filter(|node| !node.is(Kind::Process))?, beat))
    });
    let own = stops.filter_map(|(node, beat)| Some(Stop { id: within(file, node)?.id()?.into(), beat }));
    own.take(MOST_STOPS).collect()
}
