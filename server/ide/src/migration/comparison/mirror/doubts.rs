//! Why a divergence may say nothing of the migration.

use bpmn_model::{Element, FlowNode, Kind, Namespace};
use bpmn_run::{Node, Wait};

use super::Mirror;

impl<'p> Mirror<'p> {
    /// Whether the new run has thrown an error that is meant for a call activity, and was started without one.
    pub(super) fn lacks_its_caller(&self) -> bool {
        let run = &self.new.run;
        run.incidents().any(|wait| {
            let throws = wait.node.is(Kind::EndEvent) && wait.node.child(Kind::ErrorEventDefinition).is_some();
            throws && run[run[wait.token].process].parent.is_none()
        })
    }

    /// Whether the new run has met an element whose task is still open.
    pub(super) fn has_met_unfinished(&self) -> bool {
        // The old run can evaluate some of the JUEL that has become a job.
        let is_only_new = |new: &Wait<'p>| {
            new.job().is_some()
                && !self.old.run.waits().any(|old| old.node.id() == new.node.id())
                && self.comparison.old_node(new.node).is_some_and(has_code)
        };
        let is_unfinished = |node: Node<'p>| {
            let flow_node = node.element.cast::<FlowNode<'_>>();
            let flows = flow_node.into_iter().flat_map(|it| it.outgoing()).map(|flow| flow.id());
            let events = flow_node.into_iter().flat_map(|it| it.boundary_events()).map(|event| event.id());
            let mut ids = flows.chain(events).chain([node.id()]).flatten();
            ids.any(|id| self.comparison.is_unfinished(&node.file.path, id))
        };
        self.new.run.waits().any(is_only_new) || self.new.run.tokens().iter().any(|token| is_unfinished(token.node))
    }
}

/// Whether Camunda 7 itself runs the node's work, in an expression or a script.
fn has_code(old: Element<'_>) -> bool {
    let mut parts = old.children_of(Kind::MessageEventDefinition).chain([old]);
    old.is(Kind::ScriptTask) || parts.any(|part| part.vendor_attribute(Namespace::Camunda, "expression").is_some())
}
