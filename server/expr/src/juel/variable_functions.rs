//! Flowable's functions on a variable, such as `var:getOrDefault(total, 0)`. The variable need not be set.

use super::operators::{self, NULL, Object};
use crate::evaluation::Fault;
use crate::tree::Comparison;
use crate::value::{Kind, Value};

/// The `get` of `var:get`.
pub(super) fn without_prefix(name: &str) -> Option<&str> {
    let (prefix, function) = name.split_once(':')?;
    is_prefix(prefix.trim()).then(|| function.trim())
}

pub(super) fn is_prefix(word: &str) -> bool {
    matches!(word, "var" | "vars" | "variables")
}

/// `value` is that of the variable, or null.
pub(super) fn call(function: &str, value: Object, others: &[Object]) -> Result<Object, Fault> {
    let is_set = value != NULL;
    let is_empty = value.is_empty() && !matches!(value, Object::Other(Value::Context(_)));
    // Only numbers are compared, and no text is converted to one.
    let is = |comparison, other: &Object| {
        let are_numbers = value.kind() == Kind::Number && other.kind() == Kind::Number;
        are_numbers && operators::compare(&value, comparison, other).unwrap_or(false)
    };
    let equals = |other: &Object| is(Comparison::Equal, other) || value.equals(other);
    let holds = match (function, others) {
        ("get", []) => return Ok(value),
        ("getOrDefault", [default]) => return Ok(if is_set { value } else { default.clone() }),
        ("exists" | "exist", []) => is_set,
        ("isEmpty" | "empty", []) => is_empty,
        ("isNotEmpty" | "notEmpty", []) => !is_empty,
        ("equals" | "eq", [other]) => is_set && equals(other),
        ("notEquals" | "ne", [other]) => is_set && !equals(other),
        ("lowerThan" | "lessThan" | "lt", [other]) => is(Comparison::Less, other),
        ("lowerThanOrEquals" | "lessThanOrEquals" | "lte", [other]) => is(Comparison::LessOrEqual, other),
        ("greaterThan" | "gt", [other]) => is(Comparison::Greater, other),
        ("greaterThanOrEquals" | "gte", [other]) => is(Comparison::GreaterOrEqual, other),
        ("contains", [_, ..]) => others.iter().all(|part| contains(&value, part)),
        ("containsAny", [_, ..]) => others.iter().any(|part| contains(&value, part)),
        _ => return Err(Fault::Refused(format!("Only the engine can call `var:{function}` with these arguments"))),
    };
    Ok(holds.into())
}

fn contains(whole: &Object, part: &Object) -> bool {
    match whole {
        Object::Other(Value::List(items)) => items.iter().any(|item| Object::from(item.clone()).equals(part)),
        _ => whole.as_str().zip(part.as_str()).is_some_and(|(whole, part)| whole.contains(part)),
    }
}

#[cfg(test)]
mod tests {
    use crate::{Host, Language, Tree, Value};

    struct Order;

    impl Host for Order {
        fn variable(&self, name: &str) -> Option<Value> {
            (name == "total").then(|| 5.into())
        }
    }

    #[test]
    fn a_variable_is_named_bare_or_in_quotes_and_need_not_be_set() {
        let value = |text| Tree::parse(text, Language::Juel).evaluate(&mut Order).unwrap().value.to_string();
        assert_eq!(value("${var:getOrDefault(tax, 1) + vars:get('total')}"), "6");
        assert_eq!(value("${var:eq(total, 5.0) and var:lt(total, 6) and variables:empty(tax)}"), "true");
        assert_eq!(value("${var:ne(tax, 1) or var:gt(total, '1') or var:containsAny(tax, 1, 2)}"), "false");
    }
}
