//! Which flows a token takes when it leaves its node.

use bpmn_model::query::Steps;
use bpmn_model::wording::one_line;
use bpmn_model::{FlowNode, Kind, SequenceFlow};
use itertools::Itertools;

use super::lifecycle::listeners;
use super::{Done, Next, Run};
use crate::dialect::Occasion;
use crate::event::for_values;
use crate::formula::Formula;
use crate::{Awaited, Happening, Incident, Node, Reason, TokenId, Variables};

impl<'p> Run<'p> {
    pub(super) fn route(&mut self, token: TokenId) -> Done<'p> {
        let own = &self[token];
        let Some(node) = own.node.flow_node().filter(|node| !node.is(Kind::EventBasedGateway)) else {
            return Ok(Next::GoOn);
        };
        if let Some(flow) = node.outgoing().find(|flow| flow.target().is_none()) {
            return Err(Incident::failed(format!("{} leads to no node", flow.title())));
        }
        let is_choice = node.is(Kind::ExclusiveGateway) || node.is(Kind::InclusiveGateway);
        if !is_choice && (node.is(Kind::ParallelGateway) || !own.rules().has_conditions_everywhere) {
            self.token_mut(token).leaving = node.outgoing().map(|flow| (flow, None)).collect();
            return Ok(Next::GoOn);
        }
        let (at, is_sketch) = (own.node, own.rules().is_sketch);
        let is_open = |flow: SequenceFlow<'p>| condition_of(at.to(flow)).is_none() && !flow.is_default();
        if is_sketch && is_choice && node.outgoing().len() > 1 && node.outgoing().any(is_open) {
            return Ok(self.ask_for_flows(token, node, "not all its flows have a condition".into()));
        }
        match self.flows_that_hold(token, node) {
            Ok(flows) => self.token_mut(token).leaving = flows,
            Err(Incident { needs: Some((condition, _)), .. }) if is_sketch => {
                let why = format!("`{}` is neither true nor false", one_line(condition.source(), 60));
                return Ok(self.ask_for_flows(token, node, why));
            }
            Err(incident) if incident.needs_the_engine() => {
                return Ok(self.ask_for_flows(
                    token,
                    node,
                    format!("a condition cannot be evaluated. {}", incident.message),
                ));
            }
            Err(incident) => return Err(incident),
        }
        Ok(Next::GoOn)
    }

    fn flows_that_hold(
        &mut self,
        token: TokenId,
        node: FlowNode<'p>,
    ) -> Done<'p, Vec<(SequenceFlow<'p>, Option<Reason<'p>>)>> {
        let at = self[token].node;
        // The local variables of an activity are gone by now.
        let scope = if node.is(Kind::Gateway) { token } else { self.outside(token) };
        let (mut taken, mut all_read) = (Vec::new(), Variables::default());
        for flow in node.outgoing().filter(|flow| !flow.is_default()) {
            match condition_of(at.to(flow)) {
                None => taken.push((flow, None)),
                Some(condition) => {
                    let holds = self.holds(scope, &condition)?;
                    let (mut read, unset) = self.values_read(Some(scope), &condition);
                    read.merge(&unset.into_iter().map(|name| (name, bpmn_expr::Value::Null)).collect());
                    all_read.merge(&read);
                    taken.extend(holds.then(|| (flow, Some(Reason::Holds(condition.source(), read)))));
                }
            }
            if node.is(Kind::ExclusiveGateway) && !taken.is_empty() {
                break;
            }
        }
        match node.outgoing().find(|flow| flow.is_default()) {
            _ if !taken.is_empty() || node.outgoing().len() == 0 => Ok(taken),
            Some(default) => Ok(vec![(default, (node.outgoing().len() > 1).then_some(Reason::Default(all_read)))]),
            None => Err(Incident::failed(format!(
                "No condition holds{}, and there is no default flow",
                for_values(&all_read)
            ))),
        }
    }

    fn ask_for_flows(&mut self, token: TokenId, node: FlowNode<'p>, why: String) -> Next {
        let at = self[token].node;
        if !self[token].rules().is_sketch {
            self.note(token, format!("It waits for a choice, as {why}"));
        }
        let options = node.outgoing().map(|flow| at.to(flow)).collect();
        self.begin_wait(token, at, Awaited::Choice { options, allows_several: !node.is(Kind::ExclusiveGateway), why });
        Next::Wait
    }

    pub(super) fn take_chosen(&mut self, token: TokenId, flows: &[Node<'p>]) {
        self.token_mut(token).leaving =
            flows.iter().filter_map(|flow| Some((flow.element.cast()?, Some(Reason::Chosen)))).collect();
        self.wake(token);
    }

    /// Makes the tokens that follow a completed one.
    pub(super) fn leave(&mut self, token: TokenId) {
        let (node, Some(scope)) = (self[token].node, self[token].parent) else { return };
        // A token that a message or a timer has passed on carries what came with that.
        let result = std::mem::take(&mut self.token_mut(token).result);
        for (flow, reason) in std::mem::take(&mut self.token_mut(token).leaving) {
            let Some(target) = flow.target() else { continue };
            self.record(token, Happening::FlowTaken { flow: node.to(flow), reason });
            let next = self.spawn_node(node.to(target), scope);
            self.token_mut(next).came_by = Some(flow);
            self.do_first(next, listeners(node.to(flow), Occasion::Take));
            if node.is(Kind::EventBasedGateway) {
                self.pass_as_triggered(next, result.clone());
            }
        }
        if node.is(Kind::IntermediateThrowEvent)
            && node.trigger() == Some(Kind::LinkEventDefinition)
            && let Some(target) = link_target(node)
        {
            self.spawn_node(target, scope);
        }
    }
}

/// In plain BPMN a blank condition is none. For an engine it is one, which then fails.
pub(crate) fn condition_of(flow: Node<'_>) -> Option<Formula<'_>> {
    let (holder, dialect) = (flow.child_node(Kind::ConditionExpression)?, flow.file.dialect());
    (!dialect.rules().is_sketch || !holder.text().trimmed().is_empty()).then(|| dialect.condition(holder))
}

pub(super) fn link_target(throw: Node<'_>) -> Option<Node<'_>> {
    let steps = Steps::new(throw.element.model());
    let partners = steps.link_partners(throw.flow_node()?).collect_vec();
    partners.first().map(|&catch| throw.to(catch))
}
