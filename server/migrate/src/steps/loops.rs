//! Multi-instance activities.

use bpmn_edit::xml::NewElement;
use bpmn_model::{Element, Kind, marks};

use super::flows;
use crate::conversion::{Conversion, code};
use crate::expressions::{Slot, operand, read_of};
use crate::{Topic, old};

pub(super) fn convert<'m>(cx: &mut Conversion<'_, 'm>, repetition: Element<'m>) {
    if let Some(condition) = repetition.child(Kind::CompletionCondition) {
        flows::convert_condition(cx, condition, "the completion condition");
    }
    let filled = |kind| repetition.child(kind).filter(|child| !child.text().trimmed().is_empty());
    let (count, reference) = (filled(Kind::LoopCardinality), filled(Kind::LoopDataInputRef));
    let collection = cx.take(repetition, "collection").map(|it| Slot::of(repetition, it));
    let collection = reference.map(Slot::text_of).or(collection);
    let item = repetition.child(Kind::InputDataItem);
    let element = item.and_then(Element::name).or(cx.take(repetition, "elementVariable").map(|it| it.as_str()));
    let list = match (collection, count) {
        (Some(collection), count) => {
            if let Some(count) = count {
                cx.note_taken(count.range().start());
                cx.task(Topic::Model, "Cut the collection to the number of instances, as with `sublist`: Camunda 8 runs one for each item")
                    .with_original(count.text().trimmed());
            }
            items(cx, collection)
        }
        (None, Some(count)) => numbers(cx, Slot::text_of(count)),
        (None, None) => return,
    };
    let collections = NewElement::new(Kind::ZeebeLoopCharacteristics)
        .attribute("inputCollection", list.map(|feel| format!("={feel}")).unwrap_or_default())
        .optional_attribute("inputElement", element);
    cx.add(repetition, collections);
    cx.plan.ops.extend([count, reference, item].into_iter().flatten().map(old::removal));
    cx.change("Moved the loop to `zeebe:loopCharacteristics`; workers and forms now see `loopCounter` start at 1");
}

fn items<'m>(cx: &mut Conversion<'_, 'm>, collection: Slot<'m>) -> Option<String> {
    let (text, what) = (collection.text().trim(), "the collection");
    let translated = match marks::is_juel(text) {
        true => cx.translate(collection, text, what),
        false => cx.translation(collection, &read_of(text)),
    };
    translated.map(|it| it.feel).map_err(|why| cx.untranslated(what, &why, text)).ok()
}

/// A list as long as the cardinality says.
fn numbers<'m>(cx: &mut Conversion<'_, 'm>, count: Slot<'m>) -> Option<String> {
    let (text, what) = (count.text(), "the number of instances");
    let feel = match marks::is_juel(text) {
        true => cx.translate(count, text, what).map(|translation| translation.feel),
        false => text.parse::<u32>().map(|count| count.to_string()).map_err(|_| format!("{} is no number", code(text))),
    };
    let feel = feel.map_err(|why| cx.untranslated(what, &why, text)).ok()?;
    // FEEL counts `1..0` downwards.
    Some(match feel.parse::<u32>() {
        Ok(0) => "[]".into(),
        Ok(count) => format!("for index in 1..{count} return index"),
        Err(_) => format!("if {0} < 1 then [] else for index in 1..{0} return index", operand(&feel)),
    })
}
