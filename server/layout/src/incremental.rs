//! Brings a drawing in step with an edit of its process, and leaves the rest as its author drew it.

mod hints;

pub use self::hints::Hints;
