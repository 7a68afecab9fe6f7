//! Three-way merge by element and attribute, written as small edits to our side.
//!
//! # Terms
//!
//! - There are three *versions*: the *base*, and the two *sides* that were made from it, *ours* and *theirs*.
//! - A *unit* is a thing of its own to a modeler, such as a task. What lies in it, such as a mapping, is a *part*.
//! - Their element's *twin* is our version of it. *Rivals* are two new elements that want one id or place.
//! - A *dispute* is an element on which the sides disagree.
//! - An *attempt* is a whole merge in which one side, the *favoured* one, wins every dispute.
//!
//! # An example
//!
//! ```text
//! base    <task id="A" name="Check"/>
//! ours    <task id="B" name="Review"/>
//! theirs  <userTask id="A" name="Check"/> <boundaryEvent id="Late" attachedToRef="A"/>
//! ```
//!
//! 1. [`namespaces`] and [`ids`] make the versions agree on what things are called: `A` becomes `B` in all three.
//! 2. [`process`] takes over what their side changed. The twin of the task becomes a `userTask` and keeps our name, and
//!    `Late` is copied, attached to `B`. [`geometry`], [`style`] and [`comments`] do the same for the rest of the file.
//! 3. [`check`] makes sure by other means that the result has every change of both sides.
//!
//! Had they called the task "Inspect", that would be a dispute. A second attempt would then favour their side, and
//! [`markers`] would set the task of the first result against that of the second.

mod check;
mod comments;
mod geometry;
mod ids;
mod lists;
mod markers;
mod namespaces;
mod order;
mod process;
mod sides;
mod style;
mod values;

#[cfg(test)]
mod tests;

use std::sync::Arc;

use bpmn_model::{Element, ElementId, Model};
use itertools::Itertools;
use rustc_hash::FxHashSet;

use crate::diff::content::{is_diagram_part, is_unit};
use crate::diff::ensure_comparable;
use crate::{Draft, EditError, ErrorCode, diagram};
use geometry::Drawings;
use sides::Sides;

/// How many ids a note names.
const MOST_NAMED: usize = 5;

#[derive(Debug, Clone, PartialEq, Eq)]
#[non_exhaustive]
pub struct Merged {
    /// With git's markers around each conflict.
    pub text: String,
    /// What each conflict is about.
    pub conflicts: Vec<String>,
    /// What was settled without asking, and may be worth a look.
    pub notes: Vec<String>,
}

impl Merged {
    /// A result of which there is nothing to say.
    pub fn clean(text: String) -> Self {
        Self { text, conflicts: Vec::new(), notes: Vec::new() }
    }
}

#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub enum Side {
    Ours,
    Theirs,
}

/// What becomes of conflicts.
#[derive(Debug, Clone)]
#[non_exhaustive]
pub struct Options {
    /// The side that wins each, in place of markers.
    pub prefer: Option<Side>,
    /// How many characters a marker has.
    pub marker_size: usize,
    /// Whether the markers hold the base too, as in git's style `diff3`.
    pub shows_base: bool,
    /// What the markers call the base, our side and their side.
    pub labels: [String; 3],
}

impl Default for Options {
    fn default() -> Self {
        Self { prefer: None, marker_size: 7, shows_base: false, labels: ["base", "ours", "theirs"].map(str::to_owned) }
    }
}

/// Refuses with [`ErrorCode::Syntax`] if both sides have changed and any version is not well-formed BPMN.
pub fn merge(base: &Arc<Model>, ours: &Arc<Model>, theirs: &Arc<Model>) -> Result<Merged, EditError> {
    merge_with([base, ours, theirs], &Options::default())
}

/// [`merge`] of the base, our side and their side.
pub fn merge_with(versions: [&Arc<Model>; 3], options: &Options) -> Result<Merged, EditError> {
    if let Some(text) = values::three_way(versions.map(|version| version.text())) {
        return Ok(Merged { text: text.to_owned(), conflicts: Vec::new(), notes: Vec::new() });
    }
    for (name, model) in ["The common ancestor", "Our side", "Their side"].into_iter().zip(versions) {
        ensure_readable(name, model)?;
    }
    merge_changes(versions, options)
}

fn merge_changes(versions: [&Arc<Model>; 3], options: &Options) -> Result<Merged, EditError> {
    let ours = Attempt::new(versions, Side::Ours)?;
    let theirs = (!ours.disputes.is_empty()).then(|| Attempt::new(versions, Side::Theirs)).transpose()?;
    let mut losses = check::losses(&ours);
    if let Some(theirs) = &theirs {
        // What only one attempt lacks is what the disputes are about.
        let others = check::losses(theirs);
        losses.retain(|loss| others.iter().any(|other| loss.is_same(other)));
    }
    let written = theirs.as_ref().filter(|_| options.prefer == Some(Side::Theirs)).unwrap_or(&ours);
    let (mut conflicts, mut notes, mut hunks) = (Vec::new(), written.notes.clone(), Vec::new());
    let reasons = ours.disputes.iter().map(|dispute| dispute.reason.clone()).unique();
    let mut draft = Draft::new(Arc::clone(&written.merged));
    match (options.prefer, &theirs) {
        (_, None) => {}
        (Some(Side::Ours), _) => notes.extend(reasons.map(|reason| format!("{reason}; ours was taken"))),
        (Some(Side::Theirs), _) => notes.extend(reasons.map(|reason| format!("{reason}; theirs was taken"))),
        (None, Some(theirs)) => {
            conflicts.extend(reasons);
            namespaces::declare_missing(&mut draft, &theirs.merged)?;
        }
    }
    let written = Attempt { merged: Arc::clone(draft.model()), ..written.clone() };
    if !losses.is_empty() {
        conflicts.extend(losses.iter().map(|loss| loss.reason.clone()).unique());
        hunks.extend(markers::of_losses(&written, &losses));
    }
    if let Some(theirs) = theirs.filter(|_| options.prefer.is_none()) {
        hunks.extend(markers::of_disputes(&written, &theirs));
    }
    Ok(Merged { text: markers::write(written.merged.text(), hunks, options), conflicts, notes })
}

#[derive(Clone)]
struct Attempt {
    /// The base, ours and theirs, once they agree on namespaces and ids. Their elements keep their keys.
    versions: [Arc<Model>; 3],
    merged: Arc<Model>,
    disputes: Vec<Dispute>,
    notes: Vec<String>,
}

/// The base, ours and theirs while they are brought to agree.
struct Aligned {
    drafts: [Draft; 3],
    /// The elements of the base to which a side has given another id.
    renamed: FxHashSet<ElementId>,
    disputes: Vec<Dispute>,
    notes: Vec<String>,
}

impl Attempt {
    fn new(versions: [&Arc<Model>; 3], favoured: Side) -> Result<Self, EditError> {
        let (drafts, (renamed, disputes, notes)) = (versions.map(|it| Draft::new(Arc::clone(it))), Default::default());
        let mut aligned = Aligned { drafts, renamed, disputes, notes };
        namespaces::align(&mut aligned, favoured)?;
        ids::align(&mut aligned, favoured)?;
        namespaces::take_declarations(&mut aligned)?;
        let Aligned { drafts, renamed, mut disputes, mut notes } = aligned;
        let versions = drafts.map(|draft| Arc::clone(draft.model()));
        let [base, ours, theirs] = &versions;

        let sides = Sides::new([base, ours, theirs], &renamed);
        let (mut draft, in_process) = process::merge(&sides, ours, favoured)?;
        disputes.extend(in_process);

        style::copy_new_diagrams(&mut draft, &sides)?;
        let drawings = Drawings::new(&sides);
        let fits = drawings.combine(&mut draft)?;
        if !fits {
            let moved = drawings.take_fitting_moves(ours)?;
            draft = process::merge(&Sides::new([base, &moved, theirs], &renamed), &moved, favoured)?.0;
            style::copy_new_diagrams(&mut draft, &sides)?;
            drawings.place_the_rest(&mut draft, &moved)?;
        }
        if drawings.are_generated() {
            diagram::redraw(&mut draft)?;
        } else if fits {
            notes.extend(overruled_note(&drawings.overruled(draft.model())));
        } else {
            notes.push("The two drawings did not fit together, so ours was adapted to their changes".to_owned());
        }
        disputes.extend(style::merge(&mut draft, &sides, favoured)?);
        comments::merge(&mut draft, &sides)?;
        namespaces::remove_declarations(&mut draft, &sides)?;
        ensure_readable("The merged text", draft.model())?;
        Ok(Self { merged: Arc::clone(draft.model()), versions: versions.clone(), disputes, notes })
    }
}

fn overruled_note(ids: &[Arc<str>]) -> Option<String> {
    let named = ids.iter().take(MOST_NAMED).map(|id| format!("`{id}`")).join(", ");
    let rest = if ids.len() > MOST_NAMED { format!(" and {} more", ids.len() - MOST_NAMED) } else { String::new() };
    (!ids.is_empty())
        .then(|| format!("To suit both sides, {named}{rest} had to be drawn otherwise than one of them did"))
}

fn ensure_readable(name: &str, model: &Model) -> Result<(), EditError> {
    match model.root() {
        None if model.text().trim().is_empty() => Err(EditError::new(ErrorCode::Syntax, format!("{name} is empty"))),
        _ => ensure_comparable(name, model),
    }
}

/// An element on which the sides disagree. One of them may not have it.
#[derive(Clone)]
struct Dispute {
    ours: Option<ElementId>,
    theirs: Option<ElementId>,
    extent: Extent,
    reason: String,
}

/// How much of an element is disputed.
#[derive(Clone, Copy, PartialEq, Eq)]
enum Extent {
    /// What it says itself. Of an element that holds units, the start tag is then enough to show.
    Values,
    Whole,
    /// The order of the sequence that it is in.
    Sequence,
}

impl Dispute {
    fn new(ours: Option<Element<'_>>, theirs: Option<Element<'_>>, reason: String) -> Self {
        Self { ours: ours.map(Element::key), theirs: theirs.map(Element::key), extent: Extent::Values, reason }
    }
}

/// A unit, a part with its unit, or a piece of a diagram with what it draws.
fn described(element: Element<'_>) -> String {
    if is_diagram_part(element) {
        let depicted = std::iter::once(element).chain(element.ancestors()).find_map(Element::depicted);
        return depicted.map_or_else(|| element.described(), |it| format!("the drawing of {}", it.described()));
    }
    match element.ancestors().find(|&around| is_unit(around)).filter(|_| !is_unit(element)) {
        Some(unit) => format!("`<{}>` in {}", element.xml().name(), unit.described()),
        None => element.described(),
    }
}
