//! Finds the rules of a table that match, and works out their outputs.

use bpmn_expr::Value;
use bpmn_expr::tree::Expr;
use bpmn_expr::value::Context;

use super::conversion::converted;
use super::scope::{Scope, quoted};
use super::{Column, Fault, MatchedRule, Outcome, hit_policy};
use crate::{Cell, HitPolicy, Input, Role, Rule, Table};

pub(super) fn evaluate(table: &Table, is_camunda_7: bool, scope: &mut Scope<'_>) -> Result<Outcome, Fault> {
    let policy = if is_camunda_7 { deployed_by_camunda_7(table) } else { deployed_by_camunda_8(table) }?;
    let mut evaluator = Evaluator { table, is_camunda_7, scope };
    let inputs = table.inputs.iter().map(|input| evaluator.input(input)).collect::<Result<Vec<_>, _>>()?;
    let mut matching = Vec::new();
    for (index, rule) in table.rules.iter().enumerate() {
        if evaluator.matches(rule, &inputs)? {
            matching.push((index, rule));
        }
    }
    // Camunda 7 works out the outputs of all that match, and may fail in those of a later rule.
    let is_first = policy == HitPolicy::First;
    if is_first && !is_camunda_7 {
        matching.truncate(1);
    }
    let mut rules =
        matching.into_iter().map(|(index, rule)| evaluator.matched(index, rule)).collect::<Result<Vec<_>, _>>()?;
    if policy == HitPolicy::Any
        && !is_camunda_7
        && rules.len() > 1
        && rules.iter().any(|it| writes_a_context(table, it))
    {
        return Err(Fault::failed(
            "several rules match, and to the hit policy ANY no two written contexts are the same",
        ));
    }
    let (value, rows) = match rules.is_empty() && !is_camunda_7 {
        true => evaluator.defaults()?,
        false => hit_policy::apply(table, policy, &rules)?,
    };
    if is_first || (is_camunda_7 && policy == HitPolicy::Any) {
        rules.truncate(1);
    }
    Ok(Outcome { value, rows, inputs, rules, ..Outcome::default() })
}

fn writes_a_context(table: &Table, rule: &MatchedRule) -> bool {
    let mut trees = table.rules[rule.index - 1].results.iter().filter_map(Cell::tree);
    trees.any(|tree| matches!(tree[tree.ungrouped(tree.root())], Expr::Context(_)))
}

fn deployed_by_camunda_7(table: &Table) -> Result<HitPolicy, Fault> {
    let policy = policy_of(table)?;
    if policy.is_ranked() || table.aggregator != table.aggregation() {
        let aggregator = table.aggregator.map(|it| format!(" with {}", it.name())).unwrap_or_default();
        return Err(Fault::invalid(format!("Camunda 7 has no hit policy {}{aggregator}", policy.name())));
    }
    match table.rules.iter().position(|rule| !table.fits(rule)) {
        Some(index) => Err(Fault::invalid(format!("rule {} does not have one cell for each column", index + 1))),
        None => Ok(policy),
    }
}

/// Camunda 8 parses every cell beforehand, so one that is never reached still counts.
fn deployed_by_camunda_8(table: &Table) -> Result<HitPolicy, Fault> {
    for cell in table.cells().filter(|cell| cell.role != Role::Values) {
        if cell.is_empty() && !matches!(cell.role, Role::Test(_)) {
            return Err(Fault::invalid("an input expression or an output is empty"));
        }
        if let Some(error) = cell.tree().and_then(|it| it.error()) {
            return Err(Fault::invalid(format!("in {}: {error}", quoted(cell))));
        }
    }
    if table.outputs.len() > 1 && table.aggregation().is_some() {
        return Err(Fault::invalid(format!("{} takes only one output", table.policy_words())));
    }
    policy_of(table)
}

fn policy_of(table: &Table) -> Result<HitPolicy, Fault> {
    if table.outputs.len() > 1 && table.outputs.iter().any(|output| output.name.is_none()) {
        return Err(Fault::invalid("each of several outputs needs a name"));
    }
    table.policy.ok_or_else(|| Fault::invalid("its hit policy is none that DMN has"))
}

struct Evaluator<'a, 'h> {
    table: &'a Table,
    is_camunda_7: bool,
    scope: &'a mut Scope<'h>,
}

impl Evaluator<'_, '_> {
    fn input(&mut self, input: &Input) -> Result<Column, Fault> {
        let value = input.expression.as_ref().map_or(Ok(Value::Null), |cell| self.scope.value(cell))?;
        let value = self.typed(value, input.type_ref.as_deref())?;
        Ok(Column { id: input.id.clone(), name: input.title().to_owned(), label: input.label.clone(), value })
    }

    fn matches(&mut self, rule: &Rule, values: &[Column]) -> Result<bool, Fault> {
        for ((test, input), column) in rule.tests.iter().zip(&self.table.inputs).zip(values) {
            if !self.scope.passes(test, &input.variable, &column.value)? {
                return Ok(false);
            }
        }
        Ok(true)
    }

    fn matched(&mut self, index: usize, rule: &Rule) -> Result<MatchedRule, Fault> {
        let mut outputs = Vec::new();
        for (cell, output) in rule.results.iter().zip(&self.table.outputs).filter(|(cell, _)| !cell.is_empty()) {
            let value = self.scope.value(cell).and_then(|value| self.typed(value, output.type_ref.as_deref()))?;
            let (id, name, label) = (output.id.clone(), output.key().to_owned(), output.label.clone());
            outputs.push(Column { id, name, label, value });
        }
        Ok(MatchedRule { id: rule.id.clone(), index: index + 1, outputs })
    }

    /// What Camunda 8 gives when no rule matches, under any hit policy.
    fn defaults(&mut self) -> Result<(Value, Vec<Context>), Fault> {
        let cells = self.table.outputs.iter().filter_map(|output| Some((output.key(), output.default.as_ref()?)));
        let row = cells.map(|(name, cell)| Ok((name, self.scope.value(cell)?))).collect::<Result<Context, Fault>>()?;
        Ok(if row.iter().len() == 0 { (Value::Null, Vec::new()) } else { (hit_policy::value_of_row(&row), vec![row]) })
    }

    fn typed(&self, value: Value, type_ref: Option<&str>) -> Result<Value, Fault> {
        if self.is_camunda_7 { converted(value, type_ref) } else { Ok(value) }
    }
}
