//! What a model means to its engine: which engine that is, which values are expressions, who sets a variable, which
//! throw reaches which catch, and what may stand where.
//!
//! Rules, ops and editor features ask here, so that they agree. All that is known of one engine is in its [`Engine`]
//! and the module beside it.

pub mod camunda7;
pub mod camunda8;
mod closeness;
mod decisions;
mod detection;
mod engine;
pub mod events;
pub mod flowable;
pub mod forms;
mod functions;
pub mod legality;
mod profile;
mod sites;
pub mod variables;

use std::borrow::Cow;
use std::cell::OnceCell;

use bpmn_model::{Element, Kind, Model, Subject};

pub use camunda7::CAMUNDA_7;
pub use camunda8::CAMUNDA_8;
pub use closeness::closeness;
pub use detection::Reason;
pub use engine::{Engine, Spelling};
pub use flowable::FLOWABLE;
pub use functions::Function;
pub use profile::{Choice, Profile};
pub use sites::{Expects, Expression, Marking, Parsed, Phase, Site};
use variables::{Interface, Outside, Types, Variables};

/// One version of a file under its profile. Each part is worked out when it is first asked for.
pub struct Semantics<'m> {
    model: &'m Model,
    profile: Profile,
    outside: Option<&'m dyn Outside>,
    sites: OnceCell<Vec<Site<'m>>>,
    expressions: OnceCell<Vec<Expression<'m>>>,
    variables: OnceCell<Variables<'m>>,
    types: Types<'m>,
}

impl<'m> Semantics<'m> {
    pub fn new(model: &'m Model, profile: Profile) -> Self {
        let (sites, expressions, variables, types) = Default::default();
        Self { model, profile, outside: None, sites, expressions, variables, types }
    }

    /// The same, with what other files tell of the processes and forms that this one uses.
    pub fn among(self, outside: Option<&'m dyn Outside>) -> Self {
        Self { outside, ..self }
    }

    pub fn model(&self) -> &'m Model {
        self.model
    }

    pub fn profile(&self) -> Profile {
        self.profile
    }

    /// Every value that may be an expression, in document order.
    pub fn sites(&self) -> &[Site<'m>] {
        self.sites.get_or_init(|| {
            let roots = self.model.definitions().into_iter().flat_map(Element::children);
            let roots = roots.filter(|root| !root.is(Kind::Diagram));
            let elements = roots.flat_map(|root| std::iter::once(root).chain(root.descendants()));
            let elements = elements.filter(|element| !matches!(element.kind(), Kind::Incoming | Kind::Outgoing));
            elements.flat_map(|element| Site::all_of(element, self.profile)).collect()
        })
    }

    /// The sites that are expressions, parsed.
    pub fn expressions(&self) -> &[Expression<'m>] {
        self.expressions.get_or_init(|| self.sites().iter().copied().flat_map(Expression::all_of).collect())
    }

    /// The variables of the executable processes. A file without an engine has none.
    pub fn variables(&self) -> &Variables<'m> {
        self.variables.get_or_init(|| Variables::of(self))
    }

    /// The process of this id, in this file or else in another.
    pub fn callee(&self, id: &str) -> Option<Cow<'m, Interface>> {
        match self.model.by_id(id).filter(|found| found.is(Kind::Process)) {
            Some(process) => process.is_executable().then(|| Cow::Owned(Interface::of_process(self, process))),
            None => self.outside?.interface(Subject::Process, id).map(Cow::Borrowed),
        }
    }
}
