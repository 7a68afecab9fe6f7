//! Merges where things are drawn. This is never a conflict, but a note says where their geometry had to give way.
//!
//! If the two drawings fit together as they are, each shape goes where the side that moved it put it. If they do not,
//! most often because both sides made room, our drawing stays, with those of their moves that do no harm, and
//! incremental layout finds a place for what they added.

mod lookup;

use std::sync::Arc;

use bpmn_layout::metrics::{ProblemKey, ProblemKind, measure};
use bpmn_layout::{Drawing, EdgeId, Item, Rect, Scene, ShapeId, ShapeKind};
use bpmn_model::{Element, FlowNode, Model};
use itertools::Itertools;
use rustc_hash::{FxHashMap, FxHashSet};

use super::order::frames_reordered_by_them;
use super::sides::Sides;
use crate::redraw::{Hints, follow, is_generated};
use crate::{Draft, EditError, diagram};
use lookup::{IndexedDrawing, Lookup, Placement};

/// How many groups of moved shapes are tried, the largest first.
const MOST_TRIALS: usize = 16;

pub(super) struct Drawings<'a, 'm> {
    sides: &'a Sides<'m>,
    /// Base, ours and theirs.
    versions: [IndexedDrawing<'m>; 3],
    /// The defects that either side has by itself.
    known: FxHashSet<ProblemKey>,
}

impl<'a, 'm> Drawings<'a, 'm> {
    pub(super) fn new(sides: &'a Sides<'m>) -> Self {
        let versions = [sides.base, sides.ours, sides.theirs].map(IndexedDrawing::of);
        let known = versions[1..]
            .iter()
            .flat_map(|version| measure(&version.drawing).problems)
            .map(|problem| problem.key())
            .collect();
        Self { sides, versions, known }
    }

    /// Whether both sides have the drawing that `layout` makes, so that nobody's work is lost by drawing anew.
    pub(super) fn are_generated(&self) -> bool {
        self.versions[1..].iter().all(|version| version.drawing.has_diagram() && is_generated(&version.drawing))
    }

    /// Takes over all their geometry, or else returns false and changes nothing.
    pub(super) fn combine(&self, draft: &mut Draft) -> Result<bool, EditError> {
        let model = Arc::clone(draft.model());
        let merged = IndexedDrawing::of(&model);
        let lookups = self.versions.each_ref().map(|version| Lookup::new(version, &merged));
        let mut drawing = merged.drawing.clone();
        if drawing.has_diagram() {
            lookups[2].take_plane_roots(&lookups[0], &mut drawing);
            let fits = drawing.shape_ids().all(|shape| merge_shape(&lookups, &mut drawing, shape));
            if !fits || !self.connect(&lookups, &mut drawing) {
                return Ok(false);
            }
        }
        let stale = |model: &Model| {
            model.planes().flat_map(|plane| plane.children()).filter(|di| di.depicted().is_none()).count()
        };
        if drawing != merged.drawing || stale(&model) > stale(self.sides.ours) {
            diagram::write(draft, &drawing)?;
        }
        Ok(true)
    }

    /// The ids of the shapes and edges that a side drew anew, and that `merged` does not show as it did.
    pub(super) fn overruled(&self, merged: &Model) -> Vec<Arc<str>> {
        let merged = IndexedDrawing::of(merged);
        let lookups =
            [&self.versions[0], &self.versions[1], &self.versions[2], &merged].map(|it| Lookup::new(it, &merged));
        let is_overruled = |&item: &Item| {
            let [base, ours, theirs, result] = lookups.each_ref().map(|it| (it.placement(item), it.label(item)));
            // A frame that both sides resized has grown by both amounts, so neither change is lost.
            let is_frame = item.shape().is_some_and(|shape| !merged.drawing[shape].is_leaf());
            let is_lost = |side: &(Option<Placement>, Option<Rect>)| {
                side.0.is_some()
                    && ((side.0 != base.0 && side.0 != result.0) || (side.1 != base.1 && side.1 != result.1))
            };
            !is_frame && (is_lost(&ours) || is_lost(&theirs))
        };
        merged.drawing.items().filter(is_overruled).map(|item| Arc::clone(merged.drawing.id(item))).collect()
    }

    /// Our model, with each group of shapes that their side moved as one and ours did not touch, if it fits there.
    pub(super) fn take_fitting_moves(&self, ours: &Arc<Model>) -> Result<Arc<Model>, EditError> {
        let lookups = self.versions.each_ref().map(|version| Lookup::new(version, &self.versions[1]));
        let mut drawing = self.versions[1].drawing.clone();
        let placements = |shape: ShapeId| lookups.each_ref().map(|lookup| lookup.placement(shape.into()));
        let shift = |shape| match placements(shape) {
            [Some(old), _, Some(new)] if old != new => Some((old.shift_to(&new)?, shape)),
            _ => None,
        };
        let groups = drawing.shape_ids().filter_map(shift).into_group_map().into_values();
        let groups =
            groups.filter(|group| group.iter().map(|&shape| placements(shape)).all(|[old, ours, _]| old == ours));
        let groups = groups.sorted_by_key(|group| (std::cmp::Reverse(group.len()), group[0])).take(MOST_TRIALS);
        let unmoved = drawing.shape_ids().filter(|&shape| placements(shape).iter().all_equal()).collect();
        for group in [unmoved].into_iter().chain(groups) {
            let mut trial = drawing.clone();
            if group.iter().all(|&shape| merge_shape(&lookups, &mut trial, shape)) && self.connect(&lookups, &mut trial)
            {
                drawing = trial;
            }
        }
        let mut draft = Draft::new(Arc::clone(ours));
        if drawing != self.versions[1].drawing {
            diagram::write(&mut draft, &drawing)?;
        }
        Ok(Arc::clone(draft.model()))
    }

    /// `before` is the model that their changes to the process were made in.
    pub(super) fn place_the_rest(&self, draft: &mut Draft, before: &Model) -> Result<(), EditError> {
        follow(draft, before, &self.hints())
    }

    /// Gives each edge the waypoints that suit its ends, and tells whether the drawing is then free of new defects.
    fn connect(&self, lookups: &[Lookup<'_>; 3], drawing: &mut Drawing) -> bool {
        let unrouted = drawing.edge_ids().filter(|&edge| !merge_edge(lookups, drawing, edge)).collect_vec();
        route(drawing, &unrouted);
        let defects = self.new_defects(drawing);
        let blocked: Option<Vec<_>> = defects
            .iter()
            .map(|defect| match defect {
                (ProblemKind::Through, Some(Item::Edge(edge))) => Some(*edge),
                _ => None,
            })
            .collect();
        let Some(blocked) = blocked else { return false };
        route(drawing, &blocked);
        blocked.is_empty() || self.new_defects(drawing).is_empty()
    }

    fn new_defects(&self, drawing: &Drawing) -> Vec<(ProblemKind, Option<Item>)> {
        let serious = measure(drawing).problems.into_iter().filter(|problem| {
            problem.kind.is_hard() || matches!(problem.kind, ProblemKind::BackwardFlow | ProblemKind::LaneGap)
        });
        let new = serious.filter(|problem| !self.known.contains(&problem.key()));
        new.map(|problem| (problem.kind, problem.items.first().copied())).dedup().collect()
    }

    /// What their drawing tells of their changes, beyond what the process does.
    fn hints(&self) -> Hints {
        let (sides, [base, _, theirs]) = (self.sides, &self.versions);
        let mut hints = Hints::default();
        for shape in theirs.drawing.shapes.iter().filter(|shape| !shape.copy) {
            let (old, id) = (base.shape(&shape.id), shape.id.to_string());
            if shape.kind.is_sub_process() && old.is_none_or(|old| old.expanded != shape.expanded) {
                hints.expanded.push((id, shape.expanded));
            } else if let (ShapeKind::Group, None, Some(frame)) = (shape.kind, old, shape.bounds) {
                let inside = |bounds: Rect| frame.intersection(bounds) == Some(bounds);
                let members =
                    theirs.drawing.shapes.iter().filter(|other| {
                        other.plane == shape.plane && other.is_leaf() && other.bounds.is_some_and(inside)
                    });
                hints.members.push((id, members.map(|member| member.id.to_string()).collect()));
            } else if old.is_some_and(|old| old.bounds != shape.bounds)
                && has_new_neighbours(sides, sides.theirs.element(shape.element))
            {
                hints.moved.push(id);
            }
        }
        hints.order = frames_reordered_by_them(sides).into_iter().filter_map(Element::id).map(str::to_owned).collect();
        hints
    }
}

/// Whether a node now follows and precedes other old nodes than it did, as after a move in the flow.
fn has_new_neighbours<'m>(sides: &Sides<'m>, theirs: Element<'m>) -> bool {
    let Some((old, new)) =
        sides.to_theirs.old_of(theirs).and_then(Element::cast::<FlowNode<'m>>).zip(theirs.cast::<FlowNode<'m>>())
    else {
        return false;
    };
    let differ = |old: Vec<FlowNode<'m>>, new: Vec<FlowNode<'m>>| {
        let kept: Option<Vec<_>> = old.iter().map(|node| sides.to_theirs.new_of(**node)).collect();
        let is_other = |node: &FlowNode<'m>| {
            kept.as_ref().is_some_and(|kept| !kept.contains(node)) && sides.to_theirs.old_of(**node).is_some()
        };
        !new.is_empty() && new.iter().all(is_other)
    };
    differ(old.predecessors().collect(), new.predecessors().collect())
        && differ(old.successors().collect(), new.successors().collect())
}

/// Returns false if the sides put the shape in different places. A frame that both resized grows by both amounts.
fn merge_shape(lookups: &[Lookup<'_>; 3], drawing: &mut Drawing, shape: ShapeId) -> bool {
    let [base, ours, theirs] = lookups.each_ref().map(|lookup| lookup.placement(shape.into()));
    if theirs == base || theirs == ours || !lookups[2].has(shape.into()) {
        merge_label(lookups, drawing, shape.into());
    } else if ours == base {
        lookups[2].copy_into(drawing, shape.into());
    } else {
        let sum = base.zip(ours).zip(theirs).and_then(|((base, ours), theirs)| Placement::sum(&base, &ours, &theirs));
        let Some(bounds) = sum.filter(|_| !drawing[shape].is_leaf()) else { return false };
        drawing[shape].bounds = Some(bounds);
    }
    true
}

/// Returns false if neither side's waypoints suit the ends as they are now.
fn merge_edge(lookups: &[Lookup<'_>; 3], drawing: &mut Drawing, edge: EdgeId) -> bool {
    let [base, ours, theirs] = lookups.each_ref().map(|lookup| lookup.placement(edge.into()));
    let is_theirs_first = ours == base && theirs != base;
    if (ours.is_none() && theirs.is_none()) || (theirs == base && ours.is_none()) {
        return true;
    }
    let order = if is_theirs_first { [2, 1] } else { [1, 2] };
    let Some(side) = order.into_iter().find(|&side| lookups[side].has_same_ends(drawing, edge)) else { return false };
    lookups[side].copy_into(drawing, edge.into());
    if ours == theirs {
        merge_label(lookups, drawing, edge.into());
    }
    true
}

/// A label that only they moved is taken over while its owner is where both sides have it.
fn merge_label(lookups: &[Lookup<'_>; 3], drawing: &mut Drawing, item: Item) {
    let [base, ours, theirs] = lookups.each_ref().map(|lookup| lookup.label(item));
    if ours == base && lookups[1].placement(item) == lookups[2].placement(item) {
        drawing.set_label(item, theirs);
    }
}

fn route(drawing: &mut Drawing, edges: &[EdgeId]) {
    edges.iter().for_each(|&edge| drawing[edge].waypoints.clear());
    let mut scenes = FxHashMap::default();
    for &edge in edges {
        let plane = if drawing[edge].copy { drawing[edge].plane } else { drawing.common_plane(edge) };
        drawing[edge].plane = plane;
        scenes.entry(plane).or_insert_with(|| Scene::new(drawing, plane)).connect(drawing, edge, Default::default());
    }
}
