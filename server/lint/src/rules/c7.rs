//! What Camunda 7, CIB seven and Operaton refuse to deploy, or deploy and then run wrongly.

mod implementation;

use crate::rule::Check;

pub(super) static CHECKS: &[&Check] = &[&implementation::CHECK];
