//! Whether every run of a process can finish, with no token left behind and none passing a node beside another.
//!
//! Conditions are not evaluated: any choice can go either way, and every message arrives.
//!
//! - A *net* is one process or sub-process as tokens see it: nodes that join and split, and the edges between them.
//! - A *region* is a part of the net whose tokens belong together. A non-interrupting boundary event starts a new one.
//! - A *state* says which edges hold a token. A node *fires* by taking tokens from its incoming edges and putting
//!   tokens on its outgoing ones.
//!
//! Take `start → exclusive split → A | B → parallel join → end`. [`read`] makes the net. [`reduce`] removes what cannot
//! be at fault, here `A` and `B`, and would remove the whole block if its split and join matched. [`search`] fires the
//! nodes that are left in every order, and reaches a state where one edge into the join holds a token and nothing can
//! fire. [`blame`] finds the join and the choice that led there, and [`story`] tells the run in words.

mod blame;
mod dead;
mod game;
mod net;
mod order;
mod pools;
mod read;
mod reduce;
mod regions;
mod search;
mod story;
mod verdict;

#[cfg(test)]
mod tests;

use bpmn_model::{Element, FlowNode, Kind, Model};

use net::END;
use read::{Reader, Scope};
use regions::Regions;

#[derive(Debug, Clone, Copy, PartialEq, Eq, Hash)]
pub enum Flaw {
    Deadlock,
    LackOfSynchronization,
    Livelock,
    DeadActivity,
    MessageDeadlock,
    /// The search hit its bound.
    Undecided,
}

#[derive(Debug)]
#[non_exhaustive]
pub struct Finding<'m> {
    pub flaw: Flaw,
    pub element: Element<'m>,
    pub message: String,
    pub run: Run<'m>,
    /// Gateways, each with the type that would mend the fault. The likeliest comes first.
    pub repairs: Vec<(FlowNode<'m>, Kind)>,
}

/// A run that shows a fault.
#[derive(Debug, Default)]
#[non_exhaustive]
pub struct Run<'m> {
    /// What happens, in order, and where.
    pub steps: Vec<(Element<'m>, String)>,
    /// The flows that tokens take.
    pub path: Vec<Element<'m>>,
    /// Where the tokens are in the end: at the end of a flow, or on a node.
    pub tokens: Vec<Element<'m>>,
    /// The flows on which a token or message is awaited in vain.
    pub awaited: Vec<Element<'m>>,
}

/// The faults within each process and sub-process, in document order.
pub fn analyse(model: &Model) -> Vec<Finding<'_>> {
    let mut findings = Vec::new();
    each_scope(model, |_, found| findings.extend(found));
    findings.sort_by_key(|finding| finding.element);
    findings
}

/// The places where a pool waits for ever for another.
pub fn analyse_pools(model: &Model) -> Vec<Finding<'_>> {
    if model.all(Kind::MessageFlow).len() == 0 {
        return Vec::new();
    }
    let mut pools = Vec::new();
    each_scope(model, |scope, found| {
        pools.extend(Some(scope).filter(|scope| found.is_empty() && scope.element.is(Kind::Process)))
    });
    pools::waiting(&pools)
}

/// Sub-processes go first, from the inside out, because a scope needs to know which of its own can complete.
fn each_scope<'m>(model: &'m Model, mut visit: impl FnMut(Scope<'m>, Vec<Finding<'m>>)) {
    let mut reader = Reader::new(model);
    // The activities of an ad-hoc sub-process start at will.
    let scopes = model.all(Kind::SubProcess).rev().filter(|scope| scope.kind() != Kind::AdHocSubProcess);
    for element in scopes.chain(model.all(Kind::Process)) {
        let Some(scope) = reader.read(element) else { continue };
        let regions = Regions::of(&scope.net);
        let found = check(&scope, &regions);
        if found.is_empty() && element.is(Kind::SubProcess) && !can_complete(&scope, &regions) {
            reader.endless.insert(element);
        }
        visit(scope, found);
    }
}

fn check<'m>(scope: &Scope<'m>, regions: &Regions) -> Vec<Finding<'m>> {
    let mut findings = dead::unreachable(scope, regions);
    let Some(verdict) = verdict::decide(&scope.net, regions) else { return findings };
    findings.extend(verdict.faults.iter().filter_map(|fault| story::tell(scope, fault)));
    if verdict.is_undecided {
        let message = format!("{} has too many possible runs to check them all for deadlocks", scope.element.title());
        let (run, repairs) = Default::default();
        findings.push(Finding { flaw: Flaw::Undecided, element: scope.element, message, run, repairs });
    }
    findings
}

/// Termination completes a sub-process, as does an event sub-process that takes over. An error does not.
fn can_complete(scope: &Scope<'_>, regions: &Regions) -> bool {
    let completes = |node: FlowNode<'_>| {
        let is_open_end = node.kind() == Kind::EndEvent
            && !matches!(node.trigger(), Some(Kind::ErrorEventDefinition | Kind::CancelEventDefinition));
        is_open_end || node.is_event_sub_process() || node.trigger() == Some(Kind::LinkEventDefinition)
    };
    regions.reaches(END) || scope.net.edges.is_empty() || scope.element.nodes().any(completes)
}
