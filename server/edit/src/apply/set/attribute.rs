//! Keys that are attributes, BPMN's own or a vendor's.

use bpmn_model::schema::{VENDOR_ATTRIBUTES, ValueType};
use bpmn_model::{Element, Kind, Namespace, closest};
use bpmn_syntax::is_nc_name;
use itertools::Itertools;

use super::{slot_for_host, special_keys, switch};
use crate::apply::Result;
use crate::apply::batch::{Round, id_of, refusal, wrong_kind};
use crate::op::unknown;
use crate::xml::Name;
use crate::{EditError, ErrorCode};

pub(super) fn set<'m>(round: &mut Round<'_, 'm>, element: Element<'m>, key: &str, value: &str) -> Result {
    if let Some((prefix, local)) =
        key.split_once(':').filter(|(prefix, local)| is_nc_name(prefix) && is_nc_name(local) && *prefix != "xmlns")
    {
        let uri = namespace_of(element, prefix)?;
        let name = Name::with_uri(uri.to_owned(), local);
        if !value.is_empty() && name.find_on(element).is_none() && !round.options.force {
            Namespace::from_uri(uri).map_or(Ok(()), |namespace| check_host(element, namespace, key, local))?;
        }
        round.put(element, name, value);
        return Ok(());
    }
    let value = match element.kind().attribute(key).map(|spec| spec.value_type) {
        Some(_) if value.is_empty() => value,
        None if value.is_empty() && element.attribute(key).is_some() => value,
        None => return Err(unknown_key(element, key)),
        Some(ValueType::IdRef(kind) | ValueType::QName(kind)) if !value.contains(':') => {
            let target = round.find(value)?;
            Some(id_of(target))
                .filter(|_| target.is(kind))
                .ok_or_else(|| wrong_kind(target, &format!("of the kind {}", kind.words())))?
        }
        Some(ValueType::Key(_)) if round.memory.aliases.contains_key(value) => id_of(round.find(value)?),
        Some(ValueType::Boolean) => switch(key, value).map(|_| value)?,
        Some(ValueType::OneOf(allowed)) if !allowed.contains(&value) => {
            return Err(unknown(key, value, allowed.iter().copied()));
        }
        Some(_) => value,
    };
    round.put(element, key, value);
    Ok(())
}

/// The URI that `prefix` has in the file, else the one that it usually has.
pub(in crate::apply) fn namespace_of<'m>(scope: Element<'m>, prefix: &str) -> Result<&'m str> {
    scope.xml().uri_of_prefix(prefix).or_else(|| Namespace::from_prefix(prefix).map(Namespace::uri)).ok_or_else(|| {
        let hint = match closest(prefix, Namespace::KNOWN.map(Namespace::prefix)) {
            Some(near) => format!("Did you mean `{near}`?"),
            None => format!("Declare `xmlns:{prefix}` in the file, or in the `xml` of an `ext` op"),
        };
        EditError::new(ErrorCode::UnknownNamespace, format!("The prefix `{prefix}` is not declared")).with_hint(hint)
    })
}

/// Refuses an attribute that its engine reads only elsewhere. One that is not known at all may be a plugin's.
fn check_host(element: Element<'_>, namespace: Namespace, key: &str, local: &str) -> Result {
    if namespace == Namespace::Activiti || element.kind().vendor_attributes(namespace).any(|spec| spec.name == local) {
        return Ok(());
    }
    let groups = VENDOR_ATTRIBUTES.iter().filter(|group| group.namespace == namespace.vocabulary());
    let hosts = groups
        .filter(|group| group.attributes.iter().any(|spec| spec.name == local))
        .flat_map(|group| group.hosts)
        .copied()
        .collect_vec();
    let hint = match slot_for_host(element, &hosts) {
        Ok(slot) => format!("Use the key `{slot}.{key}`"),
        Err(Some(id)) => format!("Set it on `{id}`"),
        Err(None) if !hosts.is_empty() => {
            format!("It belongs on: {}", hosts.iter().map(|host| host.words()).join(", "))
        }
        Err(None) => match extension_for(element, namespace, local) {
            Some(kind) => format!("Use the op `ext`, with \"type\":\"{}:{}\"", namespace.prefix(), kind.tag()),
            None => return Ok(()),
        },
    };
    Err(refusal(ErrorCode::WrongHost, element, &format!("takes no attribute `{key}`"), hint))
}

/// The extension element of this name, or the one of Camunda 8 that has such an attribute.
fn extension_for(element: Element<'_>, namespace: Namespace, local: &str) -> Option<Kind> {
    let holds_it = |kind: &Kind| {
        kind.namespace() == namespace
            && kind.attribute(local).is_some()
            && kind.hosts().iter().any(|&host| element.is(host))
    };
    let by_attribute = || Kind::all().find(holds_it).filter(|_| namespace == Namespace::Zeebe);
    Some(Kind::of(namespace, local)).filter(|kind| !kind.hosts().is_empty()).or_else(by_attribute)
}

fn unknown_key(element: Element<'_>, key: &str) -> EditError {
    let known = element.kind().attributes().iter().map(|spec| spec.name).chain(special_keys(element));
    let is_camunda_key = element.kind().vendor_attributes(Namespace::Camunda).any(|spec| spec.name == key);
    let hint = match closest(key, known.clone()) {
        _ if is_camunda_key => format!("Did you mean `camunda:{key}`?"),
        Some(near) => format!("Did you mean `{near}`?"),
        None => format!("Use an attribute with a prefix, or one of: {}", { known }.join(", ")),
    };
    refusal(ErrorCode::UnknownKey, element, &format!("has no property `{key}`"), hint)
}
