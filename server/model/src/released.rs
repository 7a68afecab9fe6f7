//! What version 0.1 exported, and only programs written against it still use.
#![allow(deprecated)]

use crate::{Model, Namespace, Signature, Version};

#[deprecated = "use `bpmn_semantics::Engine`"]
#[derive(Debug, Clone, Copy, PartialEq, Eq, Hash)]
pub enum Engine {
    /// Camunda 7, and its forks CIB seven and Operaton.
    Camunda7,
    Camunda8,
}

#[deprecated = "use `bpmn_semantics::Profile`"]
#[derive(Debug, Clone, Copy, Default, PartialEq, Eq)]
pub struct Platform {
    pub engine: Option<Engine>,
    pub version: Option<Version>,
}

impl Model {
    #[deprecated = "use `bpmn_semantics::Profile::of`"]
    pub fn platform(&self) -> Platform {
        let index = self.written_for(&[
            Signature { platform: "Camunda Platform", namespaces: &[Namespace::Camunda, Namespace::Operaton] },
            Signature { platform: "Camunda Cloud", namespaces: &[Namespace::Zeebe] },
        ]);
        let engine = index.map(|(index, _)| [Engine::Camunda7, Engine::Camunda8][index]);
        Platform { engine, version: self.stated_version() }
    }
}
