//! Rules and their settings.
//!
//! [`check`] runs every rule that applies to a model. A rule reads the model and never the syntax tree, and names
//! its fixes as ops, which become text edits only when someone asks for them.

#[macro_use]
mod rule;

mod catalog;
mod context;
mod engine;
mod finding;
mod follow_ups;
mod pages;
mod profile;
mod rules;
mod settings;
mod soundness;
mod superseded;
mod suppression;
mod validator;

#[cfg(test)]
mod testing;

pub use catalog::{Catalog, Definition, Surroundings};
pub use engine::{Source, check};
pub use finding::{Finding, Fix, Related, Run, Severity};
pub use profile::{Profile, ProfileChoice};
pub use rule::{Example, Level, Rule};
pub use settings::{
    Amendment, Bpmnlintrc, DiagnosticsTime, EditorSettings, ProjectSettings, Settings, SettingsProblem, fault_of_code,
};
pub use validator::{Remark, Validator};
