//! What a node does between its inputs and its outputs, and the code that runs around that.

use bpmn_expr::Value;
use bpmn_model::Kind;
use bpmn_semantics::Expects;

use super::{Done, Next, Run, Task};
use crate::dialect::{Code, Mapping, Occasion, Side, Work};
use crate::formula::Formula;
use crate::wait::ResultUse;
use crate::{Awaited, Incident, Job, JobKind, Role, TokenId, Variables};

impl<'p> Run<'p> {
    pub(super) fn work(&mut self, token: TokenId) -> Done<'p> {
        let (node, role) = (self[token].node, self[token].role);
        if let Some(engine) = node.file.profile.engine.filter(|engine| !engine.supports(node.kind())) {
            return Err(Incident::failed(format!("{} does not run this kind of element", engine.title)));
        }
        for name in node.file.dialect().unplayed(node).into_iter().filter(|_| !matches!(role, Role::Instance(_))) {
            self.note(token, format!("The runner does not play its `{name}`"));
        }
        match role {
            // An event sub-process has interrupted it already.
            _ if self[token].is_closing => return Ok(self.await_children(token)),
            Role::Process => return self.start_scope(token),
            Role::Body => return self.start_body(token),
            _ if !self.begin_round(token)? => return Ok(Next::GoOn),
            _ => {}
        }
        match node.kind() {
            Kind::AdHocSubProcess => self.start_ad_hoc(token),
            Kind::SubProcess | Kind::Transaction => self.start_scope(token),
            Kind::ReceiveTask | Kind::IntermediateCatchEvent => self.catch(token),
            Kind::EventBasedGateway => self.catch_first(token),
            Kind::IntermediateThrowEvent | Kind::EndEvent => self.throw(token),
            Kind::ComplexGateway => Err(Incident::unplayable("The runner does not play complex gateways")),
            _ if node.is(Kind::Gateway) || node.is(Kind::Event) => Ok(Next::GoOn),
            _ => self.implement(token),
        }
    }

    pub(super) fn implement(&mut self, token: TokenId) -> Done<'p> {
        let node = self[token].node;
        match node.file.dialect().work(node) {
            Work::Nothing => Ok(Next::GoOn),
            Work::Code(code, result) => {
                let Some(value) = self.compute(token, &code, result, JobKind::Task, ResultUse::Result)? else {
                    return Ok(Next::Wait);
                };
                self.give_result(token, &result.map(|name| (name, value)).into_iter().collect());
                Ok(Next::GoOn)
            }
            Work::Decision(call) => self.decide(token, &call).map(|()| Next::GoOn),
            Work::Call(call) => Ok(self.prepare_call(token, call)),
            Work::UserTask => self.create_user_task(token).map(|()| Next::GoOn),
            Work::Unplayable(why) => Err(Incident::unplayable(why)),
        }
    }

    pub(super) fn listen(&mut self, token: TokenId, occasion: Occasion, code: &Code<'p>) -> Done<'p> {
        let kind = match occasion {
            Occasion::BeforeAll | Occasion::Start | Occasion::End | Occasion::Cancel | Occasion::Take => {
                JobKind::Listener
            }
            _ => JobKind::TaskListener,
        };
        Ok(self.compute(token, code, None, kind, ResultUse::Listener(occasion))?.map_or(Next::Wait, |_| Next::GoOn))
    }

    pub(super) fn map(&mut self, token: TokenId, side: Side, mapping: &Mapping<'p>) -> Done<'p> {
        let Some(value) = self.mapped_value(token, token, mapping, ResultUse::Mapping(side, mapping.target))? else {
            return Ok(Next::Wait);
        };
        self.set_mapped(token, side, mapping.target, value);
        Ok(Next::GoOn)
    }

    /// The value of a mapping's source in `scope`, or None if `token` now waits for a job that gives it.
    pub(super) fn mapped_value(
        &mut self,
        token: TokenId,
        scope: TokenId,
        mapping: &Mapping<'p>,
        result_use: ResultUse<'p>,
    ) -> Done<'p, Option<Value>> {
        match self.evaluate(scope, &mapping.source, Expects::Anything) {
            Err(incident) if incident.needs_the_engine() => {
                let r#type = if let Formula::Foreign(language) = mapping.source { language } else { mapping.target };
                self.open_job(
                    token,
                    Job { r#type: r#type.into(), kind: JobKind::Mapping, gives: Some(mapping.target), result_use },
                );
                Ok(None)
            }
            other => other.map(Some),
        }
    }

    /// The value of the code, or None if the token now waits for its job.
    fn compute(
        &mut self,
        token: TokenId,
        code: &Code<'p>,
        gives: Option<&'p str>,
        kind: JobKind,
        result_use: ResultUse<'p>,
    ) -> Done<'p, Option<Value>> {
        match code.formula.as_ref().map(|formula| self.evaluate(token, formula, Expects::Anything)) {
            Some(Ok(value)) => return Ok(Some(value)),
            Some(Err(incident)) if !incident.needs_the_engine() => return Err(incident),
            _ => {}
        }
        let r#type = self.text(token, &code.job_type, "job type")?;
        self.open_job(token, Job { r#type, kind, gives, result_use });
        Ok(None)
    }

    pub(super) fn open_job(&mut self, token: TokenId, job: Job<'p>) {
        self.begin_wait(token, self[token].node, Awaited::Job(job));
    }

    /// Goes on after a job of any kind but that of an ad-hoc sub-process.
    pub(super) fn complete_job(&mut self, token: TokenId, result_use: ResultUse<'p>, variables: &Variables) {
        let mut given = |name: &str| {
            variables.get(name).cloned().unwrap_or_else(|| {
                self.note(token, format!("The job did not give `{name}`, so that is null"));
                Value::Null
            })
        };
        match result_use {
            ResultUse::Mapping(side, target) => {
                let value = given(target);
                self.set_mapped(token, side, target, value);
            }
            ResultUse::Passed(target) => {
                let value = given(target);
                self.token_mut(token).result.set(target, value);
            }
            ResultUse::Listener(_) if self[token].rules().sets_results_at_once => self.set_all(token, variables),
            ResultUse::Listener(Occasion::BeforeAll | Occasion::Start) => self.set_all_local(token, variables),
            ResultUse::Listener(_) => self.set_all(self.outside(token), variables),
            ResultUse::Result | ResultUse::AdHoc => {
                self.give_result(token, variables);
                self.do_first(token, [Task::CheckJobResult]);
            }
        }
        self.wake(token);
    }
}
