//! The output of a decision, in its own file and as a field of the variables that take the decision's result.

use std::path::Path;
use std::sync::Arc;

use bpmn_model::{Format, Subject, TextRange, TextSize};
use bpmn_semantics::variables::{Origin, Outside, Place};
use itertools::Itertools;

use super::{MOST_FILES, SharedVariable, SharingFile};
use crate::Analysis;
use crate::formats::dmn;
use crate::navigation::Occurrence;
use crate::workspace::Index;

/// One place that names an output.
pub(crate) struct OutputMention {
    pub(crate) decision: String,
    pub(crate) name: String,
    pub(crate) range: TextRange,
    pub(crate) is_declaration: bool,
}

impl OutputMention {
    /// Where a file names the same output.
    pub(super) fn occurrences_in(&self, analysis: &Analysis) -> Vec<Occurrence> {
        let same = mentions(analysis).into_iter().filter(|it| (&it.decision, &it.name) == (&self.decision, &self.name));
        same.map(|it| Occurrence { range: it.range, is_declaration: it.is_declaration }).collect()
    }
}

pub(super) fn output_at(analysis: &Analysis, offset: TextSize) -> Option<OutputMention> {
    mentions(analysis).into_iter().find(|mention| mention.range.contains_inclusive(offset))
}

pub(super) fn shared_output(
    (path, analysis): (Arc<Path>, Arc<Analysis>),
    offset: TextSize,
    index: &Index,
    read: impl Fn(&Path) -> Option<Arc<Analysis>>,
) -> Option<SharedVariable> {
    let output = output_at(&analysis, offset)?;
    let home = match analysis.format() {
        Format::Dmn => &path,
        _ => {
            index.seen_from(&path).definitions(Subject::Decision, &output.decision).into_iter().exactly_one().ok()?.path
        }
    };
    let users = index.seen_from(home).sure_users(Subject::Decision, &output.decision).into_iter().map(|user| user.path);
    let (mut files, mut unread) = (Vec::new(), Vec::new());
    for other in [&path, home].into_iter().chain(users).unique() {
        let analysis = if *other == path {
            Some(Arc::clone(&analysis))
        } else {
            (files.len() < MOST_FILES).then(|| read(other)).flatten()
        };
        match analysis {
            Some(analysis) => {
                files.push(SharingFile {
                    found: output.occurrences_in(&analysis),
                    ..SharingFile::new(Arc::clone(other), analysis)
                });
            }
            None => unread.push(index.seen_from(other).show(other)),
        }
    }
    Some(SharedVariable { name: output.name, range: output.range, files, unread, is_output: true })
}

fn mentions(analysis: &Analysis) -> Vec<OutputMention> {
    match analysis.format() {
        Format::Dmn => dmn::output_mentions(analysis),
        _ if analysis.model().calls().iter().any(|call| call.subject == Subject::Decision) => fields(analysis),
        _ => Vec::new(),
    }
}

/// Each `risk.level` or `risks[1].level` whose variable holds the result of one decision with that output.
fn fields(analysis: &Analysis) -> Vec<OutputMention> {
    let (semantics, mut found) = (analysis.semantics(), Vec::new());
    for expression in semantics.expressions() {
        let Some(&place) = Place::all_of(expression.site).first() else { continue };
        for (variable, field) in bpmn_decision::fields_read(&expression.tree) {
            let writes = semantics.variables().find(variable, place).into_iter().flat_map(|variable| &variable.writes);
            let links =
                writes.filter(|write| write.origin == Origin::Result).flat_map(|write| write.place.holder.links());
            let mut ids = links.filter(|link| link.subject == Subject::Decision).map(|link| link.name);
            let has_it = |id: &&str| {
                let decision = analysis.surroundings().and_then(|around| around.interface(Subject::Decision, id));
                decision.is_some_and(|decision| decision.outputs.iter().any(|(name, _)| **name == *field.name))
            };
            found.extend(ids.all_equal_value().ok().filter(has_it).map(|id| OutputMention {
                decision: id.to_owned(),
                name: field.name.to_owned(),
                range: expression.range_of(field.range.clone()),
                is_declaration: false,
            }));
        }
    }
    found
}
