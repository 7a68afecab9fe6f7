//! The assertions on the states of elements.

use bpmn_model::Kind;
use itertools::Itertools;

use super::Checked;
use crate::cases::{ElementSelector, ElementState};
use crate::{Run, State, Token};

/// The element instances of one process instance, the oldest first.
pub(super) struct Instances<'r, 'p> {
    process: &'r Token<'p>,
    all: Vec<&'r Token<'p>>,
    selectors: &'r [ElementSelector],
}

impl<'r, 'p> Instances<'r, 'p> {
    pub(super) fn of(run: &'r Run<'p>, process: &'r Token<'p>, selectors: &'r [ElementSelector]) -> Self {
        let all = run.entered().filter(|token| token.process == process.id && token.is_element_instance());
        Self { process, all: all.collect(), selectors }
    }

    pub(super) fn selected(&self, selector: &'r ElementSelector) -> impl Iterator<Item = &'r Token<'p>> {
        self.all.iter().copied().filter(|token| selector.selects(*token.node))
    }

    pub(super) fn count(&self, selector: &'r ElementSelector, state: ElementState, amount: usize) -> Checked {
        let state = token_state(state).ok_or("The state of one element is IS_ACTIVE, IS_COMPLETED or IS_TERMINATED")?;
        self.ensure_known()?;
        match self.selected(selector).filter(|token| token.state == state).count() == amount {
            true => Ok(()),
            false => Err(format!(
                "Expected {selector} to be {} {}, but {}",
                state_word(state),
                times(amount),
                self.states_of(selector)
            )),
        }
    }

    pub(super) fn are(&self, state: ElementState) -> Checked {
        self.ensure_known()?;
        let has = |selector, state| self.selected(selector).any(|token| token.state == state);
        let all = |expected: &str, holds: &dyn Fn(&'r ElementSelector) -> bool| {
            let Some(selector) = self.selectors.iter().find(|selector| !holds(selector)) else { return Ok(()) };
            Err(format!("Expected {selector} {expected}, but {}", self.states_of(selector)))
        };
        match state {
            ElementState::IsNotActive => all("not to be active", &|selector| !has(selector, State::Active)),
            ElementState::IsNotActivated => {
                all("not to be reached", &|selector| self.selected(selector).next().is_none())
            }
            ElementState::IsActiveExactly => {
                all("to be active", &|selector| has(selector, State::Active))?;
                let other = self.all.iter().find(|token| token.state == State::Active && !self.is_selected(token));
                let only = if self.selectors.is_empty() { "nothing".into() } else { format!("only {}", self.listed()) };
                other.map_or(Ok(()), |other| {
                    Err(format!("Expected {only} to be active, but `{}` is", other.element_id()))
                })
            }
            ElementState::IsCompletedInOrder => self.are_completed_in_order(),
            _ => token_state(state)
                .map_or(Ok(()), |state| all(&format!("to be {}", state_word(state)), &|selector| has(selector, state))),
        }
    }

    fn is_selected(&self, token: &Token<'_>) -> bool {
        self.selectors.iter().any(|selector| selector.selects(*token.node))
    }

    fn are_completed_in_order(&self) -> Checked {
        let completed =
            self.all.iter().copied().filter(|token| token.state == State::Completed && self.is_selected(token));
        let completed = completed.collect_vec();
        let fits = |window: &[&Token<'p>]| {
            window.iter().zip(self.selectors).all(|(token, selector)| selector.selects(*token.node))
        };
        if self.selectors.is_empty() || completed.windows(self.selectors.len()).any(fits) {
            return Ok(());
        }
        let order = completed.iter().map(|token| format!("`{}`", token.element_id())).join(", ");
        let order = if order.is_empty() { "none has completed".into() } else { format!("the order is {order}") };
        Err(format!("Expected {} to be completed in this order, but {order}", self.listed()))
    }

    /// An engine lets "not active" pass for an element that does not exist, so a misspelt id would never be noticed.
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

    pub(super) fn states_of(&self, selector: &'r ElementSelector) -> String {
        let counts = [State::Active, State::Completed, State::Terminated].into_iter().filter_map(|state| {
            let count = self.selected(selector).filter(|token| token.state == state).count();
            (count > 0).then(|| format!("{} {}", state_word(state), times(count)))
        });
        let counts = counts.collect_vec();
        if counts.is_empty() { "it was not reached".into() } else { format!("it is {}", counts.join(" and ")) }
    }
}

fn token_state(state: ElementState) -> Option<State> {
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

pub(super) fn state_word(state: State) -> &'static str {
    match state {
        State::Completed => "completed",
        State::Terminated | State::Withdrawn => "terminated",
        _ => "active",
    }
}
