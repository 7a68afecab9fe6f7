//! Activities that run more than once: multi-instance ones, and those with a standard loop.

use bpmn_expr::{Tree, Value};
use bpmn_model::Kind;
use bpmn_semantics::Expects;

use super::{Done, Next, Run, Task};
use crate::dialect::{Mapping, Repetition};
use crate::formula::Formula;
use crate::variables::{as_text, stored};
use crate::{Incident, Node, Role, TokenId, Variables};

const MOST_INSTANCES: usize = 5_000;

impl<'p> Run<'p> {
    pub(super) fn start_body(&mut self, body: TokenId) -> Done<'p> {
        let repetition = self.repetition(body);
        let total = match (&repetition.count, self.items(body, &repetition)?) {
            (Some(count), _) => self.count(body, count)?,
            (None, Some(items)) => items.len(),
            (None, None) if self[body].rules().is_sketch => {
                self.note(body, "It does not say how many instances it has, so it gets one");
                1
            }
            (None, None) => return Err(Incident::failed("It has no collection to go through")),
        };
        if total > MOST_INSTANCES {
            return Err(Incident::unplayable(format!("It has more than {MOST_INSTANCES} instances")));
        }
        let own = self.token_mut(body);
        own.total = total;
        if let Some(output) = repetition.output {
            own.variables.set(output.target, vec![Value::Null; total].into());
        }
        self.do_first(body, [Task::Iterate]);
        Ok(Next::GoOn)
    }

    pub(super) fn iterate(&mut self, body: TokenId) -> Done<'p> {
        let (node, started, total) = (self[body].node, self[body].started, self[body].total);
        if started == total || self[body].is_closing {
            return Ok(Next::GoOn);
        }
        let repetition = self.repetition(body);
        // Engines read the collection again for each instance of a sequence.
        let items = self.items(body, &repetition)?.unwrap_or_default();
        let is_sequential = marker(node).is_some_and(|marker| marker.flag("isSequential") == Some(true));
        let end = if is_sequential { started + 1 } else { total };
        for index in started..end {
            let mut locals = Variables::default();
            if let Some(name) = repetition.output.as_ref().and_then(result_variable) {
                locals.set(&name, Value::Null);
            }
            if let Some(name) = repetition.item {
                locals.set(name, items.get(index).cloned().unwrap_or_default());
            }
            locals.set(
                repetition.index.unwrap_or("loopCounter"),
                (index as i64 + self[body].rules().first_loop_counter).into(),
            );
            let instance = self.spawn(node, Role::Instance(index), Some(body));
            self.token_mut(instance).variables = locals.iter().map(|(name, value)| (name, stored(value))).collect();
        }
        self.token_mut(body).started = end;
        self.publish_counts(body, self[body].completed);
        self.do_first(body, [Task::Iterate]);
        Ok(self.await_children(body))
    }

    /// Collects the output of an instance that is about to complete, and ends the others if that was enough.
    pub(super) fn count_instance(&mut self, instance: TokenId, body: TokenId, index: usize) -> Done<'p, ()> {
        if let Some(output) = self.repetition(body).output {
            let (value, mut list) =
                (self.evaluate(instance, &output.source, Expects::Anything)?, self[body].list(output.target));
            if let Some(slot) = list.get_mut(index) {
                *slot = stored(&value);
            }
            self.token_mut(body).variables.set(output.target, list.into());
        }
        let completed = self[body].completed + 1;
        let counts = self.publish_counts(body, completed);
        let condition = marker(self[body].node).and_then(completion_condition);
        let is_enough =
            condition.map(|condition| self.evaluate_with(Some(instance), &counts, &condition, Expects::Boolean));
        if is_enough.transpose()? == Some(Value::Boolean(true)) {
            self.token_mut(body).is_closing = true;
            self.terminate_children(body, Some(instance));
        }
        self.token_mut(body).completed = completed;
        Ok(())
    }

    /// Gives the scope around a multi-instance body or an ad-hoc sub-process the list that it has collected.
    pub(super) fn hand_out_collection(&mut self, token: TokenId) {
        let own = &self[token];
        let output = match own.role {
            Role::Body => self.repetition(token).output,
            _ if own.is(Kind::AdHocSubProcess) => own.node.file.dialect().ad_hoc(own.node).output,
            _ => None,
        };
        if let (Some(output), Some(scope)) = (output, own.parent) {
            self.set(scope, output.target, &own.list(output.target).into());
        }
    }

    /// The counts for a completion condition. In Camunda 7 they are variables of the body, which instances see too.
    fn publish_counts(&mut self, body: TokenId, completed: usize) -> Variables {
        let own = self.token_mut(body);
        let counts = [own.total, own.started - completed, completed].map(|count| Value::from(count as i64));
        let mut counts: Variables = own.rules().instance_counts.into_iter().zip(counts).collect();
        match own.rules().sets_results_at_once {
            true => own.variables.merge(&counts),
            false => _ = counts.set("numberOfTerminatedInstances", 0.into()),
        }
        counts
    }

    fn repetition(&self, body: TokenId) -> Repetition<'p> {
        marker(self[body].node).map(|marker| marker.file.dialect().repetition(marker)).unwrap_or_default()
    }

    fn items(&mut self, body: TokenId, repetition: &Repetition<'p>) -> Done<'p, Option<Vec<Value>>> {
        let Some(collection) = &repetition.collection else { return Ok(None) };
        let Value::List(items) = self.evaluate(body, collection, Expects::List)? else { return Ok(None) };
        Ok(Some(items.to_vec()))
    }

    fn count(&mut self, body: TokenId, formula: &Formula<'p>) -> Done<'p, usize> {
        let value = self.evaluate(body, formula, Expects::Number)?;
        let count = as_text(&value).trim().parse::<f64>().ok().filter(|count| *count >= 0.0);
        count
            .map(|count| count as usize)
            .ok_or_else(|| self.unexpected(Some(body), formula, &value, "a count").needing(formula, Expects::Number))
    }

    /// Whether the activity is to do its work now. With a standard loop, it is asked again afterwards.
    pub(super) fn begin_round(&mut self, token: TokenId) -> Done<'p, bool> {
        let Some(marker) = self[token].node.child_node(Kind::StandardLoopCharacteristics) else { return Ok(true) };
        if !self[token].rules().is_sketch || loop_condition(marker).is_none() {
            self.note(
                token,
                if self[token].rules().is_sketch {
                    "Its loop has no condition, so it runs once"
                } else {
                    "The engine ignores its loop"
                },
            );
            return Ok(true);
        }
        if self[token].started == 0 && marker.flag("testBefore") == Some(true) && !self.loops_again(token, marker)? {
            return Ok(false);
        }
        self.token_mut(token).started += 1;
        self.do_first(token, [Task::Repeat]);
        Ok(true)
    }

    pub(super) fn repeat(&mut self, token: TokenId) -> Done<'p, ()> {
        let Some(marker) = self[token].node.child_node(Kind::StandardLoopCharacteristics) else { return Ok(()) };
        if self.loops_again(token, marker)? {
            self.do_first(token, [Task::Work]);
        }
        Ok(())
    }

    fn loops_again(&mut self, token: TokenId, marker: Node<'p>) -> Done<'p, bool> {
        self.ensure_within_limits(token)?;
        let rounds = self[token].started;
        if rounds >= MOST_INSTANCES {
            return Err(Incident::unplayable(format!("Its loop has more than {MOST_INSTANCES} rounds")));
        }
        self.token_mut(token).variables.set("loopCounter", (rounds as i64).into());
        let is_below_limit = marker.number("loopMaximum").is_none_or(|most| (rounds as f64) < most);
        Ok(is_below_limit && self.holds(token, &loop_condition(marker).unwrap_or_default())?)
    }
}

fn marker(activity: Node<'_>) -> Option<Node<'_>> {
    activity.child_node(Kind::MultiInstanceLoopCharacteristics)
}

fn loop_condition(marker: Node<'_>) -> Option<Formula<'_>> {
    written_condition(marker.child_node(Kind::LoopCondition)?)
}

pub(super) fn completion_condition(holder: Node<'_>) -> Option<Formula<'_>> {
    written_condition(holder.child_node(Kind::CompletionCondition)?)
}

pub(super) fn written_condition(holder: Node<'_>) -> Option<Formula<'_>> {
    (!holder.text().trimmed().is_empty()).then(|| holder.file.dialect().condition(holder))
}

/// The variable that an output element only reads. The engine makes it local to each instance.
pub(super) fn result_variable(output: &Mapping<'_>) -> Option<String> {
    let Formula::Expression(text, language) = output.source else { return None };
    let tree = Tree::parse(text, language);
    Some(tree.path(tree.root())?[0].name.to_owned())
}
