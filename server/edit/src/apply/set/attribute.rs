//! Keys that are attributes, BPMN's own or a vendor's.

use bpmn_model::schema::{VENDOR_ATTRIBUTES, ValueType};
use bpmn_model::{Element, Kind, Namespace, closest};
use bpmn_semantics::Engine;
use bpmn_syntax::is_nc_name;
use itertools::Itertools;

use super::{special_keys, switch};
use crate::apply::Result;
use crate::apply::batch::{Round, id_of, refusal, refuse_as_not};
use crate::apply::nested::{namespace_of, slot_for_host};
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
        None => return Err(unknown_key(element, key, round.engine())),
        Some(ValueType::IdRef(kind) | ValueType::QName(kind)) if !value.contains(':') => {
            let target = round.find(value)?;
            Some(id_of(target))
                .filter(|_| target.is(kind))
                .ok_or_else(|| refuse_as_not(target, &format!("of the kind {}", kind.words())))?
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

/// Refuses an attribute that its engine reads only elsewhere. In Camunda 7 an unknown one may be a plugin's.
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
        Err(None) => match extension_hint(element, namespace, local) {
            Some(hint) => hint,
            None if namespace == Namespace::Zeebe => "Camunda 8 reads extension elements: use the op `ext`".to_owned(),
            None => return Ok(()),
        },
    };
    Err(refusal(ErrorCode::WrongHost, element, &format!("takes no attribute `{key}`"), hint))
}

/// Leads to the extension element of this name, or to the one of Camunda 8 that has such an attribute.
fn extension_hint(element: Element<'_>, namespace: Namespace, local: &str) -> Option<String> {
    let named = Some(Kind::of(namespace, local.split('.').next()?)).filter(|kind| !kind.hosts().is_empty());
    let has_it =
        |kind: &Kind| (namespace, kind.namespace()) == (Namespace::Zeebe, namespace) && kind.attribute(local).is_some();
    let place = |kind: Kind| match slot_for_host(element, kind.hosts()) {
        _ if named.is_some() || kind.hosts().iter().any(|&host| element.is(host)) => Some((0, kind, String::new())),
        Ok(slot) => Some((1, kind, format!(" and \"slot\":\"{slot}\""))),
        Err(id) => Some((2, kind, format!(" on `{}`", id?))),
    };
    let (_, kind, place) =
        named.into_iter().chain(Kind::all().filter(has_it)).filter_map(place).min_by_key(|it| it.0)?;
    Some(format!("Use the op `ext`, with \"type\":\"{}:{}\"{place}", namespace.prefix(), kind.tag()))
}

fn unknown_key(element: Element<'_>, key: &str, engine: &Engine) -> EditError {
    let known = element.kind().attributes().iter().map(|spec| spec.name).chain(special_keys(element));
    let vendor_hint = if engine.reads_only_extensions {
        extension_hint(element, engine.namespace, key)
    } else {
        let is_known = element.kind().vendor_attributes(engine.namespace).any(|spec| spec.name == key);
        is_known.then(|| format!("Did you mean `{}:{key}`?", element.model().spelling_of(engine.namespace).prefix()))
    };
    let hint = vendor_hint.unwrap_or_else(|| match closest(key, known.clone()) {
        Some(near) => format!("Did you mean `{near}`?"),
        None => format!("Use a vendor's attribute with its prefix, the op `ext`, or one of: {}", { known }.join(", ")),
    });
    refusal(ErrorCode::UnknownKey, element, &format!("has no property `{key}`"), hint)
}
