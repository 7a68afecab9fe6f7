//! What an editor in a web page needs: a file's text, and the answers to the live preview's requests.

use bpmn_edit::{EditError, ErrorCode};
use bpmn_ide::preview::{Field, Performed};
use bpmn_ide::reports::{Position, Range};
use bpmn_ide::{Analysis, Refactoring, preview, refactorings};
use bpmn_lint::{Finding, Fix};
use bpmn_syntax::TextRange;
use itertools::Itertools;
use serde_json::{Value, json};

use crate::options::Options;
use crate::source::Source;
use crate::{Reply, Result};

enum Action<'a> {
    Fix(&'a Fix),
    Refactoring(Refactoring),
}

pub(crate) fn decode(source: &Source) -> Result {
    Ok(json!({ "text": **source.text()? }).into())
}

pub(crate) fn encode(source: &Source, like: &Source) -> Result {
    Ok(Reply { result: json!({}), bytes: Some(like.encode(&like.storable(source.text()?))) })
}

pub(crate) fn ask(source: &Source, mut options: Options) -> Result {
    let question = options.required("question")?;
    Ok(preview::answer(&*source.analyse(options.into_project()?.settings)?, &question).into())
}

pub(crate) fn perform(source: &Source, mut options: Options) -> Result {
    let (plane, gesture): (String, _) = (options.required("plane")?, options.required("gesture")?);
    let performed = preview::perform(&*source.analyse(options.into_project()?.settings)?, &plane, &gesture)?;
    Ok(reply(source, &performed))
}

fn reply(source: &Source, performed: &Performed) -> Reply {
    let mut reply = source.edited(&performed.edits);
    for (key, value) in json!(performed).as_object().into_iter().flatten() {
        reply.result[key] = value.clone();
    }
    reply
}

pub(crate) fn frame(source: &Source, mut options: Options) -> Result {
    let mut view = preview::View::default();
    (view.plane, view.theme, view.run) =
        (options.optional("plane")?, options.or_default("theme")?, options.optional("run")?);
    Ok(json!(preview::frame(&*source.analyse(options.into_project()?.settings)?, view)).into())
}

pub(crate) fn locate(source: &Source, mut options: Options) -> Result {
    let position: Option<Position> = options.optional("position")?;
    let id: String = if position.is_none() { options.required("id")? } else { String::new() };
    let analysis = source.analyse(options.into_project()?.settings)?;
    let spot = match position {
        Some(position) => preview::spot_at(analysis.model(), position.offset(analysis.lines())),
        None => preview::spot_of_id(analysis.model(), &id),
    };
    let range = spot.range.map(|range| Range::new(range, analysis.lines()));
    Ok(json!({ "elements": spot.elements, "plane": spot.plane, "range": range }).into())
}

pub(crate) fn actions(source: &Source, mut options: Options) -> Result {
    let id: String = options.required("id")?;
    let analysis = source.analyse(options.into_project()?.settings)?;
    let item = |action: &Action<'_>| json!({ "title": action.title(), "group": action.group() });
    Ok(actions_for(&analysis, &id).iter().map(item).collect::<Value>().into())
}

pub(crate) fn run_action(source: &Source, mut options: Options) -> Result {
    let (id, title): (String, String) = (options.required("id")?, options.required("title")?);
    let analysis = source.analyse(options.into_project()?.settings)?;
    let mut performed = Performed::default();
    (performed.edits, performed.field) = match actions_for(&analysis, &id).into_iter().find(|it| it.title() == title) {
        Some(Action::Fix(fix)) => (analysis.fix_edits(fix)?, Field::condition_in(fix)),
        Some(Action::Refactoring(refactoring)) => refactoring.apply(&analysis).map(|done| (done.edits, done.field))?,
        None => return Err(EditError::new(ErrorCode::NotFound, format!("`{id}` has no action \"{title}\"")).into()),
    };
    performed.select = performed.field.as_ref().map(|field| field.id.clone());
    Ok(reply(source, &performed))
}

/// The fixes for the element's findings, then what can be done at its id.
fn actions_for<'a>(analysis: &'a Analysis, id: &str) -> Vec<Action<'a>> {
    let model = analysis.model();
    let is_own =
        |finding: &&Finding| preview::spot_of_finding(model, finding).elements.first().is_some_and(|it| it == id);
    let fixes = analysis.findings().iter().filter(is_own).flat_map(|finding| &finding.fixes).map(Action::Fix);
    let place = preview::spot_of_id(model, id).range.map(|range| TextRange::empty(range.start()));
    let others = place.into_iter().flat_map(|place| refactorings(analysis, place)).map(Action::Refactoring);
    fixes.chain(others).unique_by(|action| action.title().to_owned()).collect()
}

impl Action<'_> {
    fn title(&self) -> &str {
        match self {
            Self::Fix(fix) => &fix.title,
            Self::Refactoring(refactoring) => &refactoring.title,
        }
    }

    fn group(&self) -> Option<&'static str> {
        match self {
            Self::Fix(_) => None,
            Self::Refactoring(refactoring) => Some(refactoring.action.heading()),
        }
    }
}
