//! Attributes and children that must be there.

use bpmn_edit::FixOp;
use bpmn_edit::xml::NewElement;
use bpmn_model::schema::Slot;
use bpmn_model::{Element, Kind, Namespace, closest};

use crate::context::Context;
use crate::rules::fixes::set;

rules! {
    /// Finds an attribute or a child that the schema demands and the element lacks.
    ///
    /// These include `targetNamespace`, both ends of a flow, a boundary event's `attachedToRef`, a shape's `Bounds`
    /// and two waypoints on an edge.
    REQUIRED = "schema/required", Refused, supersedes: ["lint/link-event"],
    wrong: r#"<task id="Pay"/>
<sequenceFlow id="Flow_Retry" sourceRef="Pay"/>"#,
    right: r#"<task id="Pay"/>
<sequenceFlow id="Flow_Retry" sourceRef="Pay" targetRef="Pay"/>"#;
}

fn check(cx: &mut Context<'_>) {
    let model = cx.model;
    for kind in Kind::all().filter(|&kind| kind.namespace().is_standard() && model.all(kind).len() > 0) {
        let attributes: Vec<_> =
            kind.attributes().iter().filter(|spec| spec.is_required).map(|spec| spec.name).collect();
        let slots: Vec<_> = kind.slots().iter().filter(|slot| slot.min > 0).collect();
        if attributes.is_empty() && slots.is_empty() {
            continue;
        }
        for element in model.all(kind).filter(|element| element.kind() == kind) {
            for name in attributes.iter().filter(|name| element.attribute(name).is_none()) {
                report_attribute(cx, element, name);
            }
            for slot in slots
                .iter()
                .filter(|slot| element.children().filter(|child| slot.accepts(child.kind())).count() < slot.min)
            {
                report_child(cx, element, slot);
            }
        }
    }
}

fn report_attribute<'m>(cx: &mut Context<'m>, element: Element<'m>, name: &str) {
    let mut unknown = element.attributes().filter(|found| element.kind().attribute(found.name()).is_none());
    let is_misspelled = unknown.any(|found| match found.namespace() {
        Namespace::None => closest(found.name(), [name]).is_some(),
        namespace => namespace == Namespace::Bpmn && found.local_name() == name,
    });
    if is_misspelled {
        return;
    }
    let report = cx.report(&REQUIRED, element, format!("{} needs `{name}`", element.title()));
    if element.kind() == Kind::Definitions {
        report.safe_fix("Add `targetNamespace`", [set(element, name, "http://bpmn.io/schema/bpmn")]);
    }
}

fn report_child<'m>(cx: &mut Context<'m>, element: Element<'m>, slot: &Slot) {
    // An unknown child is reported already, and is likely the one that is missing.
    if element.children().any(|child| child.kind() == Kind::Unknown) {
        return;
    }
    let (tag, count) = (slot.kind.tag(), if slot.min == 1 { "one" } else { "at least two" });
    let message =
        format!("{} needs {count} `{tag}` {}", element.title(), if slot.min == 1 { "child" } else { "children" });
    let report = cx.report(&REQUIRED, element, message);
    if matches!(slot.kind, Kind::InputSet | Kind::OutputSet) {
        report.safe_fix(
            format!("Add an empty `{tag}`"),
            [FixOp::Insert { parent: element.key(), child: NewElement::new(slot.kind) }],
        );
    }
}

#[cfg(test)]
mod tests {
    use expect_test::expect;

    use crate::testing::report;

    #[test]
    fn missing_parts_are_named() {
        let snippet = r#"<boundaryEvent id="Late"><conditionalEventDefinition/></boundaryEvent>
            <bpmndi:BPMNDiagram><bpmndi:BPMNPlane><bpmndi:BPMNShape/><bpmndi:BPMNEdge id="E"><di:waypoint x="1"/></bpmndi:BPMNEdge>
            </bpmndi:BPMNPlane></bpmndi:BPMNDiagram>"#;
        expect![[r#"
            schema/required `boundaryEvent`: Boundary event `Late` needs `attachedToRef`
            schema/required `conditionalEventDefinition`: `<conditionalEventDefinition>` needs one `condition` child
            schema/required `bpmndi:BPMNShape`: `<bpmndi:BPMNShape>` needs one `Bounds` child
            schema/required `bpmndi:BPMNEdge`: Edge `E` needs at least two `waypoint` children
            schema/required `di:waypoint`: `<di:waypoint>` needs `y`
        "#]]
        .assert_eq(&report("schema/", snippet));
    }
}
