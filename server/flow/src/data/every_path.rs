//! Whether a variable is set however a place is reached.

use bpmn_model::query::Steps;
use bpmn_model::{Element, FlowNode, Kind, SequenceFlow};
use bpmn_semantics::Phase;
use bpmn_semantics::variables::{Place, Variable};
use rustc_hash::{FxHashMap, FxHashSet};

/// Whether the model sets `variable` before `place` on every path.
pub fn is_set_on_every_path<'m>(variable: &Variable<'m>, place: Place<'m>) -> bool {
    let writes = || variable.writes.iter().map(|write| write.place);
    let comes_first = |write: Place<'m>| match write.node == place.node {
        true => write.precedes_in_node(place),
        false => write.node.contains(place.node) && write.phase <= Phase::Entering,
    };
    if writes().any(comes_first) {
        return true;
    }
    let mut search = Search {
        steps: Steps::new(place.node.model()),
        setters: writes().map(|write| write.node).collect(),
        entered: FxHashSet::default(),
        left: FxHashSet::default(),
    };
    search.pass(variable.scope);
    match place.node.cast().and_then(SequenceFlow::source) {
        Some(source) => !search.left.contains(&*source),
        None if place.node == variable.scope => false,
        None => !search.entered.contains(&place.node),
    }
}

/// Follows the tokens that have not met a setter.
struct Search<'m> {
    steps: Steps<'m>,
    setters: FxHashSet<Element<'m>>,
    entered: FxHashSet<Element<'m>>,
    left: FxHashSet<Element<'m>>,
}

impl<'m> Search<'m> {
    /// Returns whether such a token can reach an end of `scope`.
    fn pass(&mut self, scope: Element<'m>) -> bool {
        let mut open: Vec<_> = scope.nodes().filter(|&node| self.steps.to(node).next().is_none()).collect();
        let (mut arrivals, mut gets_through) = (FxHashMap::<FlowNode<'m>, usize>::default(), open.is_empty());
        while let Some(node) = open.pop() {
            // A parallel join waits for all its tokens, so one that has met a setter is enough.
            let count = arrivals.entry(node).and_modify(|count| *count += 1).or_insert(1);
            if (node.is(Kind::ParallelGateway) && *count < node.incoming().len()) || !self.entered.insert(*node) {
                continue;
            }
            open.extend(node.boundary_events());
            let passes = !node.is(Kind::SubProcess) || self.pass(*node);
            if passes && !self.setters.contains(&*node) {
                self.left.insert(*node);
                let ends_normally = node.trigger() != Some(Kind::ErrorEventDefinition) && !node.is_event_sub_process();
                gets_through |= node.outgoing().len() == 0 && ends_normally;
                open.extend(self.steps.from(node).map(|step| step.node).filter(|next| !next.is(Kind::BoundaryEvent)));
            }
        }
        gets_through
    }
}
