//! The ops that change only the drawing.

use schemars::JsonSchema;
use serde::{Deserialize, Serialize};

#[derive(Debug, Clone, PartialEq, Serialize, Deserialize, JsonSchema)]
#[serde(tag = "op", rename_all = "camelCase")]
#[non_exhaustive]
pub enum FormatOp {
    /// Moves shapes as a block, led by the first, or switches a boundary event's border.
    Place(Place),
    /// Puts shapes on one centre line.
    Align(Align),
    /// Colours elements.
    Color(Paint),
    /// Routes one flow anew.
    Route(Route),
    /// Moves a label that stands outside its element.
    Label(Label),
    /// Opens or closes room.
    Space(Space),
    /// Clears overlaps and narrow gaps.
    Tidy(Tidy),
    /// Closes empty strips.
    Compact(Compact),
    /// Moves shapes, or their labels, by pixels. A node stays in its lane, pool or sub-process.
    Shift(Shift),
    /// Moves the borders of a pool, lane, activity, annotation or group.
    Resize(Resize),
    /// Leads a flow or an association through given points.
    Bend(Bend),
}

impl FormatOp {
    /// Every id that it names.
    pub(crate) fn ids_mut(&mut self) -> Vec<&mut String> {
        match self {
            Self::Place(Place { selection, row_of, below, above, column_of, after, before, side: _ }) => selection
                .ids_mut()
                .chain([row_of, below, above, column_of, after, before].into_iter().flatten())
                .collect(),
            Self::Align(Align { selection, to, .. }) => selection.ids_mut().chain(to).collect(),
            Self::Color(Paint { selection, .. })
            | Self::Tidy(Tidy { selection })
            | Self::Shift(Shift { selection, .. }) => selection.ids_mut().collect(),
            Self::Route(Route { id, .. })
            | Self::Label(Label { id, .. })
            | Self::Resize(Resize { id, .. })
            | Self::Bend(Bend { id, .. }) => vec![id],
            Self::Space(Space { after, below, .. }) => after.iter_mut().chain(below).collect(),
            Self::Compact(Compact { ids }) => ids.iter_mut().collect(),
        }
    }
}

/// Elements by id, and those that the selectors add.
#[derive(Debug, Clone, Default, PartialEq, Serialize, Deserialize, JsonSchema)]
#[serde(rename_all = "camelCase")]
pub struct Selection {
    #[serde(default)]
    pub ids: Vec<String>,
    /// The shortest path from the first node to the second.
    pub path: Option<[String; 2]>,
    /// Flows that the path must take.
    #[serde(default)]
    pub via: Vec<String>,
    /// Every element of this kind.
    pub kind: Option<String>,
    /// What only this flow reaches.
    pub branch: Option<String>,
}

impl Selection {
    fn ids_mut(&mut self) -> impl Iterator<Item = &mut String> {
        self.ids.iter_mut().chain(self.path.iter_mut().flatten()).chain(&mut self.via).chain(&mut self.branch)
    }
}

#[derive(Debug, Clone, Default, PartialEq, Serialize, Deserialize, JsonSchema)]
#[serde(rename_all = "camelCase")]
pub struct Place {
    #[serde(flatten)]
    pub selection: Selection,
    pub row_of: Option<String>,
    pub below: Option<String>,
    pub above: Option<String>,
    pub column_of: Option<String>,
    pub after: Option<String>,
    pub before: Option<String>,
    /// The border for a boundary event: `top` or `bottom`.
    pub side: Option<Side>,
}

#[derive(Debug, Clone, PartialEq, Serialize, Deserialize, JsonSchema)]
pub struct Align {
    #[serde(flatten)]
    pub selection: Selection,
    pub axis: Axis,
    /// The shape that stays. The first, unless given.
    pub to: Option<String>,
}

#[derive(Debug, Clone, PartialEq, Serialize, Deserialize, JsonSchema)]
pub struct Paint {
    #[serde(flatten)]
    pub selection: Selection,
    /// `default` clears the colour.
    pub color: Color,
}

#[derive(Debug, Clone, Default, PartialEq, Serialize, Deserialize, JsonSchema)]
#[serde(rename_all = "camelCase")]
pub struct Route {
    pub id: String,
    /// The side on which the flow leaves its source.
    pub exit: Option<Side>,
    /// The side on which it enters its target.
    pub entry: Option<Side>,
}

#[derive(Debug, Clone, PartialEq, Serialize, Deserialize, JsonSchema)]
pub struct Label {
    pub id: String,
    pub side: LabelSide,
}

#[derive(Debug, Clone, Default, PartialEq, Serialize, Deserialize, JsonSchema)]
#[serde(rename_all = "camelCase")]
pub struct Space {
    /// Right of this element.
    pub after: Option<String>,
    /// Under this element.
    pub below: Option<String>,
    /// Pixels, or a count of columns or rows: `column`, `2col`, `-1row`. A negative distance closes room.
    pub by: Option<Distance>,
}

/// With nothing selected, it is the whole drawing.
#[derive(Debug, Clone, Default, PartialEq, Serialize, Deserialize, JsonSchema)]
#[serde(rename_all = "camelCase")]
pub struct Tidy {
    #[serde(flatten)]
    pub selection: Selection,
}

#[derive(Debug, Clone, Default, PartialEq, Serialize, Deserialize, JsonSchema)]
#[serde(rename_all = "camelCase")]
pub struct Compact {
    /// Pools, lanes or sub-processes. All, unless given.
    #[serde(default)]
    pub ids: Vec<String>,
}

#[derive(Debug, Clone, Default, PartialEq, Serialize, Deserialize, JsonSchema)]
#[non_exhaustive]
pub struct Shift {
    #[serde(flatten)]
    pub selection: Selection,
    /// Pixels to the right.
    #[serde(default)]
    pub dx: f64,
    /// Pixels downwards.
    #[serde(default)]
    pub dy: f64,
    /// Moves only the labels that stand beside the elements.
    #[serde(default)]
    pub label: bool,
}

/// What is not given stays.
#[derive(Debug, Clone, Default, PartialEq, Serialize, Deserialize, JsonSchema)]
#[non_exhaustive]
pub struct Resize {
    pub id: String,
    /// The left border.
    pub x: Option<f64>,
    /// The top border.
    pub y: Option<f64>,
    pub width: Option<f64>,
    pub height: Option<f64>,
}

#[derive(Debug, Clone, Default, PartialEq, Serialize, Deserialize, JsonSchema)]
#[non_exhaustive]
pub struct Bend {
    pub id: String,
    /// Each point as `[x, y]`, from the source to the target. The line is docked at both.
    pub via: Vec<[f64; 2]>,
}

#[derive(Debug, Clone, PartialEq, Serialize, Deserialize, JsonSchema)]
#[serde(untagged)]
pub enum Distance {
    Pixels(f64),
    Steps(String),
}

#[derive(Debug, Clone, Copy, PartialEq, Eq, Serialize, Deserialize, JsonSchema)]
#[serde(rename_all = "camelCase")]
pub enum Axis {
    Row,
    Column,
}

#[derive(Debug, Clone, Copy, PartialEq, Eq, Serialize, Deserialize, JsonSchema)]
#[serde(rename_all = "camelCase")]
pub enum Color {
    Blue,
    Orange,
    Green,
    Red,
    Purple,
    Default,
}

#[derive(Debug, Clone, Copy, PartialEq, Eq, Serialize, Deserialize, JsonSchema)]
#[serde(rename_all = "camelCase")]
pub enum Side {
    Left,
    Right,
    Top,
    Bottom,
}

#[derive(Debug, Clone, Copy, PartialEq, Eq, Serialize, Deserialize, JsonSchema)]
#[serde(rename_all = "camelCase")]
pub enum LabelSide {
    Above,
    Below,
    Left,
    Right,
}
