use bpmn_decision::{sample, sample_table};
use bpmn_model::{Format, Model};
use expect_test::expect;
use itertools::Itertools;

use crate::testing::{check_fix, settings_for};

const CAMUNDA_7: &str = "<!-- camunda: -->";

/// All findings of a whole text: whether each blocks, the text pointed at, and the message.
fn findings_of(text: &str) -> String {
    let (model, mut settings) = (Model::parse_as(Format::Dmn, text), settings_for("auto"));
    settings.enforce_ttl = false;
    let line = |it: crate::Finding| {
        let level = if it.blocks_deploy { "Refused".to_owned() } else { format!("{:?}", it.severity) };
        format!("{level} {} `{}`: {}\n", it.code, &model.text()[it.range], it.message)
    };
    crate::check(&model, &settings).into_iter().map(line).collect()
}

fn findings(content: &str) -> String {
    findings_of(&sample(content))
}

fn table(policy: &str, lines: &str) -> String {
    sample_table("fee", policy, lines)
}

#[test]
fn a_gap_and_an_overlap_come_with_an_input() {
    let tables = [
        table("UNIQUE", "n | vip => fee\n< 5 | - => 1\n[5..9] | true => 2\n>= 9 | - => 3"),
        table("UNIQUE", "n: integer => fee\n<= 4 => 1\n>= 5 => 2"),
        table("UNIQUE", "n => fee\n<= 4 => 1\n>= 5 => 2"),
        table("ANY", "n => fee\n< 5 => 1\n< 7 => 1.0\n> 6 => 2"),
        table("FIRST", "day => fee\n< date(\"2030-01-01\") => 1\n> date(\"2030-01-01\") => 2"),
        table("UNIQUE", "n | n > 5 => fee\n> 5 | - => 1\n- | false => 2"),
        table("COLLECT", "n => fee\n1 => 1\n1 => 2"),
        table("UNIQUE", "n => fee\n< limit => 1\n> 5 => 2"),
    ];
    expect![[r#"
        Info dmn/gap `decisionTable`: Decision "Decide fee" has no rule for `n = 5, vip = false`
        Warning dmn/overlap `rule`: Rules 2 and 3 both match `n = 9, vip = true`, and UNIQUE allows only one
        --
        --
        Hint dmn/gap `decisionTable`: Decision "Decide fee" has no rule for `n = 4.5`
        --
        Warning dmn/overlap `rule`: Rules 2 and 3 both match `n = 6.5`, and ANY needs one result
        --
        Info dmn/gap `decisionTable`: Decision "Decide fee" has no rule for `day = @"2030-01-01"`
        --
        Hint dmn/gap `decisionTable`: Decision "Decide fee" has no rule for `n = 5, n > 5 = true`
        Info dmn/overlap `rule`: Rules 1 and 2 both match `n = 6, n > 5 = false`, and UNIQUE allows only one
        --
        --
    "#]]
    .assert_eq(&tables.iter().map(|table| findings(table)).join("--\n"));
}

#[test]
fn listed_values_and_a_default_close_a_gap() {
    let listing = |table: String, values: &str| {
        table.replace(
            "</inputExpression>",
            &format!("</inputExpression><inputValues><text>{values}</text></inputValues>"),
        )
    };
    let (tiers, sizes) =
        (table("UNIQUE", "tier => fee\n\"a\" => 1\n\"b\" => 2"), table("UNIQUE", "n => fee\n[0..5] => 1"));
    let default =
        sizes.replace("\"fee\"/>", "\"fee\"><defaultOutputEntry><text>0</text></defaultOutputEntry></output>");
    let closed = [listing(tiers.clone(), r#""a","b""#), listing(sizes.clone(), "[1..5]"), default.clone()];
    assert_eq!(closed.map(|table| findings(&table)).concat(), "");
    let open = [listing(tiers, r#""a","b","c""#), listing(sizes, "[1..9]"), default + CAMUNDA_7];
    expect![[r#"
        Info dmn/gap `decisionTable`: Decision "Decide fee" has no rule for `tier = "c"`
        Info dmn/gap `decisionTable`: Decision "Decide fee" has no rule for `n = 9`
        Info dmn/gap `decisionTable`: Decision "Decide fee" has no rule for `n = 6`
    "#]]
    .assert_eq(&open.map(|table| findings(&table)).concat());
}

#[test]
fn a_rule_is_unreachable_only_if_null_cannot_reach_it() {
    let rules = "n => fee\n< 5 => 1\n>= 5 => 2\n7, 8 => 3\n[9..1] => 4\n- => 5\n- => 6";
    expect![[r#"
        Warning dmn/unreachable-rule `rule`: Rule 3 never fires: earlier rules take all its inputs
        Warning dmn/unreachable-rule `rule`: Rule 4 never fires: no input passes its tests
        Warning dmn/unreachable-rule `rule`: Rule 6 never fires: earlier rules take all its inputs
    "#]]
    .assert_eq(&findings(&table("FIRST", rules)));
}

#[test]
fn a_repeated_rule_is_found_among_many() {
    let rules = (0..400).chain([123]).map(|code| format!("\"c{code}\" | - => {code}\n")).join("");
    expect![[r#"
        Hint dmn/gap `decisionTable`: Decision "Decide fee" has no rule for `code = "other"`
        Warning dmn/overlap `rule`: Rules 124 and 401 both match `code = "c123"`, and UNIQUE allows only one
    "#]]
    .assert_eq(&findings(&table("UNIQUE", &format!("code | n => fee\n{rules}"))));
}

#[test]
fn each_engine_refuses_its_own() {
    let sound = table("FIRST", "n => a | b\n- => 1 | 2");
    let slips = [
        ("FIRST", "PRIORITY"),
        ("\"FIRST\"", "\"COLLECT\" aggregation=\"SUM\""),
        (" id=\"fee_1\"", ""),
        ("name=\"b\"", "name=\"a\""),
        ("<inputEntry><text>-</text></inputEntry>", ""),
        ("<text>2</text>", "<text/>"),
        ("<text>2</text>", "<text>2 +</text>"),
        ("<outputEntry><text>2", "<outputEntry expressionLanguage=\"groovy\"><text>it?.b"),
    ];
    let both = |(old, new)| ["", CAMUNDA_7].map(|engine| findings(&(sound.replace(old, new) + engine))).concat();
    expect![[r#"
        Warning dmn/hit-policy `hitPolicy="PRIORITY"`: PRIORITY ranks by `outputValues`, and no output has any
        Refused dmn/hit-policy `hitPolicy="PRIORITY"`: Camunda 7 has no hit policy PRIORITY
        --
        Refused dmn/hit-policy `aggregation="SUM"`: COLLECT SUM takes one output, and this table has 2
        Warning dmn/hit-policy `aggregation="SUM"`: COLLECT SUM takes one output, and this table has 2
        --
        Refused dmn/id `rule`: This `rule` needs an `id`
        --
        Warning dmn/output-name `name="a"`: Two outputs are named `a`
        Refused dmn/output-name `name="a"`: Two outputs are named `a`
        --
        Warning dmn/cell-count `rule`: Rule 1 has 0 `inputEntry`, and the table has 1 `input`
        Refused dmn/cell-count `rule`: Rule 1 has 0 `inputEntry`, and the table has 1 `input`
        --
        Refused dmn/empty-cell `outputEntry`: Camunda 8 refuses an empty `outputEntry`
        --
        Refused dmn/syntax `+`: The expression ends early: add a value after `+`
        Warning dmn/syntax `+`: The expression ends early: add a value after `+`
        --
        Refused dmn/language `expressionLanguage="groovy"`: Camunda 8 evaluates only FEEL, and not `groovy`
    "#]]
    .assert_eq(&slips.map(both).join("--\n"));
}

#[test]
fn one_slip_of_the_schema_is_one_finding() {
    let sound = table("FIRST", "n => fee\n- => 1");
    let slips = [
        ("inputEntry>", "inputEntri>"),
        ("decisionTable", "decisionTabel"),
        (" name=\"Decide", " nme=\"Decide"),
        ("<text>1</text>", "1"),
        ("</rule>", "<description/></rule>"),
        ("<text>1</text>", "<text>1</text><text>2</text>"),
        ("</rule>", "</rule"),
        ("id=\"fee_1\"", "id=\"1\""),
    ];
    expect![[r#"
        Refused dmn/schema `inputEntri`: `rule` cannot hold `inputEntri`
        Refused dmn/schema `decisionTabel`: `decision` cannot hold `decisionTabel`
        Refused dmn/schema `nme`: `decision` has no attribute `nme`
        Refused dmn/schema `1`: `outputEntry` cannot hold text: put it into `<text>`
        Refused dmn/schema `description`: `description` must stand before `inputEntry`
        Refused dmn/schema `text`: `outputEntry` has no room for this second `text`
        Refused xml/syntax `</rule`: The tag `</rule` is not finished: add `>`
        Refused dmn/id `id="1"`: This is not an id: begin with a letter or `_`, and go on with letters, digits, `_`, `-` or `.`
    "#]].assert_eq(&slips.map(|(old, new)| findings(&sound.replace(old, new))).concat());
}

#[test]
fn a_circle_is_one_finding() {
    let decision = |(id, required)| {
        let requirement =
            format!(r##"<informationRequirement><requiredDecision href="#{required}"/></informationRequirement>"##);
        format!(
            r#"<decision id="{id}" name="{id}">{requirement}<literalExpression><text>1</text></literalExpression></decision>"#
        )
    };
    expect![[r##"
        Refused dmn/requirement `href="#a"`: Decision "c" requires itself through `a`
        Refused dmn/requirement `href="#e"`: Decision "e" requires itself
    "##]]
    .assert_eq(&findings(&[("a", "b"), ("b", "c"), ("c", "a"), ("d", "a"), ("e", "e")].map(decision).concat()));
}

#[test]
fn juel_and_other_engines_languages_are_no_faults() {
    let old = |text: String| text.replace("https://www.omg.org/spec/DMN/20191111/MODEL/", bpmn_decision::NAMESPACES[0]);
    let juel = table("FIRST", "a && !b => fee\n- => ${rates.of('x')}") + CAMUNDA_7;
    assert_eq!(findings_of(&old(sample(&juel))), "");
    assert_eq!(
        findings_of(
            &sample(&juel)
                .replace(" id=\"Decisions\"", " id=\"D\" expressionLanguage=\"juel\"")
                .replace("<text>-", "<text>")
        ),
        ""
    );
    let without_engine = |content: &str| sample(content).replace("Camunda Cloud", "").replace("1.0/dmn", "other");
    assert_eq!(
        findings_of(
            &without_engine(&table("FIRST", "n => fee\n== 5 => 1"))
                .replace("urn:sample", "http://www.flowable.org/dmn")
        ),
        ""
    );
    let spaced = r#"<variable name="Monthly Fee"/><literalExpression><text>Yearly Fee / 12</text></literalExpression>"#;
    assert_eq!(findings_of(&without_engine(spaced)), "");
}

#[test]
fn types_and_functions_are_checked_in_cells() {
    let tables = [
        table("FIRST", "uppercase(name) => fee\n- => 1 + \"a\""),
        table("FIRST", "n: string => fee: integer\n> 5 => 1.5\n- => own(1)") + CAMUNDA_7,
    ];
    expect![[r#"
        Warning data/unknown-function `uppercase`: There is no function `uppercase`; did you mean `upper case`?
        Warning data/type `1`: Cannot add a number and a string
        Warning dmn/type-ref `typeRef="string"`: Camunda 7 converts this input to a string, and its tests are for another type
        Warning dmn/type-ref `1.5`: The evaluation fails here: 1.5 is no value of the type `integer`
    "#]]
    .assert_eq(&tables.map(|table| findings(&table)).concat());
}

#[test]
fn a_comment_silences_all_inside_its_element() {
    let table = table("FIRST", "n => fee\n1 => 1 +");
    assert_eq!(findings(&format!("<!-- bpmn-lsp-ignore dmn/syntax, dmn/gap -->{table}")), "");
}

#[test]
fn fixes_write_in_the_style_of_the_file() {
    let fixed = |code, before: &str, after: &str| check_fix(code, &table("FIRST", before), &table("FIRST", after));
    fixed("dmn/syntax", "n => fee\n'a', 'b' => 1", "n => fee\n\"a\", \"b\" => 1");
    fixed("dmn/syntax", "n => fee\n- => Very high", "n => fee\n- => \"Very high\"");
    fixed("dmn/syntax", "a && b => fee\n- => 1", "a and b => fee\n- => 1");
    let decision = r#"<decision id="fee" name="Fee"><decisionTable><output id="Fee"/></decisionTable></decision>"#;
    let plain = sample(decision)
        .replace("Cloud", "Platform")
        .replace("xmlns:camunda=\"http://camunda.org/schema/1.0/dmn\" ", "");
    let model = std::sync::Arc::new(Model::parse_as(Format::Dmn, plain));
    let after = crate::testing::fixed(&model, &crate::testing::findings("dmn/ttl", &model)[0].fixes[0]);
    assert!(after.text().contains(" camunda:historyTimeToLive=\"180\""), "{}", after.text());
}
