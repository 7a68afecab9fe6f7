//! Which node, flow or instruction the line of a breakpoint means.

use std::path::Path;

use anyhow::{Context, Result, bail, ensure};
use bpmn_model::{Element, ElementId, Kind, Model};
use bpmn_run::ProcessFile;
use bpmn_syntax::{ColumnUnit, LineIndex, Position, TextSize};

use super::expressions;
use super::program::{Program, Test};
use crate::file::SourceFile;
use crate::project;

#[derive(PartialEq)]
pub(super) enum Target<'p> {
    Element(&'p Path, ElementId),
    Instruction(usize),
    /// Any variable of this name, in whichever scope.
    Variable(String),
}

/// A file in which breakpoints are set.
pub(super) enum Source<'p> {
    Case(&'p Test),
    /// With the model that is on disk now, if that has changed since the launch.
    Process(&'p ProcessFile, Option<Box<Model>>),
}

impl<'p> Source<'p> {
    pub(super) fn at(program: &'p Program, path: &Path) -> Option<Self> {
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

    pub(super) fn text(&self) -> &str {
        match self {
            Self::Case(test) => &test.text,
            Self::Process(file, saved) => saved.as_deref().unwrap_or(&file.model).text(),
        }
    }

    /// What a breakpoint at `position` is on, and where that begins.
    pub(super) fn place(
        &self,
        lines: &LineIndex,
        position: Position,
        condition: Option<&str>,
    ) -> Result<(Target<'p>, Position)> {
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
