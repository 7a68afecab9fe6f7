//! Event definitions and their details, and the messages, errors, signals and escalations that they name.

use bpmn_model::{Element, FlowNode, Kind};
use bpmn_semantics::legality::{can_leave_running, interruption_flag, missing_surroundings};

use super::Result;
use super::batch::{Round, id_of, refusal, refuse_fields};
use crate::op::{KindName, TimerKind, TriggerFields, trigger_name};
use crate::xml::{NewElement, Place};
use crate::{EditError, ErrorCode};

/// The fields that are given, each with the trigger that it belongs to.
fn given(fields: &TriggerFields) -> impl Iterator<Item = (&'static str, Kind)> {
    let all = [
        ("timer", fields.timer.is_some(), Kind::TimerEventDefinition),
        ("timerKind", fields.timer_kind.is_some(), Kind::TimerEventDefinition),
        ("message", fields.message.is_some(), Kind::MessageEventDefinition),
        ("error", fields.error.is_some(), Kind::ErrorEventDefinition),
        ("errorCode", fields.error_code.is_some(), Kind::ErrorEventDefinition),
        ("signal", fields.signal.is_some(), Kind::SignalEventDefinition),
        ("escalation", fields.escalation.is_some(), Kind::EscalationEventDefinition),
        ("escalationCode", fields.escalation_code.is_some(), Kind::EscalationEventDefinition),
        ("when", fields.when.is_some(), Kind::ConditionalEventDefinition),
        ("link", fields.link.is_some(), Kind::LinkEventDefinition),
    ];
    all.into_iter().filter(|(_, is_given, _)| *is_given).map(|(name, _, kind)| (name, kind))
}

/// `kind` with its trigger settled: the one that it names, else the one that `fields` are for, else `old`.
pub(super) fn settle(kind: KindName, fields: &TriggerFields, old: Option<Kind>) -> Result<KindName> {
    let trigger = kind.trigger.unwrap_or_else(|| given(fields).map(|(_, trigger)| trigger).next().or(old));
    let takes_trigger = kind.kind.is(Kind::Event) || (kind.is_event_sub_process && trigger.is_some());
    if takes_trigger { kind.with_trigger(trigger) } else { Ok(kind) }
}

/// Refuses an event of this kind where it cannot be. `around` is its scope, or the host of a boundary event.
pub(super) fn check_position(kind: KindName, around: Element<'_>) -> Result {
    let Some(wanted) = missing_surroundings(kind.kind, kind.trigger.flatten(), around) else { return Ok(()) };
    let code = if kind.kind == Kind::BoundaryEvent { ErrorCode::InvalidHost } else { ErrorCode::InvalidPlacement };
    Err(refusal(
        code,
        around,
        &format!("is not {wanted}, so it takes no `{kind}`"),
        format!("Choose another trigger, or {wanted}"),
    ))
}

/// A definition with no more than the schema demands. `name` stands in for the name of a link.
pub(super) fn new_definition(
    round: &mut Round<'_, '_>,
    trigger: Kind,
    event_id: &str,
    name: Option<&str>,
) -> NewElement {
    let definition = NewElement::new(trigger).attribute("id", round.part_id(trigger, event_id));
    match trigger {
        Kind::LinkEventDefinition => definition.attribute("name", name.unwrap_or(event_id)),
        Kind::ConditionalEventDefinition => definition.child(NewElement::new(Kind::Condition).formal()),
        _ => definition,
    }
}

/// Writes the details into the definitions that `element` has. The result is the id of the message, error, signal or
/// escalation that they name.
pub(super) fn write<'m>(
    round: &mut Round<'_, 'm>,
    element: Element<'m>,
    fields: &TriggerFields,
) -> Result<Option<String>> {
    let mut named = None;
    let mut triggers: Vec<_> = given(fields).collect();
    triggers.dedup_by_key(|(_, trigger)| *trigger);
    for (field, trigger) in triggers {
        let holder = holder_of(element, field, trigger)?;
        let root = |kind, name: &'_ Option<String>, code: &'_ Option<String>| Root {
            kind,
            name: name.clone(),
            code: code.clone(),
        };
        match trigger {
            Kind::TimerEventDefinition => write_timer(round, holder, fields)?,
            Kind::LinkEventDefinition => round.put(holder, "name", fields.link.as_deref().unwrap_or_default()),
            Kind::ConditionalEventDefinition => {
                match (holder.child(Kind::Condition), fields.when.as_deref().unwrap_or_default()) {
                    (Some(condition), text) => round.xml.set_text(condition, text),
                    (None, text) => {
                        round.xml.insert(holder, NewElement::new(Kind::Condition).formal().text(text), Place::Last)
                    }
                }
            }
            Kind::MessageEventDefinition => named = root(Kind::Message, &fields.message, &None).refer(round, holder),
            Kind::SignalEventDefinition => named = root(Kind::Signal, &fields.signal, &None).refer(round, holder),
            Kind::ErrorEventDefinition => {
                named = root(Kind::Error, &fields.error, &fields.error_code).refer(round, holder)
            }
            _ => named = root(Kind::Escalation, &fields.escalation, &fields.escalation_code).refer(round, holder),
        }
    }
    fields.non_interrupting.map(|goes_on| write_interruption(round, element, goes_on)).transpose()?;
    Ok(named)
}

fn holder_of<'m>(element: Element<'m>, field: &str, trigger: Kind) -> Result<Element<'m>> {
    let is_own = element.is(trigger) || (field == "message" && element.kind().attribute("messageRef").is_some());
    let definition = || {
        element
            .cast::<FlowNode<'m>>()
            .filter(|node| node.is(Kind::Event))?
            .event_definitions()
            .find(|found| found.is(trigger))
    };
    Some(element).filter(|_| is_own).or_else(definition).ok_or_else(|| {
        let hint = match KindName::of(element).with_trigger(Some(trigger)) {
            Ok(_) => format!("Leave `{field}` out, or make the trigger `{}`", trigger_name(Some(trigger))),
            Err(_) => format!("Leave `{field}` out"),
        };
        refusal(ErrorCode::Usage, element, &format!("takes no `{field}`"), hint)
    })
}

fn write_interruption<'m>(round: &mut Round<'_, 'm>, event: Element<'m>, goes_on: bool) -> Result {
    let starts_event_sub_process =
        event.is(Kind::StartEvent) && event.parent().is_some_and(Element::is_event_sub_process);
    let is_possible = (starts_event_sub_process || event.is(Kind::BoundaryEvent))
        && can_leave_running(KindName::of(event).trigger.flatten());
    refuse_fields(&[("nonInterrupting", goes_on && !is_possible)], format_args!("`{}` here", KindName::of(event)))?;
    let flag = interruption_flag(event);
    if goes_on != (event.flag(flag) == Some(false)) {
        round.put(event, flag, if goes_on { "false" } else { "" });
    }
    Ok(())
}

fn write_timer<'m>(round: &mut Round<'_, 'm>, definition: Element<'m>, fields: &TriggerFields) -> Result {
    let mut times = definition
        .children()
        .filter(|child| matches!(child.kind(), Kind::TimeDate | Kind::TimeDuration | Kind::TimeCycle));
    let old = times.next();
    times.for_each(|other| _ = round.xml.remove(other));
    let no_time = || EditError::usage("`timerKind` needs a time").with_hint("Give `timer` too");
    let text = fields.timer.as_deref().or(old.map(|old| old.text().trimmed())).ok_or_else(no_time)?;
    let kind = match (fields.timer_kind, text.trim_start().as_bytes()) {
        (Some(TimerKind::Cycle), _) | (None, [b'R', b'/' | b'0'..=b'9', ..]) => Kind::TimeCycle,
        (Some(TimerKind::Duration), _) | (None, [b'P', ..]) => Kind::TimeDuration,
        // An expression does not tell what it gives.
        (None, [b'$' | b'#' | b'=', ..]) => old.map_or(Kind::TimeDate, Element::kind),
        _ => Kind::TimeDate,
    };
    match old {
        Some(old) if text.is_empty() => drop(round.xml.remove(old)),
        Some(old) => {
            if old.kind() != kind {
                round.xml.rename(old, kind);
            }
            round.xml.set_text(old, text);
        }
        None if text.is_empty() => {}
        None => round.xml.insert(definition, NewElement::new(kind).formal().text(text), Place::Last),
    }
    Ok(())
}

/// A message, signal, error or escalation, as an op describes it.
pub(super) struct Root {
    pub(super) kind: Kind,
    /// Or its id, or an alias.
    pub(super) name: Option<String>,
    pub(super) code: Option<String>,
}

impl Root {
    /// Makes `holder` refer to it, and returns its id. An empty name removes the reference.
    fn refer<'m>(&self, round: &mut Round<'_, 'm>, holder: Element<'m>) -> Option<String> {
        let attribute = format!("{}Ref", self.kind.tag());
        if self.name.as_deref() == Some("") {
            round.xml.remove_attribute(holder, attribute.as_str());
            return None;
        }
        // A new code for what nothing else refers to is a change of that.
        let own = holder
            .target(&attribute)
            .filter(|old| self.name.is_none() && (old.referrers().len() == 1 || self.code.as_deref() == Some("")));
        let id = match own {
            Some(own) => self.with_code(round, own),
            None if self.name.is_none() && self.code.as_deref() == Some("") => return None,
            None => self.find_or_create(round),
        };
        round.xml.set_attribute(holder, attribute.as_str(), &id);
        Some(id)
    }

    pub(super) fn find_or_create(&self, round: &mut Round<'_, '_>) -> String {
        let (name, code, code_attribute) = (self.name.as_deref(), self.code.as_deref(), self.code_attribute());
        let by_id = name.and_then(|name| round.find(name).ok()).filter(|found| found.is(self.kind));
        let by_name =
            round.model.all(self.kind).filter(|root| root.id().is_some() && (name.is_none() || root.name() == name));
        let with_code = |wanted| by_name.clone().find(|root| code.is_none() || root.value(&code_attribute) == wanted);
        if let Some(found) = by_id.or_else(|| with_code(code)).or_else(|| name.and(with_code(None))) {
            return self.with_code(round, found);
        }
        let id = round.fresh_id(&round.style().stem(self.kind.into(), name.or(code), None));
        let root = NewElement::new(self.kind).attribute("id", &id).optional_attribute("name", name.or(code));
        if let Some(definitions) = round.model.definitions() {
            round.xml.insert(definitions, root.optional_attribute(code_attribute.as_str(), code), Place::Last);
        }
        id
    }

    fn with_code<'m>(&self, round: &mut Round<'_, 'm>, root: Element<'m>) -> String {
        self.code.as_ref().inspect(|code| round.put(root, self.code_attribute().as_str(), code));
        id_of(root).to_owned()
    }

    fn code_attribute(&self) -> String {
        format!("{}Code", self.kind.tag())
    }
}
