//! Ids made from names, in place of generated ones.

use bpmn_edit::ids::{IdStyle, is_readable};
use bpmn_edit::op::KindName;
use bpmn_edit::{Draft, EditError, Op, Options};
use bpmn_model::{Element, ElementId, Kind, Model};
use rustc_hash::FxHashSet;

use super::{Action, Offers, Plan};

/// Each rename reads the file again, so one action renames no more than this.
const MOST: usize = 500;

/// Not processes, messages and the like: other files and programs name those.
const RENAMED: [Kind; 5] = [Kind::FlowElement, Kind::Participant, Kind::Lane, Kind::MessageFlow, Kind::Artifact];

pub(super) fn offer_for_one(offers: &mut Offers, element: Element<'_>) {
    if gains_by_renaming(element) {
        offers.add_plan(Action::ReadableIds, "Give it a readable id", Plan::ReadableIds(vec![element.key()]));
    }
}

pub(super) fn offer_for_all(offers: &mut Offers, model: &Model) {
    let candidates = RENAMED.into_iter().flat_map(|kind| model.all(kind)).filter(|&element| gains_by_renaming(element));
    let elements: Vec<_> = candidates.map(Element::key).take(MOST).collect();
    if elements.len() > 1 {
        offers.add_plan(
            Action::ReadableIds,
            format!("Give {} elements readable ids", elements.len()),
            Plan::ReadableIds(elements),
        );
    }
}

fn gains_by_renaming(element: Element<'_>) -> bool {
    let Some(id) = element.id().filter(|&id| element.model().by_id(id) == Some(element)) else { return false };
    let letters = |text: &str| text.to_lowercase().replace(['_', '-', ' '], "");
    // A refactoring made the id from a placeholder, which the user has typed over since.
    let is_outdated = |placeholder: &&str| {
        letters(id).contains(placeholder) && !letters(element.label().unwrap_or_default()).contains(placeholder)
    };
    match element.ends() {
        (Some(_), Some(_)) => !is_readable(id),
        _ => {
            element.label().is_some()
                && (!is_readable(id) || ["newtask", "newevent", "newquestion"].iter().any(is_outdated))
        }
    }
}

/// Flows go second, since their ids are made from those of their ends.
pub(super) fn rename(draft: &mut Draft, elements: &[ElementId], options: &Options) -> Result<(), EditError> {
    let style = IdStyle::learn(draft.model(), options.naming.as_ref());
    for wants_flows in [false, true] {
        let model = draft.model();
        let mut taken = FxHashSet::default();
        // Renaming adds and removes no element, so the keys hold from round to round.
        let ops = elements.iter().map(|&key| model.element(key)).filter_map(|element| {
            let stem = match element.ends() {
                (Some(source), Some(target)) => wants_flows.then(|| style.flow_stem(element.kind(), source, target))?,
                _ => (!wants_flows).then(|| style.stem(KindName::of(element), element.label(), None))?,
            };
            let id = stem.first_free(|id| model.by_id(id).is_some() || taken.contains(id));
            taken.insert(id.clone());
            Some(Op::set(element.id()?, "id", &id))
        });
        let ops = Vec::from_iter(ops);
        bpmn_edit::apply(draft, &ops, options)?;
    }
    Ok(())
}
