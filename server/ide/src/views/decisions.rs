//! The decisions of a DMN file: what each reads and gives, and its table as a table.

use std::fmt::{self, Display};

use bpmn_decision::{Cell, Decision, Decisions, Logic, Table, Typing, is_dmn};
use bpmn_edit::{EditError, ErrorCode};
use itertools::Itertools;
use serde::Serialize;
use serde_json::{Value, json};

use super::{Request, View, ViewKind, indented, quoted, word};
use crate::Analysis;
use crate::grid::Grid;

#[derive(Serialize)]
struct Shown<'d> {
    id: &'d str,
    #[serde(skip_serializing_if = "Option::is_none")]
    name: Option<&'d str>,
    requires: Vec<&'d str>,
    /// The variables that it and its required decisions read.
    reads: Vec<&'d str>,
    gives: String,
    /// One of `table`, `expression` and `boxed`, or nothing.
    #[serde(flatten)]
    logic: Value,
    #[serde(skip)]
    grid: Option<Grid>,
}

pub(crate) fn show(analysis: &Analysis, request: &Request) -> Result<View, EditError> {
    let (model, semantics) = (analysis.model(), analysis.semantics());
    EditError::unless_within_limits(model)?;
    if !is_dmn(model.document()) {
        return Err(EditError::new(ErrorCode::Syntax, "This is not a DMN file").with_hint("`check` tells why"));
    }
    if !matches!(request.view, None | Some(ViewKind::Whole | ViewKind::Element)) {
        return Err(EditError::usage("A DMN file is shown whole, or one decision by its id"));
    }
    let (file, mut view) = (semantics.decisions(), View::default());
    let absent = |id| {
        let hint = format!("It has `{}`", file.ids().take(10).join("`, `"));
        EditError::new(ErrorCode::NotFound, format!("The file has no decision `{id}`")).with_hint(hint)
    };
    let one = request.id.as_deref().map(|id| file.get(id).ok_or_else(|| absent(id))).transpose()?;
    view.json.insert("view".to_owned(), json!("decisions"));
    view.one("profile", semantics.profile().name());
    let (typing, all) = (file.typing(), file.decisions.iter().filter(|_| one.is_none()));
    view.list("decisions", all.chain(one).map(|decision| Shown::of(file, &typing, decision)));
    view.problems(analysis, |finding| {
        one.is_none_or(|it| model.element(it.element).range().contains_range(finding.range))
    });
    view.note_faults(model);
    Ok(view)
}

impl<'d> Shown<'d> {
    fn of(file: &'d Decisions, typing: &Typing<'d>, decision: &'d Decision) -> Self {
        Self {
            id: &decision.id,
            name: decision.name.as_deref(),
            requires: decision.required_decisions.iter().map(|requirement| &*requirement.id).collect(),
            reads: file.inputs(decision).iter().filter(|read| read.is_sure).map(|read| read.name).unique().collect(),
            gives: typing.result(decision).value.to_string(),
            logic: match &decision.logic {
                Logic::Table(table) => json!({ "table": table_json(table) }),
                Logic::Literal(cell) => json!({ "expression": cell.text() }),
                Logic::Boxed { tag, .. } => json!({ "boxed": tag }),
                Logic::Missing => json!({}),
            },
            grid: decision.table().and_then(|_| Grid::of(decision, usize::MAX)),
        }
    }
}

fn table_json(table: &Table) -> Value {
    let inputs = table.inputs.iter().map(|input| {
        let (expression, values) = (input.expression.as_ref().map(Cell::text), input.values.as_ref().map(Cell::text));
        json!({ "id": input.id, "label": input.label, "expression": expression, "type": input.type_ref, "values": values })
    });
    let outputs = table.outputs.iter().map(|output| {
        let (values, default) = (output.values.as_ref().map(Cell::text), output.default.as_ref().map(Cell::text));
        json!({ "id": output.id, "label": output.label, "name": output.name, "type": output.type_ref, "values": values, "default": default })
    });
    let rules = table.rules.iter().map(|rule| {
        let [when, then] = [&rule.tests, &rule.results].map(|cells| cells.iter().map(Cell::text).collect_vec());
        json!({ "id": rule.id, "when": when, "then": then, "description": rule.description })
    });
    json!({
        "hitPolicy": table.policy_words(),
        "inputs": inputs.collect_vec(),
        "outputs": outputs.collect_vec(),
        "rules": rules.collect_vec(),
    })
}

impl Display for Shown<'_> {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        let on_one_line = |text: &str| text.split_whitespace().join(" ");
        write!(f, "{}{}", word(self.id), self.name.map(|name| format!(" {}", quoted(name))).unwrap_or_default())?;
        let lists =
            [("requires", &self.requires), ("reads", &self.reads)].into_iter().filter(|(_, all)| !all.is_empty());
        let lists = lists.map(|(lead, all)| format!("{lead}: {}", all.iter().map(|name| word(name)).format(" ")));
        let plain =
            ["expression", "boxed"].map(|key| Some(format!("{key}: {}", on_one_line(self.logic[key].as_str()?))));
        let cell = |text: &str| on_one_line(text).replace('|', "\\|");
        let table = self.grid.iter().flat_map(|grid| grid.lines(cell, cell));
        let mut lines = lists.chain([format!("gives: {}", self.gives)]).chain(plain.into_iter().flatten()).chain(table);
        lines.try_for_each(|line| f.write_str(&indented(line)))
    }
}
