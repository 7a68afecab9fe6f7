//! What an edit meant, where comparing the drawings before and after cannot tell.

/// Elements are named by the ids that they have after the edit.
#[derive(Debug, Clone, Default, PartialEq)]
pub struct Hints {
    /// The old and the new id of each element that was renamed.
    pub renamed: Vec<(String, String)>,
    /// Nodes that were taken from their place in the flow, and so are placed anew.
    pub moved: Vec<String>,
    /// New data and annotations, each with the pool, lane or sub-process to draw it in.
    pub inside: Vec<(String, String)>,
    /// Sub-processes to expand (true) or collapse.
    pub expanded: Vec<(String, bool)>,
    /// Groups, each with the shapes to draw it around.
    pub members: Vec<(String, Vec<String>)>,
    /// Sibling lanes, or pools, in their new order.
    pub order: Vec<String>,
    /// Whether activities keep their size however long their name is.
    pub keep_sizes: bool,
}

impl Hints {
    /// Whether they ask for no change to the drawing.
    pub fn is_empty(&self) -> bool {
        *self == Self { keep_sizes: self.keep_sizes, ..Self::default() }
    }
}
