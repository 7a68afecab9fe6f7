//! Breakpoints: which node, flow or instruction a line means, and whether the run is there.

use std::path::{Path, PathBuf};

use anyhow::{Context, Result, bail, ensure};
use bpmn_expr::Value;
use bpmn_model::{Element, ElementId, Kind, Model};
use bpmn_run::{Node, ProcessFile, Role};
use bpmn_syntax::{ColumnUnit, LineIndex, Position, TextSize};
use dapts::{BreakpointReason, SetBreakpointsArguments, SetBreakpointsResponse, SourceBreakpoint};

use super::client::Client;
use super::expressions;
use super::program::{Program, Test};
use super::timeline::{Playback, Point};
use crate::file::SourceFile;
use crate::paths::absolute;
use crate::project;

#[derive(Default)]
pub(super) struct Breakpoints<'p> {
    all: Vec<Breakpoint<'p>>,
    count: u64,
}

struct Breakpoint<'p> {
    id: u64,
    path: PathBuf,
    target: Target<'p>,
    condition: Option<String>,
    log_message: Option<String>,
    has_complained: bool,
}

#[derive(Clone, Copy, PartialEq)]
enum Target<'p> {
    Element(&'p Path, ElementId),
    Instruction(usize),
}

/// What the breakpoints make of one point.
#[derive(Default)]
pub(super) struct Hits {
    pub(super) ids: Vec<u64>,
    pub(super) output: Vec<String>,
}

/// A file in which breakpoints are set.
enum Source<'p> {
    Case(&'p Test),
    /// With the model that is on disk now, if that has changed since the launch.
    Process(&'p ProcessFile, Option<Box<Model>>),
}

impl<'p> Breakpoints<'p> {
    /// Replaces those of one file.
    pub(super) fn set(
        &mut self,
        program: &'p Program,
        client: &Client,
        arguments: SetBreakpointsArguments,
    ) -> SetBreakpointsResponse {
        let path = absolute(Path::new(&arguments.source.path.unwrap_or_default()));
        self.all.retain(|breakpoint| breakpoint.path != path);
        let source = Source::at(program, &path).map(|source| (LineIndex::new(source.text()), source));
        let add = |wanted: SourceBreakpoint| {
            self.count += 1;
            let (id, unverified) = (self.count, dapts::Breakpoint::default());
            let filled = |text: Option<String>| text.filter(|text| !text.trim().is_empty());
            let (condition, log_message) = (filled(wanted.condition), filled(wanted.log_message));
            let placed = source.as_ref().context("This run does not play the file").and_then(|(lines, source)| {
                source.place(lines, client.position(wanted.line, wanted.column), condition.as_deref())
            });
            match placed {
                Ok((target, position)) => {
                    let path = path.clone();
                    self.all.push(Breakpoint { id, path, target, condition, log_message, has_complained: false });
                    let (line, column) = client.counted(position);
                    let column = wanted.column.and(Some(column));
                    dapts::Breakpoint { id: Some(id), verified: true, line: Some(line), column, ..unverified }
                }
                Err(error) => dapts::Breakpoint {
                    id: Some(id),
                    line: Some(wanted.line),
                    message: Some(error.to_string()),
                    reason: Some(BreakpointReason::Failed),
                    ..unverified
                },
            }
        };
        SetBreakpointsResponse { breakpoints: arguments.breakpoints.into_iter().flatten().map(add).collect() }
    }

    pub(super) fn hits(&mut self, now: &Playback<'p>) -> Hits {
        let (run, mut hits) = (now.run(), Hits::default());
        let target = |node: Node<'p>| Target::Element(&node.file.path, node.key());
        let here = match now.point {
            // Each instance of a multi-instance activity stops, with its own variables.
            Point::Arrived(token) if run[token].role != Role::Body => Some(target(run[token].node)),
            Point::OnFlow(token) => run[token].came_by.map(|flow| target(run[token].node.to(flow))),
            Point::Instruction(index) => Some(Target::Instruction(index)),
            _ => None,
        };
        let token = now.point.token().or_else(|| now.first_instance());
        for breakpoint in self.all.iter_mut().filter(|breakpoint| Some(breakpoint.target) == here) {
            let condition = breakpoint.condition.as_deref().unwrap_or("true");
            let why_not = match (expressions::value(run, token, condition), &breakpoint.log_message) {
                (Ok(Value::Boolean(false)), _) => continue,
                (Ok(Value::Boolean(true)), Some(message)) => {
                    hits.output.push(expressions::interpolated(run, token, message));
                    continue;
                }
                (Ok(Value::Boolean(true)), None) => {
                    hits.ids.push(breakpoint.id);
                    continue;
                }
                (Ok(other), _) => format!("It gives {other:#}"),
                (Err(error), _) => error.to_string(),
            };
            if !std::mem::replace(&mut breakpoint.has_complained, true) {
                hits.output.push(format!("The breakpoint's condition `{condition}` counts as false. {why_not}"));
            }
        }
        hits
    }
}

impl<'p> Source<'p> {
    fn at(program: &'p Program, path: &Path) -> Option<Self> {
        let real = path.canonicalize().ok()?;
        let is_meant = |other: &Path| other.canonicalize().is_ok_and(|other| other == real);
        let file = match (is_meant(&program.path), &program.test) {
            (true, Some(test)) => return Some(Self::Case(test)),
            // Editors send the breakpoints of all languages, for which the project need not be read.
            (false, _) if !project::is_bpmn(path) => return None,
            _ => program.project.process_files().find(|file| is_meant(&file.path))?,
        };
        let saved = SourceFile::read(path).ok().filter(|saved| *saved.text != *file.model.text());
        Some(Self::Process(file, saved.map(|saved| Box::new(Model::parse(saved.text)))))
    }

    fn text(&self) -> &str {
        match self {
            Self::Case(test) => &test.text,
            Self::Process(file, saved) => saved.as_deref().unwrap_or(&file.model).text(),
        }
    }

    /// What a breakpoint at `position` is on, and where that begins.
    fn place(&self, lines: &LineIndex, position: Position, condition: Option<&str>) -> Result<(Target<'p>, Position)> {
        let offset = lines.offset(position, ColumnUnit::Utf16);
        let rest = &self.text()[offset.into()..];
        let offset = offset + TextSize::of(rest) - TextSize::of(rest.trim_start());
        let (target, start, file) = match *self {
            Self::Case(Test { case, .. }) => {
                let first_line = lines.position(case.range.start(), ColumnUnit::Utf16).line;
                let next = case.ranges.iter().position(|range| offset < range.end());
                let index = next.filter(|_| position.line >= first_line);
                let index = index.context("No instruction of the case that runs is here")?;
                (Target::Instruction(index), case.ranges[index].start(), None)
            }
            Self::Process(file, ref saved) => {
                let element = element_at(saved.as_deref().unwrap_or(&file.model), offset)?;
                let key = if saved.is_none() {
                    Some(element.key())
                } else {
                    element.id().and_then(|id| file.model.by_id(id)).map(Element::key)
                };
                let key = key.context("The file has changed since the run began; restart it")?;
                (Target::Element(&file.path, key), element.range().start(), Some(file))
            }
        };
        if let Some(error) = condition.and_then(|condition| expressions::parse(condition, file).error().cloned()) {
            bail!("The condition cannot be read: {}", error.message);
        }
        Ok((target, lines.position(start, ColumnUnit::Utf16)))
    }
}

/// The node, flow or process that the text at `offset` belongs to or draws. Between two of them, the second is meant.
fn element_at(model: &Model, offset: TextSize) -> Result<Element<'_>> {
    const NOTHING: &str = "No token passes here: set it on a node or a sequence flow";
    let is_passed = |element: &Element<'_>| element.is(Kind::FlowNode) || element.is(Kind::SequenceFlow);
    let innermost = model.element_at(offset).context(NOTHING)?;
    let is_between = innermost.children().next().is_some_and(|first| first.range().start() < offset)
        || model.text()[offset.into()..].starts_with("<!--");
    let next = innermost.children().filter(is_passed).find(|child| is_between && child.range().start() > offset);
    let drawing =
        std::iter::once(innermost).chain(innermost.ancestors()).find(|it| it.is(Kind::Shape) || it.is(Kind::Edge));
    let element = next.or_else(|| drawing?.depicted()).unwrap_or_else(|| innermost.owner());
    ensure!(is_passed(&element) || element.is(Kind::Process), NOTHING);
    Ok(element)
}
