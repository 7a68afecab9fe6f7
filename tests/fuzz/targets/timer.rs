//! Any text is a timer that can be put into words, or has an error inside it.
#![no_main]

use bpmn_expr::timer::{Dialect, Form, parse};

libfuzzer_sys::fuzz_target!(|text: &str| {
    for form in [Form::Date, Form::Duration, Form::Cycle] {
        for dialect in [Dialect::Camunda7, Dialect::Camunda8] {
            match parse(text, form, dialect) {
                Ok(timer) => assert!(!timer.to_string().is_empty()),
                Err(error) => assert!(text.get(error.range).is_some()),
            }
        }
    }
});
