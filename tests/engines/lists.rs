//! Stale `incoming` and `outgoing` entries, some of which turn a `schema/` warning into a blocker for Camunda 8.

use bpmn_model::sample;
use bpmn_semantics::CAMUNDA_8;
use itertools::iproduct;

use crate::oracle::Answer;
use crate::subject::{Subject, is_blocked, with_all_fixes};

/// Entries that name nothing or no flow, on each kind of node, and whether the model is refused.
fn all() -> impl Iterator<Item = (Subject, bool)> {
    let nodes = ["task", "endEvent", "parallelGateway", "exclusiveGateway", "inclusiveGateway"];
    iproduct!(nodes, ["incoming", "outgoing"], ["Deleted", "Task"], [1, 2]).map(|(node, list, id, count)| {
        let entries: String = (1..=count).map(|number| format!("<{list}>{id}{number}</{list}>")).collect();
        let name = format!(r#"<{node} id="Node">{entries}</{node}>"#);
        let text = sample(&format!(r#"<startEvent id="Start"/><task id="Task1"/><task id="Task2"/>{name}"#));
        let is_refused = list == "outgoing" && !node.ends_with("clusiveGateway");
        (Subject { text, name, engine: &CAMUNDA_8 }, is_refused)
    })
}

#[test]
fn a_stale_outgoing_entry_blocks_until_it_is_fixed() {
    for (subject, is_refused) in all() {
        let analysis = subject.analyse(&subject.text);
        assert_eq!(is_blocked(&analysis), is_refused, "{}", subject.name);
        assert!(!is_refused || !is_blocked(&with_all_fixes(&analysis)), "{}", subject.name);
    }
}

#[test]
#[ignore = "needs Java and Maven"]
fn oracle_agrees_on_stale_lists() {
    for (subject, is_refused) in all() {
        let answer = subject.deploy(&subject.analyse(&subject.text));
        assert_eq!(matches!(answer, Answer::Invalid(_)), is_refused, "{}: {answer:?}", subject.name);
    }
}
