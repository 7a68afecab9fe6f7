//! What is left of Camunda 7, and what a migration has left to a person.

use bpmn_edit::FixOp;
use bpmn_migrate::{Migrator, Options, PLACEHOLDER_KEY, has_old_names, is_pending, marker, old_names, unit_of};
use bpmn_model::wording::one_line;
use bpmn_model::{Element, Kind, Namespace, marks};
use bpmn_semantics::{CAMUNDA_7, Engine};
use itertools::Itertools;

use super::deployed;
use crate::Rule;
use crate::context::Context;

rules! {
    /// Shows a task that a migration from Camunda 7 has left to a person.
    ///
    /// The task is a `zeebe:property` whose name starts with `migration-task:`. Its value says what to do, and holds
    /// the original text. Remove the property when the task is done, with the fix or in the Modeler's extension
    /// properties.
    MIGRATION_TASK = "c8/migration-task", Warning,
    wrong: r#"<serviceTask id="Charge"><extensionElements>
  <zeebe:taskDefinition type="chargeCard"/>
  <zeebe:properties><zeebe:property name="migration-task:code" value="Write a worker for `chargeCard`"/></zeebe:properties>
</extensionElements></serviceTask>"#,
    right: r#"<serviceTask id="Charge"><extensionElements><zeebe:taskDefinition type="chargeCard"/></extensionElements></serviceTask>"#;

    /// Finds the placeholder `=correlationKey`, which a migration or a fix has written for you to replace.
    ///
    /// The engine raises an incident at the waiting event unless there is such a variable. The rule is quiet if the
    /// model sets one, or reads it elsewhere too.
    PLACEHOLDER = "c8/placeholder-key", Warning,
    wrong: r#"<message id="Paid" name="paid">
  <extensionElements><zeebe:subscription correlationKey="=correlationKey"/></extensionElements>
</message>
<process id="Order" isExecutable="true"><receiveTask id="Wait" messageRef="Paid"/></process>"#,
    right: r#"<message id="Paid" name="paid">
  <extensionElements><zeebe:subscription correlationKey="=orderId"/></extensionElements>
</message>
<process id="Order" isExecutable="true"><receiveTask id="Wait" messageRef="Paid"/></process>"#;
}

pub(super) const CONVERT: &str = "Convert it from Camunda 7";

fn check(cx: &mut Context<'_>) {
    for (property, task) in marker::all(cx.model) {
        let original = task.original.map(|text| format!(". It was `{}`", one_line(&text, 80))).unwrap_or_default();
        cx.report(&MIGRATION_TASK, property, one_line(&task.message, 600) + &original)
            .fix_by_marking_done(marker::removal(property));
    }
    check_placeholders(cx);
}

fn check_placeholders(cx: &mut Context<'_>) {
    for subscription in deployed(cx.model, Kind::ZeebeSubscription) {
        let Some(key) = subscription.attribute("correlationKey") else { continue };
        let is_meant = || {
            let mut namesakes = cx.semantics.variables().all().iter().filter(|it| it.name == PLACEHOLDER_KEY);
            namesakes.any(|it| {
                !it.writes.is_empty() || it.reads.iter().any(|read| !read.place.holder.is(Kind::ZeebeSubscription))
            })
        };
        if marks::feel_in(key.as_str()) == Some(PLACEHOLDER_KEY) && !is_meant() {
            let message = format!(
                "`={PLACEHOLDER_KEY}` is a placeholder: name the value by which {} finds its instance",
                subscription.owner().described()
            );
            cx.report(&PLACEHOLDER, subscription, message).at(key.value().range());
        }
    }
}

/// Reports each element with settings for Camunda 7, and a file that still states that platform.
pub(super) fn report_old_content(cx: &mut Context<'_>, rule: &'static Rule) {
    const MOST_RELATED: usize = 20;
    let model = cx.model;
    let stated = model
        .definitions()
        .and_then(|root| Some((root, root.vendor_attribute(Namespace::Modeler, "executionPlatform")?)));
    if let Some((root, platform)) = stated.filter(|(_, it)| it.as_str() == CAMUNDA_7.signature.platform) {
        let ops = migrator(cx).platform().ops;
        cx.report(rule, root, "The file states Camunda 7 as its platform, so other tools take it for that")
            .at(platform.range())
            .unsafe_fix("State Camunda 8", ops);
    }
    if !has_old_names(model) {
        return;
    }
    for unit in model.all(Kind::Process).merge(model.all(Kind::FlowElement)).filter(|unit| unit.is_executable()) {
        let mut names = old_names(unit).filter(|&name| !model.text()[name].contains(":modelerTemplate"));
        let Some(first) = names.next() else { continue };
        let ops = migrator(cx).element(unit).ops;
        let message = format!("Camunda 8 ignores `{}`, like all `camunda:` content", &model.text()[first]);
        let report = cx.report(rule, unit, message).at(first).unsafe_fix(CONVERT, ops);
        names.take(MOST_RELATED).for_each(|name| _ = report.related(name, "This is ignored too"));
    }
}

/// The ops that convert `element`, if it was written for Camunda 7 and they give it one of the `wanted` extensions.
/// With none wanted, they must rewrite its text.
pub(super) fn conversion<'m>(cx: &Context<'m>, element: Element<'m>, wanted: &[Kind]) -> Option<Vec<FixOp>> {
    let is_old = old_names(unit_of(element)).next().is_some() || Engine::of(cx.model) == Some(&CAMUNDA_7);
    let mends = |op: &FixOp| match op {
        FixOp::AddExtension { child, .. } => wanted.contains(&child.kind()),
        FixOp::Rename { element: changed, .. } | FixOp::SetText { element: changed, .. } => *changed == element.key(),
        _ => false,
    };
    let is_sound = cx.model.document().errors().is_empty();
    (is_old && is_sound && is_pending(element))
        .then(|| migrator(cx).element(element).ops)
        .filter(|ops| ops.iter().any(mends))
}

fn migrator<'c, 'm>(cx: &'c Context<'m>) -> &'c Migrator<'m> {
    cx.migrator.get_or_init(|| {
        let mut options = Options::for_version(cx.profile.version);
        cx.source.surroundings.inspect(|&surroundings| options.neighbours = surroundings);
        Migrator::new(cx.model, options)
    })
}
