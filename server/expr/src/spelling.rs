//! Whether one name is a slip of another. A finding rests on this alone, so it is stricter than a "did you mean" hint.

/// No name that people type is longer, and comparing takes quadratic time.
const LONGEST: usize = 100;

/// The candidate that `typed` is most likely a slip of: it differs only in case and separators, by one letter, or by two
/// letters that changed places. Names that are numbered, as `line1` and `line2` or `optionA` and `optionB`, are no slips.
pub fn near_miss<'c>(typed: &str, candidates: impl IntoIterator<Item = &'c str>) -> Option<&'c str> {
    let others = candidates.into_iter().filter(|candidate| {
        typed.len() <= LONGEST && *candidate != typed && candidate.len().abs_diff(typed.len()) <= 4
    });
    let typed_letters = letters(typed);
    let near = |candidate: &'c str| {
        let distance = distance(&typed_letters, &letters(candidate))?;
        (distance == 0 || numbering(typed) == numbering(candidate)).then_some((distance, candidate))
    };
    others.filter_map(near).min_by_key(|near| near.0).map(|near| near.1)
}

/// `None` if it is too great for names of this length.
fn distance(left: &str, right: &str) -> Option<usize> {
    let sorted = |name: &str| {
        let mut letters: Vec<_> = name.chars().collect();
        letters.sort_unstable();
        letters
    };
    let allowed = match (left.len().min(right.len()), left.len().abs_diff(right.len())) {
        (_, 2..) => return None,
        (length @ 3.., 0) if sorted(left) == sorted(right) => 1 + usize::from(length >= 6),
        (5.., _) | (4, 1) => 1,
        _ => 0,
    };
    Some(strsim::osa_distance(left, right)).filter(|&distance| distance <= allowed)
}

fn letters(name: &str) -> String {
    name.replace(['_', '-', ' '], "").to_lowercase()
}

/// The digits of a name, and a single capital at its end.
fn numbering(name: &str) -> String {
    let capital = match name.as_bytes() {
        [.., before, last] if last.is_ascii_uppercase() && !before.is_ascii_uppercase() => Some(char::from(*last)),
        _ => None,
    };
    name.chars().filter(char::is_ascii_digit).chain(capital).collect()
}
