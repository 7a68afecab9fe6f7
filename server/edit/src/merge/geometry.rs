//! Merges where things are drawn. This is never a conflict.
//!
//! If the two drawings fit together as they are, each shape goes where the side that moved it put it. If they do not,
//! most often because both sides made room, our drawing stays, with those of their moves that do no harm, and
//! incremental layout finds a place for what they added.

mod sheet;

use std::sync::Arc;

use bpmn_layout::metrics::{ProblemKey, ProblemKind, measure};
use bpmn_layout::{Drawing, EdgeId, Item, Rect, Scene, ShapeId, ShapeKind};
use bpmn_model::{Element, FlowNode, Kind, Model};
use itertools::Itertools;
use rustc_hash::{FxHashMap, FxHashSet};

use super::sides::Sides;
use super::tidy::reordered_by_them;
use crate::redraw::{Hints, follow, is_generated};
use crate::{Draft, EditError, diagram};
use sheet::{Pose, Sheet, View};

/// How many groups of moved shapes are tried, the largest first.
const MOST_TRIALS: usize = 16;

pub(super) struct Drawings<'a, 'm> {
    sides: &'a Sides<'m>,
    /// Base, ours and theirs.
    sheets: [Sheet<'m>; 3],
    /// The defects that either side has by itself.
    known: FxHashSet<ProblemKey>,
}

impl<'a, 'm> Drawings<'a, 'm> {
    pub(super) fn new(sides: &'a Sides<'m>) -> Self {
        let sheets = [sides.base, sides.ours, sides.theirs].map(Sheet::of);
        let known = sheets[1..]
            .iter()
            .flat_map(|sheet| measure(&sheet.drawing).problems)
            .map(|problem| problem.key())
            .collect();
        Self { sides, sheets, known }
    }

    /// Whether both sides have the drawing that `layout` makes, so that nobody's work is lost by drawing anew.
    pub(super) fn are_generated(&self) -> bool {
        self.sheets[1..].iter().all(|sheet| sheet.drawing.has_diagram() && is_generated(&sheet.drawing))
    }

    /// Takes over all their geometry, or else returns false and changes nothing.
    pub(super) fn combine(&self, draft: &mut Draft) -> Result<bool, EditError> {
        let model = Arc::clone(draft.model());
        let merged = Sheet::of(&model);
        let views = self.sheets.each_ref().map(|sheet| View::new(sheet, &merged));
        let mut drawing = merged.drawing.clone();
        if drawing.has_diagram() {
            views[2].take_plane_roots(&views[0], &mut drawing);
            let fits = drawing.shape_ids().all(|shape| merge_shape(&views, &mut drawing, shape));
            if !fits || !self.connect(&views, &mut drawing) {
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

    /// Our model, with each group of shapes that their side moved as one and ours did not touch, if it fits there.
    pub(super) fn take_fitting_moves(&self, ours: &Arc<Model>) -> Result<Arc<Model>, EditError> {
        let views = self.sheets.each_ref().map(|sheet| View::new(sheet, &self.sheets[1]));
        let mut drawing = self.sheets[1].drawing.clone();
        let poses = |shape: ShapeId| views.each_ref().map(|view| view.pose(shape.into()));
        let shift = |shape| match poses(shape) {
            [Some(old), _, Some(new)] if old != new => Some((old.shift_to(&new)?, shape)),
            _ => None,
        };
        let groups = drawing.shape_ids().filter_map(shift).into_group_map().into_values();
        let groups = groups.filter(|group| group.iter().map(|&shape| poses(shape)).all(|[old, ours, _]| old == ours));
        let groups = groups.sorted_by_key(|group| (std::cmp::Reverse(group.len()), group[0])).take(MOST_TRIALS);
        let unmoved = drawing.shape_ids().filter(|&shape| poses(shape).iter().all_equal()).collect();
        for group in [unmoved].into_iter().chain(groups) {
            let mut trial = drawing.clone();
            if group.iter().all(|&shape| merge_shape(&views, &mut trial, shape)) && self.connect(&views, &mut trial) {
                drawing = trial;
            }
        }
        let mut draft = Draft::new(Arc::clone(ours));
        if drawing != self.sheets[1].drawing {
            diagram::write(&mut draft, &drawing)?;
        }
        Ok(Arc::clone(draft.model()))
    }

    /// `before` is the model that their changes to the process were made in.
    pub(super) fn place_the_rest(&self, draft: &mut Draft, before: &Model) -> Result<(), EditError> {
        follow(draft, before, &self.hints())
    }

    /// Gives each edge the waypoints that suit its ends, and tells whether the drawing is then free of new defects.
    fn connect(&self, views: &[View<'_>; 3], drawing: &mut Drawing) -> bool {
        let loose = drawing.edge_ids().filter(|&edge| !merge_edge(views, drawing, edge)).collect_vec();
        route(drawing, &loose);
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
        let grave = measure(drawing).problems.into_iter().filter(|problem| {
            problem.kind.is_hard() || matches!(problem.kind, ProblemKind::BackwardFlow | ProblemKind::LaneGap)
        });
        let new = grave.filter(|problem| !self.known.contains(&problem.key()));
        new.map(|problem| (problem.kind, problem.items.first().copied())).dedup().collect()
    }

    /// What their drawing tells of their changes, beyond what the process does.
    fn hints(&self) -> Hints {
        let (sides, [base, _, theirs]) = (self.sides, &self.sheets);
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
        let frames =
            reordered_by_them(sides).into_iter().find(|list| list[0].is(Kind::Lane) || list[0].is(Kind::Participant));
        hints.order = frames.into_iter().flatten().filter_map(Element::id).map(str::to_owned).collect();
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
fn merge_shape(views: &[View<'_>; 3], drawing: &mut Drawing, shape: ShapeId) -> bool {
    let [base, ours, theirs] = views.each_ref().map(|view| view.pose(shape.into()));
    if theirs == base || theirs == ours || !views[2].has(shape.into()) {
        merge_label(views, drawing, shape.into());
    } else if ours == base {
        views[2].impose(drawing, shape.into());
    } else {
        let sum = base.zip(ours).zip(theirs).and_then(|((base, ours), theirs)| Pose::sum(&base, &ours, &theirs));
        let Some(bounds) = sum.filter(|_| !drawing[shape].is_leaf()) else { return false };
        drawing[shape].bounds = Some(bounds);
    }
    true
}

/// Returns false if neither side's waypoints suit the ends as they are now.
fn merge_edge(views: &[View<'_>; 3], drawing: &mut Drawing, edge: EdgeId) -> bool {
    let [base, ours, theirs] = views.each_ref().map(|view| view.pose(edge.into()));
    let is_theirs_first = ours == base && theirs != base;
    if (ours.is_none() && theirs.is_none()) || (theirs == base && ours.is_none()) {
        return true;
    }
    let order = if is_theirs_first { [2, 1] } else { [1, 2] };
    let Some(side) = order.into_iter().find(|&side| views[side].suits(drawing, edge)) else { return false };
    views[side].impose(drawing, edge.into());
    if ours == theirs {
        merge_label(views, drawing, edge.into());
    }
    true
}

/// A label that only they moved is taken over while its owner is where both sides have it.
fn merge_label(views: &[View<'_>; 3], drawing: &mut Drawing, item: Item) {
    let [base, ours, theirs] = views.each_ref().map(|view| view.label(item));
    if ours == base && views[1].pose(item) == views[2].pose(item) {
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
