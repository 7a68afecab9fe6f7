//! What is known of a decision's result before it is evaluated.
//!
//! Camunda 8 ignores the type of a column, and the modeler starts each as `string`. So there the cells decide, and a
//! declared type counts only under Camunda 7, which converts each value to it.

use std::cell::RefCell;

use bpmn_expr::{Surroundings, Tree, Type};
use bpmn_syntax::ElementId;
use itertools::Itertools;
use rustc_hash::FxHashMap;

use crate::{Cell, Content, Decision, Decisions, Input, Logic, Output, Provided, Role, Spelt, Table};

/// The `typeRef`s that Camunda 7 converts values to.
pub const CAMUNDA_7_TYPES: [&str; 6] = ["string", "boolean", "integer", "long", "double", "date"];

/// A type that rests on a longer chain of decisions, none of them worked out yet, is unknown.
const LONGEST_CHAIN: usize = 16;

#[derive(Debug, Clone, Default, PartialEq)]
#[non_exhaustive]
pub struct ResultType {
    /// The result as one value.
    pub value: Type,
    /// The columns of the result as Camunda 7 has it, a list of rows.
    pub columns: Vec<(String, Type)>,
}

/// Works types out on demand, and remembers them.
pub struct Typing<'d> {
    file: &'d Decisions,
    known: RefCell<FxHashMap<ElementId, ResultType>>,
    /// How many decisions are being worked out, each for the one before it.
    chain: std::cell::Cell<usize>,
}

impl Decisions {
    pub fn typing(&self) -> Typing<'_> {
        Typing { file: self, known: RefCell::default(), chain: 0.into() }
    }

    /// The type that a `typeRef` names.
    fn declared_type(&self, type_ref: Option<&str>) -> Type {
        match type_ref.and_then(|name| name.rsplit(':').next()).unwrap_or_default().to_ascii_lowercase().as_str() {
            "string" => Type::STRING,
            "boolean" => Type::Boolean,
            "number" | "integer" | "long" | "double" => Type::Number,
            "date" if self.is_camunda_7() => Type::DateTime,
            "date" => Type::Date,
            "time" => Type::Time,
            "datetime" | "date and time" => Type::DateTime,
            "daytimeduration" | "days and time duration" => Type::DaysTimeDuration,
            "yearmonthduration" | "years and months duration" => Type::YearsMonthsDuration,
            _ => Type::Unknown,
        }
    }

    /// The type that the engine converts a column's values to.
    pub fn enforced_type(&self, type_ref: Option<&str>) -> Type {
        let is_converted =
            |name: &&str| self.is_camunda_7() && CAMUNDA_7_TYPES.iter().any(|it| it.eq_ignore_ascii_case(name));
        self.declared_type(type_ref.filter(is_converted))
    }
}

impl<'d> Typing<'d> {
    pub fn result(&self, decision: &'d Decision) -> ResultType {
        if let Some(known) = self.known.borrow().get(&decision.element) {
            return known.clone();
        }
        if self.chain.get() == LONGEST_CHAIN {
            return ResultType::default();
        }
        // This ends the recursion for a decision that requires itself.
        self.known.borrow_mut().insert(decision.element, ResultType::default());
        self.chain.update(|length| length + 1);
        let result = self.infer(decision);
        self.chain.update(|length| length - 1);
        self.known.borrow_mut().insert(decision.element, result.clone());
        result
    }

    /// The type of a name that a required decision gives.
    pub fn provided(&self, provided: Provided<'d>) -> Type {
        let result = self.result(provided.by);
        let Some(table) = provided.by.table().filter(|_| matches!(provided.spelt, Spelt::Output(_))) else {
            return result.value;
        };
        let column = result.columns.into_iter().find(|(name, _)| name == provided.name).unwrap_or_default().1;
        if table.gives_a_list() { Type::list(column) } else { column }
    }

    /// Lends what the cells of `decision` can know. `outer` gives the type of a variable of the process, and `work`
    /// gets a function from a cell to its surroundings.
    pub fn within<T>(
        &self,
        decision: &'d Decision,
        outer: &dyn Fn(&str) -> Option<Type>,
        work: impl for<'s> FnOnce(&'s dyn Fn(&Cell) -> Surroundings<'s>) -> T,
    ) -> T {
        let provided: FxHashMap<_, _> = self.file.provided_to(decision).into_iter().map(|it| (it.name, it)).collect();
        let variable = |name: &str| provided.get(name).map(|&it| self.provided(it)).or_else(|| outer(name));
        let functions: Vec<_> = self.file.knowledge.iter().map(Decision::title).collect();
        let mut plain = Surroundings::new(&variable);
        plain.functions = &functions;
        let inputs = decision.table().into_iter().flat_map(|table| &table.inputs);
        let inputs: Vec<_> = inputs.map(|input| self.input(input, &plain)).collect();
        work(&|cell| {
            let mut surroundings = plain.clone();
            if let Role::Test(column) = cell.role {
                surroundings.input = inputs.get(column).cloned().unwrap_or_default();
            }
            surroundings
        })
    }

    fn input(&self, input: &Input, surroundings: &Surroundings<'_>) -> Type {
        let computed = input.expression.as_ref().map_or(Type::Unknown, |cell| type_of(cell, surroundings));
        narrowed(self.file.enforced_type(input.type_ref.as_deref()), computed)
    }

    fn infer(&self, decision: &'d Decision) -> ResultType {
        let type_ref = decision.type_ref();
        self.within(decision, &|_| None, |surroundings| match &decision.logic {
            Logic::Table(table) => self.table(table, surroundings),
            Logic::Literal(cell) => {
                // Both engines check the type of a decision's variable.
                let value = narrowed(self.file.declared_type(type_ref), type_of(cell, &surroundings(cell)));
                let name = decision.variable.as_ref().map(|variable| variable.name.clone()).unwrap_or_default();
                ResultType { columns: vec![(name, value.clone())], value }
            }
            Logic::Missing | Logic::Boxed { .. } => {
                ResultType { value: self.file.declared_type(type_ref), columns: Vec::new() }
            }
        })
    }

    fn table<'s>(&self, table: &Table, surroundings: &dyn Fn(&Cell) -> Surroundings<'s>) -> ResultType {
        let column = |(index, output): (usize, &Output)| {
            let cells = table.column(Role::Result(index)).chain(&output.default);
            let cells = cells
                .filter(|cell| self.file.evaluates(cell))
                .unique_by(|cell| (cell.text(), cell.tree().map(Tree::language)));
            let computed = cells.fold(Type::Null, |all, cell| all.join(&type_of(cell, &surroundings(cell))));
            let found = narrowed(self.file.enforced_type(output.type_ref.as_deref()), computed);
            (output.key().to_owned(), if table.aggregation().is_some() { Type::Number } else { found })
        };
        let columns: Vec<_> = table.outputs.iter().enumerate().map(column).collect();
        let row = match &columns[..] {
            [] => Type::Unknown,
            [(_, only)] => only.clone(),
            _ => Type::closed(columns.iter().map(|(name, of)| (&**name, of.clone()))),
        };
        // The defaults come as one row, even where rules give a list, and a single default comes as a bare value.
        let defaults = table.outputs.iter().flat_map(|it| &it.default).filter(|it| self.file.evaluates(it)).count();
        let value = match table.gives_a_list() {
            true if defaults == 0 => Type::list(row),
            false if defaults != 1 || columns.len() == 1 => row,
            _ => Type::Unknown,
        };
        ResultType { value, columns }
    }
}

fn type_of(cell: &Cell, surroundings: &Surroundings<'_>) -> Type {
    match &cell.content {
        Content::Empty => Type::Null,
        Content::Parsed(tree) if tree.error().is_none() => tree.typed(surroundings).result,
        _ => Type::Unknown,
    }
}

/// The declared type, or the computed one where that says more.
fn narrowed(declared: Type, computed: Type) -> Type {
    match computed {
        Type::Null => declared,
        _ if declared.kind().is_none_or(|kind| computed.kind() == Some(kind)) => computed,
        _ => declared,
    }
}
