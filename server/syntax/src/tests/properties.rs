use proptest::collection::vec;
use proptest::prelude::*;
use proptest::sample::{Index, select};
use proptest::test_runner::RngSeed;
use quick_xml::events::Event;

use crate::{ColumnUnit, Document, EditLog, LineIndex, TextEdit, apply_edits, span};

#[rustfmt::skip]
const PIECES: &[&str] = &[
    "<", ">", "/>", "</", "\"", "'", "=", "&", ";", " ", "\n", "\r\n", "\n  ", "a", "b", "x:", "ü", "😀", "\u{feff}",
    "\0", "<a>", "</a>", "<b>", "</b>", "<a x=\"", " y='1'", "<b z=", " xmlns:x=\"u\"", "&lt;", "&#x41;", "<!--", "-->", "--",
    "<![CDATA[", "]]>", "<?", "?>", "<?xml ", "<!DOCTYPE ", "[", "]", "\n<<<<<<< ü\n", "\n=======\n", "\n>>>>>>> é\n",
];

fn any_text() -> impl Strategy<Value = String> {
    vec(select(PIECES), 0..40).prop_map(|pieces| pieces.concat())
}

fn well_formed() -> impl Strategy<Value = String> {
    let text = || {
        vec(select(&["a", " ", "ü", "😀", "&amp;", "&#10;", "&quot;", ">", "=", "/"][..]), 0..5)
            .prop_map(|p| p.concat())
    };
    let element = move |content: BoxedStrategy<Vec<String>>| {
        (select(&["a", "b", "x:c"][..]), vec(text(), 0..3), content).prop_map(|(name, values, content)| {
            let attributes: String =
                values.iter().enumerate().map(|(i, value)| format!("\n k{i}=\"{value}\"")).collect();
            match content.is_empty() {
                true => format!("<{name}{attributes}/>"),
                false => format!("<{name}{attributes}>{}</{name} >", content.concat()),
            }
        })
    };
    let leaf = prop_oneof![
        text(),
        text().prop_map(|t| format!("<![CDATA[<{t}]]>")),
        text().prop_map(|t| format!("<!--<{t}-->"))
    ];
    let node = leaf.prop_recursive(4, 30, 4, move |inner| element(vec(inner, 0..4).boxed()));
    vec(node, 0..4).prop_map(|nodes| format!("<?xml version=\"1.0\"?>\n<r xmlns:x=\"u\">{}</r>", nodes.concat()))
}

fn damaged() -> impl Strategy<Value = String> {
    (well_formed(), any::<Index>(), 0..6_usize, select(PIECES)).prop_map(|(mut text, at, length, piece)| {
        let start = text.floor_char_boundary(at.index(text.len()));
        text.replace_range(start..text.floor_char_boundary(start + length), piece);
        text
    })
}

/// The name, attribute values and trimmed text of each element.
type Reading = Vec<(String, Vec<String>, String)>;

fn read_with_quick_xml(text: &str) -> quick_xml::Result<Reading> {
    let (mut reader, mut elements, mut open) = (quick_xml::Reader::from_str(text), Reading::new(), Vec::new());
    reader.config_mut().expand_empty_elements = true;
    loop {
        let content = match reader.read_event()? {
            Event::Start(tag) => {
                let mut values = Vec::new();
                for attribute in tag.attributes() {
                    values.push(attribute?.normalized_value(quick_xml::XmlVersion::Implicit1_0)?.into_owned());
                }
                open.push(elements.len());
                elements.push((tag.name().as_ref().to_owned(), values, String::new()));
                continue;
            }
            Event::End(_) => {
                let content = &mut elements[open.pop().unwrap()].2;
                *content = content.trim_ascii().to_owned();
                continue;
            }
            Event::Text(text) => text.xml10_content().into_owned(),
            Event::CData(text) => text.xml10_content().into_owned(),
            Event::GeneralRef(name) => quick_xml::escape::unescape(&format!("&{};", &*name))?.into_owned(),
            Event::Eof => return Ok(elements),
            _ => continue,
        };
        if let Some(&top) = open.last() {
            elements[top].2 += &content;
        }
    }
}

fn read(document: &Document) -> Reading {
    let values = |element: crate::XmlElement<'_>| element.attributes().map(|a| a.value().as_str().to_owned()).collect();
    document.elements().map(|e| (e.name().to_owned(), values(e), e.text().trimmed().to_owned())).collect()
}

fn everything(document: &Document) -> String {
    let elements = document.elements().map(|element| {
        let attributes =
            element.attributes().map(|it| (it.range(), it.local_name(), it.namespace_uri(), it.value().as_str()));
        let name = (element.name_range(), element.local_name(), element.namespace_uri());
        let place = (element.parent(), element.descendants().len(), element.content_range(), element.end_tag_range());
        format!("{:?}", (name, place, element.text().as_str(), attributes.collect::<Vec<_>>()))
    });
    format!("{:#?}", (document.errors(), document.leaves(), elements.collect::<Vec<_>>()))
}

proptest! {
    #![proptest_config(ProptestConfig { cases: 1500, rng_seed: RngSeed::Fixed(1), failure_persistence: None, ..Default::default() })]

    #[test]
    fn any_text_prints_back_and_its_ranges_lie_in_it(text in prop_oneof![any_text(), damaged()]) {
        let document = Document::parse(&*text);
        prop_assert_eq!(document.tree().to_string(), &*text);
        let repairs = document.errors().iter().filter_map(|error| Some(error.repair.as_ref()?.edit.range));
        let texts = document.elements().map(|element| element.text().trimmed_range());
        for range in document.errors().iter().map(|error| error.range).chain(repairs).chain(texts) {
            prop_assert!(text.get(std::ops::Range::<usize>::from(range)).is_some());
        }
    }

    #[test]
    fn well_formed_text_reads_as_in_quick_xml(text in well_formed()) {
        let document = Document::parse(&*text);
        prop_assert_eq!(document.errors(), []);
        prop_assert_eq!(read(&document), read_with_quick_xml(&text).unwrap());
    }

    #[test]
    fn damage_that_goes_unreported_is_harmless_to_quick_xml(text in damaged()) {
        let document = Document::parse(&*text);
        if document.errors().is_empty() {
            prop_assert_eq!(Some(read(&document)), read_with_quick_xml(&text).ok());
        }
    }

    #[test]
    fn an_edited_document_is_what_its_text_parses_to(
        text in well_formed(),
        changes in vec((any::<Index>(), any::<bool>(), 0..9_usize, select(PIECES)), 0..4),
    ) {
        let mut end = 0;
        let edits: Vec<_> = changes.into_iter().map(|(at, is_before_tag, length, piece)| {
            let at = text.floor_char_boundary(end + at.index(text.len() - end + 1));
            let start = at + text[at..].find('<').filter(|_| is_before_tag).unwrap_or(0);
            end = if is_before_tag { start } else { text.floor_char_boundary(start + length) };
            TextEdit::replace(span(start, end), piece)
        }).collect();
        let edited = Document::parse(&*text).edited(&edits);
        prop_assert_eq!(everything(&edited), everything(&Document::parse(apply_edits(&text, &edits))));
    }

    #[test]
    fn positions_lead_back_to_their_offsets(text in any_text(), unit in select(&[ColumnUnit::Utf8, ColumnUnit::Utf16][..])) {
        let index = LineIndex::new(&text);
        for (at, _) in text.char_indices().filter(|&(at, c)| c != '\n' || !text[..at].ends_with('\r')) {
            let offset = span(at, at).start();
            prop_assert_eq!(index.offset(index.position(offset, unit), unit), offset);
        }
    }

    #[test]
    fn rounds_of_edits_add_up(rounds in vec(vec((0..6_usize, 0..4_usize, "[A-C]{0,3}"), 0..4), 0..5)) {
        let original = "abcdefghijklmnopqrstuvwxyz";
        let (mut log, mut current) = (EditLog::new(original), original.to_owned());
        for round in rounds {
            let mut end = 0;
            let edits: Vec<_> = round.into_iter().map(|(gap, length, text)| {
                let start = current.len().min(end + gap);
                end = current.len().min(start + length);
                TextEdit::replace(span(start, end), text)
            }).collect();
            log.record(&edits);
            current = apply_edits(&current, &edits);
        }
        let edits = log.edits(original, &current);
        prop_assert!(edits.iter().all(|edit| !edit.text.contains(char::is_lowercase)));
        prop_assert_eq!(apply_edits(original, &edits), current);
    }
}
