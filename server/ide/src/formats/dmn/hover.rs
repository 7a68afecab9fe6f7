//! What the thing under the cursor is, in a DMN file.

use bpmn_decision::{Decision, Decisions};
use bpmn_model::{Subject, TextRange, TextSize};
use itertools::Itertools;

use super::RULES_IN_HOVER;
use super::cells::{CellAt, offered};
use super::names::{Named, named_at};
use crate::Analysis;
use crate::cursor::{Cursor, Part};
use crate::grid::Grid;
use crate::hover::Page;
use crate::hover::expression::{field_at, function, type_fact};
use crate::workspace::Viewpoint;

pub(super) fn write(
    page: &mut Page,
    analysis: &Analysis,
    workspace: Viewpoint<'_>,
    offset: TextSize,
) -> Option<TextRange> {
    let (semantics, cursor) = (analysis.semantics(), Cursor::at(analysis.model(), offset)?);
    let file = semantics.decisions();
    if let Some(mention) = named_at(&semantics, offset) {
        match mention.named {
            Named::Variable(name) => variable(page, analysis, workspace, name),
            Named::Id(id) | Named::Result(id) => decision(page, file, workspace, file.get(id)?),
            Named::Output(id, name) => {
                let (decision, typing) = (file.get(id)?, file.typing());
                page.title("Output", Some(name), None);
                if let Some((_, of)) = typing.result(decision).columns.iter().find(|(own, _)| own == name) {
                    type_fact(page, of);
                }
                page.list("Of the decision", [decision.title().to_owned()]);
            }
        }
        return Some(mention.range);
    }
    if let Some(cell) = CellAt::of(analysis, offset) {
        let tree = cell.expression.tree();
        return function(page, cell.expression, cursor, &semantics)
            .or_else(|| field_at(page, cell.expression, cell.at_cursor(&tree)?));
    }
    let key = cursor.element.key();
    let owner =
        file.decisions.iter().find(|it| it.element == key || it.table().is_some_and(|table| table.element == key))?;
    match cursor.part {
        Part::TagName(range) => {
            decision(page, file, workspace, owner);
            Some(range)
        }
        _ => {
            let attribute = cursor.attribute().filter(|attribute| attribute.name() == "hitPolicy")?;
            page.own_words(owner.table()?.policy?.meaning());
            Some(attribute.range())
        }
    }
}

fn decision<'d>(page: &mut Page, file: &'d Decisions, workspace: Viewpoint<'_>, decision: &'d Decision) {
    page.title("Decision", decision.name.as_deref(), Some(&decision.id));
    page.list(
        "Reads",
        file.inputs(decision).iter().filter(|read| read.is_sure).map(|read| read.name.to_owned()).unique(),
    );
    type_fact(page, &file.typing().result(decision).value);
    page.list("Requires", file.required_by(decision).map(|required| required.title().to_owned()));
    let users = workspace.users(Subject::Decision, &decision.id).into_iter();
    page.list(
        "Used by",
        users.map(|found| format!("{} ({})", found.entry.title(), workspace.show(found.path))).unique(),
    );
    if let Some(grid) = Grid::of(decision, RULES_IN_HOVER) {
        page.grid(&grid);
    }
}

fn variable(page: &mut Page, analysis: &Analysis, workspace: Viewpoint<'_>, name: &str) {
    let file = analysis.semantics().decisions();
    page.title("Variable", Some(name), None);
    let offer = offered(analysis).swap_remove(name);
    if let Some(offer) = &offer {
        type_fact(page, &offer.r#type);
        page.list("Set in", offer.setters.iter().map(|path| workspace.show(path)));
    }
    let reads_it = |it: &&Decision| file.reads(it).iter().any(|read| read.name == name && read.source.is_none());
    page.list("Read by", file.decisions.iter().filter(reads_it).map(|decision| decision.title().to_owned()));
    if offer.is_none() {
        page.own_words("No process that uses this file sets it: it is an input of the process, or a worker sets it.");
    }
}
