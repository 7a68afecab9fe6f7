//! Turns what a user does in the picture into ops, and those into text edits.

use bpmn_edit::op::{Bend, Connect, Drag, Remove, Resize, Set, Shift};
use bpmn_edit::redraw::Mode;
use bpmn_edit::{EditError, ErrorCode, FormatOp, Op, Options, Outcome, WarningCode};
use bpmn_model::{FlowNode, Model};
use bpmn_syntax::TextEdit;
use serde::{Deserialize, Serialize};

use super::field::{Field, FieldKey};
use super::{naming, pad, undrawn};
use crate::Analysis;
use crate::refactor::PLACEHOLDER;

/// The alias of an element that is selected afterwards, without being named.
const RESULT: &str = "$result";

#[derive(Debug, Deserialize)]
#[serde(tag = "do", rename_all = "camelCase", rename_all_fields = "camelCase")]
#[non_exhaustive]
pub enum Gesture {
    Drag(Drag),
    Shift(Shift),
    Resize(Resize),
    Bend(Bend),
    /// The id of an element that `is_new` follows its name.
    Write {
        field: Field,
        is_new: bool,
    },
    Remove {
        ids: Vec<String>,
    },
    Connect {
        source: String,
        target: String,
    },
    /// Moves the source of a line to `end`, or else its target.
    Reconnect {
        id: String,
        source: bool,
        end: String,
    },
    /// Uses a tool of an element's pad, or without `id` one of the plane's.
    Use {
        id: Option<String>,
        title: String,
    },
}

#[derive(Debug, Default, Serialize)]
#[non_exhaustive]
pub struct Performed {
    #[serde(skip)]
    pub edits: Vec<TextEdit>,
    /// The element to select, if the gesture changes the selection.
    pub select: Option<String>,
    /// The text that the user will want to type next.
    pub field: Option<Field>,
    /// What happened that the picture does not show.
    pub notes: Vec<String>,
}

/// What a gesture on the plane with this id does to the file. The rest of the drawing is always kept.
pub fn perform(analysis: &Analysis, plane: &str, gesture: &Gesture) -> Result<Performed, EditError> {
    let options = Options { layout: Mode::Incremental, ..analysis.edit_options() };
    let mut draft = undrawn::draft_showing(analysis, Some(plane))?;
    let mut ops = ops_for(analysis, plane, gesture, &options)?;
    let outcome = match (bpmn_edit::apply(&mut draft, &ops, &options), &mut ops[..]) {
        // Delete deletes, also where the gap cannot be bridged.
        (Err(error), [Op::Remove(remove)])
            if matches!(error.code, ErrorCode::AmbiguousBridge | ErrorCode::InvalidBridge) =>
        {
            remove.bridge = Some(false);
            bpmn_edit::apply(&mut draft, &ops, &options)?
        }
        (outcome, _) => outcome?,
    };
    let new = outcome.aliases.get(PLACEHOLDER).and_then(|id| draft.model().by_id(id));
    let dropped = outcome.warnings.iter().filter(|warning| warning.code == WarningCode::PropertyDropped);
    Ok(Performed {
        edits: draft.edits(),
        select: selected_after(analysis.model(), gesture, &outcome).filter(|id| draft.model().by_id(id).is_some()),
        field: new.and_then(Field::label_of),
        notes: outcome.notes.iter().cloned().chain(dropped.map(|warning| warning.message.clone())).collect(),
    })
}

fn ops_for(analysis: &Analysis, plane: &str, gesture: &Gesture, options: &Options) -> Result<Vec<Op>, EditError> {
    let op = match gesture {
        Gesture::Drag(drag) => Op::Drag(drag.clone()),
        Gesture::Shift(shift) => Op::Format(FormatOp::Shift(shift.clone())),
        Gesture::Resize(resize) => Op::Format(FormatOp::Resize(resize.clone())),
        Gesture::Bend(bend) => Op::Format(FormatOp::Bend(bend.clone())),
        Gesture::Write { field, is_new: true } if field.key == FieldKey::Label => {
            return Ok(naming::name_new(analysis.model(), field, options));
        }
        Gesture::Write { field, .. } => field.as_op(),
        Gesture::Remove { ids } => Op::Remove(Remove { ids: ids.clone(), ..Remove::default() }),
        Gesture::Connect { source, target } => {
            let (source, target, alias) = (source.clone(), target.clone(), Some(RESULT.to_owned()));
            Op::Connect(Connect { source, target, alias, ..Connect::default() })
        }
        Gesture::Reconnect { id, source, end } => {
            let values = [(if *source { "source" } else { "target" }, end)].into_iter().collect();
            Op::Set(Set { id: id.clone(), values, ..Set::default() })
        }
        Gesture::Use { id, title } => {
            let tools = pad::tools(analysis, id.as_deref().unwrap_or(plane), id.is_none());
            let gone = || EditError::new(ErrorCode::NotFound, format!("\"{title}\" does not fit here"));
            return pad::ops_of(tools, title).ok_or_else(gone);
        }
    };
    Ok(vec![op])
}

/// What the gesture made, else its element under the id that it has now. After a removal, work goes on before the gap.
fn selected_after(before: &Model, gesture: &Gesture, outcome: &Outcome) -> Option<String> {
    let current = |id: &String| {
        let renamed = outcome.changes.changed.iter().find(|change| change.old_id.as_ref() == Some(id));
        renamed.map_or(id, |change| &change.id).clone()
    };
    let made = || outcome.aliases.get(PLACEHOLDER).or(outcome.aliases.get(RESULT)).cloned();
    match gesture {
        Gesture::Write { field: Field { id, .. }, .. } | Gesture::Reconnect { id, .. } => Some(current(id)),
        Gesture::Use { id, .. } => made().or(id.as_ref().map(current)),
        Gesture::Remove { ids } => {
            let first = before.by_id(ids.first()?)?;
            let earlier = first.cast::<FlowNode<'_>>().and_then(|node| node.predecessors().next().or(node.host()));
            Some(earlier.map(Into::into).or(first.ends().0)?.id()?.to_owned())
        }
        _ => made(),
    }
}
