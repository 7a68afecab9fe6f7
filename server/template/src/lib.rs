//! Camunda's element templates: JSON that says which settings an element has, and what may be typed into each.
//!
//! A [`Template`] is a list of [`Property`]s. Each has a [`Binding`], which is the place of its value in the XML, and
//! may have a condition on the values of others. [`Applied`] reads an element through its template, and [`Plan`] works
//! out what Camunda Modeler would make of one. Writing that is `edit`'s job.

mod applied;
mod binding;
mod condition;
mod constraints;
mod engines;
mod library;
mod plan;
mod read;
mod template;
mod value;

#[cfg(test)]
mod tests;

pub use applied::{Applied, Field, Link};
pub use binding::{Binding, Host, List, Spot, Step};
pub use condition::Condition;
pub use library::{File, Library};
pub use plan::{Plan, Refusal};
pub use read::{Contents, Fault};
pub use template::{Choice, Feel, Input, Property, Template};
pub use value::{Scalar, Stored};
