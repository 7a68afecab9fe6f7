//! Messages and signals: who gets one, and the messages that are kept until someone waits for them.

use bpmn_model::Kind;
use itertools::Itertools;

use super::{Refusal, Run};
use crate::{Awaited, Happening, Node, TokenId, Variables, Wait, WaitId};

#[derive(Clone, Default)]
pub(crate) struct Message {
    pub(crate) name: String,
    pub(crate) key: String,
    pub(crate) variables: Variables,
    /// For how many milliseconds it is kept.
    pub(crate) time_to_live: i64,
    /// A second message with this id is refused while the first is kept.
    pub(crate) id: Option<String>,
}

#[derive(Clone, Default)]
pub(super) struct MessageBuffer {
    kept: Vec<Kept>,
    /// The instances that a message with a key has started. While one runs, that key starts no other.
    started: Vec<(TokenId, String)>,
}

#[derive(Clone)]
struct Kept {
    message: Message,
    until: i64,
    /// The ids of the processes that have had it. Each gets it once.
    receivers: Vec<String>,
    /// Whether it came by a message flow, which keeps a message whatever the engine.
    is_drawn: bool,
}

impl MessageBuffer {
    pub(super) fn has_any(&self) -> bool {
        !self.kept.is_empty()
    }
}

impl<'p> Run<'p> {
    /// Tells whether a process got it.
    pub(crate) fn publish(&mut self, message: Message) -> Result<bool, Refusal> {
        let now = self.now;
        self.messages.kept.retain(|kept| kept.until > now);
        let is_same = |Kept { message: other, .. }: &Kept| {
            (&other.name, &other.key, &other.id) == (&message.name, &message.key, &message.id)
        };
        if let Some(id) = message.id.as_ref().filter(|_| self.messages.kept.iter().any(is_same)) {
            return Err(format!("A message with the id `{id}` is published already"));
        }
        let until = now.saturating_add(message.time_to_live);
        Ok(self.deliver(Kept { message, until, receivers: Vec::new(), is_drawn: false }))
    }

    fn deliver(&mut self, mut kept: Kept) -> bool {
        // Camunda 8 gives a message to each process that waits for it. Elsewhere the first wait uses it up.
        let mut is_used_up = false;
        for id in self.waits.keys().copied().collect_vec() {
            if !is_used_up && self.waits.get(&id).is_some_and(|wait| self.is_for(&kept, wait)) {
                is_used_up = !self[self.waits[&id].token].rules().correlates_by_key;
                self.correlate(&mut kept, id);
            }
        }
        if !is_used_up {
            self.start_by_message(&mut kept);
        }
        let is_received = !kept.receivers.is_empty();
        if kept.until > self.now {
            self.messages.kept.push(kept);
        }
        is_received
    }

    fn is_for(&self, kept: &Kept, wait: &Wait<'p>) -> bool {
        let process = self.process_id(wait.token);
        let Awaited::Message { name, key } = &wait.on else { return false };
        *name == kept.message.name
            && key.as_ref().is_none_or(|key| *key == kept.message.key)
            && !kept.receivers.iter().any(|receiver| receiver == process)
    }

    fn correlate(&mut self, kept: &mut Kept, id: WaitId) {
        let token = self.waits[&id].token;
        self.receive(kept, token);
        self.trigger(id, &kept.message.variables);
    }

    fn receive(&mut self, kept: &mut Kept, token: TokenId) {
        kept.receivers.push(self.process_id(token).into());
        let key = Some(kept.message.key.clone()).filter(|key| !key.is_empty());
        self.record(token, Happening::MessageCorrelated { name: kept.message.name.clone(), key });
    }

    fn start_by_message(&mut self, kept: &mut Kept) {
        for event in self.start_events_named(Kind::MessageEventDefinition, &kept.message.name) {
            let process = event.process().and_then(|process| process.id()).unwrap_or_default();
            let is_running = |(token, key): &(TokenId, String)| {
                *key == kept.message.key && self[*token].is_alive() && self[*token].element_id() == process
            };
            if kept.receivers.iter().any(|receiver| receiver == process) || self.messages.started.iter().any(is_running)
            {
                continue;
            }
            let Some(token) = self.start_by_event(event, &kept.message.variables) else { continue };
            self.receive(kept, token);
            if !kept.message.key.is_empty() && self[token].rules().correlates_by_key {
                self.messages.started.push((token, kept.message.key.clone()));
            }
        }
    }

    /// Gives a wait that has just begun the kept messages that are for it, the oldest first.
    pub(super) fn deliver_kept_messages(&mut self, id: WaitId) {
        let mut all = std::mem::take(&mut self.messages.kept);
        for kept in &mut all {
            let Some(wait) = self.waits.get(&id) else { break };
            if kept.until > self.now
                && (kept.is_drawn || self[wait.token].rules().correlates_by_key)
                && self.is_for(kept, wait)
            {
                self.correlate(kept, id);
            }
        }
        self.messages.kept.splice(..0, all);
    }

    /// An instance has ended, so a kept message with its key may start the next.
    pub(super) fn start_by_kept_messages(&mut self, ended: TokenId) {
        if self.messages.started.iter().any(|&(token, _)| token == ended) {
            let (mut all, now) = (std::mem::take(&mut self.messages.kept), self.now);
            all.iter_mut().filter(|kept| kept.until > now).for_each(|kept| self.start_by_message(kept));
            self.messages.kept = all;
        }
    }

    /// In plain BPMN, a node that completes sends its messages to the events and receive tasks that they are drawn to.
    pub(super) fn send_along_message_flows(&mut self, token: TokenId) {
        let node = self[token].node;
        if !self[token].rules().is_sketch || !self[token].is(Kind::FlowNode) {
            return;
        }
        let flows = node.referrers_as("sourceRef").filter(|flow| flow.is(Kind::MessageFlow));
        for target in flows.filter_map(|flow| flow.target("targetRef")).map(|target| node.to(target)).collect_vec() {
            let holder = target.definition().unwrap_or(target);
            let is_receiver = target.is(Kind::CatchEvent) || target.is(Kind::ReceiveTask);
            let Some(name) = self.event_name(None, target, holder).ok().filter(|_| is_receiver) else { continue };
            if let Some(process) = target.process() {
                self.deploy(node.to(process));
            }
            let message = Message { name, ..Message::default() };
            self.deliver(Kept { message, until: i64::MAX, receivers: Vec::new(), is_drawn: true });
        }
    }

    pub(crate) fn broadcast(&mut self, signal: &str, variables: &Variables) {
        let is_for = |wait: &&Wait<'_>| matches!(&wait.on, Awaited::Signal { name } if name == signal);
        for id in self.waits().filter(is_for).map(|wait| wait.id).collect_vec() {
            self.trigger(id, variables);
        }
        for event in self.start_events_named(Kind::SignalEventDefinition, signal) {
            self.start_by_event(event, variables);
        }
    }

    fn start_events_named(&mut self, trigger: Kind, name: &str) -> Vec<Node<'p>> {
        self.start_events(trigger, |run, event| run.start_name(event).is_some_and(|own| own == name))
    }

    /// The name of the message or signal of a start event.
    pub(crate) fn start_name(&mut self, event: Node<'p>) -> Option<String> {
        self.event_name(None, event, event.definition()?).ok()
    }
}
