//! Any text is parsed, bound, typed and evaluated as JUEL, and what it is translated to is FEEL.
#![no_main]

use bpmn_expr::{Language, Surroundings, Tree, feel, juel};
use bpmn_fuzz::expressions::{exercise, type_of};

libfuzzer_sys::fuzz_target!(|text: &str| {
    exercise(&Tree::parse(text, Language::Juel));
    exercise(&Tree::parse_juel_with_lambdas(text));
    match juel::to_feel(text, &Surroundings::new(&type_of)) {
        Ok(translated) => assert!(feel::check(&translated).is_ok(), "{translated}"),
        Err(error) => assert!(text.get(error.range).is_some()),
    }
});
