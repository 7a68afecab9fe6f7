//! Completion, signature help, formatting and the linked editing of tags.

use bpmn_ide::completion::{self, Completion, CompletionKind};
use bpmn_ide::{formatting, navigation, signature};
use bpmn_model::TextRange;
use tower_lsp::lsp_types::*;

use super::Place;
use crate::lsp::snapshot::Snapshot;

pub(in crate::lsp) fn complete(place: &Place<'_>) -> Option<CompletionResponse> {
    let found = completion::complete(&place.snapshot.analysis, place.offset);
    Some(CompletionResponse::Array(
        found.into_iter().enumerate().map(|(rank, found)| item(place.snapshot, rank, found)).collect(),
    ))
}

fn item(snapshot: &Snapshot, rank: usize, found: Completion) -> CompletionItem {
    let can = |pick: fn(&CompletionItemCapability) -> Option<bool>| {
        snapshot.peer.can(|document| pick(document.completion.as_ref()?.completion_item.as_ref()?))
    };
    let is_snippet = found.is_snippet && can(|item| item.snippet_support);
    let text = match found.is_snippet && !is_snippet {
        true => completion::without_tab_stops(&found.text, indentation_of_line(snapshot, found.range)),
        false => found.text,
    };
    let is_markdown = can(|item| Some(item.documentation_format.as_ref()?.contains(&MarkupKind::Markdown)));
    let documentation =
        Some(found.documentation.to_owned()).filter(|text| !text.is_empty()).map(|value| match is_markdown {
            true => Documentation::MarkupContent(MarkupContent { kind: MarkupKind::Markdown, value }),
            false => Documentation::String(value),
        });
    let beside_label = found.detail.clone().filter(|_| can(|item| item.label_details_support));
    CompletionItem {
        label: found.label,
        label_details: beside_label
            .map(|description| CompletionItemLabelDetails { detail: None, description: Some(description) }),
        kind: Some(match found.kind {
            CompletionKind::Element => CompletionItemKind::CLASS,
            CompletionKind::Attribute => CompletionItemKind::PROPERTY,
            CompletionKind::Value => CompletionItemKind::ENUM_MEMBER,
            CompletionKind::Reference => CompletionItemKind::REFERENCE,
            CompletionKind::Snippet => CompletionItemKind::SNIPPET,
            CompletionKind::Function => CompletionItemKind::FUNCTION,
            CompletionKind::Variable => CompletionItemKind::VARIABLE,
            CompletionKind::Keyword => CompletionItemKind::KEYWORD,
        }),
        detail: found.detail,
        documentation,
        sort_text: Some(format!("{rank:05}")),
        filter_text: found.filter,
        insert_text_format: is_snippet.then_some(InsertTextFormat::SNIPPET),
        text_edit: Some(TextEdit::new(snapshot.range(found.range), text).into()),
        additional_text_edits: found.declaration.map(|declaration| snapshot.text_edits(vec![declaration])),
        ..Default::default()
    }
}

pub(in crate::lsp) fn signature_help(place: &Place<'_>) -> Option<SignatureHelp> {
    let help = signature::signature_help(&place.snapshot.analysis, place.offset)?;
    let information = |signature: &signature::Signature| {
        // Offsets in a label count UTF-16 units, whatever the positions count.
        let units = |end: usize| signature.label[..end].encode_utf16().count() as u32;
        let parameters = signature.parameters.iter().map(|range| ParameterInformation {
            label: ParameterLabel::LabelOffsets([units(range.start), units(range.end)]),
            documentation: None,
        });
        SignatureInformation {
            label: signature.label.clone(),
            documentation: Some(Documentation::String(help.documentation.to_owned())),
            parameters: Some(parameters.collect()),
            active_parameter: None,
        }
    };
    let active = &help.signatures[help.active];
    Some(SignatureHelp {
        signatures: help.signatures.iter().map(information).collect(),
        active_signature: Some(help.active as u32),
        active_parameter: Some(active.active.unwrap_or(active.parameters.len()) as u32),
    })
}

fn indentation_of_line(snapshot: &Snapshot, range: TextRange) -> &str {
    let line = snapshot
        .analysis
        .lines()
        .line(snapshot.range(range).start.line)
        .map_or("", |line| &snapshot.analysis.text()[line]);
    &line[..line.len() - line.trim_ascii_start().len()]
}

pub(in crate::lsp) fn format(
    snapshot: &Snapshot,
    options: &FormattingOptions,
    range: Option<Range>,
) -> Option<Vec<TextEdit>> {
    let indent = if options.insert_spaces { " ".repeat(options.tab_size.min(16) as usize) } else { "\t".to_owned() };
    let mut edits = formatting::format(snapshot.analysis.model(), &indent)?;
    if let Some(range) = range.map(|range| snapshot.text_range(range)) {
        edits.retain(|edit| range.contains_inclusive(edit.range.end()));
    }
    Some(snapshot.text_edits(edits))
}

pub(in crate::lsp) fn linked_ranges(place: &Place<'_>) -> Option<LinkedEditingRanges> {
    let ranges =
        navigation::tag_pair(place.snapshot.analysis.model(), place.offset)?.map(|name| place.snapshot.range(name));
    Some(LinkedEditingRanges { ranges: ranges.into(), word_pattern: Some("[A-Za-z0-9_.:-]*".to_owned()) })
}
