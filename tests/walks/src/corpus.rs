//! The models that walks and benchmarks start from.

use std::path::{Path, PathBuf};
use std::{env, fs};

use anyhow::{Context, Result, ensure};
use bpmn_model::Model;
use bpmn_syntax::decode;

use crate::reading::Reading;

/// Further folders or files, separated as in `PATH`.
pub const VARIABLE: &str = "BPMN_CORPUS";

pub struct Sample {
    /// Its path below the folder that was searched, with that folder's name.
    pub name: String,
    pub text: String,
}

pub fn repository() -> &'static Path {
    Path::new(env!("CARGO_MANIFEST_DIR")).ancestors().nth(2).expect("the crate is two levels down")
}

/// `paths`, or without any, the scenarios and what [`VARIABLE`] names.
pub fn load(paths: &[PathBuf]) -> Result<Vec<Sample>> {
    let mut roots = paths.to_vec();
    if roots.is_empty() {
        roots.push(repository().join("scenarios"));
        roots.extend(env::var_os(VARIABLE).iter().filter(|list| !list.is_empty()).flat_map(env::split_paths));
    }
    let mut samples = Vec::new();
    for root in &roots {
        let mut walk = ignore::WalkBuilder::new(root);
        // The example project changes with the manual, and a seed must go on picking the same model.
        walk.filter_entry(|entry| entry.path() != repository().join("scenarios/example"));
        for entry in walk.standard_filters(false).sort_by_file_name(Ord::cmp).build() {
            let path = entry?.into_path();
            let name = path.strip_prefix(root.parent().unwrap_or(root))?.to_string_lossy().replace('\\', "/");
            if path.is_file() && [".bpmn", ".bpmn2", ".bpmn20.xml"].iter().any(|suffix| name.ends_with(suffix)) {
                let bytes = fs::read(&path).with_context(|| format!("cannot read {}", path.display()))?;
                samples.extend(editable(&bytes).map(|text| Sample { name, text }));
            }
        }
    }
    ensure!(!samples.is_empty(), "there is no well-formed BPMN file in {roots:?}");
    Ok(samples)
}

/// The text, if both readers take it. No edit applies to any other.
fn editable(bytes: &[u8]) -> Option<String> {
    let decoded = decode(bytes);
    let model = Model::parse(&*decoded.text);
    let is_sound = decoded.error.is_none() && model.document().errors().is_empty() && model.definitions().is_some();
    (is_sound && Reading::of(&decoded.text).is_ok()).then(|| decoded.text.into_owned())
}
