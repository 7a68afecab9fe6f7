//! The edits E1 to E9, each aimed as near as it can be at the middle of a model's longest route.

use std::collections::HashMap;

use itertools::Itertools;
use serde_json::{Value, json};

use crate::reading::{Reading, Tag};

const LONG_NAME: &str = "Compare the delivery note with the order and the invoice, and record every difference found";

#[derive(Default)]
pub(super) struct Edit {
    pub(super) name: &'static str,
    pub(super) ops: Vec<Value>,
    pub(super) expected: Vec<Fact>,
    /// The node that is meant to move.
    pub(super) traveller: Option<String>,
    /// The nodes that another edit of the same batch must leave alone.
    claims: Vec<String>,
}

/// What the result must say. A node is given by its id, or if it is new, by its name.
pub(super) enum Fact {
    Kind(&'static str, &'static str),
    Flow(String, String),
    Attached(&'static str, String),
    Gone(String),
    InLane(String, String),
    Named(String, &'static str),
}

type Recipe = fn(&Reading<'_>, &Tag) -> Option<Edit>;

const SIMPLE: [(&str, Recipe); 6] =
    [("E1", append), ("E2", branch), ("E3", remove), ("E4", timer), ("E5", change_lane), ("E6", long_name)];

pub(super) fn all(model: &Reading<'_>) -> Vec<Edit> {
    let route = longest_route(model);
    let targets = route.iter().enumerate().sorted_by_key(|(at, _)| (2 * at + 1).abs_diff(route.len())).collect_vec();
    let aim = |recipe: Recipe, taken: &[String]| {
        let mut edits = targets.iter().filter_map(|(_, node)| recipe(model, node));
        edits.find(|edit| !edit.claims.iter().any(|id| taken.contains(id)))
    };
    let (mut combined, mut parts) = (Edit { name: "E7", ..Edit::default() }, 0);
    for (_, recipe) in SIMPLE {
        let Some(edit) = aim(recipe, &combined.claims) else { continue };
        combined.ops.extend(edit.ops);
        combined.expected.extend(edit.expected);
        combined.claims.extend(edit.claims);
        combined.traveller = combined.traveller.or(edit.traveller);
        parts += 1;
    }
    let complex: [(_, Recipe); 2] = [("E8", approval), ("E9", approval_with_reminder)];
    let single =
        SIMPLE.into_iter().chain(complex).filter_map(|(name, recipe)| Some(Edit { name, ..aim(recipe, &[])? }));
    single.chain((parts >= 2).then_some(combined)).collect()
}

fn longest_route<'r>(model: &'r Reading<'_>) -> Vec<&'r Tag> {
    let mut known = HashMap::new();
    let starts = model.nodes().filter(|node| node.name == "startEvent");
    starts.map(|start| route_from(model, start, &mut known)).max_by_key(Vec::len).unwrap_or_default()
}

/// A node that is being visited has an empty route, which cuts loops.
fn route_from<'r>(model: &'r Reading<'_>, node: &'r Tag, known: &mut HashMap<&'r str, Vec<&'r Tag>>) -> Vec<&'r Tag> {
    if let Some(route) = known.get(node.id()) {
        return route.clone();
    }
    known.insert(node.id(), Vec::new());
    let next = model.outgoing(node).into_iter().filter_map(|flow| model.by_id(flow.reference("targetRef")));
    let mut route = next.map(|next| route_from(model, next, known)).max_by_key(Vec::len).unwrap_or_default();
    route.insert(0, node);
    known.insert(node.id(), route.clone());
    route
}

fn edit(ops: Value, expected: Vec<Fact>, claims: &[&str]) -> Option<Edit> {
    let claims = claims.iter().map(ToString::to_string).collect();
    Some(Edit { ops: serde_json::from_value(ops).ok()?, expected, claims, ..Edit::default() })
}

fn chain(nodes: &[&str]) -> Vec<Fact> {
    nodes.iter().tuple_windows().map(|(from, to)| Fact::Flow(from.to_string(), to.to_string())).collect()
}

fn with(mut facts: Vec<Fact>, more: impl IntoIterator<Item = Fact>) -> Vec<Fact> {
    facts.extend(more);
    facts
}

fn is_exclusive_split(model: &Reading<'_>, node: &Tag) -> bool {
    node.name == "exclusiveGateway" && model.outgoing(node).len() >= 2
}

fn append(model: &Reading<'_>, node: &Tag) -> Option<Edit> {
    let flow = model.outgoing(node).into_iter().exactly_one().ok().filter(|_| !node.is_gateway())?;
    let facts = with(chain(&[node.id(), "Review", flow.reference("targetRef")]), [Fact::Kind("Review", "userTask")]);
    edit(json!([{"op": "add", "kind": "userTask", "name": "Review", "after": node.id()}]), facts, &[node.id()])
}

fn branch(model: &Reading<'_>, node: &Tag) -> Option<Edit> {
    let ops = json!([
        {"op": "add", "kind": "userTask", "name": "Escalate", "after": node.id(), "flowName": "unclear",
         "condition": "${unclear}", "as": "$task"},
        {"op": "add", "kind": "endEvent", "name": "Escalated", "after": "$task"},
    ]);
    let facts = with(chain(&[node.id(), "Escalate", "Escalated"]), [Fact::Kind("Escalated", "endEvent")]);
    edit(ops, facts, &[node.id()]).filter(|_| is_exclusive_split(model, node))
}

fn remove(model: &Reading<'_>, node: &Tag) -> Option<Edit> {
    let from = model.incoming(node).into_iter().exactly_one().ok()?.reference("sourceRef");
    let to = model.outgoing(node).into_iter().exactly_one().ok()?.reference("targetRef");
    let is_host = model.nodes().any(|event| event.reference("attachedToRef") == node.id());
    let is_awaited = model.by_id(from)?.name == "eventBasedGateway";
    let facts = with(chain(&[from, to]), [Fact::Gone(node.id().into())]);
    edit(json!([{"op": "remove", "ids": [node.id()]}]), facts, &[from, node.id(), to])
        .filter(|_| node.is_task() && !is_host && !is_awaited && from != to)
}

fn timer(_: &Reading<'_>, node: &Tag) -> Option<Edit> {
    let ops = json!([
        {"op": "add", "kind": "boundaryEvent:timer", "name": "Late", "on": node.id(), "timer": "PT1H", "as": "$late"},
        {"op": "add", "kind": "endEvent", "name": "Timed out", "after": "$late"},
    ]);
    let facts = with(chain(&["Late", "Timed out"]), [Fact::Attached("Late", node.id().into())]);
    edit(ops, facts, &[node.id()]).filter(|_| node.is_task())
}

fn change_lane(model: &Reading<'_>, node: &Tag) -> Option<Edit> {
    let is_leaf = |lane: &Tag| model.children(lane).all(|set| set.name != "childLaneSet" || set.children.is_empty());
    let owner = |lane| std::iter::successors(Some(lane), |&tag| model.parent(tag)).find(|tag| tag.name == "process");
    let scope = model.parent(node).filter(|_| node.is_task())?.id();
    let lanes =
        model.named().filter(|&tag| tag.name == "lane" && is_leaf(tag) && owner(tag).map(Tag::id) == Some(scope));
    let lanes = lanes.collect_vec();
    let own = lanes.iter().position(|lane| model.lists(lane, node.id()))?;
    let lane = lanes.get(own + 1).or_else(|| lanes.get(own.checked_sub(1)?))?.id();
    let ops = json!([{"op": "move", "ids": [node.id()], "lane": lane}]);
    let edit = edit(ops, vec![Fact::InLane(node.id().into(), lane.into())], &[node.id()])?;
    Some(Edit { traveller: Some(node.id().into()), ..edit })
}

fn long_name(_: &Reading<'_>, node: &Tag) -> Option<Edit> {
    let ops = json!([{"op": "set", "id": node.id(), "values": {"name": LONG_NAME}}]);
    edit(ops, vec![Fact::Named(node.id().into(), LONG_NAME)], &[node.id()]).filter(|_| node.is_task())
}

fn approval(model: &Reading<'_>, node: &Tag) -> Option<Edit> {
    let target = |flow: &Tag| model.by_id(flow.reference("targetRef"));
    let is_plain = |flow: &&Tag| target(flow).is_some_and(|to| !to.is_gateway() && model.incoming(to).len() == 1);
    let flow = model.outgoing(node).into_iter().find(is_plain).filter(|_| is_exclusive_split(model, node))?;
    let ops = json!([
        {"op": "add", "kind": "userTask", "name": "Countersign", "flow": flow.id(), "as": "$task"},
        {"op": "add", "kind": "exclusiveGateway", "name": "Countersigned?", "after": "$task", "as": "$gateway"},
        {"op": "add", "kind": "sendTask", "name": "Send refusal", "after": "$gateway", "flowName": "no", "as": "$send"},
        {"op": "add", "kind": "endEvent", "name": "Refused", "after": "$send"},
    ]);
    let main = chain(&[node.id(), "Countersign", "Countersigned?", flow.reference("targetRef")]);
    edit(ops, with(main, chain(&["Countersigned?", "Send refusal", "Refused"])), &[])
}

fn approval_with_reminder(model: &Reading<'_>, node: &Tag) -> Option<Edit> {
    let mut edit = approval(model, node)?;
    edit.ops.extend([
        json!({"op": "add", "kind": "boundaryEvent:timer", "name": "Overdue", "on": "$task", "timer": "P3D",
               "nonInterrupting": true, "as": "$overdue"}),
        json!({"op": "add", "kind": "sendTask", "name": "Remind signer", "after": "$overdue", "as": "$remind"}),
        json!({"op": "add", "kind": "endEvent", "name": "Reminded", "after": "$remind"}),
    ]);
    edit.expected.extend(chain(&["Overdue", "Remind signer", "Reminded"]));
    edit.expected.push(Fact::Attached("Overdue", "Countersign".into()));
    Some(edit)
}

impl Fact {
    pub(super) fn holds(&self, before: &Reading<'_>, after: &Reading<'_>) -> bool {
        let is_new = |node: &Tag| before.by_id(node.id()).is_none();
        let find = |key: &str| after.nodes().find(|node| is_new(node) && node.get("name") == key).or(after.by_id(key));
        let check = || match self {
            Self::Kind(node, kind) => Some(find(node)?.name == *kind),
            Self::Flow(from, to) => {
                let to = find(to)?.id();
                Some(after.outgoing(find(from)?).iter().any(|flow| flow.reference("targetRef") == to))
            }
            Self::Attached(event, host) => Some(find(event)?.reference("attachedToRef") == find(host)?.id()),
            Self::Gone(id) => Some(after.by_id(id).is_none()),
            Self::InLane(node, lane) => Some(after.lists(after.by_id(lane)?, node)),
            Self::Named(node, name) => Some(find(node)?.get("name") == *name),
        };
        check() == Some(true)
    }
}
