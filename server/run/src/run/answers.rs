//! How an answer from outside moves a run on.

use bpmn_model::Kind;
use itertools::Itertools;

use super::ad_hoc::entry;
use super::throwing::Thrown;
use super::{Message, Refusal, Run, Task};
use crate::wait::ResultUse;
use crate::{Answer, Awaited, Happening, Job, JobKind, Node, Variables, Wait, WaitId};

impl<'p> Run<'p> {
    /// Tokens move on it at the next step.
    pub fn answer(&mut self, id: WaitId, answer: &Answer) -> Result<(), Refusal> {
        let wait = self.waits.get(&id).ok_or("Nothing waits for this answer any more")?.clone();
        let token = wait.token;
        match (&wait.on, answer) {
            (Awaited::Job(job), _) => self.answer_job(&wait, job, answer)?,
            (Awaited::UserTask, Answer::Proceed { variables }) => {
                self.close_wait(&wait, "its user completes it".into());
                self.submit_user_task(token, variables);
            }
            (Awaited::Message { name, key }, Answer::Proceed { variables }) => {
                let (name, key) = (name.clone(), key.clone().unwrap_or_default());
                self.publish(Message { name, key, variables: variables.clone(), ..Message::default() })?;
            }
            (Awaited::Signal { name }, Answer::Proceed { variables }) => self.broadcast(name, variables),
            (&Awaited::Timer { due, .. }, Answer::Proceed { variables }) => {
                self.set_all(token, variables);
                self.set_time(due.max(self.now));
            }
            (Awaited::Condition, Answer::Proceed { variables }) => self.meet_condition(id, variables),
            (Awaited::Incident(_), Answer::Proceed { variables }) => {
                self.close_wait(&wait, "its incident is resolved".into());
                self.set_all(token, variables);
                self.wake(token);
            }
            (Awaited::Choice { options, allows_several, .. }, Answer::Choose { ids }) => {
                let chosen = options
                    .iter()
                    .copied()
                    .filter(|option| ids.iter().any(|id| id == option.id_or_empty()))
                    .collect_vec();
                if chosen.len() != ids.len() || chosen.is_empty() || (chosen.len() > 1 && !allows_several) {
                    let how_many = if *allows_several { "some" } else { "one" };
                    return Err(format!(
                        "Choose {how_many} of `{}`",
                        options.iter().map(|option| option.id_or_empty()).join("`, `")
                    ));
                }
                self.end_wait(id);
                match chosen[0].is(Kind::SequenceFlow) {
                    true => self.take_chosen(token, &chosen),
                    false => chosen.into_iter().for_each(|node| self.activate(token, node, &Variables::default())),
                }
            }
            _ => return Err(unfitting(&wait)),
        }
        Ok(())
    }

    fn answer_job(&mut self, wait: &Wait<'p>, job: &Job<'p>, answer: &Answer) -> Result<(), Refusal> {
        let (token, completed) = (wait.token, format!("{} is completed", wait.on.subject()));
        match (job.result_use, answer) {
            (ResultUse::AdHoc, Answer::Steer { activate, is_done: true, .. }) if !activate.is_empty() => {
                return Err("The job cannot both activate elements and end the ad-hoc sub-process".into());
            }
            (ResultUse::AdHoc, Answer::Steer { variables, activate, cancels_remaining, is_done }) => {
                let activate: Vec<(Node<'p>, _)> = activate
                    .iter()
                    .map(|(id, locals)| Ok((entry(wait.node, id)?, locals)))
                    .collect::<Result<_, Refusal>>()?;
                self.close_wait(wait, completed);
                self.give_ad_hoc_result(token, variables);
                self.steer(token, &activate, *cancels_remaining, *is_done);
            }
            (ResultUse::AdHoc, Answer::Proceed { variables }) => {
                self.close_wait(wait, completed);
                self.give_ad_hoc_result(token, variables);
            }
            (result_use, Answer::Proceed { variables }) => {
                self.close_wait(wait, completed);
                self.complete_job(token, result_use, variables);
            }
            (ResultUse::Listener(_), Answer::Correct { corrections }) if job.kind == JobKind::TaskListener => {
                self.close_wait(wait, completed);
                self.correct_user_task(token, corrections);
                self.wake(token);
            }
            (ResultUse::Listener(occasion), Answer::Deny) if job.kind == JobKind::TaskListener => {
                self.deny(token, occasion)?;
                self.close_wait(wait, format!("{} denies the change", wait.on.subject()));
                self.wake(token);
            }
            (ResultUse::Result | ResultUse::AdHoc, Answer::Throw { .. }) => self.throw_from(wait, answer, Task::Work),
            // Only Camunda 7 lets a listener or a script in a mapping throw.
            (_, Answer::Throw { .. }) if self[token].rules().sets_results_at_once && self[token].is_alive() => {
                self.throw_from(wait, answer, Task::AwaitChildren);
            }
            _ => return Err(unfitting(wait)),
        }
        Ok(())
    }

    /// With output mappings the variables stay in the sub-process, for those to pick from.
    fn give_ad_hoc_result(&mut self, token: crate::TokenId, variables: &Variables) {
        let node = self[token].node;
        match node.file.dialect().mappings(node, crate::dialect::Side::Output).is_empty() {
            true => self.set_all(token, variables),
            false => self.set_all_local(token, variables),
        }
    }

    /// If nothing catches the error and that is an incident, resolving it does `retry`.
    fn throw_from(&mut self, wait: &Wait<'p>, answer: &Answer, retry: Task<'p>) {
        let Answer::Throw { code, message, variables } = answer else { return };
        self.close_wait(wait, format!("{} throws the error `{code}`", wait.on.subject()));
        let thrown = Thrown {
            trigger: Kind::ErrorEventDefinition,
            code: Some(code.clone()),
            message: message.clone(),
            variables,
        };
        match self.propagate(wait.token, &thrown) {
            Ok(()) => self.wake(wait.token),
            Err(incident) => {
                self.do_first(wait.token, [retry]);
                self.raise(wait.token, incident);
            }
        }
    }

    fn close_wait(&mut self, wait: &Wait<'p>, how: String) {
        self.end_wait(wait.id);
        self.acting = Some(wait.token);
        self.record(wait.token, Happening::Answered(how));
    }
}

fn unfitting(wait: &Wait<'_>) -> Refusal {
    format!("This answer does not fit {}, which waits for {}", wait.node.described(), wait.on)
}
