//! Geometry of BPMN drawings: metrics, routing and layout.

pub mod geometry;
pub mod text;

pub use geometry::{Point, Rect, Segment, Side, Size};
