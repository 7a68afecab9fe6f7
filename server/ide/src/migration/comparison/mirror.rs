//! Does to the new run what a case does to the old one. Job types have changed, so a job is found by its element.

mod doubts;

use std::path::Path;
use std::sync::Arc;

use bpmn_model::wording::one_line;
use bpmn_run::cases::{Case, Instruction, Player};
use bpmn_run::{Answer, Awaited, Happening, JobKind, Run, Start, Variables, Wait};
use bpmn_semantics::CAMUNDA_7;

use super::observation::{Divergence, first_divergence, has_odd_values};
use super::{Comparison, Difference, KEY, Verdict};

/// A mocked worker in a loop would otherwise go on for ever.
const MOST_ANSWERS: usize = 10_000;

struct Mirror<'p> {
    comparison: &'p Comparison,
    old: Player<'p>,
    new: Player<'p>,
    /// The mocked workers, by the old job type.
    workers: Vec<(String, Answer)>,
    /// All that the case has put in so far.
    given: Variables,
    /// Whether code has run on one side only, so that a difference would prove nothing.
    is_guessing: bool,
    /// How many events the new run had when the two last agreed.
    agreed: usize,
}

/// Why a case is not played on.
enum Stop {
    /// The old run has an incident, so there is no behaviour left to keep.
    Failed,
    Undecided,
    Diverged(Divergence),
}

/// The verdict, and the compared file that it counts for. None if the case reaches no such file.
pub(super) fn play(
    comparison: &Comparison,
    origin: &Arc<Path>,
    case: &Case,
    is_drafted: bool,
) -> Option<(Arc<Path>, Verdict)> {
    let [old, new] =
        [&comparison.old, &comparison.new].map(|it| Player::for_case(Run::new(it, Arc::clone(origin)), case));
    let mut mirror = Mirror {
        comparison,
        old,
        new,
        workers: Vec::new(),
        given: Variables::default(),
        is_guessing: false,
        agreed: 0,
    };
    let mut actions = case.instructions.iter().filter(|instruction| !instruction.is_assertion());
    let stop = actions.try_for_each(|action| mirror.perform(action).and_then(|()| mirror.settle())).err();

    let reached = mirror.old.run.tokens().iter().map(|token| &token.node.file.path);
    let path =
        is_drafted.then_some(origin).into_iter().chain(reached).find(|path| comparison.compared.contains(*path))?;
    let verdict = match stop {
        None | Some(Stop::Failed) => Verdict::Alike,
        Some(Stop::Diverged(_)) if mirror.is_guessing || mirror.has_met_unfinished() => Verdict::Undecided,
        Some(Stop::Diverged(_)) if is_drafted && mirror.lacks_its_caller() => Verdict::Undecided,
        Some(Stop::Diverged(divergence)) => Verdict::Differs(mirror.difference(divergence, path, case, is_drafted)),
        Some(Stop::Undecided) => Verdict::Undecided,
    };
    Some((Arc::clone(path), verdict))
}

impl<'p> Mirror<'p> {
    /// The divergence in words, as it is reported for the file at `path`.
    fn difference(&self, divergence: Divergence, path: &Arc<Path>, case: &Case, is_drafted: bool) -> Difference {
        let kind = if is_drafted { "drafted case" } else { "test case" };
        let given = if self.given.is_empty() {
            String::new()
        } else {
            format!(", with {}", one_line(&self.given.to_string(), 200))
        };
        let other = divergence.element.as_ref().filter(|(file, _)| file != path).and_then(|(it, _)| it.file_name());
        let place = other.map(|name| format!(" in `{}`", name.display())).unwrap_or_default();
        Difference {
            element: divergence.element.filter(|(file, _)| file == path).map(|(_, id)| id),
            message: format!("{}{place}, in the {kind} \"{}\"{given}", divergence.what, one_line(&case.name, 80)),
            needs_odd_values: is_drafted && has_odd_values(&self.old.run, &self.new.run, &divergence.suspects),
        }
    }

    fn perform(&mut self, action: &Instruction) -> Result<(), Stop> {
        use Instruction::*;
        let answer = answer_in(action);
        if let (
            MockJobWorkerCompleteJob { job_type, .. } | MockJobWorkerThrowBpmnError { job_type, .. },
            Some(answer),
        ) = (action, &answer)
        {
            self.workers.insert(0, (job_type.clone(), answer.clone()));
            return Ok(());
        }
        let (waits, seen) = (Vec::from_iter(self.old.run.waits().cloned()), self.old.run.events().len());
        self.old.perform(action).map_err(|_| Stop::Undecided)?;
        if let Some(answer) = answer {
            let event = self.old.run.events()[seen..].iter().find(|event| matches!(event.what, Happening::Answered(_)));
            let is_answered =
                |wait: &&Wait<'p>| wait.is_work() && event.is_some_and(|event| event.token == Some(wait.token));
            return self.repeat(waits.iter().find(is_answered).ok_or(Stop::Undecided)?, &answer);
        }
        let mirrored = match action {
            PublishMessage { name, variables, .. } | CorrelateMessage { name, variables, .. } => {
                let is_awaited =
                    waits.iter().any(|wait| matches!(&wait.on, Awaited::Message { name: own, .. } if own == name));
                let (name, correlation_key) = (name.clone(), is_awaited.then(|| KEY.to_owned()));
                &CorrelateMessage { name, correlation_key, variables: variables.clone() }
            }
            // A mock gives Camunda 7's form of the result, which the new model would reshape once more.
            MockDmnDecision { decision_definition_id: id, .. } => {
                self.is_guessing |= !self.comparison.new.decisions(id, Path::new(""), None).is_empty();
                action
            }
            _ => action,
        };
        if let CreateProcessInstance { variables, .. }
        | CorrelateMessage { variables, .. }
        | BroadcastSignal { variables, .. }
        | UpdateVariables { variables, .. } = mirrored
        {
            self.given.merge(variables);
        }
        // Camunda 7 lets a caller start a process by its id even if it only has a message or timer start event.
        if let CreateProcessInstance { process_definition_selector: selector, variables, start_instructions, .. } =
            action
            && start_instructions.is_empty()
            && let Ok(process) = self.new.run.find_process(&selector.process_definition_id, None)
            && let Some(event) = CAMUNDA_7.start_of_call(process.element).filter(|event| event.trigger().is_some())
        {
            let mut start = Start::with(variables.clone());
            start.at.extend(event.id().map(str::to_owned));
            return self.new.run.start(process, &start).map(drop).map_err(|_| Stop::Undecided);
        }
        // The waits have been compared, so what the new side refuses is a choice or a start that it does not have.
        self.new.perform(mirrored).map_err(|_| Stop::Undecided)
    }

    /// Gives the new run the answer that `old` has got.
    fn repeat(&mut self, old: &Wait<'p>, answer: &Answer) -> Result<(), Stop> {
        let (Answer::Proceed { variables } | Answer::Throw { variables, .. }) = answer else {
            return Err(Stop::Undecided);
        };
        self.given.merge(variables);
        let is_twin = |new: &&Wait<'p>| {
            new.is_work()
                && is_side_job(new) == is_side_job(old)
                && (&new.node.file.path, new.node.id()) == (&old.node.file.path, old.node.id())
        };
        let is_mapping = old.job().is_some_and(|job| job.kind == JobKind::Mapping);
        let twin = self.new.run.waits().find(is_twin).filter(|_| !is_mapping).map(|twin| twin.id);
        match twin {
            Some(twin) => self.new.run.answer(twin, answer).map_err(|_| Stop::Undecided),
            None if is_side_job(old) && matches!(answer, Answer::Proceed { .. }) => {
                self.is_guessing |= is_mapping || !variables.is_empty();
                Ok(())
            }
            None => Err(Stop::Undecided),
        }
    }

    /// Lets both runs come to rest, with the mocked workers, and compares them at each rest.
    fn settle(&mut self) -> Result<(), Stop> {
        for _ in 0..MOST_ANSWERS {
            self.old.settle().and_then(|()| self.new.settle()).map_err(|_| Stop::Undecided)?;
            let (old, new) = (&self.old.run, &self.new.run);
            if old.waits().any(|wait| wait.incident().is_some()) {
                return Err(Stop::Failed);
            }
            // Listeners have moved, so the runs are comparable only where neither waits for one.
            if !old.waits().any(is_side_job) {
                let listener = new.waits().find(|wait| is_side_job(wait)).map(|wait| wait.id);
                if let Some(listener) = listener {
                    self.is_guessing = true;
                    self.new
                        .run
                        .answer(listener, &Answer::proceed(Variables::default()))
                        .map_err(|_| Stop::Undecided)?;
                    continue;
                }
                first_divergence(self.comparison, old, new, self.agreed)
                    .map_or(Ok(()), |it| Err(Stop::Diverged(it)))?;
                self.agreed = new.events().len();
            }
            let work = old.waits().find_map(|wait| {
                let (_, answer) =
                    self.workers.iter().find(|(job_type, _)| wait.job().is_some_and(|job| job.r#type == *job_type))?;
                Some((wait.clone(), answer.clone()))
            });
            let Some((wait, answer)) = work else { return Ok(()) };
            self.old.run.answer(wait.id, &answer).map_err(|_| Stop::Undecided)?;
            self.repeat(&wait, &answer)?;
        }
        Err(Stop::Undecided)
    }
}

/// Whether it is the job of a listener or a mapping, and not the node's own work.
fn is_side_job(wait: &Wait<'_>) -> bool {
    wait.job().is_some_and(|job| job.kind != JobKind::Task)
}

/// What an instruction gives to a job or a user task.
fn answer_in(action: &Instruction) -> Option<Answer> {
    use Instruction::*;
    match action {
        CompleteJob { variables, .. }
        | CompleteUserTask { variables, .. }
        | MockJobWorkerCompleteJob { variables, .. } => Some(Answer::proceed(variables.clone())),
        ThrowBpmnErrorFromJob { error_code, error_message, variables, .. }
        | MockJobWorkerThrowBpmnError { error_code, error_message, variables, .. } => Some(Answer::Throw {
            code: error_code.clone(),
            message: error_message.clone(),
            variables: variables.clone(),
        }),
        _ => None,
    }
}
