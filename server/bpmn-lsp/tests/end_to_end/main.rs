//! The built binary, driven as users and editors drive it.

mod check;
mod layout;
mod protocol;
mod settings;
mod render;
mod show;
mod support;
