//! One launched run, and the requests about it.

use std::sync::mpsc::TryRecvError;

use anyhow::{Result, bail};
use bpmn_run::ProcessFile;
use dapts::request::*;
use dapts::{OutputEventCategory, Request, SetExceptionBreakpointsResponse, event};
use serde_json::{Value, json};

use super::breakpoints::Breakpoints;
use super::client::{Client, arguments};
use super::filter::Filter;
use super::motion::{Goal, Motion, Stride};
use super::program::Program;
use super::stack::{Frame, Handles};
use super::threads::Thread;
use super::timeline::Timeline;
use super::variables::Container;

pub(super) struct Session<'p> {
    pub(super) client: Client,
    pub(super) program: &'p Program,
    pub(super) timeline: Timeline<'p>,
    pub(super) breakpoints: Breakpoints<'p>,
    pub(super) filters: Vec<Filter>,
    pub(super) motion: Motion,
    /// The thread of the last stop.
    pub(super) focus: Thread,
    pub(super) frames: Handles<Frame>,
    pub(super) containers: Handles<Container>,
    /// What the client has been told of: threads, the run's events, and files with a run in their picture.
    pub(super) told_threads: Vec<Thread>,
    pub(super) told_events: usize,
    pub(super) told_files: Vec<&'p ProcessFile>,
}

impl<'p> Session<'p> {
    pub(super) fn new(client: Client, program: &'p Program, timeline: Timeline<'p>) -> Self {
        Self {
            client,
            program,
            timeline,
            breakpoints: Breakpoints::default(),
            filters: if program.launch.no_debug { Vec::new() } else { Filter::ALL.into() },
            motion: Motion::Configuring,
            focus: Thread::CASE,
            frames: Handles::default(),
            containers: Handles::default(),
            told_threads: Vec::new(),
            told_events: 0,
            told_files: Vec::new(),
        }
    }

    /// Until the client disconnects.
    pub(super) fn serve(mut self) {
        self.client.event::<event::Initialized>(None);
        if let Some(warning) = &self.program.warning {
            self.client.say(OutputEventCategory::Stderr, &format!("Warning: {warning}"));
        }
        loop {
            self.run_a_while();
            let request = match self.motion {
                Motion::Running { .. } => match self.client.poll() {
                    Err(TryRecvError::Empty) => continue,
                    received => received.ok(),
                },
                _ => self.client.next(),
            };
            let Some(request) = request else { return };
            if request.command == Disconnect::COMMAND {
                self.show_run_in(Vec::new());
                self.client.flush();
                return self.client.respond(&request, Ok(Value::Null));
            }
            let answer = self.answer(&request);
            self.client.respond(&request, answer);
        }
    }

    fn answer(&mut self, request: &Request) -> Result<Value> {
        match &*request.command {
            SetBreakpoints::COMMAND => self.on::<SetBreakpoints>(request, |session, arguments| {
                Ok(session.breakpoints.set(session.program, &session.client, arguments))
            }),
            DataBreakpointInfo::COMMAND => self.on::<DataBreakpointInfo>(request, Self::data_breakpoint_info),
            SetDataBreakpoints::COMMAND => {
                self.on::<SetDataBreakpoints>(request, |session, it| Ok(session.breakpoints.set_on_variables(it)))
            }
            SetExceptionBreakpoints::COMMAND => self.on::<SetExceptionBreakpoints>(request, |session, arguments| {
                let is_on = |filter: &Filter| arguments.filters.contains(&filter.described().filter);
                session.filters =
                    Filter::ALL.into_iter().filter(is_on).filter(|_| !session.program.launch.no_debug).collect();
                Ok(SetExceptionBreakpointsResponse::default())
            }),
            ConfigurationDone::COMMAND => {
                if let Motion::Configuring = self.motion {
                    let launch = &self.program.launch;
                    self.resume(if launch.stop_on_entry && !launch.no_debug { Goal::Entry } else { Goal::Continue })?;
                }
                Ok(Value::Null)
            }
            Continue::COMMAND => self.resume(Goal::Continue).map(|()| json!({ "allThreadsContinued": true })),
            Next::COMMAND => self.on::<Next>(request, |session, it| session.step(it.thread_id, Stride::Over)),
            StepIn::COMMAND => self.on::<StepIn>(request, |session, it| session.step(it.thread_id, Stride::Into)),
            StepOut::COMMAND => self.on::<StepOut>(request, |session, it| session.step(it.thread_id, Stride::Out)),
            StepBack::COMMAND => self.on::<StepBack>(request, |session, it| session.step_back(it.thread_id)),
            ReverseContinue::COMMAND => self.reverse_continue().map(|()| Value::Null),
            Pause::COMMAND => self.pause().map(|()| Value::Null),
            Threads::COMMAND => Ok(json!(self.threads())),
            StackTrace::COMMAND => self.on::<StackTrace>(request, Self::stack_trace),
            ExceptionInfo::COMMAND => self.on::<ExceptionInfo>(request, Self::exception_info),
            Scopes::COMMAND => self.on::<Scopes>(request, Self::scopes),
            Variables::COMMAND => self.on::<Variables>(request, Self::variables),
            SetVariable::COMMAND => self.on::<SetVariable>(request, Self::set_variable),
            SetExpression::COMMAND => self.on::<SetExpression>(request, Self::set_expression),
            Evaluate::COMMAND => self.on::<Evaluate>(request, Self::evaluate),
            Completions::COMMAND => self.on::<Completions>(request, Self::completions),
            "bpmn/answers" => Ok(json!({ "answers": self.offers() })),
            other => bail!("the debugger does not answer `{other}`"),
        }
    }

    fn on<R: IRequest>(
        &mut self,
        request: &Request,
        handle: impl FnOnce(&mut Self, R::Arguments) -> Result<R::Response>,
    ) -> Result<Value> {
        Ok(serde_json::to_value(handle(self, arguments(&request.arguments)?)?)?)
    }
}
