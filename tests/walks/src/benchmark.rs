//! Nine typical edits on each model, measured for success, stability, defects and the quality of new ids.

mod edits;

use std::collections::BTreeMap;

use bpmn_layout::Drawing;
use bpmn_layout::metrics::measure;
use bpmn_model::Model;
use itertools::Itertools;
use rayon::prelude::*;
use serde::{Deserialize, Serialize};
use serde_json::Value;

use self::edits::Edit;
use crate::corpus::Sample;
use crate::invariants::{self, Invariant};
use crate::reading::{Reading, Tag};
use crate::step::{Driver, Outcome, Step};

/// A node whose centre travels no further than this has stayed.
const STILL: f64 = 5.0;

/// One edit of one model. The edit `layout` draws it anew, and counts all that is wrong with the result.
#[derive(Debug, Clone, Default, Serialize, Deserialize)]
#[serde(rename_all = "camelCase")]
pub struct Run {
    pub model: String,
    pub edit: String,
    /// It was accepted, and the intended elements and flows are there.
    pub succeeded: bool,
    /// It reads cleanly, and its references and diagram are whole.
    pub is_valid: bool,
    pub hard: usize,
    pub crossings: usize,
    pub backward: usize,
    pub score: i64,
    pub new_ids: usize,
    pub poor_ids: usize,
    pub travel: Travel,
    /// The same, less the shift of the drawing as a whole.
    pub relative_travel: Travel,
}

/// How far the centres of the old flow nodes went.
#[derive(Debug, Clone, Copy, Default, Serialize, Deserialize)]
#[serde(rename_all = "camelCase")]
pub struct Travel {
    pub median: f64,
    pub mean: f64,
    pub max: f64,
    pub moved_share: f64,
}

pub fn run(driver: &Driver, samples: &[Sample]) -> Vec<Run> {
    let of_sample = |sample: &Sample| {
        let Ok(before) = Reading::of(&sample.text) else { return Vec::new() };
        let edits = if before.figures().next().is_some() { edits::all(&before) } else { Vec::new() };
        let runs = edits.iter().map(|edit| (edit.name, run_edit(driver, &before, edit)));
        let runs = runs.chain([("layout", run_layout(driver, &sample.text))]);
        runs.map(|(edit, run)| Run { model: sample.name.clone(), edit: edit.into(), ..run.unwrap_or_default() })
            .collect()
    };
    samples.par_iter().flat_map_iter(of_sample).collect()
}

fn run_edit(driver: &Driver, before: &Reading<'_>, edit: &Edit) -> Option<Run> {
    let step = Step::Batch { ops: edit.ops.clone() };
    let outcome = driver.run(before.text, &step);
    let Outcome::Done(done) = &outcome else { return None };
    let (after, metrics) = (Reading::of(&done.text).ok()?, &done.report.as_ref()?["layout"]["metrics"]);
    let added = |kind: &str| metrics["added"].as_array().into_iter().flatten().filter(|it| it["kind"] == kind).count();
    let hard = bpmn_layout::metrics::ProblemKind::ALL.into_iter().filter(|kind| kind.is_hard());
    let new = after.nodes().chain(after.flows()).filter(|tag| before.by_id(tag.id()).is_none()).collect_vec();
    let moves = moves(before, &after, edit.traveller.as_deref());
    let shift = [0, 1].map(|axis| median(moves.iter().map(|step| step[axis])));
    Some(Run {
        succeeded: edit.expected.iter().all(|fact| fact.holds(before, &after)),
        is_valid: is_valid(before.text, &step, &outcome),
        hard: hard.map(|kind| added(kind.name())).sum(),
        crossings: added("crossings"),
        backward: added("backwardFlow"),
        score: metrics["after"]["score"].as_i64()? - metrics["before"]["score"].as_i64()?,
        new_ids: new.len(),
        poor_ids: new.iter().filter(|tag| !is_readable_id(tag)).count(),
        travel: Travel::of(&moves, [0.0; 2]),
        relative_travel: Travel::of(&moves, shift),
        ..Run::default()
    })
}

fn run_layout(driver: &Driver, text: &str) -> Option<Run> {
    let outcome = driver.run(text, &Step::Layout);
    let Outcome::Done(done) = &outcome else { return None };
    let metrics = measure(&Drawing::read(&Model::parse(&*done.text)));
    let count = |kind| metrics.problems.iter().filter(|problem| problem.kind.name() == kind).count();
    Some(Run {
        succeeded: true,
        is_valid: is_valid(text, &Step::Layout, &outcome),
        hard: metrics.hard().count(),
        crossings: count("crossings"),
        backward: count("backwardFlow"),
        score: metrics.score().into(),
        ..Run::default()
    })
}

fn is_valid(text: &str, step: &Step, outcome: &Outcome) -> bool {
    let fatal = [Invariant::NoCrash, Invariant::Readable, Invariant::References, Invariant::Diagram];
    !invariants::check(text, step, outcome, outcome).iter().any(|violation| fatal.contains(&violation.invariant))
}

/// Short, ASCII, and for a named node made from its name.
fn is_readable_id(tag: &Tag) -> bool {
    let word = tag.get("name").split(' ').next().filter(|_| tag.is_node()).unwrap_or_default();
    let word = word.trim_end_matches('?').to_lowercase();
    tag.id().len() <= 64 && tag.id().is_ascii() && tag.id().to_lowercase().contains(&word)
}

fn moves(before: &Reading<'_>, after: &Reading<'_>, traveller: Option<&str>) -> Vec<[f64; 2]> {
    let (old, new) = (before.sole_figures(), after.sole_figures());
    let stays = |node: &&Tag| traveller.is_none_or(|id| id != node.id() && id != node.reference("attachedToRef"));
    let step = |node: &Tag| {
        let (from, to) = (old.get(node.id())?.centre()?, new.get(node.id())?.centre()?);
        Some([to[0] - from[0], to[1] - from[1]]).filter(|step| step.iter().all(|part| part.is_finite()))
    };
    before.nodes().filter(stays).filter_map(step).collect()
}

pub fn median(values: impl Iterator<Item = f64>) -> f64 {
    let sorted = values.sorted_by(f64::total_cmp).collect_vec();
    sorted.get(sorted.len() / 2).copied().unwrap_or_default()
}

impl Travel {
    fn of(moves: &[[f64; 2]], shift: [f64; 2]) -> Self {
        let distances = || moves.iter().map(|[x, y]| (x - shift[0]).hypot(y - shift[1]));
        let count = moves.len().max(1) as f64;
        Self {
            median: median(distances()),
            mean: distances().sum::<f64>() / count,
            max: distances().fold(0.0, f64::max),
            moved_share: distances().filter(|&distance| distance > STILL).count() as f64 / count,
        }
    }
}

/// The figures that must not rise, by name.
fn totals(runs: &[&Run]) -> [(&'static str, i64); 8] {
    let sum = |figure: fn(&Run) -> i64| runs.iter().map(|run| figure(run)).sum();
    [
        ("failed", sum(|run| (!run.succeeded).into())),
        ("invalid", sum(|run| (run.succeeded && !run.is_valid).into())),
        ("hard", sum(|run| run.hard as i64)),
        ("crossings", sum(|run| run.crossings as i64)),
        ("backward", sum(|run| run.backward as i64)),
        ("score", sum(|run| run.score)),
        ("poor ids", sum(|run| run.poor_ids as i64)),
        ("moved %", (100.0 * median(runs.iter().map(|run| run.relative_travel.moved_share))).round() as i64),
    ]
}

fn by_edit<'r>(runs: impl Iterator<Item = &'r Run>) -> BTreeMap<&'r str, Vec<&'r Run>> {
    runs.into_group_map_by(|run| run.edit.as_str()).into_iter().collect()
}

pub fn table(runs: &[Run]) -> String {
    let row = |name: &str, count: Value, cells: [String; 8]| {
        format!(
            "{name:<7}{:>6}{}\n",
            count.to_string().trim_matches('"'),
            cells.map(|cell| format!("{cell:>10}")).concat()
        )
    };
    let mut groups = by_edit(runs.iter());
    groups.insert("E1-E6", runs.iter().filter(|run| ("E1"..="E6").contains(&&*run.edit)).collect());
    let rows = groups.iter().map(|(edit, runs)| row(edit, runs.len().into(), totals(runs).map(|it| it.1.to_string())));
    row("edit", "runs".into(), totals(&[]).map(|it| it.0.into())) + &rows.collect::<String>()
}

/// The totals that rose, over the runs that both have.
pub fn regressions(earlier: &[Run], now: &[Run]) -> Vec<String> {
    let keys = |runs: &[Run]| -> std::collections::HashSet<_> {
        runs.iter().map(|run| (run.model.clone(), run.edit.clone())).collect()
    };
    let common = &keys(earlier) & &keys(now);
    if common.is_empty() {
        return vec!["the two have no run in common".into()];
    }
    let [earlier, now] = [earlier, now]
        .map(|runs| by_edit(runs.iter().filter(|run| common.contains(&(run.model.clone(), run.edit.clone())))));
    let pairs = now
        .iter()
        .flat_map(|(edit, runs)| totals(&earlier[edit]).into_iter().zip(totals(runs)).map(move |it| (edit, it)));
    let worse = pairs.filter(|(_, (old, new))| new.1 > old.1);
    worse.map(|(edit, ((name, old), (_, new)))| format!("{edit}: {name} rose from {old} to {new}")).collect()
}
