//! Budgets by shape: a model ten times the size may cost about ten times as much. Allocations are counted, not time.

use std::sync::Arc;

use bpmn_edit::redraw::Mode;
use bpmn_edit::{Draft, diagram, op};
use bpmn_ide::Analysis;
use bpmn_ide::batch::{self, BatchOptions};
use bpmn_model::{Model, sample};
use serde_json::json;

/// Linear work grows tenfold and quadratic work a hundredfold. The rest is room for logarithms and doubling buffers.
const MOST_GROWTH: u64 = 20;

/// A row of `blocks` decisions, each with a task on one branch.
fn undrawn(blocks: usize) -> String {
    let flow =
        |from: &str, to: &str| format!(r#"<sequenceFlow id="{from}_{to}" sourceRef="{from}" targetRef="{to}"/>"#);
    let block = |at: usize| {
        let [split, task, join, next] =
            [("Split", at), ("Task", at), ("Join", at), ("Split", at + 1)].map(|(kind, at)| format!("{kind}{at}"));
        let nodes = format!(
            r#"<exclusiveGateway id="{split}"/><task id="{task}" name="Step {at}"/><exclusiveGateway id="{join}"/>"#
        );
        [nodes, flow(&split, &task), flow(&task, &join), flow(&split, &join), flow(&join, &next)].join("\n")
    };
    let row: String = (0..blocks).map(block).collect();
    sample(&format!(r#"<startEvent id="Start"/>{}{row}<endEvent id="Split{blocks}"/>"#, flow("Start", "Split0")))
}

fn drawn(text: &str) -> String {
    let mut draft = Draft::new(Arc::new(Model::parse(text)));
    diagram::redraw(&mut draft).unwrap();
    draft.text().to_owned()
}

#[test]
fn work_grows_with_the_model_and_no_faster() {
    let ops = op::read_ops(&json!([{"op": "add", "kind": "task", "after": "Task1"}])).unwrap();
    let options = BatchOptions { layout: Mode::Incremental, ..Default::default() };
    let analyse = |text: &str| Analysis::new(text, Arc::default());
    let models = [5, 50].map(|blocks| drawn(&undrawn(blocks)));
    let check = |job: &str, work: &dyn Fn(&str)| {
        // The first run also fills the tables that are built once.
        work(&models[0]);
        let [small, large] = models.each_ref().map(|text| allocation_counter::measure(|| work(text)));
        let is_linear = |small: u64, large: u64| small > 0 && large <= MOST_GROWTH * small;
        assert!(
            is_linear(small.count_total, large.count_total) && is_linear(small.bytes_total, large.bytes_total),
            "{job}: {small:?} against {large:?}"
        );
    };
    check("parse", &|text| drop(Model::parse(text)));
    check("check", &|text| drop(analyse(text).findings().to_vec()));
    check("edit", &|text| drop(batch::run(&analyse(text), &ops, options, &|_| Vec::new()).unwrap()));
    check("layout", &|text| drop(drawn(text)));
    check("render", &|text| drop(bpmn_render::render(&Model::parse(text), &Default::default()).unwrap()));
}
