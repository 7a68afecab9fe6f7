//! Pictures that need more than a diagram: the run behind a finding, and the difference between two versions.

use std::sync::Arc;

use bpmn_edit::diff::{Change, ChangeKind, Diff};
use bpmn_lint::{Finding, Settings, Severity};
use bpmn_model::Model;
use bpmn_render::{Changes, ErrorCode, Image, Options, Picture, RenderError, Run, Version};
use itertools::Itertools;
use schemars::JsonSchema;
use serde::{Deserialize, Serialize};
use serde_json::{Value, json};

use crate::Analysis;

/// Whose run a picture shows.
#[derive(Debug, Clone, Deserialize)]
#[serde(untagged, expecting = "`run` takes true, or the id of the element that a finding is on")]
pub enum WantedRun {
    First(bool),
    On(String),
}

#[non_exhaustive]
pub struct Drawn {
    pub picture: Picture,
    pub story: Option<Story>,
}

/// A `flow/` finding in words, to go with the picture of its run.
#[derive(Debug, Clone, Serialize, JsonSchema)]
#[non_exhaustive]
pub struct Story {
    pub code: String,
    pub element: Option<String>,
    pub message: String,
    pub steps: Vec<String>,
}

/// A picture of the file, with the run that is wanted.
pub fn draw(analysis: &Analysis, mut options: Options, wanted: Option<WantedRun>) -> Result<Drawn, RenderError> {
    let found = match wanted {
        None | Some(WantedRun::First(false)) => None,
        Some(WantedRun::First(true)) => Some(run(analysis, None)?),
        Some(WantedRun::On(element)) => Some(run(analysis, Some(&element))?),
    };
    let story;
    (options.run, story) = found.unzip();
    Ok(Drawn { picture: bpmn_render::render(analysis.model(), &options)?, story })
}

impl Drawn {
    /// The report, where `key` has what `value` gives for each image. A tile comes with its number.
    pub fn to_json(&self, key: &str, value: impl Fn(&Image, Option<usize>) -> Value) -> Value {
        let mut report = json!(self.picture);
        if let Some(story) = &self.story {
            report["run"] = json!(story);
        }
        report[key] = value(&self.picture.image, None);
        for (index, tile) in self.picture.tiles.iter().enumerate() {
            report["tiles"][index][key] = value(&tile.image, Some(tile.n));
        }
        report
    }
}

/// For a picture outside any project: a run that is asked for is shown, even if its rule is off by default.
pub fn settings_with_all_runs() -> Arc<Settings> {
    let mut settings = Settings::default();
    settings.severities.insert("flow/message-deadlock".to_owned(), Some(Severity::Warning));
    Arc::new(settings)
}

/// The run of the first `flow/` finding that has one, on `element` if that is given.
pub(crate) fn run(analysis: &Analysis, element: Option<&str>) -> Result<(Run, Story), RenderError> {
    let runs =
        analysis.findings().iter().filter_map(|finding| Some((finding, finding.run.as_ref()?, finding.subject?)));
    let is_wanted = |finding: &Finding| element.is_none_or(|id| finding.element.as_deref() == Some(id));
    let Some((finding, run, fault)) = runs.clone().find(|(finding, ..)| is_wanted(finding)) else {
        let place = element.map(|id| format!(" on `{id}`")).unwrap_or_default();
        let error = ErrorCode::NotFound.because(format!("No `flow/` finding{place} has a run to show"));
        let others = runs.filter_map(|(finding, ..)| Some(format!("`{}`", finding.element.as_ref()?))).join(", ");
        return Err(if others.is_empty() { error } else { error.with_hint(format!("There are runs for {others}.")) });
    };
    let story = Story {
        code: finding.code.to_string(),
        element: finding.element.clone(),
        message: finding.message.clone(),
        steps: finding.related.iter().map(|step| step.message.clone()).collect(),
    };
    Ok((Run { fault, path: run.path.clone(), tokens: run.tokens.clone(), awaited: run.awaited.clone() }, story))
}

/// Both versions with halos on what `diff` lists, and notes on the picture.
pub fn comparison(
    old: &Model,
    new: &Model,
    diff: &Diff,
    options: &Options,
) -> Result<(Image, Vec<String>), RenderError> {
    let ids = |kinds: &[ChangeKind], id: fn(&Change) -> Option<&String>| {
        diff.changes.iter().filter(|change| kinds.contains(&change.change)).filter_map(id).cloned().collect()
    };
    let changed = [ChangeKind::Changed, ChangeKind::Reconnected];
    let before = Changes {
        removed: ids(&[ChangeKind::Removed], |change| change.id.as_ref()),
        changed: ids(&changed, |change| change.old_id.as_ref().or(change.id.as_ref())),
        ..Changes::default()
    };
    let after = Changes {
        created: ids(&[ChangeKind::Added], |change| change.id.as_ref()),
        changed: ids(&changed, |change| change.id.as_ref()),
        moved: diff.layout.iter().map(|change| change.id.clone()).collect(),
        ..Changes::default()
    };
    bpmn_render::compare(&[Version { model: old, changes: before }, Version { model: new, changes: after }], options)
}
