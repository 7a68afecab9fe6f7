//! Colours for the inside of expressions. The XML around them is left to the editor's own grammar.

use bpmn_expr::Language;
pub use bpmn_expr::TokenKind;
use bpmn_expr::feel::Builtin;
use bpmn_model::TextRange;
use bpmn_semantics::Site;

use crate::Analysis;
use crate::expressions::Expression;
use crate::formats::features_of;

#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub struct SemanticToken {
    /// Never more than one line.
    pub range: TextRange,
    pub kind: TokenKind,
    pub is_built_in: bool,
}

/// The tokens that touch `range`, in the order of the text.
pub fn semantic_tokens(analysis: &Analysis, range: TextRange) -> Vec<SemanticToken> {
    if let Some(features) = features_of(analysis.model()) {
        return features.semantic_tokens(analysis, range);
    }
    let (model, profile) = (analysis.model(), analysis.semantics().profile());
    let elements = model.elements().filter(|element| element.range().intersect(range).is_some());
    tokens_of(
        model.text(),
        elements.flat_map(|element| Site::all_of(element, profile)).filter_map(Expression::of),
        range,
    )
}

pub(crate) fn tokens_of<'m>(
    text: &str,
    expressions: impl Iterator<Item = Expression<'m>>,
    range: TextRange,
) -> Vec<SemanticToken> {
    let mut tokens = Vec::new();
    for expression in expressions {
        for (token, written) in expression.placed_tokens() {
            if matches!(token.kind, TokenKind::Text | TokenKind::Invalid) || written.intersect(range).is_none() {
                continue;
            }
            let is_built_in = token.kind == TokenKind::Function
                && expression.language != Language::Juel
                && Builtin::named(token.text(expression.value.as_str())).is_some();
            tokens.extend(by_line(text, written).map(|range| SemanticToken { range, kind: token.kind, is_built_in }));
        }
    }
    tokens.sort_by_key(|token| token.range.start());
    // Text that is broken up by a child element could span that child's tokens.
    tokens.dedup_by(|later, earlier| later.range.start() < earlier.range.end());
    tokens
}

fn by_line(text: &str, range: TextRange) -> impl Iterator<Item = TextRange> {
    let mut start = usize::from(range.start());
    let lines = text[range].split(['\n', '\r']).map(move |line| {
        let range = bpmn_syntax::span(start, start + line.len());
        start += line.len() + 1;
        range
    });
    lines.filter(|line| !line.is_empty())
}

#[cfg(test)]
mod tests {
    use expect_test::expect;

    use super::*;
    use crate::marked::{analyse, whole};

    fn listed(content: &str) -> String {
        let analysis = analyse(content);
        let word = |token: SemanticToken| {
            format!("{}:{:?}{}", &analysis.text()[token.range], token.kind, if token.is_built_in { "!" } else { "" })
        };
        semantic_tokens(&analysis, whole(&analysis)).into_iter().map(word).collect::<Vec<_>>().join(" ")
    }

    #[test]
    fn feel_is_coloured_through_entities_and_line_by_line() {
        let content = "<sequenceFlow name=\"=no\"><extensionElements><zeebe:header value=\"=no\"/></extensionElements>
            <conditionExpression> =count(items) &gt; 1 /* a\r\nb */</conditionExpression></sequenceFlow>";
        expect!["count:Function! (:Punctuation items:Variable ):Punctuation &gt;:Operator 1:Number /* a:Comment b */:Comment"].assert_eq(&listed(content));
    }

    #[test]
    fn juel_is_coloured_but_not_text_or_scripts() {
        let content = r#"<userTask camunda:assignee="Mr ${order.owner"/>
            <sequenceFlow><conditionExpression language="groovy">"${a}"</conditionExpression></sequenceFlow>"#;
        expect!["${:Delimiter order:Variable .:Punctuation owner:Property"].assert_eq(&listed(content));
    }
}
