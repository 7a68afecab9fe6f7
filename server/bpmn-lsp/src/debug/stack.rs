//! Threads, and the stack of each: its token, the scopes and calls around it, and the instruction of the test case.

use std::collections::HashMap;

use anyhow::{Context, Result};
use bpmn_model::wording::{capitalised, one_line, printable};
use bpmn_run::{Node, Role, Run, State, Token, TokenId, Wait};
use bpmn_syntax::{ColumnUnit, LineIndex, Position};
use dapts::{
    ExceptionBreakMode, ExceptionInfoArguments, ExceptionInfoResponse, StackFrame, StackTraceArguments,
    StackTraceResponse, ThreadsResponse,
};

use super::client::{printable_lines, source};
use super::motion::Motion;
use super::session::Session;
use super::threads::Thread;

/// Editors ask for the stack of each.
const MOST_THREADS: usize = 100;

#[derive(Clone, Copy)]
pub(super) enum Frame {
    Token(TokenId),
    Case,
}

/// What the client refers to by number until the next stop. No number is used twice, so a stale one is refused.
pub(super) struct Handles<T> {
    first: usize,
    items: Vec<T>,
}

impl<T> Default for Handles<T> {
    fn default() -> Self {
        Self { first: 1, items: Vec::new() }
    }
}

impl<T> Handles<T> {
    pub(super) fn add(&mut self, item: T) -> u32 {
        self.items.push(item);
        (self.first + self.items.len() - 1) as u32
    }

    pub(super) fn get(&self, number: impl Into<u64>) -> Result<&T> {
        let index = (number.into() as usize).checked_sub(self.first);
        index.and_then(|index| self.items.get(index)).context("the run has moved on since")
    }

    pub(super) fn clear(&mut self) {
        self.first += self.items.len();
        self.items.clear();
    }
}

impl Session<'_> {
    pub(super) fn threads(&self) -> ThreadsResponse {
        let described = |thread: Thread| {
            let name = match &self.program.test {
                Some(test) if thread == Thread::CASE => format!("Case \"{}\"", one_line(&test.case.name, 80)),
                _ => format!("Token {}", thread.0),
            };
            dapts::Thread { id: thread.id(), name: printable(&name) }
        };
        ThreadsResponse { threads: self.listed_threads().into_iter().map(described).collect() }
    }

    pub(super) fn listed_threads(&self) -> Vec<Thread> {
        let now = &self.timeline.now;
        let case = self.program.test.as_ref().map(|_| Thread::CASE);
        let mut threads = Vec::from_iter(case.into_iter().chain(now.threads.active(now.run())).take(MOST_THREADS));
        if matches!(self.motion, Motion::Stopped { .. }) && !threads.contains(&self.focus) {
            threads.push(self.focus);
        }
        threads
    }

    pub(super) fn stack_trace(&mut self, arguments: StackTraceArguments) -> Result<StackTraceResponse> {
        let (now, run) = (&self.timeline.now, self.timeline.now.run());
        let chain = now.top(Thread::with_id(arguments.thread_id)).into_iter().flat_map(|token| run.chain(token));
        let mut lines = HashMap::new();
        let of_token = |token: &Token<'_>| {
            let (place, name) = place_of(run, token);
            let lines = lines.entry(place.file.path.clone()).or_insert_with(|| LineIndex::new(place.model().text()));
            (Frame::Token(token.id), name, source(&place.file.path), start(lines, place.range()))
        };
        let of_case = self.program.test.as_ref().zip(now.instruction()).map(|(test, index)| {
            let name = format!("Instruction {}, {}", index + 1, test.case.instructions[index].kind());
            (Frame::Case, name, source(&self.program.path), start(&test.lines, test.case.ranges[index]))
        });
        let all = Vec::from_iter(chain.filter(|token| token.role != Role::Activation).map(of_token).chain(of_case));
        let total_frames = Some(all.len() as u64);
        let count = arguments.levels.filter(|&levels| levels > 0).map_or(usize::MAX, |levels| levels as usize);
        let wanted = all.into_iter().skip(arguments.start_frame.unwrap_or(0) as usize).take(count);
        let stack_frames = wanted.map(|(frame, name, source, position)| {
            let (line, column) = self.client.counted(position);
            StackFrame {
                id: self.frames.add(frame).into(),
                name: printable(&name),
                source: Some(source),
                line,
                column,
                end_line: None,
                end_column: None,
                can_restart: None,
                instruction_pointer_reference: None,
                module_id: None,
                presentation_hint: None,
            }
        });
        Ok(StackTraceResponse { stack_frames: stack_frames.collect(), total_frames })
    }

    /// The token whose variables a frame sees. Without a frame, that of the last stop.
    pub(super) fn token_of(&self, frame: Option<u64>) -> Result<Option<TokenId>> {
        let now = &self.timeline.now;
        Ok(match frame.map(|id| self.frames.get(id)).transpose()? {
            Some(&Frame::Token(token)) => Some(token),
            Some(Frame::Case) => now.first_instance(),
            None => now.top(self.focus).or_else(|| now.first_instance()),
        })
    }

    pub(super) fn exception_info(&mut self, arguments: ExceptionInfoArguments) -> Result<ExceptionInfoResponse> {
        let (now, thread) = (&self.timeline.now, Thread::with_id(arguments.thread_id));
        let mut waits = now.run().waits().filter(|wait| now.threads.of(wait.token) == thread);
        let (title, message) = match (waits.find_map(Wait::incident), &now.failure) {
            (Some(incident), _) if incident.is_unplayable => ("Cannot be played", &incident.message),
            (Some(incident), _) => ("Incident", &incident.message),
            (None, failure) => ("The case fails", &failure.as_ref().context("the thread has no incident")?.message),
        };
        Ok(ExceptionInfoResponse {
            exception_id: title.into(),
            description: Some(printable_lines(message)),
            break_mode: ExceptionBreakMode::Always,
            details: None,
        })
    }
}

/// The wait at the token's own node, as opposed to those of the events that could divert it.
pub(super) fn own_wait<'r, 'p>(run: &'r Run<'p>, token: TokenId) -> Option<&'r Wait<'p>> {
    run.waits().rfind(|wait| wait.token == token && run.is_own(wait))
}

/// The node or flow that a token is on, and the name of its frame.
fn place_of<'p>(run: &Run<'p>, token: &Token<'p>) -> (Node<'p>, String) {
    let title = capitalised(token.described());
    match (token.state, token.came_by, own_wait(run, token.id)) {
        (_, _, Some(wait)) if wait.incident().is_some() => (token.node, format!("{title} has an incident")),
        (_, _, Some(wait)) => (token.node, format!("{title} waits for {}", one_line(&wait.on.to_string(), 80))),
        (State::Arriving, Some(flow), _) => (token.node.to(flow), format!("On the flow to {}", token.node.mention())),
        (State::Joining, ..) => (token.node, format!("{title} waits for other tokens")),
        _ => (token.node, title),
    }
}

fn start(lines: &LineIndex, range: bpmn_syntax::TextRange) -> Position {
    lines.position(range.start(), ColumnUnit::Utf16)
}
