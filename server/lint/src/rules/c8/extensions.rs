//! The shape of `zeebe:` elements.

use bpmn_edit::FixOp;
use bpmn_model::{Element, Kind, Namespace};
use bpmn_semantics::camunda8::is_deployed;

use super::{deployed, refused_if};
use crate::Level;
use crate::context::Context;
use crate::rules::clashes;
use crate::rules::deployment::{filled, place};
use crate::rules::fixes::{set, unset};

rules! {
    /// Finds a `zeebe:` element without an attribute that the engine needs. An empty one counts as missing.
    ATTRIBUTE_MISSING = "c8/attribute-missing", Refused,
    wrong: r#"<serviceTask id="Charge"><extensionElements><zeebe:taskDefinition retries="5"/></extensionElements></serviceTask>"#,
    right: r#"<serviceTask id="Charge"><extensionElements><zeebe:taskDefinition type="charge" retries="5"/></extensionElements></serviceTask>"#;

    /// Finds two `zeebe:` elements of a kind of which the engine reads one.
    DUPLICATE_EXTENSION = "c8/duplicate-extension", Refused,
    wrong: r#"<task id="Pay"><extensionElements><zeebe:ioMapping/><zeebe:ioMapping/></extensionElements></task>"#,
    right: r#"<task id="Pay"><extensionElements><zeebe:ioMapping/></extensionElements></task>"#;

    /// Finds an unknown `bindingType`, or one that does not go with the `versionTag`.
    BINDING = "c8/binding", Refused,
    wrong: r#"<callActivity id="Ship">
  <extensionElements><zeebe:calledElement processId="Shipping" bindingType="versionTag"/></extensionElements>
</callActivity>"#,
    right: r#"<callActivity id="Ship">
  <extensionElements><zeebe:calledElement processId="Shipping" bindingType="versionTag" versionTag="v2"/></extensionElements>
</callActivity>"#;

    /// Finds a task header whose key is taken, by another header or by the engine.
    HEADER = "c8/header", Refused,
    wrong: r#"<serviceTask id="Charge"><extensionElements>
  <zeebe:taskDefinition type="charge"/>
  <zeebe:taskHeaders><zeebe:header key="card" value="debit"/><zeebe:header key="card" value="credit"/></zeebe:taskHeaders>
</extensionElements></serviceTask>"#,
    right: r#"<serviceTask id="Charge"><extensionElements>
  <zeebe:taskDefinition type="charge"/>
  <zeebe:taskHeaders><zeebe:header key="card" value="debit"/></zeebe:taskHeaders>
</extensionElements></serviceTask>"#;

    /// Finds a conditional filter for a change other than `create` and `update`.
    CONDITIONAL_FILTER = "c8/conditional-filter", Refused,
    wrong: r#"<intermediateCatchEvent id="Wait"><conditionalEventDefinition id="Paid">
  <extensionElements><zeebe:conditionalFilter variableEvents="delete"/></extensionElements>
  <condition>=paid</condition>
</conditionalEventDefinition></intermediateCatchEvent>"#,
    right: r#"<intermediateCatchEvent id="Wait"><conditionalEventDefinition id="Paid">
  <extensionElements><zeebe:conditionalFilter variableEvents="create, update"/></extensionElements>
  <condition>=paid</condition>
</conditionalEventDefinition></intermediateCatchEvent>"#;
}

const REQUIRED: [(Kind, &[&str]); 9] = [
    (Kind::ZeebeTaskDefinition, &["type"]),
    (Kind::ZeebeScript, &["expression", "resultVariable"]),
    (Kind::ZeebeCalledDecision, &["decisionId", "resultVariable"]),
    (Kind::ZeebeCalledElement, &["processId"]),
    (Kind::ZeebeSubscription, &["correlationKey"]),
    (Kind::ZeebePublishMessage, &["correlationKey"]),
    (Kind::ZeebeLinkedResource, &["resourceId", "resourceType"]),
    (Kind::ZeebeExecutionListener, &["eventType", "type"]),
    (Kind::ZeebeTaskListener, &["eventType", "type"]),
];

fn check(cx: &mut Context<'_>) {
    let model = cx.model;
    for (kind, names) in REQUIRED {
        for element in model.all(kind) {
            for name in names.iter().filter(|name| filled(element, name).is_none() && is_deployed(element)) {
                let message = format!("The `zeebe:{}` of {} needs `{name}`", kind.tag(), element.owner().described());
                cx.report(&ATTRIBUTE_MISSING, element, message).at(place(element, name));
            }
        }
    }
    check_duplicates(cx);
    for kind in
        [Kind::ZeebeCalledElement, Kind::ZeebeCalledDecision, Kind::ZeebeFormDefinition, Kind::ZeebeLinkedResource]
    {
        deployed(model, kind).for_each(|reference| check_binding(cx, reference));
    }
    check_headers(cx);
    for tag in deployed(model, Kind::ZeebeVersionTag).filter(|&tag| filled(tag, "value").is_none()) {
        cx.report(&ATTRIBUTE_MISSING, tag, "This `zeebe:versionTag` has no `value`, so it tags nothing")
            .level(Level::Warning)
            .safe_fix("Remove it", [FixOp::Remove(tag.key())]);
    }
    for filter in deployed(model, Kind::ZeebeConditionalFilter) {
        let Some(events) = filter.attribute("variableEvents") else { continue };
        for event in
            events.as_str().split(',').map(str::trim).filter(|event| !matches!(*event, "" | "create" | "update"))
        {
            cx.report(&CONDITIONAL_FILTER, filter, "A filter knows only the events `create` and `update`")
                .at(events.value().range_of(event));
        }
    }
}

fn check_duplicates(cx: &mut Context<'_>) {
    let is_single = |extension: &Element<'_>| {
        let kind = extension.kind();
        let may_repeat = matches!(kind, Kind::ZeebeProperties | Kind::ZeebeUserTaskForm | Kind::ZeebeSubscription);
        kind.namespace() == Namespace::Zeebe && !may_repeat
    };
    let crowded = cx.model.all(Kind::ExtensionElements).filter(|list| list.children().nth(1).is_some());
    let singles = crowded.flat_map(Element::children).filter(is_single);
    for (first, second) in clashes(singles.map(|single| ((single.parent(), single.kind()), single))) {
        let is_read =
            second.extension_host().is_some_and(|host| second.kind().hosts().iter().any(|&kind| host.is(kind)));
        if is_read && second.is_executable() {
            cx.report(
                &DUPLICATE_EXTENSION,
                second,
                format!("{} has a second `zeebe:{}`: merge them", second.owner().title(), second.kind().tag()),
            )
            .related(first.tag_range(), "The first is here");
        }
    }
}

fn check_binding<'m>(cx: &mut Context<'m>, reference: Element<'m>) {
    let tag = reference.attribute("versionTag").filter(|tag| !tag.as_str().trim().is_empty());
    let level = refused_if(!reference.is(Kind::ZeebeLinkedResource));
    match (filled(reference, "bindingType"), tag) {
        (Some("versionTag"), Some(_)) | (None | Some("latest" | "deployment"), None) => {}
        (Some("versionTag"), None) => {
            cx.report(&BINDING, reference, "The binding `versionTag` needs a `versionTag`")
                .at(place(reference, "bindingType"))
                .level(level);
        }
        (None | Some("latest" | "deployment"), Some(tag)) => {
            cx.report(&BINDING, reference, "A `versionTag` needs `bindingType=\"versionTag\"`")
                .at(tag.range())
                .level(level)
                .unsafe_fix("Bind to this version tag", [set(reference, "bindingType", "versionTag")])
                .unsafe_fix("Remove the version tag", [unset(reference, tag)]);
        }
        _ => {
            cx.report(&BINDING, reference, "`bindingType` must be `latest`, `deployment` or `versionTag`")
                .at(place(reference, "bindingType"));
        }
    }
}

fn check_headers(cx: &mut Context<'_>) {
    let headers: Vec<_> =
        deployed(cx.model, Kind::ZeebeHeader).filter_map(|header| Some((header, filled(header, "key")?))).collect();
    for &(header, _) in headers.iter().filter(|(_, key)| key.starts_with("io.camunda.zeebe:")) {
        cx.report(&HEADER, header, "Keys that start with `io.camunda.zeebe:` are the engine's own")
            .at(place(header, "key"));
    }
    for (first, header) in clashes(headers.iter().map(|&(header, key)| ((header.parent(), key), header))) {
        cx.report(&HEADER, header, "Another header has this key")
            .at(place(header, "key"))
            .related(place(first, "key"), "The other is here");
    }
}
