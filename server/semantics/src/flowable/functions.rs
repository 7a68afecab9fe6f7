//! The functions that Flowable adds to JUEL.

use crate::Function;

const fn variable(names: &'static [&'static str], parameters: &'static str, summary: &'static str) -> Function {
    Function::new(names, parameters, summary).under(&["var", "vars", "variables"])
}

#[rustfmt::skip]
pub(super) const ALL: &[Function] = &[
    variable(&["get"], "variable", "The value of the variable, or null if it is not set."),
    variable(&["getOrDefault"], "variable, default", "The value of the variable, or the default if it is null or not set."),
    variable(&["exists", "exist"], "variable", "Whether the variable has a value other than null."),
    variable(&["isEmpty", "empty"], "variable", "Whether the variable is not set, null, or an empty string or collection."),
    variable(&["isNotEmpty", "notEmpty"], "variable", "Whether the variable is set, and no empty string or collection."),
    variable(&["equals", "eq"], "variable, value", "Whether the variable is set and equals the value."),
    variable(&["notEquals", "ne"], "variable, value", "Whether the variable is set and differs from the value."),
    variable(&["lowerThan", "lessThan", "lt"], "variable, value", "Whether the variable is set and less than the value."),
    variable(&["lowerThanOrEquals", "lessThanOrEquals", "lte"], "variable, value", "Whether the variable is set and at most the value."),
    variable(&["greaterThan", "gt"], "variable, value", "Whether the variable is set and greater than the value."),
    variable(&["greaterThanOrEquals", "gte"], "variable, value", "Whether the variable is set and at least the value."),
    variable(&["contains"], "variable, value…", "Whether the string or collection in the variable has all of the values."),
    variable(&["containsAny"], "variable, value…", "Whether the string or collection in the variable has any of the values."),
    variable(&["base64"], "variable", "The string or bytes in the variable, in Base64."),
    Function::new(&["format"], "date", "The date as day, month and year.").under(&["date"]),
    Function::new(&["get"], "id", "The user task with this id.").under(&["task"]),
];
