//! What the ids of a file have in common. A habit needs two examples.

use std::hash::Hash;

use bpmn_model::wording::capitalised;
use bpmn_model::{Element, Kind, Model};
use rustc_hash::FxHashMap;

use super::flow_form::FlowForm;
use super::words::{Case, plain, words_of_name};

/// Habits show early, and the rest of a large file need not be read for them.
const SAMPLE: usize = 40;

/// The words that prefixes are made of: those for a whole family, and those that tell its kinds apart.
const FAMILY_WORDS: &str = "activity task event gateway gw flow sequence sequenceflow seq sf node bpmn id sid process \
    lane pool participant collaboration data object store reference text annotation association group category value \
    definition definitions set input output property";
const KIND_WORDS: &str = "user service script send receive manual business rule call sub ad hoc transaction exclusive \
    parallel inclusive based complex xor and or start end intermediate catch throw boundary message timer signal error \
    escalation conditional link compensate cancel terminate";

#[derive(Debug, Clone)]
pub(super) struct Habits {
    by_kind: FxHashMap<Kind, String>,
    by_family: FxHashMap<Kind, Prefix>,
    pub(super) case: Case,
    pub(super) flow_form: Option<FlowForm>,
}

#[derive(Debug, Clone, PartialEq, Eq, Hash)]
enum Prefix {
    Fixed(String),
    /// The name of the element's own kind: `UserTask_` for a user task, `SendTask_` for a send task.
    OwnKind {
        case: Option<Case>,
        separator: String,
    },
}

pub(super) struct IdParts<'i> {
    pub(super) prefix: &'i str,
    pub(super) body: &'i str,
    /// Whether the body is words, and not a hash or a counter.
    pub(super) is_readable: bool,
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
                // After a prefix without a separator, a capital says nothing.
                let telling = |parts: &&IdParts<'_>| !parts.prefix.ends_with(|c: char| c.is_ascii_alphabetic());
                bodies
                    .extend(examples.iter().filter(telling).filter(|parts| parts.is_readable).map(|parts| parts.body));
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
        if kind != Kind::Task && plain(word) == plain(kind.tag()) {
            let case = Some(Case::of(word)).filter(|_| word != plain(word));
            return Some(Self::OwnKind { case, separator: prefix[word.len()..].to_owned() });
        }
        let is_specific = words_of_name(word).iter().any(|word| is_in(KIND_WORDS, word));
        (!is_specific).then(|| Self::Fixed(prefix.to_owned()))
    }

    fn spell(&self, kind: Kind) -> String {
        match self {
            Self::Fixed(prefix) => prefix.clone(),
            Self::OwnKind { case, separator } => {
                case.map_or_else(|| plain(kind.tag()), |case| case.join(&words_of_name(kind.tag()))) + separator
            }
        }
    }
}

/// The prefix for a `new`, if `prefix` spells the kind `old`.
pub(super) fn retyped_prefix(prefix: &str, old: Kind, new: Kind) -> Option<String> {
    Prefix::of(prefix, old).filter(|own| old != new && matches!(own, Prefix::OwnKind { .. })).map(|own| own.spell(new))
}

pub(super) fn split_id(id: &str) -> IdParts<'_> {
    let is_prefix = |&end: &usize| end < id.len() && is_kind_phrase(&id[..end]);
    let ends: Vec<_> = id.match_indices(['_', '-']).map(|(at, _)| at + 1).take(2).collect();
    // A second part belongs to the prefix if it ends the name of a kind, as in `service_task_`.
    let is_noun =
        |end: usize| ["task", "flow", "event", "gateway"].iter().any(|noun| plain(&id[..end]).ends_with(noun));
    let two_parts = ends.get(1).copied().filter(|&end| is_noun(end) && !is_noun(ends[0]));
    let before_number = Some(id.trim_end_matches(|c: char| c.is_ascii_digit()).len()).filter(|_| ends.is_empty());
    let end = [two_parts, ends.first().copied(), before_number].into_iter().flatten().find(is_prefix).unwrap_or(0);
    let (prefix, body) = id.split_at(end);
    let stem = body.trim_end_matches(|c: char| c.is_ascii_digit() || c == '_' || c == '-');
    // People put a number into a name too, but not as many as a hash has.
    let numbers = stem.split(|c: char| !c.is_ascii_digit()).filter(|digits| !digits.is_empty()).count();
    let is_hash =
        numbers > 1 || (numbers == 1 && stem.len() >= 20 && words_of_name(stem).iter().all(|word| word.len() < 6));
    let is_counted_kind = stem.len() < body.len() && is_kind_phrase(stem);
    IdParts { prefix, body, is_readable: stem.starts_with(char::is_alphabetic) && !is_hash && !is_counted_kind }
}

/// The parts of an element's id, if they say anything about the file's style.
fn example(element: Element<'_>) -> Option<IdParts<'_>> {
    let (id, name) = (element.id()?, plain(&words_of_name(element.name().unwrap_or_default()).concat()));
    // Where the name is in the id, whatever is before it is the prefix.
    let starts = id.char_indices().map(|(at, _)| at).take(30).filter(|&at| id[at..].starts_with(char::is_alphanumeric));
    if name.len() > 2
        && let Some(start) = starts.into_iter().find(|&at| plain(&id[at..]) == name)
    {
        let (prefix, body) = id.split_at(start);
        return Some(IdParts { prefix, body, is_readable: true });
    }
    let parts = split_id(id);
    let is_phrase = parts.is_readable && words_of_name(id).len() > 1 && !element.is(Kind::SequenceFlow);
    (!parts.prefix.is_empty() || is_phrase).then_some(parts)
}

/// Whether `text` is made of the names of kinds alone, as `UserTask` and `usertask` are.
fn is_kind_phrase(text: &str) -> bool {
    let is_tag = |word: &str| word.len() > 6 && Kind::all().any(|kind| kind.tag().eq_ignore_ascii_case(word));
    let words = words_of_name(text);
    !words.is_empty() && words.iter().all(|word| is_in(FAMILY_WORDS, word) || is_in(KIND_WORDS, word) || is_tag(word))
}

fn is_in(list: &str, word: &str) -> bool {
    list.split(' ').any(|known| known.eq_ignore_ascii_case(word))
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
    let (prefix, joiner) = habit(forms.iter().map(FlowForm::outline))?;
    let alike: Vec<_> = forms.iter().filter(|form| form.outline() == (prefix, joiner)).collect();
    (2 * alike.len() >= flows.len()).then(|| habit(alike.iter().copied()).unwrap_or(alike[0]).clone())
}

/// The commonest value, if there are two of it. Of equals, it is the first.
fn habit<T: Eq + Hash>(examples: impl IntoIterator<Item = T>) -> Option<T> {
    let mut counts = FxHashMap::<T, (usize, std::cmp::Reverse<usize>)>::default();
    for (index, example) in examples.into_iter().enumerate() {
        counts.entry(example).or_insert((0, std::cmp::Reverse(index))).0 += 1;
    }
    counts.into_iter().filter(|(_, (count, _))| *count >= 2).max_by_key(|(_, rank)| *rank).map(|(example, _)| example)
}

/// How the id of a shape or edge is made from that of its element.
#[derive(Debug, Clone, PartialEq, Eq, Hash)]
pub(crate) struct DiForm<'m> {
    before: &'m str,
    after: &'m str,
}

impl<'m> DiForm<'m> {
    /// The habit of the shapes or edges of `model`, else that of modelers.
    pub(crate) fn learn(model: &'m Model, kind: Kind) -> Self {
        habit(model.all(kind).take(SAMPLE).filter_map(|di| Self::of(di.id()?, di.depicted()?.id()?)))
            .unwrap_or(Self { before: "", after: "_di" })
    }

    pub(crate) fn of(di_id: &'m str, shown: &str) -> Option<Self> {
        let is_word_end = |letter: Option<char>| !letter.is_some_and(char::is_alphanumeric);
        let forms =
            di_id.match_indices(shown).map(|(at, _)| Self { before: &di_id[..at], after: &di_id[at + shown.len()..] });
        forms
            .filter(|form| is_word_end(form.before.chars().next_back()) && is_word_end(form.after.chars().next()))
            .last()
    }

    pub(crate) fn id(&self, shown: &str) -> String {
        format!("{}{shown}{}", self.before, self.after)
    }
}
