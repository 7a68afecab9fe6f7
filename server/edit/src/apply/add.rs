//! The op `add`. A node is written first and wired in the next round, when it can be asked about like any other.

mod artifacts;
mod frames;

use bpmn_model::{Element, FlowNode, Kind};

use super::batch::{Batch, Round, id_of, refusal, refuse_fields};
use super::place::{Spot, Wired, Wiring, refuse_flow_fields};
use super::{Result, connect, flows, lanes, set, trigger};
use crate::ids::{IdStyle, Stem};
use crate::op::{Add, FlowFields, KindName, NodeFields, Placement, TriggerFields};
use crate::xml::{NewElement, Place};
use crate::{EditError, ErrorCode};

pub(super) fn run(batch: &mut Batch<'_>, op: &Add) -> Result {
    let name: KindName = op.node.kind.parse()?;
    let kind = name.kind;
    let misplaced = [
        ("text", op.text.is_some() && kind != Kind::TextAnnotation),
        ("members", !op.members.is_empty() && kind != Kind::Lane && kind != Kind::Group),
        ("process", op.process.is_some() && (kind != Kind::Participant || op.black_box)),
        ("blackBox", op.black_box && kind != Kind::Participant),
    ];
    refuse_fields(&misplaced, format_args!("this `{name}`"))?;
    if op.if_absent && batch.round(|round| is_there(round, op, name))? {
        return Ok(());
    }
    if kind.is(Kind::FlowNode) {
        return node(batch, &op.node, &op.place).map(drop);
    }
    check_plain(op, name)?;
    let id = match kind {
        Kind::Participant => batch.round(|round| frames::pool(round, op))?,
        Kind::Lane => frames::lane(batch, op)?,
        _ => batch.round(|round| artifacts::add(round, op, kind))?,
    };
    batch.round(|round| {
        round.alias(&op.node.alias, Some(&id), "element")?;
        let link =
            op.node.to.as_ref().map(|to| connect::link(round, round.find(&id)?, round.find(to)?, &Default::default()));
        round.alias(&op.node.out_as, link.transpose()?.as_deref(), "link")
    })?;
    set::values(batch, &id, &op.node.set.0)
}

/// Adds a flow node, and returns its id and those of its flows.
pub(super) fn node(batch: &mut Batch<'_>, fields: &NodeFields, place: &Placement) -> Result<(String, Wired)> {
    let kind = trigger::settle(fields.kind.parse()?, &fields.trigger, None)?;
    if !kind.kind.is(Kind::FlowNode) {
        return Err(EditError::usage(format!("`{kind}` is no flow node")).with_hint("Add it with an op of its own"));
    }
    refuse_fields(&[("collapsed", fields.collapsed && !kind.kind.is(Kind::SubProcess))], format_args!("`{kind}`"))?;
    let id = batch.round(|round| create(round, kind, fields, Spot::find(round, place)?))?;
    let wired = batch.round(|round| wire(round, round.node(&id)?, fields, Spot::find(round, place)?))?;
    set::values(batch, &id, &fields.set.0)?;
    Ok((batch.id(&id)?, wired))
}

fn create<'m>(round: &mut Round<'_, 'm>, kind: KindName, fields: &NodeFields, spot: Spot<'m>) -> Result<String> {
    let host = if let Wiring::On(host) = spot.wiring { Some(host) } else { None };
    if host.is_some() != (kind.kind == Kind::BoundaryEvent) {
        let hint =
            if host.is_some() { "Use `after`, or the kind `boundaryEvent`" } else { "Name its activity with `on`" };
        return Err(EditError::new(ErrorCode::InvalidPlacement, "`on` is for boundary events, and they need it")
            .with_hint(hint));
    }
    trigger::check_position(kind, host.map_or(spot.scope, Into::into))?;
    let place = spot.anchor.map(|(relation, anchor)| (relation, *anchor));
    let (id, mut node) = begin(round, kind.kind, fields, |style| style.stem(kind, fields.name.as_deref(), place))?;
    node = node.optional_attribute("attachedToRef", host.map(id_of));
    node = node.optional_attribute("triggeredByEvent", kind.is_event_sub_process.then_some("true"));
    match kind.trigger.flatten() {
        Some(trigger) if kind.is_event_sub_process => {
            let start = KindName { trigger: kind.trigger, ..Kind::StartEvent.into() };
            let start_id = round.fresh_id(&round.style().stem(start, None, None));
            let definition = trigger::new_definition(round, trigger, &start_id, None);
            node = node.child(NewElement::new(Kind::StartEvent).attribute("id", start_id).child(definition));
        }
        Some(trigger) => node = node.child(trigger::new_definition(round, trigger, &id, fields.name.as_deref())),
        None if kind.kind == Kind::UserTask
            && let Some(mark) = round.engine().user_task_mark =>
        {
            node = node.child(NewElement::new(Kind::ExtensionElements).child(NewElement::new(mark)));
        }
        None => {}
    }
    if kind.kind.is(Kind::SubProcess) {
        round.memory.hints.expanded.push((id.clone(), !fields.collapsed));
    }
    let position = match place {
        Some(("before", anchor)) => Place::Before(anchor),
        Some((_, anchor)) => Place::After(anchor),
        None => Place::Last,
    };
    round.xml.insert(spot.scope, node, position);
    Ok(id)
}

fn wire<'m>(round: &mut Round<'_, 'm>, node: FlowNode<'m>, fields: &NodeFields, spot: Spot<'m>) -> Result<Wired> {
    let event = node.child(Kind::StartEvent).unwrap_or(*node);
    let named = trigger::write(round, event, &fields.trigger)?;
    let mut wired = spot.wire(round, (node, node), &fields.into, None)?;
    if let Some(to) = &fields.to {
        let target = round.find(to)?;
        let is_successor = matches!(spot.wiring, Wiring::Splice(flow) if flow.target().map(Into::into) == Some(target));
        if !is_successor {
            let link = match target.cast().filter(|target: &FlowNode<'m>| target.process() == node.process()) {
                Some(target) => flows::create(round, (node, target), &FlowFields::default(), None)?,
                None => connect::link(round, *node, target, &Default::default())?,
            };
            wired.out = Some(link);
        }
    }
    match &fields.lane {
        Some(lane) => lanes::move_into(round, node, round.find_as(lane)?)?,
        None => {
            let lane = spot.inherited_lane(round, node);
            lanes::list(round, *node, lane);
        }
    }
    round.alias(&fields.alias, node.id(), "element")?;
    round.alias(&fields.flow_as, wired.into.as_deref(), "flow into the node")?;
    round.alias(&fields.out_as, wired.out.as_deref(), "flow out of the node")?;
    round.alias(&fields.ref_as, named.as_deref(), "message, error, signal or escalation")?;
    Ok(wired)
}

/// The id of a new element, and the element with what all kinds have.
fn begin(
    round: &mut Round<'_, '_>,
    kind: Kind,
    fields: &NodeFields,
    stem: impl FnOnce(&IdStyle) -> Stem,
) -> Result<(String, NewElement)> {
    let id = round.new_id(fields.id.as_deref(), stem)?;
    let name = fields.name.as_deref().filter(|name| !name.is_empty() && kind.attribute("name").is_some());
    let documentation =
        fields.doc.as_deref().filter(|doc| !doc.is_empty()).map(|doc| NewElement::new(Kind::Documentation).text(doc));
    let element = NewElement::new(kind).attribute("id", &id).optional_attribute("name", name).children(documentation);
    Ok((id, element))
}

/// Refuses, on something that is no flow node, the fields that are for those.
fn check_plain(op: &Add, kind: KindName) -> Result {
    let Placement { after, before, flow, on, within } = &op.place;
    if [after, before, flow, on].iter().any(|field| field.is_some())
        || (within.is_some() && kind.kind == Kind::Participant)
    {
        let hint = if kind.kind == Kind::Participant {
            "Leave the placement out"
        } else {
            "Link it to an element with `to`, or place it with `in`"
        };
        return Err(
            EditError::new(ErrorCode::InvalidPlacement, format!("`{kind}` is no part of the flow")).with_hint(hint)
        );
    }
    let NodeFields { trigger, into, lane, collapsed, flow_as, ref_as, .. } = &op.node;
    if *trigger != TriggerFields::default() {
        return Err(EditError::usage(format!("`{kind}` has no trigger")).with_hint("Leave the trigger's fields out"));
    }
    refuse_flow_fields(into)?;
    let given = [
        ("lane", lane.is_some()),
        ("collapsed", *collapsed),
        ("flowAs", flow_as.is_some()),
        ("refAs", ref_as.is_some()),
    ];
    refuse_fields(&given, format_args!("`{kind}`"))
}

/// Whether an earlier run of the op has made its element. Its aliases then name what is there.
fn is_there(round: &mut Round<'_, '_>, op: &Add, kind: KindName) -> Result<bool> {
    let fields = &op.node;
    let id = fields
        .id
        .as_deref()
        .ok_or_else(|| EditError::usage("`ifAbsent` needs an id to look for").with_hint("Give `id` too"))?;
    let Some(element) = round.model.by_id(id) else { return Ok(false) };
    if element.kind() != kind.kind {
        return Err(refusal(
            ErrorCode::DuplicateId,
            element,
            &format!("has the id `{id}`, and is no `{kind}`"),
            "Choose another id",
        ));
    }
    let node = element.cast::<FlowNode<'_>>();
    let roots = [Kind::Message, Kind::Error, Kind::Signal, Kind::Escalation];
    let targets = [element]
        .into_iter()
        .chain(element.descendants())
        .flat_map(Element::references)
        .filter_map(|found| found.target());
    round.alias(&fields.alias, Some(id), "element")?;
    round.alias(&fields.flow_as, node.and_then(|node| node.incoming().next()?.id()), "flow into the node")?;
    round.alias(&fields.out_as, node.and_then(|node| node.outgoing().next()?.id()), "flow out of the node")?;
    round.alias(
        &fields.ref_as,
        targets.filter(|target| roots.contains(&target.kind())).find_map(Element::id),
        "message, error, signal or escalation",
    )?;
    round.note(format!("{} is there already", element.title()));
    Ok(true)
}
