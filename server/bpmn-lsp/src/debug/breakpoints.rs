//! Breakpoints: on a node, a flow, an instruction or a variable, and whether the run has met one.

use std::path::{Path, PathBuf};

use anyhow::Context;
use bpmn_expr::Value;
use bpmn_run::{Node, Role};
use bpmn_syntax::LineIndex;
use dapts::{
    BreakpointReason, DataBreakpoint, SetBreakpointsArguments, SetBreakpointsResponse, SetDataBreakpointsArguments,
    SetDataBreakpointsResponse, SourceBreakpoint, StoppedEventReason,
};

use super::client::Client;
use super::expressions;
use super::program::Program;
use super::targets::{Source, Target};
use super::timeline::{Playback, Point};
use crate::paths::absolute;

#[derive(Default)]
pub(super) struct Breakpoints<'p> {
    all: Vec<Breakpoint<'p>>,
    count: u64,
}

struct Breakpoint<'p> {
    id: u64,
    /// None for a variable.
    path: Option<PathBuf>,
    target: Target<'p>,
    condition: Option<String>,
    log_message: Option<String>,
    has_complained: bool,
}

/// What the breakpoints make of one point.
#[derive(Default)]
pub(super) struct Hits {
    pub(super) ids: Vec<u64>,
    pub(super) output: Vec<String>,
    is_by_variable: bool,
}

impl Hits {
    pub(super) fn reason(&self) -> StoppedEventReason {
        if self.is_by_variable { StoppedEventReason::DataBreakpoint } else { StoppedEventReason::Breakpoint }
    }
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
        self.all.retain(|breakpoint| breakpoint.path.as_ref() != Some(&path));
        let source = Source::at(program, &path).map(|source| (LineIndex::new(source.text()), source));
        let add = |wanted: SourceBreakpoint| {
            self.count += 1;
            let (id, unverified) = (self.count, dapts::Breakpoint::default());
            let (condition, log_message) = (filled(wanted.condition), filled(wanted.log_message));
            let placed = source.as_ref().context("This run does not play the file").and_then(|(lines, source)| {
                source.place(lines, client.position(wanted.line, wanted.column), condition.as_deref())
            });
            match placed {
                Ok((target, position)) => {
                    let path = Some(path.clone());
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

    pub(super) fn set_on_variables(&mut self, arguments: SetDataBreakpointsArguments) -> SetDataBreakpointsResponse {
        self.all.retain(|breakpoint| breakpoint.path.is_some());
        let add = |wanted: DataBreakpoint| {
            self.count += 1;
            let (id, target, condition) = (self.count, Target::Variable(wanted.data_id), filled(wanted.condition));
            self.all.push(Breakpoint { id, path: None, target, condition, log_message: None, has_complained: false });
            dapts::Breakpoint { id: Some(id), verified: true, ..dapts::Breakpoint::default() }
        };
        SetDataBreakpointsResponse { breakpoints: arguments.breakpoints.into_iter().map(add).collect() }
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
        let is_met = |target: &Target<'p>| match target {
            Target::Variable(name) => now.changed_variables().any(|changed| changed == name),
            _ => Some(target) == here.as_ref(),
        };
        for breakpoint in self.all.iter_mut().filter(|breakpoint| is_met(&breakpoint.target)) {
            let condition = breakpoint.condition.as_deref().unwrap_or("true");
            let why_not = match (expressions::value(run, token, condition), &breakpoint.log_message) {
                (Ok(Value::Boolean(false)), _) => continue,
                (Ok(Value::Boolean(true)), Some(message)) => {
                    hits.output.push(expressions::interpolated(run, token, message));
                    continue;
                }
                (Ok(Value::Boolean(true)), None) => {
                    hits.ids.push(breakpoint.id);
                    hits.is_by_variable |= breakpoint.path.is_none();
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

fn filled(text: Option<String>) -> Option<String> {
    text.filter(|text| !text.trim().is_empty())
}
