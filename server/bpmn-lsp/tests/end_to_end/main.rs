//! The built binary, driven as users and editors drive it.

mod apply;
mod check;
mod editing;
mod fixes;
mod git;
mod layout;
mod protocol;
mod render;
mod runs;
mod settings;
mod show;
mod support;
mod workspace;
