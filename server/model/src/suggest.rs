//! "Did you mean …?"

/// No name that people type is longer, and comparing takes quadratic time.
const LONGEST: usize = 100;

/// The end of a message about an unknown name. Empty if nothing is near.
pub fn suggestion(meant: Option<&str>) -> String {
    meant.map(|meant| format!("; did you mean `{meant}`?")).unwrap_or_default()
}

/// The candidate that `typed` is most likely a slip of, if any is near enough. Of equals, it is the first.
pub fn closest<'a>(typed: &str, candidates: impl IntoIterator<Item = &'a str>) -> Option<&'a str> {
    if typed.len() > LONGEST {
        return None;
    }
    let lower = typed.to_lowercase();
    let (mut best, mut allowed) = (None, (typed.len() / 3).clamp(1, 4));
    for candidate in candidates.into_iter().filter(|&candidate| candidate != typed) {
        if candidate.eq_ignore_ascii_case(typed) {
            return Some(candidate);
        }
        if allowed == 0 || candidate.len().abs_diff(typed.len()) > allowed {
            continue;
        }
        let distance = strsim::osa_distance(&lower, &candidate.to_lowercase());
        if distance <= allowed {
            (best, allowed) = (Some(candidate), distance.saturating_sub(1));
        }
    }
    best
}
