//! DMN files.

use bpmn_semantics::Semantics;
use bpmn_syntax::LineIndex;

use super::Features;
use crate::workspace::Summary;

pub(super) struct Dmn;

impl Features for Dmn {
    fn summary(&self, semantics: &Semantics<'_>, lines: &LineIndex) -> Summary {
        Summary::of_root_elements(semantics.model().document(), lines)
    }
}
