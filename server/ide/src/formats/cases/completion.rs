//! What may be typed in a test file: instructions, their keys, states, and the names in the models.
//!
//! A half-typed key is no JSON. So the word at the cursor is replaced by a mark, as a value or else as a key, and the
//! place of that mark in the tree says what is wanted.

use bpmn_model::{Kind, TextRange, TextSize};
use bpmn_run::cases::{Key, Named, Shape, Slot, Variant, slots, tested_processes};
use bpmn_syntax::json::{self, Json};
use bpmn_syntax::span;
use itertools::Itertools;

use crate::Analysis;
use crate::completion::{Completion, CompletionKind};
use crate::cursor::{is_word_character, word_around};
use crate::wording::one_line;

const MARK: &str = "\u{e000}";

/// What is being typed.
struct Typing<'a> {
    analysis: &'a Analysis,
    /// A string with its quotes, or a bare word.
    token: TextRange,
    /// The slots of its case.
    case: &'a [Slot<'a>],
}

pub(super) fn complete(analysis: &Analysis, offset: TextSize) -> Option<Vec<Completion>> {
    let text = analysis.text();
    let token = token_at(text, offset);
    let (before, after) = (&text[..token.start().into()], &text[token.end().into()..]);
    // The editor also asks after a closing quote and a colon.
    let follows_a_value = before.trim_end_matches([' ', '\t']).ends_with(['"', '}', ']']);
    if follows_a_value || (token.is_empty() && before.ends_with(':')) {
        return None;
    }
    ["", ":0"].into_iter().find_map(|value| {
        let root = json::parse(&format!("{before}\"{MARK}\"{value}{after}")).root?;
        let all = slots(&root);
        let is_mark = |json: &Json| json.as_str() == Some(MARK);
        let slot = all.iter().find(|slot| {
            is_mark(slot.json) || slot.json.get(MARK).is_some() || slot.json.get("type").is_some_and(is_mark)
        })?;
        let case = all.chunk_by(Slot::is_in_case_of).find(|case| case[0].is_in_case_of(slot))?;
        let typing = Typing { analysis, token, case };
        Some(match slot.shape {
            _ if slot.json.get(MARK).is_some() => typing.keys(slot, value.is_empty()),
            Shape::Tagged(variants) => variants.iter().map(|variant| typing.variant(slot, variant)).collect(),
            Shape::OneOf(choices) => choices.iter().map(|it| typing.string(it, CompletionKind::Value)).collect(),
            Shape::Name(named, kind) => typing.names(slot, named, kind),
            _ => Vec::new(),
        })
    })
}

/// A string that is not closed on its line ends at the cursor.
fn token_at(text: &str, offset: TextSize) -> TextRange {
    let cursor = usize::from(offset);
    let start = text[..cursor].rfind('\n').map_or(0, |at| at + 1);
    let (mut quotes, mut is_escaped) = (Vec::new(), false);
    for (at, byte) in (start..).zip(text[start..].bytes()).take_while(|&(_, byte)| byte != b'\n') {
        quotes.extend((byte == b'"' && !is_escaped).then_some(at));
        is_escaped = byte == b'\\' && !is_escaped;
    }
    match quotes.partition_point(|&at| at < cursor) {
        passed if passed % 2 == 0 => word_around(text, offset, is_word_character),
        passed if quotes.len() % 2 == 0 => span(quotes[passed - 1], quotes[passed] + 1),
        passed => span(quotes[passed - 1], cursor),
    }
}

impl Typing<'_> {
    /// `text` in quotes, in place of the token.
    fn string(&self, text: &str, kind: CompletionKind) -> Completion {
        let quoted = serde_json::Value::from(text).to_string();
        let filter = self.analysis.text()[self.token].starts_with('"').then(|| quoted.clone());
        Completion { text: quoted, filter, ..Completion::new(one_line(text, 200), kind, self.token) }
    }

    fn keys(&self, object: &Slot<'_>, has_value: bool) -> Vec<Completion> {
        let needs_type = matches!(object.shape, Shape::Tagged(_)) && object.json.get("type").is_none();
        let r#type = needs_type.then_some(("type", "Which instruction it is.", Shape::Text));
        let absent = object.keys().iter().filter(|key| object.json.get(key.name).is_none());
        let keys = absent.sorted_by_key(|key| !key.is_required).map(|key| (key.name, key.about, key.shape));
        let complete = |(name, documentation, shape)| {
            let key = Completion { documentation, ..self.string(name, CompletionKind::Attribute) };
            if has_value { key } else { key.snippet(format!("\"{name}\": {}", self.skeleton(shape, &mut 0))) }
        };
        r#type.into_iter().chain(keys).map(complete).collect()
    }

    /// With the keys that it needs, unless it has some already.
    fn variant(&self, slot: &Slot<'_>, variant: &Variant) -> Completion {
        let found = Completion { documentation: variant.about, ..self.string(variant.name, CompletionKind::Value) };
        let needed = self.members(variant.keys, &mut 0);
        match slot.json.members().len() {
            0 => found.snippet(format!("{{ \"type\": \"{}\", {needed} }}", variant.name)),
            1 => found.snippet(format!("\"{}\", {needed}", variant.name)),
            _ => found,
        }
    }

    /// The keys that are required, or else the first.
    fn members(&self, keys: &[Key], stops: &mut usize) -> String {
        let is_needed =
            |&(index, key): &(usize, &Key)| key.is_required || (index == 0 && keys.iter().all(|it| !it.is_required));
        let needed = keys.iter().enumerate().filter(is_needed);
        needed.map(|(_, key)| format!("\"{}\": {}", key.name, self.skeleton(key.shape, stops))).join(", ")
    }

    fn skeleton(&self, shape: Shape, stops: &mut usize) -> String {
        let is_plain = |id: &&str| id.chars().all(|character| is_word_character(character) || "-.".contains(character));
        match (shape, tested_processes(self.case).first().copied().filter(is_plain)) {
            (Shape::Object(keys), _) => return format!("{{ {} }}", self.members(keys, stops)),
            (Shape::List(&item), _) => return format!("[{}]", self.skeleton(item, stops)),
            (Shape::Name(Named::Process, _), Some(id)) => {
                *stops += 1;
                return format!("\"${{{stops}:{id}}}\"");
            }
            _ => *stops += 1,
        }
        match shape {
            Shape::Tagged(_) => format!("${stops}"),
            Shape::Any => format!("{{ ${stops} }}"),
            Shape::Flag => format!("${{{stops}:true}}"),
            Shape::Number => format!("${{{stops}:1}}"),
            _ => format!("\"${stops}\""),
        }
    }

    /// Those of the case's own processes come first.
    fn names(&self, slot: &Slot<'_>, named: Named, kind: Kind) -> Vec<Completion> {
        let Some(around) = self.analysis.surroundings() else { return Vec::new() };
        let of_case = around.reach_of_case(self.case);
        let reach = around.reach_of_slot(slot, &of_case);
        let complete = |text: &str, detail: Option<&str>| Completion {
            detail: detail.map(|detail| one_line(detail, 80)),
            ..self.string(text, CompletionKind::Reference)
        };
        let items = reach.items(named).filter(|(_, item)| item.kind.is(kind)).map(|(_, item)| match named {
            Named::ElementName => complete(&item.text, Some(&item.id)),
            _ => complete(&item.text, Some(&item.name.as_deref().map_or_else(|| item.kind.words(), str::to_owned))),
        });
        let own = of_case.processes.iter().filter(|_| named == Named::Process && !slot.is_in_mock());
        let defined = named.subject().into_iter().flat_map(|subject| around.definitions(subject));
        let defined = defined.map(|it| complete(&it.name, it.label.as_deref()));
        own.map(|(_, it)| complete(&it.process, None))
            .chain(items)
            .chain(defined)
            .unique_by(|it| it.text.clone())
            .collect()
    }
}
