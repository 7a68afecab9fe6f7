//! The type of a variable, joined from all that the model writes to it.

use std::cell::{Cell, RefCell};

use bpmn_expr::{Surroundings, Type, Typed};
use bpmn_model::Element;
use rustc_hash::FxHashMap;

use super::{Place, Source, Variable, Write};
use crate::{CAMUNDA_8, Expression, Semantics, Site};

/// A type that rests on a longer chain of variables, none of them worked out yet, is unknown.
const LONGEST_CHAIN: usize = 16;

#[derive(Default)]
pub(crate) struct Types<'m> {
    /// By a variable's scope and name.
    known: RefCell<FxHashMap<(Element<'m>, &'m str), Type>>,
    chain: Cell<usize>,
}

impl<'m> Semantics<'m> {
    pub fn type_of(&self, variable: &Variable<'m>) -> Type {
        let (Types { known, chain }, key) = (&self.types, (variable.scope, variable.name));
        if let Some(found) = known.borrow().get(&key) {
            return found.clone();
        }
        // In `total = number(total)`, the value that is read came from elsewhere, and has another type.
        let is_converted = |write: &Write<'m>| {
            variable
                .reads
                .iter()
                .any(|read| (read.place.holder, read.place.phase) == (write.place.holder, write.place.phase))
        };
        if chain.get() == LONGEST_CHAIN || variable.writes.iter().any(is_converted) {
            return Type::Unknown;
        }
        known.borrow_mut().insert(key, Type::Unknown);
        chain.update(|length| length + 1);
        let (whole, parts): (Vec<_>, Vec<_>) = variable.writes.iter().partition(|write| write.fields.is_empty());
        let joined = whole.into_iter().fold(Type::Null, |all, write| all.join(&self.type_written(write)));
        let with_part = |all: Type, write: &Write<'m>| {
            let path: Vec<_> = write.fields.split('.').collect();
            let before = path
                .iter()
                .try_fold(&all, |outer, name| if let Type::Context(fields) = outer { fields.get(name) } else { None });
            all.with_field(&path, before.unwrap_or(&Type::Null).join(&self.type_written(write)))
        };
        let found =
            Some(parts.into_iter().fold(joined, with_part)).filter(|found| *found != Type::Null).unwrap_or_default();
        chain.update(|length| length - 1);
        known.borrow_mut().insert(key, found.clone());
        found
    }

    /// The type of what `name` means at `place`; none if nothing in the model sets it.
    pub fn type_at(&self, name: &str, place: Place<'m>) -> Option<Type> {
        let variable = self.variables().find(name, place).filter(|variable| !variable.writes.is_empty())?;
        let may_be_a_namesake = place.sees_own_worker() && variable.scope.owner() != place.node;
        Some(if may_be_a_namesake { Type::Unknown } else { self.type_of(variable) })
    }

    /// Lends what an expression can know at `place`. Without a place, it knows no variable.
    pub fn surroundings_at<T>(&self, place: Option<Place<'m>>, work: impl FnOnce(&Surroundings<'_>) -> T) -> T {
        let variable = |name: &str| self.type_at(name, place?);
        let mut surroundings = Surroundings::new(&variable);
        surroundings.version =
            self.profile().version.filter(|_| self.profile().is(&CAMUNDA_8)).map(|it| (it.major, it.minor));
        work(&surroundings)
    }

    pub fn typed(&self, expression: &Expression<'m>, place: Option<Place<'m>>) -> Typed {
        self.surroundings_at(place, |surroundings| expression.tree.typed(surroundings))
    }

    fn type_written(&self, write: &Write<'m>) -> Type {
        let copied = || {
            let mut all = self.variables().all().iter();
            let source = all.find(|variable| variable.reads.iter().any(|read| read.place.holder == write.place.holder));
            source.map_or(Type::Unknown, |source| self.type_of(source))
        };
        match &write.source {
            Source::Unknown => Type::Unknown,
            Source::Site(site) => self.type_computed(*site, write.place),
            Source::ItemOf(site) => self.type_computed(*site, write.place).item(),
            Source::ListOf(site) => Type::list(self.type_computed(*site, write.place)),
            Source::Copy => copied(),
            Source::ItemOfCopy => copied().item(),
            Source::Example(example) => Type::of(example),
            Source::Typed(r#type) => r#type.clone(),
        }
    }

    /// A choice between texts names them all. A single text is often a first value, which a worker replaces.
    fn type_computed(&self, site: Site<'m>, place: Place<'m>) -> Type {
        let Some(expression) = Expression::all_of(site).next() else { return Type::STRING };
        match self.typed(&expression, Some(place)).result.as_stored() {
            _ if expression.tree.error().is_some() => Type::Unknown,
            Type::String(Some(texts)) if texts.len() > 1 => Type::String(Some(texts)),
            other => other.without_texts(),
        }
    }
}
