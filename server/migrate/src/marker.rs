//! How a task stays in the file until it is done: as a `zeebe:property` of its element.
//!
//! Engines pass over properties, and modelers show and keep them, which they do not do with comments. DMN has
//! no such properties, so there it is a comment before the decision.

use bpmn_edit::FixOp;
use bpmn_edit::xml::NewElement;
use bpmn_model::{Element, Kind, Model, TextRange};
use bpmn_syntax::{Charset, Document, LeafKind, TextEdit, indentation};

use crate::{Task, Topic, old};

/// A marker's name is this and its topic. Its value is the message, and on further lines the original.
const PREFIX: &str = "migration-task:";

/// Each marker of a model, with its task.
pub fn all(model: &Model) -> impl Iterator<Item = (Element<'_>, Task)> {
    model.all(Kind::ZeebeProperty).filter_map(|property| Some((property, read(property)?)))
}

/// Each comment of a DMN file that is a marker, with its task.
pub fn comments(document: &Document) -> impl Iterator<Item = (TextRange, Task)> {
    document.leaves().iter().filter(|leaf| leaf.kind == LeafKind::Comment).filter_map(|leaf| {
        let text = document.text()[leaf.range].strip_prefix("<!--")?.strip_suffix("-->")?;
        let (name, message) = text.trim().split_once(' ')?;
        let topic = topic_named(name)?;
        let decision = document.root()?.children().find(|child| child.range().start() >= leaf.range.end());
        let id = decision.and_then(|decision| decision.attribute("id")).map(|id| id.value().trimmed());
        Some((leaf.range, Task::new(id, topic, message)))
    })
}

/// Marks more tasks on an element that has been converted: a unit of a model, or a decision.
pub fn additions(element: Element<'_>, tasks: &[Task]) -> Vec<FixOp> {
    let (text, start) = (element.model().text(), element.range().start());
    if element.kind() == Kind::Unknown {
        let newline = bpmn_syntax::newline_of(text);
        let gap = indentation(text, start).map(|indent| format!("{newline}{indent}")).unwrap_or_default();
        let charset = Charset::declared_in(text.as_bytes());
        return tasks.iter().map(|task| FixOp::Text(TextEdit::insert(start, comment(task, charset) + &gap))).collect();
    }
    let markers = tasks.iter().map(of);
    match element.extension(Kind::ZeebeProperties) {
        Some(list) => markers.map(|child| FixOp::Insert { parent: list.key(), child }).collect(),
        None => {
            let child = NewElement::new(Kind::ZeebeProperties).children(markers);
            vec![FixOp::AddExtension { host: element.key(), child }]
        }
    }
}

/// Takes a marker out, and the lists that only it needs.
pub fn removal(marker: Element<'_>) -> FixOp {
    let holds_one = |list: &Element<'_>| list.children().nth(1).is_none();
    old::removal(marker.ancestors().take(2).take_while(holds_one).last().unwrap_or(marker))
}

pub(crate) fn read(property: Element<'_>) -> Option<Task> {
    let topic = topic_named(property.value("name")?)?;
    let value = property.value("value").unwrap_or_default();
    let (message, original) = value.split_once('\n').unwrap_or((value, ""));
    let mut task = Task::new(old::id_of(property), topic, message);
    task.with_original(original);
    Some(task)
}

fn topic_named(name: &str) -> Option<Topic> {
    let topic = name.strip_prefix(PREFIX)?;
    Some(Topic::ALL.into_iter().find(|known| known.name() == topic).unwrap_or(Topic::Model))
}

/// A comment has no escapes, so a character outside the encoding becomes `?`, and `--` gets a space. The second
/// replacement is for `---`.
fn comment(task: &Task, charset: Charset) -> String {
    let message = task.message.replace(|character| !charset.holds(character), "?");
    format!("<!-- {PREFIX}{} {} -->", task.topic.name(), message.replace("--", "- -").replace("--", "- -"))
}

pub(crate) fn of(task: &Task) -> NewElement {
    let original = task.original.as_ref().map(|original| format!("\n{original}")).unwrap_or_default();
    NewElement::new(Kind::ZeebeProperty)
        .attribute("name", format!("{PREFIX}{}", task.topic.name()))
        .attribute("value", format!("{}{original}", task.message))
}
