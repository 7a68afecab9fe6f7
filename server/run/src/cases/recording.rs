//! A run that writes down what is done to it, so that it can be saved as a test case.

mod case;

use std::sync::Arc;

use bpmn_model::Kind;

use super::{
    Activation, ElementSelector, IncidentSelector, Instruction, JobSelector, Player, ProcessSelector, UserTaskSelector,
};
use crate::run::first_nodes;
use crate::wait::time_text;
use crate::{Answer, Awaited, Node, Project, Refusal, Run, Variables, Wait, WaitId};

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
        // `event` stays only if it is not where the process would start anyway.
        let usual = first_nodes(process).ok();
        let event = event
            .or_else(|| process.start_events().next().filter(|_| usual.is_none()))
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
            (Some(Kind::TimerEventDefinition), _, Some(due)) if variables.is_empty() => {
                self.instruction_to_reach(due, event)
            }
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
        let instructions =
            self.run.wait(id).map(|wait| self.instructions_for(wait, answer.clone())).unwrap_or_default();
        self.run.answer(id, answer)?;
        if let Some(variables) = answer.variables() {
            self.given.merge(variables);
        }
        self.instructions.extend(instructions);
        Ok(())
    }

    fn instructions_for(&self, wait: &Wait<'p>, answer: Answer) -> Vec<Instruction> {
        let element_id = wait.node.id().map(str::to_owned);
        // A node's own job needs no type, which may be computed; its listeners do.
        let job_type = wait.job().filter(|job| !job.kind.is_of_node()).map(|job| job.r#type.clone());
        let job_selector = JobSelector { job_type, element_id, process_definition_id: None };
        let instruction = match answer {
            Answer::Proceed { variables } => return self.instructions_to_proceed(wait, job_selector, variables),
            Answer::Throw { code, message, variables } => {
                Instruction::ThrowBpmnErrorFromJob { job_selector, error_code: code, error_message: message, variables }
            }
            Answer::Choose { ids } => Instruction::ChoosePath { element_ids: ids },
            Answer::Steer { variables, activate, cancels_remaining, is_done } => {
                let activations =
                    activate.into_iter().map(|(element_id, variables)| Activation { element_id, variables });
                Instruction::CompleteJobAdHocSubProcess {
                    job_selector,
                    variables,
                    activate_elements: activations.collect(),
                    cancel_remaining_instances: cancels_remaining,
                    completion_condition_fulfilled: is_done,
                }
            }
            Answer::Correct { corrections } => {
                Instruction::CompleteJobUserTaskListener { job_selector, denied: false, corrections: Some(corrections) }
            }
            Answer::Deny => Instruction::CompleteJobUserTaskListener { job_selector, denied: true, corrections: None },
        };
        vec![instruction]
    }

    fn instructions_to_proceed(
        &self,
        wait: &Wait<'p>,
        job_selector: JobSelector,
        variables: Variables,
    ) -> Vec<Instruction> {
        let element_id = job_selector.element_id.clone();
        let update = Some(variables.clone()).filter(|variables| !variables.is_empty()).map(|variables| {
            let token = &self.run[wait.token];
            Instruction::UpdateVariables {
                process_instance_selector: ProcessSelector::of(self.run.process_id(token.id)),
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
            Awaited::Timer { due, .. } => {
                update.into_iter().chain([self.instruction_to_reach(due, Some(wait.node))]).collect()
            }
            Awaited::Incident(_) => {
                let incident_selector = IncidentSelector { element_id, process_definition_id: None };
                update.into_iter().chain([Instruction::ResolveIncident { incident_selector }]).collect()
            }
            Awaited::Condition => update.into_iter().collect(),
            _ => vec![Instruction::CompleteJob { job_selector, variables, use_example_data: false }],
        }
    }

    /// Moves the clock to a timer. An engine's clock starts at another time, so only a date is given as one.
    fn instruction_to_reach(&self, due: i64, event: Option<Node<'p>>) -> Instruction {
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
