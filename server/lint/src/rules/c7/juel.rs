//! The values that the engine reads as JUEL.

use bpmn_expr::Language;
use bpmn_model::{Attribute, Element};
use bpmn_semantics::camunda7::{has_priority, starts_with_expression};
use bpmn_semantics::{Parsed, Site};

use crate::context::Context;
use crate::rules::deployment::juel::{check_function_names, check_syntax};

rules! {
    /// Finds a JUEL expression that does not parse.
    ///
    /// The engine parses conditions, timers, implementations, parameters and much else at deployment, even a user
    /// task's name and documentation. To keep `${` as text, write `\${`. A script in JUEL is parsed only when it runs,
    /// so there a fault is a warning.
    JUEL_SYNTAX = "c7/juel-syntax", Refused,
    wrong: r#"<userTask id="Review" camunda:assignee="${order.owner"/>"#,
    right: r#"<userTask id="Review" camunda:assignee="${order.owner}"/>"#;

    /// Finds a call of a function that a stock engine does not know.
    ///
    /// The engine refuses it unless a plugin registers it. Known are `now`, `dateTime`, `currentUser`,
    /// `currentUserGroups`, and Spin's `S`, `XML` and `JSON`. Methods of beans and variables are not checked.
    JUEL_FUNCTION = "c7/juel-function", Warning,
    wrong: r#"<userTask id="Review" camunda:dueDate="${today()}"/>"#,
    right: r#"<userTask id="Review" camunda:dueDate="${now()}"/>"#;

    /// Finds a job or external task priority that is neither a whole number nor an expression.
    PRIORITY = "c7/priority", Refused,
    wrong: r#"<task id="Pay" camunda:asyncBefore="true" camunda:jobPriority="high"/>"#,
    right: r#"<task id="Pay" camunda:asyncBefore="true" camunda:jobPriority="100"/>"#;
}

fn check(cx: &mut Context<'_>) {
    let is_checked = |site: Site<'_>| site.language == Language::Juel && site.parsed != Parsed::Never;
    check_syntax(cx, &JUEL_SYNTAX);
    check_function_names(cx, &JUEL_FUNCTION);
    for &site in cx.semantics.sites().iter().filter(|&&site| is_checked(site)) {
        if let Some(attribute) = site.attribute.filter(|found| !starts_with_expression(found.as_str())) {
            check_priority(cx, site.holder, attribute);
        }
    }
}

fn check_priority<'m>(cx: &mut Context<'m>, element: Element<'m>, attribute: Attribute<'m>) {
    let name = attribute.local_name();
    if has_priority(element, name) && attribute.as_str().parse::<i32>().is_err() {
        cx.report(&PRIORITY, element, format!("`{name}` must be a whole number of 32 bits, or `${{…}}`"))
            .at(attribute.range());
    }
}
