//! The built binary, driven as users and editors drive it.

mod apply;
mod check;
mod fixes;
mod layout;
mod protocol;
mod render;
mod settings;
mod show;
mod support;
