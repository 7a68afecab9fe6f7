//! Any form is read, checked and migrated.
#![no_main]

use bpmn_fuzz::project::Fuzzed;

bpmn_fuzz::mutate_by_pieces!();

libfuzzer_sys::fuzz_target!(|text: &str| {
    bpmn_fuzz::editor::exercise(&Fuzzed::new("review.form", text));
});
