//! Attributes that BPMN does not have, and values of the wrong type.

use bpmn_edit::FixOp;
use bpmn_edit::xml::Name;
use bpmn_model::schema::ValueType;
use bpmn_model::{Attribute, Element, Kind, Namespace, Value, closest};
use bpmn_syntax::{TextEdit, is_nc_name};

use super::{removal_if_optional, standard_elements};
use crate::context::Context;
use crate::rules::fixes::{set, unset};

rules! {
    /// Finds an attribute that BPMN does not have, or that has a prefix where the schema allows none.
    ///
    /// It is usually a slip, or an engine's attribute that lost its prefix.
    ATTRIBUTE = "schema/attribute", Refused,
    wrong: r#"<userTask id="Review" assignee="sales" camunda:priority="50"/>"#,
    right: r#"<userTask id="Review" camunda:assignee="sales" camunda:priority="50"/>"#;

    /// Finds a value of the wrong type.
    ///
    /// A boolean is `true`, `false`, `1` or `0`. An id begins with a letter or `_`, and goes on with letters, digits,
    /// `_`, `-` and `.`. A reference cannot be empty, and its prefix must be declared.
    VALUE = "schema/value", Refused,
    wrong: r#"<task id="1st step"/>"#,
    right: r#"<task id="First_step"/>"#;
}

fn check(cx: &mut Context<'_>) {
    for element in standard_elements(cx.model) {
        let specs = element.kind().attributes();
        for attribute in element.attributes() {
            let name = attribute.name();
            match attribute.namespace() {
                Namespace::None => match specs.iter().find(|spec| spec.name == name) {
                    // Half of all attributes are coordinates.
                    Some(spec) if matches!(spec.value_type, ValueType::Number) && is_digits(attribute.as_str()) => {}
                    Some(spec) => check_value(cx, element, Some(attribute), spec.value_type),
                    None => report_unknown(cx, element, attribute),
                },
                Namespace::Xsi if attribute.local_name() == "type" => check_type(cx, element, attribute),
                Namespace::Bpmn if element.namespace() == Namespace::Bpmn => report_prefixed(cx, element, attribute),
                Namespace::Di if element.is(Kind::DiagramElement) => report_prefixed(cx, element, attribute),
                Namespace::Xsi | Namespace::Unbound => {}
                _ if element.namespace() != Namespace::Bpmn && !element.is(Kind::DiagramElement) => {
                    report_foreign(cx, element, attribute);
                }
                _ => {}
            }
        }
        match element.kind().text_type() {
            // Engines take a loop's data for the name of a variable, but the schema still wants a qualified name.
            Some(ValueType::Key(_)) => check_value(cx, element, None, ValueType::TypeName),
            Some(value_type) => check_value(cx, element, None, value_type),
            None => {}
        }
    }
}

fn report_unknown<'m>(cx: &mut Context<'m>, element: Element<'m>, attribute: Attribute<'m>) {
    let (kind, name, tag) = (element.kind(), attribute.name(), element.xml().local_name());
    let is_formal_only = kind.is(Kind::Expression) && Kind::FormalExpression.attribute(name).is_some();
    if is_formal_only && element.vendor_attribute(Namespace::Xsi, "type").is_some() {
        return;
    }
    let (engine, vendor) = (cx.engine(), cx.model.spelling_of(cx.engine().namespace).prefix());
    let is_for_engine =
        !engine.reads_only_extensions && kind.vendor_attributes(engine.namespace).any(|spec| spec.name == name);
    let unused = kind.attributes().iter().map(|spec| spec.name).filter(|name| element.attribute(name).is_none());
    let meant = closest(name, unused);
    let advice = match meant {
        _ if is_formal_only => {
            format!(" unless it is a formal expression: add `xsi:type=\"{}\"`", bpmn_type(element, "tFormalExpression"))
        }
        _ if is_for_engine => format!(": did you mean `{vendor}:{name}`?"),
        Some(meant) => format!(": did you mean `{meant}`?"),
        None => String::new(),
    };
    let report =
        cx.report(&ATTRIBUTE, element, format!("`{tag}` has no attribute `{name}`{advice}")).at(attribute.name_range());
    let remove = unset(element, name);
    if is_formal_only {
        let typed = set(element, Name::new(Namespace::Xsi, "type"), bpmn_type(element, "tFormalExpression"));
        report.safe_fix("Make it a formal expression", [typed]);
    } else if is_for_engine {
        let prefixed = set(element, Name::new(engine.namespace, name), attribute.as_str());
        report.unsafe_fix(format!("Change to `{vendor}:{name}`"), [remove.clone(), prefixed]);
    } else if let Some(meant) = meant {
        report.unsafe_fix(
            format!("Change to `{meant}`"),
            [FixOp::Text(TextEdit::replace(attribute.name_range(), meant))],
        );
    }
    report.unsafe_fix(format!("Remove `{name}`"), [remove]);
}

fn report_prefixed<'m>(cx: &mut Context<'m>, element: Element<'m>, attribute: Attribute<'m>) {
    let name = attribute.local_name();
    let report = cx
        .report(&ATTRIBUTE, element, format!("BPMN's own attributes have no prefix: write `{name}`"))
        .at(attribute.name_range());
    if element.attribute(name).is_none() && element.kind().attribute(name).is_some() {
        report.safe_fix("Remove the prefix", [FixOp::Text(TextEdit::replace(attribute.name_range(), name))]);
    }
}

/// Of the diagram's elements, only planes, shapes, edges and labels take attributes of other namespaces.
fn report_foreign<'m>(cx: &mut Context<'m>, element: Element<'m>, attribute: Attribute<'m>) {
    if element.kind().attribute(attribute.local_name()).is_some() && attribute.namespace().is_standard() {
        return report_prefixed(cx, element, attribute);
    }
    let message =
        format!("`{}` takes no attribute with a prefix, such as `{}`", element.kind().tag(), attribute.name());
    cx.report(&ATTRIBUTE, element, message)
        .at(attribute.name_range())
        .unsafe_fix("Remove it", [unset(element, attribute)]);
}

/// A type such as `tFormalExpression` is looked up in a namespace too, which is easy to miss.
fn check_type<'m>(cx: &mut Context<'m>, element: Element<'m>, attribute: Attribute<'m>) {
    let value = attribute.value();
    let (prefix, local) = value.trimmed().split_once(':').unwrap_or(("", value.trimmed()));
    if matches!(local, "tExpression" | "tFormalExpression")
        && element.xml().uri_of_prefix(prefix) != Some(Namespace::Bpmn.uri())
    {
        let right = bpmn_type(element, local);
        cx.report(&VALUE, element, format!("This type is outside the BPMN namespace: write `{right}`"))
            .at(value.range())
            .safe_fix(format!("Change to `{right}`"), [FixOp::ReplaceValue { range: value.range(), text: right }]);
    } else if element.is(Kind::Expression) && !matches!(local, "tExpression" | "tFormalExpression") {
        let message =
            format!("An expression has no type `{local}`: write `{}`", bpmn_type(element, "tFormalExpression"));
        cx.report(&VALUE, element, message).at(attribute.range());
    }
}

/// A type's name with the prefix that the element, being BPMN's too, has.
fn bpmn_type(element: Element<'_>, local: &str) -> String {
    element.xml().prefix().map_or(local.to_owned(), |prefix| format!("{prefix}:{local}"))
}

/// Checks an attribute's value, or without one the element's text.
fn check_value<'m>(
    cx: &mut Context<'m>,
    element: Element<'m>,
    attribute: Option<Attribute<'m>>,
    value_type: ValueType,
) {
    let value = attribute.map_or_else(|| element.text(), |attribute| attribute.value());
    let text = value.trimmed();
    let (expected, choices) = match value_type {
        ValueType::Id if !is_nc_name(text) => return report_invalid_id(cx, element, value),
        ValueType::Boolean if !matches!(text, "true" | "false" | "1" | "0") => {
            ("`true` or `false`".to_owned(), &["true", "false"][..])
        }
        ValueType::OneOf(choices) if !choices.contains(&value.as_str()) => {
            (format!("one of `{}`", choices.join("`, `")), choices)
        }
        ValueType::Integer if !is_digits(text.strip_prefix(['+', '-']).unwrap_or(text)) => {
            ("a whole number".to_owned(), &[][..])
        }
        ValueType::Number if !is_double(text) => ("a number, such as `12.5`".to_owned(), &[][..]),
        ValueType::QName(_) | ValueType::TypeName => match qname_fault(element, text) {
            Some(expected) => (expected, &[][..]),
            None => return,
        },
        _ => return,
    };
    let name = attribute.map_or(element.xml().local_name(), |attribute| attribute.name());
    let report = cx.report(&VALUE, element, format!("`{name}` must be {expected}"));
    report.at(if text.is_empty() {
        attribute.map_or(element.tag_range(), |attribute| attribute.range())
    } else {
        value.trimmed_range()
    });
    if let Some(meant) = closest(value.as_str(), choices.iter().copied()) {
        let replace = FixOp::ReplaceValue { range: value.range(), text: meant.to_owned() };
        report.fix(format!("Change to `{meant}`"), meant.eq_ignore_ascii_case(text), [replace]);
    } else if text.is_empty()
        && let Some(removal) = removal_if_optional(element, attribute.map(|attribute| attribute.name()))
    {
        report.safe_fix(format!("Remove the empty `{name}`"), [removal]);
    }
}

fn is_digits(text: &str) -> bool {
    !text.is_empty() && text.bytes().all(|byte| byte.is_ascii_digit())
}

fn is_double(text: &str) -> bool {
    // Rust also reads `inf` and `nan` in any case, which XML Schema does not.
    matches!(text, "INF" | "-INF" | "NaN") || (!text.ends_with(char::is_alphabetic) && text.parse::<f64>().is_ok())
}

/// What a qualified name should be, if it is not.
fn qname_fault(element: Element<'_>, text: &str) -> Option<String> {
    // A reference to an invalid id is the id's fault.
    if is_nc_name(text) || element.model().by_id(text).is_some() {
        return None;
    }
    match text.split_once(':').filter(|(prefix, local)| is_nc_name(prefix) && is_nc_name(local)) {
        Some((prefix, _)) if element.xml().uri_of_prefix(prefix).is_some() => None,
        Some((prefix, _)) => Some(format!("a name whose prefix is declared, and `{prefix}` is not")),
        None if element.is(Kind::LoopDataInputRef) || element.is(Kind::LoopDataOutputRef) => {
            Some("an id or a variable's name".to_owned())
        }
        None => Some("an id or a type's name".to_owned()),
    }
}

fn report_invalid_id<'m>(cx: &mut Context<'m>, element: Element<'m>, value: Value<'m>) {
    let id = value.trimmed();
    let mut valid: String = id.chars().map(|c| if is_nc_name(&format!("_{c}")) { c } else { '_' }).collect();
    let message = match valid == id {
        true => "An id must begin with a letter or `_`",
        false => "An id can have only letters, digits, `_`, `-` and `.`",
    };
    if !is_nc_name(&valid) {
        valid = format!("{}_{valid}", element.xml().local_name());
    }
    let valid = cx.model.free_ids(valid.trim_end_matches('_')).next().unwrap_or_default();
    let places = element.referrers().map(|reference| reference.range()).chain([value.range()]);
    let ops = places.map(|range| FixOp::ReplaceValue { range, text: valid.clone() });
    cx.report(&VALUE, element, message).at(value.range()).unsafe_fix(format!("Rename to `{valid}`"), ops);
}

#[cfg(test)]
mod tests {
    use expect_test::expect;

    use crate::testing::{check_fix, report};

    #[test]
    fn wrong_names_and_values_say_what_is_right() {
        let snippet = r#"<exclusiveGateway id="G" nmae="x" gatewayDirection="diverging"/>
            <receiveTask instantiate="yes" startQuantity="1.5" messageRef="" operationRef="x:y" asyncBefore="true"/>
            <sequenceFlow sourceRef="G" targetRf="G"><conditionExpression language="js"/></sequenceFlow>"#;
        expect![[r#"
            schema/attribute `nmae`: `exclusiveGateway` has no attribute `nmae`: did you mean `name`?
            schema/value `diverging`: `gatewayDirection` must be one of `Unspecified`, `Converging`, `Diverging`, `Mixed`
            schema/value `yes`: `instantiate` must be `true` or `false`
            schema/value `1.5`: `startQuantity` must be a whole number
            schema/value `messageRef=""`: `messageRef` must be an id or a type's name
            schema/value `x:y`: `operationRef` must be a name whose prefix is declared, and `x` is not
            schema/attribute `asyncBefore`: `receiveTask` has no attribute `asyncBefore`: did you mean `camunda:asyncBefore`?
            schema/attribute `targetRf`: `sequenceFlow` has no attribute `targetRf`: did you mean `targetRef`?
            schema/attribute `language`: `conditionExpression` has no attribute `language` unless it is a formal expression: add `xsi:type="tFormalExpression"`
        "#]].assert_eq(&report("schema/", snippet));
    }

    #[test]
    fn the_data_of_a_loop_is_a_name_whether_or_not_anything_has_it() {
        let task = |data: &str| {
            format!("<task><multiInstanceLoopCharacteristics>{data}</multiInstanceLoopCharacteristics></task>")
        };
        let (named, empty) = ("<loopDataInputRef>orders</loopDataInputRef>", "<loopDataOutputRef/>");
        assert_eq!(report("schema/", &task(named)), "");
        expect![[r#"
            schema/value `${orders}`: `loopDataInputRef` must be an id or a variable's name
            schema/value `loopDataOutputRef`: `loopDataOutputRef` must be an id or a variable's name
        "#]]
        .assert_eq(&report("schema/", &task(&(named.replace("orders", "${orders}") + empty))));
        check_fix("schema/", &task(&format!("{named}{empty}")), &task(named));
    }

    #[test]
    fn every_spelling_that_the_schema_allows_passes() {
        let snippet = r#"<task id=" Ärger.1 " isForCompensation="1" startQuantity="+2"/>
            <sequenceFlow sourceRef="Ärger.1" targetRef="Ärger.1"><conditionExpression xsi:type="tFormalExpression" language="js"/></sequenceFlow>
            <bpmndi:BPMNDiagram resolution="-1.5E2"><bpmndi:BPMNPlane/></bpmndi:BPMNDiagram>"#;
        assert_eq!(report("schema/", snippet), "");
    }

    #[test]
    fn an_invalid_id_is_one_finding_and_its_references_follow_the_fix() {
        let before = r#"<task id="1 a"/><boundaryEvent attachedToRef="1 a"/>"#;
        assert_eq!(report("schema/", before).lines().count(), 1);
        check_fix("schema/", before, r#"<task id="task_1_a"/><boundaryEvent attachedToRef="task_1_a"/>"#);
    }

    #[test]
    fn a_prefix_in_the_diagram_counts_where_the_schema_allows_none() {
        let diagram = r#"<process id="P"/><bpmndi:BPMNDiagram di:name="a"><bpmndi:BPMNPlane bpmnElement="P">
            <bpmndi:BPMNShape bpmnElement="P" bpmndi:isExpanded="true" di:id="b"><dc:Bounds x="0" y="0" width="1" height="1" bioc:fill="red"/>
            </bpmndi:BPMNShape></bpmndi:BPMNPlane></bpmndi:BPMNDiagram>"#;
        expect_test::expect![[r#"
            schema/attribute `di:name`: BPMN's own attributes have no prefix: write `name`
            schema/attribute `di:id`: BPMN's own attributes have no prefix: write `id`
            schema/attribute `bioc:fill`: `Bounds` takes no attribute with a prefix, such as `bioc:fill`
        "#]]
        .assert_eq(&crate::testing::report("schema/attribute", diagram));
    }
}
