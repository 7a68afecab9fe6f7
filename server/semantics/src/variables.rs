//! The variables that a model sets.

use bpmn_model::{Element, Kind, Model, TextRange};

/// A place where the model sets a variable.
#[derive(Clone, Copy)]
#[non_exhaustive]
pub struct Variable<'m> {
    pub name: &'m str,
    pub range: TextRange,
    /// The node that sets it.
    pub setter: Element<'m>,
    /// Whether only the setter, and what is inside it, can read it.
    pub is_local: bool,
}

/// The variables that an expression in `reader` may find set, in document order.
pub fn variables_for(reader: Element<'_>) -> Vec<Variable<'_>> {
    let model: &Model = reader.model();
    // A message's correlation key is read in whichever process waits for it.
    let scope = reader.process().or(model.root());
    let all = scope.into_iter().flat_map(Element::descendants).flat_map(variables_set_by);
    all.filter(|variable| !variable.is_local || variable.setter == reader || variable.setter.contains(reader)).collect()
}

fn variables_set_by(element: Element<'_>) -> impl Iterator<Item = Variable<'_>> {
    use Kind::*;
    element.attributes().filter_map(move |attribute| {
        let is_local = match (element.kind(), attribute.local_name()) {
            (ZeebeInput, "target") | (CamundaInputParameter, "name") | (_, "inputElement" | "elementVariable") => true,
            (ZeebeOutput | CamundaOut, "target") | (CamundaOutputParameter, "name") => false,
            (CamundaFormField | CamundaFormProperty, "id") => false,
            (_, "resultVariable" | "resultVariableName" | "outputCollection" | "initiator") => false,
            (_, "errorCodeVariable" | "errorMessageVariable" | "escalationCodeVariable") => false,
            _ => return None,
        };
        // A target such as `order.total` sets a part of `order`.
        let name = attribute.value().trimmed().split('.').next().filter(|name| !name.is_empty())?;
        let setter = std::iter::once(element).chain(element.ancestors()).find(|around| around.is(FlowNode))?;
        Some(Variable { name, range: attribute.value().range_of(name), setter, is_local })
    })
}
