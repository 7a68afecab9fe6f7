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
}

/// For each way in which `act` can go on without an incident, variables that lead there. They build on `usual`, which
/// is tried first.
pub fn examples<'p>(
    project: &'p Project,
    before: &Recording<'p>,
    usual: &Variables,
    act: impl Fn(&mut Recording<'p>, &Variables) -> Result<(), Refusal>,
) -> Vec<Example<'p>> {
    let (missed, found, mocks, wishes) = Default::default();
    let work = MOST_WORK - WORK_OF_AN_ANSWER;
    let mut search = Search { project, process: before.process, missed, found, mocks, wishes, work };
    let example = |(variables, after): (_, Recording<'p>)| {
        let flows = after.run.events()[before.run.events().len()..].iter().filter_map(|event| match event.what {
            Happening::FlowTaken { flow, reason: Some(_) } => Some(flow),
            _ => None,
        });
        Example { variables, flows: flows.collect() }
    };
    search.variants(before, usual, act).into_iter().map(example).collect()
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
        suggestions::satisfying(Some(condition)).inspect(|suggestion| suggestion.apply(&mut variables));
    }
    variables
}
