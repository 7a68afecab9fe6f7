//! The op `ext`. What is to be added becomes a tree from the host down, and that is merged into what is there.

mod fragment;
mod path;

use std::collections::BTreeSet;

use bpmn_model::{Element, Kind, Namespace};
use itertools::Itertools;

use self::fragment::Fragment;
use self::path::Step;
use super::batch::{Batch, Round, refusal, refuse_fields};
use super::{Result, nested};
use crate::op::{Ext, ExtAction};
use crate::xml::Place;
use crate::{EditError, ErrorCode};

pub(super) fn run(batch: &mut Batch<'_>, op: &Ext) -> Result {
    if op.action == ExtAction::Remove {
        refuse_fields(
            &[("xml", op.xml.is_some()), ("body", op.body.is_some()), ("replace", op.replace)],
            "the action `remove`",
        )?;
        return batch.round(|round| remove(round, op));
    }
    // Each in a round of its own, so that the second finds the container that the first has made.
    for fragment in batch.round(|round| fragments(round, op))? {
        batch.round(|round| {
            let host = host(round, op)?;
            if !round.options.force {
                check_host(round.find(&op.id)?, host, &fragment)?;
            }
            match host.child(Kind::ExtensionElements) {
                Some(container) => merge(round, container, &fragment, op),
                None => fragment.build().map(|new| round.xml.add_extension(host, new)),
            }
        })?;
    }
    Ok(())
}

fn host<'m>(round: &Round<'_, 'm>, op: &Ext) -> Result<Element<'m>> {
    let element = round.find(&op.id)?;
    let host = op.slot.as_ref().map_or(Ok(element), |slot| nested::nested(element, slot.trim_end_matches('.')))?;
    match host.kind().slot_for(Kind::ExtensionElements) {
        Some(_) => Ok(host),
        None => Err(refusal(
            ErrorCode::WrongHost,
            host,
            "takes no extension elements",
            "Name a process, or something in it",
        )),
    }
}

/// What to add, each inside the containers that lead to it.
fn fragments(round: &Round<'_, '_>, op: &Ext) -> Result<Vec<Fragment>> {
    let host = host(round, op)?;
    let mut steps = op.path.as_ref().map(|path| path::read(host, path)).transpose()?.unwrap_or_default();
    let leaves = match &op.xml {
        Some(xml) => {
            refuse_fields(&[("attrs", !op.attrs.0.is_empty()), ("body", op.body.is_some())], "`xml`")?;
            let leaves = Fragment::read_all(host, xml)?;
            steps.pop_if(|last| leaves.iter().all(|leaf| leaf.step.is_named_like(last)));
            leaves
        }
        None => vec![Fragment::new(host, steps.pop().ok_or_else(needs_type)?, &op.attrs, op.body.as_deref())?],
    };
    let nest = |leaf: Fragment| {
        let outermost = steps.first().unwrap_or(&leaf.step);
        let containers = outermost.container()?.into_iter().chain(steps.iter().cloned()).collect_vec();
        Ok(containers.into_iter().rev().fold(leaf, Fragment::inside))
    };
    leaves.into_iter().map(nest).collect()
}

fn check_host(element: Element<'_>, host: Element<'_>, fragment: &Fragment) -> Result {
    let (hosts, name) = (fragment.step.kind.hosts(), &fragment.step.written);
    if Namespace::from_uri(&fragment.step.uri).is_some_and(Namespace::is_standard) || fragment.step.uri.is_empty() {
        return Err(EditError::usage(format!("`{name}` is no vendor's element"))
            .with_hint("Give it a vendor's prefix, or use the op `set`"));
    }
    if hosts.is_empty() || hosts.iter().any(|&kind| host.is(kind)) {
        return Ok(());
    }
    let hint = match nested::slot_for_host(element, hosts) {
        Ok(slot) => format!("Add \"slot\":\"{slot}\""),
        Err(Some(id)) => format!("Add it to `{id}`"),
        Err(None) => {
            format!("It belongs on: {}; `force` adds it anyway", hosts.iter().map(|kind| kind.words()).join(", "))
        }
    };
    Err(refusal(ErrorCode::WrongHost, element, &format!("takes no `{name}`"), hint))
}

fn merge<'m>(round: &mut Round<'_, 'm>, parent: Element<'m>, new: &Fragment, op: &Ext) -> Result {
    let alike = parent.children().filter(|&child| new.step.is_name_of(child)).collect_vec();
    let is_single = is_single_use(new.step.kind, parent.kind());
    let old = match new.key() {
        _ if new.step.has_selector() || new.is_container || is_single => new.step.select(parent).into_iter().next(),
        Some((key, value)) => alike.iter().copied().find(|old| old.value(key) == Some(value)),
        None => alike.iter().copied().find(|&old| new.equals(old)),
    };
    match old {
        None => {
            let place = op
                .index
                .filter(|_| !new.is_container)
                .and_then(|index| alike.get(index))
                .map(|&next| Place::Before(next));
            round.xml.insert(
                parent,
                new.build()?,
                place.or(alike.last().map(|&last| Place::After(last))).unwrap_or(Place::Last),
            );
        }
        Some(old) if new.is_container || (is_single && !op.replace) => merge_into(round, old, new, op)?,
        Some(old) if new.equals(old) => {}
        Some(old) => {
            round.xml.remove(old);
            round.xml.insert(parent, new.without_position().build()?, Place::After(old));
        }
    }
    Ok(())
}

fn merge_into<'m>(round: &mut Round<'_, 'm>, old: Element<'m>, new: &Fragment, op: &Ext) -> Result {
    let conflict = |what: &str, value: &str| {
        let error = EditError::new(
            ErrorCode::DuplicateExtension,
            format!("`{}` is there already, with {what} `{value}`", new.step.written),
        );
        Err(EditError { element: Some(op.id.clone()), ..error }
            .with_hint("Give \"replace\":true to put the new one in its place"))
    };
    for (name, value) in &new.attributes {
        match name.find_on(old) {
            Some(found) if found.as_str() != value => {
                return conflict(&format!("`{}` set to", found.name()), found.as_str());
            }
            _ => round.xml.set_attribute(old, name.clone(), value),
        }
    }
    match old.text().trimmed() {
        text if new.text.trim().is_empty() || text == new.text.trim() => {}
        "" if old.children().next().is_none() => round.xml.set_text(old, &new.text),
        text => return conflict("the content", text),
    }
    new.children.iter().try_for_each(|child| merge(round, old, child, op))
}

/// Whether an engine reads only one element of this kind in its parent.
fn is_single_use(kind: Kind, parent: Kind) -> bool {
    match parent.slot_for(kind) {
        Some(slot) => parent.slots()[slot].max == 1,
        None => !kind.hosts().is_empty() && !kind.is_repeatable(),
    }
}

fn remove(round: &mut Round<'_, '_>, op: &Ext) -> Result {
    let (host, written) = (host(round, op)?, op.path.as_ref().ok_or_else(needs_type)?);
    let steps = path::read(host, written)?;
    let follow = |steps: &[Step]| {
        let start = Vec::from_iter(host.child(Kind::ExtensionElements));
        steps.iter().fold(start, |parents, step| parents.into_iter().flat_map(|parent| step.select(parent)).collect())
    };
    let mut found = follow(&steps);
    if let Some(container) = steps.first().and_then(|first| first.container().ok()?) {
        found.extend(follow(&[vec![container], steps].concat()));
    }
    found.retain(|element| {
        op.attrs.0.iter().all(|(key, value)| element.attributes().any(|own| own.name() == key && own.as_str() == value))
    });
    let chosen = op.index.map_or(&found[..], |index| found.get(index..=index).unwrap_or_default());
    if chosen.is_empty() {
        let hint = match host.extensions().map(|extension| format!("`{}`", extension.xml().name())).unique().join(", ")
        {
            _ if !found.is_empty() => format!("Give an `index` below {}", found.len()),
            none if none.is_empty() => "Leave the op out: it has no extension elements".to_owned(),
            names => format!("It has {names}"),
        };
        return Err(refusal(ErrorCode::NotFound, host, &format!("has no such `{written}`"), hint));
    }
    remove_with_containers(round, chosen);
    Ok(())
}

/// Removes extension elements, and the containers that held nothing else.
pub(super) fn remove_with_containers<'m>(round: &mut Round<'_, 'm>, elements: &[Element<'m>]) {
    let mut going: BTreeSet<_> = elements.iter().copied().collect();
    let mut open = elements.to_vec();
    while let Some(element) = open.pop() {
        round.xml.remove(element);
        let is_container = |parent: &Element<'m>| {
            (parent.is_foreign() || parent.is(Kind::ExtensionElements)) && parent.attributes().next().is_none()
        };
        let emptied = element
            .parent()
            .filter(|parent| is_container(parent) && parent.children().all(|child| going.contains(&child)));
        open.extend(emptied.filter(|&parent| going.insert(parent)));
    }
}

fn needs_type() -> EditError {
    EditError::usage("The op does not say which extension").with_hint("Give `type`, such as `zeebe:taskDefinition`")
}
