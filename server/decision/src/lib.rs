//! DMN 1.1 to 1.5, as Camunda 7 and Camunda 8 read it.
//!
//! [`Decisions::parse`] takes any text and tolerates whatever is missing. The result owns its data, and names the XML
//! behind each part by [`ElementId`], which gives ranges in the [`bpmn_syntax::Document`] that it was read from.
//! [`Decisions::evaluate`] gives the values that the engine would.

mod cell;
mod coverage;
mod dialect;
mod evaluate;
mod names;
mod read;
mod sample;
pub mod schema;
mod table;
mod types;

#[cfg(test)]
mod tests;

use bpmn_syntax::ElementId;
use rustc_hash::{FxHashMap, FxHashSet};

pub use cell::{Cell, Content, Role};
pub use coverage::Coverage;
pub use dialect::{CAMUNDA_NAMESPACE, Dialect, NAMESPACES, is_dmn, is_feel};
pub use evaluate::{Column, Failure, MatchedRule, Outcome};
pub use names::{Provided, Read, Spelt, fields_read};
pub use sample::{sample, sample_table};
pub use table::{Aggregator, HitPolicy, Input, Output, Rule, Table};
pub use types::{CAMUNDA_7_TYPES, ResultType, Typing};

/// What one DMN file holds.
#[derive(Debug, Default)]
#[non_exhaustive]
pub struct Decisions {
    /// None if neither the file nor the caller names an engine. It is then evaluated as Camunda 8 would.
    pub dialect: Option<Dialect>,
    /// In the order of the text.
    pub decisions: Vec<Decision>,
    /// The business knowledge models. Their logic is always [`Logic::Boxed`].
    pub knowledge: Vec<Decision>,
    by_id: FxHashMap<String, usize>,
    /// Why the text is no DMN file that an engine could open.
    fault: Option<String>,
}

#[derive(Debug)]
#[non_exhaustive]
pub struct Decision {
    pub element: ElementId,
    /// Empty if it has none.
    pub id: String,
    pub name: Option<String>,
    pub variable: Option<Variable>,
    pub required_decisions: Vec<Requirement>,
    pub required_knowledge: Vec<Requirement>,
    pub logic: Logic,
}

/// The name and type that a decision declares for its result.
#[derive(Debug)]
#[non_exhaustive]
pub struct Variable {
    pub element: ElementId,
    pub name: String,
    pub type_ref: Option<String>,
}

#[derive(Debug)]
#[non_exhaustive]
pub struct Requirement {
    /// The element with the `href`.
    pub element: ElementId,
    /// What follows the `#`.
    pub id: String,
    /// Whether a namespace stands before the `#`.
    pub is_imported: bool,
}

#[derive(Debug)]
pub enum Logic {
    Missing,
    Table(Table),
    Literal(Cell),
    /// A context, invocation, list or the like. Its cells are read, but not what they mean together.
    Boxed {
        element: ElementId,
        tag: String,
        cells: Vec<Cell>,
    },
}

impl Decisions {
    pub fn ids(&self) -> impl Iterator<Item = &str> {
        self.decisions.iter().map(|decision| &*decision.id).filter(|id| !id.is_empty())
    }

    /// The decisions, and then the business knowledge models.
    pub fn with_knowledge(&self) -> impl Iterator<Item = &Decision> {
        self.decisions.iter().chain(&self.knowledge)
    }

    /// The first decision with this id.
    pub fn get(&self, id: &str) -> Option<&Decision> {
        self.by_id.get(id).map(|&index| &self.decisions[index])
    }

    /// The decisions that no other requires. A file is usually run for its only such decision.
    pub fn roots(&self) -> impl Iterator<Item = &Decision> {
        let required = self.decisions.iter().flat_map(|decision| &decision.required_decisions);
        let required: FxHashSet<_> = required.map(|requirement| &*requirement.id).collect();
        self.decisions.iter().filter(move |decision| !required.contains(&*decision.id))
    }

    /// Why the text is no DMN file that an engine could open: it is not well-formed, or has another root.
    pub fn fault(&self) -> Option<&str> {
        self.fault.as_deref()
    }

    /// The decisions of this file that `decision` requires directly.
    pub fn required_by<'d>(&'d self, decision: &'d Decision) -> impl Iterator<Item = &'d Decision> {
        decision.required_decisions.iter().filter_map(|requirement| self.get(&requirement.id))
    }

    /// All that `decision` requires, each once and after what it requires itself, and last the decision. A circle is
    /// cut where it closes.
    pub fn in_order<'d>(&'d self, decision: &'d Decision) -> Vec<&'d Decision> {
        self.in_order_up_to(decision, usize::MAX)
    }

    /// [`Self::in_order`], cut off at a number that no real file reaches. It is for what is asked of every decision of
    /// a file at every keystroke.
    pub fn required_nearby<'d>(&'d self, decision: &'d Decision) -> Vec<&'d Decision> {
        self.in_order_up_to(decision, 100)
    }

    fn in_order_up_to<'d>(&'d self, decision: &'d Decision, most: usize) -> Vec<&'d Decision> {
        let (mut order, mut seen) = (Vec::new(), FxHashSet::from_iter([decision.element]));
        let mut path = vec![(decision, self.required_by(decision))];
        while let Some((current, required)) = path.last_mut() {
            match required.find(|next| seen.len() < most && seen.insert(next.element)) {
                Some(next) => path.push((next, self.required_by(next))),
                None => {
                    order.push(*current);
                    path.pop();
                }
            }
        }
        order
    }

    pub(crate) fn is_camunda_7(&self) -> bool {
        self.dialect == Some(Dialect::Camunda7)
    }
}

impl Decision {
    /// Its name, else its id.
    pub fn title(&self) -> &str {
        self.name.as_deref().unwrap_or(&self.id)
    }

    /// The name by which Camunda 8 gives its result to other decisions: that of its variable, else its id.
    pub fn result_name(&self) -> &str {
        self.variable.as_ref().map_or(&self.id, |variable| &variable.name)
    }

    pub(crate) fn type_ref(&self) -> Option<&str> {
        self.variable.as_ref()?.type_ref.as_deref()
    }

    pub fn table(&self) -> Option<&Table> {
        if let Logic::Table(table) = &self.logic { Some(table) } else { None }
    }

    /// Every cell, in the order of the text.
    pub fn cells(&self) -> impl Iterator<Item = &Cell> {
        let plain = match &self.logic {
            Logic::Literal(cell) => std::slice::from_ref(cell),
            Logic::Boxed { cells, .. } => cells,
            Logic::Missing | Logic::Table(_) => &[],
        };
        plain.iter().chain(self.table().into_iter().flat_map(Table::cells))
    }
}
