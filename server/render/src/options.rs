//! What to draw, and how.

use std::sync::Arc;

use bpmn_layout::Rect;
use bpmn_layout::metrics::ProblemKey;
use bpmn_model::ElementId;
use serde::Deserialize;

use crate::{ErrorCode, RenderError};

#[derive(Debug, Clone, Deserialize)]
#[serde(default, rename_all = "camelCase", deny_unknown_fields)]
pub struct Options {
    pub format: Format,
    pub scale: f64,
    /// The longest edge in pixels; a larger picture is scaled down. 0 sets no limit.
    pub max_size: u32,
    pub theme: Theme,
    /// The id of the process, collaboration or collapsed sub-process to draw, or of its diagram.
    pub plane: Option<String>,
    /// This and the next three are crops, of which one may be given.
    pub around: Option<Around>,
    pub path: Option<Path>,
    /// The id of a pool, lane, sub-process or process.
    pub scope: Option<String>,
    pub ids: Option<Vec<String>>,
    /// The ids of the elements that get an orange halo.
    pub highlight: Vec<String>,
    /// Whether to list and number the layout problems.
    pub problems: bool,
    /// Whether to split a picture that would be too small to read.
    pub tiles: bool,
    #[serde(skip)]
    pub changes: Option<Changes>,
    #[serde(skip)]
    pub run: Option<Run>,
    /// A TrueType or OpenType file, for the characters in a PNG that the bundled font lacks.
    #[serde(skip)]
    pub font: Option<Arc<Vec<u8>>>,
}

#[derive(Debug, Clone, Copy, Default, PartialEq, Eq, Deserialize)]
#[serde(rename_all = "lowercase")]
pub enum Format {
    #[default]
    Svg,
    Png,
}

#[derive(Debug, Clone, Copy, Default, PartialEq, Eq, Deserialize)]
#[serde(rename_all = "kebab-case")]
pub enum Theme {
    #[default]
    Light,
    Dark,
    /// White on black.
    HighContrast,
}

/// The nodes within `depth` steps of an element.
#[derive(Debug, Clone, Deserialize)]
#[serde(deny_unknown_fields)]
pub struct Around {
    pub id: String,
    #[serde(default = "Around::usual_depth")]
    pub depth: usize,
    /// Whether steps enter and leave sub-processes.
    #[serde(default)]
    pub inner: bool,
}

/// The shortest way between two nodes that takes the flows `via`.
#[derive(Debug, Clone, Deserialize)]
#[serde(deny_unknown_fields)]
pub struct Path {
    pub from: String,
    pub to: String,
    #[serde(default)]
    pub via: Vec<String>,
}

/// What an edit did, or how two versions differ, as ids. An id that is not drawn is passed over, and one in several
/// lists counts for the first.
#[derive(Debug, Clone, Default)]
pub struct Changes {
    pub created: Vec<String>,
    /// For a picture of the version before.
    pub removed: Vec<String>,
    pub changed: Vec<String>,
    /// Moved, resized or rerouted.
    pub moved: Vec<String>,
    /// The layout problems to number: those that the edit added.
    pub problems: Vec<ProblemKey>,
}

/// A run that ends badly, as elements of the model that is drawn.
#[derive(Debug, Clone)]
pub struct Run {
    /// The node at fault.
    pub fault: ElementId,
    /// The flows that tokens took.
    pub path: Vec<ElementId>,
    /// The flow or node of each token that is left.
    pub tokens: Vec<ElementId>,
    /// The flows on which a token or message never comes.
    pub awaited: Vec<ElementId>,
}

impl Default for Options {
    fn default() -> Self {
        Self {
            format: Format::default(),
            scale: 1.0,
            max_size: 2000,
            theme: Theme::default(),
            plane: None,
            around: None,
            path: None,
            scope: None,
            ids: None,
            highlight: Vec::new(),
            problems: false,
            tiles: false,
            changes: None,
            run: None,
            font: None,
        }
    }
}

impl Options {
    pub(crate) fn check(&self) -> Result<(), RenderError> {
        if !(0.001..=1000.0).contains(&self.scale) {
            return Err(ErrorCode::Usage.because("The scale must be a number from 0.001 to 1000"));
        }
        let crops = [self.around.is_some(), self.path.is_some(), self.scope.is_some(), self.ids.is_some()];
        if crops.into_iter().filter(|&is_given| is_given).count() > 1 {
            let hint = "Give one of `around`, `path`, `scope` and `ids`.";
            return Err(ErrorCode::Usage.because("A picture has at most one crop").with_hint(hint));
        }
        Ok(())
    }

    /// The scale that was asked for, or the largest at which `view` fits.
    pub(crate) fn scale_for(&self, view: Rect) -> f64 {
        self.scale.min(self.longest_edge() / view.width.max(view.height))
    }

    pub(crate) fn longest_edge(&self) -> f64 {
        if self.max_size == 0 { f64::INFINITY } else { f64::from(self.max_size) }
    }
}

impl Format {
    /// The format that a file name's extension stands for.
    pub fn of_extension(extension: &str) -> Option<Self> {
        [Self::Svg, Self::Png].into_iter().find(|format| format.extension().eq_ignore_ascii_case(extension))
    }

    pub fn extension(self) -> &'static str {
        match self {
            Self::Svg => "svg",
            Self::Png => "png",
        }
    }
}

impl Around {
    pub const fn usual_depth() -> usize {
        2
    }
}
