//! The op `wrap`: a new sub-process takes the place of a run of nodes, which get a start and an end inside it.

use bpmn_model::{Element, FlowNode, Kind, SequenceFlow};
use itertools::Itertools;

use super::batch::{Batch, Round, id_of, listed, refusal};
use super::bridge::{self, Nodes};
use super::{Result, flows, lanes, relocate};
use crate::op::{FlowFields, Wrap};
use crate::xml::{NewElement, Place};
use crate::{EditError, ErrorCode};

pub(super) fn run(batch: &mut Batch<'_>, op: &Wrap) -> Result {
    let id = batch.round(|round| create(round, op))?;
    let (head, tail) = batch.round(|round| take_place(round, op, round.node(&id)?))?;
    batch.round(|round| {
        let nodes = nodes(round, op)?.into_iter().map(Element::from).collect_vec();
        relocate::carry(round, &nodes, round.find(&id)?);
        Ok(())
    })?;
    batch.round(|round| {
        let sub_process = round.find(&id)?;
        let own =
            |kind, is_own: fn(&FlowNode<'_>) -> bool| sub_process.nodes().filter(|node| node.is(kind)).find(is_own);
        if let Some(start) = own(Kind::StartEvent, |_| true) {
            flows::create(round, (start, round.node(&head)?), &FlowFields::default(), None)?;
        }
        match (tail, own(Kind::EndEvent, |end| end.incoming().len() == 0)) {
            (Some(Tail::Node(tail)), Some(end)) => {
                drop(flows::create(round, (round.node(&tail)?, end), &FlowFields::default(), None)?)
            }
            (Some(Tail::Flow(exit)), Some(end)) => flows::retarget(round, round.find_as(&exit)?, end),
            _ => {}
        }
        Ok(())
    })
}

/// What has yet to be led to the new end event.
enum Tail {
    Node(String),
    /// The old way out, where it carries a decision that belongs inside.
    Flow(String),
}

fn create(round: &mut Round<'_, '_>, op: &Wrap) -> Result<String> {
    let (entry, exit) = ways(&nodes(round, op)?)?;
    let Some((before, head)) = entry.source().zip(entry.target()) else {
        return Err(EditError::usage("The run has no way in"));
    };
    let id = round.new_id(op.id.as_deref(), |style| {
        style.stem(Kind::SubProcess.into(), op.name.as_deref(), Some(("after", *before)))
    })?;
    let mut event = |kind: Kind, word: &str| {
        let name = op.name.as_ref().map(|name| format!("{word} {name}"));
        NewElement::new(kind).attribute("id", round.fresh_id(&round.style().stem(kind.into(), name.as_deref(), None)))
    };
    let events = [Some(event(Kind::StartEvent, "start")), exit.map(|_| event(Kind::EndEvent, "end"))];
    let sub_process =
        NewElement::new(Kind::SubProcess).attribute("id", &id).optional_attribute("name", op.name.as_deref());
    round.xml.insert(
        head.parent().unwrap_or(*head),
        sub_process.children(events.into_iter().flatten()),
        Place::Before(*head),
    );
    round.memory.hints.expanded.push((id.clone(), true));
    round.alias(&op.alias, Some(&id), "element")?;
    Ok(id)
}

/// Gives the run's ways in and out, and its lane, to the sub-process. The result is its first node and its tail.
fn take_place<'m>(round: &mut Round<'_, 'm>, op: &Wrap, sub_process: FlowNode<'m>) -> Result<(String, Option<Tail>)> {
    let nodes = nodes(round, op)?;
    let (entry, exit) = ways(&nodes)?;
    let head = entry.target().unwrap_or(sub_process);
    flows::retarget(round, entry, sub_process);
    lanes::list(round, *sub_process, head.lane());
    nodes.iter().for_each(|node| lanes::unlist(round, **node));
    let tail = match exit.and_then(|exit| Some((exit, exit.source()?, exit.target()?))) {
        Some((exit, last, successor))
            if exit.id().is_some()
                && (last.outgoing().len() > 1 || exit.condition().is_some() || exit.is_default()) =>
        {
            flows::create(round, (sub_process, successor), &FlowFields::default(), Some(exit))?;
            round.xml.set_attribute(*exit, "targetRef", id_of(last));
            Some(Tail::Flow(id_of(exit).to_owned()))
        }
        Some((exit, last, _)) => {
            round.xml.set_attribute(*exit, "sourceRef", id_of(sub_process));
            Some(Tail::Node(id_of(last).to_owned()))
        }
        None => None,
    };
    Ok((id_of(head).to_owned(), tail))
}

fn nodes<'m>(round: &Round<'_, 'm>, op: &Wrap) -> Result<Nodes<'m>> {
    let named: Vec<_> = op.ids.iter().map(|id| round.node(id)).try_collect()?;
    let nodes = bridge::with_boundary_events(named.iter().copied());
    let first = named.first().ok_or_else(|| EditError::usage("`ids` is empty").with_hint("Name the nodes to wrap"))?;
    for &node in &named {
        let leave_out = format!("Leave `{}` out of `ids`", id_of(node));
        if node.scope() != first.scope() {
            return Err(refusal(
                ErrorCode::CrossScope,
                node,
                &format!("is not in the scope of {}", first.described()),
                leave_out,
            ));
        }
        if node.is(Kind::StartEvent) || node.host().is_some_and(|host| !nodes.contains(&host)) {
            return Err(refusal(ErrorCode::NotARun, node, "is a way in of its own", leave_out));
        }
    }
    Ok(nodes)
}

/// The one way in, and the one way out unless the run ends its path.
fn ways<'m>(nodes: &Nodes<'m>) -> Result<(SequenceFlow<'m>, Option<SequenceFlow<'m>>)> {
    let refuse = |count: usize, direction: &str, hint: String| {
        EditError::new(
            ErrorCode::NotARun,
            format!("The nodes have {count} ways {direction}, and a sub-process has one"),
        )
        .with_hint(hint)
    };
    let (entries, exits) = (bridge::entries(nodes), bridge::exits(nodes));
    let ends = nodes.iter().copied().filter(|node| node.is(Kind::EndEvent)).collect_vec();
    let escapes = exits.iter().filter_map(|exit| exit.source()).filter(|source| source.host().is_some()).collect_vec();
    match (&entries[..], &exits[..]) {
        ([], _) => Err(refuse(0, "in", "Connect the first of them to what comes before".to_owned())),
        (&[entry], []) => Ok((entry, None)),
        (&[entry], &[exit]) if ends.is_empty() => Ok((entry, Some(exit))),
        ([_], [exit]) => {
            Err(refuse(1 + ends.len(), "out", format!("Wrap what follows too, from {}", listed(exit.target()))))
        }
        ([_], _) if !escapes.is_empty() => {
            let hint = format!("Remove the boundary event {} first, and add it `on` the sub-process", listed(escapes));
            Err(refuse(exits.len(), "out", hint))
        }
        ([_], _) => Err(refuse(
            exits.len(),
            "out",
            format!(
                "Wrap the branches too, up to their join: {}",
                listed(exits.iter().filter_map(|exit| exit.target()))
            ),
        )),
        _ => Err(refuse(
            entries.len(),
            "in",
            format!(
                "Flows enter at {}: wrap what lies between them too, or their split",
                listed(entries.iter().filter_map(|entry| entry.target()).unique())
            ),
        )),
    }
}
