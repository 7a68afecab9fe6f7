//! The result of rendering. It serialises without the bytes of its images.

use std::sync::Arc;

use bpmn_layout::Rect;
use bpmn_layout::metrics::Problem;
use schemars::JsonSchema;
use serde::Serialize;

/// A vision model spends one token on a patch of 28 × 28 pixels.
const PIXELS_PER_TOKEN: f64 = 784.0;

#[derive(Debug, Clone, PartialEq, Serialize, JsonSchema)]
#[non_exhaustive]
pub struct Picture {
    /// The whole picture; beside tiles, their overview.
    #[serde(flatten)]
    pub image: Image,
    /// The scale that `image` is drawn at.
    pub scale: f64,
    /// The id of the plane that is drawn.
    pub plane: String,
    /// The other planes of the file.
    pub planes: Vec<PlaneName>,
    pub notes: Vec<String>,
    pub problems: Vec<ListedProblem>,
    /// The ids of the flow nodes in a crop.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub nodes: Option<Vec<Arc<str>>>,
    #[serde(skip_serializing_if = "Vec::is_empty")]
    pub tiles: Vec<Tile>,
}

#[derive(Debug, Clone, PartialEq, Eq, Serialize, JsonSchema)]
#[non_exhaustive]
pub struct Image {
    /// The SVG, in UTF-8, or the PNG.
    #[serde(skip)]
    pub bytes: Vec<u8>,
    pub width: u32,
    pub height: u32,
    /// What it costs a vision model to look at it.
    pub tokens: u64,
}

#[derive(Debug, Clone, PartialEq, Eq, Serialize, JsonSchema)]
#[non_exhaustive]
pub struct PlaneName {
    /// What the `plane` option takes.
    pub id: String,
    #[serde(skip_serializing_if = "Option::is_none")]
    pub name: Option<String>,
}

#[derive(Debug, Clone, PartialEq, Serialize, JsonSchema)]
#[non_exhaustive]
pub struct ListedProblem {
    /// The number on its badge, from 1.
    pub n: usize,
    #[serde(flatten)]
    pub problem: Problem,
    /// Whether it has a badge.
    pub drawn: bool,
    /// The number of the tile with its badge.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub tile: Option<usize>,
    /// The box around the elements involved, which its badge stays in.
    #[serde(skip)]
    pub(crate) room: Rect,
}

#[derive(Debug, Clone, PartialEq, Eq, Serialize, JsonSchema)]
#[non_exhaustive]
pub struct Tile {
    /// Its number, from 1: left to right, band by band.
    pub n: usize,
    #[serde(flatten)]
    pub image: Image,
    /// The first and last column of nodes in it, from 1.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub columns: Option<(usize, usize)>,
    /// The number of its row of tiles, from 1.
    pub band: usize,
}

impl Image {
    pub(crate) fn new(bytes: Vec<u8>, width: u32, height: u32) -> Self {
        let tokens = (f64::from(width) * f64::from(height) / PIXELS_PER_TOKEN).round() as u64;
        Self { bytes, width, height, tokens }
    }
}
