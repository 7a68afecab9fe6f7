//! What Camunda 8 refuses to deploy, or deploys and then runs wrongly.

mod implementation;

use crate::rule::Check;

pub(super) static CHECKS: &[&Check] = &[&implementation::CHECK];
