//! The run's clock, and the timers that go by it.

use bpmn_expr::Value;
use bpmn_expr::timer::{self, Form};
use bpmn_model::{FlowNode, Kind};
use bpmn_semantics::Expects;

use super::{Done, Run};
use crate::variables::as_text;
use crate::wait::{Repeats, time_text};
use crate::{Awaited, Happening, Incident, Node, TokenId, Variables};

#[derive(Clone)]
pub(super) struct StartTimer<'p> {
    event: Node<'p>,
    due: i64,
    repeats: Option<Repeats>,
}

impl<'p> Run<'p> {
    /// The clock jumps, as an engine's does in a test: the timers that are due fire at the new time, the earliest
    /// first, and a cycle fires once however many of its times were passed.
    pub(crate) fn set_time(&mut self, millis: i64) {
        if millis != self.now {
            self.now = millis;
            self.record(None, Happening::ClockSet(millis));
        }
    }

    /// Sets the time before anything has happened.
    pub fn start_clock(&mut self, millis: i64) {
        self.now = millis;
    }

    /// When the first start timer of the deployed processes is due.
    pub(crate) fn next_start_time(&self) -> Option<i64> {
        self.start_timers.iter().map(|timer| timer.due).min()
    }

    pub(super) fn set_start_timers(&mut self, process: Node<'p>) {
        for event in process.start_events() {
            let Some(definition) = event.definition().filter(|it| it.is(Kind::TimerEventDefinition)) else { continue };
            match self.awaited_time(None, event, definition) {
                Ok(Some(Awaited::Timer { due, repeats })) => self.start_timers.push(StartTimer { event, due, repeats }),
                Ok(_) => {}
                Err(incident) => {
                    self.note(None, format!("The timer of {} is not set. {}", event.described(), incident.message))
                }
            }
        }
    }

    /// None for a timer that never fires.
    pub(super) fn awaited_time(
        &mut self,
        token: Option<TokenId>,
        event: Node<'p>,
        definition: Node<'p>,
    ) -> Done<'p, Option<Awaited<'p>>> {
        match self.read_timer(token, event, definition) {
            Err(incident) if event.file.dialect().rules().is_sketch || incident.needs_the_engine() => {
                const A_DAY: i64 = 24 * 3_600_000;
                self.note(
                    token,
                    format!("The timer of {} is taken to be due in a day. {}", event.described(), incident.message),
                );
                Ok(Some(Awaited::Timer { due: self.now + A_DAY, repeats: None }))
            }
            other => other,
        }
    }

    fn read_timer(
        &mut self,
        token: Option<TokenId>,
        event: Node<'p>,
        definition: Node<'p>,
    ) -> Done<'p, Option<Awaited<'p>>> {
        let holder =
            definition.file.dialect().time_of(*definition).filter(|holder| !holder.text().trimmed().is_empty());
        let holder = definition.to(holder.ok_or_else(|| Incident::failed("It has no time"))?);
        let (form, wanted) = match holder.kind() {
            Kind::TimeDate => (Form::Date, "a date and time"),
            Kind::TimeCycle => (Form::Cycle, "a cycle"),
            _ => (Form::Duration, "a duration"),
        };
        let formula = holder.text_formula();
        let value = self.evaluate_with(token, &Variables::default(), &formula, Expects::Anything);
        let value = value.map_err(|incident| Incident { timer: Some(form), ..incident })?;
        if let (Form::Date, Value::Temporal(time)) = (form, &value)
            && let Some(due) = time.unix_millis()
        {
            return Ok(Some(Awaited::Timer { due, repeats: None }));
        }
        let text = as_text(&value);
        let engine = event.file.profile.nearest_engine();
        let readable = engine.timer_text(text.trim(), form);
        let timer = readable.as_deref().map_err(Clone::clone).and_then(|it| timer::parse(it, form, engine.timers));
        let timer = timer.map_err(|error| {
            let incident = self.unexpected(token, &formula, &value, wanted).needing(&formula, Expects::Anything);
            let message = if value == Value::Null {
                incident.message.clone()
            } else {
                format!("`{text}` is not {wanted}: {error}")
            };
            Incident { message, timer: Some(form), ..incident }
        })?;
        let due = timer.due(self.now, None).filter(|_| timer.times() != Some(0));
        let goes_on = |event: FlowNode<'_>| {
            event.starts_process() || (!event.is(Kind::IntermediateCatchEvent) && !event.is_interrupting())
        };
        let repeats = event.flow_node().is_some_and(goes_on).then(|| Repeats {
            text: readable.as_deref().unwrap_or_default().into(),
            form,
            since: self.now,
            fired: 0,
        });
        Ok(due.map(|due| Awaited::Timer { due, repeats }))
    }

    /// Tells whether one was due.
    pub(super) fn fire_due_timer(&mut self) -> bool {
        if self.tokens.len() > self.most_tokens + 1 {
            return false;
        }
        let timers = self.waits().filter_map(|wait| match &wait.on {
            Awaited::Timer { due, repeats } if *due <= self.now => Some((*due, wait.id, repeats)),
            _ => None,
        });
        if let Some((due, id, repeats)) = timers.min_by_key(|&(due, id, _)| (due, id)) {
            let (token, event) = (self.waits[&id].token, self.waits[&id].node);
            let next = self.next_time(event, repeats.as_ref());
            let timer = if event == self[token].node { "its timer".into() } else { event.described() };
            self.record(token, Happening::Answered(format!("{timer} is due, at {}", time_text(due))));
            self.trigger(id, &Variables::default());
            if let (Some(_), Some((due, repeats))) = (self.end_wait(id), next) {
                self.begin_wait(token, event, Awaited::Timer { due, repeats: Some(repeats) });
            }
            return true;
        }
        let Some(index) = self.start_timers.iter().position(|timer| timer.due <= self.now) else { return false };
        let StartTimer { event, repeats, .. } = self.start_timers.remove(index);
        let next = self.next_time(event, repeats.as_ref());
        self.start_timers.extend(next.map(|(due, repeats)| StartTimer { event, due, repeats: Some(repeats) }));
        self.start_by_event(event, &Variables::default());
        true
    }

    fn next_time(&self, event: Node<'p>, repeats: Option<&Repeats>) -> Option<(i64, Repeats)> {
        let repeats = Repeats { fired: repeats?.fired + 1, ..repeats?.clone() };
        let timer = timer::parse(&repeats.text, repeats.form, event.file.profile.nearest_engine().timers).ok()?;
        let due = timer
            .due(repeats.since, Some(self.now))
            .filter(|_| timer.times().is_none_or(|times| repeats.fired < times))?;
        Some((due, repeats))
    }
}
