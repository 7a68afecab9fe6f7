//! What is compared of two runs that rest: incidents, flows, waits and variables, in that order.

use std::path::Path;
use std::sync::Arc;

use bpmn_expr::Value;
use bpmn_model::wording::one_line;
use bpmn_model::{Element, FlowNode, Kind, SequenceFlow};
use bpmn_run::{Awaited, Happening, Node, Run, TokenId, UserTask, Wait};
use bpmn_semantics::{Expression, Site};
use itertools::Itertools;

use super::Comparison;

/// The engines give these themselves, and differently.
const BUILT_IN: [&str; 5] =
    ["loopCounter", "nrOfInstances", "nrOfActiveInstances", "nrOfCompletedInstances", "decisionResult"];

pub(super) struct Divergence {
    pub(super) element: Option<(Arc<Path>, String)>,
    /// A sentence without a full stop.
    pub(super) what: String,
    /// The new run's tokens whose expressions may be the cause.
    pub(super) suspects: Vec<TokenId>,
}

/// The new run had `agreed` events when the two last agreed.
pub(super) fn first_divergence<'p>(
    comparison: &Comparison,
    old: &Run<'p>,
    new: &Run<'p>,
    agreed: usize,
) -> Option<Divergence> {
    let divergence = |node: Node<'_>, what, suspects| Divergence {
        element: node.element.id().map(|id| (Arc::clone(&node.file.path), id.to_owned())),
        what,
        suspects,
    };
    if let Some((wait, incident)) = new.waits().find_map(|wait| Some((wait, wait.incident()?))) {
        let what = format!(
            "Only Camunda 8 has an incident at {} ({})",
            wait.node.described(),
            one_line(&incident.message, 200)
        );
        return Some(divergence(wait.node, what, vec![wait.token]));
    }
    let recent = || new.events()[agreed..].iter().filter_map(|event| event.token).unique().collect_vec();
    let [old_flows, new_flows] = [old, new].map(|run| flows_taken(comparison, run));
    if let Some((flow, engine)) = first_surplus(old_flows, new_flows) {
        let source = flow.element.cast().and_then(SequenceFlow::source).and_then(|source| source.id());
        let at_source = new.tokens().iter().rfind(|token| token.node.id() == source).map(|token| token.id);
        return Some(divergence(
            flow,
            format!("Only Camunda {engine} takes {}", flow.described()),
            Vec::from_iter(at_source),
        ));
    }
    let [old_waits, new_waits] = [old, new].map(|run| waits(comparison, run));
    if let Some((wait, engine)) = first_surplus(old_waits, new_waits) {
        let what = format!("Only on Camunda {engine} does {} wait for {}", wait.node.described(), wait.on);
        return Some(divergence(wait.node, what, recent()));
    }
    let (node, what) = first_other_value(old, new)?;
    Some(divergence(node, what, recent()))
}

type Key<'p> = (&'p Path, &'p str, String);

fn flows_taken<'p>(comparison: &Comparison, run: &Run<'p>) -> Vec<(Key<'p>, Node<'p>)> {
    let taken = run.events().iter().filter_map(|event| match event.what {
        Happening::FlowTaken { flow, .. } => {
            Some(((&*flow.file.path, comparison.shared_id(flow)?, String::new()), flow))
        }
        _ => None,
    });
    taken.collect()
}

fn waits<'r, 'p>(comparison: &Comparison, run: &'r Run<'p>) -> Vec<(Key<'p>, &'r Wait<'p>)> {
    let awaited = |wait: &Wait<'_>| match &wait.on {
        Awaited::Message { name, .. } | Awaited::Signal { name } => name.clone(),
        Awaited::Timer { due, .. } => due.to_string(),
        _ => String::new(),
    };
    run.waits()
        .filter_map(|wait| Some(((&*wait.node.file.path, comparison.shared_id(wait.node)?, awaited(wait)), wait)))
        .collect()
}

/// The first item that one side has more often than the other, and the version of that side.
fn first_surplus<T>(old: Vec<(Key<'_>, T)>, new: Vec<(Key<'_>, T)>) -> Option<(T, u8)> {
    let [in_old, in_new] = [&old, &new].map(|items| items.iter().map(|(key, _)| key.clone()).counts());
    let all = old.into_iter().map(|item| (item, 7)).chain(new.into_iter().map(|item| (item, 8)));
    let mut surplus = all.filter(|((key, _), engine)| {
        let (old, new) = (in_old.get(key), in_new.get(key));
        if *engine == 7 { old > new } else { new > old }
    });
    surplus.next().map(|((_, item), engine)| (item, engine))
}

/// Looks at the variables of each process instance, and at what each open job and user task is given.
fn first_other_value<'p>(old: &Run<'p>, new: &Run<'p>) -> Option<(Node<'p>, String)> {
    let holders = |run: &Run<'p>| {
        let processes = run.instances().map(|token| token.id);
        let all = processes.chain(run.waits().filter(|wait| wait.is_work()).map(|wait| wait.token));
        all.into_group_map_by(|&token| (Arc::clone(&run[token].node.file.path), run[token].element_id().to_owned()))
    };
    let twins = holders(new);
    let groups = holders(old).into_iter().sorted_by_key(|(_, tokens)| tokens[0]);
    // The engines start the instances of one element in different orders, so only a single one has a sure twin.
    let pairs =
        groups.filter_map(|(key, tokens)| Some((tokens.into_iter().exactly_one().ok()?, *twins.get(&key)?.first()?)));
    pairs.into_iter().find_map(|(before, after)| {
        let node = new[after].node;
        let variables = old[before].variables.iter().filter(|(name, _)| !BUILT_IN.contains(name));
        let variables = variables
            .map(|(name, value)| (format!("`{name}`"), value.clone(), new.variable(after, name).cloned().into()));
        let settings = old.user_task(before).zip(new.user_task(after)).into_iter().flat_map(|(old, new)| {
            assignment(old).into_iter().zip(assignment(new)).map(|((what, old), (_, new))| (what.to_owned(), old, new))
        });
        // The runner leaves a setting empty that only the engine could work out.
        let mut all = variables.chain(settings.filter(|(_, old, _)| *old != Value::Null));
        let (what, before, after) = all.find(|(_, before, after)| !is_same(before, after))?;
        let [before, after] = [before, after].map(|value| one_line(&format!("{value:#}"), 80));
        Some((node, format!("At {}, {what} is {before} on Camunda 7 and {after} on Camunda 8", node.described())))
    })
}

fn assignment(task: &UserTask) -> [(&'static str, Value); 4] {
    let list = |names: &[String]| {
        if names.is_empty() { Value::Null } else { names.iter().sorted().map(|name| Value::from(&**name)).collect() }
    };
    [
        ("the assignee", task.assignee.as_deref().into()),
        ("the list of candidate groups", list(&task.candidate_groups)),
        ("the list of candidate users", list(&task.candidate_users)),
        ("the priority", task.priority.into()),
    ]
}

/// Both languages read a missing key as null.
pub(super) fn is_same(one: &Value, other: &Value) -> bool {
    match (one, other) {
        (Value::List(one), Value::List(other)) => {
            one.len() == other.len() && one.iter().zip(other.iter()).all(|(a, b)| is_same(a, b))
        }
        (Value::Context(one), Value::Context(other)) => one
            .iter()
            .chain(other.iter())
            .all(|(key, _)| is_same(one.get(key).unwrap_or(&Value::Null), other.get(key).unwrap_or(&Value::Null))),
        _ => one == other,
    }
}

/// Whether an expression at these tokens, or on a flow out of one, meets a value that is missing or of another type.
/// A variable that only the new run lacks is no such value: the migration has lost it.
pub(super) fn has_odd_values(old: &Run<'_>, run: &Run<'_>, tokens: &[TokenId]) -> bool {
    let was_set = |name: &str| {
        let mut processes = old.instances();
        processes.any(|token| old.variable(token.id, name).is_some_and(|value| *value != Value::Null))
    };
    tokens.iter().any(|&token| {
        let node = run[token].node;
        let flows = node.element.cast::<FlowNode<'_>>().into_iter().flat_map(FlowNode::outgoing).map(Element::from);
        let own = node.element.children().filter(|child| !child.is(Kind::FlowElement));
        let sites =
            own.chain(flows).flat_map(Element::descendants).flat_map(|part| Site::all_of(part, node.file.profile));
        sites.flat_map(Expression::all_of).any(|expression| {
            let is_lost = |name: &str| run.variable(token, name).is_none() && was_set(name);
            let has_lost = expression.tree.names().free_reads().any(|read| is_lost(read.variable().name));
            let evaluation = run.inspect(Some(token), &expression.tree);
            !has_lost && evaluation.is_ok_and(|it| !it.warnings.is_empty() || it.value == Value::Null)
        })
    })
}
