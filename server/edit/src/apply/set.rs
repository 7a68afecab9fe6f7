//! The op `set`. Its keys are written in stages, so that one can make the element that the next goes into.

mod attribute;

use bpmn_model::{Element, FlowNode, Kind, SequenceFlow};
use bpmn_semantics::Spelling;
use serde_json::{Map, Value};

use super::batch::{Batch, Round, id_of, refusal, refuse_as_not, refuse_fields};
use super::nested::{self, nested};
use super::{Result, category, connect, ext, flows, lanes, relocate, rename, retype, trigger};
use crate::op::{KindName, Set, TriggerFields, Values, trigger_named};
use crate::xml::{Name, NewElement, Place};
use crate::{EditError, ErrorCode};

const TRIGGER_KEYS: [&str; 11] = [
    "timer",
    "timerKind",
    "message",
    "error",
    "signal",
    "escalation",
    "errorCode",
    "escalationCode",
    "when",
    "link",
    "nonInterrupting",
];

pub(super) fn run(batch: &mut Batch<'_>, op: &Set) -> Result {
    let all: Vec<_> =
        op.values.0.iter().cloned().chain(op.unset.iter().map(|key| (key.clone(), String::new()))).collect();
    if let Some(key) = op.unset.iter().find(|key| op.values.get(key).is_some()) {
        refuse_fields(&[(key, true)], "the same key in `unset`")?;
    }
    match all.is_empty() {
        true => Err(EditError::usage("The op sets nothing").with_hint("Give `values` or `unset`")),
        false => values(batch, &batch.id(&op.id)?, &all),
    }
}

pub(super) fn values(batch: &mut Batch<'_>, id: &str, values: &[(String, String)]) -> Result {
    if values.is_empty() {
        return Ok(());
    }
    let mut keys = Keys(Values(values.to_vec()));
    let (new_id, named_trigger) = (keys.take("id"), keys.take("trigger"));
    let fields = batch.round(|round| keys.take_trigger_fields(round.find(id)?))?;
    match named_trigger {
        Some(name) => {
            let kind = batch.round(|round| round.find(id).map(KindName::of))?;
            let trigger = if name.is_empty() { None } else { trigger_named(&name)? };
            retype::change(batch, id, kind.with_trigger(trigger)?, &fields)?;
        }
        None => batch.round(|round| trigger::write(round, round.find(id)?, &fields).map(drop))?,
    }
    batch.round(|round| structure(round, round.find(id)?, &mut keys))?;
    batch.round(|round| keys.0.0.iter().try_for_each(|(key, value)| detail(round, round.find(id)?, key, value)))?;
    new_id.map_or(Ok(()), |new_id| batch.round(|round| rename::run(round, round.find(id)?, &new_id)))
}

/// The keys that are yet to be written.
struct Keys(Values);

impl Keys {
    fn take(&mut self, key: &str) -> Option<String> {
        let value = self.0.get(key).map(str::to_owned);
        self.0.0.retain(|(other, _)| other != key);
        value
    }

    fn take_trigger_fields(&mut self, element: Element<'_>) -> Result<TriggerFields> {
        let mut fields = Map::new();
        // An error has an `errorCode` of its own.
        for key in TRIGGER_KEYS.into_iter().filter(|key| element.kind().attribute(key).is_none()) {
            let Some(value) = self.take(key) else { continue };
            fields.insert(
                key.to_owned(),
                if key == "nonInterrupting" { switch(key, &value)?.into() } else { value.into() },
            );
        }
        let unknown_timer = |_| EditError::usage("Unknown `timerKind`").with_hint("Use one of: date, duration, cycle");
        serde_json::from_value(Value::Object(fields)).map_err(unknown_timer)
    }
}

/// The keys that make or remove a nested element, or that must be looked at together.
fn structure<'m>(round: &mut Round<'_, 'm>, element: Element<'m>, keys: &mut Keys) -> Result {
    if element.is(Kind::SequenceFlow) || element.is(Kind::MessageFlow) || element.is(Kind::Association) {
        let [source, target] = [("source", "sourceRef"), ("target", "targetRef")]
            .map(|(key, attribute)| keys.take(key).or(keys.take(attribute)));
        if source.is_some() || target.is_some() {
            reconnect(round, element, source, target)?;
        }
    }
    if let Some(flow) = element.cast::<SequenceFlow<'m>>() {
        let (condition, language) = (keys.take("condition"), keys.take("language"));
        let is_default = keys.0.get("default") == Some("true");
        refuse_fields(
            &[("default", is_default && condition.as_ref().is_some_and(|text| !text.is_empty()))],
            "`condition`",
        )?;
        if condition.is_some() || language.is_some() {
            flows::set_condition(round, flow, condition.as_deref(), language.as_deref())?;
        }
    }
    match element.is(Kind::Activity).then(|| keys.take("loop")).flatten() {
        Some(value) => nested::set_loop(round, element, &value),
        None => Ok(()),
    }
}

fn reconnect<'m>(
    round: &mut Round<'_, 'm>,
    flow: Element<'m>,
    source: Option<String>,
    target: Option<String>,
) -> Result {
    let end =
        |given: Option<String>, attribute| round.find(given.as_deref().or(flow.value(attribute)).unwrap_or_default());
    let (source, target) = (end(source, "sourceRef")?, end(target, "targetRef")?);
    if let Some(sequence) = flow.cast::<SequenceFlow<'m>>() {
        let (from, to) = (round.node(id_of(source))?, round.node(id_of(target))?);
        flows::check_ends(from, to)?;
        if from.parent() != flow.parent() {
            return Err(refusal(
                ErrorCode::CrossScope,
                flow,
                "lies in another scope than its new ends",
                "Remove it, and connect them",
            ));
        }
        flows::warn_of_wiring(round, from, to, flow.id(), Some(sequence));
        if let Some(old) = sequence.source().filter(|&old| old != from && sequence.is_default()) {
            round.xml.remove_attribute(*old, "default");
        }
    } else if flow.is(Kind::MessageFlow) {
        connect::check_message_ends(source, target)?;
    }
    for (attribute, end) in [("sourceRef", source), ("targetRef", target)] {
        if flow.target(attribute) != Some(end) {
            round.xml.set_attribute(flow, attribute, id_of(end));
        }
    }
    Ok(())
}

fn detail<'m>(round: &mut Round<'_, 'm>, element: Element<'m>, key: &str, value: &str) -> Result {
    if let Some((slot, inner)) = key.split_once('.').filter(|(slot, _)| nested::is_slot(slot)) {
        return match nested(element, slot) {
            Err(error) if value.is_empty() && error.code == ErrorCode::NotFound => Ok(()),
            found => detail(round, found?, inner, value),
        };
    }
    let (kind, node) = (element.kind(), element.cast::<FlowNode<'m>>());
    match (key, kind) {
        ("doc", _) if kind.slot_for(Kind::Documentation).is_some() => {
            set_child(round, element, Kind::Documentation, value)
        }
        ("text" | "name", Kind::TextAnnotation) => set_child(round, element, Kind::Text, value),
        ("name", Kind::Group) => name_group(round, element, value),
        ("script", Kind::ScriptTask) => set_child(round, element, Kind::Script, value),
        ("language", _) if kind.is(Kind::Expression) => flows::set_language(round, element, value),
        ("condition", Kind::StandardLoopCharacteristics) => set_child(round, element, Kind::LoopCondition, value),
        ("completion", Kind::AdHocSubProcess | Kind::MultiInstanceLoopCharacteristics) => {
            set_child(round, element, Kind::CompletionCondition, value)
        }
        ("cardinality", Kind::MultiInstanceLoopCharacteristics) => {
            set_child(round, element, Kind::LoopCardinality, value)
        }
        ("cardinality" | "completion", _) if kind.is(Kind::Activity) => {
            detail(round, element, &format!("loop.{key}"), value)?
        }
        ("expanded", _) if kind.is(Kind::SubProcess) => {
            round.memory.hints.expanded.push((id_of(element).to_owned(), switch(key, value)?))
        }
        ("calledDecision", Kind::BusinessRuleTask) => spell(round, element, round.engine().called_decision, value)?,
        ("calledElement", Kind::CallActivity) if round.engine().reads_only_extensions => {
            spell(round, element, round.engine().called_process, value)?
        }
        ("attachedToRef", Kind::BoundaryEvent) => relocate::attach(round, element, value)?,
        ("default", _) if kind == Kind::SequenceFlow || kind.attribute(key).is_some() => {
            set_default(round, element, value)?
        }
        ("lane", _) if let Some(node) = node => match value {
            "" => lanes::list(round, element, None),
            _ => lanes::move_into(round, node, round.find_as(value)?)?,
        },
        _ => attribute::set(round, element, key, value)?,
    }
    Ok(())
}

/// The keys beyond its attributes that an element takes.
fn special_keys(element: Element<'_>) -> impl Iterator<Item = &'static str> + Clone {
    let keys: [(Kind, &'static [&'static str]); 9] = [
        (Kind::BaseElement, &["doc"]),
        (Kind::FlowNode, &["lane"]),
        (Kind::Event, &["trigger"]),
        (Kind::Event, &TRIGGER_KEYS),
        (Kind::Activity, &["loop", "cardinality", "completion"]),
        (Kind::SubProcess, &["expanded"]),
        (Kind::BusinessRuleTask, &["calledDecision"]),
        (Kind::SequenceFlow, &["condition", "language", "source", "target", "default"]),
        (Kind::TextAnnotation, &["text"]),
    ];
    keys.into_iter().filter(move |(kind, _)| element.is(*kind)).flat_map(|(_, keys)| keys.iter().copied())
}

/// On a node the value is a flow, and on a flow it is true or false.
fn set_default<'m>(round: &mut Round<'_, 'm>, element: Element<'m>, value: &str) -> Result {
    match element.cast::<SequenceFlow<'m>>() {
        Some(flow) if switch("default", value)? => return flows::set_default(round, flow, id_of(flow)),
        Some(flow) => {
            flow.source().filter(|_| flow.is_default()).into_iter().for_each(|source| round.put(*source, "default", ""))
        }
        None if value.is_empty() => round.put(element, "default", ""),
        None => {
            let flow: SequenceFlow<'m> = round.find_as(value)?;
            if flow.source().map(Element::from) != Some(element) {
                return Err(refuse_as_not(flow, &format!("a flow out of {}", element.described())));
            }
            return flows::set_default(round, flow, id_of(flow));
        }
    }
    Ok(())
}

fn set_child<'m>(round: &mut Round<'_, 'm>, parent: Element<'m>, kind: Kind, text: &str) {
    match (parent.child(kind), text) {
        (_, "") => parent.children_of(kind).for_each(|child| _ = round.xml.remove(child)),
        (Some(child), _) => round.xml.set_text(child, text),
        (None, _) if kind.is(Kind::Expression) => {
            round.xml.insert(parent, NewElement::new(kind).formal().text(text), Place::Last)
        }
        (None, _) => round.xml.insert(parent, NewElement::new(kind).text(text), Place::Last),
    }
}

fn spell<'m>(round: &mut Round<'_, 'm>, element: Element<'m>, spelling: Spelling, value: &str) -> Result {
    match spelling {
        Spelling::Attribute(namespace, name) => round.put(element, Name::new(namespace, name), value),
        Spelling::Extension(kind, name) => set_extension(round, element, kind, name, value),
        Spelling::Elsewhere(hint) => {
            return Err(refusal(
                ErrorCode::WrongHost,
                element,
                &format!("cannot do that on {}", round.engine().title),
                hint,
            ));
        }
    }
    Ok(())
}

fn set_extension<'m>(round: &mut Round<'_, 'm>, host: Element<'m>, kind: Kind, attribute: &str, value: &str) {
    match (host.extension(kind), value) {
        (Some(extension), "") => ext::remove_with_containers(round, &[extension]),
        (Some(extension), _) => round.xml.set_attribute(extension, attribute, value),
        (None, "") => {}
        (None, _) => round.xml.add_extension(host, NewElement::new(kind).attribute(attribute, value)),
    }
}

fn name_group<'m>(round: &mut Round<'_, 'm>, group: Element<'m>, name: &str) {
    match group.target("categoryValueRef") {
        Some(value) => round.put(value, "value", name),
        None if name.is_empty() => {}
        None => {
            let value = category::new_category(round, id_of(group), Some(name));
            round.xml.set_attribute(group, "categoryValueRef", value);
        }
    }
}

fn switch(key: &str, value: &str) -> Result<bool> {
    match value {
        "true" => Ok(true),
        "false" | "" => Ok(false),
        _ => Err(EditError::usage(format!("`{key}` cannot be `{value}`")).with_hint("Make it true or false")),
    }
}
