//! Plays the pools of a collaboration together, to find one that waits for a message which no other will send.
//!
//! A message counts as sent from the moment a token reaches its sender, and stays available. A message from a black
//! box, or one that has no message flow, always arrives. So whatever is found waiting here does wait.

use std::collections::{BTreeSet, VecDeque};

use bpmn_model::{Element, FlowNode, Kind};
use itertools::Itertools;
use rustc_hash::{FxHashMap, FxHashSet};

use super::game::{Budget, Game, Move, Tokens};
use super::net::{ABORT, END, Edge, FIXED_NODES, Mode, Net, Node, Role, START};
use super::read::Scope;
use super::story::listed;
use super::{Finding, Flaw, Run};

/// This search runs on the whole nets and is not remembered, so it is short.
const STEPS: usize = 20_000;

/// `pools` are processes that are sound by themselves.
pub(super) fn waiting<'m>(pools: &[Scope<'m>]) -> Vec<Finding<'m>> {
    let joint = Joint::of(pools);
    if joint.senders.is_empty() {
        return Vec::new();
    }
    let budget = Budget::new(STEPS);
    let game = Game::new(&joint.net, &budget);
    let mut states = vec![(State { tokens: Game::first_tokens(), sent: BTreeSet::new() }, None)];
    let (mut known, mut pending) = (FxHashSet::default(), VecDeque::from([0]));
    let mut findings = Vec::new();
    while let Some(index) = pending.pop_front().filter(|_| !budget.is_spent()) {
        let state = states[index].0.clone();
        let moves = joint.moves(&game, &state);
        if moves.is_empty() {
            let run = std::iter::successors(states[index].1.as_ref(), |(before, _): &&(usize, Move)| {
                states[*before].1.as_ref()
            });
            findings.extend(joint.finding(&game, &state, &run.map(|(_, played)| played).collect_vec()));
        }
        for played in moves {
            let Some(next) = joint.play(&game, &state, &played).filter(|next| known.insert(next.clone())) else {
                continue;
            };
            pending.push_back(states.len());
            states.push((next, Some((index, played))));
        }
    }
    findings.into_iter().unique_by(|finding| finding.element).collect()
}

#[derive(Clone, PartialEq, Eq, Hash)]
struct State {
    tokens: Tokens,
    /// The senders that a token has reached.
    sent: BTreeSet<usize>,
}

/// The nets of all pools as one.
struct Joint<'a, 'm> {
    net: Net,
    /// For each node its pool and element, and for each edge its flow.
    nodes: Vec<Option<(&'a Scope<'m>, FlowNode<'m>)>>,
    flows: Vec<Option<Element<'m>>>,
    /// For each node that needs a message, the nodes that can send it.
    senders: FxHashMap<usize, Vec<usize>>,
    sending: FxHashSet<usize>,
}

impl<'a, 'm> Joint<'a, 'm> {
    fn of(pools: &'a [Scope<'m>]) -> Self {
        let (flows, senders, sending) = Default::default();
        let mut joint = Self { net: Net::new(false), nodes: vec![None; FIXED_NODES], flows, senders, sending };
        joint.net.nodes[START].split = Mode::All;
        pools.iter().for_each(|pool| joint.add(pool));
        let elements = joint.nodes.iter().enumerate().filter_map(|(index, node)| Some((*node.as_ref()?.1, index)));
        let entries: FxHashMap<_, _> = elements.clone().rev().collect();
        let sender = |source: Element<'m>| {
            std::iter::once(source).chain(source.ancestors()).find_map(|at| entries.get(&at).copied())
        };
        for (receiver, index) in elements.filter(|(node, _)| waits_for_message(*node)).collect_vec() {
            let sources = receiver.message_flows().map(Element::ends).filter(|(_, target)| *target == Some(receiver));
            let senders: Option<Vec<_>> = sources.map(|(source, _)| sender(source?)).collect();
            // An activity that a boundary event can interrupt waits in its second node.
            let is_interruptible = receiver.is(Kind::Activity) && joint.net.nodes[index].split == Mode::One;
            if let Some(senders) = senders.filter(|senders| !senders.is_empty() && !is_interruptible) {
                joint.sending.extend(&senders);
                joint.senders.insert(index, senders);
            }
        }
        joint
    }

    /// Each message start event gets a token of its own, since each message starts another instance. So does each
    /// side path, which thus may send its messages.
    fn add(&mut self, pool: &'a Scope<'m>) {
        let offset = self.net.nodes.len() - FIXED_NODES;
        let shift = |node| if node < FIXED_NODES { node } else { node + offset };
        self.net.nodes.extend(&pool.net.nodes[FIXED_NODES..]);
        self.nodes.extend((FIXED_NODES..pool.net.nodes.len()).map(|node| pool.node(node).map(|node| (pool, node))));
        let choice = self.net.nodes.len();
        self.net.nodes.push(Node::new(Mode::One, Mode::One));
        self.nodes.push(None);
        self.edge(START, choice, Role::Plain, None);
        for (edge, flow) in pool.net.edges.iter().zip(&pool.flows) {
            let is_own_start = edge.role != Role::Plain
                || pool.node(edge.to).is_some_and(|node| node.message_flows().next().is_some());
            let from = match (edge.from, edge.role) {
                (START, _) if !is_own_start => choice,
                (_, Role::Aside) => START,
                (from, _) => shift(from),
            };
            self.edge(from, shift(edge.to), edge.role, flow.map(Element::from));
        }
        if !self.net.edges.iter().rev().take(pool.net.edges.len()).any(|edge| edge.from == choice) {
            self.edge(choice, END, Role::Plain, None);
        }
    }

    fn edge(&mut self, from: usize, to: usize, role: Role, flow: Option<Element<'m>>) {
        self.net.edges.push(Edge { from, to, role });
        self.flows.push(flow);
    }

    fn has_message(&self, node: usize, state: &State) -> bool {
        self.senders.get(&node).is_none_or(|senders| senders.iter().any(|sender| state.sent.contains(sender)))
    }

    fn is_race(&self, node: usize) -> bool {
        self.nodes[node].is_some_and(|(_, element)| element.kind() == Kind::EventBasedGateway)
    }

    /// Event-based gateways move last, when every message that can be sent has been.
    fn moves(&self, game: &Game<'_>, state: &State) -> Vec<Move> {
        let ready = game.enabled(&state.tokens).into_iter().filter(|&node| self.has_message(node, state));
        let (races, others): (Vec<_>, Vec<_>) = ready.partition(|&node| self.is_race(node));
        let can_win = |played: &Move| played.edges.iter().all(|&edge| self.has_message(self.net.edges[edge].to, state));
        match others.first() {
            Some(&node) => game.moves(node),
            None => races.into_iter().flat_map(|node| game.moves(node)).filter(can_win).collect(),
        }
    }

    fn play(&self, game: &Game<'_>, state: &State, played: &Move) -> Option<State> {
        game.budget.spend(state.sent.len());
        let reached = played.edges.iter().map(|&edge| self.net.edges[edge].to);
        let sent = state.sent.iter().copied().chain(reached.filter(|node| self.sending.contains(node))).collect();
        Some(State { tokens: game.play(&state.tokens, played).ok()?, sent })
    }

    /// `run` is in reverse.
    fn finding(&self, game: &Game<'_>, state: &State, run: &[&Move]) -> Option<Finding<'m>> {
        let edges = || run.iter().flat_map(|played| &played.edges).map(|&edge| (edge, self.net.edges[edge]));
        let aborted = edges().filter(|(_, edge)| edge.to == ABORT).filter_map(|(_, edge)| self.nodes[edge.from]);
        let aborted = aborted.map(|(pool, _)| pool.element).collect_vec();
        let (node, waiter) = game.holders(&state.tokens).find_map(|(node, _)| {
            let (pool, element) = self.nodes[node]?;
            let waits = element.incoming().len() > 0 && (self.is_race(node) || self.senders.contains_key(&node));
            (waits && !pool.net.is_interruptible && !aborted.contains(&pool.element)).then_some((node, element))
        })?;
        let receivers = [node]
            .into_iter()
            .chain(game.outgoing[node].iter().map(|&edge| self.net.edges[edge].to).filter(|_| self.is_race(node)));
        let senders = receivers.clone().filter_map(|receiver| self.senders.get(&receiver)).flatten();
        let senders = senders.filter_map(|&sender| Some(self.nodes[sender]?.1)).collect_vec();
        let choices = run
            .iter()
            .rev()
            .filter(|played| self.net.nodes[played.node].split != Mode::All && game.outgoing[played.node].len() > 1);
        let mut steps = choices.filter_map(|played| self.choice(played)).collect_vec();
        let after = steps
            .last()
            .map_or_else(|| waiter.title(), |(_, choice)| format!("After {choice}, {}", waiter.described()));
        steps.extend(senders.iter().map(|sender| (**sender, format!("{} is never reached", sender.mention()))));
        let message = format!(
            "{after} waits for ever for a message from {}",
            listed(senders.iter().map(|sender| sender.mention()))
        );
        let awaited =
            receivers.filter_map(|receiver| self.nodes[receiver]).flat_map(|(_, element)| element.message_flows());
        let tokens = game.holders(&state.tokens).filter_map(|(node, _)| self.nodes[node]).map(|(_, element)| element);
        let run = Run {
            steps,
            path: edges().filter_map(|(edge, _)| self.flows[edge]).unique().collect(),
            tokens: tokens.filter(|element| element.incoming().len() > 0).map(Element::from).collect(),
            awaited: awaited.collect(),
        };
        Some(Finding { flaw: Flaw::MessageDeadlock, element: *waiter, message, run, repairs: Vec::new() })
    }

    fn choice(&self, played: &Move) -> Option<(Element<'m>, String)> {
        let (gateway, flow) = (self.nodes[played.node]?.1, self.flows[*played.edges.first()?]?);
        let action = match flow.name() {
            Some(_) => format!("takes {}", flow.mention()),
            None => format!("leads to {}", flow.ends().1?.mention()),
        };
        Some((flow, format!("{} {action}", gateway.mention())))
    }
}

fn waits_for_message(node: Element<'_>) -> bool {
    matches!(node.kind(), Kind::ReceiveTask | Kind::IntermediateCatchEvent | Kind::StartEvent)
}
