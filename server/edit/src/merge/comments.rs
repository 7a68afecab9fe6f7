//! Comments and processing instructions. They never conflict: what either side wrote is kept.

use std::collections::BTreeMap;
use std::sync::Arc;

use bpmn_model::{Element, Model, TextRange, TextSize};
use bpmn_syntax::{TextEdit, indentation};
use itertools::Itertools;
use rustc_hash::FxHashMap;

use super::sides::Sides;
use super::values::three_way;
use crate::diff::comments::{Comment, comments};
use crate::diff::pairing::Pairing;
use crate::{Draft, EditError};

/// Where a comment stands, by an element of the merged text. So a comment that has moved is one removed and one added.
#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
enum Anchor<'m> {
    /// At the end of the line of its start tag.
    AfterStartTag(Element<'m>),
    /// At the end of its last line.
    After(Element<'m>),
    Before(Element<'m>),
    /// After all its children.
    LastIn(Element<'m>),
    EndOfFile,
}

/// A comment, and the text that it is in.
type Written<'a, 'm> = (&'a Comment<'m>, &'m str);

pub(super) fn merge(draft: &mut Draft, sides: &Sides<'_>) -> Result<(), EditError> {
    let merged = Arc::clone(draft.model());
    let models = [sides.base, sides.ours, sides.theirs, &merged];
    let all = models.map(|model| comments(model).collect_vec());
    let mut by_anchor = BTreeMap::<_, [Vec<Written<'_, '_>>; 4]>::new();
    for (version, (model, comments)) in models.into_iter().zip(&all).enumerate().filter(|(_, it)| !it.1.is_empty()) {
        let to_merged = Pairing::of(model, &merged);
        for comment in comments {
            if let Some(anchor) = anchor(model, comment, &to_merged) {
                by_anchor.entry(anchor).or_default()[version].push((comment, model.text()));
            }
        }
    }
    // A plain comment that both sides moved is kept once.
    let totals = all.each_ref().map(|comments| comments.iter().map(|comment| &*comment.words).counts());
    let most = |words: &str| {
        let [base, ours, theirs] = [0, 1, 2].map(|version| totals[version].get(words).copied().unwrap_or_default());
        base + ours.saturating_sub(base) + theirs.saturating_sub(base)
    };
    let (mut edits, mut kept) = (Vec::new(), FxHashMap::<&str, usize>::default());
    for (anchor, [base, ours, theirs, present]) in by_anchor {
        let mut wanted = merged_list([base, ours, theirs]);
        wanted.retain(|(comment, _)| {
            let count = kept.entry(&comment.words).or_default();
            *count += 1;
            comment.silenced.is_some() || *count <= most(&comment.words)
        });
        let same = wanted.iter().zip(&present).take_while(|(a, b)| a.0.words == b.0.words).count();
        edits.extend(present[same..].iter().map(|(it, text)| TextEdit::delete(with_space_before(text, it.range))));
        edits.extend(wanted[same..].iter().map(|&written| insertion(&merged, anchor, written)));
    }
    draft.write(|writer| {
        edits.into_iter().for_each(|edit| writer.splice(edit));
        Ok(())
    })
}

/// The comments at one anchor, from those that the base, our side and their side have there.
fn merged_list<'a, 'm>(lists: [Vec<Written<'a, 'm>>; 3]) -> Vec<Written<'a, 'm>> {
    let words = lists.each_ref().map(|list| list.iter().map(|(comment, _)| &*comment.words).collect_vec());
    let [_, ours, theirs] = lists;
    match three_way(words.each_ref()) {
        Some(merged) if *merged == words[1] => ours,
        Some(_) => theirs,
        None => {
            let is_in = |version: usize, (comment, _): &Written<'a, 'm>| words[version].contains(&&*comment.words);
            let kept = ours.into_iter().filter(|it| is_in(2, it) || !is_in(0, it));
            kept.chain(theirs.into_iter().filter(|it| !is_in(0, it) && !is_in(1, it))).collect()
        }
    }
}

/// A plain comment outlives its element. One that silences rules does not, or it would silence them on the next.
fn anchor<'m>(model: &'m Model, comment: &Comment<'m>, to_merged: &Pairing<'m>) -> Option<Anchor<'m>> {
    let range = comment.range;
    if let Some(silenced) = comment.silenced {
        to_merged.new_of(silenced)?;
    }
    match model.element_beside(range).and_then(|beside| Some((beside.range(), to_merged.new_of(beside)?))) {
        Some((beside, merged)) if range.end() <= beside.start() => return Some(Anchor::Before(merged)),
        Some((beside, merged)) if beside.end() <= range.start() => return Some(Anchor::After(merged)),
        Some((_, merged)) if merged.children().next().is_some() => return Some(Anchor::AfterStartTag(merged)),
        _ => {}
    }
    let mut around = std::iter::successors(model.element_at(range.start()), |element| element.parent());
    let parent = around.find(|&parent| to_merged.new_of(parent).is_some_and(|merged| !merged.xml().is_self_closing()));
    let siblings = parent.map_or_else(|| Vec::from_iter(model.root()), |parent| parent.children().collect());
    let next = siblings.into_iter().filter(|it| it.range().end() > range.start()).find_map(|it| to_merged.new_of(it));
    let end = || parent.and_then(|parent| to_merged.new_of(parent)).map_or(Anchor::EndOfFile, Anchor::LastIn);
    Some(next.map_or_else(end, Anchor::Before))
}

/// Adds a comment after the others at its anchor.
fn insertion(merged: &Model, anchor: Anchor<'_>, (comment, source): Written<'_, '_>) -> TextEdit {
    let text = merged.text();
    let newline = bpmn_syntax::newline_of(text);
    let comment = source[comment.range].lines().join(newline);
    let line_start = |element: Element<'_>| {
        indentation(text, element.range().start()).map(|indent| format!("{newline}{indent}")).unwrap_or_default()
    };
    let last_text_before = |end: TextSize| TextSize::of(text[TextRange::up_to(end)].trim_ascii_end());
    match anchor {
        Anchor::Before(next) => TextEdit::insert(next.range().start(), comment + &line_start(next)),
        Anchor::After(previous) => TextEdit::insert(previous.range().end(), format!(" {comment}")),
        Anchor::AfterStartTag(parent) => TextEdit::insert(parent.xml().content_range().start(), format!(" {comment}")),
        Anchor::LastIn(parent) => {
            let before = parent.children().last().map(line_start).unwrap_or_default();
            TextEdit::insert(last_text_before(parent.xml().content_range().end()), before + &comment)
        }
        Anchor::EndOfFile => TextEdit::insert(last_text_before(TextSize::of(text)), format!("{newline}{comment}")),
    }
}

/// The range, with the white space before it if it ends its line and follows a tag.
fn with_space_before(text: &str, range: TextRange) -> TextRange {
    let before = text[TextRange::up_to(range.start())].trim_ascii_end();
    let ends_line = text[usize::from(range.end())..].trim_start_matches([' ', '\t']).starts_with(['\r', '\n']);
    if ends_line && before.ends_with('>') { TextRange::new(TextSize::of(before), range.end()) } else { range }
}
