//! Finds what tokens can reach, and sets side paths apart from the main flow.
//!
//! The path of a non-interrupting boundary event runs beside its activity any number of times, and is meant to. So it
//! is checked as a run of its own, which ends where it meets a path that is checked already. The same goes for a
//! fragment that is not connected to a start yet.

use std::collections::VecDeque;

use bpmn_model::Groups;

use super::net::{END, Edge, FIXED_NODES, Mode, NEVER, Net, Role, START};

pub(super) struct Regions {
    /// The region of each node that a token can reach. The main flow is region 0.
    of_node: Vec<Option<u32>>,
    /// The regions from this one on hang on no start event.
    first_orphan: u32,
    /// The edges by which the other regions are entered.
    side_entries: Vec<usize>,
}

impl Regions {
    pub(super) fn of(net: &Net) -> Self {
        let outgoing = net.outgoing();
        let mut regions = Self { of_node: vec![None; net.nodes.len()], first_orphan: 0, side_entries: Vec::new() };
        let (mut asides, mut count) = (VecDeque::new(), 1);
        regions.flood(net, &outgoing, START, 0, &mut asides);
        let mut orphans = outgoing[START].iter().copied().filter(|&edge| net.edges[edge].role == Role::Orphan);
        let mut first_orphan = None;
        while let Some(edge) = asides.pop_front().or_else(|| orphans.next()) {
            let Edge { to, role, .. } = net.edges[edge];
            if role == Role::Orphan {
                first_orphan.get_or_insert(count);
            }
            if regions.of_node[to].is_none() {
                regions.flood(net, &outgoing, to, count, &mut asides);
                regions.side_entries.push(edge);
                count += 1;
            }
        }
        regions.first_orphan = first_orphan.unwrap_or(count);
        regions
    }

    pub(super) fn reaches(&self, node: usize) -> bool {
        self.of_node[node].is_some()
    }

    /// The edges that tokens take once the regions are apart, each with the index of the edge that it comes from.
    pub(super) fn edges(&self, net: &Net) -> Vec<(usize, Edge)> {
        let mut edges = Vec::with_capacity(net.edges.len());
        for (index, &edge) in net.edges.iter().enumerate() {
            let (from, to) = (self.of_node[edge.from], self.of_node[edge.to]);
            if matches!(edge.role, Role::Aside | Role::Orphan) {
                continue;
            }
            if from.is_some() && (from == to || edge.to < FIXED_NODES) {
                edges.push((index, edge));
                continue;
            }
            if from.is_some() {
                edges.push((index, Edge { to: END, ..edge }));
            }
            // A join is trusted to get the token of an unconnected fragment, which has its own finding.
            let is_trusted = from.is_some_and(|region| region >= self.first_orphan);
            if to.is_some() && net.nodes[edge.to].join == Mode::All && !is_trusted {
                edges.push((index, Edge { from: NEVER, ..edge }));
            }
        }
        let entry = |&index: &usize| (index, Edge { from: START, to: net.edges[index].to, role: Role::Plain });
        edges.extend(self.side_entries.iter().map(entry));
        edges
    }

    fn flood(&mut self, net: &Net, outgoing: &Groups<usize>, first: usize, region: u32, asides: &mut VecDeque<usize>) {
        self.of_node[first] = Some(region);
        let mut pending = vec![first];
        while let Some(node) = pending.pop() {
            for &index in &outgoing[node] {
                let Edge { to, role, .. } = net.edges[index];
                if role == Role::Aside {
                    asides.push_back(index);
                } else if role != Role::Orphan && self.of_node[to].is_none() {
                    self.of_node[to] = Some(region);
                    pending.push(to);
                }
            }
        }
    }
}
