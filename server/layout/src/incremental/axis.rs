//! One of the two directions of a plane, so that what holds for columns is written once for rows too.

use crate::{Point, Rect};

#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub enum Axis {
    /// To the right: from column to column.
    X,
    /// Downwards: from row to row.
    Y,
}

impl Axis {
    pub(crate) const BOTH: [Self; 2] = [Self::X, Self::Y];

    pub(crate) fn across(self) -> Self {
        if self == Self::X { Self::Y } else { Self::X }
    }

    pub(crate) fn of(self, point: Point) -> f64 {
        if self == Self::X { point.x } else { point.y }
    }

    pub(crate) fn step(self, length: f64) -> Point {
        if self == Self::X { Point::new(length, 0.0) } else { Point::new(0.0, length) }
    }

    pub(crate) fn start(self, rect: Rect) -> f64 {
        self.of(rect.origin())
    }

    pub(crate) fn middle(self, rect: Rect) -> f64 {
        self.of(rect.centre())
    }

    pub(crate) fn end(self, rect: Rect) -> f64 {
        self.start(rect) + self.length(rect)
    }

    pub(crate) fn length(self, rect: Rect) -> f64 {
        if self == Self::X { rect.width } else { rect.height }
    }

    /// The box with `before` added at its start and `after` at its end.
    pub(crate) fn widened(self, rect: Rect, before: f64, after: f64) -> Rect {
        match self {
            Self::X => Rect { x: rect.x - before, width: rect.width + before + after, ..rect },
            Self::Y => Rect { y: rect.y - before, height: rect.height + before + after, ..rect },
        }
    }

    /// Whether two boxes cover some of the same stretch of this axis.
    pub(crate) fn meets(self, a: Rect, b: Rect) -> bool {
        self.start(a) < self.end(b) && self.start(b) < self.end(a)
    }

    pub(crate) fn spans(self, rect: Rect, at: f64) -> bool {
        self.start(rect) <= at && at <= self.end(rect)
    }
}

/// The least of some numbers.
pub(crate) fn least(numbers: impl IntoIterator<Item = f64>) -> Option<f64> {
    numbers.into_iter().reduce(f64::min)
}

/// The greatest of some numbers.
pub(crate) fn greatest(numbers: impl IntoIterator<Item = f64>) -> Option<f64> {
    numbers.into_iter().reduce(f64::max)
}

/// The item with the lowest key; of several, the first.
pub(crate) fn lowest_by<T>(items: impl IntoIterator<Item = T>, key: impl Fn(&T) -> f64) -> Option<T> {
    items.into_iter().min_by(|a, b| key(a).total_cmp(&key(b)))
}
