//! Moves data and annotations from their reserved room to a better spot, if a flow turned out to run through that room
//! or between it and their owners.

use itertools::Itertools;

use crate::{Drawing, EdgeId, End, Item, Point, Rect, Scene, ShapeId, ShapeKind, labels, sizes};

/// The penalty for a spot that a line runs through.
const ON_A_LINE: f64 = 2500.0;
/// What another spot must save to be preferred to the reserved one.
const MOVE: f64 = 30.0;
/// An artifact that meets nothing stays if its associations are shorter than this on average.
const SHORT_ASSOCIATION: f64 = 110.0;
const CLEARANCE: f64 = 12.0;
/// Spots are sought around this many of an artifact's partners, and judged by this many of its associations.
const MOST_PARTNERS: usize = 3;
const MOST_ASSOCIATIONS: usize = 8;

/// Gives each artifact its final place, and returns the flows that still run through one.
pub(super) fn settle(
    drawing: &mut Drawing,
    scene: &mut Scene,
    artifacts: &[ShapeId],
    associations: &[EdgeId],
) -> Vec<EdgeId> {
    let ends =
        associations.iter().flat_map(|&edge| [drawing[edge].source, drawing[edge].target].map(|end| (end, edge)));
    let by_end = ends.into_group_map();
    let mut blocked = Vec::new();
    for &id in artifacts {
        let edges = by_end.get(&End::Shape(id)).map_or(&[][..], |edges| &edges[..edges.len().min(MOST_ASSOCIATIONS)]);
        let Some(reserved) = drawing[id].bounds.take() else { continue };
        drawing[id].label = None;
        scene.update(drawing, id.into());
        let spot = best_spot(drawing, scene, id, reserved, edges);
        drawing[id].bounds = Some(spot);
        blocked.extend(scene.edges_in(spot.grown(4.0)));
        scene.update(drawing, id.into());
        // Associations that are clear are drawn now, so that the next artifact keeps off them.
        for &edge in edges {
            if let Some((line, 0.0)) = scene.straight(drawing, edge) {
                scene.set_waypoints(drawing, edge, vec![line.from, line.to]);
            }
        }
        scene.place_label(drawing, id.into(), None);
    }
    blocked.into_iter().sorted_unstable().dedup().collect()
}

fn best_spot(drawing: &mut Drawing, scene: &Scene, id: ShapeId, reserved: Rect, edges: &[EdgeId]) -> Rect {
    let label = labels::has_outside(drawing, id.into()).then(|| labels::room(&drawing[id].name).1);
    let room = |spot: Rect| {
        label.map_or(spot, |label| {
            spot.union(Rect::new(spot.centre().x - label.width / 2.0, spot.bottom(), label.width, label.height + 6.0))
        })
    };
    let mut frames = scene.shapes_in(Rect::at(reserved.centre()));
    frames.retain(|&frame| drawing[frame].is_frame());
    let partners = edges
        .iter()
        .map(|&edge| if drawing[edge].source == End::Shape(id) { drawing[edge].target } else { drawing[edge].source });
    let partners: Vec<_> =
        partners.filter_map(|end| drawing.end_bounds(end, drawing[id].plane)).take(MOST_PARTNERS).collect();

    let on_lines = if scene.edges_in(room(reserved).grown(4.0)).is_empty() { 0.0 } else { ON_A_LINE };
    let (length, penalty) = association_cost(drawing, scene, id, reserved, edges);
    let mut best = (on_lines + penalty + length, reserved);
    if on_lines + penalty == 0.0 && length < SHORT_ASSOCIATION * edges.len() as f64 {
        return reserved;
    }
    for spot in partners
        .into_iter()
        .flat_map(|partner| spots_around(partner, reserved, room(reserved).bottom() - reserved.bottom()))
    {
        if !is_free(drawing, scene, id, &frames, room(spot).grown(CLEARANCE)) {
            continue;
        }
        let (length, penalty) = association_cost(drawing, scene, id, spot, edges);
        if length + penalty + MOVE < best.0 {
            best = (length + penalty + MOVE, spot);
        }
    }
    best.1
}

/// The length of the artifact's associations if they were straight, and the price of what they would meet.
fn association_cost(drawing: &mut Drawing, scene: &Scene, id: ShapeId, spot: Rect, edges: &[EdgeId]) -> (f64, f64) {
    drawing[id].bounds = Some(spot);
    let lines = edges.iter().filter_map(|&edge| scene.straight(drawing, edge));
    lines.fold((0.0, 0.0), |sum, (line, penalty)| (sum.0 + line.length(), sum.1 + penalty))
}

fn spots_around(partner: Rect, own: Rect, label_height: f64) -> impl Iterator<Item = Rect> {
    let aside = own.width / 2.0 + 30.0;
    let rows = [35.0, 70.0, 120.0]
        .into_iter()
        .flat_map(move |gap| [partner.bottom() + gap, partner.y - gap - own.height - label_height]);
    let columns = [0.0, aside, -aside, aside + 45.0, -aside - 45.0, aside + 100.0, -aside - 100.0]
        .map(|offset| partner.centre().x + offset - own.width / 2.0);
    let level = partner.centre().y - own.height / 2.0;
    let beside = [Point::new(partner.right() + 45.0, level), Point::new(partner.x - 45.0 - own.width, level)];
    let corners = rows.flat_map(move |y| columns.map(|x| Point::new(x, y))).chain(beside);
    corners.map(move |corner| Rect { x: corner.x.round(), y: corner.y.round(), ..own })
}

/// Whether `area` is empty, and in the same pool and sub-processes as the room that was reserved.
fn is_free(drawing: &Drawing, scene: &Scene, id: ShapeId, frames: &[ShapeId], area: Rect) -> bool {
    let holds = |frame: ShapeId| {
        let header = if drawing[frame].is_open() { 0.0 } else { sizes::HEADER };
        drawing[frame]
            .bounds
            .is_some_and(|bounds| Rect { x: bounds.x + header, width: bounds.width - header, ..bounds }.encloses(area))
    };
    // An artifact that is in no lane may stand in any.
    let is_any_lane = |shape: ShapeId| drawing[shape].kind == ShapeKind::Lane && drawing.lane_of(id).is_none();
    area.x > 0.0
        && area.y > 0.0
        && frames.iter().all(|&frame| is_any_lane(frame) || holds(frame))
        && scene
            .shapes_in(area)
            .into_iter()
            .all(|shape| (frames.contains(&shape) || is_any_lane(shape)) && holds(shape))
        && scene.edges_in(area).is_empty()
        && scene.labels_in(area).iter().all(|&owner| owner == Item::Shape(id))
}
