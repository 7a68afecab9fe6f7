//! The functions that Camunda 8's FEEL engine brings along.

/// A built-in function.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Builtin {
    pub name: &'static str,
    /// With commas between; `?` marks an optional one.
    pub parameters: &'static str,
    pub returns: &'static str,
    /// One sentence of Markdown.
    pub summary: &'static str,
}

impl Builtin {
    pub fn named(name: &str) -> Option<&'static Self> {
        BUILTINS.iter().find(|builtin| builtin.name == name)
    }

    /// Such as `substring(string, start position, length?): string`.
    pub fn signature(&self) -> String {
        format!("{}({}): {}", self.name, self.parameters, self.returns)
    }
}

const fn f(name: &'static str, parameters: &'static str, returns: &'static str, summary: &'static str) -> Builtin {
    Builtin { name, parameters, returns, summary }
}

/// All of them, by topic.
#[rustfmt::skip]
pub static BUILTINS: &[Builtin] = &[
    f("not", "negand", "boolean", "The opposite of a boolean."),
    f("is defined", "value", "boolean", "Whether the value is not null."),
    f("get or else", "value, default", "Any", "The value, or the default if it is null."),
    f("assert", "value, condition, cause?", "Any", "The value; fails the evaluation unless the condition holds."),
    f("string", "from", "string", "Any value as a string."),
    f("number", "from, grouping separator?, decimal separator?", "number", "The number that a string spells."),
    f("context", "entries", "context", "A context from a list of `key` and `value` entries."),
    f("date", "from", "date", "A date from a string or a date and time; also `date(year, month, day)`."),
    f("time", "from", "time", "A time from a string or a date and time; also `time(hour, minute, second, offset)`."),
    f("date and time", "from", "date and time", "A date and time from a string; also `date and time(date, time)`."),
    f("duration", "from", "duration", "A duration from an ISO 8601 string."),
    f("years and months duration", "from, to", "duration", "The whole years and months between two dates."),
    f("from json", "json", "Any", "The value that a JSON string holds."),
    f("to json", "value", "string", "The value as JSON."),
    f("get value", "context, key", "Any", "The entry with this key, or at this list of keys."),
    f("get entries", "context", "list", "The entries, each with `key` and `value`."),
    f("context put", "context, key, value", "context", "A copy with the entry added or replaced."),
    f("context merge", "contexts", "context", "One context with all entries; later ones win."),
    f("list contains", "list, element", "boolean", "Whether the list has the element."),
    f("count", "list", "number", "The number of items."),
    f("min", "list", "Any", "The least item."),
    f("max", "list", "Any", "The greatest item."),
    f("sum", "list", "number", "The sum of the items."),
    f("product", "list", "number", "The product of the items."),
    f("mean", "list", "number", "The arithmetic mean."),
    f("median", "list", "number", "The middle value."),
    f("stddev", "list", "number", "The standard deviation."),
    f("mode", "list", "list", "The most frequent items."),
    f("all", "list", "boolean", "Whether no item is false."),
    f("and", "list", "boolean", "The older name of `all`."),
    f("any", "list", "boolean", "Whether some item is true."),
    f("or", "list", "boolean", "The older name of `any`."),
    f("sublist", "list, start, length?", "list", "The items from a position on, counting from 1."),
    f("append", "list, items", "list", "A copy with the items at its end."),
    f("concatenate", "lists", "list", "The lists joined into one."),
    f("insert before", "list, position, newItem", "list", "A copy with the item inserted."),
    f("remove", "list, position", "list", "A copy without the item at the position."),
    f("reverse", "list", "list", "The items in reverse order."),
    f("index of", "list, match", "list", "Every position of the value."),
    f("union", "lists", "list", "The items of all lists, each once."),
    f("distinct values", "list", "list", "The items, each once."),
    f("duplicate values", "list", "list", "The items that occur more than once."),
    f("flatten", "list", "list", "The items of all nested lists, in one list."),
    f("sort", "list, precedes", "list", "The items in the order of a function of two arguments."),
    f("string join", "list, delimiter?, prefix?, suffix?", "string", "The strings joined into one."),
    f("is empty", "list", "boolean", "Whether the list has no item."),
    f("partition", "list, size", "list", "The list cut into lists of this size."),
    f("decimal", "n, scale, mode?", "number", "Rounds to a number of decimals, ties to even."),
    f("floor", "n, scale?", "number", "Rounds towards negative infinity."),
    f("ceiling", "n, scale?", "number", "Rounds towards positive infinity."),
    f("round up", "n, scale", "number", "Rounds away from zero."),
    f("round down", "n, scale", "number", "Rounds towards zero."),
    f("round half up", "n, scale", "number", "Rounds to the nearest, ties away from zero."),
    f("round half down", "n, scale", "number", "Rounds to the nearest, ties towards zero."),
    f("abs", "n", "Any", "A number or duration without its sign."),
    f("modulo", "dividend, divisor", "number", "The remainder of a division."),
    f("sqrt", "number", "number", "The square root."),
    f("log", "number", "number", "The natural logarithm."),
    f("exp", "number", "number", "Euler's number to this power."),
    f("odd", "number", "boolean", "Whether the number is odd."),
    f("even", "number", "boolean", "Whether the number is even."),
    f("random number", "", "number", "A random number between 0 and 1."),
    f("before", "a, b", "boolean", "Whether a point or range lies wholly before another."),
    f("after", "a, b", "boolean", "Whether a point or range lies wholly after another."),
    f("meets", "range1, range2", "boolean", "Whether the first ends where the second starts."),
    f("met by", "range1, range2", "boolean", "Whether the first starts where the second ends."),
    f("overlaps", "range1, range2", "boolean", "Whether the ranges share a point."),
    f("overlaps before", "range1, range2", "boolean", "Whether the first covers the start of the second."),
    f("overlaps after", "range1, range2", "boolean", "Whether the first covers the end of the second."),
    f("finishes", "a, range", "boolean", "Whether a point or range is the end of the range."),
    f("finished by", "range, b", "boolean", "Whether the range ends with a point or range."),
    f("includes", "range, b", "boolean", "Whether the range holds a point or range."),
    f("during", "a, range", "boolean", "Whether a point or range lies in the range."),
    f("starts", "a, range", "boolean", "Whether a point or range is the start of the range."),
    f("started by", "range, b", "boolean", "Whether the range starts with a point or range."),
    f("coincides", "a, b", "boolean", "Whether two points or ranges are the same."),
    f("substring", "string, start position, length?", "string", "The characters from a position on, counting from 1."),
    f("string length", "string", "number", "The number of characters."),
    f("upper case", "string", "string", "The string in capitals."),
    f("lower case", "string", "string", "The string in small letters."),
    f("substring before", "string, match", "string", "What comes before the first match."),
    f("substring after", "string, match", "string", "What comes after the first match."),
    f("contains", "string, match", "boolean", "Whether the string has the match in it."),
    f("starts with", "string, match", "boolean", "Whether the string starts with the match."),
    f("ends with", "string, match", "boolean", "Whether the string ends with the match."),
    f("matches", "input, pattern, flags?", "boolean", "Whether a regular expression matches."),
    f("replace", "input, pattern, replacement, flags?", "string", "Replaces each match of a regular expression."),
    f("split", "string, delimiter", "list", "The parts between the matches of a regular expression."),
    f("extract", "input, pattern", "list", "Every match of a regular expression."),
    f("trim", "string", "string", "The string without white space at its ends."),
    f("is blank", "string", "boolean", "Whether the string has only white space."),
    f("uuid", "", "string", "A random UUID."),
    f("to base64", "value", "string", "The string in Base64."),
    f("from base64", "value", "string", "The string that Base64 text encodes."),
    f("now", "", "date and time", "The current date and time."),
    f("today", "", "date", "The current date."),
    f("day of year", "date", "number", "The day's number within its year."),
    f("day of week", "date", "string", "The weekday's English name."),
    f("month of year", "date", "string", "The month's English name."),
    f("week of year", "date", "number", "The ISO week's number."),
    f("last day of month", "date", "date", "The last day of the date's month."),
];
