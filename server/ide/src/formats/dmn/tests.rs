use std::path::Path;
use std::sync::Arc;

use bpmn_decision::sample_table;
use bpmn_lint::Surroundings;
use bpmn_model::{Format, TextRange, TextSize};
use expect_test::expect;
use itertools::Itertools;

use crate::completion::{CompletionKind, complete};
use crate::hover::{Markup, hover};
use crate::marked::{changed_lines, marked, whole};
use crate::variables::SharedVariable;
use crate::workspace::{Index, Summary, shared_name};
use crate::{Analysis, inlay_hints, navigation, semantic_tokens, signature, views};

const ORDER: &str = r#"<scriptTask id="Sum"><extensionElements>
<zeebe:script expression="={net: 5, tax: 1}" resultVariable="order"/>
</extensionElements></scriptTask>
<businessRuleTask id="Rate" name="Rate it"><extensionElements>
<zeebe:calledDecision decisionId="risk" resultVariable="rating"/>
</extensionElements></businessRuleTask>
<exclusiveGateway id="G"/><task id="A"/><task id="B"/>
<sequenceFlow id="F0" sourceRef="Sum" targetRef="Rate"/><sequenceFlow id="F1" sourceRef="Rate" targetRef="G"/>
<sequenceFlow id="F2" sourceRef="G" targetRef="A"><conditionExpression>=rating.level = "high"</conditionExpression></sequenceFlow>
<sequenceFlow id="F3" sourceRef="G" targetRef="B"><conditionExpression>=rating.level = "low"</conditionExpression></sequenceFlow>"#;

fn risk() -> String {
    let rules = "order.net | tier => level | limit\n< 100 | - => \"low\" | 0\n>= 100 | \"gold\" => \"medium\" | floor(cap)\n- | - => \"high\" | 1";
    sample_table("risk", "FIRST", rules)
        + r##"<decision id="advice" name="Advice">
<informationRequirement><requiredDecision href="#risk"/></informationRequirement>
<literalExpression><text>risk.level + tier</text></literalExpression>
</decision>"##
}

/// A process and a decision, with the cursor in one of them.
struct Pair {
    files: [(Arc<Path>, Arc<Analysis>); 2],
    index: Index,
    own: usize,
    offset: TextSize,
}

impl Pair {
    /// Changes the first `old` of either file into `new`, which may have the cursor.
    fn with(old: &str, new: &str) -> Self {
        Self::of(ORDER, &risk(), old, new)
    }

    fn at(place: &str) -> Self {
        Self::with(&place.replace("$0", ""), place)
    }

    fn of(process: &str, decisions: &str, old: &str, new: &str) -> Self {
        let mut texts = [bpmn_model::sample(process), bpmn_decision::sample(decisions)];
        let own = texts.iter().position(|text| text.contains(old)).expect("a file has the text");
        texts[own] = texts[own].replacen(old, new, 1);
        let offset = TextSize::new(texts[own].find("$0").unwrap_or_default() as u32);
        let mut index = Index { folders: vec![Path::new("/w").into()], ..Index::default() };
        let files = [("/w/order.bpmn", Format::Bpmn, &texts[0]), ("/w/risk.dmn", Format::Dmn, &texts[1])].map(
            |(path, format, text)| {
                let (path, text) = (Arc::<Path>::from(Path::new(path)), text.replace("$0", ""));
                index.files.insert(Arc::clone(&path), Arc::new(Summary::read(format, &text)));
                (path, Analysis::of(format, text, Arc::default()))
            },
        );
        let catalog = Arc::new(index.catalog());
        let files = files.map(|(path, analysis)| {
            let analysis =
                analysis.among(Some(Surroundings { catalog: Arc::clone(&catalog), path: Arc::clone(&path) }));
            (path, Arc::new(analysis))
        });
        Self { files, index, own, offset }
    }

    fn analysis(&self) -> &Analysis {
        &self.files[self.own].1
    }

    fn hover(&self) -> String {
        let workspace = self.index.seen_from(&self.files[self.own].0);
        hover(self.analysis(), workspace, self.offset, Markup::Markdown).map(|it| it.text).unwrap_or_default() + "\n"
    }

    /// All but the functions and keywords.
    fn completions(&self) -> String {
        let found = complete(self.analysis(), self.offset).into_iter();
        let found = found.filter(|it| !matches!(it.kind, CompletionKind::Function | CompletionKind::Keyword));
        found.map(|it| it.detail.map_or(it.label.clone(), |detail| format!("{} ({detail})", it.label))).join("; ")
            + "\n"
    }

    fn renamed(&self, new_name: &str) -> String {
        let read = |path: &Path| self.files.iter().find(|(own, _)| **own == *path).map(|(_, it)| Arc::clone(it));
        let variable = SharedVariable::at(self.files[self.own].clone(), self.offset, &self.index, read).unwrap();
        match variable.rename(new_name) {
            Ok(renaming) => {
                let lines = renaming.edits.iter().map(|(file, edits)| changed_lines(file.analysis.text(), edits));
                lines.sorted().chain(renaming.note.map(|note| note + "\n")).collect()
            }
            Err(refusal) => format!("{refusal}\n"),
        }
    }

    fn findings(&self) -> String {
        let findings = self.files[0].1.findings().iter().filter(|finding| finding.code.starts_with("data/"));
        findings.map(|it| format!("{:?} {}: {}\n", it.severity, it.code, it.message)).collect()
    }
}

#[test]
fn a_result_has_the_values_of_its_outputs_and_inputs_are_reads() {
    let slips = [
        ("id=\"G\"", "id=\"G\""),
        ("= \"low\"", "= \"lo\""),
        ("rating.level", "rating.levl"),
        ("order.net", "ordr.net"),
    ];
    expect![[r#"
        Warning data/gateway-gap: No condition of exclusive gateway `G` holds for `rating.level = "medium"`, and it has no default flow
        --
        Warning data/gateway-gap: No condition of exclusive gateway `G` holds for `rating.level = "low"`, and it has no default flow
        Warning data/type: `rating.level` is never "lo": it is "low" or "medium" or "high"
        --
        Info data/gateway-gap: No condition of exclusive gateway `G` holds for `rating.levl = "other", rating.level = "medium"`, and it has no default flow
        Warning data/unknown-field: There is no field `levl`; did you mean `level`?
        Hint data/gateway-overlap: The condition of sequence flow `F2` also holds for `rating.levl = "high", rating.level = "low"`, and comes first
        --
        Warning data/unknown-variable: `risk` reads `ordr`, which nothing sets; is `order` meant?
        Warning data/gateway-gap: No condition of exclusive gateway `G` holds for `rating.level = "medium"`, and it has no default flow
    "#]].assert_eq(&slips.map(|(old, new)| Pair::with(old, new).findings()).join("--\n"));
}

#[test]
fn camunda_7_maps_the_rows_of_a_result() {
    let decisions = sample_table("risk", "FIRST", "n => level\n1 => \"low\"\n- => \"high\"") + "<!-- camunda: -->";
    let types = ["singleEntry", "singleResult", "collectEntries", "resultList"].map(|mapper| {
        let task = format!(r#"<businessRuleTask id="R" camunda:decisionRef="risk" camunda:resultVariable="r" camunda:mapDecisionResult="{mapper}"/>"#);
        views::variables(Pair::of(&task, &decisions, "<bus", "<bus").analysis()).unwrap().to_string()
    });
    expect![[r#"
        variables:
          r: "low" | "high" in P; set by R
          n: unknown in P; read by R
        inputs:
          n
        variables:
          r: {level: "low" | "high"} in P; set by R
          n: unknown in P; read by R
        inputs:
          n
        variables:
          r: list<"low" | "high"> in P; set by R
          n: unknown in P; read by R
        inputs:
          n
        variables:
          r: list<{level: "low" | "high"}> in P; set by R
          n: unknown in P; read by R
        inputs:
          n
    "#]]
    .assert_eq(&types.concat());
}

#[test]
fn a_hover_on_the_task_shows_the_table() {
    expect![[r#"
        Business rule task **Rate it** `Rate`

        - After: script task Sum
        - Next: exclusive gateway G
        - Decision: `risk`
        - Result: `rating`

        | FIRST | order.net | tier     | → level    | → limit      |
        | ----- | --------- | -------- | ---------- | ------------ |
        | 1     | `< 100`   | `-`      | `"low"`    | `0`          |
        | 2     | `>= 100`  | `"gold"` | `"medium"` | `floor(cap)` |
        | 3     | `-`       | `-`      | `"high"`   | `1`          |
    "#]]
    .assert_eq(&Pair::at("id=\"Ra$0te\"").hover());
}

#[test]
fn hovers_in_a_decision_know_the_process() {
    let places =
        ["<text>or$0der.net", "order.n$0et", "<text>ti$0er", "flo$0or(", "risk.le$0vel", "FIR$0ST", "id=\"adv$0ice"];
    expect![[r#"
        Variable **order**

        - Type: `{net: number, tax: number}`
        - Set in: order.bpmn
        - Read by: Decide risk
        --
        Field **net**

        - Type: `number`
        --
        Variable **tier**

        - Read by: Decide risk, Advice

        No process that uses this file sets it: it is an input of the process, or a worker sets it.
        --
        `floor(n, scale?): number`

        Rounds towards negative infinity.
        --
        Output **level**

        - Type: `"low" | "medium" | "high"`
        - Of the decision: Decide risk
        --
        The first rule that matches gives the result.
        --
        Decision **Advice** `advice`

        - Reads: order, tier, cap
        - Type: `string`
        - Requires: Decide risk

        | expression          |
        | ------------------- |
        | `risk.level + tier` |
    "#]]
    .assert_eq(&places.map(|place| Pair::at(place).hover()).join("--\n"));
}

#[test]
fn completion_crosses_both_ways() {
    let changes = [
        ("rating.level", "rating.$0"),
        ("= \"low\"", "= \"$0\""),
        ("<text>order.net", "<text>$0"),
        ("order.net", "order.$0"),
        ("<text>risk.level + tier", "<text>$0"),
        ("<text>\"high\"", "<text>\"$0\""),
        ("\"FIRST\"", "\"$0\""),
        ("#risk", "$0"),
        ("</decisionTable>", "<$0\n</decisionTable>"),
        (" name=\"limit\"", " $0"),
    ];
    expect![[r#"
        level ("low" | "medium" | "high"); limit (number)
        low; medium; high
        order ({net: number, tax: number}, set in order.bpmn); tier (read elsewhere); cap (read elsewhere)
        net (number); tax (number)
        risk ({level: "low" | "medium" | "high", limit: number}, result of Decide risk); order ({net: number, tax: number}, set in order.bpmn); tier (read elsewhere); cap (read elsewhere)
        low; medium
        UNIQUE; FIRST; PRIORITY; ANY; COLLECT; RULE ORDER; OUTPUT ORDER
        #risk (Decide risk)
        description; extensionElements; input; output; annotation; rule
        label; name; typeRef
    "#]].assert_eq(&changes.map(|(old, new)| Pair::with(old, new).completions()).concat());
}

#[test]
fn a_new_rule_has_a_cell_for_each_column() {
    let pair = Pair::with("</decisionTable>", "$0</decisionTable>");
    let rule = complete(pair.analysis(), pair.offset).into_iter().find(|found| found.label == "rule").unwrap();
    expect![[r#"
        <rule id="Rule_4">
          <inputEntry><text>-</text></inputEntry>
          <inputEntry><text>-</text></inputEntry>
          <outputEntry><text>null</text></outputEntry>
          <outputEntry><text>null</text></outputEntry>
        </rule>"#]]
    .assert_eq(&crate::completion::without_tab_stops(&rule.text, ""));
}

#[test]
fn a_variable_and_an_output_are_renamed_from_either_file() {
    for (one, other) in [("Variable=\"or$0der", "<text>or$0der"), ("rating.le$0vel", "name=\"le$0vel")] {
        assert_eq!(Pair::at(one).renamed("fresh"), Pair::at(other).renamed("fresh"));
    }
    let renames = [
        ("<text>or$0der", "cart"),
        ("name=\"le$0vel", "grade"),
        ("<text>or$0der", "risk"),
        ("name=\"le$0vel", "limit"),
    ];
    expect![[r#"
        <input id="risk_in0"><inputExpression><text>cart.net</text></inputExpression></input>
        <zeebe:script expression="={net: 5, tax: 1}" resultVariable="cart"/>
        --
        <output id="risk_out0" name="grade"/>
        <literalExpression><text>risk.grade + tier</text></literalExpression>
        <sequenceFlow id="F2" sourceRef="G" targetRef="A"><conditionExpression>=rating.grade = "high"</conditionExpression></sequenceFlow>
        <sequenceFlow id="F3" sourceRef="G" targetRef="B"><conditionExpression>=rating.grade = "low"</conditionExpression></sequenceFlow>
        Not changed, and may still use `level`: copies of the result, and the code that reads it.
        --
        `risk` already means something else at risk.dmn
        --
        `limit` already means something else at risk.dmn
    "#]].assert_eq(&renames.map(|(place, name)| Pair::at(place).renamed(name)).join("--\n"));
}

#[test]
fn an_id_is_renamed_in_requirements_and_expressions() {
    let pair = Pair::at("href=\"#ri$0sk");
    let model = pair.analysis().model();
    assert_eq!(shared_name(model, pair.offset).unwrap().name, "risk");
    let declared = navigation::definition(model, pair.offset).unwrap().1[0].focus;
    let renamed = changed_lines(model.text(), &navigation::rename(model, pair.offset, "risk-2").unwrap());
    let refusals = ["tier", "advice"].map(|id| navigation::rename(model, pair.offset, id).unwrap_err().to_string());
    expect![[r##"
        <decision id="«risk»" name="Decide risk">
        <decision id="risk-2" name="Decide risk">
        <informationRequirement><requiredDecision href="#risk-2"/></informationRequirement>
        <literalExpression><text>`risk-2`.level + tier</text></literalExpression>
        `tier` is already the id of something that a cell reads
        `advice` is already the id of a `decision`"##]]
    .assert_eq(&(marked(model.text(), [declared]) + &renamed + &refusals.join("\n")));
}

#[test]
fn show_gives_each_table_as_a_table() {
    let view = views::show(Pair::at("<decision$0 ").analysis(), &Default::default()).unwrap();
    expect![[r#"
        profile: c8
        decisions:
          risk "Decide risk"
            reads: order tier cap
            gives: {level: "low" | "medium" | "high", limit: number}
            | FIRST | order.net | tier   | → level  | → limit    |
            | ----- | --------- | ------ | -------- | ---------- |
            | 1     | < 100     | -      | "low"    | 0          |
            | 2     | >= 100    | "gold" | "medium" | floor(cap) |
            | 3     | -         | -      | "high"   | 1          |
          advice "Advice"
            requires: risk
            reads: order tier cap
            gives: string
            expression: risk.level + tier
    "#]]
    .assert_eq(&view.to_string());
    assert_eq!(serde_json::json!(view)["decisions"][0]["table"]["rules"][1]["when"][1], "\"gold\"");
}

#[test]
fn the_outline_hints_and_tokens_follow_the_table() {
    let pair = Pair::at("floor($0cap");
    let (analysis, all) = (pair.analysis(), whole(pair.analysis()));
    let outline = navigation::outline(analysis.model());
    let entries =
        outline.iter().chain(&outline[0].children).map(|it| format!("{} ({})", it.name, it.detail)).join("\n");
    let hints = inlay_hints::inlay_hints(analysis, all).into_iter().take(5).map(|hint| hint.label).join(", ");
    let tokens = semantic_tokens::semantic_tokens(analysis, TextRange::at(pair.offset - TextSize::new(3), 4.into()));
    let tokens = tokens.iter().map(|it| format!("{}:{:?}", &analysis.text()[it.range], it.kind)).join(" ");
    let help = signature::signature_help(analysis, pair.offset).unwrap().signatures.remove(0).label;
    expect![[r#"
        Decide risk (decision table, FIRST)
        Advice (literal expression)
        order.net (input)
        tier (input)
        level (output)
        limit (output)
        < 100 | - → "low" | 0 (rule 1)
        >= 100 | "gold" → "medium" | floor(cap) (rule 2)
        - | - → "high" | 1 (rule 3)
        rule 1, order.net, tier, level, limit
        floor:Function (:Punctuation cap:Variable
        floor(n, scale?): number"#]]
    .assert_eq(&[entries, hints, tokens, help].join("\n"));
}

#[test]
fn no_feature_fails_at_any_place_of_a_half_typed_file() {
    let text = bpmn_decision::sample(&risk().replace("tier", "größe")).replace('\n', "\r\n");
    let (index, start) = (Index::default(), text.find("<decision ").unwrap());
    for cut in (start..text.len()).step_by(3).filter(|&cut| text.is_char_boundary(cut)) {
        let rest = &text[text[cut..].find('\r').map_or(text.len(), |at| cut + at)..];
        let (analysis, offset) =
            (Analysis::of(Format::Dmn, format!("{}{rest}", &text[..cut]), Arc::default()), TextSize::new(cut as u32));
        let found = complete(&analysis, offset);
        assert!(found.iter().all(|it| it.range.contains_inclusive(offset)), "{cut}");
        hover(&analysis, index.seen_from(Path::new("a.dmn")), offset, Markup::Plain);
        drop((
            navigation::rename(analysis.model(), offset, "a"),
            navigation::outline(analysis.model()),
            analysis.summary(),
        ));
        semantic_tokens::semantic_tokens(&analysis, whole(&analysis));
        assert!(analysis.findings().iter().all(|finding| finding.code != "internal/crash"), "{cut}");
    }
}
