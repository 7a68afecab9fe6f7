//! Every refusal, with the batch that its hint leads to.

use super::*;

const FORK: &str = "task:A task:B task:C task:Z A>B>Z A>C>Z A>C";
const WAITS: &str = "parallelGateway:G task:A task:B parallelGateway:J endEvent:E G>A>J>E G>B>J";
const RACE: &str = "eventBasedGateway:G receiveTask:R task:A G>R>A";
const NESTED: &str = "task:A\n<subProcess id=\"Sub\">\ntask:I\n</subProcess>";
const THROW: &str = "<endEvent id=\"E\">\n<messageEventDefinition/>\n</endEvent>";
const LATE: &str = "startEvent:S task:A endEvent:E task:R S>A>E B>R\n<boundaryEvent id=\"B\" attachedToRef=\"A\"/>";
const TWO: &str = "<process id=\"P\"/>\n<process id=\"Q\"/>";
const JOB: &str =
    "<serviceTask id=\"A\"><extensionElements><zeebe:taskDefinition type=\"a\"/></extensionElements></serviceTask>";

/// A model, a batch that is refused, and the change to the batch that its hint asks for.
#[rustfmt::skip]
const CASES: &[(&str, &str, &str, &str)] = &[
    ("task:Pay", r#"{"op":"remove","ids":["Pya"]}"#, "Pya", "Pay"),
    ("task:Activity_PackItems", r#"{"op":"remove","ids":["Task_PackItems"]}"#, "Task", "Activity"),
    (LINE, r#"{"op":"add","kind":"usertsk"}"#, "usertsk", "userTask"),
    (LINE, r#"{"op":"add","kind":"boundary","on":"A"}"#, "boundary", "boundary:error"),
    (LINE, r#"{"op":"add","kind":"task","after":"A","in":"P"}"#, r#","in":"P""#, ""),
    (LINE, r#"{"op":"add","kind":"task","after":"A","default":true,"condition":"x"}"#, r#""default":true,"#, ""),
    (LINE, r#"{"op":"add","kind":"task","flowName":"x"}"#, r#","flowName":"x""#, ""),
    (LINE, r#"{"op":"add","kind":"boundary:error","on":"A","nonInterrupting":true}"#, r#","nonInterrupting":true"#, ""),
    (LINE, r#"{"op":"add","kind":"task","as":"$new"},{"op":"remove","ids":["$nwe"]}"#, "$nwe", "$new"),
    (LINE, r#"{"op":"add","kind":"task","as":"$a"},{"op":"add","kind":"end","as":"$a"}"#, r#"end","as":"$a"#, r#"end","as":"$b"#),
    (LINE, r#"{"op":"add","kind":"task","id":"A"}"#, r#""A""#, r#""B""#),
    (FORK, r#"{"op":"add","kind":"task","after":"A"}"#, r#""after":"A""#, r#""flow":"F1""#),
    (FORK, r#"{"op":"add","kind":"task","before":"Z"}"#, r#""before":"Z""#, r#""flow":"F2""#),
    (FORK, r#"{"op":"add","kind":"task","after":"A","before":"C"}"#, r#""after":"A","before":"C""#, r#""flow":"F5""#),
    (FORK, r#"{"op":"add","kind":"task","after":"B","before":"C"}"#, "{", r#"{"op":"connect","source":"B","target":"C"},{"#),
    (TWO, r#"{"op":"add","kind":"task"}"#, "}", r#","in":"Q"}"#),
    (LINE, r#"{"op":"add","kind":"boundary:timer","on":"S"}"#, r#""S""#, r#""A""#),
    (LINE, r#"{"op":"add","kind":"data","after":"A"}"#, r#""after":"A""#, r#""in":"P""#),
    (LINE, r#"{"op":"add","kind":"end","after":"A"}"#, "{", r#"{"op":"remove","ids":["F2"]},{"#),
    (LINE, r#"{"op":"add","kind":"task","after":"E"}"#, "after", "before"),
    (LINE, r#"{"op":"add","kind":"task","before":"S"}"#, "before", "after"),
    (NESTED, r#"{"op":"connect","source":"A","target":"I"}"#, r#""I""#, r#""Sub""#),
    (POOLS, r#"{"op":"connect","source":"G","target":"Bank"}"#, r#""G""#, r#""Shop""#),
    (WAITS, r#"{"op":"remove","ids":["J"]}"#, "}", r#","bridgeAll":true}"#),
    (BLOCK, r#"{"op":"remove","ids":["G"],"bridgeAll":true}"#, r#""bridgeAll":true"#, r#""bridge":false"#),
    (BLOCK, r#"{"op":"remove","ids":["J"],"withBranch":true}"#, r#""J""#, r#""F3""#),
    (RACE, r#"{"op":"remove","ids":["R"]}"#, "{", r#"{"op":"remove","ids":["F1"]},{"#),
    (BLOCK, r#"{"op":"move","ids":["G"],"before":"E"}"#, r#""G""#, r#""G","A","B","J""#),
    (BLOCK, r#"{"op":"wrap","ids":["G"]}"#, r#""G""#, r#""G","A","B","J""#),
    (LATE, r#"{"op":"wrap","ids":["A"]}"#, "{", r#"{"op":"remove","ids":["B"]},{"#),
    (APART, r#"{"op":"connect","source":"A","target":"Depot"}"#, "Depot", "Bank"),
    (JOB, r#"{"op":"set","id":"A","values":{"zeebe:taskDefinition.retries":5}}"#, r#""set","id":"A","values":{"zeebe:taskDefinition."#,
     r#""ext","id":"A","action":"add","type":"zeebe:taskDefinition","attrs":{""#),
    (JOB, r#"{"op":"set","id":"A","values":{"retries":5}}"#, r#""set","id":"A","values""#,
     r#""ext","id":"A","action":"add","type":"zeebe:taskDefinition","attrs""#),
    (NESTED, r#"{"op":"retype","id":"Sub","kind":"task"}"#, "{", r#"{"op":"move","ids":["I"],"in":"P"},{"#),
    (BLOCK, r#"{"op":"order","id":"G","flows":["F1"]}"#, "F1", "F5"),
    (LINE, r#"{"op":"set","id":"A","values":{"nmae":"x"}}"#, "nmae", "name"),
    (LINE, r#"{"op":"set","id":"A","values":{"cardinality":2}}"#, "2", r#"2,"loop":"parallel""#),
    (THROW, r#"{"op":"set","id":"E","values":{"camunda:topic":"x"}}"#, "camunda", "definition.camunda"),
    (LINE, r#"{"op":"set","id":"A","values":{"camnda:asyncBefore":true}}"#, "camnda", "camunda"),
    (THROW, r#"{"op":"ext","id":"E","action":"add","type":"camunda:field"}"#, "}", r#","slot":"definition"}"#),
    (JOB, r#"{"op":"ext","id":"A","action":"add","xml":"<zeebe:taskDefinition type='b'/>"}"#, "}", r#","replace":true}"#),
    (JOB, r#"{"op":"ext","id":"A","action":"add","xml":"<zeebe:properties>"}"#, ">", "/>"),
];

#[test]
fn each_hint_works_when_followed() {
    let refuse = |&(sketch, ops, wrong, right): &(&str, &str, &str, &str)| {
        let error = run(sketch, ops, &Options::default()).err().unwrap_or_else(|| panic!("{ops} is accepted"));
        assert_eq!(error.op, Some(ops.matches("\"op\"").count() - 1));
        let mended = ops.replacen(wrong, right, 1);
        run(sketch, &mended, &Options::default()).unwrap_or_else(|error| panic!("{mended}: {error}"));
        format!("{}: {error}. {}\n", error.code, error.hint.as_deref().unwrap())
    };
    expect![[r#"
        E_NOT_FOUND: No element has the id `Pya`. Did you mean `Pay`?
        E_NOT_FOUND: No element has the id `Task_PackItems`. Did you mean `Activity_PackItems`?
        E_USAGE: Unknown kind `usertsk`. Did you mean `userTask`?
        E_USAGE: `boundaryEvent` needs a trigger. Write `boundaryEvent:` and one of: message, timer, signal, conditional, error, escalation, compensate, cancel
        E_USAGE: The op has more than one placement. Give one of `after`, `before`, `flow`, `in` and `on`, or `after` with `before`
        E_USAGE: `default` does not go with `condition`. Leave `default` out
        E_USAGE: `flowName` does not go with a placement that makes no flow. Leave `flowName` out
        E_USAGE: `nonInterrupting` does not go with `boundaryEvent:error` here. Leave `nonInterrupting` out
        E_UNKNOWN_ALIAS: No earlier op makes the alias `$nwe`. Did you mean `$new`?
        E_DUPLICATE_ALIAS: The alias `$a` is made twice. Give one of them another name
        E_DUPLICATE_ID: Task `A` has the id `A` already. Choose another id
        E_HAS_SUCCESSOR: Task `A` has several outgoing flows. Place it with `flow` instead, and one of `F1`, `F3`, `F5`
        E_HAS_PREDECESSOR: Task `Z` has several incoming flows. Place it with `flow` instead, and one of `F2`, `F4`
        E_AMBIGUOUS_FLOW: Task `A` has several flows to task `C`. Place it with `flow` instead, and one of `F3`, `F5`
        E_NO_FLOW: Task `B` has no flow to task `C`. Connect the two first
        E_AMBIGUOUS_SCOPE: The file has several processes. Give `in`, with one of `P`, `Q`
        E_INVALID_HOST: Start event `S` is no activity, so it takes no boundary event. Name a task or sub-process of the normal flow
        E_INVALID_PLACEMENT: `dataObject` is no part of the flow. Link it to an element with `to`, or place it with `in`
        E_INVALID_SOURCE: End event `Event_EndAfterA` ends its path, so no flow can leave it. Remove the flow `F2` first, then use "after":"A"
        E_INVALID_SOURCE: End event `E` ends its path, so no flow can leave it. Start the flow at another node, or put a node before this one with "before":"E"
        E_INVALID_TARGET: Start event `S` begins its path, so no flow can enter it. End the flow at another node, or put a node after this one with "after":"S"
        E_CROSS_SCOPE: Task `A` and task `I` are not in the same process or sub-process. End the flow at the sub-process `Sub`
        E_INVALID_SOURCE: Exclusive gateway `G` cannot send a message. Name an activity or a message event, or the pool `Shop`
        E_AMBIGUOUS_BRIDGE: Parallel gateway `J` waits for its branches, and a bridge would not. Give "bridgeAll":true to let each branch go on by itself, or "bridge":false
        E_AMBIGUOUS_BRIDGE: Exclusive gateway `G` leads to several nodes, and a bridge can lead to only one. Give "bridge":false, and connect what should go on
        E_AMBIGUOUS_BRANCH: Exclusive gateway `J` merges several branches. Remove one of the flows `F3`, `F6` with `withBranch`, or leave `withBranch` out
        E_INVALID_BRIDGE: Task `A` would follow event-based gateway `G`, but is no catch event or receive task. Remove the flow `F1` first
        E_AMBIGUOUS_BRIDGE: Exclusive gateway `G` leads to several nodes, and a bridge can lead to only one. Name the nodes of its branches too, up to their join
        E_NOT_A_RUN: The nodes have 2 ways out, and a sub-process has one. Wrap the branches too, up to their join: `A`, `B`
        E_NOT_A_RUN: The nodes have 2 ways out, and a sub-process has one. Remove the boundary event `B` first, and add it `on` the sub-process
        E_CROSS_SCOPE: Pool `Depot` is in another collaboration than task `A`. Name something in a pool of the same diagram
        E_WRONG_HOST: Service task `A` takes no attribute `zeebe:taskDefinition.retries`. Use the op `ext`, with "type":"zeebe:taskDefinition"
        E_UNKNOWN_KEY: Service task `A` has no property `retries`. Use the op `ext`, with "type":"zeebe:taskDefinition"
        E_WOULD_DROP_CONTENT: Sub-process `Sub` has content, which `task` cannot hold. Give `force` to drop it, or first move it out with `move` and `in`
        E_WRONG_KIND: Sequence flow `F1` is not among the outgoing flows of exclusive gateway `G`. Choose from `F2`, `F5`
        E_UNKNOWN_KEY: Task `A` has no property `nmae`. Did you mean `name`?
        E_NOT_FOUND: Task `A` has no `loop`. Set an activity's `loop` too, such as to `parallel`
        E_WRONG_HOST: End event `E` takes no attribute `camunda:topic`. Use the key `definition.camunda:topic`
        E_UNKNOWN_NAMESPACE: The prefix `camnda` is not declared. Did you mean `camunda`?
        E_WRONG_HOST: End event `E` takes no `camunda:field`. Add "slot":"definition"
        E_DUPLICATE_EXTENSION: `zeebe:taskDefinition` is there already, with `type` set to `a`. Give "replace":true to put the new one in its place
        E_USAGE: `xml` is not well-formed: `<zeebe:properties>` is never closed: add `</zeebe:properties>`. Give one or more whole elements as `xml`
    "#]].assert_eq(&CASES.iter().map(refuse).join(""));
}

#[test]
fn broken_text_is_refused_with_its_place() {
    let error = run("<task id=\"A\" name=\"a & b\"/>", "", &Options::default()).err().unwrap();
    expect!["E_SYNTAX: Line 3, column 22: `&` must be written as `&amp;` here"]
        .assert_eq(&format!("{}: {error}", error.code));
}
