//! The pad beside the selection: the tools that fit an element, or a plane where nothing is selected.

use bpmn_edit::op::{Add, Connect, NodeFields, Placement, TriggerFields};
use bpmn_edit::{Op, link_between};
use bpmn_model::wording::with_article;
use bpmn_model::{Element, FlowNode, Kind, Model, SequenceFlow};
use bpmn_semantics::Engine;
use itertools::Itertools;
use serde::Serialize;

use super::field::Field;
use crate::Analysis;
use crate::refactor::{PLACEHOLDER, retypes, templates};

/// A kind of element in words, and as `add` spells it.
type Step = (&'static str, &'static str);

const TASK: Step = ("task", "task");
const GATEWAY: Step = ("gateway", "exclusiveGateway");
const END: Step = ("end event", "endEvent");
/// What may follow an event-based gateway.
const WAITS: [Step; 3] = [
    ("message event", "intermediateCatchEvent:message"),
    ("timer event", "intermediateCatchEvent:timer"),
    ("signal event", "intermediateCatchEvent:signal"),
];
const THROWS: [Step; 3] = [
    ("message throw event", "intermediateThrowEvent:message"),
    ("signal throw event", "intermediateThrowEvent:signal"),
    ("milestone", "intermediateThrowEvent"),
];
const OTHERS: [Step; 11] = [
    ("user task", "userTask"),
    ("service task", "serviceTask"),
    ("business rule task", "businessRuleTask"),
    ("script task", "scriptTask"),
    ("send task", "sendTask"),
    ("receive task", "receiveTask"),
    ("call activity", "callActivity"),
    ("sub-process", "subProcess"),
    ("parallel gateway", "parallelGateway"),
    ("inclusive gateway", "inclusiveGateway"),
    ("event-based gateway", "eventBasedGateway"),
];
const BOUNDARIES: [Step; 3] = [
    ("timer boundary event", "boundaryEvent:timer"),
    ("error boundary event", "boundaryEvent:error"),
    ("message boundary event", "boundaryEvent:message"),
];

#[derive(Debug, Default, Serialize)]
pub(super) struct Tool {
    title: String,
    /// The name of its picture: a kind as ops spell it, or a word.
    icon: String,
    /// The key that uses it.
    key: Option<char>,
    /// The tools in the menu that it opens.
    choices: Vec<Tool>,
    /// The text that it lets the user type.
    field: Option<Field>,
    /// Whether it starts a line, which is then led to a target.
    connects: bool,
    #[serde(skip)]
    ops: Vec<Op>,
}

/// The tools for the element with this id. That of a plane stands for its empty space.
pub(super) fn tools(analysis: &Analysis, id: &str, is_plane: bool) -> Vec<Tool> {
    let model = analysis.model();
    let mut tools = match model.by_id(id) {
        _ if !model.document().errors().is_empty() => return Vec::new(),
        None if is_plane => for_top_level(),
        None => return Vec::new(),
        Some(plane) if is_plane => for_container(plane, id),
        Some(element) => for_element(analysis, element, id),
    };
    tools.retain(|tool| !tool.ops.is_empty() || !tool.choices.is_empty() || tool.field.is_some() || tool.connects);
    tools
}

/// The ops of the tool with this title, in the pad or in one of its menus.
pub(super) fn ops_of(tools: Vec<Tool>, title: &str) -> Option<Vec<Op>> {
    tools.into_iter().find_map(|tool| {
        if tool.title == title && tool.choices.is_empty() { Some(tool.ops) } else { ops_of(tool.choices, title) }
    })
}

/// What a new line from `source` may end at.
pub(super) fn targets<'m>(source: Element<'m>, engine: Option<&Engine>) -> impl Iterator<Item = Element<'m>> {
    ends(source.model()).filter(move |&target| link_between(source, target, engine).is_some())
}

/// Where the source of a line may be moved to, or else its target.
pub(super) fn other_ends<'m>(
    line: Element<'m>,
    of_source: bool,
    engine: Option<&Engine>,
) -> impl Iterator<Item = Element<'m>> {
    let (source, target) = line.ends();
    let link =
        move |end| if of_source { link_between(end, target?, engine) } else { link_between(source?, end, engine) };
    ends(line.model()).filter(move |&end| link(end) == Some(line.kind()))
}

fn ends(model: &Model) -> impl Iterator<Item = Element<'_>> {
    use Kind::*;
    [FlowNode, Participant, DataObjectReference, DataStoreReference, TextAnnotation]
        .into_iter()
        .flat_map(|kind| model.all(kind))
}

fn for_element(analysis: &Analysis, element: Element<'_>, id: &str) -> Vec<Tool> {
    let mut tools = Vec::new();
    if let Some(node) = element.cast() {
        tools = for_node(node, id);
    } else if let Some(flow) = element.cast::<SequenceFlow<'_>>() {
        if flow.target().is_some() && flow.source().is_some_and(|source| !source.is(Kind::EventBasedGateway)) {
            tools = steps("Insert", &Placement { flow: Some(id.to_owned()), ..Placement::default() }).into();
        }
        let field = Field::condition_of(flow, analysis.semantics().profile().placeholder_condition());
        tools.push(Tool { field, ..Tool::new("Edit the condition", "condition").on('k') });
    } else if element.is(Kind::Lane) || element.is(Kind::Participant) {
        tools = for_container(element, id);
    }
    let choices = templates(analysis, element, id).into_iter();
    let choices = choices.map(|(title, op)| Tool { ops: vec![op], ..Tool::new(&title, "template") }).collect();
    tools.push(Tool { choices, ..Tool::new("Apply a template", "template").on('m') });
    let connects = !element.is(Kind::SequenceFlow) && !element.is(Kind::Lane) && element.ends().0.is_none();
    tools.push(Tool {
        connects: connects && targets(element, analysis.semantics().profile().engine).next().is_some(),
        ..Tool::new("Connect", "connect").on('c')
    });
    tools
}

fn for_node(node: FlowNode<'_>, id: &str) -> Vec<Tool> {
    let after = Placement { after: Some(id.to_owned()), ..Placement::default() };
    let is_join = node.is(Kind::Gateway) && node.incoming().len() > 1;
    let place = match node.outgoing().at_most_one() {
        _ if !node.can_be_left() || node.is(Kind::ChoreographyActivity) => None,
        // After a join, `after` would make a branch; its one flow is the way to go on.
        Ok(Some(flow)) if is_join && flow.id().is_some() => {
            Some(Placement { flow: flow.id().map(str::to_owned), ..Placement::default() })
        }
        Err(_) if !node.is(Kind::Gateway) => None,
        _ => Some(after.clone()),
    };
    let [task, gateway, mut events, mut others] = match &place {
        Some(_) if node.is(Kind::EventBasedGateway) => {
            let waits = WAITS.map(|step| add("Append", step, &after)).into();
            [Tool::default(), Tool::default(), events_menu(waits), others_menu(Vec::new())]
        }
        Some(place) => steps("Append", place),
        None => [Tool::default(), Tool::default(), events_menu(Vec::new()), others_menu(Vec::new())],
    };
    let may_end = place == Some(after.clone())
        && !node.is(Kind::EventBasedGateway)
        && (node.is(Kind::Gateway) || node.outgoing().len() == 0);
    let end = if may_end { add("Append", END, &after).on('e') } else { Tool::default() };
    if node.is(Kind::Activity) && !node.is_event_sub_process() && !node.is_for_compensation() {
        let on = Placement { on: Some(id.to_owned()), ..Placement::default() };
        events.choices.extend(BOUNDARIES.map(|step| add("Attach", step, &on)));
    }
    others.choices.extend(attachments(node, id));
    let types = retypes(node, id).into_iter().map(|(title, op)| Tool {
        title,
        icon: op.kind.clone(),
        ops: vec![Op::Retype(op)],
        ..Tool::default()
    });
    let start = if node.is(Kind::SubProcess) && node.child(Kind::StartEvent).is_none() {
        start_in(*node, id)
    } else {
        Tool::default()
    };
    vec![
        start,
        task,
        gateway,
        events,
        end,
        others,
        Tool { choices: types.collect(), ..Tool::new("Change the type", "type").on('r') },
    ]
}

/// For a pool, a lane, or the process or sub-process that a plane shows.
fn for_container(container: Element<'_>, id: &str) -> Vec<Tool> {
    let scope = match container.kind() {
        Kind::Participant => container.target("processRef"),
        Kind::Lane => container.scope(),
        kind => Some(container).filter(|_| kind.is(Kind::Process) || kind.is(Kind::SubProcess)),
    };
    let Some(scope) = scope else { return if container.is(Kind::Participant) { Vec::new() } else { for_top_level() } };
    let inside = Placement { within: Some(id.to_owned()), ..Placement::default() };
    let [task, _, _, mut others] = steps("Add", &inside);
    others
        .choices
        .extend([GATEWAY, END, ("event sub-process", "eventSubProcess:message")].map(|step| add("Add", step, &inside)));
    let mut tools = vec![start_in(scope, id), task, others];
    if scope.is(Kind::Process) {
        // A lane gets a neighbour, and not a lane within it.
        let owner = container.parent().and_then(Element::parent).filter(|_| container.is(Kind::Lane));
        let beside = Placement { within: owner.unwrap_or(container).id().map(str::to_owned), ..Placement::default() };
        tools.push(add("Add", ("lane", "lane"), &beside).named("New lane").on('l'));
    }
    if scope.is(Kind::Process) && !container.is(Kind::Lane) {
        tools.push(new_pool());
    }
    tools
}

fn for_top_level() -> Vec<Tool> {
    let pool = Add { node: fields("participant", Some("New pool")), black_box: true, ..Add::default() };
    vec![new_pool(), Tool { ops: vec![Op::Add(pool)], ..Tool::new("Add a black-box pool", "blackBox").on('b') }]
}

fn new_pool() -> Tool {
    add("Add", ("pool", "participant"), &Placement::default()).named("New pool").on('p')
}

fn start_in(scope: Element<'_>, container: &str) -> Tool {
    if scope.is(Kind::AdHocSubProcess) {
        return Tool::default();
    }
    let kind = if scope.is_event_sub_process() { "startEvent:message" } else { "startEvent" };
    add("Add", ("start event", kind), &Placement { within: Some(container.to_owned()), ..Placement::default() }).on('s')
}

/// A task, a gateway, the menu of events, and the menu of all other steps.
fn steps(verb: &str, place: &Placement) -> [Tool; 4] {
    let events = WAITS.into_iter().chain(THROWS).map(|step| add(verb, step, place)).collect();
    let others = OTHERS.map(|step| add(verb, step, place)).into();
    [add(verb, TASK, place).on('t'), add(verb, GATEWAY, place).on('g'), events_menu(events), others_menu(others)]
}

fn events_menu(choices: Vec<Tool>) -> Tool {
    Tool { choices, ..Tool::new("Events", "intermediateCatchEvent").on('v') }
}

fn others_menu(choices: Vec<Tool>) -> Tool {
    Tool { choices, ..Tool::new("More elements", "more").on('a') }
}

/// An annotation, and the data that an activity writes.
fn attachments(node: FlowNode<'_>, id: &str) -> Vec<Tool> {
    let inside = Placement { within: node.scope().and_then(Element::id).map(str::to_owned), ..Placement::default() };
    let link = Connect { source: id.to_owned(), target: PLACEHOLDER.to_owned(), ..Connect::default() };
    let data =
        [("data object", "dataObject"), ("data store", "dataStore")].into_iter().filter(|_| node.is(Kind::Activity));
    let linked = |step| {
        let mut tool = add("Attach", step, &inside);
        tool.ops.push(Op::Connect(link.clone()));
        tool
    };
    [("annotation", "textAnnotation")].into_iter().chain(data).map(linked).collect()
}

fn add(verb: &str, (words, kind): Step, place: &Placement) -> Tool {
    let mut ops = vec![Op::Add(Add { node: fields(kind, None), place: place.clone(), ..Add::default() })];
    if kind == "subProcess" {
        let node = NodeFields { kind: "startEvent".to_owned(), ..NodeFields::default() };
        let place = Placement { within: Some(PLACEHOLDER.to_owned()), ..Placement::default() };
        ops.push(Op::Add(Add { node, place, ..Add::default() }));
    }
    Tool { ops, ..Tool::new(&format!("{verb} {}", with_article(words)), kind) }
}

/// A new element whose name is typed next. A timer starts out valid.
fn fields(kind: &str, name: Option<&str>) -> NodeFields {
    let trigger =
        TriggerFields { timer: kind.ends_with(":timer").then(|| "PT1H".to_owned()), ..TriggerFields::default() };
    let (kind, name, alias) = (kind.to_owned(), name.map(str::to_owned), Some(PLACEHOLDER.to_owned()));
    NodeFields { kind, name, trigger, alias, ..NodeFields::default() }
}

impl Tool {
    fn new(title: &str, icon: &str) -> Self {
        Self { title: title.to_owned(), icon: icon.to_owned(), ..Self::default() }
    }

    fn on(self, key: char) -> Self {
        Self { key: Some(key), ..self }
    }

    /// Gives the new element a name to begin with, for its ids to be made from.
    fn named(mut self, name: &str) -> Self {
        if let Some(Op::Add(add)) = self.ops.first_mut() {
            add.node.name = Some(name.to_owned());
        }
        self
    }
}
