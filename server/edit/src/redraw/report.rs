//! What a batch did to the drawing. It is measured, not recorded, so that it can omit nothing.

use std::sync::Arc;

use bpmn_layout::metrics::{Metrics, Problem};
use bpmn_layout::{Drawing, Item};
use bpmn_model::{Element, Model};
use itertools::Itertools;
use rustc_hash::FxHashMap;
use schemars::JsonSchema;
use serde::Serialize;

use super::Mode;
use crate::{Draft, EditError};

/// The lists hold the ids that the elements have after the batch, in document order.
#[derive(Debug, Clone, PartialEq, Serialize, JsonSchema)]
#[non_exhaustive]
pub struct LayoutReport {
    /// The mode that was used; never `auto`.
    #[schemars(with = "String", extend("enum" = ["incremental", "full", "none"]))]
    pub mode: Mode,
    /// Shapes and edges that were not drawn before.
    pub placed: Vec<Arc<str>>,
    pub moved: Vec<Arc<str>>,
    /// Edges with any other waypoint, also those that were only stretched or carried along.
    pub rerouted: Vec<Arc<str>>,
    /// Shapes of another size.
    pub reshaped: Vec<Arc<str>>,
    /// Elements that stayed where they were, but whose label did not.
    pub relabelled: Vec<Arc<str>>,
    /// Elements whose shape or edge is gone.
    pub pruned: Vec<Arc<str>>,
    pub format: Vec<FormatReport>,
    pub metrics: MetricsReport,
}

/// One format op, and the elements that it was applied to.
#[derive(Debug, Clone, PartialEq, Eq, Serialize, JsonSchema)]
#[non_exhaustive]
pub struct FormatReport {
    pub op: &'static str,
    pub ids: Vec<Arc<str>>,
}

#[derive(Debug, Clone, PartialEq, Serialize, JsonSchema)]
#[non_exhaustive]
pub struct MetricsReport {
    pub before: Tally,
    pub after: Tally,
    pub added: Vec<Problem>,
    pub resolved: Vec<Problem>,
}

#[derive(Debug, Clone, Copy, PartialEq, Eq, Serialize, JsonSchema)]
#[non_exhaustive]
pub struct Tally {
    pub score: u32,
    /// The number of hard defects.
    pub hard: usize,
    /// The number of problems, hard ones too.
    pub problems: usize,
}

impl LayoutReport {
    pub(super) fn new(mode: Mode, draft: &Draft, renames: &Renames, format: Vec<FormatReport>) -> Self {
        let (mut before, after) = (Drawing::of(draft.original()).clone(), Drawing::of(draft.model()));
        let pruned = pruned(draft, renames);
        before.rename(renames.0.iter().map(|(new, old)| (old.as_str(), new.as_str())));
        let metrics = MetricsReport::new(&Metrics::of(draft.original()).renamed(&before), Metrics::of(draft.model()));
        let (placed, moved, rerouted, reshaped, relabelled) = Default::default();
        let mut report = Self { mode, placed, moved, rerouted, reshaped, relabelled, pruned, format, metrics };
        let earlier = before.items_by_id();
        for (id, item) in after.items_by_id().into_iter().sorted_by_key(|&(_, item)| item) {
            if after.extent(item).is_some() {
                let old = earlier.get(&id).copied().filter(|&old| before.extent(old).is_some());
                report.compare(&before, old, after, item);
            }
        }
        report
    }

    /// A quick fix is chosen without a look at its result, so it must not leave the drawing wrong.
    pub(crate) fn refuse_hard_defects(&self) -> Result<(), EditError> {
        let adds_one = self.mode != Mode::None && self.metrics.added.iter().any(|problem| problem.kind.is_hard());
        if adds_one { Err(super::no_harmless_way()) } else { Ok(()) }
    }

    fn compare(&mut self, before: &Drawing, old: Option<Item>, after: &Drawing, new: Item) {
        let id = after.id(new);
        let Some(old) = old else { return self.placed.push(id.clone()) };
        let shown = |drawing: &Drawing, item| {
            let plane = &drawing[drawing.plane(item)];
            plane.sub_process.map(|_| plane.id.clone())
        };
        let other_plane = shown(before, old) != shown(after, new);
        let (moved, reshaped, rerouted) = match (old, new, before.extent(old).zip(after.extent(new))) {
            (Item::Edge(old), Item::Edge(new), _) => {
                (false, false, other_plane || before[old].waypoints != after[new].waypoints)
            }
            (.., Some((old, new))) => {
                let displaced = old.origin() != new.origin() && old.centre() != new.centre();
                (other_plane || displaced, old.size() != new.size(), false)
            }
            (.., None) => (false, false, false),
        };
        let relabelled = !(moved || reshaped || rerouted) && before.label(old) != after.label(new);
        let lists = [&mut self.moved, &mut self.reshaped, &mut self.rerouted, &mut self.relabelled];
        for (list, applies) in lists.into_iter().zip([moved, reshaped, rerouted, relabelled]) {
            list.extend(applies.then(|| id.clone()));
        }
    }
}

/// The elements that lost a shape or edge, on any diagram.
fn pruned(draft: &Draft, renames: &Renames) -> Vec<Arc<str>> {
    fn drawn(model: &Model) -> impl Iterator<Item = &str> {
        let depictions = model.planes().flat_map(|plane| plane.children());
        depictions.filter_map(|di| di.depicted().and_then(Element::id).or_else(|| di.value("bpmnElement")))
    }
    let mut left = FxHashMap::<_, isize>::default();
    for id in drawn(draft.model()) {
        *left.entry(renames.0.get(id).map_or(id, String::as_str)).or_default() += 1;
    }
    let if_lost = |id| {
        let count = left.entry(id).or_default();
        *count -= 1;
        (*count == -1).then(|| Arc::from(id))
    };
    drawn(draft.original()).filter_map(if_lost).collect()
}

impl FormatReport {
    pub(crate) fn new(op: &'static str, ids: impl Iterator<Item = Arc<str>>) -> Self {
        Self { op, ids: ids.collect() }
    }
}

impl MetricsReport {
    fn new(before: &Metrics, after: &Metrics) -> Self {
        Self {
            before: Tally::of(before),
            after: Tally::of(after),
            added: after.beyond(before).cloned().collect(),
            resolved: before.beyond(after).cloned().collect(),
        }
    }
}

impl Tally {
    fn of(metrics: &Metrics) -> Self {
        Self { score: metrics.score(), hard: metrics.hard().count(), problems: metrics.problems.len() }
    }
}

/// The id that each renamed element had at the start of the batch, by its id now.
#[derive(Default)]
pub(super) struct Renames(FxHashMap<String, String>);

impl Renames {
    pub(super) fn record(&mut self, renamed: &[(String, String)]) {
        let first = |(old, new): &(String, String)| (new.clone(), self.0.remove(old).unwrap_or_else(|| old.clone()));
        let steps: Vec<_> = renamed.iter().map(first).collect();
        self.0.extend(steps);
    }
}
