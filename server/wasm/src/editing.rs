//! The functions that make or change a file.

use bpmn_edit::op::read_ops;
use bpmn_edit::{Draft, EditError, ErrorCode, NewFile, diagram};
use bpmn_ide::Safety;
use bpmn_ide::batch::{self, BatchOptions};
use bpmn_ide::reports::{self, Range};
use bpmn_lint::Finding;
use bpmn_model::{Kind, Model};
use bpmn_semantics::Engine;
use serde::Deserialize;
use serde_json::json;

use crate::options::{Options, Project};
use crate::results::{Applied, BpmnFile, Created, Fixed, LaidOut, NOT_IN_REPORT};
use crate::source::Source;
use crate::{Reply, Result};

#[derive(Deserialize)]
#[serde(try_from = "String")]
struct Target(&'static Engine);

impl TryFrom<String> for Target {
    type Error = String;

    fn try_from(name: String) -> std::result::Result<Self, String> {
        let known = || Engine::with_variants().map(|engine| engine.long_name).collect::<Vec<_>>().join("`, `");
        Engine::named(&name).map(Self).ok_or_else(|| format!("`{name}` is no engine: use one of `{}`", known()))
    }
}

/// As much of a diagnostic as finds it again.
#[derive(Deserialize)]
struct Diagnostic {
    code: String,
    message: String,
    range: Range,
}

pub(crate) fn create(mut options: Options) -> Result {
    let target = options.optional("target")?.map(|Target(engine)| engine);
    let new = NewFile {
        name: options.optional("name")?,
        id: options.optional("id")?,
        is_executable: options.optional("executable")?.unwrap_or(target.is_some()),
        naming: batch::edit_options(&options.into_project()?.settings).naming,
        ..NewFile::default()
    };
    let model = Model::parse(new.text_for(target)?);
    let process = model.all(Kind::Process).find_map(|process| process.id());
    Ok(Reply {
        result: json!(Created {
            file: BpmnFile { text: model.text().to_owned() },
            process: process.unwrap_or_default()
        }),
        bytes: Some(model.text().into()),
    })
}

pub(crate) fn apply(source: &Source, mut options: Options) -> Result {
    let ops = read_ops(&options.or_default("ops")?)?;
    let batch_options = BatchOptions {
        layout: options.or_default("layout")?,
        force: options.or_default("force")?,
        strict: options.or_default("strict")?,
        keep_flow_ids: None,
    };
    let Project { settings, validators, .. } = options.into_project()?;
    let analysis = source.analyse(settings)?;
    let applied = batch::run(&analysis, &ops, batch_options, &|text| validators.remarks(analysis.settings(), text));
    validators.ensure_all_heard()?;
    let applied = applied?;
    let mut reply = source.edited_as(&applied.draft.edits(), |edited| Applied { edited, report: &applied.report });
    if let Some(report) = reply.result["report"].as_object_mut() {
        report.retain(|key, _| !NOT_IN_REPORT.contains(&key.as_str()));
    }
    Ok(reply)
}

pub(crate) fn layout(source: &Source) -> Result {
    let mut draft = Draft::new(source.model()?);
    diagram::redraw(&mut draft)?;
    let metrics = reports::measure(draft.model())
        .ok_or_else(|| EditError::new(ErrorCode::Syntax, "This is not a BPMN 2.0 file"))?;
    Ok(source.edited_as(&draft.edits(), |edited| LaidOut { edited, metrics: (&metrics).into() }))
}

pub(crate) fn fix(source: &Source, mut options: Options) -> Result {
    let Diagnostic { code, message, range } = options.required("diagnostic")?;
    let title: Option<String> = options.optional("title")?;
    let Project { settings, format, .. } = options.into_project()?;
    let analysis = source.analyse_as(format, settings)?;
    let is_it =
        |it: &&Finding| it.code == code && it.message == message && Range::new(it.range, analysis.lines()) == range;
    let mut fixes = analysis.findings().iter().filter(is_it).flat_map(|finding| &finding.fixes);
    let Some(fix) = fixes.find(|fix| title.as_ref().is_none_or(|title| fix.title == *title)) else {
        let error = EditError::new(ErrorCode::NotFound, format!("The text has no such fix for `{code}` at that place"));
        return Err(error
            .with_hint("Give the text and the settings that were checked, and a title from `fixes`")
            .into());
    };
    Ok(source.edited(&analysis.fix_edits(fix)?))
}

pub(crate) fn fix_all(source: &Source, mut options: Options) -> Result {
    let safety = if options.or_default("unsafe")? { Safety::UnsafeToo } else { Safety::SafeOnly };
    let Project { settings, format, .. } = options.into_project()?;
    let fixed = bpmn_ide::fix_all(&*source.analyse_as(format, settings)?, safety);
    Ok(source.edited_as(&fixed.edits, |edited| Fixed { edited, fixes: &fixed.applied }))
}
