//! How a process instance or a sub-process starts.

use bpmn_model::Kind;
use bpmn_semantics::closeness;
use itertools::Itertools;

use super::{Done, Next, Refusal, Run, Task};
use crate::{Incident, Node, ProcessFile, Role, TokenId, Variables};

/// How to start an instance.
#[derive(Clone, Default)]
#[non_exhaustive]
pub struct Start {
    pub variables: Variables,
    /// The ids of the nodes at which it starts. Without any, it starts at its plain start event.
    pub at: Vec<String>,
    /// It is terminated when one of the nodes with these ids has completed.
    pub until: Vec<String>,
}

impl Start {
    pub fn with(variables: Variables) -> Self {
        Self { variables, ..Self::default() }
    }
}

impl<'p> Run<'p> {
    /// The process that this id means here. A tie between files is noted.
    pub fn find_process(&mut self, id: &str, caller: Option<&'p ProcessFile>) -> Result<Node<'p>, Refusal> {
        let found = self.project.processes(id, &self.origin, caller);
        let Some(&first) = found.first() else {
            let ids = self.project.process_files().flat_map(ProcessFile::processes).filter_map(|process| process.id());
            let hint = bpmn_model::suggestion(bpmn_model::closest(id, ids));
            return Err(format!("No file has a process `{id}`{hint}"));
        };
        if found.len() > 1 && !self.deployed.contains(&first) {
            let files = found.iter().map(|process| process.file.name()).join(", ");
            self.note(None, format!("The process `{id}` is in {files}, which are equally near; the first is taken"));
        }
        first.file.fault().map_or(Ok(first), Err)
    }

    /// Makes the start events of a process count from now on, and sets its start timers.
    pub fn deploy(&mut self, process: Node<'p>) {
        if !self.deployed.contains(&process) {
            self.deployed.push(process);
            self.set_start_timers(process);
        }
    }

    /// Makes an instance. Its token moves at the next step.
    pub fn start(&mut self, process: Node<'p>, start: &Start) -> Result<TokenId, Refusal> {
        process.file.fault().map_or(Ok(()), Err)?;
        let node = |id: &String| {
            let found = process.model().by_id(id).filter(|&found| found.is(Kind::FlowNode) && process.contains(found));
            found.map(|found| process.to(found)).ok_or_else(|| format!("{} has no node `{id}`", process.title()))
        };
        let at: Vec<_> = start.at.iter().map(node).try_collect()?;
        let is_repeated = |node: &&Node<'p>| {
            node.ancestors().any(|scope| scope.child(Kind::MultiInstanceLoopCharacteristics).is_some())
        };
        if let Some(node) = at.iter().find(is_repeated) {
            return Err(format!("An instance cannot start at {}, inside a multi-instance activity", node.described()));
        }
        start.until.iter().try_for_each(|id| node(id).map(drop))?;
        if at.is_empty() {
            first_nodes(process).map_err(|incident| incident.message)?;
        }
        let token = self.start_instance(process, at, &start.variables);
        self.terminations.extend(start.until.iter().map(|id| (token, id.clone())));
        Ok(token)
    }

    /// Starts an instance at a start event that was triggered, with the variables that came with that.
    pub(super) fn start_by_event(&mut self, event: Node<'p>, variables: &Variables) -> Option<TokenId> {
        let process = event.to(event.process()?);
        if event.file.dialect().rules().sets_results_at_once {
            return Some(self.start_instance(process, vec![event], variables));
        }
        let token = self.start_instance(process, vec![event], &Variables::default());
        self.token_mut(token).result = variables.clone();
        Some(token)
    }

    fn start_instance(&mut self, process: Node<'p>, at: Vec<Node<'p>>, variables: &Variables) -> TokenId {
        let token = self.spawn(process, Role::Process, None);
        self.set_all_local(token, variables);
        if !at.is_empty() {
            self.token_mut(token).tasks.push_back(Task::StartAt(at));
        }
        token
    }

    pub(super) fn start_scope(&mut self, token: TokenId) -> Done<'p> {
        let first = first_nodes(self[token].node)?;
        Ok(self.start_at(token, &first))
    }

    /// Nodes that lie deeper get the sub-processes around them. What triggered the scope goes to its start event.
    pub(super) fn start_at(&mut self, scope: TokenId, nodes: &[Node<'p>]) -> Next {
        if self[scope].is_closing {
            return self.await_children(scope);
        }
        let (own, payload) = (self[scope].node, std::mem::take(&mut self.token_mut(scope).result));
        let outermost = |node: Node<'p>| {
            std::iter::once(*node).chain(node.ancestors()).find(|around| around.parent() == Some(*own)).unwrap_or(*node)
        };
        for outer in nodes.iter().map(|&node| outermost(node)).unique() {
            let token = self.spawn_node(own.to(outer), scope);
            let inner = nodes.iter().copied().filter(|node| outer.contains(**node) && **node != outer).collect_vec();
            match inner.is_empty() {
                true => self.token_mut(token).result = payload.clone(),
                false => self.token_mut(token).tasks.push_back(Task::StartAt(inner)),
            }
        }
        self.await_children(scope)
    }

    /// The start events of processes that have this trigger and pass `is_meant`: those of the deployed processes, and
    /// of the others the nearest. Each process comes once.
    pub(super) fn start_events(
        &mut self,
        trigger: Kind,
        mut is_meant: impl FnMut(&mut Self, Node<'p>) -> bool,
    ) -> Vec<Node<'p>> {
        let files =
            self.project.process_files().filter(|file| file.model.all(trigger).len() > 0 && file.fault().is_none());
        let events = files.flat_map(|file| file.model.all(Kind::StartEvent).map(move |element| Node { file, element }));
        let events = events.filter(|event| {
            event.trigger() == Some(trigger) && event.flow_node().is_some_and(|it| it.starts_process())
        });
        let process_of = |event: Node<'p>| event.to(event.process().unwrap_or(*event));
        let (deployed, others): (Vec<_>, Vec<_>) = events
            .filter(|&event| is_meant(self, event))
            .collect_vec()
            .into_iter()
            .partition(|&event| self.deployed.contains(&process_of(event)));
        let others = others.into_iter().filter(|event| {
            event.is_executable() && self.deployed.iter().all(|process| process.id() != process_of(*event).id())
        });
        let nearest = others.max_set_by_key(|event| closeness(&event.file.path, &self.origin));
        deployed.into_iter().chain(nearest).unique_by(|&event| process_of(event).id_or_empty()).collect()
    }
}

/// Where a process or sub-process starts if nothing triggers it.
pub(crate) fn first_nodes(scope: Node<'_>) -> Done<'_, Vec<Node<'_>>> {
    let starts = scope.element.nodes().filter(|node| node.is(Kind::StartEvent)).collect_vec();
    let first = match scope.file.profile.engine.filter(|_| scope.is(Kind::Process)) {
        Some(engine) => engine.start_of_call(*scope),
        None => starts.iter().find(|start| start.trigger().is_none()).or(starts.first()).copied(),
    };
    let is_first = |node: &bpmn_model::FlowNode<'_>| node.incoming().len() == 0 && node.can_be_entered();
    match first {
        Some(start) => Ok(vec![scope.to(start)]),
        None if scope.file.dialect().rules().is_sketch => {
            Ok(scope.element.nodes().filter(is_first).map(|node| scope.to(node)).collect())
        }
        None if starts.is_empty() => Err(Incident::failed(format!("{} has no start event", scope.title()))),
        None => {
            Err(Incident::failed(format!("{} has no plain start event: only an event can start it", scope.title())))
        }
    }
}
