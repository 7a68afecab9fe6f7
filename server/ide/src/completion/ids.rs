//! The ids that a reference may name: those of the right kind, in the right scope, the likeliest first.

use bpmn_model::schema::ValueType;
use bpmn_model::{Element, FlowNode, Kind, Reference, TextRange};

use super::{Completion, CompletionKind};
use crate::cursor::Cursor;
use crate::wording::{kind_words, one_line, route};

pub(super) fn complete(cursor: Cursor<'_>, value_type: ValueType, range: TextRange) -> Vec<Completion> {
    let (holder, current) = (cursor.element, cursor.reference().and_then(Reference::target));
    let role = cursor.attribute().map_or(holder.kind().tag(), |attribute| attribute.local_name());
    let kind = value_type.target().unwrap_or(Kind::BaseElement);
    // What it names now is offered whatever it is, so that accepting a completion need not change it.
    let mut candidates: Vec<_> = (holder.model().all(kind))
        .filter(|&candidate| Some(candidate) == current || (candidate != holder && fits(holder, role, candidate)))
        .collect();
    candidates.sort_by_cached_key(|&candidate| is_taken(holder, role, candidate));
    candidates.into_iter().filter_map(|candidate| item(candidate, range)).collect()
}

fn item(element: Element<'_>, range: TextRange) -> Option<Completion> {
    let id = element.id().filter(|&id| element.model().by_id(id) == Some(element))?;
    let name = element.label().map(|label| one_line(label, 60)).or_else(|| route(element));
    Some(Completion {
        detail: Some(name.as_ref().map_or(kind_words(element), |name| format!("{name} ({})", kind_words(element)))),
        filter: name.map(|name| format!("{id} {name}")),
        ..Completion::new(id, CompletionKind::Reference, range)
    })
}

fn fits(holder: Element<'_>, role: &str, candidate: Element<'_>) -> bool {
    use Kind::*;
    let is_any = |kinds: &[Kind]| kinds.iter().any(|&kind| candidate.is(kind));
    let is_beside = || candidate.scope() == holder.scope() && !candidate.is_event_sub_process();
    let is_listed =
        || candidate.referrers().any(|other| other.role() == role && Some(other.owner()) == holder.parent());
    match (holder.kind(), role) {
        (SequenceFlow, "sourceRef") => is_beside() && !candidate.is(EndEvent),
        (SequenceFlow, _) => is_beside() && !is_any(&[StartEvent, BoundaryEvent]),
        (BoundaryEvent, _) => is_beside(),
        (_, "default") => candidate.target("sourceRef") == Some(holder),
        (Incoming, _) => candidate.target("targetRef") == holder.parent() && !is_listed(),
        (Outgoing, _) => candidate.target("sourceRef") == holder.parent() && !is_listed(),
        (FlowNodeRef, _) => is_beside() && !is_listed(),
        (CompensateEventDefinition, _) | (_, "dataObjectRef") => candidate.process() == holder.process(),
        (MessageFlow, "sourceRef" | "targetRef") => {
            let (other_end, event) =
                if role == "sourceRef" { ("targetRef", ThrowEvent) } else { ("sourceRef", CatchEvent) };
            let other_pool = holder.target(other_end).and_then(Element::pool);
            is_any(&[Participant, Activity, event]) && (other_pool.is_none() || other_pool != candidate.pool())
        }
        (Association, _) => is_any(&[FlowElement, TextAnnotation, Group, Participant, Lane, MessageFlow]),
        (SourceRef | TargetRef | LoopDataInputRef | LoopDataOutputRef, _) => {
            is_any(&[DataObjectReference, DataStoreReference, DataObject, Property, DataInput, DataOutput])
                && candidate.process() == holder.process()
        }
        (Plane, _) => is_any(&[Process, Collaboration, SubProcess, SubChoreography]),
        (Shape, "bpmnElement") => is_any(&[
            FlowNode,
            Participant,
            Lane,
            DataObjectReference,
            DataStoreReference,
            DataInput,
            DataOutput,
            TextAnnotation,
            Group,
            ConversationNode,
        ]),
        (Edge, "bpmnElement") => is_any(&[SequenceFlow, MessageFlow, Association, DataAssociation, ConversationLink]),
        (Edge, _) => candidate.parent() == holder.parent(),
        _ => true,
    }
}

/// Whether it already has what this reference would give it, which makes it less likely.
fn is_taken(holder: Element<'_>, role: &str, candidate: Element<'_>) -> bool {
    let node = candidate.cast::<FlowNode<'_>>().filter(|node| !node.is(Kind::Gateway));
    match (holder.kind(), role) {
        (Kind::SequenceFlow, "sourceRef") => node.is_some_and(|node| node.outgoing().any(|flow| *flow != holder)),
        (Kind::SequenceFlow, _) => {
            holder.target("sourceRef") == Some(candidate)
                || node.is_some_and(|node| node.incoming().any(|flow| *flow != holder))
        }
        (_, "bpmnElement" | "flowNodeRef" | "processRef") => {
            candidate.referrers().any(|other| other.role() == role && other.holder() != holder)
        }
        _ => false,
    }
}
