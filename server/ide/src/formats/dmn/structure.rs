//! The outline of a DMN file, and the hints that tell which rule and column a cell is in.

use bpmn_decision::{Cell, Decision, Logic, Rule};
use bpmn_model::{ElementId, Kind, Model, TextRange};
use itertools::Itertools;

use super::semantics_without_settings;
use crate::Analysis;
use crate::inlay_hints::{InlayHint, LONGEST};
use crate::navigation::{OutlineEntry, Target};
use crate::wording::one_line;

/// An entry has the kind of the BPMN element whose icon suits it.
pub(super) fn outline(model: &Model) -> Vec<OutlineEntry> {
    let entry = |element: ElementId, kind, name: &str, detail: &str| OutlineEntry {
        name: Some(one_line(name, 80)).filter(|name| !name.is_empty()).unwrap_or_else(|| detail.to_owned()),
        detail: detail.to_owned(),
        kind,
        target: Target::of(model.element(element)),
        children: Vec::new(),
    };
    let of_decision = |decision: &Decision| {
        let detail = match &decision.logic {
            Logic::Table(table) => format!("decision table, {}", table.policy_words()),
            Logic::Literal(_) => "literal expression".to_owned(),
            Logic::Boxed { tag, .. } if tag == "encapsulatedLogic" => "business knowledge model".to_owned(),
            Logic::Boxed { tag, .. } => tag.clone(),
            Logic::Missing => "decision".to_owned(),
        };
        let children = decision.table().into_iter().flat_map(|table| {
            let inputs = table.inputs.iter().map(|it| entry(it.element, Kind::DataObject, it.title(), "input"));
            let outputs = table.outputs.iter().map(|it| entry(it.element, Kind::DataObject, it.title(), "output"));
            let rules = table.rules.iter().zip(1..);
            let rules = rules
                .map(|(it, number)| entry(it.element, Kind::ExclusiveGateway, &words(it), &format!("rule {number}")));
            inputs.chain(outputs).chain(rules)
        });
        OutlineEntry {
            children: children.collect(),
            ..entry(decision.element, Kind::BusinessRuleTask, decision.title(), &detail)
        }
    };
    let file = semantics_without_settings(model).decisions();
    file.with_knowledge().sorted_by_key(|decision| decision.element).map(of_decision).collect()
}

/// Such as `< 5 | - → "low"`.
fn words(rule: &Rule) -> String {
    let tests = rule.tests.iter().map(|cell| if cell.is_empty() { "-" } else { cell.text() });
    format!("{} → {}", tests.format(" | "), rule.results.iter().map(Cell::text).format(" | "))
}

pub(super) fn inlay_hints(analysis: &Analysis, range: TextRange) -> Vec<InlayHint> {
    let (model, mut hints) = (analysis.model(), Vec::new());
    let mut add = |element: ElementId, label: &str| {
        let offset = model.element(element).xml().start_tag_range().end();
        let is_shown = range.contains_inclusive(offset) && !label.is_empty();
        hints.extend(is_shown.then(|| InlayHint { offset, label: one_line(label, LONGEST) }));
    };
    for table in analysis.semantics().decisions().decisions.iter().filter_map(Decision::table) {
        let is_near = |rule: &Rule| model.element(rule.element).range().intersect(range).is_some();
        for (rule, number) in table.rules.iter().zip(1..).filter(|(rule, _)| is_near(rule)) {
            add(rule.element, &format!("rule {number}"));
            rule.tests.iter().zip(&table.inputs).for_each(|(cell, input)| add(cell.element, input.title()));
            rule.results.iter().zip(&table.outputs).for_each(|(cell, output)| add(cell.element, output.title()));
        }
    }
    hints.sort_by_key(|hint| hint.offset);
    hints
}
