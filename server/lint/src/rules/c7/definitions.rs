//! The file as a whole: imports, the diagram, root elements and the history time to live.

use bpmn_edit::FixOp;
use bpmn_model::{Element, Kind, Version};
use bpmn_semantics::camunda7::camunda;
use bpmn_syntax::{LeafKind, TextEdit};

use super::{AnyId, camunda_name, deployed};
use crate::Level;
use crate::context::Context;
use crate::rules::clashes;
use crate::rules::deployment::events::check_signal_names;
use crate::rules::deployment::place;
use crate::rules::fixes::set;

rules! {
    /// Finds an `import`.
    ///
    /// The engine has no importer for any type, and refuses the file even if nothing uses the import.
    IMPORT = "c7/import", Refused,
    wrong: r#"<import namespace="urn:types" location="types.xsd" importType="http://www.w3.org/2001/XMLSchema"/>
<process id="Order" isExecutable="true"/>"#,
    right: r#"<process id="Order" isExecutable="true"/>"#;

    /// Finds a plane, shape or edge that depicts nothing.
    ///
    /// The engine reads the diagram too. Such a shape is mostly left over from an element that was deleted as text.
    DI_REFERENCE = "c7/di-reference", Refused, supersedes: ["schema/dangling-reference"],
    wrong: r#"<task id="Pay"/>
<bpmndi:BPMNDiagram><bpmndi:BPMNPlane bpmnElement="P">
  <bpmndi:BPMNShape id="Shape" bpmnElement="Deleted"><dc:Bounds x="0" y="0" width="100" height="80"/></bpmndi:BPMNShape>
</bpmndi:BPMNPlane></bpmndi:BPMNDiagram>"#,
    right: r#"<task id="Pay"/>
<bpmndi:BPMNDiagram><bpmndi:BPMNPlane bpmnElement="P">
  <bpmndi:BPMNShape id="Shape" bpmnElement="Pay"><dc:Bounds x="0" y="0" width="100" height="80"/></bpmndi:BPMNShape>
</bpmndi:BPMNPlane></bpmndi:BPMNDiagram>"#;

    /// Finds a signal, error, escalation or executable process without an id.
    ROOT_ID = "c7/root-id", Refused,
    wrong: r#"<error errorCode="DECLINED"/>"#,
    right: r#"<error id="Declined" errorCode="DECLINED"/>"#;

    /// Finds a signal without a name, or with the name of another.
    ///
    /// The engine checks every signal of the file, used or not. Events that mean one signal must share one element.
    SIGNAL_NAME = "c7/signal-name", Refused, supersedes: ["lint/global"],
    wrong: r#"<signal id="Stop" name="stop"/>
<signal id="Halt" name="stop"/>"#,
    right: r#"<signal id="Stop" name="stop"/>"#;

    /// Finds a DOCTYPE.
    ///
    /// The engine refuses it unless `enableXxeProcessing` is on. A BPMN file needs none.
    DOCTYPE = "c7/doctype", Warning,
    wrong: r#"<!DOCTYPE definitions>
<definitions xmlns="http://www.omg.org/spec/BPMN/20100524/MODEL" targetNamespace="urn:sample"/>"#,
    right: r#"<definitions xmlns="http://www.omg.org/spec/BPMN/20100524/MODEL" targetNamespace="urn:sample"/>"#;

    /// Finds a history time to live that is no number of days.
    ///
    /// The engine takes a whole number from 0 on, or the same as `P180D`.
    TTL_VALUE = "c7/ttl-value", Refused,
    wrong: r#"<process id="Order" isExecutable="true" camunda:historyTimeToLive="P6M"/>"#,
    right: r#"<process id="Order" isExecutable="true" camunda:historyTimeToLive="P180D"/>"#;

    /// Finds an executable process without a history time to live.
    ///
    /// Since 7.20 the engine refuses it, so it is an error where the file or the settings state such a version. If your
    /// engine has a default time to live or does not enforce one, turn the setting `enforce-ttl` off.
    ///
    /// The fix keeps history for 180 days. It is unsafe, since history cleanup then deletes what is older.
    TTL_MISSING = "c7/ttl-missing", Warning,
    wrong: r#"<process id="Order" isExecutable="true"/>"#,
    right: r#"<process id="Order" isExecutable="true" camunda:historyTimeToLive="180"/>"#;

    /// Finds two elements where the engine reads only one.
    ///
    /// These are `camunda:inputOutput`, `camunda:formData`, an event's definitions of one kind, and `collaboration`.
    DUPLICATE_CHILD = "c7/duplicate-child", Refused, supersedes: ["lint/single-event-definition"],
    wrong: r#"<endEvent id="Stop"><terminateEventDefinition/><terminateEventDefinition/></endEvent>"#,
    right: r#"<endEvent id="Stop"><terminateEventDefinition/></endEvent>"#;
}

fn check(cx: &mut Context<'_>) {
    let model = cx.model;
    for import in model.all(Kind::Import) {
        cx.report(&IMPORT, import, "Camunda 7 refuses every `import`")
            .unsafe_fix("Remove the import", [FixOp::Remove(import.key())]);
    }
    let roots = [Kind::Signal, Kind::Error, Kind::Escalation].into_iter().flat_map(|kind| model.all(kind));
    for root in roots.chain(deployed(model, Kind::Process)).filter(|root| root.attribute("id").is_none()) {
        cx.report(&ROOT_ID, root, format!("{} needs an `id`", root.title()));
    }
    deployed(model, Kind::Process).for_each(|process| check_ttl(cx, process));
    check_doctype(cx);
    check_signal_names(cx, &SIGNAL_NAME);
    check_diagram(cx);
    check_duplicates(cx);
}

fn check_doctype(cx: &mut Context<'_>) {
    let model = cx.model;
    for doctype in model.document().leaves().iter().filter(|leaf| leaf.kind == LeafKind::Doctype) {
        let declares_nothing = !model.text()[doctype.range].contains('[');
        cx.report_range(&DOCTYPE, doctype.range, "Camunda 7 refuses a DOCTYPE unless it is configured to allow one")
            .fix("Remove the DOCTYPE", declares_nothing, [FixOp::Text(TextEdit::replace(doctype.range, ""))]);
    }
}

fn check_ttl<'m>(cx: &mut Context<'m>, process: Element<'m>) {
    match camunda(process, "historyTimeToLive").filter(|ttl| !ttl.as_str().is_empty()) {
        Some(ttl) if !is_time_to_live(ttl.as_str()) => {
            cx.report(&TTL_VALUE, process, "Write the history time to live in days, as `180` or `P180D`")
                .at(ttl.value().range());
        }
        None if cx.settings.enforce_ttl => {
            let is_enforced = cx.profile.version.is_some_and(|version| version >= Version::new(7, 20));
            let message = format!("{} has no `historyTimeToLive`, which Camunda needs since 7.20", process.title());
            cx.report(&TTL_MISSING, process, message)
                .level(if is_enforced { Level::Refused } else { Level::Warning })
                .unsafe_fix("Keep history for 180 days", [set(process, camunda_name("historyTimeToLive"), "180")]);
        }
        _ => {}
    }
}

pub(in crate::rules) fn is_time_to_live(text: &str) -> bool {
    let period = text.strip_prefix('P').and_then(|rest| rest.strip_suffix('D'));
    let days = period.filter(|days| days.bytes().all(|byte| byte.is_ascii_digit())).unwrap_or(text);
    days.parse::<i32>().is_ok_and(|days| days >= 0)
}

fn check_diagram(cx: &mut Context<'_>) {
    let model = cx.model;
    let is_executable = deployed(model, Kind::Process).next().is_some();
    let mut ids = AnyId::default();
    for item in [Kind::Plane, Kind::Shape, Kind::Edge].into_iter().flat_map(|kind| model.all(kind)) {
        let must_resolve = item.kind() == Kind::Edge || (item.kind() == Kind::Shape && is_executable);
        let message = match item.value("bpmnElement") {
            None | Some("") => format!("This `{}` needs a `bpmnElement`", item.kind().tag()),
            Some(id) if must_resolve && !ids.is_named(item, "bpmnElement") => {
                format!("This `{}` depicts `{id}`, but nothing has that id", item.kind().tag())
            }
            Some(_) => continue,
        };
        let is_only_prefixed = item.target("bpmnElement").is_some();
        let report = cx.report(&DI_REFERENCE, item, message).at(place(item, "bpmnElement"));
        if let Some(id) = item.target("bpmnElement").and_then(Element::id) {
            report.safe_fix("Remove the prefix", [set(item, "bpmnElement", id)]);
        }
        if item.kind() != Kind::Plane && !is_only_prefixed {
            report.unsafe_fix("Remove it from the diagram", [FixOp::Remove(item.key())]);
        }
    }
}

fn check_duplicates(cx: &mut Context<'_>) {
    let model = cx.model;
    let vendor = [Kind::CamundaInputOutput, Kind::CamundaFormData].into_iter().flat_map(|kind| deployed(model, kind));
    let vendor = vendor.filter(|&extension| extension.extension_host().is_some_and(|host| host.is(Kind::FlowNode)));
    let collaborations = model.all(Kind::Collaboration).filter(|found| found.kind() == Kind::Collaboration);
    let singles = vendor.chain(deployed(model, Kind::EventDefinition)).chain(collaborations);
    for (first, second) in clashes(singles.map(|single| ((single.parent(), single.kind()), single))) {
        let holder = if second.is(Kind::Collaboration) { "The file".to_owned() } else { second.owner().title() };
        cx.report(&DUPLICATE_CHILD, second, format!("{holder} has a second `{}`: merge them", second.kind().tag()))
            .related(first.tag_range(), "The first is here");
    }
}
