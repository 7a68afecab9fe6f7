//! Checks that the result of a merge has every change of both sides, and nothing less than what neither changed.
//!
//! It does not ask how the merge paired elements. It breaks each version into *facts*, such as "the `zeebe:input` with
//! the target `total` in task `A` has the source `=net`", and counts them. A fact that one side added must be in the
//! result, and one that a side removed must not. Only order is checked by the code that merges it.

use bpmn_model::{Element, ElementId, Kind, Model};
use itertools::Itertools;
use rustc_hash::{FxHashMap, FxHashSet};

use super::sides::is_empty_wrapper;
use super::{Attempt, described, order, values};
use crate::diff::comments::comments;
use crate::diff::content::{self, FullName, Renames, is_diagram_part, is_unit, own_id};

/// Something of a version that the result should have and lacks, or the other way round.
pub(super) struct Loss {
    /// 0 for the base, 1 for ours and 2 for theirs.
    pub(super) version: usize,
    pub(super) element: ElementId,
    pub(super) is_in_start_tag: bool,
    what: String,
    pub(super) reason: String,
}

impl Loss {
    /// Whether another attempt, whose ids may differ, has lost the same.
    pub(super) fn is_same(&self, other: &Self) -> bool {
        (self.version, self.element, &self.what) == (other.version, other.element, &other.what)
    }

    fn new(version: usize, element: Element<'_>, what: String, is_in_start_tag: bool) -> Self {
        let reason = format!("The change to {what}{} could not be merged", described(element));
        Self { version, element: element.key(), is_in_start_tag, what, reason }
    }
}

pub(super) fn losses(attempt: &Attempt) -> Vec<Loss> {
    let [base, ours, theirs] = attempt.versions.each_ref().map(|version| &**version);
    let mut facts = Facts::default();
    [base, ours, theirs, &attempt.merged]
        .into_iter()
        .enumerate()
        .for_each(|(version, model)| facts.read(version, model));
    let lost = facts.tallies.iter().filter_map(|(fact, tally)| facts.loss(fact, tally));
    let misordered =
        order::misordered([base, ours, theirs], &attempt.merged).into_iter().filter_map(|[ours, theirs]| {
            let (version, member) = theirs.map(|member| (2, member)).or(ours.map(|member| (1, member)))?;
            Some(Loss::new(version, member.parent()?, "the order in ".to_owned(), false))
        });
    lost.chain(misordered)
        .sorted_by(|a, b| (a.version, a.element, &a.what).cmp(&(b.version, b.element, &b.what)))
        .collect()
}

/// A number for a [`Step`], the same in all versions.
type Address = usize;

/// What an element is known by. Parts that nothing tells apart share an address.
#[derive(PartialEq, Eq, Hash)]
enum Step<'m> {
    Root,
    Unit(&'m str),
    Drawing(FullName<'m>, Option<&'m str>),
    Part(Address, FullName<'m>, Option<&'m str>),
}

#[derive(PartialEq, Eq, Hash)]
enum Claim<'m> {
    Exists,
    Tag(FullName<'m>),
    Parent(Address),
    Attribute(FullName<'m>, &'m str),
    /// Two lines that follow each other, which a merge by lines keeps together. None is the start or end.
    Text([Option<&'m str>; 2]),
    /// The white space before the text, or else after it.
    SpaceAround(bool, &'m str),
    /// A value uses a prefix, which has this URI.
    Prefix(&'m str, (&'m str, &'m str)),
    InLane(Address),
    Comment(String),
}

#[derive(Default)]
struct Tally<'m> {
    /// In the base, ours, theirs and the result.
    counts: [usize; 4],
    holders: [Option<Element<'m>>; 4],
    /// An element that the result may lack for good reasons, and then the fact too: a shape, or a lane's node.
    depends_on: Option<Address>,
}

#[derive(Default)]
struct Facts<'m> {
    addresses: FxHashMap<Step<'m>, Address>,
    tallies: FxHashMap<(Address, Claim<'m>), Tally<'m>>,
    /// The addresses that each version has.
    present: [FxHashSet<Address>; 4],
}

impl<'m> Facts<'m> {
    fn read(&mut self, version: usize, model: &'m Model) {
        // For each element, its address and that of the diagram's element that it depends on.
        let mut places = Vec::<(Address, Option<Address>)>::with_capacity(model.elements().len());
        for element in model.elements() {
            let parent = element.parent().map(|parent| places[parent.key().index()]);
            let address = self.address(step(element, parent.map(|(address, _)| address)));
            let is_drawing = is_diagram_part(element) && !element.is_foreign() && !element.is(Kind::DiExtension);
            let depends_on = if is_drawing { Some(address) } else { parent.and_then(|(_, depends_on)| depends_on) };
            places.push((address, depends_on));
            self.present[version].insert(address);
            if content::is_list_entry(element) && !element.is_foreign() {
                continue;
            }
            let around = parent.filter(|_| is_unit(element)).map(|(address, _)| Claim::Parent(address));
            let exists = (!is_drawing && !is_empty_wrapper(element)).then_some(Claim::Exists);
            for claim in claims(element).into_iter().chain(around).chain(exists) {
                self.count(version, (address, claim), element, depends_on);
            }
        }
        let place = |element: Element<'m>| places[element.key().index()];
        for lane in model.all(Kind::Lane) {
            for node in lane.targets(Kind::FlowNodeRef).unique() {
                self.count(version, (place(node).0, Claim::InLane(place(lane).0)), lane, Some(place(node).0));
            }
        }
        for comment in comments(model) {
            let around = || model.element_at(comment.range.start()).or(model.root());
            let Some((holder, root)) = comment.silenced.or_else(around).zip(model.root()) else { continue };
            let (address, depends_on) = place(comment.silenced.unwrap_or(root));
            self.count(version, (address, Claim::Comment(comment.words)), holder, depends_on);
        }
    }

    fn address(&mut self, step: Step<'m>) -> Address {
        let next = self.addresses.len();
        *self.addresses.entry(step).or_insert(next)
    }

    fn count(&mut self, version: usize, fact: (Address, Claim<'m>), holder: Element<'m>, depends_on: Option<Address>) {
        let tally = self.tallies.entry(fact).or_default();
        tally.counts[version] += 1;
        tally.holders[version].get_or_insert(holder);
        tally.depends_on = depends_on;
    }

    fn loss(
        &self,
        (address, claim): &(Address, Claim<'m>),
        Tally { counts, holders, depends_on }: &Tally<'m>,
    ) -> Option<Loss> {
        let [base, ours, theirs, result] = counts.map(|count| count as isize);
        // Where both sides added or both removed the fact, that may be one change or two.
        let (ours, theirs) = (ours - base, theirs - base);
        let shared = if ours.signum() == theirs.signum() { ours.signum() * ours.abs().min(theirs.abs()) } else { 0 };
        let (as_one, as_two) = (base + ours + theirs - shared, base + ours + theirs);
        let version = match () {
            _ if depends_on.is_some_and(|address| !self.present[3].contains(&address)) => return None,
            _ if result < as_one.min(as_two) => [2, 1, 0].into_iter().find(|&it| it == 0 || counts[it] > counts[0])?,
            _ if result > as_one.max(as_two) && (ours < 0 || theirs < 0) => 0,
            _ => return None,
        };
        let (holder, is_surplus) = (holders[version]?, result > as_one);
        let is_excused = match claim {
            // Layout may draw a shape anew.
            _ if is_diagram_part(holder) && (ours, theirs) == (0, 0) => true,
            // Both sides may have drawn their first diagram, of which only one stays.
            Claim::Attribute(("", "bpmnElement"), _) if holder.is(Kind::Plane) => !self.present[0].contains(address),
            // The other side may add to a list that one side has dropped.
            Claim::Exists if holder.kind() == Kind::ExtensionElements => true,
            Claim::Exists => {
                is_surplus && holder.is_foreign() && holders[3].is_some_and(|it| it.children().next().is_some())
            }
            Claim::Prefix(..) => is_surplus,
            _ => false,
        };
        let what = match claim {
            Claim::Exists | Claim::Tag(_) | Claim::Parent(_) => String::new(),
            Claim::Attribute((_, local), _) => format!("`{local}` of "),
            Claim::Text(_) | Claim::SpaceAround(..) => "the text of ".to_owned(),
            Claim::Prefix(_, (prefix, _)) => format!("the prefix `{prefix}` in "),
            Claim::InLane(_) => "the nodes of ".to_owned(),
            Claim::Comment(_) => "a comment on ".to_owned(),
        };
        (!is_excused)
            .then(|| Loss::new(version, holder, what, matches!(claim, Claim::Attribute(..) | Claim::Prefix(..))))
    }
}

fn step(element: Element<'_>, parent: Option<Address>) -> Step<'_> {
    let (tag, none) = (content::tag(element), &Renames::default());
    match (parent, own_id(element)) {
        (None, _) => Step::Root,
        (Some(parent), _) if element.is_foreign() => Step::Part(parent, tag, content::key(element, none)),
        (_, Some(id)) if is_unit(element) || element.is(Kind::LabelStyle) || element.is(Kind::Diagram) => {
            Step::Unit(id)
        }
        _ if element.is(Kind::Shape) || element.is(Kind::Edge) => Step::Drawing(tag, content::key(element, none)),
        (Some(parent), _) => Step::Part(parent, tag, None),
    }
}

/// What an element says itself.
fn claims(element: Element<'_>) -> Vec<Claim<'_>> {
    let mut claims = Vec::from_iter(is_unit(element).then(|| Claim::Tag(content::tag(element))));
    for (name, value) in content::values(element) {
        match name {
            Some(("", "id")) if !element.is_foreign() => continue,
            Some(name) if content::is_bookkeeping(element, name) || values::is_geometry(element, name) => continue,
            Some(name) => claims.push(Claim::Attribute(name, value)),
            None => {
                let [before, text, after] = values::split_off_space(value);
                let lines = [None].into_iter().chain(text.split('\n').map(Some)).chain([None]);
                claims.extend(lines.tuple_windows().map(|(first, second)| Claim::Text([first, second])));
                let spaces = [(true, before), (false, after)].into_iter().filter(|(_, space)| !space.is_empty());
                claims.extend(spaces.map(|(is_before, space)| Claim::SpaceAround(is_before, space)));
            }
        }
        let context = if name.is_some() { value } else { "" };
        claims.extend(content::prefixes_in(element, value).map(|binding| Claim::Prefix(context, binding)));
    }
    claims
}
