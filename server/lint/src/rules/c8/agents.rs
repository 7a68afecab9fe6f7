//! AI agents, and the activities that they call as tools.

use bpmn_expr::{ProblemKind, Surroundings};
use bpmn_model::{Element, FlowNode, Kind, Value};
use bpmn_semantics::camunda8::{holds_tools, is_ad_hoc_entry};
use bpmn_semantics::{Expression, Parsed, Site};
use rustc_hash::FxHashSet;

use super::deployed;
use crate::Level;
use crate::context::Context;
use crate::rules::clashes;
use crate::rules::deployment::place;

rules! {
    /// Finds a `zeebe:agentDefinition` whose type is unknown, or does not fit its element.
    ///
    /// A service task is an `aiAgentTask`, an ad-hoc sub-process an `aiAgentSubProcess`, and either may be `external`.
    /// Agent definitions came with Camunda 8.10.
    AGENT = "c8/agent", Refused,
    wrong: r#"<serviceTask id="Advise"><extensionElements>
  <zeebe:taskDefinition type="advise"/><zeebe:agentDefinition agentType="aiAgentSubProcess"/>
</extensionElements></serviceTask>"#,
    right: r#"<serviceTask id="Advise"><extensionElements>
  <zeebe:taskDefinition type="advise"/><zeebe:agentDefinition agentType="aiAgentTask"/>
</extensionElements></serviceTask>"#;

    /// Finds a call of `fromAi` from which the engine cannot read a tool's parameter.
    ///
    /// It reads the call at deployment, without evaluating it. So the value must be a reference, the description and the
    /// type plain strings, and the schema and the options contexts in braces.
    FROM_AI = "c8/from-ai", Refused,
    wrong: r#"<adHocSubProcess id="Agent"><task id="Fetch"><extensionElements><zeebe:ioMapping>
  <zeebe:input source='=fromAi("toolCall.url", "The address")' target="url"/>
</zeebe:ioMapping></extensionElements></task></adHocSubProcess>"#,
    right: r#"<adHocSubProcess id="Agent"><task id="Fetch"><extensionElements><zeebe:ioMapping>
  <zeebe:input source='=fromAi(toolCall.url, "The address")' target="url"/>
</zeebe:ioMapping></extensionElements></task></adHocSubProcess>"#;

    /// Finds a tool that the agent cannot use well.
    ///
    /// The agent chooses a tool by its documentation. It passes parameters in `toolCall`, which `fromAi` declares in the
    /// input mappings of the tool's first element, each once. It reads the answer from `toolCallResult`. Since a worker
    /// may set that, a tool that sets it nowhere in the model gets only an info, as does one without documentation.
    TOOL = "c8/agent-tool", Warning,
    wrong: r#"<adHocSubProcess id="Agent">
  <extensionElements><zeebe:taskDefinition type="io.camunda.agenticai:aiagent-job-worker:1"/></extensionElements>
  <scriptTask id="Today">
    <documentation>Tells the date.</documentation>
    <extensionElements><zeebe:script expression="=today()" resultVariable="toolcallresult"/></extensionElements>
  </scriptTask>
</adHocSubProcess>"#,
    right: r#"<adHocSubProcess id="Agent">
  <extensionElements><zeebe:taskDefinition type="io.camunda.agenticai:aiagent-job-worker:1"/></extensionElements>
  <scriptTask id="Today">
    <documentation>Tells the date.</documentation>
    <extensionElements><zeebe:script expression="=today()" resultVariable="toolCallResult"/></extensionElements>
  </scriptTask>
</adHocSubProcess>"#;
}

const RESULT: &str = "toolCallResult";

fn check(cx: &mut Context<'_>) {
    let model = cx.model;
    if cx.profile.is_at_least(8, 10) {
        deployed(model, Kind::ZeebeAgentDefinition).for_each(|agent| check_agent(cx, agent));
    }
    for scope in deployed(model, Kind::AdHocSubProcess).filter(|&scope| holds_tools(scope)) {
        scope
            .nodes()
            .filter(|&node| node.is(Kind::Activity) && is_ad_hoc_entry(node))
            .for_each(|tool| check_tool(cx, tool));
    }
    check_parameters(cx);
}

fn check_agent<'m>(cx: &mut Context<'m>, agent: Element<'m>) {
    let own_type = match agent.extension_host().map(Element::kind) {
        Some(Kind::ServiceTask) => "aiAgentTask",
        Some(Kind::AdHocSubProcess) => "aiAgentSubProcess",
        _ => {
            cx.report(&AGENT, agent, "Only a service task or an ad-hoc sub-process can be an agent");
            return;
        }
    };
    if !agent.value("agentType").is_some_and(|written| written == own_type || written == "external") {
        cx.report(&AGENT, agent, format!("The `agentType` here must be `{own_type}` or `external`"))
            .at(place(agent, "agentType"));
    }
}

fn check_tool<'m>(cx: &mut Context<'m>, tool: FlowNode<'m>) {
    if tool.children_of(Kind::Documentation).all(|text| text.text().trimmed().is_empty()) {
        let message = format!("{} has no documentation to tell the agent what the tool does", tool.title());
        cx.report(&TOOL, tool, message).level(Level::Info);
    }
    let steps = steps_of(tool);
    let mut results = Vec::new();
    for (holder, value) in steps.iter().flat_map(|step| step.descendants()).filter_map(|it| Some((it, result_of(it)?)))
    {
        let words = value.as_str().split(|c: char| !c.is_alphanumeric());
        for word in words.filter(|word| word.eq_ignore_ascii_case(RESULT)) {
            results.push((holder, value));
            if word != RESULT {
                let range = value.range_of(word);
                cx.report(&TOOL, holder, format!("The agent reads `{RESULT}`, not `{word}`"))
                    .at(range)
                    .fix_by_changing(range, RESULT);
            }
        }
    }
    if results.is_empty() {
        let message = format!("Nothing in the model sets `{RESULT}` for the tool {}", tool.mention());
        cx.report(&TOOL, tool, message).level(Level::Info);
    }
    let is_one_row = |step: &FlowNode<'_>| {
        step.is(Kind::Task)
            && step.outgoing().len() < 2
            && step.incoming().len() < 2
            && step.boundary_events().next().is_none()
    };
    // An output mapping keeps the node's own result local, and one that reads the old value adds to it.
    let replaces = |(holder, value): &&(Element<'_>, Value<'_>)| {
        value.trimmed() == RESULT && !holder.value("source").is_some_and(|source| source.contains(RESULT))
    };
    let whole: Vec<_> = results.iter().filter(replaces).filter(|_| steps.iter().all(is_one_row)).collect();
    for (&&(earlier, _), &&(later, value)) in whole.iter().zip(whole.iter().skip(1)) {
        if earlier.owner() != later.owner() {
            cx.report(&TOOL, later, format!("This overwrites the `{RESULT}` of {}", earlier.owner().described()))
                .at(value.range())
                .level(Level::Info)
                .related(earlier.tag_range(), "It is set here");
        }
    }
}

/// The tool's first node and all that follows it, nearest first.
fn steps_of(tool: FlowNode<'_>) -> Vec<FlowNode<'_>> {
    let (mut steps, mut seen, mut next) = (vec![tool], FxHashSet::from_iter([tool]), 0);
    while let Some(&step) = steps.get(next) {
        steps.extend(step.successors().chain(step.boundary_events()).filter(|&other| seen.insert(other)));
        next += 1;
    }
    steps
}

/// The value in which a mapping, a script, a decision or a connector names its result.
fn result_of(holder: Element<'_>) -> Option<Value<'_>> {
    let name = match holder.kind() {
        Kind::ZeebeOutput => "target",
        Kind::ZeebeHeader if matches!(holder.value("key"), Some("resultVariable" | "resultExpression")) => "value",
        Kind::ZeebeLoopCharacteristics | Kind::ZeebeAdHoc => "outputCollection",
        _ => "resultVariable",
    };
    holder.attribute(name).map(|attribute| attribute.value())
}

fn check_parameters(cx: &mut Context<'_>) {
    let mut declared = Vec::new();
    let has_parameters = |it: &&Expression<'_>| it.site.parsed != Parsed::Never && it.text.contains("fromAi");
    for &Expression { site, text, ref tree, .. } in cx.semantics.expressions().iter().filter(has_parameters) {
        let problems = tree.typed(&Surroundings::new(&|_| None)).problems.into_iter();
        for problem in problems.filter(|it| it.kind == ProblemKind::FromAi && misplacement(site).is_none()) {
            let range = site.range_of(&text[problem.range]);
            let is_refused = site.holder.is(Kind::ZeebeInput) && cx.profile.is_at_least(8, 8);
            let report =
                cx.report(&FROM_AI, site.holder, problem.message).at(range).level(super::refused_if(is_refused));
            if let Some(text) = problem.replacement {
                report.fix_by_changing(range, text);
            }
        }
        for call in tree.names().calls.iter().filter(|call| call.is_free() && call.name.name == "fromAi") {
            if let Some(fault) = misplacement(site) {
                cx.report(&TOOL, site.holder, fault).at(site.range_of(&text[call.name.range.clone()]));
                continue;
            }
            let mut arguments = call.call.arguments.iter();
            let value = arguments.find(|it| it.label.is_none_or(|label| tree.name(label).name == "value"));
            let Some((value, path)) = value.and_then(|it| Some((it.value, tree.path(it.value)?))) else { continue };
            let range = site.range_of(&text[tree.range(value)]);
            match &path[..] {
                [first, name] if first.name == "toolCall" => {
                    declared.push(((site.holder.owner(), name.name.to_owned()), (site.holder, range)));
                }
                [.., last] => {
                    let meant = format!("toolCall.{}", last.name);
                    cx.report(&TOOL, site.holder, format!("The agent passes this parameter as `{meant}`"))
                        .at(range)
                        .fix_by_changing(range, meant);
                }
                [] => {}
            }
        }
    }
    for ((_, first), (holder, range)) in clashes(declared) {
        cx.report(&TOOL, holder, "This parameter is declared already: read it without `fromAi`")
            .at(range)
            .related(first, "It is declared here");
    }
}

/// Why `fromAi` declares nothing here, if it does not.
fn misplacement(site: Site<'_>) -> Option<&'static str> {
    let is_entry = site.holder.owner().cast().is_some_and(is_ad_hoc_entry);
    if !site.holder.ancestors().any(|scope| scope.is(Kind::AdHocSubProcess)) {
        Some("`fromAi` declares a parameter only in a tool, which lies in an ad-hoc sub-process")
    } else if !is_entry {
        Some("`fromAi` declares a parameter only on the first element of a tool: read `toolCall` here")
    } else if !site.holder.is(Kind::ZeebeInput) && !site.holder.is(Kind::ZeebeOutput) {
        Some("`fromAi` declares a parameter only in a mapping")
    } else {
        None
    }
}
