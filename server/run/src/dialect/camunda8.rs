//! Camunda 8, as its documentation describes it.

use bpmn_model::{Element, Kind};
use bpmn_semantics::camunda8;

use super::{
    AdHoc, Assignment, Call, ChangeFilter, Code, DecisionCall, Dialect, Mapping, Occasion, Passed, Repetition, Rules,
    STANDARD, Side, Work, listed,
};
use crate::Node;
use crate::formula::Formula;

pub(super) struct Camunda8;

const RULES: Rules = Rules {
    is_sketch: false,
    has_conditions_everywhere: false,
    sets_results_at_once: false,
    chains_mappings: true,
    correlates_by_key: true,
    compensates_each_instance: false,
    ..STANDARD
};

impl Dialect for Camunda8 {
    fn rules(&self) -> &'static Rules {
        &RULES
    }

    fn work<'p>(&self, node: Node<'p>) -> Work<'p> {
        let built_in = node.flow_node().and_then(camunda8::built_in_implementation).map(|found| node.to(found));
        let setting = |holder: Node<'p>, name| holder.formula(name).unwrap_or_default();
        match (node.kind(), built_in) {
            (Kind::Task | Kind::ManualTask, _) => Work::Nothing,
            (Kind::UserTask, _) if node.extension(Kind::ZeebeUserTask).is_some() => Work::UserTask,
            (Kind::UserTask, _) => Work::job(Formula::Text(super::USER_TASK_JOB)),
            (Kind::CallActivity, _) => node
                .extension_node(Kind::ZeebeCalledElement)
                .map_or(Work::Unplayable("It names no process to call"), |called| Work::Call(self.call(node, called))),
            (Kind::ScriptTask, Some(script)) => {
                let code = Code { job_type: Formula::Text(node.id_or_empty()), formula: script.formula("expression") };
                Work::Code(code, script.setting("resultVariable"))
            }
            (Kind::BusinessRuleTask, Some(called)) => Work::Decision(DecisionCall {
                id: setting(called, "decisionId"),
                result: called.setting("resultVariable"),
                shape: None,
            }),
            (_, Some(_)) => Work::Unplayable("Camunda 8 does not run `zeebe:publishMessage`"),
            (_, None) => job_type(node).map_or(Work::Unplayable("It has no job type"), Work::job),
        }
    }

    fn mappings<'p>(&self, node: Node<'p>, side: Side) -> Vec<Mapping<'p>> {
        let kind = if side == Side::Input { Kind::ZeebeInput } else { Kind::ZeebeOutput };
        let all = node.element.extension(Kind::ZeebeIoMapping).into_iter().flat_map(|all| all.children_of(kind));
        let mapping = |one: Node<'p>| {
            let source = one.filled_formula("source").unwrap_or_default();
            Some(Mapping { target: one.setting("target")?, source })
        };
        all.filter_map(|one| mapping(node.to(one))).collect()
    }

    fn listeners<'p>(&self, node: Node<'p>, occasion: Occasion) -> Vec<Code<'p>> {
        let (list, event) = match occasion {
            Occasion::BeforeAll => (Kind::ZeebeExecutionListeners, "beforeAll"),
            Occasion::Start => (Kind::ZeebeExecutionListeners, "start"),
            Occasion::End => (Kind::ZeebeExecutionListeners, "end"),
            Occasion::Cancel => (Kind::ZeebeExecutionListeners, "cancel"),
            Occasion::Take => return Vec::new(),
            Occasion::TaskCreating => (Kind::ZeebeTaskListeners, "creating"),
            Occasion::TaskAssigning => (Kind::ZeebeTaskListeners, "assigning"),
            Occasion::TaskUpdating => (Kind::ZeebeTaskListeners, "updating"),
            Occasion::TaskCompleting => (Kind::ZeebeTaskListeners, "completing"),
            Occasion::TaskCancelling => (Kind::ZeebeTaskListeners, "canceling"),
        };
        let all = node.element.extension(list).into_iter().flat_map(Element::children);
        let due = all.filter(|listener| listener.value("eventType") == Some(event));
        due.map(|listener| Code::job(node.to(listener).formula("type").unwrap_or_default())).collect()
    }

    fn condition<'p>(&self, holder: Node<'p>) -> Formula<'p> {
        holder.text_formula()
    }

    fn repetition<'p>(&self, marker: Node<'p>) -> Repetition<'p> {
        let Some(settings) = marker.extension_node(Kind::ZeebeLoopCharacteristics) else {
            return Repetition::default();
        };
        Repetition {
            count: None,
            collection: settings.formula("inputCollection"),
            item: settings.setting("inputElement"),
            index: None,
            output: collected(settings),
        }
    }

    fn ad_hoc<'p>(&self, scope: Node<'p>) -> AdHoc<'p> {
        let settings = scope.extension_node(Kind::ZeebeAdHoc);
        AdHoc {
            job_type: job_type(scope),
            active: settings.and_then(|settings| settings.filled_formula("activeElementsCollection")),
            output: settings.and_then(collected),
        }
    }

    fn assignment<'p>(&self, task: Node<'p>) -> Assignment<'p> {
        let read = |kind, name| task.extension_node(kind)?.filled_formula(name);
        Assignment {
            name: None,
            assignee: read(Kind::ZeebeAssignmentDefinition, "assignee"),
            candidate_groups: read(Kind::ZeebeAssignmentDefinition, "candidateGroups"),
            candidate_users: read(Kind::ZeebeAssignmentDefinition, "candidateUsers"),
            due_date: read(Kind::ZeebeTaskSchedule, "dueDate"),
            follow_up_date: read(Kind::ZeebeTaskSchedule, "followUpDate"),
            priority: read(Kind::ZeebePriorityDefinition, "priority"),
        }
    }

    fn correlation_key<'p>(&self, message: Node<'p>) -> Option<Formula<'p>> {
        let subscription = message.extension_node(Kind::ZeebeSubscription);
        Some(subscription.and_then(|subscription| subscription.formula("correlationKey")).unwrap_or_default())
    }

    fn time_of<'p>(&self, timer: Element<'p>) -> Option<Element<'p>> {
        camunda8::time_of(timer)
    }

    fn change_filter<'p>(&self, definition: Node<'p>) -> ChangeFilter<'p> {
        let filter = definition.extension_node(Kind::ZeebeConditionalFilter);
        let list = |name| listed(filter.and_then(|filter| filter.setting(name)));
        ChangeFilter { names: list("variableNames"), events: list("variableEvents"), is_by_reads: true }
    }

    fn signal_payload<'p>(&self, _definition: Node<'p>) -> Vec<Passed<'p>> {
        vec![Passed::Local]
    }
}

impl Camunda8 {
    fn call<'p>(&self, activity: Node<'p>, called: Node<'p>) -> Call<'p> {
        let passes_all = called.flag("propagateAllParentVariables") != Some(false);
        // Output mappings pick from all that the called process has.
        let returns_all = called.flag("propagateAllChildVariables") != Some(false)
            || !self.mappings(activity, Side::Output).is_empty();
        Call {
            process: called.formula("processId").unwrap_or_default(),
            passes: vec![if passes_all { Passed::All } else { Passed::Local }],
            returns: Vec::from_iter(returns_all.then_some(Passed::All)),
        }
    }
}

fn job_type(node: Node<'_>) -> Option<Formula<'_>> {
    node.extension_node(Kind::ZeebeTaskDefinition)?.filled_formula("type")
}

fn collected(settings: Node<'_>) -> Option<Mapping<'_>> {
    Some(Mapping { target: settings.setting("outputCollection")?, source: settings.formula("outputElement")? })
}
