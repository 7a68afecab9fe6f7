//! What follows from the nesting of the XML alone: folds, widening selections, and pairs of tags.

use bpmn_model::{Kind, Model, TextRange, TextSize};
use bpmn_syntax::{ColumnUnit, LeafKind, LineIndex, SyntaxKind, SyntaxNode};

use crate::cursor::{Cursor, Part, end_tag_name, is_word_character, word_around};

/// Lines that can be hidden, but for the first.
#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub struct Fold {
    pub first_line: u32,
    pub last_line: u32,
    pub is_comment: bool,
    /// Whether it is a whole diagram, which most readers of the text want out of the way.
    pub is_diagram: bool,
}

/// The folds by their first lines. An end tag stays visible. Past `limit`, the deepest folds are left out.
pub fn folds(model: &Model, lines: &LineIndex, limit: usize) -> Vec<Fold> {
    let line = |offset| lines.position(offset, ColumnUnit::Utf8).line;
    let elements = model.elements().map(|element| {
        let end_tag = element.xml().end_tag_range();
        let last_line = end_tag.map_or(line(element.range().end()), |tag| line(tag.start()).saturating_sub(1));
        let (first_line, is_diagram) = (line(element.range().start()), element.is(Kind::Diagram));
        (element.ancestors().count(), Fold { first_line, last_line, is_comment: false, is_diagram })
    });
    let comments = model.document().leaves().iter().filter(|leaf| leaf.kind == LeafKind::Comment).map(|comment| {
        let (first_line, last_line) = (line(comment.range.start()), line(comment.range.end()));
        (0, Fold { first_line, last_line, is_comment: true, is_diagram: false })
    });
    let mut folds: Vec<_> = elements.chain(comments).filter(|(_, fold)| fold.first_line < fold.last_line).collect();
    folds.sort_by_key(|&(depth, _)| depth);
    folds.truncate(limit);
    folds.sort_by_key(|(_, fold)| fold.first_line);
    folds.dedup_by_key(|(_, fold)| fold.first_line);
    folds.into_iter().map(|(_, fold)| fold).collect()
}

/// For each offset, ever wider ranges around it: a word, a value, an attribute, a tag, an element, its siblings.
pub fn selection_ranges(model: &Model, offsets: &[TextSize]) -> Vec<Vec<TextRange>> {
    let tree = model.document().tree();
    offsets.iter().map(|&offset| ranges_around(model.text(), &tree, offset.min(tree.text_range().end()))).collect()
}

fn ranges_around(text: &str, tree: &SyntaxNode, offset: TextSize) -> Vec<TextRange> {
    let is_wordy = |kind| matches!(kind, SyntaxKind::Name | SyntaxKind::AttributeValue | SyntaxKind::Text);
    let Some(token) = tree.token_at_offset(offset).max_by_key(|token| is_wordy(token.kind())) else {
        return vec![TextRange::empty(offset)];
    };
    let mut ranges = vec![word_around(text, offset, is_word_character)];
    ranges.extend((is_wordy(token.kind()) || token.kind() == SyntaxKind::Comment).then(|| token.text_range()));
    for node in token.parent_ancestors() {
        ranges.extend(content_of(&node));
        ranges.push(node.text_range());
    }
    let mut inner = TextRange::empty(offset);
    ranges.retain(|&range| {
        let widens = range != inner && range.contains_range(inner);
        inner = if widens { range } else { inner };
        widens
    });
    ranges
}

/// What lies between an element's tags, without the space around it.
fn content_of(node: &SyntaxNode) -> Option<TextRange> {
    let parts = node.children_with_tokens().filter(|_| node.kind() == SyntaxKind::Element);
    let content =
        parts.filter(|part| !matches!(part.kind(), SyntaxKind::StartTag | SyntaxKind::EndTag | SyntaxKind::Whitespace));
    content.map(|part| part.text_range()).reduce(TextRange::cover)
}

/// The names in the start and end tag, if the cursor is on one and they agree.
pub fn tag_pair(model: &Model, offset: TextSize) -> Option<[TextRange; 2]> {
    let Cursor { element, part: Part::TagName(_), .. } = Cursor::at(model, offset)? else { return None };
    let end = end_tag_name(element).filter(|&end| &model.text()[end] == element.xml().name())?;
    Some([element.tag_range(), end])
}
