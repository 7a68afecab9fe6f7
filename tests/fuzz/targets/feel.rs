//! Any text is parsed, bound, typed and evaluated as FEEL and as unary tests.
#![no_main]

use bpmn_expr::{Language, Tree, feel};
use bpmn_fuzz::expressions::exercise;

libfuzzer_sys::fuzz_target!(|text: &str| {
    exercise(&Tree::parse(text, Language::Feel));
    exercise(&Tree::parse(text, Language::UnaryTests));
    feel::repair(text);
});
