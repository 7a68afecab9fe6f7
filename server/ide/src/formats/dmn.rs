//! DMN files.

use bpmn_migrate::DecisionShape;
use bpmn_semantics::Semantics;
use bpmn_syntax::LineIndex;

use super::Features;
use crate::workspace::Summary;

pub(super) struct Dmn;

impl Features for Dmn {
    fn summary(&self, semantics: &Semantics<'_>, lines: &LineIndex) -> Summary {
        let shapes = semantics.decisions().decisions.iter().map(|it| (it.id.as_str().into(), DecisionShape::of(it)));
        Summary::of_root_elements(semantics.model().document(), lines).with_shapes(shapes.collect())
    }
}
