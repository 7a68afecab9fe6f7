//! Geometry of BPMN drawings: metrics, routing and layout.
//!
//! Everything here takes a [`Drawing`] and measures or changes it. Nothing knows XML.

mod bands;
mod drawing;
pub mod format;
pub mod geometry;
pub mod incremental;
mod index;
pub mod labels;
pub mod metrics;
mod released;
mod scene;
pub mod sizes;
#[cfg(test)]
mod testing;
pub mod text;
mod whole;

pub use bands::Bands;
pub use drawing::{Content, Drawing, Edge, EdgeId, EdgeKind, End, Item, Plane, PlaneId, Shape, ShapeId, ShapeKind};
pub use geometry::{Point, Rect, Segment, Side, Size};
pub use index::SpatialIndex;
#[allow(deprecated)]
pub use released::Wish;
pub use scene::{RouteOptions, Scene};
pub use whole::{redraw, redraw_in_order};
