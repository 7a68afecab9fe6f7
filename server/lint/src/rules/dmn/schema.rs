//! Elements and attributes against the XML schema of DMN.

use bpmn_decision::NAMESPACES;
use bpmn_decision::schema::{Shape, Slot, choices};
use bpmn_edit::FixOp;
use bpmn_edit::xml::Name;
use bpmn_model::{Element, Namespace, closest};
use bpmn_syntax::{LeafKind, TextEdit};
use itertools::Itertools;

use crate::context::Context;
use crate::rules::fixes::{set, unset};

rules! {
    /// Finds an element or attribute that the DMN schema does not allow where it stands, or that it requires.
    ///
    /// Both engines validate a file before they read it, and refuse a DOCTYPE. The insides of item definitions, boxed
    /// expressions and diagrams are not checked.
    SCHEMA = "dmn/schema", Refused,
    wrong: table!(r#" hitPolicy="first""#, fee!()),
    right: table!(r#" hitPolicy="FIRST""#, fee!());
}

fn check(cx: &mut Context<'_>) {
    let document = cx.model.document();
    let is_known = |root: &Element<'_>| NAMESPACES.contains(&root.xml().namespace_uri());
    let mut open = Vec::from_iter(cx.model.root().filter(|root| document.errors().is_empty() && is_known(root)));
    while let Some(element) = open.pop() {
        if let Some(shape) = Shape::of(element.xml().local_name()) {
            check_attributes(cx, element, shape);
            open.extend(check_children(cx, element, shape));
        }
    }
    let has_engine = cx.profile.dialect().is_some();
    for doctype in document.leaves().iter().filter(|leaf| has_engine && leaf.kind == LeafKind::Doctype) {
        let declares_nothing = !document.text()[doctype.range].contains('[');
        let removal = FixOp::Text(TextEdit::delete(doctype.range));
        cx.report_range(&SCHEMA, doctype.range, "The engine refuses a DOCTYPE").fix(
            "Remove the DOCTYPE",
            declares_nothing,
            [removal],
        );
    }
}

fn check_attributes<'m>(cx: &mut Context<'m>, element: Element<'m>, shape: Shape) {
    let (tag, mut misspelt) = (element.xml().local_name(), Vec::new());
    let absent = || shape.attributes().filter(|(name, _)| element.attribute(name).is_none());
    for attribute in element.attributes().filter(|attribute| attribute.namespace() == Namespace::None) {
        let (name, value) = (attribute.name(), attribute.as_str());
        if !shape.attributes().any(|(known, _)| known == name) {
            let report =
                cx.report(&SCHEMA, element, format!("`{tag}` has no attribute `{name}`")).at(attribute.name_range());
            if let Some(meant) = closest(name, absent().map(|(name, _)| name)) {
                report.unsafe_fix(
                    format!("Change to `{meant}`"),
                    [FixOp::Text(TextEdit::replace(attribute.name_range(), meant))],
                );
                misspelt.push(meant);
            }
            report.unsafe_fix("Remove the attribute", [unset(element, name)]);
        } else if let Some(all) = choices(name).filter(|all| !all.contains(&value)) {
            let message = format!("`{name}` must be one of `{}`", all.join("`, `"));
            let report = cx.report(&SCHEMA, element, message).at(attribute.range());
            if let Some(meant) = closest(value, all) {
                report.unsafe_fix(format!("Change to `{meant}`"), [set(element, name, meant)]);
            }
        }
    }
    for (name, _) in absent().filter(|(name, is_required)| *is_required && !misspelt.contains(name)) {
        let report = cx.report(&SCHEMA, element, format!("`{tag}` needs the attribute `{name}`"));
        if let Some(id) = element.id().filter(|_| name == "name" && tag != "variable") {
            report.safe_fix("Name it after its id", [set(element, name, id)]);
        }
    }
}

/// Gives the children that are known here.
fn check_children<'m>(cx: &mut Context<'m>, parent: Element<'m>, shape: Shape) -> Vec<Element<'m>> {
    let (tag, slots) = (parent.xml().local_name(), shape.slots().collect_vec());
    if !parent.text().trimmed().is_empty() {
        let advice = if slots.iter().any(|slot| slot.tags().contains("text")) { ": put it into `<text>`" } else { "" };
        cx.report(&SCHEMA, parent, format!("`{tag}` cannot hold text{advice}")).at(parent.text().trimmed_range());
        return Vec::new();
    }
    let (mut known, mut is_filled, mut is_sound) = (Vec::<Element<'m>>::new(), vec![false; slots.len()], true);
    let mut current = 0;
    for child in parent.children() {
        let name = child.xml().local_name();
        let is_own = child.xml().namespace() == parent.xml().namespace() || name == "DMNDI";
        let fits = |index: &usize| is_own && slots[*index].tags().contains(name);
        let has_room = |index: &usize| slots[*index].repeats || !is_filled[*index];
        if let Some(index) = (current..slots.len()).filter(fits).find(has_room) {
            (current, is_filled[index]) = (index, true);
            known.push(child);
            continue;
        }
        is_sound = false;
        match (0..slots.len()).find(fits) {
            Some(index) if !has_room(&index) => {
                _ = cx.report(&SCHEMA, child, format!("`{tag}` has no room for this second `{name}`"));
            }
            Some(index) => {
                let is_later = |other: &&Element<'m>| {
                    !slots[..=index].iter().any(|it| it.tags().contains(other.xml().local_name()))
                };
                let later = known.iter().find(is_later).map_or("", |later| later.xml().local_name());
                cx.report(&SCHEMA, child, format!("`{name}` must stand before `{later}`"));
            }
            None => report_unknown(cx, parent, child, &slots),
        }
    }
    for (slot, _) in slots.iter().zip(is_filled).filter(|(slot, is_filled)| is_sound && slot.is_required && !is_filled)
    {
        cx.report(&SCHEMA, parent, format!("`{tag}` needs `{}`", slot.tags().join("` or `")));
    }
    known
}

fn report_unknown<'m>(cx: &mut Context<'m>, parent: Element<'m>, child: Element<'m>, slots: &[Slot]) {
    let (tag, name) = (parent.xml().local_name(), child.xml().name());
    if child.xml().namespace() != parent.xml().namespace() {
        cx.report(&SCHEMA, child, format!("`{name}` is not DMN, and so belongs in `extensionElements`"));
        return;
    }
    let report = cx.report(&SCHEMA, child, format!("`{tag}` cannot hold `{name}`"));
    if let Some(meant) = closest(child.xml().local_name(), slots.iter().flat_map(|slot| slot.tags())) {
        let name = Name::beside(child, meant);
        report.unsafe_fix(format!("Change to `{meant}`"), [FixOp::Rename { element: child.key(), name }]);
    }
}
