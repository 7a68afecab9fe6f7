//! The op `connect`. The two ends decide what links them.

use bpmn_model::{Element, FlowNode, Kind, query};
use bpmn_semantics::Engine;
use bpmn_semantics::legality::may_follow;

use super::associations::{association, check_association, check_compensation};
use super::batch::{Batch, Round, id_of, refusal, refuse_fields};
use super::trigger::Root;
use super::{Result, flows};
use crate::op::{Connect, FlowFields};
use crate::xml::{NewElement, Place};
use crate::{ErrorCode, WarningCode};

/// The name that modelers give to the property which a drawn data input needs as its target.
pub(super) const PLACEHOLDER: &str = "__targetRef_placeholder";

pub(super) fn run(batch: &mut Batch<'_>, op: &Connect) -> Result {
    batch.round(|round| {
        let (source, target) = (round.find(&op.source)?, round.find(&op.target)?);
        let id = match existing_link(source, target).filter(|_| op.if_absent) {
            Some(link) => {
                round.note(format!("{} is there already", link.title()));
                id_of(link).to_owned()
            }
            None => link(round, source, target, op)?,
        };
        round.alias(&op.alias, Some(&id), "flow")
    })
}

/// The kind of link that `connect` makes from `source` to `target`. There is none if it would refuse, if the two are
/// linked already, or if the target cannot follow the source.
pub fn link_between(source: Element<'_>, target: Element<'_>, engine: Option<&Engine>) -> Option<Kind> {
    let kind = kind_between(source, target);
    let (kind, fits) = match (kind, source.cast::<FlowNode<'_>>().zip(target.cast())) {
        (Kind::Association, _) => (kind, check_association(source, target).is_ok()),
        (Kind::DataAssociation, _) => (kind, data_end(source, target).is_ok()),
        (Kind::MessageFlow, _) => (kind, check_message_ends(source, target).is_ok()),
        (_, Some((event, handler))) if event.is_compensation_boundary() => {
            (Kind::Association, check_compensation(event, handler).is_ok())
        }
        (_, Some((from, to))) => (kind, flows::check_ends(from, to).is_ok() && may_follow(from, to, engine)),
        (_, None) => (kind, false),
    };
    (fits && source != target && existing_link(source, target).is_none()).then_some(kind)
}

fn kind_between<'m>(source: Element<'m>, target: Element<'m>) -> Kind {
    let is_either = |test: fn(Element<'m>) -> bool| test(source) || test(target);
    match (source.pool(), target.pool()) {
        _ if is_either(|end| end.is(Kind::TextAnnotation)) => Kind::Association,
        _ if is_either(is_data) => Kind::DataAssociation,
        (Some(from), Some(to)) if from != to || is_either(|end| end.is(Kind::Participant)) => Kind::MessageFlow,
        _ => Kind::SequenceFlow,
    }
}

/// Adds the flow or association that fits the two, with the details of `op`, and returns its id.
pub(super) fn link<'m>(
    round: &mut Round<'_, 'm>,
    source: Element<'m>,
    target: Element<'m>,
    op: &Connect,
) -> Result<String> {
    let kind = kind_between(source, target);
    let misplaced = [
        ("name", op.name.is_some() && kind.attribute("name").is_none()),
        ("message", op.message.is_some() && kind != Kind::MessageFlow),
        ("condition", op.condition.is_some() && kind != Kind::SequenceFlow),
        ("language", op.language.is_some() && kind != Kind::SequenceFlow),
        ("default", op.default && kind != Kind::SequenceFlow),
    ];
    refuse_fields(&misplaced, format_args!("the {} that these ends need", kind.words()))?;
    let id = match kind {
        Kind::Association => {
            let note = if source.is(Kind::TextAnnotation) { source } else { target };
            association(round, (source, target), note, op.id.as_deref(), None)?
        }
        Kind::DataAssociation => data_association(round, source, target, op.id.as_deref())?,
        Kind::MessageFlow => message_flow(round, source, target, op)?,
        _ => {
            let Connect { name, id, condition, language, default, .. } = op.clone();
            let fields = FlowFields { flow_name: name, flow_id: id, condition, language, default };
            return flows::create(round, (round.node(id_of(source))?, round.node(id_of(target))?), &fields, None);
        }
    };
    if existing_link(source, target).is_some() {
        round.warn_of(
            WarningCode::DuplicateFlow,
            None,
            format!("{} is linked to {} twice", source.title(), target.described()),
        );
    }
    Ok(id)
}

fn data_association<'m>(
    round: &mut Round<'_, 'm>,
    source: Element<'m>,
    target: Element<'m>,
    id: Option<&str>,
) -> Result<String> {
    let (kind, node) = data_end(source, target)?;
    let id = round.new_id(id, |style| style.flow_stem(kind, source, target))?;
    let mut association = NewElement::new(kind).attribute("id", &id);
    let mut target_id = id_of(target).to_owned();
    if kind == Kind::DataInputAssociation {
        association = association.child(NewElement::new(Kind::SourceRef).text(id_of(source)));
        let placeholder = node.children_of(Kind::Property).find(|property| property.name() == Some(PLACEHOLDER));
        target_id = placeholder.and_then(Element::id).map(str::to_owned).unwrap_or_else(|| {
            let id = round.part_id(Kind::Property, id_of(node));
            round.xml.insert(
                node,
                NewElement::new(Kind::Property).attribute("id", &id).attribute("name", PLACEHOLDER),
                Place::Last,
            );
            id
        });
    }
    round.xml.insert(node, association.child(NewElement::new(Kind::TargetRef).text(target_id)), Place::Last);
    Ok(id)
}

/// The kind of data association between the two, and the node that holds it.
fn data_end<'m>(source: Element<'m>, target: Element<'m>) -> Result<(Kind, Element<'m>)> {
    let (kind, node, code, hint) = match is_data(source) {
        true => (
            Kind::DataInputAssociation,
            target,
            ErrorCode::InvalidTarget,
            "Data is read by activities and throwing events",
        ),
        false => (
            Kind::DataOutputAssociation,
            source,
            ErrorCode::InvalidSource,
            "Data is written by activities and catching events",
        ),
    };
    if node.kind().slot_for(kind).is_none() {
        return Err(refusal(code, node, &format!("takes no {}", kind.words()), hint));
    }
    Ok((kind, node))
}

fn message_flow<'m>(
    round: &mut Round<'_, 'm>,
    source: Element<'m>,
    target: Element<'m>,
    op: &Connect,
) -> Result<String> {
    check_message_ends(source, target)?;
    let id = round.new_id(op.id.as_deref(), |style| style.flow_stem(Kind::MessageFlow, source, target))?;
    let message = op.message.clone().filter(|name| !name.is_empty());
    let message = message.map(|name| Root { kind: Kind::Message, name: Some(name), code: None }.find_or_create(round));
    let flow = NewElement::new(Kind::MessageFlow)
        .attribute("id", &id)
        .optional_attribute("name", op.name.as_deref().filter(|name| !name.is_empty()))
        .attribute("sourceRef", id_of(source))
        .attribute("targetRef", id_of(target))
        .optional_attribute("messageRef", message);
    if let Some(collaboration) = common_collaboration(source, target) {
        round.xml.insert(collaboration, flow, Place::Last);
    }
    Ok(id)
}

pub(super) fn check_message_ends(source: Element<'_>, target: Element<'_>) -> Result {
    let ends = [
        (source, Kind::ThrowEvent, ErrorCode::InvalidSource, "send"),
        (target, Kind::CatchEvent, ErrorCode::InvalidTarget, "receive"),
    ];
    for (end, event, code, verb) in ends {
        let trigger = end.cast().and_then(FlowNode::trigger);
        let is_message_event = end.is(event) && trigger.is_none_or(|trigger| trigger == Kind::MessageEventDefinition);
        if !is_message_event && !end.is(Kind::Activity) && !end.is(Kind::Participant) {
            let pool = end.pool().map(|pool| format!(", or the pool `{}`", id_of(pool))).unwrap_or_default();
            return Err(refusal(
                code,
                end,
                &format!("cannot {verb} a message"),
                format!("Name an activity or a message event{pool}"),
            ));
        }
    }
    if source.pool().is_some() && target.pool().is_some() && common_collaboration(source, target).is_none() {
        let why = format!("is in another collaboration than {}", source.described());
        return Err(refusal(ErrorCode::CrossScope, target, &why, "Name something in a pool of the same diagram"));
    }
    match source.pool().map(|pool| pool.key()) == target.pool().map(|pool| pool.key()) {
        true => Err(refusal(
            ErrorCode::InvalidTarget,
            target,
            "is in the pool that the message comes from",
            "Name something in another pool",
        )),
        false => Ok(()),
    }
}

pub(super) fn common_collaboration<'m>(first: Element<'m>, second: Element<'m>) -> Option<Element<'m>> {
    collaborations(first).find(|&own| collaborations(second).any(|other| other == own))
}

/// The collaborations that hold an element, or a pool of its process.
fn collaborations(element: Element<'_>) -> impl Iterator<Item = Element<'_>> {
    let pools = element.process().into_iter().flat_map(|process| process.referrers_as("processRef"));
    pools.chain([element]).filter_map(Element::parent).filter(|parent| parent.is(Kind::Collaboration))
}

fn is_data(element: Element<'_>) -> bool {
    element.is(Kind::DataObjectReference) || element.is(Kind::DataStoreReference)
}

fn existing_link<'m>(source: Element<'m>, target: Element<'m>) -> Option<Element<'m>> {
    let mut links = source.referrers_as("sourceRef").chain(query::ties(source).map(|(tie, _)| tie));
    links.find(|link| link.ends() == (Some(source), Some(target)))
}
