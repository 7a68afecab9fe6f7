//! What the rules of the engines share.

pub(super) mod conditions;
pub(super) mod events;
pub(super) mod juel;
pub(super) mod names;
pub(super) mod tasks;

use bpmn_edit::FixOp;
use bpmn_expr::timer::{self, Form};
use bpmn_model::{Element, FlowNode, Kind, Namespace, SequenceFlow, TextRange, Value, marks};
use bpmn_semantics::{CAMUNDA_7, CAMUNDA_8, Engine, FLOWABLE};
use rustc_hash::FxHashSet;

use super::clashes;
use super::fixes::set;
use crate::context::{Context, Report};
use crate::{Level, Rule};

/// The attribute's value, unless it is absent or empty.
pub(super) fn filled<'m>(element: Element<'m>, name: &str) -> Option<&'m str> {
    element.value(name).filter(|value| !value.is_empty())
}

/// Databases count in UTF-16 units, as Java does.
pub(super) fn is_longer_than(text: &str, limit: usize) -> bool {
    text.len() > limit && text.encode_utf16().count() > limit
}

/// Reports a value that does not fit its column in the engine's database.
pub(super) fn check_length<'m>(
    cx: &mut Context<'m>,
    (rule, level): (&'static Rule, Level),
    element: Element<'m>,
    value: Option<Value<'m>>,
    longest: usize,
) {
    if let Some(value) = value.filter(|it| is_longer_than(it.trimmed(), longest) && !marks::is_juel(it.as_str())) {
        let outcome = if level == Level::Refused { "" } else { ", so an instance fails here" };
        let message = format!("{} can store only {longest} characters of this{outcome}", cx.engine().title);
        cx.report(rule, element, message).at(value.trimmed_range()).level(level);
    }
}

/// Where an attribute is written, or else the tag that lacks it.
pub(super) fn place(element: Element<'_>, name: &str) -> TextRange {
    element.attribute(name).map_or(element.tag_range(), |attribute| attribute.range())
}

/// `message`, `timer` and so on, for an event definition.
pub(super) fn trigger_word(definition: Element<'_>) -> &'static str {
    definition.kind().tag().trim_end_matches("EventDefinition")
}

/// A topic, job type or the like made from an element's name, such as `charge-card`.
pub(super) fn job_name(element: Element<'_>) -> String {
    let name = element.name().or(element.id()).unwrap_or_default().to_lowercase();
    let words: Vec<_> = name.split(|c: char| !c.is_alphanumeric()).filter(|word| !word.is_empty()).collect();
    if words.is_empty() { "work".to_owned() } else { words.join("-") }
}

/// Reports a fault of an expression. `part` is the slice of the value that was parsed.
pub(super) fn report_inside<'c, 'm>(
    cx: &'c mut Context<'m>,
    rule: &'static Rule,
    (element, value): (Element<'m>, Value<'m>),
    part: &str,
    error: bpmn_expr::Error,
) -> &'c mut Report<'m> {
    let range = part.get(error.range).filter(|at| !at.is_empty()).map_or(value.range(), |at| value.range_of(at));
    cx.report(rule, element, error.message).at(if range.is_empty() { element.tag_range() } else { range })
}

/// Reports what is wrong with the static text of a `timeDate`, `timeDuration` or `timeCycle`, if anything is.
pub(super) fn check_time<'c, 'm>(
    cx: &'c mut Context<'m>,
    rule: &'static Rule,
    time: Element<'m>,
) -> Option<&'c mut Report<'m>> {
    let form = match time.kind() {
        Kind::TimeDate => Form::Date,
        Kind::TimeCycle => Form::Cycle,
        _ => Form::Duration,
    };
    let (text, engine) = (time.text().trimmed(), cx.engine());
    let fault = |text: &str| {
        engine.timer_text(text, form).and_then(|it| timer::parse(&it, form, engine.timers).map(drop)).err()
    };
    let report = report_inside(cx, rule, (time, time.text()), text, fault(text)?);
    let rewrite = |text: &str| [FixOp::SetText { element: time.key(), text: text.to_owned() }];
    let has_surplus_year = form == Form::Cycle && !engine.has_quartz_cron && timer::is_cron_with_year(text);
    if let Some((six, year)) = text.rsplit_once(' ').filter(|_| has_surplus_year) {
        report.fix("Remove the year", year == "*", rewrite(six.trim_end()));
    } else if form == Form::Cycle {
        let with_seconds = format!("0 {text}");
        let mended = [
            ("Add the seconds", Some(with_seconds.clone())),
            ("Write `?` for the day that does not matter", with_open_day(text)),
            ("Add the seconds, and `?` for the day that does not matter", with_open_day(&with_seconds)),
        ];
        let mut valid =
            mended.into_iter().filter_map(|(title, cron)| Some((title, cron.filter(|it| fault(it).is_none())?)));
        valid.next().inspect(|(title, cron)| _ = report.unsafe_fix(*title, rewrite(cron)));
    }
    Some(report)
}

/// The cron with `?` in place of a `*` for the weekday, or else for the day of the month.
fn with_open_day(cron: &str) -> Option<String> {
    let mut fields: Vec<_> = cron.split_ascii_whitespace().collect();
    let open = [5, 3].into_iter().find(|&index| fields.get(index) == Some(&"*"))?;
    fields[open] = "?";
    Some(fields.join(" "))
}

/// Reports all that is written for each other engine as one finding. What can be migrated has findings of its own.
pub(super) fn report_other_engines(cx: &mut Context<'_>, rule: &'static Rule) {
    let own = cx.engine();
    // Flowable reads most of Camunda 7's names, so that is asked name by name.
    let has_own_findings = |other| other == &CAMUNDA_7 && (own == &CAMUNDA_8 || own == &FLOWABLE);
    for other in Engine::ALL.iter().filter(|&&other| other != own && !has_own_findings(other)) {
        report_ignored_namespace(cx, rule, other.namespace, own.title);
    }
}

fn report_ignored_namespace(cx: &mut Context<'_>, rule: &'static Rule, other: Namespace, engine: &str) {
    const MOST_RELATED: usize = 20;
    let model = cx.model;
    if !model.declares(other) {
        return;
    }
    let mut places = model.all(Kind::Process).filter(|process| process.is_executable()).flat_map(|process| {
        std::iter::once(process).chain(process.descendants()).flat_map(move |element| {
            let is_own = element.namespace() == other && element.extension_host().is_some();
            let attributes = element.attributes().filter(move |attribute| {
                attribute.namespace() == other && !attribute.local_name().starts_with("modelerTemplate")
            });
            let own = is_own.then(|| element.tag_range());
            own.into_iter().chain(attributes.map(|attribute| attribute.name_range())).map(move |range| (element, range))
        })
    });
    let Some((element, range)) = places.next() else { return };
    let message = format!("{engine} ignores `{}`, like all `{}:` content", &model.text()[range], other.prefix());
    let report = cx.report(rule, element, message).at(range);
    for (_, range) in places.take(MOST_RELATED) {
        report.related(range, "This is ignored too");
    }
}

/// Reports each process that is not executable, though its settings or the messages that it gets say that it should run.
pub(super) fn report_skipped_processes(cx: &mut Context<'_>, rule: &'static Rule) {
    let (model, profile, engine) = (cx.model, cx.profile, cx.engine());
    // Where none is executable, the file is a sketch, or another rule speaks.
    if !model.all(Kind::Process).any(Element::is_executable) {
        return;
    }
    let flows = model.all(Kind::MessageFlow).map(Element::ends);
    let receivers: Vec<_> =
        flows.filter_map(|(source, target)| target.filter(|_| source.is_some_and(Element::is_executable))).collect();
    // Modelers mark every new user task, and write properties that no engine reads.
    let is_setting = |element: Element<'_>| {
        let is_own = |namespace: Namespace| profile.vocabulary(namespace) == engine.namespace;
        let is_decor = matches!(element.kind(), Kind::ZeebeProperties | Kind::CamundaProperties | Kind::ZeebeUserTask);
        (is_own(element.namespace()) && element.extension_host().is_some() && !is_decor)
            || element.attributes().any(|it| is_own(it.namespace()) && !it.local_name().starts_with("modeler"))
    };
    for process in model.all(Kind::Process).filter(|process| !process.is_executable()) {
        let setting = process.descendants().find(|&element| is_setting(element));
        let receiver = receivers.iter().find(|&&receiver| process.contains(receiver));
        let (evidence, why) = match (setting, receiver) {
            (Some(setting), _) => (setting, format!("has settings for {}", engine.title)),
            (None, Some(&receiver)) => (receiver, "gets messages from an executable one".to_owned()),
            (None, None) => continue,
        };
        let title = process.pool().map_or_else(|| process.title(), |pool| pool.title());
        let report = cx.report(rule, process, format!("{title} {why}, but is not executable, so it is not deployed"));
        report.at(place(process, "isExecutable")).related(evidence.tag_range(), "Here is why it seems meant to run");
        // A pool that only gets messages has nothing to run yet, and is often another party's.
        if setting.is_some() {
            report.unsafe_fix("Make it executable", [set(process, "isExecutable", "true")]);
        }
    }
}

/// Reports each start event that has to be the only one of its scope, and is not the first.
pub(super) fn report_surplus_starts<'m>(
    cx: &mut Context<'m>,
    rule: &'static Rule,
    starts: impl Iterator<Item = FlowNode<'m>>,
    limited_in_process: &str,
) {
    for (first, start) in clashes(starts.map(|start| (start.parent(), start))) {
        let message = match start.starts_process() {
            true => format!("A process can have only one start event {limited_in_process}"),
            false => "A sub-process can have only one start event".to_owned(),
        };
        cx.report(rule, start.parent().unwrap_or(*start), message)
            .at(start.tag_range())
            .related(first.tag_range(), "The other is here");
    }
}

/// Checks that the start of a sub-process has a trigger exactly if that is an event sub-process.
pub(super) fn check_inner_start<'m>(
    cx: &mut Context<'m>,
    rule: &'static Rule,
    start: FlowNode<'m>,
    trigger: Option<Element<'m>>,
) {
    match (start.starts_event_sub_process(), trigger) {
        (false, Some(trigger)) => {
            let message =
                format!("Only an event sub-process can start with a trigger, here `{}`", trigger_word(trigger));
            cx.report(rule, start, message)
                .at(trigger.tag_range())
                .unsafe_fix("Remove the trigger", [FixOp::Remove(trigger.key())]);
        }
        (true, None) => {
            let message = "The start of an event sub-process needs a trigger, such as a message or an error";
            cx.report(rule, start, message);
        }
        _ => {}
    }
}

/// A link event, its definition, and the name on that.
pub(super) type NamedLink<'m> = (FlowNode<'m>, Element<'m>, &'m str);

/// Checks that no two catches within one `reach` share a name, and that each throw has a catch in its own scope.
pub(super) fn check_link_pairs<'m>(
    cx: &mut Context<'m>,
    rule: &'static Rule,
    (catches, throws): (&[NamedLink<'m>], &[NamedLink<'m>]),
    reach: fn(Element<'m>) -> Option<Element<'m>>,
) {
    for (first, link) in clashes(catches.iter().map(|&(event, link, name)| ((reach(*event), name), link))) {
        cx.report(rule, link.owner(), format!("Two events catch the link {}", link.mention()))
            .at(place(link, "name"))
            .related(place(first, "name"), "The other is here");
    }
    let caught: FxHashSet<_> = catches.iter().map(|&(event, _, name)| (event.parent(), name)).collect();
    for &(event, link, _) in throws.iter().filter(|&&(event, _, name)| !caught.contains(&(event.parent(), name))) {
        cx.report(rule, event, format!("No event in this scope catches the link {}", link.mention()))
            .at(place(link, "name"));
    }
}

/// Reports a flow from an event-based gateway to something that it cannot wait for.
pub(super) fn report_unawaitable<'c, 'm>(
    cx: &'c mut Context<'m>,
    rule: &'static Rule,
    flow: SequenceFlow<'m>,
    target: FlowNode<'m>,
) -> &'c mut Report<'m> {
    let awaitable = "message, timer, signal and conditional catch events";
    let message = format!("An event-based gateway can wait only for {awaitable}, not for {}", target.described());
    cx.report(rule, flow, message).related(target.tag_range(), "The flow ends here")
}
