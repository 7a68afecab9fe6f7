//! What a model means to its engine: which engine that is, which values are expressions, which throw reaches which
//! catch, and what may stand where.
//!
//! Rules, ops and editor features ask here, so that they agree. All that is known of one engine is in its [`Engine`]
//! and the module beside it.

pub mod camunda7;
pub mod camunda8;
mod engine;
pub mod events;
pub mod legality;
mod profile;
mod sites;
pub mod variables;

use std::cell::OnceCell;

use bpmn_model::{Element, Kind, Model};

pub use camunda7::CAMUNDA_7;
pub use camunda8::CAMUNDA_8;
pub use engine::{Engine, Spelling};
pub use profile::{Choice, Profile};
pub use sites::{Marking, Parsed, Site};

/// One version of a file under its profile. Each part is worked out when it is first asked for.
pub struct Semantics<'m> {
    model: &'m Model,
    profile: Profile,
    sites: OnceCell<Vec<Site<'m>>>,
}

impl<'m> Semantics<'m> {
    pub fn new(model: &'m Model, profile: Profile) -> Self {
        Self { model, profile, sites: OnceCell::new() }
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
}
