//! What a conversion does, and what it leaves to a person.

use bpmn_edit::FixOp;
use serde::Serialize;

#[derive(Debug, Clone, Default)]
#[non_exhaustive]
pub struct Plan {
    /// They take one round.
    pub ops: Vec<FixOp>,
    pub changes: Vec<Change>,
    pub tasks: Vec<Task>,
    /// To be stored beside the model.
    pub files: Vec<NewFile>,
}

#[derive(Debug, Clone, PartialEq, Eq, Serialize)]
#[non_exhaustive]
pub struct Change {
    /// None for the file as a whole.
    pub element: Option<String>,
    pub message: String,
}

/// Something that a person must still do or decide.
#[derive(Debug, Clone, PartialEq, Eq, Serialize)]
#[non_exhaustive]
pub struct Task {
    /// None for the file as a whole.
    pub element: Option<String>,
    pub topic: Topic,
    /// What to do, on one line.
    pub message: String,
    /// The text that was there.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub original: Option<String>,
    /// Whether a rule of Camunda 8 reports the element for this very reason.
    #[serde(skip)]
    pub explains_finding: bool,
}

/// The sort of work that a task is.
#[derive(Debug, Clone, Copy, PartialEq, Eq, PartialOrd, Ord, Hash, Serialize)]
#[serde(rename_all = "lowercase")]
#[non_exhaustive]
pub enum Topic {
    Code,
    Script,
    Expression,
    Correlation,
    Form,
    Decision,
    Variables,
    Model,
    Difference,
}

#[derive(Debug, Clone, PartialEq, Eq)]
#[non_exhaustive]
pub struct NewFile {
    /// Without a folder.
    pub name: String,
    pub text: String,
}

impl Plan {
    pub(crate) fn append(&mut self, other: Self) {
        self.ops.extend(other.ops);
        self.changes.extend(other.changes);
        self.tasks.extend(other.tasks);
        self.files.extend(other.files);
    }
}

impl Change {
    pub fn new(element: Option<&str>, message: impl Into<String>) -> Self {
        Self { element: element.map(str::to_owned), message: message.into() }
    }
}

impl Task {
    pub fn new(element: Option<&str>, topic: Topic, message: impl Into<String>) -> Self {
        let element = element.map(str::to_owned);
        Self { element, topic, message: message.into(), original: None, explains_finding: false }
    }

    pub(crate) fn with_original(&mut self, original: impl AsRef<str>) -> &mut Self {
        self.original = Some(original.as_ref().replace("\r\n", "\n")).filter(|text| !text.trim().is_empty());
        self
    }
}

impl Topic {
    pub const ALL: [Self; 9] = [
        Self::Code,
        Self::Script,
        Self::Expression,
        Self::Correlation,
        Self::Form,
        Self::Decision,
        Self::Variables,
        Self::Model,
        Self::Difference,
    ];

    /// As JSON and markers spell it.
    pub fn name(self) -> &'static str {
        self.words().0
    }

    /// What a summary calls such tasks.
    pub fn heading(self) -> &'static str {
        self.words().1
    }

    fn words(self) -> (&'static str, &'static str) {
        match self {
            Self::Code => ("code", "Java code and connectors to turn into workers"),
            Self::Script => ("script", "scripts to rewrite"),
            Self::Expression => ("expression", "expressions to write in FEEL"),
            Self::Correlation => ("correlation", "correlation keys to choose"),
            Self::Form => ("form", "forms to rebuild or link"),
            Self::Decision => ("decision", "decisions and their results to adapt"),
            Self::Variables => ("variables", "variables that reach other places than before"),
            Self::Model => ("model", "parts that Camunda 8 lacks or refuses"),
            Self::Difference => ("difference", "runs in which old and new differ"),
        }
    }
}
