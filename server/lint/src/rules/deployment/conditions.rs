//! Exclusive gateways and conditions in JUEL, as Camunda 7 and Flowable both judge them.

use bpmn_edit::FixOp;
use bpmn_expr::tree::Expr;
use bpmn_expr::{Language, Tree, juel};
use bpmn_model::{Element, FlowNode, Kind, SequenceFlow, marks};

use crate::Rule;
use crate::context::Context;

/// The rule under which an engine reports each fault of an exclusive gateway.
pub(in crate::rules) struct ExclusiveRules {
    /// It has no way out, or only one with a condition.
    pub(in crate::rules) outgoing: &'static Rule,
    pub(in crate::rules) conditional_default: &'static Rule,
    /// One flow has no condition, and is not named as the default.
    pub(in crate::rules) implicit_default: &'static Rule,
    /// Several flows have none.
    pub(in crate::rules) several_defaults: &'static Rule,
    pub(in crate::rules) condition_of: for<'m> fn(SequenceFlow<'m>) -> Option<Element<'m>>,
}

pub(in crate::rules) fn check_exclusive<'m>(cx: &mut Context<'m>, rules: &ExclusiveRules, gateway: FlowNode<'m>) {
    match (gateway.outgoing().len(), gateway.outgoing().next().and_then(rules.condition_of)) {
        // A flow that it lists has lost its `sourceRef`, which is reported already.
        (0, _) if gateway.targets(Kind::Outgoing).any(|flow| flow.target("sourceRef").is_none()) => {}
        (0, _) => {
            cx.report(rules.outgoing, gateway, format!("{} has no outgoing flow", gateway.title()));
        }
        (1, Some(condition)) => {
            let message = format!("The only flow out of {} cannot have a condition", gateway.described());
            cx.report(rules.outgoing, condition, message).fix_by_removing_condition(condition);
        }
        (1, None) => {}
        _ => check_choice(cx, rules, gateway),
    }
}

fn check_choice<'m>(cx: &mut Context<'m>, rules: &ExclusiveRules, gateway: FlowNode<'m>) {
    let default = gateway.default_flow();
    if let Some(condition) = default.filter(|flow| flow.source() == Some(gateway)).and_then(rules.condition_of) {
        cx.report(
            rules.conditional_default,
            condition,
            format!("The default flow of {} cannot have a condition", gateway.described()),
        )
        .fix_by_removing_condition(condition);
    }
    let is_unresolved = gateway.value("default").is_some() && gateway.target("default").is_none();
    let bare: Vec<_> =
        gateway.outgoing().filter(|&flow| (rules.condition_of)(flow).is_none() && Some(flow) != default).collect();
    match bare[..] {
        [_] if is_unresolved => {}
        [flow] if gateway.value("default").is_none() => {
            let message =
                format!("{} has no condition, but is not the default of {}", flow.title(), gateway.described());
            let is_last = gateway.outgoing().next_back() == Some(flow);
            cx.report(rules.implicit_default, flow, message).fix_by_making_default(flow, is_last);
        }
        _ => {
            for flow in bare {
                let message =
                    format!("{} needs a condition, or must be the default of {}", flow.title(), gateway.described());
                let profile = cx.profile;
                let report = cx.report(rules.several_defaults, flow, message);
                report.fix_by_making_default(flow, false).fix_by_adding_condition(flow, profile);
            }
        }
    }
}

/// Reports a condition that gives a string.
pub(in crate::rules) fn check_condition_text<'m>(cx: &mut Context<'m>, rule: &'static Rule, condition: Element<'m>) {
    let text = condition.text().trimmed();
    let source = condition.parent().and_then(|flow| flow.target("sourceRef"));
    if condition.value("language").is_some() || source.is_some_and(|source| source.is(Kind::ParallelGateway)) {
        return;
    }
    if marks::is_juel(text) {
        return check_template(cx, rule, condition, text);
    }
    if text.is_empty() {
        cx.report(rule, condition, "The condition is empty, so the instance fails here");
        return;
    }
    let (range, wrapped) = (condition.text().trimmed_range(), format!("${{{text}}}"));
    let report =
        cx.report(rule, condition, "This condition is plain text, not a boolean: write it as `${…}`").at(range);
    if juel::check(&wrapped).is_ok() {
        report.unsafe_fix("Wrap it in `${…}`", [FixOp::SetText { element: condition.key(), text: wrapped }]);
    }
}

/// `${total} > 100` is a number followed by some text.
fn check_template<'m>(cx: &mut Context<'m>, rule: &'static Rule, condition: Element<'m>, text: &str) {
    if text.ends_with('}') && text.starts_with(['$', '#']) && text.matches('{').count() == 1 {
        return;
    }
    let tree = Tree::parse(text, Language::Juel);
    let Expr::Template(parts) = &tree[tree.root()] else { return };
    let message = "With text outside its `${…}`, this condition is a string, not a boolean";
    let report = cx.report(rule, condition, message).at(condition.text().trimmed_range());
    let joined: String = parts.iter().map(|&part| tree.source(tree.ungrouped(part))).collect();
    let wrapped = format!("${{{joined}}}");
    if juel::check(&wrapped).is_ok()
        && parts.iter().all(|&part| matches!(tree[part], Expr::Text) || tree.path(part).is_some())
    {
        report.unsafe_fix("Put it all in one `${…}`", [FixOp::SetText { element: condition.key(), text: wrapped }]);
    }
}

/// Reports the conditions on the flows out of a parallel or event-based gateway.
pub(in crate::rules) fn report_untested<'m>(cx: &mut Context<'m>, rule: &'static Rule, gateway: FlowNode<'m>) {
    for condition in gateway.outgoing().filter_map(|flow| flow.condition()) {
        cx.report(rule, condition, format!("A condition after {} is never tested", gateway.described()))
            .fix_by_removing_condition(condition);
    }
}
