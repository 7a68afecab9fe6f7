//! Finds the boxes that meet a box.
//!
//! A tree that halves its boxes along their longer spread. The R-trees on offer slice both axes
//! alike, which suits maps; a process is a strip a thousand times as wide as it is high.

use crate::Rect;

const LEAF_SIZE: usize = 8;
/// How many late additions are searched one by one before they get a tree.
const LOOSE_LIMIT: usize = 48;

#[derive(Debug, Clone)]
pub struct SpatialIndex<T> {
    /// The boxes of each tree, and then the loose ones.
    entries: Vec<(Bounds, T)>,
    trees: Vec<Tree>,
}

#[derive(Debug, Clone)]
struct Tree {
    start: usize,
    end: usize,
    /// A binary heap from index 1: a node's children each hold half of its entries.
    nodes: Vec<Bounds>,
}

#[derive(Debug, Clone, Copy, Default)]
struct Bounds {
    left: f64,
    top: f64,
    right: f64,
    bottom: f64,
}

impl<T> SpatialIndex<T> {
    pub fn new(entries: impl IntoIterator<Item = (Rect, T)>) -> Self {
        let entries = entries.into_iter().map(|(rect, value)| (Bounds::of(rect), value)).collect();
        let mut index = Self { entries, trees: Vec::new() };
        index.plant(0);
        index
    }

    pub fn insert(&mut self, rect: Rect, value: T) {
        self.entries.push((Bounds::of(rect), value));
        let mut start = self.planted();
        if self.entries.len() - start < LOOSE_LIMIT {
            return;
        }
        // Merging trees of like size keeps their number logarithmic.
        while let Some(tree) = self.trees.pop_if(|tree| tree.end - tree.start <= self.entries.len() - tree.end) {
            start = tree.start;
        }
        self.plant(start);
    }

    /// Visits every value whose box overlaps or touches `rect`.
    pub fn search<'a>(&'a self, rect: Rect, mut visit: impl FnMut(&'a T)) {
        self.find(rect, |value| {
            visit(value);
            false
        });
    }

    /// The first such value that is wanted. It stops there, however many boxes lie on top of each other.
    pub fn find<'a>(&'a self, rect: Rect, mut is_wanted: impl FnMut(&'a T) -> bool) -> Option<&'a T> {
        let area = Bounds::of(rect);
        (self.trees.iter())
            .find_map(|tree| descend(&tree.nodes, 1, &self.entries[tree.start..tree.end], area, &mut is_wanted))
            .or_else(|| scan(&self.entries[self.planted()..], area, &mut is_wanted))
    }

    pub(crate) fn values(&self) -> impl Iterator<Item = &T> {
        self.entries.iter().map(|(_, value)| value)
    }

    fn planted(&self) -> usize {
        self.trees.last().map_or(0, |tree| tree.end)
    }

    fn plant(&mut self, start: usize) {
        let entries = &mut self.entries[start..];
        let mut nodes = vec![Bounds::default(); 2 * entries.len().div_ceil(LEAF_SIZE).next_power_of_two()];
        split(&mut nodes, 1, entries);
        self.trees.push(Tree { start, end: self.entries.len(), nodes });
    }
}

fn split<T>(nodes: &mut [Bounds], node: usize, entries: &mut [(Bounds, T)]) {
    if entries.len() <= LEAF_SIZE {
        nodes[node] = entries.iter().map(|entry| entry.0).reduce(Bounds::union).unwrap_or_default();
        return;
    }
    // A sample tells the longer spread well enough.
    let centres = entries.iter().step_by(entries.len().div_ceil(16)).map(|entry| entry.0.centre());
    let spread = centres.reduce(Bounds::union).unwrap_or_default();
    let half = entries.len() / 2;
    if spread.right - spread.left >= spread.bottom - spread.top {
        entries.select_nth_unstable_by_key(half, |(bounds, _)| (bounds.left + bounds.right) as i64);
    } else {
        entries.select_nth_unstable_by_key(half, |(bounds, _)| (bounds.top + bounds.bottom) as i64);
    }
    let (first, second) = entries.split_at_mut(half);
    split(nodes, 2 * node, first);
    split(nodes, 2 * node + 1, second);
    nodes[node] = nodes[2 * node].union(nodes[2 * node + 1]);
}

fn descend<'a, T>(
    nodes: &[Bounds],
    node: usize,
    entries: &'a [(Bounds, T)],
    area: Bounds,
    is_wanted: &mut impl FnMut(&'a T) -> bool,
) -> Option<&'a T> {
    if entries.len() <= LEAF_SIZE {
        return scan(entries, area, is_wanted);
    }
    let (first, second) = entries.split_at(entries.len() / 2);
    let mut look_in = |child: usize, half| {
        if nodes[child].meets(area) { descend(nodes, child, half, area, is_wanted) } else { None }
    };
    look_in(2 * node, first).or_else(|| look_in(2 * node + 1, second))
}

fn scan<'a, T>(entries: &'a [(Bounds, T)], area: Bounds, is_wanted: &mut impl FnMut(&'a T) -> bool) -> Option<&'a T> {
    entries.iter().find(|(bounds, value)| bounds.meets(area) && is_wanted(value)).map(|(_, value)| value)
}

impl Bounds {
    fn of(rect: Rect) -> Self {
        Self { left: rect.x, top: rect.y, right: rect.right(), bottom: rect.bottom() }
    }

    fn centre(self) -> Self {
        let (x, y) = ((self.left + self.right) / 2.0, (self.top + self.bottom) / 2.0);
        Self { left: x, top: y, right: x, bottom: y }
    }

    fn meets(self, other: Self) -> bool {
        (self.left <= other.right)
            & (other.left <= self.right)
            & (self.top <= other.bottom)
            & (other.top <= self.bottom)
    }

    fn union(self, other: Self) -> Self {
        Self {
            left: self.left.min(other.left),
            top: self.top.min(other.top),
            right: self.right.max(other.right),
            bottom: self.bottom.max(other.bottom),
        }
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn finds_what_a_full_scan_finds() {
        let rect =
            |n: u32| Rect::new(f64::from(n * 7919 % 1000), f64::from(n * 104_729 % 300), f64::from(n % 90), 20.0);
        let mut index = SpatialIndex::new((0..150).map(|n| (rect(n), n)));
        for count in 150..500 {
            let mut found = Vec::new();
            index.search(rect(count), |&n| found.push(n));
            found.sort_unstable();
            let expected: Vec<_> = (0..count).filter(|&n| rect(n).intersection(rect(count)).is_some()).collect();
            assert_eq!(found, expected);
            index.insert(rect(count), count);
        }
    }
}
