//! Adding, removing and reordering an element's children.

use std::collections::{BTreeMap, BTreeSet};

use bpmn_model::{Element, Kind, TextRange, TextSize};
use bpmn_syntax::{LeafKind, TextEdit, indentation};

use super::style::{EmptyElement, indent_of};
use super::{NewElement, Writer};

/// Where a new child goes among its siblings. If the schema forbids that place, it takes the nearest allowed one.
#[derive(Debug, Clone, Copy)]
pub enum Place<'m> {
    First,
    Last,
    Before(Element<'m>),
    After(Element<'m>),
}

#[derive(Default)]
pub(super) struct ChildChanges<'m> {
    added: Vec<(NewElement, Place<'m>)>,
    /// For an `extensionElements` that is not there yet.
    extensions: Vec<NewElement>,
    removed: BTreeSet<Element<'m>>,
}

impl<'m> Writer<'m> {
    pub fn insert(&mut self, parent: Element<'m>, child: NewElement, place: Place<'m>) {
        self.children.entry(parent).or_default().added.push((child, place));
    }

    /// Adds to the host's `extensionElements`, which is created if need be.
    pub fn add_extension(&mut self, host: Element<'m>, child: NewElement) {
        match host.child(Kind::ExtensionElements) {
            Some(container) => self.insert(container, child, Place::Last),
            None => self.children.entry(host).or_default().extensions.push(child),
        }
    }

    /// Removes an element with its line and the comments on it, and tells whether it had any.
    pub fn remove(&mut self, element: Element<'m>) -> bool {
        if let Some(parent) = element.parent() {
            self.children.entry(parent).or_default().removed.insert(element);
        }
        self.with_comments(element) != element.range()
    }

    /// Moves an element, with the comments on it, as it stands in the model: other changes to it are lost.
    pub fn relocate(&mut self, element: Element<'m>, parent: Element<'m>, place: Place<'m>) {
        self.remove(element);
        self.insert(parent, NewElement::copy_with_surroundings(element, self.with_comments(element)), place);
    }

    /// Lets `elements`, which are siblings, trade places so that they stand in the order given.
    pub fn reorder(&mut self, elements: &[Element<'m>]) {
        let places: BTreeSet<_> = elements.iter().copied().collect();
        for (place, &element) in places.into_iter().zip(elements).filter(|(place, element)| place != *element) {
            let text = &self.model.text()[self.with_comments(element)];
            self.splice(TextEdit::replace(self.with_comments(place), text));
        }
    }

    /// Puts the children into the schema's order. Those that it does not know stay where they are.
    pub fn sort_children(&mut self, parent: Element<'m>) {
        let slot = |child: &Element<'m>| parent.kind().slot_for(child.kind());
        let mut known: Vec<_> = parent.children().filter(|child| slot(child).is_some()).collect();
        known.sort_by_key(slot);
        self.reorder(&known);
    }

    pub(super) fn write_children(&mut self, parent: Element<'m>, changes: ChildChanges<'m>) {
        let ChildChanges { mut added, extensions, removed } = changes;
        if !extensions.is_empty() {
            added.push((NewElement::new(Kind::ExtensionElements).children(extensions), Place::Last));
        }
        let children: Vec<_> = parent.children().collect();
        if added.is_empty() && removed.len() == children.len() && self.close_if_left_empty(parent, &children) {
            return;
        }
        for &child in &removed {
            self.splice(TextEdit::delete(self.with_space_before(self.with_comments(child))));
        }
        for (position, elements) in by_position(parent, &children, added) {
            self.write_run(parent, &children, position, elements);
        }
    }

    /// Writes new children before the one at `position`.
    fn write_run(&mut self, parent: Element<'m>, children: &[Element<'m>], position: usize, elements: Vec<NewElement>) {
        let previous = position.checked_sub(1).map(|index| children[index]);
        let indent = match previous.or(children.first().copied()) {
            Some(neighbour) => indent_of(neighbour).map(str::to_owned),
            None => self.style.deeper(indent_of(parent)),
        };
        let mut text = self.print_lines(elements, parent, indent.as_deref());
        let (tag, content) = (parent.xml().start_tag_range(), parent.xml().content_range());
        if children.is_empty() && !self.model.text()[content].contains('\n') {
            text += &self.style.line_start(indent_of(parent));
        }
        match previous {
            None if parent.xml().is_self_closing() => self.fill(parent, &text),
            _ => {
                self.splice(TextEdit::insert(previous.map_or(tag, |previous| self.with_comments(previous)).end(), text))
            }
        }
    }

    /// Makes `<a />` of an element that loses all its content, and tells whether it did.
    fn close_if_left_empty(&mut self, parent: Element<'m>, children: &[Element<'m>]) -> bool {
        let (xml, document) = (parent.xml(), self.model.document());
        let removed_leaves: usize =
            children.iter().map(|&child| document.leaves_in(self.with_comments(child)).len()).sum();
        let keeps_content =
            document.leaves_in(xml.content_range()).len() > removed_leaves || !parent.text().trimmed().is_empty();
        if keeps_content || xml.is_broken() || xml.end_tag_range().is_none() {
            return false;
        }
        let closer = TextRange::new(xml.start_tag_range().end() - TextSize::of(">"), xml.range().end());
        self.splice(match self.style.empty {
            EmptyElement::Paired => TextEdit::delete(xml.content_range()),
            _ => TextEdit::replace(self.with_space_before(closer), self.style.self_closer()),
        });
        true
    }

    /// The element, with a comment on the line above it and one at the end of its last line.
    fn with_comments(&self, element: Element<'m>) -> TextRange {
        let (text, range, leaves) = (self.model.text(), element.range(), self.model.document().leaves());
        let comment =
            |index: Option<usize>| Some(leaves.get(index?).filter(|leaf| leaf.kind == LeafKind::Comment)?.range);
        let line_breaks_in = |gap: TextRange| {
            let is_blank = text[gap].trim_ascii_start().is_empty();
            is_blank.then(|| text[gap].matches('\n').count())
        };
        let above = comment(leaves.partition_point(|leaf| leaf.range.end() <= range.start()).checked_sub(1))
            .filter(|above| line_breaks_in(TextRange::new(above.end(), range.start())) == Some(1))
            .filter(|above| indentation(text, above.start()).is_some());
        let behind = comment(Some(leaves.partition_point(|leaf| leaf.range.start() < range.end())))
            .filter(|behind| line_breaks_in(TextRange::new(range.end(), behind.start())) == Some(0));
        [above, behind].into_iter().flatten().fold(range, TextRange::cover)
    }
}

/// Groups new children by the index of the old child that they go before, each group in the schema's order.
fn by_position<'m>(
    parent: Element<'m>,
    children: &[Element<'m>],
    mut added: Vec<(NewElement, Place<'m>)>,
) -> BTreeMap<usize, Vec<NewElement>> {
    // Children that the schema does not place count as one last slot.
    let slot = |kind: Kind| parent.kind().slot_for(kind).unwrap_or(usize::MAX);
    let slots: Vec<_> = children.iter().map(|child| slot(child.kind())).collect();
    let after_last =
        |matches: &dyn Fn(usize) -> bool| slots.iter().rposition(|&old| matches(old)).map_or(0, |index| index + 1);
    // For each slot, the first and the last position that keep the schema's order.
    let mut spans = BTreeMap::new();
    let mut runs = BTreeMap::<usize, Vec<NewElement>>::new();
    added.sort_by_key(|(element, _)| slot(element.kind));
    for (element, place) in added {
        let own = slot(element.kind);
        let (first, last) =
            *spans.entry(own).or_insert_with(|| (after_last(&|old| old < own), after_last(&|old| old <= own)));
        let wanted = match place {
            Place::First => Some(first),
            Place::Last => None,
            Place::Before(sibling) => children.binary_search(&sibling).ok(),
            Place::After(sibling) => children.binary_search(&sibling).ok().map(|index| index + 1),
        };
        runs.entry(wanted.map_or(last, |wanted| wanted.clamp(first, last))).or_default().push(element);
    }
    runs
}
