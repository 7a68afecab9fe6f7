//! What the rules of a table leave out, share, or can never match.

use bpmn_decision::{Decision, HitPolicy, Table};
use bpmn_edit::FixOp;
use bpmn_expr::coverage::{Dead, Example, Overlap};
use bpmn_model::wording::one_line;

use super::{new_element, titled};
use crate::Level;
use crate::context::Context;
use crate::rules::fixes::set;

rules! {
    /// Finds an input that no rule matches, in a table that gives one result and has no default.
    ///
    /// The result is then null. It is an info, since many tables leave out what cannot happen, and a hint if the example
    /// is far-fetched: a negative number, a finer fraction than the limits have, or a text that no rule names. List what
    /// an input can be in its `inputValues`, or type it as `integer`, to have only those values tried.
    GAP = "dmn/gap", Info,
    wrong: table!("", fee!(), fee!("&lt; 100" => "5"), fee!("> 100" => "0")),
    right: table!("", fee!(), fee!("&lt; 100" => "5"), fee!(">= 100" => "0"));

    /// Finds two rules that match one input where the hit policy forbids that, so that the evaluation fails.
    ///
    /// UNIQUE, which is the default, allows no overlap. ANY allows one between rules with the same result.
    OVERLAP = "dmn/overlap", Warning,
    wrong: table!("", fee!(), fee!("&lt;= 100" => "5"), fee!(">= 100" => "0")),
    right: table!("", fee!(), fee!("&lt; 100" => "5"), fee!(">= 100" => "0"));

    /// Finds a rule that never fires.
    ///
    /// No input passes its tests, or the hit policy is FIRST and earlier rules take all its inputs.
    UNREACHABLE_RULE = "dmn/unreachable-rule", Warning,
    wrong: table!(r#" hitPolicy="FIRST""#, fee!(), fee!("> 100" => "2"), fee!("> 900" => "0"), fee!("-" => "5")),
    right: table!(r#" hitPolicy="FIRST""#, fee!(), fee!("> 900" => "0"), fee!("> 100" => "2"), fee!("-" => "5"));
}

fn check(cx: &mut Context<'_>) {
    for (decision, table) in cx.whole_tables() {
        let coverage = cx.semantics.decisions().coverage(table);
        if let Some(example) = &coverage.gap {
            report_gap(cx, decision, table, example, coverage.has_related_columns);
        }
        coverage.overlaps.iter().for_each(|overlap| report_overlap(cx, table, overlap, coverage.has_related_columns));
        coverage.unreachable.into_iter().for_each(|dead| report_unreachable(cx, table, dead));
    }
}

fn report_gap(cx: &mut Context<'_>, decision: &Decision, table: &Table, example: &Example, is_doubtful: bool) {
    let element = cx.model.element(table.element);
    let message = format!("{} has no rule for {}", titled(cx, decision), words(example));
    let cell = |tag, text: &str| new_element(element, tag).child(new_element(element, "text").text(text));
    let id = cx.model.free_ids(&format!("Rule_{}", table.rules.len() + 1)).next().unwrap_or_default();
    let tests = table.inputs.iter().map(|input| {
        let value = example.values.iter().find(|(column, _)| column == input.title());
        cell("inputEntry", &value.map_or("-".to_owned(), |(_, value)| format!("{value:#}")))
    });
    let cells = tests.chain(table.outputs.iter().map(|_| cell("outputEntry", "null")));
    let rule = new_element(element, "rule").attribute("id", id).children(cells);
    cx.report(&GAP, element, message)
        .level(if example.is_plausible && !is_doubtful { Level::Info } else { Level::Hint })
        .arbitrary_fix("Add a rule for this input", FixOp::Insert { parent: table.element, child: rule });
}

fn report_overlap(cx: &mut Context<'_>, table: &Table, overlap: &Overlap, is_doubtful: bool) {
    let (earlier, later) = (&table.rules[overlap.earlier], &table.rules[overlap.later]);
    let (one, other, input) = (overlap.earlier + 1, overlap.later + 1, words(&overlap.example));
    let fault = if table.policy == Some(HitPolicy::Any) { "ANY needs one result" } else { "UNIQUE allows only one" };
    let (element, place) = (cx.model.element(table.element), cx.model.element(earlier.element).tag_range());
    let message = format!("Rules {one} and {other} both match {input}, and {fault}");
    let report = cx.report(&OVERLAP, cx.model.element(later.element), message);
    report.related(place, format!("Rule {one} is here")).level(if is_doubtful { Level::Info } else { Level::Warning });
    let [first, second] = [earlier, later].map(|rule| rule.tests.iter().chain(&rule.results).map(|cell| cell.text()));
    if first.eq(second) {
        report.unsafe_fix("Remove the repeated rule", [FixOp::Remove(later.element)]);
    } else {
        report.arbitrary_fix("Let the first rule win", set(element, "hitPolicy", "FIRST"));
    }
}

fn report_unreachable(cx: &mut Context<'_>, table: &Table, dead: Dead) {
    let cause = if dead.never_holds { "no input passes its tests" } else { "earlier rules take all its inputs" };
    let (rule, message) = (table.rules[dead.index].element, format!("Rule {} never fires: {cause}", dead.index + 1));
    // The fix is arbitrary, since just as often the rule is right and should stand higher.
    cx.report(&UNREACHABLE_RULE, cx.model.element(rule), message).arbitrary_fix("Remove the rule", FixOp::Remove(rule));
}

fn words(example: &Example) -> String {
    if example.values.is_empty() {
        "any input".to_owned()
    } else {
        format!("`{}`", one_line(&example.to_string(), 300))
    }
}
