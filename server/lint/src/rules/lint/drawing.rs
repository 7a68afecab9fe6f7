//! bpmnlint's view of the diagram. The `layout/` rules look closer.

use bpmn_layout::{Rect, SpatialIndex};
use bpmn_model::{Element, Kind, Shape};

use crate::Rule;
use crate::context::Context;
use crate::settings::StandardSize;

rules! {
    /// Finds an element that no diagram draws.
    ///
    /// It runs, but people who open the file in a modeler do not see it. Unless this rule is turned on by its code,
    /// `layout/missing` speaks in its place.
    MISSING = "lint/no-bpmndi", Warning,
    wrong: r#"<task id="Pay"/>
<bpmndi:BPMNDiagram><bpmndi:BPMNPlane bpmnElement="P"/></bpmndi:BPMNDiagram>"#,
    right: r#"<task id="Pay"/>
<bpmndi:BPMNDiagram><bpmndi:BPMNPlane bpmnElement="P">
  <bpmndi:BPMNShape bpmnElement="Pay"><dc:Bounds x="0" y="0" width="100" height="80"/></bpmndi:BPMNShape>
</bpmndi:BPMNPlane></bpmndi:BPMNDiagram>"#;

    /// Finds shapes that overlap or touch, and shapes outside their pool or sub-process.
    ///
    /// One hides the other, or seems to belong where it does not. Unless this rule is turned on by its code, the
    /// `layout/` rules speak in its place.
    OVERLAP = "lint/no-overlapping-elements", Info,
    wrong: r#"<task id="Pay"/>
<task id="Ship"/>
<bpmndi:BPMNDiagram><bpmndi:BPMNPlane bpmnElement="P">
  <bpmndi:BPMNShape bpmnElement="Pay"><dc:Bounds x="0" y="0" width="100" height="80"/></bpmndi:BPMNShape>
  <bpmndi:BPMNShape bpmnElement="Ship"><dc:Bounds x="50" y="0" width="100" height="80"/></bpmndi:BPMNShape>
</bpmndi:BPMNPlane></bpmndi:BPMNDiagram>"#,
    right: r#"<task id="Pay"/>
<task id="Ship"/>
<bpmndi:BPMNDiagram><bpmndi:BPMNPlane bpmnElement="P">
  <bpmndi:BPMNShape bpmnElement="Pay"><dc:Bounds x="0" y="0" width="100" height="80"/></bpmndi:BPMNShape>
  <bpmndi:BPMNShape bpmnElement="Ship"><dc:Bounds x="150" y="0" width="100" height="80"/></bpmndi:BPMNShape>
</bpmndi:BPMNPlane></bpmndi:BPMNDiagram>"#;

    /// Finds a shape that does not have the standard size of its kind.
    ///
    /// Readers take a larger shape for a more important one. The rule's options in `.bpmnlintrc` set other sizes, as in
    /// `{"bpmn:Task": {"width": 120, "height": 80}}`. While the rule is on, edits do not enlarge a task for its name.
    STANDARD_SIZE = "lint/standard-size", Off,
    wrong: r#"<task id="Pay"/>
<bpmndi:BPMNDiagram><bpmndi:BPMNPlane bpmnElement="P">
  <bpmndi:BPMNShape bpmnElement="Pay"><dc:Bounds x="0" y="0" width="160" height="80"/></bpmndi:BPMNShape>
</bpmndi:BPMNPlane></bpmndi:BPMNDiagram>"#,
    right: r#"<task id="Pay"/>
<bpmndi:BPMNDiagram><bpmndi:BPMNPlane bpmnElement="P">
  <bpmndi:BPMNShape bpmnElement="Pay"><dc:Bounds x="0" y="0" width="100" height="80"/></bpmndi:BPMNShape>
</bpmndi:BPMNPlane></bpmndi:BPMNDiagram>"#;
}

/// The name in the rule's options, and the size where they give none.
const SIZES: [(Kind, &str, f64, f64); 8] = [
    (Kind::Task, "bpmn:Task", 100.0, 80.0),
    (Kind::CallActivity, "bpmn:CallActivity", 100.0, 80.0),
    (Kind::SubProcess, "bpmn:SubProcess", 100.0, 80.0),
    (Kind::Gateway, "bpmn:Gateway", 50.0, 50.0),
    (Kind::Event, "bpmn:Event", 36.0, 36.0),
    (Kind::DataObjectReference, "bpmn:DataObjectReference", 36.0, 50.0),
    (Kind::DataStoreReference, "bpmn:DataStoreReference", 50.0, 50.0),
    (Kind::Participant, "bpmn:Participant", 60.0, 60.0),
];

fn check(cx: &mut Context<'_>) {
    let model = cx.model;
    if speaks(cx, &MISSING, "layout/missing") {
        check_missing(cx);
    }
    if speaks(cx, &OVERLAP, "layout/overlaps") {
        for collaboration in model.all(Kind::Collaboration) {
            check_overlaps(cx, &drawn(collaboration.children_of(Kind::Participant)));
        }
        model.all(Kind::Process).chain(model.all(Kind::SubProcess)).for_each(|scope| check_scope(cx, scope));
    }
    if cx.is_enabled(&STANDARD_SIZE) {
        model.typed().for_each(|shape| check_size(cx, shape));
    }
}

/// The `layout/` rule finds the same faults, and tells a file without a diagram or a pair of shapes only once.
fn speaks(cx: &Context<'_>, rule: &Rule, counterpart: &str) -> bool {
    let gives_way = Rule::by_code(counterpart).is_some_and(|counterpart| cx.is_enabled(counterpart));
    cx.is_asked_for(rule) || (cx.is_enabled(rule) && !gives_way)
}

fn check_missing(cx: &mut Context<'_>) {
    let model = cx.model;
    // Modelers draw only the first of several lane sets.
    let is_in_first_set = |lane: &Element<'_>| {
        let mut sets = lane.ancestors().filter(|ancestor| ancestor.is(Kind::LaneSet));
        sets.all(|set| set.parent().and_then(|owner| owner.child(Kind::LaneSet)) == Some(set))
    };
    let kinds = [Kind::FlowElement, Kind::Participant, Kind::Artifact, Kind::MessageFlow];
    let visible = kinds.into_iter().flat_map(|kind| model.all(kind)).filter(|element| !element.is(Kind::DataObject));
    for element in visible.chain(model.all(Kind::Lane).filter(is_in_first_set)) {
        if element.depictions().all(|depiction| depiction.is(Kind::Plane)) {
            cx.report(&MISSING, element, format!("{} is not in the diagram", element.title()));
        }
    }
}

fn check_scope<'m>(cx: &mut Context<'m>, scope: Element<'m>) {
    let members = drawn(scope.children_of(Kind::FlowElement).filter(|member| !member.is(Kind::SequenceFlow)));
    check_overlaps(cx, &members);
    let frame = match scope.kind() {
        Kind::Process => scope.referrers_as("processRef").next_back(),
        _ => Some(scope).filter(|&scope| last_shape(scope).is_some_and(is_expanded)),
    };
    let Some(&(outer, frame)) = drawn(frame).first() else { return };
    for (inner, member) in members {
        let is_inside = inner.x >= outer.x
            && inner.y >= outer.y
            && inner.right() <= outer.right()
            && inner.bottom() <= outer.bottom();
        // Several pools may use one data store, so it is often drawn between them.
        if !is_inside && !member.is(Kind::DataStoreReference) {
            cx.report(&OVERLAP, member, format!("{} is drawn outside {}", member.title(), frame.described()));
        }
    }
}

fn check_overlaps<'m>(cx: &mut Context<'m>, siblings: &[(Rect, Element<'m>)]) {
    let index = SpatialIndex::new(siblings.iter().copied());
    let sits_on = |event: Element<'m>, host| event.target("attachedToRef") == Some(host);
    for &(rect, element) in siblings {
        let clashes = |&other: &Element<'m>| other != element && !sits_on(element, other) && !sits_on(other, element);
        if let Some(other) = index.find(rect, clashes) {
            cx.report(&OVERLAP, element, format!("{} overlaps {}", element.title(), other.described()));
        }
    }
}

fn drawn<'m>(elements: impl IntoIterator<Item = Element<'m>>) -> Vec<(Rect, Element<'m>)> {
    elements.into_iter().filter_map(|element| Some((rect(last_shape(element)?)?, element))).collect()
}

/// Of an element that several diagrams draw, bpmnlint judges the last shape.
fn last_shape(element: Element<'_>) -> Option<Shape<'_>> {
    element.referrers_as("bpmnElement").rev().find_map(Element::cast)
}

fn rect(shape: Shape<'_>) -> Option<Rect> {
    let bounds = shape.bounds().filter(|it| (it.x + it.y + it.width + it.height).is_finite())?;
    Some(Rect::new(bounds.x, bounds.y, bounds.width, bounds.height))
}

fn is_expanded(shape: Shape<'_>) -> bool {
    shape.flag("isExpanded") == Some(true)
}

fn check_size<'m>(cx: &mut Context<'m>, shape: Shape<'m>) {
    let (Some(element), Some(actual)) = (shape.depicted(), rect(shape)) else { return };
    let Some(&(kind, key, width, height)) = SIZES.iter().find(|(kind, ..)| element.is(*kind)) else { return };
    let usual = StandardSize { width: Some(width), height: Some(height) };
    let mut size = cx.settings.standard_sizes.get(key).copied().unwrap_or(usual);
    match kind {
        Kind::SubProcess if is_expanded(shape) => return,
        Kind::Participant if element.target("processRef").is_some() => return,
        Kind::Participant if shape.flag("isHorizontal") == Some(false) => size.height = None,
        Kind::Participant => size.width = None,
        _ => {}
    }
    let (width, height) = (size.width.unwrap_or(actual.width), size.height.unwrap_or(actual.height));
    if (width, height) != (actual.width, actual.height) {
        let message = format!("{} is {} by {}, not {width} by {height}", element.title(), actual.width, actual.height);
        cx.report(&STANDARD_SIZE, element, message).related(shape.tag_range(), "Its shape");
    }
}
