//! A run in words, for people.

use std::fmt::Write;

use bpmn_model::Kind;
use bpmn_model::wording::{capitalised, one_line};
use itertools::Itertools;

use crate::event::told;
use crate::variables::brief;
use crate::wait::time_text;
use crate::{Awaited, Event, Happening, Node, Role, Run, State, Token, TokenId};

/// One line of the story.
#[derive(Clone, Debug, PartialEq, Eq, serde::Serialize)]
#[non_exhaustive]
pub struct Line {
    /// How many sub-processes, calls and loops lie around it.
    pub depth: usize,
    pub text: String,
}

/// The path, with what happened at each node.
pub fn lines(run: &Run<'_>, events: &[Event<'_>]) -> Vec<Line> {
    let (mut lines, mut last) = (Vec::new(), None);
    for event in events {
        let depth = event.token.map_or(0, |token| depth_of(run, token));
        let detail = match (&event.what, event.token.map(|token| &run[token])) {
            (Happening::Entered, Some(token)) => {
                lines.push(Line { depth, text: heading(token) });
                last = Some(token.id);
                continue;
            }
            (Happening::VariableSet { name, value, .. }, _) => {
                let depth = last.map_or(0, |token| depth_of(run, token) + 1);
                lines.push(Line { depth, text: format!("{name} = {}", brief(value)) });
                continue;
            }
            (Happening::Completed, Some(token)) if token.role == Role::Process || last != Some(token.id) => {
                // What a scope sets as it ends is told already, and needs no line of its own.
                continue;
            }
            (Happening::Completed | Happening::Entered | Happening::FlowTaken { reason: None, .. }, _) => continue,
            (Happening::Terminated, _) => "is cancelled".into(),
            (Happening::FlowTaken { flow, reason: Some(reason) }, _) => format!("takes {}: {reason}", flow_name(*flow)),
            (Happening::DecisionEvaluated(decision), _) => told(decision),
            (Happening::MessageCorrelated { name, .. }, _) => format!("gets the message `{name}`"),
            (Happening::Answered(how), _) => how.clone(),
            (Happening::ClockSet(time), _) => format!("the clock moves to {}", time_text(*time)),
            (Happening::Incident { message, is_unplayable: true }, _) => format!("cannot be played: {message}"),
            (Happening::Incident { message, .. }, _) => format!("incident: {message}"),
            (Happening::Note(note), _) => format!("note: {note}"),
        };
        match event.token {
            None => lines.push(Line { depth: 0, text: capitalised(detail) }),
            Some(token) if last == Some(token) => lines.push(Line { depth: depth + 1, text: detail }),
            Some(token) => {
                let separator = if matches!(
                    event.what,
                    Happening::Answered(_)
                        | Happening::Note(_)
                        | Happening::Incident { .. }
                        | Happening::DecisionEvaluated(_)
                ) {
                    ":"
                } else {
                    ""
                };
                lines
                    .push(Line { depth, text: format!("{}{separator} {detail}", capitalised(run[token].described())) });
                last = Some(token);
            }
        }
    }
    lines
}

fn heading(token: &Token<'_>) -> String {
    let title = capitalised(token.described());
    match token
        .node
        .name()
        .and(token.node.id())
        .filter(|_| matches!(token.role, Role::Node | Role::Body | Role::Process))
    {
        Some(id) if token.element_id() == id => format!("{title} ({id})"),
        _ => title,
    }
}

fn depth_of(run: &Run<'_>, token: TokenId) -> usize {
    run.chain(token).skip(1).filter(|scope| scope.role != Role::Activation).count()
}

/// Its name, else where it leads.
fn flow_name(flow: Node<'_>) -> String {
    match (flow.name(), flow.target("targetRef")) {
        (None, Some(target)) => format!("the flow to {}", target.mention()),
        _ => flow.mention(),
    }
}

/// Where the tokens are, and what each waits for. The events that could divert them come last.
pub fn waiting(run: &Run<'_>) -> Vec<String> {
    let (own, diverting): (Vec<_>, Vec<_>) =
        run.waits().partition(|wait| wait.node == run[wait.token].node || run[wait.token].is(Kind::EventBasedGateway));
    let told = |wait: &crate::Wait<'_>| match &wait.on {
        Awaited::Incident(incident) if incident.is_unplayable => {
            format!("{} cannot be played: {}", wait.node.title(), incident.message)
        }
        Awaited::Incident(incident) => format!("{} has an incident: {}", wait.node.title(), incident.message),
        on => format!("{} waits for {on}", wait.node.title()),
    };
    let joining = run.tokens().iter().filter(|token| token.state == State::Joining);
    let joins = joining.clone().unique_by(|token| (token.node, token.parent)).filter_map(|token| {
        let here = joining.clone().filter(|other| (other.node, other.parent) == (token.node, token.parent));
        let missing =
            token.node.flow_node()?.incoming().filter(|&flow| here.clone().all(|other| other.came_by != Some(flow)));
        let sources = missing.filter_map(|flow| flow.source()).map(|source| source.mention()).join(", ");
        Some(format!("{} waits for a token from {sources}", token.node.title()))
    });
    let all = own.into_iter().map(told).chain(joins).chain(diverting.into_iter().map(told)).collect_vec();
    let counts = all.iter().counts();
    all.iter()
        .unique()
        .map(|line| if counts[line] > 1 { format!("{line} ({} times)", counts[line]) } else { line.clone() })
        .collect()
}

/// Where the tokens are and how they came there, as lines to follow a failure.
pub(crate) fn situation(run: &Run<'_>) -> String {
    const MOST_WAITS: usize = 12;
    const MOST_REASONS: usize = 6;
    let mut text = String::new();
    let mut section = |title: &str, lines: &[String]| {
        if !lines.is_empty() {
            _ = write!(text, "\n{title}:\n  {}", lines.iter().map(|line| one_line(line, 400)).join("\n  "));
        }
    };
    section("Where the tokens are", &waiting(run).into_iter().take(MOST_WAITS).collect_vec());
    section("Why", &reasons(run).tail(MOST_REASONS).collect_vec());
    text
}

/// The turns that the run has taken, the oldest first.
pub fn reasons(run: &Run<'_>) -> impl Iterator<Item = String> {
    run.events().iter().filter_map(|event| {
        let node = run[event.token?].node;
        match &event.what {
            Happening::FlowTaken { flow, reason: Some(reason) } => {
                Some(format!("{} took {}: {reason}", node.title(), flow_name(*flow)))
            }
            Happening::DecisionEvaluated(decision) => Some(capitalised(told(decision))),
            Happening::Entered if node.is(Kind::BoundaryEvent) || node.is_event_sub_process() => {
                Some(format!("{} was triggered", node.title()))
            }
            Happening::Entered if node.is(Kind::EndEvent) => Some(format!("{} was reached", node.title())),
            Happening::Note(note) => Some(format!("{}: {note}", node.title())),
            _ => None,
        }
    })
}

/// What the runner passed over or had to assume, each once.
pub fn notes(run: &Run<'_>) -> Vec<String> {
    let notes = run.events().iter().filter_map(|event| match (&event.what, event.token) {
        (Happening::Note(note), Some(token)) => Some(format!("{}: {note}", run[token].node.title())),
        (Happening::Note(note), None) => Some(note.clone()),
        _ => None,
    });
    notes.unique().collect()
}
