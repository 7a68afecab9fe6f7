//! Input and output parameters.

use bpmn_edit::xml::NewElement;
use bpmn_model::{Element, FlowNode, Kind, marks};
use bpmn_semantics::variables::may_set_anything;

use super::has_work_after;
use crate::conversion::{Conversion, code};
use crate::expressions::{Feel, Slot, advice_to_rewrite, name, quoted, reads};
use crate::{Topic, old};

/// The `zeebe:ioMapping` of a node, to which several steps add.
#[derive(Default)]
pub(super) struct Mappings {
    pub(super) inputs: Side,
    pub(super) outputs: Side,
    /// The variable that a script or a decision sets.
    pub(super) result: Option<String>,
}

/// Sources in FEEL, each with its target.
#[derive(Default)]
pub(super) struct Side {
    pub(super) all: Vec<(String, String)>,
    /// Camunda 7 evaluated the sources from this index on without seeing each other's targets.
    group: usize,
}

impl Side {
    /// Lets the mappings that follow read the targets of those so far.
    pub(super) fn begin_group(&mut self) {
        self.group = self.all.len();
    }

    /// Camunda 8 lets each source see the targets before it. So a mapping goes before those whose target it reads.
    pub(super) fn push(&mut self, cx: &mut Conversion<'_, '_>, source: String, target: &str) {
        let hides = |(from, to): &(String, String), reader: &str| *from != name(to) && reads(reader, to);
        let new = (source, target.to_owned());
        let mut place = (self.group..self.all.len()).find(|&index| hides(&self.all[index], &new.0));
        if let Some(index) = place.filter(|&index| self.all[index..].iter().any(|(reader, _)| hides(&new, reader))) {
            let hidden = code(&self.all[index].1);
            let message = format!(
                "Rename a target: the mapping to {} now reads the {hidden} that is mapped before it",
                code(target)
            );
            cx.task(Topic::Variables, message);
            place = None;
        }
        if target.contains('.') {
            cx.task(
                Topic::Variables,
                format!("Rename {}: Camunda 8 reads its dots as a path into a context", code(target)),
            );
        }
        self.all.insert(place.unwrap_or(self.all.len()), new);
    }

    pub(super) fn sets(&self, variable: &str) -> bool {
        self.all.iter().any(|(_, target)| target == variable)
    }
}

impl Mappings {
    pub(super) fn write(mut self, cx: &mut Conversion<'_, '_>) {
        // Once there is an output mapping, the result too needs one to leave the task.
        if let Some(result) = self.result.filter(|result| !self.outputs.all.is_empty() && !self.outputs.sets(result)) {
            self.outputs.all.insert(0, (name(&result), result));
        }
        for (kind, side) in [(Kind::ZeebeInput, self.inputs), (Kind::ZeebeOutput, self.outputs)] {
            for (feel, target) in side.all {
                let plain = plain_text(&feel).filter(|_| kind == Kind::ZeebeInput);
                let source = plain.map_or_else(|| format!("={feel}"), str::to_owned);
                let mapping = NewElement::new(kind).attribute("source", source).attribute("target", target);
                cx.add_item(cx.unit, Kind::ZeebeIoMapping, mapping);
            }
        }
    }
}

/// The text of a string that an input can have without quotes, and that looks like no other value.
fn plain_text(feel: &str) -> Option<&str> {
    let text = feel.strip_prefix('"')?.strip_suffix('"')?;
    let is_word = text.starts_with(char::is_alphabetic) && !matches!(text, "true" | "false" | "null");
    (is_word && !text.contains(['"', '\\', '{'])).then_some(text)
}

pub(super) fn convert_inputs(cx: &mut Conversion<'_, '_>, mappings: &mut Mappings) {
    for parameter in parameters(cx).into_iter().filter(|parameter| !parameter.is(Kind::CamundaOutputParameter)) {
        convert(cx, parameter, "input", &mut mappings.inputs);
    }
}

pub(super) fn convert_outputs<'m>(cx: &mut Conversion<'_, 'm>, node: FlowNode<'m>, mappings: &mut Mappings) {
    let before = mappings.outputs.all.len();
    for parameter in parameters(cx).into_iter().filter(|parameter| parameter.is(Kind::CamundaOutputParameter)) {
        mappings.outputs.begin_group();
        convert(cx, parameter, "output", &mut mappings.outputs);
    }
    if !node.is_executable() {
        return;
    }
    let has_outputs = mappings.outputs.all.len() > before;
    if matches!(node.kind(), Kind::Task | Kind::ManualTask) && (has_outputs || !mappings.inputs.all.is_empty()) {
        cx.task(
            Topic::Variables,
            "Move the mappings to a script task: Camunda 8's modeler offers none on this kind of task",
        );
    }
    if !has_outputs {
        return;
    }
    let is_computed = cx.will_have(Kind::ZeebeScript) || cx.will_have(Kind::ZeebeCalledDecision);
    if node.is(Kind::CallActivity) {
        cx.task(
            Topic::Variables,
            "Check the output mappings: their sources now see the called process's variables first",
        );
    } else if may_set_anything(node) && !is_computed && !node.is(Kind::SubProcess) {
        let message = "Map each further variable that is set here and needed later: beside an output mapping, Camunda 8 \
                       keeps the others local";
        cx.task(Topic::Variables, message);
    }
    let interrupts = |event: FlowNode<'_>| event.is_interrupting() && !event.is_compensation_boundary();
    let is_interrupted = cx.migrator.catchers.guarding(*node).any(|event| interrupts(event) && has_work_after(event));
    if !is_computed && !node.is(Kind::ThrowEvent) && is_interrupted {
        cx.task(
            Topic::Variables,
            "Check the paths after an interruption: Camunda 7 applied the outputs then too, and Camunda 8 does not",
        );
    }
}

fn parameters<'m>(cx: &mut Conversion<'_, 'm>) -> Vec<Element<'m>> {
    cx.take_all(cx.unit, Kind::CamundaInputOutput).into_iter().flat_map(Element::children).collect()
}

fn convert<'m>(cx: &mut Conversion<'_, 'm>, parameter: Element<'m>, direction: &str, side: &mut Side) {
    let Some(target) = parameter.value("name").filter(|_| parameter.is(Kind::CamundaParameter)) else {
        cx.task(Topic::Model, "Make a mapping of this, if it is meant as one").with_original(old::text_of(parameter));
        return;
    };
    let what = format!("the {direction} {}", code(target));
    let changes = cx.plan.changes.len();
    match value_in(cx, parameter, &what) {
        Ok(feel) => {
            if cx.plan.changes.len() == changes {
                cx.change(format!("Moved {what} to `zeebe:ioMapping`"));
            }
            side.push(cx, feel, target);
        }
        Err(why) => {
            cx.plan.changes.truncate(changes);
            let script = parameter.child(Kind::CamundaScript);
            let original = match script.unwrap_or(parameter) {
                inner if inner.children().next().is_none() && inner.value("resource").is_none() => {
                    inner.text().trimmed().to_owned()
                }
                _ => old::text_of(parameter),
            };
            cx.task(if script.is_some() { Topic::Script } else { Topic::Expression }, advice_to_rewrite(&what, &why))
                .with_original(original);
        }
    }
}

/// The value of a parameter, of a map's entry or of a list's `value`.
fn value_in<'m>(cx: &mut Conversion<'_, 'm>, holder: Element<'m>, what: &str) -> Feel {
    match (holder.children().next(), holder.text().trimmed()) {
        (Some(inner), _) => value_of(cx, inner, what),
        (None, "") => Ok("null".into()),
        (None, text) => cx.translate(Slot::text_of(holder), text, what).map(|translation| translation.feel),
    }
}

fn value_of<'m>(cx: &mut Conversion<'_, 'm>, element: Element<'m>, what: &str) -> Feel {
    match element.kind() {
        Kind::CamundaValue => value_in(cx, element, what),
        Kind::CamundaList => {
            let items = element.children().map(|item| value_of(cx, item, what));
            Ok(format!("[{}]", items.collect::<Result<Vec<_>, _>>()?.join(", ")))
        }
        Kind::CamundaMap => map(cx, element, what),
        Kind::CamundaScript if element.value("resource").is_some() => Err("Camunda 8 loads no scripts".into()),
        Kind::CamundaScript => match element.value("scriptFormat").unwrap_or_default() {
            language if language.eq_ignore_ascii_case("freemarker") => template(cx, element, what),
            language => cx.script(Slot::text_of(element), language, what),
        },
        _ => Err(format!("`{}` has no counterpart", element.xml().name())),
    }
}

fn map<'m>(cx: &mut Conversion<'_, 'm>, map: Element<'m>, what: &str) -> Feel {
    let mut entries = Vec::new();
    for entry in map.children() {
        let key = entry.value("key").filter(|key| !marks::is_juel(key)).ok_or("a key of the map is computed")?;
        entries.push((key, value_in(cx, entry, what)?));
    }
    // An entry of a context sees those before it, which an entry of a map does not.
    let reads_key = |(index, (_, value)): (usize, &(&str, String))| {
        entries[..index].iter().any(|(key, earlier)| *earlier != name(key) && reads(value, key))
    };
    let is_literal = !entries.iter().enumerate().any(reads_key);
    let written = entries.iter().map(|(key, value)| match is_literal {
        true => format!("{}: {value}", quoted(key)),
        false => format!("{{value: {value}, key: {}}}", quoted(key)),
    });
    let written = written.collect::<Vec<_>>().join(", ");
    Ok(if is_literal { format!("{{{written}}}") } else { format!("context([{written}])") })
}

/// A FreeMarker template that only fills in variables reads as JUEL does.
fn template<'m>(cx: &mut Conversion<'_, 'm>, script: Element<'m>, what: &str) -> Feel {
    let text = script.text().trimmed();
    let is_path = |rest: &str| {
        rest.split_once('}')
            .is_some_and(|(path, _)| path.trim().chars().all(|c| c.is_alphanumeric() || "._".contains(c)))
    };
    if ["<#", "<@", "[#", "#{"].iter().any(|mark| text.contains(mark)) || !text.split("${").skip(1).all(is_path) {
        return Err("Camunda 8 fills no FreeMarker templates".into());
    }
    let feel = cx.translate(Slot::text_of(script), text, what)?.feel;
    if marks::is_juel(text) {
        let message = format!(
            "Check the numbers and dates in {what}: FreeMarker formatted them by the locale, and FEEL does not"
        );
        cx.task(Topic::Script, message).with_original(text);
    }
    Ok(feel)
}
