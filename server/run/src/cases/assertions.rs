//! The assertions of a case. Each failure says what was expected and what is so.

mod elements;

use std::fmt::Debug;

use itertools::Itertools;

use self::elements::{Instances, state_word};
use super::player::instant;
use super::{
    DecisionSelector, ExpectedUserTask, Instruction, MessageSelector, ProcessState, SubscriptionState, TaskState,
};
use crate::event::decision_text;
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
                first.ok_or_else(|| {
                    format!("Expected variables in {selector}, but {}", instances.states_of(selector))
                })?,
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
        } => decision(run, decision_selector, output.as_ref(), [matched_rules, not_matched_rules], *no_matched_rules),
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
            state_word(expected),
            state_word(process.state)
        ));
    }
    let incident = run.incidents().find(|wait| run[wait.token].process == process.id);
    match (has_incidents, incident) {
        (Some(true), None) => Err(format!("Expected an incident in `{id}`, but there is none")),
        (Some(false), Some(wait)) => {
            Err(format!("Expected no incident in `{id}`, but {} has one", wait.node.described()))
        }
        _ => Ok(()),
    }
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

fn decision(
    run: &Run<'_>,
    selector: &DecisionSelector,
    output: Option<&serde_json::Value>,
    [matched_rules, not_matched_rules]: [&[usize]; 2],
    no_matched_rules: bool,
) -> Checked {
    let found = run.events().iter().find_map(|event| match &event.what {
        Happening::DecisionEvaluated(decision) if selector.selects(decision) => Some(decision),
        _ => None,
    });
    let decision = found.ok_or_else(|| format!("No decision with {selector} was evaluated"))?;
    let matched = decision.rules.iter().map(|rule| rule.index).collect_vec();
    let output = output.map(from_json).transpose().map_err(|error| error.to_string())?;
    let expected = match output.filter(|output| stored(output) != stored(&decision.value)) {
        Some(output) => format!("the output {}", brief(&output)),
        None if !matched_rules.iter().all(|rule| matched.contains(rule)) => {
            format!("the rules {matched_rules:?} to match")
        }
        None if not_matched_rules.iter().any(|rule| matched.contains(rule)) => {
            format!("the rules {not_matched_rules:?} not to match")
        }
        None if no_matched_rules && !matched.is_empty() => "no rule to match".into(),
        None => return Ok(()),
    };
    Err(format!("Expected {expected}, but {}", decision_text(decision)))
}
