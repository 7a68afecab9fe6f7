//! Changes XML and JSON piece by piece. Most changes of bytes only break the syntax, and so never reach what reads it.

use std::ops::Range;
use std::sync::LazyLock;

use bpmn_syntax::json::{self, Json};
use bpmn_syntax::{Charset, Document, TextRange, escape_attribute};
use fastrand::Rng;

/// Gives a target the mutations of this module.
#[macro_export]
macro_rules! mutate_by_pieces {
    () => {
        libfuzzer_sys::fuzz_mutator!(|data: &mut [u8], size: usize, most: usize, seed: u32| {
            let text = String::from_utf8_lossy(&data[..size]).into_owned();
            let changed = $crate::mutation::mutate(&text, seed);
            $crate::mutation::store(changed, &mut data[..most])
                .unwrap_or_else(|| libfuzzer_sys::fuzzer_mutate(data, size, most))
        });
        libfuzzer_sys::fuzz_crossover!(|own: &[u8], other: &[u8], out: &mut [u8], seed: u32| {
            let [own, other] = [own, other].map(String::from_utf8_lossy);
            $crate::mutation::store($crate::mutation::cross(&own, &other, seed), out).unwrap_or(0)
        });
    };
}

#[rustfmt::skip]
const ODD_WORDS: &[&str] = &[
    "", " ", "=", "-", "0", "-1", "0.5", "1e400", "9223372036854775807", "18446744073709551615", "true", "false", "é😀",
    "a.b", "a..b", "\"", "\\", "\n", "--", "]]>", "${", "${}", "{{", "PT0S", "R/PT0S", "R/PT1S", "P999999999Y", "-P1D",
    "9999-12-31T23:59:59Z", "0001-01-01T00:00:00Z",
];

/// The expressions and timers that are tested against the engines.
static EXPRESSIONS: LazyLock<Vec<&str>> = LazyLock::new(|| {
    let column = |table: &'static str, index| table.lines().filter_map(move |line| line.split('\t').nth(index));
    let values = column(include_str!("../../../server/expr/values.tsv"), 1);
    values.chain(column(include_str!("../../../server/expr/verdicts.tsv"), 2)).collect()
});

/// A piece can stand in for any other of its kind.
#[derive(Clone, Copy, PartialEq)]
enum Kind {
    Element,
    Attribute,
    /// A key of JSON with its value, after the key's opening quote.
    Member,
    Value,
    /// What stands between quotes or tags.
    Text,
}

struct Piece<'t> {
    kind: Kind,
    /// The tag, attribute or key that it has or stands under.
    name: &'t str,
    range: Range<usize>,
}

/// None leaves the change to libFuzzer, so that half-typed files are met too.
pub fn mutate(text: &str, seed: u32) -> Option<String> {
    let mut rng = Rng::with_seed(seed.into());
    let Piece { kind, range, .. } = rng.choice(pieces(text))?;
    let old = &text[range.clone()];
    let new = match (rng.u8(..10), kind) {
        (0, _) => return None,
        (1..4, _) => return cross(text, text, rng.u32(..)),
        (4..6, Kind::Text) => escaped(rng.choice(ODD_WORDS)?, text),
        (6..8, Kind::Text) => escaped(&format!("{}{}", rng.choice(["", "="])?, rng.choice(&*EXPRESSIONS)?), text),
        (_, Kind::Text) => {
            let mut bytes = [old.as_bytes(), &[0; 16]].concat();
            let most = bytes.len();
            let size = libfuzzer_sys::fuzzer_mutate(&mut bytes, old.len(), most);
            String::from_utf8_lossy(&bytes[..size]).replace(char::is_control, "é")
        }
        (_, Kind::Value) => rng.choice(["null", "true", "0", "-1", "1e400", "9223372036854775807", "[]", "{}"])?.into(),
        (_, Kind::Member) => r#"": 0"#.into(),
        (_, Kind::Element | Kind::Attribute) => String::new(),
    };
    Some([&text[..range.start], &new, &text[range.end..]].concat())
}

/// Puts a piece of `other` beside one of `own`, or in its place. The two mostly have the same name.
pub fn cross(own: &str, other: &str, seed: u32) -> Option<String> {
    let mut rng = Rng::with_seed(seed.into());
    let (old, takes_any) = (rng.choice(pieces(own))?, rng.u8(..3) == 0);
    let mut fitting = pieces(other);
    fitting.retain(|new| new.kind == old.kind && (takes_any || new.name == old.name));
    let new = &other[rng.choice(fitting)?.range];
    let (between, rest) = match old.kind {
        Kind::Element if rng.bool() => ("", old.range.start),
        Kind::Member if rng.bool() => (",\"", old.range.start),
        Kind::Value if old.name.is_empty() && rng.bool() => (",", old.range.start),
        _ => ("", old.range.end),
    };
    Some([&own[..old.range.start], new, between, &own[rest..]].concat())
}

/// The length of the text, if there is one and it fits.
pub fn store(text: Option<String>, buffer: &mut [u8]) -> Option<usize> {
    let text = text?;
    buffer.get_mut(..text.len())?.copy_from_slice(text.as_bytes());
    Some(text.len())
}

fn is_xml(text: &str) -> bool {
    text.trim_start().starts_with('<')
}

fn escaped(word: &str, file: &str) -> String {
    if is_xml(file) {
        return escape_attribute(word, '"', Charset::UTF_8);
    }
    let quoted = serde_json::Value::from(word).to_string();
    quoted[1..quoted.len() - 1].into()
}

fn pieces(text: &str) -> Vec<Piece<'_>> {
    let mut all = Vec::new();
    let mut add =
        |kind, name: TextRange, range: TextRange| all.push(Piece { kind, name: &text[name], range: range.into() });
    if !is_xml(text) {
        json::parse(text).root.inspect(|root| add_json(root, TextRange::default(), &mut add));
        return all;
    }
    for element in Document::parse(text).elements().skip(1) {
        add(Kind::Element, element.name_range(), element.range());
        if !element.is_self_closing() && element.children().next().is_none() {
            add(Kind::Text, element.name_range(), element.content_range());
        }
        for attribute in element.attributes() {
            add(Kind::Attribute, attribute.name_range(), attribute.range());
            add(Kind::Text, attribute.name_range(), attribute.value().range());
        }
    }
    all
}

fn add_json(value: &Json, name: TextRange, add: &mut dyn FnMut(Kind, TextRange, TextRange)) {
    add(Kind::Value, name, value.range);
    value.as_text().inspect(|text| add(Kind::Text, name, text.range()));
    value.items().iter().for_each(|item| add_json(item, TextRange::default(), add));
    for (key, value) in value.members() {
        add(Kind::Member, key.range(), value.range.cover(key.range()));
        add_json(value, key.range(), add);
    }
}
