//! Text that cannot be read as JSON, in any of the formats that are JSON.

use bpmn_model::TextRange;
use bpmn_syntax::DecodeError;

use crate::context::Context;

rules! {
    /// Finds a file that is not JSON, or has bytes that are not valid in its encoding.
    ///
    /// Comments, single quotes and a comma after the last item are not JSON, and engines and modelers refuse them.
    SYNTAX = "json/syntax", Error;

    /// Finds a file of more than 64 MB.
    ///
    /// No other rule runs on it.
    LIMIT = "json/limit", Error;
}

fn check(cx: &mut Context<'_>) {
    match cx.source.decode_error {
        Some(error @ DecodeError::Malformed { range, .. }) => _ = cx.report_range(&SYNTAX, *range, error.to_string()),
        Some(error) => _ = cx.report_range(&LIMIT, TextRange::default(), error.to_string()),
        None => {
            if let Some(error) = &cx.model.json().error {
                let is_limit = cx.model.text().len() > bpmn_syntax::MAX_FILE_SIZE;
                cx.report_range(if is_limit { &LIMIT } else { &SYNTAX }, error.range, &error.message);
            }
        }
    }
}
