//! The pipeline around the ops.
