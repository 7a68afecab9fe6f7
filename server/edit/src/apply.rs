//! Runs a batch of ops on a draft: the semantic ops in order, each followed by the drawing, then the format ops
//! and `drag`, which need the drawing to be whole.

mod add;
mod associations;
mod batch;
mod bridge;
mod category;
mod changes;
mod connect;
mod drag;
mod ext;
mod flows;
mod lanes;
mod nested;
mod order;
mod place;
mod relocate;
mod remove;
mod rename;
mod retype;
mod set;
mod settle;
mod split;
mod template;
mod trigger;
mod wrap;

#[cfg(test)]
mod tests;

use std::collections::BTreeMap;
use std::sync::Arc;

use bpmn_model::Model;
use bpmn_syntax::{ColumnUnit, LineIndex};

use self::batch::Batch;
pub use self::changes::{Change, Changes};
pub use self::connect::link_between;
pub use self::template::{find_template, takes_template};
use crate::ids::NamingRule;
use crate::redraw::{LayoutReport, Mode, Redraw};
use crate::{Draft, EditError, ErrorCode, Op, Warning, WarningCode};

type Result<T = ()> = std::result::Result<T, EditError>;

#[derive(Debug, Clone, Default)]
pub struct Options {
    pub layout: Mode,
    /// Lets an op drop content, or put an extension where its engine does not read it.
    pub force: bool,
    /// Keeps the id of a flow that spells ends which it no longer has.
    pub keep_flow_ids: bool,
    /// Keeps the size of activities however long their name is.
    pub keep_sizes: bool,
    pub naming: Option<NamingRule>,
}

/// What a batch did. Ids are those after the batch, except for what it removed.
#[derive(Debug, Clone)]
#[non_exhaustive]
pub struct Outcome {
    pub changes: Changes,
    /// The id behind each alias.
    pub aliases: BTreeMap<String, String>,
    /// By id, the index of the last op that made or named the element.
    pub last_ops: BTreeMap<String, usize>,
    pub notes: Vec<String>,
    pub warnings: Vec<Warning>,
    pub layout: LayoutReport,
}

/// Applies all of `ops`, or leaves `draft` as it was.
pub fn apply(draft: &mut Draft, ops: &[Op], options: &Options) -> Result<Outcome> {
    refuse_unreadable(draft.model())?;
    let mut batch = Batch::new(draft.clone(), ops, options);
    let mut redraw = Redraw::new(draft, options.layout);
    for (index, op) in ops.iter().enumerate() {
        batch.begin(index);
        run(&mut batch, &mut redraw, op).map_err(|error| error.in_op(index))?;
    }
    let fallback = redraw.finish(&mut batch.draft)?;
    for (index, op) in ops.iter().enumerate() {
        batch.begin(index);
        run_on_drawing(&mut batch, &mut redraw, op).map_err(|error| error.in_op(index))?;
    }

    let mut warnings = batch.standing_warnings(flows::still_holds);
    warnings.extend(fallback.map(|message| Warning::new(WarningCode::LayoutFallback, message)));
    let changes = Changes::between(draft.model(), batch.draft.model(), &batch.memory.origins);
    *draft = batch.draft;
    Ok(Outcome {
        changes,
        aliases: batch.memory.aliases,
        last_ops: batch.memory.last_ops.into_inner(),
        notes: batch.memory.notes,
        warnings,
        layout: redraw.report(draft),
    })
}

fn run(batch: &mut Batch<'_>, redraw: &mut Redraw, op: &Op) -> Result {
    let before = Arc::clone(batch.draft.model());
    match op {
        Op::Add(op) => add::run(batch, op),
        Op::Connect(op) => connect::run(batch, op),
        Op::Remove(op) => remove::run(batch, op),
        Op::Move(op) => relocate::run(batch, op),
        Op::Retype(op) => retype::run(batch, op),
        Op::Set(op) => set::run(batch, op),
        Op::Ext(op) => ext::run(batch, op),
        Op::Template(op) => template::run(batch, op),
        Op::Split(op) => split::run(batch, op),
        Op::Wrap(op) => wrap::run(batch, op),
        Op::Order(op) => order::run(batch, op),
        Op::Drag(_) | Op::Format(_) => Ok(()),
    }?;
    // Following would mend stale DI, and an op that changes nothing writes nothing.
    if Arc::ptr_eq(&before, batch.draft.model()) && batch.memory.hints.is_empty() {
        return Ok(());
    }
    batch.round(|round| settle::run(round, &before))?;
    redraw.follow(&mut batch.draft, &before, &batch.memory.hints)
}

fn run_on_drawing(batch: &mut Batch<'_>, redraw: &mut Redraw, op: &Op) -> Result {
    match op {
        Op::Drag(op) => drag::run(batch, redraw, op),
        Op::Format(format) => {
            let mut format = format.clone();
            format.ids_mut().into_iter().try_for_each(|id| batch.id(id).map(|current| *id = current))?;
            redraw.format(&mut batch.draft, &format)
        }
        _ => Ok(()),
    }
}

/// Nothing is guessed about text that is not well-formed.
fn refuse_unreadable(model: &Model) -> Result {
    EditError::unless_within_limits(model)?;
    if let Some(error) = model.document().errors().first() {
        let at = LineIndex::new(model.text()).position(error.range.start(), ColumnUnit::Utf16);
        let message = format!("Line {}, column {}: {}", at.line + 1, at.character + 1, error.fault);
        return Err(
            EditError::new(ErrorCode::Syntax, message).with_hint("Mend the XML first: `bpmn-lsp check` shows how")
        );
    }
    let not_bpmn = || EditError::new(ErrorCode::Syntax, "The root element is not BPMN 2.0's `definitions`");
    model.definitions().map(drop).ok_or_else(|| not_bpmn().with_hint("`bpmn-lsp new` starts a file"))
}
