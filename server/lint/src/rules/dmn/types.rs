//! Declared types against the cells, and the functions and types inside each cell.

use bpmn_decision::{Cell, Decision, Dialect, Role};
use bpmn_expr::{ProblemKind, Surroundings, Type};
use itertools::Itertools;

use crate::context::Context;
use crate::rules::data::report_problem;
use crate::rules::deployment::place;
use crate::rules::fixes::unset;

rules! {
    /// Finds a `typeRef` that does not fit the cells: a constant result of another type, or tests that cannot match.
    ///
    /// Camunda 7 converts each input and output to its `typeRef`, which the modeler starts as `string`. Camunda 8 checks
    /// only that of the decision's `variable`. Other faults of types and functions in a cell are `data/` findings.
    TYPE_REF = "dmn/type-ref", Warning,
    wrong: r#"<variable name="fee" typeRef="number"/>
<literalExpression><text>"5"</text></literalExpression>"#,
    right: r#"<variable name="fee" typeRef="number"/>
<literalExpression><text>5</text></literalExpression>"#;
}

fn check(cx: &mut Context<'_>) {
    let (file, document) = (cx.semantics.decisions(), cx.model.document());
    let version = cx.profile.version.filter(|_| cx.is_for(Dialect::Camunda8)).map(|it| (it.major, it.minor));
    let typing = file.typing();
    for decision in file.decisions.iter().filter(|_| file.dialect.is_some()) {
        for (cell, misfit) in decision.cells().filter_map(|cell| Some((cell, file.misfit(decision, cell)?))) {
            let message = format!("The evaluation fails here: {misfit}");
            cx.report(&TYPE_REF, cx.model.element(cell.element), message).at(cell.range(document));
        }
        typing.within(decision, &|_| None, |surroundings_of| {
            let mistyped = check_inputs(cx, decision, surroundings_of);
            for cell in decision.cells().filter(|cell| file.evaluates(cell) && cell.role != Role::Boxed) {
                let mut surroundings = surroundings_of(cell);
                surroundings.version = version;
                if mistyped.contains(&cell.role) {
                    surroundings.input = Type::Unknown;
                }
                check_cell(cx, cell, &surroundings);
            }
        });
    }
}

/// Reports each input whose declared type does not fit most of its tests, and gives the roles of those tests.
fn check_inputs<'s>(
    cx: &mut Context<'_>,
    decision: &Decision,
    surroundings_of: &dyn Fn(&Cell) -> Surroundings<'s>,
) -> Vec<Role> {
    let Some(table) = decision.table() else { return Vec::new() };
    let mut mistyped = Vec::new();
    for (column, input) in table.inputs.iter().enumerate() {
        let declared = cx.semantics.decisions().enforced_type(input.type_ref.as_deref()).kind();
        let Some((kind, expression)) = declared.zip(input.expression.as_ref()) else { continue };
        let is_broken_by_type = |cell: &Cell| {
            let mut surroundings = surroundings_of(cell);
            let count = |surroundings: &Surroundings<'_>| cell.tree().map(|it| it.typed(surroundings).problems.len());
            let with_type = count(&surroundings);
            surroundings.input = Type::Unknown;
            with_type > Some(0) && with_type > count(&surroundings)
        };
        let tests = table.column(Role::Test(column)).filter(|cell| !matches!(cell.text(), "" | "-")).collect_vec();
        if tests.iter().filter(|cell| is_broken_by_type(cell)).count() * 2 > tests.len() {
            let element = cx.model.element(expression.element);
            let message = format!("Camunda 7 converts this input to {kind}, and its tests are for another type");
            cx.report(&TYPE_REF, element, message)
                .at(place(element, "typeRef"))
                .unsafe_fix("Remove the type", [unset(element, "typeRef")]);
            mistyped.push(Role::Test(column));
        }
    }
    mistyped
}

fn check_cell(cx: &mut Context<'_>, cell: &Cell, surroundings: &Surroundings<'_>) {
    for problem in cell.tree().into_iter().flat_map(|tree| tree.typed(surroundings).problems) {
        // Camunda 7 can be given functions of one's own.
        if cx.is_for(Dialect::Camunda8) || problem.kind != ProblemKind::UnknownFunction || problem.replacement.is_some()
        {
            let range = cell.range_of(cx.model.document(), problem.range.clone());
            report_problem(cx, cx.model.element(cell.element), range, problem);
        }
    }
}
