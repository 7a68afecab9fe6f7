//! Camunda forms.

use bpmn_lint::Details;
use bpmn_model::Subject;
use bpmn_semantics::Semantics;
use bpmn_semantics::variables::Interface;
use bpmn_syntax::LineIndex;

use super::Features;
use crate::workspace::{Span, Summary};

pub(super) struct Form;

impl Features for Form {
    fn summary(&self, semantics: &Semantics<'_>, lines: &LineIndex) -> Summary {
        let model = semantics.model();
        let root = model.json().root.as_ref().filter(|root| root.get("components").is_some());
        let Some(id) = root.and_then(|root| root.get("id")?.as_text()) else { return Summary::default() };
        let mut details = Details::default();
        details.interfaces.push((id.as_str().into(), Interface::of_form(model.text())));
        let mut summary = Summary::with_details(details);
        summary.define(Subject::Form, id.as_str(), None, Span::new(id.range(), lines));
        summary
    }
}
