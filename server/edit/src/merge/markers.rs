//! Writes git's conflict markers, around each disputed element alone.

use bpmn_model::{Element, Kind, Model, TextRange, TextSize};
use bpmn_syntax::{TextEdit, apply_edits, indentation};

use super::Dispute;
use super::sides::Sides;
use crate::diff::content::is_unit;
use crate::diff::pairing::Pairing;

/// A part of the text in which our side has won, and what their side would have there.
struct Hunk {
    range: TextRange,
    theirs: String,
}

/// `ours` and `theirs` are the results of the merge with that side winning every dispute.
pub(super) fn write<'m>(sides: &Sides<'m>, ours: &'m Model, theirs: &'m Model, disputes: &[Dispute]) -> String {
    let (to_ours, to_theirs) = (Pairing::of(sides.ours, ours), Pairing::of(sides.theirs, theirs));
    let across = Pairing::of(ours, theirs);
    let mut hunks = Vec::new();
    for dispute in disputes {
        let our_own = dispute.ours.and_then(|key| to_ours.new_of(sides.ours.element(key)));
        let their_own = dispute.theirs.and_then(|key| to_theirs.new_of(sides.theirs.element(key)));
        let (our_unit, their_unit) = (our_own.map(shown), their_own.map(shown));
        let our_unit = our_unit.or_else(|| across.old_of(their_unit?).filter(|_| their_unit != their_own));
        let their_unit = their_unit.or_else(|| across.new_of(our_unit?).filter(|_| our_unit != our_own));
        match (our_unit, their_unit) {
            (Some(ours), Some(theirs)) if !across.has_moved(ours, theirs) => hunks.push(against(ours, theirs, dispute)),
            _ => {
                hunks.extend(our_unit.map(|ours| Hunk { range: ours.range(), theirs: String::new() }));
                hunks.extend(their_unit.and_then(|theirs| insertion(theirs, &across)));
            }
        }
    }
    hunks.sort_by_key(|hunk| (hunk.range.start(), !hunk.range.is_empty(), std::cmp::Reverse(hunk.range.end())));
    hunks.dedup_by(|inner, outer| match outer.range.is_empty() {
        true => inner.range == outer.range && inner.theirs == outer.theirs,
        false => inner.range.start() < outer.range.end(),
    });
    apply_edits(ours.text(), &marked(ours.text(), &hunks))
}

/// The unit that an element is or lies in. Of a unit that holds others, only the part concerned is shown.
fn shown(element: Element<'_>) -> Element<'_> {
    let mut chain = std::iter::once(element).chain(element.ancestors());
    chain.find(|&at| is_unit(at) || at.parent().is_some_and(is_container)).unwrap_or(element)
}

fn is_container(element: Element<'_>) -> bool {
    [Kind::Definitions, Kind::Process, Kind::Collaboration, Kind::SubProcess, Kind::Lane]
        .iter()
        .any(|&kind| element.is(kind))
}

fn against(ours: Element<'_>, theirs: Element<'_>, dispute: &Dispute) -> Hunk {
    let are_alike =
        ours.xml().name() == theirs.xml().name() && ours.xml().is_self_closing() == theirs.xml().is_self_closing();
    let is_tag_enough = is_container(ours) && are_alike && !dispute.are_rivals;
    let extent = |element: Element<'_>| if is_tag_enough { element.xml().start_tag_range() } else { element.range() };
    let mut text = lines(theirs, extent(theirs));
    if let Some((attribute, id)) = theirs.attribute("id").zip(dispute.their_id.as_ref()) {
        let (source, quote) = (theirs.model().text(), attribute.quote());
        text = text.replacen(&source[attribute.range()], &format!("id={quote}{id}{quote}"), 1);
    }
    Hunk { range: extent(ours), theirs: text }
}

/// Their element goes after the nearest sibling before it that our text has.
fn insertion<'m>(theirs: Element<'m>, across: &Pairing<'m>) -> Option<Hunk> {
    let parent = theirs.parent()?;
    let Some(our_parent) = across.old_of(parent) else { return insertion(parent, across) };
    if our_parent.xml().is_self_closing() {
        return Some(Hunk { range: our_parent.range(), theirs: lines(parent, parent.range()) });
    }
    let before =
        parent.children().take_while(|&sibling| sibling != theirs).filter_map(|sibling| across.old_of(sibling));
    let previous = before.filter(|sibling| sibling.parent() == Some(our_parent)).last();
    let at = previous.map_or(our_parent.xml().start_tag_range(), Element::range).end();
    Some(Hunk { range: TextRange::empty(at), theirs: lines(theirs, theirs.range()) })
}

/// The text of `range`, with its indentation.
fn lines(element: Element<'_>, range: TextRange) -> String {
    let text = element.model().text();
    format!("{}{}", indentation(text, range.start()).unwrap_or_default(), &text[range])
}

/// Markers need lines of their own, so a line that a hunk shares is broken.
fn marked(text: &str, hunks: &[Hunk]) -> Vec<TextEdit> {
    let newline = if text.contains("\r\n") { "\r\n" } else { "\n" };
    let line = |content: &str| if content.is_empty() { String::new() } else { format!("{content}{newline}") };
    let edit = |Hunk { range, theirs }: &Hunk| {
        let indent = indentation(text, range.start()).filter(|_| !range.is_empty());
        let start = range.start() - indent.map_or(TextSize::new(0), TextSize::of);
        let ours = &text[TextRange::new(start, range.end())];
        let opening = if indent.is_some() { "" } else { newline };
        let closing = if text[usize::from(range.end())..].starts_with(['\r', '\n']) { "" } else { newline };
        let block = format!(
            "{opening}<<<<<<< ours{newline}{}======={newline}{}>>>>>>> theirs{closing}",
            line(ours),
            line(theirs)
        );
        TextEdit::replace(TextRange::new(start, range.end()), block)
    };
    hunks.iter().map(edit).collect()
}
