//! The small fixes that rules of several families offer.

use bpmn_edit::op::Set;
use bpmn_edit::xml::Name;
use bpmn_edit::{FixOp, Op};
use bpmn_model::{Element, SequenceFlow, TextRange};
use bpmn_semantics::Profile;

use crate::Fix;
use crate::context::Report;

impl Report<'_> {
    /// Makes a flow the default, if its source can have one and has none yet.
    pub(super) fn fix_by_making_default(&mut self, flow: SequenceFlow<'_>, is_safe: bool) -> &mut Self {
        let source = flow.source().filter(|node| node.kind().attribute("default").is_some());
        let (Some(source), Some(id)) = (source.filter(|node| node.value("default").is_none()), flow.id()) else {
            return self;
        };
        let is_arbitrary = source.outgoing().any(|other| other != flow && other.condition().is_none());
        let (title, ops) = (format!("Make {} the default flow", flow.mention()), vec![set(*source, "default", id)]);
        self.fixes.push(Fix { title, is_safe, is_arbitrary, ops, file: None });
        self
    }

    /// Starts a condition, which a person has to fill in.
    pub(super) fn fix_by_adding_condition(&mut self, flow: SequenceFlow<'_>, profile: Profile) -> &mut Self {
        let Some(id) = flow.id() else { return self };
        let values = [("condition", profile.placeholder_condition())].into_iter().collect();
        self.arbitrary_fix("Add a condition", Op::Set(Set { id: id.to_owned(), values, ..Set::default() }).into())
    }

    /// Takes out the marker of a migration's task. Only a person knows whether that is done.
    pub(super) fn fix_by_marking_done(&mut self, removal: FixOp) -> &mut Self {
        self.arbitrary_fix("Mark the task as done", removal)
    }

    /// Replaces a part of a value, such as a misspelt name.
    pub(super) fn fix_by_changing(&mut self, range: TextRange, text: impl Into<String>) -> &mut Self {
        let text = text.into();
        self.unsafe_fix(format!("Change to `{text}`"), [FixOp::ReplaceValue { range, text }])
    }

    pub(super) fn fix_by_removing_condition(&mut self, condition: Element<'_>) -> &mut Self {
        self.unsafe_fix("Remove the condition", [FixOp::Remove(condition.key())])
    }
}

pub(super) fn set(element: Element<'_>, name: impl Into<Name>, value: impl Into<String>) -> FixOp {
    FixOp::SetAttribute { element: element.key(), name: name.into(), value: value.into() }
}

pub(super) fn unset(element: Element<'_>, name: impl Into<Name>) -> FixOp {
    FixOp::RemoveAttribute { element: element.key(), name: name.into() }
}

/// Removes an element together with its shapes or edges.
pub(super) fn removal_with_depictions(element: Element<'_>) -> impl Iterator<Item = FixOp> {
    element.referrers_as("bpmnElement").chain([element]).map(|gone| FixOp::Remove(gone.key()))
}

/// Removes elements, unless that would leave a reference dangling.
pub(super) fn removal_if_unused<'m>(elements: impl IntoIterator<Item = Element<'m>>) -> Option<Vec<FixOp>> {
    let remove = |element: Element<'_>| (element.referrers().len() == 0).then(|| FixOp::Remove(element.key()));
    elements.into_iter().map(remove).collect::<Option<Vec<_>>>().filter(|ops| !ops.is_empty())
}
