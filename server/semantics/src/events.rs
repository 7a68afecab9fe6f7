//! Which throw reaches which catch: errors, escalations, signals and compensation. Links are steps of the flow graph, in
//! [`bpmn_model::query::Steps`].

use bpmn_model::{Element, FlowNode, Kind, Model, marks};
use itertools::Itertools;
use rustc_hash::{FxHashMap, FxHashSet};

/// The message, signal, error or escalation that an event definition or a task refers to.
pub fn subject(holder: Element<'_>) -> Option<Element<'_>> {
    let (attribute, kind) = reference_of(holder)?;
    holder.target(attribute).filter(|subject| subject.is(kind))
}

/// The attribute by which an event definition or a task refers to its subject, and the subject's kind.
pub fn reference_of(holder: Element<'_>) -> Option<(&'static str, Kind)> {
    Some(match holder.kind() {
        Kind::MessageEventDefinition | Kind::ReceiveTask | Kind::SendTask => ("messageRef", Kind::Message),
        Kind::SignalEventDefinition => ("signalRef", Kind::Signal),
        Kind::ErrorEventDefinition => ("errorRef", Kind::Error),
        Kind::EscalationEventDefinition => ("escalationRef", Kind::Escalation),
        _ => return None,
    })
}

/// The attribute of a subject by which engines match a throw with a catch.
pub fn key_attribute(subject: Kind) -> &'static str {
    match subject {
        Kind::Error => "errorCode",
        Kind::Escalation => "escalationCode",
        _ => "name",
    }
}

/// The code or name that an event definition throws or waits for. A catch without one takes any.
pub fn key_of(definition: Element<'_>) -> Option<&str> {
    let subject = subject(definition)?;
    // Sketches often leave a signal without a name, and still mean only that one.
    let id = subject.id().filter(|_| subject.is(Kind::Signal));
    subject.value(key_attribute(subject.kind())).filter(|key| !key.trim().is_empty()).or(id)
}

/// An error or escalation with a fixed code, as an event of an executable process throws it.
#[derive(Clone, Copy)]
#[non_exhaustive]
pub struct CodedThrow<'m> {
    pub node: FlowNode<'m>,
    pub trigger: Kind,
    pub subject: Element<'m>,
    pub code: &'m str,
}

pub fn coded_throws(model: &Model) -> impl Iterator<Item = CodedThrow<'_>> {
    let definitions = model.all(Kind::ErrorEventDefinition).chain(model.all(Kind::EscalationEventDefinition));
    definitions.filter_map(|definition| {
        let node = definition.parent().filter(|event| event.is(Kind::ThrowEvent) && event.is_executable())?.cast()?;
        let code = key_of(definition).filter(|code| !marks::is_expression(code))?;
        Some(CodedThrow { node, trigger: definition.kind(), subject: subject(definition)?, code })
    })
}

/// The boundary events and the starts of event sub-processes, by the activity or scope that they guard.
pub struct Catchers<'m> {
    by_key: FxHashMap<(Element<'m>, Kind, Option<&'m str>), FlowNode<'m>>,
    interruptible: FxHashSet<Element<'m>>,
}

impl<'m> Catchers<'m> {
    pub fn new(model: &'m Model) -> Self {
        let mut catchers = Self { by_key: FxHashMap::default(), interruptible: FxHashSet::default() };
        let events = model.all(Kind::StartEvent).chain(model.all(Kind::BoundaryEvent)).filter_map(Element::cast);
        for (guarded, event) in events.filter_map(|event| Some((guarded_by(event)?, event))) {
            for definition in event.event_definitions() {
                catchers.by_key.entry((guarded, definition.kind(), key_of(definition))).or_insert(event);
                if event.is_interrupting() && definition.kind() != Kind::CompensateEventDefinition {
                    catchers.interruptible.insert(guarded);
                }
            }
        }
        catchers
    }

    /// The event that catches a trigger with this key which is thrown in `origin`: the innermost, and of two there
    /// the one that names the key.
    pub fn nearest(&self, origin: Element<'m>, trigger: Kind, key: Option<&str>) -> Option<FlowNode<'m>> {
        let by_key: &FxHashMap<(Element<'_>, Kind, Option<&str>), FlowNode<'m>> = &self.by_key;
        let catcher = |guarded, key| by_key.get(&(guarded, trigger, key)).copied();
        let mut around = std::iter::once(origin).chain(origin.ancestors());
        around.find_map(|guarded| catcher(guarded, key).or_else(|| catcher(guarded, None)))
    }

    /// The keys that are caught around `origin`, each with its event definition, in document order.
    pub fn around(&self, origin: Element<'m>, trigger: Kind) -> impl Iterator<Item = (&'m str, Element<'m>)> {
        let definitions = self.guarding(origin).flat_map(FlowNode::event_definitions).filter(move |it| it.is(trigger));
        definitions.sorted().dedup().filter_map(|definition| Some((key_of(definition)?, definition)))
    }

    /// The events that guard `origin` or a scope around it, in no order.
    pub fn guarding(&self, origin: Element<'m>) -> impl Iterator<Item = FlowNode<'m>> {
        let guards = move |guarded: Element<'m>| guarded == origin || guarded.contains(origin);
        self.by_key.iter().filter(move |((guarded, ..), _)| guards(*guarded)).map(|(_, &event)| event)
    }

    /// Whether an event can stop `scope` from outside its flow.
    pub fn can_interrupt(&self, scope: Element<'m>) -> bool {
        std::iter::once(scope).chain(scope.ancestors()).any(|scope| self.interruptible.contains(&scope))
    }

    /// Whether every other token of the scope is withdrawn when `event` throws.
    pub fn ends_scope(&self, event: FlowNode<'m>) -> bool {
        let is_end = event.kind() == Kind::EndEvent;
        event.event_definitions().any(|definition| {
            let interrupts =
                || self.nearest(*event, definition.kind(), key_of(definition)).map(FlowNode::is_interrupting);
            match definition.kind() {
                Kind::TerminateEventDefinition | Kind::ErrorEventDefinition | Kind::CancelEventDefinition => is_end,
                // An escalation that nothing here catches may well interrupt a call activity in another file.
                Kind::EscalationEventDefinition => interrupts().unwrap_or(is_end),
                // So may a signal, but that is delivered in its own time: only the end of a path counts on it.
                Kind::SignalEventDefinition => is_end && interrupts().unwrap_or(true),
                _ => false,
            }
        })
    }
}

/// The host of a boundary event, or the scope around the event sub-process that a start event starts.
pub fn guarded_by(event: FlowNode<'_>) -> Option<Element<'_>> {
    if event.starts_event_sub_process() { event.parent()?.scope() } else { event.host().map(Element::from) }
}

/// Whether a compensation throw can reach `other`: it lies in the throw's scope, or in the one around the throw's
/// event sub-process.
pub fn can_compensate(throw: FlowNode<'_>, other: Element<'_>) -> bool {
    let outer = throw.parent().filter(|scope| scope.is_event_sub_process()).and_then(Element::parent);
    other.parent() == throw.parent() || other.parent() == outer
}

#[cfg(test)]
mod tests {
    use bpmn_model::sample;

    use super::*;

    #[test]
    fn the_innermost_catcher_wins_and_there_the_one_that_names_the_code() {
        let model = Model::parse(sample(
            r#"<error id="A" errorCode="a"/><error id="B" errorCode="b"/>
            <process id="P">
              <subProcess id="Sub"><task id="Work"/>
                <boundaryEvent id="Inner" attachedToRef="Work"><errorEventDefinition errorRef="A"/></boundaryEvent>
              </subProcess>
              <boundaryEvent id="Any" attachedToRef="Sub"><errorEventDefinition/></boundaryEvent>
              <boundaryEvent id="Named" attachedToRef="Sub"><errorEventDefinition errorRef="B"/></boundaryEvent>
            </process>"#,
        ));
        let catchers = Catchers::new(&model);
        let catcher = |code| catchers.nearest(model.by_id("Work")?, Kind::ErrorEventDefinition, Some(code))?.id();
        assert_eq!(["a", "b", "c"].map(catcher), [Some("Inner"), Some("Named"), Some("Any")]);
    }
}
