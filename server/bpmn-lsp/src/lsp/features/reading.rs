//! Hover, inlay hints and semantic tokens.

use base64::prelude::{BASE64_STANDARD, Engine as _};
use bpmn_ide::hover::{self, Markup};
use bpmn_ide::semantic_tokens::{self, TokenKind};
use bpmn_model::{TextRange, TextSize};
use tower_lsp::lsp_types::*;

use super::Place;
use crate::lsp::snapshot::Snapshot;
use crate::lsp::workspace::{Freshness, index_around};

/// VS Code cuts Markdown off at 100,000 characters.
const LARGEST_PICTURE: usize = 60_000;

const TOKEN_TYPES: [(SemanticTokenType, &[TokenKind]); 11] = [
    (SemanticTokenType::VARIABLE, &[TokenKind::Variable]),
    (SemanticTokenType::PARAMETER, &[TokenKind::Local]),
    (SemanticTokenType::PROPERTY, &[TokenKind::Property]),
    (SemanticTokenType::FUNCTION, &[TokenKind::Function]),
    (SemanticTokenType::METHOD, &[TokenKind::Method]),
    (SemanticTokenType::TYPE, &[TokenKind::Type]),
    (SemanticTokenType::KEYWORD, &[TokenKind::Keyword, TokenKind::Constant, TokenKind::Delimiter]),
    (SemanticTokenType::NUMBER, &[TokenKind::Number]),
    (SemanticTokenType::STRING, &[TokenKind::String]),
    (SemanticTokenType::OPERATOR, &[TokenKind::Operator, TokenKind::Punctuation]),
    (SemanticTokenType::COMMENT, &[TokenKind::Comment]),
];

pub(in crate::lsp) fn hover(place: &Place<'_>) -> Option<Hover> {
    let (snapshot, analysis) = (place.snapshot, &place.snapshot.analysis);
    let is_markdown = snapshot
        .peer
        .can(|document| Some(document.hover.as_ref()?.content_format.as_ref()?.contains(&MarkupKind::Markdown)));
    let (markup, kind) =
        if is_markdown { (Markup::Markdown, MarkupKind::Markdown) } else { (Markup::Plain, MarkupKind::PlainText) };
    let (index, path) = index_around(place.state, snapshot, Freshness::Known);
    let hover::Hover { range, text: mut value, subject } =
        hover::hover(analysis, index.seen_from(&path), place.offset, markup)?;
    let picture = subject
        .filter(|_| is_markdown && snapshot.peer.shows_pictures())
        .and_then(|subject| hover::thumbnail(analysis.model(), subject, *place.state.settings.theme.lock()));
    if let Some(svg) = picture.filter(|svg| svg.len() <= LARGEST_PICTURE) {
        // It comes first, because an editor cuts a long hover off at the bottom.
        let data = BASE64_STANDARD.encode(svg);
        value = format!("![The diagram around it](data:image/svg+xml;base64,{data})\n\n{value}");
    }
    Some(Hover { contents: HoverContents::Markup(MarkupContent { kind, value }), range: Some(snapshot.range(range)) })
}

pub(in crate::lsp) fn inlay_hints(snapshot: &Snapshot, range: Range) -> Option<Vec<InlayHint>> {
    let hints =
        bpmn_ide::inlay_hints::inlay_hints(&snapshot.analysis, snapshot.text_range(range)).into_iter().map(|hint| {
            InlayHint {
                position: snapshot.range(TextRange::empty(hint.offset)).start,
                label: InlayHintLabel::String(hint.label),
                kind: None,
                text_edits: None,
                tooltip: None,
                padding_left: Some(true),
                padding_right: None,
                data: None,
            }
        });
    Some(hints.collect())
}

pub(super) fn legend() -> SemanticTokensLegend {
    let token_types = TOKEN_TYPES.map(|(name, _)| name).into();
    SemanticTokensLegend { token_types, token_modifiers: vec![SemanticTokenModifier::DEFAULT_LIBRARY] }
}

pub(in crate::lsp) fn semantic_tokens(snapshot: &Snapshot, range: Option<Range>) -> SemanticTokens {
    let range =
        range.map_or(TextRange::up_to(TextSize::of(snapshot.analysis.text())), |range| snapshot.text_range(range));
    let (types, mut previous) = (TOKEN_TYPES, Position::default());
    let tokens = semantic_tokens::semantic_tokens(&snapshot.analysis, range).into_iter().filter_map(|token| {
        let token_type = types.iter().position(|(_, kinds)| kinds.contains(&token.kind))? as u32;
        let Range { start, end } = snapshot.range(token.range);
        let before = std::mem::replace(&mut previous, start);
        Some(SemanticToken {
            delta_line: start.line - before.line,
            delta_start: start.character - if start.line == before.line { before.character } else { 0 },
            length: end.character - start.character,
            token_type,
            token_modifiers_bitset: token.is_built_in.into(),
        })
    });
    SemanticTokens { result_id: None, data: tokens.collect() }
}
