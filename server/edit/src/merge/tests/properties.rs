//! Merges of random edits.

use bpmn_layout::{Drawing, metrics};
use bpmn_model::{Kind, Model};
use itertools::Itertools;
use proptest::prelude::*;
use proptest::test_runner::RngSeed;
use serde_json::json;

use super::{edited, model, resolved};
use crate::diff::diff;
use crate::merge::{Options, merge, merge_changes};

const BASE: &str = include_str!("../../../../../scenarios/expense-claim.bpmn");

fn dice() -> impl Strategy<Value = Vec<(usize, usize)>> {
    prop::collection::vec((0..12_usize, 0..100_usize), 1..3)
}

/// The base after a few edits, whose new ids and names begin with `side`.
fn side(side: &str, dice: &[(usize, usize)]) -> String {
    dice.iter().enumerate().fold(BASE.to_owned(), |text, (step, &(kind, pick))| {
        let (current, new) = (Model::parse(&*text), format!("{side}{step}"));
        let any = |kind| current.all(kind).cycle().nth(pick).and_then(|element| element.id());
        let (task, flow) = (any(Kind::Task), any(Kind::SequenceFlow));
        let op = match kind {
            0 | 1 => json!({ "op": "add", "kind": "userTask", "id": new, "name": new, "flow": flow }),
            2 => json!({ "op": "add", "kind": "endEvent", "id": new, "after": any(Kind::ExclusiveGateway) }),
            3 => json!({ "op": "add", "kind": "boundaryEvent:timer", "id": new, "on": task, "timer": "PT1H" }),
            4 => json!({ "op": "remove", "ids": [task] }),
            5 => json!({ "op": "set", "id": task, "values": { "name": new } }),
            6 => json!({ "op": "set", "id": task, "values": { "id": new } }),
            7 => json!({ "op": "set", "id": task, "values": { "doc": new } }),
            8 => json!({ "op": "retype", "id": task, "kind": "manualTask" }),
            9 => json!({ "op": "wrap", "ids": [task], "id": new }),
            10 => json!({ "op": "move", "ids": [task], "lane": any(Kind::Lane) }),
            _ => json!({ "op": "ext", "id": task, "action": "add", "type": "camunda:property", "attrs": { "name": new } }),
        };
        edited(&text, &json!([op])).unwrap_or(text)
    })
}

/// The same model in other bytes.
fn respelled(text: &str) -> String {
    text.replace("bpmn:", "b:").replace("xmlns:bpmn=", "xmlns:b=").replace("  ", "\t").replace(" />", "/>")
}

proptest! {
    #![proptest_config(ProptestConfig { rng_seed: RngSeed::Fixed(9), failure_persistence: None, cases: 16, ..ProptestConfig::default() })]

    #[test]
    fn merging_with_an_unchanged_side_returns_the_other_byte_for_byte(dice in dice()) {
        let (base, changed) = (model(BASE), model(&side("Ours", &dice)));
        prop_assert_eq!(merge(&base, &changed, &base).unwrap().text, changed.text());
        prop_assert_eq!(merge(&base, &base, &changed).unwrap().text, changed.text());
        // These have no short cut.
        prop_assert_eq!(merge_changes([&base, &changed, &model(&respelled(BASE))], &Options::default()).unwrap().text, changed.text());
        prop_assert_eq!(merge_changes([&base, &changed, &changed], &Options::default()).unwrap().text, changed.text());
    }

    #[test]
    fn all_their_changes_reach_a_side_that_is_only_spelled_otherwise(dice in dice()) {
        let theirs = model(&side("Theirs", &dice));
        let merged = merge(&model(BASE), &model(&respelled(BASE)), &theirs).unwrap();
        prop_assert_eq!(diff(&theirs, &Model::parse(merged.text)).to_string(), "No change to the process\n");
    }

    #[test]
    fn a_merge_is_whole_and_says_the_same_both_ways_round(our_dice in dice(), their_dice in dice()) {
        let [base, ours, theirs] = [BASE.to_owned(), side("Ours", &our_dice), side("Theirs", &their_dice)].map(|text| model(&text));
        let (merged, mirrored) = (merge(&base, &ours, &theirs).unwrap(), merge(&base, &theirs, &ours).unwrap());
        prop_assert_eq!(merged.conflicts.is_empty(), mirrored.conflicts.is_empty());
        prop_assert_eq!(merged.conflicts.is_empty(), !merged.text.contains("<<<<<<<"));
        for side in 0..2 {
            prop_assert!(Model::parse(resolved(&merged.text, side)).document().errors().is_empty());
        }
        for word in ["Ours0", "Ours1", "Theirs0", "Theirs1"] {
            prop_assert_eq!(merged.text.contains(word), ours.text().contains(word) || theirs.text().contains(word), "{}", word);
        }
        if merged.conflicts.is_empty() {
            let result = Model::parse(merged.text);
            let dangling = result.references().filter(|reference| reference.target().is_none()).map(|reference| reference.id());
            prop_assert_eq!((dangling.collect_vec(), result.duplicates().count()), (vec![], 0));
            let differences = diff(&result, &Model::parse(mirrored.text)).changes.into_iter().flat_map(|change| change.properties);
            prop_assert_eq!(differences.filter(|property| property.path != "id").collect_vec(), []);
            let defects = |model: &Model| metrics::measure(&Drawing::read(model)).hard().map(|problem| problem.key()).collect_vec();
            prop_assert!(defects(&result).len() <= defects(&ours).len() + defects(&theirs).len(), "{:?}", defects(&result));
        }
    }
}
