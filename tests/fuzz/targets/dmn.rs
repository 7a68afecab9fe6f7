//! Any DMN file is checked, searched for gaps, migrated, and evaluated as each engine would.
#![no_main]

use bpmn_decision::{Decisions, Dialect};
use bpmn_fuzz::expressions::Variables;
use bpmn_fuzz::project::Fuzzed;

bpmn_fuzz::mutate_by_pieces!();

libfuzzer_sys::fuzz_target!(|text: &str| {
    bpmn_fuzz::editor::exercise(&Fuzzed::new("price.dmn", text));
    for dialect in [Dialect::Camunda7, Dialect::Camunda8] {
        let decisions = Decisions::parse_for(text, Some(dialect));
        for decision in &decisions.decisions {
            decision.table().map(|table| decisions.coverage(table));
            match decisions.evaluate(&decision.id, &mut Variables) {
                Ok(outcomes) => assert_eq!(outcomes.last().map(|outcome| &outcome.id), Some(&decision.id)),
                Err(failure) => assert!(!failure.message.is_empty()),
            }
        }
    }
});
