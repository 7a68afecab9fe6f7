//! The element templates that an element can take.

use bpmn_edit::{Op, takes_template};
use bpmn_model::Element;
use bpmn_template::{Link, Template};
use itertools::Itertools;

use super::{Action, Offers, Subject};
use crate::Analysis;
use crate::wording::one_line;

/// Up to so many are prominent. Of a project with all connectors, none is.
const FEW: usize = 3;

pub(super) fn offer(offers: &mut Offers, analysis: &Analysis, Subject { element, id, .. }: Subject<'_>) {
    let all = templates(analysis, element, id);
    let are_prominent = all.len() <= FEW && Link::of(element).is_none();
    for (title, op) in all {
        offers.add(Action::Template, title, [op]).prominent_if(are_prominent);
    }
}

/// The ops that give an element a template, or a newer version of its own, each with a title of its own.
pub(crate) fn templates(analysis: &Analysis, element: Element<'_>, id: &str) -> Vec<(String, Op)> {
    let (library, link) = (&analysis.settings().templates, Link::of(element));
    let own = link.and_then(|link| library.linked(link));
    let is_own = |template: &Template| link.is_some_and(|link| link.id() == template.id);
    let mut offered = library.offered_for(element, analysis.semantics().profile());
    offered
        .retain(|it| takes_template(element, it) && !(is_own(it) && own.is_some_and(|own| own.version >= it.version)));
    offered.sort_by_key(|template| !is_own(template));
    let namesakes = offered.iter().map(|template| &template.name).counts();
    let title = |template: &Template| match template.version {
        Some(version) if is_own(template) => format!("Change to version {version} of the {}", template.mention()),
        _ if namesakes[&template.name] > 1 => {
            format!("Apply the {} ({})", template.mention(), one_line(&template.id, 80))
        }
        _ => format!("Apply the {}", template.mention()),
    };
    offered.iter().map(|template| (title(template), Op::template(id, template))).collect()
}
