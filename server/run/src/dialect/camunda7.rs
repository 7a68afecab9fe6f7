//! Camunda 7 and its forks. The engine tests compare this with the embedded engine.

use bpmn_model::{Element, FlowNode, Kind, Subject};
use bpmn_semantics::camunda7::{self, camunda};

use super::{
    Assignment, Call, ChangeFilter, Code, DecisionCall, Dialect, Mapping, Occasion, Passed, Repetition, Rules, Side,
    Work, listed,
};
use crate::Node;
use crate::formula::Formula;
use crate::node::filled;

pub(super) struct Camunda7;

pub(super) const RULES: Rules = Rules {
    is_depth_first: true,
    is_sketch: false,
    has_conditions_everywhere: true,
    joins_by_count: true,
    sets_results_at_once: true,
    chains_mappings: false,
    listens_inside_scope: true,
    maps_outputs_when_cancelled: true,
    needs_errors_caught: false,
    correlates_by_key: false,
    compensates_each_instance: true,
    interruption_ends_all_waits: true,
    first_loop_counter: 0,
    instance_counts: ["nrOfInstances", "nrOfActiveInstances", "nrOfCompletedInstances"],
};

impl Dialect for Camunda7 {
    fn rules(&self) -> &'static Rules {
        &RULES
    }

    fn definition<'p>(&self, event: FlowNode<'p>) -> Option<Element<'p>> {
        camunda7::trigger(event)
    }

    fn work<'p>(&self, node: Node<'p>) -> Work<'p> {
        match node.kind() {
            Kind::Task | Kind::ManualTask => Work::Nothing,
            Kind::UserTask => Work::UserTask,
            Kind::CallActivity => call(node),
            Kind::ScriptTask => {
                let language = node.setting("scriptFormat").unwrap_or("juel");
                let script = node.child_node(Kind::Script).filter(|_| camunda(*node, "resource").is_none());
                Work::Code(script_code(script, language), result_variable(node))
            }
            _ => match node.definition() {
                // A message event without an implementation sends nothing.
                Some(definition) => implementation(definition).unwrap_or(Work::Nothing),
                None => implementation(node).unwrap_or(Work::Unplayable("It has no implementation")),
            },
        }
    }

    fn mappings<'p>(&self, node: Node<'p>, side: Side) -> Vec<Mapping<'p>> {
        let kind = if side == Side::Input { Kind::CamundaInputParameter } else { Kind::CamundaOutputParameter };
        let all = node.element.extension(Kind::CamundaInputOutput).into_iter().flat_map(|all| all.children_of(kind));
        let read = all.filter(|&one| camunda7::is_mapped(one)).map(|one| node.to(one));
        let parameters = read.filter_map(|one| Some(Mapping { target: one.setting("name")?, source: parameter(one) }));
        initiator(node, side).into_iter().chain(parameters).collect()
    }

    fn listeners<'p>(&self, node: Node<'p>, occasion: Occasion) -> Vec<Code<'p>> {
        let (kind, event) = match occasion {
            Occasion::BeforeAll => return Vec::new(),
            Occasion::Start => (Kind::CamundaExecutionListener, "start"),
            Occasion::End | Occasion::Cancel => (Kind::CamundaExecutionListener, "end"),
            Occasion::Take => (Kind::CamundaExecutionListener, "take"),
            Occasion::TaskCreating => (Kind::CamundaTaskListener, "create"),
            Occasion::TaskAssigning => (Kind::CamundaTaskListener, "assignment"),
            Occasion::TaskUpdating => (Kind::CamundaTaskListener, "update"),
            Occasion::TaskCompleting => (Kind::CamundaTaskListener, "complete"),
            Occasion::TaskCancelling => (Kind::CamundaTaskListener, "delete"),
        };
        // The listeners of a flow run whatever event they name.
        let is_due = |listener: &Element<'_>| occasion == Occasion::Take || listener.value("event") == Some(event);
        let due = node.element.extensions().filter(|listener| listener.is(kind)).filter(is_due);
        due.map(|due| listener(node.to(due))).collect()
    }

    fn condition<'p>(&self, holder: Node<'p>) -> Formula<'p> {
        holder.script(holder.setting("language"))
    }

    fn repetition<'p>(&self, marker: Node<'p>) -> Repetition<'p> {
        let input = marker.child_node(Kind::LoopDataInputRef).map(Node::text_formula);
        let collection = match input.or(vendor_formula(marker, "collection")) {
            Some(Formula::Text(name)) => Some(Formula::Variable(name.trim())),
            other => other,
        };
        let item = marker.child_node(Kind::InputDataItem).and_then(|item| item.setting("name"));
        Repetition {
            count: marker.child_node(Kind::LoopCardinality).map(Node::text_formula),
            collection,
            item: item.or(filled(marker.file.profile.nearest_engine().attribute(*marker, "elementVariable"))),
            index: None,
            output: None,
        }
    }

    fn assignment<'p>(&self, task: Node<'p>) -> Assignment<'p> {
        let performer = task.element.child(Kind::HumanPerformer).filter(|role| !role.is(Kind::PotentialOwner));
        let performer = performer.and_then(|role| role.descendants().find(|part| part.is(Kind::FormalExpression)));
        Assignment {
            name: task.formula("name"),
            assignee: vendor_formula(task, "assignee").or(performer.map(|text| task.to(text).text_formula())),
            candidate_groups: vendor_formula(task, "candidateGroups"),
            candidate_users: vendor_formula(task, "candidateUsers"),
            due_date: vendor_formula(task, "dueDate"),
            follow_up_date: vendor_formula(task, "followUpDate"),
            priority: vendor_formula(task, "priority"),
        }
    }

    fn change_filter<'p>(&self, definition: Node<'p>) -> ChangeFilter<'p> {
        let list = |name| listed(filled(camunda(*definition, name)));
        ChangeFilter { names: list("variableName"), events: list("variableEvents"), is_by_reads: false }
    }

    fn signal_payload<'p>(&self, definition: Node<'p>) -> Vec<Passed<'p>> {
        passed(definition, Kind::CamundaIn)
    }

    fn caught_into<'p>(&self, definition: Node<'p>) -> [Option<&'p str>; 2] {
        let name = |attribute| filled(camunda(*definition, attribute));
        [name("errorCodeVariable").or(name("escalationCodeVariable")), name("errorMessageVariable")]
    }

    fn error_message<'p>(&self, error: Node<'p>) -> Option<Formula<'p>> {
        vendor_formula(error, "errorMessage")
    }

    fn errors_of_job<'p>(&self, task: Node<'p>) -> Vec<(Formula<'p>, Node<'p>)> {
        let all = task.element.extensions().filter(|it| it.is(Kind::CamundaErrorEventDefinition));
        let read = |one: Element<'p>| Some((task.to(one).formula("expression")?, task.to(one.target("errorRef")?)));
        all.filter(|_| camunda7::is_external(*task)).filter_map(read).collect()
    }

    fn starts_later(&self, node: Node<'_>) -> bool {
        camunda7::is_set(*node, "asyncBefore") || camunda7::is_set(*node, "async")
    }
}

/// The engine's attribute of this name, unless it is blank.
pub(super) fn vendor_formula<'p>(holder: Node<'p>, name: &str) -> Option<Formula<'p>> {
    let attribute = holder.file.profile.nearest_engine().attribute(*holder, name);
    filled(attribute).and(attribute).map(|attribute| holder.formula_in(attribute))
}

fn result_variable(holder: Node<'_>) -> Option<&str> {
    filled(camunda(*holder, "resultVariable").or(camunda(*holder, "resultVariableName")))
}

fn implementation(holder: Node<'_>) -> Option<Work<'_>> {
    let Some(attribute) = camunda7::in_effect(*holder) else {
        let id = holder.extension_node(Kind::CamundaConnector)?.child_node(Kind::CamundaConnectorId)?;
        return Some(Work::job(id.text_formula()));
    };
    match attribute.local_name() {
        "decisionRef" => Some(Work::Decision(DecisionCall {
            id: holder.formula_in(attribute),
            result: result_variable(holder),
            shape: filled(camunda(*holder, "mapDecisionResult")).or(Some("resultList")),
        })),
        _ if camunda7::is_external(*holder) => vendor_formula(holder, "topic").map(Work::job),
        "expression" => Some(Work::Code(code_in(holder, attribute), result_variable(holder))),
        _ => Some(Work::Code(code_in(holder, attribute), None)),
    }
}

/// The code that a class, a delegate or an expression stands for. Its job has the name of the class or bean.
pub(super) fn code_in<'p>(holder: Node<'p>, attribute: bpmn_model::Attribute<'p>) -> Code<'p> {
    let bean = holder
        .element
        .links()
        .find(|link| link.subject == Subject::Bean && attribute.range().contains_range(link.range()));
    let job_type = Formula::Text(bean.map_or(attribute.value().trimmed(), |bean| bean.name));
    Code { job_type, formula: (attribute.local_name() == "expression").then(|| holder.formula_in(attribute)) }
}

/// The job of a foreign script has the name of its language.
pub(super) fn script_code<'p>(script: Option<Node<'p>>, language: &'p str) -> Code<'p> {
    Code { job_type: Formula::Text(language), formula: script.map(|script| script.script(Some(language))) }
}

/// As a process starts, the engine sets its `initiator` to the user who is logged in. In a run, nobody is.
pub(super) fn initiator(process: Node<'_>, side: Side) -> Option<Mapping<'_>> {
    let process = Some(process).filter(|process| side == Side::Input && process.is(Kind::Process))?;
    let engine = process.file.profile.nearest_engine();
    let mut starts = process.element.children_of(Kind::StartEvent);
    let target = starts.find_map(|start| filled(engine.attribute(start, "initiator")))?;
    Some(Mapping { target, source: Formula::UnlessSet(target, Formula::Null.into()) })
}

fn listener(listener: Node<'_>) -> Code<'_> {
    if let Some(attribute) = camunda7::code_attribute(*listener).and_then(|name| listener.element.attribute(name)) {
        return code_in(listener, attribute);
    }
    let script = listener.child_node(Kind::CamundaScript);
    let language = script.and_then(|script| script.setting("scriptFormat")).unwrap_or_default();
    script_code(script.filter(|script| script.setting("resource").is_none()), language)
}

/// The value of a parameter, or of a part of one.
fn parameter(holder: Node<'_>) -> Formula<'_> {
    let mut parts = holder.element.children().map(|part| holder.to(part));
    match holder.kind() {
        Kind::CamundaList => Formula::List(parts.map(parameter).collect()),
        Kind::CamundaMap => {
            Formula::Map(parts.map(|entry| (entry.formula("key").unwrap_or_default(), parameter(entry))).collect())
        }
        Kind::CamundaScript if holder.setting("resource").is_some() => Formula::Foreign("a file"),
        Kind::CamundaScript => holder.script(holder.setting("scriptFormat")),
        _ => match parts.next() {
            Some(only) => parameter(only),
            None if holder.text().trimmed().is_empty() => Formula::Null,
            None => holder.text_formula(),
        },
    }
}

fn call(activity: Node<'_>) -> Work<'_> {
    if let Some(code) =
        camunda(*activity, "variableMappingClass").or(camunda(*activity, "variableMappingDelegateExpression"))
    {
        return Work::Code(code_in(activity, code), None);
    }
    match activity.filled_formula("calledElement") {
        Some(process) => Work::Call(Call {
            process,
            passes: passed(activity, Kind::CamundaIn),
            returns: passed(activity, Kind::CamundaOut),
        }),
        // A call of a CMMN case is played as a job.
        None => vendor_formula(activity, "caseRef").map_or(Work::Unplayable("It names no process to call"), Work::job),
    }
}

pub(super) fn passed(host: Node<'_>, kind: Kind) -> Vec<Passed<'_>> {
    let all = host.element.extensions().filter(|one| one.is(kind)).map(|one| host.to(one));
    all.filter_map(|one| {
        if one.setting("variables") == Some("all") {
            let is_local = kind == Kind::CamundaIn && one.flag("local") == Some(true);
            return Some(if is_local { Passed::Local } else { Passed::All });
        }
        let source = one.formula("sourceExpression").or(one.setting("source").map(Formula::Variable))?;
        Some(Passed::One(Mapping { target: one.setting("target")?, source }))
    })
    .collect()
}
