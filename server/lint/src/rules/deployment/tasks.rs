//! Tasks and listeners, as Camunda 7 and Flowable both judge them.

use bpmn_model::{Attribute, Element};

use super::place;
use crate::Rule;
use crate::context::{Context, Report};
use crate::rules::fixes::unset;

/// Reports a result variable beside `code`, which is a class or a delegate.
pub(in crate::rules) fn report_needless_result<'m>(
    cx: &mut Context<'m>,
    rule: &'static Rule,
    task: Element<'m>,
    (code, result): (Attribute<'m>, Attribute<'m>),
) {
    cx.report(rule, task, format!("A `{}` returns no result to store", code.local_name()))
        .at(result.range())
        .unsafe_fix("Remove the result variable", [unset(task, result)]);
}

/// Reports each of a task's `fields` whose name is not among `names`, which have spaces between them.
pub(in crate::rules) fn allow_fields<'m>(
    cx: &mut Context<'m>,
    rule: &'static Rule,
    fields: impl Iterator<Item = Element<'m>>,
    names: &str,
) {
    for field in fields.filter(|field| !names.split(' ').any(|name| field.value("name") == Some(name))) {
        let message = format!("The name of this field must be one of `{}`", names.replace(' ', "`, `"));
        cx.report(rule, field, message).at(place(field, "name"));
    }
}

pub(in crate::rules) const SHELL_FIELDS: &str =
    "command wait arg1 arg2 arg3 arg4 arg5 outputVariable errorCodeVariable redirectError cleanEnv directory";

/// Reports a switch of a shell task whose `text` is no boolean.
pub(in crate::rules) fn check_shell_flag<'m>(
    cx: &mut Context<'m>,
    rule: &'static Rule,
    field: Element<'m>,
    text: &str,
) {
    let is_flag = matches!(field.value("name"), Some("wait" | "redirectError" | "cleanEnv"));
    if is_flag && !["true", "false"].iter().any(|word| text.eq_ignore_ascii_case(word)) {
        cx.report(rule, field, format!("The field {} must be `true` or `false`", field.mention()));
    }
}

/// Reports a listener whose `event` is none of `events`.
pub(in crate::rules) fn check_event<'c, 'm>(
    cx: &'c mut Context<'m>,
    rule: &'static Rule,
    listener: Element<'m>,
    events: &[&str],
) -> Option<&'c mut Report<'m>> {
    if listener.value("event").is_some_and(|event| events.contains(&event)) {
        return None;
    }
    let message = format!("This listener's `event` must be one of `{}`", events.join("`, `"));
    Some(cx.report(rule, listener, message).at(place(listener, "event")))
}

pub(in crate::rules) fn report_standard_loop<'m>(cx: &mut Context<'m>, rule: &'static Rule, repetition: Element<'m>) {
    let message =
        format!("{} ignores a standard loop and runs the activity once: loop with a gateway", cx.engine().title);
    cx.report(rule, repetition, message);
}
