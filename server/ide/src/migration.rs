//! Migrates one file from Camunda 7 to 8, and gathers all that is then left to a person.

pub mod comparison;

#[cfg(test)]
mod tests;

use std::sync::Arc;

use bpmn_edit::{Draft, EditError, ErrorCode, apply_fix};
use bpmn_lint::{Finding, Settings, Severity};
pub use bpmn_migrate::{Change, NewFile, Task, Topic};
use bpmn_migrate::{Migrator, Options, Plan, dmn, form, marker, unit_of};
use bpmn_model::{Element, Format, Kind, Model};
use bpmn_semantics::{CAMUNDA_7, CAMUNDA_8, Choice, Engine};
use bpmn_syntax::{ColumnUnit, TextEdit};
use itertools::Itertools;
use rustc_hash::FxHashMap;

use self::comparison::Difference;
use crate::Analysis;

#[derive(Debug, Clone, Copy, Default)]
#[non_exhaustive]
pub struct Request<'a> {
    /// FEEL, without a `=`, for every message that an instance waits for.
    pub correlation_key: Option<&'a str>,
    /// Whether the caller stores [`Migration::files`]. If not, a generated form is a task.
    pub adds_files: bool,
    /// Whether a file that names no engine is taken for one of Camunda 7.
    pub takes_unmarked: bool,
}

#[non_exhaustive]
pub struct Migration {
    /// The file afterwards, as Camunda 8 reads it.
    pub analysis: Analysis,
    pub changes: Vec<Change>,
    /// Also those that an earlier migration has left. They are in the order of the text.
    pub tasks: Vec<Task>,
    /// To be stored beside it.
    pub files: Vec<NewFile>,
    /// Whether it was for Camunda 7 as a whole.
    was_old: bool,
    draft: Draft,
}

/// None for a file of neither engine. One that is for Camunda 8 already only loses what it still has of Camunda 7.
pub fn migrate(old: &Analysis, request: Request<'_>) -> Result<Option<Migration>, EditError> {
    let (model, options) = (old.model(), options(old, request));
    refuse_unreadable(old)?;
    let Some(is_old) = is_for_camunda_7(old, request).or((!model.format().is_xml()).then_some(false)) else {
        return Ok(None);
    };
    let mut plan = match (model.format(), is_old) {
        (Format::Dmn, true) => dmn::convert(model, options.version),
        (Format::Dmn, false) => Plan::default(),
        (Format::Form, _) => form::convert(model, options.version),
        (_, true) => Migrator::new(model, options).file(),
        (_, false) => Migrator::new(model, options).rest_of_file(),
    };
    let mut draft = old.draft().for_engine(Some(&CAMUNDA_8));
    apply_fix(&mut draft, &plan.ops)?;
    let checked = old.with_settings(Arc::new(settings_of_engine(old))).among(None);
    let mut analysis = checked.with_model(Arc::clone(draft.model()));
    if is_old && mend_safely(&mut draft, &analysis, &mut plan.changes) {
        analysis = checked.with_model(Arc::clone(draft.model()));
    }
    let tasks = open_tasks(&analysis, plan.tasks);
    Ok(Some(Migration { analysis, changes: plan.changes, tasks, files: plan.files, was_old: is_old, draft }))
}

/// The edits that convert one element of a model, and leave the rest as it is.
pub(crate) fn convert_element(old: &Analysis, element: Element<'_>) -> Result<Vec<TextEdit>, EditError> {
    let plan = Migrator::new(old.model(), options(old, Request::default())).element(element);
    bpmn_edit::text_edits(old.model(), &plan.ops)
}

impl Migration {
    /// From the old text to the new.
    pub fn edits(&self) -> Vec<TextEdit> {
        self.draft.edits()
    }

    pub fn has_changed(&self) -> bool {
        self.draft.text() != self.draft.original().text()
    }

    /// Adds what a comparison has found: for each element the first difference, as a task if there is one to make.
    pub fn add_differences<'d>(&mut self, all: impl Iterator<Item = &'d Difference>) -> Result<(), EditError> {
        let firsts = all.sorted_by_key(|it| it.needs_odd_values).unique_by(|it| &it.element);
        let (odd, proper): (Vec<_>, Vec<_>) = firsts.partition(|it| it.needs_odd_values);
        self.changes.extend(odd.into_iter().map(|it| {
            Change::new(
                it.element.as_deref(),
                format!("A value that is missing or of another type makes a difference. {}", it.message),
            )
        }));
        let tasks =
            proper.into_iter().map(|it| Task::new(it.element.as_deref(), Topic::Difference, &it.message)).collect_vec();
        let model = Arc::clone(self.draft.model());
        let (elements, first_process) = (by_id(&model), model.all(Kind::Process).next());
        let host = |task: &Task| task.element.as_deref().map_or(first_process, |id| elements.get(id).copied());
        let by_host = tasks.iter().filter_map(|task| Some((host(task)?, task.clone()))).into_group_map();
        let ops = by_host
            .into_iter()
            .sorted_by_key(|(host, _)| *host)
            .flat_map(|(host, tasks)| marker::additions(host, &tasks));
        apply_fix(&mut self.draft, &ops.collect_vec())?;
        self.analysis = self.analysis.with_model(Arc::clone(self.draft.model()));
        self.tasks.extend(tasks);
        sort_by_place(&mut self.tasks, &model);
        Ok(())
    }

    /// The line, from 1, of each element with an id.
    pub fn lines(&self) -> FxHashMap<&str, u32> {
        let line =
            |element: Element<'_>| self.analysis.lines().position(element.range().start(), ColumnUnit::Utf8).line;
        by_id(self.analysis.model()).into_iter().map(|(id, element)| (id, line(element) + 1)).collect()
    }
}

/// Unlike [`Model::by_id`], it serves DMN too.
fn by_id(model: &Model) -> FxHashMap<&str, Element<'_>> {
    let mut all = FxHashMap::default();
    for (id, element) in model.elements().filter_map(|element| Some((element.id()?, element))) {
        all.entry(id).or_insert(model.by_id(id).unwrap_or(element));
    }
    all
}

fn options<'a>(old: &'a Analysis, request: Request<'a>) -> Options<'a> {
    let mut options = Options::for_version(old.settings().engine_version);
    (options.correlation_key, options.adds_files) = (request.correlation_key, request.adds_files);
    if let Some(surroundings) = old.surroundings() {
        options.neighbours = surroundings;
    }
    options
}

/// What the file itself says goes first, since a project that is being migrated has files of both kinds.
pub(crate) fn is_for_camunda_7(old: &Analysis, request: Request<'_>) -> Option<bool> {
    let (own, set) = (Engine::of(old.model()), old.settings().profile_of(old.model()).engine);
    match [own, set].into_iter().flatten().find(|&engine| *engine == CAMUNDA_7 || *engine == CAMUNDA_8) {
        Some(engine) => Some(*engine == CAMUNDA_7),
        None => (own.or(set).is_none() && request.takes_unmarked).then_some(true),
    }
}

fn refuse_unreadable(old: &Analysis) -> Result<(), EditError> {
    let fault = match old.format() {
        Format::Bpmn => return bpmn_edit::apply(&mut old.draft(), &[], &Default::default()).map(drop),
        Format::Dmn => old.semantics().decisions().fault().map(str::to_owned),
        _ => old.model().json().error.as_ref().map(|error| format!("The form is not JSON: {}", error.message)),
    };
    let refusal = |message| EditError::new(ErrorCode::Syntax, message).with_hint("`bpmn-lsp check` shows where");
    fault.map(refusal).map_or(Ok(()), Err)
}

/// Only the rules that tell whether Camunda 8 takes the file, and all of those.
fn settings_of_engine(old: &Analysis) -> Settings {
    let mut settings = Settings::default();
    settings.choose(Choice::Engine(&CAMUNDA_8));
    settings.engine_version = old.settings().engine_version;
    settings.severities.extend(["layout", "lint", "flow", "data", "workspace"].map(|family| (family.to_owned(), None)));
    settings
}

/// Applies the safe fixes of what Camunda 8 refuses, such as a missing id, and tells whether there were any.
fn mend_safely(draft: &mut Draft, analysis: &Analysis, changes: &mut Vec<Change>) -> bool {
    let blockers =
        analysis.findings().iter().filter(|finding| finding.blocks_deploy && finding.code.starts_with("c8/"));
    let fixes = blockers.filter_map(|finding| Some((finding, finding.fixes.first().filter(|fix| fix.is_safe)?)));
    let fixes = fixes.unique_by(|(finding, _)| finding.subject).collect_vec();
    let ops = fixes.iter().flat_map(|(_, fix)| fix.ops.iter().cloned()).collect_vec();
    let is_mended = !ops.is_empty() && apply_fix(draft, &ops).is_ok();
    for (finding, fix) in fixes.into_iter().filter(|_| is_mended) {
        changes
            .push(Change::new(finding.element.as_deref(), format!("{}. Mended by \"{}\"", finding.message, fix.title)));
    }
    is_mended
}

/// The new tasks, the markers of earlier ones, and what Camunda 8's rules find beyond those.
fn open_tasks(new: &Analysis, mut tasks: Vec<Task>) -> Vec<Task> {
    let model = new.model();
    let marked =
        marker::all(model).map(|(_, task)| task).chain(marker::comments(model.document()).map(|(_, task)| task));
    let known = tasks.iter().cloned().into_group_map_by(|task| task.element.clone());
    let of = |element: &Option<String>| known.get(element).map_or(&[][..], Vec::as_slice);
    // A comment cannot hold every message exactly.
    let is_known = |task: &Task| match model.format() {
        Format::Dmn => !of(&task.element).is_empty(),
        _ => of(&task.element).contains(task),
    };
    tasks.extend(marked.filter(|task| !is_known(task)));
    let known = tasks.iter().cloned().into_group_map_by(|task| task.element.clone());
    for finding in new.findings().iter().filter(|finding| needs_a_person(finding)) {
        let unit = finding.subject.map(|key| unit_of(model.element(key))).and_then(Element::id).map(str::to_owned);
        let explains = |task: &Task| task.explains_finding || LACKS.contains(&&*finding.code);
        if unit.is_none() || !known.get(&unit).is_some_and(|tasks| tasks.iter().any(explains)) {
            tasks.push(Task::new(finding.element.as_deref(), topic_of(finding), &finding.message));
        }
    }
    sort_by_place(&mut tasks, model);
    tasks
}

fn sort_by_place(tasks: &mut [Task], model: &Model) {
    let elements = by_id(model);
    tasks.sort_by_cached_key(|task| task.element.as_deref().and_then(|id| elements.get(id).copied()));
}

/// The findings that follow where a step had nothing to write, and so has made a task.
const LACKS: [&str; 5] =
    ["c8/attribute-missing", "c8/called-element", "c8/multi-instance", "dmn/syntax", "dmn/language"];

fn needs_a_person(finding: &Finding) -> bool {
    // What Camunda 8 ignores of standard BPMN, Camunda 7 ignored too.
    let is_told_elsewhere = matches!(&*finding.code, "c8/migration-task" | "c8/ignored" | "c8/variable-name");
    finding.blocks_deploy
        || (finding.code.starts_with("c8/") && finding.severity <= Severity::Warning && !is_told_elsewhere)
}

fn topic_of(finding: &Finding) -> Topic {
    match &*finding.code {
        "c8/placeholder-key" | "c8/subscription" => Topic::Correlation,
        "c8/feel-required" | "c8/feel-syntax" => Topic::Expression,
        code if code.starts_with("dmn/") => Topic::Decision,
        _ => Topic::Model,
    }
}
