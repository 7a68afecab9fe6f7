//! Numbers the columns or rows of a drawing, the way a reader would count them.

/// Centres this near to the first of a band belong to it.
const TOLERANCE: f64 = 25.0;

/// The columns that some x coordinates form, or the rows of some y coordinates.
#[derive(Debug, Clone)]
pub struct Bands {
    starts: Vec<f64>,
}

impl Bands {
    pub fn new(centres: impl IntoIterator<Item = f64>) -> Self {
        let mut starts = Vec::from_iter(centres);
        starts.sort_by(f64::total_cmp);
        starts.dedup_by(|next, start| *next - *start <= TOLERANCE);
        Self { starts }
    }

    pub fn count(&self) -> usize {
        self.starts.len()
    }

    /// The number of the band that holds `centre`, from 1.
    pub fn number(&self, centre: f64) -> usize {
        self.starts.partition_point(|&start| start <= centre).max(1)
    }
}
