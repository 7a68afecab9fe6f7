//! The texts of an element that are typed in place: in the picture, or in the file after a refactoring.

use bpmn_edit::op::Set;
use bpmn_edit::{FixOp, Op};
use bpmn_lint::Fix;
use bpmn_model::{Element, Kind, Model, SequenceFlow, TextRange};
use serde::{Deserialize, Serialize};

#[derive(Debug, Clone, Copy, Default, PartialEq, Eq, Serialize, Deserialize)]
#[serde(rename_all = "lowercase")]
#[non_exhaustive]
pub enum FieldKey {
    /// A name, or an annotation's text.
    #[default]
    Label,
    Condition,
}

/// One text of one element.
#[derive(Debug, Clone, PartialEq, Eq, Serialize, Deserialize)]
#[non_exhaustive]
pub struct Field {
    pub id: String,
    #[serde(default)]
    pub key: FieldKey,
    #[serde(default)]
    pub text: String,
    /// How many characters at its start and at its end stay when it is typed over, such as those of `${` and `}`.
    #[serde(default)]
    pub marks: [usize; 2],
}

impl Field {
    /// The condition that a fix starts.
    pub fn condition_in(fix: &Fix) -> Option<Self> {
        fix.ops.iter().find_map(|op| match op {
            FixOp::Op(op) if let Op::Set(Set { id, values, .. }) = &**op => {
                let text = values.get("condition").filter(|text| !text.is_empty())?;
                Some(Self::condition(id, text))
            }
            _ => None,
        })
    }

    pub(crate) fn label_of(element: Element<'_>) -> Option<Self> {
        let has_one =
            element.kind().attribute("name").is_some() || element.is(Kind::TextAnnotation) || element.is(Kind::Group);
        let text = element.label().unwrap_or_default().to_owned();
        Some(Self { id: element.id().filter(|_| has_one)?.to_owned(), key: FieldKey::Label, text, marks: [0, 0] })
    }

    /// The condition of a flow that has one or could use one, and else `placeholder`.
    pub(crate) fn condition_of(flow: SequenceFlow<'_>, placeholder: &str) -> Option<Self> {
        let written = flow.condition().map(|condition| condition.text().trimmed());
        let decides = flow
            .source()
            .is_some_and(|source| source.is(Kind::Gateway) && source.kind().attribute("default").is_some());
        let text = written.filter(|text| !text.is_empty()).or((decides || written.is_some()).then_some(placeholder))?;
        Some(Self::condition(flow.id()?, text))
    }

    fn condition(id: &str, text: &str) -> Self {
        let (before, after) = text.split_once(unmarked(text)).unwrap_or_default();
        Self { id: id.to_owned(), key: FieldKey::Condition, text: text.to_owned(), marks: [before.len(), after.len()] }
    }

    /// Where the part to type over is written: of a condition, what is inside the engine's marks.
    pub fn range(&self, model: &Model) -> Option<TextRange> {
        if self.key == FieldKey::Label {
            return super::label_range(model, &self.id);
        }
        let text = model.by_id(&self.id)?.cast::<SequenceFlow<'_>>()?.condition()?.text();
        Some(text.range_of(unmarked(text.trimmed()))).filter(|_| !text.trimmed().is_empty())
    }

    pub(crate) fn as_op(&self) -> Op {
        let key = if self.key == FieldKey::Label { "name" } else { "condition" };
        Op::Set(Set {
            id: self.id.clone(),
            values: [(key, self.text.as_str())].into_iter().collect(),
            ..Set::default()
        })
    }
}

fn unmarked(expression: &str) -> &str {
    let juel = ["${", "#{"].into_iter().find_map(|mark| expression.strip_prefix(mark)?.strip_suffix('}'));
    juel.or(expression.strip_prefix('=')).unwrap_or(expression).trim()
}
