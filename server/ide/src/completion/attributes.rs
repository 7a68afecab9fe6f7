//! The attributes that an element may have and does not have yet.

use bpmn_model::schema::AttributeSpec;
use bpmn_model::{Namespace, TextRange};
use bpmn_semantics::{Engine, Profile};

use super::{Completion, CompletionKind, Speller, is_in_use};
use crate::cursor::Cursor;

pub(super) fn complete(cursor: Cursor<'_>, word: TextRange, profile: Profile) -> Vec<Completion> {
    let (element, model) = (cursor.element, cursor.element.model());
    if element.xml().end_tag_range().is_some_and(|tag| tag.contains(cursor.offset)) {
        return Vec::new();
    }
    let vendors = Engine::ALL.iter().map(|engine| engine.namespace).chain([Namespace::Modeler]);
    let vendors = vendors.filter(|&vendor| is_in_use(vendor, model, profile));
    let own = profile.kind_of(element).attributes().iter().map(|&spec| (Namespace::None, spec));
    let added = vendors.flat_map(|vendor| element.kind().vendor_attributes(vendor).map(move |spec| (vendor, spec)));
    let is_missing = |&(namespace, spec): &(Namespace, &AttributeSpec)| {
        let mut others = element.attributes().filter(|other| other.name_range() != word);
        !others.any(|other| other.local_name() == spec.name && profile.vocabulary(other.namespace()) == namespace)
    };
    let mut specs: Vec<_> = own.chain(added).filter(is_missing).collect();
    specs.sort_by_key(|(_, spec)| !spec.is_required);

    let has_value = model.text()[word.end().into()..].trim_ascii_start().starts_with('=');
    let complete = |(namespace, spec): (Namespace, &AttributeSpec)| {
        let mut speller = Speller::new(element);
        let name =
            if namespace == Namespace::None { spec.name.to_owned() } else { speller.attribute(namespace, spec.name) };
        let found = Completion {
            detail: spec.is_required.then(|| "required".to_owned()),
            documentation: element.kind().attribute_documentation(spec.name).unwrap_or_default(),
            declaration: speller.declaration(),
            ..Completion::new(&name, CompletionKind::Attribute, word)
        };
        if has_value { found } else { found.snippet(format!("{name}=\"$1\"")) }
    };
    specs.into_iter().map(complete).collect()
}
