//! What a `typeRef` does to a value: Camunda 7 converts each column, and Camunda 8 checks a decision's variable.

use bpmn_expr::Value;
use bpmn_expr::value::{Kind, Number, Temporal, Zones};

use super::Fault;
use crate::{Cell, Decision, Decisions, HitPolicy, Role};

impl Decisions {
    /// Why the evaluation fails when `cell`, a constant, gives the result of `decision`.
    pub fn misfit(&self, decision: &Decision, cell: &Cell) -> Option<String> {
        let declared = decision.type_ref();
        let type_ref = match (cell.role, decision.table()) {
            (Role::Literal, _) => declared,
            (Role::Result(column), Some(table)) if self.is_camunda_7() => {
                table.outputs.get(column)?.type_ref.as_deref()
            }
            (Role::Result(_), Some(table)) if table.policy != Some(HitPolicy::Collect) && !table.gives_a_list() => {
                declared.filter(|_| table.outputs.len() == 1)
            }
            _ => None,
        };
        let value = type_ref.and(self.dialect).and_then(|_| cell.constant())?;
        let checked = match self.is_camunda_7() {
            true => converted(value, type_ref).map(drop),
            false => ensure_type(&value, type_ref),
        };
        checked.err().map(|Fault(_, why)| why)
    }
}

/// Camunda 7 leaves null as it is, and any value of a type that it does not know.
pub(super) fn converted(value: Value, type_ref: Option<&str>) -> Result<Value, Fault> {
    let name = type_ref.unwrap_or_default().to_ascii_lowercase();
    let whole = || match &value {
        Value::Number(number) => number.to_i64(),
        other => other.as_str()?.parse().ok(),
    };
    let result = match (name.as_str(), &value) {
        (_, Value::Null)
        | ("string", Value::String(_))
        | ("boolean", Value::Boolean(_))
        | ("double", Value::Number(_)) => {
            return Ok(value);
        }
        ("string", Value::Number(_) | Value::Boolean(_)) => Some(format!("{value:#}").into()),
        ("string", other) => return Err(Fault::unsupported(format!("Java's text for {}", other.kind()))),
        ("boolean", other) => {
            other.as_str().and_then(|it| it.to_ascii_lowercase().parse::<bool>().ok()).map(Value::from)
        }
        ("integer", _) => whole().filter(|&number| i32::try_from(number).is_ok()).map(Value::from),
        ("long", _) => whole().map(Value::from),
        ("double", other) => other.as_str().and_then(|text| Number::parse(text.trim())).map(Value::from),
        ("date", Value::String(text)) => {
            // The engine reads `yyyy-MM-ddTHH:mm:ss`, and ignores what follows.
            let moment = text.get(..19).and_then(|start| Temporal::parse(start, Zones::NONE));
            moment.filter(|moment| moment.kind() == Kind::DateTime).map(Value::from)
        }
        ("date", other) => (other.kind() == Kind::DateTime).then(|| other.clone()),
        _ => return Ok(value),
    };
    result.ok_or_else(|| Fault::failed(format!("{} is no value of the type `{name}`", shown(&value))))
}

/// Camunda 8 takes null for any type, and any value for a type that it does not know.
pub(super) fn ensure_type(value: &Value, type_ref: Option<&str>) -> Result<(), Fault> {
    let wanted = match type_ref.unwrap_or_default().replace("feel:", "").as_str() {
        "string" => Kind::String,
        "number" => Kind::Number,
        "boolean" => Kind::Boolean,
        "time" => Kind::Time,
        "date" => Kind::Date,
        "dateTime" => Kind::DateTime,
        "dayTimeDuration" => Kind::DaysTimeDuration,
        "yearMonthDuration" => Kind::YearsMonthsDuration,
        _ => return Ok(()),
    };
    match [Kind::Null, wanted].contains(&value.kind()) {
        true => Ok(()),
        false => Err(Fault::failed(format!("its variable must be {wanted}, and the result is {}", shown(value)))),
    }
}

/// A short value itself, else its kind.
fn shown(value: &Value) -> String {
    Some(format!("{value:#}")).filter(|text| text.len() <= 40).unwrap_or_else(|| value.kind().to_string())
}
