//! Names an element that was just made. Nothing outside the file knows its id yet, so the id can follow the name.

use bpmn_edit::ids::IdStyle;
use bpmn_edit::op::{KindName, Set};
use bpmn_edit::{Op, Options};
use bpmn_model::{Element, FlowNode, Kind, Model};

use super::field::Field;

pub(super) fn name_new(model: &Model, name: &Field, options: &Options) -> Vec<Op> {
    let mut ops = vec![name.as_op()];
    let is_named = !name.text.trim().is_empty();
    let Some(element) = model.by_id(&name.id).filter(|it| is_named && it.ends().0.is_none()) else { return ops };
    let style = IdStyle::learn(model, options.naming.as_ref());
    let id = style
        .stem(KindName::of(element), Some(&name.text), None)
        .first_free(|id| id != name.id && model.by_id(id).is_some());
    let message = own_message(element, &name.text, &mut ops);
    let parts = element.children().chain(element.target("dataObjectRef")).chain(message);
    // The process of a pool may be older than the pool, and deployed.
    let around =
        element.target("processRef").filter(|process| !process.is_executable()).into_iter().chain(element.parent());
    for part in parts.chain(around.filter(|_| element.is(Kind::Participant))) {
        let renamed = part.id().and_then(|own| Some((own, [own.strip_suffix(body(&name.id))?, body(&id)].concat())));
        if let Some((own, new)) = renamed.filter(|(_, new)| model.by_id(new).is_none() && *new != id) {
            ops.push(set(own, "id", &new));
        }
    }
    ops.push(set(&name.id, "id", &id));
    ops
}

/// Gives a message or signal event one of its own name. The result is the one that an earlier name made for it.
fn own_message<'m>(event: Element<'m>, name: &str, ops: &mut Vec<Op>) -> Option<Element<'m>> {
    let definition = event.cast::<FlowNode<'m>>().filter(|node| node.is(Kind::Event))?.event_definitions().next()?;
    let key = match definition.kind() {
        Kind::MessageEventDefinition => "message",
        Kind::SignalEventDefinition => "signal",
        _ => return None,
    };
    let Some(old) = definition.target(&format!("{key}Ref")) else {
        ops.push(set(event.id()?, key, name));
        return None;
    };
    let own = Some(old).filter(|old| old.referrers().len() == 1 && old.name() == event.name())?;
    ops.push(set(own.id()?, "name", name));
    Some(own)
}

/// An id without the prefix that tells its kind.
fn body(id: &str) -> &str {
    id.split_once('_').map_or(id, |(_, body)| body)
}

fn set(id: &str, key: &str, value: &str) -> Op {
    Op::Set(Set { id: id.to_owned(), values: [(key, value)].into_iter().collect(), ..Set::default() })
}
