//! Ids in the styles that files have.
