//! The values that the engine reads as FEEL.

use bpmn_edit::FixOp;
use bpmn_expr::feel;
use bpmn_semantics::{Marking, Parsed, Site};

use super::migration::{CONVERT, conversion};
use super::{as_feel, refused_if};
use crate::context::Context;
use crate::rules::deployment::report_inside;
use crate::rules::fixes::set;

rules! {
    /// Finds a static value where the engine takes only an expression.
    ///
    /// A value is FEEL only if it starts with `=`. The fix adds it, and converts `${…}` where it can.
    FEEL_REQUIRED = "c8/feel-required", Refused,
    wrong: r#"<scriptTask id="Total">
  <extensionElements><zeebe:script expression="${net * 1.2}" resultVariable="total"/></extensionElements>
</scriptTask>"#,
    right: r#"<scriptTask id="Total">
  <extensionElements><zeebe:script expression="=net * 1.2" resultVariable="total"/></extensionElements>
</scriptTask>"#;

    /// Finds a FEEL expression that does not parse.
    ///
    /// The fix rewrites habits from other languages: single quotes, `==`, `&&`, `||`, `!` and `${…}`.
    FEEL_SYNTAX = "c8/feel-syntax", Refused,
    wrong: r#"<scriptTask id="Rate">
  <extensionElements><zeebe:script expression="=level == 'gold'" resultVariable="isGold"/></extensionElements>
</scriptTask>"#,
    right: r#"<scriptTask id="Rate">
  <extensionElements><zeebe:script expression='=level = "gold"' resultVariable="isGold"/></extensionElements>
</scriptTask>"#;
}

fn check(cx: &mut Context<'_>) {
    let is_checked =
        |site: &&Site<'_>| site.parsed != Parsed::Never && site.attribute.is_none_or(|it| !it.as_str().is_empty());
    let faults = cx.semantics.expressions().iter().filter(|it| it.tree.error().is_some()).map(|it| &it.site);
    let plain =
        cx.semantics.sites().iter().filter(|site| site.marking == Marking::Required && site.expression().is_none());
    faults.chain(plain).filter(is_checked).for_each(|&site| check_site(cx, site));
}

fn check_site<'m>(cx: &mut Context<'m>, site: Site<'m>) {
    let (element, value, text) = (site.holder, site.value(), site.text());
    let write = |expression: &str| match site.attribute {
        Some(attribute) => set(element, attribute, format!("={expression}")),
        None => FixOp::SetText { element: element.key(), text: format!("={expression}") },
    };
    if let Some(expression) = as_feel(text) {
        if let Err(error) = feel::check(expression) {
            let report = report_inside(cx, &FEEL_SYNTAX, (element, value), expression, error)
                .level(refused_if(site.parsed == Parsed::AtDeployment));
            if let Some(repaired) = feel::repair(expression) {
                let has_only_new_quotes = repaired == expression.trim_end().replace('\'', "\"");
                report.fix("Rewrite it as FEEL", has_only_new_quotes, [write(&repaired)]);
            }
        }
    } else if site.marking == Marking::Required {
        let meant = text.trim_start().strip_prefix('=').unwrap_or(text).trim();
        if meant.is_empty() {
            cx.report(
                &FEEL_REQUIRED,
                element,
                format!("{} has an empty expression: write one after a `=`", element.owner().title()),
            );
            return;
        }
        let converted = conversion(cx, element, &[]);
        let report = cx
            .report(&FEEL_REQUIRED, element, "This must be a FEEL expression, which starts with `=`")
            .at(value.trimmed_range());
        if let Some(ops) = converted {
            report.unsafe_fix(CONVERT, ops);
        } else if feel::check(meant).is_ok() {
            report.unsafe_fix("Start it with `=`", [write(meant)]);
        } else if let Some(repaired) = feel::repair(meant) {
            report.unsafe_fix("Rewrite it as FEEL", [write(&repaired)]);
        }
    }
}
