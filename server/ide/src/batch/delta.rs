//! Which findings an edit added and resolved. A finding is known by its code and its element, through renames.

use std::borrow::Cow;
use std::sync::Arc;

use bpmn_edit::Changes;
use bpmn_lint::{Finding, Severity};
use bpmn_model::Model;
use rustc_hash::FxHashMap;

pub(super) type Findings<'a> = dyn Fn(&Arc<Model>) -> Vec<Finding> + 'a;

#[derive(Default)]
pub(super) struct Delta {
    pub(super) added: Vec<Finding>,
    pub(super) resolved: Vec<Finding>,
    pub(super) preexisting: usize,
}

impl Delta {
    /// Compares the errors and warnings of `findings`.
    pub(super) fn between(before: &Arc<Model>, after: &Arc<Model>, changes: &Changes, findings: &Findings<'_>) -> Self {
        let serious = |model| {
            findings(model).into_iter().filter(|finding| finding.severity <= Severity::Warning).collect::<Vec<_>>()
        };
        let old = serious(before);
        if before.text() == after.text() {
            return Self { preexisting: old.len(), ..Self::default() };
        }
        let old_ids: FxHashMap<_, _> =
            changes.changed.iter().filter_map(|change| Some((&*change.id, change.old_id.as_deref()?))).collect();
        let (count, mut resolved, mut added) = (old.len(), old, serious(after));
        // A message may spell a name that has changed, so it only decides among findings that are otherwise alike.
        for by_message in [true, false] {
            let key = |finding: &Finding, model: &Model, ids: &FxHashMap<&str, &str>| {
                Key::of(finding, model, ids, by_message)
            };
            let old_keys: Vec<_> = resolved.iter().map(|finding| key(finding, before, &FxHashMap::default())).collect();
            let new_keys: Vec<_> = added.iter().map(|finding| key(finding, after, &old_ids)).collect();
            drop_matched(&mut resolved, &old_keys, &new_keys);
            drop_matched(&mut added, &new_keys, &old_keys);
        }
        Self { preexisting: count - resolved.len(), added, resolved }
    }
}

#[derive(PartialEq, Eq, Hash)]
struct Key {
    code: Cow<'static, str>,
    element: Option<String>,
    message: Option<String>,
}

impl Key {
    fn of(finding: &Finding, model: &Model, old_ids: &FxHashMap<&str, &str>, by_message: bool) -> Self {
        let shown = |id| model.by_id(id).and_then(|element| element.depicted()?.id()).unwrap_or(id);
        let element = finding.element.as_deref().map(shown).map(|id| old_ids.get(id).copied().unwrap_or(id).to_owned());
        Self { code: finding.code.clone(), element, message: by_message.then(|| finding.message.clone()) }
    }
}

/// Drops one of `findings`, whose keys are `own`, for each of `others` that equals it.
fn drop_matched(findings: &mut Vec<Finding>, own: &[Key], others: &[Key]) {
    let mut counts = FxHashMap::<&Key, isize>::default();
    others.iter().for_each(|key| *counts.entry(key).or_default() += 1);
    let mut is_unmatched = own.iter().map(|key| {
        let left = counts.entry(key).or_default();
        *left -= 1;
        *left < 0
    });
    findings.retain(|_| is_unmatched.next() == Some(true));
}
