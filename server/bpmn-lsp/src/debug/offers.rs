//! The commands that would move a run on, for the console and for an editor's list.

use bpmn_model::Kind;
use bpmn_run::{Awaited, Run, TokenId, Wait, draft, story};
use itertools::Itertools;
use serde::Serialize;

use super::answers::{Verb, key_of};

/// A command that would move the run on.
#[derive(Serialize)]
#[serde(rename_all = "camelCase")]
pub(super) struct Offer {
    label: String,
    /// Who waits for what.
    detail: String,
    pub(super) command: String,
    /// Whether the user is to edit the command first.
    pub(super) is_template: bool,
}

/// Those for the selected token come first, and those that divert a token last.
pub(super) fn offers(run: &Run<'_>, selected: Option<TokenId>) -> Vec<Offer> {
    const MOST_WAITS: usize = 50;
    let rank = |wait: &&Wait<'_>| (!run.is_own(wait), Some(wait.token) != selected);
    run.waits().sorted_by_key(rank).take(MOST_WAITS).flat_map(|wait| offers_for(run, wait)).collect()
}

fn offers_for(run: &Run<'_>, wait: &Wait<'_>) -> Vec<Offer> {
    let (key, node, mut offers) = (key_of(run, wait), wait.node.mention(), Vec::new());
    let mut offer = |label: String, command: String| {
        let (detail, is_template) = (format!("{} waits for {}", wait.node.title(), wait.on), label.ends_with('…'));
        offers.push(Offer { label, detail, command, is_template });
    };
    for option in wait.options() {
        let label = match option.is(Kind::SequenceFlow) {
            true => format!("Take {}", story::flow_name(option)),
            false => format!("Start {}", option.mention()),
        };
        // The id of an option tells the wait, unless several tokens wait at one node.
        let key = if key.starts_with('#') { format!("{key} ") } else { String::new() };
        offer(label, format!("choose {key}{}", option.id_or_empty()));
    }
    let (verb, label) = match &wait.on {
        Awaited::Choice { allows_several: true, options, .. } => {
            let ids = options.iter().map(|option| option.id_or_empty()).join(" ");
            offer(format!("Choose several at {node}…"), format!("choose {key} {ids}"));
            return offers;
        }
        Awaited::Timer { .. } => {
            offer(format!("Advance the clock to {node}"), format!("advance {key}"));
            return offers;
        }
        Awaited::Job(job) if !job.kind.is_of_node() => (Verb::Complete, format!("Complete `{}` of {node}", job.r#type)),
        Awaited::Job(_) | Awaited::UserTask => (Verb::Complete, format!("Complete {node}")),
        Awaited::Message { name, .. } => (Verb::Send, format!("Send the message `{name}`")),
        Awaited::Signal { name } => (Verb::Send, format!("Send the signal `{name}`")),
        Awaited::Condition => (Verb::Trigger, format!("Meet the condition of {node}")),
        Awaited::Incident(_) => (Verb::Resolve, format!("Try {node} again")),
        _ => return offers,
    };
    let mut variables = draft::likely_result(wait);
    if let Some(name) = wait.job().and_then(|job| job.gives).filter(|name| variables.get(name).is_none()) {
        variables.set(name, bpmn_expr::Value::Null);
    }
    offer(label.clone(), format!("{} {key}", verb.word()));
    offer(format!("{label} with variables…"), format!("{} {key} {:#}", verb.word(), variables.to_value()));
    if Verb::Deny.fits(wait) {
        offer(format!("Deny the change of {node}"), format!("deny {key}"));
    }
    if wait.job().is_some_and(|job| job.kind.is_of_node()) {
        for code in caught_codes(run, wait.token) {
            offer(format!("Throw the error `{code}` from {node}"), format!("throw {key} {code}"));
        }
        offer(format!("Throw an error from {node}…"), format!("throw {key} CODE"));
    }
    offers
}

/// The codes that the boundary events and event sub-processes around a token catch.
pub(super) fn caught_codes<'p>(run: &Run<'p>, token: TokenId) -> impl Iterator<Item = &'p str> {
    run.caught_errors(token).into_iter().filter_map(|(code, _)| code)
}
