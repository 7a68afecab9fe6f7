//! Comments and processing instructions. They never conflict: what either side wrote is kept.

use std::sync::Arc;

use bpmn_model::{Element, Model, TextRange, TextSize};
use bpmn_syntax::{LeafKind, TextEdit, indentation};
use itertools::Itertools;
use rustc_hash::FxHashMap;

use super::sides::Sides;
use crate::diff::content::own_id;
use crate::diff::pairing::Pairing;
use crate::{Draft, EditError};

/// A comment is known by its words and the id of the element around it. Equal ones are counted.
type Comments<'m> = FxHashMap<(String, Option<&'m str>), Vec<TextRange>>;

pub(super) fn merge(draft: &mut Draft, sides: &Sides<'_>) -> Result<(), EditError> {
    let model = Arc::clone(draft.model());
    let [base, ours, theirs, merged] = [sides.base, sides.ours, sides.theirs, &model].map(comments);
    let count = |comments: &Comments<'_>, key| comments.get(key).map_or(0, Vec::len);
    let (mut edits, mut missing) = (Vec::new(), [Vec::new(), Vec::new()]);
    for key in base.keys().chain(ours.keys()).chain(theirs.keys()).unique() {
        let [old, our_count, their_count, now] = [&base, &ours, &theirs, &merged].map(|comments| count(comments, key));
        let (side, written) = if their_count > our_count { (1, theirs.get(key)) } else { (0, ours.get(key)) };
        if our_count.max(their_count) > old {
            missing[side].extend(written.into_iter().flatten().skip(now));
        } else if their_count < old {
            let surplus = merged.get(key).into_iter().flatten().skip(their_count);
            edits.extend(surplus.map(|&range| TextEdit::delete(with_line_break(model.text(), range))));
        }
    }
    for (source, ranges) in [sides.ours, sides.theirs].into_iter().zip(missing).filter(|(_, ranges)| !ranges.is_empty())
    {
        let to_merged = Pairing::of(source, &model);
        let ranges = ranges.into_iter().sorted_by_key(|range: &TextRange| range.start());
        edits.extend(ranges.filter_map(|range| insertion(source, range, &to_merged)));
    }
    draft.write(|writer| {
        edits.into_iter().for_each(|edit| writer.splice(edit));
        Ok(())
    })
}

fn comments(model: &Model) -> Comments<'_> {
    let mut comments = Comments::default();
    for leaf in model.document().leaves() {
        let text = &model.text()[leaf.range];
        if leaf.kind == LeafKind::Comment || (leaf.kind == LeafKind::Instruction && !text.starts_with("<?xml ")) {
            let around = std::iter::successors(model.element_at(leaf.range.start()), |element| element.parent());
            comments
                .entry((text.split_whitespace().join(" "), around.into_iter().find_map(own_id)))
                .or_default()
                .push(leaf.range);
        }
    }
    comments
}

/// A comment goes behind the element on whose line it stands, or else above the next element that the merge has.
fn insertion<'m>(source: &'m Model, range: TextRange, to_merged: &Pairing<'m>) -> Option<TextEdit> {
    let root = to_merged.new_of(source.root()?)?;
    let text = root.model().text();
    let newline = if text.contains("\r\n") { "\r\n" } else { "\n" };
    let comment = source.text()[range].lines().join(newline);
    let line_start = |element: Element<'m>| {
        indentation(text, element.range().start()).map(|indent| format!("{newline}{indent}")).unwrap_or_default()
    };
    let around = std::iter::successors(source.element_at(range.start()), |element| element.parent());
    let parent = around
        .into_iter()
        .find(|&parent| to_merged.new_of(parent).is_some_and(|merged| !merged.xml().is_self_closing()));
    let siblings = parent.map_or_else(|| Vec::from_iter(source.root()), |parent| parent.children().collect());
    let (before, after) = siblings.split_at(siblings.partition_point(|sibling| sibling.range().end() <= range.start()));
    let previous = before.iter().rev().find_map(|&sibling| to_merged.new_of(sibling));
    let next = after.iter().find_map(|&sibling| to_merged.new_of(sibling));
    Some(match (previous, next) {
        (Some(previous), _) if indentation(source.text(), range.start()).is_none() => {
            TextEdit::insert(previous.range().end(), format!(" {comment}"))
        }
        (_, Some(next)) => TextEdit::insert(next.range().start(), comment + &line_start(next)),
        (Some(previous), None) => TextEdit::insert(previous.range().end(), line_start(previous) + &comment),
        (None, None) => TextEdit::insert(to_merged.new_of(parent?)?.xml().content_range().start(), comment),
    })
}

/// The range, with the line break and indentation before it if it begins a line.
fn with_line_break(text: &str, range: TextRange) -> TextRange {
    let before = text[TextRange::up_to(range.start())].trim_end_matches([' ', '\t']);
    let start = before.strip_suffix('\n').map(|rest| rest.strip_suffix('\r').unwrap_or(rest));
    TextRange::new(start.map_or(range.start(), TextSize::of), range.end())
}
