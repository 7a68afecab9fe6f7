//! Any bytes decode and parse, print back whole, and have their faults and repairs inside the text.
#![no_main]

use bpmn_syntax::{Document, apply_edits, decode};

libfuzzer_sys::fuzz_target!(|bytes: &[u8]| {
    let text = decode(bytes).text;
    let document = Document::parse(&*text);
    assert_eq!(document.tree().to_string(), text);
    for error in document.errors() {
        assert!(text.get(std::ops::Range::<usize>::from(error.range)).is_some());
        if let Some(repair) = &error.repair {
            Document::parse(apply_edits(&text, std::slice::from_ref(&repair.edit)));
        }
    }
});
