//! What may be typed at the cursor: what the schema, the engine and the rest of the model allow there.

mod attributes;
mod elements;
pub(crate) mod expression;
mod ids;
mod snippets;
mod speller;
mod template;
mod values;

#[cfg(test)]
mod tests;

use bpmn_model::{Model, Namespace, TextRange, TextSize};
use bpmn_semantics::{Engine, Profile};
use bpmn_syntax::{LeafKind, TextEdit};

use crate::Analysis;
use crate::cursor::{Cursor, Part, end_tag_name, is_name_character, leaf_around, word_around};
use crate::expressions::Expression;
use crate::formats::features_of;
pub use snippets::without_tab_stops;
use speller::Speller;

#[derive(Debug, Clone)]
pub struct Completion {
    pub label: String,
    pub kind: CompletionKind,
    /// Shown beside the label, such as the name that goes with an id.
    pub detail: Option<String>,
    /// Markdown, and never the user's text.
    pub documentation: &'static str,
    /// What the typed text is matched against, if not the label.
    pub filter: Option<String>,
    /// On one line, around the cursor.
    pub range: TextRange,
    pub text: String,
    /// Whether `text` has tab stops, in LSP's snippet syntax.
    pub is_snippet: bool,
    /// Declares the prefixes that `text` needs.
    pub declaration: Option<TextEdit>,
}

#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub enum CompletionKind {
    Element,
    Attribute,
    Value,
    Reference,
    Snippet,
    Function,
    Variable,
    Keyword,
}

/// The completions, best first. The editor narrows them down by what is typed.
pub fn complete(analysis: &Analysis, offset: TextSize) -> Vec<Completion> {
    if let Some(features) = features_of(analysis.model()) {
        return features.complete(analysis, offset);
    }
    let (model, profile) = (&**analysis.model(), analysis.semantics().profile());
    let templates = &analysis.settings().templates;
    let word = word_around(model.text(), offset, is_name_character);
    let before = &model.text()[TextRange::up_to(word.start())];
    let cursor = Cursor::at(model, offset);
    let is_in_attribute = matches!(cursor, Some(Cursor { part: Part::AttributeValue(_), .. }));
    match leaf_around(model, offset) {
        Some(LeafKind::CData) => return cursor.map_or_else(Vec::new, |cursor| in_value(analysis, cursor, profile)),
        Some(_) => return Vec::new(),
        None if model.definitions().is_none() && model.elements().len() <= 1 => return snippets::files(model, word),
        None if is_in_attribute => {}
        None if before.ends_with("</") => return end_tag(model, word).into_iter().collect(),
        None if before.ends_with('<') => return elements::after_bracket(model, word, profile, templates),
        None => {}
    }
    let Some(cursor) = cursor else { return Vec::new() };
    match cursor.part {
        Part::AttributeValue(_) => in_value(analysis, cursor, profile),
        Part::Content if cursor.element.kind().text_type().is_some() => in_value(analysis, cursor, profile),
        Part::Content => elements::in_content(cursor.element, word, profile, templates),
        Part::AttributeName(_) | Part::Markup if before.ends_with(bpmn_syntax::is_space) => {
            attributes::complete(cursor, word, profile)
        }
        _ => Vec::new(),
    }
}

fn in_value(analysis: &Analysis, cursor: Cursor<'_>, profile: Profile) -> Vec<Completion> {
    match Expression::under(cursor, profile) {
        Some(expression) => expression::complete(cursor, expression, &analysis.semantics()),
        None => values::complete(analysis, cursor, profile),
    }
}

/// The parser has already decided which element this end tag must close.
pub(crate) fn end_tag(model: &Model, word: TextRange) -> Option<Completion> {
    let element =
        model.element_at(word.start() - TextSize::of('/')).filter(|&open| end_tag_name(open) == Some(word))?;
    let (name, is_closed) = (element.xml().name(), model.text()[word.end().into()..].starts_with('>'));
    let text = format!("{name}{}", if is_closed { "" } else { ">" });
    Some(Completion { text, ..Completion::new(name, CompletionKind::Element, word) })
}

impl Completion {
    pub(crate) fn new(label: impl Into<String>, kind: CompletionKind, range: TextRange) -> Self {
        let label = label.into();
        let (detail, filter, declaration) = Default::default();
        Self {
            text: label.clone(),
            label,
            kind,
            detail,
            documentation: "",
            filter,
            range,
            is_snippet: false,
            declaration,
        }
    }

    pub(crate) fn snippet(self, text: String) -> Self {
        Self { text, is_snippet: true, ..self }
    }
}

/// Whether names of `namespace` mean anything to the file's engine. With no engine, those that it declares do.
fn is_in_use(namespace: Namespace, model: &Model, profile: Profile) -> bool {
    let is_an_engines = Engine::ALL.iter().any(|engine| engine.namespace == namespace);
    match profile.engine {
        Some(engine) if is_an_engines => engine.namespace == namespace,
        Some(_) if namespace == Namespace::Modeler => true,
        _ => namespace.is_standard() || model.declares(namespace),
    }
}
