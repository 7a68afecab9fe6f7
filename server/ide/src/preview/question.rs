//! What the front end asks about a file, beside its picture.

use bpmn_model::{Element, Model};
use serde::Deserialize;
use serde_json::{Value, json};

use super::{pad, spot};
use crate::Analysis;

const MOST_MATCHES: usize = 50;

#[derive(Debug, Deserialize)]
#[serde(tag = "about", rename_all = "camelCase")]
#[non_exhaustive]
pub enum Question {
    /// The tools for an element.
    Pad { id: String },
    /// The tools for the empty space of a plane.
    Palette { plane: String },
    /// The ids that a new line from this element may end at.
    Targets { id: String },
    /// The ids that one end of this line may be moved to.
    Ends { id: String, source: bool },
    /// The drawable elements whose name or id holds a text.
    Matches { text: String },
    /// The variables, each with the ids of those that set and read it.
    Variables,
}

pub fn answer(analysis: &Analysis, question: &Question) -> Value {
    let (model, engine) = (analysis.model(), analysis.semantics().profile().engine);
    match question {
        Question::Pad { id } => json!(pad::tools(analysis, id, false)),
        Question::Palette { plane } => json!(pad::tools(analysis, plane, true)),
        Question::Targets { id } => model
            .by_id(id)
            .into_iter()
            .flat_map(|source| pad::targets(source, engine))
            .filter_map(Element::id)
            .collect(),
        Question::Ends { id, source } => {
            let ends = model.by_id(id).into_iter().flat_map(|line| pad::other_ends(line, *source, engine));
            ends.filter_map(Element::id).collect()
        }
        Question::Matches { text } => matches(model, text),
        Question::Variables => json!(crate::views::variable_rows(&analysis.semantics())),
    }
}

/// Names come before ids, and a match at the start before one further in.
fn matches(model: &Model, text: &str) -> Value {
    let plain = |text: &str| text.split_whitespace().collect::<Vec<_>>().join(" ").to_lowercase();
    let wanted = plain(text);
    let rank = |element: Element<'_>| {
        let by_name = element.label().and_then(|name| plain(name).find(&wanted)).map(|at| at.min(1));
        by_name.or_else(|| plain(element.id()?).contains(&wanted).then_some(2))
    };
    let drawable = model.elements().filter(|&element| element.id().is_some() && spot::is_drawable(element));
    let mut found: Vec<_> = drawable.filter_map(|element| Some((rank(element)?, element))).collect();
    found.sort();
    let entry = |(_, element): (_, Element<'_>)| json!({ "id": element.id(), "title": element.title(), "spot": spot::spot(element) });
    found.into_iter().take(MOST_MATCHES).map(entry).collect()
}
