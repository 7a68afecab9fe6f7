//! Compares the decisions of a file by themselves, on inputs that are made to meet each rule.

use std::path::Path;

use bpmn_decision::{Cell, Decision, Decisions, Logic};
use bpmn_expr::tree::Expr;
use bpmn_expr::value::Context;
use bpmn_expr::{Cause, Language, Tree, Value};
use bpmn_model::wording::one_line;
use bpmn_run::{Project, Variables};
use itertools::Itertools;

use super::observation::is_same;
use super::{Comparison, Difference, Verdict};

/// Each case tries every rule, so a large table is sampled.
const MOST_CASES_OF_A_DECISION: usize = 100;

pub(super) fn compare(comparison: &Comparison, path: &Path) -> Vec<Verdict> {
    let (Some(old), Some(new)) = (file_in(&comparison.old, path), file_in(&comparison.new, path)) else {
        return Vec::new();
    };
    let of_decision = |decision: &Decision| {
        let chain = old.in_order(decision);
        let is_unfinished = chain.iter().any(|it| comparison.is_unfinished(path, &it.id));
        let rules = chain.iter().filter_map(|it| it.table()).map(|table| table.rules.len()).max().unwrap_or(1);
        let verdicts = (0..rules).step_by(rules.div_ceil(MOST_CASES_OF_A_DECISION).max(1)).map(|rule| {
            match verdict(old, new, decision, &inputs(&chain, rule)) {
                Verdict::Differs(_) if is_unfinished => Verdict::Undecided,
                other => other,
            }
        });
        verdicts.collect_vec()
    };
    old.decisions
        .iter()
        .filter(|it| matches!(it.logic, Logic::Table(_) | Logic::Literal(_)))
        .flat_map(of_decision)
        .collect()
}

fn file_in<'p>(project: &'p Project, path: &Path) -> Option<&'p Decisions> {
    project.at_hand().decisions.iter().find(|file| *file.path == *path).map(|file| &file.decisions)
}

fn verdict(old: &Decisions, new: &Decisions, decision: &Decision, inputs: &Variables) -> Verdict {
    let [before, after] = [old, new].map(|file| {
        let mut variables: Context = inputs.iter().map(|(name, value)| (name, value.clone())).collect();
        file.evaluate(&decision.id, &mut variables).map(|mut outcomes| outcomes.pop().unwrap_or_default())
    });
    let shown = |value: &Value| one_line(&format!("{value:#}"), 80);
    let what = match (before, after) {
        (Err(failure), _) | (_, Err(failure)) if failure.cause == Cause::Refused => return Verdict::Undecided,
        (Err(_), _) => return Verdict::Alike,
        // The business rule tasks make up for how the engines say that no rule matches.
        (Ok(before), Ok(after)) if decision.table().is_some() && before.rules.is_empty() && after.rules.is_empty() => {
            return Verdict::Alike;
        }
        (Ok(before), Ok(after)) if is_same(&before.value, &after.value) => return Verdict::Alike,
        (Ok(before), Ok(after)) => {
            format!("It gives {} on Camunda 7 and {} on Camunda 8", shown(&before.value), shown(&after.value))
        }
        (Ok(_), Err(failure)) => format!("It fails only on Camunda 8 ({})", one_line(&failure.message, 200)),
    };
    let is_unset = |read: &bpmn_decision::Read<'_>| inputs.get(read.name).is_none();
    Verdict::Differs(Difference {
        element: Some(decision.id.clone()),
        message: format!("{what}, for {}", one_line(&inputs.to_string(), 200)),
        needs_odd_values: old.inputs(decision).iter().any(is_unset),
    })
}

/// For each input that is a variable or a path: a value that passes this rule's test, or else that of another rule.
fn inputs(chain: &[&Decision], rule: usize) -> Variables {
    let mut variables = Variables::default();
    for table in chain.iter().filter_map(|decision| decision.table()) {
        for (column, input) in table.inputs.iter().enumerate() {
            let Some(tree) = input.expression.as_ref().and_then(Cell::tree) else { continue };
            let rules = table.rules.iter().cycle().skip(rule % table.rules.len().max(1)).take(table.rules.len());
            let value = rules.filter_map(|rule| rule.tests.get(column)?.tree()).find_map(passing);
            if let (Some(path), Some(value)) = (tree.path(tree.root()), value) {
                variables.set_path(&path.iter().map(|name| name.name).join("."), value);
            }
        }
    }
    variables
}

/// A constant of the tests, or its neighbour, that passes them.
fn passing(tests: &Tree) -> Option<Value> {
    let constants = tests.descendants(tests.root()).flat_map(|id| {
        let text = tests.source(id);
        match tests[id] {
            Expr::Number => vec![text.to_owned(), format!("{text} + 1"), format!("{text} - 1"), format!("-{text}")],
            Expr::String => vec![text.to_owned(), "\"other\"".to_owned()],
            Expr::Boolean(_) => vec![text.to_owned(), format!("not({text})")],
            _ => Vec::new(),
        }
    });
    let mut values = constants
        .filter_map(|feel| Some(Tree::parse(&feel, Language::Feel).evaluate(&mut Context::default()).ok()?.value));
    values.find(|value| tests.test(value, &mut Context::default()).is_ok_and(|it| it.value == Value::Boolean(true)))
}
