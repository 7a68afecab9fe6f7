//! The expression in each cell: its language and its syntax.

use bpmn_decision::{Cell, Content, Dialect, Role, is_feel};
use bpmn_edit::FixOp;
use bpmn_expr::{Language, Tree, feel, juel};
use bpmn_model::Element;
use rustc_hash::FxHashSet;

use super::new_element;
use crate::Level;
use crate::context::Context;
use crate::rules::deployment::place;
use crate::rules::fixes::{set, unset};

rules! {
    /// Finds a cell whose FEEL or JUEL does not parse.
    ///
    /// Camunda 8 refuses the file. Camunda 7 deploys it and fails at the cell, so there it is a warning. Neither parses
    /// `inputValues` or `outputValues`. The fixes rewrite habits from other languages, or put a text in quotes.
    SYNTAX = "dmn/syntax", Refused,
    wrong: table!("", fee!(), fee!("== 0" => "5")),
    right: table!("", fee!(), fee!("0" => "5"));

    /// Finds an empty input expression, output or literal expression under Camunda 8.
    ///
    /// Only an input entry may be empty, and then matches anything. The fix writes `null`.
    EMPTY_CELL = "dmn/empty-cell", Refused,
    wrong: table!("", fee!(), fee!("-" => "")),
    right: table!("", fee!(), fee!("-" => "null"));

    /// Finds a cell that names a language other than FEEL under Camunda 8.
    LANGUAGE = "dmn/language", Refused,
    wrong: r#"<literalExpression expressionLanguage="juel"><text>${amount > 5 ? 1 : 2}</text></literalExpression>"#,
    right: r#"<literalExpression><text>if amount > 5 then 1 else 2</text></literalExpression>"#;
}

fn check(cx: &mut Context<'_>) {
    let file = cx.semantics.decisions();
    // Other engines' FEEL has names with spaces, which Camunda's would not parse.
    let has_spaces = |it: Element<'_>| {
        matches!(it.xml().local_name(), "variable" | "itemComponent" | "formalParameter" | "parameter")
            && it.name().is_some_and(|name| !feel::is_plain_name(name))
    };
    if file.dialect.is_none() && cx.model.elements().any(has_spaces) {
        return;
    }
    let required = file.with_knowledge().flat_map(|it| &it.required_knowledge);
    let required: FxHashSet<_> = required.map(|requirement| &requirement.id).collect();
    let models = file.knowledge.iter().map(|model| (model, required.contains(&model.id)));
    for (decision, is_parsed) in file.decisions.iter().map(|decision| (decision, true)).chain(models) {
        for cell in decision.cells() {
            let level = match cell.role {
                Role::Values => Level::Info,
                _ if is_parsed => cx.refused_by(Dialect::Camunda8),
                _ => Level::Warning,
            };
            check_cell(cx, cell, level);
        }
    }
}

fn check_cell(cx: &mut Context<'_>, cell: &Cell, level: Level) {
    let element = cx.model.element(cell.element);
    let is_strict = cx.is_for(Dialect::Camunda8) && cell.role != Role::Values;
    let language = element.value("expressionLanguage").filter(|name| !name.is_empty() && !is_feel(name));
    match (&cell.content, language) {
        (_, Some(language)) if is_strict => report_language(cx, cell, language, level),
        (Content::Empty, _) if is_strict && element.xml().local_name() != "inputEntry" => report_empty(cx, cell, level),
        (Content::Parsed(tree), _) => report_syntax(cx, cell, tree, level),
        _ => {}
    }
}

fn report_language(cx: &mut Context<'_>, cell: &Cell, language: &str, level: Level) {
    let element = cx.model.element(cell.element);
    let message = format!("Camunda 8 evaluates only FEEL, and not `{language}`");
    let report = cx.report(&LANGUAGE, element, message).at(place(element, "expressionLanguage")).level(level);
    let marked = if juel::is_literal(cell.text()) { format!("${{{}}}", cell.text()) } else { cell.text().to_owned() };
    let is_translatable = language.eq_ignore_ascii_case("juel") && !matches!(cell.role, Role::Test(_));
    if let Some(text) = is_translatable.then(|| feel::repair(&marked)).flatten() {
        report.unsafe_fix(
            "Rewrite it as FEEL",
            write(cell, text).into_iter().chain([unset(element, "expressionLanguage")]),
        );
    } else if cell.is_empty() || language.contains("/FEEL/") {
        report.safe_fix("Remove the language", [unset(element, "expressionLanguage")]);
    }
}

fn report_empty(cx: &mut Context<'_>, cell: &Cell, level: Level) {
    let element = cx.model.element(cell.element);
    // Text that stands beside the `text`, or in a misspelt one, has a finding of its own.
    let is_stray =
        |child: Element<'_>| !matches!(child.xml().local_name(), "text" | "description" | "extensionElements");
    if !element.text().trimmed().is_empty() || element.children().any(is_stray) {
        return;
    }
    let message = format!("Camunda 8 refuses an empty `{}`", element.xml().local_name());
    let report = cx.report(&EMPTY_CELL, element, message).level(level);
    let insertion = || FixOp::Insert { parent: cell.element, child: new_element(element, "text").text("null") };
    if !matches!(cell.role, Role::Input(_)) {
        report.unsafe_fix("Write `null`", [write(cell, "null".to_owned()).unwrap_or_else(insertion)]);
    }
}

fn report_syntax(cx: &mut Context<'_>, cell: &Cell, tree: &Tree, level: Level) {
    let Some(error) = tree.error() else { return };
    let (element, document, text) = (cx.model.element(cell.element), cx.model.document(), cell.text());
    let range = Some(cell.range_of(document, error.range.clone())).filter(|range| !range.is_empty());
    let may_be_juel = cx.is_for(Dialect::Camunda7) && !juel::is_literal(text) && juel::check(text).is_ok();
    let report = cx.report(&SYNTAX, element, &error.message).at(range.unwrap_or(cell.range(document))).level(level);
    if tree.language() == Language::Juel {
        return;
    }
    if may_be_juel && cell.role != Role::Values {
        report.unsafe_fix("Mark it as JUEL", [set(element, "expressionLanguage", "juel")]);
    }
    let parses = |text: &String| Tree::parse(text, tree.language()).error().is_none();
    let requoted = text.replace('\'', "\"");
    let bare = text.strip_prefix('=').map(|rest| rest.trim_start_matches('=').trim().to_owned());
    let negated = text
        .strip_prefix("!=")
        .filter(|_| tree.language() == Language::UnaryTests)
        .map(|rest| format!("not({})", rest.trim()));
    if let Some(mended) = [Some(requoted.clone()), bare, negated, feel::repair(text)].into_iter().flatten().find(parses)
    {
        report.fix("Rewrite it as FEEL", mended == requoted && !text.contains('"'), write(cell, mended));
    } else if text.chars().all(|character| character.is_alphanumeric() || character == ' ') {
        report.unsafe_fix("Put it in quotes", write(cell, format!("\"{text}\"")));
    }
}

fn write(cell: &Cell, text: String) -> Option<FixOp> {
    cell.holder.map(|element| FixOp::SetText { element, text })
}
