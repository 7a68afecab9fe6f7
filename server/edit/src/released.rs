//! What version 0.1 exported, and only programs written against it still use.
#![allow(deprecated)]

use bpmn_model::Engine;
use bpmn_semantics::{CAMUNDA_7, CAMUNDA_8};

use crate::{EditError, NewFile};

impl NewFile {
    #[deprecated = "use `NewFile::text_for`"]
    pub fn text(&self) -> Result<String, EditError> {
        self.text_for(self.target.map(|target| if target == Engine::Camunda7 { &CAMUNDA_7 } else { &CAMUNDA_8 }))
    }
}
