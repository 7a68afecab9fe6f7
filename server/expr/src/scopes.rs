//! The names that are bound at one point of a walk over a tree, each with what the walk knows of it.

use rustc_hash::FxHashMap;

pub(crate) struct Scopes<'t, T> {
    bound: Vec<Bound<'t, T>>,
    /// For each name, the index of its innermost binding.
    innermost: FxHashMap<&'t str, usize>,
}

struct Bound<'t, T> {
    name: &'t str,
    value: T,
    shadowed: Option<usize>,
}

impl<'t, T> Scopes<'t, T> {
    pub(crate) fn new() -> Self {
        Self { bound: Vec::new(), innermost: FxHashMap::default() }
    }

    pub(crate) fn bind(&mut self, name: &'t str, value: T) {
        let shadowed = self.innermost.insert(name, self.bound.len());
        self.bound.push(Bound { name, value, shadowed });
    }

    pub(crate) fn get(&self, name: &str) -> Option<&T> {
        self.innermost.get(name).map(|&index| &self.bound[index].value)
    }

    /// The names that nothing hides, innermost first.
    pub(crate) fn iter(&self) -> impl Iterator<Item = (&'t str, &T)> + Clone {
        let visible =
            self.bound.iter().enumerate().filter(|(index, bound)| self.innermost.get(bound.name) == Some(index));
        visible.rev().map(|(_, bound)| (bound.name, &bound.value))
    }

    /// A mark to [`Self::leave`] at.
    pub(crate) fn enter(&self) -> usize {
        self.bound.len()
    }

    /// Forgets what was bound since the mark.
    pub(crate) fn leave(&mut self, mark: usize) {
        for Bound { name, shadowed, .. } in self.bound.drain(mark..).rev() {
            match shadowed {
                Some(index) => self.innermost.insert(name, index),
                None => self.innermost.remove(name),
            };
        }
    }
}
