//! Multi-instance activities.

use bpmn_model::{Element, Kind};
use bpmn_semantics::flowable::{code_of, setting};

use super::{is_at_top, refused_if};
use crate::context::Context;

rules! {
    /// Finds a multi-instance activity that does not say how many instances it has.
    ///
    /// It needs a `loopCardinality`, a `loopDataInputRef` or a `flowable:collection`. A collection that is given as a
    /// string also needs the code that parses it. The engine checks this only outside sub-processes, so inside one it is
    /// a warning.
    MULTI_INSTANCE = "flowable/multi-instance", Refused,
    wrong: r#"<userTask id="Sign"><multiInstanceLoopCharacteristics/></userTask>"#,
    right: r#"<userTask id="Sign"><multiInstanceLoopCharacteristics flowable:collection="${signers}"/></userTask>"#;
}

fn check(cx: &mut Context<'_>) {
    for repetition in cx.model.all(Kind::MultiInstanceLoopCharacteristics) {
        let has_text = |element: Option<Element<'_>>| element.is_some_and(|it| !it.text().as_str().is_empty());
        let collection = repetition.extension(Kind::FlowableCollection);
        let part = |kind| collection.and_then(|it| it.child(kind));
        let has_items = match repetition.child(Kind::LoopDataInputRef).or(part(Kind::FieldExpression)) {
            None => setting(repetition, "collection").is_some(),
            given => has_text(given),
        };
        let (place, message) = match collection.filter(|_| has_text(part(Kind::FieldString))) {
            Some(collection) if code_of(collection).is_none() => {
                (collection, "A collection in a string needs a `class` or a `delegateExpression` that parses it")
            }
            None if !has_items && !has_text(repetition.child(Kind::LoopCardinality)) => {
                (repetition, "This loop needs a `loopCardinality` or a `flowable:collection`")
            }
            _ => continue,
        };
        cx.report(&MULTI_INSTANCE, place, message).level(refused_if(is_at_top(repetition.owner())));
    }
}
