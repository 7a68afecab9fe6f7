//! Test cases, in the JSON format of Camunda Process Test 8.9.

mod assertions;
mod contents;
mod instructions;
mod merging;
mod names;
mod player;
mod recording;
mod selectors;
mod slots;
mod vocabulary;

use std::path::Path;
use std::sync::Arc;

use bpmn_expr::Value;
use bpmn_model::Format;
use bpmn_syntax::{TextRange, json};
use itertools::Itertools;
use serde::Serialize;

pub use self::contents::{Contents, Item, parts_of};
pub use self::instructions::*;
pub use self::merging::merge;
pub(crate) use self::names::Names;
pub use self::player::{Player, instant};
pub use self::recording::Recording;
pub use self::selectors::*;
pub use self::slots::{Slot, slots, tested_processes};
pub use self::vocabulary::{Key, Named, Shape, Variant};
use crate::event::for_values;
use crate::variables::brief;
use crate::{Project, Run, Variables, story};

pub const SCHEMA: &str = "https://camunda.com/json-schema/cpt-test-cases/8.9/schema.json";

#[derive(Clone, Debug, Default, Serialize)]
#[non_exhaustive]
pub struct Case {
    pub name: String,
    #[serde(skip_serializing_if = "Option::is_none")]
    pub description: Option<String>,
    pub instructions: Vec<Instruction>,
    /// Where it is written, and each of its instructions. Both are empty for a case that was not read from a file.
    #[serde(skip)]
    pub range: TextRange,
    #[serde(skip)]
    pub ranges: Vec<TextRange>,
    /// What is wrong with the instruction after the last one here, or with the case itself.
    #[serde(skip)]
    pub fault: Option<Fault>,
}

#[derive(Clone, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub struct Fault {
    pub range: TextRange,
    pub message: String,
}

/// A case that has been played.
#[non_exhaustive]
pub struct Verdict<'p> {
    /// As it stood at the end, or at the failure.
    pub run: Run<'p>,
    /// Its message says what was expected, where the tokens are, and why.
    pub failure: Option<Fault>,
}

/// The cases of a JSON file, or None if it has no `testCases` at its top.
pub fn read(text: &str) -> Option<Result<Vec<Case>, Fault>> {
    const KEY: &str = "testCases";
    // Most JSON files of a project are something else, and may be large.
    let parsed = Format::Tests.claims(text).then(|| json::parse(text))?;
    let list = parsed.root.as_ref().and_then(|root| root.get(KEY));
    Some(match (parsed.error, list) {
        (Some(error), _) => {
            Err(Fault { range: error.range, message: format!("The file is not JSON: {}", error.message) })
        }
        (_, Some(list)) if matches!(list.kind, json::Kind::Array(_)) => {
            Ok(list.items().iter().map(|case| read_case(text, case)).collect())
        }
        (_, Some(other)) => Err(Fault { range: other.range, message: format!("`{KEY}` must be a list") }),
        (_, None) => return None,
    })
}

fn read_case(text: &str, json: &json::Json) -> Case {
    let string = |key| json.get(key).and_then(json::Json::as_str).map(str::to_owned);
    let mut case = Case {
        name: string("name").unwrap_or_default(),
        description: string("description"),
        range: json.range,
        ..Case::default()
    };
    let Some(list) = json.get("instructions").filter(|list| matches!(list.kind, json::Kind::Array(_))) else {
        return Case {
            fault: Some(Fault { range: json.range, message: "The case has no list of `instructions`".into() }),
            ..case
        };
    };
    for item in list.items() {
        match Instruction::read(&text[item.range]) {
            Ok(instruction) => case.instructions.push(instruction),
            Err(why) => {
                let message = format!("Instruction {}: {why}", case.instructions.len() + 1);
                return Case { fault: Some(Fault { range: item.range, message }), ..case };
            }
        }
        case.ranges.push(item.range);
    }
    case
}

/// The text of a file with these cases.
pub fn write(cases: &[Case]) -> String {
    #[derive(Serialize)]
    #[serde(rename_all = "camelCase")]
    struct File<'c> {
        #[serde(rename = "$schema")]
        schema: &'static str,
        test_cases: &'c [Case],
    }
    serde_json::to_string_pretty(&File { schema: SCHEMA, test_cases: cases }).unwrap_or_default() + "\n"
}

/// The text of a test file with more cases at the end of its list, in its own indentation and line ends. A blank text
/// stands for a new file. A name that the file has already gets a number.
pub fn append(text: &str, cases: &[Case]) -> Result<String, String> {
    if text.trim().is_empty() {
        return Ok(write(cases));
    }
    let parsed = json::parse(text);
    let list = parsed.root.as_ref().and_then(|root| root.get("testCases"));
    let list = list.filter(|list| parsed.error.is_none() && matches!(list.kind, json::Kind::Array(_)));
    let list = list.ok_or("it is not JSON with a list of `testCases`")?;
    let line = text[..list.range.start().into()].rsplit('\n').next().unwrap_or_default();
    let unit = Some(&line[..line.len() - line.trim_start().len()]).filter(|unit| !unit.is_empty()).unwrap_or("  ");
    let newline = bpmn_syntax::newline_of(text);
    let mut names = Names::of(list.items());
    let indented = |case: &Case| {
        let case = Case { name: names.claim(&case.name), ..case.clone() };
        let mut json = Vec::new();
        let formatter = serde_json::ser::PrettyFormatter::with_indent(unit.as_bytes());
        _ = case.serialize(&mut serde_json::Serializer::with_formatter(&mut json, formatter));
        String::from_utf8_lossy(&json).lines().map(|line| format!("{newline}{unit}{unit}{line}")).join("")
    };
    let added = cases.iter().map(indented).join(",");
    let (range, added) = match list.items().last() {
        _ if cases.is_empty() => return Ok(text.into()),
        Some(last) => (TextRange::empty(last.range.end()), format!(",{added}")),
        None => (list.range, format!("[{added}{newline}{unit}]")),
    };
    Ok([&text[..range.start().into()], &added, &text[range.end().into()..]].concat())
}

/// Plays a case from the file `origin`, up to its first instruction that fails.
pub fn play<'p>(project: &'p Project, origin: Arc<Path>, case: &Case) -> Verdict<'p> {
    let mut player = Player::for_case(Run::new(project, origin), case);
    let failure = case.fault.clone().or_else(|| {
        case.instructions.iter().enumerate().find_map(|(index, instruction)| {
            let why = player.perform(instruction).and_then(|()| player.settle()).err()?;
            Some(case.failure(index, &why, &player.run))
        })
    });
    Verdict { run: player.run, failure }
}

impl Case {
    pub fn new(name: impl Into<String>, instructions: Vec<Instruction>) -> Self {
        Self { name: name.into(), instructions, ..Self::default() }
    }

    /// The case that a decision gives this value for these variables.
    pub fn of_decision(id: &str, variables: &Variables, value: &Value) -> Self {
        let selector = DecisionSelector { decision_definition_id: Some(id.into()), decision_definition_name: None };
        let evaluate = Instruction::EvaluateDecision {
            decision_definition_selector: selector.clone(),
            variables: variables.clone(),
        };
        let assert = Instruction::AssertDecision {
            decision_selector: selector,
            output: serde_json::to_value(value).ok(),
            matched_rules: Vec::new(),
            not_matched_rules: Vec::new(),
            no_matched_rules: false,
        };
        Self::new(format!("{id} gives {}{}", brief(value), for_values(variables)), vec![evaluate, assert])
    }

    /// The failure of the instruction at `index`, for this reason.
    pub fn failure(&self, index: usize, why: &str, run: &Run<'_>) -> Fault {
        let kind = self.instructions.get(index).map(Instruction::kind).unwrap_or_default();
        let message = format!("Instruction {}, {kind}: {why}{}", index + 1, story::situation(run));
        Fault { range: self.ranges.get(index).copied().unwrap_or(self.range), message }
    }
}

impl Verdict<'_> {
    /// What the runner passed over or had to assume, each once.
    pub fn notes(&self) -> Vec<String> {
        story::notes(&self.run)
    }
}
