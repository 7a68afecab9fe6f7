//! What the user can do to a run, in words and with variables to begin from.

use bpmn_model::wording::{capitalised, one_line};
use bpmn_model::{Kind, Subject};
use bpmn_run::draft::{self, Example};
use bpmn_run::{Awaited, Incident, JobKind, Node, Variables, Wait};
use bpmn_semantics::Semantics;
use itertools::Itertools;
use serde::Serialize;

use super::{Deed, Opening, Replay};
use crate::preview::{Spot, spot};
use crate::runs::{standing_for, within};

const MOST_OFFERS: usize = 40;
/// Examples take a search, so only the first offers get them.
const MOST_SEARCHES: usize = 6;
const MOST_EXAMPLES: usize = 8;
const LONGEST_NAME: usize = 40;

#[derive(Debug, Default, Serialize)]
#[serde(rename_all = "camelCase")]
pub(super) struct Offer {
    key: String,
    #[serde(flatten)]
    spot: Spot,
    title: String,
    text: String,
    /// The name of its file, if that is another.
    file: Option<String>,
    tone: Tone,
    actions: Vec<Action>,
    allows_several: bool,
    /// The JSON to begin with, if it takes any.
    variables: Option<String>,
    examples: Vec<Titled>,
    /// What the process reads and does not set, each with a value as JSON.
    inputs: Vec<(String, String)>,
}

#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, PartialOrd, Ord, Serialize)]
#[serde(rename_all = "lowercase")]
enum Tone {
    Incident,
    #[default]
    Main,
    /// The run goes on without it.
    Side,
}

#[derive(Debug, Serialize)]
struct Action {
    title: String,
    icon: &'static str,
    answer: Deed,
    /// Where its button stands in the picture.
    elements: Vec<String>,
}

#[derive(Debug, Serialize)]
struct Titled {
    title: String,
    variables: String,
}

/// The most pressing first, and how many are left out.
pub(super) fn offers(replay: &Replay<'_>) -> (Vec<Offer>, usize) {
    let run = &replay.recording.run;
    let tone = |opening: &Opening<'_>| match *opening {
        Opening::Start { process, .. } if process == replay.recording.process => Tone::Main,
        Opening::Wait(id) if let Some(wait) = run.wait(id) => match wait.on {
            Awaited::Incident(_) => Tone::Incident,
            _ if draft::diverts(run, wait) => Tone::Side,
            _ => Tone::Main,
        },
        _ => Tone::Side,
    };
    let all = replay.openings().sorted_by_cached_key(|(_, opening)| tone(opening));
    let unlisted = all.len().saturating_sub(MOST_OFFERS);
    let offers = all.take(MOST_OFFERS).enumerate().filter_map(|(index, (key, opening))| {
        let (mut offer, usual, known) = match opening {
            Opening::Start { process, event } => {
                (start(process, event), Some(Variables::default()), Variables::default())
            }
            Opening::Wait(id) => {
                run.wait(id).map(|wait| (waiting(replay, wait), usual_variables(wait), run.visible(wait.token)))?
            }
        };
        if let Some(usual) = usual {
            let is_searched = index < MOST_SEARCHES && matches!(offer.actions[0].answer, Deed::Proceed);
            let act = |recording: &mut _, variables: &_| opening.answer(recording, &Deed::Proceed, variables);
            let examples =
                is_searched.then(|| draft::examples(replay.project, &replay.recording, (&usual, &known), act));
            let examples = examples.unwrap_or_default();
            // A click must not undo what the user has set, only to get round an incident.
            let harmless = examples.iter().find(|example| example.only_adds);
            offer.variables = Some(json(harmless.map_or(&usual, |example| &example.variables)));
            offer.examples = titled(&examples);
        }
        Some(Offer { key, tone: tone(&opening), ..offer })
    });
    (offers.collect(), unlisted)
}

fn start(process: Node<'_>, event: Option<Node<'_>>) -> Offer {
    let first = event.map(|event| event.element).or(process.nodes().next().map(Into::into));
    let spot = first.map(spot).unwrap_or_default();
    let (semantics, samples) = (Semantics::new(process.model(), process.file.profile), draft::sample_values(process));
    let inputs = semantics.variables().all().iter().filter(|it| it.is_input() && it.scope == process.element);
    let sample = |name| samples.get(name).map_or("null".into(), |value| value.to_json());
    Offer {
        title: event.unwrap_or(process).title(),
        text: event.map(|_| format!("Starts {}", process.described())).unwrap_or_default(),
        actions: vec![Action {
            title: "Start".into(),
            icon: "play",
            answer: Deed::Proceed,
            elements: spot.elements.clone(),
        }],
        inputs: inputs.map(|input| (input.name.into(), sample(input.name))).collect(),
        spot,
        ..Offer::default()
    }
}

fn waiting<'p>(replay: &Replay<'p>, wait: &Wait<'p>) -> Offer {
    let (run, file) = (&replay.recording.run, replay.file);
    let here = standing_for(run, wait, file).map(spot).unwrap_or_default();
    let action = |title: &str, icon, answer, at: Node<'p>| Action {
        title: title.into(),
        icon,
        answer,
        elements: within(file, at).map_or_else(|| here.elements.clone(), |at| spot(at).elements),
    };
    let own = |title, icon, answer| action(title, icon, answer, wait.node);
    let options = wait.options().into_iter().map(|option| {
        let name = if option.name().is_some() { option.mention() } else { name_of(option) };
        let title = format!("{} {name}", if option.is(Kind::SequenceFlow) { "Take" } else { "Start" });
        action(&title, "play", Deed::Take { ids: vec![option.id_or_empty().into()] }, option)
    });
    let mut actions = options.collect_vec();
    let job = wait.job().map(|job| job.kind);
    actions.extend(match &wait.on {
        Awaited::Choice { .. } => None,
        Awaited::Job(_) if job == Some(JobKind::AdHoc) => Some(own("Finish", "done", Deed::Finish)),
        Awaited::Message { .. } => Some(own("Send the message", "letter", Deed::Proceed)),
        Awaited::Signal { .. } => Some(own("Send the signal", "beacon", Deed::Proceed)),
        Awaited::Timer { .. } => Some(own("Fire the timer", "clock", Deed::Proceed)),
        Awaited::Condition => Some(own("Set the variables", "variables", Deed::Proceed)),
        Awaited::Incident(Incident { lacks: Some((Subject::Process, _)), .. }) => {
            Some(own("Mock it with these variables", "done", Deed::Mock))
        }
        Awaited::Incident(Incident { lacks: Some(_), .. }) => Some(own("Mock it with this value", "done", Deed::Mock)),
        Awaited::Incident(_) => Some(own("Resolve", "redo", Deed::Proceed)),
        _ => Some(own("Complete", "done", Deed::Proceed)),
    });
    actions.extend((job == Some(JobKind::TaskListener)).then(|| own("Deny", "close", Deed::Deny)));
    if job.is_some_and(JobKind::is_of_node) {
        actions.extend(run.caught_errors(wait.token).into_iter().map(|(code, event)| {
            let title = code.map_or("Throw an error".into(), |code| format!("Throw `{code}`"));
            action(&title, "bolt", Deed::Throw { code: code.unwrap_or("any").into() }, event)
        }));
    }
    let token = &run[wait.token];
    Offer {
        title: capitalised(if token.node == wait.node { token.described() } else { wait.node.described() }),
        text: match &wait.on {
            Awaited::Incident(incident) if incident.is_unplayable => format!("Cannot be played: {}", incident.message),
            Awaited::Incident(incident) => format!("Incident: {}", incident.message),
            Awaited::Choice { why, .. } => format!("Waits for a choice, as {why}"),
            on => format!("Waits for {on}"),
        },
        file: within(file, wait.node).is_none().then(|| wait.node.file.name()),
        allows_several: matches!(wait.on, Awaited::Choice { allows_several: true, .. }) || job == Some(JobKind::AdHoc),
        actions,
        spot: here,
        ..Offer::default()
    }
}

fn usual_variables(wait: &Wait<'_>) -> Option<Variables> {
    (!matches!(wait.on, Awaited::Timer { .. } | Awaited::Choice { .. })).then(|| draft::likely_result(wait))
}

/// Names each example by the flows in which it differs from the others. One alone needs no name.
fn titled(examples: &[Example<'_>]) -> Vec<Titled> {
    let is_shared = |flow: &Node<'_>| examples.iter().all(|example| example.flows.iter().any(|own| own == flow));
    let titled = examples.iter().map(|example| Titled {
        title: example.flows.iter().filter(|flow| !is_shared(flow)).unique().map(|&flow| name_of(flow)).join(", "),
        variables: json(&example.variables),
    });
    titled.filter(|it| !it.title.is_empty()).unique_by(|it| it.title.clone()).take(MOST_EXAMPLES).collect()
}

/// A flow without a name goes by where it leads.
fn name_of(node: Node<'_>) -> String {
    let named = node.target("targetRef").filter(|_| node.name().is_none());
    let element = named.unwrap_or(node.element);
    let name = one_line(element.name().or(element.id()).unwrap_or_default(), LONGEST_NAME);
    if named.is_some() { format!("→ {name}") } else { name }
}

/// A line for each variable.
fn json(variables: &Variables) -> String {
    let line =
        |(name, value): (&str, &bpmn_expr::Value)| format!("\n  {}: {}", serde_json::json!(name), value.to_json());
    if variables.is_empty() { "{}".into() } else { format!("{{{}\n}}", variables.iter().map(line).join(",")) }
}
