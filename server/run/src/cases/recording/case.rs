//! The test case that a recording becomes: what was done, and assertions of how things then stand.

use std::sync::Arc;

use bpmn_model::Kind;
use bpmn_model::wording::one_line;
use itertools::Itertools;

use super::Recording;
use crate::cases::{Case, ElementSelector, ElementState, Instruction, ProcessSelector, ProcessState, play};
use crate::{Node, Refusal, State, Token, TokenId, Variables};

impl<'p> Recording<'p> {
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
            let is_asserted = |node: Node<'_>| match state {
                State::Completed => !node.is(Kind::Gateway),
                State::Terminated => node.is(Kind::Activity),
                _ => true,
            };
            let ids = own
                .clone()
                .filter(|token| token.state == state && is_asserted(token.node))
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
        // Values that rest on the clock or on chance would differ on an engine.
        let computed = root
            .variables
            .iter()
            .filter(|(name, value)| !self.run.used_clock_or_random && self.given.get(name) != Some(value));
        let variables: Variables = computed.map(|(name, value)| (name, value.clone())).collect();
        if !variables.is_empty() {
            instructions.push(Instruction::AssertVariables {
                process_instance_selector: selector(),
                element_selector: None,
                variable_names: Vec::new(),
                variables,
            });
        }
        let has_incident = self.run.incidents().any(|wait| self.run[wait.token].process == root.id);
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

    /// The case, named by its [ending](Self::ending) if `name` is blank. It is refused if it would fail, as no
    /// instruction can force a condition or get past what cannot be played.
    pub fn to_passing_case(&self, name: &str) -> Result<Case, Refusal> {
        let case = self.to_case(if name.trim().is_empty() { self.ending() } else { name.trim().into() });
        match play(self.run.project, Arc::clone(&self.process.file.path), &case).failure {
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
        let is_end = |token: &&Token<'p>| {
            token.parent.is_some_and(|parent| parent == root || run[parent].node.is_event_sub_process())
                && token.node.is(Kind::EndEvent)
        };
        let last_end = run.entered().filter(|token| token.process == root).rfind(is_end);
        let label = |node: Node<'_>| one_line(node.name().unwrap_or(node.id_or_empty()), 60);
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
}
