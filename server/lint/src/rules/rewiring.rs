//! The fixes that add or remove nodes, for the rules of several families. They are public ops, so they need ids.

use bpmn_edit::FixOp;
use bpmn_model::{Element, FlowNode, Kind, SequenceFlow};
use serde_json::{Value, json};

use crate::context::Report;

impl Report<'_> {
    /// Adds a start event to a scope that has none, before the first node that nothing leads to.
    pub(super) fn fix_by_adding_start(&mut self, scope: Element<'_>) -> &mut Self {
        if scope.is_event_sub_process() {
            return self;
        }
        let op = match scope.nodes().find(|&node| is_in_the_flow(node) && node.incoming().len() == 0 && !is_entry(node))
        {
            Some(first) => json!({"op": "add", "kind": "startEvent", "name": "Started", "before": first.id()}),
            None => json!({"op": "add", "kind": "startEvent", "name": "Started", "in": scope.id()}),
        };
        self.fix_by_ops("Add a start event", false, [op])
    }

    pub(super) fn fix_by_starting_at(&mut self, node: FlowNode<'_>) -> &mut Self {
        // A second plain start would be a new fault.
        let has_start = |scope: Element<'_>| {
            !scope.is(Kind::Process)
                || scope.nodes().any(|other| other.is(Kind::StartEvent) && other.trigger().is_none())
        };
        if node.parent().is_none_or(has_start) {
            return self;
        }
        self.fix_by_ops(
            "Add a start event before it",
            false,
            [json!({"op": "add", "kind": "startEvent", "name": "Started", "before": node.id()})],
        )
    }

    /// Ends each path that stops without an end event. A token ends there anyway, so this is safe.
    pub(super) fn fix_by_ending<'m>(&mut self, nodes: impl IntoIterator<Item = FlowNode<'m>>) -> &mut Self {
        let loose =
            nodes.into_iter().filter(|&node| is_in_the_flow(node) && node.outgoing().len() == 0 && can_lead_on(node));
        let ops: Vec<_> =
            loose.map(|node| json!({"op": "add", "kind": "endEvent", "name": "Ended", "after": node.id()})).collect();
        self.fix_by_ops(if ops.len() > 1 { "Add end events" } else { "Add an end event" }, true, ops)
    }

    /// Lets a gateway do the splitting: a parallel one, or an inclusive one where flows have conditions.
    pub(super) fn fix_by_splitting_gateway(&mut self, node: FlowNode<'_>) -> &mut Self {
        let is_plain = |flow: &SequenceFlow<'_>| flow.condition().is_none() && !flow.is_default();
        let Some(trunk) = node.outgoing().filter(is_plain).min_by_key(|flow| flow.name().is_some()) else {
            return self;
        };
        let is_parallel = node.outgoing().all(|flow| is_plain(&flow));
        let kind = if is_parallel { Kind::ParallelGateway } else { Kind::InclusiveGateway };
        let mut ops = vec![
            json!({"op": "add", "kind": kind.tag(), "flow": trunk.id(), "as": "$split", "flowAs": "$trunk", "outAs": "$branch"}),
        ];
        if let Some(name) = trunk.name() {
            ops.extend([set("$trunk", "name", ""), set("$branch", "name", name)]);
        }
        for flow in node.outgoing().filter(|&flow| flow != trunk) {
            let mut op = json!({"op": "set", "id": flow.id(), "values": {"source": "$split"}});
            if flow.is_default() {
                op["values"]["default"] = true.into();
            }
            ops.push(op);
        }
        self.fix_by_ops(
            if is_parallel { "Insert a parallel gateway" } else { "Insert an inclusive gateway" },
            is_parallel,
            ops,
        )
    }

    /// Lets a gateway do the merging: an exclusive one says what happens now, a parallel one waits.
    pub(super) fn fix_by_joining_gateway(&mut self, node: FlowNode<'_>) -> &mut Self {
        let mut flows = node.incoming();
        let (Some(first), false) = (flows.next(), node.predecessors().any(|source| source.is(Kind::EventBasedGateway)))
        else {
            return self;
        };
        let join = |kind: Kind| {
            let redirected =
                flows.clone().map(|flow| json!({"op": "set", "id": flow.id(), "values": {"target": "$join"}}));
            std::iter::once(json!({"op": "add", "kind": kind.tag(), "flow": first.id(), "as": "$join"}))
                .chain(redirected)
        };
        if node.is(Kind::Gateway) {
            return self.fix_by_ops(
                "Join in a gateway of its own",
                !node.is(Kind::EventBasedGateway),
                join(joining_kind(node)),
            );
        }
        self.fix_by_ops("Insert an exclusive gateway", true, join(Kind::ExclusiveGateway)).fix_by_ops(
            "Insert a parallel gateway, which waits for all",
            false,
            join(Kind::ParallelGateway),
        )
    }

    /// Removes a node, and leads what entered it to what followed. It is safe for a gateway that carries nothing.
    pub(super) fn fix_by_removing(&mut self, node: FlowNode<'_>) -> &mut Self {
        let is_bare = |element: Element<'_>| {
            let has_settings = element
                .attributes()
                .any(|attribute| !matches!(attribute.name(), "id" | "sourceRef" | "targetRef" | "gatewayDirection"));
            !has_settings && element.children().all(|child| matches!(child.kind(), Kind::Incoming | Kind::Outgoing))
        };
        let is_safe = node.is(Kind::Gateway) && is_bare(*node) && node.outgoing().all(|flow| is_bare(*flow));
        self.fix_by_ops(
            &format!("Remove the {}", node.kind().words()),
            is_safe,
            [json!({"op": "remove", "ids": [node.id()]})],
        )
    }

    /// Offers nothing if there are no ops, or an element that they name has no id.
    fn fix_by_ops(&mut self, title: &str, is_safe: bool, ops: impl IntoIterator<Item = Value>) -> &mut Self {
        let read = |op: Value| {
            let names_all = op.as_object()?.values().all(|field| !field.is_null());
            names_all.then(|| serde_json::from_value(op).ok().map(|op| FixOp::Op(Box::new(op))))?
        };
        match ops.into_iter().map(read).collect::<Option<Vec<_>>>() {
            Some(ops) if !ops.is_empty() => self.fix(title, is_safe, ops),
            _ => self,
        }
    }
}

fn set(id: &str, key: &str, value: &str) -> Value {
    json!({"op": "set", "id": id, "values": {key: value}})
}

fn joining_kind(gateway: FlowNode<'_>) -> Kind {
    if matches!(gateway.kind(), Kind::ParallelGateway | Kind::InclusiveGateway) {
        gateway.kind()
    } else {
        Kind::ExclusiveGateway
    }
}

fn is_in_the_flow(node: FlowNode<'_>) -> bool {
    !node.is_event_sub_process() && !node.is_for_compensation()
}

fn is_entry(node: FlowNode<'_>) -> bool {
    node.is(Kind::BoundaryEvent) || (node.is(Kind::CatchEvent) && node.trigger() == Some(Kind::LinkEventDefinition))
}

fn can_lead_on(node: FlowNode<'_>) -> bool {
    match node.trigger() {
        _ if node.is(Kind::EndEvent) || node.is(Kind::EventBasedGateway) => false,
        Some(Kind::LinkEventDefinition) => node.is(Kind::CatchEvent),
        Some(Kind::CompensateEventDefinition) => !node.is(Kind::BoundaryEvent),
        _ => true,
    }
}

#[cfg(test)]
mod tests {
    use std::sync::Arc;

    use bpmn_edit::{Draft, apply_fix};
    use bpmn_model::{Model, sample};
    use expect_test::expect;

    use crate::testing::findings;

    /// The first fix for `code`, and the flows after it.
    fn rewired(code: &str, nodes: &str, flows: &[&str]) -> String {
        let flow = |(index, flow): (usize, &&str)| {
            let (ends, more) = flow.split_once(' ').unwrap_or((flow, ""));
            let (source, target) = ends.split_once('>').unwrap();
            format!(r#"<sequenceFlow id="F{index}" sourceRef="{source}" targetRef="{target}" {more}/>"#)
        };
        let text = sample(&format!("{nodes}{}", flows.iter().enumerate().map(flow).collect::<String>()));
        let mut draft = Draft::new(Arc::new(Model::parse(text)));
        let Some(fix) = findings(code, draft.model()).remove(0).fixes.into_iter().next() else {
            return "no fix".to_owned();
        };
        apply_fix(&mut draft, &fix.ops).unwrap();
        let end = |node: Option<bpmn_model::FlowNode<'_>>| {
            node.and_then(|node| node.id().filter(|id| id.len() == 1)).unwrap_or(node.unwrap().kind().tag()).to_owned()
        };
        let arrow = |flow: bpmn_model::SequenceFlow<'_>| {
            format!(
                "{}-{}{}>{}",
                end(flow.source()),
                flow.name().unwrap_or_default(),
                if flow.is_default() { "/" } else { "" },
                end(flow.target())
            )
        };
        format!(
            "{} ({}): {}",
            fix.title,
            if fix.is_safe { "safe" } else { "unsafe" },
            draft.model().flows().map(arrow).collect::<Vec<_>>().join(" ")
        )
    }

    const TASKS: &str = r#"<task id="A"/><task id="B"/><task id="C"/>"#;

    #[test]
    fn starts_and_ends_are_added_where_paths_begin_and_stop() {
        expect!["Add a start event (unsafe): B->A startEvent->B A->C"].assert_eq(&rewired(
            "lint/start-event-required",
            TASKS,
            &["B>A", "A>C"],
        ));
        expect!["Add end events (safe): S->A A->B B->endEvent A->C C->endEvent"].assert_eq(&rewired(
            "lint/end-event-required",
            &format!(r#"<startEvent id="S"/>{TASKS}"#),
            &["S>A", "A>B", "A>C"],
        ));
        assert_eq!(
            rewired("lint/no-implicit-start", &format!(r#"<startEvent id="S"/>{TASKS}"#), &["S>A", "B>C"]),
            "no fix"
        );
    }

    #[test]
    fn a_gateway_takes_over_a_split_with_its_labels_and_default() {
        expect!["Insert a parallel gateway (safe): A->parallelGateway parallelGateway-b>B parallelGateway-c>C"]
            .assert_eq(&rewired("lint/no-implicit-split", TASKS, &["A>B name='b'", "A>C name='c'"]));
        let with_default = format!(r#"{}<task id="E"/>"#, TASKS.replacen("/>", r#" default="F2"/>"#, 1));
        expect!["Insert an inclusive gateway (unsafe): A->inclusiveGateway inclusiveGateway->B inclusiveGateway->C inclusiveGateway-/>E"].assert_eq(&rewired("lint/no-implicit-split", &with_default, &["A>B", "A>C", "A>E"]));
    }

    #[test]
    fn a_gateway_takes_over_a_merge() {
        expect!["Insert an exclusive gateway (safe): A-a>exclusiveGateway exclusiveGateway->C B->exclusiveGateway"]
            .assert_eq(&rewired("lint/fake-join", TASKS, &["A>C name='a'", "B>C"]));
    }

    #[test]
    fn removing_a_gateway_is_safe_only_if_nothing_is_lost() {
        let nodes = format!(r#"{TASKS}<exclusiveGateway id="G"/>"#);
        expect!["Remove the exclusive gateway (safe): A->B"].assert_eq(&rewired(
            "lint/superfluous-gateway",
            &nodes,
            &["A>G", "G>B"],
        ));
        assert!(rewired("lint/superfluous-gateway", &nodes, &["A>G", "G>B name='yes'"]).contains("unsafe"));
    }
}
