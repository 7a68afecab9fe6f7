//! Any file of element templates is read and checked. Its templates are applied one over the other.
#![no_main]

use std::sync::Arc;

use bpmn_edit::op::read_ops;
use bpmn_fuzz::editor::{assert_readable, exercise};
use bpmn_fuzz::project::Fuzzed;
use bpmn_ide::{Analysis, views};
use bpmn_lint::Settings;
use bpmn_model::sample;
use bpmn_template::Library;
use serde_json::json;

const ELEMENTS: &str = r#"<task id="Task"/><userTask id="User"/><callActivity id="Call"/><startEvent id="Start"/>
<intermediateCatchEvent id="Catch"/><sequenceFlow id="Flow" sourceRef="Task" targetRef="User"/>"#;

bpmn_fuzz::mutate_by_pieces!();

libfuzzer_sys::fuzz_target!(|text: &str| {
    exercise(&Fuzzed::new(&format!("{}/own.json", Library::FOLDER), text));
    let (library, mut settings) = (Library::of_text(text), Settings::default());
    settings.templates = library.clone();
    let mut file = Analysis::new(sample(ELEMENTS), Arc::new(settings));
    for template in library.all(None).take(4) {
        _ = views::templates(&file, Some(&template.id));
        let Some(id) = file.model().elements().filter(|&it| template.applies_to(it)).find_map(|it| it.id()) else {
            continue;
        };
        let ops = json!([{"op": "template", "id": id, "template": template.id, "version": template.version}]);
        let mut draft = file.draft().for_engine(Some(template.engine));
        if bpmn_edit::apply(&mut draft, &read_ops(&ops).expect("it is an op"), &Default::default()).is_ok() {
            assert_readable(&file, &draft.edits(), "Apply the template");
            file = file.with_text(draft.text());
        }
    }
    file.findings();
});
