//! A run that writes down what is done to it, so that it can be saved as a test case.

use std::sync::Arc;

use bpmn_model::Kind;
use itertools::Itertools;

use super::{
    Activation, Case, ElementSelector, ElementState, IncidentSelector, Instruction, JobSelector, Player,
    ProcessSelector, ProcessState, UserTaskSelector,
};
use crate::run::first_nodes;
use crate::wait::time_text;
use crate::{
    Answer, Awaited, Happening, JobKind, Node, Project, Refusal, Run, State, TokenId, Variables, Wait, WaitId,
};

#[derive(Clone)]
#[non_exhaustive]
pub struct Recording<'p> {
    pub run: Run<'p>,
    pub process: Node<'p>,
    instructions: Vec<Instruction>,
    /// What was put in from outside, and so is not worth an assertion.
    given: Variables,
}

impl<'p> Recording<'p> {
    /// The process is not started yet, so that mocks and the clock can be set first.
    pub fn new(project: &'p Project, process: Node<'p>) -> Self {
        let run = Run::new(project, Arc::clone(&process.file.path));
        Self { run, process, instructions: Vec::new(), given: Variables::default() }
    }

    /// Starts the process at this start event, else at its plain one, else at its first.
    pub fn start(&mut self, event: Option<Node<'p>>, variables: &Variables) -> Result<(), Refusal> {
        let process = self.process;
        process.file.fault().map_or(Ok(()), Err)?;
        let usual = first_nodes(process).ok();
        let first = || process.nodes().find(|node| node.is(Kind::StartEvent)).map(|start| process.to(start));
        let event = event
            .or_else(|| first().filter(|_| usual.is_none()))
            .filter(|event| usual.is_none_or(|usual| usual != [*event]));
        self.run.deploy(process);
        self.given.merge(variables);
        let variables = variables.clone();
        let name = event.and_then(|event| self.run.start_name(event));
        let instruction = match (event.and_then(Node::trigger), name, self.run.next_start_time()) {
            (Some(Kind::MessageEventDefinition), Some(name), _) => {
                Instruction::CorrelateMessage { name, correlation_key: None, variables }
            }
            (Some(Kind::SignalEventDefinition), Some(signal_name), _) => {
                Instruction::BroadcastSignal { signal_name, variables }
            }
            (Some(Kind::TimerEventDefinition), _, Some(due)) if variables.is_empty() => self.reaching(due, event),
            // No command starts an instance at a start event, so it starts just after.
            _ => {
                let after = event.and_then(Node::flow_node).into_iter().flat_map(|event| event.successors());
                Instruction::CreateProcessInstance {
                    process_definition_selector: ProcessSelector::of(process.id_or_empty()),
                    variables,
                    start_instructions: after
                        .filter_map(|node| Some(Activation { element_id: node.id()?.into(), ..Activation::default() }))
                        .collect(),
                    runtime_instructions: Vec::new(),
                }
            }
        };
        self.perform(instruction)
    }

    /// Does what an instruction says. Those that mock a worker have no effect here.
    pub fn perform(&mut self, instruction: Instruction) -> Result<(), Refusal> {
        let mut player = Player::new(self.run.clone());
        player.perform(&instruction)?;
        self.run = player.run;
        self.instructions.push(instruction);
        Ok(())
    }

    pub fn answer(&mut self, id: WaitId, answer: &Answer) -> Result<(), Refusal> {
        let instructions = self.run.wait(id).map(|wait| self.answering(wait, answer.clone())).unwrap_or_default();
        self.run.answer(id, answer)?;
        if let Answer::Proceed { variables } | Answer::Throw { variables, .. } | Answer::Steer { variables, .. } =
            answer
        {
            self.given.merge(variables);
        }
        self.instructions.extend(instructions);
        Ok(())
    }

    /// What was done, and assertions of how things now stand.
    pub fn to_case(&self, name: impl Into<String>) -> Case {
        let mut instructions = self.instructions.clone();
        let Some(root) = self.run.tokens().first() else { return Case::new(name, instructions) };
        let selector = || ProcessSelector::of(root.element_id());
        let own = self.run.tokens().iter().filter(|token| token.process == root.id && token.is_element_instance());
        for (state, asserted) in [
            (State::Completed, ElementState::IsCompleted),
            (State::Terminated, ElementState::IsTerminated),
            (State::Active, ElementState::IsActiveExactly),
        ] {
            // Engines differ on how a gateway or a throw ends, and its neighbours tell the path as well.
            let is_telling = |node: Node<'_>| match state {
                State::Completed => !node.is(Kind::Gateway),
                State::Terminated => node.is(Kind::Activity),
                _ => true,
            };
            let ids = own
                .clone()
                .filter(|token| token.state == state && is_telling(token.node))
                .filter_map(|token| token.node.id());
            let element_selectors = ids.unique().map(ElementSelector::of).collect_vec();
            if !element_selectors.is_empty() {
                instructions.push(Instruction::AssertElementInstances {
                    process_instance_selector: selector(),
                    element_selectors,
                    state: asserted,
                });
            }
        }
        let computed =
            root.variables.iter().filter(|(name, value)| !self.run.is_unsteady && self.given.get(name) != Some(value));
        let variables: Variables = computed.map(|(name, value)| (name, value.clone())).collect();
        if !variables.is_empty() {
            instructions.push(Instruction::AssertVariables {
                process_instance_selector: selector(),
                element_selector: None,
                variable_names: Vec::new(),
                variables,
            });
        }
        let has_incident =
            self.run.waits().any(|wait| wait.incident().is_some() && self.run[wait.token].process == root.id);
        instructions.push(Instruction::AssertProcessInstance {
            process_instance_selector: selector(),
            state: Some(match root.state {
                State::Completed => ProcessState::IsCompleted,
                State::Terminated => ProcessState::IsTerminated,
                _ => ProcessState::IsActive,
            }),
            has_active_incidents: root.is_alive().then_some(has_incident),
        });
        Case::new(name, instructions)
    }

    /// The same, named by its [ending](Self::ending) if `name` is blank. It is refused if it would fail, as no
    /// instruction can force a condition or get past what cannot be played.
    pub fn to_passing_case(&self, name: &str) -> Result<Case, Refusal> {
        let case = self.to_case(if name.trim().is_empty() { self.ending() } else { name.trim().into() });
        match super::play(self.run.project, Arc::clone(&self.process.file.path), &case).failure {
            Some(failure) => {
                let why = failure.message.lines().next().unwrap_or_default();
                Err(format!("The case is not saved, as it would fail. {why}"))
            }
            None => Ok(case),
        }
    }

    /// A name for the case: where the instance ends or waits.
    pub fn ending(&self) -> String {
        let (run, root) = (&self.run, TokenId(0));
        let is_end = |token: &&crate::Token<'p>| {
            token.parent.is_some_and(|parent| parent == root || run[parent].node.is_event_sub_process())
                && token.node.is(Kind::EndEvent)
        };
        let entered = run
            .events()
            .iter()
            .filter(|event| matches!(event.what, Happening::Entered))
            .filter_map(|event| event.token);
        let last_end = entered.map(|token| &run[token]).filter(|token| token.process == root).rfind(is_end);
        let label = |node: Node<'_>| bpmn_model::wording::one_line(node.name().unwrap_or(node.id_or_empty()), 60);
        match (run.waits().rfind(|wait| wait.token != root && run[wait.token].is_alive()), last_end) {
            (Some(wait), _) => format!(
                "{} at {}",
                if wait.incident().is_some() { "Fails" } else { "Waits" },
                label(run[wait.token].node)
            ),
            (None, Some(end)) => format!("Ends at {}", label(end.node)),
            (None, None) => "Runs".into(),
        }
    }

    fn answering(&self, wait: &Wait<'p>, answer: Answer) -> Vec<Instruction> {
        let element_id = wait.node.id().map(str::to_owned);
        // A node's own job needs no type, which may be computed; its listeners do.
        let job_type =
            wait.job().filter(|job| !matches!(job.kind, JobKind::Task | JobKind::AdHoc)).map(|job| job.r#type.clone());
        let job_selector = JobSelector { job_type, element_id: element_id.clone(), process_definition_id: None };
        let variables = match answer {
            Answer::Proceed { variables } => variables,
            Answer::Throw { code, message, variables } => {
                return vec![Instruction::ThrowBpmnErrorFromJob {
                    job_selector,
                    error_code: code,
                    error_message: message,
                    variables,
                }];
            }
            Answer::Choose { ids } => return vec![Instruction::ChoosePath { element_ids: ids }],
            Answer::Steer { variables, activate, cancels_remaining, is_done } => {
                return vec![Instruction::CompleteJobAdHocSubProcess {
                    job_selector,
                    variables,
                    activate_elements: activate
                        .into_iter()
                        .map(|(element_id, variables)| Activation { element_id, variables })
                        .collect(),
                    cancel_remaining_instances: cancels_remaining,
                    completion_condition_fulfilled: is_done,
                }];
            }
            Answer::Correct { corrections } => {
                return vec![Instruction::CompleteJobUserTaskListener {
                    job_selector,
                    denied: false,
                    corrections: Some(corrections),
                }];
            }
            Answer::Deny => {
                return vec![Instruction::CompleteJobUserTaskListener {
                    job_selector,
                    denied: true,
                    corrections: None,
                }];
            }
        };
        let update = Some(variables.clone()).filter(|variables| !variables.is_empty()).map(|variables| {
            let token = &self.run[wait.token];
            Instruction::UpdateVariables {
                process_instance_selector: ProcessSelector::of(self.run[token.process].element_id()),
                element_selector: token.is_element_instance().then(|| ElementSelector::of(token.element_id())),
                variables,
            }
        });
        match wait.on.clone() {
            Awaited::UserTask => {
                let user_task_selector = UserTaskSelector { element_id, ..UserTaskSelector::default() };
                vec![Instruction::CompleteUserTask { user_task_selector, variables, use_example_data: false }]
            }
            Awaited::Message { name, key } => {
                vec![Instruction::CorrelateMessage { name, correlation_key: key, variables }]
            }
            Awaited::Signal { name } => vec![Instruction::BroadcastSignal { signal_name: name, variables }],
            Awaited::Timer { due, .. } => update.into_iter().chain([self.reaching(due, Some(wait.node))]).collect(),
            Awaited::Incident(_) => {
                let incident_selector = IncidentSelector { element_id, process_definition_id: None };
                update.into_iter().chain([Instruction::ResolveIncident { incident_selector }]).collect()
            }
            Awaited::Condition => update.into_iter().collect(),
            _ => vec![Instruction::CompleteJob { job_selector, variables, use_example_data: false }],
        }
    }

    /// Moves the clock to a timer. An engine's clock starts at another time, so only a date is given as one.
    fn reaching(&self, due: i64, event: Option<Node<'p>>) -> Instruction {
        let due = due.max(self.run.now());
        if event.and_then(Node::definition).is_some_and(|timer| timer.child(Kind::TimeDate).is_some()) {
            return Instruction::SetTime { time: time_text(due) };
        }
        let seconds = (due - self.run.now() + 999) / 1000;
        let duration = match [(86_400, "P", "D"), (3600, "PT", "H"), (60, "PT", "M")]
            .iter()
            .find(|(unit, ..)| seconds % unit == 0)
        {
            Some((unit, before, after)) => format!("{before}{}{after}", seconds / unit),
            None => format!("PT{seconds}S"),
        };
        Instruction::IncreaseTime { duration }
    }
}
