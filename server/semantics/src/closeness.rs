//! Which of several files a name means: the nearest in the folder tree.

use std::path::Path;

/// How many leading parts two paths share.
pub fn closeness(one: &Path, other: &Path) -> usize {
    one.components().zip(other.components()).take_while(|(one, other)| one == other).count()
}
