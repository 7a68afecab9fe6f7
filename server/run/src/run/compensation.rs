//! Compensation: which completed activities a throw undoes, and with which handlers.

use bpmn_model::query::Steps;
use bpmn_model::{FlowNode, Kind};

use super::{Next, Run, Task};
use crate::{Node, Role, TokenId};

impl<'p> Run<'p> {
    /// Remembers a completed activity in its scope, if it or something inside it has a handler.
    pub(super) fn keep_for_compensation(&mut self, token: TokenId) {
        let own = &self[token];
        let is_undoable = own.node.is(Kind::Activity) && own.role != Role::Process && !own.node.is_event_sub_process();
        if let Some(scope) =
            own.parent.filter(|_| is_undoable && (!own.compensable.is_empty() || self.handler(token).is_some()))
        {
            self.token_mut(scope).compensable.push(token);
        }
    }

    /// Starts the handlers as children of the throw, the latest activity's first.
    pub(super) fn compensate(&mut self, throw: TokenId, definition: Node<'p>) -> Next {
        let Some(inner) = self[throw].parent else { return Next::GoOn };
        let only = definition.target("activityRef");
        let outer = self[inner].parent.filter(|_| self[inner].node.is_event_sub_process());
        let mut undone = Vec::new();
        for scope in outer.into_iter().chain([inner]) {
            let all = std::mem::take(&mut self.token_mut(scope).compensable);
            let (meant, kept): (Vec<_>, _) =
                all.into_iter().partition(|&done| only.is_none_or(|only| only == *self[done].node));
            self.token_mut(scope).compensable = kept;
            undone.extend(meant);
        }
        while let Some(done) = undone.pop() {
            let Some(handler) = self.handler(done) else {
                undone.append(&mut self.token_mut(done).compensable);
                continue;
            };
            let token = self.spawn_node(handler, throw);
            if handler.is_event_sub_process() {
                // A throw inside the handler reaches the activities of the sub-process that it stands for.
                self.token_mut(token).compensable = std::mem::take(&mut self.token_mut(done).compensable);
                self.token_mut(token).tasks.extend(compensation_start(handler).map(|start| Task::StartAt(vec![start])));
            }
            self.restore_locals(token, done);
        }
        self.await_children(throw)
    }

    /// A handler sees the variables that the completed scopes around its activity had.
    fn restore_locals(&mut self, handler: TokenId, done: TokenId) {
        if !self[done].rules().compensates_each_instance {
            return;
        }
        let is_scope =
            |scope: &&crate::Token<'p>| scope.id != done || scope.role != Role::Node || scope.is(Kind::SubProcess);
        let ended = self.chain(done).take_while(|scope| !scope.is_alive()).filter(is_scope);
        for variables in Vec::from_iter(ended.map(|scope| scope.variables.clone())).iter().rev() {
            self.token_mut(handler).variables.merge(variables);
        }
    }

    /// The activity or event sub-process that undoes what the token did.
    fn handler(&self, token: TokenId) -> Option<Node<'p>> {
        let own = &self[token];
        let (activity, each) = (own.node.flow_node()?, own.rules().compensates_each_instance);
        let has_boundary = match own.role {
            Role::Body => !each,
            Role::Instance(_) => each,
            role => role == Role::Node,
        };
        let boundary = activity.boundary_events().find(|event| has_boundary && event.is_compensation_boundary());
        let attached =
            boundary.and_then(|event| Steps::new(event.model()).from(event).find(|step| step.flow.is_none()));
        let inside = || {
            let mut handlers = activity.nodes().filter(|_| own.role != Role::Body).map(|inner| own.node.to(inner));
            handlers.find(|&inner| inner.is_event_sub_process() && compensation_start(inner).is_some())
        };
        attached.map(|step| own.node.to(step.node)).or_else(inside)
    }
}

fn compensation_start(handler: Node<'_>) -> Option<Node<'_>> {
    let is_start =
        |node: &FlowNode<'_>| node.is(Kind::StartEvent) && node.trigger() == Some(Kind::CompensateEventDefinition);
    handler.element.nodes().find(is_start).map(|start| handler.to(start))
}
