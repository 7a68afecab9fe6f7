//! Which children an element may have, and in what order.

use bpmn_edit::FixOp;
use bpmn_edit::xml::NewElement;
use bpmn_model::{Element, Kind, Namespace, closest};

use super::standard_elements;
use crate::context::Context;
use crate::rules::fixes::unset;

rules! {
    /// Finds an element that BPMN does not have, or does not allow at its place, and text between elements.
    ///
    /// Engines check a file against the BPMN 2.0 schema before they read it. A vendor's elements belong in
    /// `extensionElements`.
    ELEMENT = "schema/element", Refused,
    wrong: r#"<usertask id="Review"/>"#,
    right: r#"<userTask id="Review"/>"#;

    /// Finds children that are not in the schema's order.
    ///
    /// In a node, `documentation`, `extensionElements`, `incoming` and `outgoing` come first, in that order. In a
    /// process, lanes come before nodes and flows, and artifacts after them. Diagrams come after all processes.
    ///
    /// The fix reorders the children, and is safe.
    ORDER = "schema/order", Refused,
    wrong: r#"<textAnnotation id="Note"/>
<task id="Pay"/>"#,
    right: r#"<task id="Pay"/>
<textAnnotation id="Note"/>"#;
}

fn check(cx: &mut Context<'_>) {
    let mut seen = Vec::new();
    for parent in standard_elements(cx.model) {
        check_text(cx, parent);
        if !parent.kind().holds_anything() && parent.children().next().is_some() {
            check_children(cx, parent, &mut seen);
        }
    }
}

fn check_text<'m>(cx: &mut Context<'m>, element: Element<'m>) {
    let text = element.text();
    // In a broken file, such text is nearly always the remains of a tag.
    if text.trimmed().is_empty() || element.kind().text_type().is_some() || !cx.model.document().errors().is_empty() {
        return;
    }
    let first_line = text.trimmed().lines().next().unwrap_or_default();
    let message = format!("`{}` cannot hold text: remove it, or make it a comment", element.xml().local_name());
    cx.report(&ELEMENT, element, message).at(text.range_of(first_line));
}

/// `seen` has the first child in each of the parent's slots; it is passed in to be reused.
fn check_children<'m>(cx: &mut Context<'m>, parent: Element<'m>, seen: &mut Vec<Option<Element<'m>>>) {
    let slots = parent.kind().slots();
    seen.clear();
    seen.resize(slots.len(), None);
    let (mut furthest, mut is_order_reported) = (0, false);
    for child in parent.children() {
        let is_in_order = slots.get(furthest).is_some_and(|slot| slot.accepts(child.kind()));
        let Some(slot) = is_in_order.then_some(furthest).or_else(|| parent.kind().slot_for(child.kind())) else {
            report_misplaced(cx, parent, child);
            continue;
        };
        // A timer's three children are alternatives.
        let rival =
            if is_time(child) { seen.iter().flatten().copied().find(|&other| is_time(other)) } else { seen[slot] };
        if let Some(first) = rival.filter(|_| slots[slot].max == 1) {
            report_surplus(cx, parent, first, child);
        } else if slot < furthest && !is_order_reported {
            is_order_reported = true;
            report_order(cx, parent, child, seen[slot + 1..].iter().flatten().copied().min());
        }
        seen[slot].get_or_insert(child);
        furthest = furthest.max(slot);
    }
}

fn is_time(element: Element<'_>) -> bool {
    matches!(element.kind(), Kind::TimeDate | Kind::TimeDuration | Kind::TimeCycle)
}

fn report_surplus<'m>(cx: &mut Context<'m>, parent: Element<'m>, first: Element<'m>, child: Element<'m>) {
    let [outer, old, new] = [parent, first, child].map(|element| element.xml().local_name());
    let message = match old == new {
        true => format!("`{outer}` can have only one `{new}`"),
        false => format!("`{outer}` can have `{old}` or `{new}`, but not both"),
    };
    let report = cx.report(&ELEMENT, child, message).related(first.tag_range(), "The first is here");
    if child.kind() == Kind::ExtensionElements {
        let moves = child.children().map(|inner| FixOp::Move { element: inner.key(), parent: first.key() });
        report.safe_fix("Merge it into the first", moves.chain([FixOp::Remove(child.key())]));
    } else {
        report.unsafe_fix(format!("Remove this `{new}`"), [FixOp::Remove(child.key())]);
    }
}

fn report_order<'m>(cx: &mut Context<'m>, parent: Element<'m>, child: Element<'m>, earlier: Option<Element<'m>>) {
    let Some(earlier) = earlier else { return };
    let message = format!("`{}` must come before `{}`", child.xml().local_name(), earlier.xml().local_name());
    cx.report(&ORDER, child, message)
        .related(earlier.tag_range(), "This must come later")
        .safe_fix("Reorder the children", [FixOp::SortChildren(parent.key())]);
}

fn report_misplaced<'m>(cx: &mut Context<'m>, parent: Element<'m>, child: Element<'m>) {
    let (outer, name) = (parent.xml().local_name(), child.xml().local_name());
    let allowed = || Kind::all().filter(|&kind| !kind.is_abstract() && parent.kind().slot_for(kind).is_some());
    let rename = |kind: Kind| [FixOp::Rename { element: child.key(), name: kind.into() }];
    // The schema also allows an abstract element that names its real type, which no modeler writes.
    let names_its_type = child.kind() == Kind::Unknown && child.vendor_attribute(Namespace::Xsi, "type").is_some();
    if child.namespace() == Namespace::Unbound || (child.namespace().is_standard() && names_its_type) {
        return;
    }
    if let Some(meant) = allowed().find(|kind| kind.tag() == name) {
        let (namespace, prefix) =
            (meant.namespace().prefix().to_uppercase(), parent.xml().prefixes_of_uri(meant.namespace().uri()).next());
        let advice = match prefix {
            Some("") => "remove its prefix, or its own `xmlns`".to_owned(),
            prefix => format!("add the prefix, as in `{}:{name}`", prefix.unwrap_or(meant.namespace().prefix())),
        };
        let undeclare = child.attribute("xmlns").map(|_| unset(child, "xmlns"));
        cx.report(&ELEMENT, child, format!("This element is outside the {namespace} namespace: {advice}")).fix(
            "Put it into that namespace",
            child.namespace() == Namespace::None,
            rename(meant).into_iter().chain(undeclare),
        );
    } else if !child.namespace().is_standard() {
        report_vendor_element(cx, parent, child);
    } else if child.kind() != Kind::Unknown {
        report_wrong_parent(cx, parent, child);
    } else if let Some(meant) =
        closest(name, allowed().map(Kind::tag)).and_then(|tag| allowed().find(|kind| kind.tag() == tag))
    {
        cx.report(&ELEMENT, child, format!("BPMN has no element `{name}`: did you mean `{}`?", meant.tag()))
            .unsafe_fix(format!("Change to `{}`", meant.tag()), rename(meant));
    } else {
        cx.report(&ELEMENT, child, format!("BPMN has no element `{name}` in `{outer}`"));
    }
}

fn report_vendor_element<'m>(cx: &mut Context<'m>, parent: Element<'m>, child: Element<'m>) {
    let name = child.xml().name();
    if parent.kind().slot_for(Kind::ExtensionElements).is_none() {
        cx.report(&ELEMENT, child, format!("`{}` cannot hold `{name}`", parent.xml().local_name()));
        return;
    }
    let ops =
        [FixOp::Remove(child.key()), FixOp::AddExtension { host: parent.key(), child: NewElement::copy_of(child) }];
    cx.report(&ELEMENT, child, format!("`{name}` is not BPMN, so it must stand in `extensionElements`"))
        .safe_fix("Move it into `extensionElements`", ops);
}

fn report_wrong_parent<'m>(cx: &mut Context<'m>, parent: Element<'m>, child: Element<'m>) {
    let (outer, name) = (parent.xml().local_name(), child.xml().local_name());
    match parent.ancestors().find(|ancestor| ancestor.kind().slot_for(child.kind()).is_some()) {
        Some(home) => {
            let inner = home.xml().local_name();
            cx.report(&ELEMENT, child, format!("`{name}` cannot stand in `{outer}`: move it out into `{inner}`"))
                .unsafe_fix(
                    format!("Move it into `{inner}`"),
                    [FixOp::Move { element: child.key(), parent: home.key() }],
                );
        }
        None => {
            cx.report(&ELEMENT, child, format!("`{name}` cannot stand in `{outer}`"))
                .unsafe_fix(format!("Remove this `{name}`"), [FixOp::Remove(child.key())]);
        }
    }
}

#[cfg(test)]
mod tests {
    use expect_test::expect;

    use crate::testing::{check_fix, report};

    #[test]
    fn each_misplaced_element_says_what_to_do() {
        let snippet = r#"<task id="A"><zeebe:userTask/><message/>oops</task><task xmlns=""/><Task/><widget/>
            <startEvent><timerEventDefinition><timeDate/><timeCycle/></timerEventDefinition></startEvent>"#;
        expect![[r#"
            schema/element `zeebe:userTask`: `zeebe:userTask` is not BPMN, so it must stand in `extensionElements`
            schema/element `message`: `message` cannot stand in `task`: move it out into `definitions`
            schema/element `oops`: `task` cannot hold text: remove it, or make it a comment
            schema/element `task`: This element is outside the BPMN namespace: remove its prefix, or its own `xmlns`
            schema/element `Task`: BPMN has no element `Task`: did you mean `task`?
            schema/element `widget`: BPMN has no element `widget` in `process`
            schema/element `timeCycle`: `timerEventDefinition` can have `timeDate` or `timeCycle`, but not both
        "#]]
        .assert_eq(&report("schema/", snippet));
    }

    #[test]
    fn vendor_content_choreographies_and_conversations_are_valid() {
        let snippet = r#"<choreography id="C"><documentation>Some <b xmlns="">bold</b> text</documentation>
            <extensionElements><x xmlns=""><task id="C" y="1"/></x></extensionElements>
            <participant id="A"/><participant id="B"/><messageFlow id="M" sourceRef="A" targetRef="B"/>
            <conversation id="V"><participantRef>A</participantRef></conversation>
            <choreographyTask id="T" initiatingParticipantRef="A" xml:lang="en"><participantRef>A</participantRef>
            <participantRef>B</participantRef><messageFlowRef>M</messageFlowRef></choreographyTask></choreography>"#;
        assert_eq!(report("schema/", snippet), "");
    }

    #[test]
    fn fixes_move_content_to_its_place() {
        check_fix(
            "schema/",
            "<task><zeebe:userTask/></task>",
            "<task><extensionElements><zeebe:userTask/></extensionElements></task>",
        );
        check_fix(
            "schema/",
            "<task><extensionElements><zeebe:a/></extensionElements><extensionElements><zeebe:b/></extensionElements></task>",
            "<task><extensionElements><zeebe:a/><zeebe:b/></extensionElements></task>",
        );
    }
}
