//! Any text is parsed, evaluated and translated as JUEL.
#![no_main]

mod expressions;

use bpmn_expr::{Language, Surroundings, juel};

libfuzzer_sys::fuzz_target!(|text: &str| {
    expressions::exercise(text, Language::Juel);
    if let Err(error) = juel::to_feel(text, &Surroundings::new(&|_| None)) {
        assert!(text.get(error.range).is_some());
    }
});
