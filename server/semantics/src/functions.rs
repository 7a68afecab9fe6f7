//! The functions that an engine adds to JUEL.

use std::ops::RangeInclusive;

#[derive(Debug)]
#[non_exhaustive]
pub struct Function {
    /// The prefixes that it may have, the usual one first. Most have none.
    pub prefixes: &'static [&'static str],
    /// Its name, then its other names.
    pub names: &'static [&'static str],
    /// With commas between. One that may be left out ends in `?`, and one that may be repeated in `…`.
    pub parameters: &'static str,
    pub summary: &'static str,
}

impl Function {
    pub(crate) const fn new(names: &'static [&'static str], parameters: &'static str, summary: &'static str) -> Self {
        Self { prefixes: &[], names, parameters, summary }
    }

    pub(crate) const fn under(self, prefixes: &'static [&'static str]) -> Self {
        Self { prefixes, ..self }
    }

    /// The usual way to write it, such as `var:get`.
    pub fn name(&self) -> String {
        self.prefixes.first().map_or(self.names[0].to_owned(), |prefix| format!("{prefix}:{}", self.names[0]))
    }

    pub fn signature(&self) -> String {
        format!("{}({})", self.name(), self.parameters)
    }

    /// How many arguments it takes.
    pub fn arity(&self) -> RangeInclusive<usize> {
        let all = self.parameters.split(", ").filter(|parameter| !parameter.is_empty());
        let needed = all.clone().filter(|parameter| !parameter.ends_with('?')).count();
        needed..=if self.parameters.ends_with('…') { usize::MAX } else { all.count() }
    }

    /// Whether its first argument is the name of a variable, bare or in quotes, which need not be set.
    pub fn takes_variable(&self) -> bool {
        self.parameters.starts_with("variable")
    }

    pub(crate) fn is_named(&self, written: &str) -> bool {
        match written.split_once(':') {
            Some((prefix, name)) => self.prefixes.contains(&prefix.trim()) && self.names.contains(&name.trim()),
            None => self.prefixes.is_empty() && self.names.contains(&written),
        }
    }
}
