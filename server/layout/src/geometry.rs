//! Points, boxes and segments, in diagram pixels with y growing downwards.

use std::ops::{Add, Sub};

use serde::Serialize;

/// A coordinate beyond this, in either direction, is broken.
pub const COORDINATE_LIMIT: f64 = 10_000_000.0;

#[derive(Debug, Clone, Copy, PartialEq, Default, Serialize)]
pub struct Point {
    pub x: f64,
    pub y: f64,
}

impl Point {
    pub const fn new(x: f64, y: f64) -> Self {
        Self { x, y }
    }

    pub fn distance(self, other: Self) -> f64 {
        let Self { x, y } = self - other;
        (x * x + y * y).sqrt()
    }

    /// The distance along the axes.
    pub fn manhattan(self, other: Self) -> f64 {
        (self.x - other.x).abs() + (self.y - other.y).abs()
    }

    pub fn rounded(self) -> Self {
        Self::new(self.x.round(), self.y.round())
    }

    pub fn transposed(self) -> Self {
        Self::new(self.y, self.x)
    }

    /// Whether both coordinates are finite and within [`COORDINATE_LIMIT`].
    pub fn is_sound(self) -> bool {
        self.x.abs() <= COORDINATE_LIMIT && self.y.abs() <= COORDINATE_LIMIT
    }

    /// The point `distance` further in the direction that `side` faces.
    pub fn towards(self, side: Side, distance: f64) -> Self {
        match side {
            Side::Left => Self::new(self.x - distance, self.y),
            Side::Right => Self::new(self.x + distance, self.y),
            Side::Top => Self::new(self.x, self.y - distance),
            Side::Bottom => Self::new(self.x, self.y + distance),
        }
    }
}

impl Add for Point {
    type Output = Self;

    fn add(self, other: Self) -> Self {
        Self::new(self.x + other.x, self.y + other.y)
    }
}

impl Sub for Point {
    type Output = Self;

    fn sub(self, other: Self) -> Self {
        Self::new(self.x - other.x, self.y - other.y)
    }
}

#[derive(Debug, Clone, Copy, PartialEq, Default)]
pub struct Size {
    pub width: f64,
    pub height: f64,
}

impl Size {
    pub const fn new(width: f64, height: f64) -> Self {
        Self { width, height }
    }
}

/// A side of a box, and the direction that it faces.
#[derive(Debug, Clone, Copy, PartialEq, Eq, Hash)]
pub enum Side {
    Right,
    Bottom,
    Left,
    Top,
}

impl Side {
    pub const ALL: [Self; 4] = [Self::Right, Self::Bottom, Self::Left, Self::Top];

    pub fn opposite(self) -> Self {
        match self {
            Self::Right => Self::Left,
            Self::Bottom => Self::Top,
            Self::Left => Self::Right,
            Self::Top => Self::Bottom,
        }
    }

    pub fn transposed(self) -> Self {
        match self {
            Self::Right => Self::Bottom,
            Self::Bottom => Self::Right,
            Self::Left => Self::Top,
            Self::Top => Self::Left,
        }
    }

    /// Whether a line that leaves by this side is horizontal.
    pub fn faces_sideways(self) -> bool {
        matches!(self, Self::Left | Self::Right)
    }
}

#[derive(Debug, Clone, Copy, PartialEq, Default, Serialize)]
pub struct Rect {
    pub x: f64,
    pub y: f64,
    pub width: f64,
    pub height: f64,
}

impl Rect {
    pub const fn new(x: f64, y: f64, width: f64, height: f64) -> Self {
        Self { x, y, width, height }
    }

    pub fn centred(centre: Point, size: Size) -> Self {
        Self::new(centre.x - size.width / 2.0, centre.y - size.height / 2.0, size.width, size.height)
    }

    /// The box with these opposite corners.
    pub fn spanning(a: Point, b: Point) -> Self {
        Self::new(a.x.min(b.x), a.y.min(b.y), (a.x - b.x).abs(), (a.y - b.y).abs())
    }

    /// The box without area at a point.
    pub fn at(point: Point) -> Self {
        Self::new(point.x, point.y, 0.0, 0.0)
    }

    /// The smallest box around all of `rects`.
    pub fn around(rects: impl IntoIterator<Item = Self>) -> Option<Self> {
        rects.into_iter().reduce(Self::union)
    }

    pub fn right(self) -> f64 {
        self.x + self.width
    }

    pub fn bottom(self) -> f64 {
        self.y + self.height
    }

    pub fn origin(self) -> Point {
        Point::new(self.x, self.y)
    }

    pub fn centre(self) -> Point {
        Point::new(self.x + self.width / 2.0, self.y + self.height / 2.0)
    }

    pub fn size(self) -> Size {
        Size::new(self.width, self.height)
    }

    /// The middle of a side.
    pub fn port(self, side: Side) -> Point {
        let reach = if side.faces_sideways() { self.width } else { self.height };
        self.centre().towards(side, reach / 2.0)
    }

    /// The side whose line is nearest to `point`.
    pub fn nearest_side(self, point: Point) -> Side {
        let distance = |side: &Side| {
            let offset = self.port(*side) - point;
            if side.faces_sideways() { offset.x.abs() } else { offset.y.abs() }
        };
        Side::ALL.into_iter().min_by(|a, b| distance(a).total_cmp(&distance(b))).unwrap_or(Side::Right)
    }

    /// Larger by `margin` on every side, or smaller if that is negative.
    pub fn grown(self, margin: f64) -> Self {
        self.grown_by(margin, margin)
    }

    pub fn grown_by(self, x: f64, y: f64) -> Self {
        Self::new(self.x - x, self.y - y, self.width + 2.0 * x, self.height + 2.0 * y)
    }

    pub fn moved(self, by: Point) -> Self {
        Self { x: self.x + by.x, y: self.y + by.y, ..self }
    }

    pub fn rounded(self) -> Self {
        Self::new(self.x.round(), self.y.round(), self.width.round(), self.height.round())
    }

    pub fn transposed(self) -> Self {
        Self::new(self.y, self.x, self.height, self.width)
    }

    pub fn union(self, other: Self) -> Self {
        let (x, y) = (self.x.min(other.x), self.y.min(other.y));
        Self::new(x, y, self.right().max(other.right()) - x, self.bottom().max(other.bottom()) - y)
    }

    /// What both boxes cover, if they at least touch.
    pub fn intersection(self, other: Self) -> Option<Self> {
        let (x, y) = (self.x.max(other.x), self.y.max(other.y));
        let common = Self::new(x, y, self.right().min(other.right()) - x, self.bottom().min(other.bottom()) - y);
        (common.width >= 0.0 && common.height >= 0.0).then_some(common)
    }

    /// Whether the interiors meet. A box without area overlaps one whose interior it enters.
    pub fn overlaps(self, other: Self) -> bool {
        self.x < other.right() && other.x < self.right() && self.y < other.bottom() && other.y < self.bottom()
    }

    /// Whether the point is inside or on the border.
    pub fn contains(self, point: Point) -> bool {
        self.x <= point.x && point.x <= self.right() && self.y <= point.y && point.y <= self.bottom()
    }

    pub fn contains_strictly(self, point: Point) -> bool {
        self.overlaps(Self::at(point))
    }

    /// Whether `inner` is wholly inside; the borders may coincide.
    pub fn encloses(self, inner: Self) -> bool {
        self.contains(inner.origin()) && self.contains(Point::new(inner.right(), inner.bottom()))
    }

    /// The point of the box that is nearest to `point`.
    pub fn clamp(self, point: Point) -> Point {
        Point::new(point.x.max(self.x).min(self.right()), point.y.max(self.y).min(self.bottom()))
    }

    /// Whether all numbers are finite and within [`COORDINATE_LIMIT`], and the size is not negative.
    pub fn is_sound(self) -> bool {
        let sizes = 0.0..=COORDINATE_LIMIT;
        self.origin().is_sound() && sizes.contains(&self.width) && sizes.contains(&self.height)
    }
}

#[derive(Debug, Clone, Copy, PartialEq)]
pub struct Segment {
    pub from: Point,
    pub to: Point,
}

impl Segment {
    pub const fn new(from: Point, to: Point) -> Self {
        Self { from, to }
    }

    pub fn length(self) -> f64 {
        self.from.distance(self.to)
    }

    pub fn bounds(self) -> Rect {
        Rect::spanning(self.from, self.to)
    }

    /// The point at `share` of the way, from 0 to 1.
    pub fn at(self, share: f64) -> Point {
        let step = self.to - self.from;
        self.from + Point::new(step.x * share, step.y * share)
    }

    pub fn middle(self) -> Point {
        self.at(0.5)
    }

    pub fn is_horizontal(self) -> bool {
        self.from.y == self.to.y
    }

    pub fn is_vertical(self) -> bool {
        self.from.x == self.to.x
    }

    /// The direction that the segment mostly runs in.
    pub fn heading(self) -> Side {
        let step = self.to - self.from;
        match (step.x.abs() >= step.y.abs(), step.x >= 0.0, step.y >= 0.0) {
            (true, true, _) => Side::Right,
            (true, false, _) => Side::Left,
            (false, _, true) => Side::Bottom,
            (false, _, false) => Side::Top,
        }
    }

    /// Where the segments cross properly: touching and running together do not count.
    pub fn crossing(self, other: Self) -> Option<Point> {
        let (from, to) = (other.turn(self.from), other.turn(self.to));
        (from * to < 0.0 && self.turn(other.from) * self.turn(other.to) < 0.0).then(|| self.at(from / (from - to)))
    }

    /// The stretch that both have in common on exactly the same horizontal or vertical line.
    pub fn shared_run(self, other: Self) -> Option<Self> {
        let parallel = (self.is_horizontal() && other.is_horizontal()) || (self.is_vertical() && other.is_vertical());
        let common = self.bounds().intersection(other.bounds()).filter(|_| parallel)?;
        let end = Point::new(common.right(), common.bottom());
        (end != common.origin()).then_some(Self::new(common.origin(), end))
    }

    /// The part that runs through the interior of `rect`.
    pub fn clipped(self, rect: Rect) -> Option<Self> {
        let step = self.to - self.from;
        let (mut enter, mut leave) = (0.0_f64, 1.0_f64);
        for (start, step, low, size) in
            [(self.from.x, step.x, rect.x, rect.width), (self.from.y, step.y, rect.y, rect.height)]
        {
            if size <= 0.0 || (step == 0.0 && (start <= low || start >= low + size)) {
                return None;
            }
            if step != 0.0 {
                let (a, b) = ((low - start) / step, (low + size - start) / step);
                (enter, leave) = (enter.max(a.min(b)), leave.min(a.max(b)));
            }
        }
        (enter < leave).then(|| Self::new(self.at(enter), self.at(leave)))
    }

    /// The point of the segment that is nearest to `point`.
    pub fn nearest(self, point: Point) -> Point {
        let (step, offset) = (self.to - self.from, point - self.from);
        let square = step.x * step.x + step.y * step.y;
        if square == 0.0 {
            self.from
        } else {
            self.at(((offset.x * step.x + offset.y * step.y) / square).clamp(0.0, 1.0))
        }
    }

    fn turn(self, point: Point) -> f64 {
        (self.to.x - self.from.x) * (point.y - self.from.y) - (self.to.y - self.from.y) * (point.x - self.from.x)
    }
}

/// The segments of a polyline.
pub fn segments(points: &[Point]) -> impl DoubleEndedIterator<Item = Segment> + ExactSizeIterator + Clone + '_ {
    points.array_windows().map(|&[from, to]| Segment::new(from, to))
}

/// The point halfway along a polyline.
pub fn halfway(points: &[Point]) -> Option<Point> {
    let mut left = segments(points).map(Segment::length).sum::<f64>() / 2.0;
    for segment in segments(points) {
        let length = segment.length();
        if length > 0.0 && left <= length {
            return Some(segment.at(left / length));
        }
        left -= length;
    }
    points.first().copied()
}

/// Drops repeated points, and those that lie on one line with their neighbours.
pub fn simplify(points: &mut Vec<Point>) {
    let mut kept = 0;
    for index in 0..points.len() {
        let point = points[index];
        if kept >= 2 && Segment::new(points[kept - 2], points[kept - 1]).turn(point) == 0.0 {
            kept -= 1;
        }
        if kept == 0 || points[kept - 1] != point {
            points[kept] = point;
            kept += 1;
        }
    }
    points.truncate(kept);
}

#[cfg(test)]
mod tests {
    use super::*;

    fn segment(x1: f64, y1: f64, x2: f64, y2: f64) -> Segment {
        Segment::new(Point::new(x1, y1), Point::new(x2, y2))
    }

    #[test]
    fn touching_is_not_crossing() {
        let line = segment(0.0, 0.0, 10.0, 0.0);
        assert_eq!(line.crossing(segment(4.0, -5.0, 4.0, 5.0)), Some(Point::new(4.0, 0.0)));
        assert_eq!(line.crossing(segment(4.0, 0.0, 4.0, 5.0)), None);
        assert_eq!(line.crossing(segment(4.0, 0.0, 20.0, 0.0)), None);
        assert_eq!(line.shared_run(segment(20.0, 0.0, 4.0, 0.0)), Some(segment(4.0, 0.0, 10.0, 0.0)));
    }

    #[test]
    fn a_segment_on_the_border_does_not_cut_a_box() {
        let rect = Rect::new(0.0, 0.0, 10.0, 10.0);
        assert_eq!(segment(-5.0, 0.0, 15.0, 0.0).clipped(rect), None);
        assert_eq!(segment(-5.0, 4.0, 4.0, -5.0).clipped(rect), None);
        assert_eq!(segment(-5.0, 5.0, 15.0, 5.0).clipped(rect), Some(segment(0.0, 5.0, 10.0, 5.0)));
    }

    #[test]
    fn simplifying_keeps_only_corners() {
        let mut points =
            [(0.0, 0.0), (0.0, 0.0), (5.0, 0.0), (9.0, 0.0), (9.0, 4.0)].map(|(x, y)| Point::new(x, y)).to_vec();
        simplify(&mut points);
        assert_eq!(points, [Point::new(0.0, 0.0), Point::new(9.0, 0.0), Point::new(9.0, 4.0)]);
    }
}
