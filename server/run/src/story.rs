//! A run in words, for people.

use std::fmt::Write;

use bpmn_model::Kind;
use bpmn_model::wording::{capitalised, one_line};
use itertools::Itertools;
use rustc_hash::FxHashMap;

use crate::event::decision_text;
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
    // A process gets its variables or its message before it starts, and they are told after its heading.
    let entered = events.iter().filter(|event| matches!(event.what, Happening::Entered));
    let mut early: FxHashMap<_, _> = entered.filter_map(|event| Some((event.token?, Vec::new()))).collect();
    for event in events {
        let Some(token) = event.token else {
            lines.extend(detail(run, event).map(|text| Line { depth: 0, text: capitalised(text) }));
            last = None;
            continue;
        };
        let depth = depth_of(run, token);
        match (detail(run, event), early.get_mut(&token)) {
            (None, _) if matches!(event.what, Happening::Entered) => {
                lines.push(Line { depth, text: heading(&run[token]) });
                lines.extend(early.remove(&token).into_iter().flatten().map(|text| Line { depth: depth + 1, text }));
            }
            (None, _) => continue,
            (Some(text), Some(waiting)) if run[token].role == Role::Process => {
                waiting.push(text);
                continue;
            }
            (Some(text), _) if last == Some(token) => lines.push(Line { depth: depth + 1, text }),
            (Some(text), _) => {
                lines.push(Line { depth, text: format!("{}: {text}", capitalised(run[token].described())) })
            }
        }
        last = Some(token);
    }
    lines
}

/// What happened to the event's token, unless it goes without saying.
fn detail(run: &Run<'_>, event: &Event<'_>) -> Option<String> {
    Some(match &event.what {
        Happening::Entered | Happening::Completed | Happening::FlowTaken { reason: None, .. } => return None,
        Happening::Terminated => "cancelled".into(),
        Happening::VariableSet { name, value, scope } => {
            format!("{name} = {}{}", brief(value), if run[*scope].role == Role::Process { "" } else { " (local)" })
        }
        Happening::FlowTaken { flow, reason: Some(reason) } => format!("takes {}: {reason}", flow_name(*flow)),
        Happening::DecisionEvaluated(decision) => decision_text(decision),
        Happening::MessageCorrelated { name, .. } => format!("gets the message `{name}`"),
        Happening::Answered(how) => how.clone(),
        Happening::ClockSet(time) => format!("the clock moves to {}", time_text(*time)),
        Happening::Incident { message, is_unplayable: true } => format!("cannot be played: {message}"),
        Happening::Incident { message, .. } => format!("incident: {message}"),
        Happening::Note(note) => format!("note: {note}"),
    })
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
    run.chain(token).filter(|scope| scope.role != Role::Activation).count() - 1
}

/// Its name, else where it leads.
pub fn flow_name(flow: Node<'_>) -> String {
    match (flow.name(), flow.target("targetRef")) {
        (None, Some(target)) => format!("the flow to {}", target.mention()),
        _ => flow.mention(),
    }
}

/// Where the tokens are, and what each waits for. The events that could divert them come last.
pub fn waiting(run: &Run<'_>) -> Vec<String> {
    let (own, diverting): (Vec<_>, Vec<_>) =
        run.waits().partition(|wait| run.is_own(wait) || run[wait.token].is(Kind::EventBasedGateway));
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
            Happening::DecisionEvaluated(decision) => Some(capitalised(decision_text(decision))),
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
