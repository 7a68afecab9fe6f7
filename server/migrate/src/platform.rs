//! What a file says of its engine.

use bpmn_edit::FixOp;
use bpmn_edit::xml::Name;
use bpmn_model::{Model, Namespace, Version};
use bpmn_semantics::CAMUNDA_8;

use crate::{Change, Plan, old};

/// A file that states Camunda 8 keeps its version.
pub(crate) fn state(model: &Model, version: Version) -> Plan {
    let platform = CAMUNDA_8.signature.platform;
    let is_stated = |root: &bpmn_model::Element<'_>| {
        root.vendor_attribute(Namespace::Modeler, "executionPlatform").is_some_and(|it| it.as_str() == platform)
    };
    let Some(root) = model.root().filter(|root| !is_stated(root)) else { return Plan::default() };
    let set = |name: &str, value| FixOp::SetAttribute {
        element: root.key(),
        name: Name::new(Namespace::Modeler, name),
        value,
    };
    Plan {
        ops: vec![set("executionPlatform", platform.into()), set("executionPlatformVersion", format!("{version}.0"))],
        changes: vec![stated(version)],
        ..Plan::default()
    }
}

pub(crate) fn stated(version: Version) -> Change {
    Change::new(None, format!("The file now states Camunda {version} as its platform"))
}

/// Declares Camunda 8's namespace in place of Camunda 7's.
pub(crate) fn namespaces(model: &Model) -> impl Iterator<Item = FixOp> {
    let zeebe = FixOp::Declare { prefix: Namespace::Zeebe.prefix().into(), namespace: Namespace::Zeebe };
    undeclare(model, |uri| Namespace::from_uri(uri).is_some_and(old::is_old))
        .chain((!model.declares(Namespace::Zeebe)).then_some(zeebe))
}

pub(crate) fn undeclare(model: &Model, is_meant: fn(&str) -> bool) -> impl Iterator<Item = FixOp> {
    let attributes = model.elements().flat_map(|element| element.xml().attributes());
    attributes
        .filter(move |attribute| attribute.name().starts_with("xmlns:") && is_meant(attribute.value().as_str()))
        .map(|attribute| old::attribute_removal(model, attribute.range()))
}
