//! Events that throw, and the way of an error or an escalation to the event that catches it.

use bpmn_expr::Value;
use bpmn_model::Kind;
use bpmn_semantics::{Expects, events};

use super::flows::link_target;
use super::{Done, Next, Run, Task};
use crate::dialect::Side;
use crate::variables::as_text;
use crate::{Incident, Node, Role, TokenId, Variables};

/// An error or an escalation on its way.
pub(super) struct Thrown<'t> {
    pub(super) trigger: Kind,
    pub(super) code: Option<String>,
    pub(super) message: Option<String>,
    pub(super) variables: &'t Variables,
}

impl<'p> Run<'p> {
    /// The work of a throw event or an end event.
    pub(super) fn throw(&mut self, token: TokenId) -> Done<'p> {
        let event = self[token].node;
        let (Some(definition), Some(scope)) = (event.definition(), self[token].parent) else { return Ok(Next::GoOn) };
        match definition.kind() {
            Kind::MessageEventDefinition => return self.implement(token),
            Kind::CompensateEventDefinition => return Ok(self.compensate(token, definition)),
            Kind::TerminateEventDefinition => self.terminate_children(scope, Some(token)),
            Kind::CancelEventDefinition => {
                self.terminate_children(scope, Some(token));
                self.do_first(token, [Task::CancelTransaction]);
                return Ok(self.compensate(token, definition));
            }
            Kind::SignalEventDefinition => {
                let name = self.event_name(token, event, definition)?;
                let payload = self.gather(token, &event.file.dialect().signal_payload(definition))?;
                self.broadcast(&name, &payload);
            }
            Kind::LinkEventDefinition if link_target(event).is_none() => {
                return Err(Incident::failed("No event catches this link"));
            }
            Kind::ErrorEventDefinition | Kind::EscalationEventDefinition => {
                let subject = events::subject(*definition).map(|subject| event.to(subject));
                let message = subject.and_then(|subject| subject.file.dialect().error_message(subject));
                let message = message.map(|message| self.evaluate(token, &message, Expects::Anything)).transpose()?;
                self.throw_subject(token, definition.kind(), subject, message.as_ref().map(as_text))?;
            }
            _ => {}
        }
        Ok(Next::GoOn)
    }

    pub(super) fn check_job_result(&mut self, token: TokenId) -> Done<'p, ()> {
        let task = self[token].node;
        for (condition, error) in task.file.dialect().errors_of_job(task) {
            match self.holds(token, &condition) {
                Ok(true) => return self.throw_subject(token, Kind::ErrorEventDefinition, Some(error), None),
                Ok(false) => {}
                // The engine passes over a condition that fails, too.
                Err(incident) => {
                    self.note(token, format!("The condition of an error counts as false. {}", incident.message))
                }
            }
        }
        Ok(())
    }

    fn throw_subject(
        &mut self,
        token: TokenId,
        trigger: Kind,
        subject: Option<Node<'p>>,
        message: Option<String>,
    ) -> Done<'p, ()> {
        let coded = subject.map(|subject| (subject, events::key_attribute(subject.kind())));
        let code = coded.and_then(|(subject, name)| subject.filled_formula(name));
        let code = code.map(|code| self.text(token, &code, "code")).transpose()?;
        self.propagate(token, &Thrown { trigger, code, message, variables: &Variables::default() })
    }

    /// Hands what `token` throws to the innermost event that catches it, also in a calling process.
    pub(super) fn propagate(&mut self, token: TokenId, thrown: &Thrown<'_>) -> Done<'p, ()> {
        let rules = self[token].rules();
        let found = self.catcher(token, thrown.trigger, thrown.code.as_deref());
        let is_lost = found.is_none() && thrown.trigger == Kind::ErrorEventDefinition;
        let error = thrown.code.as_ref().map_or("the error".into(), |code| format!("the error `{code}`"));
        if is_lost && rules.needs_errors_caught {
            return Err(Incident::failed(format!("No event catches {error}")));
        }
        let nothing = Variables::default();
        let (own, carried) =
            if rules.sets_results_at_once { (thrown.variables, &nothing) } else { (&nothing, thrown.variables) };
        self.set_all(token, own);
        if rules.maps_outputs_when_cancelled {
            self.return_from_calls(token, found.map(|(guarded, _)| guarded))?;
        }
        if let Some((guarded, event)) = found {
            let names =
                event.definition().map(|definition| event.file.dialect().caught_into(definition)).unwrap_or_default();
            for (name, value) in names.into_iter().zip([&thrown.code, &thrown.message]) {
                if let Some(name) = name {
                    self.set(guarded, name, &Value::from(value.as_deref()));
                }
            }
            self.divert(guarded, event, carried);
        } else if is_lost {
            self.note(token, format!("No event catches {error}, so its path ends"));
            self.token_mut(token).tasks.retain(|task| !matches!(task, Task::Route));
        }
        Ok(())
    }

    /// The token that is guarded against this, and the event that guards it. Of two events on one token, an event
    /// sub-process comes before a boundary event, and then the one that names the code.
    pub(super) fn catcher(&self, token: TokenId, trigger: Kind, code: Option<&str>) -> Option<(TokenId, Node<'p>)> {
        self.chain(token).find_map(|guarded| {
            let fitting = guarded.catchers.iter().filter_map(|&event| {
                let caught = events::key_of(*event.definition().filter(|definition| definition.is(trigger))?);
                (caught.is_none() || caught == code).then_some((event.is(Kind::BoundaryEvent), caught.is_none(), event))
            });
            fitting.min_by_key(|&(is_outer, takes_any, _)| (is_outer, takes_any)).map(|(.., event)| (guarded.id, event))
        })
    }

    /// The codes of the errors that are caught if this token throws them. An event that takes any error gives None.
    pub fn caught_errors(&self, token: TokenId) -> Vec<(Option<&'p str>, Node<'p>)> {
        let events = self.chain(token).flat_map(|guarded| guarded.catchers.iter().copied());
        let coded = events.filter_map(|event| {
            let definition = event.definition().filter(|definition| definition.is(Kind::ErrorEventDefinition))?;
            Some((events::key_of(definition.element), event))
        });
        let is_first = |&(code, event): &(Option<&str>, Node<'p>)| {
            self.catcher(token, Kind::ErrorEventDefinition, code).is_some_and(|(_, first)| first == event)
        };
        coded.filter(is_first).collect()
    }

    /// Each called process from `token` up to `last` gives its variables to its caller.
    fn return_from_calls(&mut self, token: TokenId, last: Option<TokenId>) -> Done<'p, ()> {
        let depth = last.map_or(0, |last| self[last].depth);
        let called = self.chain(token).filter(|scope| scope.role == Role::Process && scope.depth >= depth);
        for (process, call) in Vec::from_iter(called.filter_map(|process| Some((process.id, process.parent?)))) {
            let returns = self[call].tasks.iter().filter_map(|task| match task {
                Task::Pass(Side::Output, passed) => Some(passed.clone()),
                _ => None,
            });
            let variables = self.gather(process, &Vec::from_iter(returns))?;
            self.set_all(call, &variables);
        }
        Ok(())
    }

    /// The last task of a cancel end event, after the compensation.
    pub(super) fn cancel_transaction(&mut self, token: TokenId) -> Done<'p, ()> {
        let found = self.catcher(token, Kind::CancelEventDefinition, None);
        let (transaction, event) =
            found.ok_or_else(|| Incident::failed("No boundary event catches the cancellation"))?;
        self.divert(transaction, event, &Variables::default());
        Ok(())
    }
}
