//! Every place in a DMN file that writes a name: ids, the results of decisions, their outputs, and variables.

use bpmn_decision::{Decision, Decisions, Spelt, fields_read};
use bpmn_edit::{FixOp, text_edits};
use bpmn_expr::Binding;
use bpmn_model::{Element, ElementId, Model, Role, Subject, TextRange, TextSize};
use bpmn_semantics::Semantics;
use bpmn_syntax::{TextEdit, is_nc_name};
use itertools::Itertools;

use super::semantics_without_settings;
use crate::Analysis;
use crate::navigation::{Occurrence, RenameError};
use crate::variables::{OutputMention, is_valid};
use crate::workspace::SharedName;

#[derive(Clone, Copy, PartialEq, Eq)]
pub(super) enum Named<'m> {
    Id(&'m str),
    /// The name of the variable of the decision with this id.
    Result(&'m str),
    /// By the decision's id and its own name.
    Output(&'m str, &'m str),
    /// Of the process.
    Variable(&'m str),
}

#[derive(Clone, Copy)]
pub(super) struct Mention<'m> {
    pub(super) named: Named<'m>,
    pub(super) range: TextRange,
    is_declaration: bool,
    is_in_expression: bool,
}

pub(super) fn named_at<'m>(semantics: &Semantics<'m>, offset: TextSize) -> Option<Mention<'m>> {
    mentions(semantics).into_iter().find(|mention| mention.range.contains_inclusive(offset))
}

/// In the order of the text.
fn mentions<'m>(semantics: &Semantics<'m>) -> Vec<Mention<'m>> {
    let (model, file) = (semantics.model(), semantics.decisions());
    let mut all: Vec<_> = model.elements().flat_map(in_attributes).collect();
    for decision in &file.decisions {
        let declare = |element: ElementId, named| {
            let range = model.element(element).attribute("name")?.value().trimmed_range();
            Some(Mention { named, range, is_declaration: true, is_in_expression: false })
        };
        all.extend(
            decision.variable.iter().filter_map(|variable| declare(variable.element, Named::Result(&decision.id))),
        );
        let outputs = decision.table().into_iter().flat_map(|table| &table.outputs);
        all.extend(outputs.filter_map(|it| declare(it.element, Named::Output(&decision.id, it.name.as_deref()?))));
        all.extend(in_cells(model, file, decision));
    }
    all.sort_by_key(|mention| mention.range.start());
    all
}

fn in_attributes(element: Element<'_>) -> impl Iterator<Item = Mention<'_>> {
    let is_input = |it: Element<'_>| it.xml().local_name() == "inputData";
    let is_own = element.xml().namespace_uri().contains("/DMN/");
    element.attributes().filter(move |_| is_own).filter_map(move |attribute| {
        let (value, text) = (attribute.value(), attribute.value().trimmed());
        let (named, name) = match attribute.name() {
            "id" | "dmnElementRef" => (Named::Id(text), text),
            "href" => text.strip_prefix('#').map(|id| (Named::Id(id), id))?,
            "name" if is_input(element) || element.parent().is_some_and(is_input) => (Named::Variable(text), text),
            _ => return None,
        };
        let is_declaration = attribute.name() == "id";
        (!name.is_empty()).then(|| Mention {
            named,
            range: value.range_of(name),
            is_declaration,
            is_in_expression: false,
        })
    })
}

fn in_cells<'m>(model: &'m Model, file: &'m Decisions, decision: &'m Decision) -> Vec<Mention<'m>> {
    let (reads, document) = (file.reads(decision), model.document());
    let mention = |named, range| Mention { named, range, is_declaration: false, is_in_expression: true };
    let names = reads.iter().map(|read| {
        let named = match read.source.map(|source| (source.spelt, &*source.by.id)) {
            Some((Spelt::Id, id)) => Named::Id(id),
            Some((Spelt::Variable(_), id)) => Named::Result(id),
            Some((Spelt::Output(_), id)) => Named::Output(id, read.name),
            None => Named::Variable(read.name),
        };
        mention(named, read.cell.range_of(document, read.bytes.clone()))
    });
    let mut found = names.collect_vec();
    let wholes = reads
        .iter()
        .filter_map(|read| Some((read, read.source.filter(|it| !matches!(it.spelt, Spelt::Output(_)))?.by)));
    for (read, by) in wholes.unique_by(|(read, _)| (read.cell.element, read.name)) {
        let fields = read.cell.tree().into_iter().flat_map(fields_read).filter(|(variable, _)| *variable == read.name);
        for (_, field) in fields {
            let output =
                by.table().into_iter().flat_map(|table| &table.outputs).find(|output| output.key() == field.name);
            let range = read.cell.range_of(document, field.range);
            found.extend(output.map(|output| mention(Named::Output(&by.id, output.key()), range)));
        }
    }
    found
}

/// All mentions of the id or result under the cursor. Outputs and variables cross into other files, and are not these.
fn local_mentions<'m>(semantics: &Semantics<'m>, offset: TextSize) -> Vec<Mention<'m>> {
    let mut all = mentions(semantics);
    let named = all.iter().find(|mention| mention.range.contains_inclusive(offset)).map(|mention| mention.named);
    all.retain(|mention| Some(mention.named) == named && matches!(mention.named, Named::Id(_) | Named::Result(_)));
    all
}

pub(super) fn local_occurrences(model: &Model, offset: TextSize) -> Vec<Occurrence> {
    local_mentions(&semantics_without_settings(model), offset).into_iter().map(Occurrence::from).collect()
}

pub(super) fn rename(model: &Model, offset: TextSize, new_name: &str) -> Result<Vec<TextEdit>, RenameError> {
    let semantics = semantics_without_settings(model);
    let (all, id) = (local_mentions(&semantics, offset), new_name.to_owned());
    let first = all.first().ok_or(RenameError::NoId)?;
    let (is_id, is_read) = (matches!(first.named, Named::Id(_)), all.iter().any(|mention| mention.is_in_expression));
    if model.text()[first.range] == *new_name {
        return Ok(Vec::new());
    }
    if !is_nc_name(new_name) {
        return Err(RenameError::Invalid { id });
    }
    if let Some(other) = model.by_id(new_name).filter(|_| is_id) {
        return Err(RenameError::Taken { id, by: format!("a `{}`", other.xml().local_name()) });
    }
    if is_read && is_read_or_bound(&semantics, new_name) {
        return Err(RenameError::Taken { id, by: "something that a cell reads".to_owned() });
    }
    let replace = |mention: &Mention<'_>| {
        let is_quoted = model.text()[..mention.range.start().into()].ends_with('`');
        let needs_quotes = mention.is_in_expression && !is_quoted && !is_valid(new_name, false);
        FixOp::ReplaceValue {
            range: mention.range,
            text: if needs_quotes { format!("`{new_name}`") } else { id.clone() },
        }
    };
    text_edits(model, &all.iter().map(replace).collect_vec()).map_err(|_| RenameError::NoId)
}

pub(super) fn decision_id_at(model: &Model, offset: TextSize) -> Option<SharedName> {
    let semantics = semantics_without_settings(model);
    let Mention { named: Named::Id(id), range, .. } = named_at(&semantics, offset)? else { return None };
    semantics.decisions().get(id)?;
    Some(SharedName { subject: Subject::Decision, role: Role::Defines, name: id.to_owned(), range })
}

pub(super) fn variables(analysis: &Analysis) -> Vec<(&str, Occurrence)> {
    let all = mentions(&analysis.semantics()).into_iter();
    all.filter_map(|it| if let Named::Variable(name) = it.named { Some((name, it.into())) } else { None }).collect()
}

pub(crate) fn output_mentions(analysis: &Analysis) -> Vec<OutputMention> {
    let output = |Mention { named, range, is_declaration, .. }| {
        let Named::Output(decision, name) = named else { return None };
        Some(OutputMention { decision: decision.to_owned(), name: name.to_owned(), range, is_declaration })
    };
    mentions(&analysis.semantics()).into_iter().filter_map(output).collect()
}

/// Whether the output that is named at `offset` cannot have `name`: another has it, or a cell would read it anew.
pub(crate) fn is_taken_for_output(analysis: &Analysis, offset: TextSize, name: &str) -> bool {
    let semantics = analysis.semantics();
    let Some(Mention { named: Named::Output(id, old), .. }) = named_at(&semantics, offset) else { return false };
    let file = semantics.decisions();
    let is_in_scope =
        file.decisions.iter().any(|it| file.provided_to(it).iter().any(|it| (&*it.by.id, it.name) == (id, old)));
    mentions(&semantics).iter().any(|it| it.named == Named::Output(id, name))
        || (is_in_scope && is_read_or_bound(&semantics, name))
}

/// Whether a required decision, a column or an expression gives this name a meaning.
pub(super) fn binds(file: &Decisions, name: &str) -> bool {
    file.decisions.iter().any(|decision| {
        let is_local = |tree: &bpmn_expr::Tree| {
            tree.names()
                .reads
                .iter()
                .any(|read| read.variable().name == name && matches!(read.binding, Binding::Local(_)))
        };
        file.provided_to(decision).iter().any(|provided| provided.name == name)
            || decision
                .cells()
                .any(|cell| decision.input_variable(cell) == Some(name) || cell.tree().is_some_and(is_local))
    })
}

fn is_read_or_bound(semantics: &Semantics<'_>, name: &str) -> bool {
    let file = semantics.decisions();
    binds(file, name) || file.decisions.iter().flat_map(|decision| file.reads(decision)).any(|read| read.name == name)
}

impl From<Mention<'_>> for Occurrence {
    fn from(mention: Mention<'_>) -> Self {
        Self { range: mention.range, is_declaration: mention.is_declaration }
    }
}
