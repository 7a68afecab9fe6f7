//! The life of a token: the tasks that it has, in their order, and the ways in which it ends.

use bpmn_model::Kind;

use super::{Done, Next, Run};
use crate::dialect::{Code, Mapping, Occasion, Passed, Side};
use crate::{Happening, Node, Role, State, TokenId};

#[derive(Clone)]
pub(crate) enum Task<'p> {
    /// Passes the join, if the node is one, and enters the node.
    Arrive,
    Enter,
    Map(Side, Mapping<'p>),
    /// Makes variables of the input mappings, where those do not see each other.
    TakeInputs,
    Listen(Occasion, Code<'p>),
    Subscribe,
    Pause,
    Work,
    /// Starts a process or sub-process at these nodes.
    StartAt(Vec<Node<'p>>),
    /// Gathers variables for a called process, or from it.
    Pass(Side, Passed<'p>),
    StartCall,
    OfferToUser,
    AcceptFromUser,
    /// Throws the errors that the model ties to the result of a job.
    CheckJobResult,
    /// Starts the next instances of a multi-instance body.
    Iterate,
    /// Runs an activity with a standard loop again, if it is to.
    Repeat,
    AwaitChildren,
    CancelTransaction,
    Unsubscribe,
    /// Makes variables of the token's result.
    TakeResult,
    /// Tells the multi-instance body or the ad-hoc sub-process around it that this part is done.
    Report,
    Route,
    Finish,
}

impl<'p> Run<'p> {
    pub(super) fn perform(&mut self, token: TokenId, task: &Task<'p>) -> Done<'p> {
        match task {
            Task::Arrive => return Ok(self.arrive(token)),
            Task::Enter => self.enter(token)?,
            Task::Map(side, mapping) => return self.map(token, *side, mapping),
            Task::TakeInputs => self.take_inputs(token),
            Task::Listen(occasion, code) => return self.listen(token, *occasion, code),
            Task::Subscribe => self.subscribe(token)?,
            Task::Pause => return Ok(Next::Pause),
            Task::Work => return self.work(token),
            Task::StartAt(nodes) => return Ok(self.start_at(token, nodes)),
            Task::Pass(side, passed) => return self.pass(token, *side, passed),
            Task::StartCall => return self.start_call(token),
            Task::OfferToUser => return Ok(self.offer_user_task(token)),
            Task::AcceptFromUser => self.complete_user_task(token),
            Task::CheckJobResult => self.check_job_result(token)?,
            Task::Iterate => return self.iterate(token),
            Task::Repeat => self.repeat(token)?,
            Task::AwaitChildren => return Ok(self.await_children(token)),
            Task::CancelTransaction => self.cancel_transaction(token)?,
            Task::Unsubscribe => return Ok(self.unsubscribe(token)),
            Task::TakeResult => self.take_result(token),
            Task::Report => self.report(token)?,
            Task::Route => return self.route(token),
            Task::Finish => self.finish(token),
        }
        Ok(Next::GoOn)
    }

    /// Makes the token that enters a flow node. For a multi-instance activity that is its body.
    pub(super) fn spawn_node(&mut self, node: Node<'p>, scope: TokenId) -> TokenId {
        let is_repeated = node.is(Kind::Activity) && node.child(Kind::MultiInstanceLoopCharacteristics).is_some();
        self.spawn(node, if is_repeated { Role::Body } else { Role::Node }, Some(scope))
    }

    /// Puts tasks before all that the token has.
    pub(super) fn do_first(&mut self, token: TokenId, tasks: impl IntoIterator<Item = Task<'p>>) {
        let later = std::mem::take(&mut self.token_mut(token).tasks);
        self.token_mut(token).tasks = tasks.into_iter().chain(later).collect();
    }

    fn enter(&mut self, token: TokenId) -> Done<'p, ()> {
        self.ensure_within_limits(token)?;
        let tasks = self.tasks_of(token);
        let own = self.token_mut(token);
        // What the token was given to do before it entered takes the place of its work.
        let instead = Vec::from(std::mem::take(&mut own.tasks));
        for task in tasks {
            match task {
                Task::Work if !instead.is_empty() => own.tasks.extend(instead.iter().cloned()),
                task => own.tasks.push_back(task),
            }
        }
        own.state = State::Active;
        self.record_change_of_state(token, Happening::Entered);
        Ok(())
    }

    fn tasks_of(&self, token: TokenId) -> Vec<Task<'p>> {
        let own = &self[token];
        let (node, dialect) = (own.node, own.node.file.dialect());
        let listeners = |occasion| listeners(node, occasion);
        let maps = |side| dialect.mappings(node, side).into_iter().map(move |mapping| Task::Map(side, mapping));
        let mut tasks = Vec::new();
        match own.role {
            _ if own.mocked.is_some() => {}
            Role::Activation => tasks.push(Task::Work),
            Role::Body => {
                tasks.extend(listeners(Occasion::BeforeAll));
                tasks.extend([Task::Subscribe, Task::Pause, Task::Work, Task::Unsubscribe, Task::TakeResult]);
            }
            _ if own.rules().listens_inside_scope => {
                tasks.extend(
                    maps(Side::Input).chain([Task::TakeInputs, Task::Subscribe]).chain(listeners(Occasion::Start)),
                );
                tasks.extend([Task::Pause, Task::Work].into_iter().chain(listeners(Occasion::End)));
                tasks.extend([Task::Unsubscribe, Task::TakeResult].into_iter().chain(maps(Side::Output)));
            }
            _ => {
                tasks.extend(maps(Side::Input).chain(listeners(Occasion::Start)));
                tasks.extend([Task::Subscribe, Task::Pause, Task::Work, Task::Unsubscribe, Task::TakeResult]);
                tasks.extend(maps(Side::Output).chain(listeners(Occasion::End)));
            }
        }
        let is_in_ad_hoc = own.parent.is_some_and(|parent| self[parent].is(Kind::AdHocSubProcess));
        tasks.extend(match own.role {
            Role::Process => None,
            Role::Instance(_) => Some(Task::Report),
            _ if is_in_ad_hoc => Some(Task::Report),
            _ => Some(Task::Route),
        });
        tasks.push(Task::Finish);
        tasks
    }

    pub(super) fn await_children(&mut self, token: TokenId) -> Next {
        let own = self.token_mut(token);
        own.awaits_children = !own.children.is_empty();
        if own.awaits_children { Next::Wait } else { Next::GoOn }
    }

    fn report(&mut self, token: TokenId) -> Done<'p, ()> {
        match (self[token].role, self[token].parent) {
            (Role::Instance(index), Some(body)) => self.count_instance(token, body, index),
            (_, Some(scope)) => self.count_activation(token, scope),
            (_, None) => Ok(()),
        }
    }

    fn finish(&mut self, token: TokenId) {
        self.token_mut(token).state = State::Completed;
        self.record_change_of_state(token, Happening::Completed);
        self.keep_for_compensation(token);
        let own = &self[token];
        let is_last = |(process, id): &(TokenId, String)| *process == own.process && id == own.element_id();
        if !matches!(own.role, Role::Instance(_)) && self.terminations.iter().any(is_last) {
            let process = own.process;
            self.release(token);
            return self.terminate(process);
        }
        self.send_along_message_flows(token);
        self.leave(token);
        self.release(token);
    }

    /// Ends a token and all inside it.
    pub(super) fn terminate(&mut self, token: TokenId) {
        self.terminate_children(token, None);
        match self[token].state {
            State::Arriving | State::Joining => self.token_mut(token).state = State::Withdrawn,
            State::Active => {
                self.end_waits(token, |_| true);
                self.token_mut(token).state = State::Terminated;
                self.record_change_of_state(token, Happening::Terminated);
                self.clean_up(token);
                return self.detach(token);
            }
            _ => return,
        }
        self.release(token);
    }

    /// The scope itself goes on only if it awaits its children, and none is left when the present step is over.
    pub(super) fn terminate_children(&mut self, scope: TokenId, but: Option<TokenId>) {
        let awaited = std::mem::take(&mut self.token_mut(scope).awaits_children);
        for child in self[scope].children.clone().into_iter().filter(|&child| Some(child) != but) {
            self.terminate(child);
        }
        self.token_mut(scope).awaits_children = awaited;
    }

    /// What the engine still runs for a cancelled node. None of it holds the run up.
    fn clean_up(&mut self, token: TokenId) {
        let own = &self[token];
        if matches!(own.role, Role::Body | Role::Activation) || own.mocked.is_some() {
            return;
        }
        let mut tasks = self.cancel_user_task(token);
        let own = &self[token];
        tasks.extend(listeners(own.node, Occasion::Cancel));
        if own.rules().maps_outputs_when_cancelled {
            tasks.extend(own.tasks.iter().filter(|task| matches!(task, Task::Map(Side::Output, _))).cloned());
        }
        for task in tasks {
            if let Err(incident) = self.perform(token, &task) {
                self.note(token, format!("The engine fails as it cancels this: {}", incident.message));
            }
        }
    }

    pub(super) fn release(&mut self, token: TokenId) {
        self.end_waits(token, |_| true);
        self.detach(token);
    }

    /// Takes a token that has ended out of its scope, which goes on if it was the last.
    fn detach(&mut self, token: TokenId) {
        self.token_mut(token).tasks = Default::default();
        let Some(parent) = self[token].parent else { return self.start_by_kept_messages(token) };
        self.scopes_to_reconsider.push(parent);
        let scope = self.token_mut(parent);
        scope.children.remove(&token);
        if scope.children.is_empty() && std::mem::take(&mut scope.awaits_children) {
            self.wake(parent);
        }
    }

    /// An activation exists only in the runner, so it has no events.
    fn record_change_of_state(&mut self, token: TokenId, what: Happening<'p>) {
        if self[token].role != Role::Activation {
            self.record(token, what);
        }
    }
}

pub(super) fn listeners(node: Node<'_>, occasion: Occasion) -> impl Iterator<Item = Task<'_>> {
    node.file.dialect().listeners(node, occasion).into_iter().map(move |code| Task::Listen(occasion, code))
}
