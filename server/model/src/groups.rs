//! A list of values for each of a dense range of keys, in two flat arrays.

pub struct Groups<T> {
    starts: Vec<u32>,
    values: Vec<T>,
}

impl<T: Copy> Groups<T> {
    /// Groups `pairs` by their keys, which are below `keys`, and keeps their order.
    pub fn new(keys: usize, pairs: impl Iterator<Item = (usize, T)> + Clone) -> Self {
        let mut starts = vec![0_u32; keys + 2];
        pairs.clone().for_each(|(key, _)| starts[key + 2] += 1);
        for key in 2..starts.len() {
            starts[key] += starts[key - 1];
        }
        let filler = pairs.clone().next();
        let mut values = filler.map(|(_, value)| vec![value; starts[keys + 1] as usize]).unwrap_or_default();
        // Filling a group moves its start to the start of the next one, which is why they were counted one place on.
        pairs.for_each(|(key, value)| {
            values[starts[key + 1] as usize] = value;
            starts[key + 1] += 1;
        });
        Self { starts, values }
    }
}

impl<T> std::ops::Index<usize> for Groups<T> {
    type Output = [T];

    #[inline]
    fn index(&self, key: usize) -> &[T] {
        &self.values[self.starts[key] as usize..self.starts[key + 1] as usize]
    }
}
