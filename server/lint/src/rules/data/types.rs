//! Functions, fields and types that cannot work.

use bpmn_expr::tree::Expr;
use bpmn_expr::value::Kind;
use bpmn_expr::{Language, Problem, ProblemKind};
use bpmn_model::{Element, TextRange};
use bpmn_semantics::variables::Place;
use bpmn_semantics::{Expects, Expression, FLOWABLE, Parsed, Phase};

use crate::context::Context;
use crate::rules::deployment::juel::{check_argument_counts, check_function_names};

macro_rules! script {
    ($($expression:literal => $result:literal),+) => {
        concat!($("<scriptTask id=\"Set_", $result, "\">\n  <extensionElements><zeebe:script expression='=", $expression,
            "' resultVariable=\"", $result, "\"/></extensionElements>\n</scriptTask>\n"),+).trim_ascii_end()
    };
}

rules! {
    /// Finds a call of a function that the engine does not have, or does not have yet in the file's version.
    ///
    /// Under Camunda 8 the file deploys, and the call gives null. Flowable fails there unless you have added the function.
    UNKNOWN_FUNCTION = "data/unknown-function", Warning,
    wrong: script!("uppercase(name)" => "title"),
    right: script!("upper case(name)" => "title");

    /// Finds a call whose arguments the function does not take: their count, their names or their types.
    ARGUMENTS = "data/arguments", Warning,
    wrong: script!("substring(name)" => "initial"),
    right: script!("substring(name, 1, 1)" => "initial");

    /// Finds a field that a value does not have, while it has one of nearly the same name.
    UNKNOWN_FIELD = "data/unknown-field", Warning,
    wrong: script!("{total: 5}" => "order", "order.totl * 2" => "due"),
    right: script!("{total: 5}" => "order", "order.total * 2" => "due");

    /// Finds types that cannot work together, a result of the wrong type, or a text that a variable never holds.
    ///
    /// A variable has the type of what the model writes to it. The type of an input is unknown, and never at fault.
    /// Camunda 8 stores variables as JSON, so a date that was put into one comes back as a string.
    TYPE = "data/type", Warning, supersedes: ["data/dead-branch"],
    wrong: script!("count(items)" => "size", "\"Items: \" + size" => "label"),
    right: script!("count(items)" => "size", "\"Items: \" + string(size)" => "label");
}

fn check(cx: &mut Context<'_>) {
    let semantics = cx.semantics;
    // Camunda 7 refuses an unknown function, so it has a rule of its own for that.
    if cx.profile.is(&FLOWABLE) {
        check_function_names(cx, &UNKNOWN_FUNCTION);
        check_argument_counts(cx, &ARGUMENTS);
    }
    let is_evaluated = |it: &&Expression<'_>| it.site.parsed != Parsed::Never && it.site.phase != Phase::Elsewhere;
    for expression in
        semantics.expressions().iter().filter(|_| semantics.profile().engine.is_some()).filter(is_evaluated)
    {
        let typed = semantics.typed(expression, Place::all_of(expression.site).first().copied());
        if typed.problems.is_empty() && expression.tree.error().is_none() {
            typed.result.kind().inspect(|&found| check_result(cx, expression, found));
        }
        for problem in typed.problems {
            report_problem(cx, expression.site.holder, expression.range_of(problem.range.clone()), problem);
        }
    }
}

pub(in crate::rules) fn report_problem<'m>(
    cx: &mut Context<'m>,
    holder: Element<'m>,
    range: TextRange,
    problem: Problem,
) {
    let rule = match problem.kind {
        ProblemKind::UnknownFunction | ProblemKind::TooNew => &UNKNOWN_FUNCTION,
        ProblemKind::Arguments => &ARGUMENTS,
        ProblemKind::UnknownField => &UNKNOWN_FIELD,
        // The rules on an agent's tools know whether it counts here.
        ProblemKind::FromAi => return,
        _ => &TYPE,
    };
    let report = cx.report(rule, holder, problem.message).at(range);
    if let Some(text) = problem.replacement {
        report.fix_by_changing(range, text);
    }
}

fn check_result<'m>(cx: &mut Context<'m>, expression: &Expression<'m>, found: Kind) {
    let (tree, site) = (&expression.tree, expression.site);
    let wanted = match (site.expects, found) {
        // Text around `${…}` has a rule of its own.
        _ if matches!(tree[tree.root()], Expr::Template(_) | Expr::Text) => return,
        // Under Camunda 7, a string names the variable that has the list.
        (Expects::List, Kind::String) if site.language == Language::Juel => return,
        (Expects::Number | Expects::Text, Kind::Number | Kind::String) => return,
        (Expects::Boolean, _) => Kind::Boolean,
        (Expects::List, _) => Kind::List,
        (Expects::Number, _) => Kind::Number,
        (Expects::Text, _) => Kind::String,
        _ => return,
    };
    if wanted != found {
        let message = format!("This must give {wanted}, but gives {found}");
        cx.report(&TYPE, site.holder, message).at(site.range_of(expression.text.trim()));
    }
}
