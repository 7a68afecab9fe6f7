//! A decision table: its columns, its rules and its hit policy.

use bpmn_syntax::ElementId;
use itertools::Itertools;

use crate::{Cell, Role};

#[derive(Debug)]
#[non_exhaustive]
pub struct Table {
    pub element: ElementId,
    /// None if it is misspelt.
    pub policy: Option<HitPolicy>,
    /// None if it is absent or misspelt.
    pub aggregator: Option<Aggregator>,
    pub inputs: Vec<Input>,
    pub outputs: Vec<Output>,
    pub rules: Vec<Rule>,
}

#[derive(Debug)]
#[non_exhaustive]
pub struct Input {
    pub element: ElementId,
    pub id: String,
    pub label: Option<String>,
    pub expression: Option<Cell>,
    pub type_ref: Option<String>,
    /// The values that it is meant to have. Neither engine enforces them.
    pub values: Option<Cell>,
    /// The name by which its tests can read the input.
    pub variable: String,
}

#[derive(Debug)]
#[non_exhaustive]
pub struct Output {
    pub element: ElementId,
    pub id: String,
    pub label: Option<String>,
    pub name: Option<String>,
    pub type_ref: Option<String>,
    /// The values that it is meant to have, highest priority first.
    pub values: Option<Cell>,
    /// Its value when no rule matches. Camunda 7 ignores it.
    pub default: Option<Cell>,
}

#[derive(Debug)]
#[non_exhaustive]
pub struct Rule {
    pub element: ElementId,
    pub id: String,
    pub description: Option<String>,
    /// One for each input, unless the file is at fault.
    pub tests: Vec<Cell>,
    pub results: Vec<Cell>,
}

#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub enum HitPolicy {
    Unique,
    First,
    Priority,
    Any,
    Collect,
    RuleOrder,
    OutputOrder,
}

#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub enum Aggregator {
    Sum,
    Count,
    Min,
    Max,
}

impl Table {
    /// Every cell, in the order of the text.
    pub fn cells(&self) -> impl Iterator<Item = &Cell> {
        let inputs = self.inputs.iter().flat_map(|input| input.expression.iter().chain(&input.values));
        let outputs = self.outputs.iter().flat_map(|output| output.values.iter().chain(&output.default));
        inputs.chain(outputs).chain(self.rules.iter().flat_map(|rule| rule.tests.iter().chain(&rule.results)))
    }

    /// The rules' cells of this role.
    pub fn column(&self, role: Role) -> impl Iterator<Item = &Cell> {
        self.rules.iter().filter_map(move |rule| match role {
            Role::Test(column) => rule.tests.get(column),
            Role::Result(column) | Role::Default(column) => rule.results.get(column),
            _ => None,
        })
    }

    /// The texts that a column lists as its values or has in its cells, each once.
    pub fn texts_in(&self, role: Role) -> Vec<String> {
        let values = match role {
            Role::Test(column) => self.inputs.get(column).and_then(|input| input.values.as_ref()),
            Role::Result(column) | Role::Default(column) => self.outputs.get(column).and_then(|it| it.values.as_ref()),
            _ => None,
        };
        let cells = values.into_iter().chain(self.column(role));
        let trees = cells.filter_map(|cell| Some((cell.tree().filter(|tree| tree.error().is_none())?, cell.terms())));
        let texts = trees.flat_map(|(tree, terms)| terms.into_iter().filter_map(|term| tree.string(term)));
        texts.unique().map(String::from).collect()
    }

    /// Whether `rule` has one cell for each column.
    pub fn fits(&self, rule: &Rule) -> bool {
        (rule.tests.len(), rule.results.len()) == (self.inputs.len(), self.outputs.len())
    }

    /// The aggregator, if the hit policy takes one.
    pub fn aggregation(&self) -> Option<Aggregator> {
        self.aggregator.filter(|_| self.policy == Some(HitPolicy::Collect))
    }

    /// Whether its result has an item for each rule that matches.
    pub fn gives_a_list(&self) -> bool {
        matches!(self.policy, Some(HitPolicy::Collect | HitPolicy::RuleOrder | HitPolicy::OutputOrder))
            && self.aggregation().is_none()
    }

    /// Such as `FIRST` or `COLLECT SUM`.
    pub fn policy_words(&self) -> String {
        let policy = self.policy.map_or("unknown", HitPolicy::name);
        self.aggregation().map_or(policy.to_owned(), |aggregator| format!("{policy} {}", aggregator.name()))
    }
}

impl Input {
    /// The expression as it is written, else the label, else the id.
    pub fn title(&self) -> &str {
        let expression = self.expression.as_ref().map(Cell::text).filter(|text| !text.is_empty());
        expression.or(self.label.as_deref()).unwrap_or(&self.id)
    }
}

impl Output {
    /// The name, else the label, else the id.
    pub fn title(&self) -> &str {
        self.name.as_deref().filter(|name| !name.is_empty()).or(self.label.as_deref()).unwrap_or(&self.id)
    }

    /// What a row of the result calls it.
    pub fn key(&self) -> &str {
        self.name.as_deref().unwrap_or_default()
    }
}

impl HitPolicy {
    pub const ALL: [Self; 7] =
        [Self::Unique, Self::First, Self::Priority, Self::Any, Self::Collect, Self::RuleOrder, Self::OutputOrder];

    /// As the file spells it.
    pub fn name(self) -> &'static str {
        match self {
            Self::Unique => "UNIQUE",
            Self::First => "FIRST",
            Self::Priority => "PRIORITY",
            Self::Any => "ANY",
            Self::Collect => "COLLECT",
            Self::RuleOrder => "RULE ORDER",
            Self::OutputOrder => "OUTPUT ORDER",
        }
    }

    /// One sentence.
    pub fn meaning(self) -> &'static str {
        match self {
            Self::Unique => "At most one rule may match; the evaluation fails if two do.",
            Self::First => "The first rule that matches gives the result.",
            Self::Priority => "Of the rules that match, the one whose output comes first in `outputValues` wins.",
            Self::Any => "Several rules may match if they give the same result; the evaluation fails otherwise.",
            Self::Collect => "Gives a list with the result of each rule that matches, or their aggregate.",
            Self::RuleOrder => "Gives a list with the result of each rule that matches, in the order of the rules.",
            Self::OutputOrder => {
                "Gives a list with the result of each rule that matches, in the order of `outputValues`."
            }
        }
    }

    /// Whether it ranks results by the order of `outputValues`. Camunda 7 does not have these.
    pub fn is_ranked(self) -> bool {
        matches!(self, Self::Priority | Self::OutputOrder)
    }
}

impl Aggregator {
    pub const ALL: [Self; 4] = [Self::Sum, Self::Count, Self::Min, Self::Max];

    /// As the file spells it.
    pub fn name(self) -> &'static str {
        match self {
            Self::Sum => "SUM",
            Self::Count => "COUNT",
            Self::Min => "MIN",
            Self::Max => "MAX",
        }
    }
}
