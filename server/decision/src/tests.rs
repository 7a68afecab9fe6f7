use bpmn_expr::Value;
use expect_test::expect;
use itertools::Itertools;

use crate::{Decisions, Dialect, sample, sample_table};

const CAMUNDA_7: &str = "<!-- camunda: -->";

/// Each decision that was evaluated, with its value and rules, or the failure.
fn run(content: &str, variables: &str) -> String {
    let Ok(Value::Context(mut variables)) = Value::from_json(variables) else { panic!("{variables}") };
    match Decisions::parse(&sample(content)).evaluate("main", &mut variables) {
        Ok(outcomes) => {
            let rules = |rules: &[crate::MatchedRule]| rules.iter().map(|rule| rule.index).collect_vec();
            outcomes.iter().map(|it| format!("{} = {:#} by {:?}", it.id, it.value, rules(&it.rules))).join("; ") + "\n"
        }
        Err(failure) => format!("{:?}: {failure}\n", failure.cause),
    }
}

fn literal(id: &str, inner: &str, text: &str) -> String {
    format!(
        r#"<decision id="{id}" name="{id}">{inner}<literalExpression><text>{text}</text></literalExpression></decision>"#
    )
}

fn requires(id: &str) -> String {
    format!(r##"<informationRequirement><requiredDecision href="#{id}"/></informationRequirement>"##)
}

#[test]
fn each_hit_policy_gives_its_result() {
    let policies = ["UNIQUE", "FIRST", "ANY", "PRIORITY", "RULE ORDER", "OUTPUT ORDER", "COLLECT"];
    let policies = policies.into_iter().chain(["COLLECT SUM", "COLLECT MIN", "COLLECT MAX", "COLLECT COUNT", "LAST"]);
    let results = policies.map(|policy| {
        let table = sample_table("main", policy, "n => fee\n> 0 => 2\n> 9 => 7\n => 0.5")
            .replace("\"fee\"/>", "\"fee\"><outputValues><text>0.5, 7, 2</text></outputValues></output>");
        format!("{policy}: {}", run(&table, r#"{"n": 5}"#))
    });
    expect![[r#"
        UNIQUE: Failed: Decision `main`: rules 1, 3 match, and the hit policy UNIQUE allows one
        FIRST: main = 2 by [1]
        ANY: Failed: Decision `main`: rules 1, 3 match and differ, which the hit policy ANY forbids
        PRIORITY: main = 0.5 by [1, 3]
        RULE ORDER: main = [2, 0.5] by [1, 3]
        OUTPUT ORDER: main = [0.5, 2] by [1, 3]
        COLLECT: main = [2, 0.5] by [1, 3]
        COLLECT SUM: main = 2.5 by [1, 3]
        COLLECT MIN: main = 0.5 by [1, 3]
        COLLECT MAX: main = 2 by [1, 3]
        COLLECT COUNT: main = 2 by [1, 3]
        LAST: Syntax: Decision `main`: its hit policy is none that DMN has
    "#]]
    .assert_eq(&results.collect::<String>());
}

#[test]
fn the_engines_differ_where_no_rule_matches() {
    let results = ["FIRST", "COLLECT", "COLLECT SUM", "COLLECT COUNT"].map(|policy| {
        let table = sample_table("main", policy, "n => fee\n> 9 => 7");
        let default = "\"fee\"><defaultOutputEntry><text>n + 1</text></defaultOutputEntry></output>";
        let with_default = table.replace("\"fee\"/>", default);
        [table, with_default.clone(), with_default + CAMUNDA_7].map(|content| run(&content, r#"{"n": 5}"#)).concat()
    });
    expect![[r#"
        main = null by []
        main = 6 by []
        main = null by []
        main = null by []
        main = 6 by []
        main = [] by []
        main = null by []
        main = 6 by []
        main = null by []
        main = null by []
        main = 6 by []
        main = 0 by []
    "#]]
    .assert_eq(&results.concat());
}

#[test]
fn a_required_decision_is_known_as_its_engine_names_it() {
    let base = sample_table("base", "COLLECT", "n => points\n- => 1\n- => n");
    let main = literal("main", &format!(r#"<variable name="all"/>{}"#, requires("base")), "[base, points]");
    let content = main + &base;
    expect![[r#"
        base = [1, 5] by [1, 2]; main = [[1, 5], null] by []
        base = [1, 5] by [1, 2]; main = [null, [1, 5]] by []
    "#]]
    .assert_eq(&[content.clone(), content + CAMUNDA_7].map(|it| run(&it, r#"{"n": 5}"#)).concat());
}

#[test]
fn camunda_7_converts_columns_and_reads_juel() {
    let table = sample_table("main", "FIRST", "n: integer => a: string | b\ncellInput gt 3 => n | \n- => 1 | 2")
        .replacen("<inputEntry>", r#"<inputEntry expressionLanguage="juel">"#, 1);
    let runs = [r#"{"n": "5"}"#, r#"{"n": 2}"#, r#"{"n": 2.5}"#];
    expect![[r#"
        main = {a: "5"} by [1]
        main = {a: "1", b: 2} by [2]
        Failed: Decision `main`: 2.5 is no value of the type `integer`
    "#]]
    .assert_eq(&runs.map(|variables| run(&format!("{table}{CAMUNDA_7}"), variables)).concat());
}

#[test]
fn what_cannot_be_evaluated_is_named() {
    let knowledge = r##"<knowledgeRequirement><requiredKnowledge href="#tax"/></knowledgeRequirement>"##;
    let contents = [
        r#"<decision id="main" name="m"><context/></decision>"#.to_owned(),
        r#"<decision id="main" name="m"/>"#.to_owned(),
        literal("main", knowledge, "tax(1)"),
        literal("main", &requires("gone"), "1"),
        literal("main", &requires("other"), "1") + &literal("other", &requires("main"), "2"),
        literal("main", r#"<variable name="v" typeRef="string"/>"#, "1"),
        literal("main", "", "1").replace("<literalExpression", r#"<literalExpression expressionLanguage="groovy""#),
        literal("other", "", "1"),
        literal("main", "", "1 < 2"),
        sample_table("main", "FIRST", "n => fee\n- => 1\n[1.. => 2"),
        sample_table("main", "PRIORITY", "n => fee\n- => 1") + CAMUNDA_7,
    ];
    expect![[r#"
        Refused: Decision `main`: the boxed expression `context` is not supported
        Syntax: Decision `main`: it has no table and no expression
        Refused: Decision `main`: the business knowledge model `tax` is not supported
        Syntax: Decision `main`: it requires `gone`, which is no decision of this file
        Syntax: Decision `other`: it requires itself through `main`
        Failed: Decision `main`: its variable must be a string, and the result is 1
        Refused: Decision `main`: a cell in groovy is not supported
        Syntax: The file has no decision `main`; it has `other`
        Syntax: The DMN file is not well-formed at line 2: `<` must be written as `&lt;` here
        Syntax: Decision `main`: in `[1..`: The expression ends early: add a value after `..`
        Syntax: Decision `main`: Camunda 7 has no hit policy PRIORITY
    "#]]
    .assert_eq(&contents.map(|content| run(&content, "{}")).concat());
}

#[test]
fn a_decision_tells_what_it_reads_and_gives() {
    let risk = sample_table(
        "risk",
        "FIRST",
        "order.total | tier => level | limit\n> cap | - => \"high\" | 1\n- | - => \"low\" | 2",
    );
    let main = literal("main", &requires("risk"), "if risk.level = \"high\" then items[price > 1] else [risk.limit]");
    let file = Decisions::parse(&sample(&(risk + &main)));
    let lines = file.decisions.iter().map(|decision| {
        let inputs = file.inputs(decision).into_iter().filter(|read| read.is_sure).map(|read| read.name).join(", ");
        format!("{}({inputs}): {}\n", decision.id, file.typing().result(decision).value)
    });
    expect![[r#"
        risk(order, tier, cap): {level: "high" | "low", limit: number}
        main(order, tier, cap, items): list
    "#]]
    .assert_eq(&lines.collect::<String>());
}

#[test]
fn the_engine_is_what_is_stated_else_what_is_declared() {
    let dialect = |text: &str| Decisions::parse(text).dialect;
    let stated = sample("");
    let declared = stated.replace("modeler:executionPlatform", "modeler:other");
    let plain = declared.replace("schema/1.0/dmn", "other");
    assert_eq!([&*stated, &declared, &plain].map(dialect), [Some(Dialect::Camunda8), Some(Dialect::Camunda7), None]);
}

#[test]
fn any_beginning_of_a_file_is_read() {
    let text = sample(
        &(sample_table("main", "FIRST", "größe => fee\n< 5 => \"é\"") + &literal("b", &requires("main"), "main")),
    );
    for end in (0..text.trim_end().len()).filter(|&end| text.is_char_boundary(end)) {
        let file = Decisions::parse(&text[..end]);
        file.decisions.iter().for_each(|it| drop((file.inputs(it), file.typing().result(it))));
        assert!(file.evaluate("main", &mut bpmn_expr::value::Context::default()).is_err());
    }
}

#[test]
fn a_long_chain_of_decisions_needs_no_deep_stack() {
    let link = |index: usize| {
        literal(&format!("d{index}"), &requires(&format!("d{}", index + 1)), &format!("d{} + 1", index + 1))
    };
    let content = literal("main", &requires("d0"), "d0") + &(0..5_000).map(link).join("") + &literal("d5000", "", "0");
    assert!(run(&content, "{}").ends_with("main = 5000 by []\n"));
}
