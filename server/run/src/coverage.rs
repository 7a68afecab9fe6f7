//! Which nodes and flows some runs have reached.

use bpmn_model::{Element, Kind};
use indexmap::IndexMap;
use rustc_hash::FxHashSet;

use crate::{Event, Happening, Node, Role, Run};

/// By process, in the order in which they were first started.
#[derive(Clone, Default)]
pub struct Coverage<'p>(IndexMap<Node<'p>, FxHashSet<Element<'p>>>);

#[non_exhaustive]
pub struct Covered<'p> {
    pub process: Node<'p>,
    /// Both lists hold nodes and flows, in the order of the text.
    pub reached: Vec<Element<'p>>,
    pub missed: Vec<Element<'p>>,
}

impl<'p> Coverage<'p> {
    pub fn add(&mut self, run: &Run<'p>) {
        for event in run.events() {
            let Some(process) =
                event.token.map(|token| &run[run[token].process]).filter(|process| process.mocked.is_none())
            else {
                continue;
            };
            self.0.entry(process.node).or_default().extend(reached_by(run, event).map(|node| node.element));
        }
    }

    pub fn merge(&mut self, other: Self) {
        other.0.into_iter().for_each(|(process, reached)| self.0.entry(process).or_default().extend(reached));
    }

    pub fn processes(&self) -> impl Iterator<Item = Covered<'p>> {
        self.0.iter().map(|(&process, reached)| {
            let (reached, missed) = targets(process).partition(|element| reached.contains(element));
            Covered { process, reached, missed }
        })
    }
}

impl Covered<'_> {
    /// How many elements of a kind were reached, and how many there are.
    pub fn count(&self, kind: Kind) -> (usize, usize) {
        let count = |list: &[Element<'_>]| list.iter().filter(|element| element.is(kind)).count();
        (count(&self.reached), count(&self.reached) + count(&self.missed))
    }
}

/// All that a run can reach. No token enters the boundary event of a compensation, so its handler stands for it.
pub(crate) fn targets<'p>(process: Node<'p>) -> impl Iterator<Item = Element<'p>> {
    let is_node = |element: Element<'_>| {
        element.cast::<bpmn_model::FlowNode<'_>>().is_some_and(|node| !node.is_compensation_boundary())
    };
    process
        .element
        .descendants()
        .filter(move |&element| !element.is_foreign() && (element.is(Kind::SequenceFlow) || is_node(element)))
}

impl<'p> Run<'p> {
    /// The nodes and flows that tokens have reached, in that order and once for each token.
    pub fn reached(&self) -> impl Iterator<Item = Node<'p>> {
        self.events().iter().filter_map(|event| reached_by(self, event))
    }
}

pub(crate) fn reached_by<'p>(run: &Run<'p>, event: &Event<'p>) -> Option<Node<'p>> {
    match event.what {
        Happening::FlowTaken { flow, .. } => Some(flow),
        Happening::Entered => {
            Some(&run[event.token?]).filter(|token| token.role != Role::Process).map(|token| token.node)
        }
        _ => None,
    }
}
