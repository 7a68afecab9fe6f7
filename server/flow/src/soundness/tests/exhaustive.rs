//! The analysis against a search that reduces nothing and tries every order, on random processes.

use std::collections::{BTreeMap, BTreeSet};

use bpmn_model::{Kind, Model, sample};
use itertools::Itertools;
use proptest::prelude::*;
use proptest::test_runner::RngSeed;

use crate::soundness::{Flaw, analyse};

const GATEWAYS: [Kind; 3] = [Kind::ExclusiveGateway, Kind::ParallelGateway, Kind::InclusiveGateway];
const TERMINATE: Kind = Kind::TerminateEventDefinition;

proptest! {
    #![proptest_config(ProptestConfig { rng_seed: RngSeed::Fixed(9), failure_persistence: None, cases: 200, ..ProptestConfig::default() })]

    #[test]
    fn the_verdict_is_that_of_trying_every_move_and_each_repair_works(dice in prop::collection::vec(0..60_usize, 80).no_shrink()) {
        let process = Process::random(&mut dice.into_iter().cycle());
        let model = Model::parse(sample(&process.to_xml()));
        let mut findings = analyse(&model);
        findings.retain(|finding| finding.flaw != Flaw::DeadActivity);
        prop_assert!(findings.iter().all(|finding| finding.flaw != Flaw::Undecided));
        prop_assert_eq!(findings.is_empty(), process.is_sound(), "{:?}\n{:?}", process, findings);
        if let [finding] = &findings[..] {
            for (gateway, kind) in &finding.repairs {
                let mut repaired = process.clone();
                repaired.kinds[gateway.id().unwrap()[1..].parse::<usize>().unwrap()] = *kind;
                let is_mended = analyse(&Model::parse(sample(&repaired.to_xml()))).iter().all(|left| left.element != finding.element);
                prop_assert!(is_mended, "{:?}\n{:?}", process, finding);
            }
        }
    }
}

#[derive(Debug, Clone)]
struct Process {
    kinds: Vec<Kind>,
    flows: Vec<(usize, usize)>,
}

/// The flows that hold a token.
type Marking = BTreeSet<usize>;

impl Process {
    /// Nested blocks, spoiled by other gateway types, stray flows and terminations.
    fn random(dice: &mut impl Iterator<Item = usize>) -> Self {
        let mut roll = |sides: usize| dice.next().unwrap() % sides;
        // A branch that simply ends may be started again and again, so here every branch has to reach a last join.
        let kinds = vec![Kind::StartEvent, Kind::ParallelGateway, Kind::EndEvent];
        let mut process = Self { kinds, flows: vec![(0, 1), (1, 2)] };
        process.fill(0, 1, 3, &mut roll);
        let inner = process.kinds.len() - 3;
        for _ in 0..roll(4) {
            let (node, other) = (3 + roll(inner), 3 + roll(inner));
            match roll(5) {
                0 | 1 => process.kinds[node] = GATEWAYS[roll(3)],
                2 | 3 => process.flows.push((node, other)),
                _ => {
                    let stop = process.add(TERMINATE);
                    process.flows.push((node, stop));
                }
            }
        }
        process
    }

    fn fill(&mut self, from: usize, to: usize, depth: usize, roll: &mut impl FnMut(usize) -> usize) {
        let shape = if depth == 0 { 0 } else { roll(6) };
        let kind = [Kind::Task, Kind::Task, GATEWAYS[0], GATEWAYS[0], GATEWAYS[1], GATEWAYS[2]][shape];
        let first = self.add(kind);
        self.flows.push((from, first));
        match shape {
            0 => self.flows.push((first, to)),
            1 => self.fill(first, to, depth - 1, roll),
            _ => {
                let second = self.add(kind);
                self.flows.push((second, to));
                self.fill(first, second, depth - 1, roll);
                if shape == 2 {
                    self.fill(second, first, 0, roll)
                } else {
                    self.fill(first, second, depth.saturating_sub(2), roll)
                }
            }
        }
    }

    fn add(&mut self, kind: Kind) -> usize {
        self.kinds.push(kind);
        self.kinds.len() - 1
    }

    fn to_xml(&self) -> String {
        let nodes = self.kinds.iter().enumerate().map(|(index, &kind)| match kind {
            TERMINATE => format!("<endEvent id=\"N{index}\"><terminateEventDefinition/></endEvent>"),
            _ => format!("<{} id=\"N{index}\"/>", kind.tag()),
        });
        let flows =
            self.flows.iter().map(|(from, to)| format!("<sequenceFlow sourceRef=\"N{from}\" targetRef=\"N{to}\"/>"));
        format!("<process id=\"P\">{}</process>", nodes.chain(flows).join("\n"))
    }

    /// Whether no flow ever holds two tokens, and every run can still finish.
    fn is_sound(&self) -> bool {
        let first = Marking::from_iter(self.outgoing(0));
        let (mut sources, mut pending) = (BTreeMap::from([(first.clone(), Vec::new())]), vec![first]);
        while let Some(marking) = pending.pop() {
            for (taken, put) in self.moves(&marking) {
                let mut next = &marking - &taken;
                if !put.iter().all(|&flow| next.insert(flow) || self.terminates(flow)) {
                    return false;
                }
                if !sources.contains_key(&next) {
                    pending.push(next.clone());
                }
                sources.entry(next).or_default().push(marking.clone());
            }
        }
        let is_finished = |marking: &&Marking| marking.is_empty() || marking.iter().any(|&flow| self.terminates(flow));
        let mut pending = sources.keys().filter(is_finished).cloned().collect_vec();
        while let Some(marking) = pending.pop() {
            pending.extend(sources.remove(&marking).into_iter().flatten());
        }
        sources.is_empty()
    }

    fn terminates(&self, flow: usize) -> bool {
        self.kinds[self.flows[flow].1] == TERMINATE
    }

    fn moves(&self, marking: &Marking) -> Vec<(Marking, Vec<usize>)> {
        let mut moves = Vec::new();
        for node in marking.iter().filter(|&&flow| !self.terminates(flow)).map(|&flow| self.flows[flow].1).unique() {
            let (full, empty): (Marking, Marking) = self.incoming(node).partition(|flow| marking.contains(flow));
            let waits = |&token: &usize| self.leads_to(token, &empty, node) && !self.leads_to(token, &full, node);
            let takings = match self.kinds[node] {
                Kind::ParallelGateway => Vec::from_iter(empty.is_empty().then_some(full)),
                Kind::InclusiveGateway => Vec::from_iter((!marking.iter().any(waits)).then_some(full)),
                _ => full.iter().map(|&flow| Marking::from([flow])).collect(),
            };
            let puttings = match self.kinds[node] {
                Kind::ExclusiveGateway => self.outgoing(node).map(|flow| vec![flow]).collect(),
                Kind::InclusiveGateway => self.outgoing(node).powerset().skip(1).collect(),
                _ => vec![self.outgoing(node).collect()],
            };
            moves.extend(takings.into_iter().cartesian_product(puttings));
        }
        moves
    }

    fn leads_to(&self, token: usize, goals: &Marking, avoided: usize) -> bool {
        let (mut seen, mut pending) = (Marking::from([token]), vec![token]);
        while let Some(flow) = pending.pop() {
            let target = self.flows[flow].1;
            pending.extend(self.outgoing(target).filter(|&next| target != avoided && seen.insert(next)));
        }
        !seen.is_disjoint(goals)
    }

    fn outgoing(&self, node: usize) -> impl Iterator<Item = usize> {
        self.flows.iter().positions(move |flow| flow.0 == node)
    }

    fn incoming(&self, node: usize) -> impl Iterator<Item = usize> {
        self.flows.iter().positions(move |flow| flow.1 == node)
    }
}
