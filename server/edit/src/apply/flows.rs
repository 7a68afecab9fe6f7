//! Sequence flows: which nodes they may join, and how they are made and changed.

use bpmn_model::{Element, FlowNode, Kind, Namespace, SequenceFlow};
use bpmn_semantics::legality::may_follow;

use super::batch::{Round, id_of, refusal, refuse_fields};
use super::{Result, associations, rename};
use crate::op::FlowFields;
use crate::xml::{Name, NewElement, Place};
use crate::{EditError, ErrorCode, WarningCode};

/// Adds a flow and returns its id. `replaces` is the flow whose place at the target it takes.
pub(super) fn create<'m>(
    round: &mut Round<'_, 'm>,
    (source, target): (FlowNode<'m>, FlowNode<'m>),
    fields: &FlowFields,
    replaces: Option<SequenceFlow<'m>>,
) -> Result<String> {
    if source.is_compensation_boundary() {
        refuse_fields(
            &[
                ("flowName", fields.flow_name.is_some()),
                ("condition", fields.condition.is_some()),
                ("default", fields.default),
            ],
            "a compensation handler",
        )?;
        return associations::compensation(round, source, target, fields.flow_id.as_deref());
    }
    check_ends(source, target)?;
    check_fields(fields)?;
    refuse_fields(
        &[("language", fields.language.is_some() && fields.condition.is_none())],
        "a flow without `condition`",
    )?;
    let id = round.new_id(fields.flow_id.as_deref(), |style| style.flow_stem(Kind::SequenceFlow, *source, *target))?;
    let condition = fields.condition.as_deref().filter(|text| !text.is_empty());
    let flow = NewElement::new(Kind::SequenceFlow)
        .attribute("id", &id)
        .optional_attribute("name", fields.flow_name.as_deref().filter(|name| !name.is_empty()))
        .attribute("sourceRef", id_of(source))
        .attribute("targetRef", id_of(target))
        .children(condition.map(|text| new_condition(text, fields.language.as_deref())));
    // Engines try a gateway's flows in the order of the text, so a new branch goes after the old ones.
    let neighbour =
        source.outgoing().next_back().or(replaces).or(source.incoming().next_back()).or(target.outgoing().next());
    round.xml.insert(
        source.parent().unwrap_or(*source),
        flow,
        neighbour.map_or(Place::Last, |flow| Place::After(*flow)),
    );
    if fields.default {
        make_default(round, source, &id)?;
    }
    warn_of_wiring(round, source, target, Some(&id), replaces);
    Ok(id)
}

/// Gives a flow that is there already the fields that are set.
pub(super) fn update<'m>(round: &mut Round<'_, 'm>, flow: SequenceFlow<'m>, fields: &FlowFields) -> Result {
    check_fields(fields)?;
    if let Some(name) = &fields.flow_name {
        round.put(*flow, "name", name);
    }
    if fields.condition.is_some() || fields.language.is_some() {
        set_condition(round, flow, fields.condition.as_deref(), fields.language.as_deref())?;
    }
    if let Some(id) = &fields.flow_id {
        rename::run(round, *flow, id)?;
    }
    if fields.default {
        set_default(round, flow, fields.flow_id.as_deref().unwrap_or(id_of(flow)))?;
    }
    Ok(())
}

pub(super) fn retarget<'m>(round: &mut Round<'_, 'm>, flow: SequenceFlow<'m>, target: FlowNode<'m>) {
    round.xml.set_attribute(*flow, "targetRef", id_of(target));
    if let Some(source) = flow.source() {
        warn_of_wiring(round, source, target, flow.id(), Some(flow));
    }
}

/// An empty text removes the condition, and an empty language the language.
pub(super) fn set_condition<'m>(
    round: &mut Round<'_, 'm>,
    flow: SequenceFlow<'m>,
    text: Option<&str>,
    language: Option<&str>,
) -> Result {
    match (flow.condition(), text) {
        (Some(condition), Some("")) => drop(round.xml.remove(condition)),
        (Some(condition), _) => {
            text.inspect(|text| round.xml.set_text(condition, text));
            language.inspect(|language| set_language(round, condition, language));
        }
        (None, Some("")) => {}
        (None, Some(text)) => round.xml.insert(*flow, new_condition(text, language), Place::Last),
        (None, None) => refuse_fields(&[("language", language != Some(""))], "a flow without `condition`")?,
    }
    if let Some(source) = flow.source().filter(|_| flow.is_default() && text.is_some_and(|text| !text.is_empty())) {
        round.xml.remove_attribute(*source, "default");
        round.warn(
            WarningCode::PropertyDropped,
            *flow,
            format!("{} has a condition now, so it is no longer the default", flow.title()),
        );
    }
    Ok(())
}

/// Only a formal expression may have a language.
pub(super) fn set_language<'m>(round: &mut Round<'_, 'm>, expression: Element<'m>, language: &str) {
    round.put(expression, "language", language);
    if !language.is_empty() {
        let prefix = expression.xml().prefix().map(|prefix| format!("{prefix}:")).unwrap_or_default();
        round.xml.set_attribute(expression, Name::new(Namespace::Xsi, "type"), format!("{prefix}tFormalExpression"));
    }
}

/// Makes `flow`, which is about to have `id`, the default of its source.
pub(super) fn set_default<'m>(round: &mut Round<'_, 'm>, flow: SequenceFlow<'m>, id: &str) -> Result {
    let no_source = || refusal(ErrorCode::InvalidSource, flow, "has no source", "Set its `source` first");
    make_default(round, flow.source().ok_or_else(no_source)?, id)?;
    if let Some(condition) = flow.condition() {
        round.xml.remove(condition);
        let message =
            format!("{} is the default now, so it lost its condition `{}`", flow.title(), condition.text().trimmed());
        round.warn(WarningCode::PropertyDropped, *flow, message);
    }
    Ok(())
}

fn make_default<'m>(round: &mut Round<'_, 'm>, source: FlowNode<'m>, id: &str) -> Result {
    if source.kind().attribute("default").is_none() {
        return Err(refusal(ErrorCode::WrongKind, source, "cannot have a default flow", "Leave `default` out"));
    }
    if let Some(old) = source.default_flow().filter(|old| old.id() != Some(id)) {
        round.note(format!("`{id}` is the default of {} in place of `{}`", source.described(), id_of(old)));
    }
    round.xml.set_attribute(*source, "default", id);
    Ok(())
}

fn new_condition(text: &str, language: Option<&str>) -> NewElement {
    let language = language.filter(|language| !language.is_empty());
    NewElement::new(Kind::ConditionExpression).formal().optional_attribute("language", language).text(text)
}

fn check_fields(fields: &FlowFields) -> Result {
    refuse_fields(
        &[("default", fields.default && fields.condition.as_deref().is_some_and(|text| !text.is_empty()))],
        "`condition`",
    )
}

pub(super) fn check_ends(source: FlowNode<'_>, target: FlowNode<'_>) -> Result {
    if let Some(why) = source.why_no_flow_leaves() {
        let hint = format!(
            "Start the flow at another node, or put a node before this one with \"before\":\"{}\"",
            id_of(source)
        );
        return Err(refusal(ErrorCode::InvalidSource, source, why, hint));
    }
    if let Some(why) = target.why_no_flow_enters() {
        let hint =
            format!("End the flow at another node, or put a node after this one with \"after\":\"{}\"", id_of(target));
        return Err(refusal(ErrorCode::InvalidTarget, target, why, hint));
    }
    if source.scope() == target.scope() {
        return Ok(());
    }
    let around = |inner: FlowNode<'_>, outer: FlowNode<'_>| {
        let scope = outer.scope().map(Element::key);
        inner
            .ancestors()
            .find(|sub| sub.is(Kind::SubProcess) && sub.scope().map(Element::key) == scope)
            .map(|sub| id_of(sub).to_owned())
    };
    let hint = match (around(source, target), around(target, source)) {
        (Some(sub), _) => format!("Start the flow at the sub-process `{sub}`"),
        (_, Some(sub)) => format!("End the flow at the sub-process `{sub}`"),
        _ => "Move one of them into the other's process or sub-process first".to_owned(),
    };
    let message = format!("{} and {} are not in the same process or sub-process", source.title(), target.described());
    Err(EditError::new(ErrorCode::CrossScope, message).about(target).with_hint(hint))
}

/// Warns of what a flow between the two may cause. [`still_holds`] has the last word, at the end of the batch.
pub(super) fn warn_of_wiring<'m>(
    round: &mut Round<'_, 'm>,
    source: FlowNode<'m>,
    target: FlowNode<'m>,
    id: Option<&str>,
    replaces: Option<SequenceFlow<'m>>,
) {
    if !source.is(Kind::Gateway) && replaces.and_then(SequenceFlow::source) != Some(source) {
        round.warn(
            WarningCode::ImplicitSplit,
            *source,
            format!("{} splits the flow without a gateway", source.title()),
        );
    }
    if !target.is(Kind::Gateway) && replaces.and_then(SequenceFlow::target) != Some(target) {
        round.warn(WarningCode::ImplicitJoin, *target, format!("{} joins flows without a gateway", target.title()));
    }
    if source.successors().any(|next| next == target) {
        round.warn_of(
            WarningCode::DuplicateFlow,
            id,
            format!("Several flows lead from {} to {}", source.described(), target.described()),
        );
    }
    if !may_follow(source, target, None) {
        let message =
            format!("{} follows an event-based gateway, but is no catch event or receive task", target.title());
        round.warn_of(WarningCode::EventGatewayTarget, id, message);
    }
}

pub(super) fn still_holds(code: WarningCode, element: Element<'_>) -> bool {
    let node = element.cast::<FlowNode<'_>>().filter(|node| !node.is(Kind::Gateway));
    let ends = element.cast::<SequenceFlow<'_>>().and_then(|flow| flow.source().zip(flow.target()));
    match code {
        WarningCode::ImplicitSplit => node.is_some_and(|node| node.outgoing().len() > 1),
        WarningCode::ImplicitJoin => node.is_some_and(|node| node.incoming().len() > 1),
        WarningCode::DuplicateFlow => {
            ends.is_some_and(|(source, target)| source.successors().filter(|&next| next == target).count() > 1)
        }
        WarningCode::EventGatewayTarget => ends.is_some_and(|(source, target)| !may_follow(source, target, None)),
        _ => true,
    }
}
