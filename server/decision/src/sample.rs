//! Whole files from short snippets, for tests and for the rules' examples.

use itertools::Itertools;

/// A DMN 1.3 file around `content`. It is for Camunda 7 if the content says `camunda:`, and else for Camunda 8.
/// Content without a decision is put into one.
pub fn sample(content: &str) -> String {
    let platform = if content.contains("camunda:") { "Camunda Platform" } else { "Camunda Cloud" };
    let (open, close) = match content.contains("<decision ") {
        true => ("", ""),
        false => ("<decision id=\"D\" name=\"Decide\">\n", "\n</decision>"),
    };
    format!(
        "<definitions xmlns=\"https://www.omg.org/spec/DMN/20191111/MODEL/\" \
         xmlns:camunda=\"http://camunda.org/schema/1.0/dmn\" xmlns:modeler=\"http://camunda.org/schema/modeler/1.0\" \
         id=\"Decisions\" name=\"Decisions\" namespace=\"urn:sample\" modeler:executionPlatform=\"{platform}\">\n\
         {open}{content}{close}\n</definitions>\n"
    )
}

/// A decision with a table, from lines such as `< 5 | "gold" => 10`. The first line has the input expressions and the
/// outputs' names, each with an optional `: type`. `policy` is such as `FIRST` or `COLLECT SUM`.
pub fn sample_table(id: &str, policy: &str, lines: &str) -> String {
    let text = |text: &str| format!("<text>{}</text>", text.replace('&', "&amp;").replace('<', "&lt;"));
    let typed = |head: &str| match head.split_once(": ") {
        Some((name, type_ref)) => (name.to_owned(), format!(" typeRef=\"{type_ref}\"")),
        None => (head.to_owned(), String::new()),
    };
    let mut rows = lines.lines().filter_map(|line| line.split_once("=>"));
    let (inputs, outputs) = rows.next().unwrap_or_default();
    let inputs = cells(inputs).map(typed).enumerate().map(|(index, (expression, type_ref))| {
        let expression = text(&expression);
        format!("<input id=\"{id}_in{index}\"><inputExpression{type_ref}>{expression}</inputExpression></input>")
    });
    let outputs = (cells(outputs).map(typed).enumerate())
        .map(|(index, (name, type_ref))| format!("<output id=\"{id}_out{index}\" name=\"{name}\"{type_ref}/>"));
    let rules = rows.zip(1..).map(|((tests, results), number)| {
        let entries = |tag, row| cells(row).map(|cell| format!("<{tag}>{}</{tag}>", text(cell))).join("");
        format!("<rule id=\"{id}_{number}\">{}{}</rule>", entries("inputEntry", tests), entries("outputEntry", results))
    });
    let policy = match policy.strip_prefix("COLLECT ") {
        Some(aggregator) => format!("COLLECT\" aggregation=\"{aggregator}"),
        None => policy.to_owned(),
    };
    let content = inputs.chain(outputs).chain(rules).join("\n");
    format!(
        "<decision id=\"{id}\" name=\"Decide {id}\">\n<decisionTable hitPolicy=\"{policy}\">\n{content}\n\
         </decisionTable>\n</decision>\n"
    )
}

fn cells(row: &str) -> impl Iterator<Item = &str> {
    row.split('|').map(str::trim)
}
