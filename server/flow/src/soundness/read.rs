//! Turns a process or sub-process into a [`Net`]. BPMN's execution semantics (chapter 13) are all here.

use bpmn_model::query::Steps;
use bpmn_model::{Element, FlowNode, Kind, Model, SequenceFlow};
use bpmn_semantics::events::Catchers;
use rustc_hash::{FxHashMap, FxHashSet};

use super::net::{ABORT, END, Edge, FIXED_NODES, Mode, Net, Node, Role, START};

/// A net, and the elements that its parts stand for.
pub(super) struct Scope<'m> {
    pub(super) element: Element<'m>,
    pub(super) net: Net,
    /// An activity has several nodes if it has boundary events or conditional flows. The first takes its tokens.
    nodes: Vec<FlowNode<'m>>,
    pub(super) flows: Vec<Option<SequenceFlow<'m>>>,
}

impl<'m> Scope<'m> {
    pub(super) fn node(&self, index: usize) -> Option<FlowNode<'m>> {
        self.nodes.get(index.checked_sub(FIXED_NODES)?).copied()
    }
}

pub(super) struct Reader<'m> {
    pub(super) catchers: Catchers<'m>,
    steps: Steps<'m>,
    /// The sub-processes that no run leaves by their outgoing flows.
    pub(super) endless: FxHashSet<Element<'m>>,
    /// For each flow node read so far, by its key, the node that takes its tokens.
    entries: Vec<u32>,
}

impl<'m> Reader<'m> {
    pub(super) fn new(model: &'m Model) -> Self {
        let last = model.nodes().next_back().map_or(0, |node| node.key().index());
        Self {
            catchers: Catchers::new(model),
            steps: Steps::new(model),
            endless: FxHashSet::default(),
            entries: vec![0; last + 1],
        }
    }

    /// None if a flow or boundary event is not connected within the scope: other rules report that, and whatever
    /// followed from it here would be noise.
    pub(super) fn read(&mut self, element: Element<'m>) -> Option<Scope<'m>> {
        let net = Net::new(self.catchers.can_interrupt(element));
        let scope = Scope { element, net, nodes: Vec::new(), flows: Vec::new() };
        let mut builder = Builder { reader: self, scope, hosts: FxHashMap::default() };
        let (mut nodes, mut flows) = (Vec::new(), 0);
        for child in element.children() {
            flows += usize::from(child.kind() == Kind::SequenceFlow);
            nodes.extend(child.cast::<FlowNode<'m>>());
        }
        nodes.iter().for_each(|&node| builder.add_node(node));
        nodes.iter().try_for_each(|&node| builder.connect(node))?;
        let ends: usize = nodes.iter().map(|node| node.incoming().len() + node.outgoing().len()).sum();
        (ends == 2 * flows).then_some(builder.scope)
    }
}

struct Builder<'r, 'm> {
    reader: &'r mut Reader<'m>,
    scope: Scope<'m>,
    hosts: FxHashMap<FlowNode<'m>, Vec<FlowNode<'m>>>,
}

impl<'m> Builder<'_, 'm> {
    fn add_node(&mut self, node: FlowNode<'m>) {
        let entry = if self.aborts(node) {
            ABORT
        } else if node.kind() == Kind::EndEvent {
            END
        } else {
            self.push(node, modes(node))
        };
        self.reader.entries[node.key().index()] = entry as u32;
        if node.kind() == Kind::BoundaryEvent && !node.is_compensation_boundary() {
            node.host().into_iter().for_each(|host| self.hosts.entry(host).or_default().push(node));
        }
    }

    /// A merge straight into a terminating event is a race that the first token wins, not a lack of synchronization.
    fn aborts(&self, node: FlowNode<'m>) -> bool {
        let catchers = &self.reader.catchers;
        match node.kind() {
            Kind::EndEvent | Kind::IntermediateThrowEvent => catchers.ends_scope(node),
            Kind::ExclusiveGateway if node.outgoing().len() == 1 => {
                node.successors().any(|next| next.kind() == Kind::EndEvent && catchers.ends_scope(next))
            }
            _ => false,
        }
    }

    fn connect(&mut self, node: FlowNode<'m>) -> Option<()> {
        let entry = self.entry(node)?;
        if entry < FIXED_NODES {
            return Some(());
        }
        if node.kind() == Kind::BoundaryEvent {
            self.entry(node.host()?)?;
        } else if node.incoming().len() == 0 {
            self.connect_start(node, entry);
        }
        match self.connect_boundary_events(node, entry)? {
            Some(exit) => self.connect_flows(node, exit),
            None => Some(()),
        }
    }

    fn connect_start(&mut self, node: FlowNode<'m>, entry: usize) {
        if node.is_event_sub_process() || node.is_for_compensation() {
            return;
        }
        let starts = node.kind() == Kind::StartEvent || node.flag("instantiate") == Some(true);
        self.edge(START, entry, if starts { Role::Plain } else { Role::Orphan }, None);
    }

    /// Returns the node that the activity's own flows leave from, unless it never completes.
    fn connect_boundary_events(&mut self, host: FlowNode<'m>, entry: usize) -> Option<Option<usize>> {
        let completes = !host.is(Kind::SubProcess) || !self.reader.endless.contains(&*host);
        let events = self.hosts.remove(&host).unwrap_or_default();
        let is_interrupted = events.iter().any(|event| event.is_interrupting());
        let mut exit = completes.then_some(entry);
        if completes && is_interrupted {
            let completion = self.push(host, self.scope.net.nodes[entry]);
            self.edge(entry, completion, Role::Plain, None);
            exit = Some(completion);
        } else if !completes && !is_interrupted {
            self.edge(entry, ABORT, Role::Plain, None);
        }
        if is_interrupted {
            self.scope.net.nodes[entry].split = Mode::One;
        }
        for event in events {
            self.edge(entry, self.entry(event)?, if event.is_interrupting() { Role::Plain } else { Role::Aside }, None);
        }
        Some(exit)
    }

    fn connect_flows(&mut self, node: FlowNode<'m>, exit: usize) -> Option<()> {
        match node.outgoing().len() {
            0 => self.edge(exit, self.after_last(node), Role::Plain, None),
            2.. if node.kind() == Kind::InclusiveGateway => self.connect_inclusive(node, exit)?,
            2.. if !node.is(Kind::Gateway) => self.connect_conditional(node, exit)?,
            _ => node.outgoing().try_for_each(|flow| self.flow(exit, flow, Role::Plain))?,
        }
        Some(())
    }

    /// Where the token of a node without outgoing flows goes. Nothing is known of a link without its other end.
    fn after_last(&self, node: FlowNode<'m>) -> usize {
        if node.kind() != Kind::IntermediateThrowEvent || node.link_name().is_none() {
            return END;
        }
        self.reader.steps.link_partners(node).last().and_then(|catch| self.entry(catch)).unwrap_or(ABORT)
    }

    /// An engine always takes a flow without a condition. In a sketch, the condition is just not written down.
    fn connect_inclusive(&mut self, gateway: FlowNode<'m>, exit: usize) -> Option<()> {
        let (is_executable, default) = (self.scope.element.is_executable(), gateway.default_flow());
        gateway.outgoing().try_for_each(|flow| {
            let role = match flow.condition() {
                _ if Some(flow) == default => Role::Fallback,
                None if is_executable => Role::Certain,
                _ => Role::Plain,
            };
            self.flow(exit, flow, role)
        })
    }

    /// Conditions on the flows out of an activity nearly always exclude each other, so one is taken at most.
    fn connect_conditional(&mut self, node: FlowNode<'m>, exit: usize) -> Option<()> {
        let default = node.default_flow();
        let (chosen, certain): (Vec<_>, Vec<_>) =
            node.outgoing().partition(|&flow| flow.condition().is_some() || Some(flow) == default);
        certain.iter().try_for_each(|&flow| self.flow(exit, flow, Role::Plain))?;
        if chosen.is_empty() {
            return Some(());
        }
        let choice = self.push(node, Node::new(Mode::One, Mode::One));
        self.edge(exit, choice, Role::Plain, None);
        if let ([_], None) = (&chosen[..], default) {
            self.edge(choice, END, Role::Plain, None);
        }
        chosen.iter().try_for_each(|&flow| self.flow(choice, flow, Role::Plain))
    }

    fn entry(&self, node: FlowNode<'m>) -> Option<usize> {
        let entry = self.reader.entries.get(node.key().index())?;
        (node.parent() == Some(self.scope.element)).then_some(*entry as usize)
    }

    fn push(&mut self, element: FlowNode<'m>, node: Node) -> usize {
        self.scope.nodes.push(element);
        self.scope.net.nodes.push(node);
        self.scope.net.nodes.len() - 1
    }

    fn flow(&mut self, from: usize, flow: SequenceFlow<'m>, role: Role) -> Option<()> {
        self.edge(from, self.entry(flow.target()?)?, role, Some(flow));
        Some(())
    }

    fn edge(&mut self, from: usize, to: usize, role: Role, flow: Option<SequenceFlow<'m>>) {
        self.scope.net.edges.push(Edge { from, to, role });
        self.scope.flows.push(flow);
    }
}

fn modes(node: FlowNode<'_>) -> Node {
    let gateway = |mode| Node { join: mode, split: mode, can_retype: true };
    match node.kind() {
        Kind::ExclusiveGateway => gateway(Mode::One),
        Kind::ParallelGateway => gateway(Mode::All),
        Kind::InclusiveGateway => gateway(Mode::Some),
        Kind::EventBasedGateway if node.value("eventGatewayType") != Some("Parallel") => {
            Node::new(Mode::One, Mode::One)
        }
        // Its rule is free text. An inclusive join is the reading that finds the fewest faults.
        Kind::ComplexGateway => Node::new(Mode::Some, Mode::One),
        _ => Node::new(Mode::One, Mode::All),
    }
}
