//! Tags that do not pair up. What follows them, and their indentation, tell what the author meant.

use super::Parser;
use crate::document::ElementId;
use crate::lexer::{EndTag, Ending, Token};
use crate::{Fault, Leaf, LeafKind, SyntaxError, TextEdit, TextRange, TextSize, indentation, is_space};

/// How many tokens are read ahead to judge an end tag.
const LOOKAHEAD: usize = 100_000;

impl<'t> Parser<'t> {
    /// Handles an end tag that does not match the innermost open element.
    pub(super) fn recover_from_end_tag(&mut self, tag: EndTag) {
        let Some(top) = self.open.len().checked_sub(1) else { return self.skip_stray(tag) };
        let name_at = |depth: Option<usize>| depth.map(|depth| self.name(self.open[depth]));
        let next = self.next_unpaired_end_tag();
        let next_closes_parent_of = |depth: usize| next == name_at(depth.checked_sub(1));
        let namesake = self.open.iter().rposition(|&open| self.name(open) == &self.text[tag.name]);
        match namesake {
            Some(depth) if next_closes_parent_of(depth) => self.close_down_to(depth, tag),
            _ if next == name_at(Some(top)) && !next_closes_parent_of(top) => self.skip_stray(tag),
            Some(depth) if !next_closes_parent_of(top) => self.close_down_to(depth, tag),
            _ => self.close_misspelled(self.open[top], tag),
        }
    }

    /// A file that was cut off is one fault, at the innermost element.
    pub(super) fn close_at_end_of_file(&mut self) {
        let mut is_innermost = true;
        while let Some(index) = self.open.pop() {
            let error = self.close_unclosed(index, TextSize::of(self.text), self.elements.len());
            self.lexer.errors.extend(error.filter(|_| is_innermost));
            is_innermost = false;
        }
    }

    fn next_unpaired_end_tag(&self) -> Option<&'t str> {
        let mut depth = 0_usize;
        self.lexer.lookahead().take(LOOKAHEAD).find_map(|token| {
            match token {
                Token::StartTag(tag) if tag.ending == Ending::Open => depth += 1,
                Token::EndTag(tag) if depth == 0 => return Some(&self.text[tag.name]),
                Token::EndTag(_) => depth -= 1,
                _ => {}
            }
            None
        })
    }

    fn skip_stray(&mut self, tag: EndTag) {
        self.leaves.push(Leaf { kind: LeafKind::StrayEndTag, range: tag.range });
        let error = SyntaxError::new(Fault::StrayEndTag { name: self.text[tag.name].to_owned() }, tag.range);
        self.report_for_end_tag(error.repaired_by("Remove the end tag", TextEdit::delete(tag.range)));
    }

    fn close_misspelled(&mut self, index: usize, tag: EndTag) {
        let (expected, element) = (self.name(index), &self.elements[index]);
        if !element.is_broken {
            let found = self.text[tag.name].to_owned();
            let fault = Fault::WrongEndTag { found, expected: expected.to_owned(), start_tag: element.name };
            let repair = TextEdit::replace(tag.range, format!("</{expected}>"));
            self.report_for_end_tag(
                SyntaxError::new(fault, tag.range).repaired_by(format!("Write `</{expected}>`"), repair),
            );
        }
        self.close_innermost(tag);
    }

    /// Replaces what the lexer said of the same end tag.
    fn report_for_end_tag(&mut self, error: SyntaxError) {
        self.lexer.errors.pop_if(|last| last.range == error.range);
        self.lexer.errors.push(error);
    }

    fn close_down_to(&mut self, depth: usize, tag: EndTag) {
        for index in self.open.split_off(depth + 1).into_iter().rev() {
            let error = self.close_unclosed(index, tag.range.start(), self.elements.len());
            self.lexer.errors.extend(error);
        }
        self.close_innermost(tag);
    }

    /// Ends an element that has no end tag before `limit`, and hands what it wrongly swallowed to its parent.
    fn close_unclosed(&mut self, index: usize, limit: TextSize, subtree_end: usize) -> Option<SyntaxError> {
        let following = |child: usize| Some(child).filter(|&child| child < subtree_end);
        let next_child = |&child: &usize| following(self.elements[child].subtree_end as usize);
        let children: Vec<usize> = std::iter::successors(following(index + 1), next_child).collect();

        if let Some(position) = children.iter().position(|&child| self.took_end_tag_of(child, index)) {
            let thief = &self.elements[children[position]];
            let (end_tag, subtree_end) = (thief.end_tag, thief.subtree_end as usize);
            self.end_element_at(index, end_tag, subtree_end, &children[position + 1..]);
            return self.close_unclosed(children[position], end_tag.start(), subtree_end);
        }

        let own = children.iter().take_while(|&&child| self.belongs_inside(child, index)).count();
        let (limit, subtree_end) = match children.get(own) {
            Some(&outsider) => (self.elements[outsider].start_tag.start(), outsider),
            None => (limit, subtree_end),
        };
        let end = TextSize::of(self.text[TextRange::up_to(limit)].trim_end_matches(is_space));
        self.end_element_at(index, TextRange::empty(end), subtree_end, &children[own..]);
        self.unclosed_error(index)
    }

    fn end_element_at(&mut self, index: usize, end_tag: TextRange, subtree_end: usize, outsiders: &[usize]) {
        let element = &mut self.elements[index];
        (element.end_tag, element.subtree_end) = (end_tag, subtree_end as u32);
        let (parent, has_text) = (element.parent, element.has_text);
        for &outsider in outsiders {
            self.elements[outsider].parent = parent;
        }
        if let Some(parent) = parent {
            self.elements[parent.index()].has_text |= has_text;
        }
    }

    fn unclosed_error(&mut self, index: usize) -> Option<SyntaxError> {
        let (name, element) = (self.name(index), &self.elements[index]);
        if !element.is_broken {
            let error = SyntaxError::new(Fault::UnclosedElement { name: name.to_owned() }, element.name);
            let end_tag = TextEdit::insert(element.end_tag.end(), format!("</{name}>"));
            return Some(error.repaired_by(format!("Add `</{name}>`"), end_tag));
        }
        // The tag is reported already. As no end tag follows, its lost `>` must have been `/>`.
        let unfinished = self.lexer.errors.iter_mut().find(|error| error.range == element.name)?;
        if matches!(unfinished.fault, Fault::UnfinishedTag { .. }) {
            *unfinished = unfinished.clone().repaired_by("Add `/>`", TextEdit::insert(element.start_tag.end(), "/>"));
        }
        None
    }

    /// Whether a namesake child was closed by an end tag that lines up with its parent instead.
    fn took_end_tag_of(&self, child: usize, parent: usize) -> bool {
        let end_tag = self.elements[child].end_tag;
        self.name(child) == self.name(parent)
            && !end_tag.is_empty()
            && self.indent(parent).is_some()
            && self.indent(parent) < self.indent(child)
            && self.indent(parent) == indentation(self.text, end_tag.start()).map(str::len)
    }

    fn belongs_inside(&self, child: usize, unclosed: usize) -> bool {
        let element = &self.elements[unclosed];
        let is_indented =
            element.parent.map(ElementId::index).is_some_and(|up| self.indent(up) < self.indent(unclosed));
        match (self.indent(unclosed), self.indent(child)) {
            (Some(outer), Some(inner)) if is_indented || element.is_broken => inner > outer,
            _ => !element.is_broken,
        }
    }

    fn indent(&self, element: usize) -> Option<usize> {
        indentation(self.text, self.elements[element].start_tag.start()).map(str::len)
    }
}
