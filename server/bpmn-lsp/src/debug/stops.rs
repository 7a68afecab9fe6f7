//! What the client is told when the run stops or ends.

use bpmn_run::{Outcome, ProcessFile, Run, TokenId, story};
use dapts::OutputEventCategory::{Console, Stderr, Stdout};
use dapts::{
    ExitedEvent, StoppedEvent, StoppedEventReason as Reason, TerminatedEvent, ThreadEvent, ThreadEventReason, event,
};
use itertools::Itertools;
use serde_json::Value;

use super::motion::{Goal, Motion};
use super::session::Session;
use super::stack::own_wait;
use super::threads::Thread;
use super::timeline::Point;
use crate::runs;

const MOST_LINES_OF_STORY: usize = 500;
const MOST_LINES_OF_WAITS: usize = 12;

impl<'p> Session<'p> {
    /// Stops at the present point.
    pub(super) fn stop_here(&mut self, reason: Reason, hits: Vec<u64>) {
        self.tell_story();
        let now = &self.timeline.now;
        let of_the_case = self.program.test.as_ref().map(|_| Thread::CASE);
        let thread = now.point.token().map(|token| now.threads.of(token)).or(of_the_case);
        let thread = thread.or_else(|| now.threads.active(now.run()).next()).unwrap_or(Thread(1));
        let (description, text) = match (now.point, &now.failure) {
            (Point::Failure, Some(failure)) => {
                self.client.say(Stderr, &failure.message);
                (Some("The case fails".into()), failure.message.lines().next().map(str::to_owned))
            }
            (Point::Incident(token), _) => {
                let hint = "Change a variable and go on to try it again, or type `resolve`.";
                let message = incident_message(now.run(), token);
                self.client.say(Console, hint);
                (Some("Incident".into()), message)
            }
            _ => (None, None),
        };
        let hit_breakpoint_ids = Some(hits).filter(|hits| !hits.is_empty());
        self.stop(thread, StoppedEvent { reason, description, text, hit_breakpoint_ids, ..StoppedEvent::default() });
    }

    /// Stops short of `goal`, as only the user can move the token on. The run set out from the token `from`.
    pub(super) fn stop_at_wait(&mut self, token: TokenId, goal: Goal, from: Option<TokenId>) {
        self.tell_story();
        let now = &self.timeline.now;
        let thread = now.threads.of(token);
        let text = incident_message(now.run(), token);
        let (reason, description) =
            if text.is_some() { (Reason::Exception, "Incident") } else { (Reason::Pause, "Waiting") };
        self.focus = thread;
        let situation = self.situation();
        self.client.say(Console, &situation);
        self.stop(
            thread,
            StoppedEvent { reason, description: Some(description.into()), text, ..StoppedEvent::default() },
        );
        self.motion = Motion::Stopped { unmet: Some(goal) };
        if from == Some(token) {
            self.client.custom_event("bpmn/waiting", Value::Null);
        }
    }

    /// What waits, and the commands that answer it.
    pub(super) fn situation(&self) -> String {
        let offers = self.offers();
        let commands = offers.iter().filter(|offer| !offer.is_template).map(|offer| format!("`{}`", offer.command));
        let advice = match commands.take(MOST_LINES_OF_WAITS).join(" or ") {
            _ if self.timeline.now.failure.is_some() => "The case has failed. Step back to try another way.".into(),
            _ if offers.is_empty() => "No answer can move it on.".into(),
            commands => format!("Go on with {commands}; `help` tells more."),
        };
        self.waiting().into_iter().chain([advice]).join("\n")
    }

    fn waiting(&self) -> Vec<String> {
        let mut lines = story::waiting(self.timeline.now.with_open_wait().run());
        if lines.len() > MOST_LINES_OF_WAITS {
            let more = lines.drain(MOST_LINES_OF_WAITS..).count();
            lines.push(format!("… and {more} more"));
        }
        lines
    }

    fn stop(&mut self, thread: Thread, event: StoppedEvent) {
        (self.motion, self.focus) = (Motion::Stopped { unmet: None }, thread);
        self.frames.clear();
        self.containers.clear();
        let threads = self.listed_threads();
        let gone = self.told_threads.iter().filter(|thread| !threads.contains(thread));
        let new = threads.iter().filter(|thread| !self.told_threads.contains(thread));
        for (thread, reason) in
            gone.map(|it| (it, ThreadEventReason::Exited)).chain(new.map(|it| (it, ThreadEventReason::Started)))
        {
            self.client.event::<event::Thread>(ThreadEvent { reason, thread_id: thread.id() });
        }
        self.told_threads = threads;
        self.show_run();
        let event = StoppedEvent { thread_id: Some(thread.id()), all_threads_stopped: Some(true), ..event };
        self.client.event::<event::Stopped>(event);
    }

    pub(super) fn end(&mut self) {
        self.tell_story();
        let (now, run) = (&self.timeline.now, self.timeline.now.run());
        let (ending, is_fine) = match (&self.program.test, &now.failure, run.outcome()) {
            (Some(_), None, _) => ("The case passes.".into(), true),
            (Some(_), Some(failure), _) if self.program.launch.no_debug => (failure.message.clone(), false),
            (Some(_), Some(_), _) => ("The case has failed.".into(), false),
            (None, _, outcome) => {
                let variables = run.tokens().first().into_iter().flat_map(|process| process.variables.iter());
                let variables = variables.map(|(name, value)| format!("{name} = {}", super::variables::shown(value)));
                let ending = match outcome {
                    Outcome::Completed => "completes.",
                    Outcome::Terminated => "is terminated.",
                    _ => "goes no further:",
                };
                let lines = [format!("The process {ending}")].into_iter().chain(self.waiting());
                (lines.chain(variables).join("\n  "), outcome != Outcome::Incident)
            }
        };
        self.client.say(if is_fine { Console } else { Stderr }, &ending);
        self.motion = Motion::Ended;
        self.show_run_in(Vec::new());
        self.client.event::<event::Exited>(ExitedEvent { exit_code: (!is_fine).into() });
        self.client.event::<event::Terminated>(TerminatedEvent::default());
    }

    /// Prints what has happened since the last time, as `run` tells it.
    pub(super) fn tell_story(&mut self) {
        let run = self.timeline.now.run();
        let lines = story::lines(run, &run.events()[self.told_events..]);
        self.told_events = run.events().len();
        let left_out = lines.len().saturating_sub(MOST_LINES_OF_STORY);
        let gap = (left_out > 0).then(|| format!("… {left_out} lines are left out"));
        let told = lines[left_out..].iter().map(|line| "  ".repeat(line.depth) + &line.text.replace('\n', " "));
        if !lines.is_empty() {
            self.client.say(Stdout, &gap.into_iter().chain(told).join("\n"));
        }
    }

    pub(super) fn show_run(&mut self) {
        self.show_run_in(runs::files_entered(self.timeline.now.run()).collect());
    }

    /// Sends the run for the pictures of these files, and takes it out of the others.
    pub(super) fn show_run_in(&mut self, files: Vec<&'p ProcessFile>) {
        let left = self.told_files.iter().filter(|told| files.iter().all(|file| file.path != told.path));
        let shown = files.iter().map(|file| runs::shown(Some(self.timeline.now.run()), file));
        for body in left.map(|file| runs::shown(None, file)).chain(shown) {
            self.client.custom_event("bpmn/run", body);
        }
        self.told_files = files;
    }
}

fn incident_message(run: &Run<'_>, token: TokenId) -> Option<String> {
    Some(own_wait(run, token)?.incident()?.message.clone())
}
