//! Reading templates, and judging conditions. What applying one writes is tested in `edit`.

use bpmn_model::{Model, sample};
use expect_test::expect;
use itertools::Itertools;

use crate::{Applied, Library, Link, Plan, Refusal};

const SCHEMA: &str = r#""$schema": "zeebe-element-templates-json-schema""#;

fn template(fields: &str, properties: &str) -> String {
    format!(r#"{{"id": "t", "name": "T", "appliesTo": ["bpmn:Task"], {fields}, "properties": [{properties}]}}"#)
}

/// A `zeebe:property` of this id, with further fields.
fn property(id: &str, fields: &str) -> String {
    format!(r#"{{"id": "{id}", {fields}, "binding": {{"type": "zeebe:property", "name": "{id}"}}}}"#)
}

fn faults(text: &str) -> String {
    let library = Library::of_text(text);
    let contents = library.files()[0].contents();
    assert_eq!(contents.templates.is_empty(), contents.faults.iter().any(|fault| fault.is_fatal), "{text}");
    let weight = |is_fatal| if is_fatal { "error" } else { "doubt" };
    contents.faults.iter().map(|it| format!("{} {}: {}\n", weight(it.is_fatal), &text[it.range], it.message)).collect()
}

#[test]
fn the_fixture_loads() {
    let library = Library::of_text(include_str!("../../../fixtures/templates.json"));
    assert!(library.files()[0].contents().faults.is_empty());
    assert_eq!(library.all(None).map(|template| template.engine.name).join(" "), "c8 c8 c8 c7 c7");
}

#[test]
fn a_broken_template_says_where_and_is_not_loaded() {
    let of_property = |text: &str| template(SCHEMA, text);
    let texts = [
        "[1]".to_owned(),
        r#"{"id": "t",}"#.to_owned(),
        r#"{"id": 7, "appliesTo": ["Task"], "properties": {}}"#.to_owned(),
        template(r#""version": 1.5, "engines": {"camunda": "new"}"#, ""),
        template(r#""elementType": {"value": "bpmn:EndEvent"}"#, ""),
        template(r#""version": 1"#, &property("a", r#""type": "String""#)),
        of_property(r#"{"binding": {"type": "zeebe:imput"}}, {"binding": {"type": "zeebe:input"}}, {}"#),
        of_property(r#"{"binding": {"type": "zeebe:taskDefinition", "property": "retry"}}"#),
        of_property(r#"{"binding": {"type": "zeebe:calledDecision", "property": "decisionId"}}"#),
        of_property(&property("a", r#""type": "Dropdown", "feel": "optional""#)),
        of_property(&property("a", r#""optional": true, "constraints": {"notEmpty": true}"#)),
        of_property(&property("a", r#""condition": {"property": "a", "equals": 1}"#)),
    ];
    expect![[r#"
        error 1: A template must be an object
        error ,: Trailing commas are not allowed
        error {: `name` is missing
        error 7: This must be a string
        error "Task": `Task` is no type of BPMN element; did you mean `bpmn:Task`?
        error {: This must be a list
        error 1.5: This must be a whole number
        error "new": This is no range of versions, such as `^8.6` or `>=8.5 <8.8`
        error "bpmn:EndEvent": The template does not apply to this type: add it to `appliesTo`
        error "zeebe:property": This is for Camunda 8, so `$schema` must name `@camunda/zeebe-element-templates-json-schema`
        error "zeebe:imput": `zeebe:imput` is not known here; did you mean `zeebe:input`?
        error {: `name` is missing
        error {: `binding` is missing
        error "retry": `retry` is not known here; use one of `type`, `retries`
        error {: This needs a property that is bound to the `resultVariable` of `zeebe:calledDecision`
        error {: `choices` is missing
        error "optional": Only a `String`, `Text`, `Number` or `Boolean` can have `feel`
        error true: A property that must not be empty cannot be optional
        error "a": A property's condition cannot be about that property
    "#]].assert_eq(&texts.iter().map(|text| faults(text)).join(""));
}

#[test]
fn what_cannot_be_meant_is_doubted_and_still_loaded() {
    let properties = [
        property("colour", r#""type": "Dropdown", "value": "pink", "choices": [{"name": "Red", "value": "red"}]"#),
        property("a", r#""condition": {"property": "color", "equals": "red"}"#),
        property("b", r#""feel": "optional", "value": "=\"a\" == 1""#),
        property("c", r#""constraints": {"pattern": "^(?!x)"}"#),
        r#"{"binding": {"type": "property", "name": "colour"}}"#.to_owned(),
    ];
    expect![[r#"
        doubt pink: `pink` is none of the choices
        doubt "color": No property has the id `color`; did you mean `colour`?
        doubt ==: FEEL compares with a single `=`
        doubt "^(?!x)": Values are not checked against this pattern: look-around is not supported
        doubt "colour": BPMN has no attribute `colour`, so engines refuse an element with it
    "#]]
    .assert_eq(&faults(&template(SCHEMA, &properties.join(", "))));
}

#[test]
fn conditions_compare_as_the_modeler_does() {
    let condition = |id: &str, condition: &str| property(id, &format!(r#""condition": {{{condition}}}"#));
    let properties = [
        property("count", r#""type": "Number", "feel": "static""#),
        property("flag", r#""type": "Boolean""#),
        property("text", r#""type": "String""#),
        condition("number", r#""property": "count", "oneOf": [1, 2]"#),
        condition("boolean", r#""property": "flag", "equals": true"#),
        condition("notText", r#""property": "flag", "equals": "true""#),
        condition("empty", r#""property": "text", "isEmpty": true"#),
        condition(
            "both",
            r#""allMatch": [{"property": "number", "isActive": true}, {"property": "notText", "isActive": false}]"#,
        ),
        condition("hen", r#""property": "egg", "isActive": true"#),
        condition("egg", r#""property": "hen", "isActive": true"#),
    ];
    let library = Library::of_text(&template(SCHEMA, &properties.join(", ")));
    let model = Model::parse(sample(
        r#"<task id="A" zeebe:modelerTemplate="t"><extensionElements><zeebe:properties>
        <zeebe:property name="count" value="=2.0"/><zeebe:property name="flag" value="true"/>
        </zeebe:properties></extensionElements></task>"#,
    ));
    let applied = Applied::of(Link::of(model.by_id("A").unwrap()).unwrap(), &library).unwrap();
    assert_eq!(applied.active().skip(3).map(|field| &field.property.key).join(" "), "number boolean empty both");
}

#[test]
fn conditions_that_never_settle_are_refused() {
    let unless = |id, other, is_empty| {
        property(id, &format!(r#""value": "x", "condition": {{"property": "{other}", "isEmpty": {is_empty}}}"#))
    };
    let library = Library::of_text(&template(SCHEMA, &[unless("a", "b", true), unless("b", "a", false)].join(", ")));
    let model = Model::parse(sample(r#"<task id="A"/>"#));
    let plan = Plan::new(library.all(None).next().unwrap(), model.by_id("A").unwrap(), &library, &[]);
    assert!(matches!(plan, Err(Refusal::Unsettled)));
}
