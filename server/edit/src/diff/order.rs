//! Where the order of elements means something.
//!
//! A *sequence* is a set of elements whose order is compared: the flows that leave one node, of which a gateway takes
//! the first that holds, or those children of one element that do the same job, such as its input mappings.

use bpmn_model::{Element, Kind};
use itertools::Itertools;

use super::content::{self, FullName, is_diagram_part};
use super::pairing::Pairing;

/// The element that a sequence belongs to, and the tag of its members. That is empty where they may have any.
#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
pub(crate) struct Sequence<'m> {
    owner: Element<'m>,
    tag: FullName<'m>,
}

/// No tool reads anything from the order of these, and modelers change it by themselves.
const UNORDERED: [Kind; 8] = [
    Kind::FlowElement,
    Kind::Artifact,
    Kind::RootElement,
    Kind::MessageFlow,
    Kind::ConversationNode,
    Kind::ConversationLink,
    Kind::Incoming,
    Kind::FlowNodeRef,
];

pub(crate) fn sequence_of(element: Element<'_>) -> Option<Sequence<'_>> {
    let (parent, tag) = (element.parent()?, content::tag(element));
    let is_unordered = || UNORDERED.iter().any(|&kind| element.is(kind)) && !element.is(Kind::EventDefinition);
    if element.is_foreign() {
        let is_any_tag = element.kind() == Kind::Unknown || matches!(parent.kind(), Kind::Unknown | Kind::CamundaList);
        Some(Sequence { owner: parent, tag: if is_any_tag { ("", "") } else { tag } })
    } else if element.is(Kind::SequenceFlow) {
        Some(Sequence { owner: element.ends().0.filter(|source| source.parent() == Some(parent))?, tag })
    } else {
        (!is_diagram_part(element) && !is_unordered()).then_some(Sequence { owner: parent, tag })
    }
}

/// The members of each sequence of `owner` that has more than one.
pub(crate) fn sequences(owner: Element<'_>) -> Vec<Vec<Element<'_>>> {
    let candidates = content::children(owner).chain(owner.referrers_as("sourceRef"));
    let members = candidates.filter_map(|member| Some((sequence_of(member).filter(|it| it.owner == owner)?, member)));
    let members = members.sorted().collect_vec();
    let lists = members.chunk_by(|a, b| a.0 == b.0).filter(|list| list.len() > 1);
    lists.map(|list| list.iter().map(|&(_, member)| member).collect()).collect()
}

/// The members of the sequence that `member` is in, if there are others.
pub(crate) fn members_with(member: Element<'_>) -> Vec<Element<'_>> {
    let lists = sequence_of(member).map(|sequence| sequences(sequence.owner)).unwrap_or_default();
    lists.into_iter().find(|list| list.contains(&member)).unwrap_or_default()
}

/// Whether a process may run otherwise when these members trade places. Engines read headers and properties into a
/// map, and the drawing has the order of pools and lanes.
pub(crate) fn order_counts(members: &[Element<'_>]) -> bool {
    match members.first().map(|first| first.kind()) {
        Some(Kind::Lane | Kind::Participant) | None => false,
        Some(Kind::ZeebeHeader | Kind::ZeebeProperty | Kind::CamundaProperty) => {
            !members.iter().map(|&member| content::key(member, &Default::default())).all_unique()
        }
        Some(_) => true,
    }
}

/// The old versions of those of `members` that were in this sequence before, if their order is new and counts.
pub(crate) fn reordered<'m>(pairing: &Pairing<'m>, members: &[Element<'m>]) -> Option<Vec<Element<'m>>> {
    let owner = pairing.old_of(sequence_of(*members.first()?)?.owner)?;
    let olds = members.iter().filter_map(|&member| pairing.old_of(member));
    let olds = olds.filter(|&old| sequence_of(old).is_some_and(|sequence| sequence.owner == owner)).collect_vec();
    (!olds.is_sorted() && order_counts(members)).then_some(olds)
}
