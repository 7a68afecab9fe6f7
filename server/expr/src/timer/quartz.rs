//! Cron in Quartz's dialect, which Flowable uses.

use crate::Error;

/// The same schedule in Spring's dialect, which [`super::parse`] reads, with each field in its place.
///
/// Quartz counts the weekdays from Sunday as 1, wants `?` for either the day or the weekday, and takes a seventh field
/// for the year, which is left out: `0 0 9 ? * 2 2030` is `0 0 9 ? * 1`.
pub fn from_quartz(text: &str) -> Result<String, Error> {
    let fields: Vec<_> = text.split_ascii_whitespace().collect();
    let start = |field: &str| field.as_ptr().addr() - text.as_ptr().addr();
    let [_, _, _, day, _, weekday, ..] = fields[..] else {
        let message = "Flowable has no macros: write cron such as `0 0 9 ? * MON-FRI`";
        return if text.starts_with('@') { Err(Error::new(0..text.len(), message)) } else { Ok(text.to_owned()) };
    };
    let end = start(weekday) + weekday.len();
    if (day == "?") == (weekday == "?") {
        return Err(Error::new(start(day)..end, "Flowable wants `?` for either the day of the month or the weekday"));
    }
    let mut spring = text[..start(weekday)].to_ascii_uppercase();
    let mut is_count = false;
    for character in weekday.chars() {
        is_count = matches!(character, '#' | '/') || (is_count && character != ',');
        spring.push(match character {
            '1'..='7' if !is_count => char::from(character as u8 - 1),
            '0' | '8' | '9' if !is_count => {
                return Err(Error::new(start(weekday)..end, "Flowable counts the weekdays from 1 for Sunday to 7"));
            }
            'L' if weekday == "L" => '6',
            _ => character.to_ascii_uppercase(),
        });
    }
    Ok(spring)
}

#[test]
fn weekdays_count_from_sunday_and_the_year_is_left_out() {
    assert_eq!(from_quartz("0 0 9 ? * 2-6,7#3 2030").as_deref(), Ok("0 0 9 ? * 1-5,6#3"));
    assert_eq!(from_quartz("0 0 9 * * MON").unwrap_err().range, 6..13);
    assert!(from_quartz("0 0 9 ? * 0").is_err());
}
