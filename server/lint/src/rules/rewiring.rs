//! The fixes that add or remove nodes, for the rules of several families. They are public ops, so they need ids.

use bpmn_edit::op::{Add, NodeFields, Placement, Remove, Set};
use bpmn_edit::{FixOp, Op};
use bpmn_model::{Element, FlowNode, Kind, SequenceFlow};

use crate::context::Report;

impl Report<'_> {
    /// Adds a start event to a scope that has none, before the first node that nothing leads to.
    pub(super) fn fix_by_adding_start(&mut self, scope: Element<'_>) -> &mut Self {
        if scope.is_event_sub_process() {
            return self;
        }
        let place = match scope.nodes().find(|node| node.incoming().len() == 0 && node.can_be_entered()) {
            Some(first) => before(first),
            None => id(scope).map(|id| Placement { within: Some(id), ..Placement::default() }),
        };
        self.fix_by_ops("Add a start event", false, [add_start(place)])
    }

    pub(super) fn fix_by_starting_at(&mut self, node: FlowNode<'_>) -> &mut Self {
        self.fix_by_ops("Add a start event before it", false, [add_start(before(node))])
    }

    /// Ends each path that stops without an end event. A token ends there anyway, so this is safe.
    pub(super) fn fix_by_ending<'m>(&mut self, nodes: impl IntoIterator<Item = FlowNode<'m>>) -> &mut Self {
        let stops =
            |node: &FlowNode<'_>| node.outgoing().len() == 0 && node.can_be_left() && !node.is(Kind::EventBasedGateway);
        let add_end = |node: FlowNode<'_>| {
            let place = Placement { after: Some(id(*node)?), ..Placement::default() };
            Some(add(NodeFields { name: Some("Ended".into()), ..fields(Kind::EndEvent) }, place))
        };
        let ops: Vec<_> = nodes.into_iter().filter(stops).map(add_end).collect();
        self.fix_by_ops(if ops.len() > 1 { "Add end events" } else { "Add an end event" }, true, ops)
    }

    /// Lets a gateway do the splitting: a parallel one, or an inclusive one where flows have conditions.
    pub(super) fn fix_by_splitting_gateway(&mut self, node: FlowNode<'_>) -> &mut Self {
        let is_plain = |flow: &SequenceFlow<'_>| flow.condition().is_none() && !flow.is_default();
        let Some(trunk) = node.outgoing().filter(is_plain).min_by_key(|flow| flow.name().is_some()) else {
            return self;
        };
        let is_parallel = node.outgoing().all(|flow| is_plain(&flow));
        let (kind, title) = match is_parallel {
            true => (Kind::ParallelGateway, "Insert a parallel gateway"),
            false => (Kind::InclusiveGateway, "Insert an inclusive gateway"),
        };
        let [alias, flow_as, out_as] = ["$split", "$trunk", "$branch"].map(|alias| Some(alias.to_owned()));
        let mut ops = vec![insert(NodeFields { alias, flow_as, out_as, ..fields(kind) }, trunk)];
        if let Some(name) = trunk.name() {
            ops.extend([set("$trunk", [("name", "")]), set("$branch", [("name", name)])].map(Some));
        }
        ops.extend(node.outgoing().filter(|&flow| flow != trunk).map(|flow| {
            let default = flow.is_default().then_some(("default", "true"));
            Some(set(flow.id()?, [("source", "$split")].into_iter().chain(default)))
        }));
        self.fix_by_ops(title, is_parallel, ops)
    }

    /// Lets a gateway do the merging: an exclusive one says what happens now, a parallel one waits.
    pub(super) fn fix_by_joining_gateway(&mut self, node: FlowNode<'_>) -> &mut Self {
        if node.predecessors().any(|source| source.is(Kind::EventBasedGateway)) {
            return self;
        }
        let join = |kind: Kind| {
            node.incoming().enumerate().map(move |(index, flow)| match index {
                0 => insert(NodeFields { alias: Some("$join".into()), ..fields(kind) }, flow),
                _ => Some(set(flow.id()?, [("target", "$join")])),
            })
        };
        if node.is(Kind::Gateway) {
            let waits = matches!(node.kind(), Kind::ParallelGateway | Kind::InclusiveGateway);
            let kind = if waits { node.kind() } else { Kind::ExclusiveGateway };
            return self.fix_by_ops("Join in a gateway of its own", !node.is(Kind::EventBasedGateway), join(kind));
        }
        self.fix_by_ops("Insert an exclusive gateway", true, join(Kind::ExclusiveGateway));
        self.fix_by_ops("Insert a parallel gateway, which waits for all", false, join(Kind::ParallelGateway))
    }

    /// Removes a node, and leads what entered it to what followed. It is safe for a gateway that carries nothing.
    pub(super) fn fix_by_removing(&mut self, node: FlowNode<'_>) -> &mut Self {
        let is_safe = node.is(Kind::Gateway) && is_bare(*node) && node.outgoing().all(|flow| is_bare(*flow));
        let remove = id(*node).map(|id| Op::Remove(Remove { ids: vec![id], ..Remove::default() }));
        self.fix_by_ops(&format!("Remove the {}", node.kind().words()), is_safe, [remove])
    }

    /// Offers nothing if there are no ops, or if one is missing because an element has no id.
    fn fix_by_ops(&mut self, title: &str, is_safe: bool, ops: impl IntoIterator<Item = Option<Op>>) -> &mut Self {
        match ops.into_iter().map(|op| op.map(FixOp::from)).collect::<Option<Vec<_>>>() {
            Some(ops) if !ops.is_empty() => self.fix(title, is_safe, ops),
            _ => self,
        }
    }
}

/// Whether it holds nothing but its place in the graph.
fn is_bare(element: Element<'_>) -> bool {
    element.attributes().all(|found| matches!(found.name(), "id" | "sourceRef" | "targetRef" | "gatewayDirection"))
        && element.children().all(|child| matches!(child.kind(), Kind::Incoming | Kind::Outgoing))
}

fn add_start(place: Option<Placement>) -> Option<Op> {
    Some(add(NodeFields { name: Some("Started".into()), ..fields(Kind::StartEvent) }, place?))
}

fn insert(node: NodeFields, flow: SequenceFlow<'_>) -> Option<Op> {
    Some(add(node, Placement { flow: Some(id(*flow)?), ..Placement::default() }))
}

fn add(node: NodeFields, place: Placement) -> Op {
    Op::Add(Add { node, place, ..Add::default() })
}

fn set<'v>(id: &str, values: impl IntoIterator<Item = (&'v str, &'v str)>) -> Op {
    Op::Set(Set { id: id.to_owned(), values: values.into_iter().collect(), ..Set::default() })
}

fn fields(kind: Kind) -> NodeFields {
    NodeFields { kind: kind.tag().to_owned(), ..NodeFields::default() }
}

fn before(node: FlowNode<'_>) -> Option<Placement> {
    Some(Placement { before: Some(id(*node)?), ..Placement::default() })
}

fn id(element: Element<'_>) -> Option<String> {
    element.id().map(str::to_owned)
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
