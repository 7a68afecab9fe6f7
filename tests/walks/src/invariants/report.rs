//! Holds the report of a batch against the two texts.

use std::collections::{BTreeSet, HashMap};

use itertools::Itertools;
use serde_json::{Value, json};

use super::Version;
use crate::reading::{Reading, Tag};

/// The new id of each renamed element, by its old one.
pub(super) fn renames(report: &Value) -> HashMap<&str, &str> {
    entries(&report["changed"]).filter_map(|change| change["oldId"].as_str().zip(change["id"].as_str())).collect()
}

fn entries(list: &Value) -> impl Iterator<Item = &Value> {
    list.as_array().into_iter().flatten()
}

fn ids(list: &Value) -> BTreeSet<&str> {
    entries(list).filter_map(|entry| entry.as_str().or(entry["id"].as_str())).collect()
}

pub(super) fn untruth(before: &Version<'_>, after: &Version<'_>, report: &Value) -> Option<String> {
    for (name, Version { metrics, .. }) in [("before", before), ("after", after)] {
        let fresh =
            json!({"score": metrics.score(), "hard": metrics.hard().count(), "problems": metrics.problems.len()});
        if report["layout"]["metrics"][name] != fresh {
            return Some(format!("metrics: {name} is {fresh}, not {}", report["layout"]["metrics"][name]));
        }
    }
    let (old, new) = (&before.reading, &after.reading);
    if report["unchanged"] != (old.text == new.text) {
        return Some("`unchanged` is wrong".into());
    }
    let (sources, targets): (Vec<_>, Vec<_>) = renames(report).into_iter().unzip();
    [("created", new, old, targets), ("removed", old, new, sources)].into_iter().find_map(
        |(list, one, other, renamed)| {
            let listed = ids(&report[list]);
            let mut only_here = one.nodes().chain(one.flows()).map(Tag::id).filter(|id| other.by_id(id).is_none());
            only_here
                .find(|id| !listed.contains(id) && !renamed.contains(id))
                .map(|id| format!("not in `{list}`: {id}"))
        },
    )
}

pub(super) fn unreported_move(before: &Reading<'_>, after: &Reading<'_>, report: &Value) -> Option<String> {
    let [placed, moved, rerouted, reshaped] =
        ["placed", "moved", "rerouted", "reshaped"].map(|list| ids(&report["layout"][list]));
    let (renames, removed, now) = (renames(report), ids(&report["removed"]), after.sole_figures());
    before.sole_figures().into_iter().filter(|(id, _)| !removed.contains(id)).find_map(|(id, old)| {
        let id = renames.get(id).copied().unwrap_or(id);
        let new = now.get(id).filter(|_| after.by_id(id).is_some() && !placed.contains(id))?;
        let differs = |part: std::ops::Range<usize>| {
            old.numbers.get(part.clone()).zip(new.numbers.get(part)).is_some_and(|(old, new)| !is_same(old, new))
        };
        let is_reported = match new.is_edge {
            true => is_same(&old.numbers, &new.numbers) || rerouted.contains(id),
            false if differs(2..4) => reshaped.contains(id),
            false => !differs(0..2) || moved.contains(id),
        };
        (!is_reported).then(|| format!("unreported: {id} went from {:?} to {:?}", old.numbers, new.numbers))
    })
}

fn is_same(old: &[f64], new: &[f64]) -> bool {
    old.len() == new.len() && old.iter().zip(new).all(|(old, new)| old == new || (old.is_nan() && new.is_nan()))
}

/// A start tag that says the same in other bytes, or one that says something else without being reported.
pub(super) fn needless_change(before: &Reading<'_>, after: &Reading<'_>, report: Option<&Value>) -> Option<String> {
    let prolog = |model: &Reading<'_>| model.text[..model.tags[0].start_tag.start].to_owned();
    if prolog(before) != prolog(after) {
        return Some("the prolog changed".into());
    }
    let has_bare_feed = |text: &str| text.matches('\n').count() > text.matches("\r\n").count();
    if before.text.contains("\r\n") && !has_bare_feed(before.text) && has_bare_feed(after.text) {
        return Some("a line ends in another way".into());
    }
    let report = report?;
    let is_told = entries(&report["notes"]).filter_map(Value::as_str).any(|note| note.starts_with("The comment on"));
    if !is_told && ids(&report["removed"]).is_empty() && after.comments.len() < before.comments.len() {
        return Some("a comment is gone".into());
    }
    let (renames, listed) = (renames(report), ["created", "changed", "removed"].map(|list| ids(&report[list])));
    let is_listed = |id| renames.contains_key(id) || listed.iter().any(|list| list.contains(id));
    before.nodes().chain(before.flows()).filter(|old| !is_listed(old.id())).find_map(|old| {
        let new = after.by_id(old.id())?;
        let spelling = |model: &Reading<'_>, tag: &Tag| {
            // An element that gains or loses its last child changes the end of its start tag.
            model.text[tag.start_tag.clone()].trim_end_matches(['>', '/']).trim_end().to_owned()
        };
        let mentions_renamed = old.attributes.values().any(|value| renames.keys().any(|id| value.contains(id)));
        let is_indented_anew = || spelling(before, old).split_whitespace().eq(spelling(after, new).split_whitespace());
        let has_moved = ancestry(before, old) != ancestry(after, new);
        let is_kept = spelling(before, old) == spelling(after, new) || (has_moved && is_indented_anew());
        (!is_kept && !mentions_renamed).then(|| format!("rewritten: {}", old.id()))
    })
}

fn ancestry<'r>(model: &'r Reading<'_>, tag: &'r Tag) -> Vec<&'r str> {
    std::iter::successors(Some(tag), |tag| model.parent(tag)).map(Tag::id).collect_vec()
}
