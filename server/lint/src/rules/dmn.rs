//! The rules for DMN files.

mod root;

use crate::rule::Check;

pub(super) static CHECKS: &[&Check] = &[&root::CHECK];
