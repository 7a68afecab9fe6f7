//! What is typed into the console: a command, or else an expression.

use std::borrow::Cow;

use anyhow::{Context, Error, Result};
use bpmn_expr::Value;
use bpmn_expr::value::Temporal;
use bpmn_run::TokenId;
use dapts::{
    ContinuedEvent, EvaluateArguments, EvaluateArgumentsContext as Place, EvaluateResponse, InvalidatedAreas,
    InvalidatedEvent, OutputEventCategory, Variable, event,
};
use itertools::Itertools;

use super::answers::Verb;
use super::client::printable_lines;
use super::expressions;
use super::motion::{Goal, Motion, Stride};
use super::offers::{Offer, offers};
use super::session::Session;
use super::threads::Thread;
use super::timeline::Act;
use super::variables::Container;

const OTHER_COMMANDS: [[&str; 3]; 3] = [
    ["set", "PATH = EXPRESSION", "changes or makes a variable"],
    ["waits", "", "tells what the run waits for, and the time"],
    ["help", "", "lists the commands"],
];

/// The word of each, its arguments, and what it does.
pub(super) fn commands() -> impl Iterator<Item = [&'static str; 3]> {
    Verb::ALL
        .map(Verb::described)
        .map(|[word, usage, effect, _]| [word, usage, effect])
        .into_iter()
        .chain(OTHER_COMMANDS)
}

impl Session<'_> {
    pub(super) fn evaluate(&mut self, arguments: EvaluateArguments) -> Result<EvaluateResponse> {
        let (text, token) = (arguments.expression.trim(), self.token_of(arguments.frame_id)?);
        let (run, place) = (self.timeline.now.run(), arguments.context.unwrap_or(Place::Repl));
        let (word, rest) = text.split_at(text.find(|it: char| it.is_whitespace() || it == '{').unwrap_or(text.len()));
        // A variable may be called as a command is.
        let is_variable = token.is_some_and(|token| run.variable(token, word).is_some())
            && expressions::parse(text, None).error().is_none();
        if place == Place::Repl && !is_variable && commands().any(|[command, ..]| command == word) {
            let result = printable_lines(&self.run_command(word, rest.trim(), token)?);
            return Ok(EvaluateResponse { result, ..EvaluateResponse::default() });
        }
        let value = match place {
            Place::Repl => {
                let evaluation = expressions::evaluate(run, token, text)?;
                for warning in evaluation.warnings.iter().map(|warning| &warning.message).unique() {
                    self.client.say(OutputEventCategory::Stderr, &format!("Warning: {warning}"));
                }
                evaluation.value
            }
            _ => expressions::value(run, token, text)?,
        };
        let Variable { value: shown, ty, variables_reference, indexed_variables, .. } =
            self.described(Container::Computed(value.clone()), &value);
        let result = if place == Place::Clipboard { value.to_json() } else { shown };
        Ok(EvaluateResponse { result, ty, variables_reference, indexed_variables, ..EvaluateResponse::default() })
    }

    pub(super) fn offers(&self) -> Vec<Offer> {
        let now = &self.timeline.now;
        offers(now.with_open_wait().run(), now.top(self.focus))
    }

    fn run_command(&mut self, word: &str, rest: &str, token: Option<TokenId>) -> Result<String> {
        if let Some(verb) = Verb::named(word) {
            return self.answer_wait(verb, rest, token).map(|()| String::new());
        }
        Ok(match word {
            "set" => {
                let (path, expression) = rest.split_once('=').context("write `set PATH = EXPRESSION`")?;
                let variable = self.set_path(token, path, expression)?;
                if self.client.capabilities.supports_invalidated_event == Some(true) {
                    let areas = Some(vec![InvalidatedAreas::Variables]);
                    self.client.event::<event::Invalidated>(InvalidatedEvent { areas, ..InvalidatedEvent::default() });
                }
                variable.value
            }
            "waits" => {
                let time = Temporal::from_unix_millis(self.timeline.now.run().now()).map(Value::Temporal);
                format!("It is {}.\n{}", time.unwrap_or_default(), self.situation())
            }
            _ => help(),
        })
    }

    /// Gives the answer, and moves on: as before if the wait stopped the run, and otherwise by one step.
    fn answer_wait(&mut self, verb: Verb, rest: &str, token: Option<TokenId>) -> Result<()> {
        self.ensure_under_way()?;
        let now = self.timeline.now.with_open_wait();
        let act = verb.read(rest, now.run(), token)?;
        let wait = if let Act::Answer(wait, _) = act { now.run().wait(wait) } else { None };
        let own = wait.filter(|wait| now.run().is_own(wait) && wait.options().is_empty());
        let answered = own.map(|wait| now.threads.of(wait.token));
        let goal = match (self.motion, answered) {
            (Motion::Stopped { unmet: Some(Goal::Continue) }, _) => Goal::Continue,
            (Motion::Stopped { unmet: Some(goal @ Goal::Step { thread, .. }) }, _) if answered == Some(thread) => goal,
            (Motion::Running { goal, .. }, _) => goal,
            (_, Some(thread)) => Goal::step(&now, thread, Stride::Over),
            (_, None) => Goal::step(&now, Thread::CASE, Stride::Into),
        };
        let later = if let Cow::Owned(later) = now { Some(later) } else { None };
        self.timeline.act_at(later, act).map_err(Error::msg)?;
        self.resume_after_answer(goal);
        let continued = ContinuedEvent { thread_id: self.focus.id(), all_threads_continued: Some(true) };
        self.client.event::<event::Continued>(continued);
        Ok(())
    }
}

fn help() -> String {
    let lines = commands().map(|[word, usage, effect]| format!("{:<29}{effect}", format!("{word} {usage}"))).join("\n");
    format!(
        "{lines}\nA KEY is the id of a node, a job type, or the name of a message or signal. {{…}} holds variables, as FEEL \
         or JSON.\nAll else is evaluated as FEEL, or in ${{…}} as JUEL."
    )
}
