//! The op `order`.

use bpmn_model::{Element, FlowNode, Kind};
use itertools::Itertools;

use super::batch::{Batch, Round, id_of, listed, refusal};
use super::{Result, place};
use crate::op::Order;
use crate::{EditError, ErrorCode};

pub(super) fn run(batch: &mut Batch<'_>, op: &Order) -> Result {
    batch.round(|round| match (&op.flows[..], &op.lanes[..], &op.pools[..]) {
        (flows @ [_, ..], [], []) => order_flows(round, round.node(&op.id)?, flows),
        ([], lanes @ [_, ..], []) => {
            let owner = round.find(&op.id)?;
            let owner = if owner.is(Kind::Lane) { owner } else { place::scope_of(owner)? };
            order_bands(round, owner, owner.lanes().map(Element::from).collect(), lanes, "lanes")
        }
        ([], [], pools @ [_, ..]) => {
            let owner = round.find(&op.id)?;
            let owner = owner.pool().and_then(|pool| pool.parent()).unwrap_or(owner);
            order_bands(round, owner, owner.children_of(Kind::Participant).collect(), pools, "pools")
        }
        _ => {
            Err(EditError::usage("The op needs exactly one list").with_hint("Give one of `flows`, `lanes` and `pools`"))
        }
    })
}

/// Camunda 7 tries the flows in the order of the text, and Camunda 8 in that of the `outgoing` list.
fn order_flows<'m>(round: &mut Round<'_, 'm>, node: FlowNode<'m>, first: &[String]) -> Result {
    let flows = arranged(round, *node, node.outgoing().map(Element::from).collect(), first, "outgoing flows")?;
    let entries = flows
        .iter()
        .flat_map(|flow| flow.referrers())
        .filter(|entry| entry.role() == "outgoing" && entry.owner() == *node);
    round.xml.reorder(&entries.map(|entry| entry.holder()).collect_vec());
    round.xml.reorder(&flows);
    Ok(())
}

fn order_bands<'m>(
    round: &mut Round<'_, 'm>,
    owner: Element<'m>,
    bands: Vec<Element<'m>>,
    first: &[String],
    what: &str,
) -> Result {
    let bands = arranged(round, owner, bands, first, what)?;
    round.xml.reorder(&bands);
    round.memory.hints.order = bands.into_iter().map(|band| id_of(band).to_owned()).collect();
    Ok(())
}

/// `all`, with those that `first` names at the front.
fn arranged<'m>(
    round: &Round<'_, 'm>,
    owner: Element<'m>,
    all: Vec<Element<'m>>,
    first: &[String],
    what: &str,
) -> Result<Vec<Element<'m>>> {
    let first: Vec<_> = first.iter().map(|id| round.find(id)).try_collect()?;
    if let Some(&stranger) = first.iter().find(|named| !all.contains(named)) {
        let hint = if all.is_empty() {
            format!("Give as `id` what has the {what}")
        } else {
            format!("Choose from {}", listed(all))
        };
        return Err(refusal(
            ErrorCode::WrongKind,
            stranger,
            &format!("is not among the {what} of {}", owner.described()),
            hint,
        ));
    }
    Ok(first.into_iter().chain(all).unique().collect())
}
