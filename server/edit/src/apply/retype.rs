//! The op `retype`. The element stays, and loses only what the schema does not allow its new kind.

use bpmn_model::{Element, FlowNode, Kind, Namespace};
use bpmn_semantics::legality::{can_leave_running, interruption_flag, may_follow};
use itertools::Itertools;
use rustc_hash::FxHashSet;

use super::batch::{Batch, Round, id_of, listed, refusal};
use super::{Result, flows, remove, rename, trigger};
use crate::op::{KindName, Retype, TriggerFields};
use crate::xml::{NewElement, Place};
use crate::{ErrorCode, WarningCode};

pub(super) fn run(batch: &mut Batch<'_>, op: &Retype) -> Result {
    change(batch, &op.id, op.kind.parse()?, &op.trigger)
}

pub(super) fn change(batch: &mut Batch<'_>, id: &str, kind: KindName, fields: &TriggerFields) -> Result {
    let old = batch.round(|round| {
        let node = round.node(id)?;
        let kind = trigger::settle(kind, fields, node.trigger())?;
        check_family(node, kind)?;
        if node.is(Kind::Event) {
            change_trigger(round, node, kind)?;
        }
        change_kind(round, node, kind)?;
        Ok(KindName::of(*node))
    })?;
    batch.round(|round| {
        let node = round.node(id)?;
        trigger::write(round, *node, fields)?;
        if KindName::of(*node) != old {
            check_flows(round, node, old)?;
            warn_of_vendor_content(round, *node, old.kind);
            update_prefix(round, *node, old);
        }
        Ok(())
    })
}

/// Whether an element of the one kind can stay where it is as the other.
pub(super) fn can_become(old: Kind, new: Kind) -> bool {
    let family = |kind: Kind| match kind {
        Kind::IntermediateThrowEvent => Kind::IntermediateCatchEvent,
        _ => [Kind::Activity, Kind::Gateway].into_iter().find(|&family| kind.is(family)).unwrap_or(kind),
    };
    family(old) == family(new)
}

fn check_family(node: FlowNode<'_>, new: KindName) -> Result {
    if !can_become(node.kind(), new.kind) {
        return Err(refusal(
            ErrorCode::WrongKind,
            node,
            &format!("cannot become `{new}`"),
            "Add the new element beside it, and remove it",
        ));
    }
    match new.is_event_sub_process && new.trigger.is_some() {
        true => Err(refusal(
            ErrorCode::Usage,
            node,
            "takes no trigger",
            "Use the kind `eventSubProcess`, and retype its start event",
        )),
        false => Ok(()),
    }
}

fn change_trigger<'m>(round: &mut Round<'_, 'm>, event: FlowNode<'m>, kind: KindName) -> Result {
    let trigger = kind.trigger.flatten();
    if trigger == event.trigger() {
        return Ok(());
    }
    trigger::check_position(kind, event.host().map(Element::from).or(event.parent()).unwrap_or(*event))?;
    let old = event.children().filter(|child| child.is(Kind::EventDefinition) || child.is(Kind::EventDefinitionRef));
    let old = old.chain(event.event_definitions().filter(|definition| definition.is_foreign()));
    let (kept, old): (Vec<_>, Vec<_>) = old.partition(|definition| Some(definition.kind()) == trigger);
    for definition in old.iter().filter(|old| {
        old.is_foreign() || old.children().next().is_some() || old.attributes().any(|found| found.name() != "id")
    }) {
        dropped(round, *event, definition.xml().local_name());
    }
    remove::with_dependents(round, old, &FxHashSet::default());
    if let Some(trigger) = trigger.filter(|_| kept.is_empty()) {
        let definition = trigger::new_definition(round, trigger, id_of(event), event.name());
        round.xml.insert(*event, definition, Place::Last);
    }
    if !event.is_interrupting() && !can_leave_running(trigger) {
        round.xml.remove_attribute(*event, interruption_flag(*event));
        dropped(round, *event, "nonInterrupting");
    }
    Ok(())
}

fn change_kind<'m>(round: &mut Round<'_, 'm>, node: FlowNode<'m>, new: KindName) -> Result {
    let (old, kind) = (node.kind(), new.kind);
    if kind.is(Kind::SubProcess) && new.is_event_sub_process != node.is_event_sub_process() {
        round.put(*node, "triggeredByEvent", if new.is_event_sub_process { "true" } else { "" });
    }
    if old == kind {
        return Ok(());
    }
    round.xml.rename(*node, kind);
    for attribute in node
        .attributes()
        .filter(|found| old.attribute(found.name()).is_some() && kind.attribute(found.name()).is_none())
    {
        round.xml.remove_attribute(*node, attribute);
        if !matches!(attribute.as_str(), "false" | "##unspecified" | "##WebService") {
            dropped(round, *node, attribute.name());
        }
    }
    let misfits = node
        .children()
        .filter(|child| old.slot_for(child.kind()).is_some() && kind.slot_for(child.kind()).is_none())
        .collect_vec();
    let is_content = |child: &Element<'m>| child.is(Kind::FlowElement) || child.is(Kind::Artifact);
    if misfits.iter().any(is_content) && !round.options.force {
        let hint = "Give `force` to drop it, or first move it out with `move` and `in`";
        return Err(refusal(
            ErrorCode::WouldDropContent,
            node,
            &format!("has content, which `{new}` cannot hold"),
            hint,
        ));
    }
    misfits.iter().filter(|child| !is_content(child)).for_each(|child| dropped(round, *node, child.xml().local_name()));

    // In Camunda 8 this mark is a part of how a user task is spelled.
    let mark = node.extension(Kind::ZeebeUserTask);
    if kind == Kind::UserTask
        && mark.is_none()
        && let Some(needed) = round.engine().user_task_mark
    {
        round.xml.add_extension(*node, NewElement::new(needed));
    }
    let mark = mark
        .filter(|_| old == Kind::UserTask)
        .and_then(|mark| if node.extensions().count() == 1 { mark.parent() } else { Some(mark) });
    remove::with_dependents(round, misfits.into_iter().chain(mark), &FxHashSet::default());
    Ok(())
}

/// The flows stay, so the new kind must be able to have them.
fn check_flows<'m>(round: &mut Round<'_, 'm>, node: FlowNode<'m>, old: KindName) -> Result {
    let remove_first = |flows: Vec<_>| format!("Remove {} first", listed::<bpmn_model::SequenceFlow<'m>>(flows));
    if let Some(why) = node.why_no_flow_enters().filter(|_| node.incoming().len() > 0) {
        return Err(refusal(ErrorCode::InvalidTarget, node, why, remove_first(node.incoming().collect())));
    }
    if let Some(why) = node.why_no_flow_leaves().filter(|_| node.outgoing().len() > 0) {
        return Err(refusal(ErrorCode::InvalidSource, node, why, remove_first(node.outgoing().collect())));
    }
    if node.is_event_sub_process() && node.boundary_events().next().is_some() {
        return Err(refusal(
            ErrorCode::InvalidHost,
            node,
            "would be an event sub-process with boundary events",
            format!("Remove {} first", listed(node.boundary_events())),
        ));
    }
    for flow in node.incoming().chain(node.outgoing()) {
        if let Some((source, target)) =
            flow.source().zip(flow.target()).filter(|&(source, target)| !may_follow(source, target, None))
        {
            flows::warn_of_wiring(round, source, target, flow.id(), Some(flow));
        }
    }
    let ignores_conditions = |kind| matches!(kind, Kind::ParallelGateway | Kind::EventBasedGateway);
    for flow in node
        .outgoing()
        .filter(|flow| flow.condition().is_some() && ignores_conditions(node.kind()) && !ignores_conditions(old.kind))
    {
        round.warn(
            WarningCode::PropertyInapplicable,
            *flow,
            format!("{} has a condition, which means nothing after {}", flow.title(), node.described()),
        );
    }
    Ok(())
}

fn warn_of_vendor_content<'m>(round: &mut Round<'_, 'm>, node: Element<'m>, old: Kind) {
    let is_lost = |applies: &dyn Fn(Kind) -> bool| applies(old) && !applies(node.kind());
    let reads =
        |kind: Kind, namespace: Namespace, name: &str| kind.vendor_attributes(namespace).any(|spec| spec.name == name);
    let attributes =
        node.attributes().filter(|found| is_lost(&|kind| reads(kind, found.namespace(), found.local_name())));
    let extensions =
        node.extensions().filter(|found| is_lost(&|kind| found.kind().hosts().iter().any(|&host| kind.is(host))));
    for name in attributes.map(|found| found.name()).chain(extensions.map(|found| found.xml().name())) {
        round.warn(
            WarningCode::PropertyInapplicable,
            node,
            format!("`{name}` stays, but means nothing on {}", node.described()),
        );
    }
}

fn update_prefix<'m>(round: &mut Round<'_, 'm>, node: Element<'m>, old: KindName) {
    let id = id_of(node);
    let Some(stem) = round.style().with_prefix_for(id, old, KindName::of(node)) else { return };
    if round.memory.generated.contains(id) {
        let corrected = round.fresh_id(&stem);
        return rename::write(round, node, &corrected);
    }
    let fitting = stem.first_free(|id| round.is_taken(id));
    round.warn(
        WarningCode::IdPrefixStale,
        node,
        format!("The id `{id}` says that it is `{old}`; `{fitting}` would fit"),
    );
}

fn dropped(round: &mut Round<'_, '_>, node: Element<'_>, what: &str) {
    round.warn(WarningCode::PropertyDropped, node, format!("{} lost its `{what}`", node.title()));
}
