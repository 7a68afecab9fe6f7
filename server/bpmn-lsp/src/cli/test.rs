//! `test`: runs the test cases in files and folders, or drafts some for a process.

mod reports;

use std::collections::BTreeMap;
use std::io::{self, BufWriter, Write};
use std::path::{Path, PathBuf};

use anyhow::{Context, Result, bail};
use bpmn_ide::runs::show_coverage;
use bpmn_render::Options;
use bpmn_run::cases::{self, Case, Fault};
use bpmn_run::{Coverage, Covered, Project, draft};
use bpmn_syntax::{ColumnUnit, LineIndex, TextRange};
use itertools::Itertools;
use rayon::prelude::*;

use self::reports::{Finished, Format, Found};
use super::Outcome;
use super::options::SettingsOptions;
use super::report::say;
use crate::file::{self, SourceFile};
use crate::paths::{absolute, from_here};
use crate::{project, runs};

#[derive(clap::Args)]
#[command(
    after_help = "A test file is any .json file with `testCases` at its top, in the format of Camunda Process Test.

Examples:
  bpmn-lsp test --draft order.bpmn -o order.test.json && bpmn-lsp test --coverage
  bpmn-lsp test --draft order.bpmn -o order.test.json && bpmn-lsp test --format junit > report.xml"
)]
pub(super) struct Arguments {
    /// Test files, and folders to search for them [default: .]
    paths: Vec<PathBuf>,
    /// Run only the cases whose name has this text
    #[arg(long, value_name = "TEXT")]
    filter: Option<String>,
    /// Run only the cases with exactly this name; repeat it for several
    #[arg(long, value_name = "NAME", allow_hyphen_values = true)]
    case: Vec<String>,
    /// Run nothing, but list the cases
    #[arg(long, conflicts_with_all = ["coverage", "render", "snapshots"])]
    list: bool,
    /// With `--format json`, add the run of each failed case as an editor's picture shows it
    #[arg(long)]
    snapshots: bool,
    /// How to print the results
    #[arg(long, value_enum, default_value_t = Format::Text)]
    format: Format,
    /// List the nodes and flows that no case reaches
    #[arg(long)]
    coverage: bool,
    /// Draw each process with what the cases reach, as an SVG file in this folder
    #[arg(long, value_name = "FOLDER")]
    render: Option<PathBuf>,
    /// Run nothing, but draft cases that cover the branches of this BPMN file
    #[arg(long, value_name = "FILE", conflicts_with_all = ["paths", "filter", "case", "list", "snapshots", "format", "coverage", "render"])]
    draft: Option<PathBuf>,
    /// The process to draft for [default: the file's main one]
    #[arg(long, value_name = "ID", requires = "draft")]
    process: Option<String>,
    /// The test file for the drafts. It gets cases for what its own do not reach [default: stdout]
    #[arg(short, long, value_name = "FILE", requires = "draft")]
    output: Option<PathBuf>,
    #[command(flatten)]
    settings: SettingsOptions,
}

struct TestFile {
    /// As the user would write it.
    path: PathBuf,
    root: PathBuf,
    lines: LineIndex,
    cases: Vec<Case>,
}

impl TestFile {
    fn line(&self, range: TextRange) -> u32 {
        self.lines.position(range.start(), ColumnUnit::Utf16).line
    }
}

pub(super) fn run(arguments: &Arguments) -> Result<Outcome> {
    if let Some(model) = &arguments.draft {
        return draft(model, arguments);
    }
    let files = find(&arguments.paths)?;
    let is_wanted = |(_, case): &(_, &Case)| {
        arguments.filter.as_ref().is_none_or(|text| case.name.contains(text))
            && (arguments.case.is_empty() || arguments.case.contains(&case.name))
    };
    let cases =
        files.iter().flat_map(|file| file.cases.iter().map(move |case| (file, case))).filter(is_wanted).collect_vec();
    if arguments.list {
        let found = |&(file, case): &(&TestFile, &Case)| Found {
            file: file.path.display().to_string(),
            name: case.name.clone(),
            line: file.line(case.range),
        };
        let mut out = BufWriter::new(io::stdout().lock());
        reports::list(&mut out, arguments.format, &cases.iter().map(found).collect_vec())?;
        return Ok(out.flush().map(|()| Outcome::Fine)?);
    }
    if let Some(name) = arguments.case.iter().find(|&name| cases.iter().all(|(_, case)| case.name != *name)) {
        bail!("there is no test case `{name}`");
    }
    let mut projects = BTreeMap::new();
    for file in &files {
        // A broken settings file must stop the command, not hide the models.
        arguments.settings.settings_for(&file.path)?;
        let read = || Project::of(runs::files_below(&file.root, |path| arguments.settings.settings_for(path).ok()));
        projects.entry(&file.root).or_insert_with(read);
    }
    if cases.is_empty() {
        bail!(
            "there is no test case{}",
            arguments
                .filter
                .as_ref()
                .map_or(": `--draft FILE` writes some".into(), |text| format!(" with `{text}` in its name"))
        );
    }
    let played: Vec<_> =
        cases.par_iter().map(|&(file, case)| play(&projects[&file.root], file, case, arguments)).collect();
    let mut coverage = Coverage::default();
    let (finished, coverages): (Vec<_>, Vec<_>) = played.into_iter().unzip();
    coverages.into_iter().for_each(|one| coverage.merge(one));
    let covered = coverage.processes().collect_vec();
    warn_of_refused_models(&covered, &arguments.settings);
    let mut out = BufWriter::new(io::stdout().lock());
    reports::print(&mut out, arguments.format, &finished, &covered, arguments.coverage)?;
    out.flush()?;
    if let Some(folder) = &arguments.render {
        draw_coverage(&covered, folder)?;
    }
    Ok(if finished.iter().all(|case| case.passed) { Outcome::Fine } else { Outcome::No })
}

fn warn_of_refused_models(covered: &[Covered<'_>], settings: &SettingsOptions) {
    let models = covered.iter().map(|covered| covered.process.file).unique_by(|file| &file.path).collect_vec();
    let check = |file: &&bpmn_run::ProcessFile| {
        let analysis = SourceFile::read(&file.path).ok()?.analyse(settings.settings_for(&file.path).ok()?);
        // The findings are worked out here, on all cores.
        analysis.findings();
        Some((from_here(&file.path), analysis))
    };
    for (path, analysis) in models.par_iter().filter_map(check).collect::<Vec<_>>() {
        runs::blocker(&path, &analysis).inspect(|warning| say("warning", warning));
    }
}

fn draw_coverage(covered: &[Covered<'_>], folder: &Path) -> Result<()> {
    std::fs::create_dir_all(folder).with_context(|| format!("cannot make {}", folder.display()))?;
    let mut names = Vec::new();
    for covered in covered {
        let mut options = Options::default();
        show_coverage(&mut options, covered);
        // An id is no safe name for a file, and two files may have one id.
        let stem = covered.process.id_or_empty().replace(|c: char| !c.is_alphanumeric() && c != '-', "_");
        let number = names.iter().filter(|&name| *name == stem).count() + 1;
        let name = if number == 1 { format!("{stem}.svg") } else { format!("{stem}.{number}.svg") };
        names.push(stem);
        super::run::draw(covered.process.file, &options, &folder.join(name))?;
    }
    Ok(())
}

fn find(paths: &[PathBuf]) -> Result<Vec<TestFile>> {
    let mut found = Vec::new();
    for path in paths.iter().map(PathBuf::as_path).chain(paths.is_empty().then_some(Path::new("."))) {
        if !path.is_dir() {
            if project::format_of(path) == Some(bpmn_model::Format::Bpmn) {
                bail!("{} is a model: name a test file or a folder, or write cases with `--draft`", path.display());
            }
            let file = read(path, runs::root_for(path))?;
            found.push(file.with_context(|| format!("{} has no `testCases` at its top", path.display()))?);
            continue;
        }
        let has_cases = |path: &PathBuf| project::format_of(path) == Some(bpmn_model::Format::Tests);
        let files =
            project::files_below(path).map(ignore::DirEntry::into_path).filter(has_cases).sorted().collect_vec();
        // A module's tests may use the models of another, as far as the named folder reaches.
        let outer = runs::root_for(&path.join("any"));
        let read = |file: &PathBuf| read(file.strip_prefix("./").unwrap_or(file), outer.clone()).transpose();
        found.extend(files.par_iter().filter_map(read).collect::<Result<Vec<_>>>()?);
    }
    Ok(found.into_iter().unique_by(|file| absolute(&file.path)).collect())
}

/// None if it is no test file. One that is broken counts as a case that fails.
fn read(path: &Path, root: PathBuf) -> Result<Option<TestFile>> {
    let file = SourceFile::read(path)?;
    let Some(cases) = cases::read(&file.text) else { return Ok(None) };
    file.ensure_decoded()?;
    let cases = cases.unwrap_or_else(|fault: Fault| {
        let mut broken = Case::new(path.file_name().unwrap_or_default().to_string_lossy(), Vec::new());
        (broken.range, broken.fault) = (fault.range, Some(fault));
        vec![broken]
    });
    Ok(Some(TestFile { path: path.into(), root, lines: LineIndex::new(&file.text), cases }))
}

fn play<'p>(project: &'p Project, file: &TestFile, case: &Case, arguments: &Arguments) -> (Finished, Coverage<'p>) {
    let (verdict, mut coverage) = (cases::play(project, absolute(&file.path).into(), case), Coverage::default());
    coverage.add(&verdict.run);
    let entered = runs::files_entered(&verdict.run).filter(|_| arguments.snapshots && verdict.failure.is_some());
    let finished = Finished {
        file: file.path.display().to_string(),
        name: case.name.clone(),
        passed: verdict.failure.is_none(),
        runs: entered.map(|entered| runs::shown(Some(&verdict.run), entered)).collect(),
        line: file.line(verdict.failure.as_ref().map_or(case.range, |failure| failure.range)),
        notes: verdict.notes(),
        message: verdict.failure.map(|failure| failure.message),
    };
    (finished, coverage)
}

fn draft(model: &Path, arguments: &Arguments) -> Result<Outcome> {
    let project = super::run::open(model, &arguments.settings)?;
    let process = runs::process_in(&project, arguments.process.as_deref())?;
    let output = arguments.output.as_deref().unwrap_or(Path::new("-"));
    let known = if !file::is_stdio(output) && output.exists() { read(output, PathBuf::new())? } else { None };
    let known = known.map(|file| file.cases).unwrap_or_default();
    let drafts = draft::draft_beyond(&project, process, &known).map_err(anyhow::Error::msg)?;
    runs::save_cases(output, &drafts.cases)?;
    if !file::is_stdio(output) {
        writeln!(io::stdout(), "{}", runs::added(&drafts, &super::printable(&output.display().to_string())))?;
    }
    runs::left_after(&drafts).for_each(|note| say("note", &note));
    Ok(Outcome::Fine)
}
