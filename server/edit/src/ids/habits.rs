//! What the ids of a file have in common. A habit needs two examples.

use bpmn_model::wording::capitalised;
use bpmn_model::{Element, Kind, Model};
use rustc_hash::FxHashMap;

use super::SAMPLE;
use super::flow_form::FlowForm;
use super::parts::{IdParts, names_one_kind, split_id};
use super::words::{Case, folded, words_of_name};
use crate::majority::habit;

#[derive(Debug, Clone)]
pub(super) struct Habits {
    by_kind: FxHashMap<Kind, String>,
    by_family: FxHashMap<Kind, Prefix>,
    pub(super) case: Case,
    pub(super) flow_form: Option<FlowForm>,
}

#[derive(Debug, Clone, PartialEq, Eq)]
enum Prefix {
    Fixed(String),
    /// The name of the element's own kind: `UserTask_` for a user task, `SendTask_` for a send task.
    OwnKind {
        /// None for lower case throughout, as in `usertask`.
        case: Option<Case>,
        separator: String,
    },
}

impl Habits {
    pub(super) fn learn(model: &Model) -> Self {
        let (mut by_kind, mut by_family) = (FxHashMap::default(), FxHashMap::<Kind, Vec<Prefix>>::default());
        let mut bodies = Vec::new();
        for kind in Kind::all().filter(|kind| kind.is(Kind::BaseElement) && !kind.is_abstract()) {
            let elements = model.all(kind).filter(|element| element.kind() == kind).take(SAMPLE);
            let examples: Vec<_> = elements.filter_map(example).collect();
            by_kind.extend(habit(examples.iter().map(|parts| parts.prefix)).map(|prefix| (kind, prefix.to_owned())));
            by_family
                .entry(family(kind))
                .or_default()
                .extend(examples.iter().filter_map(|parts| Prefix::of(parts.prefix, kind)));
            if kind.is(Kind::FlowNode) {
                // After a prefix without a separator, a body begins with a capital in any case.
                let shows_case = |parts: &&IdParts<'_>| {
                    parts.is_readable && !parts.prefix.ends_with(|c: char| c.is_ascii_alphabetic())
                };
                bodies.extend(examples.iter().filter(shows_case).map(|parts| parts.body));
            }
        }
        let phrases = bodies.iter().filter(|body| words_of_name(body).len() > 1);
        let case =
            habit(phrases.map(|body| Case::of(body))).or_else(|| habit(bodies.iter().map(|body| Case::of(body))));
        let by_family = by_family.into_iter().filter_map(|(family, votes)| Some((family, habit(votes)?))).collect();
        Self { by_kind, by_family, case: case.unwrap_or(Case::Pascal), flow_form: flow_form(model) }
    }

    pub(super) fn prefix(&self, kind: Kind) -> String {
        self.prefix_habit(kind).unwrap_or_else(|| {
            let word = match family(kind) {
                Kind::Activity => "Activity",
                Kind::Event => "Event",
                Kind::Gateway => "Gateway",
                Kind::SequenceFlow | Kind::MessageFlow => "Flow",
                _ => kind.tag(),
            };
            match self.case {
                Case::Snake | Case::Kebab => self.case.join(&words_of_name(word)) + self.case.separator(),
                _ => capitalised(word.to_string()) + "_",
            }
        })
    }

    pub(super) fn prefix_habit(&self, kind: Kind) -> Option<String> {
        self.by_kind.get(&kind).cloned().or_else(|| Some(self.by_family.get(&family(kind))?.spell(kind)))
    }
}

impl Prefix {
    /// What `prefix` on an element of `kind` teaches about other kinds of its family.
    fn of(prefix: &str, kind: Kind) -> Option<Self> {
        let word = prefix.trim_end_matches(['_', '-']);
        if kind != Kind::Task && folded(word) == folded(kind.tag()) {
            let case = Some(Case::of(word)).filter(|_| word != folded(word));
            return Some(Self::OwnKind { case, separator: prefix[word.len()..].to_owned() });
        }
        (!names_one_kind(word)).then(|| Self::Fixed(prefix.to_owned()))
    }

    fn spell(&self, kind: Kind) -> String {
        match self {
            Self::Fixed(prefix) => prefix.clone(),
            Self::OwnKind { case, separator } => {
                case.map_or_else(|| folded(kind.tag()), |case| case.join(&words_of_name(kind.tag()))) + separator
            }
        }
    }
}

/// The prefix for the kind `new`, if `prefix` is the name of the kind `old`.
pub(super) fn retyped_prefix(prefix: &str, old: Kind, new: Kind) -> Option<String> {
    Prefix::of(prefix, old).filter(|own| old != new && matches!(own, Prefix::OwnKind { .. })).map(|own| own.spell(new))
}

/// The parts of an element's id, if they say anything about the file's style.
fn example(element: Element<'_>) -> Option<IdParts<'_>> {
    let (id, name) = (element.id()?, folded(&words_of_name(element.name().unwrap_or_default()).concat()));
    // Where the name is in the id, whatever is before it is the prefix.
    let mut starts =
        id.char_indices().map(|(at, _)| at).take(30).filter(|&at| id[at..].starts_with(char::is_alphanumeric));
    if name.len() > 2
        && let Some(start) = starts.find(|&at| folded(&id[at..]) == name)
    {
        let (prefix, body) = id.split_at(start);
        return Some(IdParts { prefix, body, is_readable: true });
    }
    let parts = split_id(id);
    let is_phrase = parts.is_readable && words_of_name(id).len() > 1 && !element.is(Kind::SequenceFlow);
    (!parts.prefix.is_empty() || is_phrase).then_some(parts)
}

fn family(kind: Kind) -> Kind {
    let families = [Kind::Activity, Kind::Event, Kind::Gateway, Kind::EventDefinition];
    families.into_iter().find(|&family| kind.is(family)).unwrap_or(kind)
}

/// The form that at least half of the flows have.
fn flow_form(model: &Model) -> Option<FlowForm> {
    let flows = model.flows().take(SAMPLE);
    let forms: Vec<_> =
        flows.clone().filter_map(|flow| FlowForm::of(flow.id()?, *flow.source()?, *flow.target()?)).collect();
    let (prefix, joiner) = habit(forms.iter().map(FlowForm::prefix_and_joiner))?;
    let alike: Vec<_> = forms.iter().filter(|form| form.prefix_and_joiner() == (prefix, joiner)).collect();
    (2 * alike.len() >= flows.len()).then(|| habit(alike.iter().copied()).unwrap_or(alike[0]).clone())
}
