//! `show`, `find` and `bpmn.show`.

use serde_json::json;

use crate::support::{Editor, Project, fixture};

fn project() -> Project {
    Project::new().with("long.bpmn", fixture("long.bpmn"))
}

#[test]
fn each_flag_gives_its_view() {
    let views = [
        ("", "whole"),
        ("Event_Signed", "element"),
        ("--scope Process_House", "scope"),
        ("--around Event_Signed --depth 1", "around"),
        ("--context Event_Signed", "context"),
        ("--conventions", "conventions"),
        ("--drawing", "drawing"),
    ];
    let project = project();
    for (flags, view) in views {
        assert_eq!(project.run(&format!("show long.bpmn --format json {flags}")).events()[0]["view"], view);
    }
    assert_eq!(project.run("show long.bpmn Event_Signed --drawing").code, 2);
    assert_eq!(project.run("show long.bpmn Nothing").code, 1);
}

#[test]
fn the_examples_in_the_manual_are_true() {
    let project = Project::new().with("fixtures/order-c7.bpmn", fixture("order-c7.bpmn"));
    let examples: Vec<_> = include_str!("../../../../docs/views.md").split("$ bpmn-lsp ").skip(1).collect();
    assert_eq!(examples.len(), 3);
    for example in examples {
        let (arguments, output) = example.split("```").next().unwrap().split_once('\n').unwrap();
        assert_eq!(project.run(arguments).stdout, output);
    }
}

#[test]
fn find_says_no_when_nothing_matches() {
    let project = project();
    let run = project.run("find long.bpmn signed --kind start");
    assert_eq!(run.stdout, "matches:\n  startEvent Event_Signed \"Contract signed\" in=Process_House\n");
    assert_eq!(
        [run.code, project.run("find long.bpmn cellar").code, project.run("find long.bpmn --kind x").code],
        [0, 1, 2]
    );
}

#[test]
fn the_editor_gets_the_same_view() {
    let (mut editor, uri) = (Editor::pulling(), "untitled:long");
    editor.open(uri, &fixture("long.bpmn"));
    let reply = editor.command("bpmn.show", json!({ "uri": uri, "view": "around", "id": "Event_Signed" }));
    assert_eq!(reply["result"]["text"], project().run("show long.bpmn --around Event_Signed").stdout);
    assert_eq!(reply["result"]["nodes"][2]["id"], "Activity_OrderSite");
}

#[test]
fn find_searches_a_folder() {
    let order = crate::support::fixture("order-c7.bpmn");
    let project = Project::new()
        .with("b/order.bpmn", &order)
        .with("a.bpmn", order.replace("warehouse", "store"))
        .with("c.bpmn", "<a/>");
    let run = project.run("find . warehouse");
    expect_test::expect![[r#"
        b/order.bpmn:
          userTask Activity_PackGoods "Pack goods" in=Process_Order key=camunda:candidateGroups value=warehouse
        warning: c.bpmn: This is not a BPMN 2.0 file
    "#]]
    .assert_eq(&(run.stdout.replace('\\', "/") + &run.stderr));
    assert_eq!(project.run("find . --kind userTask --format json").events()[0]["files"][0]["file"], "a.bpmn");
    assert_eq!(["find b nothing", "find . --kind nonsense"].map(|call| project.run(call).code), [1, 2]);
}
