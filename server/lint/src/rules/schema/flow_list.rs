//! The `incoming` and `outgoing` lists of nodes.

use bpmn_edit::FixOp;
use bpmn_edit::xml::NewElement;
use bpmn_model::{Element, FlowNode, Kind, SequenceFlow};

use crate::Level;
use crate::context::Context;

rules! {
    /// Finds `incoming` and `outgoing` lists that disagree with the flows.
    ///
    /// A flow's `sourceRef` and `targetRef` decide where it runs, but modelers and some engines read the lists too. A
    /// file may leave all lists out. A flow that is only missing from one is a note and not a warning.
    ///
    /// The fix makes the lists say what the flows say, and is safe.
    FLOW_LIST = "schema/flow-list", Warning,
    wrong: r#"<task id="Pay"><incoming>Flow_Paid</incoming></task>
<task id="Ship"><incoming>Flow_Paid</incoming></task>
<sequenceFlow id="Flow_Paid" sourceRef="Pay" targetRef="Ship"/>"#,
    right: r#"<task id="Pay"><outgoing>Flow_Paid</outgoing></task>
<task id="Ship"><incoming>Flow_Paid</incoming></task>
<sequenceFlow id="Flow_Paid" sourceRef="Pay" targetRef="Ship"/>"#;
}

fn check(cx: &mut Context<'_>) {
    let model = cx.model;
    if model.all(Kind::Incoming).len() + model.all(Kind::Outgoing).len() > 0 {
        model.nodes().for_each(|node| check_node(cx, node));
    }
}

fn check_node<'m>(cx: &mut Context<'m>, node: FlowNode<'m>) {
    let entries = || node.children().filter(|child| matches!(child.kind(), Kind::Incoming | Kind::Outgoing));
    let stale: Vec<_> = entries().filter(|&entry| leads_elsewhere(entry, node)).collect();
    let flows =
        node.incoming().map(|flow| (Kind::Incoming, flow)).chain(node.outgoing().map(|flow| (Kind::Outgoing, flow)));
    let unlisted: Vec<_> = flows
        .filter(|&(list, flow)| !flow.is_listed(list))
        .filter_map(|(list, flow)| Some((list, flow.id()?)))
        .collect();

    let report = match (stale.first(), unlisted.first()) {
        (Some(entry), _) => {
            let verb = if entry.kind() == Kind::Incoming { "end" } else { "start" };
            let message = format!("The flow `{}` does not {verb} at {}", entry.text().trimmed(), node.described());
            cx.report(&FLOW_LIST, *entry, message).at(entry.text().trimmed_range())
        }
        // An entry that names nothing is reported already, and is likely the one that is missing.
        (None, Some((list, id))) if entries().all(|entry| listed_flow(entry).is_some()) => cx
            .report(&FLOW_LIST, node, format!("{} does not list `{id}` as {}", node.title(), list.tag()))
            .level(Level::Info),
        _ => return,
    };
    let additions =
        unlisted.iter().map(|&(list, id)| FixOp::Insert { parent: node.key(), child: NewElement::new(list).text(id) });
    report.safe_fix(
        "Update `incoming` and `outgoing`",
        stale.iter().map(|entry| FixOp::Remove(entry.key())).chain(additions),
    );
}

fn listed_flow(entry: Element<'_>) -> Option<SequenceFlow<'_>> {
    entry.references().next()?.target()?.cast()
}

fn leads_elsewhere(entry: Element<'_>, node: FlowNode<'_>) -> bool {
    let end =
        listed_flow(entry).and_then(|flow| if entry.kind() == Kind::Incoming { flow.target() } else { flow.source() });
    // Of two nodes with one id, the flow finds only the first.
    end.is_some_and(|end| end != node && end.id() != node.id())
}
