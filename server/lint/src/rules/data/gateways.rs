//! What the conditions of a gateway's flows cover.

use bpmn_expr::coverage::{Answer, Conditions, Dead, Example, Overlap};
use bpmn_expr::tree::Expr;
use bpmn_expr::{Surroundings, Type};
use bpmn_model::{Element, FlowNode, Kind, SequenceFlow, TextRange};
use bpmn_semantics::variables::{Place, Source};
use bpmn_semantics::{Expression, Semantics};

use crate::Level;
use crate::context::Context;

rules! {
    /// Finds a gateway without a default flow whose conditions are all false for some values.
    ///
    /// An instance that comes with such values fails there. Close the gap, or make one flow the default. A variable
    /// counts as not null. It is only an info where the values may never occur: a text or number beyond those that the
    /// conditions list, a fraction between whole limits, a negative number, or a mix of variables that no one condition
    /// reads together.
    GATEWAY_GAP = "data/gateway-gap", Warning,
    wrong: r#"<exclusiveGateway id="Size"/><task id="Pay"/>
<userTask id="Review"><extensionElements><zeebe:userTask/></extensionElements></userTask>
<sequenceFlow id="Small" sourceRef="Size" targetRef="Pay"><conditionExpression>=amount &lt; 100</conditionExpression></sequenceFlow>
<sequenceFlow id="Large" sourceRef="Size" targetRef="Review"><conditionExpression>=amount > 100</conditionExpression></sequenceFlow>"#,
    right: r#"<exclusiveGateway id="Size"/><task id="Pay"/>
<userTask id="Review"><extensionElements><zeebe:userTask/></extensionElements></userTask>
<sequenceFlow id="Small" sourceRef="Size" targetRef="Pay"><conditionExpression>=amount &lt; 100</conditionExpression></sequenceFlow>
<sequenceFlow id="Large" sourceRef="Size" targetRef="Review"><conditionExpression>=amount >= 100</conditionExpression></sequenceFlow>"#;

    /// Finds two conditions of an exclusive gateway that can hold at once.
    ///
    /// The flow that comes first in the file wins, and the diagram does not show which that is.
    GATEWAY_OVERLAP = "data/gateway-overlap", Hint,
    wrong: r#"<exclusiveGateway id="Size"/><task id="Pay"/>
<userTask id="Review"><extensionElements><zeebe:userTask/></extensionElements></userTask>
<sequenceFlow id="Small" sourceRef="Size" targetRef="Pay"><conditionExpression>=amount &lt;= 100</conditionExpression></sequenceFlow>
<sequenceFlow id="Large" sourceRef="Size" targetRef="Review"><conditionExpression>=amount >= 100</conditionExpression></sequenceFlow>"#,
    right: r#"<exclusiveGateway id="Size"/><task id="Pay"/>
<userTask id="Review"><extensionElements><zeebe:userTask/></extensionElements></userTask>
<sequenceFlow id="Small" sourceRef="Size" targetRef="Pay"><conditionExpression>=amount &lt; 100</conditionExpression></sequenceFlow>
<sequenceFlow id="Large" sourceRef="Size" targetRef="Review"><conditionExpression>=amount >= 100</conditionExpression></sequenceFlow>"#;

    /// Finds a flow out of a gateway that is never taken.
    ///
    /// Its condition is never true, or an earlier flow of an exclusive gateway takes all its values. It is only an info
    /// where the cause is a plain `true` or `false`, which people write to switch a branch off.
    DEAD_BRANCH = "data/dead-branch", Warning,
    wrong: r#"<exclusiveGateway id="Size" default="Small"/><task id="Pay"/><task id="Escalate"/>
<userTask id="Review"><extensionElements><zeebe:userTask/></extensionElements></userTask>
<sequenceFlow id="Large" sourceRef="Size" targetRef="Review"><conditionExpression>=amount > 100</conditionExpression></sequenceFlow>
<sequenceFlow id="Huge" sourceRef="Size" targetRef="Escalate"><conditionExpression>=amount > 9000</conditionExpression></sequenceFlow>
<sequenceFlow id="Small" sourceRef="Size" targetRef="Pay"/>"#,
    right: r#"<exclusiveGateway id="Size" default="Small"/><task id="Pay"/><task id="Escalate"/>
<userTask id="Review"><extensionElements><zeebe:userTask/></extensionElements></userTask>
<sequenceFlow id="Huge" sourceRef="Size" targetRef="Escalate"><conditionExpression>=amount > 9000</conditionExpression></sequenceFlow>
<sequenceFlow id="Large" sourceRef="Size" targetRef="Review"><conditionExpression>=amount > 100</conditionExpression></sequenceFlow>
<sequenceFlow id="Small" sourceRef="Size" targetRef="Pay"/>"#;
}

/// A flow with a condition, which has no expression if it is a script or plain text.
struct Branch<'m> {
    flow: SequenceFlow<'m>,
    condition: Element<'m>,
    expression: Option<&'m Expression<'m>>,
}

fn check(cx: &mut Context<'_>) {
    let Some(engine) = cx.profile.engine else { return };
    let gateways = cx.model.all(Kind::ExclusiveGateway).chain(cx.model.all(Kind::InclusiveGateway));
    for gateway in gateways.filter(|&gateway| engine.deploys(gateway)).filter_map(Element::cast::<FlowNode<'_>>) {
        // Where the engine refuses a condition on an exclusive gateway's only flow, another rule says so.
        if gateway.outgoing().len() > 1 || !gateway.is(Kind::ExclusiveGateway) || !engine.refuses_lone_conditions {
            let branches: Vec<_> = gateway.outgoing().filter_map(|flow| Branch::of(cx.semantics, flow)).collect();
            check_gateway(cx, gateway, &branches);
        }
    }
}

fn check_gateway<'m>(cx: &mut Context<'m>, gateway: FlowNode<'m>, branches: &[Branch<'m>]) {
    let Some(first) = branches.iter().find_map(|branch| branch.expression) else { return };
    let (semantics, place) = (cx.semantics, Place::all_of(first.site).first().copied());
    let variable = |name: &str| type_to_judge_by(semantics, name, place?);
    let surroundings = Surroundings::new(&variable);
    let mut conditions = Conditions::new(&surroundings);
    for branch in branches {
        match branch.expression {
            Some(expression) => conditions.push(&expression.tree),
            None => conditions.push_opaque(),
        }
    }
    let is_exclusive = gateway.is(Kind::ExclusiveGateway);
    let has_way_out = gateway.value("default").is_some() || branches.len() < gateway.outgoing().len();
    if !has_way_out && let Answer::Found(example) = conditions.gap() {
        report_gap(cx, gateway, branches, &example);
    }
    let overlaps = if is_exclusive && branches.len() > 1 { conditions.overlaps() } else { Vec::new() };
    overlaps.iter().for_each(|overlap| report_overlap(cx, branches, overlap));
    for dead in conditions.dead().into_iter().filter(|dead| is_exclusive || dead.never_holds) {
        report_dead(cx, branches, dead, overlaps.iter().find(|overlap| overlap.later == dead.index));
    }
}

/// A select or a decision lists all the texts that it gives. Constants in the model do not, as a worker may set others.
fn type_to_judge_by<'m>(semantics: &Semantics<'m>, name: &str, place: Place<'m>) -> Option<Type> {
    let (of, variable) = (semantics.type_at(name, place)?, semantics.variables().find(name, place)?);
    let is_listed = variable.writes.iter().all(|write| matches!(write.source, Source::Typed(_)));
    Some(if is_listed { of } else { of.without_texts() })
}

fn report_gap<'m>(cx: &mut Context<'m>, gateway: FlowNode<'m>, branches: &[Branch<'m>], example: &Example) {
    let message = format!("No condition of {} holds{}, and it has no default flow", gateway.described(), when(example));
    let report = cx.report(&GATEWAY_GAP, gateway, message);
    // With one flag for each flow, as in `isPdf` and `isImage`, whoever sets the flags may see to it that one is true.
    if !example.is_plausible || !branches.iter().any(|branch| branch.reads_all_of(example)) {
        report.level(Level::Info);
    }
}

fn report_overlap<'m>(cx: &mut Context<'m>, branches: &[Branch<'m>], overlap: &Overlap) {
    let (earlier, later) = (&branches[overlap.earlier], &branches[overlap.later]);
    let message =
        format!("The condition of {} also holds{}, and comes first", earlier.flow.described(), when(&overlap.example));
    cx.report(&GATEWAY_OVERLAP, later.condition, message)
        .at(later.range())
        .related(earlier.range(), "This condition comes first");
}

fn report_dead<'m>(cx: &mut Context<'m>, branches: &[Branch<'m>], dead: Dead, overlap: Option<&Overlap>) {
    let (branch, earlier) = (&branches[dead.index], overlap.map(|overlap| &branches[overlap.earlier]));
    let cause = if dead.never_holds { "its condition is never true" } else { "earlier flows take all its values" };
    let report = cx.report(&DEAD_BRANCH, branch.condition, format!("{} is never taken: {cause}", branch.flow.title()));
    report.at(branch.range());
    if let Some(earlier) = earlier {
        report.related(earlier.range(), "This condition comes first");
    }
    if branch.is_constant() || earlier.is_some_and(Branch::is_constant) {
        report.level(Level::Info);
    }
}

/// Such as " for `amount = 100`". Constant conditions need no values.
fn when(example: &Example) -> String {
    if example.values.is_empty() { String::new() } else { format!(" for `{example}`") }
}

impl<'m> Branch<'m> {
    fn of(semantics: &'m Semantics<'m>, flow: SequenceFlow<'m>) -> Option<Self> {
        let (condition, all) = (flow.condition().filter(|_| !flow.is_default())?, semantics.expressions());
        let at = all.partition_point(|it| it.site.holder.tag_range().start() < condition.tag_range().start());
        Some(Self { flow, condition, expression: all.get(at).filter(|it| it.site.holder == condition) })
    }

    fn range(&self) -> TextRange {
        self.condition.text().trimmed_range()
    }

    fn reads_all_of(&self, example: &Example) -> bool {
        let names = self.expression.map(|it| it.tree.names()).unwrap_or_default();
        let is_read =
            |path: &str| names.reads.iter().any(|read| read.path.iter().map(|it| it.name).eq(path.split('.')));
        example.values.iter().all(|(path, _)| is_read(path))
    }

    fn is_constant(&self) -> bool {
        self.expression
            .map(|it| &it.tree)
            .is_some_and(|tree| matches!(tree[tree.ungrouped(tree.root())], Expr::Boolean(_)))
    }
}

#[cfg(test)]
mod tests {
    use bpmn_model::{Model, sample};
    use expect_test::expect;

    use crate::testing;

    /// A gateway `G` with these conditions, in a file whose engine shows in `before`.
    fn findings(before: &str, gateway: &str, conditions: &[&str]) -> String {
        let flow = |(index, condition)| {
            let condition = format!("<conditionExpression>{condition}</conditionExpression>");
            format!(
                r#"<task id="T{index}"/><sequenceFlow id="F{index}" sourceRef="G" targetRef="T{index}">{condition}</sequenceFlow>"#
            )
        };
        let flows: String = conditions.iter().enumerate().map(flow).collect();
        let model = Model::parse(sample(&format!(r#"{before}<{gateway} id="G"/>{flows}"#)));
        let line = |it: crate::Finding| format!("{:?} {}: {}\n", it.severity, it.code, it.message);
        testing::findings("data/", &model).into_iter().map(line).collect()
    }

    const CAMUNDA_7: &str = r#"<serviceTask id="S" camunda:expression="${1}"/>"#;
    const CAMUNDA_8: &str = r#"<scriptTask id="S"><extensionElements>
        <zeebe:script expression='=if vip then "fast" else "slow"' resultVariable="route"/></extensionElements></scriptTask>"#;

    #[test]
    fn an_exclusive_gateway_has_gaps_overlaps_and_shadowed_branches() {
        expect![[r#"
            Warning data/gateway-gap: No condition of exclusive gateway `G` holds for `n = 1`, and it has no default flow
            Hint data/gateway-overlap: The condition of sequence flow `F0` also holds for `n = 6, vip = true`, and comes first
            Warning data/dead-branch: Sequence flow `F1` is never taken: earlier flows take all its values
        "#]].assert_eq(&findings(
            CAMUNDA_7,
            "exclusiveGateway",
            &["${n > 1}", "${n > 5 and vip}", "${n lt 1}"],
        ));
    }

    #[test]
    fn an_inclusive_gateway_takes_every_branch_that_holds() {
        expect![[r#"
            Warning data/dead-branch: Sequence flow `F2` is never taken: its condition is never true
        "#]]
        .assert_eq(&findings(CAMUNDA_8, "inclusiveGateway", &["=n > 1", "=n > 5", "=n > 1 and n = 0", "=n &lt;= 1"]));
    }

    #[test]
    fn a_default_or_a_condition_that_cannot_be_read_leaves_no_gap() {
        assert_eq!(findings(CAMUNDA_8, r#"exclusiveGateway default="F1""#, &["=n > 1", "=n > 1"]), "");
        assert_eq!(findings(CAMUNDA_7, "exclusiveGateway", &["${n > 1}", "${rules.allow(n)}"]), "");
    }

    #[test]
    fn a_flag_for_each_flow_and_a_branch_that_is_switched_off_are_infos() {
        expect![[r#"
            Info data/gateway-gap: No condition of exclusive gateway `G` holds for `isPdf = false, isImage = false`, and it has no default flow
            Hint data/gateway-overlap: The condition of sequence flow `F0` also holds for `isPdf = true, isImage = true`, and comes first
            Info data/dead-branch: Sequence flow `F2` is never taken: its condition is never true
        "#]].assert_eq(&findings(CAMUNDA_7, "exclusiveGateway", &["${isPdf}", "${isImage}", "${false}"]));
    }

    #[test]
    fn the_constants_that_the_model_assigns_prove_no_gap_of_theirs() {
        expect![[r#"
            Info data/gateway-gap: No condition of exclusive gateway `G` holds for `route = "other"`, and it has no default flow
        "#]].assert_eq(&findings(
            CAMUNDA_8,
            "exclusiveGateway",
            &[r#"=route = "fast""#, r#"=route = "slow""#],
        ));
    }
}
