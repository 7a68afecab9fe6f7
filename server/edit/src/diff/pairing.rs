//! Finds out which element of one version is which in another: by id, and failing that by what it is and where.

use std::cmp::Reverse;
use std::collections::VecDeque;
use std::hash::Hash;

use bpmn_model::{Element, ElementId, FlowNode, Kind, Model};
use itertools::Itertools;
use rustc_hash::{FxHashMap, FxHashSet};

use super::content::{self, Renames, is_connection, is_diagram_part, is_unit, own_id};

/// How many new nodes may stand in a flow for it to be still known by its old ends.
const LONGEST_SPLICE: usize = 64;

/// How many pairs of changed siblings are compared for likeness. More than that are paired in their order.
const MOST_COMPARISONS: usize = 10_000;

pub(crate) struct Pairing<'m> {
    new_of: Vec<Option<Element<'m>>>,
    old_of: Vec<Option<Element<'m>>>,
    pub(crate) renames: Renames<'m>,
}

#[derive(Clone, Copy)]
enum Version {
    Old,
    New,
}

impl<'m> Pairing<'m> {
    pub(crate) fn of(old: &'m Model, new: &'m Model) -> Self {
        let (new_of, old_of) = (vec![None; old.elements().len()], vec![None; new.elements().len()]);
        let mut pairing = Self { new_of, old_of, renames: Renames::default() };
        old.root().into_iter().zip(new.root()).for_each(|(old, new)| pairing.link(old, new));
        pairing.link_by_id(old, new);
        pairing.link_renamed(old, new);
        for parent in old.elements() {
            if let Some(other) = pairing.new_of(parent) {
                pairing.link_parts(parent, other);
            }
        }
        pairing
    }

    pub(crate) fn new_of(&self, old: Element<'m>) -> Option<Element<'m>> {
        self.new_of[old.key().index()]
    }

    pub(crate) fn old_of(&self, new: Element<'m>) -> Option<Element<'m>> {
        self.old_of[new.key().index()]
    }

    /// Whether `new`, which is paired with `old`, has another parent.
    pub(crate) fn has_moved(&self, old: Element<'m>, new: Element<'m>) -> bool {
        old.parent().and_then(|parent| self.new_of(parent)) != new.parent()
    }

    fn link(&mut self, old: Element<'m>, new: Element<'m>) {
        if self.new_of(old).is_none() && self.old_of(new).is_none() {
            (self.new_of[old.key().index()], self.old_of[new.key().index()]) = (Some(new), Some(old));
            self.renames.extend(own_id(old).zip(own_id(new)).filter(|(old, new)| old != new));
        }
    }

    /// A shape or edge is known by what it draws, since its own id is made up.
    fn link_by_id(&mut self, old: &'m Model, new: &'m Model) {
        for element in old.elements().filter(|&element| !is_diagram_part(element) || element.is(Kind::Diagram)) {
            let other = own_id(element).and_then(|id| new.by_id(id));
            let is_alike =
                |&other: &Element<'m>| other.kind() == element.kind() || (is_unit(element) && is_unit(other));
            other.filter(is_alike).into_iter().for_each(|other| self.link(element, other));
        }
    }

    /// Pairs the units whose id has changed, wherever there is only one candidate.
    fn link_renamed(&mut self, old: &'m Model, new: &'m Model) {
        let olds = old.elements().filter(|&element| is_unit(element) && self.new_of(element).is_none()).collect_vec();
        let news = new.elements().filter(|&element| is_unit(element) && self.old_of(element).is_none()).collect_vec();
        for &container in &olds {
            let heir =
                container.children().filter(|&child| is_unit(child)).find_map(|child| self.new_of(child)?.parent());
            heir.filter(|heir| heir.kind() == container.kind()).into_iter().for_each(|heir| self.link(container, heir));
        }
        let left = [&olds[..], &news[..]];
        self.link_unique(left, |_, element, _| {
            (element.is(Kind::Process) || element.is(Kind::Collaboration)).then_some(())
        });
        self.link_unique(left, |_, element, _| element.label().filter(|_| !is_connection(element)));
        self.link_unique(left, |pairing, element, version| pairing.surroundings(element.cast()?, version));
        self.link_unique(left, |pairing, element, version| {
            Some((pairing.source(element, version)?, pairing.landing(element.ends().1?, version)?))
        });
        self.link_unique(left, |pairing, element, version| {
            Some((pairing.source(element, version)?, element.name())).filter(|_| element.is(Kind::SequenceFlow))
        });
    }

    fn link_unique<K: Hash + Eq>(
        &mut self,
        [olds, news]: [&[Element<'m>]; 2],
        key: impl Fn(&Self, Element<'m>, Version) -> Option<K>,
    ) {
        let keyed = |&element: &Element<'m>, version| Some(((element.kind(), key(self, element, version)?), element));
        let olds = olds.iter().filter(|&&old| self.new_of(old).is_none()).filter_map(|old| keyed(old, Version::Old));
        let news = news.iter().filter(|&&new| self.old_of(new).is_none()).filter_map(|new| keyed(new, Version::New));
        let news = news.into_group_map();
        for (key, olds) in olds.into_group_map() {
            if let ([old], Some([new])) = (&olds[..], news.get(&key).map(Vec::as_slice)) {
                self.link(*old, *new);
            }
        }
    }

    /// The same key for both elements of a pair.
    fn shared_key(&self, element: Element<'m>, version: Version) -> Option<ElementId> {
        match version {
            Version::Old => self.new_of(element).map(Element::key),
            Version::New => self.old_of(element).map(|_| element.key()),
        }
    }

    /// What a node without a name is known by.
    fn surroundings(&self, node: FlowNode<'m>, version: Version) -> Option<[Vec<ElementId>; 2]> {
        let keys = |nodes: Vec<FlowNode<'m>>| {
            nodes.into_iter().filter_map(|node| self.shared_key(*node, version)).sorted().collect_vec()
        };
        let around = [keys(node.predecessors().chain(node.host()).collect()), keys(node.successors().collect())];
        (node.name().is_none() && around.iter().any(|keys| !keys.is_empty())).then_some(around)
    }

    fn source(&self, connection: Element<'m>, version: Version) -> Option<ElementId> {
        self.shared_key(connection.ends().0.filter(|_| is_connection(connection))?, version)
    }

    /// The first node from `target` on that both versions have.
    fn landing(&self, target: Element<'m>, version: Version) -> Option<ElementId> {
        let chain = std::iter::successors(Some(target), |node| {
            node.cast::<FlowNode<'m>>()?.successors().next().map(Element::from)
        });
        chain.take(LONGEST_SPLICE).find_map(|node| self.shared_key(node, version))
    }

    fn link_parts(&mut self, old: Element<'m>, new: Element<'m>) {
        let is_part = |&child: &Element<'m>| !is_unit(child) || own_id(child).is_none();
        let olds = content::children(old).filter(|&child| self.new_of(child).is_none()).filter(is_part).collect_vec();
        let news = content::children(new).filter(|&child| self.old_of(child).is_none()).filter(is_part).collect_vec();
        for (old, new) in match_parts(&olds, &news, &self.renames) {
            self.link(old, new);
        }
    }
}

/// Pairs siblings of one tag and key: first those that say the same, then those that are most alike.
pub(crate) fn match_parts<'m>(
    olds: &[Element<'m>],
    news: &[Element<'m>],
    renames: &Renames<'m>,
) -> Vec<(Element<'m>, Element<'m>)> {
    let unchanged = Renames::default();
    let mut groups = FxHashMap::<_, [Vec<Element<'m>>; 2]>::default();
    for (side, elements, renames) in [(0, olds, renames), (1, news, &unchanged)] {
        for &element in elements {
            groups.entry((content::tag(element), content::key(element, renames))).or_default()[side].push(element);
        }
    }
    let mut pairs = Vec::new();
    for [olds, news] in groups.into_values() {
        match (&olds[..], &news[..]) {
            ([], _) | (_, []) => {}
            (&[old], &[new]) => pairs.push((old, new)),
            _ => pairs.extend(match_namesakes(&olds, &news, renames)),
        }
    }
    pairs
}

fn match_namesakes<'m>(
    olds: &[Element<'m>],
    news: &[Element<'m>],
    renames: &Renames<'m>,
) -> Vec<(Element<'m>, Element<'m>)> {
    let unchanged = &Renames::default();
    let mut by_digest = FxHashMap::<u64, VecDeque<Element<'m>>>::default();
    news.iter().for_each(|&new| by_digest.entry(content::digest(new, unchanged)).or_default().push_back(new));
    let equal = |&old: &Element<'m>| Some((old, by_digest.get_mut(&content::digest(old, renames))?.pop_front()?));
    let mut pairs = olds.iter().filter_map(equal).collect_vec();
    let (mut paired_olds, mut paired_news): (FxHashSet<_>, FxHashSet<_>) = pairs.iter().copied().unzip();
    let (olds, news) = (Changed::among(olds, &paired_olds, renames), Changed::among(news, &paired_news, unchanged));
    if olds.len() * news.len() > MOST_COMPARISONS {
        pairs.extend(olds.iter().zip(&news).map(|(old, new)| (old.element, new.element)));
        return pairs;
    }
    // Namesakes with nothing else in common are one thing only if they stand in the same place.
    let candidates = olds.iter().cartesian_product(&news).filter_map(|(old, new)| {
        let likeness = (old.values.intersection(&new.values).count(), old.place == new.place);
        let in_key = usize::from(content::key(new.element, unchanged).is_some());
        (likeness.0 > in_key || likeness.1).then_some((Reverse(likeness), old.element, new.element))
    });
    for (_, old, new) in candidates.sorted() {
        if !paired_olds.contains(&old) && paired_news.insert(new) {
            paired_olds.insert(old);
            pairs.push((old, new));
        }
    }
    pairs
}

/// A part of which the other version has no equal.
struct Changed<'m> {
    element: Element<'m>,
    /// How many unchanged namesakes stand before it.
    place: usize,
    /// A digest of each value in it, at any depth.
    values: FxHashSet<u64>,
}

impl<'m> Changed<'m> {
    fn among(namesakes: &[Element<'m>], unchanged: &FxHashSet<Element<'m>>, renames: &Renames<'m>) -> Vec<Self> {
        let changed = namesakes.iter().enumerate().filter(|(_, element)| !unchanged.contains(element));
        let read = |(earlier, (index, &element)): (usize, (usize, &Element<'m>))| {
            let values = element.descendants().chain([element]).flat_map(|inner| content::own_digests(inner, renames));
            Self { element, place: index - earlier, values: values.collect() }
        };
        changed.enumerate().map(read).collect()
    }
}
