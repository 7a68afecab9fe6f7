//! The assertions of a case. Each failure says what was expected and what is so.

use std::fmt::Debug;

use bpmn_model::Kind;
use itertools::Itertools;

use super::player::instant;
use super::{
    ElementSelector, ElementState, ExpectedUserTask, Instruction, MessageSelector, ProcessState, SubscriptionState,
    TaskState,
};
use crate::variables::{brief, from_json, stored};
use crate::{Awaited, Happening, Run, State, Token, UserTaskState, Variables};

type Checked = Result<(), String>;

pub(super) fn check(run: &Run<'_>, instruction: &Instruction) -> Checked {
    match instruction {
        Instruction::AssertProcessInstance { process_instance_selector, state, has_active_incidents } => {
            process(run, process_instance_selector.find(run)?, *state, *has_active_incidents)
        }
        Instruction::AssertElementInstance { process_instance_selector, element_selector, state, amount } => {
            let instances =
                Instances::of(run, process_instance_selector.find(run)?, std::slice::from_ref(element_selector));
            instances.count(element_selector, *state, amount.unwrap_or(1))
        }
        Instruction::AssertElementInstances { process_instance_selector, element_selectors, state } => {
            Instances::of(run, process_instance_selector.find(run)?, element_selectors).are(*state)
        }
        Instruction::AssertVariables {
            process_instance_selector,
            element_selector,
            variable_names,
            variables: expected,
        } => {
            let process = process_instance_selector.find(run)?;
            let Some(selector) = element_selector else { return variables(process, variable_names, expected) };
            let instances = Instances::of(run, process, std::slice::from_ref(selector));
            let first = instances.selected(selector).next();
            variables(
                first.ok_or_else(|| format!("Expected variables in {selector}, but {}", instances.told(selector)))?,
                variable_names,
                expected,
            )
        }
        Instruction::AssertProcessInstanceMessageSubscription {
            process_instance_selector,
            message_selector,
            state,
        } => subscription(run, process_instance_selector.find(run)?, message_selector, *state),
        Instruction::AssertUserTask(expected) => user_task(run, expected),
        Instruction::AssertDecision {
            decision_selector,
            output,
            matched_rules,
            not_matched_rules,
            no_matched_rules,
        } => {
            let found = run.events().iter().find_map(|event| match &event.what {
                Happening::DecisionEvaluated(decision) if decision_selector.selects(decision) => Some(decision),
                _ => None,
            });
            let decision = found.ok_or_else(|| format!("No decision with {decision_selector} was evaluated"))?;
            let matched = decision.rules.iter().map(|rule| rule.index).collect_vec();
            let output = output.as_ref().map(from_json).transpose().map_err(|error| error.to_string())?;
            let expected = match output.filter(|output| stored(output) != stored(&decision.value)) {
                Some(output) => format!("the output {}", brief(&output)),
                None if !matched_rules.iter().all(|rule| matched.contains(rule)) => {
                    format!("the rules {matched_rules:?} to match")
                }
                None if not_matched_rules.iter().any(|rule| matched.contains(rule)) => {
                    format!("the rules {not_matched_rules:?} not to match")
                }
                None if *no_matched_rules && !matched.is_empty() => "no rule to match".into(),
                None => return Ok(()),
            };
            Err(format!("Expected {expected}, but {}", crate::event::told(decision)))
        }
        _ => Ok(()),
    }
}

fn process(run: &Run<'_>, process: &Token<'_>, state: Option<ProcessState>, has_incidents: Option<bool>) -> Checked {
    let expected = state.and_then(|state| match state {
        ProcessState::IsActive => Some(State::Active),
        ProcessState::IsCompleted => Some(State::Completed),
        ProcessState::IsTerminated => Some(State::Terminated),
        ProcessState::IsCreated => None,
    });
    let id = process.element_id();
    if let Some(expected) = expected.filter(|&expected| expected != process.state) {
        return Err(format!(
            "Expected the instance of `{id}` to be {}, but it is {}",
            word(expected),
            word(process.state)
        ));
    }
    let incident = run.waits().find(|wait| wait.incident().is_some() && run[wait.token].process == process.id);
    match (has_incidents, incident) {
        (Some(true), None) => Err(format!("Expected an incident in `{id}`, but there is none")),
        (Some(false), Some(wait)) => {
            Err(format!("Expected no incident in `{id}`, but {} has one", wait.node.described()))
        }
        _ => Ok(()),
    }
}

fn word(state: State) -> &'static str {
    match state {
        State::Completed => "completed",
        State::Terminated | State::Withdrawn => "terminated",
        _ => "active",
    }
}

/// The element instances of one process instance, the oldest first.
struct Instances<'r, 'p> {
    process: &'r Token<'p>,
    all: Vec<&'r Token<'p>>,
    selectors: &'r [ElementSelector],
}

impl<'r, 'p> Instances<'r, 'p> {
    fn of(run: &'r Run<'p>, process: &'r Token<'p>, selectors: &'r [ElementSelector]) -> Self {
        let entered = run
            .events()
            .iter()
            .filter(|event| matches!(event.what, Happening::Entered))
            .filter_map(|event| event.token);
        let all =
            entered.map(|token| &run[token]).filter(|token| token.process == process.id && token.is_element_instance());
        Self { process, all: all.collect(), selectors }
    }

    fn selected(&self, selector: &'r ElementSelector) -> impl Iterator<Item = &'r Token<'p>> {
        self.all.iter().copied().filter(|token| selector.selects(*token.node))
    }

    fn count(&self, selector: &'r ElementSelector, state: ElementState, amount: usize) -> Checked {
        let state = plain(state).ok_or("The state of one element is IS_ACTIVE, IS_COMPLETED or IS_TERMINATED")?;
        self.ensure_known()?;
        match self.selected(selector).filter(|token| token.state == state).count() == amount {
            true => Ok(()),
            false => {
                Err(format!("Expected {selector} to be {} {}, but {}", word(state), times(amount), self.told(selector)))
            }
        }
    }

    fn are(&self, state: ElementState) -> Checked {
        self.ensure_known()?;
        let has = |selector, state| self.selected(selector).any(|token| token.state == state);
        let all = |expected: &str, holds: &dyn Fn(&'r ElementSelector) -> bool| match self
            .selectors
            .iter()
            .find(|selector| !holds(selector))
        {
            Some(selector) => Err(format!("Expected {selector} {expected}, but {}", self.told(selector))),
            None => Ok(()),
        };
        let is_named = |token: &&Token<'p>| self.selectors.iter().any(|selector| selector.selects(*token.node));
        match state {
            ElementState::IsNotActive => all("not to be active", &|selector| !has(selector, State::Active)),
            ElementState::IsNotActivated => {
                all("not to be reached", &|selector| self.selected(selector).next().is_none())
            }
            ElementState::IsActiveExactly => {
                all("to be active", &|selector| has(selector, State::Active))?;
                let other = self.all.iter().find(|token| token.state == State::Active && !is_named(token));
                let only = if self.selectors.is_empty() { "nothing".into() } else { format!("only {}", self.listed()) };
                other.map_or(Ok(()), |other| {
                    Err(format!("Expected {} to be active, but `{}` is", only, other.element_id()))
                })
            }
            ElementState::IsCompletedInOrder => {
                let completed = self
                    .all
                    .iter()
                    .copied()
                    .filter(|token| token.state == State::Completed)
                    .filter(is_named)
                    .collect_vec();
                let fits = |window: &[&Token<'p>]| {
                    window.iter().zip(self.selectors).all(|(token, selector)| selector.selects(*token.node))
                };
                if self.selectors.is_empty() || completed.windows(self.selectors.len()).any(fits) {
                    return Ok(());
                }
                let order = completed.iter().map(|token| format!("`{}`", token.element_id())).join(", ");
                let order =
                    if order.is_empty() { "none has completed".into() } else { format!("the order is {order}") };
                Err(format!("Expected {} to be completed in this order, but {order}", self.listed()))
            }
            _ => plain(state)
                .map_or(Ok(()), |state| all(&format!("to be {}", word(state)), &|selector| has(selector, state))),
        }
    }

    /// An engine lets "not active" pass for an element that does not exist, which hides a slip for good.
    fn ensure_known(&self) -> Checked {
        let nodes = self.process.node.descendants().filter(|element| element.is(Kind::FlowNode));
        let is_known = |selector: &&'r ElementSelector| {
            self.selected(selector).next().is_some() || nodes.clone().any(|node| selector.selects(node))
        };
        let Some(unknown) = self.selectors.iter().find(|selector| !is_known(selector)) else { return Ok(()) };
        let near = unknown
            .element_id
            .as_ref()
            .and_then(|id| bpmn_model::closest(id, nodes.clone().filter_map(|node| node.id())));
        let hint = bpmn_model::suggestion(near);
        Err(format!("The process `{}` has no element {unknown}{hint}", self.process.element_id()))
    }

    fn listed(&self) -> String {
        self.selectors.iter().join(", ")
    }

    fn told(&self, selector: &'r ElementSelector) -> String {
        let counts = [State::Active, State::Completed, State::Terminated].into_iter().filter_map(|state| {
            let count = self.selected(selector).filter(|token| token.state == state).count();
            (count > 0).then(|| format!("{} {}", word(state), times(count)))
        });
        let counts = counts.collect_vec();
        if counts.is_empty() { "it was not reached".into() } else { format!("it is {}", counts.join(" and ")) }
    }
}

fn plain(state: ElementState) -> Option<State> {
    match state {
        ElementState::IsActive => Some(State::Active),
        ElementState::IsCompleted => Some(State::Completed),
        ElementState::IsTerminated => Some(State::Terminated),
        _ => None,
    }
}

fn times(count: usize) -> String {
    if count == 1 { "once".into() } else { format!("{count} times") }
}

fn variables(scope: &Token<'_>, names: &[String], expected: &Variables) -> Checked {
    let own = &scope.variables;
    if let Some(name) = names
        .iter()
        .map(String::as_str)
        .chain(expected.iter().map(|(name, _)| name))
        .find(|name| own.get(name).is_none())
    {
        let others = own.iter().map(|(name, _)| format!("`{name}`")).join(", ");
        let others = if others.is_empty() { "none".into() } else { format!("only {others}") };
        return Err(format!("Expected a variable `{name}` in {}, but it has {others}", scope.described()));
    }
    let mut pairs = expected.iter().filter_map(|(name, expected)| Some((name, expected, own.get(name)?)));
    match pairs.find(|(_, expected, actual)| stored(expected) != **actual) {
        Some((name, expected, actual)) => {
            Err(format!("Expected `{name}` to be {}, but it is {}", expected.to_json(), actual.to_json()))
        }
        None => Ok(()),
    }
}

fn subscription(run: &Run<'_>, process: &Token<'_>, selector: &MessageSelector, state: SubscriptionState) -> Checked {
    let is_waiting = run.waits().any(|wait| {
        run[wait.token].process == process.id
            && matches!(&wait.on, Awaited::Message { name, key } if selector.selects(name, key.as_ref()))
    });
    let is_correlated = run.events().iter().any(|event| {
        event.token.is_some_and(|token| run[token].process == process.id)
            && matches!(&event.what, Happening::MessageCorrelated { name, key } if selector.selects(name, key.as_ref()))
    });
    match state {
        SubscriptionState::IsWaiting if !is_waiting => {
            Err(format!("Expected the instance to wait for {selector}, but it does not"))
        }
        SubscriptionState::IsNotWaiting if is_waiting => {
            Err(format!("Expected the instance not to wait for {selector}, but it does"))
        }
        SubscriptionState::IsCorrelated if !is_correlated => {
            Err(format!("Expected the instance to have got {selector}, but it has not"))
        }
        _ => Ok(()),
    }
}

fn user_task(run: &Run<'_>, expected: &ExpectedUserTask) -> Checked {
    fn same<T: PartialEq + Debug>(what: &str, expected: Option<T>, actual: Option<T>) -> Checked {
        let Some(expected) = expected.filter(|expected| Some(expected) != actual.as_ref()) else { return Ok(()) };
        let actual = actual.map_or("none".into(), |actual| format!("{actual:?}"));
        Err(format!("Expected the task's {what} to be {expected:?}, but it is {actual}"))
    }
    let selector = &expected.user_task_selector;
    let found = run.user_tasks().find(|(token, task)| selector.selects(run, token, Some(task)));
    let (token, task) = found.ok_or_else(|| format!("No user task with {selector} was created"))?;
    let state = expected.state.map(|state| match state {
        TaskState::IsCreated => "created",
        TaskState::IsCompleted => "completed",
        TaskState::IsCanceled => "cancelled",
        TaskState::IsFailed => "failed",
    });
    let actual = match task.state {
        UserTaskState::Changing => "with its listeners",
        UserTaskState::Created => "created",
        UserTaskState::Completed => "completed",
        UserTaskState::Cancelled => "cancelled",
    };
    same("state", state, Some(actual))?;
    same("assignee", expected.assignee.as_ref(), task.assignee.as_ref())?;
    same("priority", expected.priority, Some(task.priority))?;
    same("id", expected.element_id.as_deref(), Some(token.element_id()))?;
    same("name", expected.name.as_ref(), Some(&task.name))?;
    for (what, expected, actual) in [
        ("due date", &expected.due_date, &task.due_date),
        ("follow-up date", &expected.follow_up_date, &task.follow_up_date),
    ] {
        let [one, other] = [expected, actual].map(|date| date.as_deref().and_then(instant));
        same(what, expected.as_ref().filter(|_| one.is_none() || one != other), actual.as_ref())?;
    }
    let lacking = expected.candidate_groups.iter().find(|group| !task.candidate_groups.contains(group));
    lacking.map_or(Ok(()), |group| {
        Err(format!("Expected `{group}` among the task's candidate groups, but they are {:?}", task.candidate_groups))
    })
}
