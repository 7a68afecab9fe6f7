//! The op `split`: a gateway, a chain of new nodes for each branch, and a join.

use bpmn_model::Kind;

use super::batch::{Batch, id_of, refuse_fields};
use super::{Result, add, flows};
use crate::EditError;
use crate::op::{Branch, FlowFields, KindName, NodeFields, Placement, Split};

pub(super) fn run(batch: &mut Batch<'_>, op: &Split) -> Result {
    let kind: KindName = op.kind.as_deref().unwrap_or("exclusiveGateway").parse()?;
    if !kind.kind.is(Kind::Gateway) || op.branches.is_empty() {
        return Err(EditError::usage("A split is a gateway with branches")
            .with_hint("Give at least one branch, and a `kind` such as `xor`, `and` or `or`"));
    }
    let asks_for_join = [("joinId", &op.join_id), ("joinName", &op.join_name), ("joinAs", &op.join_as)]
        .map(|(name, field)| (name, field.is_some()));
    let going_on = op.branches.iter().filter(|branch| goes_on(branch)).count();
    if op.join == Some(false) || going_on == 0 {
        refuse_fields(&asks_for_join, "a split that is not joined")?;
    }
    let gateway = NodeFields {
        kind: kind.to_string(),
        name: op.name.clone(),
        id: op.id.clone(),
        alias: op.alias.clone(),
        ..NodeFields::default()
    };
    let (split, wired) = add::node(batch, &gateway, &after(&op.after))?;

    // Until the branches are there, one flow leads from the split to where they will meet.
    let mut bypass = wired.out;
    if op.join != Some(false) && (going_on > 1 || asks_for_join.iter().any(|(_, is_asked)| *is_asked)) {
        let id = batch.round(|round| {
            let split = round.find(&split)?;
            Ok(op.join_id.clone().unwrap_or_else(|| round.fresh_id(&round.style().join_stem(split))))
        })?;
        let kind = if kind.kind == Kind::EventBasedGateway { Kind::ExclusiveGateway.into() } else { kind };
        let join = NodeFields {
            kind: kind.to_string(),
            name: op.join_name.clone(),
            id: Some(id),
            alias: op.join_as.clone(),
            ..NodeFields::default()
        };
        let place = bypass.map_or_else(|| after(&split), |flow| Placement { flow: Some(flow), ..Placement::default() });
        bypass = add::node(batch, &join, &place)?.1.into;
    }
    let meeting = batch.round(|round| {
        let Some(bypass) = bypass.map(|id| round.find(&id)).transpose()? else { return Ok(None) };
        if going_on == 0 {
            round.note(format!("Every branch ends, so `{}` stays as the way on", id_of(bypass)));
            return Ok(None);
        }
        round.xml.remove(bypass);
        Ok(bypass.ends().1.map(|target| id_of(target).to_owned()))
    })?;
    op.branches.iter().try_for_each(|branch| chain(batch, &split, branch, meeting.as_deref()))
}

fn chain(batch: &mut Batch<'_>, split: &str, branch: &Branch, meeting: Option<&str>) -> Result {
    let mut last = split.to_owned();
    for (index, node) in branch.nodes.iter().enumerate() {
        let mut node = node.clone();
        if index == 0 && branch.flow != FlowFields::default() {
            if node.into != FlowFields::default() {
                let error = EditError::usage("Both a branch and its first node describe the flow between them");
                return Err(error.with_hint("Give the flow's fields on the branch alone"));
            }
            node.into = branch.flow.clone();
        }
        if index + 1 == branch.nodes.len() && goes_on(branch) {
            node.to = meeting.map(str::to_owned);
        }
        last = add::node(batch, &node, &after(&last))?.0;
    }
    if !branch.nodes.is_empty() {
        return Ok(());
    }
    let nowhere = || {
        EditError::usage("A branch without nodes has nothing to lead to")
            .with_hint("Give it a node, such as an `endEvent`")
    };
    let meeting = meeting.ok_or_else(nowhere)?;
    batch.round(|round| flows::create(round, (round.node(split)?, round.node(meeting)?), &branch.flow, None).map(drop))
}

/// Whether a branch leads to the join: it does not end, and does not name another target.
fn goes_on(branch: &Branch) -> bool {
    branch.nodes.last().is_none_or(|last| {
        let kind = last.kind.parse::<KindName>().unwrap_or(Kind::Task.into());
        let jumps = kind.kind == Kind::IntermediateThrowEvent
            && (last.trigger.link.is_some() || kind.trigger == Some(Some(Kind::LinkEventDefinition)));
        kind.kind != Kind::EndEvent && !jumps && last.to.is_none()
    })
}

fn after(id: &str) -> Placement {
    Placement { after: Some(id.to_owned()), ..Placement::default() }
}
