//! What a called process needs of its caller.

use bpmn_edit::FixOp;
use bpmn_edit::xml::NewElement;
use bpmn_expr::Slips;
use bpmn_model::{Element, Kind};
use bpmn_semantics::variables::{Call, Input, Origin, Variable};
use bpmn_semantics::{CAMUNDA_8, Engine};

use crate::Level;
use crate::context::Context;

rules! {
    /// Finds a call that does not pass a variable which the called process reads and does not set.
    ///
    /// It is a warning if the caller has that variable or passes one of nearly the same name, or if the called process
    /// reads it before any worker could set it. Otherwise it is an info.
    NOT_PASSED = "data/not-passed", Warning,
    wrong: r#"<process id="Order" isExecutable="true"><callActivity id="Call" calledElement="Ship"/></process>
<process id="Ship" isExecutable="true"><userTask id="Pack" camunda:assignee="${packer}"/></process>"#,
    right: r#"<process id="Order" isExecutable="true">
  <callActivity id="Call" calledElement="Ship"><extensionElements><camunda:in source="packer" target="packer"/></extensionElements></callActivity>
</process>
<process id="Ship" isExecutable="true"><userTask id="Pack" camunda:assignee="${packer}"/></process>"#;
}

fn check(cx: &mut Context<'_>) {
    for &call in cx.semantics.variables().calls() {
        let Some(callee) = cx.semantics.callee(call.callee.name) else { continue };
        callee.inputs.iter().for_each(|input| check_input(cx, call, input));
    }
}

fn check_input<'m>(cx: &mut Context<'m>, call: Call<'m>, input: &Input) {
    let (variables, name, node) = (cx.semantics.variables(), &*input.name, call.inside.node);
    let is_mapped = |variable: &Variable<'m>| {
        variable
            .writes
            .iter()
            .any(|it| it.place.node == node && it.origin != Origin::CalledProcess && it.origin != Origin::OutputMapping)
    };
    let own = variables.find(name, call.outside());
    if variables.find(name, call.inside).is_some_and(is_mapped) || (call.passes_all && own.is_some()) {
        return;
    }
    let mapped = variables.visible_at(call.inside).filter(|variable| is_mapped(variable));
    let passed =
        mapped.chain(variables.visible_at(call.outside()).filter(|it| call.passes_all && !it.writes.is_empty()));
    let near = Slips::among(passed.map(|variable| (variable.name, variable))).of(name).next();
    let reads = format!("`{}` reads `{name}`", call.callee.name);
    let (level, message) = match near {
        Some(near) => (Level::Warning, format!("{reads}, but this call passes `{}`", near.name)),
        // It may be an input of the caller.
        None if call.passes_all => return,
        None if own.is_some() || input.is_needed_at_once => {
            (Level::Warning, format!("{reads}, which this call does not pass"))
        }
        None => (Level::Info, format!("{reads}, which this call does not pass")),
    };
    let engine = cx.engine();
    let report = cx.report(&NOT_PASSED, call.callee.holder, message).at(call.callee.range()).level(level);
    let source = near.filter(|near| !is_mapped(near)).map_or(name, |near| near.name);
    report.unsafe_fix(format!("Pass `{name}`"), [passing(engine, node, source, name)]);
}

fn passing(engine: &Engine, call: Element<'_>, source: &str, target: &str) -> FixOp {
    let entry = |kind, source: &str| NewElement::new(kind).attribute("source", source).attribute("target", target);
    if *engine != CAMUNDA_8 {
        return FixOp::AddExtension { host: call.key(), child: entry(Kind::of(engine.namespace, "in"), source) };
    }
    let child = entry(Kind::ZeebeInput, &format!("={source}"));
    match call.extension(Kind::ZeebeIoMapping) {
        Some(mapping) => FixOp::Insert { parent: mapping.key(), child },
        None => FixOp::AddExtension { host: call.key(), child: NewElement::new(Kind::ZeebeIoMapping).child(child) },
    }
}
