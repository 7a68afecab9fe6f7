//! The op `template`. [`Plan`] says what the element is to have, and this makes it so in rounds: what is to go, the
//! element's new kind, the message or error that it needs, the values, and their order.

mod prune;
mod refusals;
mod write;

use bpmn_model::wording::one_line;
use bpmn_model::{Element, FlowNode, Kind};
use bpmn_semantics::legality::takes_trigger;
use bpmn_template::{Plan, Template};

pub use self::refusals::find_template;
use super::batch::Batch;
use super::{Result, retype};
use crate::WarningCode;
use crate::op::{self, KindName, TriggerFields};

pub(super) fn run(batch: &mut Batch<'_>, op: &op::Template) -> Result {
    let before = batch.draft.clone();
    let (model, (library, _)) = (before.model(), before.templates());
    let template = find_template(&before, &op.template, op.version)?;
    let element = model.element(batch.round(|round| round.find(&op.id).map(Element::key))?);
    refusals::check_fit(template, element)?;
    let plan = Plan::new(template, element, library, &op.values.0);
    let plan = plan.map_err(|refusal| refusals::explain(refusal, template, element))?;

    batch.round(|round| {
        let element = round.find(&op.id)?;
        for (property, value) in plan.losses() {
            let value = one_line(&value.to_string(), 60);
            let message = format!(
                "{} loses `{value}` as its {}, as it would in the Modeler",
                element.title(),
                property.mention()
            );
            round.warn(WarningCode::PropertyDropped, element, message);
        }
        prune::run(round, element, &plan);
        Ok(())
    })?;
    if let Some(kind) = new_kind(template, element) {
        retype::change(batch, &op.id, kind, &TriggerFields::default())?;
    }
    // A new kind may bring a setting of its own.
    for step in [prune::run, write::add_hosts, write::set_values, write::sort] {
        batch.round(|round| round.find(&op.id).map(|element| step(round, element, &plan)))?;
    }
    batch.round(|round| write::set_id(round, round.find(&op.id)?, &plan))
}

/// Whether the op would apply `template` to `element` as it stands.
pub fn takes_template(element: Element<'_>, template: &Template) -> bool {
    refusals::check_fit(template, element).is_ok()
}

/// The kind that the template gives the element, unless it has it.
fn new_kind(template: &Template, element: Element<'_>) -> Option<KindName> {
    let (kind, old_trigger) = (template.kind?, element.cast().and_then(FlowNode::trigger));
    // An event that cannot be without a trigger keeps its own, if the template names none.
    let trigger = template.trigger.or(old_trigger.filter(|_| !takes_trigger(kind, None)));
    let is_event_sub_process = kind == Kind::SubProcess && element.is_event_sub_process();
    let new = KindName { kind, is_event_sub_process, trigger: kind.is(Kind::Event).then_some(trigger) };
    (!new.matches(element)).then_some(new)
}
