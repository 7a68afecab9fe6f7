//! The variables that a form or a decision meets in the processes which use it.

use std::path::Path;
use std::sync::Arc;

use bpmn_expr::Type;
use bpmn_model::Subject;
use bpmn_semantics::variables::Interface;
use indexmap::IndexMap;

use super::Surroundings;

/// What the processes know of one variable.
#[derive(Debug)]
#[non_exhaustive]
pub struct Offer<'s> {
    pub r#type: Type,
    /// The files whose processes or other forms set it. There is none if they only read it.
    pub setters: Vec<&'s Path>,
}

impl Offer<'_> {
    fn unset() -> Self {
        Self { r#type: Type::Null, setters: Vec::new() }
    }
}

impl Surroundings {
    /// By name, what the processes set which use the decisions of these ids.
    pub fn offered_to_decisions<'s, 'i>(&'s self, ids: impl Iterator<Item = &'i str>) -> IndexMap<&'s str, Offer<'s>> {
        let mut offered = IndexMap::new();
        for id in ids {
            for (path, details) in self.other_details() {
                let uses = details.offers.iter().filter(|offer| (offer.0, &*offer.1) == (Subject::Decision, id));
                uses.for_each(|(_, _, around)| add_outputs(&mut offered, path, around));
            }
        }
        offered
    }

    /// By name, for the form of this id in the file at hand.
    pub fn offered_to_form<'s>(&'s self, id: &'s str) -> IndexMap<&'s str, Offer<'s>> {
        let mut offered = IndexMap::new();
        let mut add = |path: &'s Path, around: &'s Interface| {
            add_outputs(&mut offered, path, around);
            around.inputs.iter().for_each(|input| _ = offered.entry(&*input.name).or_insert_with(Offer::unset));
        };
        for (path, details) in self.other_details() {
            let forms = || details.offers.iter().filter(|offer| offer.0 == Subject::Form);
            let user = Self { catalog: Arc::clone(&self.catalog), path: Arc::clone(path) };
            let file_of =
                |id: &str| user.nearest(user.definitions_of(Subject::Form, id)).map(|it| Arc::clone(&it.path));
            if !forms().any(|offer| *offer.1 == *id) || file_of(id).is_none_or(|file| file != self.path) {
                continue;
            }
            for (_, form, around) in forms() {
                if **form == *id {
                    add(path, around);
                } else if let Some((path, details)) =
                    file_of(form).and_then(|it| self.catalog.details.get_key_value(&it))
                {
                    details.interfaces.iter().for_each(|(_, other)| add(path, other));
                }
            }
        }
        offered
    }
}

fn add_outputs<'s>(offered: &mut IndexMap<&'s str, Offer<'s>>, path: &'s Path, around: &'s Interface) {
    for (name, of) in &around.outputs {
        let offer = offered.entry(name).or_insert_with(Offer::unset);
        offer.r#type = offer.r#type.join(of);
        offer.setters.extend(Some(path).filter(|path| !offer.setters.contains(path)));
    }
}
