//! The rules for files of test cases.

use bpmn_expr::near_miss;
use bpmn_model::{TextRange, closest};
use bpmn_run::cases::{Instruction, Shape, Slot, slots};
use bpmn_syntax::json::{Json, Kind, Text};
use itertools::Itertools;

use crate::context::Context;
use crate::{Reach, Rule, Surroundings};

rules! {
    /// Finds an instruction or a case that cannot be read, and so fails.
    INSTRUCTION = "test/instruction", Error,
    wrong: r#"{"type": "COMPLETE_JOBS", "jobSelector": {"jobType": "ship"}}"#,
    right: r#"{"type": "COMPLETE_JOB", "jobSelector": {"jobType": "ship"}}"#;

    /// Finds a key that is passed over, while one of nearly the same name would count.
    ///
    /// An assertion with a misspelt key asserts less than it seems to.
    UNKNOWN_KEY = "test/unknown-key", Warning,
    wrong: r#"{"type": "COMPLETE_JOB", "jobSelector": {"jobType": "ship"}, "variabels": {"paid": true}}"#,
    right: r#"{"type": "COMPLETE_JOB", "jobSelector": {"jobType": "ship"}, "variables": {"paid": true}}"#;

    /// Finds an element or a job type that the processes of a case do not have, and a slip in any other name.
    ///
    /// Those are the processes that the case names, and those that they call. If one of them is not in the workspace,
    /// or an expression gives a job type or a callee, only a near miss is reported. The same goes for the ids of
    /// processes and decisions, for messages, signals and error codes, and for job types outside Camunda 8.
    UNKNOWN_NAME = "test/unknown-name", Warning;
}

fn check(cx: &mut Context<'_>) {
    let json = cx.model.json();
    let Some(root) = json.root.as_ref().filter(|_| json.error.is_none()) else { return };
    let all = slots(root);
    check_lists(cx, root);
    for case in all.chunk_by(Slot::is_in_case_of) {
        let is_together = |one: &Slot<'_>, next: &Slot<'_>| one.instruction.is_some() && !next.is_instruction();
        case.chunk_by(is_together).for_each(|instruction| check_instruction(cx, instruction));
        if let Some(around) = cx.source.surroundings {
            let reach = around.reach_of_case(case);
            case.iter().for_each(|slot| check_name(cx, around, slot, &reach));
        }
    }
}

fn check_lists(cx: &mut Context<'_>, root: &Json) {
    let is_list = |json: &Json| matches!(json.kind, Kind::Array(_));
    let Some(cases) = root.get("testCases") else { return };
    if !is_list(cases) {
        cx.report_range(&INSTRUCTION, opening(cases), "`testCases` must be a list");
    }
    for case in cases.items().iter().filter(|case| !case.get("instructions").is_some_and(is_list)) {
        cx.report_range(&INSTRUCTION, opening(case), "The case has no list of `instructions`");
    }
}

/// `slots` are an instruction and all that is in it.
fn check_instruction(cx: &mut Context<'_>, slots: &[Slot<'_>]) {
    let Some(json) = slots.first().filter(|first| first.is_instruction()).map(|first| first.json) else { return };
    let mut keys = slots.iter().flat_map(misspelt_keys);
    let Err(why) = Instruction::read(&cx.model.text()[json.range]) else {
        return keys.for_each(|(key, meant)| {
            let message = format!("`{}` is passed over; did you mean `{meant}`?", key.as_str());
            report(cx, &UNKNOWN_KEY, key.range(), message, Some(meant));
        });
    };
    let place = json.get("type").map_or(opening(json), |kind| kind.range);
    let slip = keys.find(|(_, meant)| why.contains(&format!("`{meant}`"))).map(|(key, meant)| (key, Some(meant)));
    match slots.iter().find_map(wrong_choice).or(slip) {
        Some((text, meant)) => report(cx, &INSTRUCTION, text.range(), why, meant),
        None => report(cx, &INSTRUCTION, place, why, None),
    }
}

fn misspelt_keys<'j>(slot: &Slot<'j>) -> impl Iterator<Item = (&'j Text, &'static str)> + use<'j> {
    let (json, known) = (slot.json, slot.keys());
    let absent = move || known.iter().map(|key| key.name).filter(move |name| json.get(name).is_none());
    let unknown = json.members().iter().filter(move |(name, _)| known.iter().all(|key| key.name != name.as_str()));
    unknown.filter_map(move |(name, _)| Some((name, near_miss(name.as_str(), absent())?)))
}

/// A `type` or a state that there is not, and the one that may be meant.
fn wrong_choice<'j>(slot: &Slot<'j>) -> Option<(&'j Text, Option<&'static str>)> {
    let (text, choices) = match slot.shape {
        Shape::Tagged(variants) => (slot.json.get("type")?.as_text()?, variants.iter().map(|it| it.name).collect()),
        Shape::OneOf(choices) => (slot.json.as_text()?, choices.to_vec()),
        _ => return None,
    };
    (!choices.contains(&text.as_str())).then(|| (text, closest(text.as_str(), choices)))
}

fn check_name<'s>(cx: &mut Context<'_>, around: &'s Surroundings, slot: &Slot<'_>, of_case: &Reach<'s>) {
    let Some((named, written)) = slot.name() else { return };
    let (text, reach) = (written.as_str(), around.reach_of_slot(slot, of_case));
    let subject = named.subject();
    let is_defined = subject.is_some_and(|subject| around.definitions_of(subject, text).next().is_some());
    if is_defined || reach.find(named, text).next().is_some() {
        return;
    }
    let known = || reach.items(named).map(|(_, item)| &*item.text);
    let defined = || Some(&*around.meant_by(subject?, text)?.name);
    let meant = match near_miss(text, known()).or_else(defined) {
        None if reach.has_all(named) => closest(text, known()),
        None => return,
        slip => slip,
    };
    let (what, hint) = (named.words(), bpmn_model::suggestion(meant));
    let processes = reach.processes.iter().map(|(_, contents)| &contents.process).take(3).join("`, `");
    let message = match reach.processes.len() {
        _ if subject.is_some() => format!("The {what} `{text}` is not in the workspace{hint}"),
        1 => format!("`{processes}` has no {what} `{text}`{hint}"),
        2 | 3 => format!("None of `{processes}` has the {what} `{text}`{hint}"),
        _ => format!("No process of this case has the {what} `{text}`{hint}"),
    };
    report(cx, &UNKNOWN_NAME, written.range(), message, meant);
}

fn report(cx: &mut Context<'_>, rule: &'static Rule, range: TextRange, message: String, meant: Option<&str>) {
    let report = cx.report_range(rule, range, message);
    if let Some(meant) = meant {
        report.fix_by_changing(range, meant);
    }
}

/// Its first character, so that a finding does not underline many lines.
fn opening(json: &Json) -> TextRange {
    TextRange::at(json.range.start(), 1.into())
}
