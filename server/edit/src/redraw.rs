//! Keeps the diagram in step with edits of the process.

mod generated;
mod report;
#[cfg(test)]
pub(crate) mod sketch;
#[cfg(test)]
mod tests;

use std::collections::BTreeMap;

pub(crate) use bpmn_layout::incremental::Hints;
use bpmn_layout::metrics::{Metrics, ProblemKey};
use bpmn_layout::{Drawing, Shape, ShapeKind, incremental};
use bpmn_model::{Kind, Model, Reference};
use schemars::JsonSchema;
use serde::{Deserialize, Serialize};

pub(crate) use self::generated::is_generated;
use self::report::Renames;
pub use self::report::{FormatReport, LayoutReport, MetricsReport, Tally};
use crate::{Draft, EditError, ErrorCode, FormatOp, diagram};

/// Changes the draft's diagrams as little as it takes to show what became of `before`. A file that has
/// a process and no diagram gets none.
pub(crate) fn follow(draft: &mut Draft, before: &Model, hints: &Hints) -> Result<(), EditError> {
    let (mut drawing, before) = (Drawing::read(draft.model()), Drawing::of(before));
    if drawing.has_diagram() || !lacks_diagram(before) {
        incremental::follow(&mut drawing, before, hints);
    }
    diagram::write(draft, &drawing).map(drop)
}

/// How a batch treats the diagram.
#[derive(Debug, Clone, Copy, PartialEq, Eq, Default, Serialize, Deserialize, JsonSchema)]
#[serde(rename_all = "lowercase")]
pub enum Mode {
    /// `full` for a file without a diagram or with a generated one, else `incremental`.
    #[default]
    Auto,
    /// Keeps the drawing, and makes room for what is new.
    Incremental,
    /// Draws everything anew.
    Full,
    /// Only takes removed elements out of the diagram.
    None,
}

/// The drawing's side of one batch: [`Self::follow`] after each semantic op, then [`Self::finish`],
/// then [`Self::format`] for each format op.
pub struct Redraw {
    asked: Mode,
    used: Mode,
    renames: Renames,
    /// The hints that a whole layout needs at the end, by the ids that elements have now.
    expanded: BTreeMap<String, bool>,
    groups: BTreeMap<String, String>,
    has_ordered_pools: bool,
    /// Whether the whole layout at the end replaces every shape and edge, so that most ops need not touch any.
    replaces_all_di: bool,
    formats: Vec<FormatReport>,
}

impl Redraw {
    pub fn new(draft: &Draft, mode: Mode) -> Self {
        let drawing = Drawing::of(draft.model());
        let used = match mode {
            Mode::Auto if !drawing.has_diagram() || is_generated(drawing) => Mode::Full,
            Mode::Incremental if lacks_diagram(drawing) => Mode::Full,
            Mode::Auto => Mode::Incremental,
            mode => mode,
        };
        let (renames, expanded, groups, formats) = Default::default();
        let is_open_call = |shape: &Shape| shape.kind == ShapeKind::CallActivity && shape.expanded;
        let replaces_all_di = used == Mode::Full
            && !drawing.items().any(|item| drawing.copy(item))
            && !drawing.shapes.iter().any(is_open_call);
        Self { asked: mode, used, renames, expanded, groups, has_ordered_pools: false, replaces_all_di, formats }
    }

    /// Takes in one op, which turned `before` into the draft's model.
    pub(crate) fn follow(&mut self, draft: &mut Draft, before: &Model, hints: &Hints) -> Result<(), EditError> {
        self.remember(hints);
        let first_band = hints.order.first().and_then(|id| draft.model().by_id(id));
        self.has_ordered_pools |= first_band.is_some_and(|band| band.is(Kind::Participant));
        if self.used == Mode::Incremental {
            return follow(draft, before, hints);
        }
        if self.replaces_all_di && !may_have_outdated_di(before, draft.model()) {
            return Ok(());
        }
        let mut drawing = Drawing::read(draft.model());
        incremental::prune(&mut drawing, Drawing::of(before), hints);
        diagram::write(draft, &drawing).map(drop)
    }

    /// Takes in an op that comes after [`Self::finish`], when there is a drawing to keep in any mode.
    pub(crate) fn follow_drawn(&mut self, draft: &mut Draft, before: &Model, hints: &Hints) -> Result<(), EditError> {
        self.remember(hints);
        follow(draft, before, hints)
    }

    /// Ends the semantic ops. The result is a warning, if the mode could not be kept.
    pub(crate) fn finish(&mut self, draft: &mut Draft) -> Result<Option<String>, EditError> {
        let has_hints = !self.expanded.is_empty() || !self.groups.is_empty() || self.has_ordered_pools;
        let is_edited = has_hints || draft.text() != draft.original().text();
        let undrawn = match (self.asked, self.used) {
            (Mode::Auto, Mode::Incremental) if is_edited => self.left_undrawn(draft),
            _ => None,
        };
        if undrawn.is_some() || self.asked == Mode::Full || (self.used == Mode::Full && is_edited) {
            self.used = Mode::Full;
            self.draw_anew(draft)?;
        }
        Ok(undrawn.map(|id| format!("`{id}` could not be fitted into the drawing, so all of it was drawn anew")))
    }

    /// Applies a format op whose aliases are resolved.
    pub(crate) fn format(&mut self, draft: &mut Draft, op: &FormatOp) -> Result<(), EditError> {
        self.formats.push(crate::format::apply(draft, op)?);
        Ok(())
    }

    /// What differs between the original drawing and the draft's.
    pub fn report(self, draft: &Draft) -> LayoutReport {
        LayoutReport::new(self.used, draft, &self.renames, self.formats)
    }

    fn remember(&mut self, hints: &Hints) {
        self.renames.record(&hints.renamed);
        for (old, new) in &hints.renamed {
            self.expanded.remove(old).map(|open| self.expanded.insert(new.clone(), open));
            self.groups.remove(old).map(|group| self.groups.insert(new.clone(), group));
            self.groups.values_mut().filter(|group| *group == old).for_each(|group| group.clone_from(new));
        }
        self.expanded.extend(hints.expanded.iter().cloned());
        for (group, members) in &hints.members {
            self.groups.extend(members.iter().map(|member| (member.clone(), group.clone())));
        }
    }

    fn draw_anew(&self, draft: &mut Draft) -> Result<(), EditError> {
        let mut drawing = Drawing::read(draft.model());
        let items = drawing.items_by_id();
        let shape = |id: &String| items.get(id.as_str())?.shape();
        for (sub_process, &open) in self.expanded.iter().filter_map(|(id, open)| Some((shape(id)?, open))) {
            drawing[sub_process].expanded = open && drawing[sub_process].kind.is_sub_process();
        }
        for (member, group) in self.groups.iter().filter_map(|(member, group)| shape(member).zip(shape(group))) {
            drawing[member].group = Some(group);
        }
        match self.has_ordered_pools {
            true => bpmn_layout::redraw_in_order(&mut drawing),
            false => bpmn_layout::redraw(&mut drawing),
        }
        diagram::write(draft, &drawing).map(drop)
    }

    /// The id of a shape that a complete diagram no longer has.
    fn left_undrawn(&self, draft: &Draft) -> Option<String> {
        let missing = |model: &Model| {
            let shapes = Drawing::of(model).shapes.iter();
            shapes.filter(|shape| shape.required && shape.bounds.is_none()).map(|shape| shape.id.to_string()).next()
        };
        missing(draft.model()).filter(|_| missing(draft.original()).is_none())
    }
}

/// Mends one layout problem. One that is gone already is no error.
pub(crate) fn repair(draft: &mut Draft, key: &ProblemKey) -> Result<(), EditError> {
    let Some(problem) = Metrics::of(draft.model()).problems.iter().find(|it| it.key() == *key) else {
        return Ok(());
    };
    let mut drawing = Drawing::of(draft.model()).clone();
    if !incremental::repair(&mut drawing, problem) {
        return Err(no_harmless_way());
    }
    diagram::write_with(draft, &drawing, diagram::Orphans::Keep).map(drop)
}

fn no_harmless_way() -> EditError {
    EditError::new(ErrorCode::NoRoom, "There is no way to mend this that does not harm the drawing")
        .with_hint("Make room with the `space` op, or draw the file anew with `bpmn-lsp layout`")
}

/// Whether an op may have left a diagram, shape or edge that no longer shows what it did.
fn may_have_outdated_di(before: &Model, after: &Model) -> bool {
    let is_dangling = |reference: Reference<'_>| reference.target().is_none() && reference.role() == "bpmnElement";
    before.all(Kind::Participant).len() != after.all(Kind::Participant).len() || after.references().any(is_dangling)
}

/// Whether there is something to draw, and nothing is.
fn lacks_diagram(drawing: &Drawing) -> bool {
    !drawing.has_diagram() && drawing.shapes.iter().any(|shape| shape.required)
}
