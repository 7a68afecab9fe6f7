//! Any text is parsed and evaluated as FEEL and as unary tests.
#![no_main]

mod expressions;

use bpmn_expr::{Language, feel};

libfuzzer_sys::fuzz_target!(|text: &str| {
    expressions::exercise(text, Language::Feel);
    expressions::exercise(text, Language::UnaryTests);
    feel::repair(text);
});
