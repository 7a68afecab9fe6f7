//! References to secrets.

use bpmn_edit::FixOp;
use bpmn_expr::tree::{Expr, NodeId};
use bpmn_expr::{Language, Tree};
use bpmn_model::{Element, Kind, Value, Version, marks};
use bpmn_semantics::camunda8::is_deployed;

use crate::Level;
use crate::context::Context;

rules! {
    /// Finds a reference to a secret that is not resolved as it is written.
    ///
    /// A connector resolves `{{secrets.NAME}}`; without the braces it is deprecated, which is an info. Since 8.10 the
    /// engine resolves `=camunda.secrets.NAME` in an input mapping. It refuses that name in plain text or in a string,
    /// and does not resolve it in a list, or in a context that an `if` chooses.
    SECRET = "c8/secret", Warning,
    wrong: r#"<task id="Call">
  <extensionElements><zeebe:ioMapping><zeebe:input source="=[camunda.secrets.KEY]" target="keys"/></zeebe:ioMapping></extensionElements>
</task>"#,
    right: r#"<task id="Call">
  <extensionElements><zeebe:ioMapping><zeebe:input source="=camunda.secrets.KEY" target="key"/></zeebe:ioMapping></extensionElements>
</task>"#;
}

const ENGINE_PREFIX: &str = "camunda.secrets.";

fn check(cx: &mut Context<'_>) {
    for (kind, name) in [(Kind::ZeebeInput, "source"), (Kind::ZeebeProperty, "value")] {
        for holder in cx.model.all(kind) {
            let value = holder.attribute(name).map(|it| it.value());
            if let Some(value) = value.filter(|it| it.as_str().contains("secrets.") && is_deployed(holder)) {
                check_value(cx, holder, value);
            }
        }
    }
}

fn check_value<'m>(cx: &mut Context<'m>, holder: Element<'m>, value: Value<'m>) {
    let Some(text) = marks::feel_in(value.as_str()) else { return check_plain_text(cx, holder, value, value.as_str()) };
    let tree = Tree::parse(text, Language::Feel);
    let mut misplaced = Vec::new();
    for node in tree.descendants(tree.root()) {
        match &tree[node] {
            Expr::String => check_plain_text(cx, holder, value, &text[tree.range(node)]),
            Expr::List(_) => misplaced.extend(references(&tree, node).map(|found| (found, "a list"))),
            &Expr::If { then, otherwise, .. } => {
                let contexts =
                    [then, otherwise].into_iter().filter(|&it| matches!(tree[tree.ungrouped(it)], Expr::Context(_)));
                let found = contexts.flat_map(|context| references(&tree, context));
                misplaced.extend(found.map(|found| (found, "a context that an `if` chooses")));
            }
            _ => {}
        }
    }
    if let Some(&(node, place)) =
        misplaced.first().filter(|_| holder.is(Kind::ZeebeInput) && cx.profile.is_at_least(8, 10))
    {
        cx.report(
            &SECRET,
            holder,
            format!("The engine does not resolve a secret in {place}: give it a mapping of its own"),
        )
        .at(value.range_of(&text[tree.range(node)]));
    }
}

fn references(tree: &Tree, within: NodeId) -> impl Iterator<Item = NodeId> {
    let is_secret = |&node: &NodeId| tree.path(node).is_some() && tree.source(node).starts_with(ENGINE_PREFIX);
    tree.descendants(within).filter(is_secret)
}

fn check_plain_text<'m>(cx: &mut Context<'m>, holder: Element<'m>, value: Value<'m>, text: &str) {
    for (at, prefix) in text.match_indices("secrets.") {
        let name = text[at + prefix.len()..].split(|c: char| !c.is_alphanumeric() && c != '_' && c != '-').next();
        let Some(name) = name.filter(|name| !name.is_empty()) else { continue };
        let (before, reference) = (&text[..at], &text[at..at + prefix.len() + name.len()]);
        let range = value.range_of(reference);
        if before.ends_with("camunda.") && cx.profile.is_at_least(8, 10) {
            let is_refused = holder.is(Kind::ZeebeInput) && cx.profile.version >= Some(Version::new(8, 10));
            cx.report(
                &SECRET,
                holder,
                format!("Write the secret as an expression, `={ENGINE_PREFIX}{name}`, not as text"),
            )
            .at(range)
            .level(if is_refused { Level::Refused } else { Level::Warning });
        } else if matches!(before, "" | "\"") {
            let braced = format!("{{{{{reference}}}}}");
            cx.report(&SECRET, holder, format!("A secret without braces is deprecated: write `{braced}`"))
                .at(range)
                .level(Level::Info)
                .unsafe_fix("Put it in braces", [FixOp::ReplaceValue { range, text: braced }]);
        }
    }
}
