//! What version 0.1 exported, and only programs written against it still use.
#![allow(deprecated)]

use bpmn_model::Format;

use crate::Analysis;

#[deprecated = "use `bpmn_model::Format`"]
#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub enum FileKind {
    Bpmn,
    Dmn,
    Form,
}

impl From<FileKind> for Format {
    fn from(kind: FileKind) -> Self {
        match kind {
            FileKind::Bpmn => Self::Bpmn,
            FileKind::Dmn => Self::Dmn,
            FileKind::Form => Self::Form,
        }
    }
}

impl Analysis {
    #[deprecated = "use `Analysis::semantics`"]
    pub fn profile(&self) -> bpmn_lint::Profile {
        bpmn_lint::Profile::detect(self.model(), self.settings())
    }
}

impl crate::workspace::Summary {
    #[deprecated = "use `Summary::read`"]
    pub fn read_definitions(format: impl Into<Format>, text: &str) -> Self {
        Self::read(format, text)
    }
}
