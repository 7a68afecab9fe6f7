//! Text that cannot be read as XML. The parser and the decoder find these faults.

use bpmn_edit::FixOp;
use bpmn_model::{Namespace, TextRange};
use bpmn_syntax::{DecodeError, Fault, SyntaxError, TextEdit};

use crate::context::Context;

rules! {
    /// Finds text that is not well-formed XML, and prefixes that are not declared.
    ///
    /// No engine or modeler opens such a file. The rest of it is still checked, as far as its meaning is clear.
    ///
    /// The fix makes the text say what it was taken to mean. It is unsafe, since that is a guess. Declaring a
    /// well-known prefix is safe.
    SYNTAX = "xml/syntax", Refused,
    wrong: r#"<task id="Pack" name="Pack & ship"/>"#,
    right: r#"<task id="Pack" name="Pack &amp; ship"/>"#;

    /// Finds bytes that are not valid in the file's encoding.
    ///
    /// A file is UTF-8 unless a byte order mark or its XML declaration names another encoding.
    ENCODING = "xml/encoding", Refused;

    /// Finds a conflict that git left in the file.
    ///
    /// Until it is resolved, the first side is what the other rules check. An editor offers to keep either side;
    /// `check --fix` never chooses.
    MERGE_CONFLICT = "xml/merge-conflict", Refused,
    wrong: "<task id=\"Pay\"\n<<<<<<< HEAD\n      name=\"Pay\"/>\n=======\n      name=\"Pay invoice\"/>\n>>>>>>> feature",
    right: r#"<task id="Pay" name="Pay invoice"/>"#;

    /// Finds a file that is past a limit: 64 MB, 256 levels of nesting, or 100 syntax errors.
    ///
    /// No other rule runs on it.
    LIMIT = "xml/limit", Error;
}

fn check(cx: &mut Context<'_>) {
    if let Some(error) = cx.source.decode_error {
        let DecodeError::Malformed { range, .. } = error else {
            cx.report_range(&LIMIT, TextRange::default(), error.to_string());
            return;
        };
        cx.report_range(&ENCODING, *range, error.to_string());
    }
    for error in cx.model.document().errors() {
        report(cx, error);
    }
}

fn report(cx: &mut Context<'_>, error: &SyntaxError) {
    let rule = match &error.fault {
        Fault::MergeConflict { .. } => &MERGE_CONFLICT,
        fault if fault.is_limit() => &LIMIT,
        _ => &SYNTAX,
    };
    let text = cx.model.text();
    let report = cx.report_range(rule, error.range, error.fault.to_string());
    if let Fault::MergeConflict { whole, ours, theirs } = error.fault {
        for (title, side) in [("Keep our side", ours), ("Keep their side", theirs)] {
            report.unsafe_fix(title, [FixOp::Text(TextEdit::replace(whole, &text[side]))]);
        }
    }
    if let Some(repair) = &error.repair {
        report.unsafe_fix(&repair.title, [FixOp::Text(repair.edit.clone())]);
    }
    if let Fault::WrongEndTag { start_tag, .. } = error.fault {
        report.related(start_tag, "The element begins here");
    }
    if let Fault::UnboundPrefix { prefix } = &error.fault
        && let Some(namespace) = Namespace::from_prefix(prefix)
    {
        report.safe_fix(format!("Declare `{prefix}`"), [FixOp::Declare { prefix: prefix.clone(), namespace }]);
    }
}

#[cfg(test)]
mod tests {
    use bpmn_model::{Model, sample};

    use crate::testing::findings;

    #[test]
    fn a_broken_tag_adds_one_finding_of_any_family() {
        let whole = r#"<task id="A" name="Pay"/><sequenceFlow id="F" sourceRef="A" targetRef="A"/>"#;
        let count = |snippet: &str| findings("", &Model::parse(sample(snippet))).len();
        for broken in [whole.replace("Pay\"", "Pay"), whole.replace("Pay\"/>", "Pay\""), format!("{whole}<userTa")] {
            assert!(count(&broken) <= count(whole) + 1, "{broken}");
            assert_eq!(findings("xml/", &Model::parse(sample(&broken))).len(), 1, "{broken}");
        }
    }

    #[test]
    fn an_undeclared_prefix_is_one_finding_with_a_safe_fix() {
        let text =
            sample(r#"<task id="A"/>"#).replace("<task", r#"<task camunda:async="true" camunda:exclusive="true""#);
        let found = findings("xml/", &Model::parse(text));
        assert!(found.len() == 1 && found[0].fixes[0].is_safe);
    }
}
