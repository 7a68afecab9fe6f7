//! Entering values, as a user types them into the Modeler's fields.

use bpmn_model::schema::ValueType;
use bpmn_model::{Kind, marks};
use rustc_hash::{FxHashMap, FxHashSet};

use super::{Plan, Refusal, is_left_out_if_empty};
use crate::{Input, Property, Scalar, Spot, Stored};

impl<'a> Plan<'a> {
    /// Goes down the properties as a user would. A second round finds those that a later entry has brought into use.
    pub(super) fn enter_all(&mut self, entries: &'a [(String, String)]) -> Result<(), Refusal<'a>> {
        let properties = &self.template.properties;
        let ids: FxHashSet<_> = properties.iter().filter(|it| it.has_id).map(|it| it.key.as_str()).collect();
        // A key that is the id of a property does not mean another that only has it as the name in its binding.
        let answers_to = |property: &Property, key: &str| property.key == key && property.has_id == ids.contains(key);
        let mut open: FxHashMap<_, _> = entries.iter().map(|(key, text)| (key.as_str(), text.as_str())).collect();
        for _ in 0..2 {
            for (index, property) in properties.iter().enumerate() {
                let is_open = self.active[index] && property.is_editable && answers_to(property, &property.key);
                if is_open && let Some(text) = open.remove(property.key.as_str()) {
                    self.enter(property, text)?;
                    self.settle()?;
                }
            }
        }
        for (key, _) in entries {
            let named = properties.iter().zip(&self.active).filter(|(property, _)| answers_to(property, key));
            match named.min_by_key(|(property, is_active)| (!property.is_editable, !**is_active)) {
                None => return Err(Refusal::UnknownKey(key)),
                Some((property, _)) if !property.is_editable => return Err(Refusal::Fixed(property)),
                Some((property, is_active)) if !is_active || open.contains_key(key.as_str()) => {
                    return Err(Refusal::NotInUse(property));
                }
                Some(_) => {}
            }
        }
        Ok(())
    }

    fn enter(&mut self, property: &'a Property, text: &str) -> Result<(), Refusal<'a>> {
        let is_feel = marks::feel_in(text).is_some() && property.is_written_as_feel();
        let value = match property.input {
            _ if text.is_empty() => Some(text.into()),
            Input::Boolean if !is_feel => text.parse().ok().map(Scalar::Boolean),
            Input::Number if !is_feel => text.parse().ok().filter(|it: &f64| it.is_finite()).map(Scalar::Number),
            _ => Some(text.into()),
        };
        let value = value.ok_or(Refusal::WrongType(property))?;
        let value = if text.is_empty() { value } else { property.written(value) };
        let binding = &property.binding;
        // The Modeler writes `false` and 0 into most attributes as nothing.
        let is_blanked = !binding.has_own_holder() && binding.holder_kind() != Some(Kind::ZeebeJobPriorityDefinition);
        let stored = match binding.value_type() {
            _ if !value.is_filled() && is_left_out_if_empty(property) => Stored::Absent,
            Some(ValueType::Boolean) => Stored::Value(Scalar::Boolean(value.is_filled() && text != "false")),
            Some(ValueType::Integer) => value.to_number().filter(|_| !text.is_empty()).map(Scalar::Number).into(),
            _ if !value.is_filled() && is_blanked => Stored::Value("".into()),
            _ => Stored::Value(value),
        };
        if binding.spot == Spot::Presence || (stored.text().is_empty() && !matches!(text, "" | "false")) {
            self.unwritten.push((property, text.into()));
        }
        self.entered.insert(binding);
        self.put(binding, stored);
        Ok(())
    }
}
