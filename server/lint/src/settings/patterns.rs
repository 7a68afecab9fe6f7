//! Patterns for paths, as `.gitignore` has them.

use std::path::Path;

use globset::{GlobBuilder, GlobSet, GlobSetBuilder};
use serde::Deserialize;

#[derive(Debug, Clone, Default, Deserialize)]
#[serde(try_from = "Vec<String>")]
pub(super) struct Patterns {
    written: Vec<String>,
    set: GlobSet,
}

impl Patterns {
    /// Whether a pattern matches `path` or a folder above it.
    pub(super) fn matches(&self, path: &Path) -> bool {
        self.set.is_match(path)
    }

    /// Whether there is one pattern, and it is `path` itself.
    pub(super) fn is_only(&self, path: &Path) -> bool {
        matches!(&self.written[..], [only] if Path::new(without_anchor(only)) == path)
    }
}

impl TryFrom<Vec<String>> for Patterns {
    type Error = String;

    fn try_from(written: Vec<String>) -> Result<Self, String> {
        let mut set = GlobSetBuilder::new();
        for pattern in &written {
            if pattern.starts_with('!') {
                return Err(format!("`{pattern}`: a pattern cannot be negated"));
            }
            let trimmed = pattern.trim_end_matches('/');
            let depth = if trimmed.contains('/') { "" } else { "**/" };
            for inside in ["", "/**"] {
                let glob = format!("{depth}{}{inside}", without_anchor(trimmed));
                let glob = GlobBuilder::new(&glob).literal_separator(true).build();
                set.add(glob.map_err(|error| format!("`{pattern}` is no pattern: {}", error.kind()))?);
            }
        }
        Ok(Self { written, set: set.build().map_err(|error| error.to_string())? })
    }
}

fn without_anchor(pattern: &str) -> &str {
    pattern.trim_start_matches("./").trim_start_matches('/')
}
