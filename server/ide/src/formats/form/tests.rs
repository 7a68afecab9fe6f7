use expect_test::expect;

use crate::marked::Files;

const ORDER: &str = r#"<scriptTask id="Sum"><extensionElements>
<zeebe:script expression="=5" resultVariable="total"/>
</extensionElements></scriptTask>
<userTask id="Review"><extensionElements><zeebe:formDefinition formId="review"/></extensionElements></userTask>
<userTask id="Pack"><extensionElements><zeebe:formDefinition formId="pack"/></extensionElements></userTask>
<scriptTask id="Flag"><extensionElements>
<zeebe:script expression='=approved and tier = "gold"' resultVariable="isQuick"/>
</extensionElements></scriptTask>"#;

const REVIEW: &str = r#"{"id": "review", "components": [
{"type": "text", "text": "\"Total\":\n{{total}}"},
{"type": "checkbox", "key": "approved", "label": "Approve"},
{"type": "radio", "key": "tier", "values": [{"value": "gold"}, {"value": "plain"}]},
{"type": "textarea", "key": "reason", "conditional": {"hide": "=approved"}}]}"#;

const PACK: &str = r#"{"id": "pack", "components": [
{"type": "textarea", "key": "reason", "readonly": true},
{"type": "dynamiclist", "path": "boxes", "components": [{"type": "number", "key": "weight"},
{"type": "text", "text": "=if parent.approved then this.weight else 0"}]}]}"#;

fn files(changes: &[(&str, &str)]) -> Files {
    Files::new(&[("order.bpmn", ORDER), ("review.form", REVIEW), ("pack.form", PACK)], changes)
}

#[test]
fn a_rename_reaches_the_same_places_from_the_process_and_from_either_form() {
    let renamed = files(&[("=approved and", "=appro$0ved and")]).renamed_variable("ok");
    expect![[r#"
        <zeebe:script expression='=ok and tier = "gold"' resultVariable="isQuick"/>
        {"type": "checkbox", "key": "ok", "label": "Approve"},
        {"type": "textarea", "key": "reason", "conditional": {"hide": "=ok"}}]}
        {"type": "text", "text": "=if parent.ok then this.weight else 0"}]}]}
    "#]]
    .assert_eq(&renamed);
    for cursor in [(r#""approved""#, r#""appro$0ved""#), ("parent.approved", "parent.appro$0ved")] {
        assert_eq!(files(&[cursor]).renamed_variable("ok"), renamed);
    }
    expect![[r#"
        <zeebe:script expression="=5" resultVariable="sum"/>
        {"type": "text", "text": "\"Total\":\n{{sum}}"},
    "#]]
    .assert_eq(&files(&[("{{total", "{{to$0tal")]).renamed_variable("sum"));
    for taken in ["tier", "total", "this"] {
        assert!(files(&[(r#""approved""#, r#""$0approved""#)]).renamed_variable(taken).contains("already means"));
    }
}

#[test]
fn a_field_that_an_output_mapping_keeps_local_is_renamed_with_what_fills_it() {
    let mapping = "<zeebe:formDefinition formId=\"review\"/><zeebe:ioMapping>\n<zeebe:output source=\"=total\" target=\"due\"/>\n</zeebe:ioMapping>";
    let changes =
        [(r#"<zeebe:formDefinition formId="review"/>"#, mapping), (r#""key": "tier""#, r#""key": "$0total""#)];
    expect![[r#"
        <zeebe:script expression="=5" resultVariable="sum"/>
        <zeebe:output source="=sum" target="due"/>
        {"type": "text", "text": "\"Total\":\n{{sum}}"},
        {"type": "radio", "key": "sum", "values": [{"value": "gold"}, {"value": "plain"}]},
    "#]]
    .assert_eq(&files(&changes).renamed_variable("sum"));
}

#[test]
fn slips_between_a_form_and_its_process_are_found() {
    let codes = ["form/", "data/"];
    assert_eq!(files(&[]).findings(&codes), "");
    let slips = [
        (r#""key": "tier""#, r#""key": "teir""#),
        ("{{total", "{{totla"),
        (r#""reason", "readonly""#, r#""raeson", "readonly""#),
        ("\"=approved\"", "\"=aproved\""),
        (r#""value": "gold""#, r#""value": "Gold""#),
    ];
    expect![[r#"
        order.bpmn data/unknown-variable «tier»: Nothing sets `tier`; did you mean `teir`? [Change to `teir`]
        review.form form/unknown-variable «teir»: The process has no `teir`; did you mean `tier`? [Change to `tier`]
        order.bpmn data/unknown-variable «review»: `review` reads `totla`, which nothing sets; is `total` meant? [Set `totla` in place of `total`]
        review.form form/unknown-variable «totla»: Nothing sets `totla`; did you mean `total`? [Change to `total`]
        order.bpmn data/unknown-variable «pack»: `pack` reads `raeson`, which nothing sets; is `reason` meant? []
        review.form form/unknown-variable «reason»: The process has no `reason`; did you mean `raeson`? [Change to `raeson`]
        pack.form form/unknown-variable «raeson»: Nothing sets `raeson`; did you mean `reason`? [Change to `reason`]
        review.form form/unknown-variable «aproved»: Nothing sets `aproved`; did you mean `approved`? [Change to `approved`]
        order.bpmn data/type «"gold"»: `tier` is never "gold": it is "Gold" or "plain" [Change to `"Gold"`]
    "#]].assert_eq(&slips.map(|slip| files(&[slip]).findings(&codes)).concat());
}

#[test]
fn completion_knows_the_process_the_other_forms_and_the_items() {
    let cursors = [
        ("{{total", "{{$0"),
        ("this.weight", "this.$0"),
        ("\"=approved\"", "\"=tier = $0\""),
        (r#""key": "tier""#, r#""key": "$0""#),
    ];
    expect![[r#"
        «» approved (boolean, a field of this form)
        «» tier ("gold" | "plain", a field of this form)
        «» reason (string, a field of this form)
        «» total (number, set in order.bpmn)

        «» weight (number)

        «» \"gold\" ()
        «» \"plain\" ()
        «» approved (boolean, a field of this form)
        «» tier ("gold" | "plain", a field of this form)

        «» tier (read by the process)
        «» total (number, set in order.bpmn)
        «» isQuick (boolean, set in order.bpmn)
        «» boxes (list<{weight: number}>, set in pack.form)
    "#]]
    .assert_eq(&cursors.map(|cursor| files(&[cursor]).completions(4)).join("\n"));
}

#[test]
fn hover_tells_who_sets_a_variable_and_what_a_form_gives() {
    let cursors =
        [("parent.approved", "parent.$0approved"), ("=approved\"", "=$0approved\""), ("Id=\"review", "Id=\"$0review")];
    expect![[r#"
        Variable approved

        - Type: boolean
        - Set in: review.form
        ---
        Variable approved

        - Type: boolean
        - Set by: Approve (checkbox)
        ---
        Form (review)

        - File: review.form
        - Used by: Review (order.bpmn)
        - Sets: approved (boolean), tier ("gold" | "plain"), reason (string)
        - Reads: total"#]]
    .assert_eq(&cursors.map(|cursor| files(&[cursor]).hover()).join("\n---\n"));
}
