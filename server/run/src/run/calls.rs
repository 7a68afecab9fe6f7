//! Call activities, and the variables that go to the called process and come back.

use bpmn_semantics::Expects;

use super::{Done, Next, Run, Task};
use crate::dialect::{Call, Passed, Side, Work};
use crate::variables::{stored, weight};
use crate::wait::ResultUse;
use crate::{Incident, Job, JobKind, Role, TokenId, Variables};

impl<'p> Run<'p> {
    /// From now on a call of this process ends at once, with these variables.
    pub(crate) fn mock_process(&mut self, id: &str, variables: Variables) {
        self.mocked_processes.insert(id.into(), variables);
    }

    /// The variables gather in the token's result: first those to pass, and then those that come back.
    pub(super) fn prepare_call(&mut self, token: TokenId, call: Call<'p>) -> Next {
        let pass = |side, list: Vec<Passed<'p>>| list.into_iter().map(move |passed| Task::Pass(side, passed));
        let tasks = pass(Side::Input, call.passes).chain([Task::StartCall]).chain(pass(Side::Output, call.returns));
        self.do_first(token, tasks);
        Next::GoOn
    }

    pub(super) fn pass(&mut self, token: TokenId, side: Side, passed: &Passed<'p>) -> Done<'p> {
        let Some(scope) = (if side == Side::Input { Some(token) } else { self[token].called }) else {
            return Ok(Next::GoOn);
        };
        let variables = match passed {
            Passed::One(mapping) => {
                match self.mapped_value(token, scope, mapping, ResultUse::Passed(mapping.target))? {
                    Some(value) => Variables::from_iter([(mapping.target, value)]),
                    None => return Ok(Next::Wait),
                }
            }
            _ => self.gather(scope, std::slice::from_ref(passed))?,
        };
        match side {
            Side::Input => self.token_mut(token).result.merge(&variables),
            Side::Output => self.give_result(token, &variables),
        }
        Ok(Next::GoOn)
    }

    pub(super) fn gather(&mut self, scope: TokenId, list: &[Passed<'p>]) -> Done<'p, Variables> {
        let mut variables = Variables::default();
        for passed in list {
            match passed {
                Passed::All => variables.merge(&self.visible(scope)),
                Passed::Local => variables.merge(&self[scope].variables),
                Passed::One(mapping) => {
                    variables.set(mapping.target, self.evaluate(scope, &mapping.source, Expects::Anything)?);
                }
            }
        }
        Ok(variables)
    }

    pub(super) fn start_call(&mut self, token: TokenId) -> Done<'p> {
        let node = self[token].node;
        let Work::Call(call) = node.file.dialect().work(node) else { return Ok(Next::GoOn) };
        let id = self.text(token, &call.process, "process id")?;
        let mock = self.mocked_processes.get(&id).cloned();
        let found = if mock.is_some() { Ok(node) } else { self.find_process(&id, Some(node.file)) };
        let process = match found {
            Ok(process) => process,
            Err(_) if self[token].rules().is_sketch => {
                self.token_mut(token).result = Variables::default();
                let r#type = if id.is_empty() { node.id_or_empty().into() } else { id };
                self.open_job(token, Job { r#type, kind: JobKind::Task, gives: None, result_use: ResultUse::Result });
                return Ok(Next::Wait);
            }
            Err(message) => {
                return Err(Incident { lacks: Some((bpmn_model::Subject::Process, id)), ..Incident::failed(message) });
            }
        };
        if mock.is_none() {
            super::starts::first_nodes(process)?;
        }
        let called = self.spawn(process, Role::Process, Some(token));
        let own = self.token_mut(token);
        own.called = Some(called);
        let passed = std::mem::take(&mut own.result);
        self.evaluation_steps += weight(&passed.to_value());
        self.token_mut(called).variables = passed.iter().map(|(name, value)| (name, stored(value))).collect();
        if let Some(variables) = mock {
            self.token_mut(called).mocked = Some(id);
            self.set_all_local(called, &variables);
        }
        Ok(self.await_children(token))
    }
}
