//! After edits, copies the elements that none of them touched, rather than reading them again.
//!
//! A well-formed element reads the same wherever it stands. What depends on its surroundings, such as namespaces, is
//! worked out later, for the whole document.

use super::Parser;
use crate::document::{AttributeData, ElementData};
use crate::value::Meaning;
use crate::{Document, ElementId, Leaf, LeafKind, NamespaceId, TextEdit, TextRange, TextSize, XmlElement};

/// An untouched element of the earlier document, and where it starts in the new text.
pub(super) struct Kept<'d> {
    element: XmlElement<'d>,
    start: TextSize,
}

/// The outermost elements that `edits` leave whole, the last one first.
pub(super) fn untouched<'d>(old: &'d Document, edits: &[TextEdit]) -> Vec<Kept<'d>> {
    // A DOCTYPE changes which entities are errors.
    if !old.errors.is_empty() || old.leaves.iter().any(|leaf| leaf.kind == LeafKind::Doctype) {
        return Vec::new();
    }
    let (mut edits, mut kept, mut index) = (edits.iter().peekable(), Vec::new(), 0);
    let (mut added, mut removed) = (TextSize::new(0), TextSize::new(0));
    while index < old.elements.len() {
        let element = old.element(ElementId::new(index));
        let range = element.range();
        while let Some(edit) = edits.next_if(|edit| edit.range.end() <= range.start()) {
            added += TextSize::of(&edit.text);
            removed += edit.range.len();
        }
        index += 1;
        if edits.peek().is_none_or(|edit| edit.range.start() >= range.end()) {
            kept.push(Kept { element, start: range.start() + added - removed });
            index = element.data().subtree_end as usize;
        }
    }
    kept.reverse();
    kept
}

impl Parser<'_> {
    /// Copies the kept elements that come next in the text.
    pub(super) fn take_kept(&mut self, kept: &mut Vec<Kept<'_>>) {
        while !kept.is_empty() {
            let at = self.lexer.next_token_start();
            let Some(Kept { element, start }) = kept.pop_if(|kept| usize::from(kept.start) <= at) else { return };
            // An element that has come to lie deeper might pass the limit.
            let depth = std::iter::successors(element.parent(), |around| around.parent()).count();
            if usize::from(start) == at && (1..=depth).contains(&self.open.len()) {
                self.copy(element, start);
                self.lexer.advance(element.range().len().into());
            }
        }
    }

    fn copy(&mut self, top: XmlElement<'_>, start: TextSize) {
        let (old, origin) = (top.document, top.range().start());
        let moved = |range: TextRange| range - origin + start;
        let elements = &old.elements[top.id().index()..top.data().subtree_end as usize];
        let attributes = top.data().attributes.start..elements[elements.len() - 1].attributes.end;
        let (first_element, first_attribute) = (self.elements.len(), self.lexer.attributes.len() as u32);
        let element_index = |index: usize| index - top.id().index() + first_element;
        let attribute_index = |index: u32| index - attributes.start + first_attribute;

        self.elements.extend(elements.iter().map(|element| ElementData {
            start_tag: moved(element.start_tag),
            end_tag: moved(element.end_tag),
            name: moved(element.name),
            parent: match element.parent {
                Some(parent) if parent >= top.id() => Some(ElementId::new(element_index(parent.index()))),
                _ => self.open.last().copied().map(ElementId::new),
            },
            subtree_end: element_index(element.subtree_end as usize) as u32,
            attributes: attribute_index(element.attributes.start)..attribute_index(element.attributes.end),
            text: Meaning::Spelled(TextRange::empty(moved(element.start_tag).end())),
            ..*element
        }));
        let attributes = &old.attributes[attributes.start as usize..attributes.end as usize];
        self.lexer.attributes.extend(attributes.iter().map(|attribute| {
            let is_plain = matches!(attribute.meaning, Meaning::Spelled(_));
            let copy = AttributeData::new(
                moved(attribute.name),
                moved(attribute.value),
                attribute.end - origin + start,
                is_plain,
            );
            let has_prefix =
                attribute.local_start != attribute.name.start() || attribute.namespace != NamespaceId::NONE;
            if has_prefix { copy } else { AttributeData { namespace: NamespaceId::NONE, ..copy } }
        }));
        self.leaves.extend(old.leaves_in(top.range()).iter().map(|leaf| Leaf { range: moved(leaf.range), ..*leaf }));
    }
}
