//! Reading views: what a file says, without its XML and without coordinates, in few enough words for a coding agent.
//!
//! A view is a row of named sections. It prints as indented text and serialises as one JSON object.

pub(crate) mod decisions;
mod drawing;
mod entry;
mod find;
mod neighbours;
mod outline;
mod settings;
mod templates;
mod variables;

#[cfg(test)]
mod tests;

use std::fmt::{self, Display};

use bpmn_edit::ids::IdStyle;
use bpmn_edit::{EditError, ErrorCode};
use bpmn_lint::{Finding, Severity};
use bpmn_model::Model;
use itertools::Itertools;
use serde::{Deserialize, Serialize, Serializer};
use serde_json::{Map, Value, json};

pub use self::find::find;
pub use self::templates::templates;
pub(crate) use self::variables::rows as variable_rows;
pub use self::variables::variables;
use crate::Analysis;
use crate::formats::features_of;

/// `check` lists them all.
const MOST_PROBLEMS: usize = 30;

#[derive(Debug, Clone, Default, Deserialize)]
#[serde(default, deny_unknown_fields)]
pub struct Request {
    /// By default the element if there is an id, else the whole.
    pub view: Option<ViewKind>,
    pub id: Option<String>,
    /// How many steps `around` reaches.
    pub depth: Option<usize>,
    /// Whether `around` enters and leaves sub-processes.
    pub inner: bool,
}

#[derive(Debug, Clone, Copy, PartialEq, Eq, Serialize, Deserialize)]
#[serde(rename_all = "lowercase")]
pub enum ViewKind {
    Whole,
    Element,
    Scope,
    Around,
    Context,
    Conventions,
    Drawing,
}

#[derive(Debug, Clone, Default)]
pub struct View {
    text: String,
    json: Map<String, Value>,
}

pub fn show(analysis: &Analysis, request: &Request) -> Result<View, EditError> {
    if let Some(view) = features_of(analysis.model()).and_then(|features| features.view(analysis, request)) {
        return view;
    }
    let model = readable(analysis.model())?;
    let element = request.id.as_deref().map(|id| model.by_id(id).ok_or_else(|| EditError::not_found(model, id)));
    let element = element.transpose()?;
    let needed = || element.ok_or_else(|| EditError::usage("This view needs an id"));
    let kind = request.view.unwrap_or(if element.is_some() { ViewKind::Element } else { ViewKind::Whole });
    let mut view = View::default();
    view.json.insert("view".to_owned(), json!(kind));
    match kind {
        ViewKind::Whole => outline::whole(&mut view, analysis),
        ViewKind::Scope => outline::scope(&mut view, analysis, needed()?)?,
        ViewKind::Element => neighbours::element(&mut view, analysis, needed()?),
        ViewKind::Context => neighbours::context(&mut view, needed()?),
        ViewKind::Around => {
            let depth = request.depth.unwrap_or(bpmn_render::Around::usual_depth());
            neighbours::around(&mut view, needed()?, depth, request.inner)?;
        }
        ViewKind::Conventions => conventions(&mut view, analysis),
        ViewKind::Drawing => drawing::rows(&mut view, model),
    }
    view.note_faults(model);
    Ok(view)
}

/// The view that the JSON of a [`Request`] asks for, or `{"view":"variables"}`, or `{"view":"templates"}` with or
/// without the `id` of one.
pub fn show_json(analysis: &Analysis, request: Value) -> Result<View, EditError> {
    if request == json!({ "view": "variables" }) {
        return variables(analysis);
    }
    if request == json!({ "view": "templates" })
        || request == json!({ "view": "templates", "id": request["id"].as_str() })
    {
        return templates(analysis, request["id"].as_str());
    }
    show(analysis, &Request::deserialize(request).map_err(|error| EditError::usage(error.to_string()))?)
}

impl View {
    /// Whether it has nothing to say.
    pub fn is_empty(&self) -> bool {
        self.text.is_empty()
    }

    /// A section of one value.
    fn one(&mut self, key: &str, value: impl Serialize + Display) {
        self.text += &format!("{key}: {value}\n");
        self.json.insert(key.to_owned(), json!(value));
    }

    /// A section with a line or more for each item. It is left out if there are none.
    fn list<T: Serialize + Display>(&mut self, key: &str, items: impl IntoIterator<Item = T>) {
        let items = Vec::from_iter(items);
        if !items.is_empty() {
            self.text += &format!("{key}:{}\n", items.iter().map(indented).format(""));
            self.json.insert(key.to_owned(), json!(items));
        }
    }

    /// A section of named values, on one line. It is left out if there are none.
    fn pairs(&mut self, key: &str, pairs: Pairs) {
        if !pairs.is_empty() {
            self.one(key, pairs);
        }
    }

    /// The errors and warnings that are `wanted`, the gravest first.
    fn problems(&mut self, analysis: &Analysis, wanted: impl Fn(&Finding) -> bool) {
        let findings = analysis.findings().iter().filter(|finding| finding.severity <= Severity::Warning);
        let findings = findings.filter(|finding| wanted(finding)).sorted_by_key(|finding| finding.severity);
        let count = findings.len();
        self.list("problems", findings.take(MOST_PROBLEMS).map(Problem::from));
        if count > MOST_PROBLEMS {
            self.one("moreProblems", count - MOST_PROBLEMS);
        }
    }

    fn note_faults(&mut self, model: &Model) {
        if let Some(limit) = model.document().exceeded_limit() {
            self.one("incomplete", limit.to_string());
        } else if !model.document().errors().is_empty() {
            self.one("incomplete", "the XML is not well-formed; `check` tells where");
        }
    }
}

impl Display for View {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.write_str(&self.text)
    }
}

impl Serialize for View {
    fn serialize<S: Serializer>(&self, serializer: S) -> Result<S::Ok, S::Error> {
        self.json.serialize(serializer)
    }
}

/// Named values in their order. They print as `a=1 b="two words" switch`.
#[derive(Debug, Clone, Default, Serialize)]
struct Pairs(Map<String, Value>);

impl Pairs {
    fn put(&mut self, key: impl Into<String>, value: impl Into<Value>) {
        let value = value.into();
        if !value.is_null() {
            self.0.insert(key.into(), value);
        }
    }

    /// A switch is only there when it is on.
    fn switch(&mut self, key: &str, is_on: bool) {
        self.put(key, is_on.then_some(true));
    }

    fn is_empty(&self) -> bool {
        self.0.is_empty()
    }
}

impl Display for Pairs {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        let pairs = self.0.iter().map(|(key, value)| match value {
            Value::Bool(true) => key.clone(),
            Value::String(text) => format!("{key}={}", word(text)),
            Value::Array(ids) => format!("{key}={}", ids.iter().filter_map(Value::as_str).map(word).format(",")),
            other => format!("{key}={other}"),
        });
        pairs.format(" ").fmt(f)
    }
}

#[derive(Serialize)]
struct Problem<'a> {
    severity: Severity,
    code: &'a str,
    #[serde(skip_serializing_if = "Option::is_none")]
    element: Option<&'a str>,
    message: &'a str,
}

impl<'a> From<&'a Finding> for Problem<'a> {
    fn from(finding: &'a Finding) -> Self {
        let Finding { severity, code, element, message, .. } = finding;
        Self { severity: *severity, code, element: element.as_deref(), message }
    }
}

impl Display for Problem<'_> {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        let severity = if self.severity == Severity::Error { "error" } else { "warning" };
        let place = self.element.map(|id| format!(" {}", word(id))).unwrap_or_default();
        write!(f, "{severity} {}{place}: {}", self.code, self.message.split_whitespace().format(" "))
    }
}

fn conventions(view: &mut View, analysis: &Analysis) {
    let rule = analysis.edit_options().naming;
    view.one("source", if rule.is_some() { "naming rule" } else { "file" });
    let examples = IdStyle::learn(analysis.model(), rule.as_ref()).conventions();
    view.list("ids", examples.into_iter().map(|(kind, id)| entry::Entry::example(kind, id)));
}

fn readable(model: &Model) -> Result<&Model, EditError> {
    let hint = "Its root must be a `definitions` element in the BPMN 2.0 namespace";
    let refusal = || EditError::new(ErrorCode::Syntax, "This is not a BPMN 2.0 file").with_hint(hint);
    model
        .definitions()
        .map(|_| model)
        .ok_or_else(|| EditError::unless_within_limits(model).err().unwrap_or_else(refusal))
}

/// Each line of `item` on a new line, one level in.
fn indented(item: impl Display) -> String {
    format!("\n{item}").replace('\n', "\n  ")
}

/// `text` as it is if that cannot be misread, else as a JSON string.
fn word(text: &str) -> String {
    let is_plain = |c: char| !c.is_whitespace() && !c.is_control() && !"\"'\\=,()[]".contains(c);
    if !text.is_empty() && text.chars().all(is_plain) { text.to_owned() } else { quoted(text) }
}

fn quoted(text: &str) -> String {
    json!(text).to_string()
}
