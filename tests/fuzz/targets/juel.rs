//! Any text is parsed and evaluated as JUEL.
#![no_main]

mod expressions;

libfuzzer_sys::fuzz_target!(|text: &str| expressions::exercise(text, bpmn_expr::Language::Juel));
