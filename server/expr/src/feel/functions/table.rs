//! Every function that Camunda 8 brings along, by topic.
//!
//! A row has the name, the parameters with the kinds of value that each takes, what it gives, and its implementation.
//! `?` marks a parameter that may be left out, and `since(6)` means Camunda 8.6.

use super::Gives::{Any, Duration, Either, First, ListOf, Only};
use super::{Form, Function, context, conversion, list, logic, number, range, statistics, string, temporal};
use crate::value::Kind::{self, Boolean, Context, Date, DateTime, List, Number, String, Time, YearsMonthsDuration};
use crate::value::{Kinds, Rounding};

const ANY: Kinds = Kinds::ALL;
const BOOLEAN: Kinds = Kinds::of(&[Boolean]);
const NUMBER: Kinds = Kinds::of(&[Number]);
const STRING: Kinds = Kinds::of(&[String]);
const STRING_OR_NULL: Kinds = Kinds::of(&[String, Kind::Null]);
const LIST: Kinds = Kinds::of(&[List]);
const CONTEXT: Kinds = Kinds::of(&[Context]);
const KEYS: Kinds = Kinds::of(&[String, List]);
const FUNCTION: Kinds = Kinds::of(&[Kind::Function]);
const DAY: Kinds = Kinds::of(&[Date, DateTime]);
const TIME_OR_ZONE: Kinds = Kinds::of(&[Time, String]);
const DURATION: Kinds = Kinds::of(&[Kind::DaysTimeDuration, YearsMonthsDuration]);
const OFFSET: Kinds = Kinds::of(&[Kind::DaysTimeDuration, Kind::Null]);
const ORDERED: Kinds = Kinds::ORDERED;
const POINT: Kinds = Kinds::of(&[Number, Date, Time, DateTime]).or(DURATION);
const RANGE: Kinds = Kinds::of(&[Kind::Range]);
const POINT_OR_RANGE: Kinds = POINT.or(RANGE);

const POINT_RANGE: Form = ("point, range", &[POINT, RANGE]);
const RANGE_POINT: Form = ("range, point", &[RANGE, POINT]);
const RANGES: Form = ("range1, range2", &[RANGE, RANGE]);

const fn f(name: &'static str, form: Form, gives: super::Gives, run: super::Implementation) -> Function {
    Function::new(name, form, gives, run)
}

/// How many of the last rows are only older names of other rows.
pub(in crate::feel) const OLDER_NAMES: usize = 2;

#[rustfmt::skip]
pub(in crate::feel) static FUNCTIONS: &[Function] = &[
    f("not", ("negand", &[BOOLEAN]), Only(Boolean), logic::not)
        .help("The opposite of a boolean."),
    f("is defined", ("value", &[ANY]), Only(Boolean), logic::is_defined)
        .cheap().help("Whether the value is not null."),
    f("get or else", ("value, default", &[ANY, ANY]), Either, logic::get_or_else)
        .since(3).cheap().help("The value, or the default if it is null."),
    f("assert", ("value, condition, cause?", &[ANY, ANY, ANY]), First, logic::assert)
        .since(3).cheap().help("The value; fails the evaluation unless the condition holds."),
    f("fromAi", ("value, description?, type?, schema?, options?", &[ANY, ANY, ANY, ANY, ANY]), First, logic::first)
        .since(8).cheap().help("The value, and a mark that an AI agent is to provide it."),
    f("string", ("from", &[ANY]), Only(String), conversion::string)
        .help("Any value as a string."),
    f("number", ("from, grouping separator?, decimal separator?", &[STRING, STRING_OR_NULL, STRING_OR_NULL]), Only(Number),
        conversion::number)
        .help("The number that a string spells."),
    f("context", ("entries", &[LIST]), Only(Context), context::from_entries)
        .help("A context from a list of `key` and `value` entries."),
    f("date", ("from", &[DAY.or(STRING)]), Only(Date), temporal::date)
        .or(&[("year, month, day", &[NUMBER, NUMBER, NUMBER])])
        .help("A date from a string or a date and time; also `date(year, month, day)`."),
    f("time", ("from", &[DAY.or(STRING)]), Only(Time), temporal::time)
        .or(&[("hour, minute, second, offset?", &[NUMBER, NUMBER, NUMBER, OFFSET])])
        .help("A time from a string or a date and time; also `time(hour, minute, second, offset)`."),
    f("date and time", ("from", &[STRING]), Only(DateTime), temporal::date_and_time)
        .or(&[("date, time", &[DAY, TIME_OR_ZONE])])
        .help("A date and time from a string; also `date and time(date, time)`."),
    f("duration", ("from", &[STRING]), Duration, temporal::duration)
        .help("A duration from an ISO 8601 string."),
    f("years and months duration", ("from, to", &[DAY, DAY]), Only(YearsMonthsDuration), temporal::months_between)
        .help("The whole years and months between two dates."),
    f("from json", ("json", &[STRING_OR_NULL]), Any, conversion::from_json)
        .since(9).help("The value that a JSON string holds."),
    f("to json", ("value", &[ANY]), Only(String), conversion::to_json)
        .since(9).help("The value as JSON."),
    f("get value", ("context, key", &[CONTEXT, KEYS]), Any, context::get_value)
        .or(&[("context, keys", &[CONTEXT, LIST]), ("m, key", &[CONTEXT, KEYS])]).cheap()
        .help("The entry with this key, or at this list of keys."),
    f("get entries", ("context", &[CONTEXT]), ListOf(Context), context::entries)
        .or(&[("m", &[CONTEXT])]).help("The entries, each with `key` and `value`."),
    f("context put", ("context, key, value", &[CONTEXT, KEYS, ANY]), Only(Context), context::put)
        .or(&[("context, keys, value", &[CONTEXT, LIST, ANY])]).help("A copy with the entry added or replaced."),
    f("context merge", ("contexts", &[CONTEXT]), Only(Context), context::merge)
        .since(2).variadic().help("One context with all entries; later ones win."),
    f("list contains", ("list, element", &[LIST, ANY]), Only(Boolean), list::contains)
        .help("Whether the list has the element."),
    f("count", ("list", &[LIST]), Only(Number), list::count)
        .cheap().help("The number of items."),
    f("min", ("list", &[ORDERED]), Any, statistics::min)
        .variadic().help("The least item."),
    f("max", ("list", &[ORDERED]), Any, statistics::max)
        .variadic().help("The greatest item."),
    f("sum", ("list", &[NUMBER]), Only(Number), statistics::sum)
        .variadic().help("The sum of the items."),
    f("product", ("list", &[NUMBER]), Only(Number), statistics::product)
        .variadic().help("The product of the items."),
    f("mean", ("list", &[NUMBER]), Only(Number), statistics::mean)
        .variadic().help("The arithmetic mean."),
    f("median", ("list", &[NUMBER]), Only(Number), statistics::median)
        .variadic().help("The middle value."),
    f("stddev", ("list", &[NUMBER]), Only(Number), statistics::stddev)
        .variadic().help("The standard deviation."),
    f("mode", ("list", &[NUMBER]), ListOf(Number), statistics::mode)
        .variadic().help("The most frequent items."),
    f("all", ("list", &[ANY]), Only(Boolean), logic::all)
        .variadic().help("Whether no item is false."),
    f("and", ("list", &[ANY]), Only(Boolean), logic::all)
        .variadic().help("The older name of `all`."),
    f("any", ("list", &[ANY]), Only(Boolean), logic::any)
        .variadic().help("Whether some item is true."),
    f("or", ("list", &[ANY]), Only(Boolean), logic::any)
        .variadic().help("The older name of `any`."),
    f("sublist", ("list, start, length?", &[LIST, NUMBER, NUMBER]), First, list::sublist)
        .help("The items from a position on, counting from 1."),
    f("append", ("list, items", &[LIST, ANY]), Only(List), list::append)
        .variadic().help("A copy with the items at its end."),
    f("concatenate", ("lists", &[ANY]), Only(List), list::concatenate)
        .variadic().help("The lists joined into one."),
    f("insert before", ("list, position, newItem", &[LIST, NUMBER, ANY]), Only(List), list::insert_before)
        .help("A copy with the item inserted."),
    f("remove", ("list, position", &[LIST, NUMBER]), First, list::remove)
        .help("A copy without the item at the position."),
    f("reverse", ("list", &[LIST]), First, list::reverse)
        .help("The items in reverse order."),
    f("index of", ("list, match", &[LIST, ANY]), ListOf(Number), list::index_of)
        .help("Every position of the value."),
    f("union", ("lists", &[ANY]), Only(List), list::union)
        .variadic().help("The items of all lists, each once."),
    f("distinct values", ("list", &[LIST]), First, list::distinct)
        .help("The items, each once."),
    f("duplicate values", ("list", &[LIST]), First, list::duplicates)
        .since(3).help("The items that occur more than once."),
    f("flatten", ("list", &[LIST]), Only(List), list::flatten)
        .help("The items of all nested lists, in one list."),
    f("sort", ("list, precedes", &[LIST, FUNCTION]), First, list::sort)
        .help("The items in the order of a function of two arguments."),
    f("string join", ("list, delimiter?", &[LIST, STRING_OR_NULL]), Only(String), string::join)
        .or(&[("list, delimiter, prefix, suffix", &[LIST, STRING_OR_NULL, STRING_OR_NULL, STRING_OR_NULL])])
        .help("The strings joined into one."),
    f("is empty", ("list", &[LIST]), Only(Boolean), list::is_empty)
        .since(6).cheap().help("Whether the list has no item."),
    f("partition", ("list, size", &[LIST, NUMBER]), ListOf(List), list::partition)
        .since(7).help("The list cut into lists of this size."),
    f("decimal", ("n, scale, mode?", &[NUMBER, NUMBER, STRING]), Only(Number), number::decimal)
        .help("Rounds to a number of decimals, ties to even."),
    f("floor", ("n, scale?", &[NUMBER, NUMBER]), Only(Number), |_, it| number::round(it, Rounding::Floor))
        .with_scale_misspelt().help("Rounds towards negative infinity."),
    f("ceiling", ("n, scale?", &[NUMBER, NUMBER]), Only(Number), |_, it| number::round(it, Rounding::Ceiling))
        .help("Rounds towards positive infinity."),
    f("round up", ("n, scale", &[NUMBER, NUMBER]), Only(Number), |_, it| number::round(it, Rounding::Up))
        .help("Rounds away from zero."),
    f("round down", ("n, scale", &[NUMBER, NUMBER]), Only(Number), |_, it| number::round(it, Rounding::Down))
        .help("Rounds towards zero."),
    f("round half up", ("n, scale", &[NUMBER, NUMBER]), Only(Number), |_, it| number::round(it, Rounding::HalfUp))
        .help("Rounds to the nearest, ties away from zero."),
    f("round half down", ("n, scale", &[NUMBER, NUMBER]), Only(Number), |_, it| number::round(it, Rounding::HalfDown))
        .with_scale_misspelt().help("Rounds to the nearest, ties towards zero."),
    f("abs", ("n", &[NUMBER.or(DURATION)]), First, number::abs)
        .or(&[("number", &[NUMBER.or(DURATION)])]).help("A number or duration without its sign."),
    f("modulo", ("dividend, divisor", &[NUMBER, NUMBER]), Only(Number), number::modulo)
        .help("The remainder of a division."),
    f("sqrt", ("number", &[NUMBER]), Only(Number), number::sqrt)
        .help("The square root."),
    f("log", ("number", &[NUMBER]), Only(Number), |_, it| number::as_double(it, f64::ln))
        .help("The natural logarithm."),
    f("exp", ("number", &[NUMBER]), Only(Number), |_, it| number::as_double(it, f64::exp))
        .help("Euler's number to this power."),
    f("odd", ("number", &[NUMBER]), Only(Boolean), |_, it| number::has_parity(it, 1))
        .help("Whether the number is odd."),
    f("even", ("number", &[NUMBER]), Only(Boolean), |_, it| number::has_parity(it, 0))
        .help("Whether the number is even."),
    f("random number", ("", &[]), Only(Number), number::random)
        .since(2).help("A random number between 0 and 1."),
    f("before", ("point1, point2", &[POINT_OR_RANGE, POINT_OR_RANGE]), Only(Boolean),
        |_, it| range::holds(it, range::before))
        .or(&[POINT_RANGE, RANGE_POINT, RANGES]).help("Whether a point or range lies wholly before another."),
    f("after", ("point1, point2", &[POINT_OR_RANGE, POINT_OR_RANGE]), Only(Boolean),
        |_, it| range::reversed(it, range::before))
        .or(&[POINT_RANGE, RANGE_POINT, RANGES]).help("Whether a point or range lies wholly after another."),
    f("meets", ("range1, range2", &[RANGE, RANGE]), Only(Boolean), |_, it| range::holds(it, range::meets))
        .help("Whether the first ends where the second starts."),
    f("met by", ("range1, range2", &[RANGE, RANGE]), Only(Boolean), |_, it| range::reversed(it, range::meets))
        .help("Whether the first starts where the second ends."),
    f("overlaps", ("range1, range2", &[RANGE, RANGE]), Only(Boolean), |_, it| range::holds(it, range::overlaps))
        .help("Whether the ranges share a point."),
    f("overlaps before", ("range1, range2", &[RANGE, RANGE]), Only(Boolean),
        |_, it| range::holds(it, range::overlaps_before))
        .help("Whether the first covers the start of the second."),
    f("overlaps after", ("range1, range2", &[RANGE, RANGE]), Only(Boolean),
        |_, it| range::reversed(it, range::overlaps_before))
        .help("Whether the first covers the end of the second."),
    f("finishes", ("point, range", &[POINT_OR_RANGE, RANGE]), Only(Boolean), |_, it| range::holds(it, range::finishes))
        .or(&[RANGES]).help("Whether a point or range is the end of the range."),
    f("finished by", ("range, point", &[RANGE, POINT_OR_RANGE]), Only(Boolean),
        |_, it| range::reversed(it, range::finishes))
        .or(&[RANGES]).help("Whether the range ends with a point or range."),
    f("includes", ("range, point", &[RANGE, POINT_OR_RANGE]), Only(Boolean),
        |_, it| range::reversed(it, range::during))
        .or(&[RANGES]).help("Whether the range holds a point or range."),
    f("during", ("point, range", &[POINT_OR_RANGE, RANGE]), Only(Boolean), |_, it| range::holds(it, range::during))
        .or(&[RANGES]).help("Whether a point or range lies in the range."),
    f("starts", ("point, range", &[POINT_OR_RANGE, RANGE]), Only(Boolean), |_, it| range::holds(it, range::starts))
        .or(&[RANGES]).help("Whether a point or range is the start of the range."),
    f("started by", ("range, point", &[RANGE, POINT_OR_RANGE]), Only(Boolean),
        |_, it| range::reversed(it, range::starts))
        .or(&[RANGES]).help("Whether the range starts with a point or range."),
    f("coincides", ("point1, point2", &[POINT_OR_RANGE, POINT_OR_RANGE]), Only(Boolean),
        |_, it| range::holds(it, range::coincides))
        .or(&[RANGES]).help("Whether two points or ranges are the same."),
    f("substring", ("string, start position, length?", &[STRING, NUMBER, NUMBER]), Only(String), string::substring)
        .help("The characters from a position on, counting from 1."),
    f("string length", ("string", &[STRING]), Only(Number), string::length)
        .help("The number of characters."),
    f("upper case", ("string", &[STRING]), Only(String), |_, it| Ok(it.string(0)?.to_uppercase().into()))
        .help("The string in capitals."),
    f("lower case", ("string", &[STRING]), Only(String), |_, it| Ok(it.string(0)?.to_lowercase().into()))
        .help("The string in small letters."),
    f("substring before", ("string, match", &[STRING, STRING]), Only(String), string::before)
        .help("What comes before the first match."),
    f("substring after", ("string, match", &[STRING, STRING]), Only(String), string::after)
        .help("What comes after the first match."),
    f("contains", ("string, match", &[STRING, STRING]), Only(Boolean),
        |_, it| Ok(it.string(0)?.contains(it.string(1)?).into()))
        .help("Whether the string has the match in it."),
    f("starts with", ("string, match", &[STRING, STRING]), Only(Boolean),
        |_, it| Ok(it.string(0)?.starts_with(it.string(1)?).into()))
        .help("Whether the string starts with the match."),
    f("ends with", ("string, match", &[STRING, STRING]), Only(Boolean),
        |_, it| Ok(it.string(0)?.ends_with(it.string(1)?).into()))
        .help("Whether the string ends with the match."),
    f("matches", ("input, pattern, flags?", &[STRING, STRING, STRING]), Only(Boolean), string::matches)
        .help("Whether a regular expression matches."),
    f("replace", ("input, pattern, replacement, flags?", &[STRING, STRING, STRING, STRING]), Only(String),
        string::replace)
        .help("Replaces each match of a regular expression."),
    f("split", ("string, delimiter", &[STRING, STRING]), ListOf(String), string::split)
        .help("The parts between the matches of a regular expression."),
    f("extract", ("input, pattern", &[STRING, STRING]), ListOf(String), string::extract)
        .help("Every match of a regular expression."),
    f("trim", ("string", &[STRING]), Only(String), string::trim)
        .since(6).help("The string without white space at its ends."),
    f("is blank", ("string", &[STRING]), Only(Boolean), string::is_blank)
        .since(8).help("Whether the string has only white space."),
    f("uuid", ("", &[]), Only(String), string::uuid)
        .since(6).help("A random UUID."),
    f("to base64", ("value", &[STRING]), Only(String), conversion::to_base64)
        .since(6).help("The string in Base64."),
    f("from base64", ("value", &[STRING]), Only(String), conversion::from_base64)
        .since(9).help("The string that Base64 text encodes."),
    f("now", ("", &[]), Only(DateTime), temporal::now)
        .help("The current date and time."),
    f("today", ("", &[]), Only(Date), temporal::today)
        .help("The current date."),
    f("day of year", ("date", &[DAY]), Only(Number), |_, it| Ok(i64::from(it.date(0)?.day_of_year()).into()))
        .help("The day's number within its year."),
    f("day of week", ("date", &[DAY]), Only(String), |_, it| Ok(it.date(0)?.strftime("%A").to_string().into()))
        .help("The weekday's English name."),
    f("month of year", ("date", &[DAY]), Only(String), |_, it| Ok(it.date(0)?.strftime("%B").to_string().into()))
        .help("The month's English name."),
    f("week of year", ("date", &[DAY]), Only(Number), |_, it| Ok(i64::from(it.date(0)?.iso_week_date().week()).into()))
        .help("The ISO week's number."),
    f("last day of month", ("date", &[DAY]), Only(Date), temporal::last_day_of_month)
        .since(2).help("The last day of the date's month."),
    f("cycle", ("duration", &[DURATION]), Only(String), temporal::cycle)
        .or(&[("repetitions, duration", &[NUMBER, DURATION])])
        .help("A timer's repeating interval; also `cycle(repetitions, duration)`."),
    f("put", ("context, key, value", &[CONTEXT, KEYS, ANY]), Only(Context), context::put)
        .help("The older name of `context put`."),
    f("put all", ("contexts", &[CONTEXT]), Only(Context), context::merge)
        .variadic().help("The older name of `context merge`."),
];
