//! A decision as rows of text, for hovers and for `show`.

use bpmn_decision::{Cell, Decision, Logic, Rule, Table};
use itertools::Itertools;

#[derive(Debug)]
pub(crate) struct Grid {
    head: Vec<String>,
    /// Each is as long as the head.
    rows: Vec<Vec<String>>,
    /// How many rules it does not show.
    pub(crate) left_out: usize,
}

impl Grid {
    /// A table's first `most` rules, or a literal expression as one cell.
    pub(crate) fn of(decision: &Decision, most: usize) -> Option<Self> {
        match &decision.logic {
            Logic::Table(table) => Some(Self::of_table(table, most)),
            Logic::Literal(cell) => Some(Self {
                head: vec!["expression".to_owned()],
                rows: vec![vec![cell.text().to_owned()]],
                left_out: 0,
            }),
            Logic::Missing | Logic::Boxed { .. } => None,
        }
    }

    fn of_table(table: &Table, most: usize) -> Self {
        let shown = &table.rules[..table.rules.len().min(most)];
        let has_notes = shown.iter().any(|rule| rule.description.is_some());
        let inputs = table.inputs.iter().map(|input| input.title().to_owned());
        let outputs = table.outputs.iter().map(|output| format!("→ {}", output.title()));
        let head =
            [table.policy_words()].into_iter().chain(inputs).chain(outputs).chain(has_notes.then(|| "note".to_owned()));
        let row = |number: String, tests: Vec<&str>, results: Vec<&str>, note: &str| {
            let cells = tests.into_iter().chain(results).chain(has_notes.then_some(note));
            [number].into_iter().chain(cells.map(str::to_owned)).collect_vec()
        };
        let of_rule = |(rule, number): (&Rule, usize)| {
            let tests = (0..table.inputs.len()).map(|column| text_or(rule.tests.get(column), "-")).collect();
            let results = (0..table.outputs.len()).map(|column| text_or(rule.results.get(column), "")).collect();
            row(number.to_string(), tests, results, rule.description.as_deref().unwrap_or_default())
        };
        let defaults = table.outputs.iter().any(|output| output.default.is_some()).then(|| {
            let results = table.outputs.iter().map(|output| text_or(output.default.as_ref(), "")).collect();
            row("default".to_owned(), vec![""; table.inputs.len()], results, "")
        });
        let rows = shown.iter().zip(1..).map(of_rule).chain(defaults).collect();
        Self { head: head.collect(), rows, left_out: table.rules.len() - shown.len() }
    }

    /// A Markdown table whose columns line up. The two functions spell a heading, and a cell of the table's own.
    pub(crate) fn lines(&self, heading: impl Fn(&str) -> String, cell: impl Fn(&str) -> String) -> Vec<String> {
        /// One long cell does not widen every row.
        const WIDEST: usize = 62;
        let is_number = |column| column == 0 && self.head.len() > 1;
        let spelt = |row: &Vec<String>| {
            row.iter()
                .enumerate()
                .map(|(column, text)| if is_number(column) { text.clone() } else { cell(text) })
                .collect_vec()
        };
        let mut rows = vec![self.head.iter().map(|text| heading(text)).collect_vec()];
        rows.extend(self.rows.iter().map(spelt));
        let width = |column: usize| rows.iter().map(|row| row[column].chars().count()).fold(1, usize::max).min(WIDEST);
        let widths = (0..self.head.len()).map(width).collect_vec();
        rows.insert(1, widths.iter().map(|&width| "-".repeat(width)).collect());
        let line =
            |row: Vec<String>| row.iter().zip(&widths).map(|(text, &width)| format!("{text:width$}")).join(" | ");
        rows.into_iter().map(|row| format!("| {} |", line(row))).collect()
    }
}

fn text_or<'c>(cell: Option<&'c Cell>, otherwise: &'c str) -> &'c str {
    cell.map(Cell::text).filter(|text| !text.is_empty()).unwrap_or(otherwise)
}
