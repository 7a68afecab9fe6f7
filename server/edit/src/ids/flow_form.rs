//! Ids of flows that spell their ends, such as `Flow_CheckToDone` or `check_to_done`.

use bpmn_model::Element;

use super::parts::split_id;
use super::words::{Case, folded, length, shorten, words_of_name};
use super::{LONGEST_ID, SUFFIX_ROOM, element_words, kind_words};
use crate::op::KindName;

const JOINERS: [&str; 8] = ["_to_", "_To_", "-to-", "To", "__", "--", "_", "-"];

#[derive(Debug, Clone, PartialEq, Eq)]
pub(super) struct FlowForm {
    prefix: String,
    joiner: &'static str,
    /// The case of the ends; none where they are whole ids.
    case: Option<Case>,
}

impl FlowForm {
    pub(super) fn usual(prefix: String, case: Case) -> Self {
        let case = case.after(&prefix);
        let joiner = match case {
            Case::Pascal | Case::Camel => "To",
            Case::Snake => "_to_",
            Case::PascalSnake => "_To_",
            Case::Kebab => "-to-",
        };
        Self { prefix, joiner, case: Some(case) }
    }

    /// The form in which `id` spells these ends, if it does.
    pub(super) fn of(id: &str, source: Element<'_>, target: Element<'_>) -> Option<Self> {
        if id.len() > 3 * LONGEST_ID || !JOINERS.iter().any(|joiner| id.contains(joiner)) {
            return None;
        }
        let (sources, targets) = (spellings(source), spellings(target));
        let is_target = |text: &str| targets.contains(&folded(text)) || targets.contains(&folded(without_number(text)));
        let after_separator = id.find(['_', '-']).map_or(0, |at| at + 1);
        let after_flow = if folded(id).starts_with("flow") { "flow".len() } else { 0 };
        // Each place where the prefix may end is tried with each joiner after it.
        [split_id(id).prefix.len(), 0, after_separator, after_flow].into_iter().find_map(|start| {
            let (prefix, body) = id.split_at_checked(start)?;
            let mut cuts =
                JOINERS.iter().flat_map(|joiner| body.match_indices(joiner).map(move |(at, _)| (at, *joiner)));
            let (at, joiner) = cuts.find(|&(at, joiner)| {
                sources.contains(&folded(&body[..at])) && is_target(&body[at + joiner.len()..])
            })?;
            let (from, to) = (&body[..at], &body[at + joiner.len()..]);
            let is_whole = Some(from) == source.id() && Some(to) == target.id();
            Some(Self { prefix: prefix.to_owned(), joiner, case: (!is_whole).then(|| case_of_ends(from, joiner, to)) })
        })
    }

    pub(super) fn prefix_and_joiner(&self) -> (&str, &'static str) {
        (&self.prefix, self.joiner)
    }

    /// Whether `id` is what this form makes of the ends, which may have lost words to fit.
    pub(super) fn spells(&self, id: &str, source: Element<'_>, target: Element<'_>) -> bool {
        [id, without_number(id)].contains(&self.id(source, target).as_str())
    }

    pub(super) fn id(&self, source: Element<'_>, target: Element<'_>) -> String {
        let whole = format!(
            "{}{}{}{}",
            self.prefix,
            source.id().unwrap_or_default(),
            self.joiner,
            target.id().unwrap_or_default()
        );
        if self.case.is_none() && whole.len() + SUFFIX_ROOM <= LONGEST_ID && whole.is_ascii() {
            return whole;
        }
        let mut from = element_words(source);
        if from.first().is_some_and(|word| word.starts_with(|c: char| c.is_ascii_digit())) {
            from.splice(..0, kind_words(KindName::of(source)));
        }
        self.spell(from, element_words(target))
    }

    /// Each end may take half of the room, and what the other leaves over.
    pub(super) fn spell(&self, mut from: Vec<String>, mut to: Vec<String>) -> String {
        let case = self.case.unwrap_or(Case::Pascal);
        let room = (LONGEST_ID - SUFFIX_ROOM).saturating_sub(self.prefix.len() + self.joiner.len());
        shorten(&mut from, case, (room / 2).max(room.saturating_sub(length(&to, case))));
        shorten(&mut to, case, room.saturating_sub(length(&from, case)));
        format!("{}{}{}{}", self.prefix, case.join(&from), self.joiner, case.after(self.joiner).join(&to))
    }
}

/// The case in which the two ends are spelled. A single word in lower case leaves it to the joiner.
fn case_of_ends(from: &str, joiner: &str, to: &str) -> Case {
    // After the joiner `To`, a capital would be there in any case.
    let end = if words_of_name(from).len() > 1 || joiner == "To" { from } else { to };
    match (Case::of(end), words_of_name(end).len(), joiner) {
        (Case::Camel, 1, "_to_") => Case::Snake,
        (Case::Camel, 1, "-to-") => Case::Kebab,
        (case, ..) => case,
    }
}

/// What a flow's id may call `end`.
fn spellings(end: Element<'_>) -> Vec<String> {
    let name = words_of_name(end.label().unwrap_or_default()).concat();
    let kind = kind_words(KindName::of(end)).concat();
    let all = [end.id().unwrap_or_default(), &element_words(end).concat(), &name, &kind];
    all.into_iter().map(folded).filter(|spelling| !spelling.is_empty()).collect()
}

fn without_number(id: &str) -> &str {
    id.trim_end_matches(|c: char| c.is_ascii_digit()).trim_end_matches('_')
}
