//! The variables of a file: what each is, who sets and reads it, and which ones must come from outside.

use std::fmt::{self, Display};

use bpmn_edit::EditError;
use bpmn_model::{Element, Format};
use bpmn_semantics::Semantics;
use bpmn_semantics::variables::Variable;
use itertools::Itertools;
use serde::Serialize;
use serde_json::json;

use super::{View, readable, word};
use crate::Analysis;

#[derive(Serialize)]
#[serde(rename_all = "camelCase")]
pub(crate) struct Row<'m> {
    name: &'m str,
    scope: &'m str,
    r#type: String,
    set_by: Vec<&'m str>,
    read_by: Vec<&'m str>,
    /// Whether nothing in the model sets it, though the process needs it.
    is_input: bool,
}

pub fn variables(analysis: &Analysis) -> Result<View, EditError> {
    if analysis.format() == Format::Dmn {
        return Err(EditError::usage("`show` without `--variables` tells what each decision reads and gives"));
    }
    let (model, semantics) = (readable(analysis.model())?, analysis.semantics());
    let mut view = View::default();
    view.json.extend([("view".to_owned(), json!("variables")), ("variables".to_owned(), json!([]))]);
    let rows = rows(&semantics);
    view.list("variables", &rows);
    view.list("inputs", rows.iter().filter(|row| row.is_input).map(|row| row.name).unique());
    if semantics.profile().engine.is_none() {
        view.one("unknown", "the file names no engine; choose one with `--profile`");
    } else if rows.is_empty() {
        view.text += "No executable process sets or reads a variable.\n";
    }
    view.note_faults(model);
    Ok(view)
}

/// Beans and the engine's own variables are left out.
pub(crate) fn rows<'m>(semantics: &Semantics<'m>) -> Vec<Row<'m>> {
    let ids = |nodes: &mut dyn Iterator<Item = Element<'m>>| nodes.filter_map(Element::id).unique().collect();
    let row = |variable: &Variable<'m>| Row {
        name: variable.name,
        scope: variable.scope.owner().id().unwrap_or_default(),
        r#type: semantics.type_of(variable).to_string(),
        set_by: ids(&mut variable.writes.iter().map(|write| write.place.node)),
        read_by: ids(&mut variable.reads.iter().map(|read| read.place.node)),
        is_input: variable.is_input(),
    };
    semantics
        .variables()
        .all()
        .iter()
        .filter(|variable| !variable.is_built_in() && !variable.is_bean())
        .map(row)
        .collect()
}

impl Display for Row<'_> {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(f, "{}: {} in {}", word(self.name), self.r#type, word(self.scope))?;
        for (lead, ids) in
            [("set by", &self.set_by), ("read by", &self.read_by)].into_iter().filter(|(_, ids)| !ids.is_empty())
        {
            write!(f, "; {lead} {}", ids.iter().map(|id| word(id)).format(" "))?;
        }
        Ok(())
    }
}
