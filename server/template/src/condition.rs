//! When a property, or one of its choices, is in use.

use std::cell::Cell;
use std::fmt;

use bpmn_model::{Element, marks};
use itertools::Itertools;

use crate::{Input, Property, Scalar, Stored, Template};

/// Tests of other properties, all of which must hold.
#[derive(Debug)]
pub struct Condition(pub(crate) Vec<Clause>);

#[derive(Debug)]
pub(crate) struct Clause {
    pub(crate) id: String,
    /// The index of the first property with that id.
    pub(crate) property: Option<usize>,
    pub(crate) test: Test,
}

#[derive(Debug)]
pub(crate) enum Test {
    OneOf(Vec<Scalar>),
    IsActive(bool),
    IsEmpty(bool),
}

/// Judges conditions on one set of values.
pub(crate) struct Conditions<'a> {
    template: &'a Template,
    element: Element<'a>,
    /// By the index of the property.
    values: &'a [Stored],
    known: Vec<Cell<Option<bool>>>,
}

impl<'a> Conditions<'a> {
    pub(crate) fn new(template: &'a Template, element: Element<'a>, values: &'a [Stored]) -> Self {
        Self { template, element, values, known: vec![Cell::new(None); values.len()] }
    }

    /// Whether each property is in use.
    pub(crate) fn active(&self) -> Vec<bool> {
        (0..self.values.len()).map(|index| self.is_active(index)).collect()
    }

    fn is_active(&self, index: usize) -> bool {
        let (property, known) = (&self.template.properties[index], &self.known[index]);
        if known.get().is_none() {
            // This ends the recursion for a property that depends on itself.
            known.set(Some(false));
            known.set(Some(self.template.can_use(property, self.element) && self.holds(property.condition.as_ref())));
        }
        known.get() == Some(true)
    }

    pub(crate) fn holds(&self, condition: Option<&Condition>) -> bool {
        condition.into_iter().flat_map(|condition| &condition.0).all(|clause| {
            let Some(index) = clause.property else { return matches!(clause.test, Test::IsActive(false)) };
            let property = &self.template.properties[index];
            let value = property.shown(&self.values[index]);
            match &clause.test {
                Test::IsActive(wanted) => self.is_active(index) == *wanted,
                Test::IsEmpty(wanted) => value.is_none_or(|value| value.as_str() == Some("")) == *wanted,
                Test::OneOf(wanted) => value.is_some_and(|value| wanted.iter().any(|it| equals(property, &value, it))),
            }
        })
    }
}

/// Either side may be written as FEEL.
fn equals(property: &Property, value: &Scalar, wanted: &Scalar) -> bool {
    let plain = |value: &Scalar| {
        let value = value.as_str().and_then(marks::feel_in).map_or_else(|| value.clone(), Scalar::from);
        match (property.input, value) {
            (Input::Boolean, Scalar::Text(text)) => Scalar::Boolean(text != "false"),
            (_, value) => value,
        }
    };
    let value = if property.is_written_as_feel() { plain(value) } else { value.clone() };
    let wanted = if wanted.as_str().and_then(marks::feel_in).is_some() { plain(wanted) } else { wanted.clone() };
    match property.input {
        Input::Number => value.to_number().is_some() && value.to_number() == wanted.to_number(),
        _ => value == wanted,
    }
}

/// As it would follow "if": "`method` is `POST` or `PUT`".
impl fmt::Display for Condition {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        let words = |Clause { id, test, .. }: &Clause| match test {
            Test::OneOf(values) if !values.is_empty() => {
                format!("`{id}` is {}", values.iter().map(|value| format!("`{value}`")).format(" or "))
            }
            Test::OneOf(_) => format!("`{id}` is one of no values"),
            Test::IsActive(is_so) => format!("`{id}` is {}in use", if *is_so { "" } else { "not " }),
            Test::IsEmpty(is_so) => format!("`{id}` is {}empty", if *is_so { "" } else { "not " }),
        };
        self.0.iter().map(words).format(" and ").fmt(f)
    }
}
