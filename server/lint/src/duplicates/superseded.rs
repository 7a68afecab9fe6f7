//! Where rules overlap, the most exact one speaks.

use bpmn_model::{Element, Kind, Model};
use rustc_hash::{FxHashMap, FxHashSet};

use crate::Settings;
use crate::context::Report;

/// For each code, the elements on which a more exact finding speaks for it.
pub(super) struct Superseded<'m> {
    model: &'m Model,
    places: FxHashMap<&'static str, FxHashSet<Option<Element<'m>>>>,
}

impl<'m> Superseded<'m> {
    pub(super) fn by(reports: &[Report<'m>], model: &'m Model) -> Self {
        let mut by_code: FxHashMap<_, FxHashSet<_>> = FxHashMap::default();
        for report in reports {
            for &code in report.rule.supersedes {
                by_code.entry(code).or_default().extend(places(report, model));
            }
        }
        Self { model, places: by_code }
    }

    pub(super) fn covers(&self, report: &Report<'m>, settings: &Settings) -> bool {
        let taken = self.places.get(report.rule.code).filter(|_| !settings.is_asked_for(report.rule.code));
        taken.is_some_and(|taken| places(report, self.model).any(|place| taken.contains(&place)))
    }
}

/// Two rules may pin one fault on different elements, such as either of two that clash, so related places count too.
fn places<'m>(report: &Report<'m>, model: &'m Model) -> impl Iterator<Item = Option<Element<'m>>> {
    let related = report.related.iter().filter_map(|related| model.element_at(related.range.start())).map(Some);
    std::iter::once(report.subject).chain(related).map(|element| element.map(whole_of))
}

/// The node, flow or the like that `element` is a detail or a drawing of.
fn whole_of(element: Element<'_>) -> Element<'_> {
    let is_whole = |it: &Element<'_>| {
        let is_detail = it.is(Kind::EventDefinition) || it.is(Kind::Expression) || it.is_foreign();
        it.is(Kind::FlowElement) || it.is(Kind::DiagramElement) || (it.id().is_some() && !is_detail)
    };
    let whole = std::iter::once(element).chain(element.ancestors()).find(is_whole).unwrap_or(element);
    whole.depicted().unwrap_or(whole)
}
