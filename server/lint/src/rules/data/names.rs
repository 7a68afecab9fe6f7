//! Names that do not find the variable that was meant.

use bpmn_edit::FixOp;
use bpmn_expr::Slips;
use bpmn_model::Kind;
use bpmn_semantics::camunda8::is_connector;
use bpmn_semantics::variables::{Manner, Origin, Place, Read, Variable, Variables};
use bpmn_semantics::{CAMUNDA_8, Parsed};
use rustc_hash::{FxHashMap, FxHashSet};

use super::whereabouts;
use crate::context::Context;

rules! {
    /// Finds a variable that nothing sets, while one of nearly the same name is set.
    ///
    /// The names differ in case, in separators, or by one slip of the finger. A name that is like no other is taken
    /// for an input of the process, or for something that a worker sets.
    UNKNOWN_VARIABLE = "data/unknown-variable", Warning,
    wrong: r#"<scriptTask id="Sum"><extensionElements><zeebe:script expression="=net + tax" resultVariable="orderTotal"/></extensionElements></scriptTask>
<scriptTask id="Round"><extensionElements><zeebe:script expression="=floor(orderTotl)" resultVariable="due"/></extensionElements></scriptTask>"#,
    right: r#"<scriptTask id="Sum"><extensionElements><zeebe:script expression="=net + tax" resultVariable="orderTotal"/></extensionElements></scriptTask>
<scriptTask id="Round"><extensionElements><zeebe:script expression="=floor(orderTotal)" resultVariable="due"/></extensionElements></scriptTask>"#;

    /// Finds a read of a variable outside the activity or sub-process that it is local to.
    ///
    /// Input mappings and loop elements are local, and under Camunda 8 so is the result of a node with output mappings.
    /// An input parameter of Camunda 7 does not even see the node's other input parameters.
    /// It is an info, since the process may also have an input of that name.
    OUT_OF_SCOPE = "data/out-of-scope", Info,
    wrong: r#"<task id="Price"><extensionElements><zeebe:ioMapping><zeebe:input source="=5" target="fee"/></zeebe:ioMapping></extensionElements></task>
<scriptTask id="Bill"><extensionElements><zeebe:script expression="=fee * 2" resultVariable="due"/></extensionElements></scriptTask>"#,
    right: r#"<task id="Price"><extensionElements><zeebe:ioMapping><zeebe:output source="=5" target="fee"/></zeebe:ioMapping></extensionElements></task>
<scriptTask id="Bill"><extensionElements><zeebe:script expression="=fee * 2" resultVariable="due"/></extensionElements></scriptTask>"#;

    /// Finds an input or an assignment under Camunda 8 whose plain text is the name of a variable.
    ///
    /// Without a `=`, the engine passes on the name, and not the value.
    MISSING_EQUALS = "data/missing-equals", Warning,
    wrong: r#"<scriptTask id="Pick"><extensionElements><zeebe:script expression="=team[1]" resultVariable="caseOwner"/></extensionElements></scriptTask>
<userTask id="Review"><extensionElements><zeebe:assignmentDefinition assignee="caseOwner"/></extensionElements></userTask>"#,
    right: r#"<scriptTask id="Pick"><extensionElements><zeebe:script expression="=team[1]" resultVariable="caseOwner"/></extensionElements></scriptTask>
<userTask id="Review"><extensionElements><zeebe:assignmentDefinition assignee="=caseOwner"/></extensionElements></userTask>"#;
}

fn check(cx: &mut Context<'_>) {
    let variables = cx.semantics.variables();
    let set = || variables.all().iter().filter(|variable| !variable.writes.is_empty());
    let mut unset = variables.all().iter().filter(|variable| variable.writes.is_empty()).peekable();
    if unset.peek().is_some() {
        let slips = Slips::among(set().map(|variable| (variable.name, variable)));
        let mut locals = FxHashMap::<_, Vec<_>>::default();
        set().for_each(|variable| locals.entry((variable.scope.process(), variable.name)).or_default().push(variable));
        let mut reported = FxHashSet::default();
        for variable in unset {
            let namesakes = locals.get(&(variable.scope.process(), variable.name)).map_or(&[][..], Vec::as_slice);
            let near: Vec<_> = slips.of(variable.name).filter(|other| may_be_meant(variable, other)).collect();
            for &read in variable.reads.iter().filter(|read| reported.insert((read.range, variable.name))) {
                match namesakes {
                    [] => report_slip(cx, variables, variable, read, &near),
                    _ => report_out_of_scope(cx, variable, read, namesakes),
                }
            }
        }
    }
    if cx.profile.is(&CAMUNDA_8) {
        check_plain_texts(cx, variables);
    }
}

/// `item` and `items` are rather two things.
fn may_be_meant(typed: &Variable<'_>, other: &Variable<'_>) -> bool {
    let is_plural = |one: &str, many: &str| many.strip_suffix('s') == Some(one);
    let is_in_callee = |variable: &Variable<'_>| variable.scope.is(Kind::ExtensionElements);
    other.scope.process() == typed.scope.process()
        && (other.scope == typed.scope || !is_in_callee(typed))
        && !is_plural(typed.name, other.name)
        && !is_plural(other.name, typed.name)
}

fn report_slip<'m>(
    cx: &mut Context<'m>,
    variables: &Variables<'m>,
    typed: &Variable<'m>,
    read: Read<'m>,
    near: &[&Variable<'m>],
) {
    // A mapping from `order_id` to `orderId` renames on purpose, and shows that the first name is right everywhere.
    let feeds = |other: &Variable<'m>| {
        let is_fed = |place: Place<'m>| {
            typed.reads.iter().any(|read| place.holder == read.place.holder || place.holder.contains(read.place.holder))
        };
        let mut writes = other.writes.iter();
        writes.all(|write| matches!(write.origin, Origin::InputMapping | Origin::OutputMapping) && is_fed(write.place))
            && !is_slip_of_the_finger(typed.name, other.name)
    };
    let is_visible =
        |other: &Variable<'m>| variables.find(other.name, read.place).is_some_and(|found| found.scope == other.scope);
    // A form that misses its own field has that finding in its own file.
    let is_of_same_form = |other: &Variable<'m>| {
        read.through.is_some()
            && other.writes.iter().any(|it| it.through().is_some() && it.place.holder == read.place.holder)
    };
    let candidates = near.iter().filter(|other| !feeds(other) && !is_of_same_form(other));
    let Some(meant) = candidates.min_by_key(|other| !is_visible(other)) else { return };
    let message = match read.through {
        Some(link) => format!("`{}` reads `{}`, which nothing sets; is `{}` meant?", link.name, typed.name, meant.name),
        None => format!("Nothing sets `{}`; did you mean `{}`?", typed.name, meant.name),
    };
    let report = cx.report(&UNKNOWN_VARIABLE, read.place.holder, message).at(read.range);
    let rewrite = |range, name: &str| FixOp::ReplaceValue { range, text: name.to_owned() };
    if read.through.is_none() {
        report.unsafe_fix(format!("Change to `{}`", meant.name), [rewrite(read.range, meant.name)]);
    }
    let written: Option<Vec<_>> = meant.writes.iter().map(|write| write.range).collect();
    if let Some(ranges) = written {
        ranges.iter().take(5).for_each(|&range| _ = report.related(range, format!("`{}` is set here", meant.name)));
        // If nothing reads the other name, the slip may as well be where it is set.
        if meant.reads.is_empty() {
            let title = format!("Set `{}` in place of `{}`", typed.name, meant.name);
            report.unsafe_fix(title, ranges.into_iter().map(|range| rewrite(range, typed.name)));
            // The slip is as likely in the other file.
            report.fixes.iter_mut().for_each(|fix| fix.is_arbitrary = read.through.is_some());
        }
    }
}

/// As opposed to another style of the same name.
fn is_slip_of_the_finger(one: &str, other: &str) -> bool {
    let letters = |name: &str| name.to_lowercase().replace(['_', '-'], "");
    letters(one) != letters(other)
}

fn report_out_of_scope<'m>(cx: &mut Context<'m>, variable: &Variable<'m>, read: Read<'m>, locals: &[&Variable<'m>]) {
    // A mapping from `x` to a local `x` shows that the outer one is an input.
    let feeds = |local: &&Variable<'m>| {
        variable.reads.iter().any(|&read| local.scope.owner() == read.place.node && !is_in_later_parameter(read, local))
    };
    let is_wrong = read.manner == Manner::Plain && read.needs_a_value() && variable.scope.is(Kind::Process);
    if let Some(local) = locals.first().filter(|_| is_wrong && !locals.iter().any(feeds)) {
        let (within, seen) = (local.scope.owner().described(), whereabouts(read));
        let message = match locals.iter().any(|local| is_in_later_parameter(read, local)) {
            true => format!("`{}` is another input parameter, and on Camunda 7 none sees the others", variable.name),
            false => format!("`{}` is set only within {within}, and is not seen {seen}", variable.name),
        };
        let report = cx.report(&OUT_OF_SCOPE, read.place.holder, message).at(read.range);
        local
            .writes
            .iter()
            .filter_map(|write| write.range)
            .take(5)
            .for_each(|range| _ = report.related(range, "It is set here"));
    }
}

/// Whether `read` is in an input parameter of Camunda 7 that follows the one which sets `local`.
fn is_in_later_parameter<'m>(read: Read<'m>, local: &Variable<'m>) -> bool {
    local.writes.iter().map(|write| write.place).any(|write| {
        write.holder.is(Kind::CamundaInputParameter)
            && (write.node, write.phase) == (read.place.node, read.place.phase)
            && write.holder.range().end() <= read.range.start()
    })
}

fn check_plain_texts<'m>(cx: &mut Context<'m>, variables: &Variables<'m>) {
    let takes_data = |kind| matches!(kind, Kind::ZeebeInput | Kind::ZeebeAssignmentDefinition);
    for &site in
        cx.semantics.sites().iter().filter(|site| takes_data(site.holder.kind()) && site.parsed != Parsed::Never)
    {
        let name = site.text().trim_start().trim_start_matches('=');
        if site.expression().is_some() || name.is_empty() {
            continue;
        }
        let is_known = || Place::all_of(site).into_iter().any(|place| variables.find(name, place).is_some());
        // Words such as `approver` name groups and choices too; `caseOwner` is hardly anything but a variable.
        let is_compound =
            name.chars().skip(1).any(|c| c.is_uppercase() || c == '_') && name.starts_with(char::is_lowercase);
        let is_passed_on = site.holder.value("target") == Some(name);
        let message = if site.text().trim_start().starts_with('=') {
            "This is plain text, since a space stands before the `=`".to_owned()
        } else if (is_compound || is_passed_on) && !is_connector(site.holder.owner()) && is_known() {
            format!("This is the text \"{name}\", not the value of that variable: write `={name}`")
        } else {
            continue;
        };
        let range = site.value().range();
        cx.report(&MISSING_EQUALS, site.holder, message)
            .at(range)
            .unsafe_fix("Start it with `=`", [FixOp::ReplaceValue { range, text: format!("={name}") }]);
    }
}
