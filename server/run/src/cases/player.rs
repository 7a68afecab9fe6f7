//! Carries out the instructions of a case, with its mocked workers.

use bpmn_expr::timer::{self, Dialect, Form};
use bpmn_expr::value::{Temporal, Zones};
use bpmn_model::Kind;
use itertools::Itertools;

use super::{
    Case, ElementSelector, Instruction, JobSelector, ProcessSelector, RuntimeInstruction, UserTaskSelector, assertions,
};
use crate::run::Message;
use crate::variables::from_json;
use crate::{Answer, Awaited, JobKind, Node, Run, Start, State, Step, TokenId, Variables, Wait};

/// How long a published message is kept unless the instruction says so, as in Camunda's clients.
const USUAL_TIME_TO_LIVE: i64 = 3_600_000;

#[derive(Clone)]
#[non_exhaustive]
pub struct Player<'p> {
    pub run: Run<'p>,
    workers: Vec<Worker>,
}

#[derive(Clone)]
struct Worker {
    job_type: String,
    /// None stands for the example data.
    answer: Option<Answer>,
}

impl<'p> Player<'p> {
    pub fn new(run: Run<'p>) -> Self {
        Self { run, workers: Vec::new() }
    }

    /// The processes that the case names count as deployed, so their start events are armed.
    pub fn for_case(mut run: Run<'p>, case: &Case) -> Self {
        let mocks = case.instructions.iter().filter_map(|instruction| match instruction {
            Instruction::MockChildProcess { process_definition_id, .. } => Some(&**process_definition_id),
            _ => None,
        });
        for id in
            case.instructions.iter().filter_map(Instruction::process).unique().filter(|id| !mocks.clone().contains(id))
        {
            // An instruction that needs a missing process says so itself.
            _ = run.find_process(id, None).map(|process| run.deploy(process));
        }
        Self::new(run)
    }

    /// Moves one token. When none can move, a mocked worker takes its next job.
    pub fn step(&mut self) -> Result<Option<Step>, String> {
        loop {
            if let Some(step) = self.run.step() {
                return Ok(Some(step));
            }
            let next = self.run.waits().find_map(|wait| {
                let worker =
                    self.workers.iter().find(|worker| wait.job().is_some_and(|job| job.r#type == worker.job_type))?;
                Some((wait.id, worker.answer.clone().unwrap_or_else(|| Answer::proceed(wait.example_data()))))
            });
            let Some((wait, answer)) = next else { return Ok(None) };
            self.run.answer(wait, &answer)?;
        }
    }

    /// Moves tokens until all wait. It fails where the runner has met what it cannot play, as no assertion after that
    /// would mean anything.
    pub fn settle(&mut self) -> Result<(), String> {
        while self.step()?.is_some() {}
        let unplayable = self.run.waits().find(|wait| wait.incident().is_some_and(|incident| incident.is_unplayable));
        unplayable.map_or(Ok(()), |wait| Err(format!("The runner cannot play {}", wait.node.described())))
    }

    /// Does an action, or checks an assertion. Tokens move at the next step.
    pub fn perform(&mut self, instruction: &Instruction) -> Result<(), String> {
        use Instruction::*;
        let run = &mut self.run;
        let given = |variables: &Variables, is_example: bool| (!is_example).then(|| Answer::proceed(variables.clone()));
        let thrown = |code: &String, message: &Option<String>, variables: &Variables| {
            Some(Answer::Throw { code: code.clone(), message: message.clone(), variables: variables.clone() })
        };
        match instruction {
            CreateProcessInstance {
                process_definition_selector,
                variables,
                start_instructions,
                runtime_instructions,
            } => {
                let process = run.find_process(&process_definition_selector.process_definition_id, None)?;
                let mut start = Start::with(variables.clone());
                start.at = start_instructions.iter().map(|at| at.element_id.clone()).collect();
                let last =
                    |RuntimeInstruction::TerminateProcessInstance { after_element_id }: &_| after_element_id.clone();
                start.until = runtime_instructions.iter().map(last).collect();
                run.start(process, &start)?;
            }
            CompleteJob { job_selector, variables, use_example_data } => {
                self.answer_job(job_selector, None, given(variables, *use_example_data))?;
            }
            CompleteJobAdHocSubProcess {
                job_selector,
                variables,
                activate_elements,
                cancel_remaining_instances,
                completion_condition_fulfilled,
            } => {
                let answer = Answer::Steer {
                    variables: variables.clone(),
                    activate: activate_elements
                        .iter()
                        .map(|it| (it.element_id.clone(), it.variables.clone()))
                        .collect(),
                    cancels_remaining: *cancel_remaining_instances,
                    is_done: *completion_condition_fulfilled,
                };
                self.answer_job(job_selector, Some(JobKind::AdHoc), Some(answer))?;
            }
            CompleteJobUserTaskListener { job_selector, denied, corrections } => {
                let answer = if *denied {
                    Answer::Deny
                } else {
                    Answer::Correct { corrections: corrections.clone().unwrap_or_default() }
                };
                self.answer_job(job_selector, Some(JobKind::TaskListener), Some(answer))?;
            }
            ThrowBpmnErrorFromJob { job_selector, error_code, error_message, variables } => {
                self.answer_job(job_selector, None, thrown(error_code, error_message, variables))?;
            }
            CompleteUserTask { user_task_selector, variables, use_example_data } => {
                self.complete_user_task(user_task_selector, given(variables, *use_example_data))?;
            }
            PublishMessage { name, correlation_key, variables, time_to_live, message_id } => {
                let time_to_live = time_to_live.unwrap_or(USUAL_TIME_TO_LIVE);
                let message =
                    Message { time_to_live, id: message_id.clone(), ..message(name, correlation_key, variables) };
                let keeps_none = run.tokens().first().is_some_and(|first| !first.rules().correlates_by_key);
                if !run.publish(message)? && keeps_none {
                    return Err(format!(
                        "Nothing waits for the message `{name}`, and only Camunda 8 keeps one for later"
                    ));
                }
            }
            CorrelateMessage { name, correlation_key, variables } => {
                if !run.publish(message(name, correlation_key, variables))? {
                    let key = correlation_key.as_ref().map(|key| format!(" with the key `{key}`")).unwrap_or_default();
                    return Err(format!("Nothing waits for the message `{name}`{key}"));
                }
            }
            BroadcastSignal { signal_name, variables } => run.broadcast(signal_name, variables),
            EvaluateConditionalStartEvent { variables } => run.start_by_condition(variables),
            EvaluateDecision { decision_definition_selector, variables } => {
                let id = decision_definition_selector
                    .decision_definition_id
                    .as_ref()
                    .ok_or("The selector has no `decisionDefinitionId`")?;
                run.evaluate_decision(id, variables)?;
            }
            UpdateVariables { process_instance_selector, element_selector, variables } => {
                run.update(active_token(run, process_instance_selector, element_selector.as_ref())?, variables);
            }
            ResolveIncident { incident_selector } => {
                let wait = run.waits().find(|wait| incident_selector.selects(run, wait));
                let id = wait.ok_or_else(|| format!("There is no incident with {incident_selector}"))?.id;
                run.answer(id, &Answer::proceed(Variables::default()))?;
            }
            IncreaseTime { duration } => {
                let timer = timer::parse(duration.trim(), Form::Duration, Dialect::Camunda8).ok();
                let later = timer.and_then(|timer| timer.due(run.now(), None));
                run.set_time(later.ok_or_else(|| format!("`{duration}` is no duration, such as `PT2H` or `P3D`"))?);
            }
            SetTime { time } => run
                .set_time(instant(time).ok_or_else(|| format!("`{time}` is no time, such as `2030-01-31T09:00:00Z`"))?),
            MockJobWorkerCompleteJob { job_type, variables, use_example_data } => {
                self.mock_worker(job_type, given(variables, *use_example_data));
            }
            MockJobWorkerThrowBpmnError { job_type, error_code, error_message, variables } => {
                self.mock_worker(job_type, thrown(error_code, error_message, variables));
            }
            MockChildProcess { process_definition_id, variables } => {
                run.mock_process(process_definition_id, variables.clone())
            }
            MockDmnDecision { decision_definition_id, variables, decision_output } => {
                let output = decision_output.as_ref().map(from_json).transpose().map_err(|error| error.to_string())?;
                run.mock_decision(decision_definition_id, output.unwrap_or_else(|| variables.to_value()));
            }
            ChoosePath { element_ids } => choose(run, element_ids)?,
            _ => assertions::check(run, instruction)?,
        }
        Ok(())
    }

    /// A second mock of one job type takes the place of the first.
    fn mock_worker(&mut self, job_type: &str, answer: Option<Answer>) {
        self.workers.retain(|worker| worker.job_type != job_type);
        self.workers.push(Worker { job_type: job_type.into(), answer });
    }

    fn answer_job(
        &mut self,
        selector: &JobSelector,
        kind: Option<JobKind>,
        answer: Option<Answer>,
    ) -> Result<(), String> {
        let is_meant = |wait: &&Wait<'p>| {
            selector.selects(&self.run, wait) && wait.job().is_some_and(|job| kind.is_none_or(|kind| job.kind == kind))
        };
        let wait = self.run.waits().find(is_meant).ok_or_else(|| format!("No job is open with {selector}"))?;
        self.run.answer(wait.id, &answer.unwrap_or_else(|| Answer::proceed(wait.example_data())))
    }

    fn complete_user_task(&mut self, selector: &UserTaskSelector, answer: Option<Answer>) -> Result<(), String> {
        let run = &self.run;
        let is_meant = |wait: &&Wait<'p>| selector.selects(run, &run[wait.token], run.user_task(wait.token));
        let Some(wait) = run.waits().filter(is_meant).find(|wait| matches!(wait.on, Awaited::UserTask)) else {
            let is_job = |wait: &Wait<'_>| {
                wait.node.is(Kind::UserTask) && wait.job().is_some_and(|job| job.kind == JobKind::Task)
            };
            let hint = if run.waits().filter(is_meant).any(is_job) {
                "; without `zeebe:userTask` it is a job, for COMPLETE_JOB"
            } else {
                ""
            };
            return Err(format!("No user task is open with {selector}{hint}"));
        };
        self.run.answer(wait.id, &answer.unwrap_or_else(|| Answer::proceed(wait.example_data())))
    }
}

/// The oldest active token of an element, or without one the token of the process.
fn active_token(
    run: &Run<'_>,
    process: &ProcessSelector,
    element: Option<&ElementSelector>,
) -> Result<TokenId, String> {
    let process = process.find(run)?;
    let mut active = run.tokens().iter().filter(|token| token.process == process.id && token.state == State::Active);
    let token =
        active.find(|token| element.is_none_or(|wanted| token.is_element_instance() && wanted.selects(*token.node)));
    let absent = || element.map_or("The instance has ended".into(), |wanted| format!("{wanted} is not active"));
    Ok(token.ok_or_else(absent)?.id)
}

fn choose(run: &mut Run<'_>, ids: &[String]) -> Result<(), String> {
    let is_chosen = |option: &Node<'_>| ids.iter().any(|id| id == option.id_or_empty());
    let wait =
        run.waits().find(|wait| matches!(&wait.on, Awaited::Choice { options, .. } if options.iter().any(is_chosen)));
    let id = wait.ok_or_else(|| format!("No choice offers `{}`", ids.join("`, `")))?.id;
    run.answer(id, &Answer::Choose { ids: ids.to_vec() })
}

fn message(name: &str, key: &Option<String>, variables: &Variables) -> Message {
    Message {
        name: name.into(),
        key: key.clone().unwrap_or_default(),
        variables: variables.clone(),
        ..Message::default()
    }
}

/// The milliseconds of a date and time with an offset or a zone.
pub fn instant(text: &str) -> Option<i64> {
    Temporal::parse(text.trim(), Zones::BUNDLED)?.unix_millis()
}
