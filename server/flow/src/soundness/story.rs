//! Tells a fault in the names that the model uses.

use bpmn_model::wording::capitalised;
use bpmn_model::{Element, FlowNode, Kind};
use itertools::Itertools;

use super::blame::Fault;
use super::game::Move;
use super::net::{Mode, START};
use super::read::Scope;
use super::{Finding, Flaw, Run};

/// A longer run is told from this many steps before its end.
const MOST_STEPS: usize = 6;
/// How far to look past unnamed gateways for something with a name.
const REACH: usize = 8;

pub(super) fn tell<'m>(scope: &Scope<'m>, fault: &Fault) -> Option<Finding<'m>> {
    let teller = Teller { scope, fault, node: scope.node(fault.node)? };
    let skipped = fault.steps.len().saturating_sub(MOST_STEPS);
    let mut steps = fault.steps[skipped..].iter().filter_map(|step| teller.step(step)).collect_vec();
    let (element, message) = match fault.flaw {
        Flaw::LackOfSynchronization => (*teller.node, teller.collision(&mut steps)),
        Flaw::Livelock => (*teller.node, teller.endless_loop()),
        Flaw::DeadActivity => teller.idle_join(&mut steps),
        _ => (*teller.node, teller.deadlock(&mut steps)),
    };
    let flows = |edges: &[usize]| teller.flows(edges).collect_vec();
    let looping = if fault.flaw == Flaw::Livelock { flows(&fault.edges) } else { Vec::new() };
    let waits = matches!(fault.flaw, Flaw::Deadlock | Flaw::DeadActivity);
    let run = Run {
        steps: steps.into_iter().map(|(element, step)| (element, capitalised(step))).collect(),
        path: flows(&fault.trail).into_iter().chain(looping).unique().collect(),
        tokens: fault.tokens.iter().filter_map(|&edge| teller.element_of(edge)).collect(),
        awaited: if waits { flows(&fault.edges) } else { Vec::new() },
    };
    let repairs = fault.repairs.iter().filter_map(|&(node, mode)| Some((scope.node(node)?, gateway_kind(mode))));
    Some(Finding {
        flaw: fault.flaw,
        element,
        message: capitalised(message),
        run,
        repairs: repairs.sorted_by_key(undoes_a_decision).collect(),
    })
}

/// A choice whose flows have names or conditions is hardly meant as a fork.
fn undoes_a_decision(&(gateway, kind): &(FlowNode<'_>, Kind)) -> bool {
    (gateway.kind(), kind) == (Kind::ExclusiveGateway, Kind::ParallelGateway)
        && gateway.outgoing().len() > 1
        && gateway.outgoing().any(|flow| flow.name().is_some() || flow.condition().is_some())
}

type Steps<'m> = Vec<(Element<'m>, String)>;

struct Teller<'a, 'm> {
    scope: &'a Scope<'m>,
    fault: &'a Fault,
    node: FlowNode<'m>,
}

impl<'m> Teller<'_, 'm> {
    fn deadlock(&self, steps: &mut Steps<'m>) -> String {
        self.add_waiting(steps);
        format!("{}this join waits for {} for ever", self.after_cause(), self.awaited())
    }

    fn idle_join(&self, steps: &mut Steps<'m>) -> (Element<'m>, String) {
        self.add_waiting(steps);
        let dead = named(self.node, FlowNode::successors, 1);
        (*dead, format!("{} is never reached: the join before it never gets a token on every flow", dead.described()))
    }

    fn add_waiting(&self, steps: &mut Steps<'m>) {
        let arrived = self.fault.tokens.iter().filter(|&&edge| self.scope.net.edges[edge].to == self.fault.node);
        for &edge in arrived.take(MOST_STEPS) {
            steps.extend(self.element_of(edge).map(|at| (at, format!("a token comes from {}", self.source(edge)))));
        }
        for &edge in self.fault.edges.iter().take(MOST_STEPS) {
            steps.extend(self.element_of(edge).map(|at| (at, format!("none comes from {}", self.source(edge)))));
        }
    }

    fn awaited(&self) -> String {
        listed(self.fault.edges.iter().map(|&edge| self.source(edge)))
    }

    fn collision(&self, steps: &mut Steps<'m>) -> String {
        for (&edge, which) in self.fault.edges.iter().zip(["one token", "another"]) {
            steps.extend(self.element_of(edge).map(|at| (at, format!("{which} comes from {}", self.source(edge)))));
        }
        let Some(meeting) = self.fault.edges.first().map(|&edge| self.scope.net.edges[edge].to) else {
            return "two tokens meet here".to_owned();
        };
        if meeting != self.fault.node {
            let target = self.scope.node(meeting).map_or_else(String::new, |node| node.mention());
            let splitter = self.node.kind().words();
            return format!("this {splitter} starts another branch each time round, so tokens pile up before {target}");
        }
        if !self.node.is(Kind::Gateway) {
            return format!("{}{} runs twice", self.after_cause(), self.node.mention());
        }
        let next = named(self.node, FlowNode::successors, 0);
        let result = match next.kind() {
            _ if next.is(Kind::Activity) => format!("{} runs twice", next.mention()),
            Kind::EndEvent => format!("{} is reached twice", next.mention()),
            _ => "all that follows happens twice".to_owned(),
        };
        format!("{}this gateway lets each token through, so {result}", self.after_cause())
    }

    fn endless_loop(&self) -> String {
        let nodes =
            self.fault.edges.iter().filter_map(|&edge| self.scope.node(self.scope.net.edges[edge].to)).collect_vec();
        let has_activity = nodes.iter().any(|node| !node.is(Kind::Gateway));
        let members =
            listed(nodes.iter().filter(|node| !has_activity || !node.is(Kind::Gateway)).map(|node| node.mention()));
        match self.node.kind() {
            Kind::ParallelGateway if self.node.outgoing().len() > 1 => {
                format!("this gateway takes all its flows each time, so the loop through {members} never ends")
            }
            _ => format!("the loop through {members} has no way out"),
        }
    }

    fn after_cause(&self) -> String {
        let cause = self.fault.cause.as_ref().and_then(|cause| self.step(cause));
        cause.map(|(_, step)| format!("after {step}, ")).unwrap_or_default()
    }

    fn step(&self, step: &Move) -> Option<(Element<'m>, String)> {
        let first = *step.edges.first()?;
        let target = self.scope.node(self.scope.net.edges[first].to);
        if step.node == START {
            let start = target?;
            let verb = if start.kind() == Kind::BoundaryEvent { "fires" } else { "starts the run" };
            return Some((*start, format!("{} {verb}", start.mention())));
        }
        let node = self.scope.node(step.node)?;
        let action = match (self.scope.flows[first], target) {
            _ if step.edges.len() > 1 => format!("starts {}", listed(step.edges.iter().map(|&edge| self.branch(edge)))),
            (Some(flow), _) if flow.name().is_some() => format!("takes {}", flow.mention()),
            (Some(flow), _) if flow.target() == Some(self.node) => "leads straight here".to_owned(),
            (Some(_), _) => format!("leads to {}", self.branch(first)),
            (None, Some(event)) if event != node => {
                return Some((*event, format!("{} interrupts {}", event.mention(), node.mention())));
            }
            (None, Some(_)) => "completes".to_owned(),
            (None, None) => "skips its conditional flow".to_owned(),
        };
        Some((
            self.element_of(first).filter(|_| step.edges.len() == 1).unwrap_or(*node),
            format!("{} {action}", node.mention()),
        ))
    }

    /// What a branch begins with.
    fn branch(&self, edge: usize) -> String {
        match self.scope.flows[edge].and_then(|flow| Some((flow, flow.target()?))) {
            Some((flow, target)) if target == self.node => format!("flow {}", flow.mention()),
            Some((_, target)) => named(target, FlowNode::successors, 0).mention(),
            None => "its conditional flows".to_owned(),
        }
    }

    /// What a token on `edge` comes from.
    fn source(&self, edge: usize) -> String {
        let flow = self.scope.flows[edge];
        match self.scope.node(self.scope.net.edges[edge].from) {
            Some(source)
                if source.is(Kind::Gateway)
                    && source.outgoing().len() > 1
                    && let Some(flow) = flow =>
            {
                format!("flow {}", flow.mention())
            }
            Some(source) => named(source, FlowNode::predecessors, 0).mention(),
            None => "the start".to_owned(),
        }
    }

    fn flows(&self, edges: &[usize]) -> impl Iterator<Item = Element<'m>> {
        edges.iter().filter_map(|&edge| self.scope.flows[edge]).map(Element::from)
    }

    /// The flow, or for a jump without one the node that it leads to.
    fn element_of(&self, edge: usize) -> Option<Element<'m>> {
        let target = || self.scope.node(self.scope.net.edges[edge].to).map(Element::from);
        self.scope.flows[edge].map(Element::from).or_else(target)
    }
}

/// The first node from `node` on that is more than a nameless gateway, as long as there is only one way to go.
fn named<'m, I: Iterator<Item = FlowNode<'m>>>(
    node: FlowNode<'m>,
    next: fn(FlowNode<'m>) -> I,
    skip: usize,
) -> FlowNode<'m> {
    let chain = std::iter::successors(Some(node), |&node| next(node).exactly_one().ok());
    chain.skip(skip).take(REACH).find(|node| !node.is(Kind::Gateway)).unwrap_or(node)
}

/// `a`, `a and b`, `a, b and c`, or `a, b and 5 more`.
pub(super) fn listed(names: impl Iterator<Item = String>) -> String {
    match names.unique().collect_vec().as_slice() {
        [] => String::new(),
        [only] => only.clone(),
        [first, second] => format!("{first} and {second}"),
        [first, second, third] => format!("{first}, {second} and {third}"),
        [first, second, rest @ ..] => format!("{first}, {second} and {} more", rest.len()),
    }
}

fn gateway_kind(mode: Mode) -> Kind {
    match mode {
        Mode::One => Kind::ExclusiveGateway,
        Mode::All => Kind::ParallelGateway,
        Mode::Some => Kind::InclusiveGateway,
    }
}
