//! The op `remove`. What goes along follows from the schema: whatever cannot do without a reference to what is gone.

use std::collections::BTreeSet;

use bpmn_model::query::{self, Steps};
use bpmn_model::schema::ValueType;
use bpmn_model::{Element, FlowNode, Kind, Participant, Reference, SequenceFlow};
use rustc_hash::FxHashSet;

use super::Result;
use super::batch::{Batch, Round, listed, refusal, refuse_fields};
use super::bridge::{self, Bridging, Nodes};
use super::connect::PLACEHOLDER;
use crate::op::Remove;
use crate::{ErrorCode, WarningCode};

pub(super) fn run(batch: &mut Batch<'_>, op: &Remove) -> Result {
    let bridges = op.bridge != Some(false) && !op.with_branch;
    refuse_fields(&[("bridgeAll", op.bridge_all && !bridges)], "`withBranch` or \"bridge\":false")?;
    batch.round(|round| {
        let mut named = BTreeSet::new();
        for id in &op.ids {
            match round.find(id) {
                Err(error) if op.if_exists && error.code == ErrorCode::NotFound => {
                    round.note(format!("`{id}` is not there"))
                }
                Ok(root) if root.parent().is_none() => {
                    return Err(refusal(ErrorCode::WrongKind, root, "is the whole file", "Name what is in it"));
                }
                found => drop(named.insert(found?)),
            }
        }
        if op.with_branch {
            for element in named.clone() {
                named.extend(branch(element)?.into_iter().map(Element::from));
            }
        }
        let gap = bridge::with_boundary_events(named.iter().copied().filter_map(Element::cast));
        let bridging = if op.bridge_all { Bridging::All } else { Bridging::Plain };
        let kept = if bridges {
            bridge::close(round, &gap, bridging, |flow| named.contains(&flow))?
        } else {
            FxHashSet::default()
        };
        with_dependents(round, named, &kept);
        Ok(())
    })
}

/// The nodes that only `element` leads to.
fn branch(element: Element<'_>) -> Result<Vec<FlowNode<'_>>> {
    let Some(node) = element.cast::<FlowNode<'_>>() else {
        return Ok(element.cast::<SequenceFlow<'_>>().map(query::branch).unwrap_or_default());
    };
    let steps = Steps::new(element.model());
    let beyond = steps.reach([node], |_| true);
    let is_entry = |&other: &FlowNode<'_>| other != node && steps.to(other).any(|step| !beyond.contains(&step.node));
    let shared = steps.reach(beyond.iter().copied().filter(is_entry), |other| other != node);
    let own: Nodes<'_> = beyond.difference(&shared).copied().chain([node]).collect();
    let ways_in: Vec<_> =
        node.incoming().filter(|flow| flow.source().is_some_and(|source| !own.contains(&source))).collect();
    if ways_in.len() > 1 {
        let hint = format!("Remove one of the flows {} with `withBranch`, or leave `withBranch` out", listed(ways_in));
        return Err(refusal(ErrorCode::AmbiguousBranch, node, "merges several branches", hint));
    }
    Ok(own.into_iter().collect())
}

/// Removes `elements` and all that depends on them, except what is `kept` because it has been led elsewhere.
pub(super) fn with_dependents<'m>(
    round: &mut Round<'_, 'm>,
    elements: impl IntoIterator<Item = Element<'m>>,
    kept: &FxHashSet<Element<'m>>,
) {
    let mut removal = Removal { open: elements.into_iter().collect(), ..Removal::default() };
    while !removal.open.is_empty() {
        removal.spread(kept);
        removal.open = removal.left_without_purpose();
    }
    for &element in
        removal.going.iter().filter(|element| element.parent().is_none_or(|parent| !removal.going.contains(&parent)))
    {
        if round.xml.remove(element) {
            round.note(format!("The comment on {} went with it", element.described()));
        }
    }
    for reference in removal.optional.into_iter().filter(|reference| !removal.going.contains(&reference.holder())) {
        let (holder, role) = (reference.holder(), reference.role());
        if matches!(reference.value_type(), ValueType::Key(_)) {
            round.note(format!("`{role}` still names `{}`, which may be in another file", reference.id()));
            continue;
        }
        round.xml.remove_attribute(holder, role);
        if role != "default" {
            let owner =
                holder.parent().filter(|_| holder.is(Kind::EventDefinition) || holder.is_foreign()).unwrap_or(holder);
            round.warn(
                WarningCode::PropertyDropped,
                owner,
                format!("{} lost its `{role}` with `{}`", owner.title(), reference.id()),
            );
        }
    }
}

#[derive(Default)]
struct Removal<'m> {
    going: BTreeSet<Element<'m>>,
    open: Vec<Element<'m>>,
    /// References to what goes, which their holders can do without.
    optional: Vec<Reference<'m>>,
}

impl<'m> Removal<'m> {
    fn spread(&mut self, kept: &FxHashSet<Element<'m>>) {
        while let Some(element) = self.open.pop() {
            if self.going.insert(element) {
                self.open.extend(element.children());
                element
                    .referrers()
                    .filter(|reference| !kept.contains(&reference.holder()))
                    .for_each(|reference| self.follow(reference));
            }
        }
    }

    fn follow(&mut self, reference: Reference<'m>) {
        let (holder, role) = (reference.holder(), reference.role());
        let is_required = |spec: &bpmn_model::schema::AttributeSpec| spec.is_required || role == "dataObjectRef";
        match holder.kind() {
            // The diagram and the lists of flows follow later.
            kind if kind.is(Kind::DiagramElement) || kind == Kind::Incoming || kind == Kind::Outgoing => {}
            _ if matches!(reference.value_type(), ValueType::Key(_)) => self.optional.push(reference),
            Kind::SourceRef if reference.owner().children_of(Kind::SourceRef).count() > 1 => self.open.push(holder),
            Kind::SourceRef | Kind::TargetRef => self.open.push(reference.owner()),
            kind if reference.attribute_name().is_none() || kind.attribute(role).is_some_and(is_required) => {
                self.open.push(holder)
            }
            _ => self.optional.push(reference),
        }
    }

    /// What was there only for something that goes, and containers that would be left empty.
    fn left_without_purpose(&self) -> Vec<Element<'m>> {
        let stays = |element: Element<'m>| !self.going.contains(&element);
        let is_unused = |served: &Element<'m>, role| served.referrers_as(role).all(|user| !stays(user));
        let served = self.going.iter().filter_map(|&element| match element.kind() {
            Kind::Participant => {
                element.cast::<Participant<'m>>()?.process().filter(|process| is_unused(process, "processRef"))
            }
            Kind::DataObjectReference => {
                element.target("dataObjectRef").filter(|object| object.referrers().all(|user| !stays(user.holder())))
            }
            Kind::Group => element
                .target("categoryValueRef")
                .filter(|value| value.referrers().all(|user| !user.holder().is(Kind::Group) || !stays(user.holder()))),
            Kind::DataInputAssociation => element
                .targets(Kind::TargetRef)
                .find(|input| input.name() == Some(PLACEHOLDER) && is_unused(input, "targetRef")),
            _ => None,
        });
        let containers = self.going.iter().filter_map(|element| element.parent());
        let containers: BTreeSet<_> = containers
            .filter(|parent| parent.is(Kind::LaneSet) || parent.is(Kind::Category) || parent.is(Kind::Collaboration))
            .collect();
        let emptied = containers.into_iter().filter(|parent| !parent.children().any(stays));
        served.chain(emptied).filter(|&element| stays(element)).collect()
    }
}
