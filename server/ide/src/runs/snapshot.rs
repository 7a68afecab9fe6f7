//! A run as the live preview shows it. The front end's side is `editors/preview/src/play/protocol.ts`.

use bpmn_model::wording::{capitalised, one_line};
use bpmn_run::{Happening, Outcome, ProcessFile, Role, Run, Token, story};
use itertools::Itertools;
use serde::Serialize;

use super::{path, standing_for, tokens, within};
use crate::preview::{Spot, spot};

const MOST_LINES: usize = 300;
const MOST_REASONS: usize = 4;
/// Of waits, of notes and of scopes.
const MOST_LISTED: usize = 30;
const LONGEST_VALUE: usize = 5000;

#[derive(Debug, Serialize)]
#[non_exhaustive]
pub struct Snapshot {
    state: Outcome,
    /// The ids of the nodes and flows that were reached.
    path: Vec<String>,
    tokens: Vec<Tokens>,
    incidents: Vec<Spot>,
    /// Why each flow that a condition or a choice decided was last taken.
    branches: Vec<Branch>,
    waiting: Vec<String>,
    /// The latest turns of the run.
    reasons: Vec<String>,
    notes: Vec<String>,
    scopes: Vec<Scope>,
    /// The end of the story, if it is long.
    story: Vec<story::Line>,
}

#[derive(Debug, Serialize)]
struct Tokens {
    #[serde(flatten)]
    spot: Spot,
    count: usize,
}

#[derive(Debug, Serialize)]
struct Branch {
    id: String,
    reason: String,
}

#[derive(Debug, Serialize)]
struct Scope {
    title: String,
    /// Each name with its value as JSON, whose numbers a script could not keep exact.
    variables: Vec<(String, String)>,
}

/// How `run` stands, for the picture of `file`. What lies in other files shows at the call activity that leads there.
pub fn snapshot(run: &Run<'_>, file: &ProcessFile) -> Snapshot {
    let incidents = run.incidents();
    let branches = run.events().iter().rev().filter_map(|event| match &event.what {
        Happening::FlowTaken { flow, reason: Some(reason) } => Some((within(file, *flow)?.id()?, reason)),
        _ => None,
    });
    let (notes, counts) = (story::notes(run), tokens(run, file).counts());
    let scopes = run.tokens().iter().filter(|token| {
        (token.is_alive() || token.parent.is_none()) && (!token.variables.is_empty() || token.id.0 == 0)
    });
    Snapshot {
        state: run.outcome(),
        path: path(run, file).filter_map(|element| Some(element.id()?.into())).collect(),
        tokens: tokens(run, file).unique().map(|it| Tokens { spot: spot(it), count: counts[&it] }).collect(),
        incidents: incidents.filter_map(|wait| standing_for(run, wait, file)).unique().map(spot).collect(),
        branches: branches
            .unique_by(|&(id, _)| id)
            .map(|(id, reason)| Branch { id: id.into(), reason: reason.to_string() })
            .collect(),
        waiting: story::waiting(run).into_iter().take(MOST_LISTED).collect(),
        reasons: story::reasons(run).filter(|reason| !notes.contains(reason)).tail(MOST_REASONS).collect(),
        notes: notes.into_iter().tail(MOST_LISTED).collect(),
        scopes: scopes.take(MOST_LISTED).map(scope).collect(),
        story: story::lines(run, run.events()).into_iter().tail(MOST_LINES).collect(),
    }
}

fn scope(token: &Token<'_>) -> Scope {
    let lead = if token.role == Role::Activation { "an activation in " } else { "" };
    let variables = token.variables.iter().map(|(name, value)| {
        let json = value.to_json();
        (name.into(), if json.len() > LONGEST_VALUE { one_line(&json, LONGEST_VALUE) } else { json })
    });
    Scope { title: capitalised(format!("{lead}{}", token.described())), variables: variables.collect() }
}
