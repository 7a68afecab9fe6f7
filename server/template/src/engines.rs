//! The versions of the engine that a template is for: a range as npm spells it.

use bpmn_model::Version;
use itertools::Itertools;
use semver::VersionReq;

#[derive(Debug)]
pub(crate) struct Versions {
    text: String,
    alternatives: Vec<VersionReq>,
}

impl Versions {
    pub(crate) fn parse(text: &str) -> Option<Self> {
        let alternatives = text.split("||").map(|part| in_cargo_spelling(part).parse().ok()).collect::<Option<_>>()?;
        Some(Self { text: text.to_owned(), alternatives })
    }

    pub(crate) fn as_str(&self) -> &str {
        &self.text
    }

    pub(crate) fn admit(&self, version: Version) -> bool {
        let version = semver::Version::new(version.major.into(), version.minor.into(), 0);
        self.alternatives.iter().any(|range| range.matches(&version))
    }
}

/// Cargo has commas between comparisons and no `a - b`, and reads a bare version as `^` where npm reads `=`.
fn in_cargo_spelling(range: &str) -> String {
    if let Some((from, to)) = range.split_once(" - ") {
        return format!(">={from}, <={to}");
    }
    let (mut comparisons, mut operator) = (Vec::new(), "");
    for word in range.split_whitespace().filter(|word| !matches!(*word, "*" | "x" | "X")) {
        let version = word.trim_start_matches(['<', '>', '=', '^', '~']);
        if version.len() < word.len() {
            operator = &word[..word.len() - version.len()];
        }
        if !version.is_empty() {
            let operator = Some(std::mem::take(&mut operator)).filter(|it| !it.is_empty()).unwrap_or("=");
            comparisons.push(format!("{operator}{}", version.trim_start_matches('v')));
        }
    }
    if comparisons.is_empty() { "*".to_owned() } else { comparisons.iter().join(", ") }
}

#[test]
fn a_range_means_what_it_means_to_npm() {
    let admits = |range| Versions::parse(range).map(|versions| versions.admit(Version::new(8, 7)));
    for range in ["^8.3", "8", "8.x", "*", "", ">= 8.5 <9", "7 || ~8.7", "8.5 - 8.7", ">1.0", "^8.7.0-0"] {
        assert_eq!(admits(range), Some(true), "{range}");
    }
    for range in ["^8.10", "8.5", "0", ">=8.5 <8.7", "8.1 - 8.6", ">=9.0"] {
        assert_eq!(admits(range), Some(false), "{range}");
    }
    assert_eq!(admits("newest"), None);
}
