//! Rules and their settings.
//!
//! [`check`] runs every rule that applies to a model. A rule asks the model, its semantics and its flow, and names
//! its fixes as ops, which become text edits only when someone asks for them.

#[macro_use]
mod rule;

mod catalog;
mod context;
mod drafts;
mod duplicates;
mod engine;
mod finding;
mod pages;
mod released;
mod rules;
mod settings;
mod suppression;
mod validator;

#[cfg(test)]
mod testing;

pub use bpmn_semantics::closeness;
pub use catalog::{Catalog, Definition, Details, NamedEvent, Offer, Reach, Surroundings};
pub use engine::{Source, check, silenced_blockers};
pub use finding::{Finding, Fix, Related, Run, Severity};
#[allow(deprecated)]
pub use released::{Profile, ProfileChoice};
pub use rule::{Example, Level, Rule};
pub use settings::{
    AcceptedFindings, Amendment, Bpmnlintrc, DiagnosticsTime, EditorSettings, ProjectSettings, Settings,
    SettingsProblem, fault_of_code,
};
pub use validator::{Remark, Validator};
