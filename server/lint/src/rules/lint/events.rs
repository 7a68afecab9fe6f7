//! Event definitions that are incomplete or do not pair up.

use std::collections::BTreeMap;

use bpmn_model::{Element, FlowNode, Kind, closest};

use super::definition;
use crate::context::Context;
use crate::rules::fixes::{removal_if_unused, set};

rules! {
    /// Finds an event with several definitions.
    ///
    /// Its symbol does not show what it waits for or throws, and few engines run it. Use an event for each.
    ///
    /// Each fix keeps one definition, and is unsafe.
    SINGLE_DEFINITION = "lint/single-event-definition", Warning,
    wrong: r#"<startEvent id="Due"><timerEventDefinition/><messageEventDefinition/></startEvent>"#,
    right: r#"<startEvent id="Due"><timerEventDefinition/></startEvent>
<startEvent id="Asked"><messageEventDefinition/></startEvent>"#;

    /// Finds a conditional event without a condition in an executable process.
    ///
    /// It can never fire.
    CONDITIONAL = "lint/conditional-event", Off,
    wrong: r#"<startEvent id="Low"><conditionalEventDefinition><condition/></conditionalEventDefinition></startEvent>"#,
    right: r#"<startEvent id="Low">
  <conditionalEventDefinition><condition>isLow</condition></conditionalEventDefinition>
</startEvent>"#;

    /// Finds link events that do not pair up.
    ///
    /// A link needs a name, and within one process or sub-process each name needs one catch event and at least one
    /// throw event.
    ///
    /// The fixes name the link after its event, or after a catch event with a similar name. They are unsafe.
    LINK = "lint/link-event", Warning,
    wrong: r#"<intermediateThrowEvent id="Leave"><linkEventDefinition name="Retri"/></intermediateThrowEvent>
<intermediateCatchEvent id="Resume"><linkEventDefinition name="Retry"/></intermediateCatchEvent>"#,
    right: r#"<intermediateThrowEvent id="Leave"><linkEventDefinition name="Retry"/></intermediateThrowEvent>
<intermediateCatchEvent id="Resume"><linkEventDefinition name="Retry"/></intermediateCatchEvent>"#;
}

/// Above this many definitions or link names, a fix for each would take quadratic time.
const MOST_CHOICES: usize = 50;

#[derive(Clone, Copy)]
struct Link<'m> {
    event: FlowNode<'m>,
    definition: Element<'m>,
}

fn check(cx: &mut Context<'_>) {
    let mut links: BTreeMap<_, Vec<_>> = BTreeMap::new();
    for event in cx.model.all(Kind::Event).filter_map(Element::cast::<FlowNode<'_>>) {
        check_count(cx, event);
        if let Some(conditional) = definition(event, Kind::ConditionalEventDefinition)
            && conditional.child(Kind::Condition).is_none_or(|condition| condition.text().trimmed().is_empty())
            && event.is_executable()
        {
            cx.report(&CONDITIONAL, event, format!("{} has no condition", event.title())).at(conditional.tag_range());
        }
        if let Some(definition) = definition(event, Kind::LinkEventDefinition) {
            links.entry(event.parent()).or_default().push(Link { event, definition });
        }
    }
    links.values().for_each(|links| check_links(cx, links));
}

fn check_count<'m>(cx: &mut Context<'m>, event: FlowNode<'m>) {
    let definitions = || event.children_of(Kind::EventDefinition);
    let Some(second) = definitions().nth(1) else { return };
    let message = format!("{} has {} event definitions", event.title(), definitions().count());
    let report = cx.report(&SINGLE_DEFINITION, event, message).at(second.tag_range());
    for kept in definitions().take(MOST_CHOICES) {
        if let Some(ops) = removal_if_unused(definitions().filter(|&other| other != kept)) {
            report.unsafe_fix(format!("Keep only the {}", kept.kind().words()), ops);
        }
    }
}

/// Checks the links of one scope.
fn check_links<'m>(cx: &mut Context<'m>, links: &[Link<'m>]) {
    let mut by_name: BTreeMap<&str, (Vec<_>, Vec<_>)> = BTreeMap::new();
    for &link in links {
        let Some(name) = link.definition.value("name").filter(|name| !name.is_empty()) else {
            link.report(cx, "has no link name".to_owned(), link.event.name());
            continue;
        };
        let (catches, throws) = by_name.entry(name).or_default();
        if link.event.is(Kind::CatchEvent) { catches } else { throws }.push(link);
    }
    let caught = || by_name.iter().filter(|(_, (catches, _))| !catches.is_empty()).map(|(&name, _)| name);
    for (name, (catches, throws)) in &by_name {
        let (faulty, fault, better) = match (catches.len(), throws.len()) {
            (0, _) => {
                let similar = (by_name.len() <= MOST_CHOICES).then(|| closest(name, caught())).flatten();
                (throws, "which no event in its scope catches", similar)
            }
            (1, 0) => (catches, "which no event in its scope throws", None),
            (1, _) => continue,
            _ => (catches, "which another event in its scope catches too", None),
        };
        faulty.iter().for_each(|link| link.report(cx, format!("has the link name \"{name}\", {fault}"), better));
    }
}

impl<'m> Link<'m> {
    fn report(self, cx: &mut Context<'m>, fault: String, better_name: Option<&str>) {
        let place = self.definition.attribute("name").map_or(self.definition.tag_range(), |name| name.range());
        let report = cx.report(&LINK, self.event, format!("{} {fault}", self.event.title())).at(place);
        if let Some(name) = better_name {
            report.unsafe_fix(format!("Name the link \"{name}\""), [set(self.definition, "name", name)]);
        }
    }
}
