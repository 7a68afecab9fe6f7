//! What version 0.1 exported, and only programs written against it still use.
#![allow(deprecated)]

use crate::Analysis;

impl Analysis {
    #[deprecated = "use `Analysis::semantics`"]
    pub fn profile(&self) -> bpmn_lint::Profile {
        bpmn_lint::Profile::detect(self.model(), self.settings())
    }
}
