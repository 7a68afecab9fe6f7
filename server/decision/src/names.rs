//! What a name in a cell means: the result of a required decision, or else a variable of the process.
//!
//! Camunda 8 knows a required decision by its variable's name, or else by its id. Camunda 7 knows each of its outputs by
//! name, and also those of the decisions that it requires in turn.

use std::ops::Range;

use bpmn_expr::tree::Expr;
use bpmn_expr::{Binding, Language, Name, Tree};
use bpmn_syntax::ElementId;
use rustc_hash::FxHashMap;

use crate::{Cell, Decision, Decisions, Dialect, Logic, Role};

/// A name by which a decision's result is known to those that require it.
#[derive(Debug, Clone, Copy)]
#[non_exhaustive]
pub struct Provided<'d> {
    pub name: &'d str,
    pub by: &'d Decision,
    pub spelt: Spelt,
}

/// Where the name of a result is written.
#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub enum Spelt {
    Id,
    Variable(ElementId),
    Output(ElementId),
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
    pub(crate) fn names_of<'d>(&self, decision: &'d Decision) -> Vec<Provided<'d>> {
        names_under(self.dialect.unwrap_or(Dialect::Camunda8), decision)
    }

    /// The results that the cells of `decision` can read. Of two with one name, the later counts. In a file for no
    /// engine, the names of both count.
    pub fn provided_to<'d>(&'d self, decision: &'d Decision) -> Vec<Provided<'d>> {
        let mut provided = Vec::new();
        if self.dialect != Some(Dialect::Camunda8) && !decision.required_decisions.is_empty() {
            let required = self.required_nearby(decision).into_iter().filter(|it| it.element != decision.element);
            provided.extend(required.flat_map(|it| names_under(Dialect::Camunda7, it)));
        }
        if !self.is_camunda_7() {
            provided.extend(self.required_by(decision).flat_map(|it| names_under(Dialect::Camunda8, it)));
        }
        provided
    }

    /// What the cells of `decision` read, in the order of the text.
    pub fn reads<'d>(&'d self, decision: &'d Decision) -> Vec<Read<'d>> {
        let provided: FxHashMap<_, _> =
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
        self.required_nearby(decision)
            .into_iter()
            .flat_map(|it| self.reads(it))
            .filter(|it| it.source.is_none())
            .collect()
    }

    /// Whether the engine ever works the cell out.
    pub fn evaluates(&self, cell: &Cell) -> bool {
        cell.role != Role::Values && !(self.is_camunda_7() && matches!(cell.role, Role::Default(_)))
    }
}

/// The variable and the field of each `risk.level` or `risks[1].level`: the ways to read an output of a result.
pub fn fields_read(tree: &Tree) -> Vec<(&str, Name<'_>)> {
    let names = tree.names();
    let direct = names.free_reads().filter_map(|read| Some((read.variable().name, read.path.get(1)?.clone())));
    let of_item = |node| {
        let Expr::Field { of, name } = tree[node] else { return None };
        let Expr::Index { of: list, .. } = tree[of] else { return None };
        let read = names.free_reads().find(|read| read.node == list && read.path.len() == 1)?;
        Some((read.variable().name, tree.name(name)))
    };
    direct.chain(tree.descendants(tree.root()).filter_map(of_item)).collect()
}

fn names_under(dialect: Dialect, decision: &Decision) -> Vec<Provided<'_>> {
    let named = |name, spelt| Provided { name, by: decision, spelt };
    match (&decision.logic, &decision.variable, dialect) {
        (Logic::Table(table), _, Dialect::Camunda7) => {
            table.outputs.iter().filter_map(|it| Some(named(it.name.as_deref()?, Spelt::Output(it.element)))).collect()
        }
        (_, Some(variable), _) => vec![named(&variable.name, Spelt::Variable(variable.element))],
        (.., Dialect::Camunda7) => Vec::new(),
        (.., Dialect::Camunda8) => vec![named(&decision.id, Spelt::Id)],
    }
}

impl Decision {
    /// The name by which `cell`, if it is a test, can read its input.
    pub fn input_variable(&self, cell: &Cell) -> Option<&str> {
        let Role::Test(column) = cell.role else { return None };
        Some(&self.table()?.inputs.get(column)?.variable)
    }
}
