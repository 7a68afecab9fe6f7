//! An element, read through the template that it names.

use bpmn_model::{Attribute, Element, Kind, Value};
use bpmn_semantics::{CAMUNDA_7, CAMUNDA_8, Engine};
use itertools::Itertools;
use rustc_hash::FxHashSet;

use crate::condition::Conditions;
use crate::{Choice, Input, Library, Property, Scalar, Spot, Stored, Template, plan};

/// The attributes by which an element names its template.
#[derive(Clone, Copy)]
#[non_exhaustive]
pub struct Link<'m> {
    pub element: Element<'m>,
    pub engine: &'static Engine,
    pub id_attribute: Attribute<'m>,
    pub version_attribute: Option<Attribute<'m>>,
}

pub struct Applied<'a> {
    pub link: Link<'a>,
    pub template: &'a Template,
    /// One for each property.
    pub fields: Vec<Field<'a>>,
}

/// A property with what the element has for it.
#[non_exhaustive]
pub struct Field<'a> {
    pub property: &'a Property,
    pub holder: Option<Element<'a>>,
    pub stored: Stored,
    /// Whether its condition holds.
    pub is_active: bool,
    /// The choices whose condition holds.
    pub choices: Vec<&'a Choice>,
}

impl<'m> Link<'m> {
    pub const ID: &'static str = "modelerTemplate";
    pub const VERSION: &'static str = "modelerTemplateVersion";
    pub const ICON: &'static str = "modelerTemplateIcon";

    /// None for a message or signal. Its `modelerTemplate` only marks it as made by a template.
    pub fn of(element: Element<'m>) -> Option<Self> {
        let can_have_one = [Kind::FlowElement, Kind::Process, Kind::Collaboration].iter().any(|&kind| element.is(kind));
        [&CAMUNDA_8, &CAMUNDA_7].into_iter().filter(|_| can_have_one).find_map(|engine| {
            let id_attribute = element.vendor_attribute(engine.namespace, Self::ID)?;
            let version_attribute = element.vendor_attribute(engine.namespace, Self::VERSION);
            (!id_attribute.as_str().is_empty()).then_some(Self { element, engine, id_attribute, version_attribute })
        })
    }

    /// The link of the element that `part` is a detail of, or whose message, signal or error it is in.
    pub fn around(part: Element<'m>) -> Option<Self> {
        let owner = part.owner();
        Self::of(owner).or_else(|| {
            let users = owner.referrers().filter(|_| !owner.is(Kind::FlowElement) && !owner.is(Kind::Process));
            users.map(|reference| reference.holder().owner()).find_map(Self::of)
        })
    }

    pub fn id(self) -> &'m str {
        self.id_attribute.as_str()
    }

    /// `Some(None)` if it states no version, and `None` if what it states is no whole number.
    pub fn version(self) -> Option<Option<i64>> {
        self.version_attribute.map(|stated| stated.value().trimmed().parse()).transpose().ok()
    }
}

impl<'a> Applied<'a> {
    /// None if the library lacks the template.
    pub fn of(link: Link<'a>, library: &'a Library) -> Option<Self> {
        let (template, element) = (library.linked(link)?, link.element);
        let values = template.properties.iter().map(|property| property.binding.read(element)).collect_vec();
        let conditions = Conditions::new(template, element, &values);
        let field = |(property, stored, is_active): (&'a Property, &Stored, bool)| Field {
            property,
            holder: property.binding.holder(element),
            stored: stored.clone(),
            is_active,
            choices: property.choices.iter().filter(|choice| conditions.holds(choice.condition.as_ref())).collect(),
        };
        let fields = itertools::izip!(&template.properties, &values, conditions.active()).map(field).collect();
        Some(Self { link, template, fields })
    }

    pub fn active(&self) -> impl Iterator<Item = &Field<'a>> + Clone {
        self.fields.iter().filter(|field| field.is_active)
    }

    /// The fields whose value is in `holder`, those in use first.
    pub fn held_by(&self, holder: Element<'a>) -> impl Iterator<Item = &Field<'a>> {
        let held = self.fields.iter().filter(move |field| field.holder == Some(holder));
        held.sorted_by_key(|field| !field.is_active)
    }

    /// What is wrong with the value of a field that is in use, in words that follow the property's name.
    pub fn complaint(&self, field: &Field<'_>) -> Option<String> {
        let Field { property, stored, .. } = field;
        // Where Camunda 7's Modeler finds no value, it shows the default.
        let is_defaulted = !self.template.is_for_camunda_8() && *stored == Stored::Absent;
        let value = if is_defaulted { property.default.clone() } else { property.shown(stored) };
        property.constraints.complaint(value.as_ref(), property.feel.is_some())
    }

    /// The fields that lack what the Modeler would have written: a hidden constant, or a setting with a default.
    pub fn lacking(&self) -> impl Iterator<Item = &Field<'a>> {
        // Of several that share a binding, any may have written the value.
        let uses = self.active().map(|field| &field.property.binding).counts();
        self.active().filter(move |field| {
            let Field { property, stored, .. } = field;
            let value = stored.value().cloned().or_else(|| property.binding.implied());
            let default = property.default.as_ref().filter(|default| default.is_filled());
            let is_lacking = match (property.input, default) {
                _ if property.binding.spot == Spot::Presence => field.holder.is_none(),
                (Input::Hidden, Some(default)) => {
                    value.as_ref().map(Scalar::to_string).is_none_or(|text| text.trim() != default.to_string().trim())
                }
                (Input::Hidden, None) => property.is_generated && !stored.is_filled(),
                (_, Some(_)) => {
                    self.template.is_for_camunda_8() && field.holder.is_none() && !plan::is_left_out_if_empty(property)
                }
                _ => false,
            };
            is_lacking && uses[&property.binding] == 1
        })
    }

    /// The fields that have a value, though their condition does not hold and no other property uses their place.
    pub fn left_over(&self) -> impl Iterator<Item = &Field<'a>> {
        let used: FxHashSet<_> = self.active().map(|field| &field.property.binding).collect();
        let is_left_over = move |field: &&Field<'a>| {
            let binding = &field.property.binding;
            field.stored.is_filled() && !binding.is_on_host() && !used.contains(binding)
        };
        self.fields.iter().filter(is_left_over).unique_by(|field| &field.property.binding)
    }

    /// The mappings, headers and the like that no property knows, and that the Modeler drops at the next change.
    pub fn strays(&self) -> Vec<Element<'a>> {
        let holders = self.fields.iter().filter_map(|field| field.holder);
        let known: FxHashSet<_> = holders.flat_map(|it| it.ancestors().chain([it])).collect();
        let lists = if self.template.is_for_camunda_8() { plan::lists_of_camunda_8(self.template) } else { Vec::new() };
        lists.iter().flat_map(|list| list.items(self.link.element)).filter(|item| !known.contains(item)).collect()
    }
}

impl<'a> Field<'a> {
    /// The value as it is written.
    pub fn value(&self) -> Option<Value<'a>> {
        self.property.binding.value_in(self.holder?)
    }
}
