//! The values of a test file, each with what the vocabulary wants there. This works on a half-written file too.

use bpmn_syntax::json::{Json, Kind, Text};
use itertools::Itertools;

use super::vocabulary::{FILE, Key, Named, Shape, Variant};

#[derive(Clone, Copy)]
#[non_exhaustive]
pub struct Slot<'j> {
    pub json: &'j Json,
    pub shape: Shape,
    /// The case and the instruction that it is or stands in.
    pub case: Option<&'j Json>,
    pub instruction: Option<&'j Json>,
    /// The process that its selector or its instruction names.
    pub process: Option<&'j str>,
}

/// Outer values come before those in them.
pub fn slots(root: &Json) -> Vec<Slot<'_>> {
    let mut all = Vec::new();
    Slot { json: root, shape: FILE, case: None, instruction: None, process: None }.add_to(&mut all);
    all
}

/// The processes that these slots start or look at, and do not just mock.
pub fn tested_processes<'j>(slots: &[Slot<'j>]) -> Vec<&'j str> {
    let named = slots.iter().filter(|slot| !slot.is_in_mock()).filter_map(|slot| slot.name());
    named.filter(|(named, _)| *named == Named::Process).map(|(_, id)| id.as_str()).unique().collect()
}

impl<'j> Slot<'j> {
    /// What it names, if it is such a string.
    pub fn name(&self) -> Option<(Named, &'j Text)> {
        let Shape::Name(named, _) = self.shape else { return None };
        Some((named, self.json.as_text().filter(|text| !text.as_str().is_empty())?))
    }

    pub fn is_in_mock(&self) -> bool {
        self.instruction.and_then(|it| it.get("type")?.as_str()).is_some_and(|kind| kind.starts_with("MOCK_"))
    }

    pub fn is_instruction(&self) -> bool {
        self.instruction.is_some_and(|instruction| std::ptr::eq(instruction, self.json))
    }

    pub fn is_in_case_of(&self, other: &Self) -> bool {
        self.case.map(std::ptr::from_ref) == other.case.map(std::ptr::from_ref)
    }

    /// The one that its `type` names.
    pub fn variant(&self) -> Option<&'static Variant> {
        let Shape::Tagged(variants) = self.shape else { return None };
        let name = self.json.get("type")?.as_str()?;
        variants.iter().find(|variant| variant.name == name)
    }

    /// The keys that it may have, but for `type`.
    pub fn keys(&self) -> &'static [Key] {
        if let Shape::Object(keys) = self.shape { keys } else { self.variant().map_or(&[], |variant| variant.keys) }
    }

    fn add_to(mut self, all: &mut Vec<Self>) {
        let json = self.json;
        let holders = [json.get("processInstanceSelector"), json.get("processDefinitionSelector"), Some(json)];
        let named = holders.into_iter().find_map(|holder| holder?.get("processDefinitionId")?.as_str());
        self.process = named.filter(|_| self.instruction.is_some()).or(self.process);
        all.push(self);
        if let (Shape::List(&shape), Kind::Array(items)) = (self.shape, &json.kind) {
            for json in items {
                let (case, instruction) = (self.case.or(Some(json)), self.case.and(self.instruction.or(Some(json))));
                Self { json, shape, case, instruction, ..self }.add_to(all);
            }
        }
        for (name, json) in json.members() {
            if let Some(key) = self.keys().iter().find(|key| key.name == name.as_str()) {
                Self { json, shape: key.shape, ..self }.add_to(all);
            }
        }
    }
}
