//! The `flow/` rules, which report what [`bpmn_flow::soundness`] finds.

use bpmn_edit::op::Retype;
use bpmn_edit::{FixOp, Op};
use bpmn_flow::soundness::{self, Flaw};
use bpmn_model::wording::with_article;
use bpmn_model::{Element, FlowNode, Kind, query};

use crate::context::Context;
use crate::{Rule, Run};

rules! {
    /// Finds a parallel or inclusive join that can wait for ever.
    ///
    /// Some run brings a token to one of its flows and none to another, most often because a choice or an interrupting
    /// boundary event lies between the fork and the join. The instance never ends.
    ///
    /// Where another type for one gateway mends it, that is the fix. It is unsafe, since it changes how the process runs.
    DEADLOCK = "flow/deadlock", Warning,
    wrong: r#"<startEvent id="Ordered"/>
<exclusiveGateway id="Paid" name="Paid?"/>
<task id="Ship" name="Ship"/>
<task id="Remind" name="Remind"/>
<parallelGateway id="Join"/>
<endEvent id="Done"/>
<sequenceFlow id="F1" sourceRef="Ordered" targetRef="Paid"/>
<sequenceFlow id="F2" name="yes" sourceRef="Paid" targetRef="Ship"/>
<sequenceFlow id="F3" name="no" sourceRef="Paid" targetRef="Remind"/>
<sequenceFlow id="F4" sourceRef="Ship" targetRef="Join"/>
<sequenceFlow id="F5" sourceRef="Remind" targetRef="Join"/>
<sequenceFlow id="F6" sourceRef="Join" targetRef="Done"/>"#,
    right: r#"<startEvent id="Ordered"/>
<exclusiveGateway id="Paid" name="Paid?"/>
<task id="Ship" name="Ship"/>
<task id="Remind" name="Remind"/>
<exclusiveGateway id="Join"/>
<endEvent id="Done"/>
<sequenceFlow id="F1" sourceRef="Ordered" targetRef="Paid"/>
<sequenceFlow id="F2" name="yes" sourceRef="Paid" targetRef="Ship"/>
<sequenceFlow id="F3" name="no" sourceRef="Paid" targetRef="Remind"/>
<sequenceFlow id="F4" sourceRef="Ship" targetRef="Join"/>
<sequenceFlow id="F5" sourceRef="Remind" targetRef="Join"/>
<sequenceFlow id="F6" sourceRef="Join" targetRef="Done"/>"#;

    /// Finds parallel branches that meet without waiting for each other, so that what follows runs twice.
    ///
    /// An exclusive gateway lets each token through, and so does an activity or event with several incoming flows.
    ///
    /// Where another type for one gateway mends it, that is the fix. It is unsafe, since it changes how the process runs.
    LACK_OF_SYNCHRONIZATION = "flow/lack-of-synchronization", Warning, supersedes: ["lint/fake-join"],
    wrong: r#"<startEvent id="Ordered"/>
<parallelGateway id="Fork"/>
<task id="Pack" name="Pack"/>
<task id="Bill" name="Bill"/>
<exclusiveGateway id="Join"/>
<endEvent id="Done"/>
<sequenceFlow id="F1" sourceRef="Ordered" targetRef="Fork"/>
<sequenceFlow id="F2" sourceRef="Fork" targetRef="Pack"/>
<sequenceFlow id="F3" sourceRef="Fork" targetRef="Bill"/>
<sequenceFlow id="F4" sourceRef="Pack" targetRef="Join"/>
<sequenceFlow id="F5" sourceRef="Bill" targetRef="Join"/>
<sequenceFlow id="F6" sourceRef="Join" targetRef="Done"/>"#,
    right: r#"<startEvent id="Ordered"/>
<parallelGateway id="Fork"/>
<task id="Pack" name="Pack"/>
<task id="Bill" name="Bill"/>
<parallelGateway id="Join"/>
<endEvent id="Done"/>
<sequenceFlow id="F1" sourceRef="Ordered" targetRef="Fork"/>
<sequenceFlow id="F2" sourceRef="Fork" targetRef="Pack"/>
<sequenceFlow id="F3" sourceRef="Fork" targetRef="Bill"/>
<sequenceFlow id="F4" sourceRef="Pack" targetRef="Join"/>
<sequenceFlow id="F5" sourceRef="Bill" targetRef="Join"/>
<sequenceFlow id="F6" sourceRef="Join" targetRef="Done"/>"#;

    /// Finds a loop that tokens can never leave.
    ///
    /// A loop is not reported if a terminate end event, an interrupting event sub-process or a boundary event on a
    /// sub-process around it can stop it.
    LIVELOCK = "flow/livelock", Warning,
    wrong: r#"<startEvent id="Sent"/>
<task id="Poll" name="Poll"/>
<parallelGateway id="Ready" name="Ready?"/>
<endEvent id="Done"/>
<sequenceFlow id="F1" sourceRef="Sent" targetRef="Poll"/>
<sequenceFlow id="F2" sourceRef="Poll" targetRef="Ready"/>
<sequenceFlow id="F3" name="yes" sourceRef="Ready" targetRef="Done"/>
<sequenceFlow id="F4" name="no" sourceRef="Ready" targetRef="Poll"/>"#,
    right: r#"<startEvent id="Sent"/>
<task id="Poll" name="Poll"/>
<exclusiveGateway id="Ready" name="Ready?"/>
<endEvent id="Done"/>
<sequenceFlow id="F1" sourceRef="Sent" targetRef="Poll"/>
<sequenceFlow id="F2" sourceRef="Poll" targetRef="Ready"/>
<sequenceFlow id="F3" name="yes" sourceRef="Ready" targetRef="Done"/>
<sequenceFlow id="F4" name="no" sourceRef="Ready" targetRef="Poll"/>"#;

    /// Finds activities that have incoming flows, and yet run in no instance.
    ///
    /// They lie in a loop that nothing leads into, or after a sub-process that always ends in an error, or after a join
    /// that never fires before the process is terminated.
    DEAD_ACTIVITY = "flow/dead-activity", Warning,
    wrong: r#"<startEvent id="Sent"/>
<task id="Check" name="Check"/>
<task id="Mend" name="Mend"/>
<sequenceFlow id="F2" sourceRef="Check" targetRef="Mend"/>
<sequenceFlow id="F3" sourceRef="Mend" targetRef="Check"/>"#,
    right: r#"<startEvent id="Sent"/>
<task id="Check" name="Check"/>
<task id="Mend" name="Mend"/>
<sequenceFlow id="F1" sourceRef="Sent" targetRef="Check"/>
<sequenceFlow id="F2" sourceRef="Check" targetRef="Mend"/>"#;

    /// Finds a pool that can wait for ever for a message from another.
    ///
    /// The other `flow/` rules assume that every message arrives. This one plays the pools together along their message
    /// flows. It is off by default, because a pool is often drawn only in outline.
    MESSAGE_DEADLOCK = "flow/message-deadlock", Off,
    wrong: r#"<collaboration id="Sale">
  <participant id="Buyer" name="Buyer" processRef="Buy"/>
  <participant id="Seller" name="Seller" processRef="Sell"/>
  <messageFlow id="Money" sourceRef="Pay" targetRef="Collect"/>
  <messageFlow id="Goods" sourceRef="Ship" targetRef="Unpack"/>
</collaboration>
<process id="Buy">
  <receiveTask id="Unpack" name="Receive goods"/>
  <sendTask id="Pay" name="Pay"/>
  <sequenceFlow id="F1" sourceRef="Unpack" targetRef="Pay"/>
</process>
<process id="Sell">
  <startEvent id="Sold"/>
  <receiveTask id="Collect" name="Receive money"/>
  <sendTask id="Ship" name="Ship"/>
  <sequenceFlow id="F2" sourceRef="Sold" targetRef="Collect"/>
  <sequenceFlow id="F3" sourceRef="Collect" targetRef="Ship"/>
</process>"#,
    right: r#"<collaboration id="Sale">
  <participant id="Buyer" name="Buyer" processRef="Buy"/>
  <participant id="Seller" name="Seller" processRef="Sell"/>
  <messageFlow id="Money" sourceRef="Pay" targetRef="Collect"/>
  <messageFlow id="Goods" sourceRef="Ship" targetRef="Unpack"/>
</collaboration>
<process id="Buy">
  <sendTask id="Pay" name="Pay"/>
  <receiveTask id="Unpack" name="Receive goods"/>
  <sequenceFlow id="F1" sourceRef="Pay" targetRef="Unpack"/>
</process>
<process id="Sell">
  <startEvent id="Sold"/>
  <receiveTask id="Collect" name="Receive money"/>
  <sendTask id="Ship" name="Ship"/>
  <sequenceFlow id="F2" sourceRef="Sold" targetRef="Collect"/>
  <sequenceFlow id="F3" sourceRef="Collect" targetRef="Ship"/>
</process>"#;

    /// Says that a process has too many possible runs to check, so the other `flow/` rules may have missed a fault.
    ///
    /// Properly nested blocks cost nothing, however many there are. Moving a tangle of crossing branches into a
    /// sub-process helps, since each is checked by itself.
    UNDECIDED = "flow/undecided", Hint;
}

fn check(cx: &mut Context<'_>) {
    // Behind a syntax error, flows may be missing that the author has written.
    if !cx.model.document().errors().is_empty() {
        return;
    }
    let mut findings = soundness::analyse(cx.model);
    if cx.is_enabled(&MESSAGE_DEADLOCK) {
        findings.extend(soundness::analyse_pools(cx.model));
    }
    for soundness::Finding { flaw, element, message, run, mut repairs, .. } in findings {
        if flaw == Flaw::Deadlock && cx.profile.engine.is_some_and(|engine| !engine.reconsiders_inclusive_joins) {
            repairs.retain(|&(gateway, kind)| kind != Kind::InclusiveGateway || !strays_from(gateway, &run));
        }
        let report = cx.report(rule(flaw), element, message);
        for (place, step) in run.steps {
            report.related(place.tag_range(), step);
        }
        for (gateway, kind) in repairs {
            let name = if *gateway == element { "this".to_owned() } else { gateway.mention() };
            report.unsafe_fix(format!("Make {name} {}", with_article(&kind.words())), [retype(gateway, kind)]);
        }
        let [path, tokens, awaited] = [run.path, run.tokens, run.awaited]
            .map(|elements| elements.into_iter().map(Element::key).collect::<Vec<_>>());
        report.run = (!path.is_empty()).then(|| Box::new(Run { path, tokens, awaited }));
    }
}

/// Whether a token of the run turns away from `join` for good. Camunda 7 looks at an inclusive join only when a token
/// arrives, so one that waits there already would still wait for ever.
fn strays_from(join: FlowNode<'_>, run: &soundness::Run<'_>) -> bool {
    let mut visited = run.steps.iter().filter_map(|(place, _)| place.ends().1.unwrap_or(*place).cast());
    visited.any(|node| query::path(node, join, &[]).is_none())
}

fn rule(flaw: Flaw) -> &'static Rule {
    match flaw {
        Flaw::Deadlock => &DEADLOCK,
        Flaw::LackOfSynchronization => &LACK_OF_SYNCHRONIZATION,
        Flaw::Livelock => &LIVELOCK,
        Flaw::DeadActivity => &DEAD_ACTIVITY,
        Flaw::MessageDeadlock => &MESSAGE_DEADLOCK,
        Flaw::Undecided => &UNDECIDED,
    }
}

fn retype(gateway: FlowNode<'_>, kind: Kind) -> FixOp {
    let (id, kind) = (gateway.id().unwrap_or_default().to_owned(), kind.tag().to_owned());
    Op::Retype(Retype { id, kind, ..Retype::default() }).into()
}
