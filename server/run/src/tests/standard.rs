use expect_test::expect;

use super::*;

#[test]
fn a_gateway_without_conditions_asks_and_messages_follow_their_flows() {
    let project = project(
        "none",
        &[
            r#"<collaboration id="C"><messageFlow id="M1" sourceRef="Ask" targetRef="Asked"/><messageFlow id="M2" sourceRef="Agree" targetRef="Told"/></collaboration>
    <process id="Buyer"><startEvent id="S"/><sendTask id="Ask"/><receiveTask id="Told"/>
    S > Ask > Told
    </process><process id="Seller"><startEvent id="Asked"><messageEventDefinition/></startEvent><exclusiveGateway id="G"/><task id="Agree"/><task id="Decline"/>
    Asked > G > Agree
    G > Decline
    </process>"#,
        ],
    );
    check_story(
        &project,
        "{}",
        |plan| plan.choices.push("G_Agree".into()),
        expect![[r#"
            Process `Buyer`
              Start event `S`
              Send task `Ask`
            Process `Seller`
              gets the message `Asked`
              Receive task `Told`
              Start event `Asked`
              Exclusive gateway `G`
                takes the flow to `Agree`: it was chosen
              Task `Agree`
              Receive task `Told`: gets the message `Told`
            Completed:
        "#]],
    );
}

#[test]
fn a_standard_loop_runs_while_its_condition_holds() {
    let project = project(
        "none",
        &[
            r#"<startEvent id="S"/><serviceTask id="Try"><standardLoopCharacteristics loopMaximum="5"><loopCondition>not(done)</loopCondition></standardLoopCharacteristics></serviceTask>
    S > Try"#,
        ],
    );
    check_story(
        &project,
        "{}",
        |plan| plan.results = vec![given("Try", r#"{"done": false}"#), given("Try", r#"{"done": true}"#)],
        expect![[r#"
            Process `P`
              Start event `S`
              Service task `Try`
                the job `Try` is completed
                done = false
                the job `Try` is completed
                done = true
            Completed: done = true
        "#]],
    );
}

#[test]
fn what_cannot_be_played_is_named_and_so_is_a_join_that_waits() {
    let project = project(
        "none",
        &[r#"<startEvent id="S"/><parallelGateway id="Fork"/><complexGateway id="Most"/><parallelGateway id="Join"/>
    S > Fork > Most > Join
    Fork > Join"#],
    );
    check_story(
        &project,
        "{}",
        |_| (),
        expect![[r#"
        Process `P`
          Start event `S`
          Parallel gateway `Fork`
          Complex gateway `Most`
            cannot be played: The runner does not play complex gateways
        Incident:
        Complex gateway `Most` cannot be played: The runner does not play complex gateways
        Parallel gateway `Join` waits for a token from `Most`
    "#]],
    );
}
