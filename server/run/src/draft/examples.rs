//! Variables to offer a person who plays a process by hand.

use bpmn_model::Kind;

use super::{MOST_WORK, Search, suggestions};
use crate::cases::Recording;
use crate::run::condition_of;
use crate::{Awaited, Happening, Node, Project, Refusal, Variables, Wait};

/// The share of a draft's work that one answer gets, since someone waits for it.
const WORK_OF_AN_ANSWER: usize = MOST_WORK / 200;

#[non_exhaustive]
pub struct Example<'p> {
    pub variables: Variables,
    /// The flows that conditions then choose.
    pub flows: Vec<Node<'p>>,
    /// Whether it leaves each value as it is that the run or the example data has set.
    pub only_adds: bool,
}

/// For each way in which `act` can go on without an incident, variables that lead there. They build on `usual`, which
/// is tried first, and keep the other fields of a context in `known`. What no file has counts as mocked.
pub fn examples<'p>(
    project: &'p Project,
    before: &Recording<'p>,
    (usual, known): (&Variables, &Variables),
    act: impl Fn(&mut Recording<'p>, &Variables) -> Result<(), Refusal>,
) -> Vec<Example<'p>> {
    let whole = |variables: &Variables| {
        let touched = known.iter().filter(|(name, _)| variables.get(name).is_some() && usual.get(name).is_none());
        overlaid(&touched.map(|(name, value)| (name, value.clone())).collect(), variables)
    };
    let mut search = Search { work: MOST_WORK - WORK_OF_AN_ANSWER, ..Search::new(project, before.process) };
    let variants = loop {
        let (mocked, mocks) = (search.with_mocks(before.clone()), search.mocks.len());
        let variants = search.variants(&mocked, usual, |recording, variables| act(recording, &whole(variables)));
        if search.mocks.len() == mocks {
            break variants;
        }
    };
    let set = overlaid(known, usual);
    let example = |(variables, after): (_, Recording<'p>)| {
        let flows = after.run.events()[before.run.events().len()..].iter().filter_map(|event| match event.what {
            Happening::FlowTaken { flow, reason: Some(_) } => Some(flow),
            _ => None,
        });
        let only_adds = overlaid(&set, &variables) == overlaid(&variables, &set);
        Example { variables: whole(&variables), flows: flows.collect(), only_adds }
    };
    variants.into_iter().map(example).collect()
}

/// `over` replaces what is `under` it, field by field.
fn overlaid(under: &Variables, over: &Variables) -> Variables {
    let mut all = under.clone();
    for (name, value) in over.iter() {
        let contexts = under.get(name).and_then(Variables::of).zip(Variables::of(value));
        all.set(name, contexts.map_or_else(|| value.clone(), |(under, over)| overlaid(&under, &over).to_value()));
    }
    all
}

/// The example data of a job or user task, or the variables for which the condition of an event holds.
pub fn likely_result(wait: &Wait<'_>) -> Variables {
    match wait.on {
        Awaited::Condition => suggestions::meeting(wait.node).unwrap_or_default(),
        Awaited::Incident(_) => Variables::default(),
        _ => wait.example_data(),
    }
}

/// A value of the right kind for each variable that the conditions of a process's flows test.
pub fn sample_values(process: Node<'_>) -> Variables {
    const MOST_CONDITIONS: usize = 100;
    let flows = process.descendants().filter(|element| element.is(Kind::SequenceFlow));
    let mut variables = Variables::default();
    for condition in flows.filter_map(|flow| condition_of(process.to(flow))).take(MOST_CONDITIONS) {
        if let Some(suggestion) = suggestions::satisfying(Some(condition)) {
            suggestion.apply(&mut variables);
        }
    }
    variables
}
