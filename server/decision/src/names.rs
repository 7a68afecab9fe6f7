//! What a name in a cell means: the result of a required decision, or else a variable of the process.
//!
//! Camunda 8 knows a required decision by its variable's name, or else by its id. Camunda 7 knows each of its outputs by
//! name, and also those of the decisions that it requires in turn.

use std::ops::Range;

use bpmn_expr::{Binding, Language};
use bpmn_syntax::ElementId;

use crate::{Cell, Decision, Decisions, Logic, Role};

/// A name by which a decision's result is known to those that require it.
#[derive(Debug, Clone, Copy)]
#[non_exhaustive]
pub struct Provided<'d> {
    pub name: &'d str,
    pub by: &'d Decision,
    /// The element, and its attribute, that spell the name.
    pub spelt: (ElementId, &'static str),
}

/// One use of a name that the cell does not bind itself.
#[derive(Debug, Clone)]
#[non_exhaustive]
pub struct Read<'d> {
    pub name: &'d str,
    pub cell: &'d Cell,
    /// In the cell's tree.
    pub bytes: Range<usize>,
    /// None for a variable of the process.
    pub source: Option<Provided<'d>>,
    /// False if it may as well be a field in a filter, a bean, or a name that a boxed expression binds.
    pub is_sure: bool,
}

impl Decisions {
    /// The names under which `decision` gives its result to others.
    pub fn names_of<'d>(&self, decision: &'d Decision) -> Vec<Provided<'d>> {
        let named = |name, element, attribute| Provided { name, by: decision, spelt: (element, attribute) };
        match (&decision.logic, &decision.variable) {
            (Logic::Table(table), _) if self.is_camunda_7() => {
                table.outputs.iter().filter_map(|it| Some(named(it.name.as_deref()?, it.element, "name"))).collect()
            }
            (_, Some(variable)) => vec![named(&variable.name, variable.element, "name")],
            _ if self.is_camunda_7() => Vec::new(),
            _ => vec![named(&decision.id, decision.element, "id")],
        }
    }

    /// The results that the cells of `decision` can read. Of two with one name, the later counts.
    pub fn provided_to<'d>(&'d self, decision: &'d Decision) -> Vec<Provided<'d>> {
        let required = if self.is_camunda_7() { self.in_order(decision) } else { self.required_by(decision).collect() };
        required.into_iter().filter(|it| it.element != decision.element).flat_map(|it| self.names_of(it)).collect()
    }

    /// What the cells of `decision` read, in the order of the text.
    pub fn reads<'d>(&'d self, decision: &'d Decision) -> Vec<Read<'d>> {
        let provided: rustc_hash::FxHashMap<_, _> =
            self.provided_to(decision).into_iter().map(|provided| (provided.name, provided)).collect();
        let mut reads = Vec::new();
        for cell in decision.cells().filter(|cell| self.evaluates(cell)) {
            let Some(tree) = cell.tree() else { continue };
            let names = tree.names();
            for read in names.free_reads().filter(|read| Some(read.variable().name) != decision.input_variable(cell)) {
                let (name, bytes) = (&tree.text()[read.variable().range.clone()], read.variable().range.clone());
                let may_be_bean = tree.language() == Language::Juel
                    && names.calls.iter().any(|it| it.call.receiver == Some(read.node));
                let is_sure = read.binding == Binding::Free && cell.role != Role::Boxed && !may_be_bean;
                reads.push(Read { name, cell, bytes, source: provided.get(name).copied(), is_sure });
            }
        }
        reads
    }

    /// The reads of the process's variables, by `decision` and all that it requires.
    pub fn inputs<'d>(&'d self, decision: &'d Decision) -> Vec<Read<'d>> {
        self.in_order(decision).into_iter().flat_map(|it| self.reads(it)).filter(|it| it.source.is_none()).collect()
    }

    /// Whether the engine ever works the cell out.
    pub fn evaluates(&self, cell: &Cell) -> bool {
        cell.role != Role::Values && !(self.is_camunda_7() && matches!(cell.role, Role::Default(_)))
    }
}

impl Decision {
    /// The name by which `cell`, if it is a test, can read its input.
    pub fn input_variable(&self, cell: &Cell) -> Option<&str> {
        let Role::Test(column) = cell.role else { return None };
        Some(&self.table()?.inputs.get(column)?.variable)
    }
}
