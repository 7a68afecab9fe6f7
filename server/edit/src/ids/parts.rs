//! Splits an id into its prefix and its body.

use std::sync::LazyLock;

use bpmn_model::Kind;
use rustc_hash::FxHashSet;

use super::words::{folded, words_of_name};

/// The words that prefixes are made of: those for a whole family, and those that tell its kinds apart.
const FAMILY_WORDS: &str = "activity task event gateway gw flow sequence sequenceflow seq sf node bpmn id sid process \
    lane pool participant collaboration data object store reference text annotation association group category value \
    definition definitions set input output property";
const KIND_WORDS: &str = "user service script send receive manual business rule call sub ad hoc transaction exclusive \
    parallel inclusive based complex xor and or start end intermediate catch throw boundary message timer signal error \
    escalation conditional link compensate cancel terminate";

pub(super) struct IdParts<'i> {
    pub(super) prefix: &'i str,
    pub(super) body: &'i str,
    /// Whether the body is words, and not a hash or a counter.
    pub(super) is_readable: bool,
}

pub(super) fn split_id(id: &str) -> IdParts<'_> {
    let (prefix, body) = id.split_at(prefix_length(id));
    IdParts { prefix, body, is_readable: is_readable(body) }
}

/// Whether `prefix` tells a kind from others of its family, as `UserTask` does and `Activity` does not.
pub(super) fn names_one_kind(prefix: &str) -> bool {
    words_of_name(prefix).iter().any(|word| KIND_WORDS.split(' ').any(|known| known.eq_ignore_ascii_case(word)))
}

fn prefix_length(id: &str) -> usize {
    let is_prefix = |&end: &usize| end < id.len() && is_kind_phrase(&id[..end]);
    let ends: Vec<_> = id.match_indices(['_', '-']).map(|(at, _)| at + 1).take(2).collect();
    // A second part belongs to the prefix if it ends the name of a kind, as in `service_task_`.
    let is_noun =
        |end: usize| ["task", "flow", "event", "gateway"].iter().any(|noun| folded(&id[..end]).ends_with(noun));
    let two_parts = ends.get(1).copied().filter(|&end| is_noun(end) && !is_noun(ends[0]));
    let before_number = ends.is_empty().then(|| id.trim_end_matches(|c: char| c.is_ascii_digit()).len());
    [two_parts, ends.first().copied(), before_number].into_iter().flatten().find(is_prefix).unwrap_or(0)
}

fn is_readable(body: &str) -> bool {
    let uncounted = body.trim_end_matches(|c: char| c.is_ascii_digit() || c == '_' || c == '-');
    // A name may hold one number. A hash has several, or is long and falls into short pieces.
    let is_hash = match uncounted.split(|c: char| !c.is_ascii_digit()).filter(|digits| !digits.is_empty()).count() {
        0 => false,
        1 => uncounted.len() >= 20 && words_of_name(uncounted).iter().all(|word| word.len() < 6),
        _ => true,
    };
    let is_counted_kind = uncounted.len() < body.len() && is_kind_phrase(uncounted);
    uncounted.starts_with(char::is_alphabetic) && !is_hash && !is_counted_kind
}

/// Whether `text` is made of the names of kinds alone, as `UserTask` and `usertask` are.
fn is_kind_phrase(text: &str) -> bool {
    static WORDS: LazyLock<FxHashSet<String>> = LazyLock::new(|| {
        let tags = Kind::all().map(Kind::tag).filter(|tag| tag.len() > 6);
        FAMILY_WORDS.split(' ').chain(KIND_WORDS.split(' ')).chain(tags).map(str::to_ascii_lowercase).collect()
    });
    let words = words_of_name(text);
    !words.is_empty() && words.iter().all(|word| WORDS.contains(&word.to_ascii_lowercase()))
}
