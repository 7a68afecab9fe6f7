//! The names in test files, and what they lead to in the models: elements, job types, messages, signals and errors.

use std::path::Path;
use std::sync::Arc;

use bpmn_edit::{FixOp, text_edits};
use bpmn_model::wording::is_unprintable;
use bpmn_model::{Element, Format, Model, Subject, TextRange, TextSize, marks};
pub use bpmn_run::cases::Named;
use bpmn_run::cases::{Item, Slot, parts_of};
use bpmn_syntax::TextEdit;
use itertools::Itertools;

use crate::Analysis;
use crate::cursor::id_range;
use crate::formats::cases::slots_of;
use crate::workspace::{SharedName, shared_name};

/// A name in a test file.
#[non_exhaustive]
pub struct TestName<'a> {
    pub named: Named,
    pub text: &'a str,
    pub range: TextRange,
    /// The elements of its case's processes that have it, each with its file.
    pub holders: Vec<(&'a Arc<Path>, &'a Item)>,
}

/// A name in a model that test files can use.
#[derive(Debug, Clone)]
#[non_exhaustive]
pub struct ModelName {
    pub named: Named,
    pub text: String,
}

#[derive(Debug, thiserror::Error)]
#[error("`{0}` cannot be a job type: write plain text on one line")]
pub struct InvalidJobType(String);

pub fn name_at(tests: &Analysis, offset: TextSize) -> Option<TestName<'_>> {
    names(tests, |_, _, range| range.contains_inclusive(offset)).pop()
}

impl TestName<'_> {
    /// Where the model of one of its holders writes it.
    pub fn place_in(&self, model: &Model, holder: &Item) -> Option<TextRange> {
        let element = model.by_id(&holder.id)?;
        let mut links = parts_of(element).flat_map(Element::links);
        let link = links.find(|link| Named::of(link.subject) == Some(self.named) && link.name == self.text);
        link.map(|link| link.range()).or(id_range(element))
    }
}

impl ModelName {
    pub fn id(id: &str) -> Self {
        Self { named: Named::ElementId, text: id.to_owned() }
    }

    pub fn job_type(name: &str) -> Self {
        Self { named: Named::JobType, text: name.to_owned() }
    }

    /// Where a test file means this name of the model at `home`, and of no other.
    pub fn uses_in(&self, tests: &Analysis, home: &Path) -> Vec<TextRange> {
        let same = names(tests, |named, text, _| (named, text) == (self.named, &self.text)).into_iter();
        let is_sure = |name: &TestName<'_>| name.holders.iter().map(|(path, _)| &***path).dedup().eq([home]);
        same.filter(is_sure).map(|name| name.range).collect()
    }

    /// The edits that give those places another name.
    pub fn rename_in(&self, tests: &Analysis, home: &Path, new_name: &str) -> Vec<TextEdit> {
        replaced(tests.model(), self.uses_in(tests, home), new_name)
    }
}

/// The job type or topic under the cursor of a BPMN file.
pub fn job_type_at(model: &Model, offset: TextSize) -> Option<SharedName> {
    shared_name(model, offset).filter(|name| name.subject == Subject::Job && model.format() == Format::Bpmn)
}

/// Changes a job type wherever the file has it.
pub fn rename_job_type(model: &Model, old: &str, new: &str) -> Result<Vec<TextEdit>, InvalidJobType> {
    if new.is_empty() || new.trim() != new || marks::is_expression(new) || new.contains(is_unprintable) {
        return Err(InvalidJobType(new.to_owned()));
    }
    let links =
        model.elements().flat_map(Element::links).filter(|link| (link.subject, link.name) == (Subject::Job, old));
    Ok(replaced(model, links.map(|link| link.range()), new))
}

fn replaced(model: &Model, ranges: impl IntoIterator<Item = TextRange>, text: &str) -> Vec<TextEdit> {
    let ops = ranges.into_iter().map(|range| FixOp::ReplaceValue { range, text: text.to_owned() });
    text_edits(model, &ops.collect_vec()).unwrap_or_default()
}

/// Processes and decisions are not among them: the index knows those.
fn names(tests: &Analysis, is_wanted: impl Fn(Named, &str, TextRange) -> bool) -> Vec<TestName<'_>> {
    let (all, mut found) = (slots_of(tests.model()), Vec::new());
    let Some(around) = tests.surroundings() else { return found };
    for case in all.chunk_by(Slot::is_in_case_of) {
        let mut of_case = None;
        for (slot, (named, text)) in case.iter().filter_map(|slot| Some((slot, slot.name()?))) {
            if named.subject().is_none() && is_wanted(named, text.as_str(), text.range()) {
                let reach = around.reach_of_slot(slot, of_case.get_or_insert_with(|| around.reach_of_case(case)));
                let holders = reach.find(named, text.as_str()).collect();
                found.push(TestName { named, text: text.as_str(), range: text.range(), holders });
            }
        }
    }
    found
}
