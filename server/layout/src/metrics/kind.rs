//! The kinds of layout problem and their weights.

use std::borrow::Cow;

use schemars::{JsonSchema, Schema, SchemaGenerator, json_schema};
use serde::{Serialize, Serializer};

macro_rules! kinds {
    ($($kind:ident $name:literal $weight:literal,)*) => {
        #[derive(Debug, Clone, Copy, PartialEq, Eq, Hash, PartialOrd, Ord)]
        pub enum ProblemKind {
            $($kind,)*
        }

        impl ProblemKind {
            pub const ALL: [Self; [$($name),*].len()] = [$(Self::$kind),*];

            /// The name in reports.
            pub fn name(self) -> &'static str {
                match self {
                    $(Self::$kind => $name,)*
                }
            }

            /// What one problem of the kind adds to the score.
            pub fn weight(self) -> u32 {
                match self {
                    $(Self::$kind => $weight,)*
                }
            }
        }
    };
}

kinds! {
    Overlaps "overlaps" 10,
    FrameIntrusion "frameIntrusion" 10,
    FrameOverlap "frameOverlap" 10,
    DegenerateEdge "degenerateEdge" 10,
    DetachedEdge "detachedEdge" 10,
    Missing "missing" 10,
    Through "through" 8,
    OutsidePool "outsidePool" 8,
    OutsideSub "outsideSub" 8,
    OutsideLane "outsideLane" 6,
    Crossings "crossings" 5,
    MsgThroughPool "msgThroughPool" 5,
    EdgeOutside "edgeOutside" 4,
    Diagonal "diagonal" 3,
    InOut "inOut" 3,
    BackwardFlow "backwardFlow" 3,
    LabelClash "labelClash" 2,
    LaneGap "laneGap" 2,
    SegmentOverlap "segmentOverlap" 2,
    LabelOutsideFrame "labelOutsideFrame" 2,
    LabelOnTitle "labelOnTitle" 2,
    LabelOnLine "labelOnLine" 1,
    ParallelRun "parallelRun" 1,
    EdgeLeavesLane "edgeLeavesLane" 1,
    MessageLabelFar "messageLabelFar" 1,
    Failed "failed" 50,
}

impl ProblemKind {
    /// Whether it makes a drawing wrong rather than untidy. No edit may add such a problem.
    pub fn is_hard(self) -> bool {
        (6..=10).contains(&self.weight())
    }

    /// Whether a repair moves or resizes shapes. That of any other kind changes only lines and labels, or makes room
    /// for what is missing.
    pub fn is_mended_by_moving_shapes(self) -> bool {
        let is_outside = matches!(self, Self::OutsidePool | Self::OutsideSub | Self::OutsideLane);
        let is_overlap = matches!(self, Self::Overlaps | Self::FrameIntrusion | Self::FrameOverlap);
        is_outside || is_overlap || matches!(self, Self::BackwardFlow | Self::LaneGap)
    }

    /// Whether the first two ids may be swapped.
    pub(super) fn is_symmetric(self) -> bool {
        matches!(self, Self::Overlaps | Self::FrameOverlap | Self::Crossings | Self::SegmentOverlap | Self::ParallelRun)
    }
}

impl JsonSchema for ProblemKind {
    fn schema_name() -> Cow<'static, str> {
        "LayoutProblemKind".into()
    }

    fn json_schema(_: &mut SchemaGenerator) -> Schema {
        json_schema!({ "type": "string", "enum": Self::ALL.as_slice().iter().map(|kind| kind.name()).collect::<Vec<_>>() })
    }
}

impl Serialize for ProblemKind {
    fn serialize<S: Serializer>(&self, serializer: S) -> Result<S::Ok, S::Error> {
        serializer.serialize_str(self.name())
    }
}
