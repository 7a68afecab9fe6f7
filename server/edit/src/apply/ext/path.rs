//! Paths to extension elements, such as `camunda:formData/camunda:formField[id=amount]`.

use bpmn_model::{Element, Kind, Namespace};
use bpmn_syntax::{MAX_DEPTH, is_nc_name};
use itertools::Itertools;

use super::is_single_use;
use crate::EditError;
use crate::apply::{Result, nested};

#[derive(Clone)]
pub(super) struct Step {
    /// The name with its prefix.
    pub(super) written: String,
    pub(super) uri: String,
    pub(super) kind: Kind,
    /// The attributes that it must have, with their values.
    pub(super) wanted: Vec<(String, String)>,
    /// Its place among those that match.
    pub(super) position: Option<usize>,
}

pub(super) fn read(host: Element<'_>, path: &str) -> Result<Vec<Step>> {
    let malformed = || {
        EditError::usage(format!("`{path}` is no name or path"))
            .with_hint("Write it like `zeebe:header`, `zeebe:header[key=a]` or `camunda:formData/camunda:formField[0]`")
    };
    let (mut steps, mut rest) = (Vec::new(), path);
    while steps.len() < MAX_DEPTH / 2 {
        let name;
        (name, rest) = rest.split_at(rest.find(['/', '[']).unwrap_or(rest.len()));
        let (prefix, _) = name
            .split_once(':')
            .filter(|(prefix, local)| is_nc_name(prefix) && is_nc_name(local))
            .ok_or_else(malformed)?;
        let mut step = Step::new(name, nested::namespace_of(host, prefix)?);
        while let Some(inner) = rest.strip_prefix('[') {
            let selector;
            (selector, rest) = inner.split_once(']').ok_or_else(malformed)?;
            match selector
                .split_once('=')
                .map(|(key, value)| (key.trim_start_matches('@'), value.trim_matches(['"', '\''])))
            {
                Some((key, value)) if is_nc_name(key) => step.wanted.push((key.to_owned(), value.to_owned())),
                _ => step.position = Some(selector.parse().map_err(|_| malformed())?),
            }
        }
        steps.push(step);
        if rest.is_empty() {
            return Ok(steps);
        }
        rest = rest.strip_prefix('/').ok_or_else(malformed)?;
    }
    Err(malformed())
}

impl Step {
    pub(super) fn new(written: &str, uri: &str) -> Self {
        let kind = Namespace::from_uri(uri).map_or(Kind::Unknown, |namespace| Kind::of(namespace, local(written)));
        Self { written: written.to_owned(), uri: uri.to_owned(), kind, wanted: Vec::new(), position: None }
    }

    pub(super) fn local_name(&self) -> &str {
        local(&self.written)
    }

    pub(super) fn has_selector(&self) -> bool {
        self.position.is_some() || !self.wanted.is_empty()
    }

    pub(super) fn is_named_like(&self, other: &Self) -> bool {
        (&self.uri, self.local_name()) == (&other.uri, other.local_name())
    }

    pub(super) fn is_name_of(&self, element: Element<'_>) -> bool {
        match self.kind {
            Kind::Unknown => {
                (element.xml().namespace_uri(), element.xml().local_name()) == (&self.uri, self.local_name())
            }
            kind => element.kind() == kind,
        }
    }

    /// The children of `parent` that it stands for.
    pub(super) fn select<'m>(&self, parent: Element<'m>) -> Vec<Element<'m>> {
        let has_values = |child: Element<'m>| self.wanted.iter().all(|(key, value)| child.value(key) == Some(value));
        let matches = parent.children().filter(|&child| self.is_name_of(child) && has_values(child));
        matches.skip(self.position.unwrap_or(0)).take(self.position.map_or(usize::MAX, |_| 1)).collect()
    }

    /// What it has to be in, if it cannot stand directly in `extensionElements`.
    pub(super) fn container(&self) -> Result<Option<Self>> {
        if self.kind == Kind::Unknown || !self.kind.hosts().is_empty() || self.kind.namespace().is_standard() {
            return Ok(None);
        }
        let prefix = self.written.strip_suffix(self.local_name()).unwrap_or_default();
        let parents = || Kind::all().filter(|parent| !parent.is_abstract() && parent.slot_for(self.kind).is_some());
        let container = parents().find(|&parent| is_single_use(parent, Kind::ExtensionElements)).ok_or_else(|| {
            let names = parents().map(|parent| format!("`{prefix}{}`", parent.tag())).join(", ");
            EditError::usage(format!("`{}` goes inside another element", self.written))
                .with_hint(format!("Give as `type` the path to it, through one of {names}"))
        })?;
        Ok(Some(Self::new(&format!("{prefix}{}", container.tag()), &self.uri)))
    }
}

fn local(name: &str) -> &str {
    name.split_once(':').map_or(name, |(_, local)| local)
}
