//! An extension element that is yet to be added, in a form that can be compared with those that are there.

use bpmn_model::{Element, Model, Namespace};
use bpmn_syntax::{Charset, escape_attribute, is_nc_name};
use itertools::Itertools;

use super::path::Step;
use crate::apply::{Result, nested};
use crate::op::Values;
use crate::xml::{Name, NewElement};
use crate::{EditError, ErrorCode};

#[derive(Clone)]
pub(super) struct Fragment {
    pub(super) step: Step,
    pub(super) attributes: Vec<(Name, String)>,
    pub(super) text: String,
    pub(super) children: Vec<Self>,
    /// Whether it is only on the way to what is added.
    pub(super) is_container: bool,
    /// The XML as it was given, where writing it anew would lose something.
    verbatim: Option<NewElement>,
}

impl Fragment {
    pub(super) fn new(host: Element<'_>, step: Step, attributes: &Values, text: Option<&str>) -> Result<Self> {
        let mut fragment = Self { text: text.unwrap_or_default().to_owned(), ..Self::empty(step) };
        for (key, value) in &attributes.0 {
            let name = match key.split_once(':') {
                None if is_nc_name(key) && key != "xmlns" => key.as_str().into(),
                Some((prefix, local)) if is_nc_name(local) => {
                    Name::with_uri(nested::namespace_of(host, prefix)?.to_owned(), local)
                }
                _ => {
                    return Err(EditError::usage(format!("`{key}` cannot be the name of an attribute"))
                        .with_hint("Leave it out of `attrs`"));
                }
            };
            fragment.attributes.retain(|(selected, _)| *selected != name);
            fragment.attributes.push((name, value.clone()));
        }
        Ok(fragment)
    }

    /// Reads `xml` with the prefixes that are declared around `host`, and the usual ones.
    pub(super) fn read_all(host: Element<'_>, xml: &str) -> Result<Vec<Self>> {
        let in_file = [host].into_iter().chain(host.ancestors()).flat_map(|scope| scope.xml().attributes());
        let in_file = in_file.filter_map(|found| Some((found.name().strip_prefix("xmlns:")?, found.value().as_str())));
        let known =
            in_file.chain(Namespace::KNOWN.map(|known| (known.prefix(), known.uri()))).unique_by(|(prefix, _)| *prefix);
        let declarations = known
            .map(|(prefix, uri)| format!(" xmlns:{prefix}=\"{}\"", escape_attribute(uri, '"', Charset::UTF_8)))
            .join("");
        let model = Model::parse(format!("<xml{declarations}>{xml}</xml>"));
        for element in model.elements() {
            let attributes = element.attributes().map(|found| (found.namespace(), found.name()));
            let mut unbound = attributes
                .chain([(element.namespace(), element.xml().name())])
                .filter(|(namespace, _)| *namespace == Namespace::Unbound);
            unbound.try_for_each(|(_, name)| {
                nested::namespace_of(element, name.split(':').next().unwrap_or_default()).map(drop)
            })?;
        }
        let malformed = |why: String| EditError::usage(why).with_hint("Give one or more whole elements as `xml`");
        if let Some(error) = model.document().errors().first() {
            return Err(malformed(format!("`xml` is not well-formed: {}", error.fault)));
        }
        let root = model.root().filter(|root| root.text().trimmed().is_empty() && root.children().next().is_some());
        Ok(root
            .ok_or_else(|| malformed("`xml` is not a list of elements".to_owned()))?
            .children()
            .map(Self::of)
            .collect())
    }

    fn of(element: Element<'_>) -> Self {
        let children = element.children().map(Self::of).collect_vec();
        let text = element.text().as_str().to_owned();
        let has_own_prefix = |namespace| matches!(namespace, Namespace::Other | Namespace::Xsi);
        let is_delicate = has_own_prefix(element.namespace())
            || element.attributes().any(|attribute| has_own_prefix(attribute.namespace()))
            || !element.model().document().leaves_in(element.range()).is_empty()
            || (!children.is_empty() && !text.trim().is_empty());
        Self {
            step: Step::new(element.xml().name(), element.xml().namespace_uri()),
            attributes: element
                .attributes()
                .map(|attribute| (attribute.into(), attribute.as_str().to_owned()))
                .collect(),
            text,
            children,
            is_container: false,
            verbatim: is_delicate.then(|| NewElement::copy_of(element)),
        }
    }

    fn empty(step: Step) -> Self {
        let attributes = step.wanted.iter().map(|(key, value)| (key.as_str().into(), value.clone())).collect();
        Self { step, attributes, text: String::new(), children: Vec::new(), is_container: false, verbatim: None }
    }

    pub(super) fn inside(self, container: Step) -> Self {
        Self { children: vec![self], is_container: true, ..Self::empty(container) }
    }

    /// The attribute that tells it from others of its name.
    pub(super) fn key(&self) -> Option<(&'static str, &str)> {
        let value =
            |key: &str| self.attributes.iter().find(|(name, _)| *name == key.into()).map(|(_, value)| value.as_str());
        ["id", "name", "target", "key"].into_iter().find_map(|key| Some((key, value(key)?)))
    }

    pub(super) fn equals(&self, element: Element<'_>) -> bool {
        self.step.is_name_of(element)
            && self.text.trim() == element.text().trimmed()
            && (self.attributes.len(), self.children.len())
                == (element.attributes().count(), element.children().count())
            && self
                .attributes
                .iter()
                .all(|(name, value)| name.find_on(element).is_some_and(|found| found.as_str() == value))
            && self.children.iter().zip(element.children()).all(|(own, child)| own.equals(child))
    }

    /// The same, to stand in for the element that its position selects.
    pub(super) fn without_position(&self) -> Self {
        Self { step: Step { position: None, ..self.step.clone() }, ..self.clone() }
    }

    pub(super) fn build(&self) -> Result<NewElement> {
        if let Some(position) = self.step.position {
            let error = EditError::new(ErrorCode::NotFound, format!("There is no `{}[{position}]`", self.step.written));
            return Err(error.with_hint("Leave the position out to add one"));
        }
        let new = NewElement::new(Name::with_uri(self.step.uri.clone(), self.step.local_name())).text(&self.text);
        let new = self.attributes.iter().fold(new, |new, (name, value)| new.attribute(name.clone(), value));
        let children: Vec<_> = self.children.iter().map(Self::build).try_collect()?;
        Ok(self.verbatim.clone().unwrap_or(new.children(children)))
    }
}
