//! References that name nothing, or the wrong kind of element.

use std::collections::BTreeMap;

use bpmn_edit::FixOp;
use bpmn_model::schema::ValueType;
use bpmn_model::wording::with_article;
use bpmn_model::{Element, FlowNode, Kind, Reference, closest};
use bpmn_semantics::CAMUNDA_8;
use bpmn_syntax::is_nc_name;

use super::removal_if_optional;
use crate::Level;
use crate::context::Context;
use crate::rules::layout::orphans::Orphans;

rules! {
    /// Finds a reference that must name an id of this file, and does not.
    ///
    /// These are the ends of sequence flows and data associations, `default`, `flowNodeRef` and `dataObjectRef`. All
    /// references to one missing id are one finding.
    ///
    /// The fix points them at the id that was most likely meant. It is safe where the diagram shows that an element was
    /// renamed: the old id still has a shape, and the element has none.
    UNRESOLVED_IDREF = "schema/unresolved-idref", Refused,
    wrong: r#"<task id="Task_Pay"/>
<sequenceFlow id="Flow_Retry" sourceRef="Task_Pay" targetRef="Task_Pya"/>"#,
    right: r#"<task id="Task_Pay"/>
<sequenceFlow id="Flow_Retry" sourceRef="Task_Pay" targetRef="Task_Pay"/>"#;

    /// Finds any other reference that names no id.
    ///
    /// The schema allows it, as the element might live in an imported file, but mostly it is left over from a deletion.
    DANGLING_REFERENCE = "schema/dangling-reference", Warning,
    wrong: r#"<task id="Pay">
  <outgoing>Flow_Deleted</outgoing>
</task>"#,
    right: r#"<task id="Pay"/>"#;

    /// Finds a reference to the wrong kind of element.
    REFERENCE_KIND = "schema/reference-kind", Warning,
    wrong: r#"<signal id="Paid"/>
<process id="Order"><receiveTask id="Wait" messageRef="Paid"/></process>"#,
    right: r#"<message id="Paid"/>
<process id="Order"><receiveTask id="Wait" messageRef="Paid"/></process>"#;
}

/// Looking for a near id reads all ids, so only this many missing ones get a suggestion.
const SUGGESTIONS: usize = 20;

fn check(cx: &mut Context<'_>) {
    let mut missing = BTreeMap::<&str, Vec<Reference<'_>>>::new();
    for reference in cx.model.references() {
        match reference.target() {
            Some(target) if !target.is(reference.expected()) => check_kind(cx, reference, target),
            None if should_resolve(reference) => missing.entry(reference.id()).or_default().push(reference),
            _ => {}
        }
    }
    for (index, (id, references)) in missing.iter().enumerate() {
        report_missing(cx, id, references, index < SUGGESTIONS);
    }
}

fn should_resolve(reference: Reference<'_>) -> bool {
    let holder = reference.holder();
    let is_elsewhere = |prefix| holder.xml().uri_of_prefix(prefix) != holder.model().target_namespace();
    !holder.is_foreign()
        && match reference.value_type() {
            ValueType::IdRef(_) => true,
            // One that is no name at all is a `schema/value`.
            ValueType::QName(_) => {
                is_nc_name(reference.id())
                    && !reference.value().trimmed().split_once(':').is_some_and(|(prefix, _)| is_elsewhere(prefix))
            }
            _ => false,
        }
}

fn check_kind<'m>(cx: &mut Context<'m>, reference: Reference<'m>, target: Element<'m>) {
    // Exporters are loose about what diagram elements and data types point at, and list data in lanes too. Nothing
    // depends on it.
    let is_loose = reference.holder().is(Kind::DiagramElement)
        || matches!(reference.expected(), Kind::ItemDefinition | Kind::BaseElement)
        || (reference.role() == "flowNodeRef" && !target.is(Kind::SequenceFlow));
    if is_loose || target.kind() == Kind::Unknown || reference.holder().is_foreign() {
        return;
    }
    let expected = with_article(&reference.expected().words());
    let message = format!("`{}` must name {expected}, but names {}", reference.role(), target.described());
    let is_refused = stops_camunda_8(cx, reference);
    let report = cx.report(&REFERENCE_KIND, reference.holder(), message).at(reference.range());
    report.related(target.tag_range(), "It names this");
    if is_refused {
        report.level(Level::Refused).safe_fix("Remove the entry", [FixOp::Remove(reference.holder().key())]);
    }
}

/// Its validators read each `outgoing` entry as a sequence flow, but for those of a gateway that may choose.
fn stops_camunda_8(cx: &Context<'_>, reference: Reference<'_>) -> bool {
    let node = reference.owner();
    let may_choose = matches!(node.kind(), Kind::ExclusiveGateway | Kind::InclusiveGateway);
    cx.profile.is(&CAMUNDA_8) && reference.holder().is(Kind::Outgoing) && node.is_executable() && !may_choose
}

fn report_missing<'m>(cx: &mut Context<'m>, id: &str, references: &[Reference<'m>], may_search: bool) {
    let strict = references.iter().position(|reference| matches!(reference.value_type(), ValueType::IdRef(_)));
    let first = references[strict.unwrap_or(0)];
    let renamed = Orphans::of(cx.model).new_id(cx.model, id);
    let meant = renamed.or_else(|| may_search.then(|| by_flow_lists(first).or_else(|| by_spelling(first)))?);
    let message = match meant {
        _ if id.is_empty() => format!("`{}` is empty", first.role()),
        Some(meant) => format!("Nothing has the id `{id}`: did you mean `{meant}`?"),
        None => format!("`{}` names `{id}`, but nothing has that id", first.role()),
    };
    let is_refused = references.iter().any(|&reference| stops_camunda_8(cx, reference));
    let report = cx
        .report(if strict.is_some() { &UNRESOLVED_IDREF } else { &DANGLING_REFERENCE }, first.holder(), message)
        .at(first.range());
    if is_refused {
        report.level(Level::Refused);
    }
    for other in references.iter().filter(|other| other.range() != first.range()) {
        report.related(other.range(), "It is named here too");
    }
    if let Some(meant) = meant {
        let ops =
            references.iter().map(|reference| FixOp::ReplaceValue { range: reference.range(), text: meant.to_owned() });
        report.fix(format!("Change to `{meant}`"), renamed.is_some(), ops);
    }
    if let Some(ops) = references.iter().map(|&reference| removal(reference)).collect::<Option<Vec<_>>>() {
        // A shape holds a place that its author chose, and its element may only be cut out for a moment.
        let only_repeats = |reference: &Reference<'_>| {
            (reference.holder().is(Kind::DiagramElement) && !reference.holder().is(Kind::Shape))
                || matches!(reference.role(), "incoming" | "outgoing" | "flowNodeRef")
        };
        report.fix(
            format!("Remove what refers to `{id}`"),
            meant.is_none() && references.iter().all(only_repeats),
            ops,
        );
    }
}

/// For a flow's end: the node that lists the flow on that side.
fn by_flow_lists(reference: Reference<'_>) -> Option<&str> {
    let list = match reference.attribute_name()? {
        "sourceRef" => "outgoing",
        "targetRef" => "incoming",
        _ => return None,
    };
    reference.holder().referrers_as(list).next()?.id()
}

fn by_spelling(reference: Reference<'_>) -> Option<&str> {
    let (owner, role) = (reference.owner(), reference.role());
    let is_listed = |flow: Element<'_>| flow.referrers_as(role).any(|node| node == owner);
    let fits = |candidate: &Element<'_>| match (role, owner.cast::<FlowNode<'_>>()) {
        ("incoming", Some(node)) => candidate.ends().1 == Some(*node) && !is_listed(*candidate),
        ("outgoing", Some(node)) => candidate.ends().0 == Some(*node) && !is_listed(*candidate),
        ("default", Some(node)) => candidate.ends().0 == Some(*node),
        ("bpmnElement", _) => candidate.depictions().next().is_none(),
        ("flowNodeRef", _) => candidate.lane().is_none(),
        ("sourceElement" | "targetElement", _) => {
            let (source, target) = owner.depicted().map(Element::ends).unwrap_or_default();
            candidate.depicted().is_some_and(|end| Some(end) == if role == "sourceElement" { source } else { target })
        }
        _ if owner.is(Kind::FlowElement) && reference.expected().is(Kind::FlowNode) => {
            candidate.parent() == owner.parent()
        }
        _ => true,
    };
    closest(reference.id(), owner.model().all(reference.expected()).filter(fits).filter_map(Element::id))
}

/// How to take a reference out, if the file stays valid without it.
fn removal(reference: Reference<'_>) -> Option<FixOp> {
    let holder = reference.holder();
    match (reference.attribute_name(), holder.kind()) {
        (Some("bpmnElement"), Kind::Plane) => None,
        (Some("bpmnElement"), _) => Some(FixOp::Remove(holder.key())),
        (attribute, _) => removal_if_optional(holder, attribute),
    }
}

#[cfg(test)]
mod tests {
    use expect_test::expect;

    use crate::testing::{check_fix, report};

    #[test]
    fn a_changed_id_is_one_finding_and_the_flow_lists_tell_the_new_one() {
        let before = r#"<task id="Settle"><incoming>F</incoming><outgoing>F</outgoing></task>
            <boundaryEvent attachedToRef="Pay"/><sequenceFlow id="F" sourceRef="Pay" targetRef="Pay"/>"#;
        expect![[r#"
            schema/unresolved-idref `Pay`: Nothing has the id `Pay`: did you mean `Settle`?
        "#]]
        .assert_eq(&report("schema/", before));
        check_fix("schema/", before, &before.replace("Pay", "Settle"));
    }

    #[test]
    fn only_a_node_of_the_same_scope_is_suggested() {
        let snippet = r#"<task id="A"/><subProcess><task id="Review"/></subProcess><sequenceFlow sourceRef="A" targetRef="Reviev"/>"#;
        expect![[r#"
            schema/unresolved-idref `Reviev`: `targetRef` names `Reviev`, but nothing has that id
        "#]]
        .assert_eq(&report("schema/", snippet));
    }

    #[test]
    fn what_may_live_elsewhere_is_not_reported() {
        let snippet =
            r#"<callActivity calledElement="Other"/><dataObject xmlns:xs="urn:types" itemSubjectRef="xs:string"/>"#;
        assert_eq!(report("schema/", snippet), "");
    }
}
