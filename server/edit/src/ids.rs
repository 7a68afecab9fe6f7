//! Readable ids for new elements, in the style that a file already has or that a project prescribes.
//!
//! # Terms
//!
//! - An id is a *prefix*, which names a kind of element, and a *body*. The body is *readable* if it is words, and not a
//!   hash or a counter.
//! - A *habit* is a prefix, a case or a form that at least two ids of the file share. A project's *rule* overrides it.
//! - A *stem* is the id that an element gets if no other has it. Otherwise a number is added.
//!
//! # Example
//!
//! A file has the tasks `task_payBill` and `task_shipGoods`, so its habits are the prefix `task_` and camel case. A new
//! task called "Check invoice" gets the stem `task_checkInvoice`, and a second one the id `task_checkInvoice_2`.

mod di_form;
mod flow_form;
mod habits;
mod parts;
mod rename;
mod rule;
mod words;

#[cfg(test)]
mod tests;

use bpmn_model::{Element, Kind, Model};

pub(crate) use self::di_form::DiForm;
use self::flow_form::FlowForm;
use self::habits::Habits;
use self::parts::split_id;
pub use self::rule::NamingRule;
use self::words::{Case, shorten, words_of_name};
use crate::op::{KindName, trigger_name};

/// The most characters that an element's name adds to its id.
const LONGEST_NAME: usize = 40;
const LONGEST_ID: usize = 64;
/// How many elements of a kind the habits are learned from, so that the cost does not grow with the file.
const SAMPLE: usize = 40;
/// Room for the number that sets an id apart from one that is taken.
const SUFFIX_ROOM: usize = 3;

#[derive(Debug, Clone)]
pub struct IdStyle {
    habits: Habits,
    rule: Option<NamingRule>,
}

/// An id as it would be if nothing else had it.
pub struct Stem {
    pub(crate) text: String,
    /// What goes between it and a number.
    separator: &'static str,
}

/// Whether an id says something in words, unlike a hash or a counter.
pub fn is_readable(id: &str) -> bool {
    split_id(id).is_readable
}

impl IdStyle {
    pub fn learn(model: &Model, rule: Option<&NamingRule>) -> Self {
        Self { habits: Habits::learn(model), rule: rule.cloned() }
    }

    /// The id that an element of this kind and name gets in `model`.
    pub fn suggest(&self, model: &Model, kind: KindName, name: Option<&str>) -> String {
        self.stem(kind, name, None).first_free(|id| model.by_id(id).is_some())
    }

    /// An example of a new id for each common kind, as `(kind, id)`.
    pub fn conventions(&self) -> Vec<(String, String)> {
        use Kind::*;
        let kinds = [
            Task,
            UserTask,
            ServiceTask,
            CallActivity,
            SubProcess,
            ExclusiveGateway,
            ParallelGateway,
            StartEvent,
            IntermediateCatchEvent,
            BoundaryEvent,
            EndEvent,
            Participant,
            Lane,
            DataObjectReference,
            TextAnnotation,
            Message,
            Process,
        ];
        let example =
            |kind: Kind| (KindName::from(kind).to_string(), self.stem(kind.into(), Some("Some name"), None).text);
        let flow = self.flow_form(SequenceFlow).spell(words_of_name("Source"), words_of_name("Target"));
        kinds.map(example).into_iter().chain([(SequenceFlow.tag().to_owned(), flow)]).collect()
    }

    /// Without a name, an element is called after its kind and `place`, such as `("after", anchor)`.
    pub fn stem(&self, kind: KindName, name: Option<&str>, place: Option<(&str, Element<'_>)>) -> Stem {
        let mut words = words_of_name(name.unwrap_or_default());
        if words.is_empty() {
            words = unnamed_words(kind, place);
        }
        self.stem_of_words(kind, words)
    }

    /// For a part of `owner`, such as an event definition.
    pub(crate) fn part_stem(&self, kind: Kind, owner_id: &str) -> Stem {
        let words = words_of_name(split_id(owner_id).body);
        self.stem_of_words(kind.into(), if words.is_empty() { kind_words(kind.into()) } else { words })
    }

    /// For a flow or association between these two.
    pub fn flow_stem(&self, kind: Kind, source: Element<'_>, target: Element<'_>) -> Stem {
        Stem { text: self.flow_form(kind).id(source, target), separator: self.separator(kind.into()) }
    }

    /// For the gateway that joins the branches of `split`.
    pub(crate) fn join_stem(&self, split: Element<'_>) -> Stem {
        let (kind, id) = (KindName::of(split), split.id().unwrap_or_default());
        let separator = self.separator(kind);
        match self.rule.as_ref().and_then(|rule| rule.prefix(kind)) {
            Some(prefix) if !id.starts_with(&prefix) => {
                self.stem_of_words(kind, element_words(split).into_iter().chain(["join".to_owned()]).collect())
            }
            _ => {
                let suffix = if separator.is_empty() { "Join" } else { "_join" };
                let kept = id.floor_char_boundary(LONGEST_ID - SUFFIX_ROOM - "_join".len());
                Stem { text: format!("{}{suffix}", &id[..kept]), separator }
            }
        }
    }

    /// A new id for a flow, if its id names the ends of `was` and not those of `now`.
    pub(crate) fn respelled(&self, was: Element<'_>, now: Element<'_>) -> Option<Stem> {
        let ((Some(old_source), Some(old_target)), (Some(source), Some(target))) = (was.ends(), now.ends()) else {
            return None;
        };
        let (id, usual) = (now.id()?, self.flow_form(now.kind()));
        let form_for = |source, target| {
            (usual.spells(id, source, target)).then(|| usual.clone()).or_else(|| FlowForm::of(id, source, target))
        };
        let own = form_for(old_source, old_target).filter(|_| form_for(source, target).is_none())?;
        let form = if self.rule.is_some() { &usual } else { &own };
        Some(Stem { text: form.id(source, target), separator: self.separator(now.kind().into()) })
    }

    /// A new id for an element that changes its kind, if the prefix of `id` names the old kind.
    pub(crate) fn with_prefix_for(&self, id: &str, old: KindName, new: KindName) -> Option<Stem> {
        let separator = self.separator(new);
        if let Some(rule) = self.rule.as_ref().filter(|rule| rule.prefix(old).is_some()) {
            let body = rule.body(id, old).filter(|_| rule.body(id, new).is_none())?;
            return Some(Stem { text: rule.prefix(new)? + body, separator });
        }
        let parts = split_id(id);
        let prefix = habits::retyped_prefix(parts.prefix, old.kind, new.kind)?;
        Some(Stem { text: prefix + parts.body, separator })
    }

    fn stem_of_words(&self, kind: KindName, mut words: Vec<String>) -> Stem {
        let ruled = self.rule.as_ref().and_then(|rule| rule.prefix(kind));
        let needs_letter = ruled.is_some();
        let prefix = ruled.unwrap_or_else(|| self.habits.prefix(kind.kind));
        let starts_with_digit = words.first().is_some_and(|word| word.starts_with(|c: char| c.is_ascii_digit()));
        if starts_with_digit && (needs_letter || prefix.is_empty()) {
            words.splice(..0, kind_words(kind));
        }
        let case = self.case(kind).after(&prefix);
        shorten(&mut words, case, LONGEST_NAME.min((LONGEST_ID - SUFFIX_ROOM).saturating_sub(prefix.len())));
        Stem { text: prefix + &case.join(&words), separator: self.separator(kind) }
    }

    fn flow_form(&self, kind: Kind) -> FlowForm {
        let named_like = if kind == Kind::MessageFlow { Kind::SequenceFlow } else { kind };
        let rule_prefix = |kind: Kind| self.rule.as_ref()?.prefix(kind.into());
        let own_habit = self.habits.prefix_habit(kind);
        match rule_prefix(kind).or_else(|| rule_prefix(named_like).filter(|_| own_habit.is_none())) {
            Some(prefix) => FlowForm::usual(prefix, self.case(named_like.into())),
            None => match self.habits.flow_form.clone().filter(|_| kind == Kind::SequenceFlow) {
                Some(form) => form,
                None => FlowForm::usual(self.habits.prefix(kind), self.habits.case),
            },
        }
    }

    fn case(&self, kind: KindName) -> Case {
        self.rule_case(kind).unwrap_or(self.habits.case)
    }

    fn rule_case(&self, kind: KindName) -> Option<Case> {
        self.rule.as_ref().filter(|rule| rule.prefix(kind).is_some())?.case
    }

    /// A rule's camel or Pascal case allows no underscore.
    fn separator(&self, kind: KindName) -> &'static str {
        if matches!(self.rule_case(kind), Some(Case::Camel | Case::Pascal)) { "" } else { "_" }
    }
}

impl Stem {
    /// The stem itself, or else with the lowest number from 2 on that sets it apart.
    pub fn first_free(&self, is_taken: impl Fn(&str) -> bool) -> String {
        let numbered = (2..).map(|number| {
            let suffix = format!("{}{number}", self.separator);
            format!("{}{suffix}", &self.text[..self.text.floor_char_boundary(LONGEST_ID - suffix.len())])
        });
        std::iter::once(self.text.clone()).chain(numbered).find(|id| !is_taken(id)).unwrap_or_default()
    }
}

fn unnamed_words(kind: KindName, place: Option<(&str, Element<'_>)>) -> Vec<String> {
    let Some((relation, anchor)) = place else { return kind_words(kind) };
    let mut anchor_words = element_words(anchor);
    // Without this, the third of a row of unnamed nodes would be called `AfterAfterAfter…`.
    if anchor_words.iter().take(2).any(|word| word.eq_ignore_ascii_case(relation)) {
        anchor_words = kind_words(KindName::of(anchor));
    }
    let own = if kind.kind.is(Kind::Event) { kind_words(kind) } else { Vec::new() };
    own.into_iter().chain([relation.to_owned()]).chain(anchor_words).collect()
}

/// What an element is called in the id of another: by its id's body, else its name, else its kind.
fn element_words(element: Element<'_>) -> Vec<String> {
    let parts = split_id(element.id().unwrap_or_default());
    let by_id = if parts.is_readable { words_of_name(parts.body) } else { Vec::new() };
    [by_id, words_of_name(element.label().unwrap_or_default())]
        .into_iter()
        .find(|words| !words.is_empty())
        .unwrap_or_else(|| kind_words(KindName::of(element)))
}

fn kind_words(kind: KindName) -> Vec<String> {
    let trigger = kind.trigger.flatten().map_or("", |trigger| trigger_name(Some(trigger)));
    words_of_name(&match kind.kind {
        Kind::StartEvent => format!("{trigger} start"),
        Kind::EndEvent => format!("{trigger} end"),
        event if event.is(Kind::Event) && trigger.is_empty() => "event".to_owned(),
        event if event.is(Kind::Event) => trigger.to_owned(),
        gateway if gateway.is(Kind::Gateway) => "gateway".to_owned(),
        Kind::DataObjectReference => "data".to_owned(),
        Kind::DataStoreReference => "store".to_owned(),
        Kind::TextAnnotation => "note".to_owned(),
        other => other.words(),
    })
}
