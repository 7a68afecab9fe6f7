//! What the functions give. `js/results.ts` is made from the schema of these types, comments included.

use bpmn_ide::AppliedFix;
use bpmn_ide::batch::Report;
use bpmn_ide::reports::{Diagnostic, Measures, Range};
use schemars::JsonSchema;
use serde::Serialize;

#[derive(Serialize, JsonSchema)]
pub(crate) struct Checked {
    /// In the order of the text.
    pub(crate) diagnostics: Vec<Diagnostic>,
    /// The engine whose rules applied.
    #[schemars(extend("enum" = ["none", "c7", "c8", "flowable"]))]
    pub(crate) profile: &'static str,
    pub(crate) errors: usize,
    pub(crate) warnings: usize,
    /// What the settings ask for in vain.
    pub(crate) notes: Vec<String>,
}

#[derive(Serialize, JsonSchema)]
#[schemars(transform = with_bytes)]
pub(crate) struct BpmnFile {
    pub(crate) text: String,
}

#[derive(Serialize, JsonSchema)]
pub(crate) struct Created<'a> {
    #[serde(flatten)]
    pub(crate) file: BpmnFile,
    /// The id of its process.
    pub(crate) process: &'a str,
}

#[derive(Serialize, JsonSchema)]
#[serde(rename_all = "camelCase")]
pub(crate) struct TextEdit {
    /// In the text that was given.
    pub(crate) range: Range,
    pub(crate) new_text: String,
}

#[derive(Serialize, JsonSchema)]
pub(crate) struct Edited {
    #[serde(flatten)]
    pub(crate) file: BpmnFile,
    /// What leads from the old text to the new one, in order and without overlap.
    pub(crate) edits: Vec<TextEdit>,
}

#[derive(Serialize, JsonSchema)]
pub(crate) struct Fixed<'a> {
    #[serde(flatten)]
    pub(crate) edited: Edited,
    pub(crate) fixes: &'a [AppliedFix],
}

#[derive(Serialize, JsonSchema)]
pub(crate) struct LaidOut<'a> {
    #[serde(flatten)]
    pub(crate) edited: Edited,
    pub(crate) metrics: Measures<'a>,
}

#[derive(Serialize, JsonSchema)]
pub(crate) struct Applied<'a> {
    #[serde(flatten)]
    pub(crate) edited: Edited,
    pub(crate) report: &'a Report,
}

/// Nothing is ever written here, and a refusal is thrown.
pub(crate) const NOT_IN_REPORT: [&str; 2] = ["ok", "written"];

#[derive(Serialize, JsonSchema)]
pub(crate) struct Image {
    pub(crate) svg: String,
    pub(crate) width: u32,
    pub(crate) height: u32,
}

#[derive(Serialize, JsonSchema)]
pub(crate) struct DiffPicture {
    #[serde(flatten)]
    pub(crate) image: Image,
    pub(crate) notes: Vec<String>,
}

#[derive(Serialize, JsonSchema)]
pub(crate) struct Diff {
    #[serde(flatten)]
    pub(crate) diff: bpmn_edit::diff::Diff,
    /// The same for people.
    pub(crate) text: String,
}

/// JSON cannot hold a file, so the package adds it to the result.
fn with_bytes(schema: &mut schemars::Schema) {
    let description = "What to store: the text in the encoding of the file that was given.";
    require(schema.ensure_object(), "bytes", serde_json::json!({ "description": description, "tsType": "Uint8Array" }));
}

fn require(object: &mut serde_json::Map<String, serde_json::Value>, name: &str, property: serde_json::Value) {
    object["properties"][name] = property;
    object["required"].as_array_mut().into_iter().for_each(|required| required.push(name.into()));
}

#[cfg(test)]
mod tests {
    use schemars::generate::SchemaSettings;
    use serde_json::json;

    use super::*;

    #[test]
    fn the_published_schema_is_that_of_the_types() {
        let mut generator = SchemaSettings::draft07().for_serialize().into_generator();
        generator.subschema_for::<(Checked, BpmnFile, Created<'_>, Edited, Fixed<'_>, LaidOut<'_>, Applied<'_>)>();
        generator.subschema_for::<(Image, bpmn_render::Picture, DiffPicture, Diff)>();
        let story = generator.subschema_for::<bpmn_ide::pictures::Story>();
        let mut types = generator.take_definitions(true);
        // `Drawn::to_json` adds these.
        types["Picture"]["properties"]["run"] = json!(story);
        for name in ["Picture", "Tile"] {
            require(types[name].as_object_mut().unwrap(), "svg", json!({ "type": "string" }));
        }
        types["Report"]["properties"].as_object_mut().unwrap().retain(|key, _| !NOT_IN_REPORT.contains(&&**key));
        types["Report"]["required"].as_array_mut().unwrap().retain(|key| NOT_IN_REPORT.iter().all(|it| key != it));
        let schema = json!({ "$schema": "http://json-schema.org/draft-07/schema#", "definitions": types });
        expect_test::expect_file!["../../../docs/schemas/results.schema.json"].assert_eq(&format!("{schema:#}\n"));
    }
}
