use std::path::Path;
use std::sync::Arc;

use bpmn_model::sample;
use expect_test::expect;

use super::SharedVariable;
use crate::Analysis;
use crate::completion::complete;
use crate::hover::{Markup, hover};
use crate::marked::{Project, analyse, changed_lines};

fn script(id: &str, expression: &str, result: &str) -> String {
    format!(
        "<scriptTask id=\"{id}\"><extensionElements>\n<zeebe:script expression=\"={expression}\" resultVariable=\"{result}\"/>\n</extensionElements></scriptTask>"
    )
}

fn call(callee: &str, settings: &str) -> String {
    format!(
        r#"<callActivity id="Call_{callee}"><extensionElements><zeebe:calledElement processId="{callee}" {settings}/></extensionElements></callActivity>"#
    )
}

fn process(id: &str, content: &str) -> String {
    format!(r#"<process id="{id}" isExecutable="true">{content}</process>"#)
}

/// The changed lines of each file and the note, or the refusal.
fn renamed(content: &str, others: &[(&str, &str)], new_name: &str) -> String {
    let Project { analysis, offset, index } = Project::new(content, others);
    let read = |path: &Path| {
        let (_, content) = others.iter().find(|(name, _)| path.ends_with(name))?;
        Some(Arc::new(Analysis::new(sample(content), Arc::default())))
    };
    let variable =
        SharedVariable::at((Path::new("/w/own.bpmn").into(), analysis.into()), offset, &index, read).unwrap();
    match variable.rename(new_name) {
        Ok(renaming) => {
            let files = renaming.edits.iter().map(|(file, edits)| {
                format!("{}:\n{}", file.path.display(), changed_lines(file.analysis.text(), edits))
            });
            files.chain(renaming.note.clone()).collect()
        }
        Err(refusal) => format!("{refusal}\n"),
    }
}

#[test]
fn a_rename_passes_through_calls_and_stops_where_nothing_is_passed() {
    let sealed = r#"propagateAllParentVariables="false" propagateAllChildVariables="false""#;
    let own = script("Sum", "1", "tot$0al")
        + &script("Use", "total + (for total in xs return total)[1] + a.total", "b")
        + &call("Middle", "")
        + &call("Apart", sealed);
    let others = [
        ("middle.bpmn", process("Middle", &call("Inner", ""))),
        ("inner.bpmn", process("Inner", &script("Bill", "total &gt; 5", "isLarge"))),
        ("apart.bpmn", process("Apart", &script("Other", "total", "c"))),
    ];
    expect![[r#"
        /w/own.bpmn:
        <zeebe:script expression="=1" resultVariable="sum"/>
        <zeebe:script expression="=sum + (for total in xs return total)[1] + a.total" resultVariable="b"/>
        /w/inner.bpmn:
        <zeebe:script expression="=sum &gt; 5" resultVariable="isLarge"/>
    "#]]
    .assert_eq(&renamed(&own, &others.each_ref().map(|(name, content)| (*name, content.as_str())), "sum"));
}

#[test]
fn a_rename_says_where_it_cannot_follow() {
    let content = r#"<scriptTask id="Count" scriptFormat="groovy"><script>
execution.setVariable("total", total + 1)
</script></scriptTask>
<serviceTask id="Charge" camunda:class="shop.Charge"/><callActivity id="C" calledElement="absent"><extensionElements><camunda:in variables="all"/></extensionElements></callActivity>
<sequenceFlow><conditionExpression>${tot$0al > 5}</conditionExpression></sequenceFlow>"#;
    expect![[r#"
        /w/own.bpmn:
        execution.setVariable("sum", total + 1)
        <sequenceFlow><conditionExpression>${sum > 5}</conditionExpression></sequenceFlow>
        The scripts of Count still say `total`. Not changed, and may still use `total`: the code behind Charge; the process `absent`."#]].assert_eq(&renamed(content, &[], "sum"));
}

#[test]
fn a_rename_that_would_change_the_meaning_is_refused() {
    let content = script("A", "1", "tot$0al") + &script("B", "for line in lines return line * total", "tax");
    expect![[r#"
        `tax` already means something else at script task `A`
        `line` already means something else at script task `B`
        `a b` cannot name a variable: use letters, digits and `_`, begin with a letter, and avoid keywords
        `if` cannot name a variable: use letters, digits and `_`, begin with a letter, and avoid keywords
    "#]]
    .assert_eq(&["tax", "line", "a b", "if"].map(|name| renamed(&content, &[], name)).concat());
}

const ORDER: &str = r#"<startEvent id="S"/><exclusiveGateway id="G"/><sequenceFlow sourceRef="S" targetRef="G"/>
<sequenceFlow sourceRef="G" targetRef="Make"/><sequenceFlow sourceRef="G" targetRef="Use"/><sequenceFlow sourceRef="Make" targetRef="Use"/>"#;

fn using(expression: &str) -> Project {
    let setters = script("Make", "{total: 20, paid: false}", "order")
        + &script("Rate", "if vip then &quot;gold&quot; else &quot;plain&quot;", "tier");
    Project::new(&format!("{ORDER}{setters}{}", script("Use", expression, "due")), &[])
}

#[test]
fn fields_known_values_and_locals_complete() {
    let first = |expression| {
        let project = using(expression);
        let found = complete(&project.analysis, project.offset).into_iter().take(3);
        found.map(|it| format!("{} ({})", it.text, it.detail.unwrap_or_default())).collect::<Vec<_>>().join("; ") + "\n"
    };
    expect![[r#"
        total (number); paid (boolean)
        &quot;gold&quot; (); &quot;plain&quot; (); order ({total: number, paid: boolean}, set by Make)
        gold (); plain ()
        partial (list); o ({total: number, paid: boolean}); order ({total: number, paid: boolean}, set by Make)

    "#]]
    .assert_eq(
        &["order.$0", "tier = $0", "tier = &quot;g$0&quot;", "for o in [order] return $0", "unknown.$0"]
            .map(first)
            .concat(),
    );
}

#[test]
fn hover_tells_type_origin_and_value() {
    let page = |expression| {
        let project = using(expression);
        hover(&project.analysis, project.viewpoint(), project.offset, Markup::Plain)
            .map_or("none".to_owned(), |it| it.text)
            + "\n---\n"
    };
    expect![[r#"
        Variable order

        - Type: {total: number, paid: boolean}
        - Value: {total:20, paid:false}
        - Set by: Make (result)
        - Read by: Use

        It is not set on every path that leads here.

        - The expression gives: 20
        ---
        Field total

        - Type: number
        - The expression gives: 20
        ---
        - The expression gives: 22.0
        ---
        Variable vip

        - Read by: Rate, Use

        Nothing in the model sets it: it is an input of the process, or a worker sets it.
        ---
        none
        ---
    "#]]
    .assert_eq(&["or$0der.total", "order.to$0tal", "order.total *$0 1.1", "v$0ip", "rate *$0 2"].map(page).concat());
}

#[test]
fn the_view_lists_variables_and_inputs() {
    let view = crate::views::variables(&analyse(
        &(script("Sum", "count(lines)", "size") + &script("Use", "size > limit", "isLarge")),
    ));
    expect![[r#"
        variables:
          size: number in P; set by Sum; read by Use
          isLarge: boolean in P; set by Use
          lines: unknown in P; read by Sum
          limit: unknown in P; read by Use
        inputs:
          lines
          limit
    "#]]
    .assert_eq(&view.unwrap().to_string());
}
