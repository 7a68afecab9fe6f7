//! Merges namespace declarations. A prefix is only spelling, but its URI is not, and a value may use one.

use std::sync::Arc;

use bpmn_model::{Element, Model, Namespace, TextRange, TextSize};
use bpmn_syntax::{TextEdit, XmlAttribute};
use itertools::Itertools;
use rustc_hash::FxHashSet;

use super::sides::Sides;
use super::{Aligned, Dispute, Side};
use crate::diff::content;
use crate::diff::pairing::Pairing;
use crate::xml::Writer;
use crate::{Draft, EditError};

/// Where a side has given a prefix another URI, as in a move to another engine, all versions get that URI. The names
/// that use it are then the same again, and what the other side adds follows.
pub(super) fn align(aligned: &mut Aligned, favoured: Side) -> Result<(), EditError> {
    let [base, ours, theirs] = aligned.drafts.each_ref().map(|draft| Arc::clone(draft.model()));
    for (prefix, old) in base.root().into_iter().flat_map(|root| root.xml().declarations()) {
        let replacements = [&ours, &theirs].map(|side| {
            side.root()?.xml().uri_of_prefix(prefix).filter(|_| !side.document().namespaces().contains(&old))
        });
        let new = match replacements {
            [Some(our_uri), Some(their_uri)] if our_uri != their_uri => {
                let reason = format!("The two sides give the prefix `{prefix}` different namespaces");
                aligned.disputes.push(Dispute::new(ours.root(), theirs.root(), reason));
                if favoured == Side::Ours { our_uri } else { their_uri }
            }
            [Some(new), _] | [_, Some(new)] => new,
            [None, None] => continue,
        };
        for (draft, replaced) in aligned.drafts.iter_mut().zip([None, replacements[0], replacements[1]]) {
            replace_uri(draft, replaced.unwrap_or(old), new)?;
        }
    }
    Ok(())
}

fn replace_uri(draft: &mut Draft, old: &str, new: &str) -> Result<(), EditError> {
    draft.write(|writer| {
        for (_, declaration) in writer.model().elements().flat_map(declarations) {
            if declaration.value().as_str() == old && old != new {
                writer.replace_value(declaration.value().range(), new);
            }
        }
        Ok(())
    })
}

/// Gives our side what theirs has newly declared, where theirs has it, unless that only respells a namespace.
pub(super) fn take_declarations(aligned: &mut Aligned) -> Result<(), EditError> {
    let [base, ours, theirs] = aligned.drafts.each_ref().map(|draft| Arc::clone(draft.model()));
    let (to_ours, to_theirs) = (Pairing::of(&base, &ours), Pairing::of(&base, &theirs));
    let needed = newly_used_in_values(&base, &theirs);
    aligned.drafts[1].write(|writer| {
        for element in theirs.elements() {
            let Some((old, twin)) = to_theirs.old_of(element).and_then(|old| Some((old, to_ours.new_of(old)?))) else {
                continue;
            };
            for (prefix, declaration) in declarations(element) {
                let uri = declaration.value().as_str();
                let is_new = [old, twin].iter().all(|other| other.xml().uri_of_prefix(prefix) != Some(uri));
                if is_new && (needed.contains(&(prefix, uri)) || !ours.document().namespaces().contains(&uri)) {
                    let twin = writer.model().element(twin.key());
                    declare(writer, twin, element, (prefix, uri), old.xml().uri_of_prefix(prefix));
                }
            }
        }
        Ok(())
    })?;
    // Our side may have dropped a declaration that nothing used before.
    let declared = |model: &Model, wanted| model.elements().flat_map(declarations).any(|(prefix, _)| prefix == wanted);
    aligned.drafts[1].write(|writer| {
        for &(prefix, uri) in needed.iter().sorted() {
            if declared(&base, prefix) && !declared(writer.model(), prefix) {
                writer.declare(prefix, uri);
            }
        }
        Ok(())
    })
}

/// Makes the declaration that `theirs` has on its `twin`, unless our side has given the prefix a meaning of its own.
fn declare<'m>(
    writer: &mut Writer<'m>,
    twin: Element<'m>,
    theirs: Element<'_>,
    (prefix, uri): (&str, &str),
    old: Option<&str>,
) {
    if twin.xml().uri_of_prefix(prefix).is_some_and(|ours| Some(ours) != old) {
        return;
    }
    if let Some((_, own)) = declarations(twin).find(|&(own, _)| own == prefix) {
        return writer.replace_value(own.value().range(), uri);
    }
    let name = format!("xmlns:{prefix}");
    let before = theirs.xml().attributes().take_while(|attribute| attribute.name() != name).collect_vec();
    let previous =
        before.iter().rev().find_map(|attribute| twin.xml().attributes().find(|own| own.name() == attribute.name()));
    writer.write_attribute_after(twin, previous.map(XmlAttribute::range), &name, uri);
}

/// Removes the declarations that their side has removed, if nothing needs them.
pub(super) fn remove_declarations(draft: &mut Draft, sides: &Sides<'_>) -> Result<(), EditError> {
    let is_gone = |base: Element<'_>, prefix| {
        let theirs = sides.to_theirs.new_of(sides.base.element(base.key()));
        theirs.is_some_and(|theirs| theirs.xml().uri_of_prefix(prefix).is_none())
    };
    let gone = sides.base.elements().flat_map(|base| declarations(base).map(move |(prefix, _)| (base, prefix)));
    let gone = gone.filter(|&(base, prefix)| is_gone(base, prefix)).collect_vec();
    if gone.is_empty() {
        return Ok(());
    }
    let model = Arc::clone(draft.model());
    let (to_merged, needed) = (Pairing::of(sides.base, &model), newly_used_in_values(sides.base, sides.ours));
    draft.write(|writer| {
        for (base, prefix) in gone {
            let Some(holder) = to_merged.new_of(base) else { continue };
            let Some((_, declaration)) = declarations(holder).find(|&(own, _)| own == prefix) else { continue };
            let is_needed = needed.contains(&(prefix, declaration.value().as_str()));
            if !is_needed && !holder.descendants().chain([holder]).any(|inner| spells_with(inner, prefix)) {
                let start = TextSize::of(model.text()[TextRange::up_to(declaration.range().start())].trim_ascii_end());
                writer.splice(TextEdit::delete(TextRange::new(start, declaration.range().end())));
            }
        }
        Ok(())
    })
}

/// Declares the prefixes of the root of `other` that the draft lacks, so that either side of a conflict can be kept.
pub(super) fn declare_missing(draft: &mut Draft, other: &Model) -> Result<(), EditError> {
    draft.write(|writer| {
        for (prefix, declaration) in other.root().into_iter().flat_map(declarations) {
            writer.declare(prefix, declaration.value().as_str());
        }
        Ok(())
    })
}

/// The prefixes that an element declares itself.
fn declarations(element: Element<'_>) -> impl Iterator<Item = (&str, XmlAttribute<'_>)> {
    element.xml().attributes().filter_map(|attribute| Some((attribute.name().strip_prefix("xmlns:")?, attribute)))
}

/// The prefixes, with their URIs, of those values of `side` that the base does not have with that meaning.
fn newly_used_in_values<'m>(base: &'m Model, side: &'m Model) -> FxHashSet<(&'m str, &'m str)> {
    let uses = |model: &'m Model| {
        let of_value = |element, value| content::prefixes_in(element, value).map(move |binding| (value, binding));
        model
            .elements()
            .flat_map(move |it| content::values(it).flat_map(move |(_, value)| of_value(it, value)))
            .counts()
    };
    let old = uses(base);
    let is_new = |(used, count): &(_, usize)| old.get(used).is_none_or(|before| before < count);
    uses(side).into_iter().filter(is_new).map(|((_, binding), _)| binding).collect()
}

/// Whether a name, type or reference in the element's own tag has the prefix.
fn spells_with(element: Element<'_>, prefix: &str) -> bool {
    let types = element.attributes().filter(|it| it.namespace() == Namespace::Xsi).map(|it| it.value().trimmed());
    let names = element.attributes().map(|attribute| attribute.name()).chain([element.xml().name()]);
    let mut all = names.chain(types).chain(element.references().map(|reference| reference.value().trimmed()));
    all.any(|name| name.split_once(':').is_some_and(|(own, _)| own == prefix))
}
