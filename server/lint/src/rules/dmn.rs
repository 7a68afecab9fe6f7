//! The rules for DMN files.

/// A decision table around these columns and rules, for examples.
macro_rules! table {
    ($attributes:literal, $($line:expr),+) => {
        concat!("<decisionTable", $attributes, ">\n", $("  ", $line, "\n",)+ "</decisionTable>")
    };
}

/// The columns of a table from `amount` to `fee`, and with arguments one of its rules.
macro_rules! fee {
    () => {
        "<input id=\"Amount\"><inputExpression><text>amount</text></inputExpression></input>\n  \
         <output id=\"Fee\" name=\"fee\"/>"
    };
    ($test:literal => $result:literal) => {
        concat!(
            "<rule><inputEntry><text>",
            $test,
            "</text></inputEntry><outputEntry><text>",
            $result,
            "</text></outputEntry></rule>"
        )
    };
}

mod cells;
mod coverage;
mod decisions;
mod ids;
mod migration;
mod root;
mod schema;
mod tables;
mod types;
mod values;

#[cfg(test)]
mod tests;

use bpmn_decision::{Decision, Dialect, Table};
use bpmn_edit::xml::{Name, NewElement};
use bpmn_model::Element;

use crate::Level;
use crate::context::Context;
use crate::rule::Check;

#[rustfmt::skip]
pub(super) static CHECKS: &[&Check] = &[
    &root::CHECK, &schema::CHECK, &ids::CHECK, &decisions::CHECK, &tables::CHECK, &cells::CHECK, &types::CHECK, &values::CHECK,
    &coverage::CHECK, &migration::CHECK,
];

/// A slip is looked for among so many names or texts.
const MOST_COMPARED: usize = 200;

impl<'m> Context<'m> {
    /// In broken XML, what seems to be missing may only be half typed.
    fn whole_decisions(&self) -> &'m [Decision] {
        if self.model.document().errors().is_empty() { &self.semantics.decisions().decisions } else { &[] }
    }

    fn whole_tables(&self) -> impl Iterator<Item = (&'m Decision, &'m Table)> + use<'m> {
        self.whole_decisions().iter().filter_map(|decision| Some((decision, decision.table()?)))
    }

    fn is_for(&self, dialect: Dialect) -> bool {
        self.profile.dialect() == Some(dialect)
    }

    /// `Refused` in a file for this engine, and a warning in any other.
    fn refused_by(&self, dialect: Dialect) -> Level {
        if self.is_for(dialect) { Level::Refused } else { Level::Warning }
    }
}

/// As it begins a sentence: `Decision "Fee"`.
fn titled(cx: &Context<'_>, decision: &Decision) -> String {
    format!("Decision {}", cx.model.element(decision.element).mention())
}

/// A new element in the namespace of `beside`.
fn new_element(beside: Element<'_>, tag: &str) -> NewElement {
    NewElement::new(Name::beside(beside, tag))
}
