//! Patterns for paths, as `.gitignore` has them.

use std::path::Path;

use serde::Deserialize;

#[derive(Debug, Clone, Default, Deserialize)]
#[serde(try_from = "Vec<String>")]
pub(super) struct Patterns {
    written: Vec<String>,
    /// They start with a slash, as does the path that they are matched with.
    globs: Vec<String>,
}

impl Patterns {
    /// Whether a pattern matches `path` or a folder above it.
    pub(super) fn matches(&self, path: &Path) -> bool {
        let path = [b"/", path.as_os_str().as_encoded_bytes()].concat();
        self.globs.iter().any(|glob| fast_glob::glob_match(glob, &path))
    }

    /// Whether there is one pattern, and it is `path` itself.
    pub(super) fn is_only(&self, path: &Path) -> bool {
        matches!(&self.written[..], [only] if Path::new(without_anchor(only)) == path)
    }
}

impl TryFrom<Vec<String>> for Patterns {
    type Error = String;

    fn try_from(written: Vec<String>) -> Result<Self, String> {
        let mut globs = Vec::new();
        for pattern in &written {
            if pattern.starts_with('!') {
                return Err(format!("`{pattern}`: a pattern cannot be negated"));
            }
            fast_glob::validate(pattern).map_err(|error| format!("`{pattern}` is no pattern: {error}"))?;
            let trimmed = pattern.trim_end_matches('/');
            let depth = if trimmed.contains('/') { "" } else { "**/" };
            globs.extend(["", "/**"].map(|inside| format!("/{depth}{}{inside}", without_anchor(trimmed))));
        }
        Ok(Self { written, globs })
    }
}

/// The pattern that matches nothing but `path`, and what is below it.
pub(super) fn only(path: &str) -> String {
    let literal = |c: char| if "?*[]{}".contains(c) { format!("[{c}]") } else { c.to_string() };
    format!("/{}", path.chars().map(literal).collect::<String>())
}

fn without_anchor(pattern: &str) -> &str {
    pattern.trim_start_matches("./").trim_start_matches('/')
}
