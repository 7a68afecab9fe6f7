//! A place in a timer's text.

use std::ops::RangeInclusive;

use crate::Error;
use crate::chars::{digits, rest};
use crate::error::quoted;

pub(super) struct Cursor<'t> {
    text: &'t str,
    pub(super) at: usize,
}

impl<'t> Cursor<'t> {
    pub(super) fn new(text: &'t str) -> Self {
        Self { text, at: 0 }
    }

    pub(super) fn rest(&self) -> &'t str {
        rest(self.text, self.at)
    }

    /// What was read since `start`.
    pub(super) fn read(&self, start: usize) -> &'t str {
        self.text.get(start..self.at).unwrap_or_default()
    }

    pub(super) fn eat(&mut self, text: &str) -> bool {
        self.eat_cased(text, false)
    }

    pub(super) fn eat_cased(&mut self, text: &str, any_case: bool) -> bool {
        let ahead = self.rest().get(..text.len()).unwrap_or_default();
        let fits = ahead == text || (any_case && ahead.eq_ignore_ascii_case(text));
        self.at += if fits { text.len() } else { 0 };
        fits
    }

    pub(super) fn digits(&mut self) -> &'t str {
        let start = self.at;
        self.at = digits(self.text, start);
        self.read(start)
    }

    pub(super) fn signed_digits(&mut self) -> &'t str {
        let start = self.at;
        let _ = self.eat("-") || self.eat("+");
        self.digits();
        self.read(start)
    }

    /// A number of so many digits within `values`.
    pub(super) fn number(
        &mut self,
        what: &str,
        width: RangeInclusive<usize>,
        values: RangeInclusive<u32>,
    ) -> Result<u32, Error> {
        let start = self.at;
        let digits = self.digits();
        match digits.parse() {
            Ok(number) if !values.contains(&number) => {
                Err(self.since(start, format!("The {what} must be from {} to {}", values.start(), values.end())))
            }
            Ok(number) if width.contains(&digits.len()) => Ok(number),
            Ok(_) => Err(self.since(start, format!("Write the {what} with {} digits", width.end()))),
            Err(_) => Err(self.here(format!("Expected the {what}, as a number"))),
        }
    }

    pub(super) fn finish(&self) -> Result<(), Error> {
        match self.rest() {
            "" => Ok(()),
            rest => Err(self.here(format!("Unexpected {}: remove it", quoted(rest)))),
        }
    }

    /// An error on what is left, or on everything if nothing is.
    pub(super) fn here(&self, message: impl Into<String>) -> Error {
        Error::new(if self.rest().is_empty() { 0 } else { self.at }..self.text.len(), message)
    }

    pub(super) fn since(&self, start: usize, message: impl Into<String>) -> Error {
        Error::new(start..self.at, message)
    }
}
