//! User tasks: who does them, and the listeners that may correct or deny a change.

use bpmn_expr::Value;
use bpmn_expr::value::{Temporal, Zones};
use bpmn_model::Subject;
use bpmn_semantics::Expects;

use super::lifecycle::listeners;
use super::{Done, Next, Refusal, Run, Task};
use crate::dialect::Occasion;
use crate::formula::Formula;
use crate::variables::as_text;
use crate::wait::time_text;
use crate::{Awaited, Corrections, TokenId, UserTask, UserTaskState, Variables};

#[derive(Clone)]
pub(super) struct Record {
    pub(super) task: UserTask,
    /// What the task is again if a listener denies the change that is under way.
    before: UserTask,
}

impl<'p> Run<'p> {
    pub(super) fn create_user_task(&mut self, token: TokenId) -> Done<'p, ()> {
        const USUAL_PRIORITY: i64 = 50;
        let node = self[token].node;
        let assignment = node.file.dialect().assignment(node);
        let mut value =
            |formula: Option<Formula<'p>>| match self.evaluate(token, &formula.unwrap_or_default(), Expects::Text) {
                Err(incident) if incident.needs_the_engine() => {
                    self.note(token, format!("A setting of the task stays empty. {}", incident.message));
                    Ok(Value::Null)
                }
                other => other,
            };
        let text = |value: Value| Some(as_text(&value)).filter(|text| value != Value::Null && !text.is_empty());
        let mut task = UserTask {
            state: UserTaskState::Changing,
            name: text(value(assignment.name)?).unwrap_or(node.name().unwrap_or_default().into()),
            assignee: text(value(assignment.assignee)?),
            candidate_groups: names(&value(assignment.candidate_groups)?),
            candidate_users: names(&value(assignment.candidate_users)?),
            due_date: text(value(assignment.due_date)?),
            follow_up_date: text(value(assignment.follow_up_date)?),
            priority: text(value(assignment.priority)?).and_then(|text| text.parse().ok()).unwrap_or(USUAL_PRIORITY),
        };
        for date in [&mut task.due_date, &mut task.follow_up_date].into_iter().flatten() {
            // Camunda 7 also takes a duration from now.
            let later = Temporal::parse(date, Zones::NONE)
                .and_then(|duration| Temporal::from_unix_millis(self.now)?.plus(&duration));
            if let Some(millis) = later.and_then(|later| later.unix_millis()) {
                *date = time_text(millis);
            }
        }
        let links = std::iter::once(*node).chain(node.extensions()).flat_map(|part| part.links());
        for form in
            Vec::from_iter(links.filter(|link| link.subject == Subject::Form && !self.project.has_form(link.name)))
        {
            self.note(token, format!("No file has the form `{}`, which the engine needs", form.name));
        }
        let assigning = listeners(node, Occasion::TaskAssigning).filter(|_| task.assignee.is_some());
        let tasks = Vec::from_iter(listeners(node, Occasion::TaskCreating).chain(assigning).chain([Task::OfferToUser]));
        self.do_first(token, tasks);
        self.user_tasks.insert(token, Record { before: UserTask { assignee: None, ..task.clone() }, task });
        Ok(())
    }

    pub(super) fn offer_user_task(&mut self, token: TokenId) -> Next {
        self.change_user_task(token, UserTaskState::Created);
        self.begin_wait(token, self[token].node, Awaited::UserTask);
        Next::Wait
    }

    /// The user submits the task. It is complete when its listeners agree.
    pub(super) fn submit_user_task(&mut self, token: TokenId, variables: &Variables) {
        self.change_user_task(token, UserTaskState::Changing);
        self.give_result(token, variables);
        self.do_first(token, listeners(self[token].node, Occasion::TaskCompleting).chain([Task::AcceptFromUser]));
        self.wake(token);
    }

    /// Sets variables from outside, as an operator does. The listeners of an open user task hear of that.
    pub fn update(&mut self, token: TokenId, variables: &Variables) {
        self.set_all(token, variables);
        let is_open = self.user_tasks.get(&token).is_some_and(|record| record.task.state == UserTaskState::Created);
        let tasks = Vec::from_iter(listeners(self[token].node, Occasion::TaskUpdating).filter(|_| is_open));
        if !tasks.is_empty() {
            self.end_waits(token, |wait| matches!(wait.on, Awaited::UserTask));
            self.change_user_task(token, UserTaskState::Changing);
            self.do_first(token, tasks.into_iter().chain([Task::OfferToUser]));
            self.wake(token);
        }
    }

    pub(super) fn complete_user_task(&mut self, token: TokenId) {
        self.change_user_task(token, UserTaskState::Completed);
    }

    /// Returns the listeners that are to run for the cancellation.
    pub(super) fn cancel_user_task(&mut self, token: TokenId) -> Vec<Task<'p>> {
        if self.user_tasks.get(&token).is_none_or(|record| record.task.state == UserTaskState::Completed) {
            return Vec::new();
        }
        self.change_user_task(token, UserTaskState::Cancelled);
        listeners(self[token].node, Occasion::TaskCancelling).collect()
    }

    pub(super) fn correct_user_task(&mut self, token: TokenId, corrections: &Corrections) {
        let Some(Record { task, .. }) = self.user_tasks.get_mut(&token) else { return };
        let Corrections { assignee, due_date, follow_up_date, candidate_users, candidate_groups, priority } =
            corrections.clone();
        for (own, text) in
            [(&mut task.assignee, assignee), (&mut task.due_date, due_date), (&mut task.follow_up_date, follow_up_date)]
        {
            if let Some(text) = text {
                *own = Some(text).filter(|text| !text.is_empty());
            }
        }
        if let Some(users) = candidate_users {
            task.candidate_users = users;
        }
        if let Some(groups) = candidate_groups {
            task.candidate_groups = groups;
        }
        task.priority = priority.unwrap_or(task.priority);
    }

    /// Drops the change that is under way, with its other listeners, and offers the task again.
    pub(super) fn deny(&mut self, token: TokenId, occasion: Occasion) -> Result<(), Refusal> {
        if matches!(occasion, Occasion::TaskCreating | Occasion::TaskCancelling) {
            return Err("A listener cannot deny that a task is created or cancelled".into());
        }
        if let Some(record) = self.user_tasks.get_mut(&token) {
            record.task = record.before.clone();
        }
        let own = self.token_mut(token);
        while own.tasks.pop_front().is_some_and(|task| !matches!(task, Task::OfferToUser | Task::AcceptFromUser)) {}
        own.result = Variables::default();
        own.tasks.push_front(Task::OfferToUser);
        Ok(())
    }

    fn change_user_task(&mut self, token: TokenId, state: UserTaskState) {
        if let Some(record) = self.user_tasks.get_mut(&token) {
            record.task.state = state;
            record.before = record.task.clone();
        }
    }
}

/// The items of a list, or of a text with commas.
fn names(value: &Value) -> Vec<String> {
    match value {
        Value::Null => Vec::new(),
        Value::List(items) => items.iter().map(as_text).collect(),
        _ => as_text(value).split(',').map(str::trim).filter(|name| !name.is_empty()).map(Into::into).collect(),
    }
}
