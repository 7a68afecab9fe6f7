//! When a parallel or an inclusive gateway lets its tokens pass.

use bpmn_model::query::Steps;
use bpmn_model::{FlowNode, Kind};
use itertools::Itertools;
use rustc_hash::FxHashSet;

use super::{Next, Run, Task};
use crate::{Role, State, Token, TokenId};

impl<'p> Run<'p> {
    pub(super) fn arrive(&mut self, token: TokenId) -> Next {
        self.do_first(token, [Task::Enter]);
        let own = &self[token];
        let is_join = |node: &FlowNode<'_>| {
            node.incoming().len() > 1 && (own.is(Kind::ParallelGateway) || own.is(Kind::InclusiveGateway))
        };
        if own.came_by.is_none() || !own.node.flow_node().is_some_and(|node| is_join(&node)) {
            return Next::GoOn;
        }
        self.token_mut(token).state = State::Joining;
        if self.join(token) { Next::GoOn } else { Next::Wait }
    }

    /// A token that ends or turns away may have been the last that an inclusive join waited for.
    pub(super) fn reconsider_joins(&mut self) {
        for scope in std::mem::take(&mut self.scopes_to_reconsider).into_iter().dedup() {
            let own = &self[scope];
            if own.role == Role::Body
                || own.node.file.profile.engine.is_some_and(|engine| !engine.reconsiders_inclusive_joins)
            {
                continue;
            }
            let joining =
                self.children(scope).filter(|token| token.state == State::Joining && token.is(Kind::InclusiveGateway));
            for token in joining.unique_by(|token| token.node).map(|token| token.id).collect_vec() {
                if self.join(token) {
                    self.wake(token);
                }
            }
        }
    }

    /// Merges the waiting tokens into this one, if the join can fire.
    fn join(&mut self, token: TokenId) -> bool {
        let own = &self[token];
        let (Some(scope), Some(gateway)) = (own.parent, own.node.flow_node()) else { return true };
        let waiting = self.children(scope).filter(|other| other.state == State::Joining && other.node == own.node);
        let waiting = std::iter::once(own).chain(waiting.filter(|other| other.id != token));
        let merged = match own.rules().joins_by_count {
            true => waiting.collect_vec(),
            false => waiting.unique_by(|other| other.came_by).collect(),
        };
        let is_complete = merged.len() >= gateway.incoming().len();
        if !is_complete && (gateway.is(Kind::ParallelGateway) || self.can_another_come(scope, gateway, &merged)) {
            return false;
        }
        let others = merged[1..].iter().map(|other| other.id).collect_vec();
        self.token_mut(token).state = State::Arriving;
        others.into_iter().for_each(|other| self.terminate(other));
        true
    }

    fn can_another_come(&self, scope: TokenId, gateway: FlowNode<'p>, merged: &[&Token<'p>]) -> bool {
        let by_count = self[scope].rules().joins_by_count;
        let awaited =
            gateway.incoming().filter(|&flow| by_count || merged.iter().all(|token| token.came_by != Some(flow)));
        let awaited = awaited.collect_vec();
        let steps = Steps::new(gateway.model());
        let (mut before, mut open) =
            (FxHashSet::default(), awaited.iter().filter_map(|flow| flow.source()).collect_vec());
        while let Some(node) = open.pop() {
            // Camunda 7 does not look at where a boundary event leads.
            if node != gateway && before.insert(node) && !(by_count && node.is(Kind::BoundaryEvent)) {
                open.extend(steps.to(node).map(|step| step.node));
            }
        }
        self.children(scope).any(|token| match token.node.flow_node() {
            Some(node) if node == gateway => {
                token.state == State::Arriving && token.came_by.is_some_and(|flow| awaited.contains(&flow))
            }
            node => node.is_some_and(|node| before.contains(&node)),
        })
    }

    pub(super) fn children(&self, scope: TokenId) -> impl Iterator<Item = &Token<'p>> {
        self[scope].children.iter().map(|&child| &self[child])
    }
}
