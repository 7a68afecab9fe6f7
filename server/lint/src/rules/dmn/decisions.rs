//! Decisions as wholes: their logic, what they require, and their history.

use bpmn_decision::{Decision, Dialect, Logic, Requirement};
use bpmn_edit::FixOp;
use bpmn_edit::xml::Name;
use bpmn_model::{Version, closest};
use petgraph::algo::kosaraju_scc;
use petgraph::graph::{DiGraph, NodeIndex};
use rustc_hash::{FxHashMap, FxHashSet};

use super::{MOST_COMPARED, titled};
use crate::Level;
use crate::context::Context;
use crate::rules::deployment::place;
use crate::rules::fixes::set;

rules! {
    /// Finds a decision without logic that its engine can evaluate.
    ///
    /// Camunda 8 refuses one that has none. Camunda 7 knows only tables and literal expressions. It leaves any other
    /// decision out, and refuses the file if that one requires or is required. Its literal expression needs a `variable`.
    LOGIC = "dmn/logic", Refused,
    wrong: r#"<decision id="fee" name="Fee"/>"#,
    right: r#"<decision id="fee" name="Fee"><literalExpression><text>5</text></literalExpression></decision>"#;

    /// Finds a requirement of something that is not in the file, and decisions that require each other in a circle.
    ///
    /// Neither engine follows an import.
    REQUIREMENT = "dmn/requirement", Refused,
    wrong: r##"<decision id="rate" name="Rate"><literalExpression><text>0.02</text></literalExpression></decision>
<decision id="fee" name="Fee">
  <informationRequirement><requiredDecision href="#rates"/></informationRequirement>
  <literalExpression><text>amount * rate</text></literalExpression>
</decision>"##,
    right: r##"<decision id="rate" name="Rate"><literalExpression><text>0.02</text></literalExpression></decision>
<decision id="fee" name="Fee">
  <informationRequirement><requiredDecision href="#rate"/></informationRequirement>
  <literalExpression><text>amount * rate</text></literalExpression>
</decision>"##;

    /// Finds a Camunda 7 decision without a history time to live, or with one that is no number of days.
    ///
    /// Since 7.20 the engine refuses a decision without one, unless it is configured otherwise; say so with
    /// `enforce-ttl = false`. It is a warning where the version is older or unknown. The fix keeps history for 180 days.
    TTL = "dmn/ttl", Refused,
    wrong: r#"<decision id="fee" name="Fee" camunda:versionTag="1"><decisionTable><output id="Fee"/></decisionTable></decision>"#,
    right: r#"<decision id="fee" name="Fee" camunda:historyTimeToLive="180"><decisionTable><output id="Fee"/></decisionTable></decision>"#;
}

fn check(cx: &mut Context<'_>) {
    let file = cx.semantics.decisions();
    let models: FxHashSet<_> = file.knowledge.iter().map(|model| &*model.id).collect();
    let roots: FxHashSet<_> = file.roots().map(|decision| decision.element).collect();
    for decision in cx.whole_decisions() {
        check_logic(cx, decision, !decision.required_decisions.is_empty() || !roots.contains(&decision.element));
        let absent = decision.required_decisions.iter().filter(|required| file.get(&required.id).is_none());
        absent.for_each(|requirement| report_absent(cx, requirement, &file.decisions, "decision"));
        if cx.is_for(Dialect::Camunda7) {
            check_ttl(cx, decision);
        } else {
            let absent = decision.required_knowledge.iter().filter(|required| !models.contains(&*required.id));
            absent.for_each(|requirement| report_absent(cx, requirement, &file.knowledge, "business knowledge model"));
        }
    }
    check_circles(cx);
}

/// `is_linked` says whether it requires another or is required.
fn check_logic(cx: &mut Context<'_>, decision: &Decision, is_linked: bool) {
    let (element, title) = (cx.model.element(decision.element), titled(cx, decision));
    let left_out = if is_linked { Level::Refused } else { Level::Warning };
    let (level, message) = match (&decision.logic, cx.profile.dialect()) {
        (Logic::Missing, Some(dialect)) => {
            let level = if dialect == Dialect::Camunda8 { Level::Refused } else { left_out };
            (level, format!("{title} has no table and no expression"))
        }
        (Logic::Boxed { tag, .. }, Some(Dialect::Camunda7)) => {
            (left_out, format!("{title} has a `{tag}`, and Camunda 7 knows only tables and literal expressions"))
        }
        (Logic::Boxed { tag, .. }, Some(_)) if !matches!(&**tag, "context" | "invocation" | "list" | "relation") => {
            (Level::Refused, format!("{title} has a `{tag}`, which Camunda 8 cannot evaluate"))
        }
        (Logic::Literal(_), Some(Dialect::Camunda7)) if decision.variable.is_none() => {
            (Level::Refused, format!("{title} needs a `variable` for the result of its expression"))
        }
        _ => return,
    };
    // A misspelt tag has a finding of its own.
    let is_misspelt = |tag| closest(tag, ["decisionTable", "literalExpression", "variable"]).is_some();
    if !element.children().any(|child| is_misspelt(child.xml().local_name())) {
        cx.report(&LOGIC, element, message).level(level);
    }
}

fn report_absent(cx: &mut Context<'_>, requirement: &Requirement, targets: &[Decision], what: &str) {
    let (element, id) = (cx.model.element(requirement.element), &requirement.id);
    if (requirement.is_imported && cx.profile.dialect().is_none()) || element.attribute("href").is_none() {
        return;
    }
    let report = cx.report(&REQUIREMENT, element, format!("This file has no {what} `{id}`")).at(place(element, "href"));
    if let Some(meant) = closest(id, targets.iter().take(MOST_COMPARED).map(|target| &*target.id)) {
        report.unsafe_fix(format!("Change to `{meant}`"), [set(element, "href", format!("#{meant}"))]);
    } else if let Some(holder) = element.parent() {
        report.unsafe_fix("Remove the requirement", [FixOp::Remove(holder.key())]);
    }
}

/// One finding for each group of decisions that require each other.
fn check_circles(cx: &mut Context<'_>) {
    let (file, all) = (cx.semantics.decisions(), cx.whole_decisions());
    let mut graph = DiGraph::<(), ()>::new();
    let nodes: FxHashMap<_, _> = all.iter().map(|decision| (decision.element, graph.add_node(()))).collect();
    for decision in all {
        graph.extend_with_edges(file.required_by(decision).map(|it| (nodes[&decision.element], nodes[&it.element])));
    }
    for mut group in kosaraju_scc(&graph) {
        group.sort();
        let Some(last) = group.last().copied().map(NodeIndex::index).map(|index| &all[index]) else { continue };
        let closes =
            |it: &&Requirement| file.get(&it.id).is_some_and(|it| group.binary_search(&nodes[&it.element]).is_ok());
        if let Some(requirement) = last.required_decisions.iter().find(closes) {
            let element = cx.model.element(requirement.element);
            let through = if group.len() > 1 { format!(" through `{}`", requirement.id) } else { String::new() };
            cx.report(&REQUIREMENT, element, format!("{} requires itself{through}", titled(cx, last)))
                .at(place(element, "href"));
        }
    }
}

fn check_ttl(cx: &mut Context<'_>, decision: &Decision) {
    let element = cx.model.element(decision.element);
    let ttl = Dialect::camunda_attribute(element.xml(), "historyTimeToLive").map(|ttl| ttl.value());
    match ttl.filter(|ttl| !ttl.as_str().is_empty()) {
        Some(ttl) if !crate::rules::c7::is_time_to_live(ttl.as_str()) => {
            _ = cx.report(&TTL, element, "Write the history time to live in days, as `180` or `P180D`").at(ttl.range());
        }
        None if cx.settings.enforce_ttl && matches!(decision.logic, Logic::Table(_) | Logic::Literal(_)) => {
            let is_enforced = cx.profile.version.is_some_and(|version| version >= Version::new(7, 20));
            let message =
                format!("{} has no `historyTimeToLive`, which Camunda needs since 7.20", titled(cx, decision));
            let name = Name::with_uri(bpmn_decision::CAMUNDA_NAMESPACE, "historyTimeToLive");
            cx.report(&TTL, element, message)
                .level(if is_enforced { Level::Refused } else { Level::Warning })
                .unsafe_fix("Keep history for 180 days", [set(element, name, "180")]);
        }
        _ => {}
    }
}
