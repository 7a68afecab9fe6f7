//! Draws the wrong and the right example of a rule.

use std::sync::Arc;

use bpmn_model::{Element, Kind, Model, sample};
use bpmn_render::{Options, Run, render};
use bpmn_syntax::{TextEdit, apply_edits};

use super::sketches::sketch;
use crate::testing::{findings, fixed};
use crate::{Finding, Rule};

/// Their faults lie in what a diagram does not show.
const INVISIBLE: [&str; 8] = [
    "flow/message-mismatch",
    "flow/not-callable",
    "flow/similar-name",
    "flow/uncaught",
    "lint/conditional-event",
    "lint/global",
    "lint/link-event",
    "lint/no-bpmndi",
];

pub(super) fn is_pictured(rule: &Rule) -> bool {
    match rule.family() {
        "layout" => true,
        "flow" | "lint" => rule.example.is_some() && !INVISIBLE.contains(&rule.code),
        _ => false,
    }
}

/// The wrong picture and the right one, as SVG. What is drawn is also what is checked.
pub(super) fn draw(rule: &Rule) -> [String; 2] {
    let read = |snippet: &str| {
        let model = Model::parse(sample(snippet));
        Arc::new(if rule.code == "lint/label-required" { model } else { named_by_ids(&model) })
    };
    let wrong = rule.example.as_ref().map_or_else(|| read(&sketch(rule.code)), |example| read(example.wrong));
    let finding = findings(rule.code, &wrong).into_iter().next();
    let finding = finding.unwrap_or_else(|| panic!("{} misses its wrong picture", rule.code));
    let right = rule.example.as_ref().map_or_else(|| fixed(&wrong, &finding.fixes[0]), |example| read(example.right));
    assert!(findings(rule.code, &right).is_empty(), "{} fires on its right picture", rule.code);
    let plain = Options::default();
    assert_ne!(svg(&wrong, &plain), svg(&right, &plain), "the pictures of {} do not differ", rule.code);
    [svg(&wrong, &marking(finding)), svg(&right, &plain)]
}

fn named_by_ids(model: &Model) -> Model {
    let is_nameless = |node: &Element<'_>| node.name().is_none() && !node.is(Kind::Gateway);
    let name = |node: Element<'_>| Some(TextEdit::insert(node.tag_range().end(), format!(r#" name="{}""#, node.id()?)));
    let edits: Vec<_> = model.all(Kind::FlowNode).filter(is_nameless).filter_map(name).collect();
    Model::parse(apply_edits(model.text(), &edits))
}

fn marking(finding: Finding) -> Options {
    match finding.run.zip(finding.subject) {
        Some((run, fault)) => {
            let run = Run { fault, path: run.path, tokens: run.tokens, awaited: run.awaited };
            Options { run: Some(run), ..Options::default() }
        }
        None => Options { highlight: Vec::from_iter(finding.element), ..Options::default() },
    }
}

fn svg(model: &Model, options: &Options) -> String {
    String::from_utf8(render(model, options).unwrap().image.bytes).unwrap()
}
