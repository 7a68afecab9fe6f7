//! What an element is to have once a template is applied and values are entered, as Camunda Modeler would leave it.
//!
//! The plan starts as what the element has for each binding. A *pass* then gives each property that is in use its
//! default, or keeps its value, and clears those that are no longer in use. Whether a value is kept depends on the
//! *old* properties: those of the element's former template, or of the pass before.
//!
//! Say `body` is in use if `method` is `POST`, which is its default. The first pass sees no `method`, and writes only
//! that. Now `body` is in use, so a second pass writes its default. Entering `GET` starts a third, which clears `body`.
//! Camunda 7's templates have no conditions, so one pass does.

mod camunda7;
mod camunda8;
mod entries;

use bpmn_model::{Element, Kind, Namespace};
use indexmap::IndexMap;
use itertools::Itertools;
use rustc_hash::{FxBuildHasher, FxHashMap, FxHashSet};

use crate::condition::Conditions;
use crate::{Applied, Binding, Host, Library, Link, List, Property, Scalar, Spot, Stored, Template};
pub(crate) use camunda8::lists as lists_of_camunda_8;

/// Conditions that still change after so many passes in a row never settle.
const MOST_PASSES: usize = 100;

pub struct Plan<'a> {
    template: &'a Template,
    old: Option<&'a Template>,
    element: Element<'a>,
    values: IndexMap<Binding, Stored, FxBuildHasher>,
    /// Whether each property is in use.
    active: Vec<bool>,
    lists: Vec<List>,
    entered: FxHashSet<&'a Binding>,
    /// The entries that the Modeler takes, and does not write.
    unwritten: Vec<(&'a Property, Scalar)>,
    /// What generated values are made from.
    seed: u128,
}

#[derive(Debug)]
pub enum Refusal<'a> {
    UnknownKey(&'a str),
    /// It is hidden, or not to be edited.
    Fixed(&'a Property),
    /// Its condition does not hold.
    NotInUse(&'a Property),
    /// The value is not the boolean or number that it takes.
    WrongType(&'a Property),
    Unsettled,
}

impl<'a> Plan<'a> {
    /// `entries` are by [`Property::key`].
    pub fn new(
        template: &'a Template,
        element: Element<'a>,
        library: &'a Library,
        entries: &'a [(String, String)],
    ) -> Result<Self, Refusal<'a>> {
        let before = Link::of(element).and_then(|link| Applied::of(link, library));
        let old = before.as_ref().map(|before| before.template).filter(|old| old.engine == template.engine);
        let (values, active, lists, entered, unwritten) = Default::default();
        let seed = [element.model().text(), element.id().unwrap_or_default()].into_iter().fold(0, hash);
        let mut plan = Self { template, old, element, values, active, lists, entered, unwritten, seed };
        plan.link();
        plan.active = plan.in_use();
        // If the element has this template and lacks nothing, entering a value does not apply the template again. So a
        // default that the user has cleared stays cleared.
        let is_complete = plan.is_reapplied() && before.is_some_and(|before| before.lacking().next().is_none());
        if !is_complete || entries.is_empty() {
            plan.pass(&old.iter().flat_map(|old| &old.properties).collect_vec());
            plan.settle()?;
        }
        plan.enter_all(entries)?;
        Ok(plan)
    }

    /// What the element is to have for each binding. Those of the properties in use come in the template's order.
    pub fn values(&self) -> Vec<(&Binding, &Stored)> {
        let ranks = self.in_use_properties().into_iter().map(|property| &property.binding).unique().zip(0..);
        let ranks: FxHashMap<_, usize> = ranks.collect();
        // The link comes before the properties, and what follows from them after.
        let rank = |binding: &Binding| ranks.get(binding).copied().or((!binding.is_on_host()).then_some(usize::MAX));
        self.values.iter().sorted_by_cached_key(|(binding, _)| rank(binding)).collect()
    }

    /// The lists that are to hold nothing but [`Self::values`].
    pub fn lists(&self) -> &[List] {
        &self.lists
    }

    /// Whether the element is to refer to no message or signal, as the template says nothing of one.
    pub fn unlinks(&self, root: Kind) -> bool {
        let is_bound = |property: &&Property| property.binding.host == Host::Root(root);
        self.template.is_for_camunda_8() && !self.lists.is_empty() && !self.in_use_properties().iter().any(is_bound)
    }

    /// The properties whose value was a user's own and does not survive, each with that value.
    pub fn losses(&self) -> Vec<(&'a Property, Scalar)> {
        let properties = self.old.iter().flat_map(|old| &old.properties).chain(&self.template.properties);
        let defaults = self.old.iter().flat_map(|old| &old.properties).into_group_map_by(|old| &old.binding);
        let loss = |property: &'a Property| {
            let (binding, had) = (&property.binding, property.binding.read(self.element));
            let is_default =
                |old: &&Property| Stored::from(old.default.clone()).text() == had.text() || old.is_generated;
            let is_own = had.is_filled() && !defaults.get(binding).into_iter().flatten().any(is_default);
            let is_lost = !self.entered.contains(binding) && self.get(binding).text() != had.text();
            had.value().filter(|_| is_own && is_lost).map(|value| (property, value.clone()))
        };
        properties.unique_by(|property| &property.binding).filter_map(loss).chain(self.unwritten.clone()).collect()
    }

    /// The end of an id that the Modeler would draw at random. It is the same for the same file.
    pub fn id_suffix(&self, prefix: &str) -> String {
        format!("{:07x}", hash(self.seed, prefix) >> 100)
    }

    /// Sets the attributes by which the element names its template.
    fn link(&mut self) {
        let Template { engine, id, version, icon, .. } = self.template;
        let mut link = vec![(Link::ID, Some(id.clone())), (Link::VERSION, version.map(|it| it.to_string()))];
        link.extend(self.template.is_for_camunda_8().then(|| (Link::ICON, icon.clone())));
        for (name, value) in link {
            self.values.insert(on_element(engine.namespace, name), value.map(Scalar::Text).into());
        }
    }

    fn is_reapplied(&self) -> bool {
        self.old.is_some_and(|old| std::ptr::eq(old, self.template))
    }

    fn get(&self, binding: &Binding) -> Stored {
        self.values.get(binding).cloned().unwrap_or_else(|| binding.read(self.element))
    }

    fn in_use(&self) -> Vec<bool> {
        let values = self.template.properties.iter().map(|property| self.get(&property.binding)).collect_vec();
        Conditions::new(self.template, self.element, &values).active()
    }

    fn in_use_properties(&self) -> Vec<&'a Property> {
        self.template.properties.iter().zip(&self.active).filter(|(_, is_active)| **is_active).map(|it| it.0).collect()
    }

    fn pass(&mut self, old: &[&'a Property]) {
        // The first of those that share a binding counts.
        let by_binding = old.iter().rev().map(|&property| (&property.binding, property)).collect();
        if self.template.is_for_camunda_8() {
            self.pass_of_camunda_8(old, &by_binding)
        } else {
            self.pass_of_camunda_7(old, &by_binding)
        }
    }

    fn settle(&mut self) -> Result<(), Refusal<'a>> {
        for _ in 0..MOST_PASSES {
            let (old, active) = (self.in_use_properties(), self.in_use());
            if active == self.active {
                return Ok(());
            }
            self.active = active;
            self.pass(&old);
        }
        Err(Refusal::Unsettled)
    }

    /// Sets a value, and clears those that it rules out.
    fn put(&mut self, binding: &Binding, stored: Stored) {
        if stored != Stored::Absent {
            for rival in camunda8::rivals(binding, &stored).into_iter().chain(camunda7::rivals(binding)) {
                self.clear(&rival);
            }
        }
        let is_bare = binding.spot == Spot::Presence && stored != Stored::Absent;
        self.values.insert(binding.clone(), if is_bare { Stored::Unset } else { stored });
    }

    fn clear(&mut self, binding: &Binding) {
        self.values.insert(binding.clone(), Stored::Absent);
    }

    /// The value that a property starts with.
    fn default_of(&self, property: &Property) -> Option<Scalar> {
        let generated = || {
            let present =
                self.get(&property.binding).value().filter(|it| it.is_filled() && self.is_reapplied()).cloned();
            present.unwrap_or_else(|| Scalar::Text(uuid(hash(self.seed, &format!("{:?}", property.binding)))))
        };
        property.default.clone().or_else(|| property.is_generated.then(generated))
    }
}

/// Whether the holder is removed when the value is cleared.
pub(crate) fn is_left_out_if_empty(property: &Property) -> bool {
    property.is_optional || property.binding.holder_kind() == Some(Kind::ZeebeHeader)
}

fn on_element(namespace: Namespace, name: &str) -> Binding {
    Binding::new(Host::Element, [], Spot::Attribute(namespace, name.to_owned()))
}

/// FNV-1a, which unlike our other hashes is the same on every platform. The last steps spread the last bytes too.
fn hash(seed: u128, text: &str) -> u128 {
    let bytes = text.bytes().chain([0xff; 16]);
    bytes.fold(seed, |hash, byte| (hash ^ u128::from(byte)).wrapping_mul(0x0100_0000_0000_0000_0000_013b))
}

/// A UUID of version 8, whose bits are its maker's choice.
fn uuid(bits: u128) -> String {
    let hex = format!("{bits:032x}");
    format!("{}-{}-8{}-8{}-{}", &hex[..8], &hex[8..12], &hex[13..16], &hex[17..20], &hex[20..])
}
