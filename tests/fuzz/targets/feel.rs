//! Any text is checked and classified as FEEL, with every range inside it.
#![no_main]

use bpmn_expr::feel;

libfuzzer_sys::fuzz_target!(|text: &str| {
    let error = feel::check(text).err().map(|error| error.range);
    for range in feel::tokens(text).into_iter().map(|token| token.range).chain(error) {
        assert!(text.get(range).is_some());
    }
    feel::repair(text);
});
