use bpmn_syntax::json::parse;
use expect_test::expect;
use itertools::Itertools;
use serde_json::{Value, json};

use super::Form;

fn read(components: Value) -> (String, Form) {
    let text = json!({"id": "F", "components": components}).to_string();
    let form = Form::read(parse(&text).root.as_ref());
    (text, form)
}

fn reads(components: Value) -> String {
    let (text, form) = read(components);
    form.mentions().iter().filter(|it| !it.is_write).map(|it| &text[it.range]).join(" ")
}

fn faults(written: &str) -> String {
    let (text, form) = read(json!([{"type": "text", "text": written}]));
    form.faults.iter().map(|(range, message)| format!("`{}`: {message}\n", &text[*range])).collect()
}

#[test]
fn fields_set_typed_variables() {
    let options = json!([{"value": "gold"}, {"value": "plain"}]);
    let (_, form) = read(json!([
        {"type": "select", "key": "tier", "values": options},
        {"type": "select", "key": "city", "values": options, "valuesKey": "cities"},
        {"type": "taglist", "key": "tags", "values": options},
        {"type": "number", "key": "order.total"},
        {"type": "number", "key": "order.code", "serializeToString": true},
        {"type": "group", "components": [{"type": "checkbox", "key": "agreed"}, {"type": "button", "key": "send"}]},
        {"type": "group", "path": "address", "components": [{"type": "textfield", "key": "street"}]},
        {"type": "dynamiclist", "path": "lines", "components": [{"type": "datetime", "key": "due"}]},
        {"type": "textfield", "key": "shown", "readonly": true},
    ]));
    expect![[r#"
        tier: "gold" | "plain"
        city: unknown
        tags: list<"gold" | "plain">
        order: {total: number, code: string}
        agreed: boolean
        address: {street: string}
        lines: list<{due: string}>
    "#]]
    .assert_eq(&form.outputs().iter().map(|(name, of)| format!("{name}: {of}\n")).join(""));
}

#[test]
fn names_are_variables_except_where_a_list_or_loop_gives_them() {
    let text = |text: &str| json!({"type": "text", "text": text});
    let list =
        |path: &str, inner: Value| json!({"type": "dynamiclist", "path": path, "components": [{"key": "k"}, inner]});
    assert_eq!(
        reads(json!([text("=\"a\" + b.c + this.d"), text("e {{f}} {{=g}} {{#if h}}{{j}}{{/if}}")])),
        "b d f g h j"
    );
    assert_eq!(reads(json!([text("{{#loop a}}{{b}} {{this.c}} {{parent.d}}{{/loop}} {{e}}")])), "a d e");
    assert_eq!(reads(json!([list("l", text("=a + this.b + parent.c + _parent_.d + i[1]"))])), "a c d");
    assert_eq!(reads(json!([list("l", list("m", text("=parent.a + parent.parent.b + c")))])), "b c");
    assert_eq!(
        reads(json!([{"key": "a.b", "disabled": true}, {"key": "c", "valuesKey": "d"}, text("=e == first name")])),
        "a d e"
    );
}

#[test]
fn only_what_the_browser_refuses_is_broken() {
    let lenient = [
        "=a == 1",
        "=\"a\" + if b then \"c\" else \"d\"",
        "=cost of sales > 1",
        "=a = b > 1",
        "=first name = 1",
        "=ready? and x > 1e3",
        "={a b: 1}",
        "=> 5",
        "=",
        "{{}}",
        "a {{ b",
        "=a € b",
    ];
    assert_eq!(lenient.map(faults).concat(), "");
    for broken in ["=a && b", "=a == 'x'", "=count(a", "=a +", "=if a then 1", "=\"a", "{{a +}}", "{{#if !a}}{{/if}}"] {
        assert_eq!(faults(broken).lines().count(), 1, "{broken}");
    }
    let templates = ["{{#if a}}", "{{/if}}", "{{#loop a}}{{/if}}", "{{a}} {{b", "{{#each a}}{{/each}}", "{{{}}"];
    expect![[r#"
        `{{#if a}}`: This block has no `{{/if}}`
        `{{/if}}`: No `{{#if …}}` is open here
        `{{/if}}`: The open block is closed by `{{/loop}}`
        `{{`: This `{{` has no `}}`
        `{{#each a}}`: A template has only the blocks `{{#if …}}…{{/if}}` and `{{#loop …}}…{{/loop}}`
        `{`: The expression ends early: add a name after `{`
    "#]]
    .assert_eq(&templates.map(faults).concat());
}
