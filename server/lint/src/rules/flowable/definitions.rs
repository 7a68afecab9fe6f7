//! The file as a whole: its processes, root elements and data objects, and what must fit the database.

use bpmn_model::{Element, Kind, Namespace};
use bpmn_semantics::flowable::is_deployed;

use super::{is_activiti, is_at_top, refused_if};
use crate::Level;
use crate::context::Context;
use crate::rules::deployment::events::check_signal_names;
use crate::rules::deployment::{check_length, filled, place};
use crate::rules::fixes::{set, unset};

rules! {
    /// Finds a file without a process to deploy.
    ///
    /// A process needs an `id`. It is executable unless `isExecutable` says otherwise.
    NO_PROCESS = "flowable/no-process", Refused,
    wrong: r#"<process id="Order" isExecutable="false"/>"#,
    right: r#"<process id="Order"/>"#;

    /// Finds a signal without an id or a name, with the name of another, or with an unknown scope.
    ///
    /// The engine checks every signal of the file, used or not. The scope is `global` or `processInstance`.
    SIGNAL = "flowable/signal", Refused, supersedes: ["lint/global"],
    wrong: r#"<signal id="Stop" name="stop" flowable:scope="local"/>
<process id="Order"/>"#,
    right: r#"<signal id="Stop" name="stop" flowable:scope="processInstance"/>
<process id="Order"/>"#;

    /// Finds an error whose code is empty.
    ERROR_CODE = "flowable/error-code", Refused,
    wrong: r#"<error id="Declined" errorCode=""/>
<process id="Order"/>"#,
    right: r#"<error id="Declined" errorCode="DECLINED"/>
<process id="Order"/>"#;

    /// Finds a message whose item definition the engine cannot find.
    ///
    /// The `itemRef` needs a prefix for the file's `targetNamespace`, and the item definition a `structureRef`.
    ITEM_REF = "flowable/item-ref", Refused, supersedes: ["schema/dangling-reference"],
    wrong: r#"<message id="Paid" name="paid" itemRef="Payment"/>
<process id="Order"/>"#,
    right: r#"<message id="Paid" name="paid"/>
<process id="Order"/>"#;

    /// Finds a data object without a name, or with a value that is not of its type.
    ///
    /// The engine makes a variable of each data object.
    DATA_OBJECT = "flowable/data-object", Refused,
    wrong: r#"<dataObject id="Total"/>"#,
    right: r#"<dataObject id="Total" name="total"/>"#;

    /// Finds an id, a name or a documentation that is longer than its column in the engine's database.
    ///
    /// Ids, the name of a process and the target namespace may have 255 characters, and the documentation of a process
    /// 2,000. The engine does not check the ids inside a sub-process, so there it is a warning.
    TOO_LONG = "flowable/too-long", Refused,
    wrong: concat!(r#"<process id="Order" name=""#, long_text!(), r#""/>"#),
    right: r#"<process id="Order" name="Order"/>"#;
}

const COLUMN: usize = 255;

fn check(cx: &mut Context<'_>) {
    let model = cx.model;
    check_processes(cx);
    check_signal_names(cx, &SIGNAL);
    model.all(Kind::Signal).for_each(|signal| check_signal(cx, signal));
    for error in model.all(Kind::Error).filter(|error| error.id().is_some() && error.value("errorCode") == Some("")) {
        cx.report(&ERROR_CODE, error, format!("{} has an empty `errorCode`", error.title()))
            .at(place(error, "errorCode"))
            .unsafe_fix("Use its id as the code", [set(error, "errorCode", error.id().unwrap_or_default())]);
    }
    model.all(Kind::Message).filter(|message| message.id().is_some()).for_each(|message| check_item(cx, message));
    model.all(Kind::DataObject).for_each(|object| check_data_object(cx, object));
    check_lengths(cx);
}

fn check_processes(cx: &mut Context<'_>) {
    let (model, processes) = (cx.model, cx.model.all(Kind::Process));
    if processes.clone().any(|process| process.id().is_some() && is_deployed(process)) {
        return;
    }
    match processes.max_by_key(|process| process.nodes().count()) {
        Some(process) if process.id().is_none() => _ = cx.report(&NO_PROCESS, process, "This process needs an `id`"),
        Some(process) => {
            cx.report(&NO_PROCESS, process, "No process of this file is executable")
                .at(place(process, "isExecutable"))
                .unsafe_fix("Make it executable", [set(process, "isExecutable", "true")]);
        }
        None => {
            if let Some(root) = model.definitions() {
                cx.report(&NO_PROCESS, root, "This file has no process");
            }
        }
    }
}

fn check_signal<'m>(cx: &mut Context<'m>, signal: Element<'m>) {
    if signal.attribute("id").is_none() {
        cx.report(&SIGNAL, signal, format!("{} needs an `id`", signal.title()));
    } else if signal.value("name") == Some("") {
        cx.report(&SIGNAL, signal, format!("{} needs a `name`", signal.title())).at(place(signal, "name"));
    }
    let scope = signal.vendor_attribute(Namespace::Flowable, "scope");
    if let Some(scope) = scope.filter(|scope| !matches!(scope.as_str(), "global" | "processInstance")) {
        cx.report(&SIGNAL, signal, "The scope of a signal is `global` or `processInstance`")
            .at(scope.range())
            .unsafe_fix("Keep it within the instance", [set(signal, scope, "processInstance")])
            .unsafe_fix("Let it reach all instances", [unset(signal, scope)]);
    }
}

fn check_item<'m>(cx: &mut Context<'m>, message: Element<'m>) {
    let Some(written) = filled(message, "itemRef") else { return };
    let is_own = |prefix| message.xml().uri_of_prefix(prefix) == cx.model.target_namespace();
    let item = cx.model.by_id(written.rsplit(':').next().unwrap_or_default()).filter(|it| it.is(Kind::ItemDefinition));
    let fault = match item {
        None => format!("No item definition has the id `{written}`"),
        Some(item) if filled(item, "structureRef").is_none() => format!("{} needs a `structureRef`", item.title()),
        Some(_) if written.split_once(':').is_some_and(|(prefix, _)| is_own(prefix)) => return,
        Some(_) if is_activiti(cx) && !written.contains(':') => return,
        Some(_) => "The engine finds an item definition only by a prefix for the `targetNamespace`".to_owned(),
    };
    cx.report(&ITEM_REF, message, fault)
        .at(place(message, "itemRef"))
        .unsafe_fix("Remove `itemRef`", [unset(message, "itemRef")]);
}

fn check_data_object<'m>(cx: &mut Context<'m>, object: Element<'m>) {
    let r#type =
        object.value("itemSubjectRef").and_then(|name| name.split_once(':')).map_or("string", |(_, name)| name);
    let is_valid: fn(&str) -> bool = match r#type {
        "int" => |text| text.parse::<i32>().is_ok(),
        "long" => |text| text.parse::<i64>().is_ok(),
        "double" => |text| text.trim_end_matches(['d', 'D', 'f', 'F']).parse::<f64>().is_ok(),
        "string" | "boolean" | "datetime" | "json" => |_| true,
        // The engine skips a data object of any other type.
        _ => return,
    };
    if filled(object, "name").is_none() {
        // Modelers put the name on the reference, which the engine does not read.
        let shown = object.referrers_as("dataObjectRef").find_map(Element::name);
        let report = cx.report(&DATA_OBJECT, object, format!("{} needs a `name`, for its variable", object.title()));
        if let Some(name) = shown.or(object.id()) {
            report.unsafe_fix(format!("Name it `{name}`"), [set(object, "name", name)]);
        }
    }
    let value = object.extension(Kind::NamedValue).filter(|value| !value.text().trimmed().is_empty());
    if let Some(value) = value.filter(|value| !is_valid(value.text().trimmed())) {
        cx.report(&DATA_OBJECT, value, format!("This value is no `{type}`")).at(value.text().trimmed_range());
    }
}

fn check_lengths(cx: &mut Context<'_>) {
    let (model, refused) = (cx.model, (&TOO_LONG, Level::Refused));
    let value = |element, name| Element::attribute(element, name).map(|attribute| attribute.value());
    for process in model.all(Kind::Process) {
        ["id", "name"].into_iter().for_each(|name| check_length(cx, refused, process, value(process, name), COLUMN));
        check_length(cx, refused, process, process.children_of(Kind::Documentation).last().map(Element::text), 2000);
    }
    if let Some(root) = model.definitions() {
        check_length(cx, refused, root, value(root, "targetNamespace"), COLUMN);
    }
    for node in model.all(Kind::FlowNode) {
        let level = refused_if(node.is(Kind::Activity) && is_at_top(node));
        check_length(cx, (&TOO_LONG, level), node, value(node, "id"), COLUMN);
    }
}
