//! The commonest of a few values, by which the style of a file is learned. Of equally common values, the first wins.

pub(crate) fn commonest<T: PartialEq>(values: impl IntoIterator<Item = T>) -> Option<T> {
    commonest_with_count(values).map(|(value, _)| value)
}

/// The commonest value, if it occurs at least twice.
pub(crate) fn habit<T: PartialEq>(values: impl IntoIterator<Item = T>) -> Option<T> {
    commonest_with_count(values).filter(|&(_, count)| count >= 2).map(|(value, _)| value)
}

fn commonest_with_count<T: PartialEq>(values: impl IntoIterator<Item = T>) -> Option<(T, usize)> {
    let mut counts: Vec<(T, usize)> = Vec::new();
    for value in values {
        match counts.iter_mut().find(|(known, _)| *known == value) {
            Some((_, count)) => *count += 1,
            None => counts.push((value, 1)),
        }
    }
    counts.into_iter().rev().max_by_key(|&(_, count)| count)
}
