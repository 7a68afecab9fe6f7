//! Any text is checked and classified as JUEL, with every range inside it.
#![no_main]

use bpmn_expr::juel;

libfuzzer_sys::fuzz_target!(|text: &str| {
    let error = juel::check(text).err().map(|error| error.range);
    for range in juel::tokens(text).into_iter().map(|token| token.range).chain(error) {
        assert!(text.get(range).is_some());
    }
});
