//! What does not fit into the engine's database.

use bpmn_model::{Element, FlowNode, Kind, Value};
use bpmn_semantics::camunda7::{camunda, is_deployed};

use super::deployed;
use crate::Level;
use crate::context::Context;
use crate::rules::deployment::check_length;

rules! {
    /// Finds an id, a name or another value that is longer than its column in the engine's database.
    ///
    /// Most columns take 255 characters, a version tag 64, and the documentation of a user task 4,000. It is an error
    /// where the value is stored at deployment. Elsewhere it is a warning, and the instance fails when it gets there.
    TOO_LONG = "c7/too-long", Refused,
    wrong: concat!(r#"<process id="Order" isExecutable="true" name=""#, long_text!(), r#""/>"#),
    right: r#"<process id="Order" isExecutable="true" name="Order"/>"#;
}

const COLUMN: usize = 255;

fn check(cx: &mut Context<'_>) {
    let model = cx.model;
    for process in deployed(model, Kind::Process) {
        for name in ["id", "name"] {
            limit(cx, process, process.attribute(name).map(|it| it.value()), COLUMN, Level::Refused);
        }
        limit(cx, process, camunda(process, "versionTag").map(|it| it.value()), 64, Level::Refused);
    }
    if let Some(root) = model.definitions().filter(|_| deployed(model, Kind::Process).next().is_some()) {
        limit(cx, root, root.attribute("targetNamespace").map(|it| it.value()), COLUMN, Level::Refused);
    }
    for node in model.all(Kind::FlowNode) {
        let is_stored = |name| matches!(name, "id" | "name" | "topic" | "assignee");
        for attribute in node.attributes().filter(|it| it.as_str().len() > COLUMN && is_stored(it.local_name())) {
            limit(cx, node, is_deployed(node).then(|| attribute.value()), COLUMN, Level::Warning);
        }
    }
    for task in deployed(model, Kind::UserTask) {
        limit(cx, task, task.child(Kind::Documentation).map(Element::text), 4000, Level::Warning);
    }
    for subject in model.all(Kind::Message).chain(model.all(Kind::Signal)) {
        let users = subject.referrers().filter_map(|user| user.holder().owner().cast::<FlowNode<'_>>());
        let mut waiters = users.filter(|user| is_deployed(**user) && !user.is(Kind::ThrowEvent)).peekable();
        let name = subject.attribute("name").filter(|_| waiters.peek().is_some());
        let level = if waiters.any(FlowNode::starts_process) { Level::Refused } else { Level::Warning };
        limit(cx, subject, name.map(|it| it.value()), COLUMN, level);
    }
}

fn limit<'m>(cx: &mut Context<'m>, element: Element<'m>, value: Option<Value<'m>>, longest: usize, level: Level) {
    check_length(cx, (&TOO_LONG, level), element, value, longest);
}
