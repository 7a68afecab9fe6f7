//! The baseline: findings that a project has accepted, so that only new ones are reported.
//!
//! It counts findings by file, code and element, so moved lines and reworded messages do not matter.

use std::collections::BTreeMap;
use std::path::{Path, PathBuf};
use std::sync::Arc;
use std::time::SystemTime;

use anyhow::{Context, Result, ensure};
use bpmn_lint::{AcceptedFindings, Finding};
use dashmap::DashMap;
use serde::{Deserialize, Serialize};

use crate::file::{self, SourceFile};
use crate::paths::{absolute, folder_of, relative};

const FORMAT_VERSION: u32 = 1;

#[derive(Serialize, Deserialize)]
struct Baseline {
    version: u32,
    /// By the path from the baseline's folder.
    files: BTreeMap<String, AcceptedFindings>,
}

/// Reads a baseline again only when its time or size has changed, since every checked file asks.
#[derive(Default)]
pub(crate) struct Baselines(DashMap<PathBuf, ((SystemTime, u64), Arc<Baseline>)>);

impl Baselines {
    /// What the baseline at `path` accepts of `file`.
    pub(crate) fn accepted(&self, path: &Path, file: &Path) -> Result<AcceptedFindings> {
        let stamp = path.metadata().and_then(|metadata| Ok((metadata.modified()?, metadata.len())))?;
        let known = self.0.get(path).filter(|known| known.0 == stamp).map(|known| Arc::clone(&known.1));
        let baseline = known.map_or_else(|| read(path).map(Arc::new), Ok)?;
        self.0.insert(path.to_owned(), (stamp, Arc::clone(&baseline)));
        Ok(baseline.files.get(&key(path, file)).cloned().unwrap_or_default())
    }
}

/// The findings that are not accepted. Where an element has more of one code than before, there is no telling which is
/// the new one, so all of them are.
pub(crate) fn new_findings<'f>(findings: &'f [Finding], accepted: &AcceptedFindings) -> Vec<&'f Finding> {
    if accepted.is_empty() {
        return findings.iter().collect();
    }
    let found = count(findings);
    findings.iter().filter(|finding| count_of(&found, finding) > count_of(accepted, finding)).collect()
}

/// How many accepted findings are gone.
pub(crate) fn mended(findings: &[Finding], accepted: &AcceptedFindings) -> usize {
    let found = if accepted.is_empty() { AcceptedFindings::new() } else { count(findings) };
    let entries = accepted.iter().flat_map(|(code, elements)| elements.iter().map(move |entry| (code, entry)));
    entries.map(|(code, (element, before))| before.saturating_sub(count_at(&found, code, element))).sum()
}

pub(crate) fn count(findings: &[Finding]) -> AcceptedFindings {
    let mut counts = AcceptedFindings::new();
    for finding in findings {
        let elements = counts.entry(finding.code.to_string()).or_default();
        *elements.entry(finding.element.clone().unwrap_or_default()).or_default() += 1;
    }
    counts
}

/// Stores the findings of the files that were checked. What the baseline has of others stays, while they exist.
pub(crate) fn write(path: &Path, checked: Vec<(PathBuf, AcceptedFindings)>) -> Result<()> {
    let not_replaced = || format!("{} is no baseline, so it is not replaced; delete it first", path.display());
    let is_new = !path.metadata().is_ok_and(|metadata| metadata.is_file() && metadata.len() > 0);
    let mut files = if is_new { BTreeMap::new() } else { read(path).with_context(not_replaced)?.files };
    files.retain(|file, _| folder_of(&absolute(path)).join(file).exists());
    files.extend(checked.into_iter().map(|(file, findings)| (key(path, &file), findings)));
    files.retain(|_, findings| !findings.is_empty());
    let text = serde_json::to_string_pretty(&Baseline { version: FORMAT_VERSION, files })?;
    file::write(path, format!("{text}\n").as_bytes())
}

fn read(path: &Path) -> Result<Baseline> {
    let baseline: Baseline = serde_json::from_str(&SourceFile::read_strictly(path)?.text)?;
    ensure!(baseline.version == FORMAT_VERSION, "it is from a later release");
    Ok(baseline)
}

fn key(baseline: &Path, file: &Path) -> String {
    relative(folder_of(&absolute(baseline)), file)
}

fn count_of(counts: &AcceptedFindings, finding: &Finding) -> usize {
    count_at(counts, &finding.code, finding.element.as_deref().unwrap_or_default())
}

fn count_at(counts: &AcceptedFindings, code: &str, element: &str) -> usize {
    counts.get(code).and_then(|elements| elements.get(element)).copied().unwrap_or_default()
}
