//! What follows from any op once the flows have their new ends: ids that spell those ends, and the `incoming` and
//! `outgoing` lists. No op needs to think of either.

use std::collections::BTreeMap;

use bpmn_model::{Element, FlowNode, Kind, Model};
use rustc_hash::FxHashMap;

use super::batch::{Round, id_of};
use super::{Result, rename};
use crate::WarningCode;
use crate::xml::{NewElement, Place};

/// `before` is the model before the op.
pub(super) fn run(round: &mut Round<'_, '_>, before: &Model) -> Result {
    let model = round.model;
    if std::ptr::eq(model, before) {
        return Ok(());
    }
    let old_ids: FxHashMap<_, _> =
        round.memory.hints.renamed.iter().map(|(old, new)| (new.clone(), old.clone())).collect();
    let end_ids =
        |flow: Element<'_>| <[_; 2]>::from(flow.ends()).map(|end| end.and_then(Element::id).map(str::to_owned));
    // The flows that have new ends, each with the id that it will have.
    let mut rewired = BTreeMap::new();
    for flow in model.all(Kind::SequenceFlow).chain(model.all(Kind::MessageFlow)).chain(model.all(Kind::Association)) {
        let Some(id) = flow.id() else { continue };
        let was = before.by_id(old_ids.get(id).map_or(id, String::as_str));
        let is_same = |was: Element<'_>| ["sourceRef", "targetRef"].iter().all(|end| was.value(end) == flow.value(end));
        if was.is_some_and(|was| is_same(was) || end_ids(was) == end_ids(flow)) || model.by_id(id) != Some(flow) {
            continue;
        }
        let renamed = was.and_then(|was| respell(round, was, flow));
        rewired.insert(flow, renamed.unwrap_or_else(|| id.to_owned()));
    }
    mend_lists(round, before, &rewired);
    Ok(())
}

fn respell<'m>(round: &mut Round<'_, 'm>, was: Element<'_>, flow: Element<'m>) -> Option<String> {
    let stem = round.style().respelled(was, flow).filter(|_| !round.memory.explicit.contains(id_of(flow)))?;
    if round.options.keep_flow_ids && !round.memory.generated.contains(id_of(flow)) {
        let message = format!("The id `{}` spells ends that the flow no longer has", id_of(flow));
        round.warn(WarningCode::FlowIdStale, flow, message);
        return None;
    }
    let id = round.fresh_id(&stem);
    // The op may have removed a flow of this id, whose edge is yet to be pruned.
    for stale in round.model.all(Kind::Edge).filter(|edge| edge.value("bpmnElement") == Some(&id)) {
        round.xml.remove(stale);
    }
    rename::write(round, flow, &id);
    Some(id)
}

fn mend_lists<'m>(round: &mut Round<'_, 'm>, before: &Model, rewired: &BTreeMap<Element<'m>, String>) {
    let lists_flows = |list| round.start.all(list).len() > 0 || round.start.flows().len() == 0;
    for (list, end, is_kept) in
        [(Kind::Incoming, "targetRef"), (Kind::Outgoing, "sourceRef")].map(|(list, end)| (list, end, lists_flows(list)))
    {
        let mut stale = BTreeMap::<_, Vec<_>>::new();
        for entry in round.model.all(list).flat_map(Element::references) {
            let is_stale = match entry.target() {
                Some(flow) => rewired.contains_key(&flow) && flow.target(end) != Some(entry.owner()),
                None => before.by_id(entry.id()).is_some(),
            };
            if is_stale {
                stale.entry(entry.owner()).or_default().push(entry.holder());
            }
        }
        for (flow, id) in rewired.iter().filter(|(flow, _)| flow.is(Kind::SequenceFlow) && is_kept) {
            let Some(node) = flow.target(end).and_then(Element::cast::<FlowNode<'m>>) else { continue };
            if flow.referrers_as(list.tag()).any(|owner| owner == *node) {
                continue;
            }
            // A flow that takes the place of another keeps that place in the list.
            match stale.get_mut(&node).and_then(Vec::pop) {
                Some(entry) => round.xml.set_text(entry, id),
                None => round.xml.insert(*node, NewElement::new(list).text(id), Place::Last),
            }
        }
        for entry in stale.into_values().flatten() {
            round.xml.remove(entry);
        }
    }
}
