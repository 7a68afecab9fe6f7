mod exhaustive;

use std::fmt::Write;

use bpmn_model::{Kind, Model, sample};
use expect_test::{Expect, expect};
use itertools::Itertools;

use super::game::{Budget, Game};
use super::{Flaw, Reader, Regions, analyse, analyse_pools, reduce, search};

/// Spells out chains such as `start > x:Paid -yes-> Ship > end`. A prefix gives a node's kind, at its first mention.
/// Nodes that `xml` declares are only connected.
fn scope(chains: &str, xml: &str) -> String {
    let (mut text, mut declared) = (xml.to_owned(), Vec::new());
    for chain in chains.split([';', '\n']) {
        let (mut last, mut label) = (None, "");
        for word in chain.split_whitespace().filter(|&word| word != ">") {
            if let Some(name) = word.strip_prefix('-') {
                label = name.trim_end_matches("->");
                continue;
            }
            let (prefix, id) = word.split_once(':').unwrap_or((word.trim_end_matches(char::is_numeric), word));
            if !declared.contains(&id) && !xml.contains(&format!("id=\"{id}\"")) {
                declared.push(id);
                text += &node(prefix, id);
            }
            if let Some(from) = last.replace(id) {
                let condition =
                    if label.starts_with('=') { "<conditionExpression>c</conditionExpression>" } else { "" };
                let ends = format!("sourceRef=\"{from}\" targetRef=\"{id}\"");
                writeln!(text, "<sequenceFlow id=\"{from}_{id}\" name=\"{label}\" {ends}>{condition}</sequenceFlow>")
                    .unwrap();
            }
            label = "";
        }
    }
    text
}

fn node(prefix: &str, id: &str) -> String {
    let (tag, content) = match prefix {
        "start" => ("startEvent", ""),
        "end" => ("endEvent", ""),
        "stop" => ("endEvent", "<terminateEventDefinition/>"),
        "error" => ("endEvent", "<errorEventDefinition/>"),
        "escalate" => ("endEvent", "<escalationEventDefinition/>"),
        "goto" => ("intermediateThrowEvent", "<linkEventDefinition name=\"L\"/>"),
        "label" => ("intermediateCatchEvent", "<linkEventDefinition name=\"L\"/>"),
        "wait" => ("intermediateCatchEvent", "<messageEventDefinition/>"),
        "x" => ("exclusiveGateway", ""),
        "and" => ("parallelGateway", ""),
        "or" => ("inclusiveGateway", ""),
        "race" => ("eventBasedGateway", ""),
        _ => ("task", ""),
    };
    format!("<{tag} id=\"{id}\" name=\"{id}\">{content}</{tag}>\n")
}

fn boundary(host: &str, interrupts: bool, trigger: &str) -> String {
    let attributes = format!("attachedToRef=\"{host}\" cancelActivity=\"{interrupts}\"");
    format!("<boundaryEvent id=\"Late\" name=\"Late\" {attributes}><{trigger}EventDefinition/></boundaryEvent>")
}

fn sub_process(chains: &str) -> String {
    format!("<subProcess id=\"Sub\" name=\"Sub\">{}</subProcess>", scope(chains, ""))
}

fn told(findings: Vec<super::Finding<'_>>) -> String {
    let mut text = String::new();
    for finding in findings {
        writeln!(text, "{:?} at {}: {}", finding.flaw, finding.element.id().unwrap(), finding.message).unwrap();
        for (place, step) in &finding.run.steps {
            writeln!(text, "  {}: {step}", place.id().unwrap()).unwrap();
        }
        for (gateway, kind) in &finding.repairs {
            writeln!(text, "  fix: {} to {kind:?}", gateway.id().unwrap()).unwrap();
        }
    }
    text
}

#[track_caller]
fn check(chains: &str, xml: &str, expected: Expect) {
    expected.assert_eq(&told(analyse(&Model::parse(sample(&scope(chains, xml))))));
}

#[track_caller]
fn check_sound(chains: &str, xml: &str) {
    let model = Model::parse(sample(&scope(chains, xml)));
    // A scope that cannot be read has no findings either.
    let mut scopes = model.all(Kind::Process).chain(model.all(Kind::SubProcess));
    assert!(scopes.all(|scope| Reader::new(&model).read(scope).is_some()));
    assert_eq!(told(analyse(&model)), "");
}

#[test]
fn a_choice_before_a_parallel_join_is_a_deadlock() {
    check(
        "start > x:Approved -no-> Refuse > and:Join > end; Approved -yes-> Ship > Join",
        "",
        expect![[r#"
        Deadlock at Join: After "Approved" takes "no", this join waits for "Ship" for ever
          Approved_Refuse: "Approved" takes "no"
          Refuse_Join: A token comes from "Refuse"
          Ship_Join: None comes from "Ship"
          fix: Join to ExclusiveGateway
          fix: Approved to ParallelGateway
    "#]],
    );
}

#[test]
fn only_the_first_of_two_waiting_joins_is_blamed() {
    let chains = "start > x:Again > and:Fork > Bill > and:Outer > x:Done > end; Done > Again
        Fork > x:Big > Crate > and:Inner > Outer; Big > Box > Inner";
    check(
        chains,
        "",
        expect![[r#"
        Deadlock at Inner: After "Big" leads to "Crate", this join waits for "Box" for ever
          Fork: "Fork" starts "Bill" and "Big"
          Big_Crate: "Big" leads to "Crate"
          Crate_Inner: A token comes from "Crate"
          Box_Inner: None comes from "Box"
          fix: Inner to ExclusiveGateway
          fix: Big to ParallelGateway
    "#]],
    );
}

#[test]
fn parallel_branches_that_merge_run_twice() {
    check(
        "start > and:Fork > Pack > x:Merge > Ship > end; Fork > Bill > Merge",
        "",
        expect![[r#"
        LackOfSynchronization at Merge: After "Fork" starts "Pack" and "Bill", this gateway lets each token through, so "Ship" runs twice
          Fork: "Fork" starts "Pack" and "Bill"
          Pack_Merge: One token comes from "Pack"
          Bill_Merge: Another comes from "Bill"
          fix: Merge to ParallelGateway
          fix: Fork to ExclusiveGateway
    "#]],
    );
    check(
        "start > Take > Pack > Ship > end; Take > Bill > Ship",
        "",
        expect![[r#"
        LackOfSynchronization at Ship: After "Take" starts "Pack" and "Bill", "Ship" runs twice
          Take: "Take" starts "Pack" and "Bill"
          Pack_Ship: One token comes from "Pack"
          Bill_Ship: Another comes from "Bill"
    "#]],
    );
}

#[test]
fn a_fork_in_a_loop_piles_tokens_up() {
    check(
        "start > x:Again > and:Fork > x:Done > Last > and:Join > end; Done > Again; Fork > Log > Join",
        "",
        expect![[r#"
            LackOfSynchronization at Fork: This parallel gateway starts another branch each time round, so tokens pile up before "Join"
              Fork: "Fork" starts "Done" and "Log"
              Done_Again: "Done" leads to "Again"
              Fork: "Fork" starts "Done" and "Log"
              Log_Join: One token comes from "Log"
              Log_Join: Another comes from "Log"
        "#]],
    );
}

#[test]
fn an_interrupting_boundary_event_takes_the_token_from_its_branch() {
    let fork = "start > and:Fork > Pack > and:Join > end; Fork > Bill > Join";
    let late = boundary("Bill", true, "timer");
    check(
        &format!("{fork}; Late > end2"),
        &late,
        expect![[r#"
        Deadlock at Join: After "Late" interrupts "Bill", this join waits for "Bill" for ever
          Fork: "Fork" starts "Pack" and "Bill"
          Late: "Late" interrupts "Bill"
          Pack_Join: A token comes from "Pack"
          Bill_Join: None comes from "Bill"
          fix: Join to InclusiveGateway
    "#]],
    );
    check_sound(&format!("{fork}; Late > stop"), &late);
    check_sound(&format!("{fork}; Late > Apologise > error"), &late);
}

#[test]
fn a_non_interrupting_path_is_checked_by_itself() {
    let late = boundary("Bill", false, "timer");
    check_sound("start > Bill > x:Merge > Ship > end; Late > Remind > Merge", &late);
    check_sound("start > and:Fork > Pack > and:Join > end; Fork > Bill > Join; Late > Remind > end2", &late);
    check_sound("start > Bill > or:Join > end; Late > Remind > Join", &late);
    check(
        "start > Bill > end; Late > x:Big > Call > and:Join > end2; Big > Mail > Join",
        &late,
        expect![[r#"
        Deadlock at Join: After "Big" leads to "Call", this join waits for "Mail" for ever
          Late: "Late" fires
          Big_Call: "Big" leads to "Call"
          Call_Join: A token comes from "Call"
          Mail_Join: None comes from "Mail"
          fix: Join to ExclusiveGateway
          fix: Big to ParallelGateway
    "#]],
    );
}

#[test]
fn start_events_are_alternatives() {
    check_sound("start1 > Check > end; start2 > Check", "");
    check(
        "start1 > Scan > and:Join > end; start2 > Read > Join",
        "",
        expect![[r#"
        Deadlock at Join: After "start1" starts the run, this join waits for "Read" for ever
          start1: "start1" starts the run
          Scan_Join: A token comes from "Scan"
          Read_Join: None comes from "Read"
          fix: Join to ExclusiveGateway
    "#]],
    );
}

#[test]
fn an_inclusive_join_waits_for_the_tokens_that_can_still_come() {
    check_sound("start > or:Which -=a-> A > or:Join > end; Which -=b-> B > x:Keep > Join; Keep > end2", "");
    check_sound("start > or:Which -a-> A > and:Join > end; Which -b-> B > Join", "");
    check(
        "start > or:Which -=a-> A > and:Join > end; Which -=b-> B > Join",
        "",
        expect![[r#"
        Deadlock at Join: After "Which" takes "=a", this join waits for "B" for ever
          Which_A: "Which" takes "=a"
          A_Join: A token comes from "A"
          B_Join: None comes from "B"
          fix: Which to ParallelGateway
          fix: Join to InclusiveGateway
    "#]],
    );
}

#[test]
fn conditions_on_the_flows_of_an_activity_exclude_each_other() {
    check_sound("start > Check -=ok-> Ship > x:Merge > end; Check -=bad-> Mend > Merge", "");
}

#[test]
fn what_is_plainly_meant_is_sound() {
    check_sound("start > and:Fork > Ask > x:First > stop; Fork > Guess > First", "");
    check_sound("start > x:Again > and:Fork > x:Done > end; Done > Again; Fork > Notify > end2", "");
    check_sound("start > and:Fork > Work > stop; Fork > Poll > Sleep > Poll", "");
    check_sound("start > race:Next > wait:Yes > x:Merge > end; Next > wait:No > Merge", "");
    check_sound(
        "start > Sub > end; Late > end2",
        &(sub_process("start2 > Poll > Sleep > Poll") + &boundary("Sub", true, "timer")),
    );
}

#[test]
fn half_typed_models_are_left_to_other_rules() {
    check_sound("start > Pack > and:Join > end; Loose > Join", "");
    check("start > and:Join > end", r#"<sequenceFlow id="F" sourceRef="Missing" targetRef="Join"/>"#, expect![""]);
}

#[test]
fn links_carry_tokens() {
    check_sound("start > and:Fork > Pack > and:Join > end; Fork > goto; label > Bill > Join", "");
    check(
        "start > and:Fork > Pack > x:Merge > end; Fork > goto; label > Bill > Merge",
        "",
        expect![[r#"
        LackOfSynchronization at Merge: After "Fork" starts "Pack" and "goto", this gateway lets each token through, so "end" is reached twice
          Fork: "Fork" starts "Pack" and "goto"
          Pack_Merge: One token comes from "Pack"
          Bill_Merge: Another comes from "Bill"
          fix: Merge to ParallelGateway
          fix: Fork to ExclusiveGateway
    "#]],
    );
}

#[test]
fn an_escalation_ends_its_scope_only_if_its_catcher_interrupts() {
    let sub = sub_process("start2 > and:Fork > Pack > and:Join > end2; Fork > x:Fine -yes-> Join; Fine -no-> escalate");
    check_sound("start > Sub > end; Late > end3", &(sub.clone() + &boundary("Sub", true, "escalation")));
    check(
        "start > Sub > end; Late > end3",
        &(sub + &boundary("Sub", false, "escalation")),
        expect![[r#"
            Deadlock at Join: After "Fine" takes "no", this join waits for flow "yes" for ever
              Fork: "Fork" starts "Pack" and "Fine"
              Fine_escalate: "Fine" takes "no"
              Pack_Join: A token comes from "Pack"
              Fine_Join: None comes from flow "yes"
              fix: Join to InclusiveGateway
              fix: Fine to ParallelGateway
        "#]],
    );
}

#[test]
fn a_loop_needs_a_way_out() {
    check(
        "start > x:Fine > end; Fine -no-> Mend > Test > Mend",
        "",
        expect![[r#"
        Livelock at Mend: The loop through "Test" and "Mend" has no way out
          Fine_Mend: "Fine" takes "no"
    "#]],
    );
    check(
        "start > Poll > and:Ready > end; Ready > Poll",
        "",
        expect![[r#"
        Livelock at Ready: This gateway takes all its flows each time, so the loop through "Poll" never ends
          fix: Ready to ExclusiveGateway
    "#]],
    );
}

#[test]
fn dead_activities_come_with_their_reason() {
    check(
        "start > end; Test > Mend > Pack > Test",
        "",
        expect![[r#"
        DeadActivity at Test: Task "Test" and 2 more activities never run: no path from a start leads here
    "#]],
    );
    check(
        "start > Sub > Ship > end",
        &sub_process("start2 > Try > error"),
        expect![[r#"
        DeadActivity at Ship: Task "Ship" never runs: "Sub" never completes normally
          Sub: "Sub" never completes normally
    "#]],
    );
    check(
        "start > and:Fork > Wait > stop; Fork > x:Big > A > and:Join > Ship > end; Big > B > Join",
        "",
        expect![[r#"
        DeadActivity at Ship: Task "Ship" is never reached: the join before it never gets a token on every flow
          Fork: "Fork" starts "Wait" and "Big"
          Big_B: "Big" leads to "B"
          B_Join: A token comes from "B"
          A_Join: None comes from "A"
          fix: Join to ExclusiveGateway
          fix: Big to ParallelGateway
    "#]],
    );
}

#[test]
fn a_pool_waits_for_a_message_that_one_branch_never_sends() {
    let pools = |buyer: &str| {
        let seller = scope("start2 > x:Stock -yes-> Confirm > end2; Stock -no-> end3", "");
        let text = format!(
            r#"<collaboration id="C"><messageFlow id="M1" sourceRef="Order" targetRef="start2"/>
            <messageFlow id="M2" sourceRef="Confirm" targetRef="Confirmed"/></collaboration>
            <process id="Buy">{}</process><process id="Sell">{seller}</process>"#,
            scope(buyer, "")
        );
        told(analyse_pools(&Model::parse(sample(&text))))
    };
    expect![[r#"
        MessageDeadlock at Confirmed: After "Stock" takes "no", intermediate catch event "Confirmed" waits for ever for a message from "Confirm"
          Stock_end3: "Stock" takes "no"
          Confirm: "Confirm" is never reached
    "#]].assert_eq(&pools("start > Order > wait:Confirmed > end"));
    assert_eq!(pools("start > Order > race:Next > wait:Confirmed > end; Next > wait:Timeout > end"), "");
}

/// The steps that the search takes, or none if reduction is enough.
fn steps_to_prove_sound(chains: &str) -> Option<usize> {
    let model = Model::parse(sample(&scope(chains, "")));
    let scope = Reader::new(&model).read(model.by_id("P").unwrap()).unwrap();
    let reduced = Some(reduce::reduce(&scope.net, &Regions::of(&scope.net))).filter(|left| !left.is_trivial())?;
    let budget = Budget::new(super::verdict::STEPS);
    let outcome = search::search(&Game::new(&reduced.net, &budget), &reduced.can_abort);
    assert!(outcome.is_complete && outcome.failures.is_empty());
    Some(super::verdict::STEPS - budget.left())
}

#[test]
fn nested_blocks_need_no_search() {
    let branch = |i| format!("Fork > x:A{i} > T{i} > x:B{i} > x:C{i} > Join; B{i} > A{i}; C{i} > error{i}");
    assert_eq!(
        steps_to_prove_sound(&format!("start > and:Fork; and:Join > end; {}", (0..50).map(branch).join(";"))),
        None
    );
}

#[test]
fn fifty_tangled_branches_in_a_loop_are_searched_one_after_the_other() {
    let branch = |i| format!("Fork > x:A{i} > x:B{i} > x:C{i} > x:D{i} > Join; A{i} > C{i}; B{i} > D{i}");
    let branches = (0..50).map(branch).join(";");
    let steps =
        steps_to_prove_sound(&format!("start > x:Again > and:Fork; and:Join > x:Done > end; Done > Again; {branches}"));
    assert!(steps.is_some_and(|steps| steps < 100_000), "{steps:?}");
}

#[test]
fn a_search_that_cannot_finish_says_so() {
    let branch = |i| format!("Which -=c-> x:A{i} > Join; A{i} > end{i}");
    let chains = format!("start > or:Which; or:Join > end; {}", (0..30).map(branch).join(";"));
    let model = Model::parse(sample(&scope(&chains, "")));
    assert_eq!(analyse(&model).iter().map(|finding| finding.flaw).collect_vec(), [Flaw::Undecided]);
}
