//! What runs a service, send, script or business rule task.

use bpmn_model::{Element, Kind, Namespace};
use bpmn_semantics::flowable::{code_of, detail, is_deployed, setting};

use super::{extensions, is_activiti, misspelt, own_name};
use crate::context::Context;
use crate::rules::deployment::tasks::report_needless_result;
use crate::rules::deployment::{filled, job_name, place};
use crate::rules::fixes::set;

rules! {
    /// Finds a service or send task that does not say what runs it.
    ///
    /// A service task needs a `class`, an `expression`, a `delegateExpression` or a `type`. On Activiti 7, an
    /// `implementation` that names a connector will do too. A send task needs the `type` `mail` or `camel`. Either may
    /// instead call a web service.
    ///
    /// The fix hands the work to an external worker. It is unsafe, since a worker must then fetch its topic.
    IMPLEMENTATION = "flowable/implementation", Refused, supersedes: ["flowable/misspelt"],
    wrong: r#"<serviceTask id="Charge" name="Charge card"/>"#,
    right: r#"<serviceTask id="Charge" name="Charge card" flowable:type="external-worker" flowable:topic="charge-card"/>"#;

    /// Finds a result variable on a task that a class or delegate runs.
    ///
    /// A delegate returns nothing; it sets variables itself.
    RESULT_VARIABLE = "flowable/result-variable", Refused,
    wrong: r#"<serviceTask id="Charge" flowable:delegateExpression="${charge}" flowable:resultVariableName="receipt"/>"#,
    right: r#"<serviceTask id="Charge" flowable:expression="${cards.charge(total)}" flowable:resultVariableName="receipt"/>"#;

    /// Finds a call of a web service operation that the engine cannot find, or an operation without its message.
    ///
    /// The engine knows only the operations that have an `implementationRef`.
    OPERATION = "flowable/operation", Refused, supersedes: ["schema/dangling-reference", "schema/reference-kind"],
    wrong: r###"<serviceTask id="Charge" implementation="##WebService" operationRef="Pay"/>"###,
    right: r#"<serviceTask id="Charge" flowable:class="shop.Charge"/>"#;

    /// Finds a script task without a script.
    SCRIPT = "flowable/script", Refused,
    wrong: r#"<scriptTask id="Total" scriptFormat="groovy"/>"#,
    right: r#"<scriptTask id="Total" scriptFormat="groovy"><script>net * 1.2</script></scriptTask>"#;

    /// Finds a `mapException` without an `errorCode`, or whose `includeChildExceptions` is no boolean.
    MAP_EXCEPTION = "flowable/map-exception", Refused,
    wrong: r#"<serviceTask id="Charge" flowable:class="shop.Charge">
  <extensionElements><flowable:mapException>shop.Declined</flowable:mapException></extensionElements>
</serviceTask>"#,
    right: r#"<serviceTask id="Charge" flowable:class="shop.Charge">
  <extensionElements><flowable:mapException errorCode="DECLINED">shop.Declined</flowable:mapException></extensionElements>
</serviceTask>"#;

    /// Finds a business rule task without a class.
    ///
    /// To the engine this is a task for Drools, and it refuses the file unless that is on its class path. A DMN decision
    /// is evaluated by a service task of the type `dmn`.
    DROOLS = "flowable/drools", Warning,
    wrong: r#"<businessRuleTask id="Rate"/>"#,
    right: r#"<serviceTask id="Rate" flowable:type="dmn">
  <extensionElements><flowable:field name="decisionTableReferenceKey" stringValue="risk"/></extensionElements>
</serviceTask>"#;
}

fn check(cx: &mut Context<'_>) {
    let model = cx.model;
    model.all(Kind::ServiceTask).chain(model.all(Kind::SendTask)).for_each(|task| check_task(cx, task));
    for task in model.all(Kind::ScriptTask) {
        if task.child(Kind::Script).is_none_or(|script| script.text().as_str().is_empty()) {
            cx.report(&SCRIPT, task, format!("{} needs a `script` with some text", task.title()));
        }
    }
    for task in model.all(Kind::BusinessRuleTask).filter(|&task| is_deployed(task)) {
        if ["class", "rules", "ruleVariablesInput"].iter().all(|name| setting(task, name).is_none()) {
            cx.report(
                &DROOLS,
                task,
                format!("{} needs Drools: for DMN, use a service task of the type `dmn`", task.title()),
            );
        }
    }
    for operation in model.all(Kind::Operation).filter(|&operation| is_callable(operation)) {
        if operation.child(Kind::InMessageRef).is_some()
            && !operation.targets(Kind::InMessageRef).any(|it| it.is(Kind::Message))
        {
            cx.report(
                &OPERATION,
                operation,
                format!("The `inMessageRef` of {} names no message", operation.described()),
            );
        }
    }
    let mappings = extensions(model, Kind::FlowableMapException).filter(|(host, _)| host.is(Kind::Activity));
    mappings.filter(|(host, _)| !host.is(Kind::SubProcess)).for_each(|(_, mapping)| check_mapping(cx, mapping));
}

fn check_task<'m>(cx: &mut Context<'m>, task: Element<'m>) {
    match code_of(task).filter(|_| task.is(Kind::ServiceTask)) {
        Some(code) => {
            let result = setting(task, "resultVariableName").or_else(|| setting(task, "resultVariable"));
            if let Some(result) = result.filter(|_| code.local_name() != "expression") {
                report_needless_result(cx, &RESULT_VARIABLE, task, (code, result));
            }
        }
        None if task.value("implementation") == Some("##WebService") => {
            if let Some(name) =
                filled(task, "operationRef").filter(|_| !task.target("operationRef").is_some_and(is_callable))
            {
                cx.report(&OPERATION, task, format!("No operation with an `implementationRef` has the id `{name}`"))
                    .at(place(task, "operationRef"));
            }
        }
        None if setting(task, "type").is_none() && !names_connector(cx, task) => report_missing(cx, task),
        None => {}
    }
}

fn is_callable(operation: Element<'_>) -> bool {
    operation.is(Kind::Operation) && filled(operation, "implementationRef").is_some()
}

/// A file with only Activiti's names may be for Activiti 7, unless the user says that it is for Flowable.
fn names_connector(cx: &Context<'_>, task: Element<'_>) -> bool {
    let may_be_activiti = is_activiti(cx) || (!cx.profile.engine_is_set && !cx.model.declares(Namespace::Flowable));
    may_be_activiti && task.is(Kind::ServiceTask) && filled(task, "implementation").is_some()
}

fn report_missing<'m>(cx: &mut Context<'m>, task: Element<'m>) {
    let message = format!("{} has no implementation", task.title());
    let slip = misspelt::attributes(task)
        .find(|(_, meant)| matches!(*meant, "class" | "expression" | "delegateExpression" | "type"));
    if let Some((typed, meant)) = slip {
        cx.report(&IMPLEMENTATION, task, format!("{message}: did you mean `{meant}`?"))
            .at(typed.name_range())
            .fix_by_renaming(typed, meant);
    } else if task.is(Kind::SendTask) {
        cx.report(&IMPLEMENTATION, task, format!("{message}: give it the `type` `mail`, or make it a service task"));
    } else if is_activiti(cx) {
        cx.report(&IMPLEMENTATION, task, message)
            .unsafe_fix("Hand it to a connector", [set(task, "implementation", job_name(task))]);
    } else {
        let topic = setting(task, "topic").map_or_else(|| job_name(task), |topic| topic.as_str().to_owned());
        let ops = [set(task, own_name(cx, "type"), "external-worker"), set(task, own_name(cx, "topic"), topic)];
        cx.report(&IMPLEMENTATION, task, message).unsafe_fix("Hand it to an external worker", ops);
    }
}

fn check_mapping<'m>(cx: &mut Context<'m>, mapping: Element<'m>) {
    if detail(mapping, "errorCode").is_none_or(|code| code.as_str().trim().is_empty()) {
        cx.report(&MAP_EXCEPTION, mapping, "This mapping needs an `errorCode`").at(place(mapping, "errorCode"));
    }
    let flag = detail(mapping, "includeChildExceptions");
    if let Some(flag) = flag.filter(|it| !["true", "false"].iter().any(|word| it.as_str().eq_ignore_ascii_case(word))) {
        cx.report(&MAP_EXCEPTION, mapping, "`includeChildExceptions` must be `true` or `false`").at(flag.range());
    }
}
