//! A file that is being edited: its current model, and what has changed since the original.

use std::sync::Arc;

use bpmn_model::{Model, Version};
use bpmn_semantics::Engine;
use bpmn_syntax::{EditLog, TextEdit};
use bpmn_template::Library;

use crate::xml::Writer;
use crate::{Cancellation, EditError};

#[derive(Clone)]
pub struct Draft {
    original: Arc<Model>,
    current: Arc<Model>,
    log: EditLog,
    engine: Option<&'static Engine>,
    templates: Library,
    engine_version: Option<Version>,
}

impl Draft {
    pub fn new(model: Arc<Model>) -> Self {
        let (engine, templates, engine_version) = Default::default();
        Self {
            log: EditLog::new(model.text()),
            original: Arc::clone(&model),
            current: model,
            engine,
            templates,
            engine_version,
        }
    }

    /// Has ops write for this engine. With none, they write for the one that the file tells.
    pub fn for_engine(self, engine: Option<&'static Engine>) -> Self {
        Self { engine, ..self }
    }

    /// Gives the op `template` its templates, and the version of the engine that they must run on.
    pub fn with_templates(self, templates: Library, engine_version: Option<Version>) -> Self {
        Self { templates, engine_version, ..self }
    }

    pub(crate) fn templates(&self) -> (&Library, Option<Version>) {
        (&self.templates, self.engine_version)
    }

    pub(crate) fn given_engine(&self) -> Option<&'static Engine> {
        self.engine
    }

    pub fn original(&self) -> &Arc<Model> {
        &self.original
    }

    /// The model after the rounds so far. Each round that changes something makes a new one, with new element keys.
    pub fn model(&self) -> &Arc<Model> {
        &self.current
    }

    pub fn text(&self) -> &str {
        self.current.text()
    }

    /// Makes one round of changes to [`Writer::model`]. If `change` fails, none of them is made.
    pub fn write<T>(&mut self, change: impl FnOnce(&mut Writer<'_>) -> Result<T, EditError>) -> Result<T, EditError> {
        Cancellation::check()?;
        let mut writer = Writer::new(&self.current);
        let result = change(&mut writer)?;
        let edits = writer.finish()?;
        if !edits.is_empty() {
            self.log.record(&edits);
            self.current = Arc::new(self.current.edited(&edits));
        }
        Ok(result)
    }

    /// The edits that turn the original text into the current one, in order.
    pub fn edits(&self) -> Vec<TextEdit> {
        self.log.edits(self.original.text(), self.text())
    }
}
