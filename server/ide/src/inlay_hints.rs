//! Names beside the ids that do not tell them, and timers in plain words.

use bpmn_model::{Element, Kind, Reference, Role, TextRange, TextSize};

use crate::Analysis;
use crate::expressions::timer_words;
use crate::formats::features_of;
use crate::wording::{one_line, route};

pub(crate) const LONGEST: usize = 40;

#[derive(Debug, Clone, PartialEq, Eq)]
pub struct InlayHint {
    pub offset: TextSize,
    pub label: String,
}

/// The hints within `range`, in the order of the text.
pub fn inlay_hints(analysis: &Analysis, range: TextRange) -> Vec<InlayHint> {
    if let Some(features) = features_of(analysis.model()) {
        return features.inlay_hints(analysis, range);
    }
    let (model, profile) = (analysis.model(), analysis.semantics().profile());
    let mut hints = Vec::new();
    let mut add = |offset, label: &str| hints.push(InlayHint { offset, label: one_line(label, LONGEST) });
    for element in model.elements().filter(|element| element.range().intersect(range).is_some()) {
        for reference in element.references() {
            if let Some(label) = label_for(reference) {
                add(end_of(element, reference.range()), &label);
            }
        }
        if let Some(words) = timer_words(element, profile) {
            add(element.range().end(), &words);
        }
    }
    for call in model.calls().into_iter().filter(|call| call.role == Role::Uses && model.by_id(call.name).is_none()) {
        let mut found =
            analysis.surroundings().into_iter().flat_map(|around| around.definitions_of(call.subject, call.name));
        if let Some(label) = found.find_map(|found| found.label.as_deref()).filter(|label| !spells(call.name, label)) {
            add(end_of(call.holder, call.range()), label);
        }
    }
    hints.retain(|hint| range.contains_inclusive(hint.offset));
    hints.sort_by_key(|hint| hint.offset);
    hints
}

fn label_for(reference: Reference<'_>) -> Option<String> {
    let target = reference.target()?;
    let telling =
        |element: Element<'_>| element.label().filter(|label| !spells(reference.id(), label)).map(str::to_owned);
    let (from, to) = target.ends();
    match reference.holder().kind() {
        Kind::Incoming => from.and_then(telling).map(|name| format!("from {name}")),
        Kind::Outgoing => to.and_then(telling).map(|name| format!("to {name}")),
        _ if target.label().is_some() => telling(target),
        _ => from.and_then(telling).or(to.and_then(telling)).and_then(|_| route(target)),
    }
}

/// After the closing quote or the end tag, where a hint cannot be taken for a part of the value.
fn end_of(holder: Element<'_>, value: TextRange) -> TextSize {
    let attribute = holder.attributes().find(|attribute| attribute.range().contains_range(value));
    attribute.map_or(holder.range(), |attribute| attribute.range()).end()
}

/// Whether an id such as `Activity_ChargeCard` already says "Charge card".
fn spells(id: &str, label: &str) -> bool {
    let letters =
        |text: &str| text.chars().filter(|c| c.is_alphanumeric()).flat_map(char::to_lowercase).collect::<String>();
    letters(id).contains(&letters(label))
}

#[cfg(test)]
mod tests {
    use bpmn_syntax::TextEdit;
    use expect_test::expect;

    use super::*;
    use crate::marked::{analyse, changed_lines, whole};

    #[test]
    fn hints_name_only_what_the_id_does_not() {
        let analysis = analyse(
            r#"<task id="Activity_0x7f" name="Check&#10;stock">
              <outgoing>Flow_1</outgoing>
            </task>
            <task id="Activity_ShipGoods" name="Ship goods">
              <incoming>Flow_1</incoming>
            </task>
            <sequenceFlow id="Flow_1" sourceRef="Activity_0x7f" targetRef="Activity_ShipGoods"/>
            <startEvent><timerEventDefinition><timeCycle>R3/PT10M</timeCycle></timerEventDefinition></startEvent>
            <bpmndi:BPMNDiagram><bpmndi:BPMNPlane>
              <bpmndi:BPMNEdge bpmnElement="Flow_1"/>
            </bpmndi:BPMNPlane></bpmndi:BPMNDiagram>"#,
        );
        let hints = inlay_hints(&analysis, whole(&analysis));
        let edits: Vec<_> =
            hints.iter().map(|hint| TextEdit::insert(hint.offset, format!("«{}»", hint.label))).collect();
        expect![[r#"
            <outgoing>Flow_1</outgoing>«to Ship goods»
            <incoming>Flow_1</incoming>«from Check stock»
            <sequenceFlow id="Flow_1" sourceRef="Activity_0x7f"«Check stock» targetRef="Activity_ShipGoods"/>
            <startEvent><timerEventDefinition><timeCycle>R3/PT10M</timeCycle>«3 times, every 10 minutes»</timerEventDefinition></startEvent>
            <bpmndi:BPMNEdge bpmnElement="Flow_1"«Check stock → Ship goods»/>
        "#]].assert_eq(&changed_lines(analysis.text(), &edits));
        assert_eq!(inlay_hints(&analysis, TextRange::up_to(hints[0].offset)), hints[..1]);
    }
}
