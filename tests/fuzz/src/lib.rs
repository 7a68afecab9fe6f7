//! What the fuzz targets share.

pub mod editor;
pub mod expressions;
pub mod mutation;
pub mod project;
