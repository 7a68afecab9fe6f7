//! What the elements of a Camunda 8 model write and read, outside their expressions.

use std::collections::BTreeMap;

use bpmn_expr::tree::Expr;
use bpmn_expr::{Language, Tree, Type};
use bpmn_model::{Element, Kind, marks};

use crate::Phase;
use crate::variables::{Collector, Manner, Origin, Place, Source};

const INSTANCE_COUNTS: [&str; 4] =
    ["numberOfInstances", "numberOfActiveInstances", "numberOfCompletedInstances", "numberOfTerminatedInstances"];

pub(super) fn collect<'m>(out: &mut Collector<'_, 'm>, holder: Element<'m>) {
    let value = |name| holder.attribute(name).map(|attribute| attribute.value());
    let at = |phase| Place::new(holder, phase);
    match holder.kind() {
        Kind::Process => out.provide(holder, "camunda", Type::Unknown),
        Kind::ZeebeInput => mapping(out, at(Phase::Entering), Origin::InputMapping, true),
        // The outputs of a multi-instance activity stay with each instance, for its `outputElement`.
        Kind::ZeebeOutput => mapping(out, at(Phase::Leaving), Origin::OutputMapping, repeats(holder.owner())),
        Kind::ZeebeScript | Kind::ZeebeCalledDecision => {
            let decided = out.linked_decision(holder).map(|decision| Source::Typed(decision.result.as_stored()));
            let source = decided.or(out.site(holder, Some("expression")).map(Source::Site)).unwrap_or(Source::Unknown);
            if let Some(result) = out.write_named(at(Phase::Working), Origin::Result, value("resultVariable")) {
                result.local_if(has_outputs(holder.owner())).from(source);
            }
        }
        Kind::ZeebeHeader => connector_result(out, at(Phase::Working)),
        Kind::ZeebeProperty if holder.value("name") == Some("camundaModeler:exampleOutputJson") => {
            example_data(out, at(Phase::Working));
        }
        Kind::ZeebeProperty => connector_result(out, at(Phase::Working)),
        Kind::ZeebeLoopCharacteristics => {
            let item = out.site(holder, Some("inputCollection")).map_or(Source::Unknown, Source::ItemOf);
            if let Some(element) = out.write_named(at(Phase::Repeating), Origin::LoopElement, value("inputElement")) {
                element.local_if(true).from(item);
            }
            ["loopCounter"].into_iter().chain(INSTANCE_COUNTS).for_each(|name| out.provide(holder, name, Type::Number));
            collected_output(out, holder);
        }
        Kind::AdHocSubProcess => {
            ["adHocSubProcessElements", "toolCall"]
                .into_iter()
                .for_each(|name| out.provide(holder, name, Type::Unknown));
        }
        Kind::ZeebeAdHoc => collected_output(out, holder),
        Kind::ZeebeFormDefinition => form(out, at(Phase::Working)),
        Kind::ZeebeCalledElement => {
            let passes_all = holder.flag("propagateAllParentVariables") != Some(false);
            let returns_all = holder.flag("propagateAllChildVariables") != Some(false) && !has_outputs(holder.owner());
            out.call(holder, at(Phase::Leaving), passes_all, returns_all);
        }
        Kind::ZeebeConditionalFilter => {
            for (names, name) in
                value("variableNames").into_iter().flat_map(|it| it.as_str().split(',').map(move |name| (it, name)))
            {
                out.read(at(Phase::Working), names, name.trim(), Manner::Guarded);
            }
        }
        _ => {}
    }
}

fn mapping<'m>(out: &mut Collector<'_, 'm>, place: Place<'m>, origin: Origin, is_local: bool) {
    let Some(target) = place.holder.attribute("target").map(|target| target.value()) else { return };
    let source = out.site(place.holder, Some("source")).map_or(Source::Unknown, Source::Site);
    if let Some(write) = out.write_named(place, origin, Some(target)) {
        write.as_path(target).local_if(is_local).from(source);
    }
}

/// With output mappings, what the node's work gives is local to it, and only the mappings carry anything out.
fn has_outputs(node: Element<'_>) -> bool {
    node.extension(Kind::ZeebeIoMapping).is_some_and(|mapping| mapping.child(Kind::ZeebeOutput).is_some())
}

fn repeats(node: Element<'_>) -> bool {
    node.child(Kind::MultiInstanceLoopCharacteristics).is_some()
}

/// An outbound connector takes these from headers, and an inbound one from properties.
fn connector_result<'m>(out: &mut Collector<'_, 'm>, place: Place<'m>) {
    let Some(value) = place.holder.attribute("value").map(|value| value.value()) else { return };
    let is_local = has_outputs(place.node);
    match place.holder.value("key").or(place.holder.value("name")) {
        Some("resultVariable") => {
            _ = out.write_named(place, Origin::Connector, Some(value)).map(|it| it.local_if(is_local))
        }
        Some("resultExpression") => {
            let text = marks::feel_in(value.trimmed()).unwrap_or(value.trimmed());
            let tree = Tree::parse(text, Language::Feel);
            let mut results = vec![tree.root()];
            while let Some(node) = results.pop() {
                match &tree[tree.ungrouped(node)] {
                    &Expr::If { then, otherwise, .. } => results.extend([otherwise, then]),
                    Expr::Context(entries) => entries.iter().for_each(|(key, _)| {
                        out.write(place, Origin::Connector, value, &text[key.range()]).local_if(is_local);
                    }),
                    _ => {}
                }
            }
        }
        _ => {}
    }
}

fn example_data<'m>(out: &mut Collector<'_, 'm>, place: Place<'m>) {
    let Some(json) = place.holder.attribute("value").map(|value| value.value()) else { return };
    for (name, example) in serde_json::from_str::<BTreeMap<&str, _>>(json.as_str()).unwrap_or_default() {
        out.write(place, Origin::ExampleData, json, name)
            .local_if(has_outputs(place.node))
            .from(Source::Example(example));
    }
}

fn collected_output<'m>(out: &mut Collector<'_, 'm>, holder: Element<'m>) {
    let element = out.site(holder, Some("outputElement"));
    // The engine makes the variable that `outputElement` names local to each instance.
    if let Some(text) = element.and_then(|site| site.expression()) {
        let tree = Tree::parse(text, Language::Feel);
        tree.path(tree.root()).inspect(|path| out.keep_within(holder.owner(), &text[path[0].range.clone()]));
    }
    let name = holder.attribute("outputCollection").map(|name| name.value());
    if let Some(list) = out.write_named(Place::new(holder, Phase::Leaving), Origin::LoopOutput, name) {
        list.from(element.map_or(Source::Unknown, Source::ListOf));
    }
}

fn form<'m>(out: &mut Collector<'_, 'm>, place: Place<'m>) {
    let (holder, is_local) = (place.holder, has_outputs(place.node));
    out.linked_form(holder, is_local);
    let id = holder.value("formKey").and_then(|key| key.strip_prefix("camunda-forms:bpmn:"));
    if let Some(form) = id.and_then(|id| holder.model().all(Kind::ZeebeUserTaskForm).find(|form| form.id() == Some(id)))
    {
        out.embedded_form(place, form, is_local);
    }
}
