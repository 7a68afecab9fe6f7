//! Where variables go: input and output mappings, and collections.

use bpmn_expr::feel;
use bpmn_model::wording::one_line;
use bpmn_model::{Element, Kind};

use super::migration::{CONVERT, conversion};
use super::{as_feel, deployed};
use crate::Rule;
use crate::context::Context;
use crate::rules::deployment::{filled, place};
use crate::rules::fixes::set;

rules! {
    /// Finds a mapping whose target is no variable, or an output without a source.
    ///
    /// A target is one name, or several with dots between. A name has ASCII letters, digits and `_`, does not start
    /// with a digit, and is no keyword of FEEL.
    IO_MAPPING = "c8/io-mapping", Refused,
    wrong: r#"<task id="Pay">
  <extensionElements><zeebe:ioMapping><zeebe:output source="=total" target="order-total"/></zeebe:ioMapping></extensionElements>
</task>"#,
    right: r#"<task id="Pay">
  <extensionElements><zeebe:ioMapping><zeebe:output source="=total" target="order.total"/></zeebe:ioMapping></extensionElements>
</task>"#;

    /// Finds a source that is right by itself, and breaks the one expression that the engine makes of all mappings.
    ///
    /// Up to 8.9, the engine joins an element's mappings into a FEEL context on one line. It puts a plain text in
    /// quotes without escaping its backslashes, and a `//` comment swallows what follows it.
    JOINED_MAPPINGS = "c8/joined-mappings", Refused,
    wrong: r#"<task id="Export">
  <extensionElements><zeebe:ioMapping><zeebe:input source="C:\exports\" target="folder"/></zeebe:ioMapping></extensionElements>
</task>"#,
    right: r#"<task id="Export">
  <extensionElements><zeebe:ioMapping><zeebe:input source='="C:\\exports\\"' target="folder"/></zeebe:ioMapping></extensionElements>
</task>"#;

    /// Finds a multi-instance activity without an input collection, or an output that is only half defined.
    ///
    /// `outputCollection` and `outputElement` come together.
    MULTI_INSTANCE = "c8/multi-instance", Refused,
    wrong: r#"<task id="Review"><multiInstanceLoopCharacteristics/></task>"#,
    right: r#"<task id="Review"><multiInstanceLoopCharacteristics>
  <extensionElements><zeebe:loopCharacteristics inputCollection="=reviewers"/></extensionElements>
</multiInstanceLoopCharacteristics></task>"#;

    /// Finds a result variable, loop element or output collection whose name FEEL cannot read as it stands.
    ///
    /// The engine sets it, but `order-total` in an expression is a subtraction. Such a name needs backticks there.
    VARIABLE_NAME = "c8/variable-name", Warning,
    wrong: r#"<scriptTask id="Sum"><extensionElements><zeebe:script expression="=1" resultVariable="order-total"/></extensionElements></scriptTask>"#,
    right: r#"<scriptTask id="Sum"><extensionElements><zeebe:script expression="=1" resultVariable="orderTotal"/></extensionElements></scriptTask>"#;
}

const NAMES: [(Kind, &str); 5] = [
    (Kind::ZeebeScript, "resultVariable"),
    (Kind::ZeebeCalledDecision, "resultVariable"),
    (Kind::ZeebeLoopCharacteristics, "inputElement"),
    (Kind::ZeebeLoopCharacteristics, "outputCollection"),
    (Kind::ZeebeAdHoc, "outputCollection"),
];

const RESERVED: [&str; 11] =
    ["null", "true", "false", "function", "if", "then", "else", "for", "between", "instance", "of"];

fn check(cx: &mut Context<'_>) {
    let model = cx.model;
    deployed(model, Kind::ZeebeInput)
        .chain(deployed(model, Kind::ZeebeOutput))
        .for_each(|mapping| check_mapping(cx, mapping));
    for repetition in deployed(model, Kind::MultiInstanceLoopCharacteristics) {
        if repetition.extension(Kind::ZeebeLoopCharacteristics).is_none() {
            let message =
                format!("{} needs a `zeebe:loopCharacteristics` with an `inputCollection`", repetition.owner().title());
            let converted = conversion(cx, repetition, &[Kind::ZeebeLoopCharacteristics]);
            let report = cx.report(&MULTI_INSTANCE, repetition, message);
            converted.map(|ops| report.unsafe_fix(CONVERT, ops));
        }
    }
    for collections in deployed(model, Kind::ZeebeLoopCharacteristics) {
        if filled(collections, "inputCollection").is_none() {
            cx.report(
                &MULTI_INSTANCE,
                collections,
                format!("{} needs an `inputCollection`", collections.owner().title()),
            )
            .at(place(collections, "inputCollection"));
        }
        check_output(cx, &MULTI_INSTANCE, collections);
    }
    for (holder, attribute) in
        NAMES.into_iter().flat_map(|(kind, name)| deployed(model, kind).map(move |it| (it, name)))
    {
        let is_readable = |name: &str| {
            name.starts_with(|c: char| !c.is_numeric()) && name.chars().all(|c| c.is_alphanumeric() || c == '_')
        };
        if let Some(name) = filled(holder, attribute).filter(|name| !name.split('.').all(is_readable)) {
            let message = format!(
                "An expression can read `{}` only in backticks: use letters, digits and `_`",
                one_line(name, 60)
            );
            cx.report(&VARIABLE_NAME, holder, message).at(place(holder, attribute));
        }
    }
}

pub(super) fn check_output<'m>(cx: &mut Context<'m>, rule: &'static Rule, holder: Element<'m>) {
    for (given, missing) in [("outputCollection", "outputElement"), ("outputElement", "outputCollection")] {
        if filled(holder, given).is_some() && filled(holder, missing).is_none() {
            cx.report(rule, holder, format!("An `{given}` needs an `{missing}`")).at(place(holder, given));
        }
    }
}

fn check_mapping<'m>(cx: &mut Context<'m>, mapping: Element<'m>) {
    if mapping.is(Kind::ZeebeOutput) && filled(mapping, "source").is_none() {
        cx.report(&IO_MAPPING, mapping, "This output needs a `source`").at(place(mapping, "source"));
    }
    check_joining(cx, mapping);
    let is_name = |name: &str| {
        name.starts_with(|c: char| !c.is_ascii_digit())
            && name.bytes().all(|byte| byte.is_ascii_alphanumeric() || byte == b'_')
    };
    let message = match filled(mapping, "target") {
        None => "This mapping needs a `target`".to_owned(),
        Some(target) if RESERVED.contains(&target) => format!("`{target}` is a keyword of FEEL: choose another name"),
        Some(target) if !target.split('.').all(is_name) => {
            "A target is names of ASCII letters, digits and `_`, with dots between".to_owned()
        }
        Some(_) => return,
    };
    cx.report(&IO_MAPPING, mapping, message).at(place(mapping, "target"));
}

fn check_joining<'m>(cx: &mut Context<'m>, mapping: Element<'m>) {
    let is_joined = cx.profile.version.is_none() || !cx.profile.is_at_least(8, 10);
    let Some(source) = mapping.attribute("source").filter(|_| is_joined) else { return };
    let breaks = |part: &str| feel::check(&format!("{{target:{part}}}")).is_err();
    let (message, title, mended) = match (source.as_str(), as_feel(source.as_str())) {
        (text, Some(expression)) if text.contains("//") && breaks(expression) && feel::check(expression).is_ok() => (
            "The engine joins all mappings on one line, so this `//` comment swallows the rest",
            "End the line",
            format!("{text}\n"),
        ),
        (text, None) if text.contains('\\') && breaks(&format!("\"{}\"", text.replace('"', "\\\""))) => {
            let message = "The engine puts this text in quotes without escaping its backslashes, and cannot parse that";
            (message, "Write it as a FEEL string", format!("={}", bpmn_expr::Value::from(text)))
        }
        _ => return,
    };
    cx.report(&JOINED_MAPPINGS, mapping, message)
        .at(source.value().range())
        .safe_fix(title, [set(mapping, source, mended)]);
}
