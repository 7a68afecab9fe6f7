//! The WebAssembly module of the npm package. It takes a function's name, JSON and files, and gives JSON and a file.
//!
//! Results are shaped in the crates that the binary uses too. The other side of each type is in `js/`.

mod editing;
mod editor;
mod evaluation;
mod exports;
mod options;
mod playing;
mod reading;
mod results;
mod source;
mod templates;
mod validators;

use bpmn_edit::EditError;
use bpmn_render::RenderError;
use serde_json::{Value, json};

use crate::options::Options;
use crate::source::Source;

struct Reply {
    result: Value,
    /// A file, which JSON cannot hold.
    bytes: Option<Vec<u8>>,
}

/// Why there is no reply.
enum Stop {
    Refused(Value),
    /// The host is to run its validators on some texts, and to call again with what they said.
    Validate(Value),
}

type Result<T = Reply> = std::result::Result<T, Stop>;

fn answer(function: &str, options: &[u8], sources: &[Source]) -> (Value, Option<Vec<u8>>) {
    match Options::parse(options).and_then(|options| dispatch(function, options, sources)) {
        Ok(Reply { result, bytes }) => (json!({ "result": result }), bytes),
        Err(Stop::Refused(error)) => (json!({ "error": error }), None),
        Err(Stop::Validate(wanted)) => (json!({ "validate": wanted }), None),
    }
}

/// The small module has only the functions that are named here. `js/engine.ts` lists them too.
fn dispatch(function: &str, options: Options, sources: &[Source]) -> Result {
    match (function, sources) {
        ("check", [source]) => reading::check(source, options),
        ("decode", [source]) => editor::decode(source),
        ("locate", [source]) => editor::locate(source, options),
        _ => dispatch_others(function, options, sources),
    }
}

#[inline(never)] // `scripts/left-out.ts` names it.
fn dispatch_others(function: &str, options: Options, sources: &[Source]) -> Result {
    match (function, sources) {
        ("create", []) => editing::create(options),
        ("evaluate", []) => evaluation::evaluate(options),
        ("apply", [source]) => editing::apply(source, options),
        ("layout", [source]) => editing::layout(source),
        ("fix", [source]) => editing::fix(source, options),
        ("fixAll", [source]) => editing::fix_all(source, options),
        ("metrics", [source]) => reading::metrics(source),
        ("render", [source]) => reading::render(source, options),
        ("show", [source]) => reading::show(source, options),
        ("find", [source]) => reading::find(source, options),
        ("diff", [old, new]) => reading::diff(old, new),
        ("renderDiff", [old, new]) => reading::render_diff(old, new, options),
        ("run", [source, others @ ..]) => playing::run(source, others, options),
        ("test", [source, others @ ..]) => playing::test(source, others, options),
        ("play", [source, others @ ..]) => playing::play(source, others, options),
        ("record", [source, others @ ..]) => playing::record(source, others, options),
        ("encode", [source, like]) => editor::encode(source, like),
        ("frame", [source]) => editor::frame(source, options),
        ("ask", [source]) => editor::ask(source, options),
        ("perform", [source]) => editor::perform(source, options),
        ("actions", [source]) => editor::actions(source, options),
        ("runAction", [source]) => editor::run_action(source, options),
        _ => panic!("no function `{function}` takes {} files", sources.len()),
    }
}

impl From<Value> for Reply {
    fn from(result: Value) -> Self {
        Self { result, bytes: None }
    }
}

impl From<EditError> for Stop {
    fn from(error: EditError) -> Self {
        Self::Refused(json!(error))
    }
}

impl From<RenderError> for Stop {
    fn from(error: RenderError) -> Self {
        Self::Refused(json!(error))
    }
}
