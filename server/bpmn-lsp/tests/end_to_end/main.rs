//! The built binary, driven as users and editors drive it.

mod check;
mod layout;
mod protocol;
mod render;
mod settings;
mod show;
mod support;
