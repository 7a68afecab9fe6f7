//! The variables that would send a run another way, or get it past an expression that failed.

use bpmn_decision::Decisions;
use bpmn_expr::coverage::{Answer, Conditions, Example};
use bpmn_expr::timer::Form;
use bpmn_expr::{Language, Surroundings, Tree, Type, Value};
use bpmn_model::Kind;
use bpmn_semantics::Expects;
use itertools::Itertools;

use crate::dialect::{Passed, Side, Work};
use crate::formula::Formula;
use crate::run::{beans_called, condition_of, event_condition, paths_read};
use crate::{Event, Happening, Incident, Node, Run, Token, Variables, Wait};

const MOST_RULES: usize = 30;

/// Makes up a value for a path.
type Sample<'s> = &'s dyn Fn(&str) -> Value;

#[derive(Clone)]
pub(super) struct Suggestion<'p> {
    /// By path, such as `order.total`.
    values: Vec<(String, Value)>,
    pub(super) aim: Aim<'p>,
}

#[derive(Clone, Copy, PartialEq)]
pub(super) enum Aim<'p> {
    /// To lead a token along this flow.
    Flow(Node<'p>),
    /// To meet a rule of a decision.
    Rule,
    /// To get past a formula that failed, or a condition that does not hold.
    Repair,
}

impl<'p> Suggestion<'p> {
    pub(super) fn flow(&self) -> Option<Node<'p>> {
        if let Aim::Flow(flow) = self.aim { Some(flow) } else { None }
    }

    pub(super) fn apply(&self, variables: &mut Variables) {
        self.values.iter().for_each(|(path, value)| variables.set_path(path, value.clone()));
    }
}

/// What the tokens of these events suggest. The branches of a path that is not new have been suggested already.
pub(super) fn after<'p>(run: &Run<'p>, events: &[Event<'p>], is_new: bool) -> Vec<Suggestion<'p>> {
    let tokens = events.iter().filter_map(|event| event.token).unique().map(|token| &run[token]).collect_vec();
    let mut all = Vec::new();
    for token in tokens.iter().filter(|token| is_new && token.is_element_instance()).unique_by(|token| token.node) {
        all.extend(branches(run, token));
        if let Some((file, id)) = decision_of(run, token) {
            all.extend(rules(file, id).into_iter().map(|values| Suggestion { values, aim: Aim::Rule }));
        }
    }
    let failed =
        events.iter().filter(|event| matches!(event.what, Happening::Incident { .. })).filter_map(|event| event.token);
    for token in failed {
        let wait = run.waits().find(|wait| wait.token == token && wait.incident().is_some());
        all.extend(wait.into_iter().flat_map(|wait| repairs(run, wait)));
    }
    let copies = tokens.iter().flat_map(|token| copies(token.node)).collect_vec();
    all.iter_mut().flat_map(|suggestion| &mut suggestion.values).for_each(|(path, _)| trace_back(path, &copies));
    all
}

/// The variables for which the condition of an event holds.
pub(super) fn meeting(event: Node<'_>) -> Option<Variables> {
    let mut variables = Variables::default();
    satisfying(event_condition(event))?.apply(&mut variables);
    Some(variables)
}

pub(super) fn satisfying(condition: Option<Formula<'_>>) -> Option<Suggestion<'_>> {
    Some(Suggestion { values: solved(&[condition], |conditions| conditions.example_for(0))?, aim: Aim::Repair })
}

fn branches<'p>(run: &Run<'p>, token: &Token<'p>) -> Vec<Suggestion<'p>> {
    let node = token.node;
    let outgoing = node.flow_node().into_iter().flat_map(|node| node.outgoing());
    let (defaults, flows): (Vec<_>, Vec<_>) = outgoing.partition(|flow| flow.is_default());
    let formulas = flows.iter().map(|&flow| condition_of(node.to(flow))).collect_vec();
    if formulas.iter().all(Option::is_none) {
        return Vec::new();
    }
    let taking = flows.iter().enumerate().map(|(index, &flow)| {
        let first = solved(&formulas, |conditions| conditions.example_for(index));
        let alone = || solved(&formulas[index..=index], |conditions| conditions.example_for(0));
        (flow, first.or_else(|| alone().filter(|_| !node.is(Kind::ExclusiveGateway))))
    });
    let otherwise = defaults.into_iter().map(|flow| (flow, solved(&formulas, |conditions| conditions.gap())));
    let examples = taking.chain(otherwise).filter_map(|(flow, values)| Some((flow, values?))).collect_vec();
    // The other conditions are evaluated too, and fail on a variable that is missing.
    let is_unset =
        |(path, _): &&(String, Value)| run.variable(token.id, path.split('.').next().unwrap_or(path)).is_none();
    let fillers = examples.iter().flat_map(|(_, values)| values).filter(is_unset).cloned().collect_vec();
    let suggestion = |(flow, values): &(_, Vec<_>)| Suggestion {
        values: [&fillers[..], values].concat(),
        aim: Aim::Flow(node.to(*flow)),
    };
    examples.iter().map(suggestion).collect()
}

fn solved(
    formulas: &[Option<Formula<'_>>],
    ask: impl Fn(&Conditions<'_>) -> Answer<Example>,
) -> Option<Vec<(String, Value)>> {
    let surroundings = Surroundings::new(&|_| None);
    let mut conditions = Conditions::new(&surroundings);
    for formula in formulas {
        match formula {
            Some(Formula::Expression(text, language)) => conditions.push(&Tree::parse(text, *language)),
            Some(_) => conditions.push_opaque(),
            None => conditions.push_always(),
        }
    }
    if let Answer::Found(example) = ask(&conditions) { Some(example.values) } else { None }
}

fn decision_of<'p>(run: &Run<'p>, token: &Token<'p>) -> Option<(&'p Decisions, &'p str)> {
    let Work::Decision(call) = token.node.file.dialect().work(token.node) else { return None };
    let Formula::Text(id) = call.id else { return None };
    Some((run.decisions_with(id, Some(token.node.file))?, id))
}

/// Inputs for each rule of a decision and of those that it requires, where a column reads a plain path.
fn rules(file: &Decisions, id: &str) -> Vec<Vec<(String, Value)>> {
    let (surroundings, mut examples) = (Surroundings::new(&|_| None), Vec::new());
    let decisions = file.get(id).map(|decision| file.in_order(decision)).unwrap_or_default();
    for (decision, table) in decisions.iter().filter_map(|decision| Some((decision, decision.table()?))) {
        let provided = file.provided_to(decision);
        let is_variable = |path: &String| {
            path.chars().all(|c| c.is_alphanumeric() || "._".contains(c))
                && provided.iter().all(|it| path.split('.').next() != Some(it.name))
        };
        let mut conditions = Conditions::new(&surroundings);
        for rule in table.rules.iter().take(MOST_RULES) {
            let cells = table.inputs.iter().zip(&rule.tests);
            conditions.push_rule(cells.filter_map(|(input, cell)| {
                Some((
                    input.title(),
                    &Type::Unknown,
                    cell.tree().filter(|tree| tree.language() == Language::UnaryTests)?,
                ))
            }));
        }
        let found = (0..table.rules.len().min(MOST_RULES)).filter_map(|index| match conditions.example_for(index) {
            Answer::Found(example) => {
                Some(example.values.into_iter().filter(|(path, _)| is_variable(path)).collect_vec())
            }
            _ => None,
        });
        examples.extend(found);
    }
    // A table reads all its inputs, also those that a rule does not test.
    let fillers = examples.iter().flatten().unique_by(|(path, _)| path).cloned().collect_vec();
    examples.into_iter().map(|values| [&fillers[..], &values].concat()).collect()
}

/// Values of each plausible type for what a failed formula reads and nothing has set.
fn repairs<'p>(run: &Run<'p>, wait: &Wait<'p>) -> Vec<Suggestion<'p>> {
    let Some(Incident { needs: Some((formula, expects)), timer, .. }) = wait.incident() else { return Vec::new() };
    let named = |path: &str| Value::from(format!("{}-1", path.rsplit('.').next().unwrap_or(path)));
    let text = |path: &str| -> Value {
        match timer {
            Some(Form::Date) => "2025-02-01T09:00:00Z".into(),
            Some(Form::Duration) => "PT1H".into(),
            Some(Form::Cycle) => "R2/PT1H".into(),
            None => named(path),
        }
    };
    let list = |path: &str| Value::from(vec![text(path)]);
    let samples: &[Sample<'_>] = match expects {
        // What the formula must give says nothing of the arguments of a bean.
        _ if !beans_called(formula).is_empty() => &[&|_| 1.into(), &named],
        Expects::List => &[&list, &|_| vec![Variables::default().to_value()].into()],
        Expects::Number => &[&|_| 1.into()],
        Expects::Text => &[&text],
        Expects::Boolean => &[&|_| true.into(), &|_| false.into(), &|_| 1.into(), &text, &list],
        _ if timer.is_some() => &[&text, &|_| 1.into()],
        _ => &[&|_| 1.into(), &|_| true.into(), &text, &list],
    };
    let missing = run.missing_values(wait);
    let suggestion = |sample: &Sample<'_>| Suggestion {
        values: missing.iter().map(|path| (path.clone(), sample(path))).collect(),
        aim: Aim::Repair,
    };
    samples.iter().map(suggestion).collect()
}

/// The variables that a node only copies, each with the path that it comes from.
fn copies(node: Node<'_>) -> Vec<(&str, String)> {
    let dialect = node.file.dialect();
    let mut mappings = [Side::Input, Side::Output].map(|side| dialect.mappings(node, side)).concat();
    if node.is(Kind::CallActivity)
        && let Work::Call(call) = dialect.work(node)
    {
        mappings.extend(
            call.passes
                .into_iter()
                .chain(call.returns)
                .filter_map(|passed| if let Passed::One(mapping) = passed { Some(mapping) } else { None }),
        );
    }
    let source = |formula: &Formula<'_>| match *formula {
        Formula::Variable(name) => Some(name.to_owned()),
        Formula::Expression(text, _) => {
            let path = paths_read(formula).into_iter().exactly_one().ok()?.join(".");
            (text.trim().trim_start_matches(['$', '#', '{']).trim_end_matches('}').trim() == path).then_some(path)
        }
        _ => None,
    };
    mappings.iter().filter_map(|mapping| Some((mapping.target, source(&mapping.source)?))).collect()
}

/// Follows the copies from the last to the first.
fn trace_back(path: &mut String, copies: &[(&str, String)]) {
    for (target, source) in copies.iter().rev() {
        if let Some(rest) = path.strip_prefix(target).filter(|rest| rest.is_empty() || rest.starts_with('.')) {
            *path = format!("{source}{rest}");
        }
    }
}
