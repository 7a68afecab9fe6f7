//! Problems that the metrics count, but that no reader of the picture would see as a fault.

use bpmn_layout::metrics::{Problem, ProblemKind};
use bpmn_layout::{Drawing, Item, Rect, ShapeKind, labels};

/// The width of the bracket of an annotation.
const BRACKET: f64 = 10.0;

pub(super) fn is_harmless(drawing: &Drawing, problem: &Problem) -> bool {
    // Older modelers state a box of 90 px for any label, however short.
    let text = |item| labels::outside(drawing, item).map(|label| label.bounds);
    match (problem.kind, problem.items.as_slice()) {
        // Several pools may use one data store, so it is often drawn between them.
        (ProblemKind::OutsidePool | ProblemKind::LabelOutsideFrame, &[Item::Shape(shape), Item::Shape(frame)])
            if (drawing[shape].kind, drawing[frame].kind) == (ShapeKind::DataStore, ShapeKind::Pool) =>
        {
            drawing[shape].bounds.zip(drawing[frame].bounds).is_some_and(|(store, pool)| !store.overlaps(pool))
        }
        (ProblemKind::LabelClash, &[owner, other]) => {
            let theirs = if problem.detail == Some("label") { text(other) } else { drawing.extent(other) };
            text(owner).zip(theirs).is_some_and(|(own, theirs)| !own.overlaps(theirs))
        }
        (ProblemKind::Through, &[Item::Edge(edge), Item::Shape(note)])
            if drawing[note].kind == ShapeKind::Annotation =>
        {
            let Some(bounds) = drawing[note].bounds else { return false };
            let words = labels::inside(&drawing[note].name, ShapeKind::Annotation, false, bounds).bounds;
            let visible = [words, Rect { width: BRACKET, ..bounds }];
            drawing[edge].segments().all(|line| visible.iter().all(|&part| line.clipped(part).is_none()))
        }
        _ => false,
    }
}

#[cfg(test)]
mod tests {
    use bpmn_model::sample_diagram;

    use crate::testing::report;

    fn is_reported(code: &str, content: &str, plane: &str, sketch: &str) -> bool {
        !report(code, &(content.to_owned() + &sample_diagram(plane, sketch))).is_empty()
    }

    #[test]
    fn a_data_store_may_lie_beside_its_pool_but_not_on_its_border() {
        let content = r#"<collaboration id="C"><participant id="Shop" processRef="P"/></collaboration>
            <process id="P"><dataStoreReference id="Stock"/></process>"#;
        let at = |y| is_reported("layout/outside-pool", content, "C", &format!("Shop 0 0 300 100; Stock 90 {y} 50 50"));
        assert_eq!([at(120), at(80)], [false, true]);
    }

    #[test]
    fn a_label_clashes_where_its_text_is() {
        let content = r#"<startEvent id="S" name="Go"/><task id="T"/>"#;
        let at =
            |x| is_reported("layout/label-clash", content, "P", &format!("S 0 0 36 36 @ {x} 40 90 20; T 80 0 100 80"));
        assert_eq!([at(0), at(40)], [false, true]);
    }

    #[test]
    fn a_line_may_cross_the_empty_part_of_an_annotation() {
        let content = r#"<task id="A"/><task id="B"/><sequenceFlow id="F" sourceRef="A" targetRef="B"/>
            <textAnnotation id="N"><text>No</text></textAnnotation>"#;
        let sketch = |x| format!("A 0 0 100 80; B 0 200 100 80; N 0 120 100 30; F > {x} 80 {x} 200");
        assert_eq!([80, 14].map(|x| is_reported("layout/through", content, "P", &sketch(x))), [false, true]);
    }
}
