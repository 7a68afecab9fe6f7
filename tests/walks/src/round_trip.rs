//! How much of a file an edit disturbs: nothing for a no-op, and few lines for a small change.

use serde::Serialize;
use serde_json::{Value, json};
use similar::{ChangeTag, TextDiff};

use crate::reading::Reading;
use crate::step::{Driver, Outcome, Step};

#[derive(Debug, Serialize)]
#[serde(rename_all = "camelCase")]
pub struct RoundTrip {
    /// Whether an empty batch, and giving a task the name that it has, leave every byte.
    pub is_identical: bool,
    /// The old lines that a new name changes. None if there is no named task.
    pub rename: Option<usize>,
    /// The old lines outside the diagram that a new task in a flow changes.
    pub insert: Option<usize>,
}

pub fn measure(driver: &Driver, text: &str) -> anyhow::Result<RoundTrip> {
    let model = Reading::of(text)?;
    let after =
        |ops: Value| if let Outcome::Done(done) = driver.run(text, &Step::batch(ops)) { Some(done.text) } else { None };
    let task = model.nodes().find(|node| node.is_task() && !node.get("name").trim().is_empty());
    let name = |id: &str, name: &str| json!({"op": "set", "id": id, "values": {"name": name}});
    let mut no_ops = [json!([])].into_iter().chain(task.map(|task| name(task.id(), task.get("name"))));
    let add = |flow: &str| json!({"op": "add", "kind": "task", "name": "Review", "flow": flow});
    let inserted = model.flows().next().and_then(|flow| after(add(flow.id())));
    Ok(RoundTrip {
        is_identical: no_ops.all(|ops| after(ops).is_some_and(|new| new == text)),
        rename: task.and_then(|task| after(name(task.id(), "Renamed"))).map(|new| lines_lost(text, &new)),
        insert: inserted.map(|new| lines_lost(without_diagram(text), without_diagram(&new))),
    })
}

fn without_diagram(text: &str) -> &str {
    let diagram = Reading::of(text).ok().and_then(|model| model.tags.into_iter().find(|tag| tag.is_diagram));
    diagram.map_or(text, |tag| &text[..tag.start_tag.start])
}

fn lines_lost(old: &str, new: &str) -> usize {
    TextDiff::from_lines(old, new).iter_all_changes().filter(|change| change.tag() == ChangeTag::Delete).count()
}
