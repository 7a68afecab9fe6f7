use bpmn_model::{Model, sample};
use expect_test::expect;

use crate::testing::{findings, report};

#[test]
fn a_slip_of_an_items_field_is_found_and_other_names_are_left_alone() {
    let form = r#"{"type": "dynamiclist", "path": "lines", "components": [
        {"type": "number", "key": "quantity"}, {"type": "textfield", "key": "line"},
        {"type": "text", "text": "{{this.quantty}} of {{stock}} for {{line}} {{#loop parts}}{{liens}}{{/loop}}"}]},
        {"type": "textfield", "key": "firstName"}, {"type": "textfield", "key": "first_name", "readonly": true}"#;
    expect![[r#"
        form/unknown-value `quantty`: There is no field `quantty`; did you mean `quantity`?
    "#]]
    .assert_eq(&report("form/", form));
}

#[test]
fn an_embedded_form_is_checked_where_it_is_written() {
    let form = r#"{"components": [{"type": "text", "text": "=\&quot;a\&quot; &amp;&amp; b"}]}"#;
    let content =
        format!("<extensionElements><zeebe:userTaskForm id='F'>{form}</zeebe:userTaskForm></extensionElements>");
    let model = Model::parse(sample(&content));
    assert_eq!(&model.text()[findings("form/", &model)[0].range], "&amp;&amp;");
}
