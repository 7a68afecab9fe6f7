//! What the live preview shows, and what gestures in it do.
//!
//! The front end's side of these types is `editors/preview/src/protocol.ts`.

mod field;
mod figures;
mod gesture;
mod naming;
mod pad;
mod play;
mod question;
mod spot;
mod undrawn;

#[cfg(test)]
mod tests;

use std::sync::Arc;

use bpmn_lint::{Finding, Severity};
use bpmn_model::{Element, ElementId, Kind, Model};
use bpmn_render::{Options, Run, Theme};
use bpmn_syntax::ColumnUnit;
use serde::{Deserialize, Serialize};

use crate::Analysis;
pub use field::{Field, FieldKey};
pub use figures::{Figure, Form};
pub use gesture::{Gesture, Performed, perform};
pub use play::{Move, Played, play, test_case};
pub use question::{Question, answer};
use spot::plane_showing;
pub(crate) use spot::spot;
pub use spot::{Spot, label_range, spot_at, spot_of_finding, spot_of_id};

#[derive(Debug, Serialize)]
#[non_exhaustive]
pub struct Frame {
    /// None while the text cannot be drawn.
    pub picture: Option<Picture>,
    /// Why there is no picture.
    pub fault: Option<String>,
    pub problems: Vec<Problem>,
}

#[derive(Debug, Serialize)]
#[non_exhaustive]
pub struct Picture {
    pub svg: String,
    pub plane: String,
    /// The planes that lead to this one, outermost first, and itself.
    pub trail: Vec<PlaneName>,
    /// All other planes.
    pub planes: Vec<PlaneName>,
    pub notes: Vec<String>,
    pub figures: Vec<Figure>,
}

#[derive(Debug, PartialEq, Eq, Serialize)]
#[non_exhaustive]
pub struct PlaneName {
    pub id: String,
    pub name: String,
}

#[derive(Debug, Serialize)]
#[non_exhaustive]
pub struct Problem {
    pub severity: Severity,
    pub code: String,
    pub message: String,
    /// As in [`Spot::elements`]. A problem in a collapsed sub-process thus shows on that sub-process.
    pub elements: Vec<String>,
    /// As in [`Spot::plane`].
    pub plane: Option<String>,
    /// What [`View::run`] takes to show how it comes about.
    pub run: Option<String>,
}

/// What the preview wants to see.
#[derive(Debug, Default, Deserialize)]
#[non_exhaustive]
pub struct View {
    /// If it is gone, the first plane is drawn.
    pub plane: Option<String>,
    pub theme: Theme,
    /// The element whose `flow/` finding is shown with its tokens.
    pub run: Option<String>,
}

/// The picture, and all findings.
pub fn frame(analysis: &Analysis, view: View) -> Frame {
    let run = view.run.and_then(|id| crate::pictures::run(analysis, Some(&id)).ok()).map(|(run, _)| run);
    let options = Options { theme: view.theme, plane: view.plane, run, max_size: 0, ..Options::default() };
    let model = analysis.model();
    let problem = |finding: &Finding| {
        let Spot { elements, plane, .. } = spot_of_finding(model, finding);
        Problem {
            severity: finding.severity,
            code: finding.code.to_string(),
            message: finding.message.clone(),
            elements,
            plane,
            run: finding.run.as_ref().and(finding.element.clone()),
        }
    };
    let drawn = match model.document().errors().first() {
        Some(error) => {
            let line = analysis.lines().position(error.range.start(), ColumnUnit::Utf8).line + 1;
            Err(format!("Line {line}: {}", error.fault))
        }
        None => picture(analysis, &options).or_else(|_| picture(analysis, &Options { plane: None, ..options })),
    };
    Frame {
        fault: drawn.as_ref().err().cloned(),
        picture: drawn.ok(),
        problems: analysis.findings().iter().map(problem).collect(),
    }
}

fn picture(analysis: &Analysis, options: &Options) -> Result<Picture, String> {
    let draft = undrawn::draft_showing(analysis, options.plane.as_deref()).map_err(|error| error.to_string())?;
    let (file, model) = (analysis.model(), draft.model());
    let run = options.run.as_ref().and_then(|run| run_in(model, file, run));
    let mut drawn =
        bpmn_render::render(model, &Options { run, ..options.clone() }).map_err(|error| error.to_string())?;
    if !Arc::ptr_eq(model, file) {
        drawn.notes.push(
            "The file has no diagram of this, so it was laid out here. An edit in the picture writes it.".to_owned(),
        );
    }
    let name_of = |id: &str| {
        let element = model.by_id(id);
        let unnamed = if element.is_some_and(|element| element.is(Kind::Collaboration)) { "Collaboration" } else { id };
        PlaneName { id: id.to_owned(), name: element.and_then(Element::name).unwrap_or(unnamed).to_owned() }
    };
    let outer =
        |inner: &Element<'_>| plane_showing(model.element(inner.key())).filter(|outer| outer.key() != inner.key());
    // In a broken file, planes can lead to each other in a circle.
    let planes = std::iter::successors(model.by_id(&drawn.plane), outer).take(drawn.planes.len() + 1);
    let mut trail: Vec<_> = planes.filter_map(Element::id).map(name_of).collect();
    trail.reverse();
    Ok(Picture {
        svg: String::from_utf8_lossy(&drawn.image.bytes).into_owned(),
        planes: drawn
            .planes
            .iter()
            .map(|other| &*other.id)
            .chain(undrawn::planes(model).filter_map(Element::id))
            .map(name_of)
            .collect(),
        figures: figures::on_plane(model, &drawn.plane),
        plane: drawn.plane,
        trail,
        notes: drawn.notes,
    })
}

/// A run in `file`, as elements of `model`, which has more of a diagram.
fn run_in(model: &Model, file: &Model, run: &Run) -> Option<Run> {
    if std::ptr::eq(model, file) {
        return Some(run.clone());
    }
    let same = |key: &ElementId| Some(model.by_id(file.element(*key).id()?)?.key());
    let all = |keys: &[ElementId]| keys.iter().filter_map(same).collect();
    Some(Run { fault: same(&run.fault)?, path: all(&run.path), tokens: all(&run.tokens), awaited: all(&run.awaited) })
}
