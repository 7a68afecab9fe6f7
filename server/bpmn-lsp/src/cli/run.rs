//! `run`: plays a process, or evaluates a decision.

use std::io::{self, BufWriter, Write};
use std::path::{Path, PathBuf};
use std::sync::Arc;

use anyhow::{Context, Result, anyhow, bail};
use bpmn_ide::runs::show_run;
use bpmn_render::Options;
use bpmn_run::cases::{self, Case, Instruction, Recording};
use bpmn_run::unattended::{self, Plan};
use bpmn_run::{Awaited, DecisionFile, ProcessFile, Project, Run, Variables, story};
use itertools::Itertools;
use serde::Serialize;

use super::options::SettingsOptions;
use super::report::{EventStream, say};
use super::{Format, Outcome, printable};
use crate::file::{self, SourceFile};
use crate::runs;

#[derive(clap::Args)]
#[command(
    after_help = r#"Each job and user task is completed at once, with its example data or with nothing. A KEY is the
id of a node, or a job type.

Examples:
  bpmn-lsp run order.bpmn --vars '{"total": 120}' --result 'charge-card={"paid": true}'
  bpmn-lsp run order.bpmn --render run.png --save order.test.json"#
)]
pub(super) struct Arguments {
    /// A BPMN or DMN file, or - for stdin
    file: PathBuf,
    /// The process to play [default: the file's main one]
    #[arg(long, value_name = "ID")]
    process: Option<String>,
    /// The decision to evaluate [default: the one that no other requires]
    #[arg(long, value_name = "ID", conflicts_with = "process")]
    decision: Option<String>,
    /// The variables to start with, as a JSON object
    #[arg(long, value_name = "JSON", default_value = "{}", hide_default_value = true)]
    vars: Variables,
    /// What a job or user task gives; repeat it for later rounds. With a process id, it mocks the called process
    #[arg(long, value_name = "KEY=JSON", value_parser = keyed_variables)]
    result: Vec<(String, Variables)>,
    /// Make a job throw a BPMN error, once
    #[arg(long, value_name = "KEY=CODE", value_parser = keyed_code)]
    error: Vec<(String, String)>,
    /// Send a message or signal when it is waited for
    #[arg(long, value_name = "NAME[=JSON]", value_parser = keyed_variables)]
    send: Vec<(String, Variables)>,
    /// Take this flow where the conditions cannot be evaluated, or start this activity of an ad-hoc sub-process
    #[arg(long, value_name = "IDS", value_delimiter = ',')]
    take: Vec<String>,
    /// Leave a job or user task open
    #[arg(long, value_name = "KEY")]
    hold: Vec<String>,
    /// Move the clock to the next timer whenever nothing else can happen
    #[arg(long)]
    advance: bool,
    /// The time at which the clock starts [default: 2025-01-01T00:00:00Z]
    #[arg(long, value_name = "TIME")]
    now: Option<String>,
    /// Draw the run into an .svg or .png file
    #[arg(long, value_name = "FILE")]
    render: Option<PathBuf>,
    /// Add the run to a file of test cases
    #[arg(long, value_name = "FILE")]
    save: Option<PathBuf>,
    /// The name of the saved case [default: where it ends]
    #[arg(long, requires = "save")]
    name: Option<String>,
    /// How to print the run
    #[arg(long, value_enum, default_value_t = Format::Text)]
    format: Format,
    #[command(flatten)]
    settings: SettingsOptions,
}

fn keyed_variables(text: &str) -> Result<(String, Variables)> {
    let (key, json) = text.split_once('=').unwrap_or((text, "{}"));
    Ok((key.into(), json.parse()?))
}

fn keyed_code(text: &str) -> Result<(String, String)> {
    let (key, code) = text.split_once('=').context("write the job, a `=` and the error code")?;
    Ok((key.into(), code.into()))
}

pub(super) fn run(arguments: &Arguments) -> Result<Outcome> {
    let picture_format = arguments.render.as_deref().map(super::render::format_of).transpose()?;
    let project = open(&arguments.file, &arguments.settings)?;
    let (run, case) = match project.at_hand().decisions.first() {
        Some(file) => evaluate(&project, file, arguments)?,
        None => play(&project, arguments)?,
    };
    let mut out = BufWriter::new(io::stdout().lock());
    if arguments.format == Format::Json {
        print_events(&mut out, &run)?
    } else {
        print_story(&mut out, &run)?
    }
    out.flush()?;
    if let (Some(path), Some(format), Some(file)) =
        (&arguments.render, picture_format, project.at_hand().processes.first())
    {
        let mut options = Options { format, ..Options::default() };
        show_run(&mut options, &run, file);
        draw(file, &options, path)?;
    }
    if let Some((path, case)) = arguments.save.as_ref().zip(case) {
        runs::save_cases(path, &[Case::new(arguments.name.clone().unwrap_or(case.name), case.instructions)])?;
    }
    Ok(if run.outcome() == bpmn_run::Outcome::Incident { Outcome::No } else { Outcome::Fine })
}

pub(super) fn open(path: &Path, options: &SettingsOptions) -> Result<Project> {
    let analysis = SourceFile::read_strictly(path)?.analyse(options.settings_for(path)?);
    let options = options.clone();
    let project = runs::project_around(path, &analysis, move |path| options.settings_for(path).ok())?;
    if !project.at_hand().processes.is_empty() {
        runs::blocker(path, &analysis).inspect(|warning| say("warning", warning));
    }
    Ok(project)
}

fn play<'p>(project: &'p Project, arguments: &Arguments) -> Result<(Run<'p>, Option<Case>)> {
    if arguments.decision.is_some() {
        bail!("`--decision` is for a DMN file");
    }
    let mut recording = Recording::new(project, runs::process_in(project, arguments.process.as_deref())?);
    if let Some(time) = arguments.now.clone() {
        recording.perform(Instruction::SetTime { time }).map_err(anyhow::Error::msg)?;
    }
    let mut plan = Plan::default();
    (plan.results, plan.errors, plan.events) =
        (arguments.result.clone(), arguments.error.clone(), arguments.send.clone());
    (plan.choices, plan.held, plan.advances) = (arguments.take.clone(), arguments.hold.clone(), arguments.advance);
    unattended::play(&mut recording, &arguments.vars, &plan).map_err(anyhow::Error::msg)?;
    let case =
        arguments.save.as_ref().map(|_| recording.to_passing_case("")).transpose().map_err(anyhow::Error::msg)?;
    Ok((recording.run, case))
}

fn evaluate<'p>(project: &'p Project, file: &DecisionFile, arguments: &Arguments) -> Result<(Run<'p>, Option<Case>)> {
    if arguments.process.is_some() || arguments.render.is_some() {
        bail!("`--process` and `--render` are for a BPMN file");
    }
    let (name, ids) = (arguments.file.display(), file.decisions.ids().join("`, `"));
    file.decisions.fault().map_or(Ok(()), |fault| Err(anyhow!("cannot read {name}: {fault}")))?;
    let id = match (&arguments.decision, file.decisions.roots().at_most_one()) {
        _ if ids.is_empty() => bail!("{name} has no decision"),
        (Some(id), _) => {
            &file.decisions.get(id).with_context(|| format!("{name} has no decision `{id}`; it has `{ids}`"))?.id
        }
        (None, Ok(Some(only))) => &only.id,
        (None, _) => bail!("{name} has several decisions: name one of `{ids}` with `--decision`"),
    };
    let mut run = Run::new(project, Arc::clone(&file.path));
    if let Some(time) = &arguments.now {
        run.start_clock(cases::instant(time).context("`--now` takes a time such as 2030-01-31T09:00:00Z")?);
    }
    let value = run.evaluate_decision(id, &arguments.vars);
    if let (Err(message), Some(_)) = (&value, &arguments.save) {
        bail!("a decision that fails makes no test case: {message}");
    }
    let mut case = value.ok().map(|value| Case::of_decision(id, &arguments.vars, &value));
    if let Some((case, time)) = case.as_mut().zip(arguments.now.clone()) {
        case.instructions.insert(0, Instruction::SetTime { time });
    }
    Ok((run, case))
}

pub(super) fn draw(file: &ProcessFile, options: &Options, path: &Path) -> Result<()> {
    let picture = bpmn_render::render(&file.model, options)
        .map_err(|error| anyhow!("cannot draw {}: {}", file.name(), error.message))?;
    file::write(path, &picture.image.bytes)
}

fn print_events(out: &mut dyn Write, run: &Run<'_>) -> io::Result<()> {
    #[derive(Serialize)]
    #[serde(tag = "type", rename = "run:completed")]
    struct Completed {
        state: bpmn_run::Outcome,
        variables: Variables,
        waiting: Vec<String>,
    }
    let mut stream = EventStream::default();
    stream.start(out)?;
    run.events().iter().try_for_each(|event| stream.write(out, &event.to_json(run)))?;
    let variables = run.tokens().first().map(|process| process.variables.clone()).unwrap_or_default();
    stream.write(out, &Completed { state: run.outcome(), variables, waiting: story::waiting(run) })
}

fn print_story(out: &mut dyn Write, run: &Run<'_>) -> io::Result<()> {
    const MOST_LINES: usize = 1000;
    let lines = story::lines(run, run.events());
    for (index, line) in lines.iter().enumerate() {
        if index < MOST_LINES / 2 || index + MOST_LINES / 2 >= lines.len() {
            writeln!(out, "{}{}", "  ".repeat(line.depth), printable(&line.text))?;
        } else if index == MOST_LINES / 2 {
            writeln!(out, "… {} lines are left out; `--format json` has all", lines.len() - MOST_LINES)?;
        }
    }
    let Some(process) = run.tokens().first() else { return Ok(()) };
    writeln!(
        out,
        "\n{}",
        match run.outcome() {
            bpmn_run::Outcome::Completed => "The process completes.",
            bpmn_run::Outcome::Terminated => "The process is terminated.",
            bpmn_run::Outcome::Incident => "The process stops:",
            _ => "The process waits:",
        }
    )?;
    for line in story::waiting(run).iter().chain(hints(run).iter()) {
        writeln!(out, "  {}", printable(line))?;
    }
    if !process.variables.is_empty() {
        writeln!(out, "Variables:")?;
    }
    process
        .variables
        .iter()
        .try_for_each(|(name, value)| writeln!(out, "  {}", printable(&format!("{name} = {value:#}"))))
}

/// The flags that would move the run on.
fn hints(run: &Run<'_>) -> Option<String> {
    if let Some(path) = run.waits().flat_map(|wait| run.missing_values(wait)).next() {
        let json = path.rsplit('.').fold("…".to_owned(), |inner, name| format!("{{\"{name}\": {inner}}}"));
        return Some(format!("Start with `--vars '{json}'`, or let a task give it with `--result 'KEY={json}'`."));
    }
    let flags = run.waits().filter(|_| run.outcome() == bpmn_run::Outcome::Waiting).filter_map(|wait| match wait.on {
        Awaited::Message { .. } | Awaited::Signal { .. } => Some("`--send NAME`"),
        Awaited::Timer { .. } => Some("`--advance`"),
        Awaited::Choice { .. } => Some("`--take ID`"),
        _ => None,
    });
    Some(flags.unique().join(" or ")).filter(|flags| !flags.is_empty()).map(|flags| format!("Go on with {flags}."))
}
