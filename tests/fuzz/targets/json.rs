//! Any text parses, is strict JSON if serde_json says so, and has each value and character where it is written.
#![no_main]

use bpmn_syntax::json::{Json, Text, parse};
use serde_json::value::RawValue;

libfuzzer_sys::fuzz_target!(|text: &str| {
    let parsed = parse(text);
    match &parsed.error {
        Some(error) => {
            assert!(text.get(std::ops::Range::<usize>::from(error.range)).is_some());
            assert!(serde_json::from_str::<serde_json::Value>(text).is_err(), "{}", error.message);
        }
        // A raw value has no limit on numbers or depth.
        None => {
            _ = serde_json::from_str::<&RawValue>(text.strip_prefix('\u{feff}').unwrap_or(text)).expect("it is JSON")
        }
    }
    parsed.root.inspect(|root| check(root, text));
});

fn check(value: &Json, text: &str) {
    assert!(!text[value.range].is_empty());
    value.as_text().inspect(|string| check_string(string, text));
    value.members().iter().for_each(|(key, _)| check_string(key, text));
    for inner in value.items().iter().chain(value.members().iter().map(|(_, inner)| inner)) {
        assert!(value.range.contains_range(inner.range));
        check(inner, text);
    }
}

fn check_string(string: &Text, text: &str) {
    assert_eq!(string.source_range(0..string.as_str().len()), string.range());
    for (offset, character) in string.as_str().char_indices() {
        let range = string.source_range(offset..offset + character.len_utf8());
        assert!(text[range].starts_with([character, '\\']));
        assert_eq!(string.offset_at(range.start()), Some(offset));
    }
}
