//! Before and after, for every op.
