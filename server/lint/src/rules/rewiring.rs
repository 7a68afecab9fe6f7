//! The fixes that add or remove nodes, for the rules of several families. They are public ops, so they need ids.
//!
//! None is safe, even where tokens move as before: a flow that is missing or misplaced looks the same as one that was
//! never meant, and the fix would hide that.

use bpmn_edit::op::{Add, NodeFields, Placement, Remove, Set};
use bpmn_edit::{FixOp, Op};
use bpmn_model::{Element, FlowNode, Kind, SequenceFlow, query};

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
        self.fix_by_ops("Add a start event", [add_start(place)])
    }

    pub(super) fn fix_by_starting_at(&mut self, node: FlowNode<'_>) -> &mut Self {
        self.fix_by_ops("Add a start event before it", [add_start(before(node))])
    }

    /// Ends each path that stops without an end event.
    pub(super) fn fix_by_ending<'m>(&mut self, nodes: impl IntoIterator<Item = FlowNode<'m>>) -> &mut Self {
        let stops =
            |node: &FlowNode<'_>| node.outgoing().len() == 0 && node.can_be_left() && !node.is(Kind::EventBasedGateway);
        let add_end = |node: FlowNode<'_>| {
            let place = Placement { after: Some(id(*node)?), ..Placement::default() };
            Some(add(NodeFields { name: Some("Ended".into()), ..fields(Kind::EndEvent) }, place))
        };
        let ops: Vec<_> = nodes.into_iter().filter(stops).map(add_end).collect();
        self.fix_by_ops(if ops.len() > 1 { "Add end events" } else { "Add an end event" }, ops)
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
        self.fix_by_ops(title, ops)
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
            return self.fix_by_ops("Join in a gateway of its own", join(kind));
        }
        self.fix_by_ops("Insert an exclusive gateway", join(Kind::ExclusiveGateway));
        self.fix_by_ops("Insert a parallel gateway, which waits for all", join(Kind::ParallelGateway))
    }

    /// Makes a flow start at the boundary event that it is drawn from.
    pub(super) fn fix_by_reattaching(&mut self, flow: SequenceFlow<'_>, event: FlowNode<'_>) -> &mut Self {
        let op = flow.id().zip(event.id()).map(|(flow, event)| set(flow, [("source", event)]));
        self.fix_by_ops(&format!("Start {} at {}, as it is drawn", flow.described(), event.mention()), [op])
    }

    /// Removes a node, and leads what entered it to what followed. Nothing else may go with it.
    pub(super) fn fix_by_removing(&mut self, node: FlowNode<'_>) -> &mut Self {
        let is_tied = query::ties(*node).next().is_some() || node.message_flows().next().is_some();
        if is_tied || node.boundary_events().chain(node.nodes()).next().is_some() {
            return self;
        }
        let remove = id(*node).map(|id| Op::Remove(Remove { ids: vec![id], ..Remove::default() }));
        self.fix_by_ops(&format!("Remove the {}", node.kind().words()), [remove])
    }

    /// Offers nothing if there are no ops, or if one is missing because an element has no id.
    fn fix_by_ops(&mut self, title: &str, ops: impl IntoIterator<Item = Option<Op>>) -> &mut Self {
        match ops.into_iter().map(|op| op.map(FixOp::from)).collect::<Option<Vec<_>>>() {
            Some(ops) if !ops.is_empty() => self.unsafe_fix(title, ops),
            _ => self,
        }
    }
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
    use bpmn_model::{Model, sample, sample_diagram};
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
        assert!(!fix.is_safe);
        format!("{}: {}", fix.title, draft.model().flows().map(arrow).collect::<Vec<_>>().join(" "))
    }

    const TASKS: &str = r#"<task id="A"/><task id="B"/><task id="C"/>"#;

    #[test]
    fn starts_and_ends_are_added_where_paths_begin_and_stop() {
        expect!["Add a start event: B->A startEvent->B A->C"].assert_eq(&rewired(
            "lint/start-event-required",
            TASKS,
            &["B>A", "A>C"],
        ));
        expect!["Add end events: S->A A->B B->endEvent A->C C->endEvent"].assert_eq(&rewired(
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
        expect!["Insert a parallel gateway: A->parallelGateway parallelGateway-b>B parallelGateway-c>C"]
            .assert_eq(&rewired("lint/no-implicit-split", TASKS, &["A>B name='b'", "A>C name='c'"]));
        let with_default = format!(r#"{}<task id="E"/>"#, TASKS.replacen("/>", r#" default="F2"/>"#, 1));
        expect!["Insert an inclusive gateway: A->inclusiveGateway inclusiveGateway->B inclusiveGateway->C inclusiveGateway-/>E"].assert_eq(&rewired("lint/no-implicit-split", &with_default, &["A>B", "A>C", "A>E"]));
    }

    #[test]
    fn a_gateway_takes_over_a_merge() {
        expect!["Insert an exclusive gateway: A-a>exclusiveGateway exclusiveGateway->C B->exclusiveGateway"]
            .assert_eq(&rewired("lint/fake-join", TASKS, &["A>C name='a'", "B>C"]));
    }

    #[test]
    fn a_node_is_removed_only_if_nothing_hangs_on_it() {
        let nodes = format!(r#"{TASKS}<exclusiveGateway id="G"/>"#);
        expect!["Remove the exclusive gateway: A->B"].assert_eq(&rewired(
            "lint/superfluous-gateway",
            &nodes,
            &["A>G", "G>B"],
        ));
        let host = r#"<task id="A"/><boundaryEvent id="E" attachedToRef="A"/><task id="B"/>"#;
        assert_eq!(rewired("lint/no-disconnected", host, &["E>B"]), "no fix");
    }

    #[test]
    fn a_flow_that_is_drawn_from_a_boundary_event_is_attached_to_it() {
        let content = format!(
            r#"{TASKS}<boundaryEvent id="E" attachedToRef="A"/>
            <sequenceFlow id="F" sourceRef="A" targetRef="B"/><sequenceFlow id="G" sourceRef="A" targetRef="C"/>{}"#,
            sample_diagram(
                "P",
                "A 0 0 100 80; E 32 62 36 36; B 200 0 100 80; C 200 120 100 80; F > 100 40 200 40; G > 50 98 50 160 200 160"
            )
        );
        for code in ["lint/no-implicit-split", "lint/no-disconnected"] {
            assert_eq!(rewired(code, &content, &[]), "Start sequence flow `G` at `E`, as it is drawn: A->B E->C");
        }
    }
}
