//! One thing that a user does to a file, and the two ways to have it done.

use std::fs;
use std::panic::{AssertUnwindSafe, catch_unwind};
use std::path::PathBuf;
use std::process::Command;
use std::sync::{Arc, LazyLock};

use bpmn_edit::redraw::Mode;
use bpmn_edit::{Draft, EditError, diagram, op};
use bpmn_ide::batch::{self, BatchOptions};
use bpmn_ide::{Analysis, Safety, fix_all, refactorings};
use bpmn_lint::Settings;
use bpmn_model::{Model, TextRange};
use bpmn_syntax::{Charset, TextEdit, apply_edits, decode};
use bpmn_template::Library;
use serde::{Deserialize, Serialize};
use serde_json::{Value, json};

/// The element templates that every step can use.
pub(crate) const TEMPLATES: &str = include_str!("../../../fixtures/templates.json");

pub(crate) fn analyse(text: &str) -> Analysis {
    static LIBRARY: LazyLock<Library> = LazyLock::new(|| Library::of_text(TEMPLATES));
    let mut settings = Settings::default();
    settings.templates = LIBRARY.clone();
    Analysis::new(text, Arc::new(settings))
}

/// It names elements by id and actions by title, so it still makes sense when earlier steps are left out.
#[derive(Debug, Clone, PartialEq, Serialize, Deserialize)]
#[serde(tag = "step", rename_all = "camelCase")]
pub enum Step {
    Batch { ops: Vec<Value> },
    Layout,
    FixAll { risky: bool },
    Fix { code: String, element: Option<String>, title: String },
    Refactor { cursor: Cursor, title: String },
}

#[derive(Debug, Clone, PartialEq, Serialize, Deserialize)]
#[serde(rename_all = "camelCase")]
pub enum Cursor {
    On(String),
    OnShapeOf(String),
    Across(String, String),
}

#[derive(Debug, Clone, PartialEq)]
pub enum Outcome {
    Done(Done),
    /// `text` is the file afterwards.
    Refused {
        code: String,
        message: String,
        text: String,
    },
    Crashed(String),
}

#[derive(Debug, Clone, PartialEq)]
pub struct Done {
    pub text: String,
    /// What an editor is sent.
    pub edits: Vec<TextEdit>,
    /// Only a batch has one.
    pub report: Option<Value>,
}

#[derive(Debug, Clone)]
pub enum Driver {
    InProcess,
    /// The text is the binary's and the edits are the library's. Code actions have no command and stay in process.
    Binary(PathBuf),
}

impl Driver {
    pub fn run(&self, text: &str, step: &Step) -> Outcome {
        let own = guarded(|| step.run(text)).map_or_else(Outcome::Crashed, |result| match result {
            Ok(done) => Outcome::Done(done),
            Err(error) => Outcome::Refused { code: error.code.to_string(), message: error.message, text: text.into() },
        });
        let (Self::Binary(binary), Some(arguments)) = (self, step.arguments()) else { return own };
        let edits = if let Outcome::Done(done) = own { done.edits } else { Vec::new() };
        run_binary(Command::new(binary).args(arguments.split(' ')), text, step, edits)
            .unwrap_or_else(|error| Outcome::Crashed(format!("cannot run {}: {error}", binary.display())))
    }
}

/// The result of `work`, or the message of its panic.
pub fn guarded<T>(work: impl FnOnce() -> T) -> Result<T, String> {
    catch_unwind(AssertUnwindSafe(work)).map_err(|payload| {
        let message = payload.downcast_ref::<String>().map(String::as_str).or(payload.downcast_ref().copied());
        message.unwrap_or("a panic").to_owned()
    })
}

fn run_binary(command: &mut Command, text: &str, step: &Step, edits: Vec<TextEdit>) -> anyhow::Result<Outcome> {
    let folder = tempfile::tempdir()?;
    let path = folder.path().join("model.bpmn");
    fs::write(&path, to_bytes(text))?;
    fs::create_dir_all(folder.path().join(Library::FOLDER))?;
    fs::write(folder.path().join(Library::FOLDER).join("templates.json"), TEMPLATES)?;
    if let Step::Batch { ops } = step {
        fs::write(folder.path().join("ops.json"), json!(ops).to_string())?;
    }
    let output = command.current_dir(&folder).output()?;
    let text = decode(&fs::read(path)?).text.into_owned();
    let report = serde_json::from_slice::<Value>(&output.stdout).ok();
    Ok(match (output.status.code(), report) {
        (Some(1 | 2), Some(report)) => {
            let [code, message] = ["code", "message"].map(|key| report["error"][key].as_str().unwrap_or("").into());
            Outcome::Refused { code, message, text }
        }
        (Some(0), report) => Outcome::Done(Done { text, edits, report }),
        (Some(1), None) if matches!(step, Step::FixAll { .. }) => Outcome::Done(Done { text, edits, report: None }),
        _ => Outcome::Crashed(format!("{}: {}", output.status, String::from_utf8_lossy(&output.stderr))),
    })
}

/// The text in the encoding that it declares.
pub fn to_bytes(text: &str) -> Vec<u8> {
    Charset::declared_in(text.as_bytes()).encode(text)
}

impl Step {
    pub fn batch(ops: Value) -> Self {
        Self::Batch { ops: if let Value::Array(ops) = ops { ops } else { vec![ops] } }
    }

    /// The command line that does this to `model.bpmn`, with the ops in `ops.json`.
    pub fn arguments(&self) -> Option<&'static str> {
        match self {
            Self::Batch { .. } => {
                Some("apply model.bpmn --ops ops.json --layout incremental --no-config --format json")
            }
            Self::Layout => Some("layout model.bpmn"),
            Self::FixAll { risky: false } => Some("check model.bpmn --no-config --fix"),
            Self::FixAll { risky: true } => Some("check model.bpmn --no-config --fix --unsafe-fixes"),
            Self::Fix { .. } | Self::Refactor { .. } => None,
        }
    }

    fn run(&self, text: &str) -> Result<Done, EditError> {
        let analysis = analyse(text);
        let gone = || EditError::usage("The action is not offered");
        let edits = match self {
            Self::Batch { ops } => {
                let options = BatchOptions { layout: Mode::Incremental, ..BatchOptions::default() };
                let applied = batch::run(&analysis, &op::read_ops(&json!(ops))?, options, &|_| Vec::new())?;
                let report = Some(json!(applied.report));
                return Ok(Done { text: applied.draft.text().into(), edits: applied.draft.edits(), report });
            }
            Self::Layout => {
                let mut draft = Draft::new(Arc::clone(analysis.model()));
                diagram::redraw(&mut draft)?;
                return Ok(Done { text: draft.text().into(), edits: draft.edits(), report: None });
            }
            Self::FixAll { risky } => {
                let fixed = fix_all(&analysis, if *risky { Safety::UnsafeToo } else { Safety::SafeOnly });
                return Ok(Done { text: fixed.analysis.text().into(), edits: fixed.edits, report: None });
            }
            Self::Fix { code, element, title } => {
                let findings = analysis.findings().iter().filter(|it| it.code == *code && it.element == *element);
                let fix = findings.flat_map(|finding| &finding.fixes).find(|fix| fix.title == *title);
                analysis.fix_edits(fix.ok_or_else(gone)?)?
            }
            Self::Refactor { cursor, title } => {
                let offers = refactorings(&analysis, cursor.range(analysis.model()).ok_or_else(gone)?);
                offers.iter().find(|offer| offer.title == *title).ok_or_else(gone)?.apply(&analysis)?.edits
            }
        };
        Ok(Done { text: apply_edits(text, &edits), edits, report: None })
    }
}

impl Cursor {
    pub fn range(&self, model: &Model) -> Option<TextRange> {
        let inside = |range: TextRange| TextRange::empty(range.start() + bpmn_model::TextSize::new(1));
        Some(match self {
            Self::On(id) => inside(model.by_id(id)?.range()),
            Self::OnShapeOf(id) => inside(model.by_id(id)?.shape()?.range()),
            Self::Across(first, last) => model.by_id(first)?.range().cover(model.by_id(last)?.range()),
        })
    }
}
