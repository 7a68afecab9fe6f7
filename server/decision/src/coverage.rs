//! Which inputs a table's rules leave out or share, and which rules never fire.
//!
//! Each column is one variable of [`Conditions`], named as its expression is written. Gaps and overlaps are looked for
//! among the values that `inputValues` lists, where it does. No engine enforces those, so they make no rule unreachable.

use bpmn_expr::coverage::{Answer, Conditions, Dead, Example, Overlap};
use bpmn_expr::value::Context;
use bpmn_expr::{Language, Surroundings, Tree, Type};
use itertools::Itertools;

use crate::{Cell, Content, Decisions, HitPolicy, Input, Role, Rule, Table};

/// Each pair of rules is compared, so a larger table is not looked into.
const MOST_RULES: usize = 2_000;

/// Rules count from 0 here.
#[derive(Debug, Default)]
#[non_exhaustive]
pub struct Coverage {
    /// An input that no rule matches, where one result is wanted and there is no default.
    pub gap: Option<Example>,
    /// The pairs of rules that fail the evaluation when both match.
    pub overlaps: Vec<Overlap>,
    pub unreachable: Vec<Dead>,
    /// Whether two columns are computed from one variable, so that an example may combine what cannot come together.
    pub has_related_columns: bool,
}

impl Decisions {
    /// Nothing is found in a table that has too many rules, or none, or a rule that lacks a cell.
    pub fn coverage(&self, table: &Table) -> Coverage {
        let is_whole = table.rules.iter().all(|rule| rule.tests.len() == table.inputs.len());
        let Some(policy) = table.policy.filter(|_| is_whole && (1..=MOST_RULES).contains(&table.rules.len())) else {
            return Coverage::default();
        };
        let surroundings = Surroundings::new(&|_| None);
        let (listed, any) = (self.conditions(table, &surroundings, true), self.conditions(table, &surroundings, false));
        let has_default = table.outputs.iter().flat_map(|output| &output.default).any(|cell| self.evaluates(cell));
        let gap = (policy != HitPolicy::Collect && !table.gives_a_list() && !has_default).then(|| listed.gap());
        // A rule that takes null is not hidden by earlier ones that do not, as a missing variable still reaches it.
        let is_first = policy == HitPolicy::First;
        let nulls = table
            .rules
            .iter()
            .filter(|_| is_first)
            .map(|rule| rule.tests.iter().map(takes_null).collect_vec())
            .collect_vec();
        Coverage {
            gap: if let Some(Answer::Found(example)) = gap { Some(example) } else { None },
            overlaps: match policy {
                HitPolicy::Unique => listed.overlaps(),
                HitPolicy::Any => listed.overlaps_where(|one, other| differ(&table.rules[one], &table.rules[other])),
                _ => Vec::new(),
            },
            unreachable: any.dead_where(|earlier, later| {
                is_first && nulls[later].iter().zip(&nulls[earlier]).all(|(own, other)| *other || !own)
            }),
            has_related_columns: has_related_columns(table),
        }
    }

    /// `is_limited` keeps each column to the values that its `inputValues` list.
    fn conditions<'s>(&self, table: &Table, surroundings: &'s Surroundings<'s>, is_limited: bool) -> Conditions<'s> {
        let limit = |input: &'_ Input| input.values.clone().filter(|_| is_limited);
        let type_of = |input: &Input| match limit(input).and_then(|values| values.listed_texts()) {
            Some(texts) => Type::one_of(texts),
            None => self.enforced_type(input.type_ref.as_deref()),
        };
        let (types, anything) =
            (table.inputs.iter().map(type_of).collect_vec(), Tree::parse("-", Language::UnaryTests));
        let mut conditions = Conditions::new(surroundings);
        for rule in &table.rules {
            let cells =
                rule.tests.iter().zip(&table.inputs).zip(&types).map(|((cell, input), of)| match &cell.content {
                    Content::Empty => Some((input.title(), of, &anything)),
                    Content::Parsed(tree) if tree.language() == Language::UnaryTests => Some((input.title(), of, tree)),
                    _ => None,
                });
            match cells.collect::<Option<Vec<_>>>() {
                Some(cells) => conditions.push_rule(cells),
                None => conditions.push_opaque(),
            }
        }
        for (input, of) in table.inputs.iter().zip(&types) {
            let values = limit(input).filter(|values| values.listed_texts().is_none());
            if let Some(tests) = values.as_ref().and_then(Cell::tree) {
                conditions.limit_to(input.title(), of, tests);
            }
            if matches!(input.type_ref.as_deref(), Some("integer" | "long")) && (is_limited || self.is_camunda_7()) {
                conditions.limit_to_whole_numbers(input.title());
            }
        }
        conditions
    }
}

fn takes_null(cell: &Cell) -> bool {
    let passes = |tree: &Tree| tree.evaluate(&mut Context::default()).is_ok_and(|it| it.value == true.into());
    cell.is_empty() || cell.tree().is_some_and(passes)
}

/// Whether some output is surely not the same in both.
fn differ(one: &Rule, other: &Rule) -> bool {
    let pairs = one.results.iter().zip(&other.results).filter(|(one, other)| one.text() != other.text());
    pairs.filter_map(|(one, other)| one.constant().zip(other.constant())).any(|(one, other)| one != other)
}

fn has_related_columns(table: &Table) -> bool {
    let expressions = table.cells().take_while(|cell| !matches!(cell.role, Role::Test(_) | Role::Result(_)));
    let trees = expressions.filter(|cell| matches!(cell.role, Role::Input(_))).filter_map(Cell::tree);
    let paths = |tree: &Tree| {
        let names = tree.names();
        names.free_reads().map(|read| read.path.iter().map(|name| name.name).join(".")).unique().collect_vec()
    };
    !trees.unique_by(|tree| tree.text()).flat_map(paths).all_unique()
}
