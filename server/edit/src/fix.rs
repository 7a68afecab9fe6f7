//! The steps of a quick fix. They name elements by key and not by id, so they work on broken text too.

use bpmn_layout::metrics::ProblemKey;
use bpmn_model::{ElementId, Model, Namespace, TextRange};
use bpmn_syntax::TextEdit;

use crate::redraw::Mode;
use crate::xml::{Name, NewElement, Place, Writer};
use crate::{Draft, EditError, Op, Options, diagram, redraw};

#[derive(Debug, Clone)]
#[non_exhaustive]
pub enum FixOp {
    /// Changes the text as it is written.
    Text(TextEdit),
    /// Puts `text`, escaped, in place of a part of an attribute's value, of character data or of a JSON string.
    ReplaceValue {
        range: TextRange,
        text: String,
    },
    SetAttribute {
        element: ElementId,
        name: Name,
        value: String,
    },
    RemoveAttribute {
        element: ElementId,
        name: Name,
    },
    SetText {
        element: ElementId,
        text: String,
    },
    Rename {
        element: ElementId,
        name: Name,
    },
    /// Gives the element this id, also in every place that names it.
    ChangeId {
        element: ElementId,
        id: String,
    },
    Remove(ElementId),
    /// Adds a child where the schema wants it.
    Insert {
        parent: ElementId,
        child: NewElement,
    },
    /// Adds a child after that one, or else first. It is for XML whose schema the writer does not know.
    InsertAfter {
        parent: ElementId,
        after: Option<ElementId>,
        child: NewElement,
    },
    /// Adds a child to the host's `extensionElements`, which is created if need be.
    AddExtension {
        host: ElementId,
        child: NewElement,
    },
    /// Moves an element into `parent`, where the schema wants it.
    Move {
        element: ElementId,
        parent: ElementId,
    },
    /// A public op, which needs well-formed text. These run as one batch, after the steps that name keys.
    Op(Box<Op>),
    /// Draws the whole file anew, after the other steps.
    Redraw,
    /// Mends one problem of the drawing, after the other steps. It is refused unless that adds no hard defect.
    Repair(ProblemKey),
    /// Puts the children into the schema's order.
    SortChildren(ElementId),
    Declare {
        prefix: String,
        namespace: Namespace,
    },
}

impl From<Op> for FixOp {
    fn from(op: Op) -> Self {
        Self::Op(Box::new(op))
    }
}

/// Applies `ops`, whose keys and ranges are those of the draft's current model.
pub fn apply_fix(draft: &mut Draft, ops: &[FixOp]) -> Result<(), EditError> {
    apply_fix_with(draft, ops, &Options::default())
}

/// [`apply_fix`], with a project's options for the public ops. A fix keeps the drawing, and starts none.
pub fn apply_fix_with(draft: &mut Draft, ops: &[FixOp], options: &Options) -> Result<(), EditError> {
    draft.write(|writer| {
        ops.iter().for_each(|op| write(writer, op));
        Ok(())
    })?;
    let batch: Vec<_> =
        ops.iter().filter_map(|op| if let FixOp::Op(op) = op { Some(Op::clone(op)) } else { None }).collect();
    if !batch.is_empty() {
        let layout = if draft.model().planes().len() == 0 { Mode::None } else { Mode::Incremental };
        crate::apply(draft, &batch, &Options { layout, ..options.clone() })?.layout.refuse_hard_defects()?;
    }
    ops.iter().try_for_each(|op| draw(draft, op))
}

/// The edits of those `ops` that name keys and ranges, which take one round and so need no draft.
pub fn text_edits(model: &Model, ops: &[FixOp]) -> Result<Vec<TextEdit>, EditError> {
    let mut writer = Writer::new(model);
    ops.iter().for_each(|op| write(&mut writer, op));
    writer.finish()
}

fn draw(draft: &mut Draft, op: &FixOp) -> Result<(), EditError> {
    match op {
        FixOp::Redraw => diagram::redraw(draft),
        FixOp::Repair(problem) => redraw::repair(draft, problem),
        _ => Ok(()),
    }
}

fn write(writer: &mut Writer<'_>, op: &FixOp) {
    let model = writer.model();
    let at = |key: &ElementId| model.element(*key);
    match op {
        FixOp::Text(edit) => writer.splice(edit.clone()),
        FixOp::ReplaceValue { range, text } => writer.replace_value(*range, text),
        FixOp::SetAttribute { element, name, value } => writer.set_attribute(at(element), name.clone(), value),
        FixOp::RemoveAttribute { element, name } => writer.remove_attribute(at(element), name.clone()),
        FixOp::SetText { element, text } => writer.set_text(at(element), text),
        FixOp::Rename { element, name } => writer.rename(at(element), name.clone()),
        FixOp::ChangeId { element, id } => writer.change_id(at(element), id, |other| model.by_id(other).is_none()),
        FixOp::Remove(element) => drop(writer.remove(at(element))),
        FixOp::Insert { parent, child } => writer.insert(at(parent), child.clone(), Place::Last),
        FixOp::InsertAfter { parent, after, child } => {
            writer.insert(at(parent), child.clone(), after.as_ref().map(at).map_or(Place::First, Place::After));
        }
        FixOp::AddExtension { host, child } => writer.add_extension(at(host), child.clone()),
        FixOp::Move { element, parent } => writer.relocate(at(element), at(parent), Place::Last),
        FixOp::Op(_) | FixOp::Redraw | FixOp::Repair(_) => {}
        FixOp::SortChildren(element) => writer.sort_children(at(element)),
        FixOp::Declare { prefix, namespace } => writer.declare(prefix, namespace.uri()),
    }
}
