//! Cron in Quartz's dialect, which Flowable uses.

use crate::Error;

const WEEKDAYS: &str = "SUN MON TUE WED THU FRI SAT";
const MONTHS: &str = "JAN FEB MAR APR MAY JUN JUL AUG SEP OCT NOV DEC";

/// The first and last value of each field in Spring's dialect, and the names of its values.
const FIELDS: [(usize, usize, &str); 6] =
    [(0, 59, ""), (0, 59, ""), (0, 23, ""), (1, 31, ""), (1, 12, MONTHS), (0, 6, WEEKDAYS)];

/// The same schedule in Spring's dialect, which [`super::parse`] reads.
///
/// Quartz counts the weekdays from Sunday as 1, wants `?` for either the day or the weekday, lets a range run past the
/// end of its field, and takes a seventh field for the year, which is left out. So `0 0 22-1 ? * 2 2030` is
/// `0 0 22-23,0-1 ? * 1`.
pub fn from_quartz(text: &str) -> Result<String, Error> {
    let fields: Vec<_> = text.split_ascii_whitespace().collect();
    let start = |field: &str| field.as_ptr().addr() - text.as_ptr().addr();
    let [second, minute, hour, day, month, weekday, ..] = fields[..] else {
        let message = "The engine has no macros: write cron such as `0 0 9 ? * MON-FRI`";
        return if text.starts_with('@') { Err(Error::new(0..text.len(), message)) } else { Ok(text.to_owned()) };
    };
    let end = start(weekday) + weekday.len();
    if (day == "?") == (weekday == "?") {
        return Err(Error::new(start(day)..end, "Write `?` for either the day of the month or the weekday"));
    }
    let weekday = counted_from_zero(weekday)
        .ok_or_else(|| Error::new(start(weekday)..end, "The weekdays count from 1 for Sunday to 7"))?;
    let in_spring = |(field, values): (&str, _)| {
        field.to_ascii_uppercase().split(',').map(|it| split_range(it, values)).collect::<Vec<_>>().join(",")
    };
    Ok([second, minute, hour, day, month, &weekday]
        .into_iter()
        .zip(FIELDS)
        .map(in_spring)
        .collect::<Vec<_>>()
        .join(" "))
}

fn counted_from_zero(weekday: &str) -> Option<String> {
    let mut is_count = false;
    let shifted = |character| {
        is_count = matches!(character, '#' | '/') || (is_count && character != ',');
        match character {
            '1'..='7' if !is_count => Some(char::from(character as u8 - 1)),
            '0' | '8' | '9' if !is_count => None,
            'L' if weekday == "L" => Some('6'),
            _ => Some(character),
        }
    };
    weekday.chars().map(shifted).collect()
}

/// A range that runs past the end of its field, as two.
fn split_range(term: &str, (first, last, names): (usize, usize, &str)) -> String {
    let value =
        |word: &str| word.parse().ok().or_else(|| Some(first + names.split_whitespace().position(|it| it == word)?));
    match term.split_once('-').and_then(|(from, to)| value(from).zip(value(to))) {
        Some((from, to)) if to < from && from <= last => format!("{from}-{last},{first}-{to}"),
        _ => term.to_owned(),
    }
}

#[test]
fn weekdays_count_from_sunday_ranges_wrap_and_the_year_is_left_out() {
    assert_eq!(from_quartz("0 0 9 ? * 2-6,7#3 2030").as_deref(), Ok("0 0 9 ? * 1-5,6#3"));
    assert_eq!(from_quartz("0 0 22-1 ? * fri-mon").as_deref(), Ok("0 0 22-23,0-1 ? * 5-6,0-1"));
    assert_eq!(from_quartz("0 0 9 * * MON").unwrap_err().range, 6..13);
    assert!(from_quartz("0 0 9 ? * 0").is_err());
}
