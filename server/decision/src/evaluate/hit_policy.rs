//! From the rules that match to the result of a table.

use bpmn_expr::value::Context;
use bpmn_expr::{Language, Tree, Value};
use itertools::Itertools;

use super::{Fault, MatchedRule};
use crate::{Aggregator, HitPolicy, Output, Table};

/// The result as one value, and as rows.
pub(super) fn apply(table: &Table, policy: HitPolicy, rules: &[MatchedRule]) -> Result<(Value, Vec<Context>), Fault> {
    let row = |rule: &MatchedRule| rule.outputs.iter().map(|it| (&*it.name, it.value.clone())).collect::<Context>();
    let mut rows: Vec<_> = rules.iter().map(row).collect();
    let numbers = || rules.iter().take(10).map(|rule| rule.index).join(", ");
    match policy {
        HitPolicy::Unique if rows.len() > 1 => {
            return Err(Fault::failed(format!("rules {} match, and the hit policy UNIQUE allows one", numbers())));
        }
        HitPolicy::Any if !rows.iter().all_equal() => {
            let numbers = numbers();
            return Err(Fault::failed(format!("rules {numbers} match and differ, which the hit policy ANY forbids")));
        }
        _ if policy.is_ranked() => rows.sort_by_cached_key(|row| rank(table, row)),
        _ => {}
    }
    if let Some(aggregator) = table.aggregation() {
        let value = aggregate(aggregator, &rows)?;
        let name = table.outputs.first().map_or("", Output::key);
        let row = (value != Value::Null).then(|| Context::from_iter([(name, value.clone())]));
        return Ok((value, row.into_iter().collect()));
    }
    // A row in which Camunda 7 has left out an empty cell is still one of several outputs.
    let is_compound = table.outputs.iter().map(Output::key).unique().count() > 1;
    let value = |row: &Context| if is_compound { row.clone().into() } else { value_of_row(row) };
    if table.gives_a_list() {
        return Ok((rows.iter().map(value).collect(), rows));
    }
    rows.truncate(1);
    Ok((rows.first().map(value).into(), rows))
}

/// A row with one output stands for its value.
pub(super) fn value_of_row(row: &Context) -> Value {
    match row.iter().at_most_one() {
        Ok(only) => only.map(|(_, value)| value.clone()).into(),
        Err(_) => row.clone().into(),
    }
}

/// The engine splits `outputValues` at commas, and compares the places as text. So the eleventh value outranks the third.
fn rank(table: &Table, row: &Context) -> String {
    let place = |output: &Output| {
        let text = match row.get(output.key())? {
            Value::String(text) => text.to_string(),
            Value::Number(number) => number.to_string(),
            _ => return None,
        };
        let listed = output.values.as_ref()?.text().split(',');
        listed.positions(|value| value.trim().replace(['"', '\''], "") == text).last()
    };
    table.outputs.iter().map(|output| place(output).map_or("_".to_owned(), |place| place.to_string())).collect()
}

fn aggregate(aggregator: Aggregator, rows: &[Context]) -> Result<Value, Fault> {
    if rows.iter().any(|row| row.iter().len() > 1) {
        return Err(Fault::failed(format!("COLLECT {} takes only one output", aggregator.name())));
    }
    let values: Vec<_> = rows.iter().flat_map(Context::iter).map(|(_, value)| value.clone()).collect();
    if aggregator == Aggregator::Count {
        return Ok((values.len() as i64).into());
    }
    if let Some(other) = values.iter().find(|value| !matches!(value, Value::Number(_))) {
        return Err(Fault::failed(format!("COLLECT {} needs numbers, and got {}", aggregator.name(), other.kind())));
    }
    let call = Tree::parse(&format!("{}(values)", aggregator.name().to_lowercase()), Language::Feel);
    let result = call.evaluate(&mut Context::from_iter([("values", values.into())]));
    result.map(|evaluation| evaluation.value).map_err(|failure| Fault(failure.cause, failure.message))
}
