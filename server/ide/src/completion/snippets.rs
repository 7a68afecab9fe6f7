//! What a completion writes: a whole element with its required parts, a common pattern, or a whole file.
//!
//! Patterns are written with the usual prefixes, and respelled with the file's own.

use std::fmt::Write;

use bpmn_model::{Kind, Model, Namespace, TextRange};
use bpmn_semantics::{CAMUNDA_7, CAMUNDA_8, Engine, FLOWABLE};

use super::elements::Gap;
use super::{Completion, CompletionKind, Speller};

struct Pattern {
    label: &'static str,
    kind: Kind,
    /// None where it fits every engine.
    engine: Option<&'static Engine>,
    /// Attributes after the id and name.
    attributes: &'static str,
    content: &'static str,
}

const C7: Option<&Engine> = Some(&CAMUNDA_7);
const C8: Option<&Engine> = Some(&CAMUNDA_8);
const FLOW: Option<&Engine> = Some(&FLOWABLE);

const fn pattern(
    label: &'static str,
    kind: Kind,
    engine: Option<&'static Engine>,
    attributes: &'static str,
    content: &'static str,
) -> Pattern {
    Pattern { label, kind, engine, attributes, content }
}

const TIMER: &str =
    "<bpmn:timerEventDefinition>\n\t<bpmn:timeDuration>${4:PT15M}</bpmn:timeDuration>\n</bpmn:timerEventDefinition>";
const CYCLE: &str =
    "<bpmn:timerEventDefinition>\n\t<bpmn:timeCycle>${4:R/P1D}</bpmn:timeCycle>\n</bpmn:timerEventDefinition>";
const MESSAGE: &str = r#"<bpmn:messageEventDefinition messageRef="$4" />"#;
const ERROR: &str = r#"<bpmn:errorEventDefinition errorRef="$4" />"#;
const ATTACHED: &str = r#" attachedToRef="$3""#;
const ENDS: &str = r#" sourceRef="$3" targetRef="$4""#;

#[rustfmt::skip]
static PATTERNS: &[Pattern] = &[
    pattern("timer start event", Kind::StartEvent, None, "", CYCLE),
    pattern("message start event", Kind::StartEvent, None, "", MESSAGE),
    pattern("timer catch event", Kind::IntermediateCatchEvent, None, "", TIMER),
    pattern("message catch event", Kind::IntermediateCatchEvent, None, "", MESSAGE),
    pattern("timer boundary event", Kind::BoundaryEvent, None, ATTACHED, TIMER),
    pattern("message boundary event", Kind::BoundaryEvent, None, ATTACHED, MESSAGE),
    pattern("error boundary event", Kind::BoundaryEvent, None, ATTACHED, ERROR),
    pattern("error end event", Kind::EndEvent, None, "", ERROR),
    pattern("terminate end event", Kind::EndEvent, None, "", "<bpmn:terminateEventDefinition />"),
    pattern("external task", Kind::ServiceTask, C7, r#" camunda:type="external" camunda:topic="$3""#, ""),
    pattern("delegate task", Kind::ServiceTask, C7, r#" camunda:delegateExpression="\${${3:bean}}""#, ""),
    pattern("decision task", Kind::BusinessRuleTask, C7, r#" camunda:decisionRef="$3" camunda:resultVariable="$4""#, ""),
    pattern("process call", Kind::CallActivity, C7, r#" calledElement="$3""#, ""),
    pattern("conditional flow", Kind::SequenceFlow, C7, ENDS, r#"<bpmn:conditionExpression xsi:type="bpmn:tFormalExpression">\${$5}</bpmn:conditionExpression>"#),
    pattern("job worker task", Kind::ServiceTask, C8, "", r#"<zeebe:taskDefinition type="$3" />"#),
    pattern("decision task", Kind::BusinessRuleTask, C8, "", r#"<zeebe:calledDecision decisionId="$3" resultVariable="$4" />"#),
    pattern("process call", Kind::CallActivity, C8, "", r#"<zeebe:calledElement processId="$3" propagateAllChildVariables="false" />"#),
    pattern("form task", Kind::UserTask, C8, "", "<zeebe:userTask />\n<zeebe:formDefinition formId=\"$3\" />"),
    pattern("FEEL script task", Kind::ScriptTask, C8, "", r#"<zeebe:script expression="=$3" resultVariable="$4" />"#),
    pattern("conditional flow", Kind::SequenceFlow, C8, ENDS, r#"<bpmn:conditionExpression xsi:type="bpmn:tFormalExpression">=$5</bpmn:conditionExpression>"#),
    pattern("external worker task", Kind::ServiceTask, FLOW, r#" flowable:type="external-worker" flowable:topic="$3""#, ""),
    pattern("delegate task", Kind::ServiceTask, FLOW, r#" flowable:delegateExpression="\${${3:bean}}""#, ""),
    pattern("decision task", Kind::ServiceTask, FLOW, r#" flowable:type="dmn""#, r#"<flowable:field name="decisionTableReferenceKey" stringValue="$3" />"#),
    pattern("HTTP task", Kind::ServiceTask, FLOW, r#" flowable:type="http""#, "<flowable:field name=\"requestMethod\" stringValue=\"${3:GET}\" />\n<flowable:field name=\"requestUrl\" stringValue=\"$4\" />"),
    pattern("registry catch event", Kind::IntermediateCatchEvent, FLOW, "", "<flowable:eventType>$3</flowable:eventType>"),
    pattern("process call", Kind::CallActivity, FLOW, r#" calledElement="$3""#, ""),
    pattern("conditional flow", Kind::SequenceFlow, FLOW, ENDS, r#"<bpmn:conditionExpression xsi:type="bpmn:tFormalExpression">\${$5}</bpmn:conditionExpression>"#),
];

/// An element with a fresh id and its required attributes.
pub(super) fn element(gap: &Gap<'_>, kind: Kind) -> Completion {
    let plain = gap.name_only(kind);
    let (name, mut tag) = (&plain.label, identity(gap.parent.model(), kind));
    let is_needed = |name| name == "bpmnElement" && kind.namespace() == Namespace::BpmnDi;
    for (spec, stop) in kind.attributes().iter().filter(|spec| spec.is_required || is_needed(spec.name)).zip(3..) {
        let _ = write!(tag, " {}=\"${stop}\"", spec.name);
    }
    let has_children = kind.slots().iter().any(|slot| slot.min > 0 || !kind.namespace().is_standard())
        || [
            Kind::ExtensionElements,
            Kind::Process,
            Kind::SubProcess,
            Kind::Collaboration,
            Kind::LaneSet,
            Kind::Lane,
            Kind::Plane,
            Kind::TimerEventDefinition,
            Kind::TextAnnotation,
        ]
        .iter()
        .any(|&container| kind.is(container));
    let rest = match kind.text_type() {
        Some(_) => format!(">$0</{name}>"),
        None if has_children => format!(">\n\t$0\n</{name}>"),
        None => " />".to_owned(),
    };
    let text = format!("{}{name}{tag}{rest}", if gap.has_bracket { "" } else { "<" });
    plain.snippet(text)
}

pub(super) fn patterns<'a>(gap: &'a Gap<'_>, kinds: &'a [Kind]) -> impl Iterator<Item = Completion> + 'a {
    let fits = |pattern: &&Pattern| {
        kinds.contains(&pattern.kind) && pattern.engine.is_none_or(|engine| gap.profile.is(engine))
    };
    PATTERNS.iter().filter(fits).map(|pattern| {
        let start = format!("{}{}", identity(gap.parent.model(), pattern.kind), pattern.attributes);
        let content = match !pattern.content.is_empty() && !pattern.content.starts_with("<bpmn:") {
            true => wrapped("extensionElements", "", pattern.content),
            false => pattern.content.to_owned(),
        };
        let mut speller = Speller::new(gap.parent);
        let text = respelled(&wrapped(pattern.kind.tag(), &start, &content), &mut speller);
        let found = Completion::new(pattern.label, CompletionKind::Snippet, gap.word);
        Completion {
            declaration: speller.declaration(),
            ..found.snippet(text[usize::from(gap.has_bracket)..].to_owned())
        }
    })
}

/// For a file that is still empty.
pub(super) fn files(model: &Model, word: TextRange) -> Vec<Completion> {
    let before = model.text()[TextRange::up_to(word.start())].trim_start_matches('\u{feff}');
    if !matches!(before, "" | "<") || !model.text()[word.end().into()..].trim().is_empty() {
        return Vec::new();
    }
    let declare = |namespace: Namespace| format!(" xmlns:{}=\"{}\"", namespace.prefix(), namespace.uri());
    let plain = ("process".to_owned(), String::new(), r#"isExecutable="false""#.to_owned());
    let for_engine = |engine: &Engine| {
        let (vendor, name) = (engine.namespace, engine.signature.platform);
        let stated = format!("{} modeler:executionPlatform=\"{name}\"", declare(Namespace::Modeler));
        let platform = declare(vendor) + if engine.is_stated_by_modeler() { &stated } else { "" };
        let defaults = engine.process_defaults.iter();
        let defaults: String =
            defaults.map(|(name, value)| format!(" {}:{name}=\"{value}\"", vendor.prefix())).collect();
        (format!("process for {}", engine.title), platform, format!(r#"isExecutable="true"{defaults}"#))
    };
    let file = |(label, platform, settings): (String, String, String)| {
        let start = "<bpmn:startEvent id=\"StartEvent_1\" name=\"$3\" />$0";
        let process = wrapped("process", &format!(" id=\"${{1:Process_1}}\" name=\"$2\" {settings}"), start);
        let root = format!(
            "{}{platform} id=\"Definitions_1\" targetNamespace=\"http://bpmn.io/schema/bpmn\"",
            declare(Namespace::Bpmn)
        );
        let text = format!("<?xml version=\"1.0\" encoding=\"UTF-8\"?>\n{}\n", wrapped("definitions", &root, &process));
        Completion::new(label, CompletionKind::Snippet, word).snippet(text[before.len()..].to_owned())
    };
    [plain].into_iter().chain(Engine::ALL.iter().map(|engine| for_engine(engine))).map(file).collect()
}

/// A snippet for an editor that has none: placeholders stay, and later lines get `indentation`.
pub fn without_tab_stops(snippet: &str, indentation: &str) -> String {
    let (mut plain, mut rest, mut is_in_placeholder) = (String::new(), snippet.chars().peekable(), false);
    while let Some(character) = rest.next() {
        match character {
            '\\' => plain.extend(rest.next()),
            '$' => {
                is_in_placeholder = rest.next_if_eq(&'{').is_some();
                while rest.next_if(char::is_ascii_digit).is_some() {}
                rest.next_if(|&next| is_in_placeholder && next == ':');
            }
            '}' if is_in_placeholder => is_in_placeholder = false,
            '\n' => plain.extend(["\n", indentation]),
            '\t' => plain += if indentation.starts_with('\t') { "\t" } else { "  " },
            _ => plain.push(character),
        }
    }
    plain
}

/// The `id`, and the `name` of what usually has one, as tab stops 1 and 2.
fn identity(model: &Model, kind: Kind) -> String {
    use Kind::*;
    let stems =
        [(SequenceFlow, "Flow"), (MessageFlow, "Flow"), (Activity, "Activity"), (Gateway, "Gateway"), (Event, "Event")];
    let is = |kinds: &[Kind]| kinds.iter().any(|&other| kind.is(other));
    if !is(&[FlowElement, RootElement, Artifact, Lane, Participant, MessageFlow, Shape, Edge])
        || kind.is(EventDefinition)
    {
        return String::new();
    }
    let stem = stems.iter().find(|&&(other, _)| kind.is(other)).map(|&(_, stem)| stem.to_owned());
    let stem = stem.unwrap_or_else(|| crate::wording::capitalised(kind.tag().to_owned()));
    let id = (1..).map(|number| format!("{stem}_{number}")).find(|id| model.by_id(id).is_none()).unwrap_or(stem);
    let is_named = is(&[FlowNode, Lane, Participant, Process, Message, Signal, Error, Escalation]);
    format!(" id=\"${{1:{id}}}\"{}", if is_named { " name=\"$2\"" } else { "" })
}

fn wrapped(tag: &str, attributes: &str, content: &str) -> String {
    match content {
        "" => format!("<bpmn:{tag}{attributes} />"),
        _ => format!("<bpmn:{tag}{attributes}>\n\t{}\n</bpmn:{tag}>", content.replace('\n', "\n\t")),
    }
}

fn respelled(pattern: &str, speller: &mut Speller<'_>) -> String {
    let respell = |piece: &str| match piece
        .split_once(':')
        .and_then(|(prefix, rest)| Some((Namespace::from_prefix(prefix)?, rest)))
    {
        Some((namespace @ (Namespace::Bpmn | Namespace::Zeebe), rest)) => speller.element(namespace, rest),
        Some((namespace, rest)) => speller.attribute(namespace, rest),
        None => piece.to_owned(),
    };
    pattern.split_inclusive(['<', '/', ' ', '"']).map(respell).collect()
}
