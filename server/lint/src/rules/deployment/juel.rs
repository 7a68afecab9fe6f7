//! The syntax of JUEL, and the functions that an engine adds to it.

use bpmn_expr::{CallSite, Language};
use bpmn_model::closest;
use bpmn_semantics::{Expression, Parsed};

use super::report_inside;
use crate::context::Context;
use crate::{Level, Rule};

/// A fault is an error where the engine parses the expression at deployment, and else a warning.
pub(in crate::rules) fn check_syntax(cx: &mut Context<'_>, rule: &'static Rule) {
    for expression in parsed(cx) {
        let (site, Some(error)) = (expression.site, expression.tree.error()) else { continue };
        let level = if site.parsed == Parsed::WhenRun { Level::Warning } else { Level::Refused };
        report_inside(cx, rule, (site.holder, site.value()), expression.text, error.clone()).level(level);
    }
}

pub(in crate::rules) fn check_function_names(cx: &mut Context<'_>, rule: &'static Rule) {
    let engine = cx.engine();
    each_call(cx, |cx, expression, call| {
        if engine.function(call.name.name).is_some() {
            return;
        }
        let range = expression.range_of(call.name.range.clone());
        let message = format!("{} has no function `{}` unless a plugin adds it", engine.title, call.name.name);
        let report = cx.report(rule, expression.site.holder, message).at(range);
        let (prefix, name) =
            call.name.name.split_once(':').map_or((None, call.name.name), |(it, name)| (Some(it), name));
        let siblings = engine.functions.iter().filter(|it| prefix.is_some_and(|prefix| it.prefixes.contains(&prefix)));
        if let Some((prefix, meant)) = prefix.zip(closest(name, siblings.flat_map(|it| it.names).copied())) {
            let text = format!("{prefix}:{meant}");
            report.fix_by_changing(range, text);
        }
    });
}

pub(in crate::rules) fn check_argument_counts(cx: &mut Context<'_>, rule: &'static Rule) {
    let engine = cx.engine();
    each_call(cx, |cx, expression, call| {
        let count = call.call.arguments.len();
        if let Some(function) = engine.function(call.name.name).filter(|it| !it.arity().contains(&count)) {
            let message = format!(
                "`{}` does not take {count} argument{}",
                function.signature(),
                if count == 1 { "" } else { "s" }
            );
            cx.report(rule, expression.site.holder, message).at(expression.range_of(call.name.range.clone()));
        }
    });
}

fn each_call<'m>(cx: &mut Context<'m>, mut visit: impl FnMut(&mut Context<'m>, &Expression<'m>, &CallSite<'_>)) {
    for expression in parsed(cx).filter(|it| it.tree.error().is_none() && it.text.contains('(')) {
        expression.tree.names().calls.iter().filter(|call| call.is_free()).for_each(|call| visit(cx, expression, call));
    }
}

fn parsed<'m>(cx: &Context<'m>) -> impl Iterator<Item = &'m Expression<'m>> + use<'m> {
    cx.semantics.expressions().iter().filter(|it| it.site.language == Language::Juel && it.site.parsed != Parsed::Never)
}
