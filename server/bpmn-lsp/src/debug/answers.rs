//! The commands that answer what a run waits for.

use anyhow::{Context, Result, bail, ensure};
use bpmn_run::cases::{self, Instruction};
use bpmn_run::{Answer, Awaited, JobKind, Run, TokenId, Variables, Wait, draft};
use itertools::Itertools;

use super::expressions;
use super::timeline::Act;

#[derive(Clone, Copy, PartialEq)]
pub(super) enum Verb {
    Complete,
    Throw,
    Deny,
    Send,
    Choose,
    Advance,
    Trigger,
    Resolve,
}

impl Verb {
    pub(super) const ALL: [Self; 8] = [
        Self::Complete,
        Self::Throw,
        Self::Deny,
        Self::Send,
        Self::Choose,
        Self::Advance,
        Self::Trigger,
        Self::Resolve,
    ];

    /// Its word, its arguments, what it does, and what it answers.
    pub(super) fn described(self) -> [&'static str; 4] {
        match self {
            Self::Complete => ["complete", "[KEY] [{…}]", "completes a job or user task", "job or user task"],
            Self::Throw => ["throw", "[KEY] CODE [{…}]", "makes a job throw a BPMN error", "job"],
            Self::Deny => ["deny", "[KEY]", "makes a task listener deny the change", "task listener"],
            Self::Send => ["send", "[KEY] [{…}]", "sends a message or signal", "message or signal event"],
            Self::Choose => ["choose", "ID…", "takes flows, or starts activities of an ad-hoc sub-process", "choice"],
            Self::Advance => ["advance", "[KEY|DURATION|TIME]", "moves the clock, or to the next timer", "timer"],
            Self::Trigger => ["trigger", "[KEY] [{…}]", "meets the condition of an event", "conditional event"],
            Self::Resolve => ["resolve", "[KEY] [{…}]", "tries again what has an incident", "incident"],
        }
    }

    pub(super) fn named(word: &str) -> Option<Self> {
        Self::ALL.into_iter().find(|verb| verb.word() == word)
    }

    pub(super) fn word(self) -> &'static str {
        self.described()[0]
    }

    pub(super) fn fits(self, wait: &Wait<'_>) -> bool {
        match (self, &wait.on) {
            (Self::Complete, _) => wait.is_work(),
            (Self::Choose, _) => !wait.options().is_empty(),
            (Self::Deny, Awaited::Job(job)) => job.kind == JobKind::TaskListener,
            (Self::Throw, Awaited::Job(_))
            | (Self::Send, Awaited::Message { .. } | Awaited::Signal { .. })
            | (Self::Advance, Awaited::Timer { .. })
            | (Self::Trigger, Awaited::Condition)
            | (Self::Resolve, Awaited::Incident(_)) => true,
            _ => false,
        }
    }

    /// What the command does with `rest`, the text after its word, if the frame of `selected` has the focus.
    pub(super) fn read(self, rest: &str, run: &Run<'_>, selected: Option<TokenId>) -> Result<Act> {
        let (words, context) = rest.split_at(rest.find('{').unwrap_or(rest.len()));
        let words = words.trim();
        let is_key = |key: &str| run.waits().any(|wait| self.fits(wait) && is_called(wait, key));
        let first_and_others = words.split_once(char::is_whitespace).unwrap_or((words, ""));
        let (key, more) = match self {
            Self::Throw | Self::Choose if is_key(first_and_others.0) => first_and_others,
            Self::Throw | Self::Choose => ("", words),
            Self::Advance if !words.is_empty() && !is_key(words) && context.is_empty() => {
                return Ok(clock_move(words));
            }
            _ => (words, ""),
        };
        let ids = more.split([' ', ',']).filter(|id| !id.is_empty()).map(str::to_owned).collect_vec();
        let offers_the_ids =
            |wait: &Wait<'_>| wait.options().iter().any(|option| option.id() == ids.first().map(|id| &**id));
        let is_offered_somewhere = self == Self::Choose && run.waits().any(offers_the_ids);
        let wait = self.find(run, key, selected, |wait| !is_offered_somewhere || offers_the_ids(wait))?;
        Ok(Act::Answer(wait.id, self.answer(run, wait, more, ids, context)?))
    }

    /// `more` is the text between the key and `context`, which is the variables in braces. `ids` are its words.
    fn answer(self, run: &Run<'_>, wait: &Wait<'_>, more: &str, ids: Vec<String>, context: &str) -> Result<Answer> {
        let variables = match context {
            "" if self == Self::Trigger => draft::likely_result(wait),
            "" if self == Self::Complete => wait.example_data(),
            "" => Variables::default(),
            _ => Variables::of(&expressions::value(run, Some(wait.token), context)?)
                .context("the variables must be a context, such as `{paid: true}`")?,
        };
        ensure!(context.is_empty() || self != Self::Deny, "`deny` takes no variables");
        Ok(match self {
            Self::Complete => completion_of(wait, variables),
            Self::Throw => {
                ensure!(!more.is_empty(), "name the error's code: `throw [KEY] CODE`");
                Answer::Throw { code: more.trim().into(), message: None, variables }
            }
            Self::Deny => Answer::Deny,
            Self::Choose if wait.job().is_some() => {
                ensure!(!ids.is_empty(), "name the activities to start; `complete` ends the sub-process");
                let activate = ids.into_iter().map(|id| (id, variables.clone())).collect();
                Answer::Steer { variables: Variables::default(), activate, cancels_remaining: false, is_done: false }
            }
            Self::Choose if !context.is_empty() => bail!("a choice takes no variables; `set` changes them"),
            Self::Choose => Answer::Choose { ids },
            _ => Answer::proceed(variables),
        })
    }

    /// Of several waits that a key names, that of the selected token is meant, or else the oldest.
    fn find<'r, 'p>(
        self,
        run: &'r Run<'p>,
        key: &str,
        selected: Option<TokenId>,
        is_possible: impl Fn(&Wait<'p>) -> bool,
    ) -> Result<&'r Wait<'p>> {
        let [word, .., subject] = self.described();
        let open = run.waits().filter(|wait| self.fits(wait) && is_possible(wait)).collect_vec();
        let keys = || open.iter().map(|wait| key_of(run, wait)).take(10).join("`, `");
        ensure!(!open.is_empty(), "no {subject} is waiting; `waits` tells what is");
        let named = open.iter().copied().filter(|wait| key.is_empty() || is_called(wait, key)).collect_vec();
        let own = named.iter().copied().filter(|wait| Some(wait.token) == selected).collect_vec();
        let found = match if own.is_empty() || self == Self::Advance { &named[..] } else { &own[..] } {
            timers if self == Self::Advance => timers.iter().copied().min_by_key(|wait| wait.due()),
            [_, _, ..] if key.is_empty() => bail!("say which to {word}: `{}`", keys()),
            waits => waits.first().copied(),
        };
        found.with_context(|| format!("no {subject} `{key}` is waiting, only `{}`", keys()))
    }
}

/// The job of an ad-hoc sub-process ends it.
pub(super) fn completion_of(wait: &Wait<'_>, variables: Variables) -> Answer {
    match wait.job() {
        Some(job) if job.kind == JobKind::AdHoc => Answer::activating([], variables),
        _ => Answer::proceed(variables),
    }
}

fn clock_move(text: &str) -> Act {
    Act::Perform(Box::new(match cases::instant(text) {
        Some(_) => Instruction::SetTime { time: text.into() },
        None => Instruction::IncreaseTime { duration: text.into() },
    }))
}

/// The id of its node, and its job type or the name of its message or signal.
pub(super) fn names<'w>(wait: &'w Wait<'_>) -> impl Iterator<Item = &'w str> {
    let own = match &wait.on {
        Awaited::Job(job) => Some(&*job.r#type),
        Awaited::Message { name, .. } | Awaited::Signal { name } => Some(&**name),
        _ => None,
    };
    wait.node.id().into_iter().chain(own)
}

fn is_called(wait: &Wait<'_>, key: &str) -> bool {
    names(wait).any(|name| name == key) || key.strip_prefix('#').is_some_and(|number| number.parse() == Ok(wait.id.0))
}

/// The id of its node, unless another wait goes by that too.
pub(super) fn key_of(run: &Run<'_>, wait: &Wait<'_>) -> String {
    let is_unique = |id: &&str| run.waits().all(|other| other.id == wait.id || !is_called(other, id));
    wait.node.id().filter(is_unique).map_or_else(|| format!("#{}", wait.id.0), str::to_owned)
}
