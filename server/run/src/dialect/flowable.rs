//! Flowable and Activiti, as their source describes them. What they spell as Camunda 7 does is read by its dialect.

use bpmn_expr::Language;
use bpmn_model::{Element, FlowNode, Kind};
use bpmn_semantics::events;
use bpmn_semantics::flowable::{self, code_of, field, field_text, is_set, setting, task_type};

use super::camunda7::{Camunda7, code_in, initiator, passed, script_code, vendor_formula};
use super::{Assignment, Call, Code, Dialect, Mapping, Occasion, Passed, Repetition, Rules, Side, Work};
use crate::Node;
use crate::formula::Formula;
use crate::node::filled;

pub(super) struct Flowable;

const RULES: Rules = Rules {
    is_depth_first: false,
    maps_outputs_when_cancelled: false,
    needs_errors_caught: true,
    ..super::camunda7::RULES
};

const UNPLAYED_ATTRIBUTES: [&str; 7] = [
    "skipExpression",
    "triggerable",
    "terminateAll",
    "terminateMultiInstance",
    "endDate",
    "businessCalendarName",
    "useLocalScopeForOutParameters",
];
const UNPLAYED_EXTENSIONS: [Kind; 5] = [
    Kind::FlowableParameter,
    Kind::FlowableCorrelation,
    Kind::FlowableMapException,
    Kind::FlowableVariableAggregation,
    Kind::FlowableEventListener,
];

impl Dialect for Flowable {
    fn rules(&self) -> &'static Rules {
        &RULES
    }

    fn definition<'p>(&self, event: FlowNode<'p>) -> Option<Element<'p>> {
        use Kind::*;
        // The engine throws none of these from an end event.
        let is_not_thrown = |it: &Element<'_>| {
            matches!(it.kind(), MessageEventDefinition | SignalEventDefinition | CompensateEventDefinition)
        };
        flowable::trigger(event).filter(|definition| !(event.is(EndEvent) && is_not_thrown(definition)))
    }

    fn work<'p>(&self, node: Node<'p>) -> Work<'p> {
        let result = filled(setting(*node, "resultVariableName").or(setting(*node, "resultVariable")));
        match (node.kind(), task_type(*node), code_of(*node)) {
            (Kind::UserTask, ..) => Work::UserTask,
            (Kind::CallActivity, ..) => call(node),
            (Kind::ScriptTask, ..) => Work::Code(
                script_code(node.child_node(Kind::Script), node.setting("scriptFormat").unwrap_or("juel")),
                result,
            ),
            (kind, ..) if !matches!(kind, Kind::ServiceTask | Kind::SendTask | Kind::BusinessRuleTask) => Work::Nothing,
            (_, Some("external-worker"), _) => Work::job(vendor_formula(node, "topic").unwrap_or_default()),
            // Flowable's decision tables are in JUEL, so a job with the decision's key stands for one.
            (_, Some("dmn"), _) => {
                let key = field(*node, "decisionTableReferenceKey").and_then(field_text);
                Work::job(Formula::Text(key.map_or("dmn", |key| key.trimmed())))
            }
            (_, Some(built_in), _) => Work::job(Formula::Text(built_in)),
            (_, None, Some(code)) => {
                Work::Code(code_in(node, code), result.filter(|_| code.local_name() == "expression"))
            }
            (Kind::BusinessRuleTask, ..) => Work::job(Formula::Text(node.id_or_empty())),
            _ => node
                .setting("implementation")
                .map_or(Work::Unplayable("It has no implementation"), |name| Work::job(Formula::Text(name))),
        }
    }

    /// The data objects of a process or sub-process. The variables that start a process go before their values.
    fn mappings<'p>(&self, node: Node<'p>, side: Side) -> Vec<Mapping<'p>> {
        let objects = node.element.children_of(Kind::DataObject).filter(|_| side == Side::Input);
        let mapping = |object: Node<'p>| {
            let (target, value) = (object.setting("name")?, initial_value(object));
            Some(Mapping {
                target,
                source: if node.is(Kind::Process) { Formula::UnlessSet(target, value.into()) } else { value },
            })
        };
        initiator(node, side).into_iter().chain(objects.filter_map(|object| mapping(node.to(object)))).collect()
    }

    fn listeners<'p>(&self, node: Node<'p>, occasion: Occasion) -> Vec<Code<'p>> {
        let (kind, events): (_, &[&str]) = match occasion {
            Occasion::BeforeAll | Occasion::Cancel | Occasion::TaskUpdating => return Vec::new(),
            Occasion::Start => (Kind::ExecutionListener, &["start"]),
            Occasion::End => (Kind::ExecutionListener, &["end"]),
            Occasion::Take => (Kind::ExecutionListener, &["start", "take", "end"]),
            Occasion::TaskCreating => (Kind::TaskListener, &["create", "all"]),
            Occasion::TaskAssigning => (Kind::TaskListener, &["assignment", "all"]),
            // A task that is completed is also deleted.
            Occasion::TaskCompleting => (Kind::TaskListener, &["complete", "delete", "all"]),
            Occasion::TaskCancelling => (Kind::TaskListener, &["delete", "all"]),
        };
        let listeners = node.element.extensions().filter(|listener| listener.is(kind));
        let due = listeners.filter(|listener| listener.value("event").is_some_and(|event| events.contains(&event)));
        due.map(|due| listener(node.to(due))).collect()
    }

    fn condition<'p>(&self, holder: Node<'p>) -> Formula<'p> {
        Camunda7.condition(holder)
    }

    fn repetition<'p>(&self, marker: Node<'p>) -> Repetition<'p> {
        let common = Camunda7.repetition(marker);
        let nested =
            || marker.extension_node(Kind::FlowableCollection).map(|_| Formula::Foreign("its `flowable:collection`"));
        let index = filled(setting(*marker, "elementIndexVariable"));
        Repetition { collection: common.collection.clone().or_else(nested), index, ..common }
    }

    fn assignment<'p>(&self, task: Node<'p>) -> Assignment<'p> {
        Camunda7.assignment(task)
    }

    fn own_event_name<'p>(&self, holder: Node<'p>) -> Option<Formula<'p>> {
        let key =
            Some(holder).filter(|it| it.is(Kind::FlowableEventType)).or(holder.extension_node(Kind::FlowableEventType));
        vendor_formula(holder, "messageExpression")
            .or(vendor_formula(holder, "signalExpression"))
            .or(key.map(Node::text_formula))
    }

    fn unplayed<'p>(&self, node: Node<'p>) -> Vec<&'p str> {
        let markers =
            node.element.children().filter(|it| it.is(Kind::EventDefinition) || it.is(Kind::LoopCharacteristics));
        let parts = markers.flat_map(|marker| marker.children().chain([marker])).chain([*node]);
        let mut names = Vec::new();
        for part in parts {
            let attributes = UNPLAYED_ATTRIBUTES.into_iter().filter_map(|name| setting(part, name));
            let scope =
                events::subject(part).and_then(|signal| setting(signal, "scope")).filter(|it| it.as_str() != "global");
            names.extend(attributes.chain(scope).filter(|it| it.as_str() != "false").map(|it| it.name()));
            let is_mapping =
                |it: Element<'_>| (it.is(Kind::InMapping) || it.is(Kind::OutMapping)) && !node.is(Kind::CallActivity);
            let extensions =
                part.extensions().filter(|&it| is_mapping(it) || UNPLAYED_EXTENSIONS.iter().any(|&kind| it.is(kind)));
            names.extend(extensions.map(|it| it.xml().name()));
        }
        names.dedup();
        names
    }

    fn caught_into<'p>(&self, definition: Node<'p>) -> [Option<&'p str>; 2] {
        [filled(setting(*definition, "errorVariableName")), None]
    }

    fn starts_later(&self, node: Node<'_>) -> bool {
        is_set(*node, "async") || is_set(*node, "asyncBefore")
    }
}

fn call(activity: Node<'_>) -> Work<'_> {
    let Some(process) = activity.filled_formula("calledElement") else {
        return Work::Unplayable("It names no process to call");
    };
    let inherited = is_set(*activity, "inheritVariables").then_some(Passed::All);
    let passes = inherited.into_iter().chain(passed(activity, Kind::InMapping)).collect();
    // The engine reads `variables="all"` only on the way in.
    let returns = passed(activity, Kind::OutMapping).into_iter().filter(|it| matches!(it, Passed::One(_))).collect();
    Work::Call(Call { process, passes, returns })
}

fn listener(listener: Node<'_>) -> Code<'_> {
    let script = listener.child_node(Kind::InlineScript);
    let language = script.and_then(|script| script.setting("language")).unwrap_or_default();
    code_of(*listener).map_or_else(|| script_code(script, language), |code| code_in(listener, code))
}

/// Numbers, booleans and JSON are written as they are in FEEL.
fn initial_value(object: Node<'_>) -> Formula<'_> {
    let text = object.element.extension(Kind::NamedValue).map_or("", |value| value.text().trimmed());
    match object.setting("itemSubjectRef").and_then(|name| name.split_once(':')) {
        _ if text.is_empty() => Formula::Null,
        Some((_, "int" | "long" | "double" | "boolean" | "json")) => Formula::Expression(text, Language::Feel),
        _ => Formula::Text(text),
    }
}
