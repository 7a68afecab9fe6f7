//! All that the index keeps of a file: the names that it shares with others, and its symbols.

use std::path::Path;
use std::sync::Arc;

use bpmn_lint::{Definition, Details, NamedEvent, Surroundings};
use bpmn_model::{Element, Format, Kind, Link, Model, Role, Subject, TextRange};
use bpmn_run::cases::Contents;
use bpmn_semantics::variables::Interface;
use bpmn_semantics::{Choice, Profile, Semantics};
use bpmn_syntax::{ColumnUnit, Document, LineIndex, Position};

use crate::formats::features_of;
use crate::grid::Grid;
use crate::wording::{display_name, one_line};
use crate::{Analysis, navigation};

#[derive(Debug, Default)]
pub struct Summary {
    /// Sorted by subject and name.
    pub(super) entries: Vec<Entry>,
    pub(super) symbols: Vec<Symbol>,
    details: Arc<Details>,
    contents: Arc<[Contents]>,
    is_ignored: bool,
}

/// One place where a shared name is defined or used.
#[derive(Debug)]
pub struct Entry {
    pub subject: Subject,
    pub role: Role,
    pub name: Arc<str>,
    pub span: Span,
    /// The name of what is defined, or of the node that uses it.
    pub label: Option<Arc<str>>,
    /// The id of the process that it stands in.
    pub process: Option<Arc<str>>,
    is_executable: bool,
    /// The beginning of a decision's table.
    pub(crate) grid: Option<Box<Grid>>,
}

#[derive(Debug)]
pub struct Symbol {
    pub name: Box<str>,
    pub id: Box<str>,
    /// For a decision or form, that of the task that would use it.
    pub kind: Kind,
    /// The name of its process.
    pub container: Option<Arc<str>>,
    pub span: Span,
}

/// A range in a file whose text is no longer at hand, in lines and both kinds of columns.
#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub struct Span {
    utf8: [Position; 2],
    utf16: [u32; 2],
}

impl Summary {
    pub fn read(format: impl Into<Format>, text: &str) -> Self {
        let format = format.into();
        let text = if format == Format::Bpmn { without_diagram(text) } else { text };
        let model = Model::parse_as(format, text);
        Self::of_model(&Semantics::new(&model, Profile::of(&model, Choice::Auto, None)), &LineIndex::new(text))
    }

    /// Of BPMN, only as much as [`Self::definitions`] needs, with the calls and messages. That takes no variables.
    pub fn at_first_look(analysis: &Analysis) -> Arc<Self> {
        if analysis.format() != Format::Bpmn {
            return Arc::clone(analysis.summary());
        }
        let summary = Self::of_processes(analysis.model().document(), analysis.lines());
        Arc::new(summary.ignored_if(analysis.settings().is_ignored))
    }

    pub(crate) fn with_details(details: Details) -> Self {
        Self { details: details.into(), ..Self::default() }
    }

    /// A file that settings ignore can still be called, but its processes clash with no others.
    pub fn ignored_if(self, is_ignored: bool) -> Self {
        Self { is_ignored, ..self }
    }

    pub(crate) fn of_model(semantics: &Semantics<'_>, lines: &LineIndex) -> Self {
        let model = semantics.model();
        if let Some(features) = features_of(model) {
            return features.summary(semantics, lines).finish();
        }
        let mut details = details_of(model.document());
        let processes = model.all(Kind::Process).filter(|process| process.is_executable());
        details
            .interfaces
            .extend(processes.filter_map(|it| Some((it.id()?.into(), Interface::of_process(semantics, it)))));
        let used = model.calls().into_iter().filter(|call| call.subject != Subject::Process);
        details.offers.extend(used.map(|it| (it.subject, it.name.into(), Interface::around(semantics, it))));
        let contents = model.all(Kind::Process).filter_map(|it| Contents::of(it, semantics.profile())).collect();
        let mut summary = Self { contents, ..Self::with_details(details) };
        for root in model.definitions().into_iter().flat_map(Element::children) {
            let process = Some(root).filter(|root| root.is(Kind::Process));
            let (process_id, process_name) =
                (process.and_then(Element::id).map(Arc::from), process.map(|process| display_name(process).into()));
            let relevant = Some(root).filter(|root| !root.is(Kind::Diagram));
            for element in relevant.into_iter().chain(relevant.into_iter().flat_map(Element::descendants)) {
                let links = element.links().filter(|link| !link.subject.is_code());
                summary.entries.extend(links.map(|link| Entry::of(link, process_id.clone(), lines)));
                summary.symbols.extend(Symbol::of(element, process_name.clone().filter(|_| element != root), lines));
            }
        }
        summary.finish()
    }

    fn of_processes(document: &Document, lines: &LineIndex) -> Self {
        let mut summary = Self::with_details(details_of(document));
        for element in document.root().into_iter().flat_map(|root| root.children()) {
            let value = |name| element.attribute(name).map(|attribute| attribute.value());
            let Some(id) = value("id").filter(|_| element.local_name() == "process") else { continue };
            let label = value("name").map(|name| one_line(name.as_str(), 80));
            let entry = summary.define(Subject::Process, id.trimmed(), label, Span::new(id.trimmed_range(), lines));
            entry.is_executable = value("isExecutable").is_some_and(|flag| matches!(flag.trimmed(), "true" | "1"));
        }
        summary.finish()
    }

    /// The processes, decisions and forms that it defines.
    pub fn definitions<'a>(&'a self, path: &'a Arc<Path>) -> impl Iterator<Item = Definition> + 'a {
        let is_callable = |entry: &&Entry| {
            entry.role == Role::Defines && !matches!(entry.subject, Subject::Message | Subject::Signal)
        };
        self.entries.iter().filter(is_callable).map(|entry| Definition {
            subject: entry.subject,
            name: Arc::clone(&entry.name),
            path: Arc::clone(path),
            label: entry.label.clone(),
            is_executable: entry.is_executable && !self.is_ignored,
        })
    }

    /// What its processes need and give, what it calls, and its messages. [`Self::at_first_look`] leaves out the first.
    pub fn details(&self) -> &Arc<Details> {
        &self.details
    }

    /// What test cases can name in its processes. [`Self::at_first_look`] leaves it out.
    pub fn contents(&self) -> &Arc<[Contents]> {
        &self.contents
    }

    /// Whether a rule could have anything to say of the file that depends on the others.
    pub fn has_loose_ends(&self, surroundings: &Surroundings) -> bool {
        self.entries.iter().any(|entry| {
            let is_elsewhere = surroundings.definitions_of(entry.subject, &entry.name).next().is_some();
            is_elsewhere || entry.role == Role::Uses || entry.subject == Subject::Form
        }) || !self.details.events.is_empty()
            || self.details.interfaces.iter().any(|(_, it)| !it.throws.is_empty())
    }

    pub(super) fn named(&self, subject: Subject, name: &str) -> &[Entry] {
        let from_first =
            &self.entries[self.entries.partition_point(|entry| (entry.subject, &*entry.name) < (subject, name))..];
        &from_first[..from_first.partition_point(|entry| entry.subject == subject && &*entry.name == name)]
    }

    pub(crate) fn define(&mut self, subject: Subject, id: &str, label: Option<String>, span: Span) -> &mut Entry {
        let label = label.filter(|label| !label.is_empty());
        let kind = if subject == Subject::Form { Kind::UserTask } else { Kind::BusinessRuleTask };
        self.symbols.push(Symbol {
            name: label.as_deref().unwrap_or(id).into(),
            id: id.into(),
            kind,
            container: None,
            span,
        });
        let entry = self.add_use(subject, id, label, span);
        entry.role = Role::Defines;
        entry
    }

    pub(crate) fn add_use(&mut self, subject: Subject, id: &str, label: Option<String>, span: Span) -> &mut Entry {
        let (role, label) = (Role::Uses, label.map(Arc::from));
        self.entries.push_mut(Entry {
            subject,
            role,
            name: id.into(),
            span,
            label,
            process: None,
            is_executable: false,
            grid: None,
        })
    }

    fn finish(mut self) -> Self {
        self.entries.sort_by(|one, other| (one.subject, &one.name).cmp(&(other.subject, &other.name)));
        self.entries.shrink_to_fit();
        self.symbols.shrink_to_fit();
        self
    }
}

/// All but the interfaces. The local names decide.
fn details_of(document: &Document) -> Details {
    let mut details = Details::default();
    for element in document.elements() {
        let value = |name| element.attribute(name).map(|attribute| Arc::from(attribute.value().trimmed()));
        let kind = match element.local_name() {
            "message" => Kind::Message,
            "signal" => Kind::Signal,
            "callActivity" | "calledElement" => {
                details.calls.extend(value("calledElement").or(value("processId")));
                continue;
            }
            _ => continue,
        };
        details.events.extend(value("id").zip(value("name")).map(|(id, name)| NamedEvent { kind, id, name }));
    }
    details
}

/// Half of a file is its diagram, which comes last. The parser does not mind the end tag that goes with it.
fn without_diagram(text: &str) -> &str {
    let start = text.find("BPMNDiagram").and_then(|name| text[..name].rfind('<'));
    let (before, diagram) = text.split_at(start.unwrap_or(text.len()));
    if ["process ", "process>", "message ", "signal "].iter().any(|late| diagram.contains(late)) {
        text
    } else {
        before
    }
}

impl Entry {
    /// Its label, else the name itself.
    pub fn title(&self) -> &str {
        self.label.as_deref().unwrap_or(&self.name)
    }

    fn of(link: Link<'_>, process: Option<Arc<str>>, lines: &LineIndex) -> Self {
        Self {
            subject: link.subject,
            role: link.role,
            name: link.name.into(),
            span: Span::new(link.range(), lines),
            label: Some(display_name(link.owner())).filter(|label| label != link.name).map(Arc::from),
            process,
            is_executable: link.holder.is_executable(),
            grid: None,
        }
    }
}

impl Symbol {
    fn of(element: Element<'_>, container: Option<Arc<str>>, lines: &LineIndex) -> Option<Self> {
        use Kind::*;
        let is_listed =
            [FlowNode, Participant, Lane, Message, Signal, Error, Escalation].iter().any(|&kind| element.is(kind));
        (element.is(Process) || (is_listed && element.name().is_some())).then(|| Self {
            name: display_name(element).into(),
            id: element.id().unwrap_or_default().into(),
            kind: element.kind(),
            container,
            span: Span::new(navigation::Target::of(element).focus, lines),
        })
    }
}

impl Span {
    pub fn new(range: TextRange, lines: &LineIndex) -> Self {
        let ends = |unit| [range.start(), range.end()].map(|offset| lines.position(offset, unit));
        Self { utf8: ends(ColumnUnit::Utf8), utf16: ends(ColumnUnit::Utf16).map(|end| end.character) }
    }

    /// The start and the end.
    pub fn ends(self, unit: ColumnUnit) -> [Position; 2] {
        match unit {
            ColumnUnit::Utf8 => self.utf8,
            ColumnUnit::Utf16 => [0, 1].map(|end| Position { character: self.utf16[end], ..self.utf8[end] }),
        }
    }
}
