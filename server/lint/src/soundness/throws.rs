//! Which thrown events end their scope, and which scopes can be stopped from outside.

use bpmn_model::{Element, FlowNode, Kind, Model};
use rustc_hash::{FxHashMap, FxHashSet};

/// The boundary events of sub-processes and the start events of event sub-processes.
pub(super) struct Catchers<'m> {
    /// Whether the scope's catcher of this kind and code interrupts it. No code means any.
    interrupts: FxHashMap<(Element<'m>, Kind, Option<&'m str>), bool>,
    interruptible: FxHashSet<Element<'m>>,
}

impl<'m> Catchers<'m> {
    pub(super) fn new(model: &'m Model) -> Self {
        let mut catchers = Self { interrupts: FxHashMap::default(), interruptible: FxHashSet::default() };
        let sub_processes = model.all(Kind::SubProcess);
        let inner = sub_processes.clone().filter(|sub| sub.is_event_sub_process()).flat_map(|sub| {
            sub.nodes()
                .filter(|node| node.kind() == Kind::StartEvent)
                .filter_map(move |start| Some((sub.scope()?, start)))
        });
        let hosts = sub_processes.filter_map(Element::cast::<FlowNode<'m>>);
        let outer = hosts.flat_map(|host| host.boundary_events().map(move |event| (*host, event)));
        for (scope, event) in inner.chain(outer) {
            for definition in event.event_definitions() {
                catchers
                    .interrupts
                    .entry((scope, definition.kind(), code(definition)))
                    .or_insert(event.is_interrupting());
                if event.is_interrupting() && definition.kind() != Kind::CompensateEventDefinition {
                    catchers.interruptible.insert(scope);
                }
            }
        }
        catchers
    }

    pub(super) fn can_interrupt(&self, scope: Element<'m>) -> bool {
        std::iter::once(scope).chain(scope.ancestors()).any(|scope| self.interruptible.contains(&scope))
    }

    /// Whether every other token of the scope is withdrawn when `event` throws.
    pub(super) fn ends_scope(&self, event: FlowNode<'m>) -> bool {
        let is_end = event.kind() == Kind::EndEvent;
        event.event_definitions().any(|definition| match definition.kind() {
            Kind::TerminateEventDefinition | Kind::ErrorEventDefinition | Kind::CancelEventDefinition => is_end,
            // One that nothing here catches may well interrupt a call activity in another file.
            Kind::EscalationEventDefinition => self.interrupted_by(event, definition).unwrap_or(is_end),
            // So may a signal, but that is delivered in its own time: only the end of a path counts on it.
            Kind::SignalEventDefinition => is_end && self.interrupted_by(event, definition).unwrap_or(true),
            _ => false,
        })
    }

    /// Whether the nearest catcher interrupts, if there is one.
    fn interrupted_by(&self, event: FlowNode<'m>, definition: Element<'m>) -> Option<bool> {
        let catcher = |scope, code| self.interrupts.get(&(scope, definition.kind(), code)).copied();
        event.ancestors().find_map(|scope| catcher(scope, code(definition)).or_else(|| catcher(scope, None)))
    }
}

fn code(definition: Element<'_>) -> Option<&str> {
    match definition.kind() {
        Kind::EscalationEventDefinition => definition.target("escalationRef")?.value("escalationCode"),
        Kind::SignalEventDefinition => definition.target("signalRef").and_then(|signal| signal.name().or(signal.id())),
        _ => None,
    }
}
