//! Reads that come too early, and writes that come at the same time.

use bpmn_model::{Element, Kind};
use bpmn_semantics::CAMUNDA_8;
use bpmn_semantics::variables::{Call, Origin, Variable, Write};

use super::whereabouts;
use crate::context::Context;
use crate::rules::deployment::place;
use crate::rules::fixes::set;

rules! {
    /// Finds a variable that is read before every place that sets it.
    ///
    /// It is an info, since the variable may be an input of the process which is only updated later.
    READ_BEFORE_SET = "data/read-before-set", Info,
    wrong: r#"<scriptTask id="Bill"><extensionElements><zeebe:script expression="=net + tax" resultVariable="due"/></extensionElements></scriptTask>
<scriptTask id="Tax"><extensionElements><zeebe:script expression="=net * 0.2" resultVariable="tax"/></extensionElements></scriptTask>
<sequenceFlow id="Then" sourceRef="Bill" targetRef="Tax"/>"#,
    right: r#"<scriptTask id="Bill"><extensionElements><zeebe:script expression="=net + tax" resultVariable="due"/></extensionElements></scriptTask>
<scriptTask id="Tax"><extensionElements><zeebe:script expression="=net * 0.2" resultVariable="tax"/></extensionElements></scriptTask>
<sequenceFlow id="Then" sourceRef="Tax" targetRef="Bill"/>"#;

    /// Finds parallel branches, or parallel instances of one activity, that set the same variable.
    ///
    /// The last to finish wins, and the other values are lost. Give each branch a variable of its own, or keep the
    /// variable local with an input mapping and collect it. Only a variable that the model reads is reported, and a
    /// Camunda 8 call activity whose parallel instances all hand back all their variables.
    OVERWRITE = "data/overwrite", Warning,
    wrong: r#"<parallelGateway id="Fork"/>
<scriptTask id="Home"><extensionElements><zeebe:script expression="=homeRate" resultVariable="rate"/></extensionElements></scriptTask>
<scriptTask id="Abroad"><extensionElements><zeebe:script expression="=foreignRate" resultVariable="rate"/></extensionElements></scriptTask>
<scriptTask id="Quote"><extensionElements><zeebe:script expression="=rate * 100" resultVariable="quote"/></extensionElements></scriptTask>
<sequenceFlow id="F1" sourceRef="Fork" targetRef="Home"/>
<sequenceFlow id="F2" sourceRef="Fork" targetRef="Abroad"/>"#,
    right: r#"<parallelGateway id="Fork"/>
<scriptTask id="Home"><extensionElements><zeebe:script expression="=homeRate" resultVariable="rateAtHome"/></extensionElements></scriptTask>
<scriptTask id="Abroad"><extensionElements><zeebe:script expression="=foreignRate" resultVariable="rateAbroad"/></extensionElements></scriptTask>
<sequenceFlow id="F1" sourceRef="Fork" targetRef="Home"/>
<sequenceFlow id="F2" sourceRef="Fork" targetRef="Abroad"/>"#;
}

fn check(cx: &mut Context<'_>) {
    let variables = cx.semantics.variables();
    let has_fork = cx.model.all(Kind::ParallelGateway).len() > 0;
    for variable in
        variables.all().iter().filter(|it| !it.writes.is_empty() && !it.reads.is_empty() && !it.is_built_in())
    {
        check_reads(cx, variable);
        let replacing: Vec<_> = variable.writes.iter().filter(|write| replaces_value(variable, write)).collect();
        if !check_instances(cx, variable, &replacing) && has_fork && replacing.len() > 1 {
            check_branches(cx, variable, &replacing);
        }
    }
    if cx.profile.is(&CAMUNDA_8) {
        variables.calls().iter().for_each(|call| check_call(cx, call));
    }
}

fn check_reads<'m>(cx: &mut Context<'m>, variable: &Variable<'m>) {
    // A scope's own variable is set when the scope is entered.
    if variable.writes.iter().any(|write| write.place.node == variable.scope.owner()) {
        return;
    }
    let order = cx.order();
    let is_early = |place| variable.writes.iter().all(|write| order.is_before(place, write.place));
    let Some(read) = variable.reads.iter().find(|read| read.needs_a_value() && is_early(read.place)) else { return };
    let message = format!(
        "`{}` is read {}, but {} sets it only later",
        variable.name,
        whereabouts(*read),
        variable.writes[0].place.node.described()
    );
    let report = cx.report(&READ_BEFORE_SET, read.place.holder, message).at(read.range);
    for write in variable.writes.iter().take(5) {
        report.related(write.range.unwrap_or(write.place.node.tag_range()), "It is set here");
    }
}

/// Whether the write is sure to happen, and takes no account of the old value.
fn replaces_value(variable: &Variable<'_>, write: &Write<'_>) -> bool {
    let is_update = || {
        variable.reads.iter().any(|read| read.place.node == write.place.node && read.place.phase <= write.place.phase)
    };
    matches!(write.origin, Origin::OutputMapping | Origin::Result | Origin::Connector | Origin::LoopOutput)
        && write.fields.is_empty()
        && !is_update()
}

fn check_branches<'m>(cx: &mut Context<'m>, variable: &Variable<'m>, writes: &[&Write<'m>]) {
    let places: Vec<_> = writes.iter().map(|write| write.place).collect();
    let Some((first, second, fork)) = cx.order().parallel_pair(&places) else { return };
    let (first, second) = (writes[first], writes[second]);
    let message = format!(
        "{} sets `{}` too, in a parallel branch, so the last one wins",
        first.place.node.title(),
        variable.name
    );
    cx.report(&OVERWRITE, second.place.holder, message)
        .at(second.range.unwrap_or(second.place.holder.tag_range()))
        .related(first.range.unwrap_or(first.place.holder.tag_range()), "It is also set here")
        .related(fork.tag_range(), "The branches start here");
}

/// Returns whether it has reported.
fn check_instances<'m>(cx: &mut Context<'m>, variable: &Variable<'m>, writes: &[&Write<'m>]) -> bool {
    let shared_by = |write: &Write<'m>| {
        let node = write.place.node;
        let own = Some(node).filter(|_| write.origin != Origin::LoopOutput);
        // Each instance of an ad-hoc sub-process picks its own activities, and they seldom pick the same.
        let is_shared = |scope: &Element<'m>| *scope != variable.scope && !scope.is(Kind::AdHocSubProcess);
        let mut around = own.into_iter().chain(node.ancestors()).take_while(is_shared);
        around.find(|&activity| runs_in_parallel(activity))
    };
    let Some((write, activity)) = writes.iter().find_map(|write| Some((write, shared_by(write)?))) else {
        return false;
    };
    let message =
        format!("The parallel instances of {} share `{}`, so the last one wins", activity.described(), variable.name);
    cx.report(&OVERWRITE, write.place.holder, message)
        .at(write.range.unwrap_or(write.place.holder.tag_range()))
        .related(activity.tag_range(), "This runs in parallel");
    true
}

fn check_call<'m>(cx: &mut Context<'m>, call: &Call<'m>) {
    let (holder, node) = (call.callee.holder, call.inside.node);
    if call.returns_all && runs_in_parallel(node) {
        let message =
            format!("The parallel instances of {} write all their variables over each other", node.described());
        cx.report(&OVERWRITE, holder, message)
            .at(place(holder, "propagateAllChildVariables"))
            .unsafe_fix("Hand back only what is mapped", [set(holder, "propagateAllChildVariables", "false")]);
    }
}

fn runs_in_parallel(activity: Element<'_>) -> bool {
    activity.child(Kind::MultiInstanceLoopCharacteristics).is_some_and(|it| it.flag("isSequential") != Some(true))
}
