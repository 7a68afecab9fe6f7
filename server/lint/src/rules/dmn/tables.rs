//! The shape of a table: its hit policy, its outputs and the cells of each rule.

use bpmn_decision::{Dialect, HitPolicy, Rule, Table};

use crate::Level;
use crate::context::Context;
use crate::rules::clashes;
use crate::rules::deployment::place;
use crate::rules::fixes::{set, unset};

rules! {
    /// Finds a hit policy that the engine does not have, or that does not fit the table.
    ///
    /// Camunda 7 has no PRIORITY and no OUTPUT ORDER. Those two rank by `outputValues`, and without any they keep the
    /// order of the rules. An aggregation needs COLLECT and a single output.
    HIT_POLICY = "dmn/hit-policy", Refused,
    wrong: table!(r#" hitPolicy="FIRST" aggregation="SUM""#, fee!()),
    right: table!(r#" hitPolicy="COLLECT" aggregation="SUM""#, fee!());

    /// Finds one of several outputs that has no name, or the name of another.
    ///
    /// Camunda 8 deploys two outputs of one name, and keeps only the last one's value.
    OUTPUT_NAME = "dmn/output-name", Refused,
    wrong: r#"<decisionTable><output name="fee"/><output label="Currency"/></decisionTable>"#,
    right: r#"<decisionTable><output name="fee"/><output label="Currency" name="currency"/></decisionTable>"#;

    /// Finds a rule that does not have one cell for each column.
    ///
    /// Camunda 7 refuses it. Camunda 8 pairs cells and columns from the left, and ignores the rest.
    CELL_COUNT = "dmn/cell-count", Refused,
    wrong: table!("", fee!(), "<rule><outputEntry><text>5</text></outputEntry></rule>"),
    right: table!("", fee!(), fee!("-" => "5"));
}

fn check(cx: &mut Context<'_>) {
    for (_, table) in cx.whole_tables() {
        if let Some(policy) = table.policy {
            check_policy(cx, table, policy);
        }
        check_names(cx, table);
        table.rules.iter().zip(1..).for_each(|(rule, number)| check_cells(cx, table, rule, number));
    }
}

fn check_policy(cx: &mut Context<'_>, table: &Table, policy: HitPolicy) {
    let (element, name) = (cx.model.element(table.element), policy.name());
    let [by_7, by_8] = [Dialect::Camunda7, Dialect::Camunda8].map(|dialect| cx.refused_by(dialect));
    if policy.is_ranked() && cx.is_for(Dialect::Camunda7) {
        cx.report(&HIT_POLICY, element, format!("Camunda 7 has no hit policy {name}")).at(place(element, "hitPolicy"));
    } else if policy.is_ranked() && table.outputs.iter().all(|output| output.values.is_none()) {
        let message = format!("{name} ranks by `outputValues`, and no output has any");
        cx.report(&HIT_POLICY, element, message).at(place(element, "hitPolicy")).level(Level::Warning);
    } else if table.aggregator != table.aggregation() {
        cx.report(&HIT_POLICY, element, format!("Only COLLECT takes an aggregation, and this table is {name}"))
            .at(place(element, "aggregation"))
            .level(by_7)
            .unsafe_fix("Remove the aggregation", [unset(element, "aggregation")])
            .unsafe_fix("Use the hit policy COLLECT", [set(element, "hitPolicy", "COLLECT")]);
    } else if table.aggregation().is_some() && table.outputs.len() > 1 {
        let message = format!("{} takes one output, and this table has {}", table.policy_words(), table.outputs.len());
        cx.report(&HIT_POLICY, element, message).at(place(element, "aggregation")).level(by_8);
    }
}

fn check_names(cx: &mut Context<'_>, table: &Table) {
    for output in table.outputs.iter().filter(|output| output.name.is_none() && table.outputs.len() > 1) {
        let element = cx.model.element(output.element);
        let report = cx.report(&OUTPUT_NAME, element, "Each of several outputs needs a `name`");
        let name = output.label.as_deref().map(str::to_lowercase).filter(|name| bpmn_expr::feel::is_plain_name(name));
        if let Some(name) = name {
            report.unsafe_fix(format!("Name it `{name}`"), [set(element, "name", name)]);
        }
    }
    let named = table.outputs.iter().filter_map(|output| Some((output.name.as_deref()?, output)));
    for (first, second) in clashes(named) {
        let (element, first, level) =
            (cx.model.element(second.element), cx.model.element(first.element), cx.refused_by(Dialect::Camunda7));
        cx.report(&OUTPUT_NAME, element, format!("Two outputs are named `{}`", second.key()))
            .at(place(element, "name"))
            .level(level)
            .related(place(first, "name"), "The other is here");
    }
}

fn check_cells(cx: &mut Context<'_>, table: &Table, rule: &Rule, number: usize) {
    let sides = [("input", rule.tests.len(), table.inputs.len()), ("output", rule.results.len(), table.outputs.len())];
    // The schema wants an output and an entry for it, and has a finding of its own for a misspelt tag.
    let is_sound = !table.outputs.is_empty() && !rule.results.is_empty() && !has_unknown_child(cx, table, rule);
    let level = cx.refused_by(Dialect::Camunda7);
    for (side, cells, columns) in sides.into_iter().filter(|(_, cells, columns)| is_sound && cells != columns) {
        let message = format!("Rule {number} has {cells} `{side}Entry`, and the table has {columns} `{side}`");
        cx.report(&CELL_COUNT, cx.model.element(rule.element), message).level(level);
    }
}

fn has_unknown_child(cx: &Context<'_>, table: &Table, rule: &Rule) -> bool {
    let columns = cx.model.element(table.element).children().take_while(|child| child.xml().local_name() != "rule");
    let mut tags = columns.chain(cx.model.element(rule.element).children()).map(|child| child.xml().local_name());
    let is_known =
        |tag| matches!(tag, "description" | "extensionElements") || bpmn_decision::schema::Shape::of(tag).is_some();
    !table.fits(rule) && !tags.all(is_known)
}
