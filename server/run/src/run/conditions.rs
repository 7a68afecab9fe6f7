//! Conditional events, which are tested when they are armed and when a variable changes that they can see.

use bpmn_expr::Value;
use bpmn_model::Kind;
use bpmn_semantics::Expects;
use itertools::Itertools;

use super::Run;
use super::evaluation::paths_read;
use super::repetition::written_condition;
use crate::formula::Formula;
use crate::{Awaited, Node, TokenId, Variables, Wait, WaitId};

#[derive(Clone)]
pub(super) struct Change {
    pub(super) scope: TokenId,
    pub(super) name: String,
    pub(super) is_new: bool,
    /// False if it was set to the value that it had.
    pub(super) is_altered: bool,
}

impl<'p> Run<'p> {
    /// Starts the processes whose start event's condition holds for these variables.
    pub(crate) fn start_by_condition(&mut self, variables: &Variables) {
        let events = self.start_events(Kind::ConditionalEventDefinition, |run, event| {
            let condition = event_condition(event).unwrap_or_default();
            run.evaluate_with(None, variables, &condition, Expects::Boolean)
                .is_ok_and(|holds| holds == Value::Boolean(true))
        });
        for event in events {
            self.start_by_event(event, variables);
        }
    }

    /// Tests the conditions among the waits that were just `armed`, and those that a change of a variable concerns.
    pub(super) fn test_conditions(&mut self, armed: &[WaitId]) {
        let changes = std::mem::take(&mut self.changes);
        let is_conditional = |wait: &&Wait<'_>| matches!(wait.on, Awaited::Condition);
        let mut due =
            armed.iter().filter_map(|id| self.waits.get(id)).filter(is_conditional).map(|wait| wait.id).collect_vec();
        if !changes.is_empty() && self.has_conditional_events {
            let concerned = self
                .waits()
                .filter(is_conditional)
                .filter(|wait| changes.iter().any(|change| self.concerns(wait, change)));
            due.extend(concerned.map(|wait| wait.id));
        }
        self.has_conditional_events |= !due.is_empty();
        due.into_iter().sorted().dedup().for_each(|id| self.test_condition(id));
    }

    fn concerns(&self, wait: &Wait<'p>, change: &Change) -> bool {
        let Some(definition) = wait.node.definition() else { return false };
        let filter = definition.file.dialect().change_filter(definition);
        let is_read =
            || paths_read(&event_condition(wait.node).unwrap_or_default()).iter().any(|path| path[0] == change.name);
        self.scopes(wait.token).any(|scope| scope.id == change.scope)
            && (change.is_altered || !filter.is_by_reads)
            && (filter.events.is_empty() || filter.events.contains(&if change.is_new { "create" } else { "update" }))
            && if filter.names.is_empty() {
                !filter.is_by_reads || is_read()
            } else {
                filter.names.contains(&&*change.name)
            }
    }

    /// A condition that fails, as it does while a variable is missing, does not hold.
    fn test_condition(&mut self, id: WaitId) {
        let Some(&Wait { token, node, .. }) = self.waits.get(&id) else { return };
        match self.holds(token, &event_condition(node).unwrap_or_default()) {
            Ok(true) => self.trigger(id, &Variables::default()),
            Err(incident) if incident.is_unplayable => {
                self.note(
                    token,
                    format!("The condition of {} counts as false. {}", node.described(), incident.message),
                );
            }
            _ => {}
        }
    }

    /// Sets variables for a condition. One that the runner cannot evaluate is taken to hold.
    pub(super) fn meet_condition(&mut self, id: WaitId, variables: &Variables) {
        let Some(&Wait { token, node, .. }) = self.waits.get(&id) else { return };
        self.set_all(token, variables);
        let verdict = self.clone().holds(token, &event_condition(node).unwrap_or_default());
        if verdict.is_err_and(|incident| incident.is_unplayable || self[token].rules().is_sketch) {
            self.trigger(id, &Variables::default());
        }
    }
}

pub(crate) fn event_condition(event: Node<'_>) -> Option<Formula<'_>> {
    written_condition(event.definition()?.child_node(Kind::Condition)?)
}
