//! The built binary, driven as users and editors drive it.

mod apply;
mod budgets;
mod chain;
mod check;
mod debugging;
mod decisions;
mod editing;
mod eval;
#[cfg(unix)]
mod faults;
mod fixes;
mod flowable;
mod formats;
mod forms;
mod git;
#[cfg(unix)]
mod help;
mod layout;
#[cfg(unix)]
mod manual;
mod migrate;
mod playing;
mod protocol;
mod regression;
mod render;
mod runs;
mod settings;
mod show;
mod support;
mod templates;
mod test_files;
mod transcripts;
#[cfg(unix)]
mod validators;
mod whole_project;
mod workspace;
