//! The values that the engine reads as JUEL.

use crate::context::Context;
use crate::rules::deployment::juel::check_syntax;

rules! {
    /// Finds a JUEL expression that does not parse.
    ///
    /// At deployment the engine parses only the code, fields and topic of a service task, the size of a loop, an event
    /// listener, who may start a process, and what starts it. Any other expression, a condition too, is parsed when an
    /// instance gets there, so a fault in it is a warning.
    JUEL_SYNTAX = "flowable/juel-syntax", Refused,
    wrong: r#"<serviceTask id="Charge" flowable:expression="${cards.charge(total}"/>"#,
    right: r#"<serviceTask id="Charge" flowable:expression="${cards.charge(total)}"/>"#;
}

fn check(cx: &mut Context<'_>) {
    check_syntax(cx, &JUEL_SYNTAX);
}
