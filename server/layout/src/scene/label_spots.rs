//! Chooses where an outside label goes: the first of its usual places that is free, else the least bad.

use super::{Scene, Thing};
use crate::{Drawing, Edge, EdgeKind, Item, Point, Rect, Segment, ShapeId, ShapeKind, Side, Size, labels, sizes};

/// Between a label and its owner.
const GAP: f64 = 6.0;
/// How many places along one segment are tried.
const PLACES_PER_SEGMENT: usize = 12;

impl Scene {
    /// The best bounds for an item's outside label, on `side` of its owner if that is given. None
    /// if the item has no such label or is not drawn.
    pub(crate) fn label_spot(&self, drawing: &Drawing, item: Item, side: Option<Side>) -> Option<Rect> {
        if !labels::has_outside(drawing, item) {
            return None;
        }
        let (stated, room) = labels::room(drawing.name(item));
        let places = match item {
            Item::Shape(id) => around_shape(drawing, id, room.size(), side)?,
            Item::Edge(id) => along_edge(&drawing[id], room.size(), side),
        };
        let frame = drawing.frame_of(item).and_then(|frame| drawing[frame].bounds);
        let mut best: Option<(f64, Rect)> = None;
        for (rank, place) in places.into_iter().enumerate() {
            let bounds = stated.moved(place.origin() - room.origin()).rounded();
            let trouble = self.trouble(drawing, item, room.moved(bounds.origin()), frame);
            let cost = trouble + rank as f64 * 0.01;
            if best.is_none_or(|best| cost < best.0) {
                best = Some((cost, bounds));
            }
            if trouble == 0.0 {
                break;
            }
        }
        best.map(|best| best.1)
    }

    /// How bad it is for an item's label to lie where it does; 0 if it is clear or has no stated bounds.
    pub(crate) fn label_trouble(&self, drawing: &Drawing, item: Item) -> f64 {
        let Some(bounds) = drawing.label(item).filter(|_| labels::has_outside(drawing, item)) else { return 0.0 };
        let frame = drawing.frame_of(item).and_then(|frame| drawing[frame].bounds);
        self.trouble(drawing, item, bounds.union(labels::estimated_box(drawing.name(item), bounds)), frame)
    }

    fn trouble(&self, drawing: &Drawing, item: Item, place: Rect, frame: Option<Rect>) -> f64 {
        let covered = |area: Rect, other: Rect, price: f64| match area.intersection(other) {
            Some(common) if area.overlaps(other) => price + common.width.min(common.height) * 0.5,
            _ => 0.0,
        };
        let mut total = if frame.is_some_and(|frame| !frame.encloses(place)) { 12.0 } else { 0.0 };
        self.search(place.grown(4.0), |thing| {
            total += match thing {
                Thing::Shape(id, bounds) if drawing[id].is_leaf() => covered(place.grown(1.0), bounds, 10.0),
                Thing::Shape(id, bounds) if Item::Shape(id) != item => frame_trouble(drawing, item, id, bounds, place),
                Thing::Text(owner, bounds) if owner != item => covered(place.grown_by(4.0, 0.0), bounds, 10.0),
                Thing::Line(_, line) if line.clipped(place.grown(2.0)).is_some() => 8.0,
                Thing::Line(_, line) if line.bounds().overlaps(place) => 0.5,
                Thing::Shape(..) | Thing::Text(..) | Thing::Line(..) => 0.0,
            };
        });
        total
    }
}

/// A label should not lie across a border, in a header, or in a sub-process that its owner is not in.
fn frame_trouble(drawing: &Drawing, item: Item, frame: ShapeId, bounds: Rect, place: Rect) -> f64 {
    if !bounds.overlaps(place) {
        return 0.0;
    }
    let shape = &drawing[frame];
    let body = match shape.kind {
        ShapeKind::Pool | ShapeKind::Lane if shape.horizontal => {
            Rect { x: bounds.x + sizes::HEADER, width: bounds.width - sizes::HEADER, ..bounds }
        }
        _ => bounds,
    };
    let foreign =
        shape.is_open() && !drawing.extent(item).is_some_and(|owner| bounds.contains_strictly(owner.centre()));
    match (foreign, body.encloses(place)) {
        (true, _) => 9.0,
        (false, false) => 2.0,
        (false, true) => 0.0,
    }
}

/// The box of this size on a side of `owner`, centred on it.
fn beside(owner: Rect, side: Side, size: Size, gap: f64) -> Rect {
    let reach = if side.faces_sideways() { size.width } else { size.height };
    Rect::centred(owner.port(side).towards(side, gap + reach / 2.0), size)
}

fn around_shape(drawing: &Drawing, id: ShapeId, size: Size, wanted: Option<Side>) -> Option<Vec<Rect>> {
    let (shape, owner) = (&drawing[id], drawing[id].bounds?);
    if shape.kind == ShapeKind::Group && wanted.is_none() {
        let top = Rect::new(owner.centre().x - size.width / 2.0, owner.y + GAP, size.width, size.height);
        let row =
            [top, Rect { x: owner.x + 2.0 * GAP, ..top }, Rect { x: owner.right() - 2.0 * GAP - size.width, ..top }];
        let rows = [top.y, owner.y - GAP - size.height, owner.bottom() + GAP];
        return Some(rows.into_iter().flat_map(|y| row.map(|place| Rect { y, ..place })).collect());
    }
    let host = shape.host.and_then(|host| drawing[host].bounds);
    let first = match (wanted, host) {
        (Some(side), _) => side,
        (None, Some(host)) => host.nearest_side(owner.centre()),
        (None, None) if shape.kind == ShapeKind::Gateway => Side::Top,
        (None, None) => Side::Bottom,
    };
    let centred = |side: Side, gap: f64| beside(owner, side, size, gap);
    // Beside the line that leaves by the middle of that side.
    let shifted = |side: Side, gap: f64, aside: f64| {
        let by = if side.faces_sideways() {
            Point::new(0.0, size.height / 2.0 + aside)
        } else {
            Point::new(size.width / 2.0 + aside, 0.0)
        };
        [centred(side, gap).moved(by), centred(side, gap).moved(Point::default() - by)]
    };
    let sides = if wanted.is_some() {
        vec![first]
    } else {
        vec![first, first.opposite(), first.transposed().opposite(), first.transposed()]
    };
    let mut places = Vec::with_capacity(64);
    if host.is_some() && wanted.is_none() {
        places.extend(shifted(first, 2.0, GAP).into_iter().chain([centred(first, GAP)]));
    }
    places.extend(sides.iter().take(2).map(|&side| centred(side, GAP)));
    for gap in [2.0, 14.0, 28.0, 44.0] {
        places.extend(sides.iter().take(2).flat_map(|&side| shifted(side, gap, GAP)));
        places.extend(sides.iter().map(|&side| centred(side, gap + GAP)));
        places.extend(sides.iter().skip(2).flat_map(|&side| shifted(side, gap, 4.0)));
        places.extend(sides.iter().take(2).flat_map(|&side| shifted(side, gap, 24.0)));
    }
    Some(places)
}

fn along_edge(edge: &Edge, size: Size, wanted: Option<Side>) -> Vec<Rect> {
    let mut lines: Vec<Segment> = edge.segments().collect();
    let is_message = edge.kind == EdgeKind::Message;
    // Horizontal segments come first. Branches share the vertical one that leaves a gateway, so a label there could
    // belong to any of them.
    let rank = |line: &Segment| {
        (
            line.heading().faces_sideways() != is_message && line.length() >= 30.0,
            line.length().min(size.width + 20.0) as u32,
        )
    };
    lines.sort_by_key(|line| std::cmp::Reverse(rank(line)));
    lines.truncate(6);
    let mut places = Vec::new();
    // A message flow may show an envelope on its line.
    for gap in if is_message { [13.0, 4.0, 28.0, 44.0] } else { [4.0, 18.0, 32.0, 44.0] } {
        for &line in &lines {
            let level = line.heading().faces_sideways();
            let usual = if level { [Side::Top, Side::Bottom] } else { [Side::Right, Side::Left] };
            let sides = usual.into_iter().filter(|&side| wanted.is_none_or(|wanted| wanted == side));
            let points = points_along(line, if level { size.width } else { size.height }, is_message);
            places.extend(
                points.flat_map(|point| sides.clone().map(move |side| beside(Rect::at(point), side, size, gap))),
            );
        }
    }
    if let (true, Some(side), Some(line)) = (places.is_empty(), wanted, lines.first()) {
        places.push(beside(Rect::at(line.middle()), side, size, GAP));
    }
    places
}

/// Centres for a label that takes `extent` of the line: from near its start, or from its middle outwards.
fn points_along(line: Segment, extent: f64, from_middle: bool) -> impl Iterator<Item = Point> {
    let length = line.length().max(1.0);
    let first = if from_middle || length < extent + 50.0 { length / 2.0 } else { extent / 2.0 + 12.0 };
    let step = (length / PLACES_PER_SEGMENT as f64).clamp(8.0, 40.0);
    let offsets = (0..2 * PLACES_PER_SEGMENT)
        .map(move |n| first + step * n.div_ceil(2) as f64 * if n % 2 == 0 { -1.0 } else { 1.0 });
    offsets.filter(move |offset| (0.0..=length).contains(offset)).map(move |offset| line.at(offset / length))
}
