//! The rules, a module for each family.

/// A name of over 256 characters, for the examples of length limits.
macro_rules! long_text {
    () => {
        "Check the order against the framework contract, the price list of the region and the stock of all warehouses, \
         then ask the customer about each line that differs, note the answers in the file, and hand the order to the \
         head of sales if the margin is below ten percent."
    };
}

mod c7;
mod c8;
mod data;
mod deployment;
mod dmn;
mod fixes;
mod flow;
mod flowable;
mod form;
mod json;
mod layout;
mod lint;
mod rewiring;
pub(crate) mod schema;
pub(crate) mod suppression;
mod template;
mod test;
mod throws;
mod workspace;
mod xml;

use std::hash::Hash;

use rustc_hash::FxHashMap;

use crate::rule::Check;

#[rustfmt::skip]
static FAMILIES: &[&[&Check]] = &[
    &[&xml::CHECK, &json::CHECK],
    schema::CHECKS,
    c7::CHECKS,
    c8::CHECKS,
    flowable::CHECKS,
    data::CHECKS,
    template::CHECKS,
    lint::CHECKS,
    &[&layout::CHECK],
    &[&flow::CHECK, &throws::CHECK],
    &[&workspace::CHECK],
    dmn::CHECKS,
    &[&form::CHECK, &test::CHECK],
    &[&suppression::CHECK],
];

pub(crate) fn checks() -> impl Iterator<Item = &'static Check> {
    FAMILIES.iter().copied().flatten().copied()
}

/// Each item whose key an earlier one has, as the earlier item and itself.
fn clashes<K: Hash + Eq, T: Copy>(items: impl IntoIterator<Item = (K, T)>) -> Vec<(T, T)> {
    let mut seen = FxHashMap::default();
    let clash = |(key, item)| match seen.get(&key) {
        Some(&first) => Some((first, item)),
        None => seen.insert(key, item).and(None),
    };
    items.into_iter().filter_map(clash).collect()
}
