//! Nodes with too few or too many sequence flows.

use bpmn_layout::{Point, Rect};
use bpmn_model::{Bounds, Element, FlowNode, Kind, Model, SequenceFlow};
use rustc_hash::FxHashSet;

use super::is_blank;
use crate::Rule;
use crate::context::{Context, Report};

rules! {
    /// Finds a node that no sequence flow leads to or from.
    ///
    /// It is usually left over from an edit. Event sub-processes, compensation and the contents of an ad-hoc
    /// sub-process need no flows.
    ///
    /// The fix removes it, unless something hangs on it. A boundary event gets the flow that is drawn from it, or an end
    /// event. All are unsafe.
    DISCONNECTED = "lint/no-disconnected", Warning,
    supersedes: ["lint/no-implicit-start", "lint/no-implicit-end"],
    wrong: r#"<startEvent id="Ordered"/>
<task id="Pay"/>"#,
    right: r#"<startEvent id="Ordered"/>
<task id="Pay"/>
<sequenceFlow id="Flow_1" sourceRef="Ordered" targetRef="Pay"/>"#;

    /// Finds a node that no sequence flow leads to, and that is not a start.
    ///
    /// BPMN starts such an activity with its process, but most engines never run it.
    IMPLICIT_START = "lint/no-implicit-start", Warning,
    wrong: r#"<startEvent id="Ordered"/>
<task id="Pay"/>
<endEvent id="Paid"/>
<sequenceFlow id="Flow_2" sourceRef="Pay" targetRef="Paid"/>"#,
    right: r#"<startEvent id="Ordered"/>
<task id="Pay"/>
<endEvent id="Paid"/>
<sequenceFlow id="Flow_1" sourceRef="Ordered" targetRef="Pay"/>
<sequenceFlow id="Flow_2" sourceRef="Pay" targetRef="Paid"/>"#;

    /// Finds a node that no sequence flow leaves, and that is not an end.
    ///
    /// The path ends there without saying so, and looks like one whose flow was forgotten.
    ///
    /// The fix adds an end event. It is unsafe, since it would also hide a forgotten flow.
    IMPLICIT_END = "lint/no-implicit-end", Warning,
    wrong: r#"<startEvent id="Ordered"/>
<task id="Pay"/>
<endEvent id="Paid"/>
<sequenceFlow id="Flow_1" sourceRef="Ordered" targetRef="Pay"/>"#,
    right: r#"<startEvent id="Ordered"/>
<task id="Pay"/>
<endEvent id="Paid"/>
<sequenceFlow id="Flow_1" sourceRef="Ordered" targetRef="Pay"/>
<sequenceFlow id="Flow_2" sourceRef="Pay" targetRef="Paid"/>"#;

    /// Finds an activity or event that several flows without a condition leave.
    ///
    /// All of them are taken at once, which many readers mistake for a choice. A parallel gateway says it clearly.
    ///
    /// The fix inserts one, or an inclusive one where some flows have conditions. A flow that is drawn from a boundary
    /// event is attached to that instead. Both are unsafe.
    IMPLICIT_SPLIT = "lint/no-implicit-split", Warning,
    wrong: r#"<task id="Pay"/>
<task id="Pack"/>
<task id="Bill"/>
<sequenceFlow id="Flow_1" sourceRef="Pay" targetRef="Pack"/>
<sequenceFlow id="Flow_2" sourceRef="Pay" targetRef="Bill"/>"#,
    right: r#"<task id="Pay"/>
<parallelGateway id="Fork"/>
<task id="Pack"/>
<task id="Bill"/>
<sequenceFlow id="Flow_3" sourceRef="Pay" targetRef="Fork"/>
<sequenceFlow id="Flow_1" sourceRef="Fork" targetRef="Pack"/>
<sequenceFlow id="Flow_2" sourceRef="Fork" targetRef="Bill"/>"#;

    /// Finds an activity or event that several flows lead to.
    ///
    /// It looks like a join, but does not wait: it runs once for each token. A gateway says which of the two is meant.
    ///
    /// The fixes insert an exclusive gateway, which runs as before, or a parallel one. Both are unsafe.
    FAKE_JOIN = "lint/fake-join", Info,
    wrong: r#"<task id="Pack"/>
<task id="Bill"/>
<task id="Ship"/>
<sequenceFlow id="Flow_1" sourceRef="Pack" targetRef="Ship"/>
<sequenceFlow id="Flow_2" sourceRef="Bill" targetRef="Ship"/>"#,
    right: r#"<task id="Pack"/>
<task id="Bill"/>
<parallelGateway id="Join"/>
<task id="Ship"/>
<sequenceFlow id="Flow_1" sourceRef="Pack" targetRef="Join"/>
<sequenceFlow id="Flow_2" sourceRef="Bill" targetRef="Join"/>
<sequenceFlow id="Flow_3" sourceRef="Join" targetRef="Ship"/>"#;
}

fn check(cx: &mut Context<'_>) {
    let model = cx.model;
    let scopes = Scopes::of(model);
    for node in model.nodes().filter(|node| !node.is(Kind::ChoreographyActivity)) {
        if node.incoming().len() == 0 || node.outgoing().len() == 0 {
            check_missing_flows(cx, node, &scopes);
        }
        if !node.is(Kind::Gateway) {
            check_split(cx, node);
            check_join(cx, node);
        }
    }
}

/// What tells whether a missing flow is a fault of its own, or follows from one that another rule reports.
struct Scopes<'m> {
    with_start: FxHashSet<Element<'m>>,
    with_blank_start: FxHashSet<Element<'m>>,
    with_end: FxHashSet<Element<'m>>,
    with_loose_flow: FxHashSet<Element<'m>>,
}

impl<'m> Scopes<'m> {
    fn of(model: &'m Model) -> Self {
        let holding = |kind| model.all(kind).filter_map(Element::parent).collect();
        let starts = model.all(Kind::StartEvent).filter_map(Element::cast);
        let loose = model.flows().filter(|flow| flow.source().is_none() || flow.target().is_none());
        Self {
            with_start: holding(Kind::StartEvent),
            with_blank_start: starts.filter(|&start| is_blank(start)).filter_map(|start| start.parent()).collect(),
            with_end: holding(Kind::EndEvent),
            with_loose_flow: loose.filter_map(|flow| flow.parent()).collect(),
        }
    }
}

fn check_missing_flows<'m>(cx: &mut Context<'m>, node: FlowNode<'m>, scopes: &Scopes<'m>) {
    let Some(scope) = node.parent() else { return };
    if scope.is(Kind::AdHocSubProcess) || node.is_event_sub_process() || node.is_for_compensation() {
        return;
    }
    let mut report = |rule: &'static Rule, is_own_fault: bool, fault: &str, fix: &dyn Fn(&mut Report<'m>)| {
        if cx.is_asked_for(rule) || (is_own_fault && !scopes.with_loose_flow.contains(&scope)) {
            fix(cx.report(rule, node, format!("{} {fault}", node.title())));
        }
    };
    let (lacks_incoming, lacks_outgoing) = (node.incoming().len() == 0, node.outgoing().len() == 0);
    let is_compensation = is_only(node, Kind::BoundaryEvent, Kind::CompensateEventDefinition);
    // bpmnlint overlooks call activities here, and reports them as an implicit start and an implicit end.
    let is_lone_call = lacks_incoming && lacks_outgoing && node.is(Kind::CallActivity);
    if lacks_incoming && lacks_outgoing && !is_compensation && !is_lone_call {
        let fault = if node.is(Kind::BoundaryEvent) { "leads nowhere" } else { "is not connected to anything" };
        report(&DISCONNECTED, true, fault, &|report| {
            if let Some(flow) = flow_drawn_from(node) {
                report.fix_by_reattaching(flow, node);
            }
            if node.is(Kind::BoundaryEvent) {
                report.fix_by_ending([node]);
            }
            report.fix_by_removing(node);
        });
    }
    let may_start = node.is(Kind::StartEvent)
        || node.is(Kind::BoundaryEvent)
        || is_only(node, Kind::IntermediateCatchEvent, Kind::LinkEventDefinition);
    if lacks_incoming && !may_start {
        report(&IMPLICIT_START, scopes.with_start.contains(&scope), "has no incoming flow", &|report| {
            // A second start without a trigger would be a new fault.
            if scope.is(Kind::Process) && !scopes.with_blank_start.contains(&scope) {
                report.fix_by_starting_at(node);
            }
        });
    }
    let may_end = node.is(Kind::EndEvent)
        || is_only(node, Kind::IntermediateThrowEvent, Kind::LinkEventDefinition)
        || (is_compensation && node.referrers_as("sourceRef").any(|link| link.is(Kind::Association)));
    if lacks_outgoing && !may_end {
        let fault = if is_compensation { "has no compensation handler" } else { "has no outgoing flow" };
        report(&IMPLICIT_END, scopes.with_end.contains(&scope) && !is_lone_call, fault, &|report| {
            report.fix_by_ending([node]);
        });
    }
}

/// Whether it is an event of `kind` that has no other trigger than `trigger`.
fn is_only(node: FlowNode<'_>, kind: Kind, trigger: Kind) -> bool {
    node.is(kind) && node.trigger().is_some() && node.event_definitions().all(|definition| definition.is(trigger))
}

fn check_split<'m>(cx: &mut Context<'m>, node: FlowNode<'m>) {
    if node.outgoing().len() < 2 {
        return;
    }
    let always: Vec<_> = node.outgoing().filter(|flow| flow.condition().is_none() && !flow.is_default()).collect();
    let is_duplicate = always.windows(2).all(|pair| pair[0].target() == pair[1].target());
    if always.len() > 1 && (!is_duplicate || cx.is_asked_for(&IMPLICIT_SPLIT)) {
        let message = format!("{} starts {} parallel paths without a gateway", node.title(), always.len());
        let report = cx.report(&IMPLICIT_SPLIT, node, message);
        if let Some((flow, event)) = node.boundary_events().find_map(|event| Some((flow_drawn_from(event)?, event))) {
            report.fix_by_reattaching(flow, event);
        }
        report.fix_by_splitting_gateway(node);
    }
}

fn check_join<'m>(cx: &mut Context<'m>, node: FlowNode<'m>) {
    let count = node.incoming().len();
    let first = || node.predecessors().next();
    if count > 1 && (cx.is_asked_for(&FAKE_JOIN) || node.predecessors().any(|source| Some(source) != first())) {
        let message = format!("{} has {count} incoming flows, and runs once for each without waiting", node.title());
        cx.report(&FAKE_JOIN, node, message).fix_by_joining_gateway(node);
    }
}

/// For a boundary event that leads nowhere: one of its host's flows whose line starts on the event.
fn flow_drawn_from(event: FlowNode<'_>) -> Option<SequenceFlow<'_>> {
    /// It keeps a host with many flows and many events from taking quadratic time.
    const MOST_FLOWS: usize = 16;
    let host = event.host().filter(|host| host.outgoing().len() > 1 && event.outgoing().len() == 0)?;
    let Bounds { x, y, width, height } = event.shape()?.bounds()?;
    let outline = Rect::new(x, y, width, height).grown(2.0);
    let start = |flow: &SequenceFlow<'_>| flow.edge()?.waypoints().next();
    host.outgoing().take(MOST_FLOWS).find(|flow| start(flow).is_some_and(|(x, y)| outline.contains(Point::new(x, y))))
}
