//! Suppressions that silence nothing.

use bpmn_edit::FixOp;

use crate::Rule;
use crate::context::Context;
use crate::settings::fault_of_code;
use crate::suppression::{Suppressions, Target, target_of};

rules! {
    /// Finds a suppression of a rule that has nothing to report there.
    ///
    /// It would hide the next real finding. One in `bpmn-lsp.toml` counts only if its `paths` is this one file, since
    /// any other may be meant for another file. Rules that are off or depend on other files are not judged.
    ///
    /// The fix removes the code from the comment. It is unsafe, since the comment's reason goes with its last code.
    UNUSED = "suppression/unused", Warning,
    wrong: r#"<!-- bpmn-lsp-ignore lint/label-required -->
<task id="Pay" name="Pay"/>"#,
    right: r#"<!-- bpmn-lsp-ignore lint/label-required -->
<task id="Pay"/>"#;

    /// Finds a suppression comment that names no rule or an unknown one, or that stands by no element.
    INVALID = "suppression/invalid", Warning,
    wrong: r#"<!-- bpmn-lsp-ignore label-required -->
<task id="Pay"/>"#,
    right: r#"<!-- bpmn-lsp-ignore lint/label-required -->
<task id="Pay"/>"#;
}

/// These rules need the findings of all others, so the engine calls [`judge`] itself.
fn check(_: &mut Context<'_>) {}

pub(crate) fn judge<'m>(cx: &mut Context<'m>, suppressions: &Suppressions<'m>) {
    let (model, settings) = (cx.model, cx.settings);
    for comment in &suppressions.comments {
        let Some(target) = comment.target.filter(|_| !comment.codes.is_empty()) else {
            let fault = if comment.codes.is_empty() { "names no rule" } else { "stands by no element" };
            cx.report_range(&INVALID, comment.range, format!("This suppression {fault}"));
            continue;
        };
        for (index, &(code, range)) in comment.codes.iter().enumerate() {
            if let Some(fault) = fault_of_code(code, settings.validators.iter().map(|validator| &*validator.name)) {
                cx.report_range(&INVALID, range, fault);
            } else if !suppressions.is_used(target, code) && has_run(cx, code) {
                cx.report_range(&UNUSED, range, format!("`{code}` has nothing to report here"))
                    .unsafe_fix("Remove the suppression", [FixOp::Text(comment.removal(index, model.text()))]);
            }
        }
    }
    for entry in settings.suppressions.iter().filter(|entry| entry.names_file) {
        let silenced = || format!("bpmn-lsp.toml silences `{}` for `{}`", entry.code, entry.element);
        match (target_of(entry, model), model.root()) {
            (Some(target @ Target::Element(element)), _)
                if !suppressions.is_used(target, &entry.code) && has_run(cx, &entry.code) =>
            {
                cx.report(&UNUSED, element, format!("{}, where it has nothing to report", silenced()));
            }
            (None, Some(root)) => _ = cx.report(&UNUSED, root, format!("{}, but no element has that id", silenced())),
            _ => {}
        }
    }
}

/// Whether all that this code or family could report on the file is known.
fn has_run(cx: &Context<'_>, code: &str) -> bool {
    let mut rules = Rule::all().filter(|rule| rule.code == code || rule.family() == code);
    cx.model.document().errors().is_empty()
        && rules.any(|rule| !matches!(rule.family(), "workspace" | "suppression") && cx.is_enabled(rule))
}
