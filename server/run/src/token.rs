//! Tokens. Each is one visit to one node, and stays in the run's history after it has ended.

use std::collections::{BTreeSet, VecDeque};

use bpmn_expr::Value;
use bpmn_model::{Kind, SequenceFlow};
use serde::{Deserialize, Serialize};

use crate::dialect::Rules;
use crate::run::Task;
use crate::{Node, Reason, Variables, WaitId};

/// Tokens are numbered from 0, in the order in which they were made.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Hash, Serialize, Deserialize)]
pub struct TokenId(pub usize);

#[derive(Clone)]
#[non_exhaustive]
pub struct Token<'p> {
    pub id: TokenId,
    pub node: Node<'p>,
    pub role: Role,
    pub state: State,
    /// The token of the scope around it. For a called process, that of the call activity.
    pub parent: Option<TokenId>,
    /// The token of its process instance.
    pub process: TokenId,
    /// Its local variables.
    pub variables: Variables,
    pub came_by: Option<SequenceFlow<'p>>,
    /// Those that have not ended.
    pub(crate) children: BTreeSet<TokenId>,
    pub(crate) depth: usize,
    /// What it has still to do.
    pub(crate) tasks: VecDeque<Task<'p>>,
    pub(crate) waits: Vec<WaitId>,
    /// The events that catch an error, an escalation or a cancellation here, the innermost first.
    pub(crate) catchers: Vec<Node<'p>>,
    /// What its job, message or called process gave, until the output mappings take it.
    pub(crate) result: Variables,
    /// The flows that it will take, once it is complete.
    pub(crate) leaving: Vec<(SequenceFlow<'p>, Option<Reason<'p>>)>,
    /// The completed tokens inside it that a compensation can undo.
    pub(crate) compensable: Vec<TokenId>,
    /// Whether it goes on when its last child has ended.
    pub(crate) awaits_children: bool,
    /// Whether it starts no more children: it was interrupted, or its completion condition holds.
    pub(crate) is_closing: bool,
    /// How many of its instances, or of the rounds of its loop, have started.
    pub(crate) started: usize,
    /// How many of its instances have completed.
    pub(crate) completed: usize,
    /// How many instances a multi-instance body has.
    pub(crate) total: usize,
    /// The process that its call has started.
    pub(crate) called: Option<TokenId>,
    /// The id of a mocked process. Its node is then the call activity.
    pub(crate) mocked: Option<String>,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub enum Role {
    Process,
    Node,
    /// Holds the instances of a multi-instance activity.
    Body,
    /// One of those, with its index from 0.
    Instance(usize),
    /// Holds what follows from one activity that an ad-hoc sub-process has activated.
    Activation,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub enum State {
    /// It is on its way to its node.
    Arriving,
    /// It waits before a join.
    Joining,
    Active,
    Completed,
    Terminated,
    /// It ended before it had entered its node, or a join merged it with another.
    Withdrawn,
}

impl<'p> Token<'p> {
    pub(crate) fn new(id: TokenId, node: Node<'p>, role: Role, parent: Option<&Self>) -> Self {
        Self {
            id,
            node,
            role,
            state: State::Arriving,
            parent: parent.map(|parent| parent.id),
            process: parent.filter(|_| role != Role::Process).map_or(id, |parent| parent.process),
            variables: Variables::default(),
            came_by: None,
            children: BTreeSet::new(),
            depth: parent.map_or(0, |parent| parent.depth + 1),
            tasks: VecDeque::new(),
            waits: Vec::new(),
            catchers: Vec::new(),
            result: Variables::default(),
            leaving: Vec::new(),
            compensable: Vec::new(),
            awaits_children: false,
            is_closing: false,
            started: 0,
            completed: 0,
            total: 0,
            called: None,
            mocked: None,
        }
    }

    pub fn is_alive(&self) -> bool {
        matches!(self.state, State::Arriving | State::Joining | State::Active)
    }

    /// Whether it is alive, with no token inside it.
    pub fn is_leaf(&self) -> bool {
        self.is_alive() && self.children.is_empty()
    }

    /// Whether it counts as an instance of its element. As in Camunda 8, a multi-instance body does.
    pub(crate) fn is_element_instance(&self) -> bool {
        matches!(self.role, Role::Node | Role::Body | Role::Instance(_))
            && matches!(self.state, State::Active | State::Completed | State::Terminated)
    }

    /// The id of its node, or of the process that it mocks.
    pub fn element_id(&self) -> &str {
        self.mocked.as_deref().unwrap_or(self.node.id_or_empty())
    }

    /// Its node's kind and name, to stand inside a sentence.
    pub fn described(&self) -> String {
        match (&self.mocked, self.role) {
            (Some(id), _) => format!("mocked process `{id}`"),
            (_, Role::Instance(index)) => format!("instance {} of {}", index + 1, self.node.described()),
            _ => self.node.described(),
        }
    }

    pub(crate) fn rules(&self) -> &'static Rules {
        self.node.file.dialect().rules()
    }

    pub(crate) fn is(&self, kind: Kind) -> bool {
        self.node.is(kind) && matches!(self.role, Role::Node | Role::Instance(_))
    }

    pub(crate) fn list(&self, name: &str) -> Vec<Value> {
        if let Some(Value::List(items)) = self.variables.get(name) { items.to_vec() } else { Vec::new() }
    }
}
