//! Turns the difference between two models into work on their planes: first on frames, then on nodes and lines.

use std::cell::LazyCell;
use std::collections::{BTreeMap, BTreeSet};
use std::rc::Rc;

use super::canvas::{Canvas, CanvasOptions, OldProblems};
use super::change::{Comparison, OldLines};
use super::lifted::Lifted;
use super::{Hints, labelling, order};
use crate::{Drawing, EdgeId, EdgeKind, Item, PlaneId, Rect, RouteOptions, Shape, ShapeId, ShapeKind, sizes};

/// When data or an annotation gets its first association, it moves to that element if it is further away than this.
const NEAR: f64 = 150.0;
/// The gap of a removed node is not worth moving more nodes than this: each is a change to review.
const MOST_TO_CLOSE_UP: usize = 6;

/// A change to the frames of a plane. They are made in this order.
#[derive(Debug, Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
enum Step {
    Pool,
    Lane,
    Wrap,
    Expand,
    Collapse,
    FitName,
}

pub(super) struct Follower<'a, K> {
    comparison: Comparison<'a>,
    hints: &'a Hints,
    known: LazyCell<Rc<OldProblems>, K>,
    old_lines: OldLines,
    /// The edges that still need a route.
    edges: BTreeMap<EdgeId, RouteOptions>,
    /// The shapes that need a place, and those of them that were lifted from an old one.
    unplaced: BTreeSet<ShapeId>,
    all_lifted: BTreeMap<ShapeId, Lifted>,
    relabelled: BTreeSet<Item>,
}

pub(super) fn follow(drawing: &mut Drawing, before: &Drawing, hints: &Hints) {
    let comparison = Comparison::new(before, drawing);
    super::planes::adopt(drawing, &comparison);
    super::planes::keep_collapsed(drawing, &comparison);
    let is_still_closed = |&id: &ShapeId| drawing[id].kind.is_sub_process() && !drawing[id].expanded;
    let misflagged = before.misflagged().into_iter().filter_map(|old| comparison.later(old)).filter(is_still_closed);
    // An op that expands or collapses one of them says what its flag is to be.
    let is_told = |&id: &ShapeId| hints.expanded.iter().any(|(told, _)| **told == *drawing[id].id);
    let (told, others): (BTreeSet<_>, _) = misflagged.partition(is_told);
    told.into_iter().for_each(|id| drawing[id].expanded = true);
    drawing.while_expanded(&others, |drawing| show_changes(drawing, comparison, hints));
}

fn show_changes(drawing: &mut Drawing, comparison: Comparison<'_>, hints: &Hints) {
    let before = comparison.before;
    let displaced = displaced(drawing, &comparison, hints);
    let old_lines = comparison.old_lines(drawing, &displaced);
    let edges = comparison.open_edges(drawing, &old_lines);
    let mut follower = Follower {
        known: LazyCell::new(|| OldProblems::of(before)),
        unplaced: super::planes::undrawn(drawing, &comparison, edges.keys().copied()),
        all_lifted: BTreeMap::new(),
        relabelled: BTreeSet::new(),
        comparison,
        hints,
        old_lines,
        edges,
    };
    follower.unplaced.extend(displaced);
    follower.refit_labels(drawing);
    follower.reframe(drawing);
    follower.lift_for_other_planes(drawing);
    follower.fill(drawing);
}

/// The drawn nodes that cannot stay where they are.
fn displaced(drawing: &Drawing, comparison: &Comparison<'_>, hints: &Hints) -> BTreeSet<ShapeId> {
    let has_left = |&id: &ShapeId| {
        let (new, Some(old)) = (&drawing[id], comparison.earlier_shape(drawing, id)) else { return false };
        let Some(bounds) = new.bounds.filter(|_| !new.copy && new.bounds == old.bounds) else { return false };
        if new.host.is_some() {
            return comparison.differ(drawing, old.host, new.host);
        }
        let has_other_frame = comparison.differ(drawing, old.parent, new.parent)
            || (old.pool.is_some() && comparison.differ(drawing, old.pool, new.pool) && new.parent.is_none());
        let is_wrapped = new.parent.is_some_and(|parent| is_wrapper(drawing, comparison, parent));
        let is_held = |frame: ShapeId| drawing.bounds_on(frame, new.plane).is_some_and(|frame| frame.encloses(bounds));
        let stays_in_old = old.parent.and_then(|parent| comparison.later(parent)).is_some_and(is_held);
        let was_hidden = old.parent.is_some_and(|parent| !comparison.before[parent].expanded);
        let is_home = new.parent.or(new.pool).is_none_or(is_held) && !stays_in_old && !was_hidden;
        has_other_frame && !is_wrapped && !is_home && new.kind != ShapeKind::Lane
    };
    let asked = hints.moved.iter().filter_map(|id| comparison.shape(id)).filter(|&id| drawing[id].bounds.is_some());
    drawing.shape_ids().filter(has_left).chain(asked).collect()
}

fn is_wrapper(drawing: &Drawing, comparison: &Comparison<'_>, shape: ShapeId) -> bool {
    drawing[shape].bounds.is_none() && comparison.earlier_shape(drawing, shape).is_none()
}

impl<K: FnOnce() -> Rc<OldProblems>> Follower<'_, K> {
    fn refit_labels(&mut self, drawing: &mut Drawing) {
        for item in drawing.items() {
            let Some(old) = self.comparison.earlier(drawing, item) else { continue };
            let before = self.comparison.before;
            if before.name(old) != drawing.name(item) && crate::labels::has_outside(drawing, item) {
                if before.label(old) == drawing.label(item) {
                    labelling::refit(drawing, item);
                }
                self.relabelled.extend(drawing.extent(item).map(|_| item));
            }
        }
    }

    /// Changes pools, lanes, sub-processes and sizes. These have to be right before nodes are placed.
    fn reframe(&mut self, drawing: &mut Drawing) {
        let steps = self.steps(drawing);
        let before = self.comparison.before;
        let is_gone = |&id: &ShapeId| before[id].kind == ShapeKind::Lane && self.comparison.later(id).is_none();
        let band = |id: ShapeId| {
            let plane = drawing.plane_ids().find(|&plane| drawing[plane].id == before[before[id].plane].id)?;
            Some((plane, before[id].bounds.filter(|_| !before[id].copy)?))
        };
        let gone: Vec<_> = before.shape_ids().filter(is_gone).filter_map(band).collect();
        let order: Vec<_> = self.hints.order.iter().filter_map(|id| self.comparison.shape(id)).collect();
        let shapes = || steps.iter().map(|&(_, shape)| shape).chain(order.first().copied());
        let planes: BTreeSet<_> = shapes().map(|id| drawing[id].plane).chain(gone.iter().map(|it| it.0)).collect();
        let mut steps = steps.clone();
        for plane in planes {
            let focus = steps.iter().map(|it| it.1).chain(order.clone()).find(|&id| drawing[id].plane == plane);
            self.on_canvas(drawing, plane, focus, |follower, canvas| {
                gone.iter().filter(|it| it.0 == plane).for_each(|it| canvas.close_lane(canvas.turned_rect(it.1)));
                steps.retain(|&(step, shape)| {
                    let is_here = canvas[shape].plane == plane;
                    is_here.then(|| follower.take_step(canvas, step, shape)).is_none()
                });
                canvas.reorder(&order);
            });
        }
    }

    fn steps(&mut self, drawing: &mut Drawing) -> BTreeSet<(Step, ShapeId)> {
        let wishes = self.hints.expanded.iter().filter_map(|(id, open)| Some((self.comparison.shape(id)?, *open)));
        let wishes: BTreeMap<_, _> = wishes.filter(|&(id, _)| drawing[id].kind.is_sub_process()).collect();
        let is_drawn_child = |shape: &&Shape| shape.bounds.is_some() && shape.kind.is_flow_node() && !shape.copy;
        let filled: BTreeMap<_, _> = drawing
            .shapes
            .iter()
            .filter(is_drawn_child)
            .filter_map(|child| Some((child.parent?, child.plane)))
            .collect();
        let mut steps = BTreeSet::new();
        for id in drawing.shape_ids() {
            let (old, wish) = (self.comparison.earlier_shape(drawing, id), wishes.get(&id).copied());
            let shape = &mut drawing[id];
            let is_new = self.unplaced.contains(&id) && shape.bounds.is_none();
            let step = match shape.kind {
                _ if shape.copy => None,
                ShapeKind::Pool if is_new => Some(Step::Pool),
                ShapeKind::Lane if is_new => Some(Step::Lane),
                _ if is_new && let Some(&plane) = filled.get(&id) => {
                    shape.plane = plane;
                    steps.extend((wish == Some(false)).then_some((Step::Collapse, id)));
                    Some(Step::Wrap)
                }
                _ if shape.bounds.is_none() => {
                    shape.expanded = wish.unwrap_or(shape.expanded);
                    None
                }
                _ if wish == Some(true) && !shape.expanded => Some(Step::Expand),
                _ if wish == Some(false) && shape.expanded => Some(Step::Collapse),
                kind if !kind.is_sub_process() && !shape.expanded && old.is_some_and(Shape::is_open) => {
                    Some(Step::Collapse)
                }
                _ => old.filter(|old| !self.hints.keep_sizes && has_longer_text(old, shape)).map(|_| Step::FitName),
            };
            if step.is_some() && is_new {
                self.unplaced.remove(&id);
            }
            steps.extend(step.map(|step| (step, id)));
        }
        steps
    }

    fn take_step(&mut self, canvas: &mut Canvas, step: Step, shape: ShapeId) {
        match step {
            Step::Pool => {
                canvas.fetch_process(shape);
                canvas.draw_pool(shape);
            }
            Step::Lane => canvas.draw_lane(shape),
            Step::Wrap => {
                for child in canvas.children_in_other_lanes(shape) {
                    self.set_aside(canvas, child, canvas.plane);
                }
                canvas.wrap(shape);
            }
            Step::Expand => canvas.expand(shape),
            Step::Collapse => canvas.collapse(shape),
            Step::FitName => canvas.fit_name(shape),
        }
    }

    /// Lifts the nodes that go to another plane.
    fn lift_for_other_planes(&mut self, drawing: &mut Drawing) {
        let mut leaving = BTreeMap::<_, Vec<_>>::new();
        for &id in &self.unplaced {
            let home = super::planes::home(drawing, id, &self.unplaced);
            match drawing[id].bounds {
                Some(_) if home != drawing[id].plane => leaving.entry(drawing[id].plane).or_default().push((id, home)),
                Some(_) => {}
                None => drawing[id].plane = home,
            }
        }
        for (plane, shapes) in leaving {
            self.on_canvas(drawing, plane, shapes.first().map(|it| it.0), |follower, canvas| {
                for (id, home) in shapes {
                    follower.set_aside(canvas, id, home);
                }
            });
        }
    }

    /// Lifts a shape, to be placed on `plane` with the other unplaced ones.
    fn set_aside(&mut self, canvas: &mut Canvas, shape: ShapeId, plane: PlaneId) {
        let lifted = canvas.lift(&[shape]);
        lifted.shapes().for_each(|(part, _)| canvas[part].plane = plane);
        self.all_lifted.insert(shape, if canvas.setting.turned { lifted.turned() } else { lifted });
        self.unplaced.insert(shape);
    }

    /// Places nodes and routes edges, on every plane where something changed.
    fn fill(&mut self, drawing: &mut Drawing) {
        let relaned: Vec<_> = drawing.shape_ids().filter(|&id| self.has_other_lane(drawing, id)).collect();
        let groups = self.hints.members.iter().filter_map(|(group, _)| self.comparison.shape(group));
        let ends = self.edges.keys().filter_map(|&edge| drawing[edge].source.shape());
        let brought = drawing.shape_ids().filter(|&id| self.was_drawn_by_others(drawing, id.into()));
        let shapes = self.unplaced.iter().chain(&relaned).copied().chain(groups).chain(ends).chain(brought);
        let mut planes = BTreeMap::new();
        for shape in shapes {
            planes.entry(drawing[shape].plane).or_insert(Some(shape));
        }
        let lines = drawing.edge_ids().map(Item::Edge).filter(|&edge| self.was_drawn_by_others(drawing, edge));
        let others = lines.chain(self.relabelled.iter().copied()).map(|item| drawing.plane(item));
        for plane in others.chain(self.edges.keys().map(|&edge| drawing.common_plane(edge))) {
            planes.entry(plane).or_insert(None);
        }
        for (plane, focus) in planes {
            self.on_canvas(drawing, plane, focus, |follower, canvas| follower.fill_plane(canvas, &relaned));
        }
    }

    fn fill_plane(&mut self, canvas: &mut Canvas, relaned: &[ShapeId]) {
        let flows: Vec<_> =
            canvas.pending.keys().copied().filter(|&it| canvas[it].kind == EdgeKind::Sequence).collect();
        let mut here: BTreeSet<_> =
            self.unplaced.iter().copied().filter(|&id| canvas[id].plane == canvas.plane).collect();
        here.extend(self.badly_placed(canvas));
        let mut all_lifted = BTreeMap::new();
        for &id in &here {
            let arrived = self.all_lifted.remove(&id).map(|it| if canvas.setting.turned { it.turned() } else { it });
            all_lifted.extend(arrived.or_else(|| canvas.at(id).map(|_| canvas.lift(&[id]))).map(|lifted| (id, lifted)));
        }
        let carried =
            all_lifted.iter().flat_map(|(&lead, lifted)| lifted.shapes().map(|it| it.0).filter(move |&id| id != lead));
        carried.for_each(|id| _ = here.remove(&id));
        self.close_gaps(canvas);
        for &node in relaned.iter().filter(|node| !here.contains(node)) {
            let lane = canvas[node].lane.and_then(|lane| canvas.at(lane));
            if lane.zip(canvas.at(node)).is_some_and(|(lane, node)| !lane.grown(0.01).encloses(node)) {
                canvas.change_lane(node);
            }
        }
        for id in order::of_placing(canvas, canvas.links(), &here) {
            if canvas[id].kind != ShapeKind::Group {
                let lifted = all_lifted.remove(&id).unwrap_or_else(|| canvas.new_shape(id));
                let frame = self.hints.inside.iter().find(|(shape, _)| **shape == *canvas[id].id);
                canvas.place(id, &lifted, &self.old_lines, frame.and_then(|(_, frame)| self.comparison.shape(frame)));
            }
        }
        for &flow in &flows {
            let is_between_old =
                canvas[flow].shapes().is_some_and(|(from, to)| !here.contains(&from) && !here.contains(&to));
            if is_between_old && self.comparison.earlier(canvas, flow.into()).is_none() {
                canvas.straighten(flow);
            }
        }
        canvas.tidy_up();
        self.draw_groups(canvas, &here);
    }

    fn draw_groups(&self, canvas: &mut Canvas, new: &BTreeSet<ShapeId>) {
        for group in canvas.links().groups.clone() {
            let listed = self.hints.members.iter().find(|(id, _)| **id == *canvas[group].id);
            let members: Vec<_> = match listed {
                Some((_, members)) => members.iter().filter_map(|id| self.comparison.shape(id)).collect(),
                None if new.contains(&group) => {
                    canvas.shape_ids().filter(|&id| canvas[id].group == Some(group)).collect()
                }
                None => continue,
            };
            if canvas[group].plane == canvas.plane {
                canvas.draw_group(group, &members);
            }
        }
    }

    /// Closes what removed nodes left between the ends of the flows that bridge them, from the right.
    fn close_gaps(&self, canvas: &mut Canvas) {
        let mut gaps = Vec::new();
        for old_line in self.old_lines.all.iter().filter(|old_line| old_line.target.is_none()) {
            let (Some(source), gone) = (old_line.source, canvas.turned_rect(old_line.to)) else { continue };
            let bridges = canvas.links().outgoing(canvas, source).filter(|(flow, _)| canvas.pending.contains_key(flow));
            let next = canvas.drawn_of(bridges.map(|(_, target)| target)).map(|(_, bounds)| bounds).next();
            let is_forward = |(from, to): &(Rect, Rect)| from.right() <= gone.x && gone.right() <= to.x;
            if let Some((_, to)) = canvas.at(source).zip(next).filter(is_forward) {
                gaps.push((source, gone.centre().x, to.x - gone.x));
            }
        }
        gaps.sort_by(|a, b| b.1.total_cmp(&a.1));
        gaps.dedup_by_key(|gap| gap.1);
        gaps.into_iter().for_each(|(source, cut, width)| canvas.close_gap(source, cut, width, MOST_TO_CLOSE_UP));
    }

    /// The shapes that had no edge, now get one, and are badly placed for it. They are placed anew.
    fn badly_placed(&self, canvas: &Canvas) -> Vec<ShapeId> {
        let is_badly_placed = |&(id, bounds): &(ShapeId, Rect)| {
            let is_fresh =
                |edge| canvas.pending.contains_key(&edge) && self.comparison.earlier(canvas, edge.into()).is_none();
            if !canvas.links().edges(id).all(is_fresh) || canvas[id].host.is_some() || self.old_lines.touch(id) {
                return false;
            }
            if canvas[id].kind.is_flow_node() {
                let mut sources = canvas.drawn_of(canvas.links().incoming(canvas, id).map(|(_, source)| source));
                return sources.any(|(_, from)| bounds.centre().x < from.right());
            }
            let is_far = |(_, to): (_, Rect)| !to.grown(NEAR).overlaps(bounds);
            !canvas[id].is_frame() && canvas[id].kind != ShapeKind::Group && canvas.partner(id).is_some_and(is_far)
        };
        let ends = canvas.pending.keys().filter_map(|&edge| canvas[edge].shapes()).flat_map(|(from, to)| [from, to]);
        canvas.drawn_of(ends).filter(is_badly_placed).map(|(id, _)| id).collect()
    }

    fn has_other_lane(&self, drawing: &Drawing, id: ShapeId) -> bool {
        let shape = &drawing[id];
        let is_node = shape.kind.is_flow_node() && shape.host.is_none() && !shape.copy && shape.lane.is_some();
        is_node
            && self
                .comparison
                .earlier_shape(drawing, id)
                .is_some_and(|old| self.comparison.differ(drawing, old.lane, shape.lane))
    }

    /// Whether the item came with geometry that the earlier drawing lacks, as after a merge.
    fn was_drawn_by_others(&self, drawing: &Drawing, item: Item) -> bool {
        let old = self.comparison.earlier(drawing, item).and_then(|old| self.comparison.before.extent(old));
        !drawing.copy(item) && !drawing.id(item).is_empty() && drawing.extent(item).is_some_and(|new| Some(new) != old)
    }

    /// Works on one plane with the open edges pending, and mends what that would leave broken.
    fn on_canvas(
        &mut self,
        drawing: &mut Drawing,
        plane: PlaneId,
        focus: Option<ShapeId>,
        work: impl FnOnce(&mut Self, &mut Canvas),
    ) {
        let options = CanvasOptions { plane, focus, known: Rc::clone(&self.known), keep_sizes: self.hints.keep_sizes };
        options.on_canvas(drawing, |canvas| {
            let turned = |canvas: &Canvas, wish: RouteOptions| RouteOptions {
                exit: wish.exit.map(|side| canvas.turned_side(side)),
                entry: wish.entry.map(|side| canvas.turned_side(side)),
                area: wish.area.map(|area| canvas.turned_rect(area)),
            };
            for (edge, wish) in std::mem::take(&mut self.edges) {
                canvas[edge].waypoints.clear();
                let wish = turned(canvas, wish);
                canvas.pending.insert(edge, wish);
            }
            canvas.suspect_labels.clone_from(&self.relabelled);
            work(self, canvas);
            canvas.settle();
            self.edges = canvas.pending.iter().map(|(&edge, &wish)| (edge, turned(canvas, wish))).collect();
        });
    }
}

/// Whether the text in a shape takes more lines than it did. A text that did not fit before the edit is left as it is.
fn has_longer_text(old: &Shape, new: &Shape) -> bool {
    let holds_text = (new.kind.is_activity() && !new.is_open()) || new.kind == ShapeKind::Annotation;
    let is_longer = |bounds: Rect| {
        let height = sizes::text_height(&new.name, bounds.width);
        height > sizes::text_height(&old.name, bounds.width) && height > sizes::text_height("A\nB", bounds.width)
    };
    holds_text && old.name != new.name && new.bounds.is_some_and(is_longer)
}
