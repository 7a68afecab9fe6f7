//! What JUEL's operators do to values. Nothing here knows syntax.
//!
//! JUEL converts freely: `'2' + null` is 2. It computes with Java's `long` unless a side is a `double`, or a string that
//! looks like one.

use std::cmp::Ordering;

use crate::error::quoted;
use crate::evaluation::Fault;
use crate::java;
use crate::tree::{Comparison, Operator};
use crate::value::{Kind, Number, Rounding, Value};

/// A value while it is computed with. Unlike a [`Number`], a double may be infinite.
#[derive(Clone, Debug, PartialEq)]
pub(super) enum Object {
    Long(i64),
    Double(f64),
    /// Never a number.
    Other(Value),
}

pub(super) const NULL: Object = Object::Other(Value::Null);

/// A number that is written without a point or exponent is a `long`.
impl<T: Into<Value>> From<T> for Object {
    fn from(value: T) -> Self {
        match value.into() {
            Value::Number(number) => match number.to_i64().filter(|_| number.scale() == 0) {
                Some(long) => Self::Long(long),
                None => Self::Double(number.to_f64()),
            },
            other => Self::Other(other),
        }
    }
}

impl Object {
    pub(super) fn into_value(self) -> Result<Value, Fault> {
        match self {
            Self::Long(long) => Ok(long.into()),
            // A point keeps it a double when it is read again.
            Self::Double(double) => (Number::from_f64(double))
                .and_then(|it| if it.scale() == 0 { it.with_scale(1, Rounding::Down) } else { Some(it) })
                .map(Value::from)
                .ok_or_else(|| Fault::Refused(format!("The result is {}, which JSON cannot hold", self.to_text()))),
            Self::Other(value) => Ok(value),
        }
    }

    pub(super) fn kind(&self) -> Kind {
        if let Self::Other(value) = self { value.kind() } else { Kind::Number }
    }

    /// The steps that going through it takes.
    pub(super) fn weight(&self) -> usize {
        if let Self::Other(value) = self { value.size().weight } else { 0 }
    }

    pub(super) fn as_str(&self) -> Option<&str> {
        if let Self::Other(value) = self { value.as_str() } else { None }
    }

    pub(super) fn to_bool(&self) -> Result<bool, Fault> {
        match self {
            Self::Other(Value::Null) => Ok(false),
            Self::Other(Value::Boolean(boolean)) => Ok(*boolean),
            Self::Other(Value::String(text)) => Ok(text.eq_ignore_ascii_case("true")),
            _ => Err(self.is_no("boolean")),
        }
    }

    pub(super) fn to_long(&self) -> Result<i64, Fault> {
        match self {
            Self::Long(long) => Ok(*long),
            Self::Double(double) => Ok(*double as i64),
            _ if self.is_null_or_no_text() => Ok(0),
            _ => self.as_str().and_then(|text| text.parse().ok()).ok_or_else(|| self.is_no("whole number")),
        }
    }

    pub(super) fn to_double(&self) -> Result<f64, Fault> {
        let parse = |text: &str| {
            let text = java::trim(text);
            let digits = text.strip_suffix(['d', 'D', 'f', 'F']).unwrap_or(text);
            digits.parse().ok().filter(|_| digits.contains(|c: char| c.is_ascii_digit()))
        };
        match self {
            Self::Long(long) => Ok(*long as f64),
            Self::Double(double) => Ok(*double),
            _ if self.is_null_or_no_text() => Ok(0.0),
            _ => self.as_str().and_then(parse).ok_or_else(|| self.is_no("number")),
        }
    }

    /// Java's `toString`, but null gives no text.
    pub(super) fn to_text(&self) -> String {
        let inner =
            |value: &Value| if *value == Value::Null { "null".into() } else { Self::from(value.clone()).to_text() };
        match self {
            Self::Long(long) => long.to_string(),
            Self::Double(double) => java::double_to_string(*double),
            Self::Other(Value::Null) => String::new(),
            Self::Other(Value::String(text)) => text.to_string(),
            Self::Other(Value::List(items)) => format!("[{}]", items.iter().map(inner).collect::<Vec<_>>().join(", ")),
            Self::Other(Value::Context(map)) => {
                let entries: Vec<_> = map.iter().map(|(key, value)| format!("{key}={}", inner(value))).collect();
                format!("{{{}}}", entries.join(", "))
            }
            Self::Other(other) => other.to_string(),
        }
    }

    pub(super) fn is_empty(&self) -> bool {
        match self {
            Self::Other(Value::List(items)) => items.is_empty(),
            Self::Other(Value::Context(map)) => map.entries().is_empty(),
            _ => self.is_null_or_no_text(),
        }
    }

    /// Java's `equals`, which converts nothing: 1 is not 1.0.
    pub(super) fn equals(&self, other: &Self) -> bool {
        let inner = |left: &Value, right: &Value| Self::from(left.clone()).equals(&right.clone().into());
        match (self, other) {
            (Self::Other(Value::List(left)), Self::Other(Value::List(right))) => {
                left.len() == right.len() && left.iter().zip(right.iter()).all(|(left, right)| inner(left, right))
            }
            (Self::Other(Value::Context(left)), Self::Other(Value::Context(right))) => {
                let has = |(key, left)| right.get(key).is_some_and(|right| inner(left, right));
                left.entries().len() == right.entries().len() && left.iter().all(has)
            }
            _ => self == other,
        }
    }

    fn is_null_or_no_text(&self) -> bool {
        *self == NULL || self.as_str() == Some("")
    }

    fn computes_as_double(&self) -> bool {
        matches!(self, Self::Double(_)) || self.as_str().is_some_and(|text| text.contains(['.', 'e', 'E']))
    }

    fn is_no(&self, wanted: &str) -> Fault {
        let found =
            self.as_str().map_or_else(|| self.kind().to_string(), |text| format!("the string {}", quoted(text)));
        Fault::Failed(format!("Expected a {wanted}, and found {found}"))
    }
}

pub(super) fn arithmetic(left: &Object, operator: Operator, right: &Object) -> Result<Object, Fault> {
    if *left == NULL && *right == NULL {
        return Ok(Object::Long(0));
    }
    if operator == Operator::Divide || left.computes_as_double() || right.computes_as_double() {
        let (left, right) = (left.to_double()?, right.to_double()?);
        return Ok(Object::Double(match operator {
            Operator::Add => left + right,
            Operator::Subtract => left - right,
            Operator::Multiply => left * right,
            Operator::Divide => left / right,
            _ => left % right,
        }));
    }
    let (left, right) = (left.to_long()?, right.to_long()?);
    Ok(Object::Long(match operator {
        Operator::Add => left.wrapping_add(right),
        Operator::Subtract => left.wrapping_sub(right),
        Operator::Multiply => left.wrapping_mul(right),
        _ if right == 0 => return Err(Fault::Failed("Cannot divide by zero".into())),
        _ => left.wrapping_rem(right),
    }))
}

pub(super) fn negate(operand: &Object) -> Result<Object, Fault> {
    Ok(if operand.computes_as_double() {
        Object::Double(-operand.to_double()?)
    } else {
        Object::Long(operand.to_long()?.wrapping_neg())
    })
}

pub(super) fn compare(left: &Object, comparison: Comparison, right: &Object) -> Result<bool, Fault> {
    let either = |test: fn(&Object) -> bool| test(left) || test(right);
    let order = if either(|it| *it == NULL) {
        (left == right).then_some(Ordering::Equal)
    } else if either(|it| matches!(it, Object::Double(_))) {
        let (left, right) = (left.to_double()?, right.to_double()?);
        // The engine tests boxed doubles for equality, where -0.0 is not 0.0.
        if comparison.is_equality() { Some(left.total_cmp(&right)) } else { left.partial_cmp(&right) }
    } else if either(|it| matches!(it, Object::Long(_))) {
        Some(left.to_long()?.cmp(&right.to_long()?))
    } else if either(|it| it.kind() == Kind::Boolean) && (comparison.is_equality() || left.kind() == right.kind()) {
        Some(left.to_bool()?.cmp(&right.to_bool()?))
    } else if either(|it| it.kind() == Kind::String) {
        Some(java::compare(&left.to_text(), &right.to_text()))
    } else if comparison.is_equality() {
        left.equals(right).then_some(Ordering::Equal)
    } else {
        let order = if let (Object::Other(left), Object::Other(right)) = (left, right) {
            crate::feel::operators::order(left, right)
        } else {
            None
        };
        Some(order.ok_or_else(|| Fault::Failed(format!("Cannot compare {} with {}", left.kind(), right.kind())))?)
    };
    Ok(order.map_or(comparison == Comparison::NotEqual, |order| comparison.holds(order)))
}

/// `of.key` or `of[key]`. What is absent from a map or list is null.
pub(super) fn property(of: &Object, key: &Object) -> Result<Object, Fault> {
    match (of, key.as_str()) {
        _ if *key == NULL => Ok(NULL),
        (Object::Other(Value::Context(map)), key) => Ok(key.and_then(|key| map.get(key)).cloned().into()),
        (Object::Other(Value::List(items)), _) if !key.is_null_or_no_text() => {
            Ok(usize::try_from(key.to_long()?).ok().and_then(|index| items.get(index)).cloned().into())
        }
        (Object::Other(Value::String(text)), Some("empty")) => Ok(text.is_empty().into()),
        (Object::Other(Value::String(text)), Some("blank")) => Ok(text.chars().all(java::is_whitespace).into()),
        _ => Err(Fault::Failed(format!("Cannot read {} of {}", quoted(&key.to_text()), of.kind()))),
    }
}
