//! What the editor features and views make of the templates in `fixtures/templates.json`.

use std::sync::Arc;

use bpmn_lint::Settings;
use bpmn_model::TextRange;
use bpmn_syntax::apply_edits;
use bpmn_template::Library;
use expect_test::expect;
use itertools::Itertools;
use serde_json::json;

use crate::hover::{Markup, hover};
use crate::marked::Project;
use crate::{Action, completion, refactorings, views};

const TASK: &str = r#"<serviceTask id="A" zeebe:modelerTemplate="shop.http" zeebe:modelerTemplateVersion="1">
<extensionElements><zeebe:ioMapping>
<zeebe:input source="POST" target="method"/><zeebe:input source="https://a" target="url"/>
</zeebe:ioMapping></extensionElements></serviceTask>"#;

/// The task with `marked`, which has the cursor, in place of `old`.
fn project(old: &str, marked: &str) -> Project {
    let (mut project, mut settings) = (Project::new(&TASK.replace(old, marked), &[]), Settings::default());
    settings.templates = Library::of_text(include_str!("../../../fixtures/templates.json"));
    project.analysis = project.analysis.with_settings(Arc::new(settings));
    project
}

#[test]
fn ids_versions_properties_and_choices_are_completed() {
    let offered = |(old, marked)| {
        let project = project(old, marked);
        let found = completion::complete(&project.analysis, project.offset).into_iter().take(2);
        found.map(|it| format!("{} ({}) {}\n", it.label, it.detail.unwrap_or_default(), it.text)).join("")
    };
    let places = [
        ("shop.http", "$0"),
        (r#""1""#, r#""$0""#),
        ("POST", "$0"),
        (r#""url""#, r#""$0""#),
        ("\n</zeebe:ioMapping>", "\n$0\n</zeebe:ioMapping>"),
    ];
    expect![[r#"
        shop.http (HTTP call: Calls a web service.) shop.http

        2 (for Camunda ^8.6) 2
        1 () 1

        GET (Read) GET
        POST (Send) POST

        url (URL: Where the service is.) url
        body (Body) body

        body (Body) <zeebe:input target="body" source="${1:={\}}" />
        timeout (Timeout) <zeebe:input target="timeout" source="${1:=20}" />
    "#]]
    .assert_eq(&places.map(offered).join("\n"));
}

#[test]
fn a_hover_explains_the_template_and_each_property() {
    let explained = |(old, marked)| {
        let project = project(old, marked);
        hover(&project.analysis, project.viewpoint(), project.offset, Markup::Plain).unwrap().text
    };
    let places =
        [("shop.http", "shop.$0http"), ("https://a", "https$0://a"), ("method", "me$0thod"), (r#""A""#, r#""$0A""#)];
    expect![[r#"
        Template HTTP call (shop.http)

        Calls a web service.

        - Version: 1
        - Other versions: 2
        - Needs: url
        - File: templates.json
        ---
        Property URL (url)

        Where the service is.

        Required; may be FEEL; matches ^https://
        ---
        Variable method

        - Type: string
        - Value: "POST"
        - Set by: A (input mapping)
        - Seen only within: A

        Property Method (method)

        - Default: GET
        - Choices: GET (Read), POST (Send)
        ---
        Service task (A)

        - Template: HTTP call"#]]
    .assert_eq(&places.map(explained).join("\n---\n"));
}

#[test]
fn a_refactoring_applies_or_upgrades_a_template() {
    let titles = |project: &Project| {
        let mut offers = refactorings(&project.analysis, TextRange::empty(project.offset));
        offers.retain(|offer| offer.action == Action::Template);
        let edits = offers[0].apply(&project.analysis).unwrap().edits;
        assert!(apply_edits(project.analysis.text(), &edits).contains(r#"type="http:2""#));
        offers.iter().map(|offer| &offer.title).join(", ")
    };
    assert_eq!(titles(&project(r#"id="A""#, r#"id="$0A""#)), r#"Change to version 2 of the template "HTTP call""#);
    assert_eq!(titles(&project(TASK, r#"<task id="$0A"/><!-- zeebe: -->"#)), r#"Apply the template "HTTP call""#);
}

#[test]
fn the_views_tell_which_templates_there_are_and_what_they_need() {
    let project = project("POST", "POST$0");
    let requests =
        [json!({ "view": "templates" }), json!({ "view": "templates", "id": "shop.http" }), json!({ "id": "A" })];
    let views = requests.map(|request| views::show_json(&project.analysis, request).unwrap().to_string());
    expect![[r#"
        templates:
          shop.http "HTTP call" version=2 for=task becomes=serviceTask needs=url # Calls a web service.
          shop.webhook "Webhook" for=event becomes=intermediateCatchEvent:message

        template: shop.http "HTTP call" version=2 for=task becomes=serviceTask needs=url versions=2,1 # Calls a web service.
        properties:
          method "Method" choices=GET,POST default=GET
          url "URL" (required; may be FEEL; matches ^https://) # Where the service is.
          body "Body" (FEEL; if `method` is `POST`) default="={}"
          timeout "Timeout" (a number) default="=30"
          result "Result" (FEEL)

        element: serviceTask A in=P line=3
          zeebe:modelerTemplate=shop.http
          zeebe:modelerTemplateVersion=1
          zeebe:ioMapping
            zeebe:input(source=POST target=method)
            zeebe:input(source=https://a target=url)
        template: shop.http "HTTP call" version=1 # Calls a web service.
        properties:
          method "Method" choices=GET,POST value=POST
          url "URL" (required; may be FEEL; matches ^https://) value=https://a
          body "Body" (FEEL)
          timeout "Timeout" (a number)
          proxy "Proxy"
        problems:
          error c8/implementation A: Service task `A` has no implementation: add a `zeebe:taskDefinition`
          warning lint/no-disconnected A: Service task `A` is not connected to anything
    "#]].assert_eq(&views.join("\n"));
}
