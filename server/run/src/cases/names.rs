//! Keeps the names in a test file apart, since `--case`, test explorers and merges tell cases by name.

use bpmn_syntax::json::Json;
use rustc_hash::FxHashSet;

#[derive(Default)]
pub(crate) struct Names(FxHashSet<String>);

impl Names {
    pub(super) fn of<'j>(cases: impl IntoIterator<Item = &'j Json>) -> Self {
        Self(cases.into_iter().filter_map(name_of).map(str::to_owned).collect())
    }

    /// `wanted` if it is free, and else with the lowest number from 2 on that is.
    pub(crate) fn claim(&mut self, wanted: &str) -> String {
        let mut names = std::iter::once(wanted.to_owned()).chain((2..).map(|number| format!("{wanted} {number}")));
        names.find(|name| self.0.insert(name.clone())).unwrap_or_default()
    }
}

pub(super) fn name_of(case: &Json) -> Option<&str> {
    case.get("name")?.as_str()
}
