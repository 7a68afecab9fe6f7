//! Whether ids, references and the diagram still fit together.

use std::collections::HashSet;

use itertools::Itertools;

use crate::reading::{Reading, Tag};

/// What is wrong, and the id concerned.
type Fault<'r> = (&'static str, &'r str);

const REFERRING_ATTRIBUTES: [&str; 8] =
    ["sourceRef", "targetRef", "attachedToRef", "default", "processRef", "dataObjectRef", "messageRef", "errorRef"];
const REFERRING_ELEMENTS: [&str; 5] = ["incoming", "outgoing", "flowNodeRef", "sourceRef", "targetRef"];

pub(super) fn new_reference_fault(before: &Reading<'_>, after: &Reading<'_>) -> Option<String> {
    first_new(&reference_faults(before), &reference_faults(after))
}

pub(super) fn new_diagram_fault(before: &Reading<'_>, after: &Reading<'_>) -> Option<String> {
    let (old, mut new) = (diagram_faults(before), diagram_faults(after));
    // Only a diagram that was complete has to stay so.
    if before.figures().next().is_some() && undrawn(before).is_empty() {
        new.extend(undrawn(after));
    }
    first_new(&old, &new)
}

/// An old fault may go by a new id, so only a kind of fault that grew counts.
fn first_new(before: &[Fault<'_>], after: &[Fault<'_>]) -> Option<String> {
    let count = |faults: &[Fault<'_>], what| faults.iter().filter(|fault| fault.0 == what).count();
    let is_new = |fault: &&Fault<'_>| !before.contains(fault) && count(after, fault.0) > count(before, fault.0);
    after.iter().find(is_new).map(|(what, id)| format!("{what}: {id}"))
}

fn reference_faults<'r>(model: &'r Reading<'_>) -> Vec<Fault<'r>> {
    let ids = model.tags.iter().filter(|tag| tag.is_semantic || tag.is_diagram).map(Tag::id);
    let mut faults = ids.filter(|id| !id.is_empty()).duplicates().map(|id| ("doubled id", id)).collect_vec();
    for tag in model.tags.iter().filter(|tag| tag.is_semantic) {
        let listed = REFERRING_ELEMENTS.contains(&&*tag.name).then(|| tag.content.trim());
        let named = REFERRING_ATTRIBUTES.iter().map(|attribute| tag.reference(attribute)).chain(listed);
        faults.extend(named.filter(|id| !id.is_empty() && model.by_id(id).is_none()).map(|id| ("dangling", id)));
    }
    for flow in model.flows() {
        let crosses = ends(model, flow).any(|end| end.parent != flow.parent);
        faults.extend(crosses.then_some(("flow across scopes", flow.id())));
    }
    faults
}

fn diagram_faults<'r>(model: &'r Reading<'_>) -> Vec<Fault<'r>> {
    let places = model.figures().map(|figure| (figure.plane, figure.element)).filter(|(_, id)| !id.is_empty());
    let places = places.collect_vec();
    let mut faults = places.iter().duplicates().map(|&(_, id)| ("drawn twice", id)).collect_vec();
    let places: HashSet<_> = places.into_iter().collect();
    let planes = model.tags.iter().filter(|tag| tag.is_diagram && tag.name == "BPMNPlane");
    let shown = planes.map(|plane| plane.reference("bpmnElement")).filter(|id| !id.is_empty());
    faults.extend(shown.filter(|id| model.by_id(id).is_none()).map(|id| ("stale plane", id)));
    for figure in model.figures().filter(|figure| !figure.element.is_empty()) {
        let Some(element) = model.by_id(figure.element) else {
            faults.push(("stale", figure.element));
            continue;
        };
        let has_extent =
            figure.numbers.len() >= 4 && (figure.is_edge || figure.numbers[2..].iter().all(|&it| it > 0.0));
        if !has_extent || !figure.numbers.iter().all(|number| number.is_finite()) {
            faults.push(("no extent", figure.element));
        }
        let is_here = |id: &str| places.contains(&(figure.plane, id));
        let frame = model.parent(element).filter(|parent| parent.is_sub_process() && element.is_node()).map(Tag::id);
        // A flow that leaves its scope already may end at the collapsed sub-process that hides its end.
        let is_shown = |end: &Tag| {
            let mut holders = std::iter::successors(model.parent(end), |tag| model.parent(tag));
            is_here(end.id())
                || (end.parent != element.parent && holders.any(|it| it.is_sub_process() && is_here(it.id())))
        };
        let is_astray = match &*element.name {
            "sequenceFlow" => ends(model, element).any(|end| !is_shown(end)),
            _ => frame.is_some_and(|id| !is_here(id) && model.tags[figure.plane].reference("bpmnElement") != id),
        };
        faults.extend(is_astray.then_some(("wrong plane", figure.element)));
    }
    faults
}

fn undrawn<'r>(model: &'r Reading<'_>) -> Vec<Fault<'r>> {
    let drawn: HashSet<_> = model.figures().map(|figure| figure.element).collect();
    let others = ["sequenceFlow", "messageFlow", "participant", "textAnnotation", "dataObjectReference"];
    let is_loose = |tag: &Tag| tag.name.ends_with("Flow") && ends(model, tag).count() < 2;
    let visible = model.named().filter(|tag| (tag.is_node() || others.contains(&&*tag.name)) && !is_loose(tag));
    visible.filter(|tag| !drawn.contains(tag.id())).map(|tag| ("not drawn", tag.id())).collect()
}

/// The ends of a flow that exist. One that dangles is a fault of the references, and no diagram can show it.
fn ends<'r>(model: &'r Reading<'_>, flow: &'r Tag) -> impl Iterator<Item = &'r Tag> {
    ["sourceRef", "targetRef"].into_iter().filter_map(|end| model.by_id(flow.reference(end)))
}
