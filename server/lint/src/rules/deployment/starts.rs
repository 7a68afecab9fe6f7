//! The start events that a process or sub-process may have.

use bpmn_edit::FixOp;
use bpmn_model::{Element, FlowNode};

use super::trigger_word;
use crate::Rule;
use crate::context::Context;
use crate::rules::clashes;

/// Reports each start event that has to be the only one of its scope, and is not the first.
pub(in crate::rules) fn report_surplus_starts<'m>(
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
pub(in crate::rules) fn check_inner_start<'m>(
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
