//! What deploys and then has no effect.

use bpmn_model::{Attribute, Element, FlowNode, Kind, Namespace};
use bpmn_semantics::camunda7::{in_effect, is_deployed, is_external};

use super::implementation::is_idle_throw;
use super::{deployed, deployed_nodes, triggers};
use crate::context::Context;
use crate::rules::deployment::conditions::report_untested;
use crate::rules::deployment::ignored::{report_other_engines, report_skipped_processes};
use crate::rules::deployment::names::report_unread_namespaces;
use crate::rules::deployment::place;
use crate::rules::deployment::tasks::report_standard_loop;

rules! {
    /// Finds what the engine deploys and then passes over.
    ///
    /// These are complex gateways and ad-hoc sub-processes, standard loops, `waitForCompletion="false"`, message throw
    /// events without an implementation, conditions after a parallel or event-based gateway, and `zeebe:` and
    /// `flowable:` content.
    IGNORED = "c7/ignored", Warning, supersedes: ["lint/no-complex-gateway", "lint/event-based-gateway"],
    wrong: r#"<userTask id="Review"><standardLoopCharacteristics/></userTask>"#,
    right: r#"<userTask id="Review">
  <multiInstanceLoopCharacteristics isSequential="true"><loopCardinality>3</loopCardinality></multiInstanceLoopCharacteristics>
</userTask>"#;

    /// Finds names in a namespace that the file's fork of Camunda 7 does not read.
    ///
    /// Operaton reads `operaton:` and `camunda:` names. CIB seven and Fluxnova read `camunda:` and `activiti:` names. It
    /// is an error if a task is then left without an implementation, and otherwise a warning.
    ///
    /// The fix moves the names to Camunda's namespace, which all of them read.
    FORK_NAMESPACE = "c7/fork-namespace", Refused,
    wrong: r#"<serviceTask id="Charge" operaton:asyncBefore="true" activiti:class="shop.Charge"/>"#,
    right: r#"<serviceTask id="Charge" camunda:asyncBefore="true" camunda:class="shop.Charge"/>"#;

    /// Notes a pool that is not executable, though it seems meant to run.
    ///
    /// It has `camunda:` settings, or gets messages from a pool that is executable. The engine deploys the file without
    /// it.
    NOT_EXECUTABLE = "c7/not-executable", Info,
    wrong: r#"<process id="Order" isExecutable="true"/>
<process id="Ship"><serviceTask id="Pack" camunda:class="shop.Pack"/></process>"#,
    right: r#"<process id="Order" isExecutable="true"/>
<process id="Ship"><task id="Pack"/></process>"#;
}

fn check(cx: &mut Context<'_>) {
    let model = cx.model;
    let unsupported = model.all(Kind::ComplexGateway).chain(model.all(Kind::AdHocSubProcess));
    for node in unsupported.filter_map(|found| found.cast::<FlowNode<'_>>()) {
        if node.incoming().len() + node.outgoing().len() == 0 && node.parent().is_some_and(is_deployed) {
            cx.report(&IGNORED, node, format!("Camunda 7 does not support {}, and skips it", node.described()));
        }
    }
    deployed(model, Kind::StandardLoopCharacteristics).for_each(|found| report_standard_loop(cx, &IGNORED, found));
    for (_, throw) in triggers(model, Kind::CompensateEventDefinition) {
        if throw.flag("waitForCompletion") == Some(false) {
            cx.report(&IGNORED, throw, "Camunda 7 always waits for compensation to complete")
                .at(place(throw, "waitForCompletion"));
        }
    }
    for (event, throw) in triggers(model, Kind::MessageEventDefinition) {
        if event.is(Kind::ThrowEvent) && is_idle_throw(throw) {
            cx.report(&IGNORED, throw, format!("{} has no implementation, so it sends nothing", event.title()));
        }
    }
    for gateway in deployed_nodes(model, Kind::ParallelGateway).chain(deployed_nodes(model, Kind::EventBasedGateway)) {
        report_untested(cx, &IGNORED, gateway);
    }
    report_other_engines(cx, &IGNORED);
    report_skipped_processes(cx, &NOT_EXECUTABLE);
    if cx.engine().is_variant {
        report_unread_namespaces(
            cx,
            &FORK_NAMESPACE,
            &[Namespace::Activiti, Namespace::Operaton],
            Namespace::Camunda,
            is_needed,
        );
    }
}

/// Whether the engine refuses `holder` without this attribute.
fn is_needed(holder: Element<'_>, attribute: Attribute<'_>) -> bool {
    let is_implementation = in_effect(holder).is_some_and(|found| found.range() == attribute.range());
    is_deployed(holder)
        && match attribute.local_name() {
            "topic" => is_external(holder) && holder.is(Kind::Task),
            "collection" => holder.child(Kind::LoopCardinality).or(holder.child(Kind::LoopDataInputRef)).is_none(),
            "resource" => holder.is(Kind::ScriptTask) && holder.child(Kind::Script).is_none(),
            _ => {
                is_implementation
                    && matches!(holder.kind(), Kind::ServiceTask | Kind::SendTask | Kind::BusinessRuleTask)
            }
        }
}
