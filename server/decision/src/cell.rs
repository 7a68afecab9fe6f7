//! One expression of a decision, and the way from a place in its tree to the place in the file.

use std::ops::Range;

use bpmn_expr::Tree;
use bpmn_expr::tree::{Comparison, Expr, NodeId};
use bpmn_expr::value::Context;
use bpmn_syntax::{Document, ElementId, TextRange, Value};

#[derive(Debug, Clone)]
#[non_exhaustive]
pub struct Cell {
    /// Such as the `inputEntry`.
    pub element: ElementId,
    /// The `text` inside it.
    pub holder: Option<ElementId>,
    pub role: Role,
    pub content: Content,
    /// Whether the tree has a `${` and `}` around the text, as Camunda 7 puts them around bare JUEL.
    pub is_wrapped: bool,
}

/// What a cell is for. A number is the index of its column among the inputs, or among the outputs.
#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub enum Role {
    Input(usize),
    Test(usize),
    Result(usize),
    Default(usize),
    /// `inputValues` or `outputValues`, which no engine parses.
    Values,
    Literal,
    /// Somewhere in a boxed expression, which may bind names of its own.
    Boxed,
}

#[derive(Debug, Clone)]
pub enum Content {
    Empty,
    /// FEEL or JUEL, broken or not.
    Parsed(Tree),
    Script {
        language: String,
        text: String,
    },
}

impl Cell {
    /// As it is written, without white space around it.
    pub fn text(&self) -> &str {
        match &self.content {
            Content::Empty => "",
            Content::Parsed(tree) if self.is_wrapped => &tree.text()["${".len()..tree.text().len() - "}".len()],
            Content::Parsed(tree) => tree.text(),
            Content::Script { text, .. } => text,
        }
    }

    pub fn tree(&self) -> Option<&Tree> {
        if let Content::Parsed(tree) = &self.content { Some(tree) } else { None }
    }

    pub fn is_empty(&self) -> bool {
        matches!(self.content, Content::Empty)
    }

    /// Its text in the document that it was read from.
    pub fn value<'d>(&self, document: &'d Document) -> Option<Value<'d>> {
        self.holder.map(|holder| document.element(holder).text())
    }

    /// Where its text is written; for an empty cell, its tag's name.
    pub fn range(&self, document: &Document) -> TextRange {
        let text = self.value(document).filter(|_| !self.is_empty());
        text.map_or(document.element(self.element).name_range(), Value::trimmed_range)
    }

    /// Where these bytes of its tree's text are written.
    pub fn range_of(&self, document: &Document, bytes: Range<usize>) -> TextRange {
        let shift = if self.is_wrapped { "${".len() } else { 0 };
        let written = self.value(document).and_then(|value| {
            let text = value.trimmed();
            let [start, end] = [bytes.start, bytes.end].map(|at| at.saturating_sub(shift).min(text.len()));
            Some(value.range_of(text.get(start..end)?))
        });
        written.unwrap_or_else(|| self.range(document))
    }

    /// The values that it is made of: each alternative of a test, or else the whole expression.
    pub fn terms(&self) -> Vec<NodeId> {
        let Some(tree) = self.tree() else { return Vec::new() };
        let term =
            |&test| if let Expr::Test { comparison: Comparison::Equal, value } = tree[test] { value } else { test };
        match &tree[tree.root()] {
            Expr::Tests { tests, .. } => tests.iter().map(term).collect(),
            _ => vec![tree.root()],
        }
    }

    /// The texts of `"gold", "silver"`, if the cell is such a list and nothing else.
    pub fn listed_texts(&self) -> Option<Vec<String>> {
        let is_list = |tree: &&Tree| matches!(tree[tree.root()], Expr::Tests { is_negated: false, .. });
        let tree = self.tree().filter(|tree| tree.error().is_none()).filter(is_list)?;
        self.terms().into_iter().map(|term| tree.string(term).map(String::from)).collect()
    }

    /// Its value, if it is a plain number, text or boolean.
    pub(crate) fn constant(&self) -> Option<bpmn_expr::Value> {
        let tree = self.tree()?;
        let is_plain = |node| {
            matches!(tree[node], Expr::Number | Expr::String | Expr::Boolean(_) | Expr::Negate(_) | Expr::Group(_))
        };
        let value = tree.descendants(tree.root()).all(is_plain).then(|| tree.evaluate(&mut Context::default()));
        Some(value?.ok()?.value)
    }
}
