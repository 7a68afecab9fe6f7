//! The op `drag`: moves shapes by pixels, and makes the process say where they land.

use std::collections::BTreeMap;
use std::sync::Arc;

use bpmn_layout::{Drawing, EdgeKind, Point, Shape, ShapeId, ShapeKind};
use bpmn_model::{Element, FlowNode, Kind, Model};
use itertools::Itertools;

use super::batch::{Batch, id_of};
use super::{Result, place, relocate, settle};
use crate::op::{Drag, Move, Placement, Selection, Shift};
use crate::redraw::Redraw;
use crate::{FormatOp, format};

/// A shape is dropped on a flow or an activity if its centre comes this near.
const REACH: f64 = 18.0;

/// What a drop means for one element, with the id of what it lands on.
#[derive(PartialEq, Eq, PartialOrd, Ord)]
enum Landing {
    InFlow(String),
    OnHost(String),
    InScope(String),
    InLane(String),
}

pub(super) fn run(batch: &mut Batch<'_>, redraw: &mut Redraw, op: &Drag) -> Result {
    let ids: Vec<_> = op.ids.iter().map(|id| batch.id(id)).try_collect()?;
    format::ensure_drawn(&mut batch.draft)?;
    let before = Arc::clone(batch.draft.model());
    let landings = landings(&before, &ids, Point::new(op.dx, op.dy));
    for (landing, ids) in &landings {
        relocate::run(batch, &landing.as_move(ids.clone()))?;
    }
    batch.round(|round| settle::run(round, &before))?;
    // A node that goes into a flow is placed like any other. The rest go where they were dragged.
    if !landings.keys().any(|landing| matches!(landing, Landing::InFlow(_))) {
        batch.memory.hints.moved.clear();
        let shift = Shift { selection: Selection { ids, ..Selection::default() }, dx: op.dx, dy: op.dy, label: false };
        redraw.format(&mut batch.draft, &FormatOp::Shift(shift))?;
    }
    match landings.keys().any(|landing| matches!(landing, Landing::InFlow(_) | Landing::InScope(_))) {
        true => redraw.follow_drawn(&mut batch.draft, &before, &batch.memory.hints),
        false => Ok(()),
    }
}

/// The elements for which the drop means something, by what it means.
fn landings(model: &Model, ids: &[String], by: Point) -> BTreeMap<Landing, Vec<String>> {
    let mut drawing = Drawing::of(model).clone();
    drawing.misflagged().into_iter().for_each(|id| drawing[id].expanded = true);
    let items = drawing.items_by_id();
    let dragged: Vec<_> = ids.iter().filter_map(|id| items.get(id.as_str())?.shape()).unique().collect();
    let drop = Dropping { model, drawing: &drawing, dragged: &dragged };
    let mut landings = BTreeMap::<_, Vec<_>>::new();
    for &shape in dragged.iter().filter(|&&shape| !drop.is_carried(shape)) {
        let landing = drawing[shape].bounds.and_then(|bounds| drop.landing(&drawing[shape], bounds.centre() + by));
        landing
            .into_iter()
            .for_each(|landing| landings.entry(landing).or_default().push(drawing[shape].id.to_string()));
    }
    landings
}

struct Dropping<'a> {
    model: &'a Model,
    drawing: &'a Drawing,
    dragged: &'a [ShapeId],
}

impl<'a> Dropping<'a> {
    fn landing(&self, shape: &Shape, centre: Point) -> Option<Landing> {
        let (element, owned) = (self.model.element(shape.element), |it: Element<'_>| it.id().map(str::to_owned));
        if let Some(old) = shape.host {
            let is_host = |it: &Shape| it.kind.is_activity() && it.parent == shape.parent;
            let host =
                self.innermost_at(shape, centre, REACH, is_host).filter(|it| it.key() != self.drawing[old].element);
            return host.and_then(owned).map(Landing::OnHost);
        }
        let is_in_scope = element.parent().is_some_and(|parent| !parent.is(Kind::Collaboration));
        if !is_in_scope || !(element.is(Kind::FlowElement) || shape.kind == ShapeKind::Annotation) {
            return None;
        }
        if let Some(flow) = self.flow_to_go_into(shape, centre) {
            return Some(Landing::InFlow(flow));
        }
        let is_container = |it: &Shape| it.is_frame() && it.kind != ShapeKind::CallActivity;
        let plane = self.drawing[shape.plane].element.map(|key| self.model.element(key));
        let frame = self.innermost_at(shape, centre, 0.0, is_container);
        // Several processes may share a plane without pools, so its empty space takes only what leaves a sub-process.
        let container = frame.or(plane.filter(|plane| plane.contains(element)))?;
        match place::scope_of(container) {
            Ok(scope) if Some(scope) != element.parent() => owned(container).map(Landing::InScope),
            Ok(_) if element.is(Kind::FlowNode) && container.is(Kind::Lane) => {
                owned(container).filter(|_| element.lane().map(Element::from) != Some(container)).map(Landing::InLane)
            }
            _ => None,
        }
    }

    /// The flow under a single node that has no flows yet, and can have both.
    fn flow_to_go_into(&self, shape: &Shape, centre: Point) -> Option<String> {
        let node: FlowNode<'_> = self.model.element(shape.element).cast().filter(|_| self.dragged.len() == 1)?;
        let is_loose = node.incoming().len() + node.outgoing().len() == 0 && !shape.is_open();
        let flows = self.drawing.edges.iter().filter(|it| it.kind == EdgeKind::Sequence && it.plane == shape.plane);
        let mut under = flows.filter(|it| it.segments().any(|line| line.nearest(centre).distance(centre) <= REACH));
        let flow = under.next().filter(|_| is_loose && node.can_be_entered() && node.can_be_left())?;
        Some(id_of(self.model.element(flow.element)).to_owned()).filter(|id| !id.is_empty())
    }

    /// The smallest wanted shape on the plane of `shape` that comes within `reach` of a point, and stays where it is.
    fn innermost_at(
        &self,
        shape: &Shape,
        point: Point,
        reach: f64,
        is_wanted: impl Fn(&Shape) -> bool,
    ) -> Option<Element<'a>> {
        let drawing = self.drawing;
        let drawn = drawing.shape_ids().filter_map(|id| Some((id, drawing.bounds_on(id, shape.plane)?)));
        let around = drawn.filter(|&(id, bounds)| is_wanted(&drawing[id]) && bounds.grown(reach).contains(point));
        let staying = around.filter(|&(id, _)| !self.dragged.contains(&id) && !self.is_carried(id));
        let (id, _) = staying.min_by(|(_, a), (_, b)| (a.width * a.height).total_cmp(&(b.width * b.height)))?;
        Some(self.model.element(drawing[id].element))
    }

    /// Whether a shape travels with one that is dragged.
    fn is_carried(&self, id: ShapeId) -> bool {
        let shape = &self.drawing[id];
        self.drawing.ancestors(id).chain(shape.host).chain(shape.pool).any(|outer| self.dragged.contains(&outer))
    }
}

impl Landing {
    fn as_move(&self, ids: Vec<String>) -> Move {
        let (mut place, mut lane) = (Placement::default(), None);
        match self {
            Self::InFlow(id) => place.flow = Some(id.clone()),
            Self::OnHost(id) => place.on = Some(id.clone()),
            Self::InScope(id) => place.within = Some(id.clone()),
            Self::InLane(id) => lane = Some(id.clone()),
        }
        Move { ids, place, lane, ..Move::default() }
    }
}
