//! What attribute values and element content mean, once entities, CDATA and line ends are read, and the way back
//! from a place in that meaning to the place in the file.

use std::ops::Range;

use crate::{Document, ElementId, LeafKind, TextRange, TextSize, XmlAttribute, XmlElement, scan, span};

/// Where a value's meaning is stored.
#[derive(Clone, Copy)]
pub(crate) enum Meaning {
    /// In the text: it means what it spells.
    Spelled(TextRange),
    /// In [`Document::decoded`].
    Decoded(TextRange),
}

/// An attribute's value or an element's text.
#[derive(Clone, Copy)]
pub struct Value<'d> {
    document: &'d Document,
    meaning: Meaning,
    source: TextRange,
    /// The element whose content this is; none for an attribute.
    content_of: Option<ElementId>,
}

impl<'d> Value<'d> {
    #[inline]
    pub(crate) fn of_attribute(XmlAttribute { document, data }: XmlAttribute<'d>) -> Self {
        Self { document, meaning: data.meaning, source: data.value, content_of: None }
    }

    #[inline]
    pub(crate) fn of_content(element: XmlElement<'d>) -> Self {
        let (document, meaning) = (element.document, element.data().text);
        Self { document, meaning, source: element.content_range(), content_of: Some(element.id()) }
    }

    #[inline]
    pub fn as_str(self) -> &'d str {
        match self.meaning {
            Meaning::Spelled(range) => &self.document.text[range],
            Meaning::Decoded(range) => &self.document.decoded[range],
        }
    }

    /// The meaning without white space around it, as XML Schema reads ids, numbers and booleans.
    #[inline]
    pub fn trimmed(self) -> &'d str {
        self.as_str().trim_ascii()
    }

    /// What stands between the quotes or the tags.
    pub fn range(self) -> TextRange {
        self.source
    }

    /// Where [`Self::trimmed`] is written.
    pub fn trimmed_range(self) -> TextRange {
        self.range_of(self.trimmed())
    }

    /// Where `part`, a slice of [`Self::as_str`], is written. For any other string it is the whole value.
    pub fn range_of(self, part: &str) -> TextRange {
        let start = part.as_ptr().addr().wrapping_sub(self.as_str().as_ptr().addr());
        if start > self.as_str().len() { self.source } else { self.source_range(start..start + part.len()) }
    }

    /// Where the bytes `inner` of [`Self::as_str`] are written.
    fn source_range(self, inner: Range<usize>) -> TextRange {
        let meaning = self.as_str();
        let start = meaning.floor_char_boundary(inner.start);
        let end = meaning.ceil_char_boundary(inner.end.min(meaning.len())).max(start);
        if let Meaning::Spelled(range) = self.meaning {
            return span(start, end) + range.start();
        }
        let (mut read, mut found, mut last) = (0, None::<TextRange>, self.source.start());
        self.each_character(self.document.text(), |character, source| {
            if start == end && read == start {
                found = Some(TextRange::empty(source.start()));
            } else if (start..end).contains(&read) {
                found = Some(found.unwrap_or(source).cover(source));
            }
            (read, last) = (read + character.len_utf8(), source.end());
        });
        found.unwrap_or(TextRange::empty(last))
    }

    /// Visits each character of the meaning with the range that spells it.
    pub fn for_each_character(self, visit: impl FnMut(char, TextRange)) {
        if !self.as_str().is_empty() {
            self.each_character(self.document.text(), visit);
        }
    }

    fn each_character(self, text: &str, mut visit: impl FnMut(char, TextRange)) {
        let Some(element) = self.content_of else { return read(text, self.source, Context::Attribute, &mut visit) };
        let mut at = self.source.start();
        let children = self.document.element(element).children().map(XmlElement::range);
        for child in children.chain([TextRange::empty(self.source.end())]) {
            for leaf in self.document.leaves_in(TextRange::new(at, child.start())) {
                read(text, TextRange::new(at, leaf.range.start()), Context::Text, &mut visit);
                if leaf.kind == LeafKind::CData {
                    let body = &text[leaf.range]["<![CDATA[".len()..];
                    let length = TextSize::of(body.strip_suffix("]]>").unwrap_or(body));
                    read(
                        text,
                        TextRange::at(leaf.range.end() - TextSize::of(body), length),
                        Context::CData,
                        &mut visit,
                    );
                }
                at = leaf.range.end();
            }
            read(text, TextRange::new(at, child.start()), Context::Text, &mut visit);
            at = child.end();
        }
    }
}

#[derive(Clone, Copy, PartialEq, Eq)]
enum Context {
    Attribute,
    Text,
    CData,
}

fn read(text: &str, range: TextRange, context: Context, visit: &mut impl FnMut(char, TextRange)) {
    let (mut rest, mut at) = (&text[range], range.start());
    while let Some(first) = rest.chars().next() {
        let (character, length) = match first {
            '&' if context != Context::CData => entity(rest).unwrap_or(('&', 1)),
            '\r' | '\n' | '\t' => {
                let normalised = if first == '\t' { first } else { '\n' };
                (
                    if context == Context::Attribute { ' ' } else { normalised },
                    if rest.starts_with("\r\n") { 2 } else { 1 },
                )
            }
            _ => (first, first.len_utf8()),
        };
        visit(character, span(0, length) + at);
        (rest, at) = (&rest[length..], at + TextSize::new(length as u32));
    }
}

/// The character that the reference at the start of `text` stands for, and the length of the reference.
fn entity(text: &str) -> Option<(char, usize)> {
    let length = 2 + text.bytes().skip(1).position(|byte| !byte.is_ascii_alphanumeric() && byte != b'#')?;
    let character = quick_xml::escape::unescape(text.get(..length)?).ok()?.chars().next()?;
    Some((character, length))
}

/// Works out every value's meaning, so that reading one later allocates nothing. `readable` is the document's text,
/// less the other sides of conflicts.
pub(crate) fn decode_all(document: &mut Document, readable: &str, has_conflicts: bool) {
    let mut decoded = String::new();
    let mut decode = |value: Value<'_>| {
        let start = decoded.len();
        value.each_character(readable, |character, _| decoded.push(character));
        Meaning::Decoded(span(start, decoded.len()))
    };
    for index in 0..document.attributes.len() {
        let data = &document.attributes[index];
        if matches!(data.meaning, Meaning::Decoded(_)) {
            document.attributes[index].meaning = decode(Value::of_attribute(XmlAttribute { document, data }));
        }
    }
    for index in 0..document.elements.len() {
        let element = document.element(ElementId::new(index));
        let content = element.content_range();
        if content.is_empty() || (!element.data().has_text && element.children().next().is_some()) {
            continue;
        }
        let plain = scan::before(&readable.as_bytes()[content.start().into()..], *b"<&\r");
        let is_plain = !has_conflicts && plain >= content.len().into();
        document.elements[index].text = if is_plain { Meaning::Spelled(content) } else { decode(element.text()) };
    }
    document.decoded = decoded;
}
