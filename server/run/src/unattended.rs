//! Plays a process with nobody there: each job and user task is completed at once.

use bpmn_model::Subject;
use itertools::Itertools;
use rustc_hash::{FxHashMap, FxHashSet};

use crate::cases::{Instruction, Recording};
use crate::{Answer, Awaited, Event, Happening, JobKind, Node, Refusal, Role, Run, Variables, Wait};

/// A wait that comes back so often with no variable changed is in a loop that never ends.
const MOST_IDLE_ROUNDS: usize = 10;
/// The same where variables do change, as a counter does.
const MOST_ANSWERS: usize = 20_000;

/// What to do other than the usual. A key is the id of a node, a job type, or the name of a message or signal.
#[derive(Clone, Default)]
#[non_exhaustive]
pub struct Plan {
    /// What jobs and user tasks give in place of their example data. Several for one key are used in turn, and the last
    /// from then on. The id of a called process makes it a mock.
    pub results: Vec<(String, Variables)>,
    /// The code of the error that a job throws, once.
    pub errors: Vec<(String, String)>,
    /// The messages and signals to send, each once, when they are waited for and no work is left.
    pub events: Vec<(String, Variables)>,
    /// The flows and ad-hoc activities to take where there is a choice, each once.
    pub choices: Vec<String>,
    /// The jobs and user tasks to leave open.
    pub held: Vec<String>,
    /// Whether the clock moves to the next timer when nothing else can happen.
    pub advances: bool,
}

/// Starts the recording's process, and answers until nothing in the plan applies any more.
pub fn play(recording: &mut Recording<'_>, variables: &Variables, plan: &Plan) -> Result<(), Refusal> {
    let mut responder = Responder { left: plan.clone(), used: FxHashSet::default() };
    let calls = recording.process.model().calls();
    let is_called = |id: &str| calls.iter().any(|call| call.subject == Subject::Process && call.name == id);
    for (id, variables) in plan.results.iter().filter(|(id, _)| is_called(id)) {
        recording.perform(Instruction::MockChildProcess {
            process_definition_id: id.clone(),
            variables: variables.clone(),
        })?;
        responder.used.insert(id.clone());
    }
    recording.start(None, variables)?;
    let (mut rounds, mut seen) = (FxHashMap::<_, usize>::default(), 0);
    for _ in 0..MOST_ANSWERS {
        recording.run.settle();
        let run = &recording.run;
        if run.events()[seen..].iter().any(|event| changes_a_lasting_variable(run, event)) {
            rounds.clear();
        }
        seen = run.events().len();
        let Some((wait, answer)) = responder.next(run) else {
            responder.note_unused(plan, recording);
            return Ok(());
        };
        let (id, token) = (wait.id, wait.token);
        let instance = run.chain(token).find(|scope| matches!(scope.role, Role::Instance(_))).map(|scope| scope.id);
        let count = rounds.entry((wait.node, wait.job().map(|job| job.r#type.clone()), instance)).or_default();
        *count += 1;
        if *count > MOST_IDLE_ROUNDS {
            recording.run.note(
                token,
                format!("It came round {MOST_IDLE_ROUNDS} times with no variable changed, so it is left waiting"),
            );
            return Ok(());
        }
        recording.answer(id, &answer)?;
    }
    recording.run.settle();
    recording.run.note(None, format!("The run is stopped after {MOST_ANSWERS} answers"));
    Ok(())
}

/// The local variables of a task do not count, as each round of a loop sets them anew.
fn changes_a_lasting_variable(run: &Run<'_>, event: &Event<'_>) -> bool {
    matches!(event.what, Happening::VariableSet { scope, .. } if run[scope].is_alive() && !run[scope].is_leaf())
}

struct Responder {
    /// What of the plan is still to come.
    left: Plan,
    used: FxHashSet<String>,
}

impl Responder {
    /// Work comes first, then choices, then messages and signals, and last the clock.
    fn next<'r, 'p>(&mut self, run: &'r Run<'p>) -> Option<(&'r Wait<'p>, Answer)> {
        let work = run.waits().find_map(|wait| Some((wait, self.work(wait)?)));
        work.or_else(|| run.waits().find_map(|wait| Some((wait, self.choice(wait)?))))
            .or_else(|| self.event(run))
            .or_else(|| self.timer(run))
    }

    fn event<'r, 'p>(&mut self, run: &'r Run<'p>) -> Option<(&'r Wait<'p>, Answer)> {
        let is_for = |wait: &Wait<'_>, key: &str| match &wait.on {
            Awaited::Message { name, .. } | Awaited::Signal { name } => name == key || wait.node.id() == Some(key),
            _ => false,
        };
        let mut events = self.left.events.iter().enumerate();
        let (index, wait) =
            events.find_map(|(index, (key, _))| Some((index, run.waits().find(|wait| is_for(wait, key))?)))?;
        Some((wait, Answer::proceed(self.left.events.remove(index).1)))
    }

    /// The clock stands still while an incident or a choice is open.
    fn timer<'r, 'p>(&self, run: &'r Run<'p>) -> Option<(&'r Wait<'p>, Answer)> {
        let is_stuck = run.waits().any(|wait| matches!(wait.on, Awaited::Incident(_) | Awaited::Choice { .. }));
        let first = run.waits().filter(|wait| wait.due().is_some()).min_by_key(|wait| wait.due())?;
        (self.left.advances && !is_stuck).then(|| (first, Answer::proceed(Variables::default())))
    }

    fn work(&mut self, wait: &Wait<'_>) -> Option<Answer> {
        let is_own = wait.job().is_none_or(|job| !matches!(job.kind, JobKind::Listener | JobKind::TaskListener));
        let is_meant =
            |key: &String| (is_own && wait.node.id() == Some(key)) || wait.job().is_some_and(|job| job.r#type == *key);
        if !wait.is_work() {
            return None;
        }
        if let Some(key) = self.left.held.iter().find(|key| is_meant(key)) {
            self.used.insert(key.clone());
            return None;
        }
        if let Some(index) = self.left.errors.iter().position(|(key, _)| is_meant(key) && wait.job().is_some()) {
            return Some(Answer::Throw {
                code: self.left.errors.remove(index).1,
                message: None,
                variables: Variables::default(),
            });
        }
        let results = &mut self.left.results;
        let variables = match results.iter().position(|(key, _)| is_meant(key)) {
            Some(index) => {
                self.used.insert(results[index].0.clone());
                let is_last = results[index + 1..].iter().all(|(key, _)| !is_meant(key));
                if is_last { results[index].1.clone() } else { results.remove(index).1 }
            }
            None => wait.example_data(),
        };
        if wait.job().is_none_or(|job| job.kind != JobKind::AdHoc) {
            return Some(Answer::proceed(variables));
        }
        Some(Answer::activating(self.take(&wait.options()), variables))
    }

    fn choice(&mut self, wait: &Wait<'_>) -> Option<Answer> {
        let Awaited::Choice { options, allows_several, .. } = &wait.on else { return None };
        let mut ids = vec![self.take(options)?];
        let others = |ids: &[String]| {
            Vec::from_iter(options.iter().copied().filter(|option| ids.iter().all(|id| id != option.id_or_empty())))
        };
        while *allows_several && let Some(id) = self.take(&others(&ids)) {
            ids.push(id);
        }
        Some(Answer::Choose { ids })
    }

    /// The first of the planned choices that is among the options.
    fn take(&mut self, options: &[Node<'_>]) -> Option<String> {
        let index = self.left.choices.iter().position(|id| options.iter().any(|option| option.id() == Some(id)))?;
        Some(self.left.choices.remove(index))
    }

    /// A key that nothing used is often a slip.
    fn note_unused(&self, plan: &Plan, recording: &mut Recording<'_>) {
        let lasting = plan.results.iter().map(|(key, _)| key).chain(&plan.held).filter(|key| !self.used.contains(*key));
        let single = self.left.errors.iter().map(|(key, _)| key).chain(self.left.events.iter().map(|(key, _)| key));
        for key in lasting.chain(single).chain(&self.left.choices).unique() {
            recording.run.note(None, format!("Nothing in this run waited for what was given for `{key}`"));
        }
    }
}
