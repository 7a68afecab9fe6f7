//! The decisions of a DMN file, as its engine reads them.

use std::sync::OnceLock;

use bpmn_decision::{Decisions, Dialect};
use bpmn_model::Model;

use crate::{CAMUNDA_7, CAMUNDA_8, Engine, Profile, Semantics};

/// A model's decisions for no engine, for Camunda 7 and for Camunda 8.
#[derive(Default)]
struct Readings([OnceLock<Decisions>; 3]);

impl<'m> Semantics<'m> {
    /// A file that is not DMN has none.
    pub fn decisions(&self) -> &'m Decisions {
        let (model, dialect) = (self.model, self.profile.dialect());
        let reading = &model.derived(Readings::default).0[dialect.map_or(0, |dialect| 1 + dialect as usize)];
        reading.get_or_init(|| Decisions::read(model.document(), dialect))
    }
}

impl Profile {
    /// How its engine reads DMN, if that is known here.
    pub fn dialect(self) -> Option<Dialect> {
        [Dialect::Camunda7, Dialect::Camunda8].into_iter().find(|&dialect| self.is(engine_of(dialect)))
    }
}

/// The engine that a DMN file was written for, as far as the file itself tells.
pub(crate) fn detect(model: &Model) -> Option<&'static Engine> {
    Dialect::of(model.document()).map(engine_of)
}

fn engine_of(dialect: Dialect) -> &'static Engine {
    match dialect {
        Dialect::Camunda7 => &CAMUNDA_7,
        Dialect::Camunda8 => &CAMUNDA_8,
    }
}
