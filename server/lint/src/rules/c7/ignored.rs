//! What deploys and then has no effect.

use bpmn_model::{FlowNode, Kind};
use bpmn_semantics::camunda7::is_deployed;

use super::implementation::is_idle_throw;
use super::{deployed, deployed_nodes, triggers};
use crate::context::Context;
use crate::rules::deployment::{place, report_other_engines, report_skipped_processes};

rules! {
    /// Finds what the engine deploys and then passes over.
    ///
    /// These are complex gateways and ad-hoc sub-processes, standard loops, `waitForCompletion="false"`, message throw
    /// events without an implementation, conditions after a parallel or event-based gateway, and `zeebe:` content.
    IGNORED = "c7/ignored", Warning, supersedes: ["lint/no-complex-gateway", "lint/event-based-gateway"],
    wrong: r#"<userTask id="Review"><standardLoopCharacteristics/></userTask>"#,
    right: r#"<userTask id="Review">
  <multiInstanceLoopCharacteristics isSequential="true"><loopCardinality>3</loopCardinality></multiInstanceLoopCharacteristics>
</userTask>"#;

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
    for repetition in deployed(model, Kind::StandardLoopCharacteristics) {
        cx.report(
            &IGNORED,
            repetition,
            "Camunda 7 ignores a standard loop and runs the activity once: loop with a gateway",
        );
    }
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
        for condition in gateway.outgoing().filter_map(|flow| flow.condition()) {
            cx.report(&IGNORED, condition, format!("A condition after {} is never tested", gateway.described()))
                .fix_by_removing_condition(condition);
        }
    }
    report_other_engines(cx, &IGNORED);
    report_skipped_processes(cx, &NOT_EXECUTABLE);
}
