//! Events that wait: how they are armed, and what happens when one is triggered.

use bpmn_model::{Element, FlowNode, Kind};
use bpmn_semantics::events;
use itertools::Itertools;

use super::{Done, Next, Run, Task};
use crate::formula::Formula;
use crate::{Awaited, Incident, Node, Role, TokenId, Variables, Wait, WaitId};

impl<'p> Run<'p> {
    /// Arms the event sub-processes in the token's node, and the events on its boundary.
    pub(super) fn subscribe(&mut self, token: TokenId) -> Done<'p, ()> {
        let (node, role) = (self[token].node, self[token].role);
        if !node.is(Kind::Activity) && !node.is(Kind::Process) {
            return Ok(());
        }
        let handlers = node.element.nodes().filter(|inner| inner.is_event_sub_process() && role != Role::Body);
        let starts = handlers.flat_map(|handler| handler.nodes()).filter(|start| start.is(Kind::StartEvent));
        let host = node.flow_node().filter(|_| !matches!(role, Role::Instance(_)));
        let events = starts.chain(host.into_iter().flat_map(FlowNode::boundary_events)).map(|event| node.to(event));
        let (catchers, waiting): (Vec<_>, Vec<_>) = events.partition(|event| {
            use Kind::*;
            matches!(
                event.trigger(),
                Some(
                    ErrorEventDefinition
                        | EscalationEventDefinition
                        | CancelEventDefinition
                        | CompensateEventDefinition
                )
            )
        });
        self.token_mut(token).catchers = catchers;
        self.arm(token, &waiting)
    }

    pub(super) fn unsubscribe(&mut self, token: TokenId) -> Next {
        // An event sub-process may have started since the scope's last token ended.
        if let Next::Wait = self.await_children(token) {
            self.do_first(token, [Task::Unsubscribe]);
            return Next::Wait;
        }
        self.end_waits(token, |_| true);
        self.token_mut(token).catchers.clear();
        Next::GoOn
    }

    /// The work of a catch event or a receive task.
    pub(super) fn catch(&mut self, token: TokenId) -> Done<'p> {
        let node = self[token].node;
        if node.trigger() == Some(Kind::LinkEventDefinition) {
            return Ok(Next::GoOn);
        }
        self.arm(token, &[node]).map(|()| Next::Wait)
    }

    /// The work of an event-based gateway.
    pub(super) fn catch_first(&mut self, token: TokenId) -> Done<'p> {
        let node = self[token].node;
        let events = node.flow_node().into_iter().flat_map(FlowNode::successors).map(|event| node.to(event));
        self.arm(token, &events.collect_vec()).map(|()| Next::Wait)
    }

    /// Arms all of the events, or none.
    fn arm(&mut self, token: TokenId, events: &[Node<'p>]) -> Done<'p, ()> {
        let mut armed = Vec::new();
        for &event in events {
            let awaited = self.awaited_by(token, event).map_err(|incident| match event == self[token].node {
                true => incident,
                false => Incident { message: format!("{}: {}", event.title(), incident.message), ..incident },
            })?;
            armed.extend(awaited.into_iter().map(|awaited| (event, awaited)));
        }
        for (event, awaited) in armed {
            let is_condition = matches!(awaited, Awaited::Condition);
            let wait = self.begin_wait(token, event, awaited);
            self.newly_armed.extend((is_condition || self.messages.has_any()).then_some(wait));
        }
        Ok(())
    }

    /// An event with several definitions waits for the first of them, where the engine allows that.
    fn awaited_by(&mut self, token: TokenId, event: Node<'p>) -> Done<'p, Vec<Awaited<'p>>> {
        let definitions: Vec<Element<'p>> = match event.flow_node() {
            Some(node) if event.file.dialect().rules().is_sketch => node.event_definitions().collect(),
            _ => event.definition().iter().map(|definition| **definition).collect(),
        };
        if definitions.len() > 1 && event.flag("parallelMultiple") == Some(true) {
            return Err(Incident::unplayable("The runner does not play events that wait for several triggers at once"));
        }
        if definitions.is_empty() {
            return Ok(vec![self.awaited_message(token, event, event)?]);
        }
        let each =
            definitions.into_iter().map(|definition| event.to(definition)).map(|definition| match definition.kind() {
                // An event of Flowable's registry is played as a message that has its key as the name.
                Kind::MessageEventDefinition | Kind::FlowableEventType => {
                    self.awaited_message(token, event, definition).map(Some)
                }
                Kind::SignalEventDefinition => {
                    Ok(Some(Awaited::Signal { name: self.event_name(token, event, definition)? }))
                }
                Kind::TimerEventDefinition => self.awaited_time(Some(token), event, definition),
                Kind::ConditionalEventDefinition => Ok(Some(Awaited::Condition)),
                Kind::FlowableVariableListenerEventDefinition => {
                    Err(Incident::unplayable("The runner does not play variable listeners"))
                }
                other => Err(Incident::failed(format!(
                    "It cannot wait for {}",
                    bpmn_model::wording::with_article(&other.words())
                ))),
            });
        each.flatten_ok().collect()
    }

    fn awaited_message(&mut self, token: TokenId, event: Node<'p>, holder: Node<'p>) -> Done<'p, Awaited<'p>> {
        let name = self.event_name(token, event, holder)?;
        let message = events::subject(*holder).map_or(holder, |message| holder.to(message));
        // The key of a boundary event does not see the local variables of its host.
        let scope = if event.is(Kind::BoundaryEvent) { self.outside(token) } else { token };
        let key = event.file.dialect().correlation_key(message).map(|key| self.text(scope, &key, "correlation key"));
        Ok(Awaited::Message { name, key: key.transpose()? })
    }

    /// The name of the message or signal that `holder` refers to. An event without one goes by its own id.
    pub(super) fn event_name(
        &mut self,
        token: impl Into<Option<TokenId>>,
        event: Node<'p>,
        holder: Node<'p>,
    ) -> Done<'p, String> {
        let subject = events::subject(*holder).map(|subject| holder.to(subject));
        let name = subject.filter(|subject| subject.name().is_some()).and_then(|subject| subject.formula("name"));
        let name = name.or_else(|| holder.file.dialect().own_event_name(holder));
        self.text(token, &name.unwrap_or(Formula::Text(subject.unwrap_or(event).id_or_empty())), "name")
    }

    /// Lets the event of a wait happen.
    pub(super) fn trigger(&mut self, id: WaitId, payload: &Variables) {
        let Some(&Wait { token, node: event, .. }) = self.waits.get(&id) else { return };
        self.acting = Some(token);
        let own = self[token].node;
        if event != own && !own.is(Kind::EventBasedGateway) {
            return self.divert(token, event, payload);
        }
        self.end_waits(token, |wait| wait.node == own || own.is(Kind::EventBasedGateway));
        if let Some(flow) = own
            .flow_node()
            .filter(|_| event != own)
            .and_then(|own| own.outgoing().find(|flow| flow.target() == event.flow_node()))
        {
            // The gateway completes without a result of its own, and hands the payload to the event.
            let gateway = self.token_mut(token);
            gateway.leaving = vec![(flow, None)];
            gateway.tasks.retain(|task| !matches!(task, Task::TakeResult));
        }
        self.give_result(token, payload);
        self.wake(token);
    }

    /// Lets a token pass its catch event or receive task, whose trigger has come already.
    pub(super) fn pass_as_triggered(&mut self, token: TokenId, payload: Variables) {
        let own = self.token_mut(token);
        own.result = payload;
        own.tasks.push_back(Task::AwaitChildren);
    }

    /// Starts the path of a boundary event, or the event sub-process of a start event, that guards `token`.
    pub(super) fn divert(&mut self, token: TokenId, event: Node<'p>, payload: &Variables) {
        let (rules, interrupts) = (self[token].rules(), event.flow_node().is_some_and(FlowNode::is_interrupting));
        if rules.sets_results_at_once {
            self.set_all(token, payload);
        }
        let started = match (event.parent().filter(|_| event.is(Kind::StartEvent)), self[token].parent) {
            (Some(handler), _) => {
                if interrupts {
                    self.interrupt(token, event);
                }
                let started = self.spawn(event.to(handler), Role::Node, Some(token));
                self.token_mut(started).tasks.push_back(Task::StartAt(vec![event]));
                started
            }
            (None, Some(scope)) => {
                // The new token comes first, so that the scope is never empty.
                let started = self.spawn(event, Role::Node, Some(scope));
                if interrupts || event.trigger() == Some(Kind::ErrorEventDefinition) {
                    self.terminate(token);
                }
                started
            }
            (None, None) => return,
        };
        if !rules.sets_results_at_once {
            self.token_mut(started).result = payload.clone();
        }
    }

    /// Empties a scope for its interrupting event sub-process, which `event` starts.
    fn interrupt(&mut self, scope: TokenId, event: Node<'p>) {
        self.terminate_children(scope, None);
        let ends_all = self[scope].rules().interruption_ends_all_waits;
        let is_steering = |wait: &Wait<'_>| {
            matches!(wait.on, Awaited::Choice { .. }) || wait.job().is_some_and(|job| job.kind == crate::JobKind::AdHoc)
        };
        self.end_waits(scope, |wait| {
            wait.node.is(Kind::StartEvent) || is_steering(wait) || (ends_all && wait.node.is(Kind::BoundaryEvent))
        });
        let own = self.token_mut(scope);
        own.catchers.retain(|&catcher| catcher != event && (ends_all || !catcher.is(Kind::StartEvent)));
        own.is_closing = true;
    }
}
