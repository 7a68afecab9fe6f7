//! Nests the lexer's tokens into the elements of a [`Document`].

mod recovery;
mod reuse;

use std::sync::Arc;

use self::reuse::Kept;
use crate::document::{ElementData, ElementId};
use crate::lexer::{EndTag, Ending, Lexer, StartTag, Token, illegal_character};
use crate::{Document, Fault, Leaf, LeafKind, MAX_DEPTH, MAX_FAULTS, MAX_FILE_SIZE, SyntaxError, TextEdit, TextRange};
use crate::{TextSize, apply_edits, conflict, encoding, is_nc_name, namespaces, span, value};

pub(crate) fn parse(text: Arc<str>) -> Document {
    parse_with(text, Vec::new())
}

pub(crate) fn parse_edited(old: &Document, edits: &[TextEdit]) -> Document {
    parse_with(apply_edits(old.text(), edits).into(), reuse::untouched(old, edits))
}

fn parse_with(text: Arc<str>, kept: Vec<Kept<'_>>) -> Document {
    let mut document = Document::empty(Arc::clone(&text));
    if text.len() > MAX_FILE_SIZE {
        document.errors.push(SyntaxError::new(Fault::TooLarge, span(0, 0)));
        return document;
    }
    let (readable, conflicts) = conflict::mask(&text);
    let has_conflicts = !conflicts.is_empty();
    let mut parser = Parser::new(&readable);
    parser.lexer.errors = conflicts;
    parser.run(if has_conflicts { Vec::new() } else { kept });
    document.elements = parser.elements;
    document.leaves = parser.leaves;
    document.attributes = parser.lexer.attributes;
    document.errors = parser.lexer.errors;
    if let Some(error) = illegal_character(&readable) {
        // In a file that is not text, nothing else is worth saying.
        let is_binary = error.fault == Fault::IllegalCharacter('\0');
        document.errors.retain(|other| !is_binary && other.range != error.range);
        document.errors.push(error);
    }
    value::decode_all(&mut document, &readable, has_conflicts);
    namespaces::resolve(&mut document);
    document.errors.sort_by_key(|error| error.range.start());
    document
}

struct Parser<'t> {
    text: &'t str,
    lexer: Lexer<'t>,
    elements: Vec<ElementData>,
    leaves: Vec<Leaf>,
    /// The indices of the elements that wait for their end tag, outermost first.
    open: Vec<usize>,
}

impl<'t> Parser<'t> {
    fn new(text: &'t str) -> Self {
        // Modelers write an element every 60 bytes or so, with two attributes.
        let mut lexer = Lexer::new(text);
        lexer.attributes.reserve(text.len() / 28);
        Self { text, lexer, elements: Vec::with_capacity(text.len() / 56), leaves: Vec::new(), open: Vec::new() }
    }

    fn run(&mut self, mut kept: Vec<Kept<'_>>) {
        loop {
            self.take_kept(&mut kept);
            let first_attribute = self.lexer.attributes.len();
            let Some(token) = self.lexer.next() else { break };
            match token {
                Token::StartTag(tag) if self.open.len() == MAX_DEPTH => return self.give_up(Fault::TooDeep, tag.name),
                Token::StartTag(tag) => self.start_element(tag, first_attribute),
                Token::EndTag(tag) => self.end_element(tag),
                Token::Text(range) => self.character_data(range),
                Token::Leaf(kind, range) => self.leaf(kind, range),
            }
            if self.lexer.errors.len() > MAX_FAULTS {
                let at = self.lexer.offset();
                self.lexer.errors.truncate(MAX_FAULTS);
                return self.give_up(Fault::TooManyFaults, span(at, at));
            }
        }
        self.close_at_end_of_file();
        if self.elements.is_empty() && self.lexer.errors.iter().all(|error| error.fault == Fault::TextOutsideRoot) {
            self.lexer.errors = vec![SyntaxError::new(Fault::NoRoot, span(0, 0))];
        }
    }

    fn start_element(&mut self, tag: StartTag, first_attribute: usize) {
        let parent = self.open.last().copied();
        if parent.is_none() && !self.elements.is_empty() {
            self.report_unless_explained(SyntaxError::new(Fault::SecondRoot, tag.name));
        }
        let index = self.elements.len();
        let attributes = first_attribute as u32..self.lexer.attributes.len() as u32;
        self.elements.push(ElementData::new(index, tag, parent.map(ElementId::new), attributes));
        if tag.ending != Ending::SelfClosing {
            self.open.push(index);
        }
    }

    fn end_element(&mut self, tag: EndTag) {
        match self.open.last() {
            Some(&top) if self.name(top) == &self.text[tag.name] => self.close_innermost(tag),
            _ => self.recover_from_end_tag(tag),
        }
    }

    fn close_innermost(&mut self, tag: EndTag) {
        let Some(index) = self.open.pop() else { return };
        let subtree_end = self.elements.len() as u32;
        let element = &mut self.elements[index];
        (element.end_tag, element.subtree_end) = (tag.range, subtree_end);
    }

    fn character_data(&mut self, range: TextRange) {
        match self.open.last() {
            Some(&top) => self.elements[top].has_text = true,
            None => self.report_unless_explained(SyntaxError::new(Fault::TextOutsideRoot, range)),
        }
    }

    fn leaf(&mut self, kind: LeafKind, range: TextRange) {
        self.leaves.push(Leaf { kind, range });
        match kind {
            LeafKind::CData => self.character_data(range),
            LeafKind::Instruction => self.check_declaration(range),
            LeafKind::Doctype if !self.elements.is_empty() => {
                self.report(Fault::Misplaced { what: "A DOCTYPE", place: "before the root element" }, range);
            }
            _ => {}
        }
    }

    fn check_declaration(&mut self, range: TextRange) {
        let written = &self.text[range];
        let target = written["<?".len()..].split(|c: char| c == '?' || c.is_whitespace()).next().unwrap_or_default();
        if !written["<?".len()..].ends_with("?>") || (is_nc_name(target) && !target.eq_ignore_ascii_case("xml")) {
            return;
        }
        if target != "xml" {
            return self.report(Fault::BadName { name: target.to_owned() }, range);
        }
        let before = self.text[TextRange::up_to(range.start())].trim_start_matches('\u{feff}');
        if !before.is_empty() {
            let fault = Fault::Misplaced { what: "The XML declaration", place: "at the very start of the file" };
            let mut error = SyntaxError::new(fault, range);
            if before.trim().is_empty() {
                let space = TextRange::new(range.start() - TextSize::of(before), range.start());
                error = error.repaired_by("Remove the space before it", TextEdit::delete(space));
            }
            self.report_unless_explained(error);
        } else if !encoding::is_valid_declaration(written) {
            self.report(Fault::BadDeclaration, range);
        }
    }

    fn give_up(&mut self, fault: Fault, range: TextRange) {
        self.report(fault, range);
        for index in std::mem::take(&mut self.open) {
            self.elements[index].subtree_end = self.elements.len() as u32;
            self.elements[index].end_tag = span(self.text.len(), self.text.len());
        }
    }

    fn report(&mut self, fault: Fault, range: TextRange) {
        self.lexer.errors.push(SyntaxError::new(fault, range));
    }

    /// For faults that usually follow from an earlier one.
    fn report_unless_explained(&mut self, error: SyntaxError) {
        if self.lexer.errors.is_empty() {
            self.lexer.errors.push(error);
        }
    }

    fn name(&self, element: usize) -> &'t str {
        &self.text[self.elements[element].name]
    }
}
