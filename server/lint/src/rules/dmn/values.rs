//! Texts that do not fit their column.

use bpmn_decision::{Cell, Role, Table};
use bpmn_edit::FixOp;
use bpmn_expr::tree::Expr;
use bpmn_expr::{Language, Value};
use bpmn_model::closest;
use rustc_hash::FxHashSet;

use super::MOST_COMPARED;
use crate::Level;
use crate::context::Context;

rules! {
    /// Finds a text that the `inputValues` or `outputValues` of its column do not list.
    ///
    /// No engine enforces those lists, so it is an info unless a listed text is nearly the same.
    UNLISTED_VALUE = "dmn/unlisted-value", Warning,
    wrong: table!("", r#"<output name="risk"><outputValues><text>"high","low"</text></outputValues></output>"#,
        r#"<rule><outputEntry><text>"High"</text></outputEntry></rule>"#),
    right: table!("", r#"<output name="risk"><outputValues><text>"high","low"</text></outputValues></output>"#,
        r#"<rule><outputEntry><text>"high"</text></outputEntry></rule>"#);

    /// Finds a bare word in a column that has the same word as a text.
    ///
    /// Without quotes it is the name of a variable, and most likely gives null.
    MISSING_QUOTES = "dmn/missing-quotes", Warning,
    wrong: table!("", fee!(), fee!("1" => "\"none\""), fee!("2" => "none")),
    right: table!("", fee!(), fee!("1" => "\"none\""), fee!("2" => "\"none\""));
}

fn check(cx: &mut Context<'_>) {
    for (_, table) in cx.whole_tables() {
        let inputs = table.inputs.iter().enumerate().map(|(column, input)| (Role::Test(column), &input.values));
        let outputs = table.outputs.iter().enumerate().map(|(column, output)| (Role::Result(column), &output.values));
        inputs.chain(outputs).for_each(|(role, values)| check_column(cx, table, role, values.as_ref()));
    }
}

fn check_column(cx: &mut Context<'_>, table: &Table, role: Role, values: Option<&Cell>) {
    let (document, listed) = (cx.model.document(), values.and_then(Cell::listed_texts));
    let known: FxHashSet<_> = table.texts_in(role).into_iter().collect();
    let is_listed: FxHashSet<_> = listed.iter().flatten().map(String::as_str).collect();
    for cell in table.column(role) {
        let Some(tree) = cell.tree().filter(|it| it.error().is_none() && it.language() != Language::Juel) else {
            continue;
        };
        let element = cx.model.element(cell.element);
        for node in cell.terms() {
            let range = || cell.range_of(document, tree.range(node));
            let replace =
                |text: &str| [FixOp::ReplaceValue { range: range(), text: format!("{:#}", Value::from(text)) }];
            if matches!(tree[node], Expr::Name(_)) && known.contains(tree.source(node)) {
                let word = tree.source(node);
                cx.report(
                    &MISSING_QUOTES,
                    element,
                    format!("This reads the variable `{word}`; the text is `\"{word}\"`"),
                )
                .at(range())
                .unsafe_fix("Put it in quotes", replace(word));
            } else if let (Some(listed), Some(text)) = (&listed, tree.string(node))
                && !is_listed.contains(&*text)
            {
                let report =
                    cx.report(&UNLISTED_VALUE, element, "The values of this column do not list this text").at(range());
                match closest(&text, listed.iter().take(MOST_COMPARED).map(String::as_str)) {
                    Some(meant) => report.unsafe_fix(format!("Change to `\"{meant}\"`"), replace(meant)),
                    None => report.level(Level::Info),
                };
            }
        }
    }
}
