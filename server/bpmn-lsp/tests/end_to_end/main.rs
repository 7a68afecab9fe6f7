//! The built binary, driven as users and editors drive it.

mod apply;
mod budgets;
mod chain;
mod check;
mod editing;
#[cfg(unix)]
mod faults;
mod fixes;
mod git;
mod layout;
mod protocol;
mod regression;
mod render;
mod runs;
mod settings;
mod show;
mod support;
mod workspace;
