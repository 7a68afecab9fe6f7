//! Asks the user's git.

use std::ffi::OsStr;
use std::path::Path;
use std::process::Command;

use anyhow::{Context, Result, bail};
use itertools::Itertools;

/// What git prints when it runs in `folder`.
pub(crate) fn bytes(folder: &Path, arguments: impl IntoIterator<Item: AsRef<OsStr>>) -> Result<Vec<u8>> {
    let result = Command::new("git").arg("-C").arg(folder).args(arguments).output().context("cannot run git")?;
    if !result.status.success() {
        bail!("git says: {}", String::from_utf8_lossy(&result.stderr).lines().join(" "));
    }
    Ok(result.stdout)
}

/// [`bytes`] as text, without the last line break.
pub(crate) fn text(folder: &Path, arguments: impl IntoIterator<Item: AsRef<OsStr>>) -> Result<String> {
    let text = String::from_utf8(bytes(folder, arguments)?).context("git names a path that is not UTF-8")?;
    Ok(text.trim_end_matches(['\r', '\n']).to_owned())
}

/// A value of git's configuration for the working folder. That includes what `git -c` has set for its drivers.
pub(crate) fn setting(key: &str) -> Option<String> {
    text(Path::new("."), ["config", "--get", key]).ok()
}
