//! What the runner asks of an engine: how a model spells what a node does, and where engines behave differently.
//!
//! The trait's own methods read plain BPMN. An engine overrides those for which it has a spelling.

mod camunda7;
mod camunda8;
mod flowable;

use bpmn_expr::Language;
use bpmn_model::{Element, FlowNode, Kind};
use bpmn_semantics::{CAMUNDA_7, CAMUNDA_8, FLOWABLE, Profile};

use crate::Node;
use crate::formula::Formula;

/// The type of the job that Camunda 8 makes of a user task without `zeebe:userTask`.
pub(crate) const USER_TASK_JOB: &str = "io.camunda.zeebe:userTask";

pub(crate) fn of(profile: Profile) -> &'static dyn Dialect {
    match profile.engine {
        Some(engine) if *engine == CAMUNDA_8 => &camunda8::Camunda8,
        Some(engine) if *engine == CAMUNDA_7 => &camunda7::Camunda7,
        Some(engine) if *engine == FLOWABLE => &flowable::Flowable,
        _ => &Standard,
    }
}

/// Where engines behave differently for the same model.
#[derive(Clone, Copy)]
pub(crate) struct Rules {
    /// Whether a token goes on until it waits before the next one moves. Otherwise tokens take turns.
    pub(crate) is_depth_first: bool,
    /// Whether the author is asked where the model does not say: at a gateway without conditions, or a call of nothing.
    pub(crate) is_sketch: bool,
    /// Whether conditions count on the flows that leave an activity or an event, too.
    pub(crate) has_conditions_everywhere: bool,
    /// Whether a join counts its tokens, whichever flows they came by.
    pub(crate) joins_by_count: bool,
    /// Whether what comes with an answer is set at once, from the token that waited. Otherwise it is the result of the
    /// node that it completes, and output mappings pick from that.
    pub(crate) sets_results_at_once: bool,
    /// Whether a node's mappings make one context: dots in a target name fields, and a source sees earlier targets.
    pub(crate) chains_mappings: bool,
    /// Whether a node's listeners run while its events are armed, and so before its output mappings.
    pub(crate) listens_inside_scope: bool,
    /// Whether output mappings also run for a cancelled activity, and a called process that throws gives its variables.
    pub(crate) maps_outputs_when_cancelled: bool,
    /// Whether an error that nothing catches is an incident. Otherwise it ends its path.
    pub(crate) needs_errors_caught: bool,
    /// Whether a message needs a correlation key, and can be kept until someone waits for it.
    pub(crate) correlates_by_key: bool,
    /// Whether each instance of a multi-instance activity is compensated, and not the activity once.
    pub(crate) compensates_each_instance: bool,
    /// Whether an interrupting event sub-process also disarms the boundary events of its scope, but for errors and
    /// escalations. Those can then still start its other event sub-processes.
    pub(crate) interruption_ends_all_waits: bool,
    /// The `loopCounter` of the first instance.
    pub(crate) first_loop_counter: i64,
    /// The variables for how many instances there are in all, active and completed.
    pub(crate) instance_counts: [&'static str; 3],
}

/// What a task, a call or a throwing event does.
#[derive(Clone)]
pub(crate) enum Work<'p> {
    Nothing,
    /// With the variable that takes its value.
    Code(Code<'p>, Option<&'p str>),
    Decision(DecisionCall<'p>),
    Call(Call<'p>),
    UserTask,
    /// Why the runner cannot play it.
    Unplayable(&'static str),
}

/// Something to run. It is a job if there is no formula, or if only the engine can evaluate that.
#[derive(Clone)]
pub(crate) struct Code<'p> {
    pub(crate) job_type: Formula<'p>,
    pub(crate) formula: Option<Formula<'p>>,
}

#[derive(Clone)]
pub(crate) struct DecisionCall<'p> {
    pub(crate) id: Formula<'p>,
    pub(crate) result: Option<&'p str>,
    /// Camunda 7's `mapDecisionResult`. Without it, the result is the decision's value.
    pub(crate) shape: Option<&'p str>,
}

#[derive(Clone, Default)]
pub(crate) struct Call<'p> {
    pub(crate) process: Formula<'p>,
    pub(crate) passes: Vec<Passed<'p>>,
    pub(crate) returns: Vec<Passed<'p>>,
}

/// Variables that cross the border of a process.
#[derive(Clone)]
pub(crate) enum Passed<'p> {
    All,
    Local,
    One(Mapping<'p>),
}

#[derive(Clone)]
pub(crate) struct Mapping<'p> {
    pub(crate) target: &'p str,
    pub(crate) source: Formula<'p>,
}

#[derive(Clone, Copy, PartialEq, Eq)]
pub(crate) enum Side {
    Input,
    Output,
}

/// When a listener runs.
#[derive(Clone, Copy, PartialEq, Eq)]
pub(crate) enum Occasion {
    BeforeAll,
    Start,
    End,
    Cancel,
    Take,
    TaskCreating,
    TaskAssigning,
    TaskUpdating,
    TaskCompleting,
    TaskCancelling,
}

/// How often a multi-instance activity runs, and what it collects.
#[derive(Clone, Default)]
pub(crate) struct Repetition<'p> {
    pub(crate) count: Option<Formula<'p>>,
    pub(crate) collection: Option<Formula<'p>>,
    pub(crate) item: Option<&'p str>,
    /// The variable that takes the place of `loopCounter`.
    pub(crate) index: Option<&'p str>,
    pub(crate) output: Option<Mapping<'p>>,
}

#[derive(Clone, Default)]
pub(crate) struct AdHoc<'p> {
    pub(crate) job_type: Option<Formula<'p>>,
    pub(crate) active: Option<Formula<'p>>,
    pub(crate) output: Option<Mapping<'p>>,
}

/// Who does a user task, and when.
#[derive(Clone, Default)]
pub(crate) struct Assignment<'p> {
    pub(crate) name: Option<Formula<'p>>,
    pub(crate) assignee: Option<Formula<'p>>,
    pub(crate) candidate_groups: Option<Formula<'p>>,
    pub(crate) candidate_users: Option<Formula<'p>>,
    pub(crate) due_date: Option<Formula<'p>>,
    pub(crate) follow_up_date: Option<Formula<'p>>,
    pub(crate) priority: Option<Formula<'p>>,
}

/// Which changes of variables make the engine test a condition. An empty list lets all pass.
#[derive(Default)]
pub(crate) struct ChangeFilter<'p> {
    pub(crate) names: Vec<&'p str>,
    pub(crate) events: Vec<&'p str>,
    /// Whether only a new value of a variable that the condition reads counts, and not any write.
    pub(crate) is_by_reads: bool,
}

pub(crate) trait Dialect: Sync {
    fn rules(&self) -> &'static Rules;

    /// The event definition that the engine acts on.
    fn definition<'p>(&self, event: FlowNode<'p>) -> Option<Element<'p>> {
        event.is(Kind::Event).then(|| event.event_definitions().next()).flatten()
    }

    /// For tasks, call activities and events that throw a message.
    fn work<'p>(&self, node: Node<'p>) -> Work<'p> {
        match node.kind() {
            Kind::Task | Kind::ManualTask | Kind::SendTask => Work::Nothing,
            Kind::UserTask => Work::UserTask,
            Kind::CallActivity => {
                let called = node.setting("calledElement").and_then(|name| name.rsplit(':').next());
                let process = Formula::Text(called.unwrap_or_default());
                Work::Call(Call { process, passes: vec![Passed::All], returns: vec![Passed::All] })
            }
            _ if node.is(Kind::Event) => Work::Nothing,
            _ => Work::job(Formula::Text(node.id_or_empty())),
        }
    }

    fn mappings<'p>(&self, _node: Node<'p>, _side: Side) -> Vec<Mapping<'p>> {
        Vec::new()
    }

    fn listeners<'p>(&self, _node: Node<'p>, _occasion: Occasion) -> Vec<Code<'p>> {
        Vec::new()
    }

    /// The text of a condition, a count or a timer. Plain BPMN has no mark for an expression, so text is tried as FEEL.
    fn condition<'p>(&self, holder: Node<'p>) -> Formula<'p> {
        match holder.text_formula() {
            Formula::Text(text) => Formula::Expression(text, Language::Feel),
            marked => marked,
        }
    }

    fn repetition<'p>(&self, marker: Node<'p>) -> Repetition<'p> {
        let count = marker.child_node(Kind::LoopCardinality).filter(|count| !count.text().trimmed().is_empty());
        Repetition { count: count.map(|count| self.condition(count)), ..Repetition::default() }
    }

    fn ad_hoc<'p>(&self, _scope: Node<'p>) -> AdHoc<'p> {
        AdHoc::default()
    }

    fn assignment<'p>(&self, _task: Node<'p>) -> Assignment<'p> {
        Assignment::default()
    }

    fn correlation_key<'p>(&self, _message: Node<'p>) -> Option<Formula<'p>> {
        None
    }

    /// The child of a timer that the engine reads.
    fn time_of<'p>(&self, timer: Element<'p>) -> Option<Element<'p>> {
        bpmn_semantics::camunda7::time_of(timer)
    }

    fn change_filter<'p>(&self, _definition: Node<'p>) -> ChangeFilter<'p> {
        ChangeFilter::default()
    }

    /// The name of the message or signal that an event definition or a receive task gives itself, without a reference.
    fn own_event_name<'p>(&self, _holder: Node<'p>) -> Option<Formula<'p>> {
        None
    }

    /// The settings of a node that change what the engine does, and that the runner passes over.
    fn unplayed<'p>(&self, _node: Node<'p>) -> Vec<&'p str> {
        Vec::new()
    }

    /// What a thrown signal carries.
    fn signal_payload<'p>(&self, _definition: Node<'p>) -> Vec<Passed<'p>> {
        Vec::new()
    }

    /// The variables in which a catching event definition wants the code and the message of what it caught.
    fn caught_into<'p>(&self, _definition: Node<'p>) -> [Option<&'p str>; 2] {
        [None, None]
    }

    /// The message of the error that an event definition throws.
    fn error_message<'p>(&self, _error: Node<'p>) -> Option<Formula<'p>> {
        None
    }

    /// The errors that the engine throws when this task's job is completed, each with its condition.
    fn errors_of_job<'p>(&self, _task: Node<'p>) -> Vec<(Formula<'p>, Node<'p>)> {
        Vec::new()
    }

    /// Whether the other tokens move first, as the node starts in a transaction of its own.
    fn starts_later(&self, _node: Node<'_>) -> bool {
        false
    }
}

impl<'p> Work<'p> {
    fn job(job_type: Formula<'p>) -> Self {
        Self::Code(Code::job(job_type), None)
    }
}

impl<'p> Code<'p> {
    fn job(job_type: Formula<'p>) -> Self {
        Self { job_type, formula: None }
    }
}

/// The items between the commas of an attribute.
fn listed(text: Option<&str>) -> Vec<&str> {
    text.unwrap_or_default().split(',').map(str::trim).filter(|item| !item.is_empty()).collect()
}

struct Standard;

const STANDARD: Rules = Rules {
    is_depth_first: false,
    is_sketch: true,
    has_conditions_everywhere: true,
    joins_by_count: false,
    sets_results_at_once: true,
    chains_mappings: false,
    listens_inside_scope: false,
    maps_outputs_when_cancelled: false,
    needs_errors_caught: true,
    correlates_by_key: false,
    compensates_each_instance: true,
    interruption_ends_all_waits: false,
    first_loop_counter: 1,
    instance_counts: ["numberOfInstances", "numberOfActiveInstances", "numberOfCompletedInstances"],
};

impl Dialect for Standard {
    fn rules(&self) -> &'static Rules {
        &STANDARD
    }
}
