//! The functions that leave a file as it is.

use std::rc::Rc;
use std::sync::Arc;

use bpmn_edit::diff::ensure_comparable;
use bpmn_edit::{EditError, ErrorCode};
use bpmn_ide::pictures;
use bpmn_ide::reports::{self, Diagnostic};
use bpmn_ide::views::{self, View};
use bpmn_lint::Severity;
use bpmn_model::Model;
use bpmn_render::Image;
use serde_json::json;

use crate::options::{Options, Project};
use crate::results::{self, Checked, Diff, DiffPicture};
use crate::source::Source;
use crate::{Reply, Result};

pub(crate) fn check(source: &Source, options: Options) -> Result {
    let Project { settings, format, validators, notes } = options.into_project()?;
    let mut analysis = source.analyse_leniently(format, Arc::clone(&settings));
    let remarks = if analysis.takes_validators() { validators.remarks(&settings, analysis.text()) } else { Vec::new() };
    validators.ensure_all_heard()?;
    if !remarks.is_empty() {
        analysis = Rc::new(analysis.with_remarks(remarks.into()));
    }
    let findings = analysis.findings();
    let count = |severity| findings.iter().filter(|finding| finding.severity == severity).count();
    let diagnostics: Vec<_> = findings.iter().map(|finding| Diagnostic::new(finding, analysis.lines())).collect();
    Ok(Reply::from(json!(Checked {
        diagnostics,
        profile: analysis.semantics().profile().name(),
        errors: count(Severity::Error),
        warnings: count(Severity::Warning),
        notes,
    })))
}

pub(crate) fn metrics(source: &Source) -> Result {
    let metrics = reports::measure(&*source.model()?);
    let metrics = metrics.ok_or_else(|| EditError::new(ErrorCode::Syntax, "This is not a BPMN 2.0 file"))?;
    Ok(reports::metrics_json(&metrics).into())
}

pub(crate) fn render(source: &Source, mut options: Options) -> Result {
    let run = options.optional("run")?;
    let drawn = pictures::draw(&*source.analyse(pictures::settings_with_all_runs())?, options.rest()?, run)?;
    Ok(drawn.to_json("svg", |image, _| svg(image).into()).into())
}

pub(crate) fn show(source: &Source, mut options: Options) -> Result {
    let Project { settings, format, .. } = options.project()?;
    let analysis = source.analyse_as(format, settings)?;
    Ok(with_text(&views::show_json(&analysis, options.rest()?)?))
}

pub(crate) fn find(source: &Source, mut options: Options) -> Result {
    let (text, kind): (String, Option<String>) = (options.or_default("text")?, options.optional("kind")?);
    options.finish()?;
    Ok(with_text(&views::find(&*source.model()?, &text, kind.as_deref())?))
}

pub(crate) fn diff(old: &Source, new: &Source) -> Result {
    let [old, new] = comparable(old, new)?;
    let diff = bpmn_edit::diff::diff(&old, &new);
    Ok(json!(Diff { text: diff.to_string(), diff }).into())
}

pub(crate) fn render_diff(old: &Source, new: &Source, options: Options) -> Result {
    let [old, new] = comparable(old, new)?;
    let (image, notes) = pictures::comparison(&old, &new, &bpmn_edit::diff::diff(&old, &new), &options.rest()?)?;
    let image = results::Image { svg: svg(&image), width: image.width, height: image.height };
    Ok(json!(DiffPicture { image, notes }).into())
}

fn comparable(old: &Source, new: &Source) -> Result<[Arc<Model>; 2]> {
    let (old, new) = (old.model()?, new.model()?);
    ensure_comparable("The old version", &old)?;
    ensure_comparable("The new version", &new)?;
    Ok([old, new])
}

fn with_text(view: &View) -> Reply {
    let mut result = json!(view);
    result["text"] = json!(view.to_string());
    result.into()
}

fn svg(image: &Image) -> String {
    String::from_utf8_lossy(&image.bytes).into_owned()
}
