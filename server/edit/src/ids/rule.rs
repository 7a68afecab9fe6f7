//! A project's rule for ids, as the bpmnlint rule `@miragon/rules/element-id-naming` configures it.

use std::collections::BTreeMap;

use bpmn_model::Kind;
use bpmn_model::wording::capitalised;
use bpmn_syntax::is_nc_name;
use serde_json::Value;

use super::words::Case;
use crate::op::{KindName, trigger_name};

#[derive(Debug, Clone, PartialEq, Eq)]
pub struct NamingRule {
    /// `None` exempts a kind.
    prefixes: BTreeMap<Kind, Option<String>>,
    /// `None` allows any.
    pub(super) case: Option<Case>,
    qualifier: Qualifier,
    /// What could not be used, in words.
    pub(crate) ignored: Vec<String>,
}

/// Whether an event's prefix names its trigger, as in `timerStartEvent_`.
#[derive(Debug, Clone, Copy, PartialEq, Eq)]
enum Qualifier {
    Off,
    Optional,
    Required,
}

impl NamingRule {
    /// Reads the rule's options: `prefixes`, `case` and `eventDefinitionQualifier`. What is absent has its default.
    pub fn from_options(options: &Value) -> Self {
        let mut rule =
            Self { prefixes: default_prefixes(), case: None, qualifier: Qualifier::Optional, ignored: Vec::new() };
        let cases = [
            ("camelCase", Some(Case::Camel)),
            ("PascalCase", Some(Case::Pascal)),
            ("snake_case", Some(Case::Snake)),
            ("any", None),
        ];
        rule.case = rule.choose(options, "case", &cases);
        let qualifiers =
            [("optional", Qualifier::Optional), ("required", Qualifier::Required), ("off", Qualifier::Off)];
        rule.qualifier = rule.choose(options, "eventDefinitionQualifier", &qualifiers);
        for (name, value) in options["prefixes"].as_object().into_iter().flatten() {
            let prefix = value.as_str().filter(|prefix| prefix.is_ascii() && is_nc_name(prefix));
            match Kind::with_type_name(name) {
                Some(kind) if prefix.is_some() || value == false => {
                    rule.prefixes.insert(kind, prefix.map(str::to_owned));
                }
                Some(_) => rule.ignored.push(format!("The prefix {value} for `{name}` cannot begin an ASCII id")),
                None => rule.ignored.push(format!("`{name}` is no BPMN type")),
            }
        }
        rule
    }

    /// The prefix for new ids, unless the rule leaves this kind alone.
    pub(super) fn prefix(&self, kind: KindName) -> Option<String> {
        self.accepted(kind).into_iter().next()
    }

    /// What follows the prefix in `id`, if the rule accepts that prefix.
    pub(super) fn body<'i>(&self, id: &'i str, kind: KindName) -> Option<&'i str> {
        self.accepted(kind).iter().find_map(|prefix| id.strip_prefix(prefix.as_str()))
    }

    /// The prefixes that the rule allows, the preferred one first.
    fn accepted(&self, kind: KindName) -> Vec<String> {
        let Some(Some(prefix)) = kind.kind.ancestry().find_map(|kind| self.prefixes.get(&kind)) else {
            return Vec::new();
        };
        let trigger = kind.trigger.flatten().filter(|_| kind.kind.is(Kind::Event));
        let qualified =
            trigger.map(|trigger| format!("{}{}", trigger_name(Some(trigger)), capitalised(prefix.clone())));
        match (self.qualifier, qualified) {
            (Qualifier::Required, Some(qualified)) => vec![qualified],
            (Qualifier::Optional, Some(qualified)) => vec![prefix.clone(), qualified],
            _ => vec![prefix.clone()],
        }
    }

    /// The choice that `options` makes for `key`, else the first.
    fn choose<T: Copy>(&mut self, options: &Value, key: &str, choices: &[(&str, T)]) -> T {
        let chosen = choices.iter().find(|(name, _)| options[key] == *name);
        if chosen.is_none() && !options[key].is_null() {
            self.ignored.push(format!("`{key}` cannot be {}", options[key]));
        }
        chosen.unwrap_or(&choices[0]).1
    }
}

fn default_prefixes() -> BTreeMap<Kind, Option<String>> {
    let by_tag = Kind::all().filter(|kind| kind.is(Kind::Task));
    let by_tag = by_tag.chain([Kind::CallActivity, Kind::SubProcess, Kind::StartEvent, Kind::EndEvent]);
    let events =
        [Kind::BoundaryEvent, Kind::IntermediateCatchEvent, Kind::IntermediateThrowEvent].map(|kind| (kind, "event"));
    let words = by_tag
        .map(|kind| (kind, kind.tag()))
        .chain(events)
        .chain([(Kind::Gateway, "gateway"), (Kind::SequenceFlow, "flow")]);
    words.map(|(kind, word)| (kind, Some(format!("{word}_")))).collect()
}
