//! The text of a new file: one empty process and its diagram.

use std::sync::Arc;

use bpmn_model::{Kind, Model, Namespace};
use bpmn_semantics::Engine;
use bpmn_syntax::is_nc_name;

use crate::ids::{IdStyle, NamingRule};
use crate::xml::{Name, NewElement, Place};
use crate::{Draft, EditError};

#[derive(Debug, Clone, Default)]
pub struct NewFile {
    /// The name of the process.
    pub name: Option<String>,
    /// The id of the process; made from the name unless given.
    pub id: Option<String>,
    pub is_executable: bool,
    #[deprecated = "pass the engine to `NewFile::text_for`"]
    #[allow(deprecated)]
    pub target: Option<bpmn_model::Engine>,
    pub naming: Option<NamingRule>,
}

impl NewFile {
    pub fn text_for(&self, engine: Option<&Engine>) -> Result<String, EditError> {
        let stated = engine.filter(|engine| engine.is_stated_by_modeler());
        let vendors = engine.map(|engine| engine.reads[0]).into_iter().chain(stated.map(|_| Namespace::Modeler));
        let namespaces = [Namespace::Bpmn, Namespace::BpmnDi, Namespace::Dc, Namespace::Di].into_iter().chain(vendors);
        let declarations: String =
            namespaces.map(|known| format!(" xmlns:{}=\"{}\"", known.prefix(), known.uri())).collect();
        let empty = format!("<?xml version=\"1.0\" encoding=\"UTF-8\"?>\n<bpmn:definitions{declarations} id=\"\" />\n");
        let mut draft = Draft::new(Arc::new(Model::parse(empty)));
        let style = IdStyle::learn(draft.model(), self.naming.as_ref());
        let name = self.name.as_deref().filter(|name| !name.trim().is_empty());
        let id_for = |kind: Kind| style.suggest(draft.original(), kind.into(), name.or(Some("main")));
        let (id, file_id) = (self.id.clone().unwrap_or_else(|| id_for(Kind::Process)), id_for(Kind::Definitions));
        if !is_nc_name(&id) || id == file_id {
            return Err(EditError::usage(format!("`{id}` cannot be the id"))
                .with_hint("Use letters, digits, `_`, `-` and `.`, and begin with a letter"));
        }
        let mut process = NewElement::new(Kind::Process).attribute("id", &id).optional_attribute("name", name);
        process = process.attribute("isExecutable", self.is_executable.to_string());
        if let Some(engine) = engine {
            for &(name, value) in engine.process_defaults {
                process = process.attribute(Name::new(engine.namespace, name), value);
            }
        }
        let plane =
            NewElement::new(Kind::Plane).attribute("id", format!("BPMNPlane_{id}")).attribute("bpmnElement", &id);
        let diagram = NewElement::new(Kind::Diagram).attribute("id", format!("BPMNDiagram_{id}")).child(plane);
        draft.write(|xml| {
            let Some(root) = xml.model().root() else { return Ok(()) };
            xml.set_attribute(root, "id", file_id);
            xml.set_attribute(root, "targetNamespace", "http://bpmn.io/schema/bpmn");
            if let Some(engine) = stated {
                let (platform, version) = (engine.signature.platform, format!("{}.0", engine.current_version));
                xml.set_attribute(root, Name::new(Namespace::Modeler, "executionPlatform"), platform);
                xml.set_attribute(root, Name::new(Namespace::Modeler, "executionPlatformVersion"), version);
            }
            xml.insert(root, process, Place::Last);
            xml.insert(root, diagram, Place::Last);
            Ok(())
        })?;
        Ok(draft.text().to_owned())
    }
}
