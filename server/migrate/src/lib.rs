//! Turns what was written for Camunda 7 into Camunda 8.
//!
//! A model is converted in *units*: each flow element, each root element and the root itself, without the units inside
//! it. The steps for a unit *take* the attributes and elements that they understand. In the end all of Camunda 7's
//! content goes, and what no step took becomes a task, so nothing can be dropped in silence.
//!
//! The result is a [`Plan`] of fix ops. So a quick fix, a code action and `migrate` write the same.

mod conversion;
pub mod dmn;
mod expressions;
pub mod form;
pub mod marker;
mod neighbours;
mod old;
mod plan;
mod platform;
mod steps;

#[cfg(test)]
mod tests;

use bpmn_model::{Element, Kind, Model, Version};
use bpmn_semantics::events::Catchers;
use bpmn_semantics::{CAMUNDA_7, CAMUNDA_8, Choice, Profile, Semantics};

use conversion::Conversion;
pub use neighbours::{DecisionShape, Neighbours};
pub use old::{has_old_names, old_names, unit_of};
pub use plan::{Change, NewFile, Plan, Task, Topic};

/// The correlation key that is written where nobody has named one.
pub const PLACEHOLDER_KEY: &str = "correlationKey";

#[derive(Clone, Copy)]
#[non_exhaustive]
pub struct Options<'a> {
    /// The version of Camunda 8 to write for.
    pub version: Version,
    /// FEEL, without a `=`, for every message that an instance waits for.
    pub correlation_key: Option<&'a str>,
    /// Whether a plan may have [`Plan::files`]. If not, a generated form is a task.
    pub adds_files: bool,
    pub neighbours: &'a dyn Neighbours,
}

impl Default for Options<'_> {
    fn default() -> Self {
        Self { version: CAMUNDA_8.current_version, correlation_key: None, adds_files: false, neighbours: &() }
    }
}

impl Options<'_> {
    /// For the version in the settings, if that is one of Camunda 8.
    pub fn for_version(version: Option<Version>) -> Self {
        let default = Self::default();
        Self { version: version.filter(|version| version.major == 8).unwrap_or(default.version), ..default }
    }
}

/// Plans the conversion of one well-formed model.
pub struct Migrator<'m> {
    /// What the model means to Camunda 7.
    semantics: Semantics<'m>,
    catchers: Catchers<'m>,
    options: Options<'m>,
}

impl<'m> Migrator<'m> {
    pub fn new(model: &'m Model, options: Options<'m>) -> Self {
        let semantics = Semantics::new(model, Profile::of(model, Choice::Engine(&CAMUNDA_7), None));
        Self { semantics, catchers: Catchers::new(model), options }
    }

    /// For the unit that `element` belongs to.
    pub fn element(&self, element: Element<'m>) -> Plan {
        let mut conversion = Conversion::new(self, unit_of(element));
        steps::run(&mut conversion);
        conversion.finish()
    }

    /// For every unit, and the platform that the file states.
    pub fn file(&self) -> Plan {
        self.units_and_platform(true)
    }

    /// For a file that is for Camunda 8 already: only the units that still have content of Camunda 7.
    pub fn rest_of_file(&self) -> Plan {
        self.units_and_platform(false)
    }

    /// States Camunda 8 as the file's platform, and changes nothing else.
    pub fn platform(&self) -> Plan {
        platform::state(self.semantics.model(), self.options.version)
    }

    fn units_and_platform(&self, is_whole: bool) -> Plan {
        let is_wanted = |unit| is_whole || old_names(unit).next().is_some();
        let model = self.semantics.model();
        let mut plan = Plan::default();
        for unit in model.elements().filter(|&element| old::is_unit(element) && is_wanted(element)) {
            plan.append(self.element(unit));
        }
        if is_whole || !plan.ops.is_empty() {
            let units = std::mem::replace(&mut plan, self.platform());
            plan.append(units);
            plan.ops.extend(platform::namespaces(model));
        }
        plan
    }
}

/// Whether the unit of `element` shows that it has yet to be converted. It is quicker than a plan.
pub fn is_pending(element: Element<'_>) -> bool {
    let unit = unit_of(element);
    let lacks = |host, kind| unit.is(host) && unit.extension(kind).is_none();
    let has_juel = |part: Element<'_>| part.is(Kind::Expression) && bpmn_model::marks::is_juel(part.text().as_str());
    old_names(unit).next().is_some()
        || lacks(Kind::CallActivity, Kind::ZeebeCalledElement)
        || lacks(Kind::UserTask, Kind::ZeebeUserTask)
        || unit.child(Kind::Script).is_some()
        || old::parts(unit).into_iter().any(has_juel)
}
