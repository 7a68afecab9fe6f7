//! The pass for Camunda 7, where a template takes over only the kinds of settings that it has properties for.

use bpmn_model::{Kind, Namespace};
use itertools::Itertools;
use rustc_hash::FxHashMap;

use super::Plan;
use crate::{Binding, Host, Input, List, Property, Spot, Step, Stored};

impl<'a> Plan<'a> {
    pub(super) fn pass_of_camunda_7(&mut self, old: &[&'a Property], by_binding: &FxHashMap<&Binding, &Property>) {
        let new = &self.template.properties;
        for Property { binding, .. } in old.iter().filter(|old| old.binding.is_on_host()) {
            let mut neighbours = new.iter().filter(|it| it.binding.is_on_host() && it.binding.host == binding.host);
            if neighbours.clone().next().is_some() && neighbours.all(|it| it.binding != *binding) {
                self.clear(binding);
            }
        }
        for property in new {
            let binding = &property.binding;
            let stored = binding.read(self.element);
            let value = stored.value().cloned().or_else(|| binding.implied());
            let is_changed = |old: &&Property| stored != Stored::Absent && old.default != value;
            // Nobody can change a hidden value in the Modeler, so applying the same template again mends it.
            let is_mended = self.is_reapplied() && property.input == Input::Hidden;
            let is_kept = by_binding.get(binding).is_some_and(is_changed) && !is_mended;
            match (is_kept, binding.holder_kind(), property.default.clone()) {
                (true, ..) => _ = self.values.insert(binding.clone(), stored),
                (_, Some(Kind::CamundaProperty), None) => self.put(binding, Stored::Value("".into())),
                (.., default) => self.put(binding, default.into()),
            }
        }
        // The errors of an old template go even if the new one has none.
        let errors = old.iter().copied().filter(|old| matches!(old.binding.host, Host::ErrorDefinition(_)));
        self.lists = new.iter().chain(errors).flat_map(|property| lists(&property.binding)).unique().collect();
    }
}

/// The list that the value of `binding` is in, with the one that goes the other way.
fn lists(binding: &Binding) -> Vec<List> {
    use Kind::*;
    const FAMILIES: [&[Kind]; 6] = [
        &[CamundaInputParameter, CamundaOutputParameter],
        &[CamundaIn, CamundaOut],
        &[CamundaProperty],
        &[CamundaField],
        &[CamundaExecutionListener],
        &[ConditionExpression],
    ];
    if matches!(binding.host, Host::ErrorDefinition(_)) {
        return vec![List::new(Host::Element, [Step::new(ExtensionElements)], CamundaErrorEventDefinition)];
    }
    let lists_at = |(depth, step): (usize, &Step)| {
        let family = FAMILIES.iter().find(|family| family.contains(&step.kind))?;
        Some(family.iter().map(|&kind| List::new(binding.host.clone(), &binding.steps[..depth], kind)).collect())
    };
    binding.steps.iter().enumerate().find_map(lists_at).unwrap_or_default()
}

/// The settings that cannot stand beside this one.
pub(super) fn rivals(binding: &Binding) -> Vec<Binding> {
    let group: &[&str] = match (&binding.spot, binding.holder_kind()) {
        (Spot::Attribute(Namespace::Camunda, _), None) => &["class", "delegateExpression", "expression"],
        (_, Some(Kind::CamundaIn)) => &["source", "sourceExpression"],
        _ => &[],
    };
    let own = binding.attribute().filter(|own| group.contains(own));
    group.iter().filter(|&&name| own.is_some_and(|own| own != name)).map(|name| binding.beside(name)).collect()
}
