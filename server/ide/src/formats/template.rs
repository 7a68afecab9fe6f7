//! Files of element templates. They reach a model through its settings, and so tell the index nothing.

use bpmn_semantics::Semantics;
use bpmn_syntax::LineIndex;

use super::Features;
use crate::workspace::Summary;

pub(super) struct Templates;

impl Features for Templates {
    fn summary(&self, _: &Semantics<'_>, _: &LineIndex) -> Summary {
        Summary::default()
    }
}
