//! Names that related engines read, and the engine does not.

use bpmn_edit::FixOp;
use bpmn_model::{Attribute, Element, Kind, Model, Namespace, TextRange, TextSize};
use bpmn_syntax::TextEdit;
use itertools::Itertools;

use crate::context::Context;
use crate::{Level, Rule};

const MOST_RELATED: usize = 20;

/// Reports, as one finding for each of `related`, the names that the engine does not read. The fix moves them to `own`.
pub(in crate::rules) fn report_unread_namespaces(
    cx: &mut Context<'_>,
    rule: &'static Rule,
    related: &[Namespace],
    own: Namespace,
    is_needed: fn(Element<'_>, Attribute<'_>) -> bool,
) {
    let (model, engine) = (cx.model, cx.engine());
    for &unread in related.iter().filter(|&&it| model.declares(it) && !engine.reads.contains(&it)) {
        let mut places = Vec::new();
        for element in model.elements() {
            let has_twin = |attribute: &Attribute<'_>| {
                element
                    .attributes()
                    .any(|it| it.local_name() == attribute.local_name() && engine.reads.contains(&it.namespace()))
            };
            let attributes = element.attributes().filter(|it| it.namespace() == unread && !has_twin(it));
            places.extend(attributes.map(|it| (is_needed(element, it), element, it.name_range())));
            // Activiti goes by an element's local name.
            let is_unread = element.namespace() == unread && engine.namespace == Namespace::Camunda;
            places.extend(is_unread.then(|| (false, element, element.tag_range())));
        }
        let Some(&(is_refused, element, range)) = places.iter().find(|it| it.0).or(places.first()) else { continue };
        let message =
            format!("{} does not read `{}`: use the namespace `{}`", engine.title, &model.text()[range], own.uri());
        let report =
            cx.report(rule, element, message).at(range).level(if is_refused { Level::Refused } else { Level::Warning });
        for &(.., other) in places.iter().filter(|it| it.2 != range).take(MOST_RELATED) {
            report.related(other, "Nor this");
        }
        if let Some(edits) = respelled(model, unread, own, &places) {
            report.unsafe_fix(format!("Change them to `{}:` names", own.prefix()), edits.into_iter().map(FixOp::Text));
        }
    }
}

/// Gives the names at `places` the prefix of `new`, and declares that if need be.
fn respelled(
    model: &Model,
    old: Namespace,
    new: Namespace,
    places: &[(bool, Element<'_>, TextRange)],
) -> Option<Vec<TextEdit>> {
    let root = model.root().filter(|root| root.is(Kind::Definitions))?;
    let declared = root.xml().prefixes_of_uri(new.uri()).find(|prefix| !prefix.is_empty());
    let (prefix, mut edits) = (declared.unwrap_or(new.prefix()), Vec::new());
    match root.xml().attribute(&format!("xmlns:{prefix}")).filter(|_| declared.is_none()) {
        // An old file has the right prefix for the wrong namespace.
        Some(taken) if taken.value().as_str() == old.uri() => {
            edits.push(TextEdit::replace(taken.value().range(), new.uri()))
        }
        Some(_) => return None,
        None if declared.is_none() => {
            edits.push(TextEdit::insert(root.tag_range().end(), format!(" xmlns:{prefix}=\"{}\"", new.uri())));
        }
        None => {}
    }
    for &(_, element, range) in places {
        let end_tag = element.xml().end_tag_range().filter(|_| range == element.tag_range());
        let starts = end_tag.map(|tag| tag.start() + TextSize::of("</")).into_iter().chain([range.start()]);
        let (old_prefix, _) = model.text()[range].split_once(':')?;
        edits.extend(starts.map(|start| TextEdit::replace(TextRange::at(start, TextSize::of(old_prefix)), prefix)));
    }
    Some(edits.into_iter().sorted_by_key(|edit| edit.range.start()).collect())
}
