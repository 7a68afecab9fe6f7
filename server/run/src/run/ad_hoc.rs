//! Ad-hoc sub-processes, whose activities the model, a worker or the user starts.

use bpmn_expr::Value;
use bpmn_model::Kind;
use bpmn_semantics::{Expects, camunda8};
use itertools::Itertools;

use super::repetition::completion_condition;
use super::{Done, Next, Refusal, Run, Task};
use crate::variables::{as_text, stored};
use crate::wait::ResultUse;
use crate::{Awaited, Incident, Job, JobKind, Node, Role, TokenId, Variables};

impl<'p> Run<'p> {
    pub(super) fn start_ad_hoc(&mut self, scope: TokenId) -> Done<'p> {
        let node = self[scope].node;
        let settings = node.file.dialect().ad_hoc(node);
        let own = self.token_mut(scope);
        if !own.rules().is_sketch {
            own.variables.set("adHocSubProcessElements", entries(node).map(description).collect());
        }
        if let Some(output) = settings.output {
            own.variables.set(output.target, Vec::<Value>::new().into());
        }
        let mut first = Vec::new();
        if let Some(active) = settings.active.filter(|_| settings.job_type.is_none())
            && let Value::List(ids) = self.evaluate(scope, &active, Expects::List)?
        {
            first = ids.iter().map(|id| entry(node, &as_text(id))).try_collect().map_err(Incident::failed)?;
        }
        match first.is_empty() {
            true => self.ask_what_next(scope)?,
            false => first.into_iter().for_each(|node| self.activate(scope, node, &Variables::default())),
        }
        Ok(Next::Wait)
    }

    /// Does what the sub-process's job answers.
    pub(super) fn steer(
        &mut self,
        scope: TokenId,
        activate: &[(Node<'p>, &Variables)],
        cancels_remaining: bool,
        is_done: bool,
    ) {
        if cancels_remaining {
            self.terminate_children(scope, None);
        }
        activate.iter().for_each(|&(node, variables)| self.activate(scope, node, variables));
        if is_done {
            self.close(scope);
        }
    }

    pub(super) fn activate(&mut self, scope: TokenId, node: Node<'p>, variables: &Variables) {
        let activation = self.spawn(self[scope].node, Role::Activation, Some(scope));
        self.token_mut(activation).tasks.push_back(Task::StartAt(vec![node]));
        self.set_all_local(activation, variables);
    }

    /// `part` is an activation or an event sub-process that is about to complete.
    pub(super) fn count_activation(&mut self, part: TokenId, scope: TokenId) -> Done<'p, ()> {
        let node = self[scope].node;
        let settings = node.file.dialect().ad_hoc(node);
        let output = settings.output.filter(|_| self[part].role == Role::Activation);
        let output = output
            .map(|output| Ok((output.target, self.evaluate(part, &output.source, Expects::Anything)?)))
            .transpose()?;
        let condition = completion_condition(node).filter(|_| settings.job_type.is_none() && !self[scope].is_closing);
        let is_met = condition.map(|condition| self.holds(part, &condition)).transpose()?;
        if let Some((name, value)) = output {
            let list = self[scope].list(name).into_iter().chain([stored(&value)]).collect();
            self.set_local(scope, name, &list);
        }
        let is_last = self[scope].children.len() == 1;
        match is_met {
            _ if self[scope].is_closing => self.close(scope),
            Some(true) => {
                if node.flag("cancelRemainingInstances") != Some(false) {
                    self.terminate_children(scope, Some(part));
                }
                self.close(scope);
            }
            None if settings.job_type.is_none() && is_last => self.close(scope),
            _ if settings.job_type.is_some() || is_last => self.ask_what_next(scope)?,
            _ => {}
        }
        Ok(())
    }

    fn ask_what_next(&mut self, scope: TokenId) -> Done<'p, ()> {
        let node = self[scope].node;
        let awaited = match node.file.dialect().ad_hoc(node).job_type {
            Some(job_type) => {
                let r#type = self.text(scope, &job_type, "job type")?;
                Awaited::Job(Job { r#type, kind: JobKind::AdHoc, gives: None, result_use: ResultUse::AdHoc })
            }
            None => Awaited::Choice {
                options: entries(node).collect(),
                allows_several: true,
                why: "nothing in it is active".into(),
            },
        };
        self.end_waits(scope, |wait| wait.node == node);
        self.begin_wait(scope, node, awaited);
        Ok(())
    }

    /// It completes when what runs in it has ended.
    fn close(&mut self, scope: TokenId) {
        let node = self[scope].node;
        self.end_waits(scope, |wait| wait.node == node);
        self.token_mut(scope).is_closing = true;
        if let Next::GoOn = self.await_children(scope) {
            self.wake(scope);
        }
    }
}

/// The nodes that an ad-hoc sub-process can activate.
pub(crate) fn entries(scope: Node<'_>) -> impl Iterator<Item = Node<'_>> {
    let entries = scope.element.nodes().filter(|&node| camunda8::is_ad_hoc_entry(node) && !node.is_for_compensation());
    entries.map(move |node| scope.to(node))
}

pub(super) fn entry<'p>(scope: Node<'p>, id: &str) -> Result<Node<'p>, Refusal> {
    entries(scope).find(|node| node.id() == Some(id)).ok_or_else(|| {
        format!(
            "{} cannot activate `{id}`; it has `{}`",
            scope.title(),
            entries(scope).map(Node::id_or_empty).join("`, `")
        )
    })
}

/// An item of `adHocSubProcessElements`, but for the parameters of a tool.
fn description(node: Node<'_>) -> Value {
    let properties =
        node.element.extensions().filter(|list| list.is(Kind::ZeebeProperties)).flat_map(|list| list.children());
    let properties: Variables =
        properties.filter_map(|it| Some((it.value("name")?, it.value("value").into()))).collect();
    let fields = [
        ("elementId", node.id().into()),
        ("elementName", node.name().into()),
        ("documentation", node.child(Kind::Documentation).map(|text| text.text().trimmed()).into()),
        ("properties", properties.to_value()),
    ];
    Variables::from_iter(fields).to_value()
}
