//! The quick form of each layer.

mod planted;
mod walks;

use serde_json::json;

use crate::corpus::{self, Sample, repository};
use crate::invariants::{Invariant, Violation};
use crate::minimise::{delta_debug, script};
use crate::step::{Driver, Step};
use crate::walk::Failure;
use crate::{benchmark, round_trip};

fn scenario(name: &str) -> Sample {
    corpus::load(&[repository().join(format!("scenarios/{name}.bpmn"))]).unwrap().remove(0)
}

/// The totals are budgets: accept a new table only if no figure rose.
#[test]
fn the_edit_benchmark_keeps_its_budgets() {
    let samples = ["leave-request", "payment-retry", "expense-claim", "support-ticket"].map(scenario);
    let runs = benchmark::run(&Driver::InProcess, &samples);
    expect_test::expect![[r#"
        edit     runs    failed   invalid      hard crossings  backward     score  poor ids   moved %
        E1          4         0         0         0         0         0         0         0        44
        E1-E6      21         0         0         0         0         0         0         0         7
        E2          3         0         0         0         0         0         0         0        13
        E3          4         0         0         0         0         0         0         0        29
        E4          4         0         0         0         0         0         0         0         0
        E5          2         0         0         0         0         0         0         0         7
        E6          4         0         0         0         0         0         0         0         0
        E7          4         0         0         0         0         0         0         0        75
        E8          3         0         0         0         0         0         0         0        47
        E9          3         0         0         0         0         0         0         0        47
        layout      4         0         0         0         0         0         0         0         0
    "#]]
    .assert_eq(&benchmark::table(&runs));

    let mut worse = runs.clone();
    worse[0].succeeded = false;
    assert_eq!(benchmark::regressions(&runs, &worse), ["E1: failed rose from 0 to 1"]);
    assert_eq!(benchmark::regressions(&worse, &runs), [""; 0]);
}

#[test]
fn small_edits_change_few_lines_whatever_the_line_ends() {
    let text = scenario("leave-request").text;
    for text in [text.replace('\n', "\r\n"), text] {
        let trip = round_trip::measure(&Driver::InProcess, &text).unwrap();
        assert!(trip.is_identical && trip.rename == Some(1) && trip.insert.is_some_and(|lines| lines <= 3), "{trip:?}");
    }
}

#[test]
fn delta_debugging_keeps_only_what_the_failure_needs() {
    let items = Vec::from_iter(0..37);
    assert_eq!(delta_debug(&items, |rest| [3, 4, 30].iter().all(|item| rest.contains(item))), [3, 4, 30]);
    assert_eq!(delta_debug(&items, |_| true), [0; 0]);
}

#[test]
fn a_script_quotes_what_it_passes_on() {
    let steps = vec![Step::batch(json!({"op": "set", "id": "A", "values": {"name": "it's $HOME"}})), Step::Layout];
    let violation = Violation { invariant: Invariant::NoCrash, detail: "two\nlines".into() };
    expect_test::expect![[r##"
        #!/bin/sh
        # NoCrash: two lines
        # Set BPMN_LSP and WALKS unless the two programs are on the PATH.
        set -e
        folder=$(mktemp -d)
        cp "$(dirname "$0")"/'7.bpmn' "$folder/model.bpmn"
        cd "$folder"
        pwd
        printf %s '[{"op":"set","id":"A","values":{"name":"it'\''s $HOME"}}]' > ops.json
        "${BPMN_LSP:-bpmn-lsp}" apply model.bpmn --ops ops.json --layout incremental --no-config --format json > output.txt || [ $? = 1 ]
        "${WALKS:-walks}" step model.bpmn '{"step":"layout"}'
    "##]].assert_eq(&script("7.bpmn", &Failure { violation, steps }));
}
