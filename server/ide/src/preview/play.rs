//! Plays a process by hand in the picture.
//!
//! Nothing is kept between requests. The front end holds the user's *moves*, and each request plays them all again. A
//! move answers an *offer*: a start event, or something that the run waits for. It names its offer by the element, so
//! the moves outlive an edit of the file, and one whose offer is gone is skipped.

mod journey;
mod offers;

#[cfg(test)]
mod tests;

use bpmn_model::Subject;
use bpmn_run::cases::{Case, Instruction, Recording};
use bpmn_run::{Answer, Awaited, Node, ProcessFile, Project, Refusal, Variables, Wait, WaitId};
use rustc_hash::FxHashMap;
use serde::{Deserialize, Serialize};

use self::journey::{Stop, journey};
use self::offers::{Offer, offers};
use crate::runs::{Snapshot, snapshot};

#[derive(Debug, Deserialize)]
#[non_exhaustive]
pub struct Move {
    /// The key of an offer.
    at: String,
    answer: Deed,
    /// JSON, as the user typed it.
    #[serde(default)]
    variables: String,
}

#[derive(Clone, Debug, Serialize, Deserialize)]
#[serde(tag = "do", rename_all = "camelCase")]
enum Deed {
    Proceed,
    Throw {
        code: String,
    },
    /// Takes flows, or starts activities of an ad-hoc sub-process.
    Take {
        ids: Vec<String>,
    },
    /// Ends an ad-hoc sub-process.
    Finish,
    Deny,
    /// Stands in for a process or decision that no file has.
    Mock,
}

#[derive(Debug, Serialize)]
#[non_exhaustive]
pub struct Played {
    /// None until a move has started the run.
    snapshot: Option<Snapshot>,
    offers: Vec<Offer>,
    /// How many more things wait.
    unlisted: usize,
    journey: Vec<Stop>,
    skipped: Vec<Skipped>,
    /// A name for the run as a test case.
    name: String,
}

#[derive(Debug, Serialize)]
struct Skipped {
    index: usize,
    reason: Refusal,
}

/// What a move can answer.
#[derive(Clone, Copy)]
enum Opening<'p> {
    Start { process: Node<'p>, event: Option<Node<'p>> },
    Wait(WaitId),
}

struct Replay<'p> {
    project: &'p Project,
    file: &'p ProcessFile,
    recording: Recording<'p>,
    /// How many events had happened before the last move.
    events_before: usize,
    skipped: Vec<Skipped>,
}

/// How the file at hand stands after these moves.
pub fn play(project: &Project, moves: &[Move]) -> Result<Played, Refusal> {
    let replay = Replay::of(project, moves)?;
    let (run, (offers, unlisted)) = (&replay.recording.run, offers(&replay));
    Ok(Played {
        snapshot: replay.has_started().then(|| snapshot(run, replay.file)),
        offers,
        unlisted,
        journey: journey(run, &run.events()[replay.events_before..], replay.file),
        name: replay.recording.ending(),
        skipped: replay.skipped,
    })
}

/// The moves as a test case, which asserts how things stand after them.
pub fn test_case(project: &Project, moves: &[Move], name: &str) -> Result<Case, Refusal> {
    let replay = Replay::of(project, moves)?;
    if !replay.has_started() {
        return Err("Start the process first".into());
    }
    replay.recording.to_passing_case(name)
}

impl<'p> Replay<'p> {
    fn of(project: &'p Project, moves: &[Move]) -> Result<Self, Refusal> {
        let file = project.at_hand().processes.first().ok_or("Only a BPMN file can be played")?;
        file.fault().map_or(Ok(()), Err)?;
        let recording = Recording::new(project, file.main_process().ok_or("The file has no process to play")?);
        let mut replay = Self { project, file, recording, events_before: 0, skipped: Vec::new() };
        for (index, step) in moves.iter().enumerate() {
            let events_before = replay.recording.run.events().len();
            match replay.make(step) {
                Ok(()) => replay.events_before = events_before,
                Err(reason) => replay.skipped.push(Skipped { index, reason }),
            }
        }
        Ok(replay)
    }

    fn has_started(&self) -> bool {
        !self.recording.run.events().is_empty()
    }

    fn make(&mut self, Move { at, answer, variables }: &Move) -> Result<(), Refusal> {
        let (_, opening) = self.openings().find(|(key, _)| key == at).ok_or("Nothing waits for this any more")?;
        let json = Some(variables.trim()).filter(|json| !json.is_empty()).unwrap_or("{}");
        match (opening, answer) {
            (Opening::Wait(id), Deed::Mock) => mock(&mut self.recording, id, json)?,
            _ => opening.answer(&mut self.recording, answer, &json.parse().map_err(unreadable)?)?,
        }
        self.recording.run.settle();
        Ok(())
    }

    /// Each with its key.
    fn openings(&self) -> impl Iterator<Item = (String, Opening<'p>)> {
        let mut counts = FxHashMap::<_, usize>::default();
        let waits = self.recording.run.waits().map(move |wait| {
            let (kind, id) = (kind_of(wait), wait.node.id_or_empty());
            let count = counts.entry((kind, id)).and_modify(|count| *count += 1).or_default();
            (format!("{kind} {id} {count}"), Opening::Wait(wait.id))
        });
        let starts = self.file.processes().filter(|&process| self.can_start(process)).flat_map(|process| {
            let events = process.start_events().map(Some);
            let events = Some(Vec::from_iter(events)).filter(|events| !events.is_empty()).unwrap_or(vec![None]);
            events.into_iter().map(move |event| {
                (format!("start {}", event.unwrap_or(process).id_or_empty()), Opening::Start { process, event })
            })
        });
        waits.chain(starts)
    }

    /// Once the run has started, only the process of another pool can join it.
    fn can_start(&self, process: Node<'p>) -> bool {
        let is_played =
            (process.is_playable() && process.nodes().next().is_some()) || process == self.recording.process;
        let has_run = || self.recording.run.tokens().iter().any(|token| token.node == process);
        is_played && (!self.has_started() || (process.pool().is_some() && !has_run()))
    }
}

fn kind_of(wait: &Wait<'_>) -> &'static str {
    match &wait.on {
        Awaited::Job(job) if !job.kind.is_of_node() => "helper",
        // The same word for both, so that a move outlives a change of the task's type.
        Awaited::Job(_) | Awaited::UserTask => "work",
        Awaited::Choice { .. } => "choice",
        Awaited::Incident(_) => "incident",
        _ => "event",
    }
}

impl<'p> Opening<'p> {
    /// If it refuses, the run is as it was.
    fn answer(self, recording: &mut Recording<'p>, deed: &Deed, variables: &Variables) -> Result<(), Refusal> {
        let id = match self {
            Self::Start { process, event } => {
                let mut next = recording.clone();
                next.process = process;
                return next.start(event, variables).map(|()| *recording = next);
            }
            Self::Wait(id) => id,
        };
        let variables = variables.clone();
        let answer = match deed {
            Deed::Proceed | Deed::Mock => Answer::proceed(variables),
            Deed::Throw { code } => Answer::Throw { code: code.clone(), message: None, variables },
            Deed::Take { ids } if recording.run.wait(id).is_some_and(Wait::is_work) => {
                Answer::activating(ids.clone(), variables)
            }
            Deed::Take { ids } => Answer::Choose { ids: ids.clone() },
            Deed::Finish => Answer::activating([], variables),
            Deed::Deny => Answer::Deny,
        };
        recording.answer(id, &answer)
    }
}

/// Mocks what an incident lacks, and resolves it. A decision may give any value.
fn mock(recording: &mut Recording<'_>, id: WaitId, json: &str) -> Result<(), Refusal> {
    let lacked = recording.run.wait(id).and_then(Wait::incident).and_then(|incident| incident.lacks.clone());
    let instruction = match lacked.ok_or("Nothing is missing here any more")? {
        (Subject::Process, process_definition_id) => {
            Instruction::MockChildProcess { process_definition_id, variables: json.parse().map_err(unreadable)? }
        }
        (_, decision_definition_id) => Instruction::MockDmnDecision {
            decision_definition_id,
            variables: Variables::default(),
            decision_output: Some(serde_json::from_str(json).map_err(unreadable)?),
        },
    };
    recording.perform(instruction)?;
    recording.answer(id, &Answer::proceed(Variables::default()))
}

fn unreadable(error: serde_json::Error) -> Refusal {
    format!("The JSON cannot be read: {error}")
}
