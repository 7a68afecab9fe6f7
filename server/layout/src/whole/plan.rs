//! The free choices of a layout, as departures from the usual.

/// The penalty for two pools that stand against the file's order. One crossing less is not worth that.
const POOL_SWAP: f64 = 800.0;

/// Names a chain across plans: by the link that it starts with, or else by its first node.
#[derive(Debug, Clone, Copy, PartialEq, Eq, PartialOrd, Ord, Hash)]
pub(super) enum ChainKey {
    Link(usize),
    Node(usize),
}

#[derive(Debug, Clone, Copy, PartialEq, Eq, PartialOrd, Ord, Hash)]
pub(super) enum Choice {
    /// Branches in this scope go above rather than below.
    Mirror(usize),
    /// The chain takes the other side of its parent.
    Flip(ChainKey),
    /// This link continues the row of its source.
    Promote(usize),
    /// The chain lies next to its parent.
    Innermost(ChainKey),
    /// The chain lies beyond its siblings.
    Outermost(ChainKey),
    /// The ends of this message flow need not be in line.
    Unalign(usize),
    /// The target of this link stands a column further right.
    Postpone(usize),
}

#[derive(Debug, Clone, Default)]
pub(super) struct Plan {
    /// Sorted.
    choices: Vec<Choice>,
    /// The bands from top to bottom.
    pub(super) order: Vec<usize>,
}

impl Plan {
    pub(super) fn usual(bands: usize) -> Self {
        Self { choices: Vec::new(), order: (0..bands).collect() }
    }

    pub(super) fn has(&self, choice: Choice) -> bool {
        self.choices.binary_search(&choice).is_ok()
    }

    pub(super) fn toggle(&mut self, choice: Choice) {
        match self.choices.binary_search(&choice) {
            Ok(index) => {
                self.choices.remove(index);
            }
            Err(index) => self.choices.insert(index, choice),
        }
    }

    /// The price of the plan's unusual choices, which better routes have to make up for. For comparison, a crossing
    /// costs 450.
    pub(super) fn penalty(&self) -> f64 {
        let price = |choice: &Choice| match choice {
            Choice::Promote(_) => 400.0,
            Choice::Mirror(_) => 200.0,
            Choice::Flip(_) => 90.0,
            _ => 50.0,
        };
        self.choices.iter().map(price).sum::<f64>() + POOL_SWAP * swaps(&self.order) as f64
    }

    /// The place of each band from the top.
    pub(super) fn places(&self) -> Vec<usize> {
        let mut places = vec![0; self.order.len()];
        self.order.iter().enumerate().for_each(|(place, &band)| places[band] = place);
        places
    }
}

/// How many pairs in a permutation stand in the wrong order.
pub(super) fn swaps(order: &[usize]) -> usize {
    let moved = order.iter().enumerate().rposition(|(place, &band)| place != band).map_or(0, |last| last + 1);
    (0..moved).map(|later| order[..later].iter().filter(|&&earlier| earlier > order[later]).count()).sum()
}
