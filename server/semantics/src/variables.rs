//! The variables of a process: where each lives, who sets it and who reads it.
//!
//! - A *scope* holds variables: a process, a sub-process or a single activity.
//! - A *local* write, such as an input mapping or a loop's element, makes a variable in the scope of its own node.
//! - Any other write *propagates*: it sets the variable of that name in the nearest scope around that has one, and
//!   else that of the process.
//! - A read finds the variable of that name in the nearest scope. If no scope has one, it is the process's, and
//!   nothing in the model sets it: it is an input, or a worker's doing.
//!
//! Say a sub-process has the input `total`, a task inside has the outputs `total` and `tax`, and a gateway after the
//! sub-process reads both. The task's `total` stops at the sub-process and its `tax` goes on to the process. So the
//! gateway finds a `tax` that is set, and a second `total` that nothing sets.
//!
//! Each engine says what its elements write and read, through a [`Collector`]. Resolving is the same for all.

mod collector;
pub(crate) mod inherited;
mod interface;
mod types;
mod values;

#[cfg(test)]
mod tests;

use bpmn_model::{Element, FlowNode, Kind, Link, Subject, TextRange, TextSize};
use rustc_hash::FxHashMap;

pub(crate) use self::collector::Collector;
pub use self::interface::{Input, Interface, Outside};
pub(crate) use self::types::Types;
use crate::{Phase, Semantics, Site};

#[derive(Default)]
pub struct Variables<'m> {
    all: Vec<Variable<'m>>,
    by_name: FxHashMap<(Element<'m>, &'m str), usize>,
    calls: Vec<Call<'m>>,
}

#[non_exhaustive]
pub struct Variable<'m> {
    pub name: &'m str,
    /// A process, sub-process or node. The variables of a called process, as the mappings of a Camunda 7 call activity
    /// see them, have its `extensionElements` as their scope.
    pub scope: Element<'m>,
    pub writes: Vec<Write<'m>>,
    pub reads: Vec<Read<'m>>,
}

/// Where and when a variable is read or written.
#[derive(Clone, Copy)]
#[non_exhaustive]
pub struct Place<'m> {
    /// The element in whose attribute or text it happens.
    pub holder: Element<'m>,
    /// The node, flow or process during which it happens. For a message's correlation key, the node that waits.
    pub node: Element<'m>,
    pub phase: Phase,
    /// The innermost scope, which is the node but for the inside of a call.
    scope: Element<'m>,
}

#[derive(Clone)]
#[non_exhaustive]
pub struct Write<'m> {
    pub place: Place<'m>,
    /// Where the name is written; none if the engine or another file gives it.
    pub range: Option<TextRange>,
    /// The `total` of the target `order.total`, which sets only that part. It is empty for the whole variable.
    pub fields: &'m str,
    pub origin: Origin,
    pub source: Source<'m>,
}

/// The kind of thing that writes.
#[derive(Debug, Clone, Copy, PartialEq, Eq)]
#[non_exhaustive]
pub enum Origin {
    InputMapping,
    OutputMapping,
    Result,
    Script,
    LoopElement,
    LoopOutput,
    FormField,
    Connector,
    Event,
    ExampleData,
    DataObject,
    CalledProcess,
    Engine,
}

/// Where the value of a write comes from.
#[derive(Clone)]
#[non_exhaustive]
pub enum Source<'m> {
    Unknown,
    /// An expression, or else its plain text.
    Site(Site<'m>),
    /// An item of the list that an expression gives.
    ItemOf(Site<'m>),
    /// A list with an expression's value for each instance.
    ListOf(Site<'m>),
    /// The variable that the same element reads by its bare name.
    Copy,
    /// An item of that variable.
    ItemOfCopy,
    Example(bpmn_expr::Value),
    Typed(bpmn_expr::Type),
}

#[derive(Clone, Copy)]
#[non_exhaustive]
pub struct Read<'m> {
    pub place: Place<'m>,
    pub range: TextRange,
    pub manner: Manner,
    /// The link to the decision or form that reads it in another file. The range is then the link's, and not the name's.
    pub through: Option<Link<'m>>,
}

#[derive(Debug, Clone, Copy, PartialEq, Eq)]
#[non_exhaustive]
pub enum Manner {
    Plain,
    /// It stands in a FEEL filter, where a field of the item goes first.
    InFilter,
    /// It copes with an absent variable, as `hasVariable` does.
    Guarded,
    /// A method is called on it that values do not have, so it may well be a bean.
    AsBean,
}

/// A place where a variable's name is written.
#[derive(Clone, Copy)]
#[non_exhaustive]
pub struct Mention<'m> {
    pub place: Place<'m>,
    pub range: TextRange,
    pub is_write: bool,
}

/// A call activity whose process has a fixed id.
#[derive(Clone, Copy)]
#[non_exhaustive]
pub struct Call<'m> {
    pub callee: Link<'m>,
    /// Where the caller names the variables of the called process.
    pub inside: Place<'m>,
    /// Whether every variable of the caller goes in, and not only those that are mapped.
    pub passes_all: bool,
    pub returns_all: bool,
}

impl<'m> Variables<'m> {
    pub(crate) fn of(semantics: &Semantics<'m>) -> Self {
        let Some(engine) = semantics.profile().engine else { return Self::default() };
        Collector::gather(semantics, engine).resolve()
    }

    /// In the order of their first writes; those that nothing sets come last.
    pub fn all(&self) -> &[Variable<'m>] {
        &self.all
    }

    pub fn calls(&self) -> &[Call<'m>] {
        &self.calls
    }

    pub fn in_scope(&self, scope: Element<'m>, name: &str) -> Option<&Variable<'m>> {
        self.index_in(scope, name).map(|index| &self.all[index])
    }

    /// The variable that `name` means at `place`, if anything sets or reads it.
    pub fn find(&self, name: &str, place: Place<'m>) -> Option<&Variable<'m>> {
        self.index_at(name, place).map(|index| &self.all[index])
    }

    /// The variables that an expression at `place` can read, innermost first.
    pub fn visible_at(&self, place: Place<'m>) -> impl Iterator<Item = &Variable<'m>> {
        place.scopes().flat_map(move |scope| {
            let is_found =
                move |it: &&Variable<'m>| self.find(it.name, place).is_some_and(|found| found.scope == scope);
            self.all.iter().filter(move |variable| variable.scope == scope).filter(is_found)
        })
    }

    /// The variable whose name is written at `offset`, with that range and place.
    pub fn named_at(&self, offset: TextSize) -> Option<(&Variable<'m>, Mention<'m>)> {
        self.all
            .iter()
            .find_map(|variable| Some((variable, variable.mentions().find(|it| it.range.contains_inclusive(offset))?)))
    }

    /// The caller's scopes whose variable of this name is also the called process's.
    pub fn scopes_shared(&self, call: Call<'m>, name: &str) -> impl Iterator<Item = Element<'m>> {
        let mapped = self.in_scope(call.inside.scope, name).map(|variable| variable.scope);
        let outer = self.find(name, call.outside()).map(|variable| variable.scope).or(call.inside.node.process());
        mapped.into_iter().chain(outer.filter(|_| call.returns_all || (call.passes_all && mapped.is_none())))
    }

    fn index_at(&self, name: &str, place: Place<'m>) -> Option<usize> {
        // A node's own variable is not there before the node has set it: in `x = x + 1` the second is the outer one.
        let exists = |&index: &usize| {
            let Variable { scope, writes, .. } = &self.all[index];
            *scope != place.node
                || scope.is(Kind::Process)
                || writes.iter().any(|write| write.place.precedes_in_node(place))
        };
        place.scopes().find_map(|scope| self.index_in(scope, name).filter(exists))
    }

    fn index_in(&self, scope: Element<'m>, name: &str) -> Option<usize> {
        let by_name: &FxHashMap<(Element<'_>, &str), usize> = &self.by_name;
        by_name.get(&(scope, name)).copied()
    }

    fn entry(&mut self, scope: Element<'m>, name: &'m str) -> &mut Variable<'m> {
        let index = *self.by_name.entry((scope, name)).or_insert_with(|| {
            self.all.push(Variable { name, scope, writes: Vec::new(), reads: Vec::new() });
            self.all.len() - 1
        });
        &mut self.all[index]
    }
}

impl<'m> Variable<'m> {
    /// The writes, then the reads.
    pub fn mentions(&self) -> impl Iterator<Item = Mention<'m>> {
        let writes = self
            .writes
            .iter()
            .filter_map(|write| Some(Mention { place: write.place, range: write.range?, is_write: true }));
        let reads = self.reads.iter().filter(|read| read.through.is_none());
        writes.chain(reads.map(|read| Mention { place: read.place, range: read.range, is_write: false }))
    }

    /// Whether the engine provides it, as it does `loopCounter`.
    pub fn is_built_in(&self) -> bool {
        self.writes.iter().any(|write| write.origin == Origin::Engine)
    }

    pub fn is_bean(&self) -> bool {
        self.writes.is_empty() && self.reads.iter().all(|read| read.manner == Manner::AsBean)
    }

    /// Whether it must come from outside: the process reads it, and nothing in the model sets it.
    pub fn is_input(&self) -> bool {
        self.writes.is_empty() && self.scope.is(Kind::Process) && self.reads.iter().any(|read| read.needs_a_value())
    }
}

impl<'m> Write<'m> {
    /// The link to the form in another file whose field it is.
    pub fn through(&self) -> Option<Link<'m>> {
        let is_linked = self.origin == Origin::FormField && self.range.is_none();
        self.place.holder.links().filter(|_| is_linked).find(|link| link.subject == Subject::Form)
    }
}

impl Read<'_> {
    /// Whether the variable must be set beforehand. An output mapping may as well read what its own worker gave.
    pub fn needs_a_value(self) -> bool {
        self.manner == Manner::Plain && !self.place.sees_own_worker()
    }
}

impl<'m> Place<'m> {
    /// The places at which the engine evaluates a site. A message's are the nodes that refer to it.
    pub fn all_of(site: Site<'m>) -> Vec<Self> {
        let owner = site.holder.owner();
        if owner.process().is_some() {
            let place = Self::new(site.holder, site.phase);
            let is_in_callee = site.holder.is(Kind::OutMapping) && owner.is(Kind::Activity);
            return vec![if is_in_callee { place.in_callee() } else { place }];
        }
        let users = owner.referrers().map(|user| user.holder().owner()).filter(|node| node.is_executable());
        users.map(|node| Self { holder: site.holder, node, phase: site.phase, scope: node }).collect()
    }

    pub(crate) fn new(holder: Element<'m>, phase: Phase) -> Self {
        let node = holder.owner();
        Self { holder, node, phase, scope: node }
    }

    /// The start of the process or sub-process that `holder` lies in.
    pub(crate) fn entering_scope_of(holder: Element<'m>) -> Self {
        let node = holder.scope().unwrap_or(holder);
        Self { holder, node, phase: Phase::Entering, scope: node }
    }

    /// The same place, among the variables of the called process.
    pub(crate) fn in_callee(self) -> Self {
        Self { scope: self.node.child(Kind::ExtensionElements).unwrap_or(self.node), ..self }
    }

    /// Whether the node's own worker has just had its turn, and may have set any name.
    fn sees_own_worker(self) -> bool {
        self.phase == Phase::Leaving && self.node.cast().is_some_and(may_set_anything)
    }

    /// The scopes that it sees, innermost first.
    fn scopes(self) -> impl Iterator<Item = Element<'m>> {
        let own = Some(self.scope).filter(|_| self.phase != Phase::Repeating);
        // A boundary event's timer and key are worked out when its host starts.
        let host = self.node.cast().and_then(FlowNode::host).filter(|_| self.phase < Phase::Leaving);
        let around = std::iter::successors(self.node.scope(), |scope| scope.scope());
        own.into_iter()
            .chain(host.map(Element::from).into_iter().chain(around).filter(move |_| self.scope == self.node))
    }

    /// Whether it comes before `later`, a place of the same node or of one around it.
    pub fn precedes_in_node(self, later: Self) -> bool {
        if self.node != later.node {
            return later.phase > Phase::Entering;
        }
        // Camunda 7 evaluates every input parameter in the scope around the node, so none sees another.
        let is_seen_by_next =
            matches!(self.phase, Phase::Entering | Phase::Leaving) && !self.holder.is(Kind::CamundaInputParameter);
        let is_earlier_mapping = is_seen_by_next && self.holder < later.holder && !self.holder.contains(later.holder);
        self.phase < later.phase || (self.phase == later.phase && is_earlier_mapping)
    }
}

impl<'m> Call<'m> {
    /// The call activity's place among the caller's own variables.
    pub fn outside(self) -> Place<'m> {
        Place::new(self.inside.holder, Phase::Repeating)
    }
}

impl Origin {
    pub fn words(self) -> &'static str {
        match self {
            Self::InputMapping => "input mapping",
            Self::OutputMapping => "output mapping",
            Self::Result => "result",
            Self::Script => "script",
            Self::LoopElement => "loop element",
            Self::LoopOutput => "loop output",
            Self::FormField => "form field",
            Self::Connector => "connector result",
            Self::Event => "event data",
            Self::ExampleData => "example data",
            Self::DataObject => "data object",
            Self::CalledProcess => "called process",
            Self::Engine => "engine",
        }
    }
}

/// Whether code, a person or a message can set variables at this node that the model does not name.
pub fn may_set_anything(node: FlowNode<'_>) -> bool {
    use Kind::*;
    let has_listener = node.extensions().any(|it| it.is(ZeebeExecutionListeners) || it.is(ExecutionListener));
    has_listener
        || match node.kind() {
            Task | ManualTask | SubProcess => false,
            ScriptTask => node.extension(ZeebeScript).is_none(),
            BusinessRuleTask => node.extension(ZeebeCalledDecision).is_none(),
            kind if kind.is(Gateway) => false,
            kind if kind.is(Event) => {
                matches!(node.trigger(), Some(MessageEventDefinition | SignalEventDefinition | ErrorEventDefinition))
            }
            _ => true,
        }
}
