//! What the live preview shows.
//!
//! The front end's side of these types is `editors/preview/src/protocol.ts`.

mod spot;

use bpmn_lint::{Finding, Severity};
use bpmn_model::{Element, Kind, Model};
use bpmn_render::{Options, Theme};
use bpmn_syntax::ColumnUnit;
use serde::{Deserialize, Serialize};

use crate::Analysis;
use spot::plane_showing;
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
    let problem = |finding: &Finding| Problem {
        severity: finding.severity,
        code: finding.code.to_string(),
        message: finding.message.clone(),
        elements: spot_of_finding(model, finding).elements,
        run: finding.run.as_ref().and(finding.element.clone()),
    };
    let drawn = match model.document().errors().first() {
        Some(error) => {
            let line = analysis.lines().position(error.range.start(), ColumnUnit::Utf8).line + 1;
            Err(format!("Line {line}: {}", error.fault))
        }
        None => picture(model, &options).or_else(|_| picture(model, &Options { plane: None, ..options })),
    };
    Frame {
        fault: drawn.as_ref().err().cloned(),
        picture: drawn.ok(),
        problems: analysis.findings().iter().map(problem).collect(),
    }
}

fn picture(model: &Model, options: &Options) -> Result<Picture, String> {
    let drawn = bpmn_render::render(model, options).map_err(|error| error.to_string())?;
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
        planes: drawn.planes.iter().map(|other| name_of(&other.id)).collect(),
        plane: drawn.plane,
        trail,
        notes: drawn.notes,
    })
}

#[cfg(test)]
mod tests {
    use std::sync::Arc;

    use bpmn_model::{TextSize, sample};

    use super::*;

    const COLLAPSED: &str = r#"<subProcess id="Sub" name="Pack">
  <task id="Inner" colour="red"/>
</subProcess>
<bpmndi:BPMNDiagram><bpmndi:BPMNPlane bpmnElement="P">
  <bpmndi:BPMNShape bpmnElement="Sub" isExpanded="false"><dc:Bounds x="0" y="0" width="100" height="80"/></bpmndi:BPMNShape>
</bpmndi:BPMNPlane></bpmndi:BPMNDiagram>
<bpmndi:BPMNDiagram><bpmndi:BPMNPlane bpmnElement="Sub">
  <bpmndi:BPMNShape bpmnElement="Inner"><dc:Bounds x="7" y="0" width="100" height="80"/></bpmndi:BPMNShape>
</bpmndi:BPMNPlane></bpmndi:BPMNDiagram>"#;

    fn frame_of(snippet: &str, plane: &str) -> Frame {
        frame(
            &Analysis::new(sample(snippet), Arc::default()),
            View { plane: Some(plane.to_owned()), ..View::default() },
        )
    }

    #[test]
    fn the_process_its_indentation_and_its_shape_lead_to_one_spot() {
        let model = Model::parse(sample(COLLAPSED));
        for anchor in ["colour", "  <task", r#"x="7""#] {
            let spot = spot_at(&model, TextSize::try_from(model.text().find(anchor).unwrap()).unwrap());
            assert_eq!(spot, spot_of_id(&model, "Inner"));
            assert_eq!((spot.elements, spot.plane), (vec!["Inner".into(), "Sub".into()], Some("Sub".into())));
        }
    }

    #[test]
    fn a_frame_has_the_way_to_its_plane_and_every_finding() {
        let frame = frame_of(COLLAPSED, "Sub");
        let trail: Vec<_> = frame.picture.unwrap().trail.into_iter().map(|plane| plane.name).collect();
        assert_eq!(trail, ["P", "Pack"]);
        assert!(
            frame
                .problems
                .iter()
                .any(|problem| problem.code == "schema/attribute" && problem.elements == ["Inner", "Sub"])
        );
    }

    #[test]
    fn a_deadlock_is_shown_with_its_run_on_request() {
        let stuck = r#"<startEvent id="S"/><exclusiveGateway id="X"/><parallelGateway id="J"/><endEvent id="E"/>
            <sequenceFlow id="F1" sourceRef="S" targetRef="X"/><sequenceFlow id="F2" sourceRef="X" targetRef="J"/>
            <sequenceFlow id="F3" sourceRef="X" targetRef="J"/><sequenceFlow id="F4" sourceRef="J" targetRef="E"/>"#;
        let analysis = Analysis::new(sample(stuck), Arc::default());
        let plain = frame(&analysis, View::default());
        let run = plain.problems.iter().find_map(|problem| problem.run.clone());
        let halos = |frame: Frame| frame.picture.unwrap().svg.matches("data-halo").count();
        assert!(halos(frame(&analysis, View { run, ..View::default() })) > halos(plain));
    }

    #[test]
    fn a_plane_that_is_gone_gives_the_first_and_broken_text_gives_none() {
        assert_eq!(frame_of(COLLAPSED, "Gone").picture.unwrap().plane, "P");
        let broken = frame_of(&COLLAPSED.replace("red\"", "red"), "P");
        assert!(broken.picture.is_none() && broken.fault.unwrap().starts_with("Line 4: "));
    }
}
