//! Messages, signals, errors and escalations.

use bpmn_edit::FixOp;
use bpmn_model::{Element, Kind};
use rustc_hash::FxHashMap;

use crate::context::Context;

rules! {
    /// Finds a message, signal, error or escalation that is unused, has an empty name, or shares its name.
    ///
    /// Diagrams do not show these elements, so they pile up unnoticed, and modelers list them by name alone.
    ///
    /// The fix removes an unused one. It is unsafe, since another file may import it.
    GLOBAL = "lint/global", Info,
    wrong: r#"<message id="Paid" name="paid"/>
<process id="P"><receiveTask id="Wait"/></process>"#,
    right: r#"<message id="Paid" name="paid"/>
<process id="P"><receiveTask id="Wait" messageRef="Paid"/></process>"#;
}

fn check(cx: &mut Context<'_>) {
    let model = cx.model;
    let is_used = |element: &Element<'_>| element.referrers().len() > 0;
    for kind in [Kind::Message, Kind::Signal, Kind::Error, Kind::Escalation] {
        // Removing an unused one also ends its clash with another.
        let is_asked_for = cx.is_asked_for(&GLOBAL);
        let mut by_name: FxHashMap<_, Vec<_>> = FxHashMap::default();
        for element in model.all(kind).filter(|element| is_asked_for || is_used(element)) {
            by_name.entry(element.value("name")).or_default().push(element);
        }
        for element in model.all(kind) {
            if is_used(&element) {
                let namesakes = by_name.get(&element.value("name")).into_iter().flatten();
                check_name(cx, element, namesakes.copied().find(|&other| other != element));
            } else {
                cx.report(&GLOBAL, element, format!("{} is not used", element.title()))
                    .unsafe_fix(format!("Remove the unused {}", kind.words()), [FixOp::Remove(element.key())]);
            }
        }
    }
}

fn check_name<'m>(cx: &mut Context<'m>, element: Element<'m>, namesake: Option<Element<'m>>) {
    match (element.attribute("name"), element.name(), namesake) {
        (Some(name), Some(_), Some(other)) => {
            let message = format!("Another {} is also named {}", element.kind().words(), element.mention());
            cx.report(&GLOBAL, element, message).at(name.range()).related(other.tag_range(), "The other one");
        }
        (Some(_), None, _) | (None, _, Some(_)) => {
            cx.report(&GLOBAL, element, format!("{} has no name", element.title()));
        }
        _ => {}
    }
}
