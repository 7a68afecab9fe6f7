//! The rules for Camunda forms.

#[cfg(test)]
mod tests;

use bpmn_edit::FixOp;
use bpmn_expr::{ProblemKind, Slips};
use bpmn_model::{Format, Kind};
use bpmn_semantics::forms::Form;
use bpmn_syntax::json;
use rustc_hash::FxHashSet;

use crate::context::Context;

rules! {
    /// Finds FEEL or a template in a form that does not parse, also in a form that is embedded in a process.
    ///
    /// The engine deploys the form, and the browser then shows an error or nothing in that place. The browser's FEEL
    /// takes more than the engine's, such as `==` and names with spaces, and none of that is reported.
    SYNTAX = "form/syntax", Warning,
    wrong: r#"{"type": "textarea", "key": "reason", "conditional": {"hide": "=approved && paid"}}"#,
    right: r#"{"type": "textarea", "key": "reason", "conditional": {"hide": "=approved and paid"}}"#;

    /// Finds a field or a read whose name nothing else has, while the form or its process has nearly the same.
    ///
    /// A name that is like no other is taken for a new variable, or for one that a worker sets.
    UNKNOWN_VARIABLE = "form/unknown-variable", Warning,
    wrong: r#"{"type": "checkbox", "key": "approved"},
{"type": "textarea", "key": "reason", "conditional": {"hide": "=aproved"}}"#,
    right: r#"{"type": "checkbox", "key": "approved"},
{"type": "textarea", "key": "reason", "conditional": {"hide": "=approved"}}"#;

    /// Finds a comparison with a text that a select never holds, and a misspelt field of a group or a list's item.
    UNKNOWN_VALUE = "form/unknown-value", Warning,
    wrong: r#"{"type": "radio", "key": "tier", "values": [{"value": "gold"}, {"value": "plain"}]},
{"type": "textfield", "key": "gift", "conditional": {"hide": "=tier != \"Gold\""}}"#,
    right: r#"{"type": "radio", "key": "tier", "values": [{"value": "gold"}, {"value": "plain"}]},
{"type": "textfield", "key": "gift", "conditional": {"hide": "=tier != \"gold\""}}"#;
}

fn check(cx: &mut Context<'_>) {
    if cx.model.format() != Format::Form {
        return check_embedded(cx);
    }
    let form = Form::of(cx.model);
    form.faults.iter().for_each(|(range, message)| _ = cx.report_range(&SYNTAX, *range, message));
    // In broken JSON, a field that seems to be missing may only be half typed.
    if cx.model.json().error.is_none() {
        check_names(cx, form);
        check_values(cx, form);
    }
}

fn check_embedded(cx: &mut Context<'_>) {
    for holder in cx.model.all(Kind::ZeebeUserTaskForm) {
        let (value, parsed) = (holder.text(), json::parse(holder.text().as_str()));
        let faults = match parsed.error {
            Some(error) => vec![(error.range, format!("The form is not JSON: {}", error.message))],
            None => Form::read(parsed.root.as_ref()).faults,
        };
        for (range, message) in faults {
            cx.report(&SYNTAX, holder, message).at(value.range_of(&value.as_str()[range]));
        }
    }
}

fn check_names<'m>(cx: &mut Context<'m>, form: &'m Form) {
    let around = cx.source.surroundings.zip(form.id.as_ref());
    let offered = around.map(|(around, id)| around.offered_to_form(id.as_str())).unwrap_or_default();
    let (own, mentions) = (form.outputs(), form.mentions());
    let shown: FxHashSet<_> = form.fields.iter().map(|field| field.variable()).collect();
    let slips = Slips::among(own.keys().chain(offered.keys()).map(|&name| (name, name)));
    for mention in mentions.iter().filter(|mention| mention.is_sure) {
        let (name, offer) = (mention.name, offered.get(mention.name));
        if offer.is_some() || (!mention.is_write && own.contains_key(name)) {
            continue;
        }
        let is_field = form.fields.iter().any(|field| field.key.range().contains_range(mention.range));
        // A field that the form itself reads is spelt as it was meant, and the process gets the finding.
        let is_read_here = mentions.iter().any(|other| other.name == name && !other.is_write);
        let may_be_meant = |other: &&str| {
            let is_set = own.contains_key(other) || !offered[other].setters.is_empty();
            // `item` and `items` are rather two things, and so are two fields.
            other.strip_suffix('s') != Some(name)
                && name.strip_suffix('s') != Some(other)
                && !(is_field && shown.contains(other))
                && (is_set || (mention.is_write && !is_read_here))
        };
        let Some(meant) = slips.of(name).find(may_be_meant) else { continue };
        let message = match mention.is_write {
            true => format!("The process has no `{name}`; did you mean `{meant}`?"),
            false => format!("Nothing sets `{name}`; did you mean `{meant}`?"),
        };
        let report = cx.report_range(&UNKNOWN_VARIABLE, mention.range, message);
        let same =
            mentions.iter().filter(|other| other.name == name && (other.is_sure || other.range == mention.range));
        let ops = same.map(|other| FixOp::ReplaceValue { range: other.range, text: meant.to_owned() });
        report.unsafe_fix(format!("Change to `{meant}`"), ops);
        // The slip is as likely in the other file.
        report.fixes[0].is_arbitrary = !own.contains_key(meant);
    }
}

/// Only the form's own fields count, and not types, since the browser converts more than the engine does.
fn check_values(cx: &mut Context<'_>, form: &Form) {
    let variables = form.outputs();
    for formula in &form.formulas {
        let problems = formula.within(&variables, |surroundings| formula.tree.typed(surroundings)).problems;
        for problem in problems {
            if matches!(problem.kind, ProblemKind::UnknownField | ProblemKind::ImpossibleText) {
                let range = formula.range_of(problem.range);
                let report = cx.report_range(&UNKNOWN_VALUE, range, problem.message);
                if let Some(text) = problem.replacement {
                    report.fix_by_changing(range, text);
                }
            }
        }
    }
}
