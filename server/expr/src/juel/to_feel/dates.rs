//! Translates `now()`, and Joda's sums such as `dateTime().plusDays(2).toDate()`.
//!
//! They are translated only as a whole expression. Camunda 8 keeps the dates of variables as strings, so a comparison
//! with one would give null.

use super::{Precedence, Translated, Translator};
use crate::tree::NodeId;
use crate::value::Kind;

impl Translator<'_> {
    /// The FEEL of a node that gives a date, if it is one.
    pub(super) fn moment(&self, id: NodeId) -> Translated<Option<String>> {
        let mut id = match self.method(id) {
            Some((None, "now", [])) => return Ok(Some("now()".into())),
            Some((Some(sum), "toDate", [])) => sum,
            _ => return Ok(None),
        };
        let mut steps = Vec::new();
        while let Some((Some(of), name, [amount])) = self.method(id) {
            steps.push((name, amount.value));
            id = of;
        }
        if !matches!(self.method(id), Some((None, "dateTime", []))) {
            return Ok(None);
        }
        let steps = steps.into_iter().rev().map(|(name, amount)| self.step(name, amount));
        Ok(steps.collect::<Translated<Option<String>>>()?.map(|steps| format!("now(){steps}")))
    }

    fn step(&self, method: &str, amount: NodeId) -> Translated<Option<String>> {
        let signed = |(verb, sign)| Some((sign, method.strip_prefix(verb)?));
        let Some((sign, unit)) = [("plus", '+'), ("minus", '-')].into_iter().find_map(signed) else { return Ok(None) };
        let (opener, factor, letter) = match unit {
            "Years" => ("P", 1, 'Y'),
            "Months" => ("P", 1, 'M'),
            "Weeks" => ("P", 7, 'D'),
            "Days" => ("P", 1, 'D'),
            "Hours" => ("PT", 1, 'H'),
            "Minutes" => ("PT", 1, 'M'),
            "Seconds" => ("PT", 1, 'S'),
            _ => return Ok(None),
        };
        // Joda keeps the time of day, and FEEL adds 24 hours.
        if letter == 'D' {
            self.assumed.borrow_mut().insert("the engine's time zone".into(), "one without daylight saving".into());
        }
        let duration = |count: u64| format!(" {sign} duration(\"{opener}{}{letter}\")", count * factor);
        Ok(Some(match self.whole_number(amount) {
            Some(count) => duration(count.into()),
            None => format!("{} * {}", duration(1), self.operand(Kind::Number, Precedence::Negation, amount)?),
        }))
    }
}
